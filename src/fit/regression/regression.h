/* One regression of a response on a Design, by one of the estimators. */
#pragma once

#include "fit/regression/baseline_hazard.h"
#include "fit/regression/error_law.h"
#include "fit/regression/model_matrix.h"

typedef struct {
    const Estimator *estimator;
    Design *design;
    /* 0 or 1, or one for each class after the first: P(class ≥ k) = link(intercept k + ...) */
    size_t n_intercepts;
    size_t count;      /* of estimates */
    double *estimates; /* the intercepts, one for each regressor, and the estimator's extra ones */
    /* R, count × count and by columns, where R Rᵀ is the estimates' covariance; may be NULL. */
    double *root;
    /* If `root` allows for series: how many, and the root for independent rows, which is the one
     * that gives a row's leverage. Else 0 and NULL. */
    size_t n_series;
    double *independent_root;

    bool held; /* to the effects that were given, so it is no free maximum */
    size_t n_rows;
    double df;             /* of the residuals; infinite for a likelihood */
    double sigma;          /* of the residuals, on the scale of the sum; NaN if it has none */
    double log_likelihood; /* NaN for least squares */
    Link link;
    /* If set, errors are even on the scale of this link, not of the sum, and `sigma` is on it. Both
     * links then rise. */
    Link scatter;
    BaselineHazard *hazard; /* of a Cox model, whose intercept only centres the sum; else NULL */
} Regression;

/* The derivatives of the log likelihood: a row for each series, and a column for each estimate. */
typedef struct {
    const RowGroups *series;
    double *values;
} SeriesScores;

static inline void series_scores_add(SeriesScores totals, size_t row, size_t estimate, double score)
{
    totals.values[estimate * totals.series->count + totals.series->of_row[row]] += score;
}

/* Turns the sum of each of the Problem's rows into the derivative of the log likelihood by that
 * sum, and adds to `totals` the derivatives by the estimates that are not slopes. */
typedef void RowScores(const Regression *regression, const Problem *problem, const void *data,
                       double *sums, SeriesScores totals);

struct Estimator {
    /* It climbs a likelihood. So it gains from a start, and may find an estimate infinite. */
    bool iterative;
    /* The scatter is estimated apart, so a weight is a precision and does not count its row.
     * `solve` then sets `sigma` and `df`, and allows for them in `root`. */
    bool has_dispersion;
    bool takes_shapes;   /* shape/ has its loss */
    size_t n_extra;      /* estimates that follow the slopes, such as log σ */
    const ErrorLaw *law; /* of an accelerated life model; else NULL */
    /* Fills a Regression from regression_new, with the Dataset's weights and offset.
     * likelihood_maximise does the rest that a Problem asks for. */
    bool (*solve)(ModelMatrix *matrix, Regression *regression, GError **error);
    /* Cook's distance of a row, from its case, outcome and weight. The Regression has a root. If
     * this is NULL, the row with the largest `scores` is left out to see. */
    double (*influence)(const Regression *regression, const double *values, double outcome,
                        double weight);
    RowScores *scores; /* for standard errors that allow for series; NULL refuses them */
};

/* For tests and intervals of the estimates. */
static inline double regression_test_df(const Regression *regression)
{
    return regression->n_series > 0 ? (double)regression->n_series - 1 : regression->df;
}

/* A borrowed copy, with the root for independent rows. */
static inline Regression regression_by_rows(const Regression *regression)
{
    Regression copy = *regression;
    copy.root = regression->independent_root ? regression->independent_root : regression->root;
    return copy;
}

/* A logistic regression is the cumulative logit of two classes. */
extern const Estimator least_squares, cumulative_logit;
/* It takes each row's status from the Dataset. */
extern const Estimator cox_likelihood;

/* Its link is the Dataset's. A constant or collinear regressor, separated classes and too few rows
 * are each an ERROR_FIT. */
Regression *regression_fit(const Problem *problem, GError **error);

/* For a method of its own: estimates of 0, no root, and the Dataset's link. */
Regression *regression_new(const Problem *problem);

void regression_free(Regression *regression);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Regression, regression_free)

/* The coefficient of a regressor, or the 1 of an offset. */
static inline double regression_slope(const Regression *regression, size_t summand)
{
    return summand < regression->design->n_regressors
               ? regression->estimates[regression->n_intercepts + summand]
               : 1;
}

/* Each row's sum, with the first intercept and the offset, for `count` of `rows` from the one at
 * `first`. */
void regression_sums(const Regression *regression, Rows rows, size_t first, size_t count,
                     double *sums);

/* Over a sample of the rows. */
double regression_sum_span(const Regression *regression);

/* A case's sum with one of the intercepts. `se`, unless NULL, gets its standard error, which is NaN
 * without a root. */
double regression_case_sum(const Regression *regression, size_t intercept, const double *values,
                           double *se);

/* The mean of that variance, over a sample of the rows. */
double regression_mean_variance(const Regression *regression);

/* That sum and its variance, as functions of a case. The Regression must outlive them. With a law,
 * the variance may be of the sum plus a multiple of log σ. */
Function *regression_sum_function(const Regression *regression, size_t intercept);
Function *regression_variance_function(const Regression *regression, size_t intercept,
                                       double of_log_sigma);

/* What each estimate is multiplied by in that sum. Free it with g_free. */
double *regression_case_row(const Regression *regression, size_t intercept, const double *values);

/* The variance of the sum of the estimates, each times its number in `row`. NaN without a root. */
double regression_variance(const Regression *regression, const double *row);

/* The probability of each class, at a sum that has the first intercept. */
void cumulative_logit_chances(const Regression *regression, double sum, double *probabilities);
