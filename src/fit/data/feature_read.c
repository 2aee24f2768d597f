/* From a table's column to a Feature: its rows, and its levels in their order. */
#include "fit/data/dataset_read_private.h"

#include <math.h>
#include <stdint.h>

static const size_t NO_LEVEL = SIZE_MAX;

static bool lists_levels(const VariableReading *reading)
{
    return reading->spec && reading->spec->levels->len > 0;
}

static bool open_column(VariableReading *reading, size_t which, const Table *table, GError **error)
{
    if (reading->as_levels || lists_levels(reading) ||
        (which && column_is_text(reading->columns[0])))
        reading->columns[which] = reading->made[which] = table_factor(table, reading->name, error);
    else
        reading->columns[which] = which ? table_numbers(table, reading->name, error)
                                        : table_column(table, reading->name, error);
    return reading->columns[which];
}

bool reading_open(VariableReading *reading, const Dataset *data, GError **error)
{
    return open_column(reading, 0, data->table, error) &&
           (!data->test_table || open_column(reading, 1, data->test_table, error));
}

void reading_clear(VariableReading *reading)
{
    g_clear_pointer(&reading->made[0], column_free);
    g_clear_pointer(&reading->made[1], column_free);
}

static double *copy_rows(const VariableReading *reading, Dataset *data)
{
    double *values = dataset_new_column(data);
    const size_t length = dataset_length(data);
    const Rows rows = {data->table_rows, length + data->n_dropped};
    rows_gather(rows, 0, data->n_rows, reading->columns[0]->values, 0, values);
    if (data->test_table)
        rows_gather(rows, data->n_rows, data->n_test_rows, reading->columns[1]->values, 0,
                    values + data->n_rows);
    if (data->n_dropped > 0)
        rows_gather(rows, length, data->n_dropped, reading->columns[0]->values, 0, values + length);
    return values;
}

const double *reading_values(const VariableReading *reading, Dataset *data)
{
    return data->table_rows || reading->made[0] ? copy_rows(reading, data)
                                                : reading->columns[0]->values;
}

/* The column's level that a <level> stands for: by its name, or else by its value. */
static size_t find_listed(const Column *column, const SpecLevel *listed)
{
    size_t level;
    if (column_find_level(column, listed->name, &level) ||
        (!isnan(listed->value) &&
         column_find_level(column, number_exact(listed->value).text, &level)))
        return level;
    return NO_LEVEL;
}

static void add_level(Variable *variable, const char *name, const char *cell)
{
    double number = NAN;
    variable->numeric_levels &= number_parse(name, &number);
    if (!number_parse(cell, &number))
        number = NAN;
    variable->levels[variable->n_levels++] = (Level){g_strdup(name), g_strdup(name), number};
}

/* Gives the variable its levels, and gives the place among them of each of the column's. */
static size_t *choose_levels(const VariableReading *reading, const double *values, size_t n_rows,
                             bool keep_listed, Variable *variable, Notes *notes)
{
    const Column *column = reading->columns[0];
    g_autofree bool *used = g_new0(bool, column->n_levels);
    for (size_t row = 0; row < n_rows; row++)
        used[(size_t)values[row]] = true;
    size_t *places = g_new(size_t, column->n_levels);
    for (size_t level = 0; level < column->n_levels; level++)
        places[level] = NO_LEVEL;

    const GPtrArray *listed = lists_levels(reading) ? reading->spec->levels : NULL;
    const size_t count = listed ? listed->len : column->n_levels;
    variable->levels = g_new(Level, count);
    variable->numeric_levels = true;
    for (size_t i = 0; i < count; i++) {
        const SpecLevel *given = listed ? listed->pdata[i] : NULL;
        const size_t level = given ? find_listed(column, given) : i;
        if (level != NO_LEVEL && used[level] && places[level] == NO_LEVEL) {
            places[level] = variable->n_levels;
            add_level(variable, given ? given->name : column->levels[i], column->levels[level]);
        } else if (given && keep_listed) {
            add_level(variable, given->name, given->name);
        } else if (given) {
            notes_warn(notes, "no row has the level '%s' of '%s', so it is left out", given->name,
                       reading->name);
        }
    }
    variable->range = (Range){0, (double)variable->n_levels - 1};
    return places;
}

static bool fail_level(const VariableReading *reading, const Dataset *data, size_t row,
                       const char *level, GError **error)
{
    g_autofree char *place = dataset_place(data, row, reading->name);
    if (row < data->n_rows)
        return FAIL(error, ERROR_INPUT,
                    "%s: '%s' is not among the levels listed at %s; correct the cell, or add a "
                    "<level> for it",
                    place, level, reading->spec->place);
    return FAIL(error, ERROR_INPUT,
                "%s: '%s' is not among the levels that are fitted; correct the cell, or take the "
                "row out",
                place, level);
}

static bool recode(const VariableReading *reading, const Dataset *data, const size_t *places,
                   double *values, GError **error)
{
    for (size_t row = 0; row < dataset_length(data); row++) {
        size_t level = (size_t)values[row];
        const char *name = reading->columns[row >= data->n_rows]->levels[level];
        if ((row >= data->n_rows && !column_find_level(reading->columns[0], name, &level)) ||
            places[level] == NO_LEVEL)
            return fail_level(reading, data, row, name, error);
        values[row] = (double)places[level];
    }
    return true;
}

bool reading_to_feature(const VariableReading *reading, Dataset *data, Feature *feature,
                        Notes *notes, GError **error)
{
    const Column *column = reading->columns[0];
    Variable *variable = &feature->variable;
    variable->name = g_strdup(reading->name);
    variable->unit = g_strdup(column->unit);
    if (!g_str_equal(reading->name, column->name))
        variable->label = g_strdup(column->name);
    if (column_is_text(column)) {
        double *values = copy_rows(reading, data);
        feature->values = values;
        /* A typed equation gives a result for a level that was never tested. */
        const bool keep_listed = data->spec->equation.text;
        g_autofree size_t *places =
            choose_levels(reading, values, data->n_rows, keep_listed, variable, notes);
        return recode(reading, data, places, values, error);
    }
    feature->values = reading_values(reading, data);
    Range range = RANGE_EMPTY;
    for (size_t row = 0; row < data->n_rows; row++)
        range = range_including(range, feature->values[row]);
    variable->range = range;
    return true;
}

void feature_detect_flag(Feature *feature, const Dataset *data, const SpecVariable *spec)
{
    Variable *variable = &feature->variable;
    if (variable_is_discrete(variable) || variable->range.min != 0 || variable->range.max != 1 ||
        (spec && (fabs(spec->min) > 0 || fabs(spec->max - 1) > 0)))
        return;
    for (size_t row = 0; row < dataset_length(data); row++)
        if (feature->values[row] * (1 - feature->values[row]) != 0)
            return;
    variable->levels = g_new(Level, 2);
    variable->numeric_levels = true;
    add_level(variable, "0", "0");
    add_level(variable, "1", "1");
}
