#include "layout/curved/curve_constraints.h"

#include "layout/curved/curved_tuning.h"
#include "layout/curved/shape_penalties.h"

static SplineBasis station_basis(const Curves *curves, size_t scale, size_t control)
{
    return curves_basis(curves, scale, curves_station(curves, scale, control), 0);
}

/* Adds by_a · a + by_b · b - wanted, for two points in rising order of their controls. */
static void add_pair(Residuals *residuals, const Curves *curves, const SplineBasis *a, Point by_a,
                     const SplineBasis *b, Point by_b, double wanted)
{
    Residual *residual =
        residuals_add(residuals, point_dot(curves_sum(curves, a), by_a) +
                                     point_dot(curves_sum(curves, b), by_b) - wanted);
    residual_depends(residual, a, by_a);
    residual_depends(residual, b, by_b);
}

static void add_straightness(const Curves *curves, size_t scale, double weight,
                             Residuals *residuals)
{
    const size_t last = curves->count[scale] - 1;
    const SplineBasis ends[] = {station_basis(curves, scale, 0),
                                station_basis(curves, scale, last)};
    const Point from = curves_sum(curves, &ends[0]), to = curves_sum(curves, &ends[1]);
    const Point along = point_towards(from, to), across = {-weight * along.y, weight * along.x};
    for (size_t i = 1; i < last; i++) {
        const SplineBasis basis = station_basis(curves, scale, i);
        const Point offset = point_minus(curves_sum(curves, &basis), from);
        const double share = point_dot(offset, along) / (point_distance(from, to) + 1e-9);
        Residual *residual = residuals_add(residuals, point_dot(offset, across));
        residual_depends(residual, &ends[0], point_scaled(across, share - 1));
        residual_depends(residual, &basis, across);
        residual_depends(residual, &ends[1], point_scaled(across, -share));
    }
}

static void add_uprightness(const Curves *curves, size_t scale, double weight, Residuals *residuals)
{
    const SplineBasis first = station_basis(curves, scale, 0),
                      last = station_basis(curves, scale, curves->count[scale] - 1);
    add_pair(residuals, curves, &first, (Point){-weight, 0}, &last, (Point){weight, 0}, 0);
}

static void add_mirroring(const Curves *curves, double weight, Residuals *residuals)
{
    const Point x = {weight, 0}, y = {0, weight};
    const double width = weight * box_width(CURVED_FRAME);
    for (size_t i = 0; i < curves->count[0]; i++) {
        const SplineBasis a = station_basis(curves, 0, i), b = station_basis(curves, 1, i),
                          middle = station_basis(curves, CURVED_RESULT, i);
        add_pair(residuals, curves, &a, x, &b, x, width);
        add_pair(residuals, curves, &a, y, &b, point_scaled(y, -1), 0);
        add_pair(residuals, curves, &middle, x, &middle, x, width);
    }
}

void constraints_add_shapes(const Curves *curves, double tolerance, Residuals *residuals)
{
    const double weight = tuning.hold / tolerance;
    if (curves->holds.mirrored)
        add_mirroring(curves, weight, residuals);
    for (size_t scale = 0; scale < CURVED_SCALES; scale++) {
        if (curves->holds.upright[scale])
            add_uprightness(curves, scale, weight, residuals);
        if (curves->holds.straight[scale])
            add_straightness(curves, scale, weight, residuals);
        else if (curves->holds.upright[scale])
            add_straightness(curves, scale, tuning.bow / sqrt((double)curves->count[scale]),
                             residuals);
    }
}

void constraints_add_pins(const Curves *curves, double tolerance, Residuals *residuals)
{
    const CurvePins *pins = &curves->holds.pins;
    const double weight = fmin(tuning.hold / tolerance, tuning.most_pin);
    if (!curve_pins_placed(pins) && !curve_pins_directed(pins))
        return;
    for (size_t scale = 0; scale < CURVED_SCALES; scale++) {
        const SplineBasis first = station_basis(curves, scale, 0),
                          last = station_basis(curves, scale, curves->count[scale] - 1);
        const Point x = {weight / 2, 0}, y = {0, weight * pins->senses[scale]};
        if (pins->placed[scale])
            add_pair(residuals, curves, &first, x, &last, x,
                     weight * pins->places[scale] * box_width(CURVED_FRAME));
        const double rise = curves_sum(curves, &first).y - curves_sum(curves, &last).y;
        if (pins->senses[scale] && pins->senses[scale] * rise < tuning.least_rise)
            add_pair(residuals, curves, &first, y, &last, point_scaled(y, -1),
                     weight * tuning.least_rise);
        if (scale == CURVED_RESULT && !pins->senses[scale] && rise < 0)
            residuals_add(residuals, tuning.falling_result);
    }
}
