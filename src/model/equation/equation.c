/* An equation is read, checked for poles, and solved for its result: by algebra if that
 * can be done, else by a search. Then a sum is sought in it, and kept only if it gives the same
 * results. */
#include "model/equation/equation.h"

#include "base/arrays.h"
#include "base/names.h"
#include "model/boundary_cases.h"
#include "model/dimensions.h"
#include "model/equation/caps.h"
#include "model/equation/implicit.h"
#include "model/equation/lookup_ranges.h"
#include "model/equation/rearrange.h"
#include "model/equation/removable_limits.h"
#include "model/equation/result_requirements.h"
#include "model/equation/result_rounding.h"
#include "model/equation/singularities.h"
#include "model/lets.h"
#include "model/model_apply_spec.h"
#include "model/sample_cases.h"
#include "model/sum/bridge_small_jumps.h"
#include "model/sum/equation_link.h"
#include "model/sum/find_sum.h"
#include "model/sum_ranges.h"
#include "numeric/roots.h"

#include <math.h>
#include <string.h>

enum { CHECKED_CASES = 192 };

static void read_levels(Variable *input, const GPtrArray *levels)
{
    input->levels = g_new(Level, levels->len);
    input->n_levels = levels->len;
    input->numeric_levels = levels->len > 0;
    for (size_t i = 0; i < levels->len; i++) {
        const SpecLevel *level = levels->pdata[i];
        double number;
        const bool numeric = number_parse(level->name, &number);
        input->levels[i] = (Level){g_strdup(level->name), g_strdup(level->name),
                                   isnan(level->value) && numeric ? number : level->value};
        input->numeric_levels = input->numeric_levels && numeric;
    }
}

static bool read_input(Variable *input, const SpecVariable *given, GError **error)
{
    input->name = g_strdup(given->name);
    read_levels(input, given->levels);
    variable_apply_spec(input, given);
    if (!variable_is_discrete(input) && (isnan(given->min) || isnan(given->max)))
        return FAIL(error, ERROR_INPUT,
                    "%s: the input '%s' has no %s; give it min and max, or <level>s", given->place,
                    given->name, isnan(given->min) ? "min" : "max");
    if (given->effect != EFFECT_ANY)
        return FAIL(error, ERROR_INPUT,
                    "%s: effect=\"...\" shapes a fitted curve, not an equation; remove it",
                    given->place);
    return variable_set_range(input, given, RANGE_EMPTY, error);
}

static bool read_inputs(Model *model, const Spec *spec, GError **error)
{
    if (spec->inputs->len == 0 || spec->inputs->len > EQUATION_MOST_INPUTS)
        return FAIL(error, ERROR_INPUT,
                    "%s: the equation has %u <input>s; give it from 1 to %d, such as "
                    "<input name=\"b\" min=\"200\" max=\"400\"/>",
                    spec->equation.place, spec->inputs->len, EQUATION_MOST_INPUTS);
    model->inputs = g_new0(Variable, spec->inputs->len);
    for (size_t i = 0; i < spec->inputs->len; i++)
        if (!read_input(&model->inputs[model->n_inputs++], spec->inputs->pdata[i], error))
            return false;
    return true;
}

static bool is_input(const Model *model, const char *name)
{
    return model_find_variable(model, name) < model->n_inputs;
}

static bool read_result(Model *model, const Spec *spec, GError **error)
{
    const SpecVariable *given = spec->result;
    const Expr *equation = model->relation;
    const char *name = given ? given->name : NULL;
    for (size_t i = 0; i < 2 && !name; i++)
        if (equation->args[i]->kind == EXPR_NAME && !is_input(model, equation->args[i]->name))
            name = equation->args[i]->name;
    if (!name)
        return EXPR_FAIL(error, equation,
                         "neither side is the result alone; name it with <result name=\"...\"/>");
    if (given && is_input(model, name))
        return FAIL(error, ERROR_INPUT, "%s: '%s' is both the result and an input; remove one",
                    given->place, name);
    if (given && given->levels->len > 0)
        return FAIL(error, ERROR_INPUT,
                    "%s: the result of an equation is a number; use <band>s in place of <level>s",
                    given->place);
    model->results = g_new0(Result, 1);
    model->n_results = 1;
    model->results[0].variable.name = g_strdup(name);
    variable_apply_spec(&model->results[0].variable, given);
    return true;
}

