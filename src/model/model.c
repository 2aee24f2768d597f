#include "model/model.h"

#include "numeric/javascript_writer.h"
#include <math.h>
#include <stdint.h>
#include <string.h>

Model *model_new(void)
{
    Model *model = g_new0(Model, 1);
    model->equations = expr_array_new();
    model->boundary_cases = g_array_new(FALSE, FALSE, sizeof(double));
    return model;
}

void result_clear_functions(Result *result)
{
    function_unref(result->of_sum);
    function_unref(result->to_sum);
    function_unref(result->to_main);
    function_unref(result->for_leverage);
    function_unref(result->steps);
    function_unref(result->solution);
    function_unref(result->to_partial_sum);
}

void requirement_clear(Requirement *requirement)
{
    expr_unref(requirement->condition);
    expr_unref(requirement->written_out);
    function_unref(requirement->holds);
}

void model_add_requirement(Model *model, const Expr *condition, const Expr *written_out,
                           Function *holds)
{
    model->requirements = g_renew(Requirement, model->requirements, model->n_requirements + 1);
    model->requirements[model->n_requirements++] =
        (Requirement){expr_ref(condition), expr_ref(written_out), holds};
}

/* What a Model of several equations borrows from its parts. */
static void free_contents(Model *model)
{
    g_free(model->title);
    model_free(model->stepwise);
    for (size_t i = 0; i < model->n_inputs; i++)
        variable_clear(&model->inputs[i]);
    for (size_t i = 0; i < model->n_results; i++)
        variable_clear(&model->results[i].variable);
    for (size_t i = 0; i < model->n_terms; i++)
        function_unref(model->terms[i].score);
    g_free(model->terms);
    expr_unref(model->relation);
    function_unref(model->residual);
    expr_unref(model->formula);
    function_unref(model->solution);
    for (size_t i = 0; i < model->n_classes; i++)
        g_free(model->classes[i].name);
    g_free(model->classes);
    g_free(model->evidence.where);
    g_free(model->evidence.weights);
    g_free(model->evidence.group);
    g_free(model->evidence.tied_to);
    function_unref(model->remoteness);
    g_free(model->obstacle);
    g_free(model->rows);
    g_free(model->columns);
}

void model_free(Model *model)
{
    if (!model)
        return;
    if (model->parts)
        g_ptr_array_unref(model->parts);
    else
        free_contents(model);
    g_free(model->inputs);
    for (size_t i = 0; i < model->n_results; i++)
        result_clear_functions(&model->results[i]);
    g_free(model->results);
    for (size_t i = 0; i < model->n_requirements; i++)
        requirement_clear(&model->requirements[i]);
    g_free(model->requirements);
    g_ptr_array_unref(model->equations);
    g_array_unref(model->boundary_cases);
    g_free(model);
}

size_t model_find_variable(const Model *model, const char *name)
{
    for (size_t i = 0; i < model->n_inputs + model->n_results; i++)
        if (strcmp(model_variable(model, i)->name, name) == 0)
            return i;
    return SIZE_MAX;
}

size_t model_nth_result(const Model *model, size_t n)
{
    for (size_t i = 0; model->parts && i < model->n_results; i++)
        if (model->results[i].part == model->parts->pdata[n])
            return i;
    return n;
}

size_t model_result_of_input(const Model *model, const Variable *input)
{
    for (size_t term = 0; model->parts && term < model->n_terms; term++)
        for (size_t i = 1;
             &model->inputs[model->terms[term].input] == input && i < model->n_results; i++)
            if (model->results[i].terms == (guint64)1 << term)
                return i;
    return 0;
}

size_t model_part_number(const Model *part, const char *name)
{
    const GPtrArray *parts = part->whole && !part->parts ? part->whole->parts : NULL;
    for (size_t i = 0; parts && i < parts->len; i++)
        if (g_str_equal(((const Model *)parts->pdata[i])->results->variable.name, name))
            return i + 1;
    return 0;
}

size_t model_count_linked(const Model *model)
{
    size_t count = 0;
    while (count < model->n_results && model->results[count].to_sum)
        count++;
    return count;
}

