#include "layout/grid/plan_to_chart.h"

#include "chart/curve_family.h"
#include "layout/grid/contours.h"
#include "layout/grid/curve_spacing.h"
#include "layout/grid/curve_tracing.h"
#include "layout/grid/grid_lines.h"
#include "layout/grid/hatching.h"
#include "layout/grid/input_curves.h"
#include "layout/grid/panel_frames.h"
#include "layout/grid/plan/grid_tuning.h"
#include "layout/grid/polyline.h"
#include "layout/grid/thinning.h"
#include "numeric/javascript_writer.h"

#define GUIDE_GAP_MM 6.0
/* A diagonal runs on past the ends of its tracks by this share. */
#define DIAGONAL_OVERRUN 0.02

typedef struct {
    Chart *chart;
    const GridPlan *plan;
    GPtrArray *nodes;
    double spacing_share;
    PanelFrames frames;
    Scale *scales[MOST_GRID_NODES]; /* on which each node's mark lies */
} GridBuilder;

static void grid_builder_clear(GridBuilder *builder)
{
    for (size_t i = 0; i < MOST_GRID_NODES; i++)
        function_unref(builder->frames.tracks[i].value);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GridBuilder, grid_builder_clear)

/* A node and the tracks that it needs, as a Function's own data. */
typedef struct {
    GPtrArray *owner;
    const GridNode *node;
    Track tracks[2];
    bool falls[2];
} NodeOnTracks;

static void node_on_tracks_free(void *data)
{
    NodeOnTracks *own = data;
    g_ptr_array_unref(own->owner);
    function_unref(own->tracks[0].value);
    function_unref(own->tracks[1].value);
    g_free(own);
}

static Function *node_function(const GridBuilder *builder, FunctionBody *body,
                               FunctionScript *write, size_t index, const Track *first,
                               const Track *second)
{
    const PlanNode *own = &builder->plan->nodes[index];
    const NodeOnTracks data = {g_ptr_array_ref(builder->nodes),
                               own->node,
                               {*first, *second},
                               {own->falls[0], own->falls[1]}};
    function_ref(first->value);
    function_ref(second->value);
    return function_scripted(function_new(body, g_memdup2(&data, sizeof data), node_on_tracks_free),
                             write);
}

/* Beyond its ends it goes on as its own reflection, as the contours do. */
static double diagonal_value(const void *data, const double *place)
{
    const NodeOnTracks *join = data;
    const double inside = CLAMP(*place, 0, 1);
    if (inside != *place && !isnan(*place))
        return 2 * diagonal_value(data, &inside) -
               diagonal_value(data, &(double){2 * inside - *place});
    double at[2];
    for (size_t i = 0; i < 2; i++)
        at[i] = track_value(&join->tracks[i], join->falls[i] ? 1 - inside : inside);
    return grid_node_at(join->node, at[0], at[1], NAN);
}

static void diagonal_script(const void *data, Script *script)
{
    const NodeOnTracks *join = data;
    script_write(
        script, "reflected(p=>f[%u]([f[%u]([%sp]),f[%u]([%sp])]),x[0])",
        script_add(script, grid_node_at_script, join->node),
        script_add(script, track_value_script, &join->tracks[0]), join->falls[0] ? "1-" : "",
        script_add(script, track_value_script, &join->tracks[1]), join->falls[1] ? "1-" : "");
}

/* The coordinate along its track of a node's quantity, for a case. */
static double exact_mm(const void *data, const double *values)
{
    const NodeOnTracks *own = data;
    return track_mm(&own->tracks[0], grid_node_value(own->node, values));
}

static void exact_script(const void *data, Script *script)
{
    const NodeOnTracks *own = data;
    script_write(script, "f[%u]([f[%u](x)])", script_add(script, track_mm_script, &own->tracks[0]),
                 script_add(script, grid_node_script, own->node));
}

static StepWay way_of(const Track *track)
{
    return track->is_x ? WAY_UPRIGHT : WAY_ACROSS;
}

