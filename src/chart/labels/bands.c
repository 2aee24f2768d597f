#include "chart/labels/bands.h"

#include "base/arrays.h"
#include "chart/labels/data_spread.h"
#include "chart/labels/marks.h"
#include "chart/labels/second_unit.h"
#include "chart/labels/side_headings.h"
#include "chart/labels/tick_labels.h"
#include "numeric/sort.h"

#define NAME_GAP_MM 2.5
enum { BAND_PIECES = 24 };

static double band_mm(const Chart *chart)
{
    return 1.55 * chart->request.theme->label_pt * MM_PER_PT;
}

double bands_depth_mm(const Chart *chart)
{
    return 2 * band_mm(chart);
}

double bands_aside_depth_mm(const Chart *chart, const Variable *variable, bool row)
{
    if (!variable->aside_unit)
        return 0;
    return row ? labels_row_mm(chart) : second_unit_depth_mm(chart, variable);
}

double bands_back_depth_mm(const Chart *chart, const Variable *variable, bool row)
{
    double depth =
        bands_aside_depth_mm(chart, variable, row) + marks_depth_mm(chart, variable, row);
    if (variable->n_marks > 0 && variable->n_bands > 0)
        depth += LABEL_GAP_MM;
    const Result *results = chart->request.model->results;
    if (chart->bound_behind && variable == &results[0].variable)
        depth += row ? labels_row_mm(chart)
                     : labels_numeral_depth_mm(chart, results[1].variable.range) + 1;
    if (variable->n_bands > 0)
        depth += bands_depth_mm(chart);
    /* Marks and bands pass under the heading. */
    depth = MAX(depth, row ? 0 : side_headings_width_mm(chart, variable, true));
    return MAX(depth, chart_shows_spread(chart, variable) ? SPREAD_DEPTH_MM : 0);
}

/* The back of one branch of a folded row is the front of another, so there a band lies beyond the
 * labels of its own branch: above the first, and below the others. */
static Point band_point(const Chart *chart, const Scale *scale, Range band, double value,
                        double depth_mm)
{
    if (scale->turns->len == 0)
        return scale_behind(scale, value, depth_mm);
    size_t branch = 0;
    while (branch < scale->turns->len && scale_branch(scale, branch).max <= band.min)
        branch++;
    const double y = function_of(scale->y, range_at(scale_branch(scale, branch), 0.5));
    return (Point){function_of(scale->x, value),
                   y + (branch ? 1 : -1) * (labels_row_mm(chart) + LABEL_GAP_MM + depth_mm)};
}

static void paint_band(Chart *chart, const Scale *scale, Range range, double offset_mm, bool tinted)
{
    const size_t pieces = scale->straight ? 1 : BAND_PIECES, count = 2 * (pieces + 1);
    Point outline[2 * (BAND_PIECES + 1) + 1];
    for (size_t i = 0; i <= pieces; i++) {
        const double value = function_probe(range, (double)i / (double)pieces);
        outline[i] = band_point(chart, scale, range, value, offset_mm);
        outline[count - 1 - i] = band_point(chart, scale, range, value, offset_mm + band_mm(chart));
    }
    outline[count] = outline[0];
    if (offset_mm > 0 || scale->turns->len > 0) {
        chart_add_guide(chart, scale_place(scale, range.min), outline[0]);
        chart_add_guide(chart, scale_place(scale, range.max), outline[pieces]);
    }
    if (tinted)
        page_polygon(chart->page, outline, count, chart->request.theme->tint);
    page_polyline(chart->page, outline, count + 1,
                  (Pen){0.12, chart->request.theme->muted, DASH_SOLID});
    for (size_t i = 0; i < count; i++)
        occupancy_add_line(chart->occupancy, outline[i], outline[i + 1]);
}

/* A name that is too long for its band. */
typedef struct {
    const char *name;
    Block *block;
    Point centre, edge; /* of the band, midway along it */
    double along_mm;    /* of that, across the page or down it */
} OuterName;

static void outer_name_clear(void *name)
{
    block_unref(((OuterName *)name)->block);
}

/* Inside its band if it fits; else it joins `outer`. */
static void name_band(const Chart *chart, const Scale *scale, const char *name, Range range,
                      double offset_mm, bool upward, GArray *outer)
{
    g_autoptr(Block) block = label_block(chart, name, (TextStyle){.upward = upward});
    const Function *along = upward ? scale->y : scale->x;
    double middle = function_solve(
        along, (function_of(along, range.min) + function_of(along, range.max)) / 2, range);
    middle = isnan(middle) ? range_at(range, 0.5) : middle;
    const Point centre = band_point(chart, scale, range, middle, offset_mm + band_mm(chart) / 2);
    if (occupancy_try(chart->occupancy, block, point_minus(centre, box_centre(block->metrics.ink)),
                      chart->request.theme->ink))
        return;
    const OuterName left = {name, g_steal_pointer(&block), centre,
                            band_point(chart, scale, range, middle, offset_mm + band_mm(chart)),
                            upward ? centre.y : centre.x};
    g_array_append_val(outer, left);
}

