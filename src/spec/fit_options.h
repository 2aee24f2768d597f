/* How a model is fitted and validated: the attributes of <model>, and any <parameter>s. What was
 * not given is as in a Spec. */
#pragma once

#include "spec/located_text.h"

#include <glib.h>

typedef enum { SHAPE_GIVEN, SHAPE_AUTO, SHAPE_CURVES } Shape;
typedef enum { PENALTY_NONE, PENALTY_FIRTH, PENALTY_RIDGE } Penalty;

/* <parameter name="C" start="0.36"/>: a constant of the equation, which is fitted to the data. */
typedef struct {
    char *name;
    double start;
    char *place;
} SpecParameter;

typedef struct {
    SpecText formula;
    GPtrArray *parameters; /* SpecParameter: of a typed equation */
    char *family;
    GArray *cuts;  /* double, rising */
    GArray *times; /* double, rising: those that a censored outcome has a chance of lasting to */
    Shape shape;
    char *event;
    char *weights;  /* a column, or an expression of columns */
    GArray *bounds; /* double: the share of tests below each, in the author's order */
    Penalty penalty;
    double lambda;    /* of the ridge */
    bool independent; /* series="no": none are looked for, and standard errors are the usual ones */
    /* Validation: at most one of these. */
    size_t folds;
    char *fold_column;
    char *group_column; /* with `folds`: rows that share a value stay in one fold */
    double holdout;
    char *test_table;
    size_t bootstrap;
} FitOptions;
