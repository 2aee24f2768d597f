/* One construction, tried on page after page until its chart and its caption fit. */
#pragma once

#include "chart/construction_interface.h"
#include "layout/page_choice.h"

typedef struct {
    const Construction *construction;
    const char *kind;
    void *cache;
    Model *placed;   /* as in a Chart */
    Chart *chart;    /* finished and painted; NULL if there is a failure */
    GError *failure; /* on the first page, unless a later one's is no matter of room */
    PageChoice page; /* the last one tried */
    bool cramped;    /* it lacks only room, and no larger page has been tried */
    bool enlarged;   /* its chart is on a larger page than was asked for */
} Attempt;

/* Tries the pages that the request allows. */
Attempt *attempt_new(const Construction *construction, const char *kind,
                     const ChartRequest *request);
void attempt_free(Attempt *attempt);

/* Tries larger ones. False, with any chart that it had, if none will do. */
bool attempt_enlarge(Attempt *attempt, const ChartRequest *request);

bool attempt_reads_poorly(const Attempt *attempt, const Chart *chart);

Preference attempt_preference(const Construction *construction, const Model *model);
