/* The way out for an equation that fits no one sheet. */
#pragma once

#include "chart/chart.h"
#include "spec/spec.h"

/* Adds to the refusal of `request` the first input that is found to give a set of sheets. It tries
 * them in `spec`, which it leaves as it was. */
void each_advice_add(GError *refusal, Spec *spec, ChartRequest request);
