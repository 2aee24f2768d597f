/* A scale's parameter: a smooth rising map from its values to 0..1. One family, the logarithm of a
 * ratio of linear functions, holds the plain, logarithmic, reciprocal and logit graduations and
 * all those between them. */
#pragma once

#include "numeric/function.h"

typedef struct {
    Range range;
    /* With s the fraction of the way up the range, the parameter is
     * log((1 - s + s e^p) / (1 - s + s e^q)) / (p - q). */
    double p, q;
    /* Where the relation starts from an end as steeply as a root does, the fraction of the range
     * from that end is first raised to this power. It is 1 otherwise. */
    double root;
    bool root_at_max;
} ScaleParameter;

ScaleParameter parameter_plain(Range range);

/* The graduation that a reader expects: logarithmic over a decade or more, else plain. */
ScaleParameter parameter_usual(Range range);

/* The map that comes nearest to giving these parameters at these values. */
ScaleParameter parameter_through(ScaleParameter start, const double *values,
                                 const double *parameters, size_t count);

/* Beyond the range, it goes on in a straight line. */
double parameter_of(const ScaleParameter *map, double value);

/* For a parameter from 0 to 1. It is exact at both ends. */
double parameter_value(const ScaleParameter *map, double parameter);
