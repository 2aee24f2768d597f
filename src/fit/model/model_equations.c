/* A fit's equation for print: multiplied out, like terms gathered, and each coefficient rounded to
 * the fewest digits that leave the result as it is. */
#include "base/arrays.h"
#include "fit/data/outcome.h"
#include "fit/model/fitted_model.h"
#include "numeric/sort.h"

#include <math.h>
#include <stdint.h>

enum { LEAST_DIGITS = 3, MOST_DIGITS = 12, MOST_INLINE = 3 };

/* All the rounding together moves the sum by about this share of its span over the rows. */
static const double TOLERANCE = 5e-4;

/* coefficient × factor, or a constant when there is no factor. */
typedef struct {
    double coefficient;
    Expr *factor;
    size_t input; /* the only one that it uses, else SIZE_MAX */
} Monomial;

static void monomial_clear(void *monomial)
{
    expr_unref(((Monomial *)monomial)->factor);
}

static Monomial *monomial_at(const GArray *polynomial, size_t index)
{
    return &g_array_index(polynomial, Monomial, index);
}

/* Takes over the monomial's factor. */
static void gather(GArray *polynomial, Monomial monomial)
{
    for (size_t i = 0; i < polynomial->len; i++) {
        Monomial *like = monomial_at(polynomial, i);
        if (like->factor && monomial.factor ? expr_equal(like->factor, monomial.factor)
                                            : like->factor == monomial.factor) {
            like->coefficient += monomial.coefficient;
            monomial_clear(&monomial);
            return;
        }
    }
    g_array_append_val(polynomial, monomial);
}

static void multiply_out(GArray *polynomial, const Expr *expr, double scale, size_t input);

static void multiply_product(GArray *polynomial, const Expr *product, double scale, size_t input)
{
    g_autoptr(GArray) left = ARRAY_OWNING(Monomial, monomial_clear);
    g_autoptr(GArray) right = ARRAY_OWNING(Monomial, monomial_clear);
    multiply_out(left, product->args[0], scale, input);
    multiply_out(right, product->args[1], 1, input);
    if (left->len * right->len > DESIGN_MOST_REGRESSORS) {
        gather(polynomial, (Monomial){scale, expr_ref(product), input});
        return;
    }
    for (size_t i = 0; i < left->len; i++)
        for (size_t j = 0; j < right->len; j++) {
            const Monomial *a = monomial_at(left, i), *b = monomial_at(right, j);
            Expr *factor = a->factor && b->factor ? expr_binary(EXPR_MULTIPLY, expr_ref(a->factor),
                                                                expr_ref(b->factor))
                                                  : expr_ref(a->factor ? a->factor : b->factor);
            gather(polynomial, (Monomial){a->coefficient * b->coefficient, factor, input});
        }
}

static void multiply_out(GArray *polynomial, const Expr *expr, double scale, size_t input)
{
    switch (expr->kind) {
    case EXPR_NUMBER:
        gather(polynomial, (Monomial){scale * expr->number, NULL, input});
        break;
    case EXPR_NEGATE:
        multiply_out(polynomial, expr->args[0], -scale, input);
        break;
    case EXPR_ADD:
    case EXPR_SUBTRACT:
        multiply_out(polynomial, expr->args[0], scale, input);
        multiply_out(polynomial, expr->args[1], expr->kind == EXPR_ADD ? scale : -scale, input);
        break;
    case EXPR_MULTIPLY:
        multiply_product(polynomial, expr, scale, input);
        break;
    default:
        gather(polynomial, (Monomial){scale, expr_ref(expr), input});
    }
}

/* The first monomial is the constant, without the intercept. */
static GArray *polynomial_of(const Regression *regression)
{
    GArray *polynomial = ARRAY_OWNING(Monomial, monomial_clear);
    gather(polynomial, (Monomial){0, NULL, SIZE_MAX});
    for (size_t j = 0; j < regression->design->n_regressors; j++) {
        const Regressor *regressor = &regression->design->regressors[j];
        multiply_out(polynomial, regressor->expr,
                     regression->estimates[regression->n_intercepts + j],
                     regressor->n_inputs == 1 ? regressor->inputs[0] : SIZE_MAX);
    }
    return polynomial;
}

