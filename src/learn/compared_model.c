#include "learn/compared_model.h"

#include "learn/learners/mean_sd.h"

Entry *entry_new(const char *name, Learner *learner)
{
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){.name = g_strdup(name), .learner_name = g_strdup(name), .learner = learner};
    return entry;
}

void entry_free(Entry *entry)
{
    for (size_t t = 0; t < entry->n_folds; t++) {
        answers_free(entry->folds[t].test);
        answers_free(entry->folds[t].train);
        tuned_free(entry->folds[t].tuned);
        g_clear_error(&entry->folds[t].error);
    }
    g_free(entry->folds);
    answers_free(entry->test);
    answers_free(entry->train);
    g_free(entry->by_fold);
    learner_free(entry->learner);
    g_free(entry->learner_name);
    g_free(entry->name);
    g_free(entry);
}

static void answer(Answers *answers, const Predictor *predictor, Rows rows)
{
    g_autoptr(FeatureMatrix) samples = features_of(answers->data, rows);
    g_autofree double *predicted = predictor_run(predictor, samples);
    answers_add(answers, rows, predicted, NULL);
}

static Predictor *train(const Entry *entry, const FeatureMatrix *samples, const Work *work,
                        FoldRun *run)
{
    if (entry->tuning.tuner) {
        run->tuned = learner_tune(entry->learner, entry->tuning, samples, work, &run->error);
        if (!run->tuned)
            return NULL;
    }
    g_autoptr(Rng) random = rng_from_seed(work->seed);
    return learner_train(run->tuned ? run->tuned->learner : entry->learner, samples, random,
                         &run->error);
}

FoldRun entry_run(const Entry *entry, const Dataset *data, Split split, const Work *work)
{
    const gint64 start = g_get_monotonic_time();
    FoldRun run = {.test = answers_new(data), .train = answers_new(data)};
    g_autoptr(FeatureMatrix) samples = features_of(data, split.train);
    g_autoptr(Predictor) predictor = train(entry, samples, work, &run);
    if (predictor)
        answer(run.test, predictor, split.test);
    g_auto(OwnRows) some = rows_thinned(split.train, MOST_TRAINING_ROWS);
    if (predictor && dataset_has_classes(data))
        answer(run.train, predictor, some);
    run.seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    return run;
}

void entry_pool(Entry *entry, const Dataset *data)
{
    entry->test = answers_new(data);
    entry->train = answers_new(data);
    entry->by_fold = g_new(Metrics, entry->n_folds);
    for (size_t t = 0; t < entry->n_folds; t++) {
        const FoldRun *run = &entry->folds[t];
        answers_add_all(entry->test, run->test, NULL);
        answers_add_all(entry->train, run->train, NULL);
        entry->by_fold[t] = answers_score(run->test, NULL);
        entry->seconds += run->seconds;
    }
    entry->metrics = answers_score(entry->test, NULL);
    metrics_rank_within_folds(&entry->metrics, entry->by_fold, entry->n_folds);
    g_autofree double *values = g_new(double, entry->n_folds);
    for (size_t m = 0; m < N_METRICS; m++) {
        for (size_t t = 0; t < entry->n_folds; t++)
            values[t] = entry->by_fold[t].of[m];
        entry->spread.of[m] = spread_of(values, entry->n_folds).sd;
    }
}

double *entry_curve(const Entry *entry, bool best)
{
    double *curve = g_new(double, entry->tuning.budget);
    g_autofree double *values = g_new(double, entry->n_folds);
    for (size_t trial = 0; trial < entry->tuning.budget; trial++) {
        for (size_t t = 0; t < entry->n_folds; t++) {
            const Tuned *tuned = entry->folds[t].tuned;
            values[t] = tuned ? (best ? tuned->best : tuned->mean)[trial] : NAN;
        }
        curve[trial] = spread_of(values, entry->n_folds).mean;
    }
    return curve;
}
