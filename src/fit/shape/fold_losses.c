#include "fit/shape/fold_losses.h"

#include "fit/regression/logit_derivatives.h"
#include "fit/regression/model_matrix.h"
#include "numeric/newton.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

enum { MOST_STEPS = 30, MOST_HALVINGS = 12 };
/* Fewer would not repay a thread. */
enum { LEAST_SHARED_PRODUCTS = 2000000 };

/* Shares of the loss, and of what it would be with no model. */
static const double FAR_SHORT = 0.01, ROUNDING = 1e-10;

/* Up to BLOCK_ROWS rows of one fold. */
typedef struct {
    size_t first, count;
    double sums[BLOCK_ROWS], weights[BLOCK_ROWS], targets[BLOCK_ROWS];
    double *columns, *weighted;
    double loss;
    LogitSum total;
} FoldBlock;

/* The first threshold has no offset. */
static void add_side(const AdditiveModel *model, size_t threshold, double sign, FoldBlock *block,
                     size_t i, Quadratic *quadratic)
{
    const double sum = block->sums[i] + (threshold > 0 ? model->leading[threshold] : 0);
    const LogitTerm side = logit_side(sign, sum, &block->total);
    const double weight = side.weight, target = weight * sum + side.score;
    block->weights[i] += weight;
    block->targets[i] += target;
    quadratic->constant += (target + side.score) * sum;
    if (threshold == 0)
        return;
    block->weighted[threshold * block->count + i] = weight;
    quadratic->score[threshold] += target;
    quadratic->curvature[threshold * (quadratic->size + 1)] += weight;
}

static void add_gap(const AdditiveModel *model, size_t lower, double count, FoldBlock *block,
                    Quadratic *quadratic)
{
    const size_t upper = lower + 1, size = quadratic->size;
    const double gap = (lower > 0 ? model->leading[lower] : 0) - model->leading[upper];
    const LogitTerm term = logit_gap(gap, count, &block->total);
    const double weight = term.weight, target = weight * gap + term.score;
    quadratic->constant += (target + term.score) * gap;
    quadratic->score[upper] -= target;
    quadratic->curvature[upper * (size + 1)] += weight;
    if (lower == 0)
        return;
    quadratic->score[lower] += target;
    quadratic->curvature[lower * (size + 1)] += weight;
    quadratic->curvature[lower * size + upper] -= weight;
    quadratic->curvature[upper * size + lower] -= weight;
}

static void weigh_classes(const AdditiveModel *model, const double *classes, FoldBlock *block,
                          Quadratic *quadratic)
{
    double sizes[MOST_CLASSES] = {0};
    block->total = (LogitSum){0, 1};
    for (size_t i = 0; i < block->count; i++) {
        const size_t own = (size_t)classes[i];
        sizes[own]++;
        block->weights[i] = block->targets[i] = 0;
        if (own > 0)
            add_side(model, own - 1, 1, block, i, quadratic);
        if (own < model->n_intercepts)
            add_side(model, own, -1, block, i, quadratic);
    }
    for (size_t own = 1; own < model->n_intercepts; own++)
        add_gap(model, own - 1, sizes[own], block, quadratic);
    block->loss = -2 * logit_log_likelihood(block->total);
}

static void weigh_values(const AdditiveModel *model, Rows rows, const double *outcomes,
                         FoldBlock *block, Quadratic *quadratic)
{
    const double *precisions = model->precisions ? g_bytes_get_data(model->precisions, NULL) : NULL;
    for (size_t i = 0; i < block->count; i++) {
        double slope;
        const double sum = block->sums[i];
        const double precision = precisions ? precisions[rows_at(rows, block->first + i)] : 1;
        const double value = additive_link_value(&model->link, model->origin + sum, &slope);
        const double error = precision * (outcomes[i] - value);
        slope *= precision;
        block->loss += error * error;
        block->weights[i] = slope * slope;
        block->targets[i] = slope * (slope * sum + error);
        quadratic->constant += (block->targets[i] + slope * error) * sum;
    }
}

