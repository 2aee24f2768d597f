/* A multilayer perceptron: ReLU units, trained in batches by Adam (Kingma and Ba, 2015) on squared
 * error or cross-entropy, with a penalty on the squares of its weights. */
#include "learn/learners/learner_list.h"
#include "numeric/rng.h"

#include <cblas.h>
#include <math.h>

enum { UNITS, LAYERS, RATE, PENALTY, EPOCHS };
enum { BATCH = 200, MOST_HIDDEN = 8, PATIENCE_EPOCHS = 10 };

/* Every array is padded to a multiple of this, which lets the compiler vectorise its loops. */
enum { LANES = 8 };

static const double least_progress = 1e-4; /* in the mean loss of an epoch */
static const float mean_decay = 0.9F, square_decay = 0.999F;

/* Each row of signals ends in a constant 1, so that the biases are one more row of weights. */
typedef struct {
    int n_in, n_out;                    /* without the constant */
    float *weights;                     /* n_in + 1 rows of n_out */
    float *gradients, *means, *squares; /* of each weight, for Adam */
} DenseLayer;

typedef struct {
    size_t n_layers;
    DenseLayer layers[MOST_HIDDEN + 1];
} Network;

/* A batch on its way through: what enters each layer, then what leaves the last. */
typedef struct {
    float *signals[MOST_HIDDEN + 2], *errors[MOST_HIDDEN + 2];
} BatchSignals;

static size_t padded(int n_rows, int n_columns)
{
    return ((size_t)n_rows * (size_t)n_columns + LANES - 1) / LANES * LANES;
}

static DenseLayer layer_make(size_t n_in, size_t n_out, Rng *random)
{
    const size_t size = padded((int)n_in + 1, (int)n_out);
    float *all = g_new0(float, 4 * size);
    const double bound = sqrt(6 / (double)(n_in + n_out)); /* Glorot and Bengio, 2010 */
    for (size_t i = 0; i < (n_in + 1) * n_out; i++)
        all[i] = (float)rng_between(random, -bound, bound);
    return (DenseLayer){(int)n_in, (int)n_out, all, all + size, all + 2 * size, all + 3 * size};
}

static BatchSignals pass_make(const Network *network)
{
    BatchSignals pass = {0};
    for (size_t l = 0; l <= network->n_layers; l++) {
        const int width = l ? network->layers[l - 1].n_out : network->layers[0].n_in;
        pass.signals[l] = g_new0(float, padded(BATCH, width + 1));
        pass.errors[l] = g_new0(float, padded(BATCH, width + 1));
        for (int i = 0; i < BATCH; i++)
            pass.signals[l][i * (width + 1) + width] = 1;
    }
    return pass;
}

static void pass_clear(BatchSignals *pass)
{
    for (size_t l = 0; l < G_N_ELEMENTS(pass->signals); l++) {
        g_free(pass->signals[l]);
        g_free(pass->errors[l]);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BatchSignals, pass_clear)

static void rectify(float *signals, size_t size)
{
    for (size_t i = 0; i < size / LANES * LANES; i++)
        signals[i] = signals[i] > 0 ? signals[i] : 0;
}

static void pass_where_active(float *restrict errors, const float *restrict signals, size_t size)
{
    for (size_t i = 0; i < size / LANES * LANES; i++) {
        const float error = errors[i];
        errors[i] = signals[i] > 0 ? error : 0;
    }
}

static void forward(const Network *network, BatchSignals *pass, const FeatureMatrix *samples,
                    const size_t *rows, int count, double *predictions)
{
    const size_t n_features = samples->n_features, width = features_width(samples);
    for (size_t i = 0; i < (size_t)count; i++)
        for (size_t f = 0; f < n_features; f++)
            pass->signals[0][i * (n_features + 1) + f] = (float)features_row(samples, rows[i])[f];
    for (size_t l = 0; l < network->n_layers; l++) {
        const DenseLayer *layer = &network->layers[l];
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, count, layer->n_out, layer->n_in + 1,
                    1, pass->signals[l], layer->n_in + 1, layer->weights, layer->n_out, 0,
                    pass->signals[l + 1], layer->n_out + 1);
        if (l + 1 < network->n_layers)
            rectify(pass->signals[l + 1], padded(count, layer->n_out + 1));
    }
    for (size_t i = 0; i < (size_t)count; i++)
        for (size_t k = 0; k < width; k++)
            predictions[i * width + k] = pass->signals[network->n_layers][i * (width + 1) + k];
    scores_to_predictions(samples, predictions, (size_t)count);
}

/* Sets the errors of the outputs, and gives the summed loss. */
static double measure_errors(float *errors, const FeatureMatrix *samples, const size_t *rows,
                             int count, const double *predictions)
{
    const size_t width = features_width(samples);
    double loss = 0;
    for (size_t i = 0; i < (size_t)count; i++) {
        const double *prediction = predictions + i * width, y = samples->y[rows[i]];
        for (size_t k = 0; k < width; k++) {
            const double error = prediction[k] - features_target(samples, rows[i], k);
            errors[i * (width + 1) + k] = fabs(error) > 1e-12 ? (float)error : 0;
        }
        loss += features_have_classes(samples) ? -log(MAX(prediction[(size_t)y], 1e-12))
                                               : (*prediction - y) * (*prediction - y) / 2;
    }
    return loss;
}

