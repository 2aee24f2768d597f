#include "layout/grid/plan/rewrites.h"

#include "layout/common/sums_and_products.h"
#include "layout/grid/plan/grid_tuning.h"
#include "model/equation/rearrange.h"
#include "model/sample_cases.h"

/* An expression, to be matched by others. */
typedef struct {
    const FormCases *cases;
    const Expr *expr;
    Function *function;
    double tolerance;
} RewriteTarget;

static RewriteTarget target_new(const FormCases *cases, const Expr *expr)
{
    Function *function = model_bind(cases->model, expr, true, NULL);
    const double span = function ? range_span(form_cases_range(cases, function)) : NAN;
    return (RewriteTarget){cases, expr, function, 1e-7 * span};
}

static void target_clear(RewriteTarget *target)
{
    function_unref(target->function);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RewriteTarget, target_clear)

/* Whether `outer` gives the target, with any `part` for its first stand-in. */
static bool matches(const RewriteTarget *target, const Expr *outer, const Expr *part)
{
    const FormCases *cases = target->cases;
    g_autoptr(Expr) whole =
        part ? expr_substitute(outer, split_stand_in(0), part) : expr_ref(outer);
    g_autoptr(Function) function = model_bind(cases->model, whole, true, NULL);
    for (size_t i = 0; i < cases->count && function && target->function; i++) {
        const double *values = cases->items[i].values,
                     wanted = function_at(target->function, values);
        if (isfinite(wanted) &&
            !(fabs(function_at(function, values) - wanted) <=
              MIN(target->tolerance, 1e-3 * target->tolerance + 1e-7 * fabs(wanted))))
            return false;
    }
    return function && target->function;
}

/* The same, with each input held that makes no difference. It takes `outer`. */
static Expr *without_idle_inputs(const RewriteTarget *target, Expr *outer, const Expr *part)
{
    const FormCases *cases = target->cases;
    for (Variables left = split_inputs(cases->model, outer); left; left &= left - 1) {
        g_autoptr(Expr) held = algebra_hold(cases->model, outer, 1U << variables_first(left),
                                            &cases->items[cases->count - 1]);
        if (matches(target, held, part)) {
            expr_unref(outer);
            outer = g_steal_pointer(&held);
        }
    }
    return outer;
}

/* Offers a split whose outer function has one input or none. It takes `outer`. */
static void offer_outer(GArray *splits, const Model *model, Expr *outer, const Expr *part)
{
    const Variables inputs = split_inputs(model, outer);
    split_list_offer(splits, model,
                     (ExprSplit){.outer = outer,
                                 .parts = {expr_ref(part)},
                                 .input = inputs ? variables_first(inputs) : SPLIT_NO_INPUT});
}

/* Puts `part` in the place of one of its inputs in `expr`, which may have the stand-in for it
 * already. Unless it `settles` a condition, it must take the place of them all. */
static void change_variable(GArray *splits, const RewriteTarget *target, const Expr *expr,
                            const Expr *part, bool settles)
{
    const Model *model = target->cases->model;
    const Variables own = split_inputs(model, part);
    g_autoptr(Expr) equation =
        expr_binary(EXPR_EQUATION, expr_name(split_stand_in(0)), expr_ref(part));
    g_autoptr(Expr) rest = split_replaced(expr, part, 0);
    /* A part that holds every use of the inputs as it is typed hides nothing. */
    for (Variables left = settles || split_inputs(model, rest) ? own : 0; left; left &= left - 1) {
        const Variable *input = &model->inputs[variables_first(left)];
        g_autoptr(Expr) inverse =
            variable_is_discrete(input) ? NULL : rearrange_for(equation, input->name, false);
        g_autoptr(Expr) changed = inverse ? expr_substitute(rest, input->name, inverse) : NULL;
        if (!changed || !matches(target, changed, part))
            continue;
        g_autoptr(Expr) outer = without_idle_inputs(target, g_steal_pointer(&changed), part);
        const Variables kept = split_inputs(model, outer);
        if (variables_count(kept) > 1 || (kept & own && !settles))
            continue;
        offer_outer(splits, model, g_steal_pointer(&outer), part);
        if (!(kept & own))
            return;
    }
}

/* A condition compares its sides by their ratio with 1, or by their difference with 0. */
static void change_at_condition(GArray *splits, const RewriteTarget *target, const Expr *condition)
{
    const Model *model = target->cases->model;
    const Expr *left = condition->args[0], *right = condition->args[1];
    for (int by_ratio = model_bounds(model, right).min > 0; by_ratio >= 0; by_ratio--) {
        const guint before = splits->len;
        g_autoptr(Expr) part =
            expr_binary(by_ratio ? EXPR_DIVIDE : EXPR_SUBTRACT, expr_ref(left), expr_ref(right));
        g_autoptr(Expr) settled =
            expr_binary(condition->kind, expr_name(split_stand_in(0)), expr_number(by_ratio));
        g_autoptr(Expr) marked = split_replaced(target->expr, condition, 1);
        g_autoptr(Expr) expr = expr_substitute(marked, split_stand_in(1), settled);
        change_variable(splits, target, expr, part, true);
        if (splits->len > before &&
            g_array_index(splits, ExprSplit, before).input == SPLIT_NO_INPUT)
            return;
    }
}

