/* What a row's response has besides its value: a status, a weight and an offset. */
#include "fit/data/dataset_read_private.h"

#include <math.h>

/* A new column: an expression of the table's columns. */
static Column *evaluate(const Table *table, const Expr *expr, GError **error)
{
    const Column column = {.values = table_evaluate(table, expr, NULL, 0, error),
                           .n_rows = table_rows(table)};
    return column.values ? COPY_OF(column) : NULL;
}

/* Checks the values of an expression, and puts them in the Dataset's terms. `seen` spans both
 * tables'. */
typedef bool Recode(Column *column, Range seen, const Table *table, const Expr *expr,
                    GError **error);

static bool open_expression(VariableReading *reading, const Dataset *data, const Expr *expr,
                            Recode *recode, GError **error)
{
    const Table *tables[] = {data->table, data->test_table};
    Range seen = RANGE_EMPTY;
    for (size_t which = 0; which < 2 && tables[which]; which++) {
        Column *column = evaluate(tables[which], expr, error);
        reading->columns[which] = reading->made[which] = column;
        if (!column)
            return false;
        for (size_t row = 0; row < column->n_rows; row++)
            if (isnan(column->values[row]))
                column->n_missing++;
            else
                seen = range_including(seen, column->values[row]);
    }
    return recode(reading->made[0], seen, data->table, expr, error) &&
           (!data->test_table || recode(reading->made[1], seen, data->test_table, expr, error));
}

static char *place_of(const Table *table, size_t row, const Expr *expr)
{
    return table_place(table, row, expr->kind == EXPR_NAME ? expr->name : NULL);
}

static bool check_weights(Column *column, Range seen G_GNUC_UNUSED, const Table *table,
                          const Expr *expr, GError **error)
{
    for (size_t row = 0; row < column->n_rows; row++) {
        const double weight = column->values[row];
        if (weight < 0 || isinf(weight)) {
            g_autofree char *place = place_of(table, row, expr);
            return FAIL(error, ERROR_INPUT,
                        "%s: the weight is %s; correct it, or leave the row out with --where",
                        place, weight < 0 ? "negative" : "infinite");
        }
    }
    return true;
}

/* As in R, a status that has a 2 is 1 for a stopped test and 2 for a failure. */
static bool recode_status(Column *column, Range seen, const Table *table, const Expr *expr,
                          GError **error)
{
    const double stopped = seen.min >= 1 && seen.max >= 2;
    for (size_t row = 0; row < column->n_rows; row++) {
        const double status = column->values[row] -= stopped;
        if (isnan(status) || status == 0 || status == 1)
            continue;
        g_autofree char *place = place_of(table, row, expr), *text = expr_text(expr);
        const Numeral cell = number_plain(status + stopped, 12);
        return FAIL(error, ERROR_INPUT,
                    "%s: the status is %s, but it must be 0 (stopped) or 1 (failed) in every row, "
                    "or else 1 or 2; correct the cell, or say which value is a failure, as in "
                    "Surv(time, %s == %s)",
                    place, cell.text, text, cell.text);
    }
    return true;
}

Expr *weights_parse(const Table *table, const char *text, GError **error)
{
    size_t index;
    return table_find(table, text, &index, NULL) ? expr_name(text)
                                                 : expr_parse(text, "weights", error);
}

bool reading_open_weights(VariableReading *reading, Dataset *data, GError **error)
{
    g_autoptr(Expr) expr = weights_parse(data->table, data->options->weights, error);
    if (!expr || !open_expression(reading, data, expr, check_weights, error))
        return false;
    for (size_t which = 0; which < 2 && reading->made[which]; which++) {
        Column *column = reading->made[which];
        for (size_t row = 0; row < column->n_rows; row++)
            if (column->values[row] == 0) {
                column->values[row] = NAN, column->n_missing++;
                data->n_weightless += which == 0;
            }
    }
    return true;
}

bool reading_open_status(VariableReading *reading, const Dataset *data, GError **error)
{
    return open_expression(reading, data, data->formula->status, recode_status, error);
}

bool dataset_add_offset(Dataset *data, GError **error)
{
    const GPtrArray *offsets = data->formula->offsets;
    if (offsets->len == 0)
        return true;
    g_autoptr(Expr) sum = NULL;
    for (size_t i = 0; i < offsets->len; i++)
        sum = expr_plus(sum, expr_ref(offsets->pdata[i]));
    g_autofree ExprSlot *slots = g_new(ExprSlot, data->n_features);
    g_autofree const double **columns = g_new(const double *, data->n_features);
    for (size_t i = 0; i < data->n_features; i++) {
        slots[i] = variable_slot(&data->features[i].variable, data->storage);
        columns[i] = data->features[i].values;
    }
    const ExprScope scope = {.slots = slots, .n_slots = data->n_features, .noun = "column"};
    g_autoptr(Program) program = expr_bind(sum, &scope, error);
    if (!program)
        return false;
    double *values = dataset_new_column(data);
    program_run_columns(program, columns, dataset_length(data), values);
    data->offset = values;
    return dataset_check_finite(data, sum, values, 0, dataset_length(data), error);
}
