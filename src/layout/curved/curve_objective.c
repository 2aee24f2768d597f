#include "layout/curved/curve_objective.h"

#include "layout/curved/curve_constraints.h"
#include "layout/curved/curved_tuning.h"

/* A sample, ready to be laid on curves. */
typedef struct {
    SplineBasis at[CURVED_SCALES], along; /* `along` is the result scale's tangent */
    double t, weight;
    size_t group; /* lines of one group all cross the result scale from the same side */
} SampleBases;

struct CurveObjective {
    SampleBases *read, *beyond;
    size_t n_read, n_beyond;
    double *sides; /* of each group: 1 or -1 */
    size_t n_groups;
    SplineBasis ends[2]; /* of the result scale */
    ShapePenalties *penalties;
    double tolerance, miss_weight, frame_weight;
    Residuals scratch;
};

static SampleBases bases_of(const Curves *like, const RelationSample *sample)
{
    SampleBases bases = {.t = sample->t[CURVED_RESULT], .weight = sample->weight};
    for (size_t input = 0; input < CURVED_INPUTS; input++) {
        bases.at[input] = curves_basis(like, input, sample->t[input], 0);
        if (like->discrete[input])
            bases.group = bases.group * like->count[input] + (size_t)sample->t[input];
    }
    if (sample->kind == SAMPLE_READ) {
        bases.at[CURVED_RESULT] = curves_basis(like, CURVED_RESULT, bases.t, 0);
        bases.along = curves_basis(like, CURVED_RESULT, bases.t, 1);
    }
    return bases;
}

CurveObjective *curve_objective_new(const Curves *like, const GArray *samples)
{
    CurveObjective *objective = g_new0(CurveObjective, 1);
    objective->read = g_new(SampleBases, samples->len);
    objective->beyond = g_new(SampleBases, samples->len);
    for (size_t i = 0; i < samples->len; i++) {
        const RelationSample *sample = &g_array_index(samples, RelationSample, i);
        const SampleBases bases = bases_of(like, sample);
        if (sample->kind == SAMPLE_READ)
            objective->read[objective->n_read++] = bases;
        else
            objective->beyond[objective->n_beyond++] = bases;
        objective->n_groups = MAX(objective->n_groups, bases.group + 1);
    }
    objective->sides = g_new(double, objective->n_groups);
    for (size_t end = 0; end < 2; end++)
        objective->ends[end] = curves_basis(like, CURVED_RESULT, (double)end, 0);
    objective->penalties = shape_penalties_new(like);
    return objective;
}

void curve_objective_free(CurveObjective *objective)
{
    g_free(objective->read);
    g_free(objective->beyond);
    g_free(objective->sides);
    g_free(objective->penalties);
    residuals_clear(&objective->scratch);
    g_free(objective);
}

/* The straightedge, laid from one input to the other. */
typedef struct {
    Point from, along, across;
    double length;
} Straightedge;

static Straightedge edge_of(const SampleBases *bases, const Curves *curves)
{
    const Point from = curves_sum(curves, &bases->at[0]);
    const Point span = point_minus(curves_sum(curves, &bases->at[1]), from);
    const double length = sqrt(point_dot(span, span) + 1e-8);
    const Point along = {span.x / length, span.y / length};
    return (Straightedge){from, along, {-along.y, along.x}, length};
}

static double edge_offset(const Straightedge *edge, Point point)
{
    return point_dot(edge->across, point_minus(point, edge->from));
}

/* 0 at the first input and 1 at the second. */
static double edge_fraction(const Straightedge *edge, Point point)
{
    return point_dot(edge->along, point_minus(point, edge->from)) / edge->length;
}

/* Records a residual that changes by `slope` with the offset of a point of the result scale. */
static void depends_on_offset(Residual *residual, const SampleBases *bases,
                              const Straightedge *edge, const SplineBasis *basis, Point point,
                              double slope)
{
    const double fraction = edge_fraction(edge, point);
    residual_depends(residual, &bases->at[0], point_scaled(edge->across, slope * (fraction - 1)));
    residual_depends(residual, &bases->at[1], point_scaled(edge->across, -slope * fraction));
    residual_depends(residual, basis, point_scaled(edge->across, slope));
}

