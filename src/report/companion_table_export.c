/* The companion tables as programs read them: variables and levels go by their names. */
#include "base/translated_phrases.h"
#include "report/companion_table_numbers.h"
#include "report/companion_tables.h"
#include "report/value_tables.h"

/* A list has the columns that it needs, and no others. */
typedef struct {
    Tabular *tabular;
    const char *letter; /* NULL unless there are several models */
    bool has_when;
} List;

static void start_line(const List *list, const char *role, const char *name, const char *when)
{
    if (list->letter)
        tabular_text(list->tabular, list->letter);
    tabular_text(list->tabular, role);
    tabular_text(list->tabular, name);
    if (list->has_when)
        tabular_text(list->tabular, when);
}

/* "smoke=1, age=20", as a case gives them. */
static char *when_text(const Model *model, const TermTable *table, size_t column)
{
    GString *when = g_string_new(NULL);
    for (size_t axis = 1; axis < table->n_axes; axis++) {
        const Variable *partner = &model->inputs[table->inputs[axis]];
        const double value = term_table_value(table, axis, 0, column);
        const Numeral number = number_plain(value, COMPANION_DIGITS);
        g_string_append_printf(when, "%s%s=%s", axis > 1 ? ", " : "", partner->name,
                               variable_is_discrete(partner) ? partner->levels[(size_t)value].name
                                                             : number.text);
    }
    return g_string_free(when, FALSE);
}

static void list_term(const List *list, const Companion *companion, const TermTable *table)
{
    const Variable *input = &companion->model->inputs[table->inputs[0]];
    for (size_t column = 0; column < table->n_columns; column++) {
        g_autofree char *when = when_text(companion->model, table, column);
        for (size_t row = 0; row < table->n_rows; row++) {
            const double value = term_table_value(table, 0, row, column);
            start_line(list, "input", input->name, when);
            table_value_list(list->tabular, input, value);
            tabular_fixed(list->tabular, table->points[column * table->n_rows + row],
                          companion->decimals);
        }
    }
}

static void list_stretches(const List *list, const char *role, const Companion *companion,
                           const GArray *stretches)
{
    for (size_t i = 0; i < 2 * (size_t)stretches->len; i++) {
        const NamedTotals *stretch = &g_array_index(stretches, NamedTotals, i / 2);
        start_line(list, role, stretch->name, NULL);
        tabular_text(list->tabular, i % 2 ? "to" : "from");
        tabular_fixed(list->tabular, i % 2 ? stretch->totals.max : stretch->totals.min,
                      companion->decimals);
    }
}

static void list_companion(const List *list, const Companion *companion)
{
    const Model *model = companion->model;
    for (size_t i = 0; i < model->n_terms; i++)
        list_term(list, companion, &companion->terms[i]);
    for (size_t i = 0; i < model->n_results; i++)
        for (size_t j = 0; j < companion->results[i].rows->len; j++) {
            const ResultRow *row = &g_array_index(companion->results[i].rows, ResultRow, j);
            start_line(list, "result", model->results[i].variable.name, NULL);
            tabular_number(list->tabular, row->value, COMPANION_DIGITS);
            tabular_number(list->tabular, row->total, COMPANION_DIGITS);
        }
    list_stretches(list, "class", companion, companion->classes);
    list_stretches(list, "band", companion, companion->bands);
}

/* NULL for the only one. */
static const char *subject_name(const Tables *tables, size_t index)
{
    const Companion *companion = tables->points->pdata[index];
    return tables->points->len == 1 ? NULL
           : tables->paired         ? companion_letter(index)
                                    : companion->model->results->variable.name;
}

