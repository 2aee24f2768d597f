#include "fit/model/fitted_model.h"
#include "page/markup.h"
#include "page/model_words.h"
#include "web/web_page_private.h"

/* Takes `markup`. */
static json_t *json_plain(char *markup)
{
    g_autofree char *taken = markup, *plain = markup_plain(taken);
    return json_string(plain);
}

typedef struct {
    const Model *model;
    const Result *result;
} ModelResult;

static size_t add_value(Script *script, const Model *model, const Result *result);

/* One of several equations takes its own inputs, and earlier results that are in range. */
static void write_through_part(const Model *model, const Model *part, Script *script)
{
    script_write(script, "{const own=[");
    for (const Variable *input = part->inputs; input < part->inputs + part->n_inputs; input++) {
        const size_t index = model_find_variable(model, input->name);
        if (index < model->n_inputs) {
            script_write(script, "x[%u],", index);
            continue;
        }
        const Result *earlier = &model->results[index - model->n_inputs];
        const Variable *variable = &earlier->variable;
        script_write(script, "admitted(clamp(");
        if (variable->rounding.function)
            script_write(script, "%f", variable->rounding.function);
        script_write(script, variable->rounding.function ? "([f[%u](x)])" : "f[%u](x)",
                     add_value(script, model, earlier));
        script_write(script, ",%n,%n),%n,%n),", variable_clamp(variable, -INFINITY),
                     variable_clamp(variable, INFINITY), input->range.min, input->range.max);
    }
    script_write(script, "];return own.some(isNaN)?NaN:f[%u](own)}",
                 add_value(script, part, part->results));
}

/* The result before any cap. Where its link has ended, an infinity says on which side. */
static void value_script(const void *data, Script *script)
{
    const Model *model = ((const ModelResult *)data)->model;
    const Result *result = ((const ModelResult *)data)->result;
    const Function *solution = result->solution ? result->solution : model->solution;
    const size_t sum = script_add(script, model_sum_script, model);
    if (result->part) {
        write_through_part(model, result->part, script);
        return;
    }
    if (solution)
        script_write(script, "{const y=%f(x);", solution);
    else
        script_write(script, "{const y=%f([f[%u](x)]);", result->of_sum, sum);
    if (result->to_sum) {
        const double low = function_of(result->to_sum, result->variable.range.min);
        const double high = function_of(result->to_sum, result->variable.range.max);
        script_write(script, "if(isNaN(y))return(f[%u](x)-%n)*%n*Infinity;", sum, (low + high) / 2,
                     high - low);
    }
    script_write(script, "return y}");
}

static size_t add_value(Script *script, const Model *model, const Result *result)
{
    return script_add(script, value_script, &(ModelResult){model, result});
}

static void steps_script(const void *data, Script *script)
{
    const ModelResult *own = data;
    script_write(script, "%f([f[%u](x)])", own->result->steps,
                 script_add(script, model_sum_script, own->model));
}

/* Takes `symbol`, which is markup. */
static json_t *json_variable(const Variable *variable, char *symbol, Range range, DecimalMark mark)
{
    json_t *levels = json_array(), *bands = json_array(), *breaks = json_array();
    for (size_t i = 0; i < variable->n_levels; i++) {
        g_autofree char *text = variable_level_text(variable, i, mark);
        json_array_append_new(
            levels, json_pack("{ss ss}", "name", variable->levels[i].name, "label", text));
    }
    for (const Band *band = variable->bands; band < variable->bands + variable->n_bands; band++)
        json_array_append_new(
            bands, json_pack("{ss so* so* sb}", "name", band->name, "min",
                             json_real(band->range.min), "max", json_real(band->range.max),
                             "closed", band->range.max == variable_round(variable, range.max)));
    for (size_t i = 0; variable->breaks && i < variable->breaks->len; i++)
        json_array_append_new(breaks, json_real(g_array_index(variable->breaks, double, i)));
    g_autofree char *marked = g_strdup(symbol);
    g_autofree char *label = variable_label(variable);
    return json_pack("{ss ss ss* so so so* sf sf so* so* sb sb so so so}", "markup", marked, "name",
                     variable->name, "label", label, "symbol", json_plain(symbol), "title",
                     json_plain(markup_title(variable)), "unit",
                     variable->unit ? json_plain(markup_unit(variable->unit)) : NULL, "min",
                     MAX(range.min, -G_MAXDOUBLE), "max", MIN(range.max, G_MAXDOUBLE), "floor",
                     variable->has_floor ? json_real(variable->floor) : NULL, "cap",
                     variable->has_cap ? json_real(variable->cap) : NULL, "integer",
                     variable->integer, "whole", variable->integer && !variable->integer_inferred,
                     "levels", levels, "bands", bands, "breaks", breaks);
}

