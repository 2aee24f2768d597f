/* The chart of one input whose result only rises or only falls: two scales on one line. */
#include "chart/construction_interface.h"
#include "chart/labels/bands.h"
#include "chart/labels/scale_titles.h"
#include "chart/labels/side_headings.h"
#include "chart/labels/tick_labels.h"
#include "chart/text/standard_reading_styles.h"
#include "numeric/scale_mapping.h"

#define TITLE_GAP_MM 2.0
#define LEAST_LENGTH_MM 30.0
/* Between further results, and beyond the ends for the notes there. */
#define SCALE_GAP_MM 4.0
#define END_AIR_MM 4.0

static double parameter_body(const void *map, const double *value)
{
    return parameter_of(map, *value);
}

/* The parameter of the main result, as a function of a variable. */
static Function *measure_of(const Model *model, const Variable *variable)
{
    const Result *main = model->results;
    const ScaleParameter map = main->kind == RESULT_PROBABILITY || !(main->variable.range.min > 0)
                                   ? parameter_plain(main->variable.range)
                                   : parameter_usual(main->variable.range);
    g_autoptr(Function) parameter =
        function_new(parameter_body, g_memdup2(&map, sizeof map), g_free);
    if (variable == &main->variable)
        return g_steal_pointer(&parameter);
    g_autoptr(Function) inner = NULL;
    for (const Result *other = main + 1; other < main + model->n_results; other++)
        if (variable == &other->variable)
            inner = function_compose(main->of_sum, other->to_sum);
    if (!inner)
        inner = model->solution ? function_ref(model->solution) : model_uncapped_function(model);
    return function_compose(parameter, inner);
}

/* The part of the input's range that gives a result on the chart, out to round values. */
static Range served_range(const Variable *input, const Function *measure)
{
    const Range ends = {function_of(measure, input->range.min),
                        function_of(measure, input->range.max)};
    if (variable_is_discrete(input) || (range_holds((Range){-0.02, 1.02}, ends.min) &&
                                        range_holds((Range){-0.02, 1.02}, ends.max)))
        return input->range;
    const double at[] = {function_solve(measure, ends.min < ends.max ? 0 : 1, input->range),
                         function_solve(measure, ends.min < ends.max ? 1 : 0, input->range)};
    const Range served = {isnan(at[0]) ? input->range.min : at[0],
                          isnan(at[1]) ? input->range.max : at[1]};
    const double step = number_step_below(range_span(served) / 100);
    return (Range){MAX(number_multiple(floor(served.min / step), step), input->range.min),
                   MIN(number_multiple(ceil(served.max / step), step), input->range.max)};
}

static bool place(Chart *chart, void **cache G_GNUC_UNUSED, GError **error)
{
    const Model *model = chart->request.model;
    const size_t count = 1 + model->n_results;
    const Box frame = chart->frame;
    const double wrap_mm = MIN(box_width(frame) / (double)count - SCALE_GAP_MM, 60);
    g_autoptr(GPtrArray) titles = g_ptr_array_new_with_free_func((GDestroyNotify)block_unref);
    double head_mm = 0;
    for (size_t i = 0; i < count; i++) {
        g_ptr_array_add(titles,
                        title_block(chart, model_variable(model, i), wrap_mm, ALIGN_CENTRE));
        head_mm = MAX(head_mm, ((const Block *)titles->pdata[i])->metrics.height_mm);
    }
    const Range heights = {frame.top + head_mm + TITLE_GAP_MM + END_AIR_MM +
                               side_headings_room_mm(chart),
                           frame.bottom - END_AIR_MM};
    if (range_span(heights) < LEAST_LENGTH_MM)
        return FAIL(error, ERROR_NO_ROOM, "there is no room for its scales");
    double x = frame.left + box_width(frame) / (double)count;
    Range reach = {0, 1};
    for (size_t i = 0; i < count; i++) {
        const Variable *variable = model_variable(model, i);
        g_autoptr(Function) measure = measure_of(model, variable);
        Scale *scale = i == 0 ? chart_add_input(chart, 0) : chart_add_result(chart, i - 1);
        if (i == 0) {
            scale->range = served_range(variable, measure);
            for (size_t level = 0; level < variable->n_levels; level++)
                reach = range_including(reach, function_of(measure, (double)level));
            if (!variable_is_discrete(variable))
                reach = range_union(reach, function_range(measure, scale->range));
        }
        const double back_mm = bands_back_depth_mm(chart, variable, false);
        const double per_unit = range_span(heights) / range_span(reach);
        x += i > 0 ? back_mm : 0;
        scale_run_along(scale, (Point){x, heights.max + per_unit * reach.min},
                        (Point){0, -per_unit}, measure, (Point){i == 0 ? -1 : 1, 0});
        if (scale->turns->len > 0)
            return FAIL(error, ERROR_UNTRUE, "'%s' both rises and falls with '%s'",
                        model->results[0].variable.name, variable->name);
        Block *title = titles->pdata[i];
        const double width_mm = title->metrics.width_mm;
        scale->titled = true;
        chart_begin_scale(chart, scale);
        occupancy_put(chart->occupancy, title,
                      (Point){i == 0 ? x - TITLE_GAP_MM - width_mm : x + TITLE_GAP_MM,
                              frame.top + head_mm - title->metrics.height_mm},
                      chart->request.theme->ink);
        x += i == 0 ? back_mm
                    : MAX(width_mm + TITLE_GAP_MM, labels_depth_mm(chart, variable)) + SCALE_GAP_MM;
    }
    if (x > frame.right + SCALE_GAP_MM)
        return FAIL(error, ERROR_NO_ROOM, "there is no room for its scales");
    chart_scale(chart, 0)->back = chart_scale(chart, 1);
    chart_scale(chart, 1)->back = chart_scale(chart, 0);
    const Step step = {
        STEP_RULE, {chart_scale(chart, 0), NULL}, chart_scale(chart, 1), {WAY_ACROSS}};
    g_array_append_val(chart->steps, step);
    return true;
}

static Preference preference(const Model *model)
{
    const bool suits = model->n_inputs == 1 && model->n_classes == 0 &&
                       (model->n_results == 1 || model_is_additive(model));
    return suits ? PREFERENCE_CUSTOM : PREFERENCE_NEVER;
}

const Construction back_to_back_construction = {
    .name = "two scales back to back",
    .pins = PINS_PLACES,
    .style = &back_to_back_style,
    .most_portrait_inputs = 1,
    .most_bounds = G_MAXSIZE,
    .is_quick = true,
    .preference = preference,
    .place = place,
};
