/* The cumulative logit. Its parameters are those of the matrix, then the offsets of the thresholds
 * after the first, whose offset is 0. */
#include "fit/regression/likelihood.h"
#include "fit/regression/logit_derivatives.h"
#include "numeric/arithmetic.h"

#include <cblas.h>
#include <string.h>

typedef struct {
    const ModelMatrix *matrix;
    size_t count; /* of parameters */
    double class_sizes[MOST_CLASSES];
    /* While the derivatives are summed. */
    const double *parameters, *information;
} Logit;

/* The parameter of a threshold from the second on. Threshold k lies below class k. */
static size_t offset_index(const Logit *model, size_t threshold)
{
    return model->matrix->width + threshold - 2;
}

static double offset_of(const Logit *model, size_t threshold)
{
    return threshold > 1 ? model->parameters[offset_index(model, threshold)] : 0;
}

static void add_offset(const Logit *model, size_t threshold, RowBlock block, int row,
                       LogitTerm side, Derivatives at)
{
    const size_t k = offset_index(model, threshold);
    double *column = at.curvature + k * model->count;
    at.gradient[k] += side.score;
    column[k] += side.weight;
    for (size_t j = 0; j < model->matrix->width; j++)
        column[j] += side.weight * block.x[j * (size_t)block.n_rows + (size_t)row];
}

static void weigh_rows(const Logit *model, RowBlock block, const double *sums, double *scores,
                       double *weights, Derivatives at)
{
    const double *classes = block.x + model->matrix->width * (size_t)block.n_rows;
    const size_t last = model->matrix->problem->n_classes - 1;
    LogitSum total = {0, 1};
    for (int i = 0; last == 1 && i < block.n_rows; i++) {
        const LogitTerm side = logit_weighted_side(2 * classes[i] - 1, sums[i],
                                                   block.weights ? block.weights[i] : 1, &total);
        scores[i] = side.score, weights[i] = side.weight;
    }
    for (int i = 0; last > 1 && i < block.n_rows; i++) {
        const size_t own = (size_t)classes[i];
        scores[i] = weights[i] = 0;
        for (size_t threshold = MAX(own, 1); threshold <= MIN(own + 1, last); threshold++) {
            const LogitTerm side = logit_weighted_side(
                threshold == own ? 1 : -1, sums[i] + offset_of(model, threshold),
                block.weights ? block.weights[i] : 1, &total);
            scores[i] += side.score, weights[i] += side.weight;
            if (threshold > 1)
                add_offset(model, threshold, block, i, side, at);
        }
    }
    *at.value += logit_log_likelihood(total);
}

/* Firth's correction is half a success and half a failure for each unit of a row's leverage. */
static void add_leverage(const Logit *model, RowBlock block, const double *sums, double *scores,
                         double *weights)
{
    const int n = block.n_rows, width = (int)model->matrix->width;
    cblas_dcopy(n * width, block.x, 1, block.spare, 1);
    cblas_dtrsm(CblasColMajor, CblasRight, CblasUpper, CblasNoTrans, CblasNonUnit, n, width, 1,
                model->information, width, block.spare, n);
    for (int i = 0; i < n; i++) {
        const double leverage =
            weights[i] * cblas_ddot(width, block.spare + i, n, block.spare + i, n);
        scores[i] += leverage * (0.5 - logistic(sums[i]));
        weights[i] *= 1 + leverage / (block.weights ? block.weights[i] : 1);
    }
}

static void add_block(const void *data, RowBlock block, double *totals)
{
    const Logit *model = data;
    const Derivatives at = derivatives_in(totals, model->count);
    double sums[BLOCK_ROWS] = {0}, scores[BLOCK_ROWS] = {0}, weights[BLOCK_ROWS] = {0};
    block_sums(block, model->matrix->width, model->parameters, sums);
    weigh_rows(model, block, sums, scores, weights, at);
    if (model->information)
        add_leverage(model, block, sums, scores, weights);
    likelihood_add_block(block, model->matrix->width, scores, weights, at, model->count);
}

static void add_gaps(const Logit *model, Derivatives at)
{
    const size_t count = model->count;
    LogitSum total = {0, 1};
    for (size_t c = 1; c + 1 < model->matrix->problem->n_classes; c++) {
        const LogitTerm gap =
            logit_gap(offset_of(model, c) - offset_of(model, c + 1), model->class_sizes[c], &total);
        const size_t upper = offset_index(model, c + 1), lower = upper - 1;
        at.gradient[upper] -= gap.score;
        at.curvature[upper * count + upper] += gap.weight;
        if (c == 1)
            continue;
        at.gradient[lower] += gap.score;
        at.curvature[lower * count + lower] += gap.weight;
        at.curvature[upper * count + lower] -= gap.weight;
    }
    *at.value += logit_log_likelihood(total);
}

static double *differentiate(void *data, const double *parameters, const double *information)
{
    Logit model = *(const Logit *)data;
    model.parameters = parameters, model.information = information;
    double *totals = matrix_sum(model.matrix, add_block, &model, derivatives_size(model.count));
    add_gaps(&model, derivatives_in(totals, model.count));
    return totals;
}

