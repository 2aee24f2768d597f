/* From a formula's terms to a Design's regressors. */
#include "fit/design/design.h"

#include "fit/design/knots.h"

#include <math.h>

/* The columns of one factor, or of a product of factors. */
typedef struct {
    GPtrArray *names; /* char * */
    GPtrArray *exprs; /* Expr */
    bool categorical; /* one for each level, of which the first may be dropped */
    char *step_name;  /* of a condition: what its "yes" is called when "no" is dropped */
} Coding;

static Coding *coding_new(void)
{
    Coding *coding = g_new(Coding, 1);
    *coding = (Coding){g_ptr_array_new_with_free_func(g_free), expr_array_new(), false, NULL};
    return coding;
}

static void coding_free(Coding *coding)
{
    if (!coding)
        return;
    g_ptr_array_unref(coding->names);
    g_ptr_array_unref(coding->exprs);
    g_free(coding->step_name);
    g_free(coding);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Coding, coding_free)

static void coding_add(Coding *coding, char *name, Expr *expr)
{
    g_ptr_array_add(coding->names, name);
    g_ptr_array_add(coding->exprs, expr);
}

static char *label_of(const Expr *expr)
{
    return expr->kind == EXPR_NAME ? g_strdup(expr->name) : expr_text(expr);
}

static const Variable *variable_named(const Design *design, const Expr *name)
{
    for (size_t i = 0; name->kind == EXPR_NAME && i < design->n_inputs; i++)
        if (g_str_equal(design->slots[i].name, name->name))
            return &design->inputs[i].feature.variable;
    return NULL;
}

static size_t count_inputs(const Design *design, const Expr *expr)
{
    g_autoptr(GPtrArray) names = expr_names(expr);
    size_t count = 0;
    for (size_t i = 0; i < names->len; i++)
        count += variable_named(design, names->pdata[i]) != NULL;
    return count;
}

static bool is_condition_on_number(const Design *design, const Expr *expr)
{
    g_autoptr(GPtrArray) names = expr_names(expr);
    for (size_t i = 0; expr_is_condition(expr) && i < names->len; i++) {
        const Variable *variable = variable_named(design, names->pdata[i]);
        if (variable && !variable_is_discrete(variable))
            return true;
    }
    return false;
}

static Expr *as_input(Design *design, const Expr *expr, GError **error)
{
    size_t input;
    return design_derive(design, expr, &input, error) ? expr_name(design->slots[input].name) : NULL;
}

/* A scale has one variable, so the smallest part of `expr` that holds all of several, as in
 * log(a/b), becomes an input of its own. So does a condition, since a scale cannot jump. */
static Expr *in_one_input(Design *design, const Expr *expr, GError **error)
{
    if (expr_is_call(expr, "I") && expr->n_args == 1)
        return in_one_input(design, expr->args[0], error);
    if (is_condition_on_number(design, expr))
        return as_input(design, expr, error);
    if (count_inputs(design, expr) < 2)
        return expr_ref(expr);
    size_t holder = 0, n_holders = 0;
    for (size_t i = 0; i < expr->n_args; i++)
        if (count_inputs(design, expr->args[i]) > 0)
            holder = i, n_holders++;
    if (n_holders > 1)
        return as_input(design, expr, error);
    Expr *inner = in_one_input(design, expr->args[holder], error);
    if (!inner)
        return NULL;
    g_autofree Expr **args = g_new(Expr *, expr->n_args);
    for (size_t i = 0; i < expr->n_args; i++)
        args[i] = i == holder ? inner : expr_ref(expr->args[i]);
    return expr_with_args(expr, args);
}

static bool is_flag(const Variable *variable)
{
    return variable->n_levels == 2 && variable->numeric_levels && variable->levels[0].value == 0 &&
           variable->levels[1].value == 1;
}

static void code_levels(Coding *coding, const Variable *variable)
{
    coding->categorical = true;
    for (size_t i = 0; i < variable->n_levels; i++) {
        const Level *level = &variable->levels[i];
        coding_add(coding, g_strdup_printf("%s=%s", variable->name, level->name),
                   expr_binary(EXPR_EQUAL, expr_name(variable->name),
                               variable->numeric_levels ? expr_number(level->value)
                                                        : expr_string(level->name)));
    }
}

/* R takes a logical as a factor of two levels. */
static bool code_condition(Coding *coding, Design *design, const Expr *factor, GError **error)
{
    Expr *holds = in_one_input(design, expr_condition_in(factor), error);
    if (!holds)
        return false;
    coding->categorical = true;
    coding->step_name = label_of(factor);
    coding_add(coding, g_strconcat(coding->step_name, "=no", NULL),
               expr_unary(EXPR_NOT, expr_ref(holds)));
    coding_add(coding, g_strconcat(coding->step_name, "=yes", NULL), holds);
    return true;
}

