#include "layout/grid/plan/grid_plan.h"

#include "chart/reading/reader.h"
#include "layout/grid/plan/grid_tuning.h"
#include "model/sample_cases.h"
#include "numeric/arithmetic.h"

double grid_axis_place(GridAxis axis, double value)
{
    const double s = (value - axis.range.min) / range_span(axis.range);
    if (axis.bend == 0)
        return s;
    const double x = s * expm1(axis.bend);
    return x <= -1 ? -INFINITY / axis.bend : log1p(x) / axis.bend;
}

double grid_axis_value(GridAxis axis, double place)
{
    return range_at(axis.range,
                    axis.bend == 0 ? place : expm1(place * axis.bend) / expm1(axis.bend));
}

/* A node's quantity in each case, and its slopes with respect to the two that it comes from. */
typedef struct {
    double values[PLAN_CASES], slopes[2][PLAN_CASES];
    double moduli[PLAN_CASES]; /* of its axis, in panels for each unit */
} NodeCases;

typedef struct {
    GridPlan plan;
    const Model *model;
    NodeCases cases[MOST_GRID_NODES];
    double usual[PLAN_CASES]; /* the moduli of the result, as a reader expects it graduated */
    size_t n_cases;
    double panel_mm;
} Planner;

static size_t add_nodes(GridPlan *plan, const GridNode *node)
{
    PlanNode own = {.node = node};
    for (size_t i = 0; i < 2 && node->from[i]; i++)
        own.from[i] = add_nodes(plan, node->from[i]);
    own.group = plan->count;
    plan->nodes[plan->count] = own;
    return plan->count++;
}

static void set_moduli(const Planner *planner, size_t index, GridAxis axis, double *moduli)
{
    const double growth = expm1(axis.bend), span = range_span(axis.range);
    for (size_t k = 0; k < planner->n_cases; k++) {
        const double s = CLAMP((planner->cases[index].values[k] - axis.range.min) / span, 0, 1);
        moduli[k] = (axis.bend == 0 ? 1 : growth / (axis.bend * (1 + s * growth))) / span;
    }
}

/* A small step from `value` that stays within `range`. */
static double nudge(Range range, double value)
{
    const double size = 1e-6 * MIN(range_span(range), fabs(value) + 1e-4 * range_span(range));
    return value < range_at(range, 0.5) ? size : -size;
}

static void find_slopes(Planner *planner, size_t index, const FormCase *const *cases)
{
    const PlanNode *own = &planner->plan.nodes[index];
    const GridNode *node = own->node;
    const bool joins = node->kind == GRID_JOIN;
    const Variable *input = &planner->model->inputs[node->input];
    const Range ranges[] = {planner->plan.nodes[own->from[0]].axis.range,
                            joins ? planner->plan.nodes[own->from[1]].axis.range : input->range};
    for (size_t k = 0; k < planner->n_cases; k++) {
        const double at[] = {planner->cases[own->from[0]].values[k],
                             joins ? planner->cases[own->from[1]].values[k]
                                   : cases[k]->values[node->input]};
        const double value = planner->cases[index].values[k], up = nudge(own->axis.range, value);
        const double here = grid_node_at(node, at[0], at[1], value);
        const double per_result =
            node->result_arg ? (here - grid_node_at(node, at[0], at[1], value + up)) / up : 1;
        for (size_t i = 0; i < 2; i++) {
            const size_t arg = node->args[i];
            const bool levels = arg < planner->model->n_inputs &&
                                variable_is_discrete(&planner->model->inputs[arg]);
            const double step = levels ? (at[i] > 0 ? -1 : 1) : nudge(ranges[i], at[i]);
            const double there =
                grid_node_at(node, at[0] + (i == 0) * step, at[1] + (i == 1) * step, value);
            const double slope = (there - here) / step / per_result;
            planner->cases[index].slopes[i][k] = isfinite(slope) ? slope : 0;
        }
    }
}

static Range range_of_axis(const Model *model, const GridNode *axis)
{
    const Variable *input = &model->inputs[axis->input];
    if (!axis->measure || !variable_is_discrete(input))
        return axis->measure ? function_range(axis->measure, input->range) : input->range;
    Range range = RANGE_EMPTY;
    for (size_t i = 0; i < input->n_levels; i++)
        range = range_including(range, function_of(axis->measure, (double)i));
    return range;
}

