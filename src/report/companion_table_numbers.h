/* The numbers of the companion tables, exactly as they are printed.
 *
 * Someone who interpolates linearly in every table gets the model's result to within
 * COMPANION_TOLERANCE of its range. The steps and the decimals are the coarsest that promise this.
 */
#pragma once

#include "base/notes.h"
#include "report/points_tables.h"

#define COMPANION_TOLERANCE 0.005

/* Enough to print any value of an input, or any total, in full. */
enum { COMPANION_DIGITS = 12 };

typedef struct {
    double total, value;
    int decimals; /* of the value */
} ResultRow;

typedef struct {
    GArray *rows;              /* ResultRow, by rising total */
    bool cut_below, cut_above; /* totals can pass that end, and leave the result's range */
    double error;              /* the most by which the tables can miss, in the result's units */
    /* Of a rounded result with few steps: each has two rows, at its first and last totals, and
     * `error` is in points. */
    bool in_steps;
    int decimals; /* of those totals */
} ResultTable;

/* A class of a rating, or a band of the main result, as a stretch of totals. */
typedef struct {
    const char *name;
    Range totals;
} NamedTotals;

typedef struct {
    const Model *model;
    int decimals;         /* of points */
    double most;          /* the greatest total, rounded up to those */
    TermTable *terms;     /* one for each of the model's */
    ResultTable *results; /* likewise */
    GArray *classes;      /* NamedTotals: those that can be reached, by rising total */
    GArray *bands;        /* likewise */
} Companion;

/* The model must be additive. */
Companion *companion_new(const Model *model, Notes *notes);
void companion_free(Companion *companion);