/* Gives better advice than binding does, since the way out is usually to declare the name. */
static bool check_names(const Model *model, const Expr *expr, const GPtrArray *lets, GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (size_t i = 0; i < model->n_inputs; i++)
        g_ptr_array_add(known, model->inputs[i].name);
    g_ptr_array_add(known, model->results[0].variable.name);
    for (size_t i = 0; i < lets->len; i++)
        g_ptr_array_add(known, ((const Expr *)lets->pdata[i])->args[0]->name);
    g_autoptr(GPtrArray) used = expr_names(expr);
    for (size_t i = 0; i < used->len; i++) {
        const Expr *name = used->pdata[i];
        if (expr_name_is_pi(name->name) ||
            g_ptr_array_find_with_equal_func(known, name->name, g_str_equal, NULL))
            continue;
        g_autofree char *advice =
            strcmp(name->name, "e") == 0
                ? g_strdup("write exp(x) for a power of e")
                : names_suggest((const char **)known->pdata, known->len, name->name);
        return EXPR_FAIL(error, name, "'%s' has no <input> or <let>; add one, or %s", name->name,
                         advice);
    }
    return true;
}

static bool check_all_used(const Model *model, const Spec *spec, GError **error)
{
    const char *result = model->results[0].variable.name;
    if (!expr_uses(model->relation, result))
        return FAIL(error, ERROR_INPUT, "%s: the result '%s' is not in the equation; put it there",
                    spec->result->place, result);
    for (size_t i = 0; i < model->n_inputs; i++)
        if (!expr_uses(model->relation, model->inputs[i].name))
            return FAIL(error, ERROR_INPUT,
                        "%s: the input '%s' is not in the equation; use it, or remove the <input>",
                        ((const SpecVariable *)spec->inputs->pdata[i])->place,
                        model->inputs[i].name);
    return true;
}

/* Returns the equation with its lets written out. */
static Expr *read_equation(Model *model, const Spec *spec, Notes *notes, GError **error)
{
    Expr *typed = spec_parse_expr(spec, &spec->equation, error);
    if (!typed)
        return NULL;
    g_ptr_array_add(model->equations, typed);
    if (typed->kind != EXPR_EQUATION)
        return EXPR_FAIL_NULL(error, typed,
                              "an equation has one '=' between its two sides; write "
                              "it as in R = 0.5*b + 3*C");
    g_autoptr(GPtrArray) lets = lets_parse(spec, error);
    g_autoptr(Expr) equation = lets ? lets_expand(lets, typed, error) : NULL;
    model->relation = expr_ref(equation);
    if (!equation || !read_inputs(model, spec, error) || !read_result(model, spec, error) ||
        !check_names(model, typed, lets, error))
        return NULL;
    for (size_t i = 0; i < lets->len; i++) {
        if (!check_names(model, lets->pdata[i], lets, error))
            return NULL;
        g_ptr_array_add(model->equations, expr_ref(lets->pdata[i]));
    }
    if (spec->equation.converts) {
        expr_unref(equation);
        if (!(equation = dimensions_convert(spec, lets, typed, notes, error)))
            return NULL;
    }
    /* A limit in the result would hide it from algebra. */
    g_autoptr(Expr) formula = rearrange_for(equation, model->results[0].variable.name, false);
    const SpecVariable *given = spec->result;
    Expr *filled =
        formula ? removable_limits_fill(model, equation)
                : removable_limits_fill_in_result(
                      model, equation, given ? (Range){given->min, given->max} : (Range){NAN, NAN});
    expr_unref(equation);
    equation = filled;
    expr_unref(model->relation);
    model->relation =
        expr_binary(EXPR_SUBTRACT, expr_ref(equation->args[0]), expr_ref(equation->args[1]));
    model->residual = model_bind(model, model->relation, true, error);
    return model->residual && check_all_used(model, spec, error) ? g_steal_pointer(&equation)
                                                                 : NULL;
}

/* Whether a formula gives the roots that the search finds within `domain`, and no others. */
static bool matches_search(const Model *model, const Function *formula, Range domain)
{
    g_autofree double *values = g_new(double, model->n_inputs);
    for (size_t sample = 0;
         sample_or_boundary_case(model, sample, CHECKED_CASES, CHECKED_CASES, values); sample++) {
        const double root = function_at(model->solution, values);
        const double value = function_at(formula, values);
        const bool same = isfinite(root)
                              ? fabs(value - root) <= 1e-8 * fabs(root) + 1e-13 * range_span(domain)
                              : !(value > domain.min && value < domain.max);
        if (!same && !model_broken_requirement(model, values))
            return false;
    }
    return true;
}

