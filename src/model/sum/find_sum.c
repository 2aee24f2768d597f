#include "model/sum/find_sum.h"

#include "model/sample_cases.h"
#include "model/sum/additive_transforms.h"
#include "model/sum/inner_expression.h"
#include "numeric/javascript_writer.h"

#include <math.h>
#include <string.h>

enum { SAMPLES = 160, PAIR_SAMPLES = 24, BOUNDARY_CASES = 160, MOST_WORK = 30000000 };

/* A bit for each input. */
typedef guint64 Inputs;
G_STATIC_ASSERT(EQUATION_MOST_INPUTS <= 64);

static Inputs only(size_t input)
{
    return (Inputs)1 << input;
}

static Inputs inputs_of(const Model *model, const Expr *expr)
{
    Inputs inputs = 0;
    for (size_t i = 0; i < expr->n_args; i++)
        inputs |= inputs_of(model, expr->args[i]);
    for (size_t i = 0; i < model->n_inputs && expr->kind == EXPR_NAME; i++)
        if (strcmp(model->inputs[i].name, expr->name) == 0)
            return only(i);
    return inputs;
}

static bool uses_any(const Model *model, const Expr *expr, Inputs group)
{
    for (; group; group &= group - 1)
        if (expr_uses(expr, model->inputs[__builtin_ctzll(group)].name))
            return true;
    return false;
}

/* One way in which the expression may be a sum. */
typedef struct {
    const Model *model;
    const double *samples; /* cases; the first is the one at which other inputs are held */
    size_t n_samples;      /* boundary cases follow the first SAMPLES */
    size_t *work;          /* of all the forms that are tried */
    const Expr *core;
    const Function *function; /* of the core */
    Transform transform;
    double tolerance;
    Inputs groups[EQUATION_MOST_INPUTS]; /* those of each term */
    size_t n_groups;
} SumForm;

static const double *sample_at(const SumForm *form, size_t index)
{
    return form->samples + index * form->model->n_inputs;
}

/* The transformed core for a case that has the `chosen` inputs from `from`, and the rest from
 * `base`. */
static double mixed(const SumForm *form, size_t base, size_t from, Inputs chosen)
{
    double values[EQUATION_MOST_INPUTS];
    for (size_t i = 0; i < form->model->n_inputs; i++)
        values[i] = sample_at(form, chosen & only(i) ? from : base)[i];
    *form->work += function_cost(form->function) + form->model->n_inputs;
    return transform_apply(&form->transform, function_at(form->function, values));
}

/* Fails if the transformed core is not finite throughout. */
static bool set_tolerance(SumForm *form)
{
    Range seen = RANGE_EMPTY;
    for (size_t sample = 0; sample < form->n_samples; sample++) {
        const double value = mixed(form, sample, sample, 0);
        if (!isfinite(value))
            return false;
        seen = range_including(seen, value);
    }
    const double rounding = 1e-13 * MAX(fabs(seen.min), fabs(seen.max));
    form->tolerance = 1e-9 * range_span(seen) + rounding;
    return range_span(seen) > 1e3 * rounding;
}

/* How many of the `wanted` cases the budget allows, if each takes `n_values`. */
static size_t affordable(const SumForm *form, size_t wanted, size_t n_values)
{
    return CLAMP(MOST_WORK / 4 /
                     (1 + n_values * (function_cost(form->function) + form->model->n_inputs)),
                 2, wanted);
}

static bool adds_up(const SumForm *form)
{
    const double held = mixed(form, 0, 0, 0);
    const size_t count = affordable(form, form->n_samples, form->n_groups);
    for (size_t sample = 1; sample < count; sample++) {
        double sum = held;
        for (size_t i = 0; i < form->n_groups; i++)
            sum += mixed(form, 0, sample, form->groups[i]) - held;
        if (!(fabs(sum - mixed(form, sample, sample, 0)) <= form->tolerance))
            return false;
    }
    return true;
}

