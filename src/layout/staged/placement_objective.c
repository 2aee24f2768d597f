#include "layout/staged/placement_objective.h"

#include "chart/reading/reader.h"
#include "layout/staged/staged_tuning.h"
#include "numeric/arithmetic.h"

/* Below this weight a point has gone through infinity, or nearly. */
#define LEAST_WEIGHT 1e-3

/* A node on the page. */
typedef struct {
    Point points[MOST_OUTLINE];
    size_t count;
    Box box;
    Point direction; /* from end to end */
    double x, length_mm, left_mm, right_mm;
} Image;

/* Like its argument while that is small, so that one wild scale does not drown the rest. */
static double softened(double mm)
{
    return mm / sqrt(1 + mm / tuning.softening_mm);
}

static void add(PlacementCost *cost, double residual)
{
    residual = MIN(residual, tuning.most_residual);
    cost->residuals[cost->count++] = residual;
    cost->total += residual * residual;
}

static inline Point on_page(const Projection *projection, Triple point)
{
    Triple mapped = projection_apply(projection, point);
    mapped.w = MAX(mapped.w, LEAST_WEIGHT);
    return triple_point(mapped);
}

static void image_init(Image *image, const NodeShape *shape, const Projection *projection,
                       bool left)
{
    g_assert(shape->n_outline >= 2);
    image->count = shape->n_outline;
    image->length_mm = 0;
    Box box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < image->count; i++) {
        const Point point = image->points[i] = on_page(projection, shape->outline[i]);
        box = (Box){MIN(box.left, point.x), MIN(box.top, point.y), MAX(box.right, point.x),
                    MAX(box.bottom, point.y)};
        image->length_mm += i > 0 ? point_distance(image->points[i - 1], point) : 0;
    }
    image->box = box;
    image->direction = point_towards(image->points[0], image->points[image->count - 1]);
    const Clearance clearance = shape->need.clearance;
    image->left_mm = left ? clearance.front_mm : clearance.back_mm;
    image->right_mm = left ? clearance.back_mm : clearance.front_mm;
}

/* Beyond its ends a scale goes on straight up and down, where the lines to its title run. */
static double x_at(const Image *image, double y)
{
    const Point *points = image->points;
    for (size_t i = 1; i < image->count; i++)
        if ((points[i - 1].y < y) != (points[i].y < y))
            return point_between(points[i - 1], points[i],
                                 (y - points[i - 1].y) / (points[i].y - points[i - 1].y))
                .x;
    const Point first = points[0], last = points[image->count - 1];
    return fabs(first.y - y) < fabs(last.y - y) ? first.x : last.x;
}

static double gap_between(const Image *left, const Image *right)
{
    double gap = right->box.left - left->box.right;
    if (box_width(left->box) + box_width(right->box) < 0.01 || gap > tuning.far_gap_mm)
        return gap;
    gap = INFINITY;
    for (size_t i = 0; i < left->count; i++)
        gap = fmin(gap, x_at(right, left->points[i].y) - left->points[i].x);
    for (size_t i = 0; i < right->count; i++)
        gap = fmin(gap, right->points[i].x - x_at(left, right->points[i].y));
    return gap;
}

static void add_fault(PlacementCost *cost, double mm)
{
    cost->fault_mm = MAX(cost->fault_mm, mm);
    add(cost, tuning.fault * softened(mm));
}

static double air_between(const Placement *placement, const Image *images, size_t a, size_t b)
{
    const Image *left = &images[a], *right = &images[b];
    const double gap = placement->geometry->shapes[a].touches >> b & 1
                           ? tuning.touching_gap * (right->x - left->x)
                           : gap_between(left, right);
    return gap - left->right_mm - right->left_mm;
}

static void add_spacing(PlacementCost *cost, const Placement *placement, const Image *images)
{
    const StageGeometry *geometry = placement->geometry;
    const guint8 *by_x = placement->by_x;
    double heading_edge = 0;
    for (size_t i = 0; i < geometry->stages.n_nodes; i++) {
        const Image *image = &images[by_x[i]];
        const double air = i > 0 ? air_between(placement, images, by_x[i - 1], by_x[i]) : INFINITY;
        /* A scale that may touch its neighbour must still keep off the next. */
        const bool passes =
            i > 1 && (geometry->shapes[by_x[i - 1]].touches & (1U << by_x[i] | 1U << by_x[i - 2]));
        const double further =
            passes ? air_between(placement, images, by_x[i - 2], by_x[i]) : INFINITY;
        add_fault(cost, excess(tuning.least_air_mm - MIN(air, further)) +
                            excess(tuning.side_air_mm + image->left_mm - image->box.left) +
                            excess(image->box.right + image->right_mm + tuning.side_air_mm -
                                   geometry->needs.width_mm));
        const double half = geometry->shapes[by_x[i]].need.clearance.heading_mm / 2;
        double crowding = 0;
        if (half > 0) {
            const Point first = image->points[0], last = image->points[image->count - 1];
            const double x = first.y < last.y ? first.x : last.x;
            crowding =
                excess(heading_edge - x + half) + excess(x + half - geometry->needs.width_mm);
            heading_edge = x + half;
        }
        add(cost, sqrt(square(tuning.no_air * excess(1 - excess(air) / tuning.easy_air_mm)) +
                       square(tuning.crowded_title * MIN(crowding, tuning.most_crowding_mm))));
    }
}

