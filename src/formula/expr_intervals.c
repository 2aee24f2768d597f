/* Interval arithmetic. Every function is monotone between the values at which it changes course, so
 * its values at those and at the ends of an interval hold its least and greatest. */
#include "formula/expr_bytecode.h"

#include <math.h>

enum { MOST_CORNERS = 8 };

#define FURTHEST_TURN 1e3
#define EVERYTHING ((Range){-INFINITY, INFINITY})

static Range with_value(Range range, double value)
{
    return isnan(value) ? range : range_including(range, value);
}

/* The values within `range` at which to try an operation whose other operand lies in `other`. */
static size_t list_corners(const Op *op, Range range, Range other, double corners[MOST_CORNERS])
{
    size_t count = 0;
    corners[count++] = range.min;
    if (range.max > range.min)
        corners[count++] = range.max;
    const double turn = ceil(range.min / G_PI_2);
    for (int i = 0; i < 4; i++) {
        const double corner = op->shape == SHAPE_WAVE         ? (turn + i) * G_PI_2
                              : op->shape == SHAPE_COMPARISON ? (i == 0 ? other.min : NAN)
                              : op->shape == SHAPE_BOUNDED    ? i - 1.0
                                                              : (i == 0 ? 0 : NAN);
        if (corner > range.min && corner < range.max)
            corners[count++] = corner;
    }
    /* A power or an angle may leap at zero, and a logarithm as its base passes 1. */
    if (op->kind != OP_BINARY)
        return count;
    if (range.min < 0 && range.max >= 0)
        corners[count++] = -0.0;
    for (int side = -1; side <= 1 && op->shape == SHAPE_SMOOTH; side++)
        if (range_holds(range, nextafter(1, 1 + side)))
            corners[count++] = nextafter(1, 1 + side);
    return count;
}

static double apply(const Op *op, double a, double b)
{
    switch (op->kind) {
    case OP_SQUARE:
        return b * b;
    case OP_CUBE:
        return b * b * b;
    case OP_UNARY:
        return op->unary(b);
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
        return a / b;
    default:
        return op->binary(a, b);
    }
}

/* An operation with one operand takes it from `b`. */
static Range bounds_of(const Op *op, Range a, Range b)
{
    if (a.min > a.max || b.min > b.max)
        return RANGE_EMPTY;
    if (op->kind == OP_ONE_WAY)
        return lookup_bounds(op->lookup, b, (Range){0});
    if (op->kind == OP_TWO_WAY)
        return lookup_bounds(op->lookup, a, b);
    if (op->kind == OP_ADD)
        return (Range){a.min + b.min, a.max + b.max};
    if (op->kind == OP_SUBTRACT)
        return (Range){a.min - b.max, a.max - b.min};
    if (op->kind == OP_DIVIDE && b.min == 0 && b.max > 0)
        b.min = 0; /* and not −0, since it is neared from above */
    else if (op->kind == OP_DIVIDE && range_holds(b, 0))
        return EVERYTHING;
    if (op->shape == SHAPE_POWER && op->kind == OP_BINARY && a.min < 0 && b.min < b.max)
        return EVERYTHING; /* the sign changes from one whole power to the next */
    /* Far out, and at an infinity, the quarter turns cannot be told apart. */
    if (op->shape == SHAPE_WAVE && b.min < b.max && MAX(-b.min, b.max) > FURTHEST_TURN)
        b = (Range){-G_PI, G_PI};
    double lefts[MOST_CORNERS], rights[MOST_CORNERS];
    const size_t n_left = list_corners(op, a, b, lefts), n_right = list_corners(op, b, a, rights);
    Range bounds = RANGE_EMPTY;
    for (size_t i = 0; i < n_left; i++)
        for (size_t j = 0; j < n_right; j++)
            bounds = with_value(bounds, apply(op, lefts[i], rights[j]));
    /* A pole of the tangent and its kin, which rounding has left on one side. */
    return op->shape == SHAPE_WAVE && MAX(-bounds.min, bounds.max) > 1e12 ? EVERYTHING : bounds;
}

static Range level_bounds(const Program *program, const Op *op, Range levels)
{
    Range bounds = RANGE_EMPTY;
    for (size_t i = (size_t)levels.min; i <= (size_t)levels.max && i < op->n_levels; i++)
        bounds = with_value(bounds, g_array_index(program->level_values, double, op->index + i));
    return bounds;
}

Range program_bounds(const Program *program, const Range *box)
{
    Range *held = g_newa0(Range, program->ops->len);
    for (size_t i = 0; i < program->ops->len; i++) {
        const Op *op = &g_array_index(program->ops, Op, i);
        const Range a = held[op->args[0]], b = held[op->args[1]];
        if (op->kind <= OP_SLOT)
            held[i] = op->kind == OP_SLOT ? box[op->index] : (Range){op->number, op->number};
        else if (op->kind == OP_LEVEL_VALUE)
            held[i] = level_bounds(program, op, a);
        else if (op->kind == OP_CHOOSE)
            held[i] = range_union(a.min < 0 || a.max > 0 ? b : RANGE_EMPTY,
                                  range_holds(a, 0) ? held[op->args[2]] : RANGE_EMPTY);
        else
            held[i] = op->kind >= OP_ADD ? bounds_of(op, a, b) : bounds_of(op, (Range){0}, a);
    }
    return held[program->ops->len - 1];
}
