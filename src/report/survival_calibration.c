#include "report/survival_calibration.h"

#include "fit/model/fitted_model.h"
#include "numeric/sort.h"
#include "plot/standard_figures.h"

#include <math.h>

enum { USUAL_GROUP_ROWS = 40, LEAST_GROUPS = 3 };

/* `places` are among `rows`. A group in which no test went on to the time is left out. */
static void add_group(Calibration *groups, const Dataset *data, Rows rows, const double *chances,
                      const guint32 *places, size_t count, double time)
{
    g_autofree size_t *index = g_new(size_t, count);
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        index[i] = rows_at(rows, places[i]);
        total += dataset_weight(data, index[i]) * chances[places[i]];
    }
    const Rows own = {index, count};
    g_autoptr(GPtrArray) storage = g_ptr_array_new_with_free_func(g_free);
    const Survivors seen = kaplan_meier(censored_rows(data, own, storage), time);
    if (isnan(seen.share))
        return;
    const size_t g = groups->count++;
    groups->predicted[g] = total / rows_weight(data, own), groups->observed[g] = seen.share;
    groups->low[g] = seen.interval.min, groups->high[g] = seen.interval.max;
}

/* Equal chances stay together. */
static Calibration groups_at(const Dataset *data, Rows rows, const double *predicted, size_t time)
{
    g_autofree double *chances = g_new(double, rows.count);
    for (size_t i = 0; i < rows.count; i++)
        chances[i] = predicted[i * dataset_width(data) + 1 + time];
    g_autofree guint32 *places = sort_places(chances, rows.count);
    const double total = rows_weight(data, rows);
    const double wanted = CLAMP(floor(total / USUAL_GROUP_ROWS), LEAST_GROUPS, MOST_GROUPS);
    Calibration groups = {0};
    double passed = 0;
    for (size_t g = 1, first = 0, end = 0; (double)g <= wanted; g++, first = end) {
        const double limit = (double)g < wanted ? floor(total * (double)g / wanted) : INFINITY;
        while (end < rows.count &&
               (passed < limit || (end > 0 && chances[places[end]] == chances[places[end - 1]])))
            passed += dataset_weight(data, rows_at(rows, places[end++]));
        if (end > first)
            add_group(&groups, data, rows, chances, places + first, end - first, data->times[time]);
    }
    return groups;
}

Figure *lasting_calibration_figure(const char *title, const Dataset *data, Rows rows,
                                   const double *predicted)
{
    Plot *plot =
        plot_new(title, "Predicted chance of lasting", "Kaplan–Meier estimate", PLOT_DIAGONAL);
    plot->x.range = (Range){0, 1};
    for (size_t k = 0; k < data->n_times; k++) {
        const Calibration groups = groups_at(data, rows, predicted, k);
        g_autofree char *name = lasting_label(data, k);
        plot_calibration(plot, (Series){.name = name, .style = k}, &groups);
    }
    return plot->figure;
}
