/* The tables of points for all the terms of a model, which share one allowance for error. */
#pragma once

#include "model/points.h"
#include "numeric/jumps.h"

/* The points of one term: a row for each value of its input, and a column for each combination of
 * the values of its partners. */
typedef struct {
    size_t n_axes; /* the input, then the partners */
    size_t inputs[1 + MOST_PARTNERS];
    GArray *values[1 + MOST_PARTNERS]; /* double */
    GArray *jumps[1 + MOST_PARTNERS];  /* Jump: each has a value on both sides */
    size_t n_rows, n_columns;
    double *points; /* [column × n_rows + row] */
} TermTable;

/* The value of one axis in this row and column. */
double term_table_value(const TermTable *table, size_t axis, size_t row, size_t column);

/* No total is asked to be closer than this many points. */
#define FINEST_SLACK 1e-7

/* By how many points a total within `totals` may be out. */
typedef struct {
    Range totals;
    double points;
} Slack;

/* Fills `tables`, one for each term, and `decimals` so that an interpolated total keeps within
 * every Slack. Gives the share of them that it can use up, which passes 1 only if the tables would
 * be too large. */
double term_tables_fill(TermTable *tables, int *decimals, const Model *model, const Points *points,
                        const GArray *slacks);

/* The greatest total that the tables can give. */
double term_tables_most(const TermTable *tables, size_t count);

/* The jump whose limit `value` is just past, or NULL. */
const Jump *term_table_jump(const TermTable *table, size_t axis, double value);

void term_table_clear(TermTable *table);
