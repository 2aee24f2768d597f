/* A grid chart: panels with families of curves, read along lines parallel to the page's edges.
 *
 *     expression_splits.c, panel_tree.c   take the formula apart into functions of two quantities
 *     grid_plan.c             graduates each quantity, and ranks the trees by their reading error
 *     arrangement.c           puts the panels in rows and columns, and panel_frames.c on the page
 *     plan_to_chart.c          adds the steps, with input_curves.c, contours.c and hatching.c */
#include "chart/construction_interface.h"
#include "chart/curve_family.h"
#include "chart/reading/accuracy.h"
#include "chart/text/standard_reading_styles.h"
#include "layout/common/scale_constraints.h"
#include "layout/grid/plan/arrangement.h"
#include "layout/grid/plan/expression_splits.h"
#include "layout/grid/plan/grid_tuning.h"
#include "layout/grid/plan_to_chart.h"
#include "numeric/jumps.h"
#include "numeric/sort.h"

typedef struct {
    bool ranged;
    double spacing_share; /* of its next try */
    double miss_mm;       /* of its last */
    bool deferred;        /* it has a crowd of curves, or they are slow to trace */
} PlanTrial;

typedef struct {
    PanelTrees trees;
    GArray *plans; /* GridPlan, the best first */
    PlanTrial trials[MOST_PLANS], *next;
    size_t work; /* of all the tries, in points on their curves */
    Box frame;   /* of the last */
} GridCache;

/* Plans that differ only in their order fail alike. */
static bool are_alike(const GridPlan *a, const GridPlan *b)
{
    int balance[2] = {0, 0};
    for (size_t i = 0; i < a->count && a->count == b->count; i++) {
        balance[0] += (a->nodes[i].node->kind == GRID_JOIN) - (b->nodes[i].node->kind == GRID_JOIN);
        balance[1] += a->nodes[i].node->kinked - b->nodes[i].node->kinked;
    }
    return a->count == b->count && a->count > 3 && a->ending == b->ending && !balance[0] &&
           !balance[1];
}

/* The best of each sort first, and then the rest. */
static void choose_plans(GArray *plans)
{
    ARRAY_SORT_BY(GridPlan, cost, plans);
    /* One that loses a second unit is kept only for its message. */
    while (plans->len > 1 &&
           g_array_index(plans, GridPlan, plans->len - 1).cost >
               g_array_index(plans, GridPlan, 0).cost + tuning.hopeless_share * tuning.lost_scale)
        g_array_set_size(plans, plans->len - 1);
    for (guint i = 1, sorts = 1; i < plans->len; i++) {
        const GridPlan plan = g_array_index(plans, GridPlan, i);
        bool fresh = true;
        for (guint j = 0; j < sorts; j++)
            fresh = fresh && !are_alike(&plan, &g_array_index(plans, GridPlan, j));
        if (fresh)
            g_array_insert_vals(g_array_remove_index(plans, i), sorts++, &plan, 1);
    }
    g_array_set_size(plans, MIN(plans->len, MOST_PLANS));
}

/* Whether some case meets the requirements with an input at this value. */
static bool is_reached(const FormCases *cases, size_t index, double value)
{
    for (size_t i = 0; i < cases->count; i++) {
        FormCase moved = cases->items[i];
        moved.values[index] = value;
        if (!model_broken_requirement(cases->model, moved.values))
            return true;
    }
    return false;
}

static AxisSteps steps_of_input(const FormCases *cases, size_t index)
{
    enum { LINES = 8 };
    const Model *model = cases->model;
    const Variable *input = &model->inputs[index];
    g_autoptr(GArray) jumps = g_array_new(FALSE, FALSE, sizeof(Jump));
    for (size_t i = 0;
         model->solution && !variable_is_discrete(input) && input->breaks->len > 0 && i < LINES;
         i++) {
        g_autoptr(Function) slice = form_case_slice(&cases->items[i], model->solution, index);
        jumps_add(jumps, slice, input->range, input->breaks,
                  1e-3 * range_span(model->results[0].variable.range));
    }
    AxisSteps steps = {.count = 0};
    for (size_t i = 0; i < jumps->len && steps.count < MOST_AXIS_STEPS; i++) {
        const Jump jump = g_array_index(jumps, Jump, i);
        /* A jump that moves with the other inputs is not this one's own. */
        for (size_t j = 0; j < input->breaks->len && is_reached(cases, index, jump.limit); j++)
            if (fabs(g_array_index(input->breaks, double, j) - jump.limit) <=
                jump.above - jump.below) {
                steps.at[steps.count++] = jump;
                break;
            }
    }
    return steps;
}

