/* The way through this folder:
 *
 *   the plain fit ──> an AdditiveModel of straight lines ──> search, on a sample in folds
 *                 ──> refit, on all the rows ──> a Regression */
#include "fit/shape/auto_shape.h"

#include "fit/shape/curve_selection.h"
#include "fit/shape/row_sample.h"
#include "fit/shape/shape_search.h"
#include "fit/shape/to_regression.h"

#include <math.h>

static const double FINAL_TOLERANCE = 1e-6;

/* A numeric column by its bare name, that is in no other term. */
static bool is_plain(const Design *design, size_t index)
{
    const Regressor *own = &design->regressors[index];
    const size_t input = own->inputs[0];
    if (own->expr->kind != EXPR_NAME || input >= design->data->n_features ||
        design->slots[input].n_levels > 0 || !g_str_equal(own->name, design->slots[input].name))
        return false;
    for (size_t j = 0; j < design->n_regressors; j++)
        if (j != index && program_uses(design->regressors[j].program, input))
            return false;
    return true;
}

/* Kept */
static GArray *list_kept(const Design *design, Rows rows)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(Kept));
    g_autofree double *values = g_new(double, rows.count);
    for (size_t j = 0; j < design->n_regressors; j++) {
        if (is_plain(design, j))
            continue;
        Kept kept = {.regressor = j};
        design_fill(design, j, rows, 0, rows.count, 0, values);
        kept.variance = values_variance(values, rows.count, &kept.centre);
        /* A sample may have missed a rare level. */
        kept.variance = kept.variance > 0 ? kept.variance : 1 / (double)rows.count;
        g_array_append_val(list, kept);
    }
    return list;
}

/* The plain fit as an AdditiveModel, with the rows' `sums` under it. */
static AdditiveModel *first_model(const Problem *problem, const Regression *plain,
                                  const GArray *kept, Rows rows, const double *sums)
{
    const Design *design = problem->design;
    AdditiveModel *model = additive_new(problem, (const Kept *)(void *)kept->data, kept->len);
    for (size_t k = 1; k < model->n_intercepts; k++)
        model->leading[k] = plain->estimates[k] - plain->estimates[0];
    for (size_t j = 0; j < design->n_regressors; j++) {
        if (!is_plain(design, j))
            continue;
        SmoothTerm smooth = {
            .argument = argument_of_feature(design->data, design->regressors[j].inputs[0], rows)};
        curve_init(&smooth.curve, &smooth.argument, BASE_PLAIN, 1);
        smooth.curve.signs[0] = smooth.argument.direction;
        smooth.curve.least_slope = least_rise_of(sums, rows.count) / smooth.curve.span;
        additive_set_smooth(model, model->n_smooths, &smooth);
    }
    return model;
}

static bool keeps_effects(const Regression *plain)
{
    const Design *design = plain->design;
    for (size_t j = 0; j < design->n_regressors; j++) {
        const double slope = plain->estimates[plain->n_intercepts + j];
        if (is_plain(design, j) &&
            slope * feature_direction(design->data, design->regressors[j].inputs[0]) < 0)
            return false;
    }
    return true;
}

static bool is_straight(const AdditiveModel *model)
{
    for (size_t i = 0; i < model->n_smooths; i++) {
        const SmoothTerm *smooth = &model->smooths[i];
        if (smooth->argument.is_ratio || smooth->curve.n_knots != 1 ||
            smooth->curve.base != BASE_PLAIN)
            return false;
    }
    return model->link.power == POWER_NONE && model->link.bend.n_knots == 0;
}

static bool is_at_its_limits(const Curve *curve)
{
    for (size_t k = 0; k < curve->n_knots; k++)
        if (fabs(curve->slopes[k]) > curve->least_slope)
            return false;
    return true;
}

static void warn_of_effect(const AdditiveModel *model, size_t input, Notes *notes)
{
    const Dataset *data = model->problem->design->data;
    const char *name = data->features[input].variable.name;
    bool shaped = false, shown = false;
    for (size_t i = 0; i < model->n_smooths; i++)
        if (argument_uses(&model->smooths[i].argument, input)) {
            shaped = true;
            shown |= !is_at_its_limits(&model->smooths[i].curve);
        }
    if (shaped && !shown)
        notes_warn(notes,
                   "the rows do not show the %s effect given for '%s', so its scale is very short; "
                   "check the effect, or leave the term out",
                   data->features[input].effect == EFFECT_INCREASING ? "increasing" : "decreasing",
                   name);
}

static bool check_problem(const Problem *problem, GError **error)
{
    if (!problem->design->intercept)
        return FAIL(error, ERROR_INPUT,
                    "shape=\"auto\" needs an intercept; take the '- 1' out of the model");
    return problem->penalty != PENALTY_FIRTH ||
           FAIL(error, ERROR_INPUT,
                "shape=\"auto\" cannot be fitted with Firth's correction; use --penalty ridge");
}

/* NULL if the sample cannot be fitted. */
static AdditiveModel *choose_shapes(const Problem *problem, const Regression *plain,
                                    const RowSample *sample, const GArray *kept)
{
    const Rows rows = sample->folds.rows;
    g_autofree double *sums = g_new(double, rows.count);
    regression_sums(plain, rows, 0, rows.count, sums);
    for (size_t i = 0; i < rows.count; i++)
        sums[i] += sample->shifts[0];
    AdditiveModel *model = first_model(problem, plain, kept, rows, sums);
    sample_shift(sample, 1, model);
    model = search_shapes(model, &sample->folds, sums);
    if (model)
        sample_shift(sample, -1, model);
    return model;
}

Regression *shape_fit(const Problem *problem, Notes *notes, GError **error)
{
    if (!check_problem(problem, error))
        return NULL;
    g_autoptr(Regression) plain = regression_fit(problem, error);
    if (!plain)
        return NULL;
    g_auto(RowSample) sample = sample_new(problem);
    g_autoptr(GArray) kept = list_kept(problem->design, sample.folds.rows);
    g_autoptr(AdditiveModel) model = choose_shapes(problem, plain, &sample, kept);
    const Folds runs = runs_of(problem->rows);
    g_autoptr(LossExpansion) expansion =
        model ? additive_fit(model, &runs, NULL, FINAL_TOLERANCE) : NULL;

    if (!expansion) {
        notes_warn(notes, "no curves would settle, so the model is fitted as it was written");
        return g_steal_pointer(&plain);
    }
    for (size_t input = 0; input < problem->design->data->n_features; input++)
        if (problem->design->data->features[input].effect != EFFECT_ANY)
            warn_of_effect(model, input, notes);
    return is_straight(model) && keeps_effects(plain)
               ? g_steal_pointer(&plain)
               : additive_to_regression(model, expansion, error);
}
