/* Results on the way to the main one, each of which takes the place of a pivot or, if it follows
 * from one input, the back of that input's scale. */
#pragma once

#include "layout/parallel/plan_inputs.h"

/* Fails unless some order of steps ends on each such result. */
bool intermediate_results_check(const Model *model, GError **error);

/* Gives the chain its stops, and its inputs their stages. */
void intermediate_results_add(Chain *chain, const ChainTerm *terms, const Chart *chart);