static json_t *json_result(const WebSource *source, size_t part, size_t index, Script *script)
{
    const Model *model = source->models->pdata[part];
    const Result *result = &model->results[index];
    const Worksheet *intervals =
        source->study ? source->study->fit->intervals[part]->pdata[index] : NULL;
    const bool probability = result->kind == RESULT_PROBABILITY;
    const Range range = model_number_range(model, index);
    json_t *object =
        json_variable(&result->variable,
                      probability && model->n_results > 1 ? markup_title(&result->variable)
                                                          : markup_result_name(model, index),
                      range, source->theme->decimal);
    json_object_update_new(
        object,
        json_pack("{sb so so* so* so* ss ss}", "probability", probability, "value",
                  json_index(add_value(script, model, result)), "steps",
                  result->steps
                      ? json_index(script_add(script, steps_script, &(ModelResult){model, result}))
                      : NULL,
                  "intervals",
                  intervals ? json_index(script_add(script, worksheet_script, intervals)) : NULL,
                  "forLeverage", json_function(script, result->for_leverage), "below",
                  result->undefined_below ? "undefined" : "below", "above",
                  result->unreached_above   ? "unreached"
                  : result->undefined_above ? "undefined"
                                            : "above"));
    if (result->variable.rounding.function)
        json_object_set_new(object, "rounding",
                            json_function(script, result->variable.rounding.function));
    return object;
}

static json_t *json_requirement(const Model *model, const Requirement *requirement, Script *script)
{
    json_t *uses = json_array();
    for (size_t i = 0; i < model->n_inputs + model->n_results; i++)
        if (expr_uses(requirement->condition, model_variable(model, i)->name) &&
            (i < model->n_inputs || json_array_size(uses) == 0))
            json_array_append_new(uses, json_index(i));
    g_autofree char *text = expr_text(requirement->condition);
    return json_pack("{so ss so}", "holds", json_function(script, requirement->holds), "text", text,
                     "uses", uses);
}

typedef struct {
    const GPtrArray *models;
    size_t index;
} FittedClass;

/* Its probability: one of a pair's results, or the difference of two cumulative ones. */
static void chance_script(const void *data, Script *script)
{
    const GPtrArray *models = ((const FittedClass *)data)->models;
    const size_t index = ((const FittedClass *)data)->index;
    const Model *model = models->pdata[index % models->len];
    if (models->len > 1) {
        /* Each gives its higher class first. */
        const bool is_lower = index < models->len;
        script_write(script, "f[%u](x)", add_value(script, model, &model->results[is_lower]));
        return;
    }
    script_write(script, index > 0 ? "f[%u](x)" : "1",
                 index > 0 ? add_value(script, model, &model->results[index - 1]) : 0);
    if (index < model->n_results)
        script_write(script, "-f[%u](x)", add_value(script, model, &model->results[index]));
}

static json_t *json_classes(const WebSource *source, Script *script)
{
    json_t *classes = json_array();
    const Dataset *data = source->study ? source->study->data : NULL;
    for (size_t i = 0; data && dataset_has_classes(data) && i < data->n_classes; i++) {
        g_autofree char *label = class_label(data, i, NULL);
        json_array_append_new(
            classes, json_pack("{ss ss so}", "name", data->classes[i], "label", label, "chance",
                               json_index(script_add(script, chance_script,
                                                     &(FittedClass){source->models, i}))));
    }
    return classes;
}

/* The values that a worked case gave, by the number of each variable; null for the rest. */
static json_t *json_example(const Model *model, const Case *worked)
{
    const bool finds = worked->solved && model->n_results == 1 &&
                       !model->inputs[worked->solved_input].integer &&
                       !variable_is_discrete(&model->inputs[worked->solved_input]);
    json_t *values = json_array();
    for (size_t i = 0; i < model->n_inputs; i++)
        json_array_append_new(values, finds && i == worked->solved_input
                                          ? json_null()
                                          : json_real(worked->values[i]));
    if (finds)
        json_array_append_new(values, json_real(worked->results[0]));
    return json_pack("{ss* so}", "name", worked->name, "values", values);
}

json_t *web_model_data(const WebSource *source, Script *script)
{
    const Model *model = source->models->pdata[0];
    json_t *inputs = json_array(), *results = json_array(), *requirements = json_array();
    for (const Variable *input = model->inputs; input < model->inputs + model->n_inputs; input++) {
        json_t *object =
            json_variable(input, markup_name(input), input->range, source->theme->decimal);
        json_object_set_new(object, "derivation", json_function(script, input->derivation));
        json_array_append_new(inputs, object);
    }
    for (size_t part = 0; part < source->models->len; part++)
        for (size_t i = 0; i < ((const Model *)source->models->pdata[part])->n_results; i++)
            json_array_append_new(results, json_result(source, part, i, script));
    for (size_t i = 0; i < model->n_requirements; i++)
        json_array_append_new(requirements,
                              json_requirement(model, &model->requirements[i], script));
    json_t *examples = json_array();
    for (size_t i = 0; i < source->cases->len; i++)
        json_array_append_new(examples, json_example(model, source->cases->pdata[i]));
    return json_pack("{so so so so so so*}", "examples", examples, "inputs", inputs, "results",
                     results, "requirements", requirements, "classes", json_classes(source, script),
                     "remoteness", json_function(script, model->remoteness));
}
