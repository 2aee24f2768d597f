/* The three scales as cubic B-splines of their parameters. A discrete scale is a point for each
 * level. */
#pragma once

#include "layout/curved/relation.h"
#include "page/geometry.h"

enum {
    BASIS_WIDTH = 4,
    MOST_PIECES = 32,
    MOST_CONTROLS = CURVED_SCALES * (MOST_PIECES + BASIS_WIDTH - 1),
};

/* What a fit must keep to. */
typedef struct {
    bool upright[CURVED_SCALES]; /* one end is right above the other */
    bool straight[CURVED_SCALES];
    bool mirrored; /* each input is the other's image in the result */
    CurvePins pins;
} Holds;

typedef struct {
    Holds holds;
    size_t first[CURVED_SCALES], count[CURVED_SCALES], total; /* of `controls` */
    bool discrete[CURVED_SCALES];
    Point controls[MOST_CONTROLS];
} Curves;

/* A point of a scale, or a derivative there, as a weighted sum of neighbouring control points. */
typedef struct {
    size_t first;
    double weights[BASIS_WIDTH];
} SplineBasis;

/* Each continuous scale has `pieces` equal pieces. Every point is at the origin. */
Curves curves_new(const Relation *relation, size_t pieces);

/* The same curves in another number of pieces. */
Curves curves_divided(const Curves *curves, const Relation *relation, size_t pieces);

/* The parameter at which a scale's control point has most effect. */
double curves_station(const Curves *curves, size_t scale, size_t control);

/* Beyond 0..1 a scale goes on along its tangent. Only a continuous scale has derivatives. */
SplineBasis curves_basis(const Curves *curves, size_t scale, double t, unsigned derivative);

static inline Point curves_sum(const Curves *curves, const SplineBasis *basis)
{
    Point sum = {0, 0};
    for (size_t i = 0; i < BASIS_WIDTH; i++)
        sum = point_moved(sum, curves->controls[basis->first + i], basis->weights[i]);
    return sum;
}

Point curves_at(const Curves *curves, size_t scale, double t);
Point curves_tangent(const Curves *curves, size_t scale, double t);

/* Stretches and moves them so that `from` becomes `to`. Straight lines stay straight. */
void curves_stretch(Curves *curves, Box from, Box to);
