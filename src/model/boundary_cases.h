/* The cases at which a model must be checked besides any sample: on, just either side of and well
 * within each side of every condition, those of requirements too, and narrow feature. */
#pragma once

#include "model/model.h"

/* Sets the model's `boundary_cases`, and each numeric input's `breaks`, from `function` of a case
 * or, if that is NULL, from the terms. A residual may stand in for the function: what depends on
 * the result is then passed over. Fails if there are too many breaks to find them all. */
bool boundary_cases_find(Model *model, const Function *function);
