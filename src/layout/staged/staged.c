/* An alignment chart in stages, for a model that is no plain sum: products within sums, sums within
 * products, and parts in two variables, joined by pivots.
 *
 * forms/ takes the equation apart, orders its steps and gives the pivots their ranges.
 * stage_geometry.c reduces a layout to a few numbers, placement_objective.c gives their cost, and
 * placement_search.c searches for the least. placed_stages.c puts the outcome on the page,
 * and stage_scales.c adds its scales to the chart. */
#include "base/names.h"
#include "chart/construction_interface.h"
#include "chart/reading/accuracy.h"
#include "chart/text/standard_reading_styles.h"
#include "layout/staged/forms/find_stagings.h"
#include "layout/staged/placement_objective.h"
#include "layout/staged/placement_search.h"
#include "layout/staged/stage_scales.h"
#include "layout/staged/staged_tuning.h"
#include "numeric/sort.h"

typedef struct {
    FormCases *cases, *checks;
    Forms forms;
    size_t work, page_work;  /* done on all pages, and on this */
    double crowded_width_mm; /* the widest frame that had no room */
    /* For the last page, and any that is nearly the same. */
    double width_mm, planned_mm; /* of the frame that the placements are for */
    GPtrArray *geometries;
    GArray *placements; /* the best first */
    size_t next;        /* the first of them that has not been found wanting */
} Staging;

static Staging *staging_new(const Model *model)
{
    Staging *staging = g_new0(Staging, 1);
    staging->cases = form_cases_new(model, 0, tuning.cases);
    staging->checks = form_cases_new(model, 2, tuning.checks);
    if (staging->cases->n_within >= tuning.fewest_cases)
        staging->forms = forms_find(staging->cases);
    staging->geometries = g_ptr_array_new_with_free_func(g_free);
    staging->placements = g_array_new(FALSE, FALSE, sizeof(Placement));
    return staging;
}

static void staging_free(void *data)
{
    Staging *staging = data;
    g_array_unref(staging->placements);
    g_ptr_array_unref(staging->geometries);
    forms_clear(&staging->forms);
    form_cases_free(staging->cases);
    form_cases_free(staging->checks);
    g_free(staging);
}

/* A geometry for each order of the steps, and each choice of pole. */
static GPtrArray *geometries_of(Staging *staging, const StagedForm *form, const Needs *needs,
                                bool keep_order)
{
    GPtrArray *geometries = g_ptr_array_new();
    g_autofree Stages *orders = g_new(Stages, STAGE_ORDERS);
    for (size_t order = 0; order < (keep_order ? 1 : STAGE_ORDERS); order++) {
        Stages *stages = &orders[order];
        stages_init(stages, form, staging->cases, keep_order ? STAGE_ORDER_GIVEN : order);
        bool fresh = true;
        for (size_t other = 0; other < order; other++)
            fresh = fresh && !stages_alike(stages, &orders[other]);
        if (fresh)
            stages_set_ranges(stages, staging->cases, false);
        for (size_t pole = 0; pole < POLE_CHOICES && fresh; pole++) {
            g_autofree StageGeometry *geometry = g_new(StageGeometry, 1);
            if (!stage_geometry_init(geometry, stages, staging->cases, pole, needs))
                continue;
            g_ptr_array_add(geometries, geometry);
            g_ptr_array_add(staging->geometries, g_steal_pointer(&geometry));
        }
    }
    return geometries;
}

/* What became of the placements that have been tried. */
typedef struct {
    bool crowded;            /* one lacked nothing but room */
    bool cramped;            /* one lacked room, whatever else was wrong with it */
    double least_slip_share; /* of those that had room; infinite if none had */
    GError *fault;           /* of the first that was drawn, and found wanting */
    double miss_mm;          /* of the last that was read */
    FormCase magnified;
    double most_gain;  /* for that case; 0 if there is none */
    double drawn_cost; /* of the placement that is now on the chart, if it will do */
} Outcome;

