/* The functions that may turn an expression into a sum, as a logarithm does a product. */
#pragma once

#include "model/model.h"

typedef enum {
    TRANSFORM_NONE,
    TRANSFORM_POWER,     /* (sign (v − a))^b, or its logarithm if b is 0 */
    TRANSFORM_LOG_LOG,   /* log(sign log v), for x^y */
    TRANSFORM_EXP,       /* exp(b (v − a)) */
    TRANSFORM_LOG_RATIO, /* log(sign (v − a)/(v − b)), as for a probability */
    TRANSFORM_ATAN,      /* atan((v − a)/b) */
} TransformKind;

typedef struct {
    TransformKind kind;
    double a, b;
    double sign; /* that which makes the argument of the power or the logarithm positive */
} Transform;

double transform_apply(const Transform *transform, double value);
double transform_undo(const Transform *transform, double sum);

/* For a FunctionScript: writes either as a function, whose argument is to follow. */
void transform_script(const Transform *transform, bool undo, Script *script);

static inline bool transform_is_log(const Transform *transform)
{
    return transform->kind == TRANSFORM_POWER && transform->a == 0 && transform->b == 0;
}

/* The first of the guesses are always none, the logarithm and the reciprocal. */
enum { PLAIN_TRANSFORMS = 3 };

/* The Transforms that are worth trying on `function`, of a case, with the simplest first. */
GArray *transform_guesses(const Model *model, const Function *function);
