#include "chart/output/geometry_file.h"

#include "chart/curve_family.h"
#include "chart/output/isopleth.h"

static json_t *json_mm(double mm)
{
    return json_real(round(mm * 1e4) / 1e4);
}

static json_t *json_point(Point point)
{
    return json_pack("[oo]", json_mm(point.x), json_mm(point.y));
}

static json_t *json_polyline(const Point *points, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_point(points[i]));
    return list;
}

static json_t *json_value(const Variable *variable, double value)
{
    if (variable && variable_is_discrete(variable)) {
        const Level *level = &variable->levels[(size_t)value];
        if (!variable->numeric_levels || !number_parse(level->name, &value))
            return json_string(level->name);
    }
    return value == floor(value) && fabs(value) < 1e15 ? json_integer((json_int_t)value)
                                                       : json_real(value);
}

static json_t *json_tick(const Scale *scale, const Tick *tick)
{
    Point stem[MOST_STEM_POINTS];
    const size_t count = tick_stem(tick, stem);
    return json_pack("{so so so ss* so*}", "value", json_value(scale->variable, tick->mark.value),
                     "at", json_point(tick->mark.at), "end", json_point(tick->end), "label",
                     tick->label, "leader", tick->bent ? json_polyline(stem, count) : NULL);
}

static json_t *json_curves(const Scale *family)
{
    json_t *curves = json_array();
    for (size_t i = 0; i < family->curves->len; i++) {
        const FamilyCurve *curve = family_curve(family, i);
        json_array_append_new(
            curves,
            json_pack("{so ss* so}", "value", json_value(family->variable, curve->mark.value),
                      "label", curve->label, "path",
                      json_polyline(&g_array_index(curve->path, Point, 0), curve->path->len)));
    }
    return curves;
}

static json_t *json_step(const Step *step)
{
    static const char *const ways[] = {[WAY_UPRIGHT] = "upright", [WAY_ACROSS] = "across"};
    json_t *from = json_array();
    json_t *go = step->kind == STEP_STRAIGHTEDGE || step->kind == STEP_GUIDE ? NULL : json_array();
    for (size_t i = 0; i < 2 && step->from[i]; i++) {
        json_array_append_new(from, json_string(step->from[i]->name));
        json_array_append_new(go, json_string(ways[step->ways[i]]));
    }
    return json_pack("{so so* ss* ss}", "from", from, "go", go, "along",
                     step->kind == STEP_GUIDE ? json_string_value(json_array_get(from, 0)) : NULL,
                     "to", step->to->name);
}

static json_t *json_scale(const Chart *chart, const Scale *scale)
{
    static const char *const roles[] = {
        [ROLE_INPUT] = "input",   [ROLE_PIVOT] = "pivot", [ROLE_RESULT] = "result",
        [ROLE_POINTS] = "points", [ROLE_TOTAL] = "total", [ROLE_ASIDE] = "aside",
        [ROLE_GUIDE] = "guide"};
    /* A bound in a strip is not on the last line. */
    json_t *object = json_pack(
        "{ss ss}", "name", scale->name, "role",
        roles[scale->beside && scale->beside->role == ROLE_ASIDE ? ROLE_ASIDE : scale->role]);
    if (scale->variable && !g_str_equal(scale->variable->name, scale->name))
        json_object_set_new(object, "variable", json_string(scale->variable->name));
    if (scale->beside)
        json_object_set_new(object, "beside", json_string(scale->beside->name));
    if (scale->term && scale->term->n_partners > 0) {
        json_t *when = json_object();
        for (size_t i = 0; i < scale->term->n_partners; i++) {
            const Variable *partner = &chart->request.model->inputs[scale->term->partners[i]];
            json_object_set_new(when, partner->name, json_value(partner, scale->partner_values[i]));
        }
        json_object_set_new(object, "when", when);
    }
    if (scale_has_levels(scale))
        json_object_set_new(object, "discrete", json_true());
    if (scale->exponent != 0)
        json_object_set_new(object, "label_factor", json_real(number_decimal(1, scale->exponent)));
    if (scale->curves) {
        json_object_set_new(object, "curves", json_curves(scale));
        return object;
    }
    json_object_set_new(object, "path",
                        json_polyline(&g_array_index(scale->path, Point, 0), scale->path->len));
    json_t *ticks = json_array();
    for (size_t i = 0; i < scale->ticks->len; i++)
        json_array_append_new(ticks, json_tick(scale, scale_tick(scale, i)));
    json_object_set_new(object, "ticks", ticks);
    return object;
}

static json_t *json_isopleth(const Chart *chart, const Isopleth *isopleth)
{
    const Model *model = chart->request.model;
    json_t *values = json_object(), *marks = json_object();
    for (size_t i = 0; i < model->n_inputs; i++)
        json_object_set_new(values, model->inputs[i].name,
                            json_value(&model->inputs[i], isopleth->worked->values[i]));
    for (size_t i = 0; i < model->n_results; i++)
        if (isfinite(isopleth->worked->results[i]))
            json_object_set_new(values, model->results[i].variable.name,
                                json_real(isopleth->worked->results[i]));
    for (size_t i = 0; i < chart->scales->len; i++)
        if (!isnan(isopleth->marks[i].x))
            json_object_set_new(marks, chart_scale(chart, i)->name, json_point(isopleth->marks[i]));
    return json_pack("{ss* so so}", "name", isopleth->worked->name, "values", values, "marks",
                     marks);
}

json_t *chart_geometry(const Chart *chart, size_t page_number)
{
    json_t *scales = json_array(), *texts = json_array(), *isopleths = json_array();
    const bool rounded = chart->request.model->results[0].variable.rounding.function;
    json_t *steps = chart->style->adds_points ? NULL : json_array(), *families = NULL;
    for (size_t i = 0; i < chart->scales->len; i++) {
        const Scale *scale = chart_scale(chart, i);
        families = scale->curves && !families ? json_array() : families;
        json_array_append_new(scale->curves ? families : scales, json_scale(chart, scale));
    }
    for (size_t i = 0; steps && i < chart->steps->len; i++)
        json_array_append_new(steps, json_step(chart_step(chart, i)));
    for (size_t i = 0; i < chart->page->texts->len; i++) {
        const PageText *text = &g_array_index(chart->page->texts, PageText, i);
        json_array_append_new(texts,
                              json_pack("{ss s[oooo]}", "text", text->plain, "box",
                                        json_mm(text->ink.left), json_mm(text->ink.top),
                                        json_mm(text->ink.right), json_mm(text->ink.bottom)));
    }
    for (size_t i = 0; i < chart->isopleths->len; i++)
        json_array_append_new(isopleths, json_isopleth(chart, chart->isopleths->pdata[i]));
    return json_pack(
        "{ss so sI so* so so* so* so so}", "kind", chart->kind, "page",
        json_point((Point){chart->page->width_mm, chart->page->height_mm}), "page_number",
        (json_int_t)page_number, "reading_error",
        json_real(number_round(rounded ? chart->accuracy.rounded_error : chart->accuracy.error, 4)),
        "scales", scales, "families", families, "steps", steps, "texts", texts, "isopleths",
        isopleths);
}
