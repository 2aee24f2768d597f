/* The mean outcome, or the share of each class, among the nearest rows by Euclidean distance. */
#include "learn/learners/learner_list.h"

#include <math.h>

enum { NEIGHBOURS, POWER };

/* Rows are measured a block at a time, in loops of fixed length that the compiler vectorises. */
enum { BLOCK = 64 };

typedef struct {
    float *blocks; /* for each block, for each feature, BLOCK values */
    double *y;
    size_t n_rows, count;
    double power;
} Memory;

typedef struct {
    float square; /* of the distance */
    size_t row;
} Neighbour;

static void *knn_train(const Learner *learner, const FeatureMatrix *samples,
                       G_GNUC_UNUSED Rng *random, G_GNUC_UNUSED GError **error)
{
    const size_t n_rows = samples->n_rows, n_features = samples->n_features;
    Memory *memory = g_new(Memory, 1);
    *memory = (Memory){
        .blocks = g_new0(float, (n_rows + BLOCK) * n_features),
        .y = g_memdup2(samples->y, n_rows * sizeof(double)),
        .n_rows = n_rows,
        .count = MIN(learner_count(learner, NEIGHBOURS, samples), n_rows),
        .power = learner_value(learner, POWER, samples),
    };
    for (size_t i = 0; i < n_rows; i++)
        for (size_t f = 0; f < n_features; f++)
            memory->blocks[(i / BLOCK * n_features + f) * BLOCK + i % BLOCK] =
                (float)features_row(samples, i)[f];
    return memory;
}

/* Fills `nearest`, the nearest first. Of rows equally far, the earlier wins. */
static void find_nearest(const Memory *memory, const double *features, size_t n_features,
                         Neighbour *nearest)
{
    const size_t last = memory->count - 1;
    for (size_t k = 0; k <= last; k++)
        nearest[k] = (Neighbour){INFINITY, k};
    for (size_t first = 0; first < memory->n_rows; first += BLOCK) {
        float squares[BLOCK] = {0};
        for (size_t f = 0; f < n_features; f++) {
            const float *values = memory->blocks + first * n_features + f * BLOCK;
            const float value = (float)features[f];
#pragma GCC unroll 16
            for (size_t i = 0; i < BLOCK; i++)
                squares[i] += (values[i] - value) * (values[i] - value);
        }
        int n_nearer = 0;
        for (size_t i = 0; i < BLOCK; i++)
            n_nearer += squares[i] < nearest[last].square;
        for (size_t i = 0; n_nearer > 0 && i < MIN(BLOCK, memory->n_rows - first); i++) {
            if (squares[i] >= nearest[last].square)
                continue;
            size_t k = last;
            for (; k > 0 && nearest[k - 1].square > squares[i]; k--)
                nearest[k] = nearest[k - 1];
            nearest[k] = (Neighbour){squares[i], first + i};
        }
    }
}

static void knn_predict(const void *learnt, const FeatureMatrix *samples, double *predictions)
{
    const Memory *memory = learnt;
    const size_t width = features_width(samples);
    g_autofree Neighbour *nearest = g_new0(Neighbour, memory->count);
    for (size_t i = 0; i < samples->n_rows; i++) {
        find_nearest(memory, features_row(samples, i), samples->n_features, nearest);
        double *prediction = predictions + i * width, total = 0;
        for (size_t k = 0; k < memory->count; k++) {
            const double weight = pow(CLAMP(nearest[k].square, 1e-12, 1e30), -memory->power / 2);
            const double y = memory->y[nearest[k].row];
            prediction[features_have_classes(samples) ? (size_t)y : 0] +=
                weight * (features_have_classes(samples) ? 1 : y);
            total += weight;
        }
        for (size_t k = 0; k < width; k++)
            prediction[k] /= total;
    }
}

static void knn_free(void *learnt)
{
    Memory *memory = learnt;
    g_free(memory->blocks);
    g_free(memory->y);
    g_free(memory);
}

const Method method_knn = {
    .name = "knn",
    .settings = {[NEIGHBOURS] = {"neighbours", {5, 5}, {1, 1e4}, {1, 40}, true},
                 [POWER] = {"power", {0, 0}, {0, 8}, {0.1, 4}, false}},
    .train = knn_train,
    .predict = knn_predict,
    .free = knn_free,
};