Tabular *tables_list(const Tables *tables)
{
    if (tables->grids->len > 0)
        return value_tables_list(tables->grids);
    const GPtrArray *companions = tables->points;
    List list = {.tabular = tabular_new(NULL)};
    for (size_t i = 0; i < companions->len; i++)
        list.has_when |= model_has_partners(((const Companion *)companions->pdata[i])->model);
    if (companions->len > 1)
        tabular_column(list.tabular, "model");
    tabular_columns(list.tabular, "role", "name", list.has_when ? "when" : NULL, NULL);
    tabular_columns(list.tabular, "value", "points", NULL);
    for (size_t i = 0; i < companions->len; i++) {
        list.letter = subject_name(tables, i);
        list_companion(&list, companions->pdata[i]);
    }
    return list.tabular;
}

/* Adds an entry to the array `key` of `tables`, and gives it. */
static json_t *add_entry(json_t *tables, const char *key, const char *name, const char *letter)
{
    if (!json_object_get(tables, key))
        json_object_set_new(tables, key, json_array());
    json_t *entry = json_pack("{ss ss*}", "name", name, "model", letter);
    json_array_append_new(json_object_get(tables, key), entry);
    return entry;
}

static void add_column(json_t *entry, const Model *model, const TermTable *table, size_t column)
{
    if (table->n_axes > 1)
        json_object_set_new(entry, "when", json_object());
    for (size_t axis = 1; axis < table->n_axes; axis++) {
        const Variable *partner = &model->inputs[table->inputs[axis]];
        json_object_set_new(json_object_get(entry, "when"), partner->name,
                            table_value_json(partner, term_table_value(table, axis, 0, column)));
    }
    json_t *rows = json_array();
    for (size_t row = 0; row < table->n_rows; row++) {
        json_t *value = table_value_json(&model->inputs[table->inputs[0]],
                                         term_table_value(table, 0, row, column));
        json_array_append_new(rows, json_pack("{so sf}", "value", value, "points",
                                              table->points[column * table->n_rows + row]));
    }
    json_object_set_new(entry, "rows", rows);
}

static void add_stretches(json_t *tables, const char *key, const GArray *stretches,
                          const char *letter)
{
    for (size_t i = 0; i < stretches->len; i++) {
        const NamedTotals *stretch = &g_array_index(stretches, NamedTotals, i);
        json_t *entry = add_entry(tables, key, stretch->name, letter);
        json_object_set_new(entry, "from", json_real(stretch->totals.min));
        json_object_set_new(entry, "to", json_real(stretch->totals.max));
    }
}

static void add_companion(json_t *tables, const Companion *companion, const char *letter)
{
    const Model *model = companion->model;
    for (size_t i = 0; i < model->n_terms; i++) {
        const TermTable *table = &companion->terms[i];
        for (size_t column = 0; column < table->n_columns; column++)
            add_column(add_entry(tables, "inputs", model->inputs[table->inputs[0]].name, letter),
                       model, table, column);
    }
    for (size_t i = 0; i < model->n_results; i++) {
        json_t *rows = json_array();
        for (size_t j = 0; j < companion->results[i].rows->len; j++) {
            const ResultRow *row = &g_array_index(companion->results[i].rows, ResultRow, j);
            json_array_append_new(rows,
                                  json_pack("{sf sf}", "total", row->total, "value", row->value));
        }
        json_t *entry = add_entry(tables, "results", model->results[i].variable.name, letter);
        json_object_set_new(entry, companion->results[i].in_steps ? "error_in_points" : "error",
                            json_real(number_round(companion->results[i].error, 3)));
        json_object_set_new(entry, "rows", rows);
    }
    add_stretches(tables, "classes", companion->classes, letter);
    add_stretches(tables, "bands", companion->bands, letter);
}

json_t *tables_json(const Tables *tables)
{
    if (tables->grids->len > 0)
        return value_tables_json(tables->grids);
    json_t *object = json_object();
    for (size_t i = 0; i < tables->points->len; i++)
        add_companion(object, tables->points->pdata[i], subject_name(tables, i));
    if (tables->paired)
        json_object_set_new(object, "verdict", json_string(phrase_word("key.verdict")));
    return object;
}
