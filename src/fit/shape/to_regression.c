#include "fit/shape/to_regression.h"

#include "fit/regression/series_errors.h"
#include "fit/shape/variance_function.h"
#include "numeric/javascript_writer.h"

#include <cblas.h>
#include <float.h>
#include <math.h>

enum { BEND_DIGITS = 6 };

/* What the choice of one derived input among many is worth, in degrees of freedom. */
static const double DERIVING_DF = 6;
/* A derived input's scale runs on past its rows by this share of their span, if its inputs let it.
 */
static const double DERIVED_MARGIN = 1.0 / 3;

/* Less past a steep end, where the untested stretch would take over the scale. */
static double margin_at(const Curve *curve, size_t knot)
{
    return DERIVED_MARGIN * fmin(curve_mean_slope(curve) / fabs(curve->slopes[knot]), 1);
}

/* Inputs within their ranges may combine in ways that no row did. The range takes in those that are
 * near to the rows, and leaves the chart to refuse the rest. */
static Range derived_range(const AdditiveModel *model, const SmoothTerm *smooth, Range seen)
{
    const CurveArgument *argument = &smooth->argument;
    const Base base = smooth->curve.base;
    double ends[2] = {seen.min, seen.max};
    base_apply(base, ends, 2);
    const double span = ends[1] - ends[0];
    ends[0] -= span * margin_at(&smooth->curve, 0);
    ends[1] += span * margin_at(&smooth->curve, smooth->curve.n_knots - 1);
    const Range usual = argument_usual_range(additive_argument_of(model, argument->inputs[0]),
                                             additive_argument_of(model, argument->inputs[1]));
    return (Range){fmax(fmin(base_undo(base, ends[0]), usual.min), argument->reach.min),
                   fmin(fmax(base_undo(base, ends[1]), usual.max), argument->reach.max)};
}

/* The name of the input that a smooth is a curve of. */
static Expr *input_of(Design *design, const AdditiveModel *model, const SmoothTerm *smooth,
                      GError **error)
{
    g_autoptr(Expr) expr = argument_expr(&smooth->argument, design->data);
    if (!smooth->argument.is_ratio)
        return g_steal_pointer(&expr);
    size_t input;
    if (!design_derive(design, expr, &input, error))
        return NULL;
    Range *range = &design->inputs[input].feature.variable.range;
    *range = derived_range(model, smooth, *range);
    return expr_name(design->slots[input].name);
}

/* Its regressors are named as those of a spline are: log(age), log(age)', log(age)''. */
static bool add_smooth(Design *design, const AdditiveModel *model, const SmoothTerm *smooth,
                       GError **error)
{
    g_autoptr(Expr) x = input_of(design, model, smooth, error);
    if (!x)
        return false;
    g_autoptr(Expr) defined = argument_expr(&smooth->argument, design->data);
    g_autoptr(Expr) u = curve_part(&smooth->curve, defined, 0);
    g_autofree char *text = u->kind == EXPR_NAME ? g_strdup(u->name) : expr_text(u);
    g_autoptr(GString) name = g_string_new(NULL);
    g_string_printf(name, u->kind == EXPR_NAME || u->kind == EXPR_CALL ? "%s" : "I(%s)", text);
    for (size_t k = 0; k < smooth->curve.n_knots; k++, g_string_append_c(name, '\'')) {
        g_autoptr(Expr) part = curve_part(&smooth->curve, x, k);
        if (!design_add(design, name->str, part, error))
            return false;
    }
    return true;
}

/* In the author's order, and then the derived inputs. `places` receives the first regressor of each
 * kept one, and then of each smooth. */
