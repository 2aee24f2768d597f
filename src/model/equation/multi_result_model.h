/* One Model with the results of several, each of which is an equation by itself. */
#pragma once

#include "model/model.h"
#include "spec/spec.h"

/* `parts` are in the author's order, and the last gives the main result. If that has every input of
 * `spec` and no other, the Model has its terms and its formula; otherwise it has an obstacle. It
 * has no equations or requirements yet. */
Model *joined_model_new(GPtrArray *parts, const Spec *spec);

/* Adds a requirement, which may name any input, result or let. Unless it is already `in_a_part`, it
 * is printed with the last. */
bool joined_model_require(Model *model, const Spec *spec, const Expr *typed, const GPtrArray *lets,
                          bool in_a_part, GError **error);

/* Has a part print a requirement that names more than it has. Only the whole can test that. */
void part_print_requirement(Model *part, const Expr *condition);