/* The two sides of a min or max form a group, with what it gives if that is one of them. */
static void find_groups(GridPlan *plan)
{
    for (size_t i = plan->count; i-- > 0;) {
        const PlanNode *own = &plan->nodes[i];
        const bool passes_on =
            i + 1 < plan->count && own->node->is_extremum && expr_extremum(own->node->part);
        for (size_t j = 0; j < 2 && own->node->is_extremum; j++)
            plan->nodes[own->from[j]].group = passes_on ? own->group : own->from[0];
    }
}

/* Gives each node the range of its whole group. */
static void share_ranges(GridPlan *plan)
{
    for (PlanNode *own = plan->nodes; own < plan->nodes + plan->count; own++)
        plan->nodes[own->group].axis.range =
            range_union(plan->nodes[own->group].axis.range, own->axis.range);
    for (PlanNode *own = plan->nodes; own < plan->nodes + plan->count; own++)
        own->axis.range = plan->nodes[own->group].axis.range;
}

/* False if the node's quantity is the same in every case. */
static bool work_cases(Planner *planner, size_t index, const FormCase *const *cases)
{
    PlanNode *own = &planner->plan.nodes[index];
    const Model *model = planner->model;
    const bool is_last = index + 1 == planner->plan.count;
    Range range = RANGE_EMPTY;
    for (size_t k = 0; k < planner->n_cases; k++) {
        const double value = is_last ? cases[k]->values[model->n_inputs]
                                     : grid_node_value(own->node, cases[k]->values);
        if (!isfinite(value))
            return false;
        range = range_including(range, planner->cases[index].values[k] = value);
    }
    own->axis.range = is_last                        ? model->results[0].variable.range
                      : own->node->kind == GRID_AXIS ? range_of_axis(model, own->node)
                                                     : range;
    if (!(range_span(own->axis.range) > 1e-9 * fabs(range.max)) ||
        isinf(range_span(own->axis.range)))
        return false;
    if (own->node->kind != GRID_AXIS)
        find_slopes(planner, index, cases);
    return true;
}

/* How far a mark moves along a node's axis, as one moves by 1 along an axis that leads to it. */
static double gain_of(const Planner *planner, size_t index, size_t which, size_t k)
{
    const NodeCases *own = &planner->cases[index];
    return fabs(own->slopes[which][k]) * own->moduli[k] /
           planner->cases[planner->plan.nodes[index].from[which]].moduli[k];
}

typedef struct {
    double sum, squares;
} RunningMoments;

static void moments_add(RunningMoments *moments, double value)
{
    moments->sum += value;
    moments->squares += value * value;
}

static double moments_variance(RunningMoments moments, size_t count)
{
    return moments.squares / (double)count - square(moments.sum / (double)count);
}

/* The slips are carried through the panels as the reader carries them, in units of one slip. */
static double reading_cost(const Planner *planner)
{
    const GridPlan *plan = &planner->plan;
    const size_t last = plan->count - 1, count = planner->n_cases;
    double variances[MOST_GRID_NODES][PLAN_CASES] = {0}, cost = 0;
    for (size_t i = 0; i <= last; i++) {
        const PlanNode *own = &plan->nodes[i];
        const bool joins = own->node->kind == GRID_JOIN;
        RunningMoments slopes = {0}, gaps = {0};
        for (size_t k = 0; k < count && own->node->kind != GRID_AXIS; k++) {
            const double a = gain_of(planner, i, 0, k), b = joins ? gain_of(planner, i, 1, k) : 1;
            variances[i][k] = a * a * (variances[own->from[0]][k] + 3) +
                              b * b * (joins ? variances[own->from[1]][k] + 3 : 2);
            moments_add(&slopes, a / (a + b + 1e-9));
            moments_add(&gaps, joins ? log(a + b + 1e-3) : 0);
        }
        cost += (own->node->kind == GRID_ONE_CURVE || own->node->is_extremum ? tuning.crooked_curve
                                                                             : tuning.crookedness) *
                    moments_variance(slopes, count) +
                tuning.unevenness * moments_variance(gaps, count);
    }
    /* The error counts both along the result's axis and as a reader expects it graduated. */
    double drawn = 0, usual = 0;
    for (size_t k = 0; k < count; k++) {
        drawn += variances[last][k] + 2;
        usual +=
            (variances[last][k] + 2) * square(planner->usual[k] / planner->cases[last].moduli[k]);
    }
    return cost + log(SLIP_MM * sqrt(sqrt(drawn * usual) / (double)count) / planner->panel_mm);
}

