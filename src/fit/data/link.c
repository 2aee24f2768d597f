#include "fit/data/link.h"

#include "base/number.h"
#include "formula/internal_formulas.h"
#include "numeric/javascript_writer.h"
#include "numeric/roots.h"
#include "numeric/sort.h"

#include <math.h>

enum { INNER_STEPS = 512 };

typedef struct {
    double outcome, sum;
} LinkPoint;

/* The transform at points in order of the sum, which bracket each solution closely. */
typedef struct {
    Function *to_sum;
    GArray *points;
} Inverse;

static void inverse_free(void *data)
{
    Inverse *inverse = data;
    function_unref(inverse->to_sum);
    g_array_unref(inverse->points);
    g_free(inverse);
}

static double inverse_body(const void *data, const double *sum)
{
    const Inverse *inverse = data;
    const LinkPoint *points = &g_array_index(inverse->points, LinkPoint, 0);
    size_t below = 0, above = inverse->points->len - 1;
    while (above - below > 1) {
        const size_t middle = (below + above) / 2;
        *(points[middle].sum <= *sum ? &below : &above) = middle;
    }
    return function_solve(inverse->to_sum, *sum,
                          range_between(points[below].outcome, points[above].outcome));
}

static void inverse_script(const void *data, Script *script)
{
    const Inverse *inverse = data;
    const LinkPoint *points = &g_array_index(inverse->points, LinkPoint, 0);
    script_write(script, "solve(y=>%f([y])-x[0],%n,%n)", inverse->to_sum, points[0].outcome,
                 points[inverse->points->len - 1].outcome);
}

static LinkPoint point_at(const Function *to_sum, double outcome)
{
    return (LinkPoint){outcome, function_of(to_sum, outcome)};
}

/* Adds points in doubling steps from `start` to where the transform ends or turns, on the side of
 * `step`. It must go on in the direction `rise`. */
static void extend(GArray *points, const Function *to_sum, double start, double step, double rise)
{
    /* A start near zero, in a range of many decades, needs steps of its own size. */
    const double first = start * step < 0 ? MIN(fabs(step), fabs(start)) : fabs(step);
    const Range branch =
        function_branch(to_sum, range_between(start, copysign(INFINITY, step)), start, first);
    const double end = step < 0 ? branch.min : branch.max;
    const LinkPoint last = point_at(to_sum, end);
    if (!(rise * (last.sum - function_of(to_sum, start)) > 0))
        return;
    g_array_append_val(points, last);
    for (int i = 0; fabs(ldexp(step, i)) < fabs(end - start); i++) {
        const LinkPoint next = point_at(to_sum, start + ldexp(step, i));
        g_array_append_val(points, next);
    }
}

/* NULL if the transform is not monotone over `seen`, with the place in `fault`. */
static Function *inverse_new(Function *to_sum, Range seen, double *fault)
{
    const LinkPoint first = point_at(to_sum, seen.min);
    const double second = function_of(to_sum, function_probe(seen, 1.0 / INNER_STEPS));
    const double rise = second > first.sum ? 1 : -1;
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(LinkPoint));
    for (size_t i = 0; i <= INNER_STEPS; i++) {
        const LinkPoint next = point_at(to_sum, function_probe(seen, (double)i / INNER_STEPS));
        *fault = next.outcome;
        if (!isfinite(next.sum) ||
            (i > 0 && !(rise * (next.sum - g_array_index(points, LinkPoint, i - 1).sum) > 0)))
            return NULL;
        g_array_append_val(points, next);
    }
    extend(points, to_sum, seen.min, -range_span(seen) / 64, -rise);
    extend(points, to_sum, seen.max, range_span(seen) / 64, rise);
    ARRAY_SORT_BY(LinkPoint, sum, points);
    Inverse *inverse = g_new(Inverse, 1);
    *inverse = (Inverse){function_ref(to_sum), g_steal_pointer(&points)};
    return function_scripted(function_new(inverse_body, inverse, inverse_free), inverse_script);
}

double power_undo(Power power, double outcome)
{
    return power == POWER_NONE ? outcome : power == POWER_SQUARE ? sqrt(outcome) : log(outcome);
}

Link link_of_power(Power power, const char *name)
{
    if (power == POWER_NONE)
        return (Link){function_affine(NULL, 1, 0), function_affine(NULL, 1, 0),
                      .left = expr_name(name)};
    const bool root = power == POWER_SQUARE;
    return (Link){formula_function("x", root ? "if(x < 0, 0/0, x^2)" : "exp(x)", NULL),
                  formula_function("x", root ? "sqrt(x)" : "log(x)", NULL),
                  .left = expr_call(root ? "sqrt" : "log", expr_name(name))};
}

Link link_of_chance(const char *of_sum, const char *to_sum)
{
    return (Link){formula_function(LINK_SUM, of_sum, NULL), formula_function("p", to_sum, NULL),
                  .right = expr_parse(of_sum, "", NULL)};
}

bool link_init(Link *link, const Expr *left, const char *name, Range seen, GError **error)
{
    const Expr *bare = expr_is_call(left, "I") && left->n_args == 1 ? left->args[0] : left;
    for (Power power = 0; power < N_POWERS; power++) {
        *link = link_of_power(power, name);
        if (expr_equal(link->left, bare) && isfinite(power_undo(power, seen.min)))
            return true;
        link_clear(link);
    }
    link->left = expr_ref(bare);
    const ExprScope scope = {.slots = &(ExprSlot){.name = name}, .n_slots = 1, .noun = "column"};
    link->to_sum = expr_function(left, &scope, error);
    if (!link->to_sum)
        return false;
    double fault;
    link->of_sum = inverse_new(link->to_sum, seen, &fault);
    if (!link->of_sum)
        return EXPR_FAIL(error, left,
                         "near %s = %s the outcome does not keep rising or keep falling, so no "
                         "result could be read back; use a transform such as log() or sqrt(), or "
                         "--cuts for classes",
                         name, number_plain(fault, 3).text);
    return true;
}

double link_direction(const Link *link, Range seen)
{
    const double low = function_of(link->to_sum, range_at(seen, 0.25));
    return function_of(link->to_sum, range_at(seen, 0.75)) < low ? -1 : 1;
}

Link link_copy(const Link *link)
{
    return (Link){function_ref(link->of_sum), function_ref(link->to_sum), expr_ref(link->left),
                  expr_ref(link->right)};
}

void link_clear(Link *link)
{
    function_unref(link->of_sum);
    function_unref(link->to_sum);
    expr_unref(link->left);
    expr_unref(link->right);
    *link = (Link){0};
}
