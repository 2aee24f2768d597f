#include "numeric/sort.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { MOST_BITS = 11, FEW = 24 };

/* An integer that sorts as the number does. */
static inline guint64 key_of(double value)
{
    guint64 bits;
    memcpy(&bits, &value, sizeof bits);
    return bits ^ (-(bits >> 63) | (guint64)1 << 63);
}

static double value_of(guint64 key)
{
    const guint64 bits = key >> 63 ? key ^ (guint64)1 << 63 : ~key;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void sort_by_insertion(double *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        const double value = values[i];
        size_t j = i;
        for (; j > 0 && values[j - 1] > value; j--)
            values[j] = values[j - 1];
        values[j] = value;
    }
}

/* Buckets are even in the leading bits in which the keys differ or, since those would crowd values
 * of both signs into a few, even in the values. */
typedef struct {
    guint64 least;
    int shift;
    double low, scale; /* `scale` is 0 for keys */
} Buckets;

static inline size_t bucket_of(Buckets buckets, double value)
{
    return buckets.scale > 0 ? (size_t)(gint64)((value - buckets.low) * buckets.scale)
                             : (key_of(value) - buckets.least) >> buckets.shift;
}

/* A bucket sort. Runs of a few are left unsorted. */
static void sort_roughly(double *values, double *spare, size_t count)
{
    guint64 least = G_MAXUINT64, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = MIN(least, key_of(values[i]));
        most = MAX(most, key_of(values[i]));
    }
    if (least == most)
        return;
    const int bits = MIN((int)g_bit_storage(count), MOST_BITS);
    const double low = value_of(least), high = value_of(most);
    const double scale = low < 0 && high > 0 ? (1 << bits) / (high - low) : 0;
    const Buckets buckets = {least, MAX(64 - __builtin_clzll(most - least) - bits, 0), low,
                             isfinite(scale) ? scale : 0};
    const size_t n_buckets = bucket_of(buckets, high) + 1;

    g_autofree size_t *next = g_new0(size_t, n_buckets + 1);
    for (size_t i = 0; i < count; i++)
        next[bucket_of(buckets, values[i]) + 1]++;
    for (size_t b = 1; b < n_buckets; b++)
        next[b] += next[b - 1];
    for (size_t i = 0; i < count; i++)
        spare[next[bucket_of(buckets, values[i])]++] = values[i];
    memcpy(values, spare, count * sizeof *values);

    for (size_t b = 0, start = 0; b < n_buckets; start = next[b++])
        if (next[b] - start > FEW)
            sort_roughly(values + start, spare, next[b] - start);
}

void sort_doubles(double *values, size_t count)
{
    if (count > FEW) {
        g_autofree double *spare = g_new(double, count);
        sort_roughly(values, spare, count);
    }
    sort_by_insertion(values, count);
}

static int lower_key_first(const void *a, const void *b, void *offset)
{
    return sort_order(G_STRUCT_MEMBER(double, a, *(size_t *)offset),
                      G_STRUCT_MEMBER(double, b, *(size_t *)offset));
}

void sort_by_key(void *items, size_t count, size_t size, size_t offset)
{
    g_qsort_with_data(items, (int)count, size, lower_key_first, &offset);
}

static int lower_value_first(const void *a, const void *b, void *data)
{
    const double *values = data;
    return sort_order(values[*(const guint32 *)a], values[*(const guint32 *)b]);
}

/* Each value gives its last bits up to its place, so that one plain sort nearly orders both. The
 * runs that agree in all the other bits are then settled. */
guint32 *sort_places(const double *values, size_t count)
{
    const guint64 mask = ((guint64)1 << g_bit_storage(count)) - 1;
    g_autofree double *marked = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        const double value = CLAMP(values[i], -G_MAXDOUBLE, G_MAXDOUBLE) + 0.0;
        guint64 bits;
        memcpy(&bits, &value, sizeof bits);
        bits = (bits & ~mask) | (value < 0 ? mask - i : i);
        memcpy(&marked[i], &bits, sizeof bits);
    }
    sort_doubles(marked, count);
    guint32 *places = g_new(guint32, count);
    for (size_t start = 0, end = 0; start < count; start = end) {
        for (; end < count && (key_of(marked[end]) ^ key_of(marked[start])) <= mask; end++)
            places[end] = (guint32)(key_of(marked[end]) & mask);
        bool settled = true;
        for (size_t i = start + 1; i < end; i++)
            settled &= values[places[i - 1]] <= values[places[i]];
        if (!settled)
            g_qsort_with_data(places + start, (int)(end - start), sizeof *places, lower_value_first,
                              (void *)values);
    }
    return places;
}

/* Hoare's selection. */
double sort_select(double *values, size_t count, size_t place)
{
    const gssize wanted = (gssize)place;
    for (gssize low = 0, high = (gssize)count - 1; low < high;) {
        const double pivot = values[wanted];
        gssize i = low, j = high;
        while (i <= j) {
            while (values[i] < pivot)
                i++;
            while (values[j] > pivot)
                j--;
            if (i <= j) {
                const double value = values[i];
                values[i++] = values[j], values[j--] = value;
            }
        }
        low = j < wanted ? i : low, high = wanted < i ? j : high;
    }
    return values[place];
}

void sort_unique(GArray *values)
{
    double *x = (double *)values->data;
    if (values->len == 0)
        return;
    sort_doubles(x, values->len);
    guint kept = 1;
    for (guint i = 1; i < values->len; i++)
        if (x[i] - x[kept - 1] > 1e-14 * fabs(x[i]))
            x[kept++] = x[i];
    g_array_set_size(values, kept);
}

double sorted_quantile(const double *sorted, size_t count, double p)
{
    const double place = p * (double)(count - 1);
    const size_t below = (size_t)place;
    if (below + 1 >= count)
        return sorted[count - 1];
    return sorted[below] + (place - (double)below) * (sorted[below + 1] - sorted[below]);
}
