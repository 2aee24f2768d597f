#include "fit/data/outcome.h"

#include "base/names.h"
#include "base/translated_phrases.h"
#include "numeric/sort.h"

#include <math.h>

static const char *place_of(const Dataset *data)
{
    return data->options->formula.place;
}

static const char *name_of(const Dataset *data)
{
    return data->outcome.variable.name;
}

bool outcome_is_transformed(const Dataset *data)
{
    const Expr *outcome = data->formula->outcome;
    return outcome->kind != EXPR_NAME && !expr_is_call(outcome, "factor");
}

/* The left of the formula, for every row. It may be NaN for a row of a second table. */
static const double *evaluate_outcome(Dataset *data, GError **error)
{
    const Expr *left = data->condition ? data->condition : data->formula->outcome;
    const ExprSlot slot = variable_slot(&data->outcome.variable, data->storage);
    g_autoptr(Program) program = expr_bind(left, &(ExprScope){.slots = &slot, .n_slots = 1}, error);
    if (!program)
        return NULL;
    double *values = dataset_new_column(data);
    program_run_columns(program, &data->outcome.values, dataset_length(data), values);
    const size_t n_checked = data->condition ? dataset_length(data) : data->n_rows;
    return dataset_check_finite(data, left, values, 0, n_checked, error) ? values : NULL;
}

/* The outcome's values in rising order. Gives their count, and stops when it passes `most`. */
static size_t distinct_values(const Dataset *data, size_t most, double found[MOST_CLASSES + 1])
{
    size_t count = 0;
    for (size_t row = 0; row < dataset_length(data) && count <= most; row++) {
        bool known = false;
        for (size_t i = 0; i < count; i++)
            known |= found[i] == data->outcome.values[row];
        if (!known)
            found[count++] = data->outcome.values[row];
    }
    sort_doubles(found, count);
    return count;
}

bool outcome_read_number(Dataset *data, GError **error)
{
    const Variable *outcome = &data->outcome.variable;
    if (variable_is_discrete(outcome))
        return FAIL(error, ERROR_INPUT,
                    "%s: this family needs numbers, but '%s' has levels such as '%s'; use "
                    "--family logistic or ordinal",
                    place_of(data), outcome->name, outcome->levels[0].name);
    data->y = data->outcome.values;
    data->response = outcome_is_transformed(data) ? evaluate_outcome(data, error) : data->y;
    return data->response &&
           link_init(&data->link, data->formula->outcome, outcome->name, outcome->range, error);
}

static bool check_positive(const Dataset *data, GError **error)
{
    size_t row = 0;
    while (row < dataset_length(data) && data->outcome.values[row] > 0)
        row++;
    if (row == dataset_length(data))
        return true;
    g_autofree char *place = dataset_place(data, row, name_of(data));
    return FAIL(error, ERROR_INPUT,
                "%s: the value is %s, but this family needs outcomes above 0; correct it, leave "
                "such rows out with --where, or use --family normal",
                place, number_plain(data->outcome.values[row], 12).text);
}

/* A round time by which about half of the failures have happened. */
static double middle_time(const Dataset *data)
{
    enum { MOST_SEEN = 2000 };
    double seen[MOST_SEEN];
    size_t count = 0;
    const size_t stride = dataset_failures(data) / MOST_SEEN + 1;
    for (size_t row = 0, number = 0; row < data->n_rows; row++)
        if (data->status[row] != 0 && number++ % stride == 0)
            seen[count++] = data->y[row];
    sort_doubles(seen, count);
    const Range middle = {seen[count / 3], seen[2 * count / 3]};
    int digits = 1;
    while (digits < 17 && !range_holds(middle, number_round(seen[count / 2], digits)))
        digits++;
    return number_round(seen[count / 2], digits);
}

static bool read_times(Dataset *data, GError **error)
{
    const GArray *given = data->options->times;
    if (given && given->len > MOST_TIMES)
        return FAIL(error, ERROR_INPUT, "%s: %u times are too many; give at most %d",
                    place_of(data), given->len, MOST_TIMES);
    data->n_times = given ? given->len : 1;
    for (size_t k = 0; k < data->n_times; k++) {
        data->times[k] = given ? g_array_index(given, double, k) : middle_time(data);
        if (!isfinite(function_of(data->link.to_sum, data->times[k])))
            return FAIL(error, ERROR_INPUT, "%s: in this model '%s' cannot be %s; change the times",
                        place_of(data), name_of(data), number_exact(data->times[k]).text);
    }
    return true;
}

