/* A sum of two terms on three lines through one point, by 1/w = 1/u + 1/v. It sets only the fields
 * that a Construction needs, and takes no care to keep the result's scale on the page. */
#include "chart/construction_interface.h"
#include "chart/text/standard_reading_styles.h"

#define MARGIN_MM 20.0

static double reciprocal(const void *offset, const double *score)
{
    return 1 / (*score + *(const double *)offset);
}

static void run_from(Scale *scale, Point hub, Point way, Function *score, double offset)
{
    g_autoptr(Function) outer = function_new(reciprocal, COPY_OF(offset), g_free);
    g_autoptr(Function) measure = function_compose(outer, score);
    scale_run_along(scale, hub, way, measure, (Point){way.x < 0 ? -1 : 1, 0});
}

static bool place(Chart *chart, void **cache G_GNUC_UNUSED, GError **error)
{
    const Model *model = chart->request.model;
    const Box area = box_grown(chart->area, -MARGIN_MM);
    if (MIN(box_width(area), box_height(area)) < 2 * MARGIN_MM)
        return FAIL(error, ERROR_NO_ROOM, "there is no room for its scales");
    const Point hub = {box_centre(area).x, area.bottom};
    /* Each term's least score lies at the top, 1 from the hub in the reciprocal. */
    Scale *inputs[2];
    double offsets = 0;
    for (size_t i = 0; i < 2; i++) {
        const Term *term = &model->terms[i];
        g_autoptr(Function) score = model_term_curve(model, term, NULL);
        const double offset = 1 - function_range(score, model->inputs[term->input].range).min;
        inputs[i] = chart_add_input(chart, term->input);
        run_from(inputs[i], hub, (Point){box_width(area) * (i ? 0.5 : -0.5), -box_height(area)},
                 score, offset);
        offsets += offset;
    }
    Scale *result = chart_add_result(chart, 0);
    run_from(result, hub, (Point){0, -2 * box_height(area)}, model->results[0].to_sum,
             offsets - model->constant);
    chart_add_step(chart, STEP_STRAIGHTEDGE, inputs[0], inputs[1], result);
    return true;
}

static Preference preference(const Model *model)
{
    return model->n_terms == 2 && model_is_plain_sum(model) ? PREFERENCE_LAST : PREFERENCE_NEVER;
}

const Construction fan_construction = {
    .name = "a fan", .style = &straightedge_style, .preference = preference, .place = place};
