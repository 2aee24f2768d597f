#include "fit/data/dataset_read.h"

#include "base/arrays.h"
#include "fit/data/censoring_warnings.h"
#include "fit/data/dataset_read_private.h"
#include "fit/data/equation_columns.h"
#include "fit/data/row_clusters.h"

#include <math.h>

static const char *grouping_column(const FitOptions *model)
{
    return model->fold_column ? model->fold_column : model->group_column;
}

static bool finds_series(const FitOptions *model)
{
    return !model->independent && !model->group_column;
}

static bool heading_names_either(const char *name)
{
    return heading_names_series(name) || heading_names_status(name);
}

static bool read_tables(Dataset *data, const Expr *parsed, const char *const *others,
                        const Work *work, Notes *notes, GError **error)
{
    const Spec *spec = data->spec;
    g_autoptr(GPtrArray) used = expr_names(parsed);
    const char *weights = spec->model.weights;
    g_autoptr(Expr) weighing = weights ? expr_parse(weights, "", NULL) : NULL;
    if (weighing)
        g_ptr_array_extend_and_steal(used, expr_names(weighing));
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(used->len + 1, NULL, TRUE);
    for (size_t i = 0; i < used->len; i++)
        g_ptr_array_add(names, ((Expr *)used->pdata[i])->name);
    if (weights && !(weighing && weighing->kind == EXPR_NAME))
        g_ptr_array_add(names, (char *)weights);
    if (grouping_column(&spec->model))
        g_ptr_array_add(names, (char *)grouping_column(&spec->model));
    for (; others && *others; others++)
        g_ptr_array_add(names, (char *)*others);
    g_autoptr(GHashTable) where_units =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    const TableRequest request = {.names = (const char *const *)names->pdata,
                                  .all = formula_has_dot(parsed),
                                  .where_units = where_units,
                                  .series = spec->model.group_column,
                                  .also = finds_series(&spec->model) ? heading_names_either
                                                                     : heading_names_status};
    data->table = table_read(&spec->data, request, work, notes, error);
    if (!data->table || !spec->model.test_table)
        return data->table;
    /* A column that states no unit is in the chart's. */
    for (size_t i = 0; i <= spec->inputs->len; i++) {
        const SpecVariable *stated = i < spec->inputs->len ? spec->inputs->pdata[i] : spec->result;
        if (stated && stated->name && !g_hash_table_lookup(where_units, stated->name))
            g_hash_table_insert(where_units, g_strdup(stated->name), g_strdup(stated->unit));
    }
    /* What says where the first table lies in its file says nothing of the second. */
    const TableOptions second = {.file = spec->model.test_table,
                                 .encoding = spec->data.encoding,
                                 .missing = spec->data.missing,
                                 .real = spec->data.real,
                                 .where = spec->data.where,
                                 .decimal = spec->data.decimal,
                                 .level_case = spec->data.level_case,
                                 .keep_rows = g_strcmp0(spec->data.keep_rows, "all") ? NULL : "all",
                                 .secondary = true};
    data->test_table = table_read(&second, request, work, notes, error);
    return data->test_table;
}

static VariableReading *reading_at(const GArray *readings, size_t index)
{
    return &g_array_index(readings, VariableReading, index);
}

static void add_readings(GArray *readings, const Dataset *data, const Expr *factor)
{
    g_autoptr(GPtrArray) names = expr_names(factor);
    for (size_t n = 0; n < names->len; n++) {
        const char *name = ((const Expr *)names->pdata[n])->name;
        size_t i = 0;
        if (!table_find(data->table, name, &i, NULL))
            continue; /* pi */
        for (i = 0; i < readings->len && !g_str_equal(reading_at(readings, i)->name, name);)
            i++;
        if (i == readings->len)
            g_array_append_vals(
                readings, &(VariableReading){.name = name, .spec = spec_input(data->spec, name)},
                1);
        reading_at(readings, i)->as_levels |=
            expr_is_call(factor, "factor") && factor->args[0]->kind == EXPR_NAME;
    }
}

