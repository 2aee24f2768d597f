/* Cases read on a chart and held against their true results, with the worst that they have shown.
 */
#pragma once

#include "chart/reading/reader.h"

enum { STRETCHES = 16 };

/* What a search tries to make great. */
typedef enum {
    GOAL_OVER,  /* the miss, towards higher results */
    GOAL_UNDER, /* and towards lower */
    GOAL_ERROR,
    GOAL_SHARE,
    GOAL_HIGH, /* the result itself, to find which gaps can be reached */
    GOAL_LOW,
    GOALS
} Goal;

typedef struct {
    double heights[GOALS]; /* -INFINITY where the chart claims nothing */
    double error;          /* in the result's units; NaN unless the result is on its scale */
} CaseReading;

typedef struct {
    const Chart *chart;
    const Scale *result;
    Trace trace;        /* of the last case */
    size_t *stretch_of; /* each gap between the result's ticks */
    struct {
        double miss_mm, variance; /* the variance is 0 until a case has landed here */
    } stretches[STRETCHES];
    Range reach;           /* of the results */
    double stray_mm;       /* the worst miss of a case that should give no result */
    Accuracy among_curves; /* the worst so far, if the result has curves */
    bool nears_jump;
} ReadingRecord;

ReadingRecord reading_record_new(const Chart *chart);
void reading_record_clear(ReadingRecord *record);

/* `truth` is as model_result_in_range gives it. */
CaseReading reading_record_add(ReadingRecord *record, const double *values, double truth);

/* Sets the miss and the worst errors. */
void reading_record_sum_up(const ReadingRecord *record, Accuracy *accuracy);
