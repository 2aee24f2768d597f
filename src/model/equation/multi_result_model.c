#include "model/equation/multi_result_model.h"

#include "model/dimensions.h"
#include "model/sample_cases.h"
#include "model/sum/find_sum.h"
#include "model/sum/inner_expression.h"

#include <math.h>

enum { SAMPLES = 64, MOST_VARIABLES = (EQUATION_MOST_INPUTS + 1) * MOST_EQUATIONS };

/* What a part makes of a case of the whole. */
typedef struct {
    const Model *whole, *part;
    size_t sources[EQUATION_MOST_INPUTS]; /* of its inputs, as model_variable numbers them */
} PartView;

static PartView view_of(const Model *whole, const Model *part)
{
    PartView view = {whole, part, {0}};
    for (size_t i = 0; i < part->n_inputs; i++)
        view.sources[i] = model_find_variable(whole, part->inputs[i].name);
    return view;
}

static double variable_value(const Model *whole, size_t index, const double *values)
{
    return index < whole->n_inputs ? values[index]
                                   : model_result(whole, index - whole->n_inputs, values);
}

/* Fails if an earlier result that the part takes as an input has no value in its range. */
static bool narrow(const PartView *view, const double *values, double *own)
{
    for (size_t i = 0; i < view->part->n_inputs; i++) {
        own[i] = variable_value(view->whole, view->sources[i], values);
        if (view->sources[i] >= view->whole->n_inputs &&
            !variable_admits(&view->part->inputs[i], own[i]))
            return false;
    }
    return true;
}

static double solution_body(const void *data, const double *values)
{
    const PartView *view = data;
    double own[EQUATION_MOST_INPUTS];
    if (!narrow(view, values, own))
        return NAN;
    const double value = model_uncapped(view->part, own);
    return isnan(value) ? model_uncapped_in_range(view->part, own) : value;
}

static double sum_of_terms(const Model *model, guint64 terms, const double *values)
{
    double sum = 0;
    for (size_t i = 0; i < model->n_terms; i++)
        sum += terms >> i & 1 ? function_at(model->terms[i].score, values) : 0;
    return sum;
}

/* Whether ys = factor × xs + offset, with a factor other than 0. */
static bool find_line(const double *xs, const double *ys, double *factor, double *offset)
{
    size_t low = 0, high = 0;
    for (size_t i = 1; i < SAMPLES; i++) {
        low = xs[i] < xs[low] ? i : low;
        high = xs[i] > xs[high] ? i : high;
    }
    const double rise = ys[high] - ys[low];
    *factor = rise / (xs[high] - xs[low]);
    *offset = ys[low] - *factor * xs[low];
    for (size_t i = 0; i < SAMPLES; i++)
        if (!(fabs(*factor * xs[i] + *offset - ys[i]) < 1e-8 * fabs(rise)))
            return false;
    return true;
}

/* Links a further result to the terms of the whole in its own inputs, if their sum is its own but
 * for a factor and an offset. */
static void link_to_terms(const Model *model, Result *result)
{
    const Model *part = result->part;
    if (!model_is_additive(model) || !model_is_additive(part))
        return;
    guint64 terms = 0;
    size_t count = 0;
    for (size_t i = 0; i < model->n_terms; i++)
        if (model_find_variable(part, model->inputs[model->terms[i].input].name) < part->n_inputs)
            terms |= (guint64)1 << i, count++;
    const bool whole_sum = count == model->n_terms;
    const PartView view = view_of(model, part);
    double xs[SAMPLES], ys[SAMPLES], factor, offset;
    for (size_t i = 0; i < SAMPLES; i++) {
        double values[EQUATION_MOST_INPUTS], own[EQUATION_MOST_INPUTS];
        sample_case(model, i, values);
        narrow(&view, values, own);
        xs[i] = model_sum(part, own);
        ys[i] = sum_of_terms(model, terms, values) + (whole_sum ? model->constant : 0);
    }
    if (!find_line(xs, ys, &factor, &offset))
        return;
    Function *to_sum = function_affine(part->results->to_sum, factor, offset);
    if (whole_sum) {
        g_autoptr(Function) back = function_affine(NULL, 1 / factor, -offset / factor);
        result->to_sum = to_sum;
        result->of_sum = function_compose(part->results->of_sum, back);
    } else {
        result->to_partial_sum = to_sum;
        result->terms = terms;
    }
}

/* Links a result of one input to that input's term, by the main result's term in the result itself.
 */