size_t model_term_turns(const Model *model, const Term *term)
{
    g_assert(term->n_partners == 0);
    const Variable *input = &model->inputs[term->input];
    if (variable_is_discrete(input))
        return 0;
    g_autoptr(Function) curve = model_term_curve(model, term, NULL);
    g_autoptr(GArray) turns = function_turns(curve, input->range);
    return turns->len;
}

bool model_has_partners(const Model *model)
{
    for (size_t i = 0; i < model->n_terms; i++)
        if (model->terms[i].n_partners > 0)
            return true;
    return false;
}

double model_sum(const Model *model, const double *values)
{
    double sum = model->constant;
    for (size_t i = 0; i < model->n_terms; i++)
        sum += function_at(model->terms[i].score, values);
    return sum;
}

void model_sum_script(const void *data, Script *script)
{
    const Model *model = data;
    script_write(script, "%n", model->constant);
    for (size_t i = 0; i < model->n_terms; i++)
        script_write(script, "+%f(x)", model->terms[i].score);
}

Function *model_term_curve(const Model *model, const Term *term, const double *partner_values)
{
    g_autofree double *values = g_new(double, model->n_inputs);
    for (size_t i = 0; i < model->n_inputs; i++)
        values[i] = model->inputs[i].range.min;
    for (size_t i = 0; i < term->n_partners; i++)
        values[term->partners[i]] = partner_values[i];
    return function_slice(term->score, values, model->n_inputs, term->input);
}

bool term_reads(const Term *term, size_t input)
{
    for (size_t i = 0; i < term->n_partners; i++)
        if (term->partners[i] == input)
            return true;
    return term->input == input;
}

static const Function *solution_of(const Model *model, size_t result)
{
    return model->results[result].solution ? model->results[result].solution : model->solution;
}

static double uncapped(const Model *model, size_t result, const double *values)
{
    const Function *solution = solution_of(model, result);
    return solution ? function_at(solution, values)
                    : function_of(model->results[result].of_sum, model_sum(model, values));
}

double model_uncapped(const Model *model, const double *values)
{
    const double value = uncapped(model, 0, values);
    return isfinite(value) ? value : NAN;
}

static double uncapped_body(const void *model, const double *values)
{
    return model_uncapped(model, values);
}

static void uncapped_script(const void *data, Script *script)
{
    const Model *model = data;
    if (solution_of(model, 0))
        script_write(script, "%f(x)", solution_of(model, 0));
    else
        script_write(script, "%f([f[%u](x)])", model->results[0].of_sum,
                     script_add(script, model_sum_script, model));
}

Function *model_uncapped_function(const Model *model)
{
    return function_scripted(function_new(uncapped_body, (void *)model, NULL), uncapped_script);
}

double model_result(const Model *model, size_t result, const double *values)
{
    const double value =
        variable_hold(&model->results[result].variable, uncapped(model, result, values));
    return isfinite(value) ? value : NAN;
}

static double confined(const Variable *variable, double value)
{
    if (variable_admits(variable, value))
        return CLAMP(value, variable->range.min, variable->range.max);
    return isnan(value) ? NAN : value < variable->range.min ? -INFINITY : INFINITY;
}

static double uncapped_of_sum(const Model *model, size_t result, const double *values, double sum)
{
    const Result *wanted = &model->results[result];
    const Range range = wanted->variable.range;
    const Function *solution = solution_of(model, result);
    const double value =
        solution ? function_at(solution, values) : function_of(wanted->of_sum, sum);
    if (!isnan(value) || isnan(sum) || !wanted->to_sum)
        return confined(&wanted->variable, value);
    /* The link has ended, but the sum still tells on which side. */
    const double at_min = function_of(wanted->to_sum, range.min);
    const double t = (sum - at_min) / (function_of(wanted->to_sum, range.max) - at_min);
    return t < 0.5 ? -INFINITY : INFINITY;
}

double model_result_uncapped(const Model *model, size_t result, const double *values)
{
    if (model_is_additive(model))
        return uncapped_of_sum(model, result, values, model_sum(model, values));
    return confined(&model->results[result].variable,
                    function_at(solution_of(model, result), values));
}

