/* A design formula or another chart, to be scored beside the learners.
 *
 *     NAME=EXPRESSION          any expression over the table's columns
 *     NAME=FILE or FILE        a chart file, whose inputs are the columns of the same names
 *
 * Clauses may follow, each after a semicolon. `a = C + 10` defines a name, or gives an input its
 * value; any other is a condition that bounds the baseline's range. */
#pragma once

#include "fit/study/study.h"
#include "learn/compared_model.h"
#include "learn/learners/chart_learner.h"

typedef struct {
    char *name;
    char *place; /* starts each message */
    /* Expr, over the columns: the expression or each input of the chart, and the conditions. */
    GPtrArray *values, *conditions;

    /* Of a chart file. */
    Spec *spec;
    Model *equation;
    Study *study;
    bool shares_table; /* so it is fitted again in each fold, or it would have seen the test rows */
    bool *defined;     /* for each input: a clause gives its value */

    /* Set by baseline_enter, for each of all_rows. */
    double *predicted;
    bool *in_range;
    Refit refit;
} Baseline;

/* `rival` describes the chart that it is to be compared with. */
Baseline *baseline_read(const char *text, const Spec *rival, const Work *work, Notes *notes,
                        GError **error);
void baseline_free(Baseline *baseline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Baseline, baseline_free)

/* NULL for an expression. */
const Model *baseline_model(const Baseline *baseline);

/* Adds the names of the columns that it reads. They are borrowed. */
void baseline_list_columns(const Baseline *baseline, GPtrArray *names);

/* Works out its predictions. The Entry borrows from the baseline. */
Entry *baseline_enter(Baseline *baseline, const Dataset *data, Notes *notes, GError **error);
