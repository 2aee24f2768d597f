/* Companion tables: the points for round values of each input, and the result for round totals; or
 * else the result itself at round values of the inputs. */
#pragma once

#include "base/notes.h"
#include "page/document/document.h"

#include <jansson.h>

/* By default, points where the model is a sum of several inputs, and otherwise results. */
typedef enum { TABLES_USUAL, TABLES_OF_POINTS, TABLES_OF_RESULTS } TableForm;

/* The tables of one model, or of the two of a pair. One of the arrays is empty. */
typedef struct {
    GPtrArray *points; /* Companion */
    GPtrArray *grids;  /* ValueGrid */
    bool paired;
} Tables;

/* Points are refused for a model that is not a sum of terms. */
Tables *tables_new(const GPtrArray *models, TableForm form, Notes *notes, GError **error);
void tables_free(Tables *tables);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tables, tables_free)

/* Adds them, with how to read them. The models must outlive the document. */
void tables_write(const Tables *tables, Document *document, DecimalMark mark);

/* The same tables as one list, a line for each entry, as suits CSV. */
Tabular *tables_list(const Tables *tables);

json_t *tables_json(const Tables *tables);

/* Adds the model's conditions of validity, if it has any. */
void companion_requirements(Document *document, const Model *model);

/* A value of a variable, as the tables show it. */
void companion_value_cell(Tabular *tabular, const Variable *variable, double value);

/* The name of one model of a pair. */
static inline const char *companion_letter(size_t index)
{
    return index == 0 ? "A" : "B";
}

/* The numbers that levels stand for in the model's formulas, where their labels do not say. */
void companion_level_values(Document *document, const Model *model, DecimalMark mark);
