/* The curves by which probabilities of an event are judged. */
#pragma once

#include "plot/plot.h"

typedef struct {
    Series series;
    const double *probability;
    const double *happened; /* 1 or 0 */
    size_t count;
    const double *weights; /* may be NULL */
} Forecast;

/* The different probabilities of a forecast, in rising order. */
typedef struct {
    double *levels;
    /* The weight of the rows below each level, and then of all, where the event did not happen,
     * [0], and where it did, [1]. */
    double (*below)[2];
    size_t count;
} Ranking;

Ranking ranking_new(const Forecast *forecast);
void ranking_clear(Ranking *ranking);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ranking, ranking_clear)

/* Appends the corners of the ROC curve to two arrays of double, and gives the area under it. Both
 * stay empty, and the area is NaN, unless the event both happened and did not. */
double ranking_roc(const Ranking *ranking, GArray *false_shares, GArray *true_shares);

/* Of acting wherever the probability reaches `threshold`: true positives less false ones weighted
 * by its odds, for each row (Vickers and Elkin, 2006). */
double ranking_net_benefit(const Ranking *ranking, double threshold);

enum { MOST_GROUPS = 10 };

/* Groups of about equal size, by rising probability. Equal probabilities stay together. */
typedef struct {
    size_t count;
    double predicted[MOST_GROUPS], observed[MOST_GROUPS];
    double low[MOST_GROUPS], high[MOST_GROUPS]; /* Wilson's 95% interval for `observed` */
} Calibration;

Calibration ranking_calibration(const Ranking *ranking);