static void outcome_clear(Outcome *outcome)
{
    g_clear_error(&outcome->fault);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

/* Gives the chart the scales of a placement in place of any others, unless it has no room or slips
 * rule it out. */
static bool draw(const Staging *staging, Chart *chart, const Placement *placement,
                 SlipEstimate *slips, Outcome *outcome)
{
    g_ptr_array_set_size(chart->scales, 0);
    g_array_set_size(chart->steps, 0);
    chart->area = chart->frame;
    g_auto(StagedDrawing) drawing = {0};
    if (!drawing_init(&drawing, chart, placement)) {
        outcome->crowded |= drawing.n_titled > 0;
        return false;
    }
    *slips = placed_slips(&drawing.placed, staging->checks);
    const bool has_room = placement->fault_mm <= tuning.most_fault_mm;
    if (has_room)
        outcome->least_slip_share = fmin(outcome->least_slip_share, slips->share);
    outcome->cramped |= !has_room;
    chart->fitted = drawing.placed.fitted;
    if (!(slips->share <= tuning.most_slip_share) ||
        !drawing_add(&drawing, chart, slips, outcome->fault ? NULL : &outcome->fault))
        return false;
    outcome->crowded |= !has_room;
    return has_room;
}

/* Exact scales miss only where a step magnifies the slack between crowded ticks. This notes the
 * worst case of a placement, and how little the next search should magnify it. */
static void note_magnified(Outcome *outcome, Placement placement, FormCase worst, double miss_mm)
{
    StageGeometry *geometry = (StageGeometry *)placement.geometry;
    const Model *model = geometry->stages.model;
    worst.values[model->n_inputs] = model_uncapped_in_range(model, worst.values);
    /* Where the stages themselves are wrong, a search would only hide that in a crowded result. */
    const FormCases alone = {model, &worst, 1, 1};
    if (!isfinite(worst.values[model->n_inputs] + miss_mm) ||
        stages_miss(&geometry->stages, &alone) > UNSEEN_MISS)
        return;
    stage_geometry_set_case(geometry, 0, worst.values);
    PlacementCost cost;
    placement_cost(&placement, placement.numbers, &cost);
    outcome->magnified = worst;
    outcome->most_gain = cost.gain * tuning.eased_miss_mm / miss_mm;
}

/* The search goes by the ranges that the cases show, but a placement that is to be drawn needs the
 * true ones. It is then drawn and read. Its cost is raised by any miss that would
 * show, and is infinite if it will not do. Gives its badness. */
static double check_placement(const Staging *staging, Chart *chart, Placement *placement,
                              Outcome *outcome)
{
    StageGeometry *geometry = (StageGeometry *)placement->geometry;
    if (!geometry->checked) {
        stages_set_ranges(&geometry->stages, staging->checks, true);
        stage_geometry_refresh(geometry);
        geometry->checked = true;
    }
    if (!placement->checked)
        placement_refine(placement);
    placement->checked = true;
    outcome->drawn_cost = NAN;
    SlipEstimate slips;
    if (!draw(staging, chart, placement, &slips, outcome))
        return placement->cost = INFINITY;
    for (size_t i = 0; i < chart->scales->len; i++)
        scale_graduate(chart_scale(chart, i), chart->request.theme);
    FormCase worst = {0};
    const bool is_true =
        accuracy_measure(chart, worst.values, outcome->fault ? NULL : &outcome->fault);
    const double miss_mm = outcome->miss_mm = chart->accuracy.miss_mm;
    if (!chart->fitted && miss_mm > MOST_MISS_MM)
        note_magnified(outcome, *placement, worst, miss_mm);
    if (!is_true)
        return placement->cost = INFINITY;
    placement->cost += tuning.miss * log(MAX(miss_mm / tuning.good_miss_mm, 1));
    outcome->drawn_cost = placement->cost;
    return MAX(miss_mm / tuning.good_miss_mm, slips.share / tuning.good_slip_share);
}

/* Saves a search on a page that is plainly too small. */
static bool may_fit(const Stages *stages, const Needs *needs)
{
    double width_mm = 0;
    for (const StageNode *node = stages->nodes; node < stages->nodes + stages->n_nodes; node++) {
        const Clearance own =
            node->is_pivot ? needs->pivot : needs->variables[node->variable].clearance;
        width_mm += own.front_mm + own.back_mm + tuning.least_air_mm;
    }
    return width_mm <= needs->width_mm && needs->height_mm >= tuning.least_height_mm;
}

/* Adds the placements of one form, and gives whether one of them leaves nothing to wish for. */
static bool add_placements(Staging *staging, Chart *chart, const StagedForm *form, Outcome *outcome)
{
    Stages stages;
    Needs needs;
    stages_init(&stages, form, staging->cases, 0);
    if (!drawing_needs(chart, &stages, staging->cases, &needs) || !may_fit(&stages, &needs) ||
        (stages.n_nodes > tuning.most_portrait_nodes &&
         needs.width_mm < tuning.narrower_page * staging->crowded_width_mm)) {
        outcome->crowded = true;
        return false;
    }
    g_autoptr(GPtrArray) geometries =
        geometries_of(staging, form, &needs, chart->request.look->order == ORDER_GIVEN);
    for (size_t i = 0; i < geometries->len && outcome->most_gain > 0; i++) {
        stage_geometry_set_case(geometries->pdata[i], 0, outcome->magnified.values);
        ((StageGeometry *)geometries->pdata[i])->most_gain = outcome->most_gain;
    }
    /* Several forms share the work. Pages do not, or one that is advised might fail when asked for.
     */
    const size_t n = stages.n_nodes;
    const bool brief = staging->page_work > 0 ||
                       staging->forms.items->len > tuning.most_full_forms ||
                       n > tuning.most_full_nodes;
    staging->page_work += n * n * n * (brief ? 1 : tuning.brief_divisor);
    g_autoptr(GArray) found = placement_search(geometries, brief);
    double least = INFINITY;
    bool good = false;
    for (size_t i = 0; i < found->len; i++) {
        Placement *placement = &g_array_index(found, Placement, i);
        if (placement->cost < least && (i < tuning.most_checked || isinf(least))) {
            good |= check_placement(staging, chart, placement, outcome) <= 1;
            least = MIN(least, placement->cost);
        } else {
            /* It is kept in reserve, behind all that have been checked. */
            placement->cost += tuning.reserve;
        }
        /* Stages that are wrong by far are so in any placement. */
        if (isinf(least) && form->miss > UNSEEN_MISS &&
            outcome->miss_mm > tuning.hopeless_drawn_miss * MOST_MISS_MM)
            break;
        if (isfinite(placement->cost))
            g_array_append_vals(staging->placements, placement, 1);
    }
    return good;
}

static void find_placements(Staging *staging, Chart *chart, Outcome *outcome)
{
    staging->width_mm = box_width(chart->frame);
    staging->planned_mm = chart->planned_mm;
    staging->next = staging->page_work = 0;
    g_array_set_size(staging->placements, 0);
    g_ptr_array_set_size(staging->geometries, 0);
    const GArray *forms = staging->forms.items;
    for (size_t i = 0; i < MIN(forms->len, tuning.most_forms); i++) {
        const StagedForm *form = &g_array_index(forms, StagedForm, i);
        const bool hopeless = i > 0 && form->miss > tuning.hopeless_form_miss * UNSEEN_MISS &&
                              staging->placements->len > 0;
        if (hopeless || staging->page_work > tuning.most_work ||
            add_placements(staging, chart, form, outcome))
            break;
    }
    for (int i = 0; i < tuning.most_easings && staging->placements->len == 0 &&
                    outcome->most_gain > 0 && staging->page_work <= tuning.most_work;
         i++)
        add_placements(staging, chart, &g_array_index(forms, StagedForm, 0), outcome);
    ARRAY_SORT_BY(Placement, cost, staging->placements);
    staging->work += staging->page_work;
}

static bool serves(const Staging *staging, const Chart *chart)
{
    return staging->next < staging->placements->len &&
           box_width(chart->frame) == staging->width_mm && chart->planned_mm == staging->planned_mm;
}

static bool check_model(const Model *model, GError **error)
{
    if (model->n_inputs > MOST_STAGES + 1)
        return FAIL(error, ERROR_INPUT,
                    "an alignment chart that is not a plain sum takes up to %d inputs, and this "
                    "model has %zu",
                    MOST_STAGES + 1, model->n_inputs);
    if (model->n_inputs < 2)
        return FAIL(error, ERROR_INPUT, "an alignment chart takes two inputs or more");
    if (model->n_results > 1 || model->n_classes > 0)
        return FAIL(error, ERROR_INPUT,
                    "an alignment chart of an interaction has one result and no classes");
    return true;
}

static char *list_inseparable(const Model *model, Variables inputs)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < model->n_inputs; i++)
        if (inputs >> i & 1 || variables_count(inputs) < 2)
            g_ptr_array_add(names, g_strdup_printf("'%s'", model->inputs[i].name));
    return names_join((const char *const *)names->pdata, names->len);
}