bool outcome_read_censored(Dataset *data, bool logarithm, GError **error)
{
    Formula *formula = data->formula;
    const Variable *outcome = &data->outcome.variable;
    if (variable_is_discrete(outcome))
        return EXPR_FAIL(
            error, formula->outcome,
            "'%s' has words such as '%s'; in Surv(time, status), the first is a number",
            outcome->name, outcome->levels[0].name);
    if (dataset_failures(data) == 0)
        return EXPR_FAIL(error, formula->status,
                         "no row has a failure, so there is nothing to fit; the status must be 1, "
                         "or true, where a test failed");
    if (logarithm && !check_positive(data, error))
        return false;
    if (logarithm)
        formula->outcome = expr_call("log", formula->outcome);
    if (!outcome_read_number(data, error))
        return false;
    if (link_direction(&data->link, outcome->range) < 0)
        return EXPR_FAIL(error, formula->outcome,
                         "a stopped test would have lasted longer, so a transform must rise with "
                         "the outcome; use one such as log() or sqrt()");
    data->kind = OUTCOME_CENSORED;
    return read_times(data, error);
}

/* Each row's class is the count of `edges` at or below its outcome. */
static void classify(Dataset *data, const double *edges, size_t n_edges)
{
    double *classes = dataset_new_column(data);
    for (size_t row = 0; row < dataset_length(data); row++) {
        int below = 0;
        for (size_t e = 0; e < n_edges; e++)
            below += data->outcome.values[row] >= edges[e];
        classes[row] = below;
    }
    data->y = classes;
}

static void start_classes(Dataset *data, size_t count)
{
    data->kind = OUTCOME_CLASSES;
    data->n_classes = count;
    data->classes = g_new0(char *, count + 1);
    data->y = data->outcome.values;
}

static bool classes_of_cuts(Dataset *data, GError **error)
{
    const GArray *given = data->options->cuts;
    if (variable_is_discrete(&data->outcome.variable))
        return FAIL(error, ERROR_INPUT,
                    "%s: cuts need numbers, but '%s' has levels; leave them out", place_of(data),
                    name_of(data));
    if (given->len >= MOST_CLASSES)
        return FAIL(error, ERROR_INPUT, "%s: %u cuts are too many; give at most %d", place_of(data),
                    given->len, MOST_CLASSES - 1);
    const double *cuts = &g_array_index(given, double, 0);
    const size_t last = given->len;
    const DecimalMark mark = dataset_mark(data);
    start_classes(data, last + 1);
    data->classes[0] = g_strconcat("<", number_typeset(cuts[0], 15, mark).text, NULL);
    for (size_t c = 1; c < last; c++) {
        const Numeral min = number_typeset(cuts[c - 1], 15, mark),
                      max = number_typeset(cuts[c], 15, mark);
        /* Beside a minus, a dash would be misread. */
        data->classes[c] = cuts[c - 1] < 0 ? phrase_text("result.class_range", "min", min.text,
                                                         "max", max.text, NULL)
                                           : g_strconcat(min.text, "–", max.text, NULL);
    }
    data->classes[last] = g_strconcat("≥", number_typeset(cuts[last - 1], 15, mark).text, NULL);
    classify(data, cuts, last);

    size_t sizes[MOST_CLASSES] = {0};
    for (size_t row = 0; row < data->n_rows; row++)
        sizes[(size_t)data->y[row]]++;
    for (size_t c = 0; c <= last; c++)
        if (sizes[c] == 0)
            return FAIL(error, ERROR_INPUT,
                        "%s: no row of '%s', which runs from %s to %s, is in the class %s; move or "
                        "leave out a cut",
                        place_of(data), name_of(data),
                        number_plain(data->outcome.variable.range.min, 6).text,
                        number_plain(data->outcome.variable.range.max, 6).text, data->classes[c]);
    return true;
}

static bool classes_of_values(Dataset *data, GError **error)
{
    const Variable *outcome = &data->outcome.variable;
    double values[MOST_CLASSES + 1] = {0};
    const size_t count = distinct_values(data, MOST_CLASSES, values);
    if (count > MOST_CLASSES)
        return FAIL(error, ERROR_INPUT,
                    "%s: '%s' has more than %d different values, too many for classes; %s",
                    place_of(data), outcome->name, MOST_CLASSES,
                    variable_is_discrete(outcome) ? "merge some of them"
                                                  : "give --cuts, or use --family linear");
    start_classes(data, count);
    bool numbered = true;
    for (size_t c = 0; c < count; c++) {
        data->classes[c] = g_strdup(variable_is_discrete(outcome) ? outcome->levels[c].name
                                                                  : number_exact(values[c]).text);
        numbered &= values[c] == (double)c;
    }
    if (!numbered)
        classify(data, values + 1, count - 1);
    const SpecVariable *result = data->spec->result;
    data->unordered = count > 2 && variable_is_discrete(outcome) && !outcome->numeric_levels &&
                      !(result && result->levels->len > 0);
    return true;
}

static bool classes_of_condition(Dataset *data, GError **error)
{
    start_classes(data, 2);
    data->classes[0] = g_strdup("false");
    data->classes[1] = g_strdup("true");
    data->y = data->response = evaluate_outcome(data, error);
    if (!data->y)
        return false;
    for (size_t row = 1; row < data->n_rows; row++)
        if (data->y[row] != data->y[0])
            return true;
    return EXPR_FAIL(error, data->condition,
                     "this is %s for every row, so there is nothing to fit; change the condition",
                     data->classes[data->y[0] != 0]);
}

