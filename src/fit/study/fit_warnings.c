#include "fit/study/fit_warnings.h"

#include "fit/data/frequency_weights.h"
#include "fit/data/outcome.h"
#include "fit/data/splits.h"
#include "fit/design/matrix_statistics.h"

#include <math.h>
#include <stdint.h>

/* Rows for each coefficient: the least of van Smeden and others, and the advice of Riley and
 * others, as Naser and others (2023) apply them. */
enum { LEAST_ROWS = 10, ADVISED_ROWS = 23 };

static const double NEAR_COPY = 0.99; /* a correlation */
static const double OVERGROWN = 4;    /* times the spread of the whole sum */

/* Those of a part and, of two classes, its events. */
static size_t count_tests(const Fit *fit, size_t part, size_t *n_events)
{
    const Dataset *data = fit->data;
    double count = 0, events = 0;
    for (size_t row = 0; row < data->n_rows; row++) {
        const double own = fit_outcome(fit, part, row);
        const double weight = data->weights_count ? dataset_weight(data, row) : 1;
        if (!isnan(own))
            count += weight, events += weight * own;
    }
    *n_events = dataset_has_classes(data) ? (size_t)round(events) : 0;
    return (size_t)round(count);
}

static void check_size(const Fit *fit, size_t part, Notes *notes)
{
    const Dataset *data = fit->data;
    const size_t count = fit->design->n_regressors;
    size_t events;
    const size_t n_rows = count_tests(fit, part, &events);
    const char *letter = data->family->parts[part].letter;
    g_autofree char *which = letter ? g_strdup_printf("nomogram %s: ", letter) : g_strdup("");
    const char *plural = count == 1 ? "" : "s";
    const size_t failures = dataset_events(data);
    const size_t rarer = MIN(events, n_rows - events);
    const char *advice = splits_scheme(data->options) == SCHEME_NONE
                             ? "check the fit with --bootstrap, or use fewer terms"
                             : "trust only the validated figures, or use fewer terms";
    if (dataset_has_classes(data) && fit->parts[part]->n_intercepts <= 1 &&
        rarer < LEAST_ROWS * count)
        notes_warn(notes,
                   "%sfew events: the rarer outcome is in %zu of %zu rows, for %zu coefficient%s, "
                   "where %d for each is the least; %s",
                   which, rarer, n_rows, count, plural, LEAST_ROWS, advice);
    if (data->status && failures < LEAST_ROWS * count)
        notes_warn(notes,
                   "few events: %zu for %zu coefficient%s, where %d for each is the least; %s",
                   failures, count, plural, LEAST_ROWS, advice);
    if (n_rows < ADVISED_ROWS * count)
        notes_warn(notes,
                   "%sfew rows: %zu for %zu coefficient%s, where %d for each is the least and %d "
                   "is advised; %s",
                   which, n_rows, count, plural, LEAST_ROWS, ADVISED_ROWS, advice);
}

/* Two numbers may be a measurement that happens to have no others. */
static void check_family(const Dataset *data, Notes *notes)
{
    const Variable *outcome = &data->outcome.variable;
    const FitOptions *options = data->options;
    if (data->family->takes_event && !options->family && !options->event && !data->condition &&
        !variable_is_discrete(outcome) && (outcome->range.min != 0 || outcome->range.max != 1))
        notes_add(notes,
                  "'%s' has only two values, so the model is of the probability that it is %s; "
                  "--family linear fits it as a number",
                  outcome->name, data->classes[1]);
}

/* 1, 2, 3 may be ratings, or kinds of failure, as well as measurements. */
static void check_codes(const Dataset *data, Notes *notes)
{
    enum { MOST_CODES = 7, LEAST_ROWS_EACH = 3 };
    const Variable *outcome = &data->outcome.variable;
    const Range range = outcome->range;
    if (data->kind != OUTCOME_NUMBER || data->options->family || outcome_is_transformed(data) ||
        outcome->unit || (range.min != 0 && range.min != 1) || range_span(range) >= MOST_CODES ||
        (double)data->n_rows < LEAST_ROWS_EACH * range.max)
        return;
    for (size_t row = 0; row < data->n_rows; row++)
        if (data->y[row] != floor(data->y[row]))
            return;
    notes_add(notes,
              "'%s' has only the whole numbers from %g to %g, and is fitted as a measurement; if "
              "they are codes, use --family ordinal for ordered classes, or --event for a logistic "
              "model of one against the rest",
              outcome->name, range.min, range.max);
}