typedef struct {
    Model *model;
    const Regression *regression;
    GArray *polynomial;
    double tolerance; /* for each coefficient */
    GPtrArray *definitions;
} Printing;

/* The definitions follow the equations that use them. */
static void printing_finish(Printing *printing)
{
    g_ptr_array_extend_and_steal(printing->model->equations, printing->definitions);
    g_array_unref(printing->polynomial);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Printing, printing_finish)

static double round_within(double value, double slack)
{
    int digits = LEAST_DIGITS;
    while (digits < MOST_DIGITS && fabs(number_round(value, digits) - value) > slack)
        digits++;
    return number_round(value, digits);
}

/* The greatest size of a factor, with its inputs at every mix of their ends or levels. */
static double factor_reach(const Printing *printing, const Expr *factor)
{
    enum { PROBES = 9 };
    const Model *model = printing->model;
    const ExprScope scope = design_scope(printing->regression->design);
    g_autoptr(Program) program = expr_bind(factor, &scope, NULL);
    size_t count = 1;
    g_autofree size_t *steps = g_new(size_t, model->n_inputs);
    for (size_t i = 0; i < model->n_inputs; i++) {
        const size_t n_levels = model->inputs[i].n_levels;
        steps[i] = !program_uses(program, i) ? 1 : n_levels > 0 ? n_levels : PROBES;
        count *= steps[i];
    }
    g_autofree double *values = g_new0(double, model->n_inputs);
    double reach = 0;
    for (size_t mix = 0; mix < count; mix++) {
        for (size_t i = 0, rest = mix; i < model->n_inputs; rest /= steps[i++]) {
            const double step = (double)(rest % steps[i]);
            values[i] = variable_is_discrete(&model->inputs[i])
                            ? step
                            : range_at(model->inputs[i].range, step / (PROBES - 1));
        }
        reach = fmax(reach, fabs(program_run(program, values)));
    }
    return reach;
}

/* number × a × b, without brackets. Takes over `number`. */
static Expr *times(Expr *number, const Expr *factor)
{
    if (factor->kind == EXPR_NOT)
        return expr_binary(EXPR_MULTIPLY, number, condition_opposite(factor->args[0]));
    if (factor->kind != EXPR_MULTIPLY)
        return expr_binary(EXPR_MULTIPLY, number, expr_ref(factor));
    return times(times(number, factor->args[0]), factor->args[1]);
}

/* `sum` may be NULL, and is taken over. */
static Expr *add_monomial(const Printing *printing, Expr *sum, const Monomial *monomial)
{
    const double reach = monomial->factor ? factor_reach(printing, monomial->factor) : 1;
    const double coefficient = round_within(monomial->coefficient, printing->tolerance / reach);
    if (coefficient == 0 || reach == 0)
        return sum;
    Expr *term = expr_number(sum ? fabs(coefficient) : coefficient);
    if (monomial->factor) {
        g_autoptr(Expr) factor = design_write_out(printing->regression->design, monomial->factor);
        term = times(term, factor);
    }
    return sum ? expr_binary(coefficient < 0 ? EXPR_SUBTRACT : EXPR_ADD, sum, term) : term;
}

/* Without brackets round a sum. */
static Expr *plus_as_written(Expr *sum, const Expr *term)
{
    if (term->kind == EXPR_ADD || term->kind == EXPR_SUBTRACT)
        return expr_binary(term->kind, plus_as_written(sum, term->args[0]),
                           expr_ref(term->args[1]));
    if (sum && term->kind == EXPR_NEGATE)
        return expr_binary(EXPR_SUBTRACT, sum, expr_ref(term->args[0]));
    const bool scaled = term->kind == EXPR_MULTIPLY || term->kind == EXPR_DIVIDE;
    if (sum && scaled && term->args[0]->kind == EXPR_NEGATE)
        return expr_binary(
            EXPR_SUBTRACT, sum,
            expr_binary(term->kind, expr_ref(term->args[0]->args[0]), expr_ref(term->args[1])));
    return expr_plus(sum, expr_ref(term));
}