static void add_shape(PlacementCost *cost, const StageGeometry *geometry, size_t node,
                      const Image *image)
{
    const NodeShape *shape = &geometry->shapes[node];
    const bool pivot = geometry->stages.nodes[node].is_pivot,
               result = node == stages_result(&geometry->stages);
    cost->heights = range_including(cost->heights, image->box.top);
    cost->heights = range_including(cost->heights, image->box.bottom);
    add(cost, tuning.fault * softened(excess(-image->box.top)));
    add(cost, tuning.fault * softened(excess(image->box.bottom - geometry->needs.height_mm)));
    const double slant =
        box_width(image->box) / (box_height(image->box) + tuning.slant_floor * image->length_mm);
    add(cost, (pivot ? tuning.pivot_slant : tuning.slant) * slant * (1 + slant));
    if (pivot)
        return;
    const double share = tuning.full_length * MIN(shape->need.wanted_mm / WANTED_INPUT_MM, 1);
    const double smallness = log(share * geometry->needs.height_mm / image->length_mm);
    add(cost, (result ? tuning.result_smallness : tuning.smallness) * excess(smallness));
    const double short_mm =
        image->length_mm < shape->need.wanted_mm
            ? tuning.shortness_mm * log(shape->need.wanted_mm / image->length_mm)
            : 0;
    add(cost, tuning.shortness * softened(short_mm) / tuning.shortness_mm);
    const Point *points = image->points;
    const size_t last = image->count - 1;
    const double floor_mm = tuning.half_floor * image->length_mm,
                 first_mm = point_distance(points[0], points[last / 2]) + floor_mm,
                 second_mm = point_distance(points[last / 2], points[last]) + floor_mm;
    add(cost, tuning.unevenness * log(first_mm / second_mm));
}

static double middle_x(const Image *image)
{
    return (image->points[0].x + image->points[image->count - 1].x) / 2;
}

/* The cost of a lapse of this size. It sets in steeply, and then leads the search back. */
static double lapse(double mm)
{
    return mm > 0 ? tuning.lapse * mm / (mm + tuning.lapse_onset_mm) +
                        tuning.lapse_mm * MIN(mm, tuning.most_lapse_mm)
                  : 0;
}

static void add_pins(PlacementCost *cost, const StageGeometry *geometry, const Image *images)
{
    const size_t leader = stage_geometry_leader(geometry),
                 result = stages_result(&geometry->stages);
    const double up =
        images[leader].direction.y * (geometry->shapes[leader].need.pins.sense < 0 ? -1 : 1);
    double wrong = !geometry->shapes[result].need.pins.sense && up * images[result].direction.y < 0
                       ? tuning.falling_result
                       : 0;
    for (size_t i = 0; i < geometry->stages.n_nodes; i++) {
        const LinePins pins = geometry->shapes[i].need.pins;
        wrong += pins.sense * up * images[i].direction.y < 0 ? tuning.wrong_direction : 0;
        if (!isnan(pins.x))
            add(cost, tuning.unmet_place * softened(fabs(middle_x(&images[i]) - pins.x)));
    }
    add(cost, sqrt(wrong));
}

/* Inputs run from left to right in order of use, and each step moves on to the right. */
static void add_order(PlacementCost *cost, const StageGeometry *geometry, const Image *images)
{
    const Stages *stages = &geometry->stages;
    double reached = -INFINITY;
    for (const Stage *stage = stages->stages; stage <= stages_last(stages); stage++) {
        const double before = reached, to = images[stage->nodes[STAGE_TO]].x;
        double back_mm = MIN(images[stage->nodes[0]].x, images[stage->nodes[1]].x) - to, behind = 0;
        for (size_t slot = 0; slot < STAGE_TO; slot++) {
            const double x = images[stage->nodes[slot]].x;
            if (stages->nodes[stage->nodes[slot]].is_pivot) {
                back_mm = MAX(back_mm, middle_x(&images[stage->nodes[slot]]) -
                                           middle_x(&images[stage->nodes[STAGE_TO]]));
                continue;
            }
            behind += x < before ? tuning.input_back_mm + tuning.input_back_rate * (before - x) : 0;
            reached = MAX(reached, x);
        }
        add(cost, sqrt(square(tuning.out_of_order * behind) + lapse(back_mm)));
    }
}