static void find_boundary_cases(Model *model, const char *place)
{
    if (!boundary_cases_find(model, model->solution ? model->solution : model->residual) &&
        !model->obstacle)
        model->obstacle = g_strdup_printf(
            "%s: the equation has too many steps, corners or waves within the inputs' ranges for a "
            "scale or table to follow; narrow the ranges, or work the cases with 'nomo predict'",
            place);
}

/* A pole takes the result out of any range, so it is no obstacle once the author has set one. */
static bool check_singularities(const Model *model, const Expr *expr, Range domain, bool *has_pole,
                                const char *place, GError **error)
{
    const bool bounded = isfinite(domain.min) || isfinite(domain.max);
    if (singularities_check(model, expr, FLAW_POLE | FLAW_UNDEFINED, place, bounded ? NULL : error))
        return true;
    *has_pole |= bounded;
    return bounded && singularities_check(model, expr, FLAW_UNDEFINED, place, error);
}

/* Sets the solution and, if there is one, the formula. `domain` is the author's range, and is made
 * finite if the solution is a search. */
static bool solve(Model *model, const Expr *equation, Range *domain, bool *has_pole,
                  const char *place, GError **error)
{
    const char *result = model->results[0].variable.name;
    model->formula = rearrange_for(equation, result, true);
    if (model->formula && !(model->solution = model_bind(model, model->formula, false, error)))
        return false;
    find_boundary_cases(model, place);
    if (!lookup_ranges_check(model, equation, error) ||
        !check_singularities(model, equation, *domain, has_pole, place, error))
        return false;
    if (model->formula) {
        const bool as_typed =
            model->formula == equation->args[0] || model->formula == equation->args[1];
        return as_typed ||
               check_singularities(model, model->formula, *domain, has_pole, place, error);
    }
    Range searched = *domain;
    model->solution = implicit_solution(model, &searched, place, error);
    if (!model->solution)
        return false;
    g_autoptr(Expr) formula = rearrange_for(equation, result, false);
    g_autoptr(Function) function = formula ? model_bind(model, formula, false, NULL) : NULL;
    if (function && matches_search(model, function, searched) &&
        check_singularities(model, formula, *domain, has_pole, place, NULL)) {
        model->formula = g_steal_pointer(&formula);
        function_unref(model->solution);
        model->solution = g_steal_pointer(&function);
    } else {
        *domain = searched;
    }
    find_boundary_cases(model, place);
    return true;
}

/* Gives the model its terms, its link and its result's range, if the equation is a sum. */
static bool settle_as_sum(Model *model, const Expr *equation, const Spec *spec,
                          const SpecVariable *given, Range domain)
{
    g_autoptr(Expr) apart =
        model->formula ? NULL : rearrange_apart(equation, model->results[0].variable.name);
    g_autoptr(Function) left =
        apart ? expr_function_of(apart->args[0], model->results[0].variable.name) : NULL;
    if (!model->formula && !left)
        return false;
    g_autoptr(Function) exact = sum_find(model, apart ? apart->args[1] : model->formula);
    if (!exact || !model_check_terms(model, spec, NULL))
        return false;
    const Range sums = model_sum_range(model);
    double departure = 0;
    g_autoptr(Function) right =
        left ? function_ref(exact) : bridge_small_jumps(exact, sums, &departure);
    return link_set(model, left, right, domain, sums) &&
           result_settle(model->results, given, sums, RANGE_EMPTY, "", NULL) &&
           link_is_true(model, right, sums, departure);
}

/* An input may cancel, as ω does from (1 + ω)/(k + ω) where k is 1. It then needs no scale. */
static void drop_idle_terms(Model *model, Notes *notes)
{
    const Result *result = model->results;
    const double drawn = fabs(function_of(result->to_sum, result->variable.range.max) -
                              function_of(result->to_sum, result->variable.range.min));
    size_t kept = 0;
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++) {
        const Range range = model_term_range(model, term);
        if (range_span(range) > 1e-9 * drawn || term->n_partners > 0) {
            model->terms[kept++] = *term;
            continue;
        }
        notes_warn(notes,
                   "the input '%s' cancels, or moves the result by under a billionth of its range, "
                   "so it has no scale",
                   model->inputs[term->input].name);
        model->constant += range_at(range, 0.5);
        function_unref(term->score);
    }
    model->n_terms = kept;
}

