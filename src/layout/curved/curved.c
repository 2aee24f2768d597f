/* An alignment chart of three fitted curves, for any smooth model of two inputs. */
#include "chart/construction_interface.h"
#include "chart/labels/bands.h"
#include "chart/labels/scale_titles.h"
#include "chart/labels/side_headings.h"
#include "chart/labels/tick_labels.h"
#include "chart/reading/accuracy.h"
#include "chart/text/standard_reading_styles.h"
#include "layout/common/scale_constraints.h"
#include "layout/curved/curve_fit.h"
#include "layout/curved/curved_tuning.h"

#define LEAST_SIDE_MM 30.0
#define HEADING_GAP_MM 4.0
/* The most that the scales' box is stretched either way, as its width over its height. */
#define MOST_ASPECT 1.5
#define LEAST_ASPECT 0.4
enum { MOST_FITS = 4 };

static double allowed_body(const void *model, const double *values)
{
    return !model_broken_requirement(model, values);
}

/* The chart's area, less room for labels at the sides and for titles above. */
static Box scales_box(const Chart *chart)
{
    double side = 0, heading = 0;
    for (size_t scale = 0; scale < CURVED_SCALES; scale++) {
        const Variable *variable = model_variable(chart->request.model, scale);
        g_autoptr(Block) title =
            title_block(chart, variable, box_width(chart->area) / 4, ALIGN_CENTRE);
        side = fmax(side, fmax(labels_depth_mm(chart, variable),
                               bands_back_depth_mm(chart, variable, false)));
        const Point units = side_headings_size_mm(chart, variable);
        side = fmax(side, fmax(title->metrics.width_mm / 2, units.x + LABEL_GAP_MM));
        heading = fmax(heading, title->metrics.height_mm + units.y);
    }
    const Box area = chart->area;
    const Box box = {area.left + side, area.top + heading + HEADING_GAP_MM, area.right - side,
                     area.bottom - HEADING_GAP_MM};
    const double spare_x = fmax(0, box_width(box) - MOST_ASPECT * box_height(box)) / 2;
    const double spare_y = fmax(0, box_height(box) - box_width(box) / LEAST_ASPECT);
    Range xs = {box.left + spare_x, box.right - spare_x};
    for (size_t scale = 0; scale < CURVED_SCALES; scale++) {
        const Variable *variable = model_variable(chart->request.model, scale);
        xs = variable->pins.placed ? range_including(xs, pins_x(chart, variable)) : xs;
    }
    return (Box){xs.min, box.top, xs.max, box.bottom - spare_y};
}

static CurvePins pins_within(const Chart *chart, Box box)
{
    CurvePins pins;
    for (size_t scale = 0; scale < CURVED_SCALES; scale++) {
        const Variable *variable = model_variable(chart->request.model, scale);
        pins.placed[scale] = variable->pins.placed;
        pins.places[scale] = (pins_x(chart, variable) - box.left) / box_width(box);
        pins.senses[scale] = pins_sense(variable);
    }
    return pins;
}

static bool refuse(const Model *model, CurvedAccuracy best, GError **error)
{
    return FAIL(error, ERROR_UNTRUE,
                "no chart of '%s' is true to within its reading error: '%s' and '%s' are "
                "entangled over these ranges. The best three scales found miss by %s mm%s",
                model_variable(model, CURVED_RESULT)->name, model->inputs[0].name,
                model->inputs[1].name, number_plain(number_round(best.miss_mm, 2), 6).text,
                best.miss_mm < best.slip_mm ? ", and are crossed at angles too flat to read" : "");
}

static void shorten(Scale *scale, Range range)
{
    const bool keeps_min = range.min == scale->range.min, keeps_max = range.max == scale->range.max;
    scale->range = range;
    scale->cut_at_min &= keeps_min;
    scale->cut_at_max &= keeps_max;
}

static void add_scales(Chart *chart, const CurvedFit *fit, Box box, CurvedAccuracy accuracy)
{
    Scale *scales[CURVED_SCALES];
    for (size_t i = 0; i < CURVED_SCALES; i++) {
        g_auto(CurvedScale) curve = curved_scale(fit, i, box);
        scales[i] = i == CURVED_RESULT ? chart_add_result(chart, 0) : chart_add_input(chart, i);
        shorten(scales[i], curve.range);
        if (labels_go_left(scales[i]->variable->pins.labels, curve.outward.x < 0) !=
            (curve.outward.x < 0))
            curve.outward.x = -curve.outward.x;
        scale_run_through(scales[i], curve.x, curve.y, curve.outward);
        g_array_append_vals(scales[i]->turns, curve.turns->data, curve.turns->len);
        scales[i]->tolerance_mm = scale_tolerance_mm(accuracy.gains[i], CURVED_SCALES);
    }
    chart_add_step(chart, STEP_STRAIGHTEDGE, scales[0], scales[1], scales[CURVED_RESULT]);
}

