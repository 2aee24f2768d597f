/* One line of a comparison: a learner, a tuner's choice of its settings, or a baseline; and how it
 * did on each fold. */
#pragma once

#include "learn/fold_predictions.h"
#include "learn/tune/tune_settings.h"

/* Scores on training rows come from at most this many of each fold's, evenly spread. */
enum { MOST_TRAINING_ROWS = 2000 };

typedef struct {
    Answers *test;
    Answers *train; /* empty unless there are classes */
    Tuned *tuned;   /* NULL without a tuner */
    GError *error;  /* why there are no answers */
    double seconds;
} FoldRun;

typedef struct {
    char *name;
    char *learner_name; /* without the tuner's */
    Learner *learner;
    Tuning tuning;
    bool is_baseline;
    const bool *in_range; /* of a baseline: for each row of the Dataset; borrowed */

    FoldRun *folds; /* one for each fold */
    size_t n_folds;

    /* Set by entry_pool. */
    Answers *test, *train;
    Metrics metrics;
    Metrics *by_fold;
    Metrics spread; /* the standard deviation of those */
    double seconds;

    size_t rank; /* from 1; 0 unless it answered every test row */
} Entry;

/* Takes the learner over. */
Entry *entry_new(const char *name, Learner *learner);
void entry_free(Entry *entry);

/* Tunes and trains on the split's training rows alone, then predicts its test rows. */
FoldRun entry_run(const Entry *entry, const Dataset *data, Split split, const Work *work);

/* Sums up the folds. */
void entry_pool(Entry *entry, const Dataset *data);

/* The mean over the folds of the tuner's best or mean curve: one value for each trial. */
double *entry_curve(const Entry *entry, bool best);
