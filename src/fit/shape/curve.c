#include "fit/shape/curve.h"

#include "base/number.h"
#include "numeric/sort.h"

#include <math.h>

/* Knots stand this share of the way from the quantiles to even steps. Crowded knots would let a
 * curve kink where the rows are dense. */
static const double EVENNESS = 0.75;
/* Over a narrower range, a root or a logarithm is as good as straight. */
static const double LEAST_BASE_RATIO = 1.5;

void base_apply(Base base, double *values, size_t count)
{
    for (size_t i = 0; base != BASE_PLAIN && i < count; i++)
        values[i] = base == BASE_ROOT ? sqrt(values[i]) : log(values[i]);
}

double base_undo(Base base, double u)
{
    return base == BASE_PLAIN ? u : base == BASE_ROOT ? u * fmax(u, 0) : exp(u);
}

static bool base_suits(Base base, const CurveArgument *argument)
{
    return base == BASE_PLAIN ||
           ((base == BASE_ROOT ? argument->reach.min >= 0 : argument->reach.min > 0) &&
            argument->quantiles[ARGUMENT_QUANTILES - 1] >
                LEAST_BASE_RATIO * argument->quantiles[0]);
}

static double variance_of(const CurveArgument *argument, Base base)
{
    enum { STEPS = ARGUMENT_QUANTILES - 1 };
    double u[STEPS];
    for (size_t q = 0; q < STEPS; q++)
        u[q] = (argument->quantiles[q] + argument->quantiles[q + 1]) / 2;
    base_apply(base, u, STEPS);
    return values_variance(u, STEPS, NULL);
}

static double knot_at(const CurveArgument *argument, Base base, double share)
{
    double u[3] = {sorted_quantile(argument->knot_places, ARGUMENT_QUANTILES, share),
                   argument->knot_places[0], argument->knot_places[ARGUMENT_QUANTILES - 1]};
    base_apply(base, u, 3);
    return (1 - EVENNESS) * u[0] + EVENNESS * range_at((Range){u[1], u[2]}, share);
}

/* Each moves by at most an eighth of the way to its nearer neighbour. */
static bool place_knots(Curve *curve, const CurveArgument *argument)
{
    const size_t last = curve->n_knots - 1;
    double exact[CURVE_MOST_KNOTS];
    for (size_t k = 0; k <= last; k++)
        exact[k] = knot_at(argument, curve->base, (double)k / (double)last);
    for (size_t k = 0; k <= last; k++) {
        const double gap = fmin(k > 0 ? exact[k] - exact[k - 1] : INFINITY,
                                k < last ? exact[k + 1] - exact[k] : INFINITY);
        if (!(gap > 1e-4 * curve->span))
            return false;
        const double step = pow(10, number_exponent(gap / 4));
        curve->knots[k] = number_decimal(round(exact[k] / step), number_exponent(gap / 4));
    }
    return true;
}

bool curve_init(Curve *curve, const CurveArgument *argument, Base base, size_t n_knots)
{
    const bool is_line = base == BASE_PLAIN && n_knots == 1;
    if (!base_suits(base, argument) || (!is_line && argument->n_different <= MAX(n_knots, 2)))
        return false;
    double ends[2] = {argument->quantiles[0], argument->quantiles[ARGUMENT_QUANTILES - 1]};
    base_apply(base, ends, 2);
    const double span = ends[1] - ends[0];
    *curve = (Curve){.base = base,
                     .usual_base = argument->usual_base,
                     .n_knots = n_knots,
                     .knots = {knot_at(argument, base, 0.5)},
                     .span = span > 0 ? span : range_span(argument->reach),
                     .variance = variance_of(argument, base)};
    return n_knots < 2 || place_knots(curve, argument);
}

/* Level up to `from`, and of unit slope after `to`. */
static inline double ramp(double u, double from, double to)
{
    /* The positive part by its size: a comparison with 0 would be compiled as a branch. */
    const double past = (u - from + fabs(u - from)) / 2, within = MIN(past, to - from);
    return within * within * (0.5 / (to - from)) + (past - within);
}

void curve_columns(const Curve *curve, const double *u, size_t count, double *columns)
{
    for (size_t i = 0; curve->n_knots > 0 && i < count; i++)
        columns[i] = u[i] - curve->knots[0];
    for (size_t k = 1; k < curve->n_knots; k++) {
        double *own = columns + k * count, *before = own - count;
        const double from = curve->knots[k - 1], to = curve->knots[k];
        for (size_t i = 0; i < count; i++) {
            own[i] = ramp(u[i], from, to);
            before[i] -= own[i];
        }
    }
}

double curve_value(const Curve *curve, double x, double *slope)
{
    double value = curve->slopes[0] * (x - curve->knots[0]), rate = curve->slopes[0];
    for (size_t k = 1; k < curve->n_knots && x > curve->knots[k - 1]; k++) {
        const double from = curve->knots[k - 1], to = curve->knots[k];
        const double change = curve->slopes[k] - curve->slopes[k - 1];
        value += change * ramp(x, from, to);
        rate += change * MIN((x - from) / (to - from), 1);
    }
    if (slope)
        *slope = rate;
    return value;
}

/* Half the second derivative between knot k and the next. */
static double half_curvature(const Curve *curve, size_t k)
{
    return k + 1 == curve->n_knots ? 0
                                   : (curve->slopes[k + 1] - curve->slopes[k]) /
                                         (2 * (curve->knots[k + 1] - curve->knots[k]));
}

