#include "report/value_tables.h"

#include "base/translated_phrases.h"
#include "page/markup.h"

enum { VALUE_DIGITS = 12, MOST_DECIMALS = 6, MOST_ZEROS = 3 };

static const Variable *input_of(const ValueGrid *grid, size_t axis)
{
    return &grid->model->inputs[grid->inputs[axis]];
}

static char *value_markup_at(const Variable *input, AxisValue at, DecimalMark mark)
{
    if (variable_is_discrete(input))
        return g_markup_escape_text(input->levels[(size_t)at.value].label, -1);
    const Numeral number = number_typeset(at.value, VALUE_DIGITS, mark);
    return at.approach == APPROACH_AT
               ? g_strdup(number.text)
               : phrase_markup(at.approach == APPROACH_BELOW ? "values.under" : "values.over",
                               "value", number.text, NULL);
}

/* "b = 200 mm" */
static char *condition_markup(const Variable *input, AxisValue at, DecimalMark mark)
{
    g_autofree char *name = markup_name(input), *value = value_markup_at(input, at, mark);
    g_autofree char *quantity = markup_quantity(value, input);
    return g_strconcat(name, at.approach == APPROACH_AT ? "\u00a0=\u00a0" : "\u00a0", quantity,
                       NULL);
}

static char *error_markup(const ValueGrid *grid, double error, DecimalMark mark)
{
    const Numeral number =
        number_typeset(number_round_up(grid->relative ? 100 * error : error), 2, mark);
    return grid->relative ? phrase_markup("values.percent", "value", number.text, NULL)
                          : markup_quantity(number.text, &grid->model->results->variable);
}

static bool has_entry(const ValueGrid *grid, EntryKind kind)
{
    for (size_t i = 0; i < grid->n_entries; i++)
        if (grid->entries[i].kind == kind)
            return true;
    return false;
}

char *value_tables_key(const ValueGrid *grid, DecimalMark mark)
{
    GString *key = g_string_new(NULL);
    if (grid->stepped)
        phrase_say(key, "values.stepped", NULL);
    else if (grid->worst_error == 0 && grid->model->results->variable.rounding.function)
        phrase_say(key, "values.level", NULL);
    else if (!isnan(grid->worst_error)) {
        g_autofree char *worst = error_markup(grid, grid->worst_error, mark),
                        *rms = error_markup(grid, grid->rms_error, mark);
        phrase_say(key,
                   grid->axes->len > 2    ? "values.between_tables"
                   : grid->axes->len == 2 ? "tables.between_columns"
                                          : "tables.between_rows",
                   NULL);
        phrase_say(key, "values.agreement", "worst", worst, "error", rms, NULL);
    }
    const size_t plain = key->len;
    if (has_entry(grid, ENTRY_BELOW) || has_entry(grid, ENTRY_ABOVE))
        phrase_say(key, "values.beyond", NULL);
    if (has_entry(grid, ENTRY_UNDEFINED))
        phrase_say(key, "values.undefined", NULL);
    if (has_entry(grid, ENTRY_INVALID))
        phrase_say(key, "values.invalid", NULL);
    if (key->len > plain && !grid->stepped)
        phrase_say(key, "values.marked", NULL);
    return g_string_free(key, FALSE);
}

static void add_entry(Tabular *tabular, const ValueGrid *grid, GridEntry entry, DecimalMark mark)
{
    const Range range = grid->model->results->variable.range;
    if (entry.kind == ENTRY_BELOW || entry.kind == ENTRY_ABOVE) {
        const bool below = entry.kind == ENTRY_BELOW;
        g_autofree char *text = g_strconcat(
            below ? "<" : ">",
            number_typeset(variable_round(&grid->model->results->variable, range_at(range, !below)),
                           VALUE_DIGITS, mark)
                .text,
            NULL);
        tabular_text(tabular, text);
    } else if (entry.kind != ENTRY_VALUE) {
        tabular_text(tabular, entry.kind == ENTRY_INVALID ? "×" : "–");
    } else if (entry.decimals > MOST_DECIMALS || entry.decimals < -MOST_ZEROS) {
        tabular_number(tabular, entry.value, VALUE_DIGITS);
    } else {
        tabular_fixed(tabular, entry.value, entry.decimals);
    }
}

static void add_value(Tabular *tabular, const Variable *input, AxisValue at, DecimalMark mark)
{
    g_autofree char *markup = value_markup_at(input, at, mark);
    if (variable_is_discrete(input) || at.approach != APPROACH_AT)
        tabular_markup(tabular, markup);
    else
        tabular_number(tabular, at.value, VALUE_DIGITS);
}

/* What its cells are, what its columns are, and which table it is. */
static char *title_of(const ValueGrid *grid, size_t first, DecimalMark mark)
{
    if (grid->axes->len < 2)
        return NULL;
    g_autofree char *result = markup_title(&grid->model->results->variable),
                    *columns = markup_title(input_of(grid, 1));
    g_autoptr(GString) conditions = g_string_new(NULL);
    for (size_t axis = 2; axis < grid->axes->len; axis++)
        phrase_join(conditions, phrase_between_numbers(mark),
                    condition_markup(input_of(grid, axis), value_grid_at(grid, first, axis), mark));
    return phrase_markup(conditions->len ? "values.title_where" : "values.title", "result", result,
                         "columns", columns, "conditions", conditions->str, NULL);
}