static void link_to_one_term(const Model *model, Result *result)
{
    const Model *stepwise = model->results->part->stepwise;
    const size_t input = model_find_variable(model, result->part->inputs->name);
    size_t own = 0, term = 0;
    if (!stepwise || !model_is_plain_sum(stepwise) || variable_is_held(&result->variable))
        return;
    while (own < stepwise->n_terms &&
           !g_str_equal(stepwise->inputs[stepwise->terms[own].input].name, result->variable.name))
        own++;
    while (term < model->n_terms && model->terms[term].input != input)
        term++;
    if (own == stepwise->n_terms || term == model->n_terms)
        return;
    g_autoptr(Function) curve = model_term_curve(stepwise, &stepwise->terms[own], NULL);
    double xs[SAMPLES], ys[SAMPLES], factor, offset;
    for (size_t i = 0; i < SAMPLES; i++) {
        double values[EQUATION_MOST_INPUTS];
        sample_case(model, i, values);
        xs[i] = function_of(curve, function_at(result->solution, values));
        ys[i] = function_at(model->terms[term].score, values);
    }
    if (!find_line(xs, ys, &factor, &offset))
        return;
    result->to_partial_sum = function_affine(curve, factor, offset);
    result->terms = (guint64)1 << term;
}

static void replace(Function **function, Function *other)
{
    function_unref(*function);
    *function = other;
}

/* One equation's sum rises with its result. A sum that several share rises as the author wrote it,
 * so that a higher risk scores more points although survival falls. */
static void sign_as_typed(Model *model)
{
    g_autoptr(Function) core =
        model->formula
            ? model_bind(model, inner_expression_find(model, model->formula), false, NULL)
            : NULL;
    double values[EQUATION_MOST_INPUTS], first_core = 0, first_sum = 0, agreement = 0;
    for (size_t i = 0; core && i < SAMPLES; i++) {
        sample_case(model, i, values);
        const double typed = function_at(core, values), sum = model_sum(model, values);
        if (i == 0)
            first_core = typed, first_sum = sum;
        agreement += (typed - first_core) * (sum - first_sum);
    }
    if (!(agreement < 0))
        return;
    for (Term *term = model->terms; term < model->terms + model->n_terms; term++)
        replace(&term->score, function_affine(term->score, -1, 0));
    model->constant = -model->constant;
    g_autoptr(Function) minus = function_affine(NULL, -1, 0);
    replace(&model->results->to_sum, function_affine(model->results->to_sum, -1, 0));
    replace(&model->results->of_sum, function_compose(model->results->of_sum, minus));
}

static Result borrowed_result(const Model *part)
{
    Result result = part->results[0];
    result.part = part;
    result.formula = part->formula;
    result.of_sum = result.to_sum = NULL;
    return result;
}

static bool shares_sum(const Model *main_part, const Model *part)
{
    Result result = borrowed_result(part);
    link_to_terms(main_part, &result);
    const bool shares = result.to_sum != NULL;
    result_clear_functions(&result);
    return shares;
}

static bool has_the_inputs(const Model *part, const Spec *spec)
{
    for (size_t i = 0; i < spec->inputs->len && part->n_inputs == spec->inputs->len; i++)
        if (!g_str_equal(part->inputs[i].name,
                         ((const SpecVariable *)spec->inputs->pdata[i])->name))
            return false;
    return part->n_inputs == spec->inputs->len;
}

static void borrow_inputs(Model *model, const Spec *spec)
{
    model->n_inputs = spec->inputs->len;
    model->inputs = g_new(Variable, model->n_inputs);
    for (size_t i = 0; i < model->n_inputs; i++)
        for (size_t p = 0; p < model->parts->len; p++) {
            const Model *part = model->parts->pdata[p];
            const size_t own =
                model_find_variable(part, ((const SpecVariable *)spec->inputs->pdata[i])->name);
            if (own < part->n_inputs)
                model->inputs[i] = part->inputs[own];
        }
}

/* Those on the main result's sum come first. */
static void borrow_results(Model *model, const bool *shared, bool joined)
{
    const size_t last = model->parts->len - 1;
    const Model *main_part = model->parts->pdata[last];
    model->results = g_new(Result, last + 1);
    model->results[0] = borrowed_result(main_part);
    model->n_results = 1;
    for (int sharing = 1; sharing >= 0; sharing--)
        for (size_t i = 0; i < last; i++)
            if (shared[i] == sharing)
                model->results[model->n_results++] = borrowed_result(model->parts->pdata[i]);
    for (size_t i = joined; i < model->n_results; i++) {
        Result *result = &model->results[i];
        const PartView view = view_of(model, result->part);
        result->solution = function_new(solution_body, g_memdup2(&view, sizeof view), g_free);
        if (joined && result->part->n_inputs == 1 && model->n_inputs > 1)
            link_to_one_term(model, result);
        else
            link_to_terms(model, result);
    }
    if (model_is_additive(model)) {
        model->results->of_sum = function_ref(main_part->results->of_sum);
        model->results->to_sum = function_ref(main_part->results->to_sum);
    }
}