/* NaN where the range holds 0. */
static double logarithmic_bend(Range range)
{
    return range.min * range.max > 0 ? log(range.max / range.min) : NAN;
}

/* The variable whose scale graduates a node's quantity, or NULL. */
static const Variable *variable_of(const Planner *planner, size_t index)
{
    const GridNode *node = planner->plan.nodes[index].node;
    return node->kind == GRID_AXIS ? &planner->model->inputs[node->input]
           : node->result || index + 1 == planner->plan.count
               ? &planner->model->results[node->result].variable
               : NULL;
}

/* Degrees have no true zero, from which to take ratios. */
static Spacing spacing_of(const Variable *variable)
{
    const bool degrees = variable && variable->unit && g_str_has_prefix(variable->unit, "°");
    return !variable                ? SPACING_ANY
           : variable->pins.spacing ? variable->pins.spacing
           : degrees                ? SPACING_EVEN
                                    : SPACING_ANY;
}

static void set_bend(Planner *planner, size_t group, double bend)
{
    const PlanNode *first = &planner->plan.nodes[group];
    const Spacing spacing =
        first->node->measure ? SPACING_ANY : spacing_of(variable_of(planner, group));
    bend = !spacing ? bend : spacing == SPACING_LOG ? logarithmic_bend(first->axis.range) : 0;
    for (size_t i = 0; i < planner->plan.count; i++) {
        PlanNode *own = &planner->plan.nodes[i];
        if (own->group != group)
            continue;
        own->axis.bend = isnan(bend) ? 0 : bend;
        set_moduli(planner, i, own->axis, planner->cases[i].moduli);
    }
}

/* A scale with labels is even or logarithmic if it can be. Any graduation suits the others. */
static void choose_bend(Planner *planner, size_t index)
{
    const GridPlan *plan = &planner->plan;
    const PlanNode *own = &plan->nodes[index];
    const Variable *labelled = variable_of(planner, index);
    if (own->group != index || (grid_node_is_input(own->node) && variable_is_discrete(labelled)))
        return;
    const double logarithmic = logarithmic_bend(own->axis.range);
    const bool is_short = plan->nodes[plan->count - 1].node->n_panels == 1 &&
                          fabs(logarithmic) < tuning.short_log_bend;
    const double bends[] = {0, logarithmic, 2, 4, -2, logarithmic / 2, 1, -1, -4, 6};
    const size_t count = !labelled ? G_N_ELEMENTS(bends) : isnan(logarithmic) ? 4 : 2;
    double best = own->axis.bend, least = INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (isnan(bends[i]))
            continue;
        set_bend(planner, index, bends[i]);
        const double cost = reading_cost(planner) + (i == 1 && is_short) * tuning.short_log +
                            (i > 1 ? (labelled ? tuning.odd_scale : tuning.odd_track) : 0);
        best = cost < least ? bends[i] : best;
        least = MIN(least, cost);
    }
    set_bend(planner, index, best);
}

/* The share of the cases whose slope has the rarer sign; `falls` gets whether most are negative. */
static double contrary_share(const double *slopes, size_t count, bool *falls)
{
    double rising = 0, falling = 0;
    for (size_t k = 0; k < count; k++) {
        rising += slopes[k] > 0;
        falling += slopes[k] < 0;
    }
    *falls = falling > rising;
    return MIN(rising, falling) / (double)count;
}

static bool needs_scale(const Variable *variable)
{
    return variable->aside_unit || variable->n_marks > 0 || variable->n_bands > 0;
}

/* Whether an input's curves, in order of value, go one way and then come back. */
static bool turns_back(const Planner *planner, size_t index)
{
    enum { LINES = 4, STEPS = 48 };
    const PlanNode *own = &planner->plan.nodes[index];
    const Variable *input = &planner->model->inputs[own->node->input];
    for (size_t k = 0; k < LINES && !variable_is_discrete(input); k++) {
        const double entering = planner->cases[own->from[0]].values[k];
        Range rises = {0, 0};
        double before = NAN;
        for (int i = 0; i <= STEPS; i++) {
            const double here = grid_node_at(own->node, entering,
                                             function_probe(input->range, (double)i / STEPS), NAN);
            rises = isfinite(here - before) ? range_including(rises, here - before) : rises;
            before = here;
        }
        if (MIN(-rises.min, rises.max) > tuning.least_return * range_span(rises))
            return true;
    }
    return false;
}