/* Side by side just outside their bands, each with a leader from within its own. */
static bool name_outside(Chart *chart, GArray *outer, bool upward, GError **error)
{
    ARRAY_SORT_BY(OuterName, along_mm, outer);
    const OuterName *names = (const OuterName *)(void *)outer->data;
    g_autofree double *places = g_new(double, outer->len), *sizes = g_new(double, outer->len);
    for (size_t i = 0; i < outer->len; i++) {
        places[i] = names[i].along_mm;
        sizes[i] = (upward ? box_height : box_width)(names[i].block->metrics.ink) + NAME_GAP_MM;
    }
    const Box area = chart->area;
    spread_apart(places, sizes, outer->len, upward ? area.top : area.left,
                 upward ? area.bottom : area.right);
    for (size_t i = 0; i < outer->len; i++) {
        const Point out = point_towards(names[i].centre, names[i].edge), side = {-out.y, out.x};
        const Point directions[] = {out, point_moved(out, side, 0.6), point_moved(out, side, -0.6)};
        const Point anchor =
            point_moved(names[i].edge, (Point){!upward, upward}, places[i] - names[i].along_mm);
        const PlaceSearch search = {anchor, directions, G_N_ELEMENTS(directions), 0.7,
                                    .furthest_mm = 6};
        Box ink;
        if (!occupancy_try_near(chart->occupancy, names[i].block, &search,
                                chart->request.theme->ink, &ink))
            return FAIL(error, ERROR_NO_ROOM, "there is no room to name the band '%s'",
                        names[i].name);
        /* Without its dot, a leader would look like the limit of another band. */
        page_dot(chart->page, names[i].centre, 0.3, chart->request.theme->muted);
        chart_add_rule(chart, names[i].centre, box_nearest(ink, names[i].edge));
    }
    return true;
}

/* The bands within a scale's range, cut at its jumps and turns. They borrow their names. */
static GArray *pieces_of(const Scale *scale, const Band *bands, size_t count)
{
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(Band));
    for (const Band *band = bands; band < bands + count; band++)
        for (size_t branch = 0; branch <= scale->turns->len; branch++)
            for (size_t i = 0; i <= scale->jumps->len; i++) {
                const Range unbroken = range_shared(scale_branch(scale, branch),
                                                    jumps_piece(scale->jumps, scale->range, i));
                const Band piece = {band->name, range_shared(unbroken, band->range)};
                if (range_span(piece.range) > 1e-9 * range_span(scale->range))
                    g_array_append_val(pieces, piece);
            }
    return pieces;
}

bool bands_add_along(Chart *chart, const Scale *scale, const Band *bands, size_t count,
                     double offset_mm, GError **error)
{
    if (scale->turns->len > 0 && !scale->stacked)
        return FAIL(error, ERROR_UNTRUE,
                    "the scale of '%s' turns back, so it has no free side for its bands",
                    scale->name);
    g_autoptr(GArray) all = pieces_of(scale, bands, count);
    const Band *pieces = (const Band *)(void *)all->data;
    bool tinted = false;
    for (size_t i = 0; i < all->len; i++) {
        tinted ^= i == 0 || pieces[i].name != pieces[i - 1].name;
        paint_band(chart, scale, pieces[i].range, offset_mm, tinted);
    }
    const Point run =
        point_minus(scale_place(scale, scale->range.max), scale_place(scale, scale->range.min));
    const bool upward = !scale->stacked && fabs(run.y) > fabs(run.x);
    g_autoptr(GArray) outer = ARRAY_OWNING(OuterName, outer_name_clear);
    for (size_t i = 0; i < all->len; i++)
        name_band(chart, scale, pieces[i].name, pieces[i].range, offset_mm, upward, outer);
    return outer->len == 0 || name_outside(chart, outer, upward, error);
}

bool bands_add(Chart *chart, GError **error)
{
    for (size_t i = 0; i < chart->scales->len; i++) {
        const Scale *scale = chart_scale(chart, i);
        const Variable *variable = scale->variable;
        if (scale->curves)
            continue;
        if (chart_shows_spread(chart, variable))
            data_spread_paint(chart, scale);
        if (!variable || variable->n_bands == 0)
            continue;
        const double offset_mm =
            scale->turns->len > 0 ? 0
                                  : scale->shared_back_mm +
                                        bands_back_depth_mm(chart, variable, scale_is_row(scale)) -
                                        bands_depth_mm(chart);
        g_autofree Band *bands = g_new(Band, variable->n_bands);
        for (size_t k = 0; k < variable->n_bands; k++)
            bands[k] =
                (Band){variable->bands[k].name, variable_band_range(variable, &variable->bands[k])};
        chart_begin_scale(chart, scale);
        if (!bands_add_along(chart, scale, bands, variable->n_bands, offset_mm, error))
            return false;
    }
    return true;
}
