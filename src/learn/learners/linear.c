/* Linear and multinomial logistic regression, by Newton's method. A ridge penalty gives an answer
 * for any rows, as an ensemble needs: with collinear features, or classes that they separate. */
#include "learn/learners/learner_list.h"
#include "numeric/newton.h"

#include <cblas.h>
#include <float.h>
#include <math.h>

enum { PENALTY };
enum { MOST_STEPS = 100, MOST_HALVINGS = 30, BLOCK_ROWS = 256 };

/* Of each row, on every coefficient: it keeps the equations regular. */
static const double least_penalty = 1e-10;

/* There is a set of coefficients for each column of a prediction, with its intercept last. */
static void linear_predict(const void *learnt, const FeatureMatrix *samples, double *predictions)
{
    const size_t width = features_width(samples), n_features = samples->n_features;
    for (size_t i = 0; i < samples->n_rows; i++, predictions += width) {
        for (size_t k = 0; k < width; k++) {
            const double *coefficients = (const double *)learnt + k * (n_features + 1);
            predictions[k] = coefficients[n_features];
            for (size_t f = 0; f < n_features; f++)
                predictions[k] += coefficients[f] * features_row(samples, i)[f];
        }
        scores_to_predictions(samples, predictions, 1);
    }
}

/* Adds some rows to the downhill slope of the loss, and to the upper half of its curvature. */
static void add_rows(const FeatureMatrix *samples, const double *fitted, size_t from, size_t count,
                     double *slope, double *curvature)
{
    const size_t width = features_width(samples), first = features_first_fitted(samples);
    const size_t each = samples->n_features + 1, size = (width - first) * each;
    g_autofree double *x = g_new(double, (count * each));
    g_autofree double *weighted = g_new(double, (count * each));
    for (size_t i = 0; i < count; i++) {
        memcpy(x + i * each, features_row(samples, from + i), (each - 1) * sizeof *x);
        x[(i + 1) * each - 1] = 1;
    }
    for (size_t a = first; a < width; a++)
        for (size_t b = a; b < width; b++) {
            for (size_t i = 0; i < count; i++) {
                const double *p = fitted + (from + i) * width;
                const double weight = features_have_classes(samples) ? p[a] * ((a == b) - p[b]) : 1;
                const double miss = a == b ? features_target(samples, from + i, a) - p[a] : 0;
                for (size_t f = 0; f < each; f++) {
                    weighted[i * each + f] = weight * x[i * each + f];
                    slope[(a - first) * each + f] += miss * x[i * each + f];
                }
            }
            cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, (int)each, (int)each, (int)count,
                        1, x, (int)each, weighted, (int)each, 1,
                        curvature + ((b - first) * size + a - first) * each, (int)size);
        }
}

typedef struct {
    const FeatureMatrix *samples;
    double penalty;
    double *coefficients, *fitted; /* at the last point */
    size_t size;                   /* of the coefficients that are fitted */
} LinearFit;

static double ridge_of(const LinearFit *fit, size_t j)
{
    const size_t each = fit->samples->n_features + 1;
    g_assert(each > 0);
    return least_penalty * (double)fit->samples->n_rows + (j % each == each - 1 ? 0 : fit->penalty);
}

static void set_coefficients(LinearFit *fit, const double *parameters)
{
    memcpy(fit->coefficients + features_first_fitted(fit->samples) * (fit->samples->n_features + 1),
           parameters, fit->size * sizeof *parameters);
}

/* The penalised log likelihood of classes. Numbers take one whole step, and need none. */
static double evaluate(void *data, const double *parameters)
{
    LinearFit *fit = data;
    const FeatureMatrix *samples = fit->samples;
    set_coefficients(fit, parameters);
    linear_predict(fit->coefficients, samples, fit->fitted);
    double value = 0;
    for (size_t i = 0; features_have_classes(samples) && i < samples->n_rows; i++)
        value += log(MAX(fit->fitted[i * samples->n_classes + (size_t)samples->y[i]], DBL_MIN));
    for (size_t j = 0; j < fit->size; j++)
        value -= ridge_of(fit, j) * parameters[j] * parameters[j] / 2;
    return value;
}

static NewtonState aim(void *data, const double *parameters, G_GNUC_UNUSED double value,
                       double *next)
{
    const LinearFit *fit = data;
    const size_t n_rows = fit->samples->n_rows, size = fit->size;
    g_autofree double *curvature = g_new0(double, (size * size));
    memset(next, 0, size * sizeof *next);
    for (size_t from = 0; from < n_rows; from += BLOCK_ROWS)
        add_rows(fit->samples, fit->fitted, from, MIN(BLOCK_ROWS, n_rows - from), next, curvature);
    for (size_t j = 0; j < size; j++) {
        next[j] -= ridge_of(fit, j) * parameters[j];
        curvature[j * (size + 1)] += ridge_of(fit, j);
    }
    const double gain = newton_step(size, curvature, next) / 2;
    cblas_daxpy((int)size, 1, parameters, 1, next, 1);
    if (isnan(gain))
        return NEWTON_FAILED;
    return features_have_classes(fit->samples) && gain >= 1e-7 * (double)n_rows ? NEWTON_UNSETTLED
                                                                                : NEWTON_CONVERGED;
}

static void *linear_train(const Learner *learner, const FeatureMatrix *samples,
                          G_GNUC_UNUSED Rng *random, GError **error)
{
    const size_t width = features_width(samples), each = samples->n_features + 1;
    const size_t size = (width - features_first_fitted(samples)) * each;
    g_autofree double *coefficients = g_new0(double, (width * each));
    g_autofree double *fitted = g_new(double, (samples->n_rows * width));
    g_autofree double *parameters = g_new0(double, size), *next = g_new(double, size);
    LinearFit fit = {samples, learner_value(learner, PENALTY, samples), coefficients, fitted, size};
    const Newton newton = {size, &fit, evaluate, aim, MOST_STEPS, MOST_HALVINGS, 0};
    const NewtonState state =
        newton_maximise(&newton, evaluate(&fit, parameters), parameters, next);
    if (state == NEWTON_FAILED)
        return FAIL_NULL(error, ERROR_FIT, "the inputs are collinear; raise linear.penalty");
    set_coefficients(&fit, state == NEWTON_CONVERGED ? next : parameters);
    return g_steal_pointer(&coefficients);
}

const Method method_linear = {
    .name = "linear",
    .settings = {[PENALTY] = {"penalty", {0, 1}, {0, 1e9}, {0, 0}, false}},
    .train = linear_train,
    .predict = linear_predict,
    .free = g_free,
};
