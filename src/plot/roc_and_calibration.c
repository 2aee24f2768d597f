#include "plot/roc_and_calibration.h"

#include "numeric/distribution.h"
#include "numeric/sort.h"

#include <string.h>

/* Corners of a ROC curve that are closer than this cannot be told apart in print. */
#define FINEST_SHARE 5e-4
enum { LEAST_IN_GROUP = 20 };

Ranking ranking_new(const Forecast *forecast)
{
    g_autofree guint32 *places = sort_places(forecast->probability, forecast->count);
    Ranking ranking = {g_new(double, forecast->count),
                       g_malloc0_n(forecast->count + 1, sizeof *ranking.below), 0};
    for (const guint32 *row = places; row < places + forecast->count; row++) {
        const double level = forecast->probability[*row], happened = forecast->happened[*row];
        if (!isfinite(level + happened))
            continue;
        if (ranking.count == 0 || level > ranking.levels[ranking.count - 1]) {
            memcpy(ranking.below + ranking.count + 1, ranking.below + ranking.count,
                   sizeof *ranking.below);
            ranking.levels[ranking.count++] = level;
        }
        ranking.below[ranking.count][happened > 0] +=
            forecast->weights ? forecast->weights[*row] : 1;
    }
    return ranking;
}

void ranking_clear(Ranking *ranking)
{
    g_free(ranking->levels);
    g_free(ranking->below);
}

static double weight_below(const Ranking *ranking, size_t level)
{
    return ranking->below[level][0] + ranking->below[level][1];
}

double ranking_roc(const Ranking *ranking, GArray *false_shares, GArray *true_shares)
{
    const double *all = ranking->below[ranking->count];
    if (all[0] == 0 || all[1] == 0)
        return NAN;
    Point at = {1, 1}, drawn = {2, 2};
    double area = 0;
    for (size_t i = 1; i <= ranking->count; i++) {
        const Point next = {1 - ranking->below[i][0] / all[0], 1 - ranking->below[i][1] / all[1]};
        area += (at.x - next.x) * (at.y + next.y) / 2;
        if (point_distance(drawn, next) > FINEST_SHARE) {
            g_array_append_val(false_shares, at.x);
            g_array_append_val(true_shares, at.y);
            drawn = at;
        }
        at = next;
    }
    g_array_append_val(false_shares, at.x);
    g_array_append_val(true_shares, at.y);
    return area;
}

double ranking_net_benefit(const Ranking *ranking, double threshold)
{
    const double *all = ranking->below[ranking->count];
    const double *below = ranking->below[sorted_count_until(ranking->levels, ranking->count,
                                                            nextafter(threshold, -INFINITY))];
    return (all[1] - below[1] - (all[0] - below[0]) * threshold / (1 - threshold)) /
           (all[0] + all[1]);
}

static void add_group(Calibration *calibration, double rows, double events, double expected)
{
    const double share = events / rows;
    const Range interval = share_interval(share, rows);
    const size_t i = calibration->count++;
    calibration->predicted[i] = expected / rows;
    calibration->observed[i] = share;
    calibration->low[i] = interval.min;
    calibration->high[i] = interval.max;
}

Calibration ranking_calibration(const Ranking *ranking)
{
    const double total = weight_below(ranking, ranking->count);
    const double wanted = CLAMP(floor(total / LEAST_IN_GROUP), 2, MOST_GROUPS);
    Calibration calibration = {0};
    for (size_t group = 1, first = 0, end = 0; (double)group <= wanted; group++, first = end) {
        const double limit = (double)group < wanted ? floor(total * (double)group / wanted) : total;
        double expected = 0;
        for (; end < ranking->count && weight_below(ranking, end) < limit; end++)
            expected += ranking->levels[end] *
                        (weight_below(ranking, end + 1) - weight_below(ranking, end));
        if (end > first)
            add_group(&calibration, weight_below(ranking, end) - weight_below(ranking, first),
                      ranking->below[end][1] - ranking->below[first][1], expected);
    }
    return calibration;
}
