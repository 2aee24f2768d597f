#include "numeric/survival_statistics.h"

#include "numeric/distribution.h"
#include "numeric/sort.h"

#include <math.h>
#include <string.h>

enum { ROWS_AHEAD = 8 };

static double weight_of(Censored sample, size_t i)
{
    return sample.weights ? sample.weights[i] : 1;
}

Survivors kaplan_meier(Censored sample, double limit)
{
    g_autofree guint32 *places = sort_places(sample.values, sample.count);
    double at_risk = 0, failed = 0, share = 1, variance = 0, beyond = 0;
    for (size_t i = sample.count; i-- > 0;) {
        const size_t row = places[i];
        at_risk += weight_of(sample, row);
        beyond = sample.values[row] >= limit ? at_risk : beyond;
        failed += sample.values[row] > limit ? 0 : sample.status[row] * weight_of(sample, row);
        if (failed == 0 || (i > 0 && sample.values[places[i - 1]] == sample.values[row]))
            continue;
        share *= 1 - failed / at_risk;
        variance += failed / (at_risk * (at_risk - failed));
        failed = 0;
    }
    if (share > 0 && beyond == 0)
        return (Survivors){NAN, {NAN, NAN}};
    const double n_rows = share == 1   ? beyond
                          : share == 0 ? at_risk
                                       : (1 - share) / (share * variance);
    return (Survivors){share, share_interval(share, n_rows)};
}

/* A row, with a key that rises with its value. A failure is known to be less than exactly the rows
 * that have a greater key. */
typedef struct {
    guint32 key : 31, failed : 1;
} Rank;

/* In a loop of its own, the reads of a long column overlap. */
static double *in_order(const double *column, const guint32 *places, size_t count)
{
    double *values = g_new0(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = column[places[i]];
    return values;
}

/* The stopped rows between two failures share a key. Gives the count of keys. */
static size_t rank_values(Censored sample, Rank *ranks)
{
    g_autofree guint32 *places = sort_places(sample.values, sample.count);
    g_autofree double *values = in_order(sample.values, places, sample.count);
    g_autofree double *status = in_order(sample.status, places, sample.count);
    guint32 key = 1;
    for (size_t first = 0, end = 0; first < sample.count; first = end) {
        bool any = false;
        for (; end < sample.count && values[end] == values[first]; end++)
            any |= status[end] != 0;
        key += 2 * any;
        for (size_t i = first; i < end; i++) {
            const bool failed = status[i] != 0;
            ranks[places[i]] = (Rank){(key - failed) & G_MAXINT32, failed};
        }
    }
    return key + 1;
}

/* A Fenwick tree, of the weight at each key. */
static void tree_add(double *tree, size_t key, double weight)
{
    for (; key > 0; key &= key - 1)
        tree[key] += weight;
}

static double tree_above(const double *tree, size_t size, size_t key)
{
    double total = 0;
    for (key++; key < size; key += key & -key)
        total += tree[key];
    return total;
}

double concordance(Censored sample, const double *scores, double *n_pairs)
{
    g_autofree Rank *ranks = g_new(Rank, sample.count);
    const size_t size = rank_values(sample, ranks);
    g_autofree double *tree = g_new0(double, size);
    for (size_t i = 0; i < sample.count; i++)
        tree[ranks[i].key - 1] += weight_of(sample, i);
    for (size_t key = size - 1; key-- > 0;)
        tree[key] += tree[key + 1];
    *n_pairs = 0;
    for (size_t i = 0; i < sample.count; i++)
        *n_pairs += ranks[i].failed * weight_of(sample, i) * tree[ranks[i].key];
    memset(tree, 0, size * sizeof *tree);

    /* From the highest score down. Rows that tie are counted before they join the tree, and after.
     */
    g_autofree guint32 *places = sort_places(scores, sample.count);
    g_autofree double *sorted = in_order(scores, places, sample.count);
    g_autofree Rank *by_score = g_new(Rank, sample.count);
    for (size_t i = 0; i < sample.count; i++)
        by_score[i] = ranks[places[i]];
    double twice_right = 0;
    for (size_t end = sample.count, first = end - 1; end > 0; end = first--) {
        while (first > 0 && sorted[first - 1] == sorted[end - 1])
            first--;
        __builtin_prefetch(tree + by_score[first - MIN(first, ROWS_AHEAD)].key);
        const bool alone = first + 1 == end;
        for (int pass = 0; pass < 2 - alone; pass++) {
            for (size_t i = first; i < end; i++)
                if (by_score[i].failed)
                    twice_right += (1 + alone) * weight_of(sample, places[i]) *
                                   tree_above(tree, size, by_score[i].key);
            for (size_t i = first; pass == 0 && i < end; i++)
                tree_add(tree, by_score[i].key, weight_of(sample, places[i]));
        }
    }
    return *n_pairs > 0 ? twice_right / (2 * *n_pairs) : NAN;
}