/* Whether a case with no result has one a hair to both sides, as at the 0/0 on a line of poles. */
static bool is_isolated(const Model *model, double *values)
{
    for (size_t i = 0; i < model->n_inputs; i++) {
        const double value = values[i], hair = 1e-9 * range_span(model->inputs[i].range);
        bool defined = !variable_is_discrete(&model->inputs[i]);
        for (int side = -1; side <= 1 && defined; side += 2) {
            values[i] = value + side * hair;
            defined = !range_holds(model->inputs[i].range, values[i]) ||
                      !isnan(function_at(model->solution, values));
        }
        values[i] = value;
        if (defined)
            return true;
    }
    return false;
}

/* Only the end of a link's domain can be shown on a chart, as the end of the result's scale. */
static bool check_defined(const Model *model, bool has_pole, const char *place, GError **error)
{
    g_autofree double *values = g_new(double, model->n_inputs);
    for (size_t sample = 0; model->formula && sample_or_boundary_case(model, sample, CHECKED_CASES,
                                                                      ALL_BOUNDARY_CASES, values);
         sample++) {
        const Flaw flaw = flaw_of(
            variable_hold(&model->results[0].variable, function_at(model->solution, values)));
        if (flaw == FLAW_NONE || model_broken_requirement(model, values) ||
            (has_pole && (flaw == FLAW_POLE || is_isolated(model, values))))
            continue;
        g_autofree char *where = model_describe(model, values, NULL);
        return FAIL(error, ERROR_INPUT,
                    "%s: the equation %s at %s, within the inputs' ranges; narrow them, or rule "
                    "such cases out with a <require>",
                    place, flaw == FLAW_POLE ? "is infinite" : flaw_text(flaw), where);
    }
    return true;
}

/* The results that cases which meet the requirements can reach. */
static Range find_reach(const Model *model, bool has_pole)
{
    const Range whole = sample_range(model, model->solution, NULL, NULL, NULL);
    if (model->n_requirements == 0 && !has_pole)
        return whole;
    g_autoptr(Function) valid = singularities_where_valid(model, model->solution);
    const Range reach = sample_range(model, valid, NULL, NULL, NULL);
    g_autofree double *values = g_new(double, model->n_inputs);
    Range seen = RANGE_EMPTY;
    for (size_t sample = 0; sample < CHECKED_CASES; sample++) {
        sample_inner_case(model, sample, values);
        const double value = function_at(valid, values);
        seen = !isfinite(value) ? seen : range_including(seen, value);
    }
    /* A requirement such as a < b may keep cases off a pole, but not away from it. */
    const double runaway = 1e4 * range_span(seen);
    if (runaway > 0 && range_span(reach) > runaway)
        return (Range){reach.min < seen.min - runaway / 4 ? -INFINITY : reach.min,
                       reach.max > seen.max + runaway / 4 ? INFINITY : reach.max};
    /* A search may stall against a requirement, so the whole box counts if it is not much wider. */
    return range_span(whole) < 2 * range_span(reach)
               ? (Range){MIN(whole.min, reach.min), MAX(whole.max, reach.max)}
               : reach;
}

/* The formula without its rounding and the limits within that, which join `limits`; or NULL. */
static Expr *unrounded(const Model *model, const Expr *formula, Range *limits, Range *domain)
{
    Variable *result = &model->results[0].variable;
    g_autoptr(Expr) smooth = result_rounding_strip(model, formula, result, domain);
    if (!smooth)
        return NULL;
    Range inner;
    Expr *bare = caps_strip(model, smooth, &inner);
    for (double *end = &inner.min; end; end = end == &inner.min ? &inner.max : NULL)
        *end = CLAMP(isinf(*end) ? *end : variable_round(result, *end), limits->min, limits->max);
    *limits = inner;
    return bare;
}

/* Takes any floor, cap or rounding out of the model's formula, and widens `domain` to the uncapped
 * results that its scale should show. Gives the equation that is left. */
