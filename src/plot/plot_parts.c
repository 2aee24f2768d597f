#include "plot/plot_parts.h"

#define FRAME_MM 0.16
#define CURVE_MM 0.38
#define LIGHT_CURVE_MM 0.2
#define FINEST_MM 0.04 /* a curve's points are no closer */
#define DENSITY_CELL_MM 0.8

Point frame_place(const Frame *frame, double x, double y)
{
    return (Point){
        frame->box.left + (x - frame->x.min) / range_span(frame->x) * box_width(frame->box),
        frame->box.bottom - (y - frame->y.min) / range_span(frame->y) * box_height(frame->box)};
}

Pen frame_pen(const Theme *theme)
{
    return (Pen){FRAME_MM, theme->ink, DASH_SOLID};
}

void paint_outline(Page *page, Box box, Pen pen)
{
    const Point corners[] = {{box.left, box.top},    {box.right, box.top}, {box.right, box.bottom},
                             {box.left, box.bottom}, {box.left, box.top},  {box.right, box.top}};
    page_polyline(page, corners, G_N_ELEMENTS(corners), pen);
}

Pen series_pen(const Theme *theme, Series series)
{
    Pen pen = theme_series_pen(theme, series.style);
    pen.width_mm = series.light ? LIGHT_CURVE_MM : CURVE_MM;
    pen.colour = colour_thinned(pen.colour, series.light ? 0.55 : 1);
    return pen;
}

Colour shade_colour(const Theme *theme)
{
    return theme_series_pen(theme, 0).colour;
}

void paint_bar(Page *page, const Theme *theme, Box bar)
{
    page_box(page, bar, colour_thinned(shade_colour(theme), 0.35));
    paint_outline(page, bar, (Pen){0.12, shade_colour(theme), DASH_SOLID});
}

static void flush_run(Page *page, GArray *run, Pen pen)
{
    if (run->len > 1)
        page_polyline(page, &g_array_index(run, Point, 0), run->len, pen);
    g_array_set_size(run, 0);
}

void paint_curve(Page *page, const Frame *frame, const double *x, const double *y, size_t count,
                 Pen pen)
{
    g_autoptr(GArray) run = g_array_new(FALSE, FALSE, sizeof(Point));
    const Box box = box_grown(frame->box, FINEST_MM);
    for (size_t i = 1; i < count; i++) {
        const Point a = frame_place(frame, x[i - 1], y[i - 1]), b = frame_place(frame, x[i], y[i]);
        const bool near = isfinite(a.x + a.y + b.x + b.y) && box_overlaps(box_around(a, b), box);
        const Passage within = near ? box_passage(box, a, b) : (Passage){0, 0};
        if (within.enter < within.leave) {
            const Point from = point_between(a, b, within.enter),
                        to = point_between(a, b, within.leave);
            if (run->len == 0)
                g_array_append_val(run, from);
            if (point_distance(g_array_index(run, Point, run->len - 1), to) > FINEST_MM)
                g_array_append_val(run, to);
        }
        if (within.leave < 1)
            flush_run(page, run, pen);
    }
    flush_run(page, run, pen);
}

void paint_marker(Page *page, const Theme *theme, Series series, Point at, double radius_mm)
{
    /* Neighbours in this list differ both in shape and in being filled. */
    static const struct {
        int corners; /* 0 for a circle */
        double turn; /* of the first corner from straight up, in turns */
        bool filled;
    } SHAPES[] = {{0, 0, true},  {3, 0, false}, {4, 0.125, true},  {4, 0, false}, {3, 0.5, true},
                  {0, 0, false}, {3, 0, true},  {4, 0.125, false}, {4, 0, true},  {3, 0.5, false}};
    const size_t shape = series.style % G_N_ELEMENTS(SHAPES);
    const Pen pen = {0.35 * radius_mm, series_pen(theme, series).colour, DASH_SOLID};
    const size_t corners = (size_t)SHAPES[shape].corners;
    Point outline[6];
    for (size_t i = 0; corners > 0 && i < corners + 2; i++) {
        const double angle = 2 * G_PI * (SHAPES[shape].turn + (double)i / (double)corners);
        outline[i] = point_moved(at, (Point){sin(angle), -cos(angle)}, 1.3 * radius_mm);
    }
    if (corners == 0 && SHAPES[shape].filled)
        page_dot(page, at, radius_mm, pen.colour);
    else if (corners == 0)
        page_circle(page, at, radius_mm, pen);
    else if (SHAPES[shape].filled)
        page_polygon(page, outline, corners, pen.colour);
    else
        page_polyline(page, outline, corners + 2, pen);
}

