/* A quantity that straightedges can work out, as a tree. The order within a sum or a product is
 * still open. Quantities are immutable once they have their children, and counted. */
#pragma once

#include "layout/common/sums_and_products.h"
#include "layout/staged/forms/homogeneous_curve.h"

typedef enum {
    QUANTITY_MEASURE, /* a function of one variable, for a straight scale */
    QUANTITY_CURVE,   /* a variable's own curve, within a QUANTITY_STEP */
    QUANTITY_SUM,
    QUANTITY_PRODUCT,
    /* The line through its two children meets the line of points (1, v, 0) at its value. A child
     * that is not a curve lies at (0, v, 1). */
    QUANTITY_STEP,
} QuantityKind;

/* (a v + b)/(c v + d): a change of graduation that costs no step, since a projection can make it.
 */
typedef struct {
    double a, b, c, d;
} Mobius;

#define MOBIUS_RECIPROCAL ((Mobius){0, 1, 1, 0})

static inline Mobius mobius_affine(double factor, double offset)
{
    return (Mobius){factor, offset, 0, 1};
}

static inline double mobius_apply(Mobius map, double value)
{
    return (map.a * value + map.b) / (map.c * value + map.d);
}

typedef struct {
    QuantityKind kind;
    size_t variable;        /* of a measure or a curve */
    HomogeneousCurve curve; /* of a curve; a measure has just its first function */
    GPtrArray *children;    /* Quantity */
    Mobius outer;           /* applied last */
    size_t n_scales;        /* of variables, in the whole tree */
    size_t n_fitted;        /* steps that only approximate the equation */
    size_t n_results;       /* scales of the result */
} Quantity;

/* These take over the functions and the Quantities that they are given, and pass on a NULL. */

Quantity *quantity_measure(const Model *model, size_t variable, Function *measure);
Quantity *quantity_curve(const Model *model, size_t variable, HomogeneousCurve curve);
Quantity *quantity_joined(QuantityKind kind, Quantity *first, Quantity *second);
Quantity *quantity_then(Quantity *quantity, Mobius outer);

/* The one that makes the simpler chart; the first, if they are alike. */
Quantity *quantity_simpler(Quantity *first, Quantity *second);

Quantity *quantity_ref(const Quantity *quantity);
void quantity_unref(Quantity *quantity);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Quantity, quantity_unref)

static inline const Quantity *quantity_child(const Quantity *quantity, size_t index)
{
    return quantity->children->pdata[index];
}

/* About the number of scales. */
double quantity_cost(const Quantity *quantity);

double quantity_value(const Quantity *quantity, const double *values);
