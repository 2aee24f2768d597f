/* A level bar for each of some names. */
#include "plot/axis.h"
#include "plot/category_axis.h"
#include "plot/standard_figures.h"

#define LEAST_WIDTH_MM 50.0
#define NAMES_SHARE 0.4 /* of the width, at most */
#define BAR_SHARE 0.66  /* of a row */

typedef struct {
    char *value_markup;
    char **names;
    double *values, *spreads;
    size_t count;
} Bars;

static double spread_of(const Bars *bars, size_t index)
{
    return bars->spreads && isfinite(bars->spreads[index]) ? bars->spreads[index] : 0;
}

static Range bars_range(const Bars *bars, bool *whole)
{
    Range span = {0, 0};
    *whole = true;
    for (size_t i = 0; i < bars->count; i++) {
        const double value = bars->values[i], spread = spread_of(bars, i);
        span = range_over(span, (const double[]){value - spread, value + spread}, 2);
        *whole = *whole && value == floor(value);
    }
    const Range range = axis_range_around(span);
    return (Range){span.min < 0 ? range.min : 0, range.max};
}

static void paint_bars(const Bars *bars, const Theme *theme, Page *page, const Frame *frame)
{
    for (size_t i = 0; i < bars->count; i++) {
        const double y = -(double)i - 0.5, value = bars->values[i], spread = spread_of(bars, i);
        if (!isfinite(value))
            continue;
        paint_bar(page, theme,
                  box_around(frame_place(frame, 0, y - BAR_SHARE / 2),
                             frame_place(frame, value, y + BAR_SHARE / 2)));
        if (spread > 0)
            page_line(page, frame_place(frame, value - spread, y),
                      frame_place(frame, value + spread, y), (Pen){0.3, theme->ink, DASH_SOLID});
    }
}

static void bars_draw(const void *data, const Theme *theme, Page *page)
{
    const Bars *bars = data;
    const double width_mm = page->width_mm;
    g_auto(NameList) names =
        name_list_new(theme, bars->names, NAMES_SHARE * width_mm, ALIGN_RIGHT, false);
    const double row_mm = fmax(names.height_mm, 2) + FIGURE_GAP_MM;
    const double rows = (double)MAX(bars->count, 1), top = page->height_mm + FIGURE_GAP_MM / 2;
    const Box box = {names.width_mm + FIGURE_GAP_MM, top, width_mm - FIGURE_GAP_MM,
                     top + rows * row_mm};
    bool whole;
    const Range range = bars_range(bars, &whole);
    g_auto(PlotAxis) axis = axis_graduate(theme, EDGE_BOTTOM, range, whole, box_width(box));
    g_autoptr(Block) axis_name = axis_title(&axis, theme, bars->value_markup, box_width(box));

    page->height_mm = box.bottom + axis.depth_mm + block_rise(axis_name);
    axis_draw_guides(&axis, theme, page, box);
    paint_bars(bars, theme, page, &(Frame){box, range, {-rows, 0}});
    paint_outline(page, box, frame_pen(theme));
    axis_draw(&axis, theme, page, box, (Box){0, 0, width_mm, page->height_mm});
    name_list_paint(&names, theme, page, (Point){names.width_mm, top + row_mm / 2},
                    (Point){0, row_mm}, (Point){1, 0.5});
    paint_block(page, axis_name, (Point){box_centre(box).x, page->height_mm - FIGURE_GAP_MM / 2},
                (Point){0.5, 1}, theme->ink);
}

Figure *figure_bars(const char *title, const char *value_name, const char *const *names,
                    const double *values, const double *spreads, size_t count)
{
    Bars *bars = g_new(Bars, 1);
    Figure *figure = figure_new(title, bars_draw, bars, g_free, LEAST_WIDTH_MM);
    *bars = (Bars){figure_keep(figure, value_name ? g_markup_escape_text(value_name, -1) : NULL),
                   figure_keep_names(figure, names, count),
                   figure_keep(figure, g_memdup2(values, count * sizeof *values)),
                   figure_keep(figure, g_memdup2(spreads, count * sizeof *spreads)), count};
    return figure;
}
