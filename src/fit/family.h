/* A family of regression: all that differs between one and another. Each is in families/, and has a
 * line in the meson.build there. test/extensions/ has small ones to start from. */
#pragma once

#include "fit/metrics.h"
#include "fit/regression/regression.h"
#include "formula/internal_formulas.h"
#include "model/model.h"

typedef struct Fit Fit;

/* At 95%, in the result's own units. Ends that are not known are NaN, and open ones infinite. */
typedef struct {
    Range confidence; /* for the mean, or the probability */
    Range prediction; /* for one new test; only of a number */
} Intervals;

/* A regression that has a chart of its own. */
typedef struct {
    const char *letter, *title; /* NULL for the only one */
    const char *note;           /* under its estimates; NULL to give any scatter of the residuals */
} FamilyPart;

/* Two parts are taken for a pair of models of four classes. */
enum { MOST_PARTS = 2 };

struct Family {
    const char *name;  /* the value of `family` that asks for it */
    const char *ratio; /* what the exponential of a slope is, as "Odds ratio"; may be NULL */
    size_t n_parts;
    FamilyPart parts[MOST_PARTS];

    /* The options that it takes. Any other is refused. It adds any bounds itself, as further
     * results: see linear_regression.c. */
    bool takes_bound, takes_cuts, takes_event, takes_firth, takes_no_intercept;
    bool censored;    /* it needs Surv(y, status), and takes `times` */
    bool logarithmic; /* of a LIFE_FAMILY: it takes the logarithm of the outcome */
    /* Makes the Dataset's response, as by outcome.h. */
    bool (*read_outcome)(Dataset *data, GError **error);

    const Estimator *estimator;
    /* NULL for design_of_formula. */
    Design *(*design)(const Dataset *data, Notes *notes, GError **error);
    /* Adds the Fit's regressions. NULL for one fit_solve. `like` is a Fit to start from, or NULL.
     */
    bool (*solve)(Fit *fit, Problem problem, const Fit *like, Notes *notes, GError **error);
    /* A row's outcome in one part, or NaN if it is not in that part. NULL for the Dataset's `y`. */
    double (*part_outcome)(const Dataset *data, size_t part, size_t row);
    /* NULL for "(Intercept)". They are counted from 1. */
    char *(*name_intercept)(const Dataset *data, size_t number);

    /* NULL for regression_sums, unless the estimates are not the slopes of the regressors. */
    void (*sums)(const Regression *regression, Rows rows, size_t first, size_t count, double *sums);
    /* dataset_width numbers, from the sum of each part. */
    void (*predict)(const Fit *fit, const double *sums, double *predicted);
    Scorer *score;
    /* Sets the metrics that predictions alone do not give, each a share of the rows. May be NULL.
     */
    void (*score_fit)(const Fit *fit, Rows rows, Metrics *metrics);

    /* Adds the results and printed equations to a Model that has its inputs and terms. `predicted`
     * is for dataset_rows. */
    bool (*add_results)(Model *model, const Fit *fit, size_t part, const double *predicted,
                        GError **error);
    /* Or makes the whole Model, if that is no sum of the regressors. */
    Model *(*model)(const Fit *fit, Notes *notes, GError **error);
    /* Tells the Model of each part about the others. May be NULL. */
    void (*join)(const GPtrArray *models);
    /* For one of a Model's results: from a case to the ends of its Intervals, in order, as far
     * as they apply; or NULL. So may this be. */
    Worksheet *(*intervals)(const Fit *fit, size_t part, size_t result);
};

/* The penalty that keeps its estimates finite where rows separate. */
static inline Penalty family_remedy(const Family *family, const FitOptions *options)
{
    return family->takes_firth && options->shape == SHAPE_GIVEN ? PENALTY_FIRTH : PENALTY_RIDGE;
}