static Tabular *tabular_from(const ValueGrid *grid, size_t first, DecimalMark mark)
{
    const size_t n_rows = value_grid_count(grid, 0), n_columns = value_grid_count(grid, 1);
    g_autofree char *title = title_of(grid, first, mark), *rows = markup_title(input_of(grid, 0));
    Tabular *tabular = tabular_new_markup(title);
    tabular_column_markup(tabular, rows);
    for (size_t column = 0; column < n_columns; column++) {
        g_autofree char *header =
            title
                ? value_markup_at(input_of(grid, 1), value_grid_at(grid, column * n_rows, 1), mark)
                : markup_title(&grid->model->results->variable);
        tabular_column_markup(tabular, header);
    }
    for (size_t row = 0; row < n_rows; row++) {
        add_value(tabular, input_of(grid, 0), value_grid_at(grid, row, 0), mark);
        for (size_t column = 0; column < n_columns; column++)
            add_entry(tabular, grid, grid->entries[first + column * n_rows + row], mark);
    }
    return tabular;
}

void value_tables_add(Document *document, const ValueGrid *grid, DecimalMark mark)
{
    const size_t per_table = value_grid_count(grid, 0) * value_grid_count(grid, 1);
    for (size_t first = 0; first < grid->n_entries; first += per_table)
        document_tabular(document, tabular_from(grid, first, mark));
}

/* What a program needs beside an entry's numbers, or NULL. */
static char *note_of(const ValueGrid *grid, size_t entry)
{
    static const char *const kinds[] = {[ENTRY_VALUE] = NULL,
                                        [ENTRY_BELOW] = "below the range",
                                        [ENTRY_ABOVE] = "above the range",
                                        [ENTRY_UNDEFINED] = "undefined",
                                        [ENTRY_INVALID] = "breaks a requirement"};
    GString *note = g_string_new(kinds[grid->entries[entry].kind]);
    for (size_t axis = 0; axis < grid->axes->len; axis++) {
        const AxisValue at = value_grid_at(grid, entry, axis);
        if (at.approach != APPROACH_AT)
            g_string_append_printf(note, "%s%s just %s %s", note->len ? "; " : "",
                                   input_of(grid, axis)->name,
                                   at.approach == APPROACH_BELOW ? "under" : "over",
                                   number_plain(at.value, VALUE_DIGITS).text);
    }
    return g_string_free(note, note->len == 0);
}

void table_value_list(Tabular *list, const Variable *variable, double value)
{
    if (variable_is_discrete(variable))
        tabular_text(list, variable->levels[(size_t)value].name);
    else
        tabular_number(list, value, VALUE_DIGITS);
}

static void list_cell(Tabular *list, const ValueGrid *grid, size_t entry, const char *name)
{
    for (size_t axis = 0; axis < grid->axes->len; axis++)
        if (g_str_equal(input_of(grid, axis)->name, name)) {
            table_value_list(list, input_of(grid, axis), value_grid_at(grid, entry, axis).value);
            return;
        }
    const bool is_result = g_str_equal(grid->model->results->variable.name, name);
    tabular_number(list, is_result ? grid->entries[entry].value : NAN, VALUE_DIGITS);
}

Tabular *value_tables_list(const GPtrArray *grids)
{
    Tabular *list = tabular_new(NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t part = 0; part < grids->len; part++) {
        const Model *model = ((const ValueGrid *)grids->pdata[part])->model;
        for (size_t i = 0; i <= model->n_inputs; i++)
            if (!g_ptr_array_find_with_equal_func(names, model_variable(model, i)->name,
                                                  g_str_equal, NULL))
                g_ptr_array_add(names, model_variable(model, i)->name);
    }
    if (grids->len > 1)
        tabular_column(list, "model");
    for (size_t i = 0; i < names->len; i++)
        tabular_column(list, names->pdata[i]);
    tabular_column(list, "note");
    for (size_t part = 0; part < grids->len; part++) {
        const ValueGrid *grid = grids->pdata[part];
        for (size_t entry = 0; entry < grid->n_entries; entry++) {
            g_autofree char *note = note_of(grid, entry);
            if (grids->len > 1)
                tabular_text(list, grid->model->results->variable.name);
            for (size_t i = 0; i < names->len; i++)
                list_cell(list, grid, entry, names->pdata[i]);
            tabular_text(list, note);
        }
    }
    return list;
}

static json_t *entry_json(const ValueGrid *grid, size_t entry)
{
    json_t *inputs = json_object();
    for (size_t axis = 0; axis < grid->axes->len; axis++)
        json_object_set_new(
            inputs, input_of(grid, axis)->name,
            table_value_json(input_of(grid, axis), value_grid_at(grid, entry, axis).value));
    g_autofree char *note = note_of(grid, entry);
    return json_pack("{so so* ss*}", "inputs", inputs, "value",
                     json_real(grid->entries[entry].value), "note", note);
}

json_t *table_value_json(const Variable *variable, double value)
{
    if (!variable_is_discrete(variable))
        return json_real(number_round(value, VALUE_DIGITS));
    const Level *level = &variable->levels[(size_t)value];
    return variable->numeric_levels && number_parse(level->name, &value) ? json_real(value)
                                                                         : json_string(level->name);
}

json_t *value_tables_json(const GPtrArray *grids)
{
    json_t *results = json_array();
    for (size_t part = 0; part < grids->len; part++) {
        const ValueGrid *grid = grids->pdata[part];
        json_t *rows = json_array();
        for (size_t entry = 0; entry < grid->n_entries; entry++)
            json_array_append_new(rows, entry_json(grid, entry));
        json_t *error =
            isnan(grid->worst_error) ? NULL : json_real(number_round_up(grid->worst_error));
        json_array_append_new(
            results, json_pack("{ss so* so}", "name", grid->model->results->variable.name,
                               grid->relative ? "relative_error" : "error", error, "rows", rows));
    }
    return json_pack("{so}", "results", results);
}
