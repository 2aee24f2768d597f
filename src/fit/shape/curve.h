/* A curve of one value x: a quadratic spline in u, where u is x, its root or its logarithm.
 *
 * It is known by its slope at each knot. The slope changes evenly from knot to knot and is held
 * beyond them, so the curve is smooth, is straight in u outside the data, and turns only where two
 * neighbouring slopes differ in sign. With one knot it is u alone; with none it is left out. */
#pragma once

#include "fit/shape/curve_input.h"

enum { CURVE_MOST_KNOTS = 5 };

typedef struct {
    Base base, usual_base; /* its own, and its argument's */
    size_t n_knots;
    double knots[CURVE_MOST_KNOTS]; /* values of u, rising; the curve is 0 at the first */
    double slopes[CURVE_MOST_KNOTS];
    double span, variance; /* of u */

    /* What a fit must respect. */
    double stiffness;
    int signs[CURVE_MOST_KNOTS]; /* of the slopes; 0 leaves one free */
    double least_slope;          /* of those with a sign */

    double waviness; /* curve_waviness, when the curve was chosen */
} Curve;

/* Spreads round knots over the argument's values. False if it has no such curve. */
bool curve_init(Curve *curve, const CurveArgument *argument, Base base, size_t n_knots);

/* Turns values of x into those of u. */
void base_apply(Base base, double *values, size_t count);

/* The x of a value of u. */
double base_undo(Base base, double u);

/* What a unit of each slope adds to the curve at each `u`: n_knots columns of `count`. */
void curve_columns(const Curve *curve, const double *u, size_t count, double *columns);

/* Of a curve whose base is plain. `slope` may be NULL. */
double curve_value(const Curve *curve, double x, double *slope);

/* Its inverse, for one that rises. */
double curve_undo(const Curve *curve, double value);

/* Whether two curves of one argument differ in nothing that a refit would not mend. */
bool curve_is_like(const Curve *a, const Curve *b);

void curve_scale(Curve *curve, double factor);

/* The mean size of the slope between the outer knots. */
double curve_mean_slope(const Curve *curve);

/* How far the slope goes back and forth, in mean slopes: 0 for a curve that bends only one way. */
double curve_waviness(const Curve *curve);

/* The limit of each slope, as quadratic_minimise takes them. */
void curve_limits(const Curve *curve, double *limits);

/* Adds the penalty on the slopes to a square matrix with `stride` rows: `bending` times the
 * stiffness for its curvature, and `shrinking` times its variance. */
void curve_penalise(const Curve *curve, double bending, double shrinking, double *matrix,
                    size_t stride);

/* The curve is the sum of n_knots parts, less a constant. The first is u, times the first slope.
 * Each other is a ramp, times the change of slope from the knot before. */
Expr *curve_part(const Curve *curve, const Expr *x, size_t index);

/* offset + the curve, with like terms gathered and each number rounded to `digits`. */
Expr *curve_expr(const Curve *curve, const Expr *x, double offset, int digits);

/* What the curve costs a reader, as against a line in its usual base: its length in print, and the
 * care that a scale with a turn needs. */
double curve_complexity(const Curve *curve);
