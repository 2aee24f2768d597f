/* A model fitted to some rows of a Dataset, by its family. */
#pragma once

#include "fit/bounds.h"
#include "fit/family.h"

struct Fit {
    const Dataset *data;
    Design *design; /* of the formula as it was written */
    /* One for each of the family's parts, then any that it keeps for itself. */
    Regression **parts;
    size_t n_regressions;
    Bounds *bounds; /* if they were asked for; of a censored outcome, see life_bounds_fallback.h */
    Bounds *interval; /* the ends of the prediction interval, if it is to follow uneven bounds */
    /* For those: how much more the fit varies than on independent rows, and how many rows count as
     * one. */
    double fit_effect, design_effect;
    bool has_median;       /* of a Cox model: it is among the results */
    double critical_value; /* of a 95% interval, in standard errors */
    guint32 seed;          /* of its choices */
    char **intercepts;     /* their names */
    GPtrArray
        *intervals[MOST_PARTS]; /* the family's Worksheet for each result, once it has a Model */
};

/* `data` must outlive the Fit. Rows that cannot be fitted are an ERROR_FIT. */
Fit *fit_new(const Dataset *data, Rows rows, const Work *work, Notes *notes, GError **error);

/* The same model on other rows, for prediction only: faster than fit_new, and on this thread. Each
 * choice that looks at the outcome is made again. A level that these
 * rows lack has no effect of its own, and classes that separate get a penalty. */
Fit *fit_again(const Fit *fit, Rows rows, guint32 seed, GError **error);

void fit_free(Fit *fit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fit, fit_free)

/* dataset_width numbers for each row, as metrics.h takes them. Free them with g_free. */
double *fit_predict(const Fit *fit, Rows rows, const Work *work);

/* The metrics of the Dataset's family, for predictions from anywhere. */
Metrics metrics_score(const Dataset *data, Rows rows, const double *predicted);

/* Sets the metrics that need the Fit itself. */
void fit_score_own(const Fit *fit, Rows rows, Metrics *metrics);

/* Both kinds. */
Metrics fit_score(const Fit *fit, Rows rows, const double *predicted);

/* What is not known, as after a penalty, is NaN. */
typedef struct {
    const char *term; /* "(Intercept)", "race=other", "log(age)"; it lasts as long as the Fit */
    double estimate, se;
    /* Of a typed equation's parameter, `se` is that of independent rows. This one, on which all
     * that follows rests, allows for any series. */
    double series_se;
    double low, high; /* the 95% confidence interval */
    double statistic; /* t or z */
    double p;
    bool has_ratio; /* its exponential is the family's `ratio` */
} Coefficient;

size_t fit_parts(const Fit *fit);

/* A row's outcome in one part, or NaN if it is not in that part. */
double fit_outcome(const Fit *fit, size_t part, size_t row);

/* The ridge penalty that the options give, or else the usual one. */
double fit_lambda(const FitOptions *options);

/* Coefficient, in R's order. */
GArray *fit_coefficients(const Fit *fit, size_t part);

/* Once the part has its Model, with so many results. */
void fit_add_intervals(Fit *fit, size_t part, size_t n_results);

/* For a case of that Model, and one of its results. */
Intervals fit_intervals(const Fit *fit, size_t part, size_t result, const double *values);

/* For a family. Adds a regression, with its shapes chosen if the Problem asks for that. */
bool fit_solve(Fit *fit, Problem problem, const Fit *like, Notes *notes, GError **error);
