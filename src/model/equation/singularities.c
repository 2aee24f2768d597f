#include "model/equation/singularities.h"

#include "base/number.h"
#include "model/sample_cases.h"
#include "numeric/bisection.h"
#include "numeric/roots.h"

#include <math.h>
#include <string.h>

enum { SCANNED_LINES = 13, SCANNED_BOUNDARY_CASES = 128, HALVINGS = 50, MOST_WORK = 20000000 };

typedef struct {
    const Model *model;
    Function *function;
} Valid;

static double valid_body(const void *data, const double *values)
{
    const Valid *valid = data;
    return model_broken_requirement(valid->model, values) ? NAN
                                                          : function_at(valid->function, values);
}

Function *singularities_where_valid(const Model *model, Function *function)
{
    const Valid valid = {model, function};
    size_t cost = 0;
    for (size_t i = 0; i < model->n_requirements; i++)
        cost += function_cost(model->requirements[i].holds);
    return function_wrapping(function, valid_body, cost, COPY_OF(valid));
}

/* A part of the equation under examination. */
typedef struct {
    const Model *model;
    const char *place;
    bool *used; /* for each input */
    size_t n_used;
    Function *function;
    double *values; /* a case to work in */
} CriticalPart;

static void critical_part_clear(CriticalPart *critical)
{
    g_free(critical->used);
    function_unref(critical->function);
    g_free(critical->values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CriticalPart, critical_part_clear)

/* Has no function if the part has no value of its own, as a level's name has not. */
static CriticalPart critical_part_new(const Model *model, const Expr *expr, const char *place)
{
    CriticalPart critical = {.model = model,
                             .place = place,
                             .used = g_new0(bool, model->n_inputs),
                             .values = g_new(double, model->n_inputs)};
    critical.n_used = model_mark_inputs(model, expr, critical.used);
    sample_case(model, 0, critical.values);
    g_autoptr(Function) function = model_bind(model, expr, false, NULL);
    critical.function = function && critical.n_used > 1 && model->n_requirements > 0
                            ? singularities_where_valid(model, function)
                            : function_ref(function);
    return critical;
}

static bool refuse(const CriticalPart *critical, const Expr *at, Flaw flaw, GError **error)
{
    g_autofree char *where = model_describe(critical->model, critical->values, critical->used);
    if (critical->n_used == 0)
        expr_error(error, at, "this part of the equation has no finite value; correct it");
    else
        expr_error(error, at, "the equation %s at %s, within %s%s", flaw_text(flaw), where,
                   critical->n_used == 1
                       ? "that input's range; change its min or max to leave that value out"
                       : "the inputs' ranges; narrow them, or rule such cases out with a <require>",
                   flaw == FLAW_POLE ? "; or give the <result> a min and a max" : "");
    if (!at->source)
        g_prefix_error(error, "%s: ", critical->place);
    return false;
}

/* Whether what seems a pole along a line is too slight to be one. Beside a 0/0 at a corner of the
 * ranges, a line's whole rise is both tiny and sudden. */
static bool is_slight(const CriticalPart *critical, const Function *curve, Range range, double at)
{
    g_autofree double *values = g_new(double, critical->model->n_inputs);
    Range usual = RANGE_EMPTY;
    for (size_t i = 0; i < SCANNED_LINES; i++) {
        sample_inner_case(critical->model, i, values);
        const double value = function_at(critical->function, values);
        usual = isfinite(value) ? range_including(usual, value) : usual;
    }
    const double rise = function_of(curve, at) - function_of(curve, range_at(range, 0.5));
    return fabs(rise) < 1e-5 * range_span(usual);
}

/* Along each input in turn, through samples and boundary cases. Leaves the case in
 * `critical->values`.
 */
static Flaw scan(CriticalPart *critical, unsigned wanted, size_t *work)
{
    const Model *model = critical->model;
    const bool several = critical->n_used > 1;
    g_autofree double *start = g_new(double, model->n_inputs);
    for (size_t line = 0;
         (line == 0 || (several && *work < MOST_WORK)) &&
         sample_or_boundary_case(model, line, SCANNED_LINES, SCANNED_BOUNDARY_CASES, start);
         line++)
        for (size_t i = 0; i < model->n_inputs && (!several || *work < (size_t)2 * MOST_WORK);
             i++) {
            const Variable *input = &model->inputs[i];
            if (!critical->used[i])
                continue;
            memcpy(critical->values, start, model->n_inputs * sizeof *start);
            g_autoptr(Function) curve =
                function_slice(critical->function, critical->values, model->n_inputs, i);
            double *at = &critical->values[i];
            Flaw flaw = input->n_levels ? FLAW_NONE
                                        : function_find_flaw(curve, input->range, wanted, at, work);
            if (flaw == FLAW_POLE && several && is_slight(critical, curve, input->range, *at))
                flaw = FLAW_NONE;
            for (size_t level = 0; level < input->n_levels && !flaw; level++)
                flaw = flaw_of(function_of(curve, *at = (double)level)) & wanted;
            if (flaw)
                return flaw;
        }
    return FLAW_NONE;
}

/* Halves the way from a case where the part is negative to one where it is positive, at the
 * levels of the latter. Fails if a requirement, or a change of level, is what lies between. */
static bool find_zero(CriticalPart *critical, double *negative, const double *positive)
{
    const Model *model = critical->model;
    for (size_t i = 0; i < model->n_inputs; i++)
        if (variable_is_discrete(&model->inputs[i]))
            negative[i] = positive[i];
    if (!(function_at(critical->function, negative) <= 0))
        return false;
    for (Bisection t = bisection_between(0, 1, HALVINGS); bisection_next(&t);) {
        for (size_t i = 0; i < model->n_inputs; i++)
            critical->values[i] = negative[i] + t.middle * (positive[i] - negative[i]);
        const double value = function_at(critical->function, critical->values);
        if (isnan(value) || value == 0)
            return value == 0;
        bisection_keep(&t, value < 0);
    }
    for (size_t i = 0; i < model->n_inputs; i++)
        if (fabs(critical->values[i]) < 1e-13 * range_span(model->inputs[i].range))
            critical->values[i] = 0;
    return true;
}

/* A divisor may only touch zero, at a case that a search comes close to. */
static bool is_zero_nearby(CriticalPart *critical, const double *values)
{
    for (size_t i = 0; i < critical->model->n_inputs; i++) {
        const Range range = critical->model->inputs[i].range;
        const double tidy = number_snap(values[i], range_span(range), 6);
        critical->values[i] = CLAMP(tidy, range.min, range.max);
    }
    return function_at(critical->function, critical->values) == 0;
}

static bool is_positive_number(const Expr *expr)
{
    return expr->kind == EXPR_NUMBER && expr->number > 0;
}

/* A zero of any factor of `divisor` is a pole of `at`. A weak pole, as in 1e-9/(x - 3) + x, is
 * found only in this way. */
static bool check_divisor(const Model *model, const Expr *at, const Expr *divisor,
                          const char *place, GError **error)
{
    if (divisor->kind == EXPR_MULTIPLY)
        return check_divisor(model, at, divisor->args[0], place, error) &&
               check_divisor(model, at, divisor->args[1], place, error);
    if (divisor->kind == EXPR_DIVIDE || EXPR_CALLS(divisor, "abs", "sqrt") ||
        (divisor->kind == EXPR_POWER && is_positive_number(divisor->args[1])))
        return check_divisor(model, at, divisor->args[0], place, error);
    if (is_positive_number(divisor))
        return true;
    if (!range_holds(model_bounds(model, divisor), 0))
        return true;
    g_auto(CriticalPart) critical = critical_part_new(model, divisor, place);
    if (!critical.function)
        return true;
    g_autofree double *lowest = g_new(double, model->n_inputs);
    g_autofree double *highest = g_new(double, model->n_inputs);
    const Range range = sample_range(model, critical.function, critical.used, lowest, highest);
    if (range.min > range.max)
        return true;
    if (range.min > 0 || range.max < 0)
        return !is_zero_nearby(&critical, range.min > 0 ? lowest : highest) ||
               refuse(&critical, at, FLAW_POLE, error);
    if (range.min == 0 || range.max == 0)
        memcpy(critical.values, range.min == 0 ? lowest : highest,
               model->n_inputs * sizeof(double));
    else if (!find_zero(&critical, lowest, highest))
        return true;
    return refuse(&critical, at, FLAW_POLE, error);
}

static const Expr *divisor_of(const Expr *expr)
{
    if (expr->kind == EXPR_DIVIDE)
        return expr->args[1];
    if (expr->kind == EXPR_POWER && expr->args[1]->kind == EXPR_NEGATE &&
        is_positive_number(expr->args[1]->args[0]))
        return expr->args[0];
    return EXPR_CALLS(expr, "log", "ln", "log10", "log2") ? expr->args[0] : NULL;
}

/* Whether it is a least or greatest that stays finite, as min(1, 1/x^2) does at 0. */
static bool is_capped(const Model *model, const Expr *expr)
{
    return expr_extremum(expr) && isfinite(range_span(model_bounds(model, expr)));
}

static bool check_divisors(const Model *model, const Expr *expr, const char *place, GError **error)
{
    /* What a condition guards may be undefined where it is not chosen. */
    if (expr_is_choice(expr) || is_capped(model, expr))
        return true;
    for (size_t i = 0; i < expr->n_args; i++)
        if (!check_divisors(model, expr->args[i], place, error))
            return false;
    const Expr *divisor = divisor_of(expr);
    return !divisor || check_divisor(model, expr, divisor, place, error);
}

/* Whether the expression has a part that can have a pole which check_divisors does not see. */
static bool is_rough(const Expr *expr)
{
    for (size_t i = 0; i < expr->n_args; i++)
        if (is_rough(expr->args[i]))
            return true;
    return EXPR_CALLS(expr, "tan", "cot", "sec", "csc", "logit", "atanh", "qnorm", "qt") ||
           expr_is_choice(expr);
}

/* `name` is the one that has been met so far, or NULL. */
static bool has_one_name(const Expr *expr, const char **name)
{
    for (size_t i = expr->n_args; i-- > 0;)
        if (!has_one_name(expr->args[i], name))
            return false;
    if (expr->kind != EXPR_NAME || expr_name_is_pi(expr->name))
        return true;
    if (!*name)
        *name = expr->name;
    return strcmp(*name, expr->name) == 0;
}

/* Scans the largest parts in one input for gaps and poles and, if `outermost`, the largest parts
 * without the result for poles. */
static bool check_parts(const Model *model, const Expr *expr, unsigned wanted, bool outermost,
                        const char *place, size_t *work, GError **error)
{
    if (expr->n_args == 0)
        return true;
    const bool has_result = outermost && expr_uses(expr, model->results[0].variable.name);
    const char *name = NULL;
    const bool single = !has_result && has_one_name(expr, &name);
    for (size_t i = 0; i < expr->n_args && !single && !expr_is_choice(expr); i++)
        if (!check_parts(model, expr->args[i], wanted, has_result, place, work, error))
            return false;
    if (has_result || !(single || (outermost && (wanted & FLAW_POLE) && is_rough(expr))))
        return true;
    g_auto(CriticalPart) critical = critical_part_new(model, expr, place);
    if (!critical.function)
        return true;
    if (critical.n_used == 0)
        return isfinite(function_at(critical.function, critical.values)) ||
               refuse(&critical, expr, FLAW_UNDEFINED, error);
    const Flaw flaw = scan(&critical, single ? wanted : FLAW_POLE, work);
    return !flaw || refuse(&critical, expr, flaw, error);
}

bool singularities_check(const Model *model, const Expr *expr, unsigned wanted, const char *place,
                         GError **error)
{
    size_t work = 0;
    return (!(wanted & FLAW_POLE) || check_divisors(model, expr, place, error)) &&
           check_parts(model, expr, wanted, true, place, &work, error);
}
