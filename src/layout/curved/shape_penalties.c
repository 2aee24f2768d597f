#include "layout/curved/shape_penalties.h"

#include "layout/curved/curved_tuning.h"

enum { MARKS = 17, MOST_STATIONS = 2 * MOST_PIECES };

/* A place at which a scale's smoothness is judged. */
typedef struct {
    SplineBasis derivatives[BASIS_WIDTH];
} SplineDerivatives;

struct ShapePenalties {
    SplineDerivatives stations[CURVED_SCALES][MOST_STATIONS];
    size_t n_stations[CURVED_SCALES];
    SplineBasis marks[CURVED_SCALES]
                     [CURVED_MOST_LEVELS]; /* levels, or even steps from end to end */
    size_t n_marks[CURVED_SCALES];
};

static void add_stations(ShapePenalties *penalties, const Curves *like, size_t scale)
{
    const bool discrete = like->discrete[scale];
    penalties->n_marks[scale] = discrete ? like->count[scale] : MARKS;
    for (size_t i = 0; i < penalties->n_marks[scale]; i++)
        penalties->marks[scale][i] =
            curves_basis(like, scale, (double)i / (discrete ? 1 : MARKS - 1), 0);
    if (discrete)
        return;
    const size_t count = penalties->n_stations[scale] = 2 * (like->count[scale] - BASIS_WIDTH + 1);
    for (size_t i = 0; i < count; i++)
        for (unsigned order = 1; order < BASIS_WIDTH; order++)
            penalties->stations[scale][i].derivatives[order] =
                curves_basis(like, scale, ((double)i + 0.5) / (double)count, order);
}

ShapePenalties *shape_penalties_new(const Curves *like)
{
    ShapePenalties *penalties = g_new0(ShapePenalties, 1);
    for (size_t scale = 0; scale < CURVED_SCALES; scale++)
        add_stations(penalties, like, scale);
    return penalties;
}

static void add_component(Residuals *residuals, const Curves *curves, const SplineBasis *basis,
                          Point by)
{
    residual_depends(residuals_add(residuals, point_dot(curves_sum(curves, basis), by)), basis, by);
}

/* Labels are level, so a scale serves best where it runs upright. */
static void add_fairness(const ShapePenalties *penalties, const Curves *curves, size_t scale,
                         Residuals *residuals)
{
    const double share = 1 / sqrt((double)penalties->n_stations[scale]);
    for (size_t i = 0; i < penalties->n_stations[scale]; i++) {
        const SplineBasis *derivatives = penalties->stations[scale][i].derivatives;
        add_component(residuals, curves, &derivatives[1], (Point){share * tuning.upright, 0});
        add_component(residuals, curves, &derivatives[2], (Point){share * tuning.bend, 0});
        add_component(residuals, curves, &derivatives[2], (Point){0, share * tuning.even});
        add_component(residuals, curves, &derivatives[3], (Point){share * tuning.ripple, 0});
        add_component(residuals, curves, &derivatives[3], (Point){0, share * tuning.ripple});
        if (scale == CURVED_RESULT)
            continue;
        /* The cost stays finite where a scale must stop and turn back. */
        const Point tangent = curves_sum(curves, &derivatives[1]);
        const double speed2 = tuning.level_worth * tangent.x * tangent.x + tangent.y * tangent.y +
                              tuning.length_floor;
        const double value = share * tuning.length / sqrt(speed2);
        residual_depends(
            residuals_add(residuals, value), &derivatives[1],
            point_scaled((Point){tuning.level_worth * tangent.x, tangent.y}, -value / speed2));
    }
}

/* The cost is the RMS rate of turning, not its square, so that a scale that can be straight becomes
 * quite straight. For the solver, R is written as R²/2R + R/2, with each R but the first held. */
