/* The likelihood is climbed in the coefficients over σ, and 1/σ, because in those it is concave
 * (Olsen's parameters for the Tobit model). The response is first standardised. */
#include "fit/regression/accelerated_life.h"

#include "fit/regression/likelihood.h"
#include "numeric/arithmetic.h"

#include <cblas.h>

typedef struct {
    const ModelMatrix *matrix;
    const ErrorLaw *law;
    double centre, spread;    /* of the response less the offset */
    double failures;          /* their weight */
    const double *parameters; /* while the derivatives are summed */
} Life;

static void add_block(const void *data, RowBlock block, double *totals)
{
    const Life *model = data;
    const Problem *problem = model->matrix->problem;
    const size_t count = model->matrix->width + 1;
    const Derivatives at = derivatives_in(totals, count);
    double *response = block.x + (count - 1) * (size_t)block.n_rows;
    for (int i = 0; i < block.n_rows; i++)
        response[i] =
            (model->centre + (block.offset ? block.offset[i] : 0) - response[i]) / model->spread;
    block.offset = NULL;
    double sums[BLOCK_ROWS], status[BLOCK_ROWS], scores[BLOCK_ROWS], weights[BLOCK_ROWS];
    block_sums(block, count, model->parameters, sums);
    rows_gather(problem->rows, block.first, (size_t)block.n_rows, problem->design->data->status, 0,
                status);
    for (int i = 0; i < block.n_rows; i++) {
        const ErrorTerm term = model->law->term(-sums[i], status[i] != 0);
        const double weight = block.weights ? block.weights[i] : 1;
        *at.value += weight * term.value;
        scores[i] = -weight * term.score, weights[i] = weight * term.weight;
    }
    likelihood_add_block(block, count, scores, weights, at, count);
}

static double *differentiate(void *data, const double *parameters,
                             const double *information G_GNUC_UNUSED)
{
    Life model = *(const Life *)data;
    model.parameters = parameters;
    const size_t last = model.matrix->width, count = last + 1;
    double *totals = matrix_sum(model.matrix, add_block, &model, derivatives_size(count));
    const Derivatives at = derivatives_in(totals, count);
    *at.value += model.failures * log(parameters[last] / model.spread);
    at.gradient[last] += model.failures / parameters[last];
    at.curvature[last * count + last] += model.failures / square(parameters[last]);
    return totals;
}

static void start(void *data, const double *estimates, double *parameters)
{
    const Life *model = data;
    const size_t last = model->matrix->width;
    const double sigma = estimates ? exp(estimates[last]) : model->spread;
    for (size_t j = 0; j < last; j++)
        parameters[j] = estimates ? (estimates[j] - (j == 0) * model->centre) / sigma : 0;
    matrix_to_parameters(model->matrix, parameters);
    parameters[last] = model->spread / sigma;
}

/* The part of the way from parameters to estimates that is not linear. */
static void unscale(const Life *model, Regression *regression)
{
    const size_t last = model->matrix->width;
    double *estimates = regression->estimates;
    const double precision = estimates[last], sigma = model->spread / precision;
    for (size_t k = 0; regression->root && k <= last; k++) {
        double *column = regression->root + k * regression->count;
        column[last] /= -precision;
        for (size_t j = 0; j < last; j++)
            column[j] = sigma * (column[j] + estimates[j] * column[last]);
    }
    cblas_dscal((int)last, sigma, estimates, 1);
    estimates[0] += model->centre;
    estimates[last] = log(sigma);
    regression->sigma = sigma;
}

static double net_response(const Problem *problem, size_t row)
{
    const double *offset = problem->design->data->offset;
    return problem->response[row] - (offset ? offset[row] : 0);
}

bool accelerated_life_solve(ModelMatrix *matrix, Regression *regression, GError **error)
{
    const Problem *problem = matrix->problem;
    const Dataset *data = problem->design->data;
    const double n = (double)problem->rows.count;
    Life model = {matrix, .law = problem->estimator->law};
    for (size_t i = 0; i < problem->rows.count; i++) {
        const size_t row = rows_at(problem->rows, i);
        model.centre += matrix->first ? net_response(problem, row) / n : 0;
        model.failures += data->status[row] * dataset_weight(data, row);
    }
    for (size_t i = 0; i < problem->rows.count; i++)
        model.spread += square(net_response(problem, rows_at(problem->rows, i)) - model.centre) / n;
    model.spread = sqrt(model.spread);
    if (model.failures == 0 || !(model.spread > 0 && isfinite(model.spread)))
        return FAIL(error, ERROR_FIT, "%s",
                    model.failures == 0
                        ? "no row has a failure"
                        : "the outcome's values are all alike, or too large to fit");
    const Likelihood likelihood = {&model, differentiate, start, NULL};
    if (!likelihood_maximise(&likelihood, matrix, regression, error))
        return false;
    unscale(&model, regression);
    return true;
}

void accelerated_life_scores(const Regression *regression, const Problem *problem,
                             const void *unused G_GNUC_UNUSED, double *sums, SeriesScores totals)
{
    const Dataset *data = problem->design->data;
    for (size_t i = 0; i < problem->rows.count; i++) {
        const size_t row = rows_at(problem->rows, i);
        const double z = (problem->response[row] - sums[i]) / regression->sigma;
        const double score = problem->estimator->law->term(z, data->status[row] != 0).score;
        const double weight = dataset_weight(data, row);
        sums[i] = -weight * score / regression->sigma;
        series_scores_add(totals, row, 0, sums[i]);
        series_scores_add(totals, row, regression->count - 1,
                          -weight * (z * score + data->status[row]));
    }
}
