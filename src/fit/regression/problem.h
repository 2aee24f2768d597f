/* What a regression is asked to fit. */
#pragma once

#include "fit/design/design.h"

typedef struct Estimator Estimator;

typedef struct {
    const Estimator *estimator;
    Design *design;
    Rows rows;
    /* For every row of the Dataset: the outcome on the scale of the sum, or the class. */
    const double *response;
    size_t n_classes; /* of a response in classes */
    Shape shape;      /* for shape_fit */
    Penalty penalty;
    double lambda;
    Penalty remedy; /* the one to advise if an estimate would be infinite */
    const Work *work;

    const double *start; /* the estimates of the same Design on like rows; may be NULL */
    bool rough;          /* only for prediction: fewer digits, and no covariance */
    bool one_step;       /* of Newton's method, from `start` or else from no slopes */
} Problem;

static inline bool problem_has_classes(const Problem *problem)
{
    return dataset_has_classes(problem->design->data);
}
