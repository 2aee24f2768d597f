/* A count, whose mean is the exponential of the sum. Only test_new_family.py's program has it. */
#include "fit/data/outcome.h"
#include "fit/model/fitted_model.h"
#include "fit/prediction_intervals.h"
#include "fit/regression/likelihood.h"

#include <math.h>
#include <string.h>

typedef struct {
    const ModelMatrix *matrix;
    const double *parameters; /* while the derivatives are summed */
} Poisson;

static void add_block(const void *data, RowBlock block, double *totals)
{
    const Poisson *model = data;
    const size_t width = model->matrix->width;
    const Derivatives at = derivatives_in(totals, width);
    const double *counts = block.x + width * (size_t)block.n_rows;
    double sums[BLOCK_ROWS], scores[BLOCK_ROWS], weights[BLOCK_ROWS];
    block_sums(block, width, model->parameters, sums);
    for (int i = 0; i < block.n_rows; i++) {
        const double weight = block.weights ? block.weights[i] : 1, mean = exp(sums[i]);
        int sign;
        *at.value += weight * (counts[i] * sums[i] - mean - lgamma_r(counts[i] + 1, &sign));
        scores[i] = weight * (counts[i] - mean), weights[i] = weight * mean;
    }
    likelihood_add_block(block, width, scores, weights, at, width);
}

static double *differentiate(void *data, const double *parameters,
                             const double *information G_GNUC_UNUSED)
{
    const ModelMatrix *matrix = data;
    return matrix_sum(matrix, add_block, &(Poisson){matrix, parameters},
                      derivatives_size(matrix->width));
}

static void start(void *data, const double *estimates, double *parameters)
{
    const ModelMatrix *matrix = data;
    const Problem *problem = matrix->problem;
    if (estimates) {
        memcpy(parameters, estimates, matrix->width * sizeof *parameters);
        matrix_to_parameters(matrix, parameters);
        return;
    }
    double total = 0.5; /* so that rows with no counts have a start too */
    for (size_t i = 0; i < problem->rows.count; i++) {
        const size_t row = rows_at(problem->rows, i);
        total += dataset_weight(problem->design->data, row) * problem->response[row];
    }
    memset(parameters, 0, matrix->width * sizeof *parameters);
    parameters[0] = log(total / matrix->weight) - matrix_mean_offset(matrix);
}

static bool solve(ModelMatrix *matrix, Regression *regression, GError **error)
{
    return likelihood_maximise(&(Likelihood){matrix, differentiate, start, NULL}, matrix,
                               regression, error);
}

static void row_scores(const Regression *regression G_GNUC_UNUSED, const Problem *problem,
                       const void *data G_GNUC_UNUSED, double *sums, SeriesScores totals)
{
    for (size_t i = 0; i < problem->rows.count; i++) {
        const size_t row = rows_at(problem->rows, i);
        sums[i] =
            dataset_weight(problem->design->data, row) * (problem->response[row] - exp(sums[i]));
        series_scores_add(totals, row, 0, sums[i]);
    }
}

static const Estimator poisson = {.iterative = true, .solve = solve, .scores = row_scores};

static bool read_outcome(Dataset *data, GError **error)
{
    if (!outcome_read_number(data, error))
        return false;
    bool counts = !outcome_is_transformed(data);
    for (size_t row = 0; row < dataset_length(data); row++)
        counts &= data->y[row] >= 0 && data->y[row] == floor(data->y[row]);
    link_clear(&data->link);
    data->link = link_of_power(POWER_EXP, data->outcome.variable.name);
    return counts || EXPR_FAIL(error, data->formula->outcome,
                               "a poisson model needs a column of counts, as it is");
}

static void predict(const Fit *fit G_GNUC_UNUSED, const double *sums, double *predicted)
{
    *predicted = exp(sums[0]);
}

static bool add_results(Model *model, const Fit *fit, size_t part G_GNUC_UNUSED,
                        const double *predicted, GError **error)
{
    if (!model_add_value(model, fit, predicted, error))
        return false;
    model_add_value_equations(model, fit);
    return true;
}

const Family family_poisson = {
    .name = "poisson",
    .ratio = "Rate ratio",
    .n_parts = 1,
    .read_outcome = read_outcome,
    .estimator = &poisson,
    .predict = predict,
    .score = metrics_of_numbers,
    .add_results = add_results,
    .intervals = link_intervals,
};
