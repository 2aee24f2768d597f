/* The standard figures of probabilities. */
#include "plot/standard_figures.h"

/* Wider than 0 to 1 by a little, so that a curve along an edge is not lost in the frame. */
#define SHARES ((Range){-0.02, 1.02})
enum { THRESHOLDS = 200 };

Figure *figure_roc(const char *title, const Forecast *forecasts, size_t count)
{
    Plot *plot = plot_new(title, "1 − specificity", "Sensitivity", PLOT_DIAGONAL);
    plot->x.range = SHARES;
    for (size_t i = 0; i < count; i++) {
        g_auto(Ranking) ranking = ranking_new(&forecasts[i]);
        g_autoptr(GArray) x = g_array_new(FALSE, FALSE, sizeof(double));
        g_autoptr(GArray) y = g_array_new(FALSE, FALSE, sizeof(double));
        const double area = ranking_roc(&ranking, x, y);
        if (isnan(area))
            continue;
        plot_line(plot, forecasts[i].series, &g_array_index(x, double, 0),
                  &g_array_index(y, double, 0), x->len);
        plot_score(plot, "AUC", area);
    }
    return plot->figure;
}

void plot_calibration(Plot *plot, Series series, const Calibration *groups)
{
    const Series unnamed = {NULL, series.style, series.light};
    plot_intervals(plot, unnamed, groups->predicted, groups->low, groups->high, groups->count);
    plot_line(plot, series, groups->predicted, groups->observed, groups->count);
    plot_points(plot, unnamed, groups->predicted, groups->observed, groups->count);
}

Figure *figure_calibration(const char *title, const Forecast *forecasts, size_t count)
{
    Plot *plot = plot_new(title, "Predicted probability", "Observed share", PLOT_DIAGONAL);
    plot->x.range = SHARES;
    for (size_t i = 0; i < count; i++) {
        g_auto(Ranking) ranking = ranking_new(&forecasts[i]);
        const Calibration groups = ranking_calibration(&ranking);
        plot_calibration(plot, forecasts[i].series, &groups);
    }
    return plot->figure;
}

Figure *figure_corrected_calibration(const char *title, const double *predicted,
                                     const double *apparent, const double *corrected, size_t count)
{
    Plot *plot = plot_new(title, "Predicted probability", "Observed share", PLOT_DIAGONAL);
    plot->x.range = SHARES;
    plot_line(plot, (Series){"Bias-corrected", 0, false}, predicted, corrected, count);
    plot_line(plot, (Series){"In-sample", 1, false}, predicted, apparent, count);
    return plot->figure;
}

Figure *figure_decision(const char *title, const Forecast *forecasts, size_t count)
{
    Plot *plot = plot_new(title, "Threshold probability", "Net benefit", PLOT_SQUARE);
    plot->level = 0;
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        g_auto(Ranking) ranking = ranking_new(&forecasts[i]);
        const double prevalence = ranking_net_benefit(&ranking, 0);
        double thresholds[THRESHOLDS], benefits[THRESHOLDS], of_all[THRESHOLDS];
        for (size_t j = 0; j < THRESHOLDS; j++) {
            thresholds[j] = (double)j / THRESHOLDS;
            benefits[j] = ranking_net_benefit(&ranking, thresholds[j]);
            of_all[j] = 1 - (1 - prevalence) / (1 - thresholds[j]);
        }
        plot_line(plot, forecasts[i].series, thresholds, benefits, THRESHOLDS);
        const Series all = {count == 1       ? "Acting on all"
                            : i + 1 == count ? "Pale: acting on all"
                                             : NULL,
                            forecasts[i].series.style + (count == 1), true};
        plot_line(plot, all, thresholds, of_all, THRESHOLDS);
        most = fmax(most, prevalence);
    }
    plot->x.range = (Range){0, 1};
    plot->y.range = (Range){-0.15 * most, 1.05 * most};
    return plot->figure;
}
