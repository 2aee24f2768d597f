/* What a web page is made from, and its two parts as data. Each function in them is the number of
 * an entry of the Script. */
#pragma once

#include "chart/chart.h"
#include "fit/study/study.h"
#include "numeric/javascript_writer.h"

#include <jansson.h>

typedef struct {
    const GPtrArray *models;   /* with the same inputs */
    const Study *study;        /* NULL for an equation */
    const GPtrArray *variants; /* Variant */
    const GPtrArray *cases;    /* Case: those that the sheets work through */
    const GPtrArray *charts;
    const Theme *theme;
} WebSource;

/* All that `predict` needs, and none of the table's rows. */
json_t *web_model_data(const WebSource *source, Script *script);

/* For each chart: its scales and steps. */
json_t *web_sheet_data(const WebSource *source, Script *script);

static inline json_t *json_index(size_t index)
{
    return json_integer((json_int_t)index);
}

static inline json_t *json_function(Script *script, const Function *function)
{
    return function ? json_index(script_add_function(script, function)) : NULL;
}
