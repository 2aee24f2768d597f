/* A number, or a transform of one, by least squares. */
#include "fit/data/outcome.h"
#include "fit/model/fitted_model.h"
#include "fit/prediction_intervals.h"

static bool solve(Fit *fit, Problem problem, const Fit *like, Notes *notes, GError **error)
{
    if (!fit_solve(fit, problem, like, notes, error))
        return false;
    fit_add_bounds(fit, &problem, like);
    return true;
}

static void predict(const Fit *fit, const double *sums, double *predicted)
{
    *predicted = value_of_sum(fit, sums[0]);
}

static bool add_results(Model *model, const Fit *fit, size_t part G_GNUC_UNUSED,
                        const double *predicted, GError **error)
{
    if (!model_add_value(model, fit, predicted, error))
        return false;
    model_add_value_equations(model, fit);
    model_add_bound_equations(model, fit);
    return true;
}

/* A bound has none. */
static Worksheet *intervals(const Fit *fit, size_t part G_GNUC_UNUSED, size_t result)
{
    return result == 0 ? value_intervals(fit) : NULL;
}

const Family family_linear = {
    .name = "linear",
    .n_parts = 1,
    .takes_bound = true,
    .takes_no_intercept = true,
    .read_outcome = outcome_read_number,
    .estimator = &least_squares,
    .solve = solve,
    .predict = predict,
    .score = metrics_of_numbers,
    .score_fit = fit_score_coverage,
    .add_results = add_results,
    .intervals = intervals,
};
