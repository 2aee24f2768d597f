#include "layout/staged/stage_scales.h"

#include "chart/labels/end_notes.h"
#include "chart/pivot_names.h"
#include "chart/reading/accuracy.h"
#include "layout/parallel/parallel.h"
#include "layout/parallel/plan_inputs.h"
#include "layout/staged/staged_tuning.h"

/* A pivot runs a little over, so that a mark at its very end is still on the line. */
#define OVERRUN_MM 0.4

static void list_titles(StagedDrawing *drawing, const Stages *stages)
{
    for (size_t i = 0; i < stages->n_nodes; i++)
        if (!stages->nodes[i].is_pivot) {
            drawing->headers[drawing->n_titled].variable =
                model_variable(stages->model, stages->nodes[i].variable);
            drawing->titled[drawing->n_titled++] = i;
        }
}

/* An input with a tiny effect must be short, or its pivot would fall on the neighbouring line. */
static double longest_mm(const FormCases *cases, size_t input)
{
    enum { SAMPLED = 24 };
    const Model *model = cases->model;
    const Variable *variable = &model->inputs[input];
    double effect = 0;
    for (size_t i = 0; i < MIN(cases->count, SAMPLED); i++) {
        FormCase sample = cases->items[i];
        const double before = model_uncapped(model, sample.values);
        sample.values[input] = i % 2 ? variable->range.min : variable->range.max;
        effect = fmax(effect, fabs(model_uncapped(model, sample.values) - before));
    }
    return tuning.most_magnified_mm * effect / range_span(model->results[0].variable.range);
}

bool drawing_needs(const Chart *chart, const Stages *stages, const FormCases *cases, Needs *needs)
{
    const Model *model = chart->request.model;
    g_auto(StagedDrawing) even = {0};
    list_titles(&even, stages);
    const size_t count = even.n_titled;
    for (size_t i = 0; i < count; i++)
        even.headers[i].x = range_at((Range){chart->frame.left, chart->frame.right},
                                     ((double)i + 0.5) / (double)count);
    if (!title_bands_arrange(chart, even.headers, count, &even.bands))
        return false;
    *needs = (Needs){.pivot = chain_pivot_clearance(chart, 1000),
                     .note_mm = end_notes_depth_mm(chart),
                     .width_mm = box_width(chart->frame) - 2 * CHAIN_SIDE_MM,
                     .height_mm = floor(chart_planned_mm(
                         chart, range_span(title_bands_leave(chart, even.bands, true))))};
    for (size_t i = 0; i < model->n_inputs; i++)
        needs->variables[i] =
            (Need){chain_input_clearance(chart, &model->inputs[i], count),
                   fmin(tuning.wanted_margin * chain_wanted_mm(chart, &model->inputs[i]),
                        longest_mm(cases, i)),
                   chain_pins(chart, &model->inputs[i], true)};
    needs->variables[model->n_inputs] =
        (Need){chain_result_clearance(chart, count), WANTED_INPUT_MM,
               chain_pins(chart, &model->results[0].variable, true)};
    return true;
}

static Point end_of(const Stages *placed, size_t node, bool last)
{
    const Range range = placed->nodes[node].range;
    return placed_point(placed, node, last ? range.max : range.min);
}

/* Each title stands over the top of its scale, or under the foot. */
static bool arrange_titles(StagedDrawing *drawing, const Chart *chart)
{
    for (size_t i = 0; i < drawing->n_titled; i++) {
        const Point first = end_of(&drawing->placed, drawing->titled[i], false),
                    last = end_of(&drawing->placed, drawing->titled[i], true);
        drawing->headers[i].x = first.y < last.y ? first.x : last.x;
        drawing->headers[i].foot_offset_mm = first.y < last.y ? last.x - first.x : first.x - last.x;
    }
    return title_bands_arrange(chart, drawing->headers, drawing->n_titled, &drawing->bands);
}

bool drawing_init(StagedDrawing *drawing, const Chart *chart, const Placement *placement)
{
    *drawing = (StagedDrawing){.placement = placement, .placed = placed_stages(placement)};
    Stages *placed = &drawing->placed;
    const Range heights = placed_heights(placed);
    if (!(range_span(heights) > 0))
        return false;
    const size_t leader = stage_geometry_leader(placement->geometry);
    const bool upright = (end_of(placed, leader, true).y < end_of(placed, leader, false).y) ==
                         (placement->geometry->shapes[leader].need.pins.sense >= 0);
    placed_move(placed, chart->frame.left + CHAIN_SIDE_MM, heights, !upright, upright);
    list_titles(drawing, placed);
    if (!arrange_titles(drawing, chart))
        return false;
    const Range page = title_bands_leave(chart, drawing->bands, true);
    placed_move(placed, 0, (Range){0, 1}, page.min, page.max);
    return range_span(page) > tuning.least_kept_height * placement->geometry->needs.height_mm;
}

void drawing_clear(StagedDrawing *drawing)
{
    for (size_t i = 0; i < drawing->n_titled; i++)
        g_clear_pointer(&drawing->headers[i].block, block_unref);
}

/* How far the point of a value lies in one direction from an origin. */
typedef struct {
    HomogeneousCurve curve;
    Point origin, direction;
} Gauge;

static double gauge_body(const void *data, const double *value)
{
    const Gauge *gauge = data;
    const Point point = triple_point(homogeneous_at(&gauge->curve, *value));
    return point_dot(point_minus(point, gauge->origin), gauge->direction);
}