static bool is_pinned(const Model *model)
{
    return pins_find(model, PINS_AXES) != NULL;
}

static bool has_one_result(const Model *model)
{
    return (model->n_results == 1 || model->parts) && model->n_classes == 0;
}

static GridCache *cache_new(const Model *model)
{
    GridCache *cache = g_new0(GridCache, 1);
    cache->plans = g_array_new(FALSE, FALSE, sizeof(GridPlan));
    if (!has_one_result(model) || model->n_inputs > MOST_PANELS + 1)
        return cache;
    g_autoptr(FormCases) cases = form_cases_new(model, 0, tuning.cases);
    if (cases->n_within < tuning.fewest_cases)
        return cache;
    AxisSteps steps[MOST_PANELS + 1];
    for (size_t i = 0; i < model->n_inputs; i++)
        steps[i] = steps_of_input(cases, i);
    cache->trees = panel_trees_find(cases);
    for (size_t i = 0; i < cache->trees.roots->len; i++) {
        const GridPlan plan = grid_plan_new(cache->trees.roots->pdata[i], cases, steps);
        Arrangement any;
        if (isfinite(plan.cost) && (!is_pinned(model) || arrangement_find(&plan, 1, 1, &any)))
            g_array_append_val(cache->plans, plan);
    }
    choose_plans(cache->plans);
    return cache;
}

static void cache_free(void *data)
{
    GridCache *cache = data;
    panel_trees_clear(&cache->trees);
    g_array_unref(cache->plans);
    g_free(cache);
}

static const GridNode *root_of(const GridCache *cache, size_t index)
{
    const GridPlan *plan = &g_array_index(cache->plans, GridPlan, index);
    return plan->nodes[plan->count - 1].node;
}

/* One panel, or two rows of two, are largest on an upright page. */
static bool suits_portrait(const Model *model, void **kept)
{
    const GridCache *cache = *kept = *kept ? *kept : cache_new(model);
    const size_t panels = cache->plans->len > 0 ? root_of(cache, 0)->n_panels : 1;
    return panels != 2 && panels <= 4;
}

static bool place(Chart *chart, void **kept, GError **error)
{
    const Model *model = chart->request.model;
    if (!has_one_result(model))
        return FAIL(error, ERROR_INPUT, "a grid chart has one result and no classes");
    if (model->n_inputs > MOST_PANELS + 1)
        return FAIL(error, ERROR_INPUT,
                    "a grid chart takes up to %d inputs, and this model has %zu", MOST_PANELS + 1,
                    model->n_inputs);
    GridCache *cache = *kept;
    for (size_t i = 0; i < model->n_inputs + model->n_results; i++) {
        const Variable *variable = model_variable(model, i);
        if (variable->pins.spacing == SPACING_LOG &&
            !(variable->range.min * variable->range.max > 0))
            return FAIL(
                error, ERROR_INPUT,
                "'%s' cannot have spacing=\"log\", since its range holds 0; change its min or max",
                variable->name);
    }
    if (cache->plans->len == 0 && is_pinned(model))
        return FAIL(error, ERROR_INPUT,
                    "no grid chart has each axis as it is given; fix fewer of them. A panel has "
                    "one axis across, one upright and one family of curves");
    if (cache->plans->len == 0)
        return FAIL(
            error, ERROR_UNTRUE,
            "no chart of '%s' is true: its inputs are too entangled for %d panels of curves",
            model->results[0].variable.name, MOST_PANELS);
    if (box_width(chart->frame) != box_width(cache->frame) || !cache->next) {
        for (size_t i = 0; i < cache->plans->len; i++)
            cache->trials[i] = (PlanTrial){cache->trials[i].ranged, 1, INFINITY,
                                           i > 0 && root_of(cache, i)->is_solved};
        cache->next = cache->trials;
        cache->work = MIN(cache->work, tuning.drawing_work / 2);
    }
    cache->frame = chart->frame;
    PlanTrial *trial = cache->next;
    GridPlan *plan = &g_array_index(cache->plans, GridPlan, trial - cache->trials);
    if (!trial->ranged)
        grid_plan_find_ranges(plan, model);
    trial->ranged = true;
    return panels_add(chart, plan, cache->trees.nodes, trial->spacing_share, error);
}