/* From parameters to a Regression's order, which has the intercepts first. */
static void to_estimates(void *data, const double *parameters, double *estimates)
{
    const Logit *model = data;
    const size_t width = model->matrix->width, n_offsets = model->count - width;
    double *plain = estimates + n_offsets;
    memcpy(plain, parameters, width * sizeof *plain);
    matrix_to_estimates(model->matrix, plain);
    estimates[0] = plain[0];
    for (size_t k = 0; k < n_offsets; k++)
        estimates[k + 1] = estimates[0] + parameters[width + k];
}

static void start_from(const Logit *model, const double *estimates, double *parameters)
{
    const size_t width = model->matrix->width, n_offsets = model->count - width;
    memcpy(parameters, estimates + n_offsets, width * sizeof *estimates);
    parameters[0] = estimates[0];
    matrix_to_parameters(model->matrix, parameters);
    for (size_t k = 0; k < n_offsets; k++)
        parameters[width + k] = estimates[k + 1] - estimates[0];
}

static void start(void *data, const double *estimates, double *parameters)
{
    const Logit *model = data;
    if (estimates) {
        start_from(model, estimates, parameters);
        return;
    }
    const Problem *problem = model->matrix->problem;
    memset(parameters, 0, model->count * sizeof *parameters);
    double above = model->matrix->weight;
    for (size_t k = 1; model->matrix->first && k < problem->n_classes; k++) {
        above -= model->class_sizes[k - 1];
        parameters[k == 1 ? 0 : offset_index(model, k)] =
            logit(above / model->matrix->weight) - parameters[0];
    }
    if (model->matrix->first)
        parameters[0] -= matrix_mean_offset(model->matrix);
}

static bool solve(ModelMatrix *matrix, Regression *regression, GError **error)
{
    const Problem *problem = matrix->problem;
    Logit model = {.matrix = matrix, .count = regression->count};
    for (size_t i = 0; i < problem->rows.count; i++)
        model.class_sizes[(size_t)problem->response[rows_at(problem->rows, i)]] +=
            dataset_weight(problem->design->data, rows_at(problem->rows, i));
    for (size_t c = 0; c < problem->n_classes; c++)
        if (model.class_sizes[c] == 0)
            return FAIL(error, ERROR_FIT, "one class of the outcome has no rows");
    const Likelihood likelihood = {&model, differentiate, start, to_estimates};
    return likelihood_maximise(&likelihood, matrix, regression, error);
}

/* By one step of Newton's method, from the derivatives of the row's own likelihood. A row that
 * stands for several tests is judged by one of them. */
static double influence(const Regression *regression, const double *values, double outcome,
                        double count)
{
    const size_t own = (size_t)outcome, last = MAX(regression->n_intercepts, 1);
    double score = 0, weight = 0, variance = 0;
    for (size_t threshold = MAX(own, 1); threshold <= MIN(own + 1, last); threshold++) {
        double se;
        const double sum = regression_case_sum(regression, threshold - 1, values, &se);
        const LogitTerm side =
            logit_weighted_side(threshold == own ? 1 : -1, sum, MIN(count, 1), &(LogitSum){0, 1});
        score += side.score, weight += side.weight;
        variance = MAX(variance, se * se);
    }
    return score * score * variance /
           ((double)regression->count * square(MAX(1 - variance * weight, 1e-3)));
}

static void row_scores(const Regression *regression, const Problem *problem,
                       const void *data G_GNUC_UNUSED, double *sums, SeriesScores totals)
{
    const double *intercepts = regression->estimates;
    const size_t last = problem->n_classes - 1;
    for (size_t i = 0; i < problem->rows.count; i++) {
        const size_t row = rows_at(problem->rows, i), own = (size_t)problem->response[row];
        const double weight = dataset_weight(problem->design->data, row), sum = sums[i];
        LogitSum unused = {0, 1};
        const double by_gap =
            own > 0 && own < last
                ? logit_gap(intercepts[own - 1] - intercepts[own], 1, &unused).score
                : 0;
        sums[i] = 0;
        for (size_t threshold = MAX(own, 1); threshold <= MIN(own + 1, last); threshold++) {
            const double sign = threshold == own ? 1 : -1;
            const double odds = sum + (intercepts[threshold - 1] - intercepts[0]);
            const double score = weight * (logit_side(sign, odds, &unused).score + sign * by_gap);
            sums[i] += score;
            if (regression->n_intercepts > 0)
                series_scores_add(totals, row, threshold - 1, score);
        }
    }
}

void cumulative_logit_chances(const Regression *regression, double sum, double *probabilities)
{
    const size_t last = MAX(regression->n_intercepts, 1);
    double above = 1;
    for (size_t c = 0; c < last; c++) {
        const double next = logistic(sum + (regression->estimates[c] - regression->estimates[0]));
        probabilities[c] = above - next;
        above = next;
    }
    probabilities[last] = above;
}

const Estimator cumulative_logit = {.iterative = true,
                                    .takes_shapes = true,
                                    .solve = solve,
                                    .influence = influence,
                                    .scores = row_scores};