static Expr *uncap(Model *model, const Expr *equation, bool has_pole, Range *domain)
{
    if (!model->formula)
        return expr_ref(equation);
    Variable *result = &model->results[0].variable;
    Range limits, wanted = *domain;
    g_autoptr(Expr) stepped = caps_strip(model, model->formula, &limits);
    g_autoptr(Expr) smooth = unrounded(model, stepped, &limits, &wanted);
    const Expr *bare = smooth ? smooth : stepped;
    if (!smooth && isinf(limits.min) && isinf(limits.max))
        return expr_ref(equation);
    g_autoptr(Function) capped = model->solution;
    model->solution = model_bind(model, bare, false, NULL);
    const Range reach = model->solution ? find_reach(model, has_pole) : RANGE_EMPTY;
    /* What always governs is left in, for the message that the result never changes. */
    const Range live =
        range_shared(range_shared(variable_hold_range(result, reach), limits), *domain);
    if (live.min >= live.max) {
        function_unref(model->solution);
        model->solution = g_steal_pointer(&capped);
        g_clear_pointer(&result->rounding.function, function_unref);
        return expr_ref(equation);
    }
    /* Rounding error in the edge of a step must not cut off a limit that the range takes in. */
    if (isfinite(limits.min) && domain->min <= limits.min)
        wanted.min = MIN(wanted.min, limits.min);
    if (isfinite(limits.max) && domain->max >= limits.max)
        wanted.max = MAX(wanted.max, limits.max);
    *domain = caps_apply(result, limits, reach, wanted);
    expr_unref(model->formula);
    expr_unref(model->relation);
    function_unref(model->residual);
    model->formula = expr_ref(bare);
    model->relation = expr_binary(EXPR_SUBTRACT, expr_name(result->name), expr_ref(bare));
    model->residual = model_bind(model, model->relation, true, NULL);
    return expr_binary(EXPR_EQUATION, expr_name(result->name), expr_ref(bare));
}

Model *model_from_equation(const Spec *spec, Notes *notes, GError **error)
{
    g_autoptr(Model) model = model_new();
    model->title = g_strdup(spec->look.title);
    g_autoptr(Expr) equation = read_equation(model, spec, notes, error);
    g_autoptr(GArray) on_result = ARRAY_OWNING(Requirement, requirement_clear);
    if (!equation || !model_add_requirements(model, spec, on_result, error))
        return NULL;
    const SpecVariable *result = spec->result;
    Range domain = {result && !isnan(result->min) ? result->min : -INFINITY,
                    result && !isnan(result->max) ? result->max : INFINITY};
    g_autoptr(Function) residual = model->residual;
    model->residual = result_requirements_select(residual, on_result);
    bool has_pole = false;
    if (!solve(model, equation, &domain, &has_pole, spec->equation.place, error))
        return NULL;
    result_requirements_add(model, on_result, residual, domain);
    if (on_result->len > 0)
        find_boundary_cases(model, spec->equation.place);
    SpecVariable shown = result ? *result : (SpecVariable){.min = NAN, .max = NAN};
    const Range asked = domain;
    domain = range_shared(domain, result_requirements_limits(model));
    g_autoptr(Expr) uncapped = uncap(model, equation, has_pole, &domain);
    if (model->results[0].variable.rounding.function) {
        g_clear_pointer(&model->obstacle, g_free);
        find_boundary_cases(model, spec->equation.place);
    }
    if (domain.min != asked.min)
        shown.min = isinf(domain.min) ? NAN : domain.min;
    if (domain.max != asked.max)
        shown.max = isinf(domain.max) ? NAN : domain.max;
    shown.place = result ? result->place : spec->equation.place;
    if (!model->obstacle && settle_as_sum(model, uncapped, spec, &shown, domain)) {
        drop_idle_terms(model, notes);
        return g_steal_pointer(&model);
    }
    sum_forget(model);
    model->is_product = model->formula && sum_is_product(model, model->formula);
    const char *place = spec->equation.place;
    return check_defined(model, has_pole, place, error) &&
                   result_settle(model->results, &shown, find_reach(model, has_pole), RANGE_EMPTY,
                                 place, error)
               ? g_steal_pointer(&model)
               : NULL;
}

Model *model_of_relation(const Spec *spec, GError **error)
{
    g_autoptr(Model) model = model_new();
    g_autoptr(Expr) equation = read_equation(model, spec, NULL, error);
    if (!equation)
        return NULL;
    model->formula = rearrange_for(equation, model->results[0].variable.name, true);
    if (model->formula && !(model->solution = model_bind(model, model->formula, false, error)))
        return NULL;
    return g_steal_pointer(&model);
}
