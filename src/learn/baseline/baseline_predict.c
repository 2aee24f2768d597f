/* A baseline's prediction for each row, and whether the row is within its range. */
#include "base/units.h"
#include "learn/baseline/baseline.h"
#include "learn/baseline/baseline_columns.h"

#include <math.h>

static void *fixed_train(const Learner *learner, G_GNUC_UNUSED const FeatureMatrix *samples,
                         G_GNUC_UNUSED Rng *random, G_GNUC_UNUSED GError **error)
{
    return (void *)learner->context;
}

static void fixed_predict(const void *learnt, const FeatureMatrix *samples, double *predictions)
{
    const size_t width = features_width(samples);
    for (size_t i = 0; i < samples->n_rows; i++)
        memcpy(predictions + i * width, (const double *)learnt + samples->origins[i] * width,
               width * sizeof *predictions);
}

/* Learns nothing: its context has the prediction for every row. */
static const Method method_fixed = {
    .name = "baseline", .unscaled = true, .train = fixed_train, .predict = fixed_predict};

static void predict_class(Baseline *baseline, const Dataset *data, size_t row, double index)
{
    for (size_t k = 0; k < data->n_classes; k++)
        baseline->predicted[row * data->n_classes + k] =
            isnan(index) ? NAN : (double)(index == (double)k);
}

/* A number is the outcome, in its own units; or else the probability of the event. */
static bool predict_numbers(Baseline *baseline, const Dataset *data, const double *numbers,
                            GError **error)
{
    const GArray *cuts = data->options->cuts;
    for (size_t row = 0; row < all_rows(data).count; row++) {
        const double number = numbers[row];
        if (!dataset_has_classes(data)) {
            baseline->predicted[row] = number;
        } else if (cuts && cuts->len > 0) {
            double index = isnan(number) ? NAN : 0;
            for (size_t c = 0; c < cuts->len; c++)
                index += number >= g_array_index(cuts, double, c);
            predict_class(baseline, data, row, index);
        } else if (data->n_classes == 2 && !(number < 0 || number > 1)) {
            baseline->predicted[2 * row] = 1 - number;
            baseline->predicted[2 * row + 1] = number;
        } else {
            return FAIL(error, ERROR_INPUT,
                        "%s: it gives %s, which is not a class of '%s'; name the classes, as in "
                        "if(a < b, '%s', '%s')",
                        baseline->place, number_plain(number, 6).text, data->outcome.variable.name,
                        data->classes[0], data->classes[1]);
        }
    }
    return true;
}

static bool predict_by_expression(Baseline *baseline, const Dataset *data, GError **error)
{
    const Expr *expr = baseline->values->pdata[0];
    const bool tells_event = expr_is_condition(expr);
    if (tells_event && data->n_classes != 2)
        return FAIL(error, ERROR_INPUT,
                    "%s: a condition can predict only an outcome of two classes; give the outcome "
                    "itself, as in if(a < b, x, y)",
                    baseline->place);
    if (dataset_has_classes(data)) {
        Choices choices = {(const char *const *)data->classes, data->n_classes, 0};
        g_autofree double *classes =
            columns_evaluate(data, expr, tells_event ? NULL : &choices, error);
        if (!classes)
            return false;
        for (size_t row = 0; row < all_rows(data).count; row++)
            predict_class(baseline, data, row, classes[row]);
        if (choices.n_strange == 0)
            return true;
    }
    g_autofree double *numbers = columns_evaluate(data, expr, NULL, error);
    return numbers && predict_numbers(baseline, data, numbers, error);
}

/* Between the unit of one of the baseline's variables and the table's `unit`. */
static bool find_conversion(Conversion *conversion, const Baseline *baseline, const Variable *own,
                            const char *unit, bool to_own, Notes *notes, GError **error)
{
    const char *from = to_own ? unit : own->unit, *to = to_own ? own->unit : unit;
    const bool found =
        conversion_find(conversion, from, to, own->name, variable_subject(own), error);
    if (found && conversion->match == UNITS_UNKNOWN)
        error_set(error, ERROR_INPUT, "one of them is unknown; give both the same unit%s",
                  to_own ? ", or give the input as arithmetic after a semicolon" : "");
    if (!found || conversion->match == UNITS_UNKNOWN) {
        g_prefix_error(error,
                       "%s: the chart has '%s' in %s, but the table in %s: ", baseline->place,
                       own->name, own->unit, unit);
        return false;
    }
    if (conversion->match == UNITS_CONVERTED) {
        g_autofree char *how = conversion_describe(*conversion, from, to);
        notes_add(notes, "%s: '%s' is converted %s", baseline->place, own->name, how);
    }
    return true;
}

