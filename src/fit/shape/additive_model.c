#include "fit/shape/additive_model.h"

#include "fit/regression/model_matrix.h"
#include "numeric/sort.h"

#include <math.h>
#include <string.h>

/* Where curves could cancel each other, the smaller are preferred, as under a prior belief that
 * each has half the outcome's standard deviation, or 2 in log odds. */
static const double REGRESSION_PRIOR = 4, CLASS_PRIOR = 0.25;
/* Settles a regressor that some fold's rows leave constant, as a rare level does. */
static const double JITTER = 1e-7;

static size_t count_leading(const AdditiveModel *model)
{
    return model->n_intercepts + model->n_kept;
}

AdditiveModel *additive_new(const Problem *problem, const Kept *kept, size_t n_kept)
{
    AdditiveModel *model = g_new(AdditiveModel, 1);
    *model = (AdditiveModel){.problem = problem,
                             .n_intercepts = MAX(problem->n_classes, 2) - 1,
                             .kept = kept,
                             .n_kept = n_kept};
    model->leading = g_new0(double, count_leading(model));
    return model;
}

AdditiveModel *additive_copy(const AdditiveModel *model)
{
    AdditiveModel *copy = g_memdup2(model, sizeof *model);
    copy->leading = g_memdup2(model->leading, count_leading(model) * sizeof *model->leading);
    copy->smooths = g_memdup2(model->smooths, model->n_smooths * sizeof *model->smooths);
    if (copy->precisions)
        g_bytes_ref(copy->precisions);
    return copy;
}

void additive_free(AdditiveModel *model)
{
    if (!model)
        return;
    g_free(model->leading);
    g_free(model->smooths);
    g_bytes_unref(model->precisions);
    g_free(model);
}

void additive_set_smooth(AdditiveModel *model, size_t index, const SmoothTerm *smooth)
{
    if (index == model->n_smooths)
        model->smooths = g_renew(SmoothTerm, model->smooths, ++model->n_smooths);
    model->smooths[index] = *smooth;
}

void additive_set_precisions(AdditiveModel *model, GBytes *precisions)
{
    g_bytes_unref(model->precisions);
    model->precisions = precisions ? g_bytes_ref(precisions) : NULL;
}

const CurveArgument *additive_argument_of(const AdditiveModel *model, size_t input)
{
    const SmoothTerm *smooth = model->smooths;
    while (smooth->argument.inputs[0] != input)
        smooth++;
    return &smooth->argument;
}

guint32 *rank_falling(const double *values, size_t count)
{
    g_autofree double *negated = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        negated[i] = -values[i];
    return sort_places(negated, count);
}

guint32 *additive_rank_smooths(const AdditiveModel *model)
{
    g_autofree double *effects = g_new(double, model->n_smooths);
    for (size_t i = 0; i < model->n_smooths; i++) {
        const Curve *curve = &model->smooths[i].curve;
        effects[i] = curve_mean_slope(curve) * sqrt(curve->variance);
    }
    return rank_falling(effects, model->n_smooths);
}

bool additive_link_is_open(const AdditiveModel *model)
{
    const Problem *problem = model->problem;
    return !problem_has_classes(problem) && problem->design->data->link.left->kind == EXPR_NAME;
}

size_t additive_place(const AdditiveModel *model, size_t smooth)
{
    size_t place = count_leading(model);
    for (size_t i = 0; i < smooth; i++)
        place += model->smooths[i].curve.n_knots;
    return place;
}

double *additive_parameters(const AdditiveModel *model)
{
    double *parameters = g_new(double, additive_size(model));
    memcpy(parameters, model->leading, count_leading(model) * sizeof *parameters);
    for (size_t i = 0; i < model->n_smooths; i++) {
        const Curve *curve = &model->smooths[i].curve;
        memcpy(parameters + additive_place(model, i), curve->slopes,
               curve->n_knots * sizeof *parameters);
    }
    return parameters;
}

void additive_set_parameters(AdditiveModel *model, const double *parameters)
{
    memcpy(model->leading, parameters, count_leading(model) * sizeof *parameters);
    for (size_t i = 0; i < model->n_smooths; i++) {
        Curve *curve = &model->smooths[i].curve;
        memcpy(curve->slopes, parameters + additive_place(model, i),
               curve->n_knots * sizeof *parameters);
    }
}

double *additive_limits(const AdditiveModel *model)
{
    double *limits = g_new0(double, additive_size(model));
    for (size_t i = 0; i < model->n_smooths; i++)
        curve_limits(&model->smooths[i].curve, limits + additive_place(model, i));
    return limits;
}

void additive_columns(const AdditiveModel *model, Rows rows, size_t first, size_t count,
                      double *columns)
{
    for (size_t i = 0; i < model->n_intercepts * count; i++)
        columns[i] = i < count;
    columns += model->n_intercepts * count;
    for (size_t j = 0; j < model->n_kept; j++, columns += count)
        design_fill(model->problem->design, model->kept[j].regressor, rows, first, count,
                    model->kept[j].centre, columns);
    for (size_t i = 0; i < model->n_smooths; i++) {
        const SmoothTerm *smooth = &model->smooths[i];
        double u[BLOCK_ROWS];
        argument_fill(&smooth->argument, rows, first, count, u);
        base_apply(smooth->curve.base, u, count);
        curve_columns(&smooth->curve, u, count, columns);
        columns += smooth->curve.n_knots * count;
    }
}

/* The author's penalty on a unit of variance in the sum. */
static double ridge_of(const AdditiveModel *model)
{
    const Problem *problem = model->problem;
    const double lambda = problem->penalty == PENALTY_RIDGE ? problem->lambda : 0;
    return (lambda + JITTER) * (problem_has_classes(problem) ? 1 : model->weight);
}

void additive_penalise_curve(const AdditiveModel *model, const Curve *curve, double *matrix,
                             size_t stride)
{
    const double prior = problem_has_classes(model->problem)
                             ? CLASS_PRIOR
                             : REGRESSION_PRIOR * model->noise * model->weight;
    curve_penalise(curve, model->weight, ridge_of(model) + prior, matrix, stride);
}

void additive_penalise(const AdditiveModel *model, Quadratic *quadratic)
{
    const size_t diagonal = quadratic->size + 1;
    for (size_t j = 0; j < count_leading(model); j++)
        quadratic->curvature[j * diagonal] +=
            j < model->n_intercepts
                ? JITTER * model->weight
                : ridge_of(model) * model->kept[j - model->n_intercepts].variance;
    for (size_t i = 0; i < model->n_smooths; i++)
        additive_penalise_curve(model, &model->smooths[i].curve,
                                quadratic->curvature + additive_place(model, i) * diagonal,
                                quadratic->size);
}

double additive_complexity(const AdditiveModel *model)
{
    const AdditiveLink *link = &model->link;
    double complexity = link->power != model->usual_power;
    if (link->bend.n_knots > 0)
        complexity += 1 + curve_complexity(&link->bend);
    for (size_t i = 0; i < model->n_smooths; i++)
        complexity += curve_complexity(&model->smooths[i].curve);
    return complexity;
}

double additive_link_value(const AdditiveLink *link, double sum, double *slope)
{
    *slope = 1;
    if (link->bend.n_knots > 0)
        sum = link->bend_offset + curve_value(&link->bend, sum, slope);
    if (link->power == POWER_NONE)
        return sum;
    /* The square keeps its sign, so that a sum that strays below 0 is drawn back. */
    const double value = link->power == POWER_SQUARE ? sum * fabs(sum) : exp(sum);
    *slope *= link->power == POWER_SQUARE ? 2 * fabs(sum) : value;
    return value;
}
