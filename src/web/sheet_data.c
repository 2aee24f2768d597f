#include "chart/text/sentences.h"
#include "model/equation/equation_per_sheet.h"
#include "model/points.h"
#include "web/web_page_private.h"

#include <stdint.h>

/* Without a needless ".0". */
static json_t *json_brief(double value)
{
    return value == floor(value) && fabs(value) < 1e9 ? json_integer((json_int_t)value)
                                                      : json_real(value);
}

static json_t *json_rounded(double value)
{
    return json_brief(number_round_places(value, 2));
}

static json_t *json_point(Point point)
{
    return json_pack("[ff]", number_round_places(point.x, 3), number_round_places(point.y, 3));
}

/* The far end of a stretch that is held stands for no value of its own. */
static json_t *json_ticks(const Scale *scale)
{
    json_t *ticks = json_array();
    scale = scale_unrounded(scale);
    for (size_t i = 0; i < scale->ticks->len; i++) {
        const Tick *tick = scale_tick(scale, i);
        if (!tick->held || scale->ticks->len < 3)
            json_array_append_new(
                ticks, json_pack("[oooo*]", json_brief(tick->mark.value),
                                 json_rounded(tick->mark.at.x), json_rounded(tick->mark.at.y),
                                 tick->before_gap ? json_integer(tick->past_limit) : NULL));
    }
    return ticks;
}

/* The number of a variable of some sheet among those of the page: the inputs, then all results. */
static json_t *json_number_of(const WebSource *source, const Variable *variable)
{
    for (size_t part = 0, before = 0; variable && part < source->models->len; part++) {
        const Model *model = source->models->pdata[part];
        const size_t index = model_find_variable(model, variable->name);
        if (index != SIZE_MAX)
            return json_index(before + index);
        before += model->n_results;
    }
    return NULL;
}

static json_t *json_scale(const WebSource *source, const Chart *chart, const Scale *scale,
                          Script *script)
{
    static const char *const roles[] = {
        [ROLE_INPUT] = "input",   [ROLE_PIVOT] = "pivot", [ROLE_RESULT] = "result",
        [ROLE_POINTS] = "points", [ROLE_TOTAL] = "total", [ROLE_ASIDE] = "aside",
        [ROLE_GUIDE] = "guide"};
    json_t *path = json_array(), *when = json_array();
    for (size_t i = 0; i < scale->path->len && scale->role != ROLE_ASIDE; i++)
        json_array_append_new(path, json_point(scale_path_point(scale, i)));
    for (size_t i = 0; scale->term && i < scale->term->n_partners; i++)
        json_array_append_new(when, json_pack("[of]", json_index(scale->term->partners[i]),
                                              scale->partner_values[i]));
    const bool is_result = scale->role == ROLE_RESULT;
    return json_pack(
        "{ss ss so* so so so so so* sb sb}", "name", scale->name, "role", roles[scale->role],
        "variable", json_number_of(source, scale->variable), "path", path, "ticks",
        scale->role == ROLE_ASIDE ? json_array() : json_ticks(scale), "outward",
        json_point(scale->outward), "when", when, "exact", json_function(script, scale->exact),
        "twoSided", scale->back != NULL, "onLastLine",
        is_result && scale->index < MAX(model_count_linked(chart_placed_model(chart)), 1));
}

/* One term of a model in points or, with no term, their total. */
typedef struct {
    const Model *model;
    const Term *term;
} TermPoints;

static void points_script(const void *data, Script *script)
{
    const TermPoints *own = data;
    g_autoptr(Points) points = points_new(own->model);
    if (own->term)
        script_write(script, "(%f(x)-%n)", own->term->score,
                     points->lowest[own->term - own->model->terms]);
    else
        script_write(script, "(f[%u](x)-%n)", script_add(script, model_sum_script, own->model),
                     points->zero_sum);
    script_write(script, "*%n", points->per_sum);
}

static json_t *json_step(const Chart *chart, const Step *step, Script *script)
{
    static const char *const kinds[] = {[STEP_STRAIGHTEDGE] = "straightedge",
                                        [STEP_RULE] = "rule",
                                        [STEP_CURVE] = "curve",
                                        [STEP_CROSSING] = "crossing",
                                        [STEP_GUIDE] = "guide",
                                        [STEP_SCORE] = "score",
                                        [STEP_TOTAL] = "total"};
    json_t *from = json_array();
    for (size_t i = 0; i < 2 && step->from[i]; i++)
        json_array_append_new(from, json_index(step->from[i]->number));
    g_autofree char *clause = chart->style->clause ? chart->style->clause(chart, step) : NULL;
    const TermPoints term = {chart->request.model, step->from[0] && step->kind == STEP_SCORE
                                                       ? step->from[0]->term
                                                       : NULL};
    return json_pack(
        "{ss ss* so so sb so*}", "kind", kinds[step->kind], "clause", clause, "from", from, "to",
        json_index(step->to->number), "upright", step->ways[0] == WAY_UPRIGHT, "points",
        term.term || step->kind == STEP_TOTAL ? json_index(script_add(script, points_script, &term))
                                              : NULL);
}

/* Pairs of an input's number and the value for which the sheet is drawn. */
static json_t *json_held(const WebSource *source, const Chart *chart)
{
    json_t *held = json_array();
    for (size_t i = 0; i < source->variants->len; i++) {
        const Variant *variant = source->variants->pdata[i];
        for (size_t j = 0; variant->title == chart->request.subtitle && j < variant->held->len;
             j++) {
            const HeldInput input = g_array_index(variant->held, HeldInput, j);
            json_array_append_new(held, json_pack("[of]", json_index(input.input), input.value));
        }
    }
    return held;
}

static json_t *json_sheet(const WebSource *source, const Chart *chart, Script *script)
{
    const Model *model = chart->request.model;
    json_t *inputs = json_array(), *scales = json_array(), *steps = json_array();
    for (size_t i = 0; i < model->n_inputs; i++)
        json_array_append_new(inputs, json_number_of(source, &model->inputs[i]));
    for (size_t i = 0; i < chart->scales->len; i++)
        json_array_append_new(scales, json_scale(source, chart, chart_scale(chart, i), script));
    for (size_t i = 0; i < chart->steps->len; i++)
        json_array_append_new(steps, json_step(chart, chart_step(chart, i), script));
    const Box frame = chart->frame;
    return json_pack("{so so so so s[oooo] so}", "inputs", inputs, "scales", scales, "steps", steps,
                     "held", json_held(source, chart), "frame", json_rounded(frame.left),
                     json_rounded(frame.top), json_rounded(frame.right), json_rounded(frame.bottom),
                     "classesY", json_rounded(chart->classes_y_mm));
}

json_t *web_sheet_data(const WebSource *source, Script *script)
{
    json_t *sheets = json_array();
    for (size_t i = 0; i < source->charts->len; i++)
        json_array_append_new(sheets, json_sheet(source, source->charts->pdata[i], script));
    return sheets;
}