/* Leaves two classes: the event, and whatever else there was. */
static bool choose_event(Dataset *data, const char *event, GError **error)
{
    const char *const *classes = (const char *const *)data->classes;
    size_t chosen;
    double number;
    if (!names_find(classes, data->n_classes, event, &chosen) &&
        !(number_parse(event, &number) &&
          names_find(classes, data->n_classes, number_exact(number).text, &chosen))) {
        g_autofree char *hint = names_suggest(classes, data->n_classes, event);
        return FAIL(error, ERROR_INPUT, "%s: '%s' never has the event '%s'; %s", place_of(data),
                    name_of(data), event, hint);
    }
    const double *before = data->y;
    g_auto(GStrv) names = data->classes;
    char *other = data->n_classes == 2 ? g_strdup(names[1 - chosen])
                                       : g_strconcat("not ", names[chosen], NULL);
    start_classes(data, 2);
    data->classes[0] = other;
    data->classes[1] = g_strdup(names[chosen]);
    data->unordered = false;
    double *events = dataset_new_column(data);
    for (size_t row = 0; row < dataset_length(data); row++)
        events[row] = before[row] == (double)chosen;
    data->y = events;
    return true;
}

/* The event that the author named, or else "case", which sorts before "control". NULL for the last
 * class. */
static const char *wanted_event(const Dataset *data)
{
    const SpecVariable *result = data->spec->result;
    if (data->options->event || data->n_classes != 2 || (result && result->levels->len > 0))
        return data->options->event;
    return g_regex_match_simple("^cases?$", data->classes[0], G_REGEX_CASELESS, 0)
               ? data->classes[0]
               : NULL;
}

bool outcome_read_classes(Dataset *data, Link link, GError **error)
{
    const FitOptions *options = data->options;
    data->link = link;
    if (data->condition)
        return classes_of_condition(data, error);
    if (outcome_is_transformed(data))
        return EXPR_FAIL(error, data->formula->outcome,
                         "classes come from a column as it is; write its name alone before the "
                         "'~', with --cuts if it holds numbers");
    if (!(options->cuts ? classes_of_cuts(data, error) : classes_of_values(data, error)))
        return false;
    const char *event = wanted_event(data);
    if (event && !choose_event(data, event, error))
        return false;
    data->response = data->y;
    return true;
}

bool outcome_read_event(Dataset *data, Link link, GError **error)
{
    if (!outcome_read_classes(data, link, error))
        return false;
    return data->n_classes == 2 ||
           FAIL(error, ERROR_INPUT,
                "%s: a %s model needs two outcomes, but '%s' has %zu; use --family ordinal, or %s",
                place_of(data), data->options->family, name_of(data), data->n_classes,
                data->options->cuts ? "give one cut" : "name one with --event");
}

bool outcome_has_two_values(const Dataset *data)
{
    double values[MOST_CLASSES + 1];
    return distinct_values(data, 2, values) == 2;
}

char *threshold_name(const Dataset *data, size_t class_index)
{
    const GArray *cuts = data->options->cuts;
    return g_strconcat(data->outcome.variable.name, ">=",
                       cuts ? number_exact(g_array_index(cuts, double, class_index - 1)).text
                            : data->classes[class_index],
                       NULL);
}

Expr *condition_opposite(const Expr *condition)
{
    static const ExprKind opposites[EXPR_TILDE + 1] = {
        [EXPR_LESS] = EXPR_GREATER_EQUAL, [EXPR_LESS_EQUAL] = EXPR_GREATER,
        [EXPR_GREATER] = EXPR_LESS_EQUAL, [EXPR_GREATER_EQUAL] = EXPR_LESS,
        [EXPR_EQUAL] = EXPR_NOT_EQUAL,    [EXPR_NOT_EQUAL] = EXPR_EQUAL,
        [EXPR_EQUATION] = EXPR_NOT_EQUAL};
    return opposites[condition->kind]
               ? expr_binary(opposites[condition->kind], expr_ref(condition->args[0]),
                             expr_ref(condition->args[1]))
               : expr_unary(EXPR_NOT, expr_ref(condition));
}

GStrv outcome_class_labels(const Dataset *data)
{
    GStrv labels = g_new0(char *, data->n_classes + 1);
    for (size_t i = 0; i < data->n_classes && !data->condition; i++)
        labels[i] = g_strdup(data->classes[i]);
    if (!data->condition)
        return labels;
    g_autoptr(Expr) opposite = condition_opposite(data->condition);
    g_autofree char *holds = expr_text(data->condition), *fails = expr_text(opposite);
    labels[0] = opposite->kind != EXPR_NOT ? expr_text_for_print(fails) : g_strdup("otherwise");
    labels[1] = expr_text_for_print(holds);
    return labels;
}