/* How far the reading moves when the edge moves sideways by 1. It goes on rising, finitely, as the
 * edge grazes the scale and then crosses from the wrong side, so that a poor start can recover. */
typedef struct {
    double value;
    Point by_second, by_tangent; /* its slopes; that by the first input is minus `by_second` */
} Leverage;

static Leverage leverage_of(const Straightedge *edge, Point tangent, double side)
{
    const double crossing = side * point_dot(edge->across, tangent);
    const double inverse = 1 / MAX(crossing, tuning.least_crossing),
                 slope = -side * inverse * inverse;
    return (Leverage){
        inverse * (2 - crossing * inverse),
        point_scaled(edge->across, -slope * point_dot(edge->along, tangent) / edge->length),
        point_scaled(edge->across, slope),
    };
}

/* Adds weight × distance × leverage, given the distance's slopes by the three points. */
static void add_reading_error(Residuals *residuals, const SampleBases *bases,
                              const Leverage *leverage, double weight, double distance,
                              const Point *slopes)
{
    const double by_distance = weight * leverage->value, by_leverage = weight * distance;
    Residual *residual = residuals_add(residuals, by_distance * distance);
    for (size_t input = 0; input < CURVED_INPUTS; input++)
        residual_depends(residual, &bases->at[input],
                         point_moved(point_scaled(slopes[input], by_distance), leverage->by_second,
                                     input ? by_leverage : -by_leverage));
    residual_depends(residual, &bases->at[CURVED_RESULT],
                     point_scaled(slopes[CURVED_RESULT], by_distance));
    residual_depends(residual, &bases->along, point_scaled(leverage->by_tangent, by_leverage));
}

static void add_misses(const CurveObjective *objective, const Curves *curves, Residuals *residuals)
{
    for (size_t i = 0; i < objective->n_read; i++) {
        const SampleBases *bases = &objective->read[i];
        const Straightedge edge = edge_of(bases, curves);
        const Point mark = curves_sum(curves, &bases->at[CURVED_RESULT]);
        const Leverage leverage =
            leverage_of(&edge, curves_sum(curves, &bases->along), objective->sides[bases->group]);
        const double fraction = edge_fraction(&edge, mark);
        const Point slopes[] = {point_scaled(edge.across, fraction - 1),
                                point_scaled(edge.across, -fraction), edge.across};
        add_reading_error(residuals, bases, &leverage, objective->miss_weight * bases->weight,
                          edge_offset(&edge, mark), slopes);
    }
}

/* The hand slips at each input and at the mark. A mark outside the inputs magnifies the first two.
 */
static void add_slip(const CurveObjective *objective, const Curves *curves,
                     const SampleBases *bases, double weight, Residuals *residuals)
{
    const Straightedge edge = edge_of(bases, curves);
    const Leverage leverage =
        leverage_of(&edge, curves_sum(curves, &bases->along), objective->sides[bases->group]);
    const double f = edge_fraction(&edge, curves_sum(curves, &bases->at[CURVED_RESULT]));
    const double slip = sqrt(1 + f * f + (1 - f) * (1 - f));
    const Point by_mark = point_scaled(edge.along, (2 * f - 1) / (slip * edge.length));
    const Point slopes[] = {point_scaled(by_mark, f - 1), point_scaled(by_mark, -f), by_mark};
    add_reading_error(residuals, bases, &leverage, weight, slip, slopes);
}

/* A line that has crossed the result scale must not come back to it. */
static void add_departures(const CurveObjective *objective, const Curves *curves,
                           const SampleBases *bases, Residuals *residuals)
{
    const Straightedge edge = edge_of(bases, curves);
    for (size_t end = 0; end < 2; end++) {
        const double way = (double)end - bases->t;
        if (fabs(way) < tuning.end_share)
            continue;
        const Point point = curves_sum(curves, &objective->ends[end]);
        const double per_offset = objective->sides[bases->group] / way;
        const double lack = tuning.least_departure - per_offset * edge_offset(&edge, point);
        const double weight = tuning.departure / sqrt((double)objective->n_read);
        if (lack > 0)
            depends_on_offset(residuals_add(residuals, weight * lack), bases, &edge,
                              &objective->ends[end], point, -weight * per_offset);
    }
}

