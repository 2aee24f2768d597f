#include "fit/data/dataset.h"

#include <math.h>

enum { MOST_SAMPLED_ROWS = 2000 };

void rows_gather(Rows rows, size_t first, size_t count, const double *restrict column,
                 double centre, double *restrict values)
{
    /* Blocks of many columns in turn defeat the processor's own prefetching. */
    enum { CACHE_LINE = 8 };
    const size_t ahead = first + 2 * count <= rows.count ? count : 0;
    if (rows.index) {
        for (size_t i = 0; i < count; i++) {
            __builtin_prefetch(column + rows.index[first + ahead + i]);
            values[i] = column[rows.index[first + i]] - centre;
        }
        return;
    }
    size_t i = 0;
    for (column += first; i + CACHE_LINE <= count; i += CACHE_LINE) {
        __builtin_prefetch(column + ahead + i);
        for (size_t k = 0; k < CACHE_LINE; k++)
            values[i + k] = column[i + k] - centre;
    }
    for (; i < count; i++)
        values[i] = column[i] - centre;
}

size_t dataset_failures(const Dataset *data)
{
    size_t count = 0;
    for (size_t row = 0; data->status && row < data->n_rows; row++)
        count += data->status[row] != 0;
    return count;
}

double rows_weight(const Dataset *data, Rows rows)
{
    if (!data->weights)
        return (double)rows.count;
    double total = 0;
    for (size_t i = 0; i < rows.count; i++)
        total += data->weights[rows_at(rows, i)];
    return total;
}

Variable dataset_stated_outcome(const Dataset *data)
{
    Variable outcome = data->outcome.variable;
    const SpecVariable *stated = data->spec->result;
    if (stated) {
        outcome.label = stated->label ? stated->label : outcome.label;
        outcome.unit = stated->unit ? stated->unit : outcome.unit;
        outcome.symbol = stated->symbol ? stated->symbol : outcome.symbol;
    }
    return outcome;
}

const Table *dataset_origin(const Dataset *data, size_t row, size_t *table_row)
{
    *table_row = data->table_rows ? data->table_rows[row] : row;
    return row < data->n_rows || row >= dataset_length(data) ? data->table : data->test_table;
}

char *dataset_place(const Dataset *data, size_t row, const char *column)
{
    size_t table_row;
    const Table *table = dataset_origin(data, row, &table_row);
    return table_place(table, table_row, column);
}

double *dataset_new_column(Dataset *data)
{
    double *values = g_new(double, dataset_length(data) + data->n_dropped);
    g_ptr_array_add(data->storage, values);
    return values;
}

static const Feature *feature_named(const Dataset *data, const char *name)
{
    for (size_t i = 0; i < data->n_features; i++)
        if (g_str_equal(data->features[i].variable.name, name))
            return &data->features[i];
    return g_str_equal(data->outcome.variable.name, name) ? &data->outcome : NULL;
}

bool dataset_check_finite(const Dataset *data, const Expr *expr, const double *values, size_t first,
                          size_t count, GError **error)
{
    size_t i = 0;
    while (i < count && isfinite(values[i]))
        i++;
    if (i == count)
        return true;
    g_autoptr(GString) where = g_string_new(NULL);
    g_autoptr(GPtrArray) names = expr_names(expr);
    for (size_t n = 0; n < names->len; n++) {
        const Feature *feature = feature_named(data, ((const Expr *)names->pdata[n])->name);
        if (feature && !variable_is_discrete(&feature->variable))
            g_string_append_printf(where, "%s%s = %s", where->len ? " and " : " where ",
                                   feature->variable.name,
                                   number_plain(feature->values[first + i], 12).text);
    }
    g_autofree char *place = dataset_place(data, first + i, NULL), *text = expr_text(expr);
    return FAIL(error, ERROR_INPUT,
                "%s: '%s' has no value%s; shift the variable, as in log(x + 1), use another "
                "function, or leave such rows out with --where",
                place, text, where->str);
}

bool dataset_uses_column(const Dataset *data, size_t index)
{
    for (size_t i = 0, own; i <= data->n_features; i++) {
        const Feature *feature = i < data->n_features ? &data->features[i] : &data->outcome;
        if (table_find(data->table, feature->variable.name, &own, NULL) && own == index)
            return true;
    }
    return false;
}

OwnRows rows_thinned(Rows rows, size_t most)
{
    const size_t count = MIN(rows.count, most), stride = rows.count / MAX(count, 1);
    size_t *index = g_new(size_t, count);
    for (size_t i = 0; i < count; i++)
        index[i] = rows_at(rows, i * rows.count / count + (i * 2654435761U >> 16) % stride);
    return (Rows){index, count};
}

OwnRows rows_sample(const Dataset *data)
{
    return rows_thinned(dataset_rows(data), MOST_SAMPLED_ROWS);
}

void groups_clear(RowGroups *groups)
{
    g_free(groups->of_row);
    g_free(groups->column);
    g_strfreev(groups->inputs);
}

void dataset_free(Dataset *data)
{
    if (!data)
        return;
    for (size_t i = 0; i < data->n_features; i++)
        variable_clear(&data->features[i].variable);
    g_free(data->features);
    variable_clear(&data->outcome.variable);
    g_strfreev(data->classes);
    link_clear(&data->link);
    function_unref(data->equation);
    formula_free(data->formula);
    g_free(data->table_rows);
    groups_clear(&data->series);
    groups_clear(&data->folds);
    g_ptr_array_unref(data->storage);
    g_clear_pointer(&data->table, table_free);
    g_clear_pointer(&data->test_table, table_free);
    g_free(data);
}