static bool refuse(Staging *staging, const Chart *chart, Outcome *outcome, GError **error)
{
    const Model *model = chart->request.model;
    const char *result = model->results[0].variable.name;
    /* Where nothing had room, costly slips may be the page's fault too. */
    if ((outcome->crowded || (outcome->cramped && isinf(outcome->least_slip_share))) &&
        outcome->most_gain == 0) {
        staging->crowded_width_mm = MAX(staging->crowded_width_mm, box_width(chart->frame));
        return FAIL(error, ERROR_NO_ROOM, "its stages and their labels need more room");
    }
    if (outcome->fault) {
        g_propagate_error(error, g_steal_pointer(&outcome->fault));
        return false;
    }
    if (isfinite(outcome->least_slip_share))
        return FAIL(error, ERROR_UNTRUE,
                    "no chart of '%s' can be read over these ranges: on the best found, slips of "
                    "the hand cost %s%% of its range, which is too wide for one scale",
                    result, number_plain(100 * outcome->least_slip_share, 2).text);
    if (staging->forms.too_long)
        return FAIL(error, ERROR_UNTRUE, "a chart of '%s' would take more than %d steps", result,
                    MOST_STAGES);
    g_autofree char *names = list_inseparable(model, staging->forms.inseparable);
    return FAIL(error, ERROR_UNTRUE,
                "no chart of '%s' is true to within its reading error: %s are entangled, and no "
                "stages of two scales at a time can part them",
                result, names);
}

