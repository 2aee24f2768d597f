#include "chart/output/finish_and_paint.h"

#include "chart/curve_family.h"
#include "chart/labels/bands.h"
#include "chart/labels/curve_labels.h"
#include "chart/labels/label_placement.h"
#include "chart/labels/marks.h"
#include "chart/labels/scale_titles.h"
#include "chart/labels/second_unit.h"
#include "chart/output/isopleth.h"
#include "chart/reading/accuracy.h"

#define SCALE_PEN_MM 0.25
#define RESULT_PEN_MM 0.38
#define HELD_PEN_MM 1.0
#define THIN_PEN_MM 0.15
#define CURVE_PEN_MM 0.28
#define GUIDE_PEN_MM 0.1

/* The second unit and the marks of a variable's scale. */
static bool add_back(Chart *chart, Scale *scale, GError **error)
{
    const Variable *variable = scale->variable;
    if ((variable->aside_unit || variable->n_marks > 0) && (scale->curves || scale->turns->len > 0))
        return FAIL(error, ERROR_INPUT,
                    "the scale of '%s' %s, so it has no free side; remove its <%s>", variable->name,
                    scale->curves ? "is a family of curves" : "turns back",
                    variable->aside_unit ? "aside" : "mark");
    if (variable->n_bands > 0 && scale->curves)
        return FAIL(
            error, ERROR_INPUT,
            "the scale of '%s' is a family of curves, which cannot carry its <band>s; remove them",
            variable->name);
    if (variable->aside_unit && scale->jumps->len > 0)
        return FAIL(
            error, ERROR_INPUT,
            "the scale of '%s' has a step, so it cannot carry a second unit; remove its <aside>",
            variable->name);
    if (variable->aside_unit)
        second_unit_add(chart, scale);
    if (variable->n_marks > 0)
        marks_add(chart, scale,
                  scale->shared_back_mm +
                      bands_aside_depth_mm(chart, variable, scale_is_row(scale)));
    return true;
}

static bool check_ticks(const Chart *chart, const Scale *scale, GError **error)
{
    const Box paper = {0, 0, chart->page->width_mm, chart->page->height_mm};
    for (size_t i = 0; i < scale->ticks->len; i++) {
        const Point end = scale_tick(scale, i)->end;
        if (!isfinite(end.x + end.y) || box_distance(paper, end) > 0)
            return FAIL(error, ERROR_UNTRUE, "some values of '%s' have no place on its scale",
                        scale->name);
    }
    return true;
}

bool chart_finish(Chart *chart, GError **error)
{
    occupancy_set_bounds(chart->occupancy, chart->area);
    for (size_t i = 0; i < chart->scales->len; i++) {
        Scale *scale = chart_scale(chart, i);
        scale_graduate(scale, chart->request.theme);
        if (!check_ticks(chart, scale, error))
            return false;
        if (scale->variable && !add_back(chart, scale, error))
            return false;
    }
    if (!labels_place(chart, error) || !bands_add(chart, error) || !titles_place(chart, error) ||
        !accuracy_measure(chart, NULL, error))
        return false;
    for (size_t i = 0; i < chart->scales->len; i++)
        if (chart_scale(chart, i)->curves &&
            !curve_labels_place(chart, chart_scale(chart, i), error))
            return false;
    return true;
}

Chart *chart_work(Chart *master, GPtrArray *cases)
{
    Chart *chart = chart_copy(master, cases);
    g_ptr_array_set_free_func(chart->isopleths, (GDestroyNotify)isopleth_free);
    for (size_t i = 0; i < chart->request.cases->len; i++)
        g_ptr_array_add(chart->isopleths, isopleth_new(chart, chart->request.cases->pdata[i]));
    isopleths_annotate(chart);
    return chart;
}

static void paint_path(const Chart *chart, const GArray *path, Pen pen)
{
    if (path->len > 1)
        page_polyline(chart->page, &g_array_index(path, Point, 0), path->len, pen);
}

/* Lines break round these alone, so that every worked sheet has the base of its blank master. */
static const Occupancy *blank_texts(const Chart *chart)
{
    return (chart->master ? chart->master : chart)->occupancy;
}

static void paint_curves(const Chart *chart, const Scale *family)
{
    const Theme *theme = chart->request.theme;
    for (size_t i = 0; i < family->curves->len; i++) {
        const FamilyCurve *curve = family_curve(family, i);
        const Pen pen = family->role == ROLE_GUIDE ? (Pen){THIN_PEN_MM, theme->muted, DASH_SOLID}
                        : curve->mark.rank == TICK_MAJOR
                            ? (Pen){CURVE_PEN_MM, theme->ink, DASH_SOLID}
                            : (Pen){GUIDE_PEN_MM, theme->ink, DASH_SOLID};
        occupancy_paint_path(blank_texts(chart), chart->page, &g_array_index(curve->path, Point, 0),
                             curve->path->len, pen);
    }
}

static void paint_scale(const Chart *chart, const Scale *scale)
{
    chart_begin_scale(chart, scale);
    if (scale->curves) {
        paint_curves(chart, scale);
        return;
    }
    const Colour colour = scale_colour(scale, chart->request.theme);
    const Pen thin = {THIN_PEN_MM, colour, DASH_SOLID};
    const double width_mm = scale->role == ROLE_RESULT                    ? RESULT_PEN_MM
                            : scale->role == ROLE_PIVOT && !scale->titled ? THIN_PEN_MM
                                                                          : SCALE_PEN_MM;
    const Pen pen = {width_mm, colour, DASH_SOLID}, gap = {THIN_PEN_MM, colour, DASH_DOTTED};
    /* Of two scales on one line, the one that has gaps draws it. */
    if (!scale->beside && !(scale->back && scale->back->pieces->len > scale->pieces->len))
        paint_path(chart, scale->path, scale->pieces->len > 0 ? gap : pen);
    for (size_t i = 0; i < scale->pieces->len; i++)
        paint_path(chart, scale->pieces->pdata[i], pen);
    for (size_t i = 0; i < scale->held->len; i++)
        paint_path(chart, scale->held->pdata[i], (Pen){HELD_PEN_MM, colour, DASH_SOLID});
    for (size_t i = 0; i < scale->ticks->len; i++) {
        Point stem[MOST_STEM_POINTS];
        const size_t count = tick_stem(scale_tick(scale, i), stem);
        page_polyline(chart->page, stem, count, thin);
    }
}

static void paint_aid(Chart *chart, const char *name, const GArray *lines, Pen pen)
{
    if (lines->len > 0)
        chart_begin_group(chart, GROUP_AID, name);
    for (size_t i = 0; i < lines->len; i++) {
        const Guide *line = &g_array_index(lines, Guide, i);
        occupancy_paint_line(blank_texts(chart), chart->page, line->from, line->to, pen);
    }
}

void chart_paint(Chart *chart)
{
    const Theme *theme = chart->request.theme;
    paint_aid(chart, "guides", chart->guides, (Pen){GUIDE_PEN_MM, theme->faint, DASH_SOLID});
    paint_aid(chart, "frames", chart->rules, (Pen){THIN_PEN_MM, theme->muted, DASH_SOLID});
    for (size_t i = 0; i < chart->scales->len; i++)
        paint_scale(chart, chart_scale(chart, i));
    isopleths_paint(chart);
    occupancy_paint_texts(chart->occupancy, chart->page);
}
