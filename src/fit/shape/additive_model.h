/* A model while its shapes are being chosen: outcome = power(bend(sum)) or, for classes, the
 * cumulative logit of the sum.
 *
 * Its parameters are the intercept, the offsets of any further thresholds, one for each regressor
 * that stays as written, and then the slopes of each curve. */
#pragma once

#include "fit/regression/regression.h"
#include "fit/shape/curve.h"
#include "fit/shape/quadratic_loss.h"

typedef struct {
    Power power;
    Curve bend; /* rising; with no knots there is none */
    double bend_offset;
} AdditiveLink;

/* A regressor that stays as it was written. */
typedef struct {
    size_t regressor;
    double centre, variance;
} Kept;

typedef struct {
    CurveArgument argument;
    Curve curve;
} SmoothTerm;

typedef struct {
    const Problem *problem;
    size_t n_intercepts;
    const Kept *kept; /* borrowed */
    size_t n_kept;
    double *leading; /* the parameters before the slopes */
    SmoothTerm *smooths;
    size_t n_smooths;
    AdditiveLink link;
    Power usual_power;  /* that of the model which the search starts from */
    GBytes *precisions; /* from variance_precisions; NULL if all rows are alike */

    /* Set by additive_fit. */
    double origin; /* added to the sum, it keeps the intercept small */
    double weight; /* of an average row: the loss of a unit error in its sum */
    double noise;  /* the share of a regression's variance that it leaves unexplained */
} AdditiveModel;

/* With no smooths, and parameters of 0. */
AdditiveModel *additive_new(const Problem *problem, const Kept *kept, size_t n_kept);
AdditiveModel *additive_copy(const AdditiveModel *model);
void additive_free(AdditiveModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AdditiveModel, additive_free)

/* Replaces a smooth or, at n_smooths, adds one. */
void additive_set_smooth(AdditiveModel *model, size_t index, const SmoothTerm *smooth);

/* `precisions` may be NULL. */
void additive_set_precisions(AdditiveModel *model, GBytes *precisions);

/* That of the smooth which is one feature alone. */
const CurveArgument *additive_argument_of(const AdditiveModel *model, size_t input);

/* The indices of the smooths from the largest effect down, or of any values. Free them with g_free.
 */
guint32 *additive_rank_smooths(const AdditiveModel *model);
guint32 *rank_falling(const double *values, size_t count);

/* Whether it is a regression, of an outcome that its author did not transform. */
bool additive_link_is_open(const AdditiveModel *model);

/* The place of a smooth's first slope among the parameters; at n_smooths, their count. */
size_t additive_place(const AdditiveModel *model, size_t smooth);

static inline size_t additive_size(const AdditiveModel *model)
{
    return additive_place(model, model->n_smooths);
}

/* Free each with g_free. The limits are as quadratic_minimise takes them. */
double *additive_parameters(const AdditiveModel *model);
double *additive_limits(const AdditiveModel *model);
void additive_set_parameters(AdditiveModel *model, const double *parameters);

/* What a unit of each parameter adds to the sum, by columns, for up to BLOCK_ROWS of `rows`. */
void additive_columns(const AdditiveModel *model, Rows rows, size_t first, size_t count,
                      double *columns);

/* Adds the penalty on all the parameters, or on those of one curve. */
void additive_penalise(const AdditiveModel *model, Quadratic *quadratic);
void additive_penalise_curve(const AdditiveModel *model, const Curve *curve, double *matrix,
                             size_t stride);

/* In the units of curve_complexity, for the curves and the link. */
double additive_complexity(const AdditiveModel *model);

/* The outcome at a sum, and its rate of change there. */
double additive_link_value(const AdditiveLink *link, double sum, double *slope);