static void backward(Network *network, BatchSignals *pass, int count, float penalty)
{
    const float share = 1 / (float)count;
    for (size_t l = network->n_layers; l-- > 0;) {
        DenseLayer *layer = &network->layers[l];
        const int n_in = layer->n_in, n_out = layer->n_out;
        cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, n_in + 1, n_out, count, share,
                    pass->signals[l], n_in + 1, pass->errors[l + 1], n_out + 1, 0, layer->gradients,
                    n_out);
        for (int i = 0; i < n_in * n_out; i++)
            layer->gradients[i] += penalty * share * layer->weights[i];
        if (l == 0)
            break;
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, count, n_in, n_out, 1,
                    pass->errors[l + 1], n_out + 1, layer->weights, n_out, 0, pass->errors[l],
                    n_in + 1);
        pass_where_active(pass->errors[l], pass->signals[l], padded(count, n_in + 1));
    }
}

static void adam_step(float *restrict weights, const float *restrict gradients,
                      float *restrict means, float *restrict squares, size_t size, float rate)
{
    for (size_t i = 0; i < size / LANES * LANES; i++) {
        /* The offset keeps an idle unit's numbers from becoming subnormal, which is very slow. */
        const float gradient = gradients[i] + 1e-15F;
        means[i] = mean_decay * means[i] + (1 - mean_decay) * gradient;
        squares[i] = square_decay * squares[i] + (1 - square_decay) * gradient * gradient;
        weights[i] -= rate * means[i] / (sqrtf(squares[i]) + 1e-8F);
    }
}

static void descend(Network *network, double rate, double step)
{
    const double unbiased = rate * sqrt(1 - pow(square_decay, step)) / (1 - pow(mean_decay, step));
    for (size_t l = 0; l < network->n_layers; l++) {
        DenseLayer *layer = &network->layers[l];
        adam_step(layer->weights, layer->gradients, layer->means, layer->squares,
                  padded(layer->n_in + 1, layer->n_out), (float)unbiased);
    }
}

static Network *network_new(const FeatureMatrix *samples, size_t n_hidden, size_t units,
                            Rng *random)
{
    Network *network = g_new0(Network, 1);
    network->n_layers = n_hidden + 1;
    for (size_t l = 0; l <= n_hidden; l++)
        network->layers[l] = layer_make(l ? units : samples->n_features,
                                        l < n_hidden ? units : features_width(samples), random);
    return network;
}

static void *mlp_train(const Learner *learner, const FeatureMatrix *samples, Rng *random,
                       G_GNUC_UNUSED GError **error)
{
    const size_t n_rows = samples->n_rows, n_epochs = learner_count(learner, EPOCHS, samples);
    Network *network = network_new(samples, learner_count(learner, LAYERS, samples),
                                   learner_count(learner, UNITS, samples), random);
    g_auto(BatchSignals) pass = pass_make(network);
    g_autofree double *predictions = g_new(double, (BATCH * features_width(samples)));
    g_autofree size_t *rows = rng_order(random, n_rows);
    double best = INFINITY, steps = 0;
    for (size_t epoch = 0, stalled = 0; epoch < n_epochs && stalled <= PATIENCE_EPOCHS; epoch++) {
        for (size_t i = 0; i < n_rows; i++)
            rng_draw(random, rows + i, n_rows - i);
        double loss = 0;
        for (size_t first = 0; first < n_rows; first += BATCH) {
            const int count = (int)MIN(BATCH, n_rows - first);
            forward(network, &pass, samples, rows + first, count, predictions);
            loss += measure_errors(pass.errors[network->n_layers], samples, rows + first, count,
                                   predictions);
            backward(network, &pass, count, (float)learner_value(learner, PENALTY, samples));
            descend(network, learner_value(learner, RATE, samples), ++steps);
        }
        loss /= (double)n_rows;
        stalled = loss < best - least_progress ? 0 : stalled + 1;
        best = MIN(best, loss);
    }
    return network;
}

static void mlp_predict(const void *learnt, const FeatureMatrix *samples, double *predictions)
{
    g_auto(BatchSignals) pass = pass_make(learnt);
    size_t rows[BATCH];
    for (size_t first = 0; first < samples->n_rows; first += BATCH) {
        for (size_t i = 0; i < BATCH; i++)
            rows[i] = first + i;
        forward(learnt, &pass, samples, rows, (int)MIN(BATCH, samples->n_rows - first),
                predictions + first * features_width(samples));
    }
}

static void mlp_free(void *learnt)
{
    Network *network = learnt;
    for (size_t l = 0; l < network->n_layers; l++)
        g_free(network->layers[l].weights);
    g_free(network);
}

const Method method_mlp = {
    .name = "mlp",
    .settings = {[UNITS] = {"units", {100, 100}, {1, 2000}, {8, 128}, true},
                 [LAYERS] = {"layers", {1, 1}, {1, MOST_HIDDEN}, {0, 0}, true},
                 [RATE] = {"rate", {0.003, 0.003}, {1e-6, 1}, {0.0005, 0.05}, false},
                 [PENALTY] = {"penalty", {1e-4, 1e-4}, {0, 1e6}, {1e-4, 10}, false},
                 [EPOCHS] = {"epochs", {200, 200}, {1, 1e5}, {0, 0}, true}},
    .train = mlp_train,
    .predict = mlp_predict,
    .free = mlp_free,
};
