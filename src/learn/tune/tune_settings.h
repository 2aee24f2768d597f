/* Choosing a learner's settings by a cross-validation within its training rows. */
#pragma once

#include "learn/learners/learner.h"
#include "learn/tune/tuner.h"

typedef struct {
    const Tuner *tuner; /* NULL for none */
    size_t budget, n_folds;
} Tuning;

/* Whether it, or a member, has a setting that tuners search and that has not been given. */
bool learner_is_tunable(const Learner *learner);

typedef struct {
    Learner *learner; /* with the best settings found */
    char *settings;   /* those, as learners_set reads them */
    /* After each trial, as tuning_trials_progress gives them: of the inner RMSE, or for classes the
     * inner Brier score, which tells apart what the accuracy of a few rows cannot. */
    double *best, *mean;
} Tuned;

/* The first trial is of the defaults, or the nearest settings within the ranges searched. The inner
 * folds depend on the seed alone, so all tuners meet the same ones. */
Tuned *learner_tune(const Learner *learner, Tuning tuning, const FeatureMatrix *samples,
                    const Work *work, GError **error);
void tuned_free(Tuned *tuned);