static double *read_converted(const Dataset *data, const Expr *expr, const Variable *input,
                              Conversion conversion, GError **error)
{
    double *values = columns_evaluate(data, expr, NULL, error);
    for (size_t row = 0, level; values && row < all_rows(data).count; row++) {
        values[row] = conversion_apply(conversion, values[row]);
        if (variable_is_discrete(input) && isfinite(values[row]))
            values[row] = variable_find_level(input, number_exact(values[row]).text, &level)
                              ? (double)level
                              : NAN;
    }
    return values;
}

static double *read_input(const Baseline *baseline, const Dataset *data, size_t index, Notes *notes,
                          GError **error)
{
    const Variable *input = &baseline_model(baseline)->inputs[index];
    const Expr *expr = baseline->values->pdata[index];
    size_t ignored;
    if (!baseline->defined[index] && !table_find(data->table, input->name, &ignored, NULL))
        return FAIL_NULL(error, ERROR_INPUT,
                         "%s: %s has no column for the input '%s'; add '; %s = EXPRESSION' to the "
                         "baseline",
                         baseline->place, table_title(data->table), input->name, input->name);
    /* A column has a unit, but arithmetic on it is taken to give the input's own. */
    const Column *column = columns_plain(data->table, expr);
    const SpecVariable *stated = column ? spec_input(data->spec, expr->name) : NULL;
    const char *unit = column && column->unit ? column->unit : stated ? stated->unit : NULL;
    Conversion conversion;
    if (!find_conversion(&conversion, baseline, input, unit, true, notes, error))
        return NULL;
    if (!variable_is_discrete(input) ||
        (conversion.match == UNITS_CONVERTED && column && !column_is_text(column)))
        return read_converted(data, expr, input, conversion, error);
    g_autofree const char **levels = g_new(const char *, input->n_levels);
    for (size_t l = 0; l < input->n_levels; l++)
        levels[l] = input->levels[l].name;
    return columns_evaluate(data, expr, &(Choices){levels, input->n_levels, 0}, error);
}

/* The results of a chart of classes are the probabilities of each later class, or beyond. */
static void predict_probabilities(const Model *model, const double *values, double *probabilities)
{
    double reached = 1;
    for (size_t r = 0; r < model->n_results; r++) {
        const double passed = model_result(model, r, values);
        probabilities[r] = reached - passed;
        reached = passed;
    }
    probabilities[model->n_results] = reached;
}

/* Fills in one row's case. False if an input has no value. */
static bool take_case(const Model *model, const GPtrArray *inputs, size_t row, double *values)
{
    for (size_t i = 0; i < inputs->len; i++)
        if (isnan(values[i] = ((const double *)inputs->pdata[i])[row]))
            return false;
    model_derive(model, values);
    return true;
}

static bool case_is_in_range(const Model *model, const double *values)
{
    for (size_t i = 0; i < model->n_inputs; i++)
        if (!variable_admits(&model->inputs[i], values[i]))
            return false;
    return !model_broken_requirement(model, values);
}

static bool check_classes(const Baseline *baseline, const Dataset *data, GError **error)
{
    const Dataset *own = baseline->study->data;
    bool alike = own->n_classes == data->n_classes && baseline->study->models->len == 1 &&
                 baseline_model(baseline)->n_results == data->n_classes - 1;
    for (size_t k = 0; alike && k < own->n_classes; k++)
        alike = g_str_equal(own->classes[k], data->classes[k]);
    return alike ||
           FAIL(error, ERROR_INPUT,
                "%s: it must be one logistic or ordinal chart of the same classes as '%s', "
                "in the same order",
                baseline->place, data->outcome.variable.name);
}