/* The outcome, then the features. */
static bool list_variables(GArray *readings, const Dataset *data, GError **error)
{
    const Expr *outcome = data->formula->outcome;
    add_readings(readings, data, outcome);
    if (readings->len != 1)
        return EXPR_FAIL(error, outcome,
                         "the outcome must be one column, or a function of one such as log(y)");
    reading_at(readings, 0)->spec = data->spec->result;
    g_autoptr(GPtrArray) factors = formula_used_factors(data->formula);
    for (size_t f = 0; f < factors->len; f++) {
        const Expr *factor = factors->pdata[f];
        if (expr_uses(factor, reading_at(readings, 0)->name))
            return EXPR_FAIL(error, factor,
                             "'%s' is the outcome, so it cannot be in a term; leave it out",
                             reading_at(readings, 0)->name);
        if (data->formula->status && expr_equal(factor, data->formula->status))
            return EXPR_FAIL(error, factor,
                             "this is the outcome's status, so it cannot be a term; leave it out");
        add_readings(readings, data, factor);
    }
    return true;
}

/* Adds the complete rows of one table to `kept`, and says which columns spoil the others. */
static size_t keep_complete(const GArray *readings, size_t which, const Table *table, GArray *kept,
                            bool weightless, Notes *notes)
{
    g_autoptr(GPtrArray) gapped = g_ptr_array_new();
    g_autoptr(GString) counts = g_string_new(NULL);
    for (size_t i = 0; i < readings->len; i++) {
        const Column *column = reading_at(readings, i)->columns[which];
        if (column->n_missing == 0)
            continue;
        g_ptr_array_add(gapped, column->values);
        g_string_append_printf(counts, "%s%s: %zu", counts->len ? ", " : "",
                               reading_at(readings, i)->name, column->n_missing);
    }
    const size_t n_rows = table_rows(table), before = kept->len;
    if (gapped->len == 0 && !reading_at(readings, 0)->columns[1])
        return n_rows;
    for (size_t row = 0; row < n_rows; row++) {
        bool complete = true;
        for (size_t i = 0; i < gapped->len; i++)
            complete &= !isnan(((const double *)gapped->pdata[i])[row]);
        if (complete)
            g_array_append_val(kept, row);
    }
    const size_t count = kept->len - before;
    if (count < n_rows)
        notes_add(notes, "%s: %zu of %zu rows %s left out for %smissing values (%s)",
                  table_title(table), n_rows - count, n_rows, n_rows - count == 1 ? "is" : "are",
                  weightless ? "a weight of 0 or " : "", counts->str);
    return count;
}

static bool choose_rows(Dataset *data, const GArray *readings, Notes *notes, GError **error)
{
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(size_t));
    data->n_rows = keep_complete(readings, 0, data->table, kept, data->n_weightless > 0, notes);
    data->n_dropped = table_rows(data->table) - data->n_rows;
    if (data->test_table)
        data->n_test_rows =
            keep_complete(readings, 1, data->test_table, kept, data->n_weightless > 0, notes);
    for (size_t row = 0, next = 0; data->n_dropped > 0 && row < table_rows(data->table); row++)
        if (next < data->n_rows && g_array_index(kept, size_t, next) == row)
            next++;
        else
            g_array_append_val(kept, row);
    data->table_rows = (size_t *)g_array_free(kept, kept->len == 0);
    if (data->n_rows < 2 || (data->test_table && data->n_test_rows == 0))
        return FAIL(error, ERROR_INPUT,
                    "%s: too few rows: %s has a value for every variable of the model; add rows, "
                    "or leave out the columns with gaps",
                    table_title(data->n_rows < 2 ? data->table : data->test_table),
                    data->n_rows == 1 ? "only one" : "none");
    return true;
}

/* Unless the table's columns are `needed` later, a long table is thus never held twice. */
static bool read_feature(VariableReading *reading, Dataset *data, Feature *feature, bool needed,
                         Notes *notes, GError **error)
{
    if (!reading_to_feature(reading, data, feature, notes, error))
        return false;
    if (!needed && feature->values != reading->columns[0]->values)
        table_release(data->table, reading->name);
    reading_clear(reading);
    return true;
}