static Design *design_of_model(const AdditiveModel *model, size_t *places, GError **error)
{
    const Design *written = model->problem->design;
    g_autoptr(Design) design = design_new(written->data, true);
    for (size_t i = written->data->n_features, input; i < written->n_inputs; i++)
        if (!design_derive(design, written->inputs[i].definition, &input, error))
            return NULL;
    for (size_t kept = 0, smooth = 0; kept < model->n_kept || smooth < model->n_smooths;) {
        const bool is_kept = kept < model->n_kept && model->kept[kept].regressor == kept + smooth;
        places[is_kept ? kept : model->n_kept + smooth] = design->n_regressors;
        const Regressor *regressor = is_kept ? &written->regressors[kept++ + smooth] : NULL;
        if (regressor ? !design_add(design, regressor->name, regressor->expr, error)
                      : !add_smooth(design, model, &model->smooths[smooth++], error))
            return NULL;
    }
    return g_steal_pointer(&design);
}

/* From the model's parameters to the Design's coefficients: a linear map, but for `origin`. */
static void write_estimates(const AdditiveModel *model, const size_t *places,
                            const double *parameters, double origin, double *estimates)
{
    double *coefficients = estimates + model->n_intercepts, intercept = origin + parameters[0];
    for (size_t j = 0; j < model->n_kept; j++) {
        coefficients[places[j]] = parameters[model->n_intercepts + j];
        intercept -= model->kept[j].centre * coefficients[places[j]];
    }
    for (size_t i = 0; i < model->n_smooths; i++) {
        const Curve *curve = &model->smooths[i].curve;
        const double *slopes = parameters + additive_place(model, i);
        for (size_t k = 0; k < curve->n_knots; k++)
            coefficients[places[model->n_kept + i] + k] = slopes[k] - (k > 0 ? slopes[k - 1] : 0);
        intercept -= curve->n_knots > 0 ? curve->knots[0] * slopes[0] : 0;
    }
    for (size_t k = 0; k < model->n_intercepts; k++)
        estimates[k] = intercept + (k > 0 ? parameters[k] : 0);
}

static double bend_body(const void *link, const double *sum)
{
    double slope;
    return additive_link_value(link, *sum, &slope);
}

static double unbend_body(const void *data, const double *value)
{
    const AdditiveLink *link = data;
    return curve_undo(&link->bend, *value - link->bend_offset);
}

static void bend_script(const void *data, Script *script)
{
    const AdditiveLink *link = data;
    g_autoptr(Expr) sum = expr_name(LINK_SUM);
    g_autoptr(Expr) bend = curve_expr(&link->bend, sum, link->bend_offset, DBL_DIG);
    expr_script(bend, LINK_SUM, script);
}

static void unbend_script(const void *data, Script *script)
{
    const Curve *bend = &((const AdditiveLink *)data)->bend;
    script_write(script, "solve(y=>f[%u]([y])-x[0],%n,%n)", script_add(script, bend_script, data),
                 bend->knots[0] - 1e6 * bend->span, bend->knots[0] + 1e6 * bend->span);
}

static Link link_of_model(const AdditiveModel *model)
{
    const AdditiveLink *own = &model->link, bare = {POWER_NONE, own->bend, own->bend_offset};
    g_auto(Link) power =
        link_of_power(own->power, model->problem->design->data->outcome.variable.name);
    if (own->bend.n_knots == 0)
        return link_copy(&power);
    g_autoptr(Function) bend = function_scripted(
        function_new(bend_body, g_memdup2(&bare, sizeof bare), g_free), bend_script);
    g_autoptr(Function) unbend = function_scripted(
        function_new(unbend_body, g_memdup2(&bare, sizeof bare), g_free), unbend_script);
    g_autoptr(Expr) sum = expr_name(LINK_SUM);
    return (Link){function_compose(power.of_sum, bend), function_compose(unbend, power.to_sum),
                  expr_ref(power.left), curve_expr(&own->bend, sum, own->bend_offset, BEND_DIGITS)};
}

/* The parameters, less what the penalty takes from them; those of the link; and what the search
 * spent, for each shape that it chose had the luck of being the best of several. */
static double df_used(const AdditiveModel *model, const double *root)
{
    g_auto(Quadratic) penalty = quadratic_new(additive_size(model));
    additive_penalise(model, &penalty);
    double used = (double)(penalty.size + model->link.bend.n_knots);
    for (size_t j = 0; root && j < penalty.size; j++)
        used -= quadratic_at(&penalty, root + j * penalty.size);
    for (size_t i = 0; i < model->n_smooths; i++) {
        const SmoothTerm *smooth = &model->smooths[i];
        used += curve_complexity(&smooth->curve) != 0;
        used += smooth->argument.is_ratio ? DERIVING_DF : 0;
    }
    return used;
}