static size_t work_of(const Chart *chart)
{
    size_t work = tuning.panel_work * chart->steps->len;
    for (size_t i = 0; i < chart->scales->len; i++) {
        const Scale *scale = chart_scale(chart, i);
        for (size_t j = 0; scale->curves && j < scale->curves->len; j++)
            work += family_curve(scale, j)->path->len + tuning.curve_work;
    }
    return work;
}

static bool try_another(void *data, const Chart *wanting)
{
    GridCache *cache = data;
    PlanTrial *last = cache->next, *end = cache->trials + cache->plans->len;
    const double miss_mm = wanting->accuracy.miss_mm;
    const bool gains =
        miss_mm > MOST_MISS_MM &&
        (miss_mm <
             (last->spacing_share < 1 ? tuning.hopeless_miss_mm : tuning.hopeless_first_miss_mm) ||
         cache->plans->len == 1) &&
        (last->spacing_share > tuning.close_spacing || miss_mm < tuning.stall * last->miss_mm);
    last->spacing_share *=
        gains ? CLAMP(tuning.aimed_miss_mm / miss_mm, tuning.closer.min, tuning.closer.max) : 0;
    last->miss_mm = miss_mm;
    cache->work += work_of(wanting);
    for (size_t i = 0; i < wanting->scales->len; i++)
        last->deferred |= chart_scale(wanting, i)->curves &&
                          curves_count_values(chart_scale(wanting, i)) > tuning.crowded_curves;
    cache->next = NULL;
    for (PlanTrial *each = cache->trials; each < end && !cache->next; each++)
        cache->next = each->spacing_share >= tuning.least_spacing && !each->deferred ? each : NULL;
    for (PlanTrial *each = cache->trials, *sparse = cache->next; each < end && !sparse; each++)
        if (each->spacing_share >= tuning.least_spacing &&
            (!cache->next || each->miss_mm < cache->next->miss_mm))
            cache->next = each;
    cache->next = cache->work < tuning.drawing_work ? cache->next : NULL;
    return cache->next != NULL;
}

static Preference preference(const Model *model)
{
    if (model->n_inputs == 1 || is_pinned(model))
        return PREFERENCE_CUSTOM;
    /* No straightedge follows a kink between two inputs. */
    return model->relation && !model_is_plain_sum(model) &&
                   split_has_joint_condition(model->formula ? model->formula : model->relation)
               ? PREFERENCE_CUSTOM
               : PREFERENCE_FALLBACK;
}

static Pins pins_of(const Chart *chart G_GNUC_UNUSED, const Scale *scale)
{
    if (scale->curves)
        return (Pins){.axis = AXIS_CURVES};
    const bool on_diagonal = scale->outward.x != 0 && scale->outward.y != 0;
    return (Pins){.axis = on_diagonal           ? AXIS_ANY
                          : scale_is_row(scale) ? AXIS_ACROSS
                                                : AXIS_UPRIGHT,
                  .spacing = scale->variable->pins.spacing};
}

const Construction grid_construction = {
    .name = "families of curves",
    .pins = PINS_AXES,
    .style = &grid_style,
    .poor_slip_share = 0.018,
    .is_general = true,
    .is_quick = true,
    .preference = preference,
    .place = place,
    .pins_of = pins_of,
    .suits_portrait = suits_portrait,
    .try_another = try_another,
    .free_cache = cache_free,
};