static bool code_spline(Coding *coding, Design *design, const Expr *call, Notes *notes,
                        GError **error)
{
    if (call->n_args != 1 && call->n_args != 2)
        return EXPR_FAIL(error, call, "rcs takes a variable and its knots, as in rcs(x, 4)");
    g_autoptr(Expr) x = in_one_input(design, call->args[0], error);
    if (!x)
        return false;
    double knots[SPLINE_MOST_KNOTS];
    const size_t count = knots_of_call(design, call, x, knots, notes, error);
    g_autofree char *label = label_of(call->args[0]);
    for (size_t j = 0; j + 1 < count; j++) {
        g_autofree char *primes = g_strnfill(j, '\'');
        coding_add(coding, g_strconcat(label, primes, NULL),
                   j == 0 ? expr_ref(x) : spline_basis(x, knots, count, j - 1));
    }
    return count > 0;
}

/* Straight between its knots. As in rms, each later coefficient is a change of slope. */
static bool code_linear_spline(Coding *coding, Design *design, const Expr *call, GError **error)
{
    if (call->n_args != 2)
        return EXPR_FAIL(
            error, call,
            "lsp takes a variable and the places of its knots, as in lsp(x, c(30, 60))");
    g_autoptr(Expr) x = in_one_input(design, call->args[0], error);
    double knots[SPLINE_MOST_KNOTS];
    const size_t count = x ? knots_of_linear_spline(design, call, x, knots, error) : 0;
    if (count == 0)
        return false;
    g_autofree char *label = label_of(call->args[0]);
    coding_add(coding, g_strdup(label), expr_ref(x));
    for (size_t j = 0; j < count; j++) {
        g_autofree char *primes = g_strnfill(j + 1, '\'');
        Expr *past = expr_binary(knots[j] < 0 ? EXPR_ADD : EXPR_SUBTRACT, expr_ref(x),
                                 expr_number(fabs(knots[j])));
        coding_add(coding, g_strconcat(label, primes, NULL),
                   expr_new(EXPR_CALL, "max", (Expr *[]){past, expr_number(0)}, 2));
    }
    return true;
}

/* What to write in place of a term that users of R may try, or NULL. */
static const char *advice_on(const Expr *factor)
{
    static const char POWERS[] = "write the powers out, as in x + I(x^2)";
    static const char SPLINE[] = "for a spline, write rcs(x, 4)";
    static const char LEVELS[] = "for categories, write factor(x)";
    static const char *const advice[][2] = {
        {"poly", POWERS},
        {"pol", POWERS},
        {"ns", SPLINE},
        {"bs", SPLINE},
        {"s", SPLINE},
        {"as.factor", LEVELS},
        {"catg", LEVELS},
        {"C", LEVELS},
        {"strata", "all rows share one baseline hazard, so write it as an ordinary term, or fit "
                   "each stratum with --where"},
        {"cluster", "name that column with --group-column"},
        {"scale", "use the column as it is, since the chart would be the same"}};
    for (size_t i = 0; i < G_N_ELEMENTS(advice); i++)
        if (expr_is_call(factor, advice[i][0]))
            return advice[i][1];
    return NULL;
}

static bool code_factor(Coding *coding, Design *design, const Expr *factor, Notes *notes,
                        GError **error)
{
    if (expr_is_call(factor, "rcs"))
        return code_spline(coding, design, factor, notes, error);
    if (expr_is_call(factor, "lsp"))
        return code_linear_spline(coding, design, factor, error);
    if (expr_condition_in(factor))
        return code_condition(coding, design, factor, error);
    const char *advice = advice_on(factor);
    if (advice)
        return EXPR_FAIL(error, factor, "there is no function '%s'; %s", factor->name, advice);
    const bool as_levels = expr_is_call(factor, "factor");
    const Variable *variable =
        variable_named(design, as_levels && factor->n_args == 1 ? factor->args[0] : factor);
    if (as_levels && !variable)
        return EXPR_FAIL(error, factor, "factor takes the name of one column, as in factor(x)");
    if (variable && variable_is_discrete(variable) && (as_levels || !is_flag(variable))) {
        code_levels(coding, variable);
        return true;
    }
    Expr *expr = in_one_input(design, factor, error);
    if (expr)
        coding_add(coding, label_of(factor), expr);
    return expr;
}

/* As in R, the earlier factors vary faster. `*so_far` starts as NULL. */
static void coding_multiply(Coding **so_far, const Coding *factor, bool drop_first)
{
    g_autoptr(Coding) product = *so_far;
    Coding *result = *so_far = coding_new();
    for (size_t f = drop_first; f < factor->exprs->len; f++) {
        const char *name =
            drop_first && factor->step_name ? factor->step_name : factor->names->pdata[f];
        if (!product)
            coding_add(result, g_strdup(name), expr_ref(factor->exprs->pdata[f]));
        /* One more than a Design can take is enough for it to say so. */
        for (size_t p = 0;
             product && p < product->exprs->len && result->exprs->len <= DESIGN_MOST_REGRESSORS;
             p++)
            coding_add(result, g_strjoin(":", product->names->pdata[p], name, NULL),
                       expr_binary(EXPR_MULTIPLY, expr_ref(product->exprs->pdata[p]),
                                   expr_ref(factor->exprs->pdata[f])));
    }
}