/* From 0 to 1, as curves that start from an input's axis run ever more level. */
static double idleness(const Planner *planner, size_t index)
{
    double gain = 0;
    for (size_t k = 0; k < planner->n_cases; k++)
        gain += gain_of(planner, index, 0, k) / (double)planner->n_cases;
    return planner->plan.nodes[index].node->from[0]->kind == GRID_AXIS
               ? MAX(1 - gain / tuning.idle_gain, 0)
               : 0;
}

static double looks_cost(Planner *planner, size_t index)
{
    PlanNode *own = &planner->plan.nodes[index];
    const GridNode *node = own->node;
    const Variable *input = &planner->model->inputs[node->input];
    if (node->kind == GRID_AXIS)
        return tuning.levels_on_axis * (variable_is_discrete(input) && !node->measure) +
               tuning.step_on_axis * (double)own->steps.count +
               tuning.count_on_axis * input->integer + tuning.late_start * (double)node->input;
    if (node->kind == GRID_ONE_CURVE)
        return tuning.panel;
    double contrary[2];
    for (size_t i = 0; i < 2; i++)
        contrary[i] =
            contrary_share(planner->cases[index].slopes[i], planner->n_cases, &own->falls[i]);
    if (node->kind == GRID_CURVES)
        return tuning.panel + tuning.solved * node->is_solved +
               tuning.lost_scale * needs_scale(input) +
               tuning.idle_axis * idleness(planner, index) + tuning.kinks * node->kinked +
               tuning.crossing * turns_back(planner, index);
    const double cost = tuning.panel + tuning.kinked_contours * node->kinked;
    if (index + 1 == planner->plan.count && planner->plan.ending == ENDS_AMONG_CURVES)
        return cost + tuning.result_curves +
               tuning.lost_scale * needs_scale(&planner->model->results[0].variable);
    /* Guide curves must each meet the diagonal once. */
    return contrary[0] + contrary[1] > 0 ? INFINITY : cost + tuning.guide_curves;
}

static void set_gains(Planner *planner)
{
    GridPlan *plan = &planner->plan;
    double gains[MOST_GRID_NODES][PLAN_CASES];
    for (size_t i = plan->count; i-- > 0;) {
        PlanNode *own = &plan->nodes[i];
        for (size_t k = 0; k < planner->n_cases; k++) {
            /* A result on the way is read too, however little it moves the last. */
            gains[i][k] = i + 1 == plan->count ? 1 : MAX(gains[i][k], own->node->result > 0);
            own->gain = MAX(own->gain, gains[i][k]);
            for (size_t j = 0; j < 2 && own->node->from[j]; j++)
                gains[own->from[j]][k] = gains[i][k] * gain_of(planner, i, j, k);
        }
    }
}

