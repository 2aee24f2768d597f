#include "layout/staged/forms/decompose.h"

#include "layout/staged/forms/approximation.h"
#include "layout/staged/forms/forms_tuning.h"
#include "layout/staged/forms/separate_variable.h"
#include "layout/staged/forms/two_curve_fit.h"
#include "model/sum/inner_expression.h"

#include <math.h>

enum { CORRECTIONS = 4 };

/* The fits of one function so far: with no correction, with either, and with both. */
typedef struct {
    Variables pair;
    Range range; /* tells one function from another */
    Quantity *quantities[CORRECTIONS];
    double errors[CORRECTIONS]; /* 0 until it has been tried */
} Fits;

static void fits_free(void *data)
{
    for (size_t i = 0; i < CORRECTIONS; i++)
        quantity_unref(((Fits *)data)->quantities[i]);
    g_free(data);
}

Decomposer decomposer_new(const FormCases *cases, size_t most_work)
{
    return (Decomposer){
        .cases = cases, .most_work = most_work, .fits = g_ptr_array_new_with_free_func(fits_free)};
}

void decomposer_clear(Decomposer *decomposer)
{
    g_ptr_array_unref(decomposer->fits);
}

static Fits *fits_of(Decomposer *decomposer, const Function *function, Variables pair)
{
    const Range range = form_cases_range(decomposer->cases, function);
    for (size_t i = 0; i < decomposer->fits->len; i++) {
        Fits *fits = decomposer->fits->pdata[i];
        if (fits->pair == pair && fits->range.min == range.min && fits->range.max == range.max)
            return fits;
    }
    const Fits fits = {.pair = pair, .range = range};
    g_ptr_array_add(decomposer->fits, g_memdup2(&fits, sizeof fits));
    return decomposer->fits->pdata[decomposer->fits->len - 1];
}

/* A fitted pair in place of `exact`, if one is true enough and has fewer scales. */
static Quantity *or_fitted(Decomposer *decomposer, Quantity *exact, const Function *function,
                           Variables pair)
{
    if (decomposer->tolerance == 0 || variables_count(pair) != 2)
        return exact;
    Fits *fits = fits_of(decomposer, function, pair);
    const Variables second = pair & (pair - 1), ways[] = {0, pair & ~second, second, pair};
    for (size_t i = 0; i < CORRECTIONS; i++) {
        if (exact && quantity_cost(exact) <= (double)(2 + variables_count(ways[i])))
            break;
        if (ways[i] >> decomposer->cases->model->n_inputs)
            continue;
        if (fits->errors[i] == 0 && decomposer->n_fits++ < tuning.most_fits)
            fits->quantities[i] =
                pair_fit(decomposer->cases, function, pair, ways[i], &fits->errors[i]);
        if (fits->quantities[i] && fits->errors[i] <= decomposer->tolerance)
            return quantity_simpler(exact, quantity_ref(fits->quantities[i]));
    }
    return exact;
}

static Quantity *noting_inseparable(Decomposer *decomposer, Quantity *quantity, Variables variables)
{
    if (!quantity && !decomposer->inseparable)
        decomposer->inseparable = variables;
    return quantity;
}

static QuantityKind kind_of(Join join)
{
    return join == JOIN_SUM ? QUANTITY_SUM : QUANTITY_PRODUCT;
}

static guint64 all_of(const GArray *operands)
{
    return ((guint64)1 << operands->len) - 1;
}

/* The operands that use any of these variables. */
static guint64 users_of(const GArray *operands, Variables variables)
{
    guint64 users = 0;
    for (size_t i = 0; i < operands->len; i++)
        users |= (guint64)((operand_at(operands, i)->variables & variables) != 0) << i;
    return users;
}

/* The operands that shared variables link to the first. */
static guint64 linked_to_first(const GArray *operands)
{
    Variables reached = operand_at(operands, 0)->variables;
    for (size_t round = 1; round < operands->len; round++)
        for (size_t i = 0; i < operands->len; i++)
            if (operand_at(operands, i)->variables & reached)
                reached |= operand_at(operands, i)->variables;
    return users_of(operands, reached);
}

static Quantity *parted(Decomposer *decomposer, const GArray *operands, guint64 some, Join join)
{
    g_autoptr(Expr) first = algebra_join(operands, some, join);
    g_autoptr(Expr) second = algebra_join(operands, ~some, join);
    Quantity *quantity = decompose_expr(decomposer, first);
    return quantity ? quantity_joined(kind_of(join), quantity, decompose_expr(decomposer, second))
                    : NULL;
}

