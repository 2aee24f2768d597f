#include "layout/common/scale_constraints.h"

#include "base/error.h"
#include "chart/labels/bands.h"
#include "chart/labels/side_headings.h"
#include "chart/labels/tick_labels.h"
#include "chart/pivot_names.h"

/* Of the chart's width: half a unit in the second decimal of `place`. */
#define PLACE_TOLERANCE 0.005
#define EDGE_AIR_MM 3.5

const Variable *pins_find(const Model *model, PinSet set)
{
    for (size_t i = 0; i < model->n_inputs + model->n_results; i++) {
        const Pins pins = model_variable(model, i)->pins;
        if (set == PINS_AXES ? pins.axis || pins.spacing
                             : pins.placed || pins.direction || pins.labels)
            return model_variable(model, i);
    }
    return NULL;
}

Pins pins_of_place(const Chart *chart, const Scale *scale)
{
    const Point first = scale_place(scale, scale->range.min),
                last = scale_place(scale, scale->range.max);
    const LabelSide side = scale->outward.x < 0 ? LABELS_LEFT : LABELS_RIGHT;
    return (Pins){.placed = true,
                  .place = ((first.x + last.x) / 2 - chart->frame.left) / box_width(chart->frame),
                  .direction = first.y > last.y ? DIRECTION_UP : DIRECTION_DOWN,
                  .labels = scale->straight && scale->outward.y == 0 ? side : LABELS_ANY};
}

double pins_front_mm(const Chart *chart, const Variable *variable)
{
    return MAX(labels_depth_mm(chart, variable), side_headings_width_mm(chart, variable, false));
}

double pins_x(const Chart *chart, const Variable *variable)
{
    if (!variable->pins.placed)
        return NAN;
    const Box frame = chart->frame;
    const double back_mm = EDGE_AIR_MM + bands_back_depth_mm(chart, variable, false),
                 front_mm = EDGE_AIR_MM + pins_front_mm(chart, variable);
    /* With no side given, either may face the edge. */
    const double left_mm[] =
        {fmax(front_mm, back_mm), [LABELS_LEFT] = front_mm, [LABELS_RIGHT] = back_mm},
                 right_mm[] = {left_mm[0], [LABELS_LEFT] = back_mm, [LABELS_RIGHT] = front_mm};
    return CLAMP(frame.left + variable->pins.place * box_width(frame),
                 frame.left + left_mm[variable->pins.labels],
                 frame.right - right_mm[variable->pins.labels]);
}

static bool check_place(const Chart *chart, const Scale *scale, double x, GError **error)
{
    const double place = scale->variable->pins.place, width_mm = box_width(chart->frame);
    if (!(place >= 0 && place <= 1))
        return FAIL(error, ERROR_INPUT,
                    "'%s' has place=\"%s\"; give a share of the chart's width, from 0 to 1",
                    scale->name, number_exact(place).text);
    if (fabs(x - pins_x(chart, scale->variable)) <= PLACE_TOLERANCE * width_mm)
        return true;
    return FAIL(error, ERROR_INPUT,
                "'%s' cannot have place=\"%s\": the steps, the labels and the other scales%s keep "
                "it at %s in the nearest chart found. Move it, or fix less of the others",
                scale->name, number_exact(place).text,
                chart->request.look->order == ORDER_GIVEN ? ", in their given order," : "",
                number_plain(number_round_places((x - chart->frame.left) / width_mm, 2), 2).text);
}

static bool check_scale(const Chart *chart, const Scale *scale, GError **error)
{
    const Pins pins = scale->variable->pins;
    const Point first = scale_place(scale, scale->range.min),
                last = scale_place(scale, scale->range.max);
    if (pins.direction && !(pins_sense(scale->variable) * (first.y - last.y) > 0))
        return FAIL(
            error, ERROR_INPUT,
            "'%s' cannot have direction=\"%s\": %s. Leave it out, here or on another scale",
            scale->name, pins.direction == DIRECTION_UP ? "up" : "down",
            fabs(first.y - last.y) < 0.01
                ? "its two ends are level"
                : "no true chart was found in which it runs so, with the rest that is fixed");
    if (pins.labels && !((pins.labels == LABELS_LEFT ? -1 : 1) * scale->outward.x > 0))
        return FAIL(error, ERROR_INPUT, "'%s' cannot have labels=\"%s\": %s", scale->name,
                    pins.labels == LABELS_LEFT ? "left" : "right",
                    scale->role == ROLE_RESULT && chart_shares_last_line(chart)
                        ? "of two results on one line, the first has the left side"
                    : scale->outward.x == 0 ? "its scale lies level"
                                            : "no chart was found with room for them on that side");
    return !pins.placed || check_place(chart, scale, (first.x + last.x) / 2, error);
}

static bool check_pivot_names(const Chart *chart, GError **error)
{
    g_auto(GStrv) names = pivot_names_given(chart->request.look);
    if (names && chart->construction->pins != PINS_PLACES)
        return FAIL(error, ERROR_INPUT, "a %s chart does not take pivot-names", chart->kind);
    size_t count = 0;
    for (size_t i = 0; names && i < chart->scales->len; i++) {
        const Scale *scale = chart_scale(chart, i);
        if (scale->role != ROLE_PIVOT)
            continue;
        if (count < g_strv_length(names) && !g_str_equal(scale->name, names[count]))
            return FAIL(error, ERROR_INPUT,
                        "pivot-names has '%s', which is the name of another scale; choose another",
                        names[count]);
        count++;
    }
    if (names && count != g_strv_length(names))
        return FAIL(error, ERROR_INPUT,
                    "pivot-names needs one name for each pivot line: it has %u, and the chart %zu",
                    g_strv_length(names), count);
    return true;
}

bool pins_check(const Chart *chart, GError **error)
{
    const Variable *pinned = pins_find(chart->request.model, PINS_AXES);
    if (pinned && chart->construction->pins != PINS_AXES)
        return FAIL(error, ERROR_INPUT,
                    "'%s' has an axis or a spacing, which only a chart with curves takes",
                    pinned->name);
    pinned = pins_find(chart->request.model, PINS_PLACES);
    if (pinned && chart->construction->pins != PINS_PLACES)
        return FAIL(error, ERROR_INPUT,
                    "'%s' has a place, direction or labels, which a %s chart does not take",
                    pinned->name, chart->kind);
    for (size_t i = 0; pinned && i < chart->scales->len; i++) {
        const Scale *scale = chart_scale(chart, i);
        /* Of several scales of one variable, the first has its name and its pins. */
        if (scale->variable && g_str_equal(scale->name, scale->variable->name) &&
            !check_scale(chart, scale, error))
            return false;
    }
    return check_pivot_names(chart, error);
}
