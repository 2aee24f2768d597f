/* Gradient boosting (Friedman, 2001 and 2002), of squared error or of the multinomial deviance. */
#include "learn/learners/cart.h"
#include "learn/learners/learner_list.h"
#include "numeric/rng.h"

#include <math.h>

enum { TREES, RATE, DEPTH, LEAF_ROWS, ROWS, FEATURES };

/* A row has a score for each class, and the trees add to these in turn. The set's numbers are the
 * scores to start from: for a standardised number, 0. */
static TreeSet *start_boosting(const FeatureMatrix *samples)
{
    TreeSet *boosted = tree_set_new(features_width(samples));
    for (size_t i = 0; features_have_classes(samples) && i < samples->n_rows; i++)
        boosted->numbers[(size_t)samples->y[i]]++;
    for (size_t k = 0; k < samples->n_classes; k++)
        boosted->numbers[k] = log(MAX(boosted->numbers[k], 1e-6));
    return boosted;
}

static void start_rows(const TreeSet *boosted, const FeatureMatrix *samples, double *scores)
{
    const size_t width = features_width(samples);
    for (size_t i = 0; i < samples->n_rows; i++)
        memcpy(scores + i * width, boosted->numbers, width * sizeof *scores);
}

/* Gives weight 1 to a share of the rows, and 0 to the rest. */
static void draw_rows(Rng *random, double share, size_t *rows, double *weights, size_t n_rows)
{
    const size_t n_drawn = MAX((size_t)(share * (double)n_rows), 1);
    for (size_t i = 0; i < n_rows; i++) {
        if (i < n_drawn && n_drawn < n_rows)
            rng_draw(random, rows + i, n_rows - i);
        weights[rows[i]] = i < n_drawn;
    }
}

/* Replaces each leaf's mean residual by one Newton step on the deviance. */
static void take_newton_steps(Tree *tree, const guint32 *leaves, const double *residuals,
                              const double *weights, const FeatureMatrix *samples)
{
    const size_t n_leaves = tree_count_leaves(tree);
    g_autofree double *slopes = g_new0(double, n_leaves);
    g_autofree double *curvatures = g_new0(double, n_leaves);
    for (size_t i = 0; i < samples->n_rows; i++) {
        slopes[leaves[i]] += weights[i] * residuals[i];
        curvatures[leaves[i]] += weights[i] * fabs(residuals[i]) * (1 - fabs(residuals[i]));
    }
    const double damping = samples->n_classes > 2 ? 1 - 1 / (double)samples->n_classes : 1;
    /* The floor keeps the step finite in a leaf whose rows are all taken as certain. */
    for (size_t leaf = 0; leaf < n_leaves; leaf++)
        *tree_leaf(tree, leaf) = damping * slopes[leaf] / MAX(curvatures[leaf], 1e-2);
}

static void *gbm_train(const Learner *learner, const FeatureMatrix *samples, Rng *random,
                       G_GNUC_UNUSED GError **error)
{
    const size_t n_rows = samples->n_rows, width = features_width(samples);
    const CartRules rules = {
        .most_depth = learner_count(learner, DEPTH, samples),
        .least_rows = learner_count(learner, LEAF_ROWS, samples),
        .feature_share = learner_value(learner, FEATURES, samples),
    };
    const double rate = learner_value(learner, RATE, samples);
    g_autoptr(Cart) cart = cart_new(samples, 0, rules, random);
    g_autofree double *scores = g_new(double, (n_rows * width));
    g_autofree double *fitted = g_new(double, (n_rows * width));
    g_autofree double *residuals = g_new(double, n_rows);
    g_autofree double *weights = g_new(double, n_rows);
    g_autofree size_t *rows = rng_order(random, n_rows);

    TreeSet *boosted = start_boosting(samples);
    start_rows(boosted, samples, scores);
    for (size_t round = learner_count(learner, TREES, samples); round > 0; round--) {
        draw_rows(random, learner_value(learner, ROWS, samples), rows, weights, n_rows);
        memcpy(fitted, scores, n_rows * width * sizeof *fitted);
        scores_to_predictions(samples, fitted, n_rows);
        for (size_t k = features_first_fitted(samples); k < width; k++) {
            for (size_t i = 0; i < n_rows; i++)
                residuals[i] = features_target(samples, i, k) - fitted[i * width + k];
            Tree *tree = cart_grow(cart, residuals, weights);
            const guint32 *leaves = cart_leaves(cart, tree, weights);
            if (features_have_classes(samples))
                take_newton_steps(tree, leaves, residuals, weights, samples);
            double *steps = tree_leaf(tree, 0);
            for (size_t leaf = 0; leaf < tree_count_leaves(tree); leaf++)
                steps[leaf] *= rate;
            for (size_t i = 0; i < n_rows; i++)
                scores[i * width + k] += steps[leaves[i]];
            g_ptr_array_add(boosted->trees, tree);
        }
    }
    return boosted;
}

static void gbm_predict(const void *learnt, const FeatureMatrix *samples, double *predictions)
{
    const TreeSet *boosted = learnt;
    const size_t width = features_width(samples), first = features_first_fitted(samples);
    start_rows(boosted, samples, predictions);
    for (size_t t = 0; t < boosted->trees->len; t++) {
        double *scores = predictions + first + t % (width - first);
        for (size_t i = 0; i < samples->n_rows; i++)
            scores[i * width] += *tree_predict(boosted->trees->pdata[t], features_row(samples, i));
    }
    scores_to_predictions(samples, predictions, samples->n_rows);
}

const Method method_gbm = {
    .name = "gbm",
    .settings = {[TREES] = {"trees", {100, 100}, {1, 1e5}, {50, 500}, true},
                 [RATE] = {"rate", {0.1, 0.1}, {1e-6, 1}, {0.02, 0.3}, false},
                 [DEPTH] = {"depth", {3, 3}, {1, 1000}, {2, 8}, true},
                 [LEAF_ROWS] = {"leaf", {1, 1}, {1, 1e6}, {1, 30}, true},
                 [ROWS] = {"rows", {1, 1}, {0.01, 1}, {0.5, 1}, false},
                 [FEATURES] = {"features", {1, 1}, {0, 1}, {0.3, 1}, false}},
    .train = gbm_train,
    .predict = gbm_predict,
    .free = tree_set_free,
};
