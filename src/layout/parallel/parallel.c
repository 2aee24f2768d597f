#include "layout/parallel/parallel.h"

#include "chart/labels/bands.h"
#include "chart/pivot_names.h"
#include "chart/reading/accuracy.h"
#include "chart/text/standard_reading_styles.h"
#include "layout/common/scale_constraints.h"
#include "layout/common/title_bands.h"
#include "layout/parallel/intermediate_results.h"
#include "layout/parallel/parallel_tuning.h"
#include "layout/parallel/plan_inputs.h"
#include "model/sample_cases.h"
#include "model/sum_ranges.h"

/* Two results can share the last line, one on each side. */
enum { MOST_RESULTS = 2, MOST_HEADERS = MOST_PARALLEL_INPUTS + MOST_EQUATIONS };
#define LEAST_HEIGHT_MM 20.0

typedef struct {
    Chart *chart;
    Chain chain;
    ChainTerm terms[MOST_PARALLEL_INPUTS];
    Plan plan;
    Sequence sequence;
    ParallelLine lines[MOST_LINES];
    UprightTitle headers[MOST_HEADERS]; /* the inputs in order of use, then the results */
    TitleBands bands;
    double zero_y, per_y; /* from the plan's heights to the page's */
} ParallelDrawing;

static void drawing_clear(ParallelDrawing *drawing)
{
    for (size_t i = 0; i < MOST_PARALLEL_INPUTS; i++)
        function_unref(drawing->terms[i].curve);
    for (size_t i = 0; i < MOST_HEADERS; i++)
        g_clear_pointer(&drawing->headers[i].block, block_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ParallelDrawing, drawing_clear)

static const Term *term_at(const ParallelDrawing *drawing, size_t k)
{
    return &drawing->chart->request.model->terms[drawing->plan.order[k]];
}

static ParallelLine result_line(const ParallelDrawing *drawing)
{
    return drawing->lines[2 * drawing->chain.count - 2];
}

static double page_x(const ParallelDrawing *drawing, double x)
{
    return drawing->chart->frame.left + CHAIN_SIDE_MM + x;
}

static Range heights(const ParallelDrawing *drawing)
{
    return title_bands_leave(drawing->chart, drawing->bands, drawing->chain.count > 2);
}

/* With no plan yet, the scales are taken to be evenly spaced. */
static bool arrange_headers(ParallelDrawing *drawing, bool planned)
{
    const Model *model = drawing->chart->request.model;
    const size_t count = drawing->chain.count, all = count + model->n_results;
    for (size_t i = 0; i < all; i++) {
        UprightTitle *header = &drawing->headers[i];
        header->variable =
            i < count ? &model->inputs[model->terms[planned ? drawing->plan.order[i] : i].input]
                      : &model->results[i - count].variable;
        double x = drawing->chain.width_mm * ((double)i + 0.5) / (double)all;
        if (planned)
            x = i < count ? drawing->plan.lines[i].x : result_line(drawing).x;
        if (planned && i >= count && model_count_linked(model) > 1)
            x += i == count ? -0.1 : 0.1;
        for (size_t k = 0; planned && k + 1 < count; k++) {
            const ChainStop *stop = drawing->sequence.steps[k].stop;
            x = stop && count + stop->result == i ? drawing->lines[count + k].x : x;
        }
        for (size_t k = 0; planned && i > count && k < count; k++)
            if (model_result_of_input(model, drawing->headers[k].variable) == i - count)
                x = drawing->plan.lines[k].x +
                    0.1 * chart_side_of(drawing->chart, header->variable);
        header->x = page_x(drawing, x);
    }
    return title_bands_arrange(drawing->chart, drawing->headers, all, &drawing->bands);
}

/* Titles need the plan, and the plan needs the height that they leave. A plan can be stretched to
 * any height, so it is made again only if the titles take much more than was thought. */
static bool settle_plan(ParallelDrawing *drawing)
{
    if (!arrange_headers(drawing, false))
        return false;
    for (int round = 0; round < 2; round++) {
        const double height_mm = drawing->chain.height_mm =
            floor(chart_planned_mm(drawing->chart, range_span(heights(drawing))));
        if (height_mm < LEAST_HEIGHT_MM || !plan_search(&drawing->chain, &drawing->plan))
            return false;
        sequence_init(&drawing->sequence, &drawing->chain, &drawing->plan);
        plan_lines(&drawing->plan, &drawing->chain, drawing->lines);
        if (!arrange_headers(drawing, true))
            return false;
        if (chart_planned_mm(drawing->chart, range_span(heights(drawing))) >
            tuning.least_kept_height * height_mm)
            break;
    }

    return range_span(heights(drawing)) >= LEAST_HEIGHT_MM;
}

static void fit_to_height(ParallelDrawing *drawing)
{
    const Range extent = plan_extent(&drawing->plan, &drawing->chain, &drawing->sequence),
                page = heights(drawing);
    drawing->per_y = -range_span(page) / range_span(extent);
    drawing->zero_y = range_at(page, 0.5) - drawing->per_y * range_at(extent, 0.5);
}

/* Runs a scale so that a measure of `middle` is where the plan has the score 0. */
static void run_upright(const ParallelDrawing *drawing, Scale *scale, ParallelLine line,
                        Function *measure, double middle, bool labels_left)
{
    const double per_unit = drawing->per_y / line.mass;
    const Point origin = {page_x(drawing, line.x),
                          drawing->zero_y + drawing->per_y * line.y - per_unit * middle};
    scale_run_along(scale, origin, (Point){0, per_unit}, measure, (Point){labels_left ? -1 : 1, 0});
}

bool parallel_check_branches(Scale *scale, GError **error)
{
    scale_drop_turns(scale, LEAST_TICK_PITCH_MM);
    for (size_t a = 0; a + 2 <= scale->turns->len; a++)
        for (size_t b = a + 2; b <= scale->turns->len; b += 2) {
            const Range first = scale_branch(scale, a), second = scale_branch(scale, b);
            if (scale_overlaps(scale, (Point){0, 1}, first, second, 0))
                return FAIL(error, ERROR_INPUT,
                            "the effect of '%s' turns back more than once (at %s and %s), and a "
                            "line of an alignment chart has only two sides for ticks",
                            scale->name, number_plain(first.max, 4).text,
                            number_plain(second.min, 4).text);
        }
    return true;
}

/* It ends where its input does. */
static void add_behind(ParallelDrawing *drawing, size_t k, size_t result, Scale *front)
{
    Chart *chart = drawing->chart;
    const Result *own = &chart->request.model->results[result];
    Scale *scale = chart_add_result(chart, result);
    scale->range =
        range_shared(scale->range, sample_range(own->part, own->part->solution, NULL, NULL, NULL));
    run_upright(drawing, scale, drawing->lines[k], own->to_partial_sum,
                drawing->terms[drawing->plan.order[k]].middle, front->outward.x > 0);
    scale->beside = scale->back = front;
    front->back = scale;
    upright_title_attach(&drawing->headers[drawing->chain.count + result], scale, chart,
                         drawing->bands);
}

static Scale *add_input(ParallelDrawing *drawing, size_t k, GError **error)
{
    const size_t index = drawing->plan.order[k];
    const ParallelLine line = drawing->lines[k];
    Scale *scale = chart_add_input(drawing->chart, term_at(drawing, k)->input);
    run_upright(drawing, scale, line, drawing->terms[index].curve, drawing->terms[index].middle,
                labels_go_left(drawing->chain.inputs[index].pins.labels,
                               drawing->plan.lines[k].labels_left));
    size_t curved = 0;
    for (size_t i = 0; i < drawing->chain.count; i++)
        curved += drawing->chain.inputs[i].bend_mm2 > 0;
    scale->tolerance_mm = scale_tolerance_mm(fabs(line.mass / result_line(drawing).mass), curved);
    upright_title_attach(&drawing->headers[k], scale, drawing->chart, drawing->bands);
    const size_t result = model_result_of_input(drawing->chart->request.model, scale->variable);
    if (result)
        add_behind(drawing, k, result, scale);
    return parallel_check_branches(scale, error) ? scale : NULL;
}

static Scale *add_stop(ParallelDrawing *drawing, size_t result, ParallelLine line, double middle)
{
    Chart *chart = drawing->chart;
    Scale *scale = chart_add_result(chart, result);
    run_upright(drawing, scale, line, chart->request.model->results[result].to_partial_sum, middle,
                labels_go_left(scale->variable->pins.labels, true));
    upright_title_attach(&drawing->headers[drawing->chain.count + result], scale, chart,
                         drawing->bands);
    return scale;
}

static Scale *add_pivot(ParallelDrawing *drawing, const ChainStep *step, ParallelLine line,
                        double middle)
{
    if (step->stop)
        return add_stop(drawing, step->stop->result, line, middle);
    const Range window = step->window;
    /* A little over at each end, so that a mark at the very end is still on the line. */
    const double over = 0.3 * fabs(line.mass / drawing->per_y);
    Range range = {middle + window.min - over, middle + window.max + over};
    if (drawing->chart->request.look->graduated_pivots) {
        const double unit = number_step_below(over * 3);
        range = (Range){number_multiple(floor((middle + window.min) / unit), unit),
                        number_multiple(ceil((middle + window.max) / unit), unit)};
    }
    Scale *scale = pivot_add_named(drawing->chart, range);
    run_upright(drawing, scale, line, NULL, middle, true);
    scale->graduated = drawing->chart->request.look->graduated_pivots;
    scale->cut_at_min = step->cut_below;
    scale->cut_at_max = step->cut_above;
    scale->falls = !result_rises(&drawing->chart->request.model->results[0]);
    return scale;
}

static bool add_results(ParallelDrawing *drawing, double middle, GError **error)
{
    Chart *chart = drawing->chart;
    const Model *model = chart->request.model;
    const size_t count = drawing->chain.count;
    const bool left =
        labels_go_left(drawing->chain.result_pins.labels, drawing->plan.result_labels_left) ||
        model_count_linked(model) > 1;
    for (size_t i = 0; i < model_count_linked(model); i++) {
        Scale *scale = chart_add_result(chart, i);
        run_upright(drawing, scale, result_line(drawing), model->results[i].to_sum, middle,
                    left == (i == 0));
        if (i > 0) {
            scale->back = chart_find(chart, ROLE_RESULT, 0);
            chart_find(chart, ROLE_RESULT, 0)->back = scale;
        }
        scale->shared_back_mm = chain_second_result_mm(chart);
        upright_title_attach(&drawing->headers[count + i], scale, chart, drawing->bands);
    }

    if (model->n_classes == 0)
        return true;
    chart_begin_group(chart, GROUP_AID, "classes");
    g_autoptr(Scale) sums = scale_new(NULL, ROLE_TOTAL, NULL, results_sums(model));
    run_upright(drawing, sums, result_line(drawing), NULL, middle, left);
    return bands_add_along(chart, sums, model->classes, model->n_classes,
                           chain_classes_offset_mm(chart), error);
}

static bool add_scales(ParallelDrawing *drawing, GError **error)
{
    Chart *chart = drawing->chart;
    const size_t count = drawing->chain.count, last = 2 * count - 2;
    const Scale *scales[MOST_LINES] = {NULL};
    double middles[MOST_LINES] = {0}; /* of the sums on each line */
    for (size_t k = 0; k < count; k++) {
        middles[k] = drawing->terms[drawing->plan.order[k]].middle;
        scales[k] = add_input(drawing, k, error);
        if (!scales[k])
            return false;
    }
    for (size_t i = count; i <= last; i++) {
        const ChainStep *step = &drawing->sequence.steps[i - count];
        const size_t before = line_before_step(count, i - count), input = i - count + 1;
        middles[i] = middles[before] + middles[input];
        if (i == last && !add_results(drawing, middles[i] + chart->request.model->constant, error))
            return false;
        scales[i] = i == last ? chart_find(chart, ROLE_RESULT, 0)
                              : add_pivot(drawing, step, drawing->lines[i], middles[i]);
        chart_add_step(chart, STEP_STRAIGHTEDGE, scales[before], scales[input], scales[i]);
    }
    return true;
}

static bool check_model(const Model *model, GError **error)
{
    if (model->n_terms < 2 || model->n_terms > MOST_PARALLEL_INPUTS)
        return FAIL(error, ERROR_INPUT,
                    "an alignment chart takes 2 to %d inputs, and this model has %zu",
                    MOST_PARALLEL_INPUTS, model->n_terms);
    if (model_count_linked(model) > MOST_RESULTS ||
        (model_count_linked(model) > 1 && model->results[0].variable.aside_unit))
        return FAIL(error, ERROR_INPUT,
                    "the last line of an alignment chart has two sides, too few for the scales of "
                    "these %zu results",
                    model_count_linked(model));
    return intermediate_results_check(model, error);
}

static bool place(Chart *chart, void **cache G_GNUC_UNUSED, GError **error)
{
    if (!check_model(chart->request.model, error))
        return false;
    g_auto(ParallelDrawing) drawing = {.chart = chart};
    chain_init(&drawing.chain, drawing.terms, chart);
    intermediate_results_add(&drawing.chain, drawing.terms, chart);
    if (!settle_plan(&drawing))
        return FAIL(error, ERROR_NO_ROOM, "its %zu lines and their labels need more room",
                    2 * drawing.chain.count - 1);
    fit_to_height(&drawing);
    title_bands_reserve(chart, drawing.bands);
    return add_scales(&drawing, error);
}

static Preference preference(const Model *model)
{
    return model_is_plain_sum(model) ? PREFERENCE_USUAL : PREFERENCE_NEVER;
}

/* Its scales are as long as their effects allow, so a short one is no sign of a poor chart. */
const Construction parallel_construction = {
    .name = "parallel scales",
    .pins = PINS_PLACES,
    .style = &straightedge_style,
    .most_bounds = 1,
    .most_portrait_inputs = 3,
    .is_quick = true,
    .preference = preference,
    .place = place,
    .pins_of = pins_of_place,
};
