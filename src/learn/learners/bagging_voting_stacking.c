/* Learners made of others: bagging (Breiman, 1996), voting, and stacking (Wolpert, 1992). What each
 * one learns is an array of Predictors. */
#include "learn/learners/inner_folds.h"
#include "learn/learners/learner_list.h"

enum { BAGS };
enum { FOLDS };

static GPtrArray *predictors_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)predictor_free);
}

static bool add_trained(GPtrArray *predictors, const Learner *learner, const FeatureMatrix *samples,
                        Rng *random, GError **error)
{
    Predictor *predictor = learner_train(learner, samples, random, error);
    if (predictor)
        g_ptr_array_add(predictors, predictor);
    return predictor != NULL;
}

static void *bagging_train(const Learner *learner, const FeatureMatrix *samples, Rng *random,
                           GError **error)
{
    g_autoptr(GPtrArray) predictors = predictors_new();
    g_autofree size_t *rows = g_new(size_t, samples->n_rows);
    while (predictors->len < learner_count(learner, BAGS, samples)) {
        for (size_t i = 0; i < samples->n_rows; i++)
            rows[i] = rng_below(random, samples->n_rows);
        g_autoptr(FeatureMatrix) bag = features_pick(samples, rows, samples->n_rows);
        if (!add_trained(predictors, learner->members->pdata[0], bag, random, error))
            return NULL;
    }
    return g_steal_pointer(&predictors);
}

static void *voting_train(const Learner *learner, const FeatureMatrix *samples, Rng *random,
                          GError **error)
{
    g_autoptr(GPtrArray) predictors = predictors_new();
    for (size_t m = 0; m < learner->members->len; m++)
        if (!add_trained(predictors, learner->members->pdata[m], samples, random, error))
            return NULL;
    return g_steal_pointer(&predictors);
}

static void predict_mean(const void *learnt, const FeatureMatrix *samples, double *predictions)
{
    const GPtrArray *predictors = learnt;
    for (size_t m = 0; m < predictors->len; m++) {
        g_autofree double *own = predictor_run(predictors->pdata[m], samples);
        for (size_t i = 0; i < samples->n_rows * features_width(samples); i++)
            predictions[i] += own[i] / predictors->len;
    }
}

/* The same rows, with room for the members' predictions as their features. Probabilities sum to 1,
 * so the first class's is left out. */
static FeatureMatrix *upper_samples_new(const FeatureMatrix *samples, size_t n_members)
{
    const size_t each = features_have_classes(samples) ? samples->n_classes - 1 : 1;
    FeatureMatrix *upper = features_new(samples->n_rows, n_members * each, samples->n_classes);
    upper->data = samples->data;
    memcpy(upper->y, samples->y, samples->n_rows * sizeof *upper->y);
    memcpy(upper->origins, samples->origins, samples->n_rows * sizeof *upper->origins);
    return upper;
}

static void upper_samples_set(FeatureMatrix *upper, size_t member, const double *predictions)
{
    const size_t width = features_width(upper), skipped = features_have_classes(upper);
    for (size_t i = 0, each = width - skipped; i < upper->n_rows; i++)
        memcpy(features_row(upper, i) + member * each, predictions + i * width + skipped,
               each * sizeof(double));
}

static void *stacking_train(const Learner *learner, const FeatureMatrix *samples, Rng *random,
                            GError **error)
{
    const size_t n_members = learner->members->len - 1, width = features_width(samples);
    g_autoptr(GPtrArray) folds =
        inner_folds_new(samples, learner_count(learner, FOLDS, samples), random, error);
    if (!folds)
        return NULL;
    g_autoptr(FeatureMatrix) upper = upper_samples_new(samples, n_members);
    g_autoptr(GPtrArray) predictors = predictors_new();
    g_autofree double *held_out = g_new(double, (samples->n_rows * width));
    for (size_t m = 0; m < n_members; m++) {
        const Learner *member = learner->members->pdata[m];
        for (size_t k = 0; k < folds->len; k++)
            if (!inner_folds_predict(folds, k, member, random, held_out, error))
                return NULL;
        upper_samples_set(upper, m, held_out);
        if (!add_trained(predictors, member, samples, random, error))
            return NULL;
    }
    if (!add_trained(predictors, learner->members->pdata[n_members], upper, random, error))
        return NULL;
    return g_steal_pointer(&predictors);
}

static void stacking_predict(const void *learnt, const FeatureMatrix *samples, double *predictions)
{
    const GPtrArray *predictors = learnt;
    const size_t n_members = predictors->len - 1, width = features_width(samples);
    g_autoptr(FeatureMatrix) upper = upper_samples_new(samples, n_members);
    for (size_t m = 0; m < n_members; m++) {
        g_autofree double *own = predictor_run(predictors->pdata[m], samples);
        upper_samples_set(upper, m, own);
    }
    g_autofree double *joint = predictor_run(predictors->pdata[n_members], upper);
    memcpy(predictions, joint, samples->n_rows * width * sizeof *joint);
}

const Method method_bagging = {
    .name = "bagging",
    .settings = {[BAGS] = {"bags", {25, 25}, {1, 1e4}, {0, 0}, true}},
    .unscaled = true,
    .train = bagging_train,
    .predict = predict_mean,
    .free = (GDestroyNotify)g_ptr_array_unref,
};

const Method method_voting = {
    .name = "voting",
    .unscaled = true,
    .train = voting_train,
    .predict = predict_mean,
    .free = (GDestroyNotify)g_ptr_array_unref,
};

const Method method_stacking = {
    .name = "stacking",
    .settings = {[FOLDS] = {"folds", {5, 5}, {2, 100}, {0, 0}, true}},
    .unscaled = true,
    .train = stacking_train,
    .predict = stacking_predict,
    .free = (GDestroyNotify)g_ptr_array_unref,
};