static void add_strip(const AdditiveModel *model, Rows rows, FoldBlock *block, Quadratic *quadratic)
{
    const size_t count = block->count;
    double outcomes[BLOCK_ROWS];
    rows_gather(rows, block->first, count, model->problem->response, 0, outcomes);
    memset(block->weighted, 0, model->n_intercepts * count * sizeof *block->weighted);
    block->loss = 0;
    if (problem_has_classes(model->problem))
        weigh_classes(model, outcomes, block, quadratic);
    else
        weigh_values(model, rows, outcomes, block, quadratic);
    quadratic->constant += block->loss;
    for (size_t j = 0; j<quadratic->size; j = j> 0 ? j + 1 : model->n_intercepts)
        for (size_t i = 0; i < count; i++)
            block->weighted[j * count + i] = block->weights[i] * block->columns[j * count + i];
    const int n = (int)count, size = (int)quadratic->size;
    cblas_dgemv(CblasColMajor, CblasTrans, n, size, 1, block->columns, n, block->targets, 1, 1,
                quadratic->score, 1);
    cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, size, size, n, 1, block->weighted, n,
                block->columns, n, 1, quadratic->curvature, size);
}

/* An offset has no column, so the product gave only its row of the curvature. */
static void mirror_offsets(const AdditiveModel *model, Quadratic *quadratic)
{
    for (size_t k = 1; k < model->n_intercepts; k++)
        for (size_t j = 0; j<quadratic->size; j = j> 0 ? j + 1 : model->n_intercepts)
            quadratic->curvature[k * quadratic->size + j] =
                quadratic->curvature[j * quadratic->size + k];
}

static void keep_strip(LossExpansion *expansion, const AdditiveModel *model, const FoldBlock *block)
{
    const size_t bytes = block->count * sizeof(double), n = expansion->folds->rows.count;
    for (size_t i = 0; i < block->count; i++)
        expansion->sums[block->first + i] = model->origin + block->sums[i];
    memcpy(expansion->weights + block->first, block->weights, bytes);
    memcpy(expansion->targets + block->first, block->targets, bytes);
    for (size_t j = 0; j < expansion->whole.size; j++)
        memcpy(expansion->weighted + j * n + block->first, block->weighted + j * block->count,
               bytes);
}

typedef struct {
    LossExpansion *expansion;
    const AdditiveModel *model;
    const double *parameters, *sums;
    double losses[MOST_FOLDS];
} LossPass;

static void expansion_fold(void *data, size_t fold)
{
    LossPass *pass = data;
    const Folds *folds = pass->expansion->folds;
    const size_t size = pass->expansion->whole.size, end = folds->starts[fold + 1];
    Quadratic *quadratic = &pass->expansion->of_fold[fold];
    *quadratic = quadratic_new(size);
    g_autofree double *room = g_new(double, 2 * size * BLOCK_ROWS);
    FoldBlock block = {.columns = room, .weighted = room + size * BLOCK_ROWS};
    for (block.first = folds->starts[fold]; block.first < end; block.first += BLOCK_ROWS) {
        block.count = MIN(end - block.first, BLOCK_ROWS);
        additive_columns(pass->model, folds->rows, block.first, block.count, block.columns);
        if (pass->sums)
            rows_gather((Rows){0}, block.first, block.count, pass->sums, pass->model->origin,
                        block.sums);
        else
            cblas_dgemv(CblasColMajor, CblasNoTrans, (int)block.count, (int)size, 1, block.columns,
                        (int)block.count, pass->parameters, 1, 0, block.sums, 1);
        add_strip(pass->model, folds->rows, &block, quadratic);
        pass->losses[fold] += block.loss;
        if (folds->keep_rows)
            keep_strip(pass->expansion, pass->model, &block);
    }
    mirror_offsets(pass->model, quadratic);
}

/* With no penalty as yet. */
static LossExpansion *expansion_new(const AdditiveModel *model, const Folds *folds,
                                    const double *sums)
{
    const size_t size = additive_size(model), n = folds->rows.count;
    LossExpansion *expansion = g_new(LossExpansion, 1);
    *expansion = (LossExpansion){.folds = folds, .whole = quadratic_new(size)};
    if (folds->keep_rows) {
        expansion->sums = g_new(double, (size + 3) * n);
        expansion->weights = expansion->sums + n;
        expansion->targets = expansion->weights + n;
        expansion->weighted = expansion->targets + n;
    }
    g_autofree double *parameters = additive_parameters(model);
    LossPass pass = {expansion, model, parameters, sums, {0}};
    const Work alone = work_alone(0);
    work_run(n * size * size < LEAST_SHARED_PRODUCTS ? &alone : model->problem->work, NULL,
             folds->n_folds, expansion_fold, &pass);
    for (size_t fold = 0; fold < folds->n_folds; fold++) {
        quadratic_add(&expansion->whole, 1, &expansion->of_fold[fold]);
        expansion->loss += pass.losses[fold];
    }
    return expansion;
}

void expansion_free(LossExpansion *expansion)
{
    if (!expansion)
        return;
    for (size_t fold = 0; fold < expansion->folds->n_folds; fold++)
        quadratic_clear(&expansion->of_fold[fold]);
    quadratic_clear(&expansion->whole);
    g_free(expansion->sums);
    g_free(expansion);
}

