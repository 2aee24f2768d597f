#include "fit/monotone_effects.h"

#include "base/arrays.h"
#include "base/names.h"
#include "fit/shape/curve_input.h"
#include "numeric/arithmetic.h"

#include <cblas.h>
#include <math.h>

/* An input is stepped along its range, with each of its partners in turn at its ends or levels. */
enum { N_STEPS = 64, MOST_SWEEPS = 5000, MOST_ROUNDS = 40 };

/* No stretch of a scale may be level: over the range, at the least slope, the sum rises by this
 * share of its span. */
static const double LEAST_RISE = 0.005;

/* Ranges are rounded outward by up to this share of their span. */
static const double ROUNDING = 0.02;

/* With the estimates moved by R z, the sum rises over one step by rise + gradient · z. */
typedef struct {
    double rise;
    double *gradient;
} EffectStep;

static void step_clear(void *step)
{
    g_free(((EffectStep *)step)->gradient);
}

/* regression_case_row and the sum, once an input of the case `values` is set to `value`. */
static double *row_at(const Regression *regression, const GPtrArray *derivations, size_t input,
                      double value, double *values, double *sum)
{
    values[input] = value;
    for (size_t i = 0; i < derivations->len; i++)
        values[regression->design->data->n_features + i] =
            function_at(derivations->pdata[i], values);
    *sum = regression_case_sum(regression, 0, values, NULL);
    return regression_case_row(regression, 0, values);
}

/* Gives whether the sum moves the wrong way in any. */
static bool add_steps(GArray *steps, const Regression *regression, const GPtrArray *derivations,
                      size_t input, double *values)
{
    const Design *design = regression->design;
    const Feature *feature = &design->data->features[input];
    const Range seen = feature->variable.range;
    const bool discrete = variable_is_discrete(&feature->variable);
    const double slack = discrete ? 0 : ROUNDING * range_span(seen);
    const Range range = {fmin(seen.min - slack, feature->stated.min),
                         fmax(seen.max + slack, feature->stated.max)};
    const double n_steps = discrete ? range_span(seen) : N_STEPS;
    const int count = (int)regression->count,
              direction = (regression->hazard ? -1 : 1) * feature_direction(design->data, input);

    bool broken = false;
    for (size_t k = 0; (double)k < n_steps; k++) {
        double sums[2];
        g_autofree double *before = row_at(regression, derivations, input,
                                           range_at(range, (double)k / n_steps), values, sums);
        g_autofree double *change =
            row_at(regression, derivations, input, range_at(range, (double)(k + 1) / n_steps),
                   values, sums + 1);
        cblas_daxpy(count, -1, before, 1, change, 1);
        if (!isfinite(sums[1] - sums[0]) || cblas_dasum(count, change, 1) == 0)
            continue;
        const EffectStep step = {direction * (sums[1] - sums[0]), g_new(double, regression->count)};
        cblas_dgemv(CblasColMajor, CblasTrans, count, count, direction, regression->root, count,
                    change, 1, 0, step.gradient, 1);
        g_array_append_val(steps, step);
        broken |= step.rise < 0;
    }
    return broken;
}

static bool are_partners(const Design *design, size_t input, size_t other)
{
    bool partners = false;
    for (size_t j = 0; j < design->n_regressors; j++) {
        g_autoptr(Expr) written = design_write_out(design, design->regressors[j].expr);
        partners |= expr_uses(written, design->slots[input].name) &&
                    expr_uses(written, design->slots[other].name);
    }
    return partners;
}

/* The steps of every input that has an effect. `broken`, unless NULL, gets the names of those that
 * go the wrong way. */
static GArray *list_steps(const Regression *regression, GPtrArray *broken)
{
    const Design *design = regression->design;
    const Dataset *data = design->data;
    const ExprScope scope = design_scope(design);
    g_autoptr(GPtrArray) derivations =
        g_ptr_array_new_with_free_func((GDestroyNotify)function_unref);
    for (size_t i = data->n_features; i < design->n_inputs; i++)
        g_ptr_array_add(derivations, expr_function(design->inputs[i].definition, &scope, NULL));
    GArray *steps = ARRAY_OWNING(EffectStep, step_clear);
    for (size_t input = 0; input < data->n_features; input++) {
        bool wrong = false;
        for (size_t other = 0;
             data->features[input].effect != EFFECT_ANY && other < data->n_features; other++) {
            const Variable *partner = &data->features[other].variable;
            const size_t n_values = other == input                       ? 1
                                    : are_partners(design, input, other) ? MAX(partner->n_levels, 2)
                                                                         : 0;
            g_autofree double *values = design_case(design, 0);
            for (size_t k = 0; k < n_values; k++) {
                values[other] =
                    partner->n_levels > 0 ? (double)k : range_at(partner->range, (double)k);
                wrong |= add_steps(steps, regression, derivations, input, values);
            }
        }
        if (wrong && broken)
            g_ptr_array_add(broken, g_strdup_printf("'%s'", design->slots[input].name));
    }
    return steps;
}