static void gauge_free(void *data)
{
    homogeneous_clear(&((Gauge *)data)->curve);
    g_free(data);
}

static Function *gauge_new(const HomogeneousCurve *curve, Point origin, Point direction)
{
    const Gauge gauge = {homogeneous_copy(curve), origin, direction};
    return function_new(gauge_body, g_memdup2(&gauge, sizeof gauge), gauge_free);
}

/* Down the page. The ends may be at one place, so a point between them is tried too. */
static Point direction_of(const Stages *placed, size_t node)
{
    const Point first = end_of(placed, node, false), last = end_of(placed, node, true),
                inner = placed_point(placed, node, stages_probe(placed, node, 0.6));
    const Point along = point_towards(
        first, point_distance(first, last) > point_distance(first, inner) ? last : inner);
    return fabs(along.x) < 1e-7 ? (Point){0, 1}
                                : point_moved((Point){0, 0}, along, copysign(1, along.y));
}

static void run_scale(const StagedDrawing *drawing, Scale *scale, size_t node)
{
    const HomogeneousCurve *curve = stages_curve(&drawing->placed, node);
    const Point along = direction_of(&drawing->placed, node), corner = {0, 0};
    const Point outward = placement_labels_left(drawing->placement, node)
                              ? (Point){-along.y, along.x}
                              : (Point){along.y, -along.x};
    if (drawing->placement->geometry->shapes[node].straight) {
        const Point origin = end_of(&drawing->placed, node, false);
        g_autoptr(Function) measure = gauge_new(curve, origin, along);
        scale_run_along(scale, origin, along, measure, outward);
        return;
    }
    g_autoptr(Function) x = gauge_new(curve, corner, (Point){1, 0});
    g_autoptr(Function) y = gauge_new(curve, corner, (Point){0, 1});
    scale_run_through(scale, x, y, outward);
}

/* The value that lies OVERRUN_MM past an end of a pivot. */
static double overrun(const Chart *chart, const Stages *placed, size_t node, bool last)
{
    const Point end = end_of(placed, node, last),
                along = point_towards(end_of(placed, node, !last), end);
    const Triple across = {along.x, along.y, -point_dot(along, end) - OVERRUN_MM};
    const Range range = placed->nodes[node].range;
    const double from = last ? range.max : range.min;
    double over = homogeneous_meet(stages_curve(placed, node), across) - from;
    /* Where the pivot's graduation crowds, that may be beyond infinity. */
    if (!(fabs(over) < range_span(range)) || (over > 0) != last)
        over = last ? range_span(range) : -range_span(range);
    if (!chart->request.look->graduated_pivots)
        return from + over;
    const double unit = number_step_below(3 * fabs(over));
    return number_multiple(last ? ceil(from / unit) : floor(from / unit), unit);
}

static Scale *add_pivot(const StagedDrawing *drawing, Chart *chart, size_t node)
{
    const Stages *placed = &drawing->placed;
    Scale *scale = pivot_add_named(
        chart, (Range){overrun(chart, placed, node, false), overrun(chart, placed, node, true)});
    scale->graduated = chart->request.look->graduated_pivots;
    scale->cut_at_min = placed->nodes[node].cut_at_min;
    scale->cut_at_max = placed->nodes[node].cut_at_max;
    scale->falls = placed->nodes[node].falls;
    return scale;
}

static Scale *add_scale(StagedDrawing *drawing, Chart *chart, size_t node,
                        const SlipEstimate *estimate)
{
    const StageNode *it = &drawing->placed.nodes[node];
    Scale *scale = it->is_pivot ? add_pivot(drawing, chart, node)
                   : it->variable < chart->request.model->n_inputs
                       ? chart_add_input(chart, it->variable)
                       : chart_add_result(chart, 0);
    run_scale(drawing, scale, node);

    if (scale->role == ROLE_INPUT)
        scale->tolerance_mm = scale_tolerance_mm(estimate->gains[node], drawing->n_titled / 2);
    for (size_t i = 0; i < drawing->n_titled; i++)
        if (drawing->titled[i] == node)
            upright_title_attach(&drawing->headers[i], scale, chart, drawing->bands);
    return scale;
}

bool drawing_add(StagedDrawing *drawing, Chart *chart, const SlipEstimate *estimate, GError **error)
{
    const Stages *placed = &drawing->placed;
    const double *x = drawing->placement->numbers + NUMBER_X;
    const Scale *scales[MOST_NODES] = {NULL};
    title_bands_reserve(chart, drawing->bands);
    for (const Stage *stage = placed->stages; stage <= stages_last(placed); stage++) {
        const size_t *nodes = stage->nodes;
        const bool swap = !scales[nodes[0]] && x[nodes[1]] < x[nodes[0]];
        const size_t order[] = {nodes[swap], nodes[!swap], nodes[STAGE_TO]};
        for (size_t i = 0; i < STAGE_SLOTS; i++)
            if (!scales[order[i]])
                scales[order[i]] = add_scale(drawing, chart, order[i], estimate);
        chart_add_step(chart, STEP_STRAIGHTEDGE, scales[order[0]], scales[order[1]],
                       scales[order[2]]);
    }
    for (size_t i = 0; i < chart->scales->len; i++)
        if (!parallel_check_branches(chart_scale(chart, i), error))
            return false;
    return true;
}