static bool read_features(Dataset *data, const GArray *readings, bool needed, Notes *notes,
                          GError **error)
{
    if (!read_feature(reading_at(readings, 0), data, &data->outcome, needed, notes, error))
        return false;
    data->features = g_new0(Feature, readings->len);
    for (size_t i = 1; i < readings->len; i++) {
        VariableReading *reading = reading_at(readings, i);
        Feature *feature = &data->features[data->n_features++];
        if (!read_feature(reading, data, feature, needed, notes, error))
            return false;
        if (range_span(feature->variable.range) == 0 && !data->spec->equation.text)
            return FAIL(error, ERROR_INPUT,
                        "%s: '%s' is constant over the rows used, so its effect cannot be found; "
                        "leave it out of the model",
                        table_title(data->table), reading->name);
        const SpecVariable *given = reading->spec;
        feature->effect = given ? given->effect : EFFECT_ANY;
        feature->stated = given ? (Range){given->min, given->max} : (Range){NAN, NAN};
        feature->unit = given && given->unit ? given->unit : feature->variable.unit;
        feature_detect_flag(feature, data, given);
    }
    return true;
}

static bool read_groups(Dataset *data, const char *name, GError **error)
{
    g_autoptr(Column) column = table_factor(data->table, name, error);
    if (!column)
        return false;
    RowGroups *groups = data->options->fold_column ? &data->folds : &data->series;
    *groups = (RowGroups){.of_row = g_new(unsigned, data->n_rows), .column = g_strdup(name)};
    g_autofree unsigned *numbers = g_new0(unsigned, column->n_levels);
    for (size_t row = 0; row < data->n_rows; row++) {
        size_t table_row;
        dataset_origin(data, row, &table_row);
        if (isnan(column->values[table_row])) {
            g_autofree char *place = table_place(data->table, table_row, name);
            return FAIL(error, ERROR_INPUT, "%s: the row has no %s; fill the cell in", place,
                        data->options->fold_column ? "fold" : "group");
        }
        groups->of_row[row] = (unsigned)column->values[table_row];
        numbers[groups->of_row[row]] = 1;
    }
    for (size_t level = 0; level < column->n_levels; level++)
        if (numbers[level])
            numbers[level] = (unsigned)groups->count++;
    for (size_t row = 0; row < data->n_rows; row++)
        groups->of_row[row] = numbers[groups->of_row[row]];
    return true;
}

static VariableReading *append_reading(GArray *readings, const char *name)
{
    g_array_append_vals(readings, &(VariableReading){.name = name}, 1);
    return reading_at(readings, readings->len - 1);
}

/* The values of the last reading, which is then removed. */
static const double *take_last(GArray *readings, Dataset *data)
{
    const double *values = reading_values(reading_at(readings, readings->len - 1), data);
    g_array_remove_index(readings, readings->len - 1);
    return values;
}

static bool read_variables(Dataset *data, bool needed, Notes *notes, GError **error)
{
    g_autoptr(GArray) readings = ARRAY_OWNING(VariableReading, reading_clear);
    if (!list_variables(readings, data, error))
        return false;
    for (size_t i = 0; i < readings->len; i++)
        if (!dataset_convert(data, reading_at(readings, i)->name, notes, error) ||
            !reading_open(reading_at(readings, i), data, error))
            return false;
    const bool censored = data->formula->status, weighted = data->options->weights;
    if ((censored && !reading_open_status(append_reading(readings, "the status"), data, error)) ||
        (weighted && !reading_open_weights(append_reading(readings, "no weight"), data, error)) ||
        !choose_rows(data, readings, notes, error))
        return false;
    data->weights = weighted ? take_last(readings, data) : NULL;
    data->status = censored ? take_last(readings, data) : NULL;
    const char *grouping = grouping_column(data->options);
    return (!grouping || read_groups(data, grouping, error)) &&
           read_features(data, readings, needed, notes, error) && dataset_add_offset(data, error);
}

Dataset *dataset_read(const Spec *spec, const char *const *others, Penalty remedy, const Work *work,
                      Notes *notes, GError **error)
{
    g_autoptr(Dataset) data = g_new0(Dataset, 1);
    data->spec = spec;
    data->options = &spec->model;
    data->storage = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Expr) parsed = spec->equation.text ? equation_formula(spec, error)
                                                 : formula_parse(spec->model.formula.text,
                                                                 spec->model.formula.place, error);
    if (!parsed || !read_tables(data, parsed, others, work, notes, error))
        return NULL;
    data->formula = formula_for_table(parsed, data->table, spec, remedy, notes, error);
    if (!data->formula || !read_variables(data, others != NULL, notes, error))
        return NULL;
    for (; others && *others; others++)
        if (!dataset_convert(data, *others, notes, error))
            return NULL;
    if (finds_series(data->options))
        series_find(data);
    return g_steal_pointer(&data);
}
