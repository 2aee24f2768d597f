#include "model/cases/case_table.h"

#include "base/error.h"
#include "base/translated_phrases.h"

#include <math.h>
#include <string.h>

/* Where one input's values come from. */
typedef struct {
    const Column *column; /* NULL for an input that is derived or found */
    /* Of levels or marks: the column as levels, and for each of them the input's value, or NaN. */
    Column *factor;
    double *levels;
    char *given_unit; /* that the column was converted from, or NULL */
} Feed;

struct CaseTable {
    const Model *model;
    Table *table;
    Feed *feeds;
    const Column *wanted; /* the results, if an input is to be found */
    InputSolver solver;
    GArray *others;
    size_t marks; /* the column that names the rows, or G_MAXSIZE */
};

/* Takes a column that names the input's marks. Numbers may stand among them, unless the header has
 * a unit, which such a column cannot be converted from. */
static bool open_marks(Feed *feed, const Table *table, const Variable *input)
{
    size_t index;
    if (input->n_marks == 0 || table_numbers(table, input->name, NULL) ||
        !table_find(table, input->name, &index, NULL))
        return false;
    const bool bare = g_str_equal(table_header(table, index), table_name(table, index));
    g_autoptr(Column) factor = table_factor(table, input->name, NULL);
    g_autofree double *values = factor ? g_new(double, factor->n_levels) : NULL;
    bool named = false;
    for (size_t i = 0; factor && i < factor->n_levels; i++)
        if (variable_find_mark(input, factor->levels[i], &values[i]))
            named = true;
        else if (!bare || !number_parse(factor->levels[i], &values[i]))
            values[i] = NAN;
    if (!named)
        return false;
    feed->column = feed->factor = g_steal_pointer(&factor);
    feed->levels = g_steal_pointer(&values);
    return true;
}

static bool open_feed(Feed *feed, Table *table, const Variable *input, Notes *notes, GError **error)
{
    if (open_marks(feed, table, input))
        return true;
    g_autofree char *unit = g_strdup(table_unit(table, input->name));
    if (!table_convert(table, input->name, input->unit, input->label, notes, error))
        return false;
    if (table_column_is_converted(table, input->name))
        feed->given_unit = g_steal_pointer(&unit);
    if (!variable_is_discrete(input)) {
        feed->column = table_numbers(table, input->name, error);
        return feed->column != NULL;
    }
    feed->column = feed->factor = table_factor(table, input->name, error);
    if (!feed->factor)
        return false;
    feed->levels = g_new(double, feed->factor->n_levels);
    for (size_t i = 0, level; i < feed->factor->n_levels; i++)
        feed->levels[i] =
            variable_find_level(input, feed->factor->levels[i], &level) ? (double)level : NAN;
    return true;
}

/* Whether the table has the input's own column, and not one that only matches it loosely and
 * belongs to another: b and B are often two things. */
static bool has_column(const CaseTable *cases, const char *name)
{
    size_t index;
    if (!table_find(cases->table, name, &index, NULL))
        return false;
    const char *found = table_name(cases->table, index);
    const Model *model = cases->model;
    bool taken = strcmp(found, model->results[0].variable.name) == 0;
    for (size_t i = 0; i < model->n_inputs; i++)
        taken = taken || strcmp(found, model->inputs[i].name) == 0;
    return !taken || strcmp(found, name) == 0;
}

static bool open_feeds(CaseTable *cases, Notes *notes, GError **error)
{
    const Model *model = cases->model;
    const Variable *result = &model->results[0].variable;
    const bool can_solve =
        model->results[0].kind == RESULT_VALUE && has_column(cases, result->name);
    for (size_t i = 0, index; i < model->n_inputs; i++) {
        const Variable *input = &model->inputs[i];
        if (input->derivation)
            continue;
        if (has_column(cases, input->name)) {
            if (!open_feed(&cases->feeds[i], cases->table, input, notes, error))
                return false;
        } else if (can_solve && !cases->wanted) {
            cases->solver = (InputSolver){model, .input = i};
            input_solver_survey(&cases->solver);
            Feed results = {0};
            if (!open_feed(&results, cases->table, result, notes, error))
                return false;
            g_free(results.given_unit);
            cases->wanted = results.column;
        } else {
            return table_find(cases->table, input->name, &index, error) &&
                   FAIL(error, ERROR_INPUT, "%s: there is no column '%s'; add one",
                        table_title(cases->table), input->name);
        }
    }
    if (cases->wanted)
        notes_add(notes, "%s has no column '%s', so each row finds it from '%s'",
                  table_title(cases->table), model->inputs[cases->solver.input].name, result->name);
    return true;
}

static bool is_fed_from(const CaseTable *cases, size_t column)
{
    const Model *model = cases->model;
    for (size_t i = 0, index; i <= model->n_inputs; i++)
        if ((i < model->n_inputs ? cases->feeds[i].column : cases->wanted) &&
            table_find(cases->table, model_variable(model, i)->name, &index, NULL) &&
            index == column)
            return true;
    return false;
}

