#include "layout/staged/forms/two_curve_fit.h"

#include "layout/staged/forms/forms_tuning.h"
#include "numeric/scale_mapping.h"

#include <cminpack.h>
#include <math.h>
#include <string.h>

enum { GRID = 16, GRID_POINTS = GRID * GRID, FINE_GRID = 96 };

/* Of each variable: Chebyshev series for the numerator, the denominator and the correction. */
enum { DEGREE = 8, MOST_UNKNOWNS = 1 + 2 * 3 * DEGREE, FEWEST_POINTS = 80 };
typedef enum { NUMERATOR, DENOMINATOR, CORRECTION } Role;

typedef struct {
    ScaleParameter parameter;
    double coefficients[DEGREE]; /* from degree 1 */
} ChebyshevSeries;

static void chebyshev(const ScaleParameter *parameter, double value, double terms[DEGREE])
{
    const double t = 2 * parameter_of(parameter, value) - 1;
    terms[0] = t;
    for (size_t i = 1; i < DEGREE; i++)
        terms[i] = 2 * t * terms[i - 1] - (i > 1 ? terms[i - 2] : 1);
}

static double series_body(const void *data, const double *value)
{
    const ChebyshevSeries *series = data;
    double terms[DEGREE], sum = 0;
    chebyshev(&series->parameter, *value, terms);
    for (size_t i = 0; i < DEGREE; i++)
        sum += series->coefficients[i] * terms[i];
    return sum;
}

typedef struct {
    double terms[2][DEGREE];
    double target; /* from −1 to 1 */
    double weight;
} Datum;

/* The unknown 0 is the numerator's constant. The denominator's is 1. */
typedef struct {
    size_t side, degree;
    Role role;
} Unknown;

typedef struct {
    ScaleParameter parameters[2];
    Datum *data;
    size_t n_data, n_unknowns;
    Unknown unknowns[MOST_UNKNOWNS];
} Fitting;

static void add_up(const Fitting *fitting, const double *numbers, const Datum *datum, double *sums)
{
    sums[NUMERATOR] = numbers[0];
    sums[DENOMINATOR] = 1;
    sums[CORRECTION] = 0;
    for (size_t k = 1; k < fitting->n_unknowns; k++) {
        const Unknown *unknown = &fitting->unknowns[k];
        sums[unknown->role] += numbers[k] * datum->terms[unknown->side][unknown->degree];
    }
}

static double error_of(const double *sums, const Datum *datum)
{
    /* A step that would take the pivot through infinity must never look like progress. */
    return sums[DENOMINATOR] > 0
               ? sums[NUMERATOR] / sums[DENOMINATOR] + sums[CORRECTION] - datum->target
               : 1e3;
}

static double stiffness_of(const Fitting *fitting, size_t k)
{
    return tuning.stiffness * sqrt((double)fitting->n_data) *
           (double)(fitting->unknowns[k].degree + 1);
}

static int evaluate(void *data, int m G_GNUC_UNUSED, int n G_GNUC_UNUSED, const double *numbers,
                    double *errors, double *slopes, int stride, int wanted)
{
    const Fitting *fitting = data;
    const size_t count = fitting->n_data, rows = (size_t)stride;
    if (wanted == 2)
        memset(slopes, 0, rows * fitting->n_unknowns * sizeof *slopes);
    for (size_t i = 0; i < count; i++) {
        const Datum *datum = &fitting->data[i];
        double sums[3];
        add_up(fitting, numbers, datum, sums);
        if (wanted != 2) {
            errors[i] = datum->weight * error_of(sums, datum);
            continue;
        }
        const double per = datum->weight / sums[DENOMINATOR];
        const double by_role[] = {per, -per * sums[NUMERATOR] / sums[DENOMINATOR], datum->weight};
        slopes[i] = per;
        for (size_t k = 1; k < fitting->n_unknowns; k++) {
            const Unknown *unknown = &fitting->unknowns[k];
            slopes[k * rows + i] =
                by_role[unknown->role] * datum->terms[unknown->side][unknown->degree];
        }
    }
    for (size_t k = 0; k < fitting->n_unknowns; k++) {
        if (wanted == 2)
            slopes[k * rows + count + k] = stiffness_of(fitting, k);
        else
            errors[count + k] = stiffness_of(fitting, k) * numbers[k];
    }
    return 0;
}

