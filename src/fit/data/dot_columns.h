/* The columns that the `.` of a formula stands for. */
#pragma once

#include "spec/spec.h"
#include "table/table.h"

/* What the author has said of a column. Those that are named are never left out. */
typedef enum {
    USE_UNNAMED,
    USE_NONE, /* it is taken out of the formula, or holds folds or groups */
    USE_OUTCOME,
    USE_IN_OUTCOME, /* the outcome is a function of it */
    USE_PLAIN,      /* it is a term as it stands */
    USE_FUNCTION,   /* only a function of it is */
} Use;

static inline bool use_is_outcome(Use use)
{
    return use == USE_OUTCOME || use == USE_IN_OUTCOME;
}

typedef struct {
    const FitOptions *model;
    bool intercept;
    Penalty remedy; /* for a column that separates two classes; PENALTY_NONE if that is no fault */
} DotRequest;

/* `uses` has one for each column. Turns each USE_UNNAMED into USE_PLAIN or USE_NONE, and lists the
 * latter, with their reasons, in one note. Fails if no input is left, or on all the faults of the
 * columns that are.  */
bool dot_choose(const Table *table, DotRequest request, Use *uses, Notes *notes, GError **error);
