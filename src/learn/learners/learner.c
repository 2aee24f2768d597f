#include "learn/learners/learner.h"

#include "learn/learners/mean_sd.h"

struct Predictor {
    const Method *method;
    MeanAndSd *scaling; /* of each feature, then of the outcome; NULL for an unscaled method */
    void *learnt;
};

Learner *learner_new(const Method *method, const void *context)
{
    Learner *learner = g_new(Learner, 1);
    learner->method = method;
    learner->context = context;
    learner->members = g_ptr_array_new_with_free_func((GDestroyNotify)learner_free);
    for (size_t i = 0; i < MOST_SETTINGS; i++)
        learner->values[i] = NAN;
    return learner;
}

Learner *learner_copy(const Learner *learner)
{
    Learner *copy = learner_new(learner->method, learner->context);
    memcpy(copy->values, learner->values, sizeof copy->values);
    for (size_t i = 0; i < learner->members->len; i++)
        g_ptr_array_add(copy->members, learner_copy(learner->members->pdata[i]));
    return copy;
}

void learner_free(Learner *learner)
{
    if (!learner)
        return;
    g_ptr_array_unref(learner->members);
    g_free(learner);
}

bool learner_uses(const Learner *learner, const Method *method)
{
    for (size_t m = 0; m < learner->members->len; m++)
        if (learner_uses(learner->members->pdata[m], method))
            return true;
    return learner->method == method;
}

size_t method_count_settings(const Method *method)
{
    size_t count = 0;
    while (count < MOST_SETTINGS && method->settings[count].name)
        count++;
    return count;
}

double learner_value(const Learner *learner, size_t setting, const FeatureMatrix *samples)
{
    const double given = learner->values[setting];
    return isnan(given) ? learner->method->settings[setting].usual[features_have_classes(samples)]
                        : given;
}

static MeanAndSd *find_scaling(const FeatureMatrix *samples)
{
    MeanAndSd *scaling = g_new(MeanAndSd, samples->n_features + 1);
    g_autofree Moments *moments = g_new0(Moments, samples->n_features);
    for (size_t i = 0; i < samples->n_rows; i++)
        for (size_t f = 0; f < samples->n_features; f++)
            moments_add(&moments[f], features_row(samples, i)[f]);
    for (size_t f = 0; f < samples->n_features; f++)
        scaling[f] = moments_spread(moments[f]);
    scaling[samples->n_features] = features_have_classes(samples)
                                       ? (MeanAndSd){.mean = 0, .sd = 1}
                                       : spread_of(samples->y, samples->n_rows);
    return scaling;
}

/* Brings each feature, and an outcome that is a number, to mean 0 and standard deviation 1. A
 * feature that did not vary, such as a level that the training rows lack, becomes 0 for all. */
static FeatureMatrix *standardise(const MeanAndSd *scaling, const FeatureMatrix *samples)
{
    FeatureMatrix *scaled = features_pick(samples, NULL, samples->n_rows);
    for (size_t i = 0; i < samples->n_rows; i++)
        for (size_t f = 0; f <= samples->n_features; f++) {
            double *value = f < samples->n_features ? features_row(scaled, i) + f : scaled->y + i;
            *value = scaling[f].sd > 0 ? (*value - scaling[f].mean) / scaling[f].sd : 0;
        }
    return scaled;
}

Predictor *learner_train(const Learner *learner, const FeatureMatrix *samples, Rng *random,
                         GError **error)
{
    const Method *method = learner->method;
    g_autofree MeanAndSd *scaling = method->unscaled ? NULL : find_scaling(samples);
    g_autoptr(FeatureMatrix) scaled = scaling ? standardise(scaling, samples) : NULL;
    void *learnt = method->train(learner, scaled ? scaled : samples, random, error);
    if (!learnt)
        return NULL;
    Predictor *predictor = g_new(Predictor, 1);
    *predictor = (Predictor){method, g_steal_pointer(&scaling), learnt};
    return predictor;
}

double *predictor_run(const Predictor *predictor, const FeatureMatrix *samples)
{
    const MeanAndSd *scaling = predictor->scaling;
    const size_t count = samples->n_rows * features_width(samples);
    double *predictions = g_new0(double, count);
    g_autoptr(FeatureMatrix) scaled = scaling ? standardise(scaling, samples) : NULL;
    predictor->method->predict(predictor->learnt, scaled ? scaled : samples, predictions);
    for (size_t i = 0; scaling && i < count; i++)
        predictions[i] = scaling[samples->n_features].mean +
                         fmax(scaling[samples->n_features].sd, 0) * predictions[i];
    return predictions;
}

void predictor_free(Predictor *predictor)
{
    if (!predictor)
        return;
    if (predictor->method->free)
        predictor->method->free(predictor->learnt);
    g_free(predictor->scaling);
    g_free(predictor);
}

double *learner_try(const Learner *learner, const FeatureMatrix *train, const FeatureMatrix *test,
                    Rng *random, GError **error)
{
    g_autoptr(Predictor) predictor = learner_train(learner, train, random, error);
    return predictor ? predictor_run(predictor, test) : NULL;
}