static bool interact(const SumForm *form, Inputs first, Inputs second)
{
    const size_t n = form->model->n_inputs;
    for (size_t base = 0; base < affordable(form, PAIR_SAMPLES, 2 * n * n); base++) {
        const size_t from = SAMPLES - 1 - base;
        const double excess = mixed(form, base, from, first | second) + mixed(form, base, from, 0) -
                              mixed(form, base, from, first) - mixed(form, base, from, second);
        if (!(fabs(excess) <= form->tolerance))
            return true;
    }
    return false;
}

/* Joins the groups that interact. Fails if that makes one too large for a term. */
static bool join_groups(SumForm *form)
{
    Inputs *groups = form->groups;
    for (size_t i = 0; i < form->n_groups; i++)
        for (size_t j = i + 1; j < form->n_groups; j++) {
            if (*form->work > MOST_WORK)
                return false;
            if (!interact(form, groups[i], groups[j]))
                continue;
            groups[i] |= groups[j];
            if (__builtin_popcountll(groups[i]) > 1 + MOST_PARTNERS)
                return false;
            memmove(groups + j, groups + j + 1, (--form->n_groups - j) * sizeof *groups);
            j = i;
        }
    size_t numeric = 0;
    for (size_t i = 0; i < form->model->n_inputs; i++)
        numeric += !variable_is_discrete(&form->model->inputs[i]);
    /* One term is no sum, unless it is a plain curve for each level. */
    return form->n_groups > 1 || numeric <= 1;
}

/* Takes the place of `best` if it parts the inputs into more terms. */
static void try_form(SumForm form, bool may_join, SumForm *best)
{
    form.n_groups = form.model->n_inputs;
    for (size_t i = 0; i < form.n_groups; i++)
        form.groups[i] = only(i);
    if (best->n_groups == form.n_groups || *form.work > MOST_WORK || !set_tolerance(&form))
        return;
    if ((adds_up(&form) || (may_join && join_groups(&form) && adds_up(&form))) &&
        form.n_groups > best->n_groups)
        *best = form;
}

/* `expr` without the summands, or under a logarithm the factors, that `group` does not change. The
 * rest is quicker to work out, and loses no digits to them. `changes` is whether it uses the group
 * at all. */
static Expr *prune(const Model *model, const Expr *expr, Inputs group, bool factors, bool *changes)
{
    const ExprKind kind = expr->kind;
    const bool product = kind == EXPR_MULTIPLY || kind == EXPR_DIVIDE;
    const bool joins = factors ? product : kind == EXPR_ADD || kind == EXPR_SUBTRACT;
    if (!joins && !product) {
        *changes = uses_any(model, expr, group);
        return expr_ref(expr);
    }
    bool left, right;
    g_autoptr(Expr) first = prune(model, expr->args[0], group, factors, &left);
    g_autoptr(Expr) second = prune(model, expr->args[1], group, factors, &right);
    *changes = left || right;
    if (!joins && right && (left || kind == EXPR_DIVIDE))
        return expr_ref(expr);
    if (joins && !right)
        return g_steal_pointer(&first);
    Expr *args[] = {left    ? expr_ref(first)
                    : joins ? expr_number(factors)
                            : expr_ref(expr->args[0]),
                    expr_ref(right ? second : expr->args[1])};
    return expr_with_args(expr, args);
}

/* The core along some inputs, with the others held. */
typedef struct {
    Function *function;
    Transform transform;
    double sign;
    Inputs held;
    size_t n_inputs;
    double values[EQUATION_MOST_INPUTS];
} Slice;

static double slice_body(const void *data, const double *values)
{
    const Slice *slice = data;
    double pinned[EQUATION_MOST_INPUTS];
    for (size_t i = 0; i < slice->n_inputs && slice->held; i++)
        pinned[i] = slice->held & only(i) ? slice->values[i] : values[i];
    const double value = function_at(slice->function, slice->held ? pinned : values);
    return slice->sign * transform_apply(&slice->transform, value);
}

static void slice_breaks(const void *data, const FunctionLine *line, Breaks *breaks)
{
    const Slice *slice = data;
    double pinned[EQUATION_MOST_INPUTS];
    for (size_t i = 0; i < slice->n_inputs; i++)
        pinned[i] = slice->held & only(i) ? slice->values[i] : line->args[i];
    if (!(slice->held & only(line->free)))
        function_add_breaks(slice->function,
                            &(FunctionLine){pinned, line->free, line->domain, NULL}, breaks);
}