/* The line of a case with no result in range must pass outside the result scale. */
static void add_strays(const CurveObjective *objective, const Curves *curves, Residuals *residuals)
{
    const Point ends[] = {curves_sum(curves, &objective->ends[0]),
                          curves_sum(curves, &objective->ends[1])};
    for (size_t i = 0; i < objective->n_beyond; i++) {
        const SampleBases *bases = &objective->beyond[i];
        const Straightedge edge = edge_of(bases, curves);
        const double offsets[] = {edge_offset(&edge, ends[0]), edge_offset(&edge, ends[1])};
        if (offsets[0] * offsets[1] >= 0)
            continue;
        const size_t near = fabs(offsets[1]) < fabs(offsets[0]);
        const double weight = objective->miss_weight * bases->weight;
        depends_on_offset(residuals_add(residuals, weight * offsets[near]), bases, &edge,
                          &objective->ends[near], ends[near], weight);
    }
}

static void add_shape(const CurveObjective *objective, const Curves *curves, Residuals *residuals)
{
    for (size_t i = 0; i < objective->n_read; i++) {
        add_slip(objective, curves, &objective->read[i], 1 / sqrt((double)objective->n_read),
                 residuals);
        add_departures(objective, curves, &objective->read[i], residuals);
    }
    shape_penalties_add(objective->penalties, curves, objective->frame_weight, residuals);
    constraints_add_pins(curves, objective->tolerance, residuals);
}

static void add_residuals(const void *data, const Curves *curves, bool stiff_only,
                          Residuals *residuals)
{
    const CurveObjective *objective = data;
    add_misses(data, curves, residuals);
    constraints_add_shapes(curves, objective->tolerance, residuals);
    residuals->n_stiff = residuals->count;
    if (stiff_only)
        return;
    add_strays(data, curves, residuals);
    add_shape(data, curves, residuals);
}

/* Each group keeps to the side from which most of its lines now cross. */
static void choose_sides(CurveObjective *objective, const Curves *curves)
{
    for (size_t group = 0; group < objective->n_groups; group++)
        objective->sides[group] = 0;
    for (size_t i = 0; i < objective->n_read; i++) {
        const SampleBases *bases = &objective->read[i];
        objective->sides[bases->group] +=
            point_dot(edge_of(bases, curves).across, curves_sum(curves, &bases->along));
    }
    for (size_t group = 0; group < objective->n_groups; group++)
        objective->sides[group] = copysign(1, objective->sides[group]);
}

static void begin(CurveObjective *objective, const Curves *curves, double tolerance)
{
    choose_sides(objective, curves);
    objective->tolerance = tolerance;
    objective->miss_weight = 1 / (tolerance * sqrt((double)objective->n_read));
    /* A stiff frame slows the minimiser, so it comes last, to bring the ends level. */
    objective->frame_weight =
        tolerance > tuning.stiff_frame_below ? tuning.frame : tuning.stiff_frame;
    objective->scratch.count = 0;
    objective->scratch.cost = 0;
}

double curve_objective_shape_cost(CurveObjective *objective, const Curves *curves)
{
    begin(objective, curves, 1);
    add_shape(objective, curves, &objective->scratch);
    return objective->scratch.cost;
}

double curve_objective_rms_miss(CurveObjective *objective, const Curves *curves)
{
    begin(objective, curves, 1);
    add_misses(objective, curves, &objective->scratch);
    return sqrt(objective->scratch.cost);
}

double curve_objective_minimise(CurveObjective *objective, Curves *curves, double tolerance,
                                unsigned most_steps)
{
    begin(objective, curves, tolerance);
    return levenberg_marquardt(curves, add_residuals, objective, most_steps, tuning.least_gain);
}