static bool is_long_curve(const Printing *printing, size_t input)
{
    size_t count = 0;
    for (size_t i = 0; i < printing->polynomial->len; i++)
        count += monomial_at(printing->polynomial, i)->input == input;
    return input != SIZE_MAX && !variable_is_discrete(&printing->model->inputs[input]) &&
           count > MOST_INLINE;
}

/* The t of a spline's piece max(x - t, 0)^3. Any other factor comes before them all. */
static double knot_of(const Expr *factor)
{
    if (factor->kind != EXPR_POWER || !expr_is_call(factor->args[0], "max"))
        return -INFINITY;
    const Expr *past = factor->args[0]->args[0];
    if (expr_precedence(past) != PRECEDENCE_SUM || past->args[1]->kind != EXPR_NUMBER)
        return 0;
    return past->kind == EXPR_ADD ? -past->args[1]->number : past->args[1]->number;
}

static int lower_knot_first(const void *a, const void *b)
{
    return sort_order(knot_of(((const Monomial *)a)->factor),
                      knot_of(((const Monomial *)b)->factor));
}

/* Defines f₁(x) as all the monomials of one input, and gives that call. */
static Expr *define_curve(const Printing *printing, size_t input)
{
    const Design *design = printing->regression->design;
    g_autoptr(GArray) pieces = g_array_new(FALSE, FALSE, sizeof(Monomial));
    for (size_t i = 1; i < printing->polynomial->len; i++)
        if (monomial_at(printing->polynomial, i)->input == input)
            g_array_append_vals(pieces, monomial_at(printing->polynomial, i), 1);
    g_array_sort(pieces, lower_knot_first);
    Expr *curve = NULL;
    for (size_t i = 0; i < pieces->len; i++)
        curve = add_monomial(printing, curve, monomial_at(pieces, i));
    g_autofree char *name = g_strdup_printf("f%u", printing->definitions->len + 1);
    g_autoptr(Expr) argument = expr_name(design->slots[input].name);
    Expr *call = expr_call(name, design_write_out(design, argument));
    g_ptr_array_add(printing->definitions,
                    expr_binary(EXPR_EQUATION, expr_ref(call), curve ? curve : expr_number(0)));
    return call;
}

static Expr *print_sum(const Printing *printing, double constant)
{
    g_autofree bool *defined = g_new0(bool, printing->model->n_inputs);
    Expr *sum = add_monomial(printing, NULL, &(Monomial){.coefficient = constant});
    for (size_t i = 1; i < printing->polynomial->len; i++) {
        const Monomial *monomial = monomial_at(printing->polynomial, i);
        if (!is_long_curve(printing, monomial->input)) {
            sum = add_monomial(printing, sum, monomial);
        } else if (!defined[monomial->input]) {
            defined[monomial->input] = true;
            sum = expr_plus(sum, define_curve(printing, monomial->input));
        }
    }
    const GPtrArray *offsets = printing->regression->design->data->formula->offsets;
    for (size_t i = 0; i < offsets->len; i++)
        sum = plus_as_written(sum, offsets->pdata[i]);
    return sum ? sum : expr_number(0);
}

static bool name_is_shown(const Printing *printing, const char *name)
{
    const Model *model = printing->model;
    bool shown = g_str_equal(name, printing->regression->design->data->outcome.variable.name) ||
                 g_strcmp0(name, model->results[0].variable.symbol) == 0;
    for (size_t i = 0; i < model->n_inputs; i++)
        shown |= g_str_equal(name, model->inputs[i].name) ||
                 g_strcmp0(name, model->inputs[i].symbol) == 0;
    return shown;
}