/* Crossed factors need a row in each of their cells. `cells` has every one of them. */
static bool check_cells(const Design *design, const Coding *cells, GError **error)
{
    const Dataset *data = design->data;
    for (size_t j = 0; data->options->penalty != PENALTY_RIDGE && j < cells->exprs->len; j++) {
        g_autofree double *values = design_evaluate(design, cells->exprs->pdata[j], error);
        if (!values)
            return false;
        size_t row = 0;
        while (row < data->n_rows && values[row] == 0)
            row++;
        if (row == data->n_rows)
            return FAIL(error, ERROR_FIT,
                        "%s: no row has the levels '%s', so their interaction is collinear with "
                        "the other terms; merge rare levels, leave the interaction out, or use "
                        "--penalty ridge",
                        table_title(data->table), (const char *)cells->names->pdata[j]);
    }
    return true;
}

/* Without an intercept, the first categorical factor keeps all its levels and stands in for it. */
static bool add_term(Design *design, size_t index, const GPtrArray *codings, bool *has_constant,
                     GError **error)
{
    const Formula *formula = design->data->formula;
    const FormulaTerm *term = &g_array_index(formula->terms, FormulaTerm, index);
    const bool had_constant = *has_constant;
    g_autoptr(Coding) product = NULL;
    g_autoptr(Coding) cells = NULL;
    bool crossed = term->order > 1;
    for (size_t i = 0; i < term->order; i++) {
        const Coding *factor = codings->pdata[term->factors[i]];
        const bool drop_first =
            factor->categorical && *has_constant && formula_drops_reference(formula, index, i);
        *has_constant |= factor->categorical;
        crossed &= factor->categorical;
        coding_multiply(&product, factor, drop_first);
        coding_multiply(&cells, factor, false);
    }
    if (!product || !cells)
        return true;
    /* All the cells of a:b add up to the intercept, so the last gets no estimate, as in R. */
    const bool spare = crossed && had_constant && product->exprs->len == cells->exprs->len;
    const size_t count = product->exprs->len - spare;
    if (!design_check_room(design, (const char *const *)product->names->pdata, count, error) ||
        (crossed && !check_cells(design, cells, error)))
        return false;
    for (size_t j = 0; j < count; j++)
        if (!design_add(design, product->names->pdata[j], product->exprs->pdata[j], error))
            return false;
    return true;
}

/* The summands of an offset, each of which has a scale of its own, and those that are constant. */
static void split_offset(const Design *design, const Expr *expr, bool negated, GPtrArray *parts,
                         Expr **constant)
{
    if (expr->kind == EXPR_ADD || expr->kind == EXPR_SUBTRACT) {
        split_offset(design, expr->args[0], negated, parts, constant);
        split_offset(design, expr->args[1], negated != (expr->kind == EXPR_SUBTRACT), parts,
                     constant);
        return;
    }
    Expr *part = negated ? expr_unary(EXPR_NEGATE, expr_ref(expr)) : expr_ref(expr);
    if (count_inputs(design, expr) > 0)
        g_ptr_array_add(parts, part);
    else
        *constant = expr_plus(*constant, part);
}

static bool add_offset(Design *design, const Expr *offset, GError **error)
{
    g_autoptr(GPtrArray) parts = expr_array_new();
    g_autoptr(Expr) constant = NULL;
    split_offset(design, offset, false, parts, &constant);
    if (parts->len == 0)
        return EXPR_FAIL(error, offset, "this offset uses no column; leave it out");
    for (size_t i = 0; i < parts->len; i++) {
        g_autoptr(Expr) part = in_one_input(design, parts->pdata[i], error);
        if (part && constant)
            part = expr_binary(EXPR_ADD, part, g_steal_pointer(&constant));
        if (!part || !design_add_offset(design, part, error))
            return false;
    }
    return true;
}

Design *design_of_formula(const Dataset *data, Notes *notes, GError **error)
{
    const Formula *formula = data->formula;
    g_autoptr(Design) design = design_new(data, formula->intercept);
    g_autoptr(GPtrArray) used = formula_used_factors(formula);
    g_autoptr(GPtrArray) codings = g_ptr_array_new_with_free_func((GDestroyNotify)coding_free);
    for (size_t f = 0; f < formula->factors->len; f++) {
        const Expr *factor = formula->factors->pdata[f];
        g_ptr_array_add(codings, coding_new());
        if (g_ptr_array_find(used, factor, NULL) &&
            !code_factor(codings->pdata[f], design, factor, notes, error))
            return NULL;
    }
    bool has_constant = formula->intercept;
    for (size_t t = 0; t < formula->terms->len; t++)
        if (!add_term(design, t, codings, &has_constant, error))
            return NULL;
    for (size_t i = 0; i < formula->offsets->len; i++)
        if (!add_offset(design, formula->offsets->pdata[i], error))
            return NULL;
    return g_steal_pointer(&design);
}
