#include "chart/output/isopleth.h"

#define SMALL_DOT_MM 0.42
#define LEADER_PEN_MM 0.12

/* On a line with turns, the way to go is not plain. */
static void paint_arrow(const Chart *chart, const Stroke *stroke, Colour colour)
{
    const double length_mm = point_distance(stroke->from, stroke->to), half_mm = 0.75,
                 long_mm = 2.4;
    if (stroke->step->kind == STEP_STRAIGHTEDGE || chart->style->adds_points ||
        !(length_mm > 2.5 * long_mm))
        return;
    const Point along = point_towards(stroke->from, stroke->to), side = {-along.y, along.x};
    for (int tries = 0; tries < 5; tries++) {
        const Point base =
            point_between(stroke->from, stroke->to, 0.5 + (tries % 2 ? 0.07 : -0.07) * tries);
        const Point corners[] = {point_moved(base, side, half_mm),
                                 point_moved(base, along, long_mm),
                                 point_moved(base, side, -half_mm)};
        if (!occupancy_is_free(chart->occupancy, box_grown(box_around(base, corners[1]), half_mm)))
            continue;
        page_polygon(chart->page, corners, G_N_ELEMENTS(corners), colour);
        return;
    }
}

static void paint_lines(const Chart *chart, const Isopleth *isopleth, Pen pen)
{
    for (size_t i = 0; i < isopleth->strokes->len; i++) {
        const Stroke *stroke = &g_array_index(isopleth->strokes, Stroke, i);
        occupancy_paint_line(chart->occupancy, chart->page, stroke->from, stroke->to, pen);
        paint_arrow(chart, stroke, pen.colour);
    }
    for (size_t i = 0; i < isopleth->leaders->len; i++) {
        const Guide *leader = &g_array_index(isopleth->leaders, Guide, i);
        occupancy_paint_line(chart->occupancy, chart->page, leader->from, leader->to,
                             (Pen){LEADER_PEN_MM, pen.colour, DASH_SOLID});
    }
}

static void paint_marks(const Chart *chart, const Isopleth *isopleth, Colour colour)
{
    for (size_t i = 0; i < isopleth->rings->len; i++) {
        const Point centre = g_array_index(isopleth->rings, Point, i);
        page_dot(chart->page, centre, isopleth_ring_mm(chart), COLOUR_WHITE);
        page_circle(chart->page, centre, isopleth_ring_mm(chart), (Pen){0.18, colour, DASH_SOLID});
    }
    for (size_t i = 0; i < isopleth->values->len; i++) {
        const ValueBox *ground = &g_array_index(isopleth->values, ValueBox, i);
        const Box box = ground->box;
        const Point corners[] = {{box.left, box.top},
                                 {box.right, box.top},
                                 {box.right, box.bottom},
                                 {box.left, box.bottom},
                                 {box.left, box.top}};
        page_polygon(chart->page, corners, 4, COLOUR_WHITE);
        if (ground->framed)
            page_polyline(chart->page, corners, 5, (Pen){LEADER_PEN_MM, colour, DASH_SOLID});
    }
    for (size_t i = 0; i < isopleth->dots->len; i++)
        page_dot(chart->page, g_array_index(isopleth->dots, Point, i), SMALL_DOT_MM, colour);
    for (size_t i = 0; i < chart->scales->len; i++)
        if (!isnan(isopleth->marks[i].x))
            page_dot(chart->page, isopleth->marks[i], DOT_MM, colour);
}

void isopleths_paint(const Chart *chart)
{
    for (size_t i = 0; i < chart->isopleths->len; i++) {
        chart_begin_case(chart, i);
        paint_lines(chart, chart->isopleths->pdata[i], chart_case_pen(chart, i));
    }
    for (size_t i = 0; i < chart->isopleths->len; i++) {
        chart_begin_case(chart, i);
        paint_marks(chart, chart->isopleths->pdata[i], chart_case_pen(chart, i).colour);
    }
}
