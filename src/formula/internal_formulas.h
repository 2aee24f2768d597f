/* Formulas of nomo's own, in the language of equations. Unlike C, they can be written out for the
 * web page, so a fit gives its links, bounds and intervals this way:
 *
 *     formula_function("x", "t = to_sum(x); exp(a*t)",
 *                      GIVEN({"a", .number = slope}, {"to_sum", .function = link}));
 *
 * The lines are worked out in turn, and those without a name are the outputs. A given function that
 * is called with no arguments takes those of the whole. */
#pragma once

#include "numeric/function.h"

typedef struct {
    const char *name;
    double number;
    Function *function; /* in place of the number; a reference to it is kept */
} Given;

#define GIVEN(...) ((const Given[]){__VA_ARGS__, {0}})

typedef struct Worksheet Worksheet;

/* Its arguments are the values of a case, which only given functions can read. */
Worksheet *worksheet_new(size_t n_args, const char *lines, const Given *given);
void worksheet_free(Worksheet *sheet);

void worksheet_run(const Worksheet *sheet, const double *args, double *outputs);

/* A FunctionScript, whose data is a Worksheet. It gives the list of the outputs. */
void worksheet_script(const void *data, Script *script);

/* The one output of `lines`. `args` are names, parted by spaces. `given` may be NULL. */
Function *formula_function(const char *args, const char *lines, const Given *given);
