/* The pair plot: a triangle of small scatter plots, with a histogram and a name ending each row. */
#include "numeric/rng.h"
#include "plot/axis.h"
#include "plot/category_axis.h"
#include "plot/histogram_bins.h"
#include "plot/legend.h"
#include "plot/standard_figures.h"

#define LEAST_PITCH_MM 12.0
#define WIDEST_PITCH_MM 45.0
#define LEVEL_LABELS_MM 24.0 /* in a narrower panel, the labels along the bottom are turned */
#define NAMES_MM 30.0
#define AXES_MM 10.0
#define PANEL_GAP_MM 1.0

/* The markers of all the panels together. A much larger table is sampled evenly. */
enum { MOST_MARKERS = 40000, LEAST_ROWS = 300, MOST_ROWS = 2000 };

typedef struct {
    char *remark;
    char **names, **group_names;
    size_t n_columns, n_rows, n_groups;
    HistogramBins *bins; /* of all the rows of each column */
    double *sample;      /* [column × n_rows + row], with the groups as one more column */
} Pairs;

static PlotAxis column_axis(const Pairs *pairs, const Theme *theme, size_t column, AxisEdge edge,
                            double side_mm)
{
    const HistogramBins *bins = &pairs->bins[column];
    return axis_graduate(theme, edge, axis_range_around(bins->range), bins->whole, side_mm);
}

static void paint_panel(const Pairs *pairs, const Theme *theme, Page *page, Box box, size_t row,
                        size_t column)
{
    Frame frame = {box, axis_range_around(pairs->bins[column].range),
                   axis_range_around(pairs->bins[row].range)};
    if (row == column) {
        frame.y = bins_heights(&pairs->bins[row]);
        bins_paint(&pairs->bins[row], theme, page, &frame);
    }
    const double *x = pairs->sample + column * pairs->n_rows,
                 *y = pairs->sample + row * pairs->n_rows;
    const double *groups = pairs->sample + pairs->n_columns * pairs->n_rows;
    /* In the order of the rows, so that no group is painted over all the others. */
    for (size_t i = 0; row != column && i < pairs->n_rows; i++)
        if (isfinite(x[i] + y[i] + groups[i]))
            paint_marker(page, theme, (Series){.style = (size_t)groups[i]},
                         frame_place(&frame, x[i], y[i]), CLAMP(box_width(box) / 80, 0.2, 0.4));
    paint_outline(page, box, (Pen){0.12, theme->muted, DASH_SOLID});
}

static void draw_legend(const Pairs *pairs, const Theme *theme, Page *page, double left)
{
    g_autofree LegendEntry *entries = g_new0(LegendEntry, pairs->n_groups + 1);
    for (size_t i = 0; i < pairs->n_groups; i++)
        entries[i] = (LegendEntry){{pairs->group_names[i], i, false}, .has_marker = true};
    entries[pairs->n_groups].series.name = pairs->remark;
    legend_draw(theme, entries, pairs->n_groups + (pairs->remark != NULL), page, left);
}

/* Gives the depth of the labels along the bottom. */
static double paint_triangle(const Pairs *pairs, const Theme *theme, Page *page, Box first)
{
    const double side_mm = box_width(first), pitch_mm = side_mm + PANEL_GAP_MM;
    double depth_mm = 0;
    for (size_t row = 0; row < pairs->n_columns; row++)
        for (size_t column = 0; column <= row; column++) {
            const Box box =
                box_moved(first, (Point){pitch_mm * (double)column, pitch_mm * (double)row});
            paint_panel(pairs, theme, page, box, row, column);
            if (column == 0 && row > 0) {
                g_auto(PlotAxis) axis = column_axis(pairs, theme, row, EDGE_LEFT, side_mm);
                axis_draw(&axis, theme, page, box, box);
            }
            if (row + 1 == pairs->n_columns) {
                const AxisEdge edge = side_mm < LEVEL_LABELS_MM ? EDGE_BOTTOM_TURNED : EDGE_BOTTOM;
                g_auto(PlotAxis) axis = column_axis(pairs, theme, column, edge, side_mm);
                axis_draw(&axis, theme, page, box, box);
                depth_mm = fmax(depth_mm, axis.depth_mm);
            }
        }
    return depth_mm;
}

