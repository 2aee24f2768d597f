#include "layout/curved/curve_fit.h"

#include "base/number.h"
#include "chart/reading/accuracy.h"
#include "chart/reading/reader.h"
#include "layout/curved/curve_error.h"
#include "layout/curved/curve_search.h"
#include "layout/curved/curved_tuning.h"

enum { POLYLINE_POINTS = 128 };

struct CurvedFit {
    Relation relation;
    Parametrisation params;
    double size_mm, miss; /* the miss is in heights of the frame */
    Curves curves;
    Range result_range, drawn; /* the result scale's ends, as values and as parameters */
    Box bounds;
    GArray *unseen; /* RelationSample */
};

/* The end of the result's range if it is near that of the reach, else a round value that is. */
static double drawn_end(const ScaleParameter *parameter, double reached, double wanted)
{
    const double from = parameter_of(parameter, reached);
    double end = wanted;
    for (int decimals = -number_exponent(wanted - reached) - 1;
         fabs(parameter_of(parameter, end) - from) > tuning.most_run_on; decimals++) {
        const double steps = (wanted > reached ? ceil : floor)(number_decimal(reached, decimals));
        end = number_decimal(steps, -decimals);
    }
    return end;
}

static Range parameter_range(const CurvedFit *fit, size_t scale)
{
    if (scale == CURVED_RESULT)
        return fit->drawn;
    return fit->relation.discrete[scale] ? fit->relation.ranges[scale] : (Range){0, 1};
}

typedef struct {
    size_t count;
    Point points[POLYLINE_POINTS + 1];
} Polyline;

static Polyline polyline_of(const CurvedFit *fit, const Curves *curves, size_t scale)
{
    const bool discrete = curves->discrete[scale];
    Polyline polyline = {.count = discrete ? curves->count[scale] : POLYLINE_POINTS + 1};
    const Range range = parameter_range(fit, scale);
    for (size_t i = 0; i < polyline.count; i++)
        polyline.points[i] = curves_at(
            curves, scale, discrete ? (double)i : range_at(range, (double)i / POLYLINE_POINTS));
    return polyline;
}

/* Finds the bounds, with their sides swapped where the chart must be mirrored. */
static Box oriented_bounds(const CurvedFit *fit)
{
    Box bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    double mean_x[CURVED_SCALES] = {0};
    for (size_t scale = 0; scale < CURVED_SCALES; scale++) {
        const Polyline polyline = polyline_of(fit, &fit->curves, scale);
        for (size_t i = 0; i < polyline.count; i++) {
            bounds = box_union(bounds, box_around(polyline.points[i], polyline.points[i]));
            mean_x[scale] += polyline.points[i].x / (double)polyline.count;
        }
    }
    const CurvePins *pins = &fit->relation.pins;
    if (curve_pins_placed(pins))
        bounds = (Box){CURVED_FRAME.left, bounds.top, CURVED_FRAME.right, bounds.bottom};
    else if (mean_x[0] > mean_x[1])
        bounds = (Box){bounds.right, bounds.top, bounds.left, bounds.bottom};
    if (!curve_pins_directed(pins) &&
        curves_at(&fit->curves, CURVED_RESULT, 0).y < curves_at(&fit->curves, CURVED_RESULT, 1).y)
        bounds = (Box){bounds.left, bounds.bottom, bounds.right, bounds.top};
    return bounds;
}

static void search(CurvedFit *fit)
{
    const ScaleParameter *parameter = &fit->params.parameters[CURVED_RESULT];
    const Range wanted = fit->relation.ranges[CURVED_RESULT];
    fit->result_range = (Range){drawn_end(parameter, parameter->range.min, wanted.min),
                                drawn_end(parameter, parameter->range.max, wanted.max)};
    fit->drawn = (Range){parameter_of(parameter, fit->result_range.min),
                         parameter_of(parameter, fit->result_range.max)};
    fit->miss = curve_search(&fit->params, fit->drawn, tuning.aim_mm / fit->size_mm, &fit->curves);
}

/* Some relations have a true chart only with their small results crowded together. */
static void try_plain_result(CurvedFit *fit)
{
    CurvedFit plain = *fit;
    if (!parametrisation_make_plain(&plain.params))
        return;
    search(&plain);
    if (plain.miss < fit->miss)
        *fit = plain;
}

CurvedFit *curved_fit(const Relation *relation, double size_mm)
{
    g_autoptr(CurvedFit) fit = g_new0(CurvedFit, 1);
    fit->relation = *relation;
    function_ref(relation->result);
    function_ref(relation->allowed);
    fit->size_mm = size_mm;
    if (!parametrisation_init(&fit->params, &fit->relation))
        return NULL;
    search(fit);
    if (fit->miss * size_mm > tuning.plain_beyond * MOST_MISS_MM)
        try_plain_result(fit);
    if (isinf(fit->miss))
        return NULL;
    fit->bounds = oriented_bounds(fit);
    fit->unseen = relation_samples_grid(&fit->params, tuning.check_side);

    return g_steal_pointer(&fit);
}

void curved_fit_free(CurvedFit *fit)
{
    function_unref(fit->relation.result);
    function_unref(fit->relation.allowed);
    g_clear_pointer(&fit->unseen, g_array_unref);
    g_free(fit);
}

bool curved_fit_serves(const CurvedFit *fit, double size_mm)
{
    const bool could_do_better = fit->miss * fit->size_mm <= tuning.most_held_miss * tuning.aim_mm;
    return !could_do_better ||
           fit->miss * size_mm <=
               tuning.refit_beyond * fmax(tuning.aim_mm, fit->miss * fit->size_mm);
}

static Curves placed_curves(const CurvedFit *fit, Box box)
{
    Curves curves = fit->curves;
    curves_stretch(&curves, fit->bounds, box);
    return curves;
}