static bool place(Chart *chart, void **cache, GError **error)
{
    if (!check_model(chart->request.model, error))
        return false;
    Staging *staging = *cache = *cache ? *cache : staging_new(chart->request.model);
    if (!staging->forms.items)
        return FAIL(error, ERROR_INPUT,
                    "the inputs give almost no values of '%s' within its range; widen that range",
                    chart->request.model->results[0].variable.name);
    /* If placements are left from before, one of them passed, and then wanted room. */
    const bool served = serves(staging, chart);
    g_auto(Outcome) outcome = {.crowded = served, .least_slip_share = INFINITY, .drawn_cost = NAN};
    if (!served && staging->work > tuning.most_work)
        return FAIL(error, ERROR_INPUT,
                    "its stages and their labels find no room on this page, nor on the next sizes");
    if (!served)
        find_placements(staging, chart, &outcome);
    for (; staging->next < staging->placements->len; staging->next++) {
        Placement *placement = &g_array_index(staging->placements, Placement, staging->next);
        if (placement->cost == outcome.drawn_cost ||
            isfinite(check_placement(staging, chart, placement, &outcome)))
            return true;
    }
    return refuse(staging, chart, &outcome, error);
}

static bool try_another(void *cache, const Chart *wanting G_GNUC_UNUSED)
{
    Staging *staging = cache;
    return ++staging->next < staging->placements->len;
}

static Preference preference(const Model *model)
{
    if (model_is_plain_sum(model))
        return PREFERENCE_NEVER;
    /* Three curves serve two inputs better, but for a product, whose one stage is the N chart. */
    const bool has_curves = model->n_inputs == 2 && model->n_results == 1 && !model->n_classes;
    return has_curves && !model->is_product ? PREFERENCE_RIVAL : PREFERENCE_USUAL;
}

const Construction staged_construction = {
    .name = "stages",
    .pins = PINS_PLACES,
    .style = &straightedge_style,
    .most_portrait_inputs = 2,
    .good_input_share = 0.43,
    .preference = preference,
    .place = place,
    .pins_of = pins_of_place,
    .try_another = try_another,
    .free_cache = staging_free,
};