/* The link was chosen for its accuracy, so errors need not be even on the scale of the sum. */
static void set_variance_function(Regression *regression, const Problem *problem)
{
    const Rows rows = problem->rows;
    g_autofree double *predicted = g_new(double, rows.count);
    regression_sums(regression, rows, 0, rows.count, predicted);
    double least = INFINITY;
    for (size_t i = 0; i < rows.count; i++) {
        const double value = function_of(regression->link.of_sum, predicted[i]);
        predicted[i] = isnan(value) ? 0 : value;
        least = MIN(least, predicted[i]);
    }
    const Power power = least > 0 ? variance_power_choose(problem, rows, predicted) : POWER_NONE;
    double squares = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const double error = power_undo(power, problem->response[rows_at(rows, i)]) -
                             power_undo(power, predicted[i]);
        squares += error * error;
    }
    regression->scatter = link_of_power(power, problem->design->data->outcome.variable.name);
    regression->sigma = sqrt(squares / regression->df);
}

typedef struct {
    const AdditiveModel *model;
    double variance; /* of the errors, as they are weighed */
} ShapedErrors;

static void row_scores(const Regression *regression G_GNUC_UNUSED, const Problem *problem,
                       const void *data, double *sums, SeriesScores totals)
{
    const ShapedErrors *errors = data;
    const AdditiveModel *model = errors->model;
    const double *precisions = model->precisions ? g_bytes_get_data(model->precisions, NULL) : NULL;
    for (size_t i = 0; i < problem->rows.count; i++) {
        const size_t row = rows_at(problem->rows, i);
        const double weight = precisions ? precisions[row] * precisions[row] : 1;
        double slope;
        const double value = additive_link_value(&model->link, sums[i], &slope);
        sums[i] = weight * slope * (problem->response[row] - value) / errors->variance;
        series_scores_add(totals, row, 0, sums[i]);
    }
}

static void set_uncertainty(Regression *regression, const AdditiveModel *model,
                            const LossExpansion *expansion, const size_t *places)
{
    const Problem *problem = model->problem;
    const size_t count = regression->count;
    g_autofree double *root = inverse_root(expansion->whole.curvature, count);
    double scale = 1;
    if (problem_has_classes(problem)) {
        regression->log_likelihood = -expansion->loss / 2;
    } else {
        regression->df = fmax((double)problem->rows.count - df_used(model, root), 1);
        regression->sigma = scale = sqrt(expansion->loss / regression->df);
        if (additive_link_is_open(model))
            set_variance_function(regression, problem);
    }
    if (!root || problem->rough)
        return;
    cblas_dscal((int)(count * count), scale, root, 1);
    regression->root = g_new(double, count *count);
    for (size_t j = 0; j < count; j++)
        write_estimates(model, places, root + j * count, 0, regression->root + j * count);
    if (!problem_has_classes(problem) && problem->penalty != PENALTY_RIDGE)
        regression_allow_for_series(regression, problem, row_scores,
                                    &(ShapedErrors){model, scale * scale});
}

Regression *additive_to_regression(const AdditiveModel *model, const LossExpansion *expansion,
                                   GError **error)
{
    g_autofree size_t *places = g_new0(size_t, model->n_kept + model->n_smooths);
    g_autoptr(Design) design = design_of_model(model, places, error);
    if (!design)
        return NULL;
    Problem problem = *model->problem;
    problem.design = design;
    g_autoptr(Regression) regression = regression_new(&problem);
    g_autofree double *parameters = additive_parameters(model);
    write_estimates(model, places, parameters, model->origin, regression->estimates);
    if (additive_link_is_open(model)) {
        link_clear(&regression->link);
        regression->link = link_of_model(model);
    }
    set_uncertainty(regression, model, expansion, places);
    return g_steal_pointer(&regression);
}
