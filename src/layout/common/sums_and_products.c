#include "layout/common/sums_and_products.h"

#include "base/arrays.h"

#include <math.h>

enum { MOST_OPERANDS = 63 };

Variables algebra_variables(const Model *model, const Expr *expr)
{
    Variables found = 0;
    for (size_t i = 0; i < expr->n_args; i++)
        found |= algebra_variables(model, expr->args[i]);
    for (size_t i = 0; i <= model->n_inputs && expr->kind == EXPR_NAME; i++)
        if (g_str_equal(model_variable(model, i)->name, expr->name))
            return 1U << i;
    return found;
}

static void operand_clear(void *operand)
{
    expr_unref(((AlgebraOperand *)operand)->base);
}

/* Takes `base`. */
static void append(const FormCases *cases, GArray *operands, Expr *base, double weight)
{
    const AlgebraOperand operand = {base, weight, algebra_variables(cases->model, base)};
    g_array_append_val(operands, operand);
}

Expr *algebra_positive(const FormCases *cases, const Expr *expr)
{
    g_autoptr(Function) function = model_bind(cases->model, expr, true, NULL);
    const bool negative = function && form_cases_range(cases, function).max <= 0;
    return negative ? expr_unary(EXPR_NEGATE, expr_ref(expr)) : expr_ref(expr);
}

/* The natural logarithm of the base of a logarithm, or 0 for anything else. */
static double log_of_base(const Expr *expr)
{
    if (expr->n_args != 1)
        return 0;
    if (expr_is_call(expr, "log") || expr_is_call(expr, "ln"))
        return 1;
    return expr_is_call(expr, "log10") ? G_LN10 : expr_is_call(expr, "log2") ? G_LN2 : 0;
}

static void add_summands(const FormCases *cases, GArray *sum, const Expr *expr, double weight);
static void add_factors(const FormCases *cases, GArray *product, const Expr *expr, double power);

static void add_logarithm(const FormCases *cases, GArray *sum, const Expr *of, double weight)
{
    g_autoptr(GArray) factors = ARRAY_OWNING(AlgebraOperand, operand_clear);
    add_factors(cases, factors, of, weight);
    for (size_t i = 0; i < factors->len; i++) {
        const AlgebraOperand *factor = operand_at(factors, i);
        const Expr *base = factor->base;
        if (expr_is_call(base, "exp")) {
            add_summands(cases, sum, base->args[0], factor->weight);
        } else if (base->kind == EXPR_POWER && variables_count(factor->variables) > 1) {
            Expr *logarithm = expr_call("log", expr_ref(base->args[0]));
            append(cases, sum, expr_binary(EXPR_MULTIPLY, expr_ref(base->args[1]), logarithm),
                   factor->weight);
        } else {
            append(cases, sum, expr_call("log", algebra_positive(cases, base)), factor->weight);
        }
    }
}

static void add_summands(const FormCases *cases, GArray *sum, const Expr *expr, double weight)
{
    const size_t count = variables_count(algebra_variables(cases->model, expr));
    const ExprKind kind = count > 1 ? expr->kind : EXPR_NAME;
    Expr *const *args = expr->args;
    double number;
    if (kind == EXPR_ADD || kind == EXPR_SUBTRACT) {
        add_summands(cases, sum, args[0], weight);
        add_summands(cases, sum, args[1], kind == EXPR_ADD ? weight : -weight);
    } else if (kind == EXPR_NEGATE) {
        add_summands(cases, sum, args[0], -weight);
    } else if (kind == EXPR_MULTIPLY && model_constant(cases->model, args[0], &number)) {
        add_summands(cases, sum, args[1], weight * number);
    } else if ((kind == EXPR_MULTIPLY || kind == EXPR_DIVIDE) &&
               model_constant(cases->model, args[1], &number)) {
        add_summands(cases, sum, args[0], kind == EXPR_DIVIDE ? weight / number : weight * number);
    } else if (kind == EXPR_CALL && log_of_base(expr) > 0) {
        add_logarithm(cases, sum, args[0], weight / log_of_base(expr));
    } else if (count > 0) {
        append(cases, sum, expr_ref(expr), weight);
    }
}

static void add_exponential(const FormCases *cases, GArray *product, const Expr *of, double power)
{
    g_autoptr(GArray) summands = ARRAY_OWNING(AlgebraOperand, operand_clear);
    add_summands(cases, summands, of, power);
    for (size_t i = 0; i < summands->len; i++) {
        const AlgebraOperand *summand = operand_at(summands, i);
        if (log_of_base(summand->base) == 1)
            add_factors(cases, product, summand->base->args[0], summand->weight);
        else
            append(cases, product,
                   expr_call("exp", algebra_weighted(summand->base, summand->weight, JOIN_SUM)), 1);
    }
}

static Expr *squared(const Expr *expr)
{
    return algebra_weighted(expr, 2, JOIN_PRODUCT);
}

