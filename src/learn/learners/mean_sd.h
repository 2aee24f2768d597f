/* The mean and the standard deviation of some numbers. */
#pragma once

#include <math.h>
#include <stddef.h>

typedef struct {
    double mean, sd; /* NaN where the numbers are too few */
    double count;
} MeanAndSd;

/* A MeanAndSd in the making. It starts as zeros. */
typedef struct {
    double count, mean, squares;
} Moments;

/* Counts only a finite value. Welford's updates leave the deviation of a constant exactly zero. */
static inline void moments_add(Moments *moments, double value)
{
    if (!isfinite(value))
        return;
    const double step = value - moments->mean;
    moments->mean += step / ++moments->count;
    moments->squares += step * (value - moments->mean);
}

static inline MeanAndSd moments_spread(Moments moments)
{
    const double n = moments.count;
    return (MeanAndSd){n > 0 ? moments.mean : NAN, n > 1 ? sqrt(moments.squares / (n - 1)) : NAN,
                       n};
}

static inline MeanAndSd spread_of(const double *values, size_t count)
{
    Moments moments = {0};
    for (size_t i = 0; i < count; i++)
        moments_add(&moments, values[i]);
    return moments_spread(moments);
}