static bool takes_a_result(const Model *part, const Spec *spec)
{
    const SpecVariable *given = spec_input(spec, part->inputs[part->n_inputs - 1].name);
    return !given || !g_str_equal(given->name, part->inputs[part->n_inputs - 1].name);
}

Model *joined_model_new(GPtrArray *parts, const Spec *spec)
{
    Model *main_part = parts->pdata[parts->len - 1];
    bool joined = has_the_inputs(main_part, spec), shared[MOST_EQUATIONS] = {false};
    for (size_t i = 0; i < parts->len; i++)
        joined = joined && !takes_a_result(parts->pdata[i], spec);
    size_t n_shared = 0;
    for (size_t i = 0; joined && i + 1 < parts->len; i++)
        n_shared += shared[i] = shares_sum(main_part, parts->pdata[i]);
    if (n_shared > 0)
        sign_as_typed(main_part);

    Model *model = g_new0(Model, 1);
    if (joined)
        *model = *main_part;
    else
        *model = (Model){.title = main_part->title,
                         .obstacle = "its equations have no one chart or table in common"};
    model->stepwise = NULL;
    for (size_t i = 0; i < parts->len; i++) {
        Model *part = parts->pdata[i];
        part->whole = model;
        if (part->stepwise)
            part->stepwise->whole = model;
    }
    model->parts = g_ptr_array_ref(parts);
    /* A result and a function of it stand back to back on the last line of an alignment chart. */
    model->suits_points = n_shared + 1 == parts->len && (parts->len > 2 || !main_part->stepwise);
    model->equations = expr_array_new();
    model->boundary_cases =
        joined ? g_array_ref(main_part->boundary_cases) : g_array_new(FALSE, FALSE, sizeof(double));
    model->requirements = NULL;
    model->n_requirements = 0;
    borrow_inputs(model, spec);
    borrow_results(model, shared, joined);
    return model;
}

typedef struct {
    const Model *model;
    Program *program; /* of the inputs, then the results */
} JoinedCondition;

static double holds_body(const void *data, const double *values)
{
    const JoinedCondition *condition = data;
    const Model *model = condition->model;
    double all[MOST_VARIABLES];
    for (size_t i = 0; i < model->n_inputs + model->n_results; i++)
        all[i] = program_uses(condition->program, i) ? variable_value(model, i, values) : 0;
    return program_run(condition->program, all);
}

/* The page gives a requirement the results after the inputs. */
static void holds_script(const void *data, Script *script)
{
    program_script(((const JoinedCondition *)data)->program, script);
}

static void condition_free(void *data)
{
    program_free(((JoinedCondition *)data)->program);
    g_free(data);
}

static double always_body(const void *data G_GNUC_UNUSED, const double *values G_GNUC_UNUSED)
{
    return 1;
}

void part_print_requirement(Model *part, const Expr *condition)
{
    bool has_it = false;
    for (size_t i = 0; i < part->n_requirements; i++)
        has_it = has_it || expr_equal(part->requirements[i].condition, condition);
    if (!has_it)
        model_add_requirement(part, condition, condition, function_new(always_body, NULL, NULL));
    if (part->stepwise)
        part_print_requirement(part->stepwise, condition);
}

bool joined_model_require(Model *model, const Spec *spec, const Expr *typed, const GPtrArray *lets,
                          bool in_a_part, GError **error)
{
    g_autoptr(Expr) whole = dimensions_expand_condition(spec, lets, typed, error);
    if (!whole)
        return false;
    const size_t count = model->n_inputs + model->n_results;
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    g_autofree ExprSlot *slots = g_new(ExprSlot, count);
    for (size_t i = 0; i < count; i++)
        slots[i] = variable_slot(model_variable(model, i), memory);
    g_autoptr(Program) program =
        expr_bind(whole, &(ExprScope){.slots = slots, .n_slots = count, .noun = "input"}, error);
    if (!program)
        return false;
    if (!expr_is_condition(whole))
        return EXPR_FAIL(error, typed,
                         "a <require> must be a condition; write one such as B &lt;= D");
    const JoinedCondition condition = {model, g_steal_pointer(&program)};
    model_add_requirement(
        model, typed, typed,
        function_scripted(
            function_new(holds_body, g_memdup2(&condition, sizeof condition), condition_free),
            holds_script));
    if (!in_a_part)
        part_print_requirement(model->parts->pdata[model->parts->len - 1], typed);
    return true;
}