/* LINK_SUM, with primes if a variable has that name or symbol. */
static Expr *sum_name(const Printing *printing)
{
    g_autoptr(GString) name = g_string_new(LINK_SUM);
    while (name_is_shown(printing, name->str))
        g_string_append_c(name, '\'');
    return expr_name(name->str);
}

static void add_equation(const Printing *printing, Expr *left, Expr *right)
{
    g_ptr_array_add(printing->model->equations, expr_binary(EXPR_EQUATION, left, right));
}

Expr *probability_expr(const Dataset *data, size_t class_index, bool at_least)
{
    const GArray *cuts = data->options->cuts;
    if (data->condition)
        return expr_call("P", expr_ref(data->condition));
    double number = cuts ? g_array_index(cuts, double, class_index - 1) : NAN;
    Expr *value = cuts || number_parse(data->classes[class_index], &number)
                      ? expr_number(number)
                      : expr_string(data->classes[class_index]);
    const ExprKind kind = at_least ? EXPR_GREATER_EQUAL : EXPR_EQUAL;
    return expr_call("P", expr_binary(kind, expr_name(data->outcome.variable.name), value));
}

/* The sum counts as spanning no more than `yardstick`. */
static Printing printing_new(Model *model, const Regression *regression, double yardstick)
{
    GArray *polynomial = polynomial_of(regression);
    const double span = MIN(regression_sum_span(regression), yardstick);
    return (Printing){model, regression, polynomial, TOLERANCE * span / sqrt(polynomial->len),
                      expr_array_new()};
}

static Expr *print_whole_sum(const Printing *printing)
{
    return print_sum(printing,
                     monomial_at(printing->polynomial, 0)->coefficient + printing->model->constant);
}

void model_add_sum_equations(Model *model, const Regression *regression, const GPtrArray *equations,
                             double yardstick)
{
    g_auto(Printing) printing = printing_new(model, regression, yardstick);
    g_autoptr(Expr) name = sum_name(&printing);
    for (size_t i = 0; i < equations->len; i++) {
        /* A result's name is no sum, even if it is spelt like one. */
        Expr *const *sides = ((const Expr *)equations->pdata[i])->args;
        add_equation(&printing, expr_ref(sides[0]), expr_substitute(sides[1], LINK_SUM, name));
    }
    add_equation(&printing, expr_ref(name), print_whole_sum(&printing));
}

void model_add_value_equations(Model *model, const Fit *fit)
{
    const Link *link = &fit->parts[0]->link;
    g_auto(Printing) printing = printing_new(model, fit->parts[0], INFINITY);
    g_autoptr(Expr) name = link->right ? sum_name(&printing) : expr_ref(link->left);
    if (link->right)
        add_equation(&printing, expr_ref(link->left), expr_substitute(link->right, LINK_SUM, name));
    add_equation(&printing, expr_ref(name), print_whole_sum(&printing));
}

void model_add_chance_equations(Model *model, const Regression *regression, Expr *const *chances)
{
    /* However far the sum runs, a probability turns on the few units around 0. */
    g_auto(Printing) printing = printing_new(model, regression, 10);
    if (regression->n_intercepts <= 1) {
        g_autoptr(Expr) sum = print_whole_sum(&printing);
        add_equation(&printing, chances[0], expr_substitute(regression->link.right, LINK_SUM, sum));
        return;
    }
    g_autoptr(Expr) name = sum_name(&printing);
    const double constant = monomial_at(printing.polynomial, 0)->coefficient;
    for (size_t k = 0; k < regression->n_intercepts; k++) {
        const Monomial intercept = {.coefficient = constant + regression->estimates[k]};
        g_autoptr(Expr) sum = add_monomial(&printing, expr_ref(name), &intercept);
        add_equation(&printing, chances[k], expr_substitute(regression->link.right, LINK_SUM, sum));
    }
    add_equation(&printing, expr_ref(name), print_sum(&printing, 0));
}