static void add_step(const GridBuilder *builder, StepKind kind, const Scale *from,
                     const Track *track, const Scale *to)
{
    const Step step = {kind, {from, NULL}, to, {way_of(track)}};
    g_array_append_val(builder->chart->steps, step);
}

static Scale *add_only_curve(const GridBuilder *builder, const Panel *panel)
{
    Scale *curve = chart_add_scale(builder->chart, "curve", ROLE_PIVOT, (Range){0, 1});
    curve->titled = true;
    g_autoptr(GPtrArray) pieces = curve_trace(curve, panel, 0);
    for (size_t i = 0; i < pieces->len; i++) {
        GArray *piece = pieces->pdata[i];
        g_array_append_vals(curve->path, piece->data, piece->len);
        g_ptr_array_add(curve->pieces, g_array_ref(piece));
    }
    return curve;
}

static Scale *add_family(const GridBuilder *builder, const Panel *panel)
{
    Scale *family = chart_add_input(builder->chart, panel->plan->node->input);
    curves_start(family, panel->box);
    input_curves_add(family, panel, builder->chart);
    thinning_apply(family, panel);
    return family;
}

static void add_curves(GridBuilder *builder, size_t index, Panel panel)
{
    const Model *model = builder->chart->request.model;
    const bool is_single = panel.plan->node->kind == GRID_ONE_CURVE;
    /* The curves of levels stop short where a requirement is broken. */
    const bool has_levels =
        !is_single && variable_is_discrete(&model->inputs[panel.plan->node->input]);
    Track to = *panel.to;
    to.held = panel.is_last && builder->plan->is_held ? &model->results[0].variable : NULL;
    panel.to = &to;
    g_autoptr(GPtrArray) conditions = has_levels ? hatching_conditions(model, &panel, false) : NULL;
    panel.conditions = conditions;
    Scale *curves = builder->scales[index] =
        (is_single ? add_only_curve : add_family)(builder, &panel);
    curves->exact = node_function(builder, exact_mm, exact_script, index, &to, &to);
    add_step(builder, is_single ? STEP_RULE : STEP_CURVE, builder->scales[panel.plan->from[0]],
             panel.from[0], curves);
}

static void add_crossing(const GridBuilder *builder, const Panel *panel, const Scale *family)
{
    const size_t *from = panel->plan->from;
    const Step step = {STEP_CROSSING,
                       {builder->scales[from[0]], builder->scales[from[1]]},
                       family,
                       {way_of(panel->from[0]), way_of(panel->from[1])}};
    g_array_append_val(builder->chart->steps, step);
}

/* The point of a join's diagonal, along which its quantity rises. */
static Point diagonal_point(const Panel *panel, double place)
{
    const bool *falls = panel->plan->falls;
    return track_point(panel->from[0], range_at(panel->from[0]->mm, falls[0] ? 1 - place : place),
                       range_at(panel->from[1]->mm, falls[1] ? 1 - place : place));
}

static void add_result_curves(GridBuilder *builder, const Panel *panel)
{
    Scale *family = chart_add_result(builder->chart, 0);
    curves_start(family, panel->box);
    family->cut_at_min = family->cut_at_max = false;
    family->label_start = box_centre(panel->box);
    g_autoptr(Function) measure = contours_measure(panel, family->range);
    /* Beside a corner, how far the eye is off goes with the gap. */
    const double pitch_mm =
        (panel->plan->node->has_corners ? tuning.corner_pitch : 1) * CURVE_PITCH_MM;
    g_autoptr(GArray) marks = spacing_graduate(
        family, measure, family->range, builder->spacing_share * pitch_mm,
        tuning.contour_miss_mm * builder->spacing_share, builder->chart->request.theme);
    g_autoptr(GPtrArray) conditions =
        panel->plan->node->result_arg
            ? hatching_conditions(builder->chart->request.model, panel, true)
            : NULL;
    contours_add(family, panel, marks, NULL, conditions);
    thinning_apply(family, panel);
    add_crossing(builder, panel, family);
}