Range curved_width(const CurvedFit *fit, Box box)
{
    const Curves curves = placed_curves(fit, box);
    Range xs = RANGE_EMPTY;
    for (size_t scale = 0; scale < CURVED_SCALES; scale++) {
        const Polyline polyline = polyline_of(fit, &curves, scale);
        for (size_t i = 0; i < polyline.count; i++)
            xs = range_including(xs, polyline.points[i].x);
    }
    return xs;
}

CurvedAccuracy curved_accuracy(const CurvedFit *fit, Box box)
{
    const Curves curves = placed_curves(fit, box);
    const CurveError error = curve_error(&curves, fit->drawn, fit->unseen, NULL);
    return (CurvedAccuracy){
        error.miss, SLIP_MM * error.leverage, error.length, {error.gains[0], error.gains[1], 1}};
}

bool curved_accuracy_suffices(CurvedAccuracy accuracy)
{
    return accuracy.miss_mm <= fmin(accuracy.slip_mm, MOST_MISS_MM) &&
           accuracy.slip_mm <= tuning.most_reading_share * accuracy.result_mm;
}

typedef struct {
    Curves curves;
    ScaleParameter parameter;
    size_t scale;
} Placed;

static Point placed_at(const Placed *placed, double value)
{
    const bool discrete = placed->curves.discrete[placed->scale];
    return curves_at(&placed->curves, placed->scale,
                     discrete ? round(value) : parameter_of(&placed->parameter, value));
}

static double x_body(const void *data, const double *value)
{
    return placed_at(data, *value).x;
}

static double y_body(const void *data, const double *value)
{
    return placed_at(data, *value).y;
}

/* A scale doubles back where the result turns at one value of an input, whatever the other. */
static GArray *turns_of(const Polyline *polyline, const ScaleParameter *parameter)
{
    enum { REACH = 4 };
    GArray *turns = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 1; i + 1 < polyline->count; i++) {
        const Point *p = &polyline->points[i];
        const Point in = point_towards(polyline->points[i - MIN(i, REACH)], *p);
        const Point out = point_towards(*p, polyline->points[MIN(i + REACH, polyline->count - 1)]);
        const double before = point_dot(point_minus(*p, p[-1]), point_minus(in, out));
        const double after = point_dot(point_minus(p[1], *p), point_minus(in, out));
        if (point_dot(in, out) > tuning.turn_cosine || before <= 0 || after > 0)
            continue;
        const double t = ((double)i - 0.5 + before / (before - after)) / POLYLINE_POINTS;
        const double turn = parameter_value(parameter, t);
        const double step =
            number_step_below(parameter_value(parameter, t + 0.5 / POLYLINE_POINTS) - turn);
        const double rounded = number_multiple(round(turn / step), step);
        g_array_append_val(turns, rounded);
    }
    return turns;
}

/* How much the labels on one side of a scale would be hemmed in by the other scales. On a curve
 * they keep to one hand, which is that of `outward` from its chord. */
static double crowding(const Polyline *polylines, size_t scale, Point outward)
{
    const Polyline *own = &polylines[scale];
    const bool curve = own->count > POLYLINE_POINTS;
    const double hand =
        copysign(1, point_cross(point_minus(own->points[own->count - 1], own->points[0]), outward));
    double sum = 0;
    for (size_t i = 0; i < own->count - curve; i += curve ? 4 : 1) {
        if (curve) {
            const Point along = point_towards(own->points[i], own->points[i + 1]);
            outward = (Point){-hand * along.y, hand * along.x};
        }
        const Point label = point_moved(own->points[i], outward, tuning.label_depth_mm);
        for (size_t other = 0; other < CURVED_SCALES; other++)
            for (size_t j = 0; j < polylines[other].count && other != scale; j++) {
                const Point apart = point_minus(label, polylines[other].points[j]);
                sum += 1 / pow(1 + point_dot(apart, apart) /
                                       (tuning.label_room_mm * tuning.label_room_mm),
                               2);
            }
    }
    return sum;
}

static Point roomier_side(const Polyline *polylines, size_t scale)
{
    const Polyline *own = &polylines[scale];
    Box extent = box_around(own->points[0], own->points[0]);
    for (size_t i = 1; i < own->count; i++)
        extent = box_union(extent, box_around(own->points[i], own->points[i]));
    const bool level = box_width(extent) > tuning.level_aspect * box_height(extent);
    const Point side = {!level, -level}, other = {-side.x, -side.y};
    return crowding(polylines, scale, other) < tuning.other_side * crowding(polylines, scale, side)
               ? other
               : side;
}

CurvedScale curved_scale(const CurvedFit *fit, size_t scale, Box box)
{
    const Placed placed = {placed_curves(fit, box), fit->params.parameters[scale], scale};
    Polyline polylines[CURVED_SCALES];
    for (size_t i = 0; i < CURVED_SCALES; i++)
        polylines[i] = polyline_of(fit, &placed.curves, i);
    const bool may_turn = scale != CURVED_RESULT && !fit->relation.discrete[scale];
    return (CurvedScale){
        .range = scale == CURVED_RESULT ? fit->result_range : placed.parameter.range,
        .x = function_new(x_body, g_memdup2(&placed, sizeof placed), g_free),
        .y = function_new(y_body, g_memdup2(&placed, sizeof placed), g_free),
        .turns = may_turn ? turns_of(&polylines[scale], &placed.parameter)
                          : g_array_new(FALSE, FALSE, sizeof(double)),
        .outward = roomier_side(polylines, scale),
    };
}

void curved_scale_clear(CurvedScale *scale)
{
    function_unref(scale->x);
    function_unref(scale->y);
    g_array_unref(scale->turns);
}