/* The shortest z by which every step rises by `least`, by Hildreth's method. NULL if none is
 * found. */
static double *shortest_move(const GArray *steps, int count, double least)
{
    g_autofree double *move = g_new0(double, count), *multipliers = g_new0(double, steps->len);
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        double unsettled = 0, lacking = 0;
        for (size_t k = 0; k < steps->len; k++) {
            const EffectStep *step = &g_array_index(steps, EffectStep, k);
            const double squares = cblas_ddot(count, step->gradient, 1, step->gradient, 1);
            const double lack = least - step->rise - cblas_ddot(count, step->gradient, 1, move, 1);
            const double change = fmax(lack / squares, -multipliers[k]);
            multipliers[k] += change;
            cblas_daxpy(count, change, step->gradient, 1, move, 1);
            unsettled = fmax(unsettled, fabs(change) * squares), lacking = fmax(lacking, lack);
        }
        if (unsettled < least / 100 || (sweep + 1 == MOST_SWEEPS && lacking < least))
            return isfinite(cblas_dasum(count, move, 1)) ? g_steal_pointer(&move) : NULL;
    }
    return NULL;
}

/* Moves the estimates to the nearest that keep the effects, as measured by their covariance. For
 * least squares that is the constrained fit. */
static bool project(Regression *regression, double least)
{
    const Regression by_rows = regression_by_rows(regression);
    const int count = (int)regression->count;
    g_autoptr(GArray) steps = list_steps(&by_rows, NULL);
    g_autofree double *move = shortest_move(steps, count, least);
    if (!move)
        return false;
    cblas_dgemv(CblasColMajor, CblasNoTrans, count, count, 1, by_rows.root, count, move, 1, 1,
                regression->estimates, 1);
    /* The residuals grow, and the standard errors with them. */
    const double growth = sqrt(1 + square(cblas_dnrm2(count, move, 1)) / regression->df);
    regression->sigma *= growth;
    cblas_dscal(count * count, growth, by_rows.root, 1);
    return true;
}

/* For a likelihood, each step of Newton's method is projected in turn. */
static bool climb(Regression *regression, Problem problem, double least)
{
    problem.design = regression->design, problem.one_step = true, problem.start = NULL;
    regression->log_likelihood = NAN;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        g_autoptr(Regression) next = regression_fit(&problem, NULL);
        if (!next || !project(next, least))
            return false;
        bool settled = problem.start;
        for (size_t j = 0; j < next->count; j++) {
            const double se = cblas_dnrm2((int)next->count, next->root + j, (int)next->count);
            settled &= fabs(next->estimates[j] - regression->estimates[j]) < 0.01 * se;
            regression->estimates[j] = next->estimates[j];
        }
        cblas_dcopy((int)(next->count * next->count), next->root, 1, regression->root, 1);
        regression->sigma = next->sigma;
        if (settled)
            return true;
        problem.start = regression->estimates;
    }
    return false;
}

bool regression_keep_effects(Regression *regression, const Problem *problem, Notes *notes,
                             GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_array_unref(list_steps(regression, names));
    if (names->len == 0)
        return true;
    g_autofree char *broken = names_join((const char *const *)names->pdata, names->len);
    const double least = LEAST_RISE * regression_sum_span(regression) / N_STEPS;
    if (regression->design->data->kind == OUTCOME_CENSORED ||
        !(problem->estimator->iterative ? climb(regression, *problem, least)
                                        : project(regression, least)))
        return FAIL(error, ERROR_FIT,
                    "the fit goes against the effect given for %s, and this model cannot be held "
                    "to it; check the effect, or change the term",
                    broken);
    regression->held = true;
    notes_warn(notes,
               "the rows go against the effect given for %s, in part or all of the range, so the "
               "fit is held to it there, and its standard errors are rough; check the effect",
               broken);
    return true;
}
