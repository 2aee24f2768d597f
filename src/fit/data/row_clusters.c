#include "fit/data/row_clusters.h"

#include "fit/data/identifier_columns.h"
#include "numeric/arithmetic.h"

#include <math.h>
#include <string.h>

enum { LEAST_SERIES = 5, LEAST_PAIRS = 10 };
/* The inputs of a long table are chosen on runs of neighbouring rows, where twins mostly lie. */
enum { RUNS = 20, RUN_ROWS = 100 };
/* The search starts from two of so many inputs. */
enum { MOST_PAIRED = 24 };

/* How many times as often as by chance rows must agree. A factorial design has 1. */
static const double LEAST_EXCESS = 4;

/* Of rows grouped by a key. */
typedef struct {
    size_t n_rows, n_groups, n_alone, largest;
    double pairs; /* of rows in one group */
} Tally;

static guint64 key_with(guint64 key, double value)
{
    value += 0.0; /* -0 is 0 */
    guint64 bits;
    memcpy(&bits, &value, sizeof bits);
    key ^= bits;
    for (int round = 0; round < 2; round++)
        key = (key ^ (key >> 32U)) * 0x9E3779B97F4A7C15U + 1;
    return key;
}

/* Groups `rows` by their `keys` and a column; either may be NULL. `groups`, unless NULL, receives
 * each row's, numbered as they are met. */
static Tally tally_of(Rows rows, const guint64 *keys, const double *column, unsigned *groups)
{
    const unsigned bits = g_bit_storage(rows.count) + 1;
    const size_t mask = ((size_t)1 << bits) - 1;
    g_autofree unsigned *slots = g_new0(unsigned, mask + 1); /* a group, from 1 */
    g_autofree unsigned *sizes = g_new0(unsigned, rows.count + 1);
    g_autofree guint64 *seen = g_new(guint64, rows.count + 1);
    Tally tally = {.n_rows = rows.count};
    for (size_t i = 0; i < rows.count; i++) {
        const guint64 key = key_with(keys ? keys[i] : 0, column ? column[rows_at(rows, i)] : 0);
        size_t slot = key >> (64 - bits);
        while (slots[slot] && seen[slots[slot]] != key)
            slot = (slot + 1) & mask;
        if (!slots[slot])
            seen[slots[slot] = (unsigned)++tally.n_groups] = key;
        const size_t before = sizes[slots[slot]]++;
        tally.pairs += (double)before;
        tally.n_alone = tally.n_alone + (before == 0) - (before == 1);
        tally.largest = MAX(tally.largest, before + 1);
        if (groups)
            groups[i] = slots[slot] - 1;
    }
    return tally;
}

/* The logarithm of the chance that two rows are in one group. */
static double log_agreement(Tally tally)
{
    return log(2 * tally.pairs / ((double)tally.n_rows * ((double)tally.n_rows - 1)));
}

static bool could_be_series(Tally tally)
{
    return tally.n_groups >= LEAST_SERIES && 2 * tally.n_alone <= tally.n_rows &&
           2 * tally.largest <= tally.n_rows;
}

bool heading_names_series(const char *name)
{
    static const char SOURCES[] =
        "series source reference ref author authors researcher "
        "researchers investigator investigators paper publication study "
        "programme program campaign lab laboratory centre center "
        "hospital batch mix mixture subject patient participant animal cluster id";
    size_t n_words;
    const size_t count = heading_count_listed(name, SOURCES, &n_words);
    return count > 0 &&
           count + heading_count_listed(name, "# no nr num number name code test data", &n_words) ==
               n_words;
}

/* The column's value for each row, where a blank continues the series above it. */
static double *sources_new(const Dataset *data, size_t index)
{
    const Column *column = table_column_at(data->table, index, NULL);
    g_autoptr(Column) levels =
        column ? NULL : table_factor(data->table, table_name(data->table, index), NULL);
    column = column ? column : levels;
    if (!column || column->unit)
        return NULL;
    double *sources = g_new(double, data->n_rows), last = INFINITY;
    for (size_t row = 0, next = 0, table_row; row < data->n_rows; row++) {
        for (dataset_origin(data, row, &table_row); next <= table_row; next++)
            last = isnan(column->values[next]) ? last : column->values[next];
        sources[row] = last;
    }
    return sources;
}

/* Of several columns, the one with the fewest series: a laboratory rather than its mixes. */
static void find_by_column(Dataset *data)
{
    for (size_t index = 0; index < table_width(data->table); index++) {
        const char *name = table_name(data->table, index);
        g_autofree double *sources =
            (heading_names_series(name) || table_numbers_runs(data->table, index)) &&
                    !dataset_uses_column(data, index)
                ? sources_new(data, index)
                : NULL;
        if (!sources)
            continue;
        g_autofree unsigned *groups = g_new(unsigned, data->n_rows);
        const Tally tally = tally_of(dataset_rows(data), NULL, sources, groups);
        if (!could_be_series(tally) ||
            (data->series.of_row && tally.n_groups >= data->series.count))
            continue;
        groups_clear(&data->series);
        data->series = (RowGroups){g_steal_pointer(&groups), tally.n_groups, g_strdup(name), NULL};
    }
}

/* A numeric input that rows might repeat. */
typedef struct {
    const Feature *feature;
    double log_agreement;
} Repeatable;

/* Some inputs taken together. */
typedef struct {
    Rows rows;
    guint64 *keys;     /* of each row */
    double log_chance; /* that two rows would agree in them all, were the inputs unrelated */
} SharedInputs;

static void share_input(SharedInputs *shared, Repeatable input)
{
    for (size_t i = 0; i < shared->rows.count; i++)
        shared->keys[i] =
            key_with(shared->keys[i], input.feature->values[rows_at(shared->rows, i)]);
    shared->log_chance += input.log_agreement;
}

