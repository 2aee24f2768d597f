/* How far a worked value may be rounded for print: never to the other side of a limit. Each
 * function that takes `decimals` gives that many places, or as many more as it takes. */
#pragma once

#include "model/cases/case.h"

/* The name of the band that holds a value, or NULL. A value on a limit is in the band above it. */
const char *rounding_band(const Variable *variable, double value);

/* The limits are those of its bands and its range and, for a probability, 0, ½ and 1. */
int rounding_of_result(const Result *result, double value, int decimals);

/* Typed in as printed, the input must give a valid case with much the same results, in the same
 * bands and class. */
int rounding_of_input(const Model *model, const Case *worked, size_t input, int decimals);

/* The places that leave `digits` significant digits. */
int rounding_places(double value, int digits);

/* What the test gave, to six digits or more. */
double rounding_observed(const Model *model, const Case *worked);