/* Sets the scale of the penalty, and takes one step from sums that the model may not yet give. */
static bool set_out(AdditiveModel *model, const Folds *folds, const double *sums,
                    const double *limits)
{
    const size_t n = folds->rows.count;
    if (!problem_has_classes(model->problem))
        values_variance(sums, n, &model->origin);
    g_autoptr(LossExpansion) expansion = expansion_new(model, folds, sums);
    g_autofree double *outcomes = g_new(double, n);
    rows_gather(folds->rows, 0, n, model->problem->response, 0, outcomes);
    model->weight = expansion->whole.curvature[0] / (double)n;
    model->noise = fmin(expansion->loss / (double)n / values_variance(outcomes, n, NULL), 1);
    additive_penalise(model, &expansion->whole);
    g_autofree double *parameters = additive_parameters(model);
    if (!quadratic_minimise(&expansion->whole, limits, parameters))
        return false;
    additive_set_parameters(model, parameters);
    return true;
}

typedef struct {
    AdditiveModel *model;
    const Folds *folds;
    const double *limits;
    double tolerance;
    LossExpansion *tried, *accepted;
    double loss, promise; /* of the accepted point, with its penalty */
} AdditiveDescent;

static double evaluate(void *data, const double *parameters)
{
    AdditiveDescent *descent = data;
    additive_set_parameters(descent->model, parameters);
    expansion_free(descent->tried);
    descent->tried = expansion_new(descent->model, descent->folds, NULL);
    additive_penalise(descent->model, &descent->tried->whole);
    return -quadratic_at(&descent->tried->whole, parameters);
}

/* The step goes to the lowest point of the expansion within the limits. */
static NewtonState aim(void *data, const double *parameters, double objective, double *next)
{
    AdditiveDescent *descent = data;
    expansion_free(descent->accepted);
    descent->accepted = g_steal_pointer(&descent->tried);
    const Quadratic *whole = &descent->accepted->whole;
    memcpy(next, parameters, whole->size * sizeof *next);
    if (!quadratic_minimise(whole, descent->limits, next))
        return NEWTON_FAILED;
    descent->loss = -objective;
    descent->promise = descent->loss - quadratic_at(whole, next);
    return descent->promise <= descent->tolerance * fabs(objective) ? NEWTON_CONVERGED
                                                                    : NEWTON_UNSETTLED;
}

LossExpansion *additive_fit(AdditiveModel *model, const Folds *folds, const double *sums,
                            double tolerance)
{
    g_autofree double *limits = additive_limits(model);
    if (sums && !set_out(model, folds, sums, limits))
        return NULL;
    const size_t size = additive_size(model);
    g_autofree double *here = additive_parameters(model), *next = g_new(double, size);
    AdditiveDescent descent = {model, folds, limits, .tolerance = tolerance};
    const Newton newton = {size, &descent, evaluate, aim, MOST_STEPS, MOST_HALVINGS, 0};
    const NewtonState state = newton_maximise(&newton, evaluate(&descent, here), here, next);
    expansion_free(descent.tried);
    g_autoptr(LossExpansion) expansion = descent.accepted;
    if (state == NEWTON_FAILED)
        return NULL;
    additive_set_parameters(model, here);
    /* Rounding may bar the last small steps, but a fit that stops far short has failed. */
    const double allowed = FAR_SHORT * fabs(descent.loss) + ROUNDING * expansion->whole.constant;
    return descent.promise <= allowed ? g_steal_pointer(&expansion) : NULL;
}

Quadratic expansion_without(const LossExpansion *expansion, size_t fold)
{
    Quadratic quadratic = quadratic_copy(&expansion->whole);
    if (fold < expansion->folds->n_folds)
        quadratic_add(&quadratic, -1, &expansion->of_fold[fold]);
    return quadratic;
}

double expansion_cross_validate(const LossExpansion *expansion, const AdditiveModel *model,
                                double losses[MOST_FOLDS])
{
    g_autofree double *limits = additive_limits(model);
    double loss = 0;
    for (size_t fold = 0; fold < expansion->folds->n_folds; fold++) {
        g_auto(Quadratic) training = expansion_without(expansion, fold);
        g_autofree double *parameters = additive_parameters(model);
        if (!quadratic_minimise(&training, limits, parameters))
            return INFINITY;
        losses[fold] = quadratic_at(&expansion->of_fold[fold], parameters);
        loss += losses[fold];
    }
    return loss;
}