/* The evidence for series, with one more input: the squared count of rows that repeat an earlier
 * one, times the logarithm of how much oftener than by chance rows agree. Gives the best of
 * `inputs`, or 0. */
static double best_addition(const SharedInputs *shared, const Repeatable *inputs, size_t count,
                            size_t *best)
{
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        const Tally tally = tally_of(shared->rows, shared->keys, inputs[i].feature->values, NULL);
        const double evidence =
            square((double)(tally.n_rows - tally.n_groups)) *
            (log_agreement(tally) - shared->log_chance - inputs[i].log_agreement);
        if (tally.pairs >= LEAST_PAIRS && evidence > most)
            most = evidence, *best = i;
    }
    return most;
}

static void swap_inputs(Repeatable *a, Repeatable *b)
{
    const Repeatable first = *a;
    *a = *b, *b = first;
}

/* Takes inputs in turn, each time the one that gives most evidence, and moves them to the front.
 * Gives how many of them, `least` or more, had most; 0 if none had any. */
static size_t choose_inputs(Rows rows, Repeatable *inputs, size_t count, size_t least)
{
    g_autofree guint64 *keys = g_new0(guint64, rows.count);
    const size_t n_paired = MIN(count, MOST_PAIRED);
    size_t first = 0, next = 0, chosen = 0;
    double most = 0;
    for (size_t i = 0; i + 1 < n_paired; i++) {
        SharedInputs alone = {rows, keys, 0};
        share_input(&alone, inputs[i]);
        const double evidence = best_addition(&alone, inputs + i + 1, n_paired - i - 1, &next);
        if (evidence > most)
            most = evidence, first = i;
        memset(keys, 0, rows.count * sizeof *keys);
    }
    swap_inputs(inputs, inputs + first);
    SharedInputs shared = {rows, keys, 0};
    most = 0;
    for (size_t taken = 1; taken < count; taken++) {
        share_input(&shared, inputs[taken - 1]);
        const double evidence = best_addition(&shared, inputs + taken, count - taken, &next);
        if (evidence == 0)
            break;
        swap_inputs(inputs + taken, inputs + taken + next);
        if (taken + 1 >= least && evidence > most)
            most = evidence, chosen = taken + 1;
    }
    return chosen;
}

/* Whether the rows agree in all of `inputs` far oftener than by chance. */
static bool repeat_together(Rows rows, const Repeatable *inputs, size_t count, unsigned *groups,
                            Tally *tally)
{
    g_autofree guint64 *keys = g_new0(guint64, rows.count);
    SharedInputs shared = {rows, keys, 0};
    for (size_t i = 0; i < count; i++) {
        const Feature *feature = inputs[i].feature;
        share_input(&shared, (Repeatable){feature, log_agreement(tally_of(rows, NULL,
                                                                          feature->values, NULL))});
    }
    *tally = tally_of(rows, keys, NULL, groups);
    return log_agreement(*tally) - shared.log_chance >= log(LEAST_EXCESS);
}

static int in_model_order(const void *a, const void *b)
{
    const Feature *first = ((const Repeatable *)a)->feature;
    const Feature *second = ((const Repeatable *)b)->feature;
    return (first > second) - (first < second);
}

static void find_by_inputs(Dataset *data)
{
    size_t index[RUNS * RUN_ROWS];
    const bool sampled = data->n_rows > G_N_ELEMENTS(index);
    for (size_t i = 0; sampled && i < G_N_ELEMENTS(index); i++)
        index[i] = i / RUN_ROWS * data->n_rows / RUNS + i % RUN_ROWS;
    const Rows sample = sampled ? (Rows){index, G_N_ELEMENTS(index)} : dataset_rows(data);

    g_autofree Repeatable *inputs = g_new(Repeatable, data->n_features + 1);
    size_t n_numeric = 0, count = 0;
    for (const Feature *input = data->features; input < data->features + data->n_features;
         input++) {
        if (variable_is_discrete(&input->variable))
            continue;
        n_numeric++;
        const Tally tally = tally_of(sample, NULL, input->values, NULL);
        if (tally.pairs >= LEAST_PAIRS)
            inputs[count++] = (Repeatable){input, log_agreement(tally)};
    }
    count = count < 2 ? 0 : choose_inputs(sample, inputs, count, (n_numeric + 1) / 2);
    Tally tally;
    if (count == 0 || !repeat_together(sample, inputs, count, NULL, &tally))
        return;
    g_autofree unsigned *groups = g_new(unsigned, data->n_rows);
    if (!repeat_together(dataset_rows(data), inputs, count, groups, &tally) ||
        !could_be_series(tally))
        return;
    qsort(inputs, count, sizeof *inputs, in_model_order);
    char **names = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++)
        names[i] = g_strdup(inputs[i].feature->variable.name);
    data->series = (RowGroups){g_steal_pointer(&groups), tally.n_groups, NULL, names};
}

void series_find(Dataset *data)
{
    find_by_column(data);
    if (!data->series.of_row)
        find_by_inputs(data);
}

double series_design_effect(const RowGroups *series, Rows rows, const double *errors)
{
    g_autofree double *totals = g_new0(double, series->count);
    double mean = 0, squares = 0, between = 0;
    for (size_t i = 0; i < rows.count; i++)
        mean += errors[i] / (double)rows.count;
    for (size_t i = 0; series->of_row && i < rows.count; i++) {
        totals[series->of_row[rows_at(rows, i)]] += errors[i] - mean;
        squares += square(errors[i] - mean);
    }
    for (size_t g = 0; g < series->count; g++)
        between += square(totals[g]);
    return fmax(between / squares, 1);
}
