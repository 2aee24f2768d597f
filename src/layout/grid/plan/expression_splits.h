/* The ways in which an expression of three inputs or more is a function of just two things. The
 * result, where it appears, stays in that outer function. */
#pragma once

#include "layout/common/trial_cases.h"

#include <math.h>

typedef struct {
    Expr *outer;    /* with a stand-in for each part */
    Expr *parts[2]; /* each has two inputs or more; the second is NULL if `input` takes its place */
    size_t input;
    bool is_extremum; /* `outer` goes by the greater or the lesser of the parts, which may have one
                        input */
} ExprSplit;

#define SPLIT_NO_INPUT G_MAXSIZE

/* The name of part 0 or 1 within `outer`. */
const char *split_stand_in(size_t which);

GArray *split_list_new(void);

/* Takes its Exprs, and keeps it if its parts are new, and hold inputs alone. */
void split_list_offer(GArray *splits, const Model *model, ExprSplit split);

Variables split_inputs(const Model *model, const Expr *expr);

/* Splits into one part and one input, which the part may use too. */
GArray *split_off_inputs(const FormCases *cases, const Expr *expr);

/* Splits that take a kink or a jump out of a panel: into one part alone, if the rest has conditions
 * on it, or into the two sides of a min or max. */
GArray *split_at_conditions(const FormCases *cases, const Expr *expr);

/* Splits into two parts. */
GArray *split_in_two(const FormCases *cases, const Expr *expr);

/* As a function of the inputs, the result and the two parts; or NULL. */
Function *split_bind(const Model *model, const Expr *outer);

/* `expr` with the stand-in for part 0 or 1 in place of each copy of `part`. */
Expr *split_replaced(const Expr *expr, const Expr *part, size_t which);

/* Whether it has a kink or a jump; and one along a line that no one of its names settles. */
bool split_has_condition(const Expr *expr);
bool split_has_joint_condition(const Expr *expr);
