#include "fit/study/influence.h"

#include "fit/data/frequency_weights.h"
#include "fit/regression/series_errors.h"
#include "formula/internal_formulas.h"
#include "numeric/arithmetic.h"
#include "numeric/distribution.h"

#include <cblas.h>
#include <math.h>

enum {
    LEAST_ROWS = 8,
    SCALE_PROBES = 32,
    MANY_ROWS = 5000,
    MOST_PRODUCTS = 20000000,
    MOST_SCORES = 500000
};

static const double MOST_OF_SCALE = 0.6;
/* Cook's distance, in the scatter of the other rows. Sound tables often pass the textbooks' 1. */
static const double TAKES_OVER = 3;

/* A squared distance by scores, which falls far short of the true one for a wild row. */
static const double LEAST_REFITTED = 0.5;

/* The lowest and highest rows of a column, and the range that is left without either. */
typedef struct {
    size_t rows[2];
    Range all, inner;
} Extremes;

static Extremes extremes_of(const double *values, size_t count)
{
    Extremes found = {{0, 0}, RANGE_EMPTY, RANGE_EMPTY};
    for (size_t row = 0; row < count; row++) {
        const double value = values[row];
        if (value < found.inner.min) {
            found.inner.min = MAX(value, found.all.min);
            if (value < found.all.min)
                found.all.min = value, found.rows[0] = row;
        }
        if (value > found.inner.max) {
            found.inner.max = MIN(value, found.all.max);
            if (value > found.all.max)
                found.all.max = value, found.rows[1] = row;
        }
    }
    return found;
}

/* A variable's scale, as it runs for one case. */
typedef struct {
    const Variable *variable;
    const Function *position; /* of `values`; NULL for an even scale */
    double *values, *own;     /* `own` is the variable's place among them */
} CaseScale;

static double length_over(CaseScale scale, Range range)
{
    range = (Range){MAX(range.min, scale.variable->range.min),
                    MIN(range.max, scale.variable->range.max)};
    Range reach = RANGE_EMPTY;
    for (int i = 0; i <= SCALE_PROBES; i++) {
        *scale.own = range_at(range, (double)i / SCALE_PROBES);
        reach = range_including(reach, scale.position ? function_at(scale.position, scale.values)
                                                      : *scale.own);
    }
    return range_span(reach);
}

static void check_end(const Dataset *data, CaseScale scale, Extremes ends, size_t side,
                      Notes *notes)
{
    const double value = side ? ends.all.max : ends.all.min;
    const Range rest =
        side ? (Range){ends.all.min, ends.inner.max} : (Range){ends.inner.min, ends.all.max};
    const double share = 1 - length_over(scale, rest) / length_over(scale, ends.all);
    if (!(share > MOST_OF_SCALE) || !variable_admits(scale.variable, value))
        return;
    g_autofree char *place = dataset_place(data, ends.rows[side], NULL);
    notes_warn(notes,
               "%s: this row alone sets %.0f%% of the scale of '%s': it has %s, and the others %s "
               "to %s; check it, and correct it, leave it out with --where, or give the scale a "
               "min and max in a chart file",
               place, floor(100 * share), scale.variable->name, number_plain(value, 6).text,
               number_plain(rest.min, 6).text, number_plain(rest.max, 6).text);
}

static const Function *score_of(const Model *model, size_t input)
{
    for (size_t t = 0; t < model->n_terms; t++)
        if (model->terms[t].input == input)
            return model->terms[t].score;
    return NULL;
}

static bool is_drawn(const Model *model, size_t input)
{
    for (size_t t = 0; t < model->n_terms; t++)
        if (term_reads(&model->terms[t], input))
            return true;
    return false;
}

/* Adds the rows at the ends of the scales to `outermost`. */
static void check_scales(const Fit *fit, const GPtrArray *models, size_t part, GArray *outermost,
                         Notes *notes)
{
    const Dataset *data = fit->data;
    const Design *design = fit->parts[part]->design;
    const Model *model = models->pdata[part];
    for (size_t i = 0; i < design->n_inputs; i++) {
        if (variable_is_discrete(&model->inputs[i]) || !is_drawn(model, i))
            continue;
        const Extremes ends = extremes_of(design->inputs[i].feature.values, data->n_rows);
        g_array_append_vals(outermost, ends.rows, 2);
        for (size_t side = 0; side < 2; side++) {
            g_autofree double *values = design_case(design, ends.rows[side]);
            const CaseScale scale = {&model->inputs[i], score_of(model, i), values, values + i};
            check_end(data, scale, ends, side, notes);
        }
    }
    if (data->kind != OUTCOME_NUMBER)
        return;
    const Extremes ends = extremes_of(data->y, data->n_rows);
    g_array_append_vals(outermost, ends.rows, 2);
    double value = 0;
    const CaseScale scale = {&model->results[0].variable, model->results[0].to_sum, &value, &value};
    for (size_t side = 0; side < 2; side++)
        check_end(data, scale, ends, side, notes);
}

static void name_row(const Dataset *data, size_t row, Notes *notes)
{
    g_autofree char *place = dataset_place(data, row, NULL);
    notes_warn(notes,
               "%s: this row takes over the fit, which would be quite different without it; check "
               "it, and correct it or leave it out with --where",
               place);
}

/* For an estimator with no formula for it. The row with the largest scores is left out, and takes
 * over if some estimate then moves by over three of its standard errors. */
