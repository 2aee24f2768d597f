/* The ways in which a whole equation can be staged. It may be solved for any variable, and both
 * sides put under any power or logarithm, since the scale that stands alone can be graduated so. */
#pragma once

#include "layout/staged/forms/stages.h"

/* A form that misses by less, as a share of the result's scale, is true to the eye. */
#define UNSEEN_MISS 4e-4

typedef struct {
    GArray *items;         /* StagedForm: each checked on cases of its own, the best first */
    Variables inseparable; /* the inputs of a part that has no exact stages */
    bool too_long;         /* a form was left out for its number of steps */
} Forms;

Forms forms_find(const FormCases *cases);
void forms_clear(Forms *forms);