static void add_turning(const ShapePenalties *penalties, const Curves *curves, size_t scale,
                        Residuals *residuals)
{
    const size_t count = penalties->n_stations[scale];
    Point tangents[MOST_STATIONS], bends[MOST_STATIONS];
    double rates[MOST_STATIONS], squares[MOST_STATIONS], mean_square = 0;
    for (size_t i = 0; i < count; i++) {
        tangents[i] = curves_sum(curves, &penalties->stations[scale][i].derivatives[1]);
        bends[i] = curves_sum(curves, &penalties->stations[scale][i].derivatives[2]);
        squares[i] = point_dot(tangents[i], tangents[i]) + tuning.turn_floor;
        rates[i] = point_cross(tangents[i], bends[i]) / squares[i];
        mean_square += rates[i] * rates[i] / (double)count;
    }
    const double rms = sqrt(mean_square + tuning.straight_floor);
    const double weight = sqrt(tuning.turn / (2 * rms * (double)count));
    residuals_add(residuals, sqrt(tuning.turn * (rms - mean_square / (2 * rms))));
    for (size_t i = 0; i < count; i++) {
        const SplineBasis *derivatives = penalties->stations[scale][i].derivatives;
        const Point by_tangent =
            point_moved((Point){bends[i].y, -bends[i].x}, tangents[i], -2 * rates[i]);
        Residual *residual = residuals_add(residuals, weight * rates[i]);
        residual_depends(residual, &derivatives[1], point_scaled(by_tangent, weight / squares[i]));
        residual_depends(residual, &derivatives[2],
                         point_scaled((Point){-tangents[i].y, tangents[i].x}, weight / squares[i]));
    }
}

/* No line holds the result scale in a gap between the results of two levels, where it could loop.
 */
static void add_retreats(const ShapePenalties *penalties, const Curves *curves,
                         Residuals *residuals)
{
    const SplineBasis *marks = penalties->marks[CURVED_RESULT];
    const Point onward =
        point_towards(curves_sum(curves, marks), curves_sum(curves, &marks[MARKS - 1]));
    const double weight = tuning.retreat / sqrt((double)penalties->n_stations[CURVED_RESULT]);
    for (size_t i = 0; i < penalties->n_stations[CURVED_RESULT]; i++) {
        const SplineBasis *tangent = &penalties->stations[CURVED_RESULT][i].derivatives[1];
        const double lack = tuning.least_advance - point_dot(curves_sum(curves, tangent), onward);
        if (lack > 0)
            residual_depends(residuals_add(residuals, weight * lack), tangent,
                             point_scaled(onward, -weight));
    }
}

/* Even an input that hardly matters should have a scale of a fair length. */
static void add_shortness(const ShapePenalties *penalties, const Curves *curves, size_t scale,
                          Residuals *residuals)
{
    const SplineBasis *marks = penalties->marks[scale];
    const SplineBasis *first = marks, *middle = &marks[MARKS / 2], *last = &marks[MARKS - 1];
    const Point a = curves_sum(curves, first), b = curves_sum(curves, middle),
                c = curves_sum(curves, last);
    const double lack = tuning.least_length - point_distance(a, b) - point_distance(b, c);
    if (lack <= 0)
        return;
    const Point in = point_scaled(point_towards(a, b), tuning.shortness);
    const Point out = point_scaled(point_towards(b, c), tuning.shortness);
    Residual *residual = residuals_add(residuals, tuning.shortness * lack);
    residual_depends(residual, first, in);
    residual_depends(residual, middle, point_minus(out, in));
    residual_depends(residual, last, point_scaled(out, -1));
}

/* The parameter of the point of a scale that is nearest to `point`, given its marks. */
static double nearest_parameter(const Point *marks, size_t count, bool discrete, Point point,
                                double *distance2)
{
    size_t best = 0;
    *distance2 = INFINITY;
    for (size_t i = 0; i < count; i++) {
        const Point apart = point_minus(marks[i], point);
        if (point_dot(apart, apart) < *distance2)
            *distance2 = point_dot(apart, apart), best = i;
    }
    if (discrete)
        return (double)best;
    const size_t before = best - (best > 0), after = best + (best + 1 < count);
    const Point chord = point_minus(marks[after], marks[before]);
    const double on = point_dot(point_minus(point, marks[best]), chord) /
                      (point_dot(chord, chord) + 1e-12) * (double)(after - before);
    return CLAMP((double)best + on, (double)before, (double)after) / (MARKS - 1);
}