/* Each has its corner on the diagonal. Its legs go on faintly beyond that, as the panel's grid. */
static void add_square_guides(Chart *chart, Scale *guides, const Panel *panel, const GArray *marks)
{
    const Box box = panel->box;
    const Track *first = panel->from[0];
    const Range values = {track_value(first, 0), track_value(first, 1)};
    const GridNode *node = panel->plan->node;
    const bool takes_greater = grid_node_at(node, values.max, values.min, NAN) ==
                               grid_node_at(node, values.max, values.max, NAN);
    guides->heading = takes_greater ? "grid.greater" : "grid.lesser";
    /* Every track rises to the right, or upward. */
    const Point ends = takes_greater ? (Point){box.left, box.bottom} : (Point){box.right, box.top};
    for (size_t i = 0; i < marks->len; i++) {
        const Graduation mark = g_array_index(marks, Graduation, i);
        const Point at = diagonal_point(panel, mark.value);
        if (!box_holds(box, (Box){at.x, at.y, at.x, at.y}))
            continue;
        g_autoptr(GArray) legs =
            g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Point)),
                                (const Point[]){{ends.x, at.y}, at, {at.x, ends.y}}, 3);
        g_autoptr(GArray) path = polyline_rounded(legs);
        curves_add(guides, mark, CURVE_AT, path);
        chart_add_guide(chart, (Point){at.x, box.top}, (Point){at.x, box.bottom});
        chart_add_guide(chart, (Point){box.left, at.y}, (Point){box.right, at.y});
    }
}

/* Guide curves lead to the panel's diagonal, from which the line goes on. */
static void add_guide_curves(GridBuilder *builder, size_t index, const Panel *panel)
{
    Chart *chart = builder->chart;
    Track *track = &builder->frames.tracks[index];
    const Point low = diagonal_point(panel, 0), high = diagonal_point(panel, 1);
    track->mm = track->is_x ? (Range){low.x, high.x} : (Range){low.y, high.y};
    track->value = node_function(builder, diagonal_value, diagonal_script, index, panel->from[0],
                                 panel->from[1]);
    Scale *guides = chart_add_scale(chart, "guides", ROLE_GUIDE, (Range){0, 1});
    curves_start(guides, panel->box);
    const double gap_mm =
        (panel->plan->node->is_extremum ? 1 : builder->spacing_share) * GUIDE_GAP_MM;
    const int count = (int)(point_distance(low, high) / gap_mm);
    g_autoptr(GArray) marks = g_array_new(FALSE, FALSE, sizeof(Graduation));
    /* The outermost are nearer, so that they fit within the panel. */
    for (int i = -1; i <= count + 1; i++)
        g_array_append_vals(
            marks, &(Graduation){.value = CLAMP(i, -0.6, count + 0.6) / count, .rank = TICK_MINOR},
            1);
    if (panel->plan->node->is_extremum)
        add_square_guides(chart, guides, panel, marks);
    else
        contours_add(guides, panel, marks, track->value, NULL);
    add_crossing(builder, panel, guides);

    const Point run = point_minus(high, low),
                side = point_towards((Point){0, 0}, (Point){-run.y, run.x});
    const bool is_result = panel->is_last || panel->plan->node->result;
    Scale *diagonal = is_result ? chart_add_result(chart, panel->plan->node->result)
                                : chart_add_scale(chart, "diagonal", ROLE_PIVOT,
                                                  (Range){-DIAGONAL_OVERRUN, 1 + DIAGONAL_OVERRUN});
    g_autoptr(Function) place = is_result ? function_inverse(track->value, TRACK_PLACES) : NULL;
    scale_run_along(diagonal, low, run, place, side.x > 0 ? side : (Point){-side.x, -side.y});
    diagonal->titled = !is_result;
    diagonal->exact = node_function(builder, exact_mm, exact_script, index, track, track);
    add_step(builder, STEP_GUIDE, guides, track, diagonal);
    builder->scales[index] = diagonal;
}