static void slice_script(const void *data, Script *script)
{
    const Slice *slice = data;
    script_write(script, "%n*", slice->sign);
    transform_script(&slice->transform, false, script);
    script_write(script, "(%f([", slice->function);
    for (size_t i = 0; i < slice->n_inputs; i++)
        if (slice->held & only(i))
            script_write(script, "%n,", slice->values[i]);
        else
            script_write(script, "x[%u],", i);
    script_write(script, "]))");
}

static Function *score_of(const SumForm *form, Inputs group, double sign)
{
    const Model *model = form->model;
    const bool factors = transform_is_log(&form->transform);
    g_autoptr(Expr) part = factors || form->transform.kind == TRANSFORM_NONE
                               ? prune(model, form->core, group, factors, &(bool){false})
                               : expr_ref(form->core);
    g_autoptr(Function) function = model_bind(model, part, false, NULL);
    Slice *slice = g_new(Slice, 1);
    *slice = (Slice){
        function, form->transform, sign, inputs_of(model, part) & ~group, model->n_inputs, {0}};
    memcpy(slice->values, form->samples, model->n_inputs * sizeof(double));
    if (factors)
        slice->transform.sign = copysign(1, function_at(slice->function, form->samples));
    Function *score =
        function_new_broken(slice_body, slice_breaks, function_cost(function), slice, g_free);
    return function_scripted(function_holding(score, function), slice_script);
}

/* The scale goes to the numeric input with the most effect, since a reader must interpolate
 * between the values of the others. */
static Term term_of(const SumForm *form, Inputs group, double sign)
{
    Term term = {.score = score_of(form, group, sign)};
    double most = -2;
    for (size_t i = 0; i < form->model->n_inputs; i++) {
        if (!(group & only(i)))
            continue;
        double effect = variable_is_discrete(&form->model->inputs[i]) ? -1 : 0;
        for (size_t from = 1; from < PAIR_SAMPLES && effect >= 0 && group != only(i); from++)
            effect = MAX(effect, fabs(mixed(form, from, SAMPLES - from, only(i)) -
                                      mixed(form, from, from, 0)));
        if (effect > most)
            most = effect, term.input = i;
    }
    for (size_t i = 0; i < form->model->n_inputs; i++)
        if (group & only(i) && i != term.input)
            term.partners[term.n_partners++] = i;
    return term;
}

/* The whole expression, from the sum. */
typedef struct {
    Function *of_core;
    Transform transform;
    double sign;
} Outer;

static double outer_body(const void *data, const double *sum)
{
    const Outer *outer = data;
    return function_of(outer->of_core, transform_undo(&outer->transform, outer->sign * *sum));
}

static void outer_script(const void *data, Script *script)
{
    const Outer *outer = data;
    script_write(script, "%f([", outer->of_core);
    transform_script(&outer->transform, true, script);
    script_write(script, "(%n*x[0])])", outer->sign);
}

static void outer_breaks(const void *data, const FunctionLine *line, Breaks *breaks)
{
    const Outer *outer = data;
    const Range cores =
        range_between(transform_undo(&outer->transform, outer->sign * line->domain.min),
                      transform_undo(&outer->transform, outer->sign * line->domain.max));
    if (!isfinite(range_span(cores)))
        return;
    g_auto(Breaks) found =
        function_breaks(outer->of_core, &(FunctionLine){&cores.min, 0, cores, NULL});
    for (size_t i = 0; i < found.list->len; i++) {
        Breakpoint point = g_array_index(found.list, Breakpoint, i);
        point.at = outer->sign * transform_apply(&outer->transform, point.at);
        if (range_holds(line->domain, point.at))
            g_array_append_val(breaks->list, point);
    }
}

/* 1 if the expression rises with the transformed core, at the first sample where that shows. */
static double direction_of(const SumForm *form, const Outer *outer)
{
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        const double low = mixed(form, sample, sample, 0), high = low + 1e5 * form->tolerance;
        const double rise = outer_body(outer, &high) - outer_body(outer, &low);
        if (fabs(rise) > 0 && !model_broken_requirement(form->model, sample_at(form, sample)))
            return copysign(1, rise);
    }
    return 1;
}

