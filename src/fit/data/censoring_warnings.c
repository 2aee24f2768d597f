#include "fit/data/censoring_warnings.h"

#include <math.h>
#include <string.h>

/* The largest outcome is a limit if it has so many rows, and so many times as many as each of the
 * values next below it. */
enum { LEAST_TIES = 4, TIE_RATIO = 3, N_NEIGHBOURS = 5 };

static bool heading_matches(const char *name, const char *words)
{
    g_autofree char *pattern = g_strdup_printf("(?<![a-z])(%s)(?![a-z])", words);
    return g_regex_match_simple(pattern, name, G_REGEX_CASELESS, 0);
}

#define STOPPED \
    "cens|censor|censored|censoring|run.?outs?|stopped|suspended|unbroken|survived|alive"
#define FAILED "[a-z]*status|fustat|event|fail|failed|failure|dead|died|death|broke|broken"

bool heading_names_status(const char *name)
{
    return heading_matches(name, STOPPED "|" FAILED);
}

bool heading_names_censoring(const char *name)
{
    return heading_matches(name, "cens|censor|censored|censoring|run.?outs?");
}

/* The count of rows at the largest outcome, if they are too many for chance; else 0. */
static size_t count_at_limit(const Dataset *data)
{
    double values[N_NEIGHBOURS + 1];
    size_t counts[N_NEIGHBOURS + 1], found = 0;
    for (size_t row = 0; row < data->n_rows; row++) {
        size_t k = found;
        while (k > 0 && values[k - 1] <= data->y[row])
            k--;
        if (k < found && values[k] == data->y[row]) {
            counts[k]++;
        } else if (k <= N_NEIGHBOURS) {
            found = MIN(found, N_NEIGHBOURS) + 1;
            memmove(values + k + 1, values + k, (found - k - 1) * sizeof *values);
            memmove(counts + k + 1, counts + k, (found - k - 1) * sizeof *counts);
            values[k] = data->y[row], counts[k] = 1;
        }
    }
    if (found <= N_NEIGHBOURS || counts[0] < LEAST_TIES)
        return 0;
    size_t below = 0;
    for (size_t k = 1; k < found; k++)
        below += counts[k];
    return counts[0] * N_NEIGHBOURS >= TIE_RATIO * below ? counts[0] : 0;
}

/* The condition that a row failed, or NULL unless the column has two values. Of two words, that of
 * the largest outcome is taken for a stopped test. */
static Expr *status_of(const Dataset *data, const Column *column)
{
    Range seen = RANGE_EMPTY, at_limit = RANGE_EMPTY;
    for (size_t row = 0, table_row; row < data->n_rows; row++) {
        dataset_origin(data, row, &table_row);
        const double value = column->values[table_row];
        if (isnan(value))
            continue;
        if (value != seen.min && value != seen.max && seen.min < seen.max)
            return NULL;
        seen = range_including(seen, value);
        if (data->y[row] == data->outcome.variable.range.max)
            at_limit = range_including(at_limit, value);
    }
    if (!(seen.min < seen.max))
        return NULL;
    Expr *name = expr_name(column->name);
    if (column_is_text(column))
        return expr_binary(
            EXPR_EQUAL, name,
            expr_string(column->levels[(size_t)(at_limit.min == seen.max ? seen.min : seen.max)]));
    if (heading_matches(column->name, STOPPED))
        return expr_binary(EXPR_EQUAL, name, expr_number(seen.min));
    return seen.max == seen.min + 1 && (seen.min == 0 || seen.min == 1)
               ? name
               : expr_binary(EXPR_EQUAL, name, expr_number(seen.max));
}

/* A column says that tests were stopped by its name alone, or with an outcome that is a life. */
static Expr *find_status(const Dataset *data, bool limited, const char **name)
{
    const Variable *outcome = &data->outcome.variable;
    g_autofree char *about = g_strjoin(" ", outcome->name, outcome->unit, NULL);
    const bool lasts =
        limited ||
        heading_matches(about,
                        "t|n|nf|fr|[a-z]*time|life[a-z]*|surv[a-z]*|duration|cycles?|endurance|"
                        "min|minutes|h|hours|days|weeks|months|years");
    for (size_t i = 0; i < table_width(data->table); i++) {
        *name = table_name(data->table, i);
        if (!(lasts ? heading_names_status : heading_names_censoring)(*name) ||
            dataset_uses_column(data, i))
            continue;
        const Column *column = table_column_at(data->table, i, NULL);
        Expr *status = column ? status_of(data, column) : NULL;
        if (status)
            return status;
    }
    return NULL;
}

static void check_plain(const Dataset *data, Notes *notes)
{
    const Variable *outcome = &data->outcome.variable;
    const size_t n_tied = count_at_limit(data);
    const char *column;
    Expr *status = find_status(data, n_tied > 0, &column);
    if (!status && n_tied == 0)
        return;
    g_autofree char *sign =
        status ? g_strdup_printf("the column '%s' seems to say which tests were stopped", column)
               : g_strdup_printf(
                     "%zu rows have the largest '%s', %s, as if their tests were stopped there",
                     n_tied, outcome->name, number_exact(outcome->range.max).text);
    if (!status)
        status = expr_binary(EXPR_LESS, expr_name(outcome->name), expr_number(outcome->range.max));
    g_autoptr(Expr) left =
        expr_new(EXPR_CALL, "Surv", (Expr *[]){expr_name(outcome->name), status}, 2);
    g_autoptr(Expr) parsed = formula_parse(data->options->formula.text, "", NULL);
    g_autofree char *text = expr_text(left),
                    *terms = parsed ? expr_text(parsed->args[1]) : g_strdup("...");
    notes_warn(notes,
               "%s, but this fit takes every row as a failure, which biases it; for censored rows, "
               "write '%s ~ %s' with --family %s",
               sign, text, terms, outcome->range.min > 0 ? "lognormal" : "normal");
}

void censoring_check(const Dataset *data, Notes *notes)
{
    const Expr *status = data->formula->status;
    if (data->kind == OUTCOME_NUMBER && !data->equation)
        check_plain(data, notes);
    if (!status || status->kind != EXPR_NAME || !heading_matches(status->name, STOPPED))
        return;
    g_autofree char *name = expr_text(status);
    notes_warn(notes,
               "a status of 1 is a failure, but the name '%s' suggests that it marks the stopped "
               "tests; if so, write %s == 0 in its place",
               status->name, name);
}
