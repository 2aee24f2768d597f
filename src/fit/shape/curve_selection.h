/* Tries curves for one place in an AdditiveModel. The rest of the model is solved once for each
 * fold, so that each curve is a problem of only its own few slopes. */
#pragma once

#include "fit/shape/fold_losses.h"

/* With fewer, nothing is chosen that takes another parameter. */
enum { ROWS_PER_PARAMETER = 4 };

typedef struct TermSelector TermSelector;

/* For the place of one smooth term or, at n_smooths, a new one. A unit of complexity must save
 * `price` of the loss. The model and its expansion must outlive it. NULL if the rest cannot be
 * solved. */
TermSelector *selector_new(const AdditiveModel *model, const LossExpansion *expansion,
                           size_t smooth, double price);
void selector_free(TermSelector *selector);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TermSelector, selector_free)

/* Gives the term the best curve of its argument, and returns that curve's cross-validated loss
 * plus the price of its complexity. If it `may_go`, the best may be no curve at all. */
double selector_choose(const TermSelector *selector, SmoothTerm *smooth, bool may_go);

/* How much of the loss one simple curve of the argument could save, in sample: a quick first look.
 */
double selector_screen(const TermSelector *selector, const CurveArgument *argument);

/* The least that a curve with a direction must rise over its span, given the rows' sums. */
double least_rise_of(const double *sums, size_t count);
