/* Statistics of values of which some are known only to be greater than they say. */
#pragma once

#include "numeric/function.h"

typedef struct {
    const double *values;
    const double *status;  /* 1 where the value is exact, and 0 where the true one is greater */
    const double *weights; /* may be NULL */
    size_t count;
} Censored;

typedef struct {
    double share; /* NaN if nothing is known so far out */
    Range interval;
} Survivors;

/* Kaplan and Meier's estimate of the share above `limit`. The 95% interval is Wilson's, for as many
 * rows as would give Greenwood's variance. */
Survivors kaplan_meier(Censored sample, double limit);

/* Harrell's C: of the pairs in which one is known to be the lesser, the share in which its score is
 * the lower. A tie in scores counts half. `n_pairs` takes their weight. */
double concordance(Censored sample, const double *scores, double *n_pairs);