/* How likely a column is to name the rows; 0 if it is not. */
static int mark_rank(const Table *table, size_t index)
{
    const char *header = table_name(table, index);
    if (g_regex_match_simple("^mark$", header, G_REGEX_CASELESS, 0))
        return 4;
    if (g_regex_match_simple("\\b(mark|name|id|ref|reference|case)\\b", header, G_REGEX_CASELESS,
                             0)) {
        g_autofree char *first = table_cell_text(table, 0, index),
                        *second = table_rows(table) > 1 ? table_cell_text(table, 1, index) : NULL;
        return g_strcmp0(first, second) != 0 ? 3 : 2;
    }
    g_autofree char *cell = table_cell_text(table, 0, index);
    double number;
    return index == 0 || (*cell && !number_parse(cell, &number));
}

static void find_others(CaseTable *cases)
{
    int best = 0;
    for (size_t i = 0; i < table_width(cases->table); i++) {
        if (is_fed_from(cases, i))
            continue;
        g_array_append_val(cases->others, i);
        const int rank = mark_rank(cases->table, i);
        cases->marks = rank > best ? i : cases->marks;
        best = MAX(best, rank);
    }
}

CaseTable *case_table_read(const Model *model, const TableOptions *options, const Work *work,
                           Notes *notes, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < model->n_inputs; i++)
        if (!model->inputs[i].derivation)
            g_ptr_array_add(names, model->inputs[i].name);
    g_ptr_array_add(names, model->results[0].variable.name);
    g_ptr_array_add(names, NULL);
    const TableRequest request = {
        .names = (const char **)names->pdata, .any_value = true, .keeps_cells = true};
    g_autoptr(CaseTable) cases = g_new0(CaseTable, 1);
    cases->model = model;
    cases->feeds = g_new0(Feed, model->n_inputs);
    cases->others = g_array_new(FALSE, FALSE, sizeof(size_t));
    cases->marks = G_MAXSIZE;
    cases->table = table_read(options, request, work, notes, error);
    if (!cases->table || !open_feeds(cases, notes, error))
        return NULL;
    find_others(cases);
    return g_steal_pointer(&cases);
}

void case_table_free(CaseTable *cases)
{
    for (size_t i = 0; i < cases->model->n_inputs; i++) {
        g_clear_pointer(&cases->feeds[i].factor, column_free);
        g_free(cases->feeds[i].levels);
        g_free(cases->feeds[i].given_unit);
    }
    g_free(cases->feeds);
    g_array_unref(cases->others);
    g_clear_pointer(&cases->table, table_free);
    g_free(cases);
}

const Table *case_table_source(const CaseTable *cases)
{
    return cases->table;
}

bool case_table_converts(const CaseTable *cases, size_t input)
{
    return cases->feeds[input].given_unit != NULL;
}

const GArray *case_table_others(const CaseTable *cases)
{
    return cases->others;
}

static bool read_row(const CaseTable *cases, size_t row, double *values, GError **error)
{
    size_t unknown = G_MAXSIZE;
    for (size_t i = 0; i < cases->model->n_inputs; i++) {
        const Feed *feed = &cases->feeds[i];
        values[i] = feed->column ? feed->column->values[row] : NAN;
        if (feed->factor && !isnan(values[i]) && isnan(values[i] = feed->levels[(size_t)values[i]]))
            unknown = MIN(unknown, i);
    }
    if (unknown == G_MAXSIZE)
        return true;
    const Variable *input = &cases->model->inputs[unknown];
    const Column *factor = cases->feeds[unknown].factor;
    const char *text = factor->levels[(size_t)factor->values[row]];
    double number;
    if (variable_is_discrete(input))
        return variable_refuse_level(input, text, error);
    if (number_parse(text, &number))
        return FAIL(error, ERROR_INPUT,
                    "'%s' is given as %s among names of marks; give such numbers in the chart's "
                    "unit, under the header '%s' alone",
                    input->name, text, input->name);
    return variable_refuse_mark(input, text, error);
}

bool case_table_row(const CaseTable *cases, size_t row, double *values, Case **solved,
                    GError **error)
{
    if (!read_row(cases, row, values, error))
        return false;
    if (!cases->wanted)
        return case_check_values(cases->model, values, error);
    *solved = case_solve(&cases->solver, values, cases->wanted->values[row], 0, error);
    if (*solved)
        memcpy(values, (*solved)->values, cases->model->n_inputs * sizeof *values);
    return *solved != NULL;
}

Case *case_table_case(const CaseTable *cases, size_t row, GError **error)
{
    g_autofree double *values = g_new(double, cases->model->n_inputs);
    g_autofree char *place = table_place(cases->table, row, NULL);
    Case *worked = NULL;
    if (!case_table_row(cases, row, values, &worked, error)) {
        g_prefix_error(error, "%s: ", place);
        return NULL;
    }
    if (!worked && !(worked = case_new(cases->model, values, place, error)))
        return NULL;
    worked->typed = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0, index; i < cases->model->n_inputs; i++) {
        const char *unit = cases->feeds[i].given_unit;
        g_autofree char *cell =
            unit && table_find(cases->table, cases->model->inputs[i].name, &index, NULL)
                ? table_cell_text(cases->table, row, index)
                : NULL;
        g_ptr_array_add(worked->typed, cell ? g_strconcat(cell, " ", unit, NULL) : NULL);
    }
    g_autofree char *mark =
        cases->marks == G_MAXSIZE ? NULL : table_cell_text(cases->table, row, cases->marks);
    worked->name =
        mark && *mark
            ? g_steal_pointer(&mark)
            : phrase_text("case.row", "number",
                          number_exact((double)table_row_number(cases->table, row)).text, NULL);
    return worked;
}