/* Gives each column's name with its power of ten, and the depth of the labels on the left. No
 * shorter axis has wider labels than the longest. */
static double measure_axes(const Pairs *pairs, const Theme *theme, char **names)
{
    double depth_mm = 0;
    for (size_t i = 0; i < pairs->n_columns; i++) {
        g_auto(PlotAxis) axis = column_axis(pairs, theme, i, EDGE_LEFT, WIDEST_PITCH_MM);
        depth_mm = fmax(depth_mm, axis.depth_mm);
        names[i] = g_strconcat(pairs->names[i], axis.exponent ? ", ×" : NULL,
                               number_typeset_power(axis.exponent).text, NULL);
    }
    return depth_mm;
}

static void pairs_draw(const void *data, const Theme *theme, Page *page)
{
    const Pairs *pairs = data;
    const double count = (double)MAX(pairs->n_columns, 1);
    g_auto(GStrv) texts = g_new0(char *, pairs->n_columns + 1);
    const double left = measure_axes(pairs, theme, texts), top = page->height_mm + PANEL_GAP_MM;
    g_auto(NameList) names = name_list_new(theme, texts, NAMES_MM, ALIGN_LEFT, false);
    double pitch_mm = WIDEST_PITCH_MM;
    for (size_t i = 0; i < pairs->n_columns; i++)
        pitch_mm = fmin(pitch_mm, (page->width_mm - left - block_run(names.blocks->pdata[i])) /
                                      (double)(i + 1));
    if (pitch_mm < names.height_mm) {
        pitch_mm = names.height_mm;
        page->width_mm = fmax(page->width_mm, left + count * pitch_mm + names.width_mm);
    }

    const Box first = {left, top, left + pitch_mm - PANEL_GAP_MM, top + pitch_mm - PANEL_GAP_MM};
    page->height_mm = top + count * pitch_mm + paint_triangle(pairs, theme, page, first);
    name_list_paint(&names, theme, page, (Point){left + pitch_mm, box_centre(first).y},
                    (Point){pitch_mm, pitch_mm}, (Point){0, 0.5});
    draw_legend(pairs, theme, page, left);
}

Figure *figure_pairs(const char *title, const PairData *data)
{
    const size_t n_columns = data->n_columns, n_groups = data->groups ? data->n_groups : 0;
    const size_t most = CLAMP(2 * (size_t)MOST_MARKERS / MAX(n_columns * (n_columns - 1), 1),
                              LEAST_ROWS, MOST_ROWS);
    const size_t n_rows = data->n_rows <= most + most / 2 ? data->n_rows : most;
    Pairs *pairs = g_new(Pairs, 1);
    Figure *figure = figure_new(title, pairs_draw, pairs, g_free,
                                AXES_MM + NAMES_MM + LEAST_PITCH_MM * (double)n_columns);
    *pairs = (Pairs){.names = figure_keep_names(figure, data->names, n_columns),
                     .group_names = figure_keep_names(figure, data->group_names, n_groups),
                     .n_columns = n_columns,
                     .n_rows = n_rows,
                     .n_groups = n_groups,
                     .bins = figure_keep(figure, g_new(HistogramBins, n_columns)),
                     .sample = figure_keep(figure, g_new0(double, (n_columns + 1) * n_rows + 1))};
    if (n_rows < data->n_rows)
        pairs->remark = figure_keep(
            figure, g_strdup_printf("%zu of %zu rows are marked.", n_rows, data->n_rows));
    for (size_t column = 0; column < n_columns; column++)
        pairs->bins[column] = bins_count(data->columns[column], data->n_rows);
    /* One row at random from each even stretch, so that no rhythm in the table is picked up. */
    g_autoptr(Rng) random = rng_new(0, 0);
    for (size_t i = 0; i < n_rows; i++) {
        const size_t from = i * data->n_rows / n_rows, to = (i + 1) * data->n_rows / n_rows;
        const size_t row = from + rng_below(random, to - from);
        for (size_t column = 0; column < n_columns + (n_groups > 0); column++)
            pairs->sample[column * n_rows + i] =
                (column < n_columns ? data->columns[column] : data->groups)[row];
    }
    return figure;
}
