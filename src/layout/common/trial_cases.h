/* Cases on which to try a guess at an equation's structure, or a finished chart.
 *
 * Here the result is one more variable, numbered after the inputs. */
#pragma once

#include "model/model.h"
#include "numeric/scale_mapping.h"

enum { MOST_STAGES = 12, MOST_VARIABLES = MOST_STAGES + 2 };

/* A bit for each variable. */
typedef unsigned Variables;

static inline size_t variables_count(Variables set)
{
    return (size_t)__builtin_popcount(set);
}

static inline size_t variables_first(Variables set)
{
    return (size_t)__builtin_ctz(set);
}

/* The value at the fraction `t` along a variable, graduated as a reader would expect; or a level.
 */
double variable_probe(const Variable *variable, double t);

/* The graduation in which errors of the result are weighed: even, or leaning towards a logarithm if
 * it spans a decade, so that neither the absolute nor the relative error is left to grow. */
ScaleParameter result_parameter(const Model *model);

/* The result that lies RESULT_NUDGE further along that graduation, towards its middle. */
#define RESULT_NUDGE 1e-3
double result_nudged(const ScaleParameter *parameter, double value);

typedef struct {
    double values[MOST_VARIABLES]; /* the result is NaN beyond its range */
    int beyond;                    /* 1 above that range, -1 below it, else 0 */
} FormCase;

typedef struct {
    const Model *model;
    FormCase *items; /* all meet the requirements */
    size_t count, n_within;
} FormCases;

/* Corners, faces and inner points of the inputs' box: `count`, and more where few of them give a
 * result. Another `series` gives other cases. */
FormCases *form_cases_new(const Model *model, size_t series, size_t count);
void form_cases_free(FormCases *cases);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FormCases, form_cases_free)

/* The finite values that a function of the variables takes. */
Range form_cases_range(const FormCases *cases, const Function *function);

/* A function of the variables, along one of them, with the rest as in `case`. */
Function *form_case_slice(const FormCase *sample, Function *function, size_t variable);
