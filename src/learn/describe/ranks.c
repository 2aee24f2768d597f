#include "learn/describe/ranks.h"

#include "numeric/sort.h"

#include <math.h>

enum { MOST_BINS = 100 };

static Ranks *ranks_allocate(size_t n_rows)
{
    Ranks *ranking = g_new0(Ranks, 1);
    ranking->order = g_new(guint32, n_rows);
    ranking->starts = g_new(guint32, n_rows + 1);
    ranking->groups = g_new(guint32, n_rows);
    return ranking;
}

void ranks_free(Ranks *ranking)
{
    g_free(ranking->order);
    g_free(ranking->starts);
    g_free(ranking->groups);
    g_free(ranking);
}

Ranks *ranks_new(const double *values, size_t n_rows)
{
    Ranks *ranking = ranks_allocate(n_rows);
    g_autofree double *sorted = g_new(double, n_rows);
    for (size_t row = 0; row < n_rows; row++)
        if (!isnan(values[row]))
            sorted[ranking->count++] = values[row];
    sort_doubles(sorted, ranking->count);
    for (guint32 i = 0; i < ranking->count; i++)
        if (i == 0 || sorted[i] != sorted[ranking->n_groups - 1]) {
            sorted[ranking->n_groups] = sorted[i];
            ranking->starts[ranking->n_groups++] = i;
        }
    ranking->starts[ranking->n_groups] = (guint32)ranking->count;

    for (size_t row = 0; row < n_rows; row++)
        ranking->groups[row] =
            isnan(values[row])
                ? NO_GROUP
                : (guint32)sorted_count_until(sorted, ranking->n_groups, values[row]) - 1;
    g_autofree guint32 *next =
        g_memdup2(ranking->starts, (ranking->n_groups + 1) * sizeof(guint32));
    for (guint32 row = 0; row < n_rows; row++)
        if (ranking->groups[row] != NO_GROUP)
            ranking->order[next[ranking->groups[row]]++] = row;
    return ranking;
}

Ranks *ranks_restrict(const Ranks *ranking, const Ranks *other, size_t n_rows)
{
    Ranks *part = ranks_allocate(n_rows);
    for (size_t row = 0; row < n_rows; row++)
        part->groups[row] = NO_GROUP;
    for (size_t group = 0; group < ranking->n_groups; group++) {
        const size_t start = part->count;
        for (size_t i = ranking->starts[group]; i < ranking->starts[group + 1]; i++) {
            const guint32 row = ranking->order[i];
            if (other->groups[row] == NO_GROUP)
                continue;
            part->order[part->count++] = row;
            part->groups[row] = (guint32)part->n_groups;
        }
        if (part->count > start)
            part->starts[part->n_groups++] = (guint32)start;
    }
    part->starts[part->n_groups] = (guint32)part->count;
    return part;
}

/* Twice the distance of a group's mean rank from the middle. */
static double centred_rank(const Ranks *ranking, size_t group)
{
    return (double)ranking->starts[group] + ranking->starts[group + 1] - (double)ranking->count;
}

double ranks_spearman(const Ranks *x, const Ranks *y, size_t n_rows)
{
    double xy = 0, xx = 0, yy = 0;
    for (size_t row = 0; row < n_rows; row++) {
        if (x->groups[row] == NO_GROUP)
            continue;
        const double a = centred_rank(x, x->groups[row]), b = centred_rank(y, y->groups[row]);
        xy += a * b;
        xx += a * a;
        yy += b * b;
    }
    return xy / sqrt(xx * yy);
}

/* A group of equal x, as the rows are met in rising order of y. */
typedef struct {
    gint32 balance; /* its rows met, less those still to come */
    gint32 size;
} Tie;

/* Chatterjee (2021): ξ = 1 − n Σ|r(i+1) − r(i)| / (2 Σ l(n − l)), with the rows in order of x, and
 * r and l the counts of y values at most and at least the row's own.
 *
 * The size − 1 steps within a tie, and the step between two neighbouring ties, each join a random
 * pair of rows. Summed over such pairs, |a − b| adds a row's r for each partner below it and takes
 * it off for each above, so one pass in order of y gives the mean. */
double ranks_chatterjee(const Ranks *x, const Ranks *y)
{
    if (x->n_groups < 2 || y->n_groups < 2)
        return NAN;
    g_autofree Tie *ties = g_new(Tie, x->n_groups + 2);
    ties[0] = ties[x->n_groups + 1] = (Tie){0, 1}; /* neighbours for the ends, which add nothing */
    for (size_t group = 0; group < x->n_groups; group++) {
        const gint32 size = (gint32)(x->starts[group + 1] - x->starts[group]);
        ties[group + 1] = (Tie){-size, size};
    }
    g_autofree guint32 *places = g_new(guint32, y->count);
    for (size_t i = 0; i < y->count; i++)
        places[i] = x->groups[y->order[i]] + 1;
    const double n = (double)x->count;
    double spread = 0, steps = 0;
    for (size_t group = 0; group < y->n_groups; group++) {
        const guint32 start = y->starts[group], end = y->starts[group + 1];
        spread += (end - start) * (n - start) * start;
        for (size_t i = start; i < end; i++) {
            Tie *tie = ties + places[i];
            const double between =
                (double)tie[-1].balance / tie[-1].size + (double)tie[1].balance / tie[1].size;
            steps += end * (between + 2.0 * (tie->balance + 1)) / tie->size;
            tie->balance += 2;
        }
    }
    return 1 - n * steps / (2 * spread);
}

/* The bin of each group. Equal values share one, and few values get one each. */
static guint8 *bin_groups(const Ranks *ranking, size_t n_bins)
{
    guint8 *bins = g_new(guint8, ranking->n_groups);
    const double scale = (double)n_bins / (2 * (double)ranking->count);
    for (size_t group = 0; group < ranking->n_groups; group++)
        bins[group] =
            ranking->n_groups <= n_bins
                ? (guint8)group
                : (guint8)((ranking->starts[group] + ranking->starts[group + 1] - 0.5) * scale);
    return bins;
}

static double entropy(const guint32 *counts, size_t n_counts, double n)
{
    double sum = -0.5 / n;
    for (size_t i = 0; i < n_counts; i++)
        if (counts[i] > 0)
            sum += (counts[i] * log(n / counts[i]) + 0.5) / n;
    return sum;
}

double ranks_information(const Ranks *x, const Ranks *y, size_t n_rows)
{
    if (x->n_groups < 2 || y->n_groups < 2)
        return NAN;
    const double n = (double)x->count;
    const size_t n_bins = (size_t)CLAMP(round(cbrt(n)), 2, MOST_BINS);
    g_autofree guint8 *x_bins = bin_groups(x, n_bins);
    g_autofree guint8 *y_bins = bin_groups(y, n_bins);
    g_autofree guint32 *joint = g_new0(guint32, n_bins * n_bins);
    for (size_t row = 0; row < n_rows; row++)
        if (x->groups[row] != NO_GROUP)
            joint[x_bins[x->groups[row]] * n_bins + y_bins[y->groups[row]]]++;
    guint32 x_counts[MOST_BINS] = {0}, y_counts[MOST_BINS] = {0};
    for (size_t i = 0; i < n_bins; i++)
        for (size_t j = 0; j < n_bins; j++) {
            x_counts[i] += joint[i * n_bins + j];
            y_counts[j] += joint[i * n_bins + j];
        }
    return fmax(0, entropy(x_counts, n_bins, n) + entropy(y_counts, n_bins, n) -
                       entropy(joint, n_bins * n_bins, n));
}
