/* A Program from within: a list of Ops, each of which gives one value from the values of earlier
 * ones. A part that the expression repeats, such as a <let> written out, is listed once. */
#pragma once

#include "formula/expr.h"

#include <math.h>

typedef enum {
    OP_NUMBER,
    OP_SLOT,
    OP_LEVEL_VALUE, /* from a level's index to its value, in the table that starts at `index` */
    OP_SQUARE,
    OP_CUBE,
    OP_UNARY,
    OP_ONE_WAY, /* a lookup */
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_BINARY,
    OP_TWO_WAY,
    OP_CHOOSE,
} OpKind;

/* Where an operation may change its course. */
typedef enum {
    SHAPE_PLAIN,      /* nowhere */
    SHAPE_SMOOTH,     /* where an operand is 0 */
    SHAPE_BOUNDED,    /* at -1, 0 or 1, where its domain ends */
    SHAPE_POWER,      /* as a smooth one and, if the power is high, at -1 and 1 */
    SHAPE_WAVE,       /* at each quarter turn */
    SHAPE_CORNER,     /* abruptly, at 0 */
    SHAPE_STEPS,      /* abruptly, at whole numbers */
    SHAPE_ROUNDING,   /* abruptly, half way between them */
    SHAPE_COMPARISON, /* abruptly, where its two operands are equal */
    SHAPE_TABLE,      /* abruptly, at the corners of its lookup */
} OpShape;

typedef struct {
    OpKind kind;
    OpShape shape;
    guint index;
    guint args[3]; /* the Ops that give its operands */
    /* A sum under a root, which is 0 where only rounding would put it below. A guard such as a >= b
     * allows for rounding, and so must sqrt(a - b). */
    bool clamped;
    union {
        double number;
        size_t n_levels;
        Lookup *lookup; /* which the Program holds */
        double (*unary)(double);
        double (*binary)(double, double);
    };
} Op;

/* As function_cost counts it: a call of the maths library is dearer than arithmetic. */
static inline size_t op_cost(const Op *op)
{
    return op->kind == OP_UNARY || op->kind == OP_BINARY || op->shape == SHAPE_TABLE ? 8 : 1;
}

struct Program {
    GArray *ops;          /* Op */
    GArray *level_values; /* double */
    size_t n_slots;
};

static inline size_t op_count_args(const Op *op)
{
    return op->kind == OP_CHOOSE ? 3 : op->kind >= OP_ADD ? 2 : op->kind > OP_SLOT;
}

/* Of an operand's size: ten times what a comparison allows. */
#define ROUNDING_MARGIN 1e-13

static inline double op_sum(const Op *op, double a, double b)
{
    return op->clamped && a + b < 0 && -(a + b) < ROUNDING_MARGIN * fabs(a) ? 0 : a + b;
}

/* `held` has the values of the Ops before it. */
static inline double op_value(const Program *program, const Op *op, const double *held,
                              const double *slots)
{
    const double *a = held + op->args[0], *b = held + op->args[1];
    // NOLINTBEGIN(clang-analyzer-core.*): binding emits no operation before its operands
    switch (op->kind) {
    case OP_NUMBER:
        return op->number;
    case OP_SLOT:
        return slots[op->index];
    case OP_LEVEL_VALUE:
        return *a >= 0 && *a < (double)op->n_levels
                   ? g_array_index(program->level_values, double, op->index + (size_t)*a)
                   : NAN;
    case OP_SQUARE:
        return *a * *a;
    case OP_CUBE:
        return *a * (*a * *a);
    case OP_UNARY:
        return op->unary(*a);
    case OP_ONE_WAY:
        return lookup_at(op->lookup, *a, 0);
    case OP_ADD:
        return op_sum(op, *a, *b);
    case OP_SUBTRACT:
        return op_sum(op, *a, -*b);
    case OP_MULTIPLY:
        return *a * *b;
    case OP_DIVIDE:
        return *a / *b;
    case OP_BINARY:
        return op->binary(*a, *b);
    case OP_TWO_WAY:
        return lookup_at(op->lookup, *a, *b);
    default:
        return isnan(*a) ? NAN : *a != 0 ? *b : held[op->args[2]];
    }
    // NOLINTEND(clang-analyzer-core.*)
}

/* A FunctionBreaks, whose data is a Program. */
void program_breaks(const void *data, const FunctionLine *line, Breaks *breaks);
