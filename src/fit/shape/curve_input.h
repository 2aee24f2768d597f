/* What a curve may be a function of: a plain numeric input, or the ratio of two. */
#pragma once

#include "fit/design/design.h"
#include "fit/design/matrix_statistics.h"

enum { ARGUMENT_QUANTILES = 41 };

typedef enum { BASE_PLAIN, BASE_ROOT, BASE_LOG, N_BASES } Base;

typedef struct {
    bool is_ratio;            /* of two inputs; else it is the first alone */
    size_t inputs[2];         /* among the Dataset's features */
    const double *columns[2]; /* for every row of the Dataset */
    int direction;            /* 1 if the sum must rise with it, -1 if fall, else 0 */
    Base usual_base; /* that of the model which the search starts from; another has a price */
    Range reach;     /* holds every value that a curve may be asked for */

    /* Of the rows that were measured, at even steps from the least to the greatest. */
    double quantiles[ARGUMENT_QUANTILES];
    /* The same without the outermost rows, so that a few strays do not set a curve's slope, and
     * counting each different value once. */
    double knot_places[ARGUMENT_QUANTILES];
    size_t n_different;
} CurveArgument;

int feature_direction(const Dataset *data, size_t input);

/* A feature, with the range and the effect that its author gave. */
CurveArgument argument_of_feature(const Dataset *data, size_t input, Rows rows);

/* Any column, which must rise with the sum. */
CurveArgument argument_of_column(const double *column, Rows rows);

/* a/b. False if it has no value somewhere, is nearly a copy of either, or no curve of it could keep
 * the effects of both. */
bool argument_combine(CurveArgument *argument, const CurveArgument *a, const CurveArgument *b,
                      Rows rows);

/* Its values for `count` of `rows` from the one at `first`. */
void argument_fill(const CurveArgument *argument, Rows rows, size_t first, size_t count,
                   double *values);

/* In the names of the features. */
Expr *argument_expr(const CurveArgument *argument, const Dataset *data);

/* What a/b gives when either runs over its whole reach, and the other over
 * the middle half of its rows. */
Range argument_usual_range(const CurveArgument *a, const CurveArgument *b);

static inline bool argument_uses(const CurveArgument *argument, size_t input)
{
    return argument->inputs[0] == input || (argument->is_ratio && argument->inputs[1] == input);
}