double model_uncapped_in_range(const Model *model, const double *values)
{
    return model_result_uncapped(model, 0, values);
}

/* A limit that lies beyond the range says nothing of the results just past its end. */
static double held(const Variable *variable, double in_range)
{
    return isinf(in_range) && !variable_holds_end(variable, in_range > 0)
               ? in_range
               : variable_hold(variable, in_range);
}

double model_result_of_sum(const Model *model, size_t result, const double *values, double sum)
{
    return held(&model->results[result].variable, uncapped_of_sum(model, result, values, sum));
}

double model_result_in_range(const Model *model, size_t result, const double *values)
{
    return held(&model->results[result].variable, model_result_uncapped(model, result, values));
}

Range model_number_range(const Model *model, size_t result)
{
    const Result *own = &model->results[result];
    return result == 0 && !model->evidence.family ? own->unsaturated : own->variable.range;
}

double model_unrounded(const Model *model, const double *values)
{
    const Variable *variable = &model->results[0].variable;
    const double value = model_uncapped_in_range(model, values);
    return isinf(value) ? held(variable, value) : variable_clamp(variable, value);
}

double model_result_stepped(const Model *model, size_t result, const double *values, double value)
{
    const Function *steps = model->results[result].steps;
    return steps && isfinite(value) ? function_of(steps, model_sum(model, values)) : value;
}

bool model_has_probability(const Model *model)
{
    for (size_t i = 0; i < model->n_results; i++)
        if (model->results[i].kind == RESULT_PROBABILITY)
            return true;
    return false;
}

void model_derive(const Model *model, double *values)
{
    for (size_t i = 0; i < model->n_inputs; i++)
        if (model->inputs[i].derivation)
            values[i] = function_at(model->inputs[i].derivation, values);
}

const Requirement *model_broken_requirement(const Model *model, const double *values)
{
    for (size_t i = 0; i < model->n_requirements; i++)
        if (function_at(model->requirements[i].holds, values) != 1)
            return &model->requirements[i];
    return NULL;
}

Program *model_program(const Model *model, const Expr *expr, bool with_result, GError **error)
{
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    g_autofree ExprSlot *slots = g_new0(ExprSlot, model->n_inputs + 1);
    for (size_t i = 0; i < model->n_inputs; i++)
        slots[i] = variable_slot(&model->inputs[i], memory);
    if (with_result)
        slots[model->n_inputs].name = model->results[0].variable.name;
    /* In a typed equation, b and B are two things. */
    const ExprScope scope = {.slots = slots,
                             .n_slots = model->n_inputs + with_result,
                             .noun = "input",
                             .loose = !model->relation};
    return expr_bind(expr, &scope, error);
}

Function *model_bind(const Model *model, const Expr *expr, bool with_result, GError **error)
{
    return program_function(model_program(model, expr, with_result, error));
}

char *model_describe(const Model *model, const double *values, const bool *chosen)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < model->n_inputs; i++) {
        if (chosen && !chosen[i])
            continue;
        g_autofree char *value = variable_value_text(&model->inputs[i], values[i]);
        g_string_append_printf(text, "%s%s = %s", text->len ? ", " : "", model->inputs[i].name,
                               value);
    }
    return g_string_free(text, FALSE);
}

size_t model_mark_inputs(const Model *model, const Expr *expr, bool *marks)
{
    g_autoptr(GPtrArray) names = expr_names(expr);
    size_t count = 0;
    for (size_t n = 0; n < names->len; n++)
        for (size_t i = 0; i < model->n_inputs; i++)
            if (strcmp(model->inputs[i].name, ((const Expr *)names->pdata[n])->name) == 0) {
                count++;
                if (marks)
                    marks[i] = true;
            }
    return count;
}

bool model_constant(const Model *model, const Expr *expr, double *value)
{
    return model_inputs_used(model, expr) == 0 && expr_constant(expr, value, NULL);
}

size_t model_inputs_used(const Model *model, const Expr *expr)
{
    return model_mark_inputs(model, expr, NULL);
}
