/* An event, whose probability is the normal distribution of the sum. Only test_new_family.py's
 * program has it. Its estimator supplies the least that one can. */
#include "fit/data/outcome.h"
#include "fit/model/fitted_model.h"
#include "fit/prediction_intervals.h"
#include "fit/regression/likelihood.h"

typedef struct {
    const ModelMatrix *matrix;
    const double *parameters; /* while the derivatives are summed */
} Probit;

static void add_block(const void *data, RowBlock block, double *totals)
{
    const Probit *model = data;
    const size_t width = model->matrix->width;
    const Derivatives at = derivatives_in(totals, width);
    const double *events = block.x + width * (size_t)block.n_rows;
    double sums[BLOCK_ROWS], scores[BLOCK_ROWS], weights[BLOCK_ROWS];
    block_sums(block, width, model->parameters, sums);
    for (int i = 0; i < block.n_rows; i++) {
        /* An event is an error above minus the sum. */
        const double sign = 1 - 2 * events[i], weight = block.weights ? block.weights[i] : 1;
        const ErrorTerm term = normal_errors.term(sign * sums[i], false);
        *at.value += weight * term.value;
        scores[i] = weight * sign * term.score, weights[i] = weight * term.weight;
    }
    likelihood_add_block(block, width, scores, weights, at, width);
}

static double *differentiate(void *data, const double *parameters,
                             const double *information G_GNUC_UNUSED)
{
    const ModelMatrix *matrix = data;
    return matrix_sum(matrix, add_block, &(Probit){matrix, parameters},
                      derivatives_size(matrix->width));
}

static void start(void *data, const double *estimates, double *parameters)
{
    const ModelMatrix *matrix = data;
    for (size_t j = 0; j < matrix->width; j++)
        parameters[j] = estimates ? estimates[j] : 0;
    matrix_to_parameters(matrix, parameters);
}

static bool solve(ModelMatrix *matrix, Regression *regression, GError **error)
{
    return likelihood_maximise(&(Likelihood){matrix, differentiate, start, NULL}, matrix,
                               regression, error);
}

static const Estimator probit = {.iterative = true, .solve = solve};

static bool read_outcome(Dataset *data, GError **error)
{
    return outcome_read_event(data, link_of_chance("pnorm(S)", "qnorm(p)"), error);
}

static void predict(const Fit *fit G_GNUC_UNUSED, const double *sums, double *predicted)
{
    predicted[0] = normal_errors.survival(sums[0]);
    predicted[1] = normal_errors.survival(-sums[0]);
}

const Family family_probit = {
    .name = "probit",
    .n_parts = 1,
    .takes_event = true,
    .takes_no_intercept = true,
    .read_outcome = read_outcome,
    .estimator = &probit,
    .predict = predict,
    .score = metrics_of_classes,
    .add_results = model_add_event,
    .intervals = link_intervals,
};
