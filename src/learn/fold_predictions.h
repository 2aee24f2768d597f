/* Predictions for rows of a Dataset, gathered over the folds. */
#pragma once

#include "fit/metrics.h"

typedef struct {
    const Dataset *data;
    GArray *rows;      /* size_t */
    GArray *predicted; /* double, as metrics.h takes them */
} Answers;

Answers *answers_new(const Dataset *data);
void answers_free(Answers *answers);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Answers, answers_free)

/* Passes over each row whose prediction is not finite, or for which `wanted` is false. `wanted`
 * has a flag for each row of the Dataset, and may be NULL. */
void answers_add(Answers *answers, Rows rows, const double *predicted, const bool *wanted);
void answers_add_all(Answers *answers, const Answers *other, const bool *wanted);

static inline Rows answers_rows(const Answers *answers)
{
    return (Rows){(const size_t *)answers->rows->data, answers->rows->len};
}

static inline const double *answers_predicted(const Answers *answers)
{
    return (const double *)answers->predicted->data;
}

/* Over the rows that are `wanted`, as above. */
Metrics answers_score(const Answers *answers, const bool *wanted);
ClassScore answers_score_class(const Answers *answers, size_t class_index);

/* For each row of the Dataset, whether it is answered. */
bool *answers_mark(const Answers *answers);

/* Those of a second table too. */
static inline Rows all_rows(const Dataset *data)
{
    return (Rows){NULL, data->n_rows + data->n_test_rows};
}
