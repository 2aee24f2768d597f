#include "fit/data/frequency_weights.h"

#include <math.h>

/* With more tests than this, a fold's fit is hardly any closer to the whole one. */
enum { MOST_BATCHES = 100000 };

bool dataset_has_whole_weights(const Dataset *data)
{
    bool whole = data->weights;
    for (size_t row = 0; whole && row < data->n_rows; row++)
        whole = data->weights[row] == floor(data->weights[row]) && data->weights[row] <= G_MAXINT;
    return whole;
}

bool dataset_has_counts(const Dataset *data)
{
    return data->weights_count && dataset_has_whole_weights(data);
}

double dataset_test_variance(const Dataset *data)
{
    if (!data->weights || dataset_has_whole_weights(data))
        return 1;
    double total = 0;
    for (size_t row = 0; row < data->n_rows; row++)
        total += 1 / data->weights[row];
    return total / (double)data->n_rows;
}

size_t dataset_events(const Dataset *data)
{
    const double *happened = data->n_classes == 2 ? data->y : data->status;
    const bool counted = dataset_has_counts(data);
    double count = 0;
    for (size_t row = 0; happened && row < data->n_rows; row++)
        count += happened[row] * (counted ? data->weights[row] : 1);
    return (size_t)count;
}

/* Shares each row's weight among its batches. */
static Rows list_batches(double *weights, size_t first, size_t end, double size)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(size_t));
    for (size_t row = first; row < end; row++) {
        const double n_batches = ceil(weights[row] / size);
        weights[row] /= n_batches;
        for (size_t i = 0; i < (size_t)n_batches; i++)
            g_array_append_val(rows, row);
    }
    const size_t count = rows->len;
    return (Rows){(size_t *)g_array_free(rows, FALSE), count};
}

Dataset *dataset_list_tests(const Dataset *data)
{
    const size_t length = dataset_length(data);
    const double size = ceil(rows_weight(data, (Rows){NULL, length}) / MOST_BATCHES);
    g_autofree double *weights = g_memdup2(data->weights, length * sizeof *weights);
    Dataset *listed = g_memdup2(data, sizeof *data);
    listed->listed = list_batches(weights, 0, data->n_rows, size);
    listed->listed_test = list_batches(weights, data->n_rows, length, size);
    /* Batches keep their weights, as do a second table's rows that are no whole counts. */
    bool single = true;
    for (size_t row = 0; row < length; row++)
        single &= weights[row] == 1;
    listed->weights = single ? NULL : g_steal_pointer(&weights);
    return listed;
}

void listed_tests_free(Dataset *listed)
{
    if (!listed)
        return;
    g_free((size_t *)listed->listed.index);
    g_free((size_t *)listed->listed_test.index);
    g_free((double *)listed->weights);
    g_free(listed);
}