static void add_factors(const FormCases *cases, GArray *product, const Expr *expr, double power)
{
    const size_t count = variables_count(algebra_variables(cases->model, expr));
    const ExprKind kind = count > 1 ? expr->kind : EXPR_NAME;
    const char *call = kind == EXPR_CALL ? expr->name : "";
    Expr *const *args = expr->args;
    double number;
    /* A power that has been undone by its root must come out whole. */
    power = fabs(power - round(power)) < 1e-12 ? round(power) : power;
    if (kind == EXPR_MULTIPLY || kind == EXPR_DIVIDE) {
        add_factors(cases, product, args[0], power);
        add_factors(cases, product, args[1], kind == EXPR_DIVIDE ? -power : power);
    } else if (kind == EXPR_NEGATE) {
        add_factors(cases, product, args[0], power);
    } else if (kind == EXPR_POWER && model_constant(cases->model, args[1], &number)) {
        add_factors(cases, product, args[0], power * number);
    } else if (kind == EXPR_POWER && model_constant(cases->model, args[0], &number)) {
        add_exponential(cases, product, args[1], power * log(number));
    } else if (g_str_equal(call, "sqrt") || g_str_equal(call, "cbrt")) {
        add_factors(cases, product, args[0], power / (g_str_equal(call, "sqrt") ? 2 : 3));
    } else if (g_str_equal(call, "exp")) {
        add_exponential(cases, product, args[0], power);
    } else if (g_str_equal(call, "hypot") && expr->n_args == 2) {
        append(cases, product, expr_binary(EXPR_ADD, squared(args[0]), squared(args[1])),
               power / 2);
    } else if (count > 0) {
        append(cases, product,
               power == round(power) ? expr_ref(expr) : algebra_positive(cases, expr), power);
    }
}

/* What must be added to `joined`, or multiply it, to give `expr`; NaN if no one number does. */
static double leftover(const FormCases *cases, const Expr *expr, const Expr *joined, Join join)
{
    enum { CHECKS = 48 };
    g_autoptr(Function) whole = model_bind(cases->model, expr, true, NULL);
    g_autoptr(Function) rebuilt = model_bind(cases->model, joined, true, NULL);
    Range seen = RANGE_EMPTY;
    double size = 0;
    for (size_t i = 0, checks = 0; whole && rebuilt && i < cases->count && checks < CHECKS; i++) {
        const double a = function_at(whole, cases->items[i].values),
                     b = function_at(rebuilt, cases->items[i].values);
        if (!isfinite(a) || (join == JOIN_PRODUCT && (a == 0 || b == 0)))
            continue;
        if (!isfinite(b))
            return NAN;
        seen = range_including(seen, join == JOIN_SUM ? a - b : a / b);
        size = MAX(size, fabs(join == JOIN_SUM ? a : a / b));
        checks++;
    }
    return seen.min <= seen.max && range_span(seen) <= 1e-8 * size ? range_at(seen, 0.5) : NAN;
}

GArray *algebra_split(const FormCases *cases, const Expr *expr, Join join, double *constant)
{
    GArray *operands = ARRAY_OWNING(AlgebraOperand, operand_clear);
    (join == JOIN_SUM ? add_summands : add_factors)(cases, operands, expr, 1);
    if (operands->len > 0 && operands->len <= MOST_OPERANDS) {
        g_autoptr(Expr) joined = algebra_join(operands, G_MAXUINT64, join);
        *constant = leftover(cases, expr, joined, join);
        if (isfinite(*constant))
            return operands;
    }
    g_array_set_size(operands, 0);
    append(cases, operands, expr_ref(expr), 1);
    *constant = join == JOIN_SUM ? 0 : 1;
    return operands;
}

Expr *algebra_weighted(const Expr *base, double weight, Join join)
{
    if (weight == 1)
        return expr_ref(base);
    return expr_binary(join == JOIN_SUM ? EXPR_MULTIPLY : EXPR_POWER, expr_ref(base),
                       expr_number(weight));
}

Expr *algebra_join(const GArray *operands, guint64 chosen, Join join)
{
    Expr *joined = NULL;
    for (size_t i = 0; i < operands->len; i++) {
        if (!(chosen >> i & 1))
            continue;
        const AlgebraOperand *operand = operand_at(operands, i);
        Expr *next = algebra_weighted(operand->base, operand->weight, join);
        joined =
            joined ? expr_binary(join == JOIN_SUM ? EXPR_ADD : EXPR_MULTIPLY, joined, next) : next;
    }
    return joined;
}

/* A whole branch is worked out at once, since it may compare a variable with a level's name. */
Expr *algebra_hold(const Model *model, const Expr *expr, Variables held, const FormCase *sample)
{
    const Variables variables = algebra_variables(model, expr);
    if (!(variables & held))
        return expr_ref(expr);
    g_autoptr(Function) alone = !(variables & ~held) ? model_bind(model, expr, true, NULL) : NULL;
    if (alone)
        return expr_number(function_at(alone, sample->values));
    g_autofree Expr **args = g_new(Expr *, expr->n_args);
    for (size_t i = 0; i < expr->n_args; i++)
        args[i] = algebra_hold(model, expr->args[i], held, sample);
    return expr_with_args(expr, args);
}