/* The eye follows a chart more easily if each step has a strip of its own. */
static void add_crossings(PlacementCost *cost, const Placement *placement)
{
    const Stages *stages = &placement->geometry->stages;
    size_t places[MOST_NODES], crossings = 0, beyond = 0;
    for (size_t i = 0; i < stages->n_nodes; i++)
        places[placement->by_x[i]] = i;
    for (const Stage *stage = stages->stages; stage <= stages_last(stages); stage++) {
        const size_t a = places[stage->nodes[0]], b = places[stage->nodes[1]],
                     c = places[stage->nodes[STAGE_TO]];
        crossings += MAX(MAX(a, b), c) - MIN(MIN(a, b), c) - 2;
    }
    for (size_t i = places[stages_result(stages)] + 1; i < stages->n_nodes; i++)
        beyond += !stages->nodes[placement->by_x[i]].is_pivot;
    add(cost, sqrt(tuning.crossing * (double)crossings + (beyond > 1 ? tuning.lapse : 0)));
}

/* The variance of the last mark along its scale, for slips of 1 mm, as the reader finds it. */
static double trace_case(const StageGeometry *geometry, const Image *images, const Point *marks,
                         Point tangent, double *steepness)
{
    const Stages *stages = &geometry->stages;
    double variances[MOST_NODES], variance = 0;
    for (size_t i = 0; i < stages->n_stages; i++) {
        const size_t *nodes = stages->stages[i].nodes, to = nodes[STAGE_TO];
        const Point along = point_minus(marks[nodes[1]], marks[nodes[0]]);
        const double length2 = point_dot(along, along) + 1e-9, per = 1 / length2;
        const double t = point_dot(point_minus(marks[to], marks[nodes[0]]), along) * per;
        double slips[] = {1, 1};
        for (size_t slot = 0; slot < STAGE_TO; slot++)
            if (stages->nodes[nodes[slot]].is_pivot)
                slips[slot] += variances[nodes[slot]] * per *
                               square(point_cross(along, images[nodes[slot]].direction));
        const Point direction = i + 1 < stages->n_stages ? images[to].direction : tangent;
        const double secant2 = length2 / (square(point_cross(along, direction)) + 1e-9);
        variance = variances[to] = (square(1 - t) * slips[0] + t * t * slips[1] + 1) * secant2;
        steepness[i] += secant2 - 1;
    }
    return variance;
}

/* The error is taken both along the result's scale and in the graduation that a reader expects, so
 * that a result which spans decades is not crowded at its low end. */
static void add_reading_error(PlacementCost *cost, const StageGeometry *geometry,
                              const Projection *projections, const Image *images)
{
    const size_t result = stages_result(&geometry->stages);
    double squares[OBJECTIVE_CASES], total = 0, steepness[MOST_STAGES] = {0};
    Point marks[MOST_NODES] = {0};
    for (size_t k = 0; k < OBJECTIVE_CASES; k++) {
        for (size_t i = 0; i < geometry->stages.n_nodes; i++)
            marks[i] = on_page(&projections[i], geometry->shapes[i].marks[k]);
        const Point nudge =
            point_minus(on_page(&projections[result], geometry->nudged[k]), marks[result]);
        const double nudge_mm = sqrt(point_dot(nudge, nudge)) + 1e-12,
                     length_mm = images[result].length_mm;
        const Point tangent = {nudge.x / nudge_mm, nudge.y / nudge_mm};
        const double usual_mm =
            k < OBJECTIVE_CORNERS ? tuning.corner_lengths * length_mm : nudge_mm / RESULT_NUDGE;
        const double per_mm = (1 - tuning.usual_share) / length_mm +
                              tuning.usual_share / (usual_mm + tuning.usual_floor * length_mm);
        const double variance = trace_case(geometry, images, marks, tangent, steepness);
        total += squares[k] = square(SLIP_MM * per_mm) * variance;
        cost->gain = k == 0 ? sqrt(variance) : cost->gain;
    }
    if (isfinite(geometry->most_gain))
        add(cost, tuning.excess_gain * excess(log(cost->gain / geometry->most_gain)));
    const double error = log1p(sqrt(total / OBJECTIVE_CASES) / tuning.small_error);
    for (size_t k = 0; k < OBJECTIVE_CASES; k++)
        add(cost, sqrt(error * squares[k] / total));
    for (size_t i = 0; i < geometry->stages.n_stages; i++)
        add(cost, tuning.steepness * sqrt(softened(excess(steepness[i]) / OBJECTIVE_CASES)));
}

void placement_cost(const Placement *placement, const double *numbers, PlacementCost *cost)
{
    const StageGeometry *geometry = placement->geometry;
    Projection projections[MOST_NODES];
    Image images[MOST_NODES];
    placement_project(geometry, numbers, projections);
    cost->count = 0;
    cost->total = cost->fault_mm = 0;
    cost->heights = RANGE_EMPTY;
    for (size_t i = 0; i < geometry->stages.n_nodes; i++) {
        image_init(&images[i], &geometry->shapes[i], &projections[i],
                   placement_labels_left(placement, i));
        images[i].x = numbers[NUMBER_X + i];
        add_shape(cost, geometry, i, &images[i]);
    }
    add_spacing(cost, placement, images);
    add_order(cost, geometry, images);
    add_crossings(cost, placement);
    add_pins(cost, geometry, images);
    add(cost, sqrt(lapse(plan_long_result_mm(geometry->needs.height_mm) -
                         images[stages_result(&geometry->stages)].length_mm)));
    add_reading_error(cost, geometry, projections, images);
}