/* One step for one of the variables, however often it is written, after a Quantity for the rest. */
static Quantity *separated(Decomposer *decomposer, const Expr *expr, Variables variables)
{
    const Model *model = decomposer->cases->model;
    g_autoptr(Function) function = model_bind(model, expr, true, NULL);
    if (function && variables_count(variables) == 2)
        return separate_pair(decomposer->cases, function, variables);
    for (Variables left = variables; function && left; left &= left - 1) {
        decomposer->work += expr->n_nodes;
        const FormCase *held = NULL;
        Quantity *curve =
            separate_variable(decomposer->cases, function, variables_first(left), &held);
        if (!curve)
            continue;
        g_autoptr(Expr) rest = algebra_hold(model, expr, 1U << variables_first(left), held);
        return quantity_joined(QUANTITY_STEP, decompose_expr(decomposer, rest), curve);
    }
    return NULL;
}

static bool is_ideal(const Quantity *quantity, Variables variables)
{
    return quantity && quantity->n_scales <= variables_count(variables);
}

static Quantity *separated_either_way_up(Decomposer *decomposer, const Expr *expr,
                                         Variables variables)
{
    Quantity *quantity = separated(decomposer, expr, variables);
    g_autoptr(Function) function = model_bind(decomposer->cases->model, expr, true, NULL);
    if (is_ideal(quantity, variables) || !function)
        return quantity;
    const Range range = form_cases_range(decomposer->cases, function);
    if (range.min <= 0 && range.max >= 0)
        return quantity;
    g_autoptr(Expr) reciprocal = algebra_weighted(expr, -1, JOIN_PRODUCT);
    return quantity_simpler(
        quantity, quantity_then(separated(decomposer, reciprocal, variables), MOBIUS_RECIPROCAL));
}

/* A small whole power, by working out its base several times. */
static Quantity *repeated(Decomposer *decomposer, const AlgebraOperand *factor)
{
    const double times = fabs(factor->weight);
    if (times != round(times) || times < 2 || times > tuning.most_repeats)
        return NULL;
    g_autoptr(Quantity) base = decompose_expr(decomposer, factor->base);
    Quantity *quantity = quantity_ref(base);
    for (int i = 1; i < (int)times; i++)
        quantity = quantity_joined(QUANTITY_PRODUCT, quantity, quantity_ref(base));
    return factor->weight < 0 ? quantity_then(quantity, MOBIUS_RECIPROCAL) : quantity;
}

/* A stand-in for `function`, if it is true enough. Takes `guess`. */
static Quantity *if_close_enough(const Decomposer *decomposer, const Function *function,
                                 Quantity *guess)
{
    if (guess && approximation_error(decomposer->cases, function, guess) <= decomposer->tolerance) {
        guess->n_fitted++;
        return guess;
    }
    quantity_unref(guess);
    return NULL;
}

/* A function of a product is near to a Mobius of some power of that product. One of a sum is near
 * to a Mobius of the sum. */
static Quantity *approximate_core(Decomposer *decomposer, const Expr *core,
                                  const Function *function)
{
    enum { POWERS = 20 };
    const FormCases *cases = decomposer->cases;
    g_autoptr(Expr) positive = algebra_positive(cases, core);
    double constant, least = INFINITY;
    g_autoptr(GArray) factors = algebra_split(cases, core, JOIN_PRODUCT, &constant);
    bool plain = true;
    for (size_t i = 0; i < factors->len; i++)
        plain = plain && variables_count(operand_at(factors, i)->variables) == 1;
    g_autoptr(Expr) best = NULL;
    Mobius best_map = {0};
    for (int i = 1; i <= (plain ? POWERS : 1); i++) {
        g_autoptr(Expr) power = algebra_weighted(positive, plain ? i / 10.0 : 1, JOIN_PRODUCT);
        g_autoptr(Function) inner = model_bind(cases->model, power, true, NULL);
        double error = INFINITY;
        const Mobius map = inner ? approximate_by_core(cases, function, inner, &error) : best_map;
        if (!(error < least))
            continue;
        least = error;
        best_map = map;
        expr_unref(best);
        best = g_steal_pointer(&power);
    }
    return best && least <= decomposer->tolerance
               ? quantity_then(decompose_expr(decomposer, best), best_map)
               : NULL;
}

