/* Sorting numbers. */
#pragma once

#include <glib.h>

/* What a comparison function gives for two keys, to sort them into rising order. */
static inline int sort_order(double a, double b)
{
    return (a > b) - (a < b);
}

/* Sorts structures into the rising order of a field that is a double. Equal ones keep theirs. */
#define SORT_BY(Type, field, items, count)       \
    sort_by_key(items, count, sizeof(Type),      \
                _Generic((Type){0}.field, double \
                         : offsetof(Type, field)))
#define ARRAY_SORT_BY(Type, field, array) SORT_BY(Type, field, (array)->data, (array)->len)
void sort_by_key(void *items, size_t count, size_t size, size_t offset);

/* Into rising order, several times as fast as qsort. No value may be NaN. */
void sort_doubles(double *values, size_t count);

/* The places of the values in rising order; equal values keep theirs. Free it with g_free. */
guint32 *sort_places(const double *values, size_t count);

/* The value that a sort would put at `place`. It leaves none greater before it, and none less
 * after.
 */
double sort_select(double *values, size_t count, size_t place);

/* Sorts an array of doubles, and keeps one of any that differ only by rounding. */
void sort_unique(GArray *values);

/* The value at the fraction `p` of the way through sorted values, as R's quantile() gives it. */
double sorted_quantile(const double *sorted, size_t count, double p);

/* How many of the sorted values are at most `limit`. It has no branch to mispredict. */
static inline size_t sorted_count_until(const double *sorted, size_t count, double limit)
{
    size_t low = 0;
    for (; count > 1; count -= count / 2)
        low += sorted[low + count / 2] <= limit ? count / 2 : 0;
    return low + (count > 0 && sorted[low] <= limit);
}