/* The frame cut into small squares, with a count for each. */
typedef struct {
    size_t across, down;
    unsigned counts[];
} DensityCounts;

static DensityCounts *tally_new(const Frame *frame, double cell_mm)
{
    const size_t across = (size_t)ceil(box_width(frame->box) / cell_mm);
    const size_t down = (size_t)ceil(box_height(frame->box) / cell_mm);
    DensityCounts *tally = g_malloc0(sizeof *tally + across * down * sizeof *tally->counts);
    *tally = (DensityCounts){across, down};
    return tally;
}

/* Gives the new count of the point's square, or 0 for a point outside the frame. */
static unsigned tally_add(DensityCounts *tally, const Frame *frame, double x, double y)
{
    const double u = (x - frame->x.min) / range_span(frame->x);
    const double v = (frame->y.max - y) / range_span(frame->y);
    if (!(u >= 0 && u <= 1 && v >= 0 && v <= 1))
        return 0;
    const size_t column = MIN((size_t)(u * (double)tally->across), tally->across - 1);
    const size_t row = MIN((size_t)(v * (double)tally->down), tally->down - 1);
    return ++tally->counts[row * tally->across + column];
}

void paint_markers(Page *page, const Theme *theme, Series series, const Frame *frame,
                   const double *x, const double *y, size_t count, double radius_mm)
{
    g_autofree DensityCounts *tally =
        tally_new(frame, radius_mm * (count > MANY_POINTS ? 2.5 : 0.7));
    for (size_t i = 0; i < count; i++)
        if (tally_add(tally, frame, x[i], y[i]) == 1)
            paint_marker(page, theme, series, frame_place(frame, x[i], y[i]), radius_mm);
}

void paint_density(Page *page, const Theme *theme, const Frame *frame, const double *x,
                   const double *y, size_t count)
{
    g_autofree DensityCounts *tally = tally_new(frame, DENSITY_CELL_MM);
    double most = 2;
    for (size_t i = 0; i < count; i++)
        most = fmax(most, tally_add(tally, frame, x[i], y[i]));
    const Point size = {box_width(frame->box) / (double)tally->across,
                        box_height(frame->box) / (double)tally->down};
    for (size_t row = 0; row < tally->down; row++)
        for (size_t column = 0; column < tally->across; column++) {
            const unsigned held = tally->counts[row * tally->across + column];
            const Point corner = {frame->box.left + size.x * (double)column,
                                  frame->box.top + size.y * (double)row};
            /* Squares overlap by a hair, so that no seams show. One point alone is still seen. */
            if (held > 0)
                page_box(page, box_around(corner, point_moved(corner, size, 1.05)),
                         colour_thinned(shade_colour(theme), 0.25 + 0.75 * log(held) / log(most)));
        }
}

double block_rise(const Block *block)
{
    return block ? block->metrics.height_mm + FIGURE_GAP_MM : 0;
}

double block_run(const Block *block)
{
    return block ? block->metrics.width_mm + FIGURE_GAP_MM : 0;
}

void paint_block(Page *page, const Block *block, Point at, Point anchor, Colour colour)
{
    if (block)
        page_block(page, block,
                   (Point){at.x - anchor.x * block->metrics.width_mm,
                           at.y - anchor.y * block->metrics.height_mm},
                   colour);
}

Range range_over(Range range, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i]))
            range = range_including(range, values[i]);
    return range;
}