static Quantity *approximate_inseparable(Decomposer *decomposer, const Expr *expr,
                                         Function *function, Variables variables)
{
    if (decomposer->tolerance == 0 || variables_count(variables) <= 2)
        return NULL;
    const Expr *core = expr ? inner_expression_find(decomposer->cases->model, expr) : NULL;
    Quantity *guess = core == expr ? NULL
                                   : if_close_enough(decomposer, function,
                                                     approximate_core(decomposer, core, function));
    return guess ? guess
                 : if_close_enough(decomposer, function,
                                   approximate_by_sum(decomposer->cases, function, variables));
}

/* Operands that cannot be parted without giving some variable a second scale. */
static Quantity *of_linked(Decomposer *decomposer, const GArray *operands, Join join,
                           Variables variables)
{
    g_autoptr(Expr) expr = algebra_join(operands, all_of(operands), join);
    Quantity *best = separated_either_way_up(decomposer, expr, variables);
    if (is_ideal(best, variables))
        return best;
    if (operands->len == 1)
        best = quantity_simpler(best, repeated(decomposer, operand_at(operands, 0)));
    for (Variables left = variables; left && operands->len > 2; left &= left - 1) {
        const guint64 users = users_of(operands, 1U << variables_first(left));
        if (users != all_of(operands) && (users & (users - 1)))
            best = quantity_simpler(best, parted(decomposer, operands, users, join));
    }
    if (operands->len == 2 || (operands->len > 2 && !best))
        best = quantity_simpler(best, parted(decomposer, operands, 1, join));
    g_autoptr(Function) function = model_bind(decomposer->cases->model, expr, true, NULL);
    if (function && !noting_inseparable(decomposer, best, variables))
        best = approximate_inseparable(decomposer, expr, function, variables);
    return function ? or_fitted(decomposer, best, function, variables) : best;
}

static Quantity *of_operands(Decomposer *decomposer, const GArray *operands, Join join,
                             Variables variables)
{
    const guint64 linked = linked_to_first(operands);
    return linked == all_of(operands) ? of_linked(decomposer, operands, join, variables)
                                      : parted(decomposer, operands, linked, join);
}

static Quantity *of_product(Decomposer *decomposer, const Expr *expr, Variables variables)
{
    double constant;
    g_autoptr(GArray) factors = algebra_split(decomposer->cases, expr, JOIN_PRODUCT, &constant);
    const AlgebraOperand *first = operand_at(factors, 0);
    Quantity *quantity;
    if (factors->len == 1 && first->weight == -1)
        quantity = quantity_then(decompose_expr(decomposer, first->base), MOBIUS_RECIPROCAL);
    else if (factors->len == 1 && first->weight == 1 && !expr_equal(first->base, expr))
        quantity = decompose_expr(decomposer, first->base);
    else
        quantity = of_operands(decomposer, factors, JOIN_PRODUCT, variables);
    return quantity_then(quantity, mobius_affine(constant, 0));
}

Quantity *decompose_expr(Decomposer *decomposer, const Expr *expr)
{
    const FormCases *cases = decomposer->cases;
    const Variables variables = algebra_variables(cases->model, expr);
    if (!variables || decomposer->work > decomposer->most_work)
        return NULL;
    decomposer->work += expr->n_nodes;
    if (variables_count(variables) == 1) {
        const size_t variable = variables_first(variables);
        g_autoptr(Function) function = model_bind(cases->model, expr, true, NULL);
        return function ? quantity_measure(cases->model, variable,
                                           form_case_slice(cases->items, function, variable))
                        : NULL;
    }
    double constant;
    g_autoptr(GArray) summands = algebra_split(cases, expr, JOIN_SUM, &constant);
    const AlgebraOperand *first = operand_at(summands, 0);
    if (summands->len == 1)
        return quantity_then(of_product(decomposer, first->base, variables),
                             mobius_affine(first->weight, constant));
    return quantity_then(of_operands(decomposer, summands, JOIN_SUM, variables),
                         mobius_affine(1, constant));
}

Quantity *decompose_term(Decomposer *decomposer, const Term *term)
{
    const FormCases *cases = decomposer->cases;
    if (term->n_partners == 0)
        return quantity_measure(cases->model, term->input,
                                form_case_slice(cases->items, term->score, term->input));
    Variables variables = 1U << term->input;
    for (size_t i = 0; i < term->n_partners; i++)
        variables |= 1U << term->partners[i];
    Quantity *exact = term->n_partners == 1 ? separate_pair(cases, term->score, variables)
                                            : separate_triple(cases, term->score, variables);
    if (!noting_inseparable(decomposer, exact, variables))
        exact = approximate_inseparable(decomposer, NULL, term->score, variables);
    return or_fitted(decomposer, exact, term->score, variables);
}