double curve_undo(const Curve *curve, double value)
{
    size_t k = 0;
    while (k + 1 < curve->n_knots && curve_value(curve, curve->knots[k + 1], NULL) < value)
        k++;
    const double rise = value - curve_value(curve, curve->knots[k], NULL), slope = curve->slopes[k];
    if (rise <= 0 || k + 1 == curve->n_knots)
        return curve->knots[k] + rise / slope;
    const double slope_there = sqrt(slope * slope + 4 * half_curvature(curve, k) * rise);
    return curve->knots[k] + 2 * rise / (slope + slope_there);
}

bool curve_is_like(const Curve *a, const Curve *b)
{
    bool like = a->base == b->base && a->n_knots == b->n_knots && a->stiffness == b->stiffness;
    for (size_t k = 0; like && k < a->n_knots; k++)
        like = a->signs[k] == b->signs[k];
    return like && (a->n_knots < 2 || fabs(a->least_slope - b->least_slope) <= a->least_slope / 4);
}

void curve_scale(Curve *curve, double factor)
{
    curve->least_slope *= factor;
    for (size_t k = 0; k < curve->n_knots; k++)
        curve->slopes[k] *= factor;
}

static bool curve_turns(const Curve *curve)
{
    return curve->n_knots > 1 && curve->signs[0] != curve->signs[curve->n_knots - 1];
}

double curve_mean_slope(const Curve *curve)
{
    if (curve->n_knots < 2)
        return fabs(curve->slopes[0]);
    const size_t last = curve->n_knots - 1;
    double rise = 0;
    for (size_t k = 0; k < last; k++)
        rise += (fabs(curve->slopes[k]) + fabs(curve->slopes[k + 1])) / 2 *
                (curve->knots[k + 1] - curve->knots[k]);
    return rise / (curve->knots[last] - curve->knots[0]);
}

double curve_waviness(const Curve *curve)
{
    double up = 0, down = 0;
    for (size_t k = 1; k < curve->n_knots; k++) {
        const double change = curve->slopes[k] - curve->slopes[k - 1];
        *(change > 0 ? &up : &down) += fabs(change);
    }
    return MIN(up, down) > 0 ? MIN(up, down) / curve_mean_slope(curve) : 0;
}

void curve_limits(const Curve *curve, double *limits)
{
    for (size_t k = 0; k < curve->n_knots; k++)
        limits[k] = curve->signs[k] * curve->least_slope;
}

void curve_penalise(const Curve *curve, double bending, double shrinking, double *matrix,
                    size_t stride)
{
    const double cube = curve->span * curve->span * curve->span;
    for (size_t k = 0; k < curve->n_knots; k++) {
        double *diagonal = matrix + k * (stride + 1);
        *diagonal += shrinking * curve->variance / (double)curve->n_knots;
        if (k == 0)
            continue;
        /* The integral of the squared second derivative between two knots. */
        const double weight =
            bending * curve->stiffness * cube / (curve->knots[k] - curve->knots[k - 1]);
        *diagonal += weight;
        *(diagonal - stride - 1) += weight;
        *(diagonal - stride) -= weight;
        *(diagonal - 1) -= weight;
    }
}

static Expr *base_expr(Base base, const Expr *x)
{
    return base == BASE_PLAIN ? expr_ref(x)
                              : expr_call(base == BASE_ROOT ? "sqrt" : "log", expr_ref(x));
}

/* max(u - knot, 0)² */
static Expr *square_past(const Curve *curve, const Expr *x, size_t k)
{
    Expr *u = base_expr(curve->base, x);
    Expr *past = curve->knots[k] == 0 ? u : expr_add_multiple(u, -curve->knots[k], NULL);
    return expr_binary(EXPR_POWER, expr_new(EXPR_CALL, "max", (Expr *[]){past, expr_number(0)}, 2),
                       expr_number(2));
}

Expr *curve_part(const Curve *curve, const Expr *x, size_t index)
{
    if (index == 0)
        return base_expr(curve->base, x);
    return expr_binary(
        EXPR_MULTIPLY, expr_number(0.5 / (curve->knots[index] - curve->knots[index - 1])),
        expr_binary(EXPR_SUBTRACT, square_past(curve, x, index - 1), square_past(curve, x, index)));
}

Expr *curve_expr(const Curve *curve, const Expr *x, double offset, int digits)
{
    Expr *sum = expr_number(number_round(offset - curve->slopes[0] * curve->knots[0], digits));
    sum = expr_add_multiple(sum, number_round(curve->slopes[0], digits), base_expr(curve->base, x));
    for (size_t k = 0; k < curve->n_knots; k++) {
        const double weight = half_curvature(curve, k) - (k > 0 ? half_curvature(curve, k - 1) : 0);
        if (weight != 0)
            sum = expr_add_multiple(sum, number_round(weight, digits), square_past(curve, x, k));
    }
    return sum;
}

double curve_complexity(const Curve *curve)
{
    if (curve->n_knots == 0)
        return -1;
    if (curve->n_knots == 1)
        return curve->base != curve->usual_base;
    return 1 + 0.25 * (double)(curve->n_knots + (curve->base != curve->usual_base)) +
           curve_turns(curve) + 0.5 * curve->waviness;
}
