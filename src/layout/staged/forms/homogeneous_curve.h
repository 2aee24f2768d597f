/* A scale before it has a place on the page: a point of the projective plane for each value.
 *
 * Three values belong together when their points are in line. Any projection keeps that true, which
 * is all the freedom that a layout has. */
#pragma once

#include "model/variable.h"
#include "numeric/homogeneous.h"

/* A linear map, by the images of the three axes. */
typedef struct {
    Triple axes[3];
} Projection;

static inline Triple projection_apply(const Projection *projection, Triple a)
{
    const Triple *axes = projection->axes;
    return triple_plus(triple_plus(triple_times(axes[0], a.x), axes[1], a.y), axes[2], a.w);
}

Projection projection_inverse(const Projection *projection);

enum { CURVE_MEASURES = 3 };

/* origin + the sum of measures[i](v) × along[i]. With no measures it is origin + v × along[0], as
 * on a pivot. */
typedef struct {
    Triple origin, along[CURVE_MEASURES];
    Function *measures[CURVE_MEASURES];
} HomogeneousCurve;

Triple homogeneous_at(const HomogeneousCurve *curve, double value);
HomogeneousCurve homogeneous_copy(const HomogeneousCurve *curve);
void homogeneous_clear(HomogeneousCurve *curve);

/* The same scale after a projection. It borrows the measures. */
HomogeneousCurve homogeneous_projected(const HomogeneousCurve *curve, const Projection *projection);

/* The value at which a line meets a pivot. */
static inline double homogeneous_meet(const HomogeneousCurve *pivot, Triple line)
{
    return -triple_dot(line, pivot->origin) / triple_dot(line, pivot->along[0]);
}