static CurvedFit *fit_new(const Model *model, CurvePins pins, double size_mm)
{
    g_autoptr(Function) result = model_uncapped_function(model);
    g_autoptr(Function) allowed = function_new(allowed_body, (void *)model, NULL);
    Relation relation = {.result = result, .allowed = allowed, .pins = pins};
    for (size_t scale = 0; scale < CURVED_SCALES; scale++) {
        relation.ranges[scale] = model_variable(model, scale)->range;
        relation.discrete[scale] = variable_is_discrete(model_variable(model, scale));
    }
    return curved_fit(&relation, size_mm);
}

/* A fit with pinned places cannot be squeezed into its box afterwards, and may overhang it. If it
 * passes the chart's area, it is made again, in a box that is narrower by the overhang. */
static bool fit_within(const Chart *chart, Box *box, void **fit, GError **error)
{
    const Model *model = chart->request.model;
    const Box room = *box;
    const double size_mm = fmax(round(chart_planned_mm(chart, box_height(room))), box_width(room));
    for (int fits = 0; fits < MOST_FITS; fits++) {
        if (fmin(box_width(*box), box_height(*box)) < LEAST_SIDE_MM)
            return FAIL(error, ERROR_NO_ROOM, "there is no room for the three scales");
        const CurvePins pins = pins_within(chart, *box);
        if (*fit && (curve_pins_placed(&pins) || !curved_fit_serves(*fit, size_mm)))
            g_clear_pointer(fit, curved_fit_free);
        if (!*fit && !(*fit = fit_new(model, pins, size_mm)))
            return FAIL(
                error, ERROR_INPUT,
                "the inputs give almost no values of '%s' within its range; widen that range",
                model_variable(model, CURVED_RESULT)->name);
        const Range xs = curved_width(*fit, *box);
        if (xs.min >= chart->area.left && xs.max <= chart->area.right)
            return true;
        box->left += fmax(room.left - xs.min, 0);
        box->right -= fmax(xs.max - room.right, 0);
    }
    return FAIL(error, ERROR_UNTRUE,
                "with the places that are given, its scales pass the page's margin; move them, or "
                "fix fewer");
}

static bool place(Chart *chart, void **fit, GError **error)
{
    const Model *model = chart->request.model;
    for (const Variable *input = model->inputs; input < model->inputs + CURVED_INPUTS; input++)
        if (input->n_levels > CURVED_MOST_LEVELS)
            return FAIL(error, ERROR_INPUT,
                        "'%s' has %zu levels, and a curved chart takes at most %d; merge some, or "
                        "split them between charts",
                        input->name, input->n_levels, CURVED_MOST_LEVELS);
    Box box = scales_box(chart);
    if (!fit_within(chart, &box, fit, error))
        return false;
    const CurvedAccuracy accuracy = curved_accuracy(*fit, box);
    if (!curved_accuracy_suffices(accuracy))
        return refuse(model, accuracy, error);
    add_scales(chart, *fit, box, accuracy);
    chart->fitted = true;
    return true;
}

/* Whether some term turns back twice, which no scale with two sides can show. */
static bool winds(const Model *model)
{
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
        if (model_term_turns(model, term) > 1)
            return true;
    return false;
}

static Preference preference(const Model *model)
{
    if (model->n_inputs != CURVED_INPUTS || model->n_results > 1 || model->n_classes > 0)
        return PREFERENCE_NEVER;
    if (model_is_plain_sum(model))
        return model->relation && !winds(model) ? PREFERENCE_RIVAL : PREFERENCE_NEVER;
    /* A product that reaches zero has an exact N chart. */
    return model->is_product ? PREFERENCE_RIVAL : PREFERENCE_USUAL;
}

const Construction curved_construction = {
    .name = "three curves",
    .pins = PINS_PLACES,
    .style = &straightedge_style,
    .most_portrait_inputs = CURVED_INPUTS,
    .good_input_share = 0.43,
    .preference = preference,
    .place = place,
    .pins_of = pins_of_place,
    .free_cache = (GDestroyNotify)curved_fit_free,
};