GridPlan grid_plan_new(const GridNode *root, const FormCases *cases, const AxisSteps *steps)
{
    G_STATIC_ASSERT(G_N_ELEMENTS(tuning.panels_mm) == MOST_PANELS);
    g_autofree Planner *planner = g_new0(Planner, 1);
    GridPlan *plan = &planner->plan;
    planner->model = cases->model;
    planner->panel_mm = tuning.panels_mm[root->n_panels - 1];
    add_nodes(plan, root);
    for (PlanNode *own = plan->nodes; own < plan->nodes + plan->count; own++)
        if (grid_node_is_input(own->node))
            own->steps = steps[own->node->input];
    /* Only a scale can show the stretch that is held to a cap, and square curves are hard to
     * read between. */
    const Variable *result = &cases->model->results[0].variable;
    const bool needs_diagonal =
        root->is_extremum || (variable_is_held(result) && !root->result_arg);
    plan->ending = root->kind != GRID_JOIN ? ENDS_ON_AXIS
                   : needs_diagonal        ? ENDS_ON_DIAGONAL
                                           : ENDS_AMONG_CURVES;
    plan->is_held =
        (result->has_floor || result->has_cap) &&
        (root->kind == GRID_ONE_CURVE ||
         (root->kind == GRID_CURVES && variable_is_discrete(&cases->model->inputs[root->input])));
    const AxisChoice axis = result->pins.axis;
    if (axis && plan->ending != (axis == AXIS_CURVES ? ENDS_AMONG_CURVES : ENDS_ON_AXIS))
        return (GridPlan){.cost = INFINITY};
    const FormCase *within[PLAN_CASES];
    size_t count = 0;
    for (size_t i = 0; i < cases->count && count < PLAN_CASES; i++)
        if (!cases->items[i].beyond)
            within[count++] = &cases->items[i];
    planner->n_cases = count;
    for (size_t i = 0; i < plan->count; i++)
        if (!work_cases(planner, i, within))
            return (GridPlan){.cost = INFINITY};
    Range *drawn = &plan->nodes[plan->count - 1].axis.range;
    *drawn = plan->is_held ? variable_hold_range(result, *drawn) : *drawn;
    find_groups(plan);
    share_ranges(plan);
    GridAxis usual = plan->nodes[plan->count - 1].axis;
    usual.bend =
        logarithmic_bend(usual.range) > (root->n_panels == 1 ? tuning.short_log_bend : 2) &&
                spacing_of(result) != SPACING_EVEN
            ? logarithmic_bend(usual.range)
            : 0;
    set_moduli(planner, plan->count - 1, usual, planner->usual);

    /* Products need logarithms on all their axes at once, which no single change would find. */
    double costs[2];
    for (int round = 0; round < 3; round++) {
        const bool logarithmic = round < 2 ? round : costs[1] < costs[0];
        for (size_t i = 0; i < plan->count; i++)
            set_bend(planner, i, logarithmic ? logarithmic_bend(plan->nodes[i].axis.range) : 0);
        costs[round % 2] = reading_cost(planner);
    }
    for (size_t i = 0; i < tuning.sweeps * plan->count; i++)
        choose_bend(planner, i % plan->count);
    plan->cost = reading_cost(planner);
    for (size_t i = 0; i < plan->count; i++)
        plan->cost +=
            looks_cost(planner, i) + tuning.again * (plan->nodes[i].node->kind == GRID_AXIS ||
                                                     plan->nodes[i].node->kind == GRID_CURVES);
    plan->cost -= tuning.again * (double)cases->model->n_inputs;
    set_gains(planner);
    for (size_t i = 0; i < plan->count; i++)
        plan->nodes[i].pin =
            variable_of(planner, i) ? variable_of(planner, i)->pins.axis : AXIS_ANY;
    return *plan;
}

typedef struct {
    const Model *model;
    const GridNode *node;
} ServedNode;

static double served_value(const void *data, const double *values)
{
    const ServedNode *own = data;
    return model_broken_requirement(own->model, values) ||
                   !isfinite(model_uncapped_in_range(own->model, values))
               ? NAN
               : grid_node_value(own->node, values);
}

void grid_plan_find_ranges(GridPlan *plan, const Model *model)
{
    const Result *result = &model->results[0];
    /* A search stalls against the edge of the cases that are served, so it is given a margin. */
    const double margin =
        result->passes_min || result->passes_max || model->n_requirements ? tuning.stall_margin : 0;
    bool logarithmic[MOST_GRID_NODES] = {false};
    for (size_t i = 0; i + 1 < plan->count; i++) {
        GridAxis *axis = &plan->nodes[i].axis;
        logarithmic[i] = axis->bend == logarithmic_bend(axis->range);
        ServedNode served = {model, plan->nodes[i].node};
        g_autoptr(Function) function = function_new(served_value, &served, NULL);
        if (served.node->result)
            axis->range =
                range_union(axis->range, model->results[served.node->result].variable.range);
        if (served.node->kind != GRID_AXIS)
            axis->range = range_union(axis->range, sample_range(model, function, NULL, NULL, NULL));
    }
    share_ranges(plan);
    for (size_t i = 0; i + 1 < plan->count; i++) {
        GridAxis *axis = &plan->nodes[i].axis;
        if (grid_node_is_input(plan->nodes[i].node))
            continue;
        if (logarithmic[i] && !isnan(logarithmic_bend(axis->range)))
            axis->bend = logarithmic_bend(axis->range);
        axis->range = (Range){grid_axis_value(*axis, -margin), grid_axis_value(*axis, 1 + margin)};
        axis->bend *= 1 + 2 * margin;
    }
}
