/* The standard figures of measured values. */
#include "plot/standard_figures.h"

static char *titled(const char *word, const char *markup)
{
    return markup ? g_strdup_printf("%s: %s", word, markup) : g_strdup(word);
}

Figure *figure_actual_predicted(const char *title, const char *markup, const double *actual,
                                const double *predicted, size_t count)
{
    g_autofree char *x_title = titled("Predicted", markup);
    g_autofree char *y_title = titled("Actual", markup);
    Plot *plot = plot_new(title, x_title, y_title, PLOT_DIAGONAL);
    plot_points(plot, (Series){0}, predicted, actual, count);
    return plot->figure;
}

Figure *figure_residuals(const char *title, const char *markup, const double *actual,
                         const double *predicted, size_t count)
{
    g_autofree double *residuals = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        residuals[i] = actual[i] - predicted[i];
    g_autofree char *x_title = titled("Predicted", markup);
    Plot *plot = plot_new(title, x_title, "Actual − predicted", PLOT_SQUARE);
    plot->level = 0;
    plot_points(plot, (Series){0}, predicted, residuals, count);
    return plot->figure;
}

Figure *figure_ratios(const char *markup, const double *values, const double *ratios, size_t count,
                      bool whole)
{
    Plot *plot = plot_new(NULL, markup, "Test ÷ predicted", PLOT_WIDE);
    plot->x.whole = whole;
    plot->level = 1;
    plot_points(plot, (Series){0}, values, ratios, count);
    return plot->figure;
}

Figure *figure_convergence(const char *title, const char *score_name, const Progress *curves,
                           size_t count)
{
    g_autofree char *y_title = score_name ? g_markup_escape_text(score_name, -1) : NULL;
    Plot *plot = plot_new(title, "Trials", y_title, PLOT_WIDE);
    plot->x.whole = true;
    for (size_t i = 0; i < count; i++)
        (curves[i].count > 1 ? plot_line : plot_points)(plot, curves[i].series, NULL,
                                                        curves[i].scores, curves[i].count);
    return plot->figure;
}

Figure *figure_histogram(const char *title, const char *markup, const double *values, size_t count)
{
    Plot *plot = plot_new(title, markup, "Rows", PLOT_WIDE);
    plot->bins = bins_count(values, count);
    plot->x.span = plot->bins.range;
    plot->x.whole = plot->bins.whole;
    plot->y.range = bins_heights(&plot->bins);
    plot->y.whole = true;
    return plot->figure;
}