static void check_by_refitting(const Regression *regression, Problem problem, Notes *notes)
{
    const Dataset *data = regression->design->data;
    const size_t n = data->n_rows, count = regression->count;
    g_autofree double *distances = regression_score_distances(regression, &problem);
    const bool counted = dataset_has_counts(data);
    size_t worst = 0;
    for (size_t row = 0; row < n; row++) {
        distances[row] /= square(counted ? data->weights[row] : 1);
        worst = distances[row] > distances[worst] ? row : worst;
    }
    g_autofree size_t *others = g_new(size_t, n);
    for (size_t i = 0; i + 1 < n; i++)
        others[i] = i + (i >= worst);
    problem.rows = (Rows){others, n - 1}, problem.start = regression->estimates;
    g_autoptr(Regression) without =
        distances[worst] > LEAST_REFITTED && (!counted || data->weights[worst] == 1)
            ? regression_fit(&problem, NULL)
            : NULL;
    bool moved = false;
    for (size_t j = regression->n_intercepts; without && j < count; j++)
        moved |= fabs(without->estimates[j] - regression->estimates[j]) >
                 TAKES_OVER * cblas_dnrm2((int)count, without->root + j, (int)count);
    if (moved)
        name_row(data, worst, notes);
}

static void check_influence(const Fit *fit, const Regression *regression, size_t part, Rows rows,
                            Notes *notes)
{
    const Dataset *data = regression->design->data;

    size_t worst = 0;
    double greatest = 0;
    for (size_t i = 0; i < rows.count; i++) {
        const size_t row = rows_at(rows, i);
        const double y = fit_outcome(fit, part, row);
        if (isnan(y))
            continue;
        g_autofree double *values = design_case(regression->design, row);
        const double distance =
            regression->estimator->influence(regression, values, y, dataset_weight(data, row));
        if (distance > greatest)
            greatest = distance, worst = row;
    }
    if (greatest > TAKES_OVER)
        name_row(data, worst, notes);
}

/* An equation's scales are taken as logarithmic where they can be. A row takes over if it is an
 * outlier that gives most of the scatter, on which the calibration and the bounds rest. */
void equation_name_dominant_rows(const Dataset *data, const Model *model, const double *predicted,
                                 Notes *notes)
{
    if (data->n_rows < LEAST_ROWS)
        return;
    double value = 0, mean = 0, squares = 0;
    g_autoptr(Function) logarithm = formula_function("x", "log(x)", NULL);
    for (size_t i = 0; i < model->n_inputs; i++) {
        const Variable *input = &model->inputs[i];
        const CaseScale scale = {input, input->range.min > 0 ? logarithm : NULL, &value, &value};
        for (size_t side = 0; side < 2 && !variable_is_discrete(input); side++)
            check_end(data, scale, extremes_of(data->features[i].values, data->n_rows), side,
                      notes);
    }
    const double n = (double)data->n_rows;
    g_autofree double *errors = g_new(double, data->n_rows);
    for (size_t row = 0; row < data->n_rows; row++)
        mean += (errors[row] = log(data->y[row] / predicted[row])) / n;
    size_t worst = 0;
    for (size_t row = 0; row < data->n_rows; row++) {
        errors[row] = square(errors[row] - mean);
        squares += errors[row];
        worst = errors[row] > errors[worst] ? row : worst;
    }
    const double share = fmin(errors[worst] / squares * n / (n - 1), 1 - 1e-12);
    if (squares > 1e-9 && share > MOST_OF_SCALE &&
        n * student_tails(sqrt((n - 2) * share / (1 - share)), n - 2) < 0.01)
        name_row(data, worst, notes);
}

void fit_name_dominant_rows(const Fit *fit, const GPtrArray *models, const Work *work, Notes *notes)
{
    const Dataset *data = fit->data;
    for (size_t part = 0; data->n_rows >= LEAST_ROWS && part < fit_parts(fit); part++) {
        const Regression *regression = fit->parts[part];
        g_autoptr(GArray) outermost = g_array_new(FALSE, FALSE, sizeof(size_t));
        check_scales(fit, models, part, outermost, notes);
        /* To outweigh thousands of others, a row must lie at the end of some scale. */
        const bool few = data->n_rows * regression->count * regression->count <= MOST_PRODUCTS;
        const Rows rows = few && data->n_rows <= MANY_ROWS
                              ? dataset_rows(data)
                              : (Rows){(size_t *)outermost->data, outermost->len};
        /* A ridge has no covariance, and does nothing to tame such a row. */
        const Problem unpenalised = {regression->estimator, regression->design, dataset_rows(data),
                                     data->response,        data->n_classes,    .work = work};
        g_autoptr(Regression) plain = data->options->penalty == PENALTY_RIDGE &&
                                              data->options->shape == SHAPE_GIVEN &&
                                              fit_parts(fit) == 1
                                          ? regression_fit(&unpenalised, NULL)
                                          : NULL;
        const Regression by_rows = regression_by_rows(plain ? plain : regression);
        if (!by_rows.root || by_rows.scatter.to_sum)
            continue;
        if (by_rows.estimator->influence)
            check_influence(fit, &by_rows, part, rows, notes);
        else if (by_rows.estimator->scores && !by_rows.held &&
                 data->n_rows * regression->count <= MOST_SCORES)
            check_by_refitting(&by_rows, unpenalised, notes);
    }
}