static void add_frame(const GridBuilder *builder, const Panel *panel)
{
    Chart *chart = builder->chart;
    const Box box = panel->box;
    const Point corners[] = {
        {box.left, box.top}, {box.right, box.top}, {box.right, box.bottom}, {box.left, box.bottom}};
    for (size_t i = 0; i < 4; i++)
        chart_add_rule(chart, corners[i], corners[(i + 1) % 4]);
    for (size_t i = 0; i < 2 && panel->from[i] && !panel->plan->node->is_extremum; i++)
        grid_lines_add(chart, box, panel->from[i], builder->scales[panel->plan->from[i]]);
    if (!panel->from[1])
        grid_lines_add(chart, box, panel->to, builder->scales[panel->plan - builder->plan->nodes]);
    hatching_add(chart, panel);
}

static void add_node(GridBuilder *builder, size_t index)
{
    const PlanNode *own = &builder->plan->nodes[index];
    const Track *tracks = builder->frames.tracks;
    if (own->node->kind == GRID_AXIS) {
        builder->scales[index] = chart_add_input(builder->chart, own->node->input);
        panel_frames_add_axis(&builder->frames, builder->chart, builder->scales[index], index);
        return;
    }
    double families = 0;
    for (const PlanNode *each = builder->plan->nodes;
         each < builder->plan->nodes + builder->plan->count; each++)
        families +=
            each->node->kind == GRID_JOIN ||
            (each->node->kind == GRID_CURVES &&
             !variable_is_discrete(&builder->chart->request.model->inputs[each->node->input]));
    /* The first refinement is only for families that had no room to meet their share. */
    const double share_mm =
        MIN(2 * builder->spacing_share, 1) * tuning.proportion_miss_mm / MAX(families, 1);
    const bool joins = own->node->kind == GRID_JOIN;
    const Panel panel = {
        own,
        builder->frames.boxes[index],
        {&tracks[own->from[0]], joins ? &tracks[own->from[1]] : NULL},
        &tracks[index],
        grid_node_is_input(own->node->from[0]) ? builder->scales[own->from[0]]->variable : NULL,
        CLAMP(share_mm / own->gain, tuning.family_miss_mm.min, tuning.family_miss_mm.max),
        builder->spacing_share * tuning.closest_curves_mm,
        index + 1 == builder->plan->count,
        builder->chart->request.model,
        NULL};
    if (!joins)
        add_curves(builder, index, panel);
    else if (panel.is_last && builder->plan->ending == ENDS_AMONG_CURVES)
        add_result_curves(builder, &panel);
    else
        add_guide_curves(builder, index, &panel);
    if (!joins && (panel.is_last || own->node->result)) {
        Scale *result = chart_add_result(builder->chart, own->node->result);
        if (panel.is_last)
            result->range = own->axis.range;
        panel_frames_add_axis(&builder->frames, builder->chart, result, index);
        add_step(builder, STEP_RULE, builder->scales[index], panel.to, result);
        builder->scales[index] = result;
    }
    add_frame(builder, &panel);
    if (!panel.is_last && (joins || !own->node->result))
        panel_frames_add_arrow(&builder->frames, builder->chart, index);
}

bool panels_add(Chart *chart, const GridPlan *plan, GPtrArray *nodes, double spacing_share,
                GError **error)
{
    g_auto(GridBuilder) builder = {chart, plan, nodes, spacing_share, .scales = {NULL}};
    /* A customary diagram stops at the ends of its axes, unless a case there then cannot be read.
     */
    const bool flush =
        plan->nodes[plan->count - 1].pin == AXIS_CURVES && spacing_share > tuning.flush_spacing;
    if (!panel_frames_init(&builder.frames, chart, plan, flush))
        return FAIL(error, ERROR_NO_ROOM, "its %zu panels need more room",
                    plan->nodes[plan->count - 1].node->n_panels);
    for (size_t i = 0; i < plan->count; i++)
        add_node(&builder, i);
    chart->fitted = true;
    return true;
}