static void minimise(Fitting *fitting, double *numbers, int most_evaluations)
{
    const size_t n = fitting->n_unknowns, m = fitting->n_data + n;
    g_autofree double *errors = g_new(double, m), *spare = g_new(double, m);
    g_autofree double *slopes = g_new(double, m *n);
    double scales[MOST_UNKNOWNS], work[4][MOST_UNKNOWNS];
    int pivots[MOST_UNKNOWNS], evaluations, jacobians;
    for (size_t k = 0; k < n; k++)
        scales[k] = 1;
    lmder(evaluate, fitting, (int)m, (int)n, numbers, errors, slopes, (int)m, tuning.least_gain,
          1e-8, 0, most_evaluations, scales, 2, tuning.first_step_bound, 0, &evaluations,
          &jacobians, pivots, work[0], work[1], work[2], work[3], spare);
}

/* Gives the worst error, and moves weight to where the errors are large, after Lawson. */
static double reweigh(Fitting *fitting, const double *numbers)
{
    g_autofree double *errors = g_new(double, fitting->n_data);
    double worst = G_MINDOUBLE, squares = 0;
    for (size_t i = 0; i < fitting->n_data; i++) {
        double sums[3];
        add_up(fitting, numbers, &fitting->data[i], sums);
        errors[i] = fabs(error_of(sums, &fitting->data[i]));
        worst = MAX(worst, errors[i]);
    }
    for (size_t i = 0; i < fitting->n_data; i++)
        squares +=
            pow(fitting->data[i].weight *= sqrt(tuning.least_reweight + errors[i] / worst), 2);
    for (size_t i = 0; i < fitting->n_data; i++)
        fitting->data[i].weight *= sqrt((double)fitting->n_data / squares);
    return worst;
}

/* Gives the worst error, as a share of the span. */
static double solve(Fitting *fitting, double *numbers)
{
    minimise(fitting, numbers, tuning.first_evaluations);
    double worst = reweigh(fitting, numbers);
    for (int round = 0; round < tuning.reweighings; round++) {
        minimise(fitting, numbers, tuning.later_evaluations);
        worst = reweigh(fitting, numbers);
    }
    return worst / 2;
}

static Function *series_of(const Fitting *fitting, const double *numbers, size_t side, Role role)
{
    ChebyshevSeries *series = g_new0(ChebyshevSeries, 1);
    series->parameter = fitting->parameters[side];
    for (size_t k = 1; k < fitting->n_unknowns; k++)
        if (fitting->unknowns[k].side == side && fitting->unknowns[k].role == role)
            series->coefficients[fitting->unknowns[k].degree] = numbers[k];
    return function_new(series_body, series, g_free);
}

static void add_unknowns(Fitting *fitting, const Variable *variable, size_t side, bool corrected)
{
    const size_t degrees = variable->n_levels ? MIN(variable->n_levels - 1, DEGREE) : DEGREE;
    fitting->parameters[side] = parameter_usual(variable->range);
    for (Role role = NUMERATOR; role <= (corrected ? CORRECTION : DENOMINATOR); role++)
        for (size_t degree = 0; degree < degrees; degree++)
            fitting->unknowns[fitting->n_unknowns++] = (Unknown){side, degree, role};
}

/* Where only part of the box counts, as under a requirement or for the result, the cases must
 * serve in place of a grid. */
static bool has_whole_box(const Model *model, const size_t *variables)
{
    return model->n_requirements == 0 && variables[1] < model->n_inputs;
}

