#include "layout/matching_sheets.h"

#include "base/arrays.h"
#include "chart/construction_interface.h"
#include "layout/layout.h"

#define SAME_PLACE_MM 0.5
/* How much more reading error is worth a layout that the reader already knows. */
#define MOST_COST 1.5

static bool stands_alike(const Chart *chart, const Chart *first)
{
    for (size_t i = 0; i < chart->scales->len; i++) {
        const Scale *scale = chart_scale(chart, i),
                    *other = FIND_NAMED(first->scales, Scale, scale->name);
        if (!other || other->number != i)
            return false;
        if (!scale->variable)
            continue;
        const Pins a = first->construction->pins_of(chart, scale),
                   b = first->construction->pins_of(first, other);
        if (a.direction != b.direction || a.axis != b.axis ||
            fabs(a.place - b.place) * box_width(chart->frame) > SAME_PLACE_MM)
            return false;
    }
    return true;
}

/* Gives the variables the places that they have on `first`, or takes them back. */
static void pin(Model *model, const Chart *first, const Pins *own)
{
    for (size_t i = 0; i <= model->n_inputs; i++) {
        Variable *variable = i < model->n_inputs ? &model->inputs[i] : &model->results->variable;
        const Scale *scale = FIND_NAMED(first->scales, Scale, variable->name);
        if (own) {
            variable->pins = own[i];
        } else if (scale) {
            variable->pins = first->construction->pins_of(first, scale);
            if (variable_is_discrete(variable) || scale->turns->len > 0)
                variable->pins.direction = 0;
        }
    }
}

Chart *layout_matching(ChartRequest request, Model *model, SpecLook *look, const Chart *first)
{
    const SpecLook asked = *look;
    g_autofree char *page = g_strdup_printf("%sx%smm", number_exact(first->page->width_mm).text,
                                            number_exact(first->page->height_mm).text);
    g_autofree char *kind = g_strdup(first->kind);
    look->page = page;
    look->orientation = ORIENTATION_ANY;
    look->kind = kind;
    g_autoptr(Chart) chart = layout_chart(request, "", NULL, NULL, NULL);
    if (chart && first->construction->pins_of &&
        chart->construction->pins_of == first->construction->pins_of &&
        !stands_alike(chart, first)) {
        g_autofree Pins *own = g_new(Pins, model->n_inputs + 1);
        for (size_t i = 0; i <= model->n_inputs; i++)
            own[i] = model_variable(model, i)->pins;
        pin(model, first, NULL);
        g_autoptr(Chart) pinned = layout_chart(request, "", NULL, NULL, NULL);
        if (pinned && pinned->accuracy.error <= MOST_COST * chart->accuracy.error) {
            chart_free(chart);
            chart = g_steal_pointer(&pinned);
        }
        pin(model, first, own);
    }
    *look = asked;
    return g_steal_pointer(&chart);
}
