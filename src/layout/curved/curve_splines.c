#include "layout/curved/curve_splines.h"

#include <lapacke.h>

enum { DEGREE = BASIS_WIDTH - 1, MOST_PER_SCALE = MOST_PIECES + DEGREE };

G_STATIC_ASSERT((int)CURVED_MOST_LEVELS <= (int)MOST_PER_SCALE);

Curves curves_new(const Relation *relation, size_t pieces)
{
    Curves curves = {.holds.pins = relation->pins};
    for (size_t scale = 0; scale < CURVED_SCALES; scale++) {
        const bool discrete = curves.discrete[scale] = relation->discrete[scale];
        curves.first[scale] = curves.total;
        curves.count[scale] = discrete ? (size_t)relation->ranges[scale].max + 1 : pieces + DEGREE;
        curves.total += curves.count[scale];
    }
    return curves;
}

/* The knots are even, and repeated at the ends so that a scale ends on a control point. */
static double knot(size_t index, size_t pieces)
{
    return (double)(CLAMP(index, DEGREE, pieces + DEGREE) - DEGREE) / (double)pieces;
}

double curves_station(const Curves *curves, size_t scale, size_t control)
{
    if (curves->discrete[scale])
        return (double)control;
    const size_t pieces = curves->count[scale] - DEGREE;
    return (knot(control + 1, pieces) + knot(control + 2, pieces) + knot(control + 3, pieces)) / 3;
}

/* The Cox-de Boor recurrence, whose last rounds differentiate. */
static SplineBasis spline_basis(size_t pieces, double t, unsigned derivative)
{
    SplineBasis basis = {MIN((size_t)(t * (double)pieces), pieces - 1), {1}};
    for (size_t degree = 1; degree <= DEGREE; degree++) {
        const bool differentiate = degree + derivative > DEGREE;
        double carried = 0;
        for (size_t i = 0; i < degree; i++) {
            const double high = knot(basis.first + DEGREE + 1 + i, pieces);
            const double low = knot(basis.first + DEGREE + 1 + i - degree, pieces);
            const double share = basis.weights[i] / (high - low);
            basis.weights[i] = carried + share * (differentiate ? -(double)degree : high - t);
            carried = share * (differentiate ? (double)degree : t - low);
        }
        basis.weights[degree] = carried;
    }
    return basis;
}

SplineBasis curves_basis(const Curves *curves, size_t scale, double t, unsigned derivative)
{
    if (curves->discrete[scale])
        return (SplineBasis){curves->first[scale] + (size_t)t, {1}};
    const size_t pieces = curves->count[scale] - DEGREE;
    const double within = CLAMP(t, 0, 1);
    SplineBasis basis = spline_basis(pieces, within, derivative);
    if (t != within && derivative == 0) {
        const SplineBasis tangent = spline_basis(pieces, within, 1);
        for (size_t i = 0; i < BASIS_WIDTH; i++)
            basis.weights[i] += (t - within) * tangent.weights[i];
    }
    basis.first += curves->first[scale];
    return basis;
}

Point curves_at(const Curves *curves, size_t scale, double t)
{
    const SplineBasis basis = curves_basis(curves, scale, t, 0);
    return curves_sum(curves, &basis);
}

Point curves_tangent(const Curves *curves, size_t scale, double t)
{
    const SplineBasis basis = curves_basis(curves, scale, t, 1);
    return curves_sum(curves, &basis);
}

/* Makes a scale of `curves` meet that of `model` at its own stations. */
static void interpolate(Curves *curves, const Curves *model, size_t scale)
{
    const size_t count = curves->count[scale], first = curves->first[scale];
    double matrix[MOST_PER_SCALE][MOST_PER_SCALE + DEGREE] = {0}, points[MOST_PER_SCALE][2];
    lapack_int pivots[MOST_PER_SCALE];
    for (size_t i = 0; i < count; i++) {
        const double t = curves_station(curves, scale, i);
        const SplineBasis basis = curves_basis(curves, scale, t, 0);
        for (size_t j = 0; j < BASIS_WIDTH; j++)
            matrix[i][basis.first - first + j] = basis.weights[j];
        const Point point = curves_at(model, scale, t);
        points[i][0] = point.x, points[i][1] = point.y;
    }
    LAPACKE_dgesv(LAPACK_ROW_MAJOR, (lapack_int)count, 2, *matrix, G_N_ELEMENTS(*matrix), pivots,
                  *points, 2);
    for (size_t i = 0; i < count; i++)
        curves->controls[first + i] = (Point){points[i][0], points[i][1]};
}

Curves curves_divided(const Curves *curves, const Relation *relation, size_t pieces)
{
    Curves divided = curves_new(relation, pieces);
    divided.holds = curves->holds;
    for (size_t scale = 0; scale < CURVED_SCALES; scale++)
        interpolate(&divided, curves, scale);
    return divided;
}

void curves_stretch(Curves *curves, Box from, Box to)
{
    for (size_t i = 0; i < curves->total; i++) {
        Point *point = &curves->controls[i];
        point->x = to.left + (point->x - from.left) / box_width(from) * box_width(to);
        point->y = to.top + (point->y - from.top) / box_height(from) * box_height(to);
    }
}
