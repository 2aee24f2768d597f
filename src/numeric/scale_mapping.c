#include "numeric/scale_mapping.h"

#include "numeric/arithmetic.h"

#include <math.h>

/* The family's formula is 0/0 at p = q, and as good as its limit this near to it. */
#define LEAST_SPREAD 0.01
#define MOST_EXPONENT 40.0

enum { MOST_SWEEPS = 60 };

ScaleParameter parameter_plain(Range range)
{
    return (ScaleParameter){range, LEAST_SPREAD / 2, -LEAST_SPREAD / 2, 1, false};
}

ScaleParameter parameter_usual(Range range)
{
    if (range.min > 0 && range.max >= 10 * range.min)
        return (ScaleParameter){range, fmin(log(range.max / range.min), MOST_EXPONENT), 0, 1,
                                false};
    if (range.max < 0 && range.min <= 10 * range.max)
        return (ScaleParameter){range, 0, fmax(log(range.max / range.min), -MOST_EXPONENT), 1,
                                false};
    return parameter_plain(range);
}

/* `s` and `rest` are the fractions of the range below and above a value. */
static void raise_fraction(const ScaleParameter *map, double power, double *s, double *rest)
{
    if (power == 1)
        return;
    double *near = map->root_at_max ? rest : s, *far = map->root_at_max ? s : rest;
    *near = pow(*near, power);
    *far = 1 - *near;
}

double parameter_of(const ScaleParameter *map, double value)
{
    const double span = range_span(map->range), spread = map->p - map->q;
    double s = (value - map->range.min) / span, rest = (map->range.max - value) / span;
    if (s < 0)
        return s * (exp(map->p) - exp(map->q)) / spread;
    if (rest < 0)
        return 1 - rest * (exp(-map->q) - exp(-map->p)) / spread;
    raise_fraction(map, map->root, &s, &rest);
    return log((rest + s * exp(map->p)) / (rest + s * exp(map->q))) / spread;
}

double parameter_value(const ScaleParameter *map, double parameter)
{
    const double spread = map->p - map->q;
    const double below = expm1(parameter * spread);
    const double above = -exp(map->p) * expm1((parameter - 1) * spread);
    double s = below / (above + below), rest = above / (above + below);
    raise_fraction(map, 1 / map->root, &s, &rest);
    const double value = rest * map->range.min + s * map->range.max;
    return CLAMP(value, map->range.min, map->range.max);
}

static double misfit(const ScaleParameter *map, const double *values, const double *parameters,
                     size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += square(parameter_of(map, values[i]) - parameters[i]);
    return sum;
}

/* Moves p and q, within the family's limits. */
static ScaleParameter moved(ScaleParameter map, double by_p, double by_q)
{
    const double mean = CLAMP((map.p + by_p + map.q + by_q) / 2, -MOST_EXPONENT, MOST_EXPONENT);
    const double spread = CLAMP(map.p + by_p - map.q - by_q, LEAST_SPREAD, 2 * MOST_EXPONENT);
    map.p = mean + spread / 2;
    map.q = mean - spread / 2;
    return map;
}

/* A compass search: the best of eight neighbours, with a step that halves when none is better. */
ScaleParameter parameter_through(ScaleParameter start, const double *values,
                                 const double *parameters, size_t count)
{
    ScaleParameter best = start;
    double least = misfit(&best, values, parameters, count), step = 1;
    for (int sweep = 0; sweep < MOST_SWEEPS && step > 0.005; sweep++) {
        const ScaleParameter centre = best;
        const double before = least;
        for (int p = -1; p <= 1; p++)
            for (int q = -1; q <= 1; q++) {
                const ScaleParameter trial = moved(centre, p * step, q * step);
                const double off = misfit(&trial, values, parameters, count);
                if (off < least)
                    best = trial, least = off;
            }
        step *= least < (1 - 1e-9) * before ? 1 : 0.5;
    }
    return best;
}