static bool predict_by_chart(Baseline *baseline, const Dataset *data, Notes *notes, GError **error)
{
    const Model *model = baseline_model(baseline);
    const bool of_classes = baseline->study && dataset_has_classes(baseline->study->data);
    Conversion conversion = {0};
    if (of_classes ? !check_classes(baseline, data, error)
                   : !find_conversion(&conversion, baseline, &model->results[0].variable,
                                      dataset_stated_outcome(data).unit, false, notes, error))
        return false;
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < baseline->values->len; i++) {
        g_ptr_array_add(inputs, read_input(baseline, data, i, notes, error));
        if (!inputs->pdata[i])
            return false;
    }
    g_autofree double *values = g_new(double, model->n_inputs + 1);
    g_autofree double *numbers = g_new(double, all_rows(data).count);
    for (size_t row = 0; row < all_rows(data).count; row++) {
        const bool complete = take_case(model, inputs, row, values);
        numbers[row] = complete ? model_result(model, 0, values) : NAN;
        baseline->in_range[row] &=
            complete && case_is_in_range(model, values) &&
            (of_classes || variable_admits(&model->results[0].variable, numbers[row]));
        numbers[row] = conversion_apply(conversion, numbers[row]);
        if (of_classes && complete)
            predict_probabilities(model, values, baseline->predicted + row * data->n_classes);
        else if (of_classes)
            predict_class(baseline, data, row, NAN);
    }
    return of_classes || predict_numbers(baseline, data, numbers, error);
}

static bool is_same_outcome(Conversion conversion, double own, double other)
{
    return fabs(conversion_apply(conversion, own) - other) <=
           1e-11 * (fabs(other) + fabs(conversion.offset));
}

/* Finds each row among those of the baseline's own Dataset, which may have kept others. */
static bool match_rows(Baseline *baseline, const Dataset *data, Notes *notes, GError **error)
{
    const Dataset *own = baseline->study->data;
    if (own->status)
        return FAIL(error, ERROR_INPUT,
                    "%s: it is fitted to a censored outcome, but the comparison would take each "
                    "stopped test for a failure; validate it with 'nomo fit --folds 10'",
                    baseline->place);
    size_t *rows = g_new(size_t, data->n_rows);
    baseline->refit = (Refit){.fit = baseline->study->fit, .rows = rows};
    Conversion *conversion = &baseline->refit.conversion;
    if (!dataset_has_classes(own) && !dataset_has_classes(data) &&
        !find_conversion(conversion, baseline, &own->outcome.variable, data->outcome.variable.unit,
                         false, notes, error))
        return false;
    bool alike = own->n_classes == data->n_classes;
    for (size_t row = 0, next = 0, place; alike && row < data->n_rows; row++) {
        dataset_origin(data, row, &place);
        const size_t number = table_row_number(data->table, place);
        for (rows[row] = NO_ROW; next < own->n_rows; next++) {
            dataset_origin(own, next, &place);
            const size_t own_number = table_row_number(own->table, place);
            if (own_number > number)
                break;
            if (own_number == number)
                rows[row] = next;
        }
        alike =
            rows[row] == NO_ROW || is_same_outcome(*conversion, own->y[rows[row]], data->y[row]);
    }
    return alike || FAIL(error, ERROR_INPUT,
                         "%s: it is fitted to the same file, but not to the same outcome; give it "
                         "the same sheet, outcome and cuts",
                         baseline->place);
}

Entry *baseline_enter(Baseline *baseline, const Dataset *data, Notes *notes, GError **error)
{
    const size_t n_rows = all_rows(data).count;
    baseline->predicted = g_new(double, (n_rows * dataset_width(data)));
    baseline->in_range = g_new(bool, n_rows);
    memset(baseline->in_range, true, n_rows * sizeof(bool));
    for (size_t c = 0; c < baseline->conditions->len; c++) {
        const Expr *condition = baseline->conditions->pdata[c];
        if (!expr_is_condition(condition))
            return EXPR_FAIL_NULL(error, condition,
                                  "after a semicolon comes a definition, as a = 2*b, or a "
                                  "condition, as b < 400");
        g_autofree double *holds = columns_evaluate(data, condition, NULL, error);
        if (!holds)
            return NULL;
        for (size_t row = 0; row < n_rows; row++)
            baseline->in_range[row] &= holds[row] == 1;
    }
    const bool predicted = baseline->shares_table ? match_rows(baseline, data, notes, error)
                           : baseline->spec       ? predict_by_chart(baseline, data, notes, error)
                                                  : predict_by_expression(baseline, data, error);
    if (!predicted)
        return NULL;
    Entry *entry = entry_new(baseline->name, baseline->shares_table
                                                 ? learner_new(&method_chart, &baseline->refit)
                                                 : learner_new(&method_fixed, baseline->predicted));
    entry->is_baseline = true;
    entry->in_range = baseline->in_range;
    return entry;
}