/* The cost of two points near each other is finite, since some scales must meet. */
static void add_nearness(Residuals *residuals, const Curves *curves, const SplineBasis *a,
                         const SplineBasis *b, double room, double weight)
{
    if (a->first > b->first) {
        const SplineBasis *swapped = a;
        a = b, b = swapped;
    }
    const Point apart = point_minus(curves_sum(curves, b), curves_sum(curves, a));
    const double core = room / tuning.cores_per_room,
                 squared = point_dot(apart, apart) + core * core;
    const double nearness = core / sqrt(squared), excess = nearness - core / hypot(room, core);
    if (excess <= 0)
        return;
    Residual *residual = residuals_add(residuals, weight * excess);
    residual_depends(residual, a, point_scaled(apart, weight * nearness / squared));
    residual_depends(residual, b, point_scaled(apart, -weight * nearness / squared));
}

/* Pushes the marks of the other scales away from this one. */
static void add_crowding(const ShapePenalties *penalties, const Curves *curves, size_t scale,
                         Residuals *residuals)
{
    Point marks[CURVED_MOST_LEVELS] = {0};
    for (size_t i = 0; i < penalties->n_marks[scale]; i++)
        marks[i] = curves_sum(curves, &penalties->marks[scale][i]);
    for (size_t other = 0; other < CURVED_SCALES; other++)
        for (size_t i = 0; other != scale && i < penalties->n_marks[other]; i++) {
            const SplineBasis *mark = &penalties->marks[other][i];
            double distance2;
            const double t =
                nearest_parameter(marks, penalties->n_marks[scale], curves->discrete[scale],
                                  curves_sum(curves, mark), &distance2);
            if (distance2 > tuning.near_cutoff * tuning.label_room * tuning.label_room)
                continue;

            const bool inputs = scale != CURVED_RESULT && other != CURVED_RESULT;
            const double weight = inputs ? tuning.inputs_apart : tuning.apart;
            const SplineBasis nearest = curves_basis(curves, scale, t, 0);
            add_nearness(residuals, curves, mark, &nearest, tuning.label_room,
                         weight / sqrt((double)penalties->n_marks[other]));
        }
}

static void add_level_crowding(const ShapePenalties *penalties, const Curves *curves, size_t scale,
                               Residuals *residuals)
{
    const size_t count = penalties->n_marks[scale];
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j < count; j++)
            add_nearness(residuals, curves, &penalties->marks[scale][i],
                         &penalties->marks[scale][j], tuning.levels_room / (double)count,
                         tuning.apart / sqrt((double)count));
}

static void add_overhangs(const ShapePenalties *penalties, const Curves *curves, size_t scale,
                          double weight, Residuals *residuals)
{
    const Box frame = CURVED_FRAME;
    for (size_t i = 0; i < penalties->n_marks[scale]; i++) {
        const SplineBasis *basis = &penalties->marks[scale][i];
        const Point point = curves_sum(curves, basis);
        const double x = point.x - CLAMP(point.x, frame.left, frame.right);
        const double y = point.y - CLAMP(point.y, frame.top, frame.bottom);
        if (x != 0)
            residual_depends(residuals_add(residuals, weight * x), basis, (Point){weight, 0});
        if (y != 0)
            residual_depends(residuals_add(residuals, weight * y), basis, (Point){0, weight});
    }
}

void shape_penalties_add(const ShapePenalties *penalties, const Curves *curves, double frame_weight,
                         Residuals *residuals)
{
    for (size_t scale = 0; scale < CURVED_SCALES; scale++) {
        if (curves->discrete[scale]) {
            add_level_crowding(penalties, curves, scale, residuals);
        } else {
            add_fairness(penalties, curves, scale, residuals);
            add_turning(penalties, curves, scale, residuals);
            add_shortness(penalties, curves, scale, residuals);
        }
        add_crowding(penalties, curves, scale, residuals);
        add_overhangs(penalties, curves, scale, frame_weight, residuals);
    }
    if (curves->discrete[0] || curves->discrete[1])
        add_retreats(penalties, curves, residuals);
}
