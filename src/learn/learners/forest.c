/* A single tree, the random forest (Breiman, 2001) and extremely randomised trees (Geurts, Ernst
 * and Wehenkel, 2006). */
#include "learn/learners/cart.h"
#include "learn/learners/learner_list.h"
#include "numeric/rng.h"

enum { DEPTH, LEAF_ROWS, FEATURES, TREES };

static void *forest_train(const Learner *learner, const FeatureMatrix *samples, Rng *random,
                          G_GNUC_UNUSED GError **error)
{
    const bool alone = learner->method == &method_tree;
    const bool resampled = learner->method == &method_forest;
    const CartRules rules = {
        .most_depth = learner_count(learner, DEPTH, samples),
        .least_rows = learner_count(learner, LEAF_ROWS, samples),
        .feature_share = alone ? 1 : learner_value(learner, FEATURES, samples),
        .random_cuts = learner->method == &method_extra_trees,
    };
    g_autoptr(Cart) cart = cart_new(samples, samples->n_classes, rules, random);
    g_autofree double *weights = g_new(double, samples->n_rows);
    TreeSet *forest = tree_set_new(0);
    while (forest->trees->len < (alone ? 1 : learner_count(learner, TREES, samples))) {
        memset(weights, 0, samples->n_rows * sizeof *weights);
        for (size_t i = 0; i < samples->n_rows; i++)
            weights[resampled ? rng_below(random, samples->n_rows) : i]++;
        g_ptr_array_add(forest->trees, cart_grow(cart, samples->y, weights));
    }
    return forest;
}

static void forest_predict(const void *learnt, const FeatureMatrix *samples, double *predictions)
{
    const TreeSet *forest = learnt;
    tree_set_sum(forest, samples, predictions);
    for (size_t i = 0; i < samples->n_rows * features_width(samples); i++)
        predictions[i] /= forest->trees->len;
}

const Method method_tree = {
    .name = "tree",
    .settings = {[DEPTH] = {"depth", {1000, 1000}, {1, 1000}, {2, 30}, true},
                 [LEAF_ROWS] = {"leaf", {1, 1}, {1, 1e6}, {1, 30}, true}},
    .train = forest_train,
    .predict = forest_predict,
    .free = tree_set_free,
};

#define FOREST(method_name)                                                       \
    {                                                                             \
        .name = method_name,                                                      \
        .settings = {[DEPTH] = {"depth", {1000, 1000}, {1, 1000}, {4, 40}, true}, \
                     [LEAF_ROWS] = {"leaf", {1, 1}, {1, 1e6}, {1, 10}, true},     \
                     [FEATURES] = {"features", {1, 0}, {0, 1}, {0.2, 1}, false},  \
                     [TREES] = {"trees", {100, 100}, {1, 1e4}, {0, 0}, true}},    \
        .train = forest_train, .predict = forest_predict, .free = tree_set_free,  \
    }

const Method method_forest = FOREST("forest");
const Method method_extra_trees = FOREST("extra-trees");
