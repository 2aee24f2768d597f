/* How far a new test may lie from a Fit: its intervals, and its bound. For the families. */
#pragma once

#include "fit/fit.h"

/* A sum that no outcome gives, such as a negative root, stands for the nearest outcome seen. */
double value_of_sum(const Fit *fit, double sum);

/* Gives a Fit of a number the bounds that its options ask for, if any. `like` is as in family.h. */
void fit_add_bounds(Fit *fit, const Problem *problem, const Fit *like);

/* For the Fit's `interval`: its shares, and one of its ends as a function of a case's prediction
 * and of the variance of its sum. Without one, that is NaN. */
GArray *interval_shares_new(void);
Function *interval_end_new(const Fit *fit, size_t end);

/* Sets the share of rows above the first of them. */
void fit_score_coverage(const Fit *fit, Rows rows, Metrics *metrics);

/* A Family's `intervals` for a number with normal errors. */
Worksheet *value_intervals(const Fit *fit);

/* The same with no prediction interval: the ends of the sum, through a link that rises. Each result
 * has its own intercept; later ones, such as bounds, get NULL. The second is for link(sign × sum).
 */
Worksheet *link_intervals(const Fit *fit, size_t part, size_t result);
Worksheet *signed_link_intervals(const Fit *fit, size_t part, size_t intercept, double sign);