/* The worst error on a grid fine enough to show a feature that the fit never saw. */
static double finely_checked(const FormCases *cases, const Function *function, const Quantity *fit,
                             const size_t *variables)
{
    double probes[2][FINE_GRID], worst = 0;
    for (size_t side = 0; side < 2; side++)
        for (size_t i = 0; i < FINE_GRID; i++)
            probes[side][i] =
                variable_probe(&cases->model->inputs[variables[side]], (double)i / (FINE_GRID - 1));
    FormCase sample = cases->items[0];
    for (size_t i = 0; i < FINE_GRID; i++)
        for (size_t j = 0; j < FINE_GRID; j++) {
            sample.values[variables[0]] = probes[0][i];
            sample.values[variables[1]] = probes[1][j];
            worst = fmax(worst, fabs(quantity_value(fit, sample.values) -
                                     function_at(function, sample.values)));
        }
    return worst;
}

/* A Chebyshev grid leaves the series no room to stray. */
static void gather(Fitting *fitting, const FormCases *cases, const Function *function,
                   const size_t *variables, Range range)
{
    const Model *model = cases->model;
    const bool grid = has_whole_box(model, variables);
    for (size_t i = 0; i < (grid ? GRID_POINTS : cases->count); i++) {
        FormCase sample = cases->items[grid ? 0 : i];
        Datum *datum = &fitting->data[fitting->n_data];
        for (size_t side = 0; side < 2; side++) {
            double *value = &sample.values[variables[side]];
            const size_t node = side ? i / GRID : i % GRID;
            if (grid)
                *value = variable_probe(&model->inputs[variables[side]],
                                        (1 - cos(G_PI * (double)node / (GRID - 1))) / 2);
            chebyshev(&fitting->parameters[side], *value, datum->terms[side]);
        }
        datum->target =
            2 * (function_at(function, sample.values) - range.min) / range_span(range) - 1;
        datum->weight = 1;
        fitting->n_data += isfinite(datum->target) != 0;
    }
}

Quantity *pair_fit(const FormCases *cases, const Function *function, Variables pair,
                   Variables corrected, double *error)
{
    const Model *model = cases->model;
    const size_t variables[] = {variables_first(pair), variables_first(pair & (pair - 1))};
    const Range range = form_cases_range(cases, function);
    g_autofree Datum *data = g_new(Datum, MAX(cases->count, GRID_POINTS));
    Fitting fitting = {.data = data, .n_unknowns = 1};
    for (size_t side = 0; side < 2; side++)
        add_unknowns(&fitting, model_variable(model, variables[side]), side,
                     corrected >> variables[side] & 1);
    gather(&fitting, cases, function, variables, range);
    *error = INFINITY;
    if (fitting.n_data < FEWEST_POINTS)
        return NULL;
    double numbers[MOST_UNKNOWNS] = {0};
    *error = solve(&fitting, numbers);

    Quantity *curves[2];
    for (size_t side = 0; side < 2; side++)
        curves[side] = quantity_curve(
            model, variables[side],
            (HomogeneousCurve){side ? (Triple){0, 0, -1} : (Triple){1, numbers[0], 1},
                               {{1, 0, 0}, {0, 1, 0}},
                               {series_of(&fitting, numbers, side, DENOMINATOR),
                                series_of(&fitting, numbers, side, NUMERATOR)}});
    Quantity *quantity = quantity_joined(QUANTITY_STEP, curves[0], curves[1]);
    quantity->n_fitted = 1;
    for (size_t side = 0; side < 2; side++)
        if (corrected >> variables[side] & 1)
            quantity =
                quantity_joined(QUANTITY_SUM, quantity,
                                quantity_measure(model, variables[side],
                                                 series_of(&fitting, numbers, side, CORRECTION)));
    quantity = quantity_then(quantity, mobius_affine(range_span(range) / 2, range_at(range, 0.5)));
    if (has_whole_box(model, variables) && *error < tuning.promising_error)
        *error = finely_checked(cases, function, quantity, variables) / range_span(range);
    return quantity;
}
