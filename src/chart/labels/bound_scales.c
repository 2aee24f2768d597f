#include "chart/labels/bound_scales.h"

#include "base/translated_phrases.h"
#include "chart/labels/scale_titles.h"
#include "chart/labels/tick_labels.h"
#include "formula/internal_formulas.h"

#define LEAST_STRIP_MM 27.0
#define STRIP_AIR_MM 3.0
/* A result that spans more than this ratio is copied to a logarithmic scale. */
#define WIDE_RATIO 20.0

static size_t first_strip(const Chart *chart)
{
    return chart->placed->n_results + chart->bound_behind;
}

static double strip_mm(const Chart *chart)
{
    const Range range = chart->request.model->results[0].variable.range;
    return MAX(2 * (labels_numeral_depth_mm(chart, range) + STRIP_AIR_MM), LEAST_STRIP_MM);
}

static double strips_mm(const Chart *chart)
{
    const size_t count = chart->request.model->n_results - first_strip(chart);
    return count > 0 ? (double)count * strip_mm(chart) : 0;
}

void bound_scales_reserve(Chart *chart)
{
    const Model *placed = chart->placed;
    chart->bound_behind = chart->style->two_sided && placed->n_results == 1 &&
                          !placed->results[0].variable.aside_unit;
    const double width_mm = strips_mm(chart);
    chart->frame.right -= width_mm;
    chart->area.right -= width_mm;
}

/* A bound's range is rounded outward, but its scale must end within that of the main result. */
static Range range_within(const Result *bound, const Variable *main)
{
    const Range whole = bound->variable.range;
    const double fine = number_step_below(range_span(whole) / 100);
    const double low_step = whole.min > 0 ? MIN(fine, number_step_below(whole.min / 20)) : fine;
    Range range = whole;
    for (double k = ceil(whole.min / low_step);
         range.min < whole.max && !(function_of(bound->to_main, range.min) >= main->range.min); k++)
        range.min = number_multiple(k, low_step);
    for (double k = floor(whole.max / fine);
         range.max > range.min && !(function_of(bound->to_main, range.max) <= main->range.max); k--)
        range.max = number_multiple(k, fine);
    return range;
}

static Scale *add_behind(Chart *chart, size_t index, Scale *front)
{
    const Result *results = chart->request.model->results;
    Scale *scale = chart_add_result(chart, index);
    scale->range = range_within(&results[index], &results[0].variable);
    /* The main result's own ends say where the results leave the line. */
    scale->cut_at_min = scale->cut_at_max = false;
    scale_run_behind(scale, front, results[index].to_main);
    scale->back = front;
    front->back = scale;
    return scale;
}

static bool add_strip(Chart *chart, size_t index, Box strip, GError **error)
{
    const Model *model = chart->request.model;
    const Variable *main = &model->results[0].variable, *bound = &model->results[index].variable;
    g_autofree char *from = title_markup(main), *to = title_markup(bound);
    g_autofree char *markup = phrase_markup("scale.conversion", "result", from, "bound", to, NULL);
    g_autoptr(Block) title = chart_text(
        chart, markup, (TextStyle){.wrap_mm = box_width(strip) - 1, .align = ALIGN_CENTRE});
    const Box ink = title->metrics.ink;
    const double x = box_centre(strip).x, top = strip.top + box_height(ink) + 2 * STRIP_AIR_MM;
    const double bottom = strip.bottom - STRIP_AIR_MM;

    Scale *copy = chart_add_scale(chart, main->name, ROLE_ASIDE, main->range);
    copy->exponent = ticks_exponent(main->range);
    g_autoptr(Function) measure =
        main->range.min > 0 && main->range.max > WIDE_RATIO * main->range.min
            ? formula_function("x", "log(x)", NULL)
            : function_affine(NULL, 1, 0);
    const double low = function_of(measure, main->range.min);
    const double per_unit = (top - bottom) / (function_of(measure, main->range.max) - low);
    scale_run_along(copy, (Point){x, bottom - per_unit * low}, (Point){0, per_unit}, measure,
                    (Point){-1, 0});
    Scale *scale = add_behind(chart, index, copy);
    copy->titled = scale->titled = true;
    chart_begin_scale(chart, scale);
    const Point origin = {x - box_centre(ink).x, strip.top + 1 - ink.top};
    return (bottom - top > WANTED_INPUT_MM &&
            occupancy_try(chart->occupancy, title, origin, chart->request.theme->ink)) ||
           FAIL(error, ERROR_NO_ROOM, "there is no room for the scale of '%s'", bound->name);
}

bool bound_scales_add(Chart *chart, GError **error)
{
    if (chart->bound_behind)
        add_behind(chart, chart->placed->n_results, chart_find(chart, ROLE_RESULT, 0));
    const size_t n_results = chart->request.model->n_results;
    if (first_strip(chart) == n_results)
        return true;
    const double width_mm = strip_mm(chart);
    for (size_t i = first_strip(chart); i < n_results; i++) {
        const Box strip = {chart->frame.right, chart->area.top, chart->frame.right + width_mm,
                           chart->area.bottom};
        chart->area.right = chart->frame.right = strip.right;
        occupancy_set_bounds(chart->occupancy, chart->area);
        if (!add_strip(chart, i, strip, error))
            return false;
    }
    return true;
}