static bool warn_of_copies(const Design *design, const double *products, Notes *notes)
{
    const size_t p = design->n_regressors;
    g_autofree bool *named = g_new0(bool, design->n_inputs);
    bool any = false;
    for (size_t j = 0; j < p; j++)
        for (size_t i = 0; i < j; i++) {
            const Regressor *a = &design->regressors[i], *b = &design->regressors[j];
            const double r =
                products[j * p + i] / sqrt(products[i * (p + 1)] * products[j * (p + 1)]);
            if (a->n_inputs > 1 || b->n_inputs > 1 || a->inputs[0] == b->inputs[0] ||
                named[b->inputs[0]] || !(fabs(r) > NEAR_COPY))
                continue;
            any = named[b->inputs[0]] = true;
            notes_warn(notes,
                       "'%s' is a near-copy of '%s' (correlation %s), so they are nearly collinear "
                       "and their scales may be huge and opposed; leave one out, or use --penalty "
                       "ridge",
                       b->name, a->name,
                       number_plain(r, MIN(2 - number_exponent(1 - fabs(r)), 12)).text);
        }
    return any;
}

static bool is_main_effect(const Regressor *regressor, size_t input)
{
    return regressor->n_inputs == 1 && regressor->inputs[0] == input;
}

/* The squares of what the regressors of one input add to the sum, or with SIZE_MAX, all of them. */
static double score_squares(const Regression *regression, const double *products, size_t input)
{
    const Design *design = regression->design;
    const double *slopes = regression->estimates + regression->n_intercepts;
    double squares = 0;
    for (size_t j = 0; j < design->n_regressors; j++) {
        if (input != SIZE_MAX && !is_main_effect(&design->regressors[j], input))
            continue;
        for (size_t i = 0; i <= j; i++)
            if (input == SIZE_MAX || is_main_effect(&design->regressors[i], input))
                squares += (i < j ? 2 : 1) * slopes[i] * slopes[j] *
                           products[j * design->n_regressors + i];
    }
    return squares;
}

static bool interacts(const Design *design, size_t input)
{
    for (size_t j = 0; j < design->n_regressors; j++)
        if (design->regressors[j].n_inputs > 1 && regressor_uses(&design->regressors[j], input))
            return true;
    return false;
}

/* Several inputs may together nearly copy another, though no two of them do. */
static void warn_of_cancelling(const Regression *regression, const double *products, Notes *notes)
{
    const Design *design = regression->design;
    const double whole = score_squares(regression, products, SIZE_MAX);
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t input = 0; input < design->n_inputs; input++)
        if (!interacts(design, input) &&
            score_squares(regression, products, input) > OVERGROWN * OVERGROWN * whole)
            g_string_append_printf(names, "%s'%s'", names->len ? ", " : "",
                                   design->slots[input].name);
    if (names->len > 0)
        notes_warn(notes,
                   "some inputs are nearly collinear (%s), so their scales are huge and opposed; "
                   "leave one out, or use --penalty ridge",
                   names->str);
}

static void check_copies(const Regression *regression, Notes *notes)
{
    const Design *design = regression->design;
    g_auto(OwnRows) rows = rows_sample(design->data);
    const size_t p = design->n_regressors;
    g_autofree double *columns = design_columns(design, rows), *means = g_new(double, p);
    g_autofree double *products = covariance_new(columns, rows.count, p, means);
    if (!warn_of_copies(design, products, notes))
        warn_of_cancelling(regression, products, notes);
}

static void check_sign(const Fit *fit, const double *predicted, Notes *notes)
{
    const Variable *outcome = &fit->data->outcome.variable;
    size_t negative = 0;
    for (size_t row = 0; row < fit->data->n_rows; row++)
        negative += predicted[row] < -1e-9 * outcome->range.max;
    if (negative == 0 || outcome->range.min < 0)
        return;
    g_autoptr(Expr) root =
        expr_call(outcome->range.min > 0 ? "log" : "sqrt", expr_name(outcome->name));
    g_autofree char *transform = expr_text(root);
    notes_warn(notes,
               "the model predicts a negative '%s' for %zu row%s, though none was observed; "
               "transform the outcome, as in '%s ~ ...'",
               outcome->name, negative, negative == 1 ? "" : "s", transform);
}

void fit_diagnose(const Fit *fit, const double *predicted, Notes *notes)
{
    check_family(fit->data, notes);
    check_codes(fit->data, notes);

    for (size_t part = 0; part < fit_parts(fit); part++) {
        check_size(fit, part, notes);
        if (fit->data->options->penalty != PENALTY_RIDGE)
            check_copies(fit->parts[part], notes);
    }
    if (fit->data->kind == OUTCOME_NUMBER)
        check_sign(fit, predicted, notes);
}