static gboolean are_equal(const void *a, const void *b)
{
    return expr_equal(a, b);
}

static void change_at_branches(GArray *splits, const RewriteTarget *target, const Expr *branch,
                               GPtrArray *tried)
{
    if (variables_count(split_inputs(target->cases->model, branch)) < 2 ||
        tried->len >= tuning.rewritten_branches ||
        g_ptr_array_find_with_equal_func(tried, branch, are_equal, NULL))
        return;
    g_ptr_array_add(tried, (void *)branch);
    if (expr_is_inequality(branch->kind))
        change_at_condition(splits, target, branch);
    else if (branch != target->expr && !expr_is_condition(branch))
        change_variable(splits, target, target->expr, branch, false);
    for (size_t i = 0; i < branch->n_args; i++)
        change_at_branches(splits, target, branch->args[i], tried);
}

static Expr *minus(const Expr *expr, double number)
{
    return expr_binary(EXPR_SUBTRACT, expr_ref(expr), expr_number(number));
}

/* Tries f = p·u, f = p + u and f = p + q·u, where u is of `input` alone, and p and q are not of it.
 * They are found by holding that input, or all the others, as in `sample`. */
static bool take_out_input(GArray *splits, const RewriteTarget *target, size_t input,
                           FormCase sample)
{
    const Model *model = target->cases->model;
    const Variables inputs = split_inputs(model, target->expr);
    const double value = function_at(target->function, sample.values);
    g_autoptr(Expr) part = algebra_hold(model, target->expr, 1U << input, &sample);
    g_autoptr(Expr) own = algebra_hold(model, target->expr, inputs & ~(1U << input), &sample);
    for (int adds = 0; adds < 2; adds++) {
        g_autoptr(Expr) outer = expr_binary(
            adds ? EXPR_ADD : EXPR_MULTIPLY, expr_name(split_stand_in(0)),
            adds ? minus(own, value) : expr_binary(EXPR_DIVIDE, expr_ref(own), expr_number(value)));
        if (matches(target, outer, part)) {
            offer_outer(splits, model, g_steal_pointer(&outer), part);
            return true;
        }
    }
    const Range range = model->inputs[input].range;
    sample.values[input] = sample.values[input] < range_at(range, 0.5) ? range.max : range.min;
    const double rise = function_at(target->function, sample.values) - value;
    g_autoptr(Expr) slope = expr_binary(
        EXPR_SUBTRACT, algebra_hold(model, target->expr, 1U << input, &sample), expr_ref(part));
    g_auto(RewriteTarget) of_slope = target_new(target->cases, slope);
    g_autoptr(Expr) term =
        expr_binary(EXPR_MULTIPLY, without_idle_inputs(&of_slope, expr_ref(slope), NULL),
                    expr_binary(EXPR_DIVIDE, minus(own, value), expr_number(rise)));
    g_autoptr(Expr) sum = expr_binary(EXPR_ADD, expr_ref(part), expr_ref(term));
    if (split_inputs(model, term) == inputs || !matches(target, sum, NULL))
        return false;
    split_list_offer(splits, model,
                     (ExprSplit){.outer = expr_binary(EXPR_ADD, expr_name(split_stand_in(0)),
                                                      expr_name(split_stand_in(1))),
                                 .parts = {expr_ref(part), expr_ref(term)}});
    return true;
}

GArray *rewrites_find(const FormCases *cases, const Expr *expr)
{
    GArray *splits = split_list_new();
    g_auto(RewriteTarget) target = target_new(cases, expr);
    if (!(target.tolerance > 0))
        return splits;
    g_autoptr(GPtrArray) tried = g_ptr_array_new();
    change_at_branches(splits, &target, expr, tried);
    const Variables inputs = split_inputs(cases->model, expr);
    for (Variables left = variables_count(inputs) > 2 ? inputs : 0; left; left &= left - 1)
        for (size_t i = 1; i <= tuning.holds; i++)
            if (take_out_input(splits, &target, variables_first(left),
                               cases->items[cases->count - i]))
                break;
    return splits;
}

/* Whether one argument of a min or a max is always outdone by another. */
static bool is_outdone(const Model *model, const Expr *call, size_t arg)
{
    const Range own = model_bounds(model, call->args[arg]);
    for (size_t i = 0; i < call->n_args && own.min <= own.max; i++) {
        const Range other = model_bounds(model, call->args[i]);
        if (other.min <= other.max &&
            (expr_extremum(call) < 0 ? other.max < own.min : other.min > own.max))
            return true;
    }
    return false;
}

Expr *rewrite_without_idle_branches(const Model *model, const Expr *expr)
{
    if (expr_is_choice(expr)) {
        const Range holds = model_bounds(model, expr->args[0]);
        if (holds.min == holds.max)
            return rewrite_without_idle_branches(model, expr->args[holds.min != 0 ? 1 : 2]);
    }
    g_autofree Expr **args = g_new(Expr *, expr->n_args);
    size_t count = 0;
    for (size_t i = 0; i < expr->n_args; i++)
        if (!expr_extremum(expr) || !is_outdone(model, expr, i))
            args[count++] = rewrite_without_idle_branches(model, expr->args[i]);
    if (count == expr->n_args)
        return expr_with_args(expr, args);
    return count == 1 ? args[0] : expr_new(EXPR_CALL, expr->name, args, count);
}