/* The sum is signed so that the expression rises with it, and more points mean more. */
static Function *adopt(Model *model, const Expr *expr, const SumForm *form)
{
    g_autoptr(Function) of_core = inner_expression_outer_function(expr, form->core);
    if (!of_core)
        return NULL;
    Outer outer = {of_core, form->transform, 1};
    outer.sign = direction_of(form, &outer);
    model->terms = g_new(Term, form->n_groups);
    for (model->n_terms = 0; model->n_terms < form->n_groups; model->n_terms++)
        model->terms[model->n_terms] = term_of(form, form->groups[model->n_terms], outer.sign);
    model->constant = 0;
    /* Where the core spans many decades, only its small values keep the digits of the constant. */
    size_t base = 0;
    double size = fabs(mixed(form, 0, 0, 0));
    for (size_t sample = 1; sample < SAMPLES && size > 1e6; sample++)
        if (fabs(mixed(form, sample, sample, 0)) < size)
            base = sample, size = fabs(mixed(form, sample, sample, 0));
    model->constant =
        outer.sign * mixed(form, base, base, 0) - model_sum(model, sample_at(form, base));
    Function *whole = function_new_broken(outer_body, outer_breaks, function_cost(of_core),
                                          COPY_OF(outer), g_free);
    return function_scripted(function_holding(whole, of_core), outer_script);
}

static double *samples_new(const Model *model, size_t *count)
{
    double *samples = g_new(double, (SAMPLES + BOUNDARY_CASES) * model->n_inputs);
    for (*count = 0; sample_or_boundary_case(model, *count, SAMPLES, BOUNDARY_CASES,
                                             samples + *count * model->n_inputs);)
        ++*count;
    return samples;
}

bool sum_is_product(const Model *model, const Expr *expr)
{
    size_t count, work = 0;
    g_autofree double *samples = samples_new(model, &count);
    g_autoptr(Function) core = model_bind(model, inner_expression_find(model, expr), false, NULL);
    if (!core)
        return false;
    const SumForm form = {.model = model, .samples = samples, .work = &work, .function = core};
    const double held = mixed(&form, 0, 0, 0);
    bool vanishes = false;
    for (size_t sample = 1; sample < affordable(&form, count, model->n_inputs); sample++) {
        double product = held;
        for (size_t i = 0; i < model->n_inputs; i++)
            product *= mixed(&form, 0, sample, only(i)) / held;
        if (!(fabs(product - mixed(&form, sample, sample, 0)) <= 1e-9 * fabs(product)))
            return false;
        vanishes = vanishes || product * held <= 0;
    }
    return vanishes;
}

Function *sum_find(Model *model, const Expr *expr)
{
    size_t count, work = 0;
    g_autofree double *samples = samples_new(model, &count);
    const Expr *core = inner_expression_find(model, expr);
    g_autoptr(Function) whole = model_bind(model, expr, false, NULL);
    g_autoptr(Function) inner = model_bind(model, core, false, NULL);
    if (!whole)
        return NULL;

    /* A plain sum stays in the result's own units. */
    SumForm best = {0};
    SumForm form = {.model = model,
                    .samples = samples,
                    .n_samples = count,
                    .work = &work,
                    .core = expr,
                    .function = whole};
    try_form(form, true, &best);
    if (inner && best.n_groups < model->n_inputs) {
        g_autoptr(GArray) guesses = transform_guesses(model, inner);
        form.core = core, form.function = inner;
        for (size_t i = core == expr; i < guesses->len; i++) {
            form.transform = g_array_index(guesses, Transform, i);
            try_form(form, i < PLAIN_TRANSFORMS, &best);
        }
    }
    return best.n_groups > 0 ? adopt(model, expr, &best) : NULL;
}

void sum_forget(Model *model)
{
    for (size_t i = 0; i < model->n_terms; i++)
        function_unref(model->terms[i].score);
    g_clear_pointer(&model->terms, g_free);
    model->n_terms = 0;
    model->constant = 0;
    g_clear_pointer(&model->results[0].of_sum, function_unref);
    g_clear_pointer(&model->results[0].to_sum, function_unref);
}
