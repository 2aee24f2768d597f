/* AdaBoost: R2 with linear loss for numbers (Drucker, 1997), and the real-valued SAMME.R for
 * classes (Zhu, Zou, Rosset and Hastie, 2006). */
#include "learn/learners/cart.h"
#include "learn/learners/learner_list.h"
#include "numeric/sort.h"

#include <math.h>

enum { TREES, RATE, DEPTH };

/* A pure leaf is taken as this far from certain, or one tree would outvote all the others. */
static const double least_share = 1e-3;

static void normalise(double *weights, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += weights[i];
    for (size_t i = 0; i < count; i++)
        weights[i] /= sum;
}

/* How often each row comes up in `count` draws by weight. Sorted uniform numbers are running sums
 * of exponential ones, so one pass serves. */
static double *draw_by_weight(const double *weights, size_t count, Rng *random)
{
    g_autofree double *gaps = g_new(double, count + 1);
    for (size_t i = 0; i <= count; i++)
        gaps[i] = -log(1 - rng_fraction(random));
    normalise(gaps, count + 1);
    double *draws = g_new0(double, count), ahead = weights[0];
    for (size_t i = 0, row = 0; i < count; i++) {
        for (ahead -= gaps[i]; ahead < 0 && row + 1 < count;)
            ahead += weights[++row];
        draws[row]++;
    }
    return draws;
}

/* Adds a tree and shifts the weights to the rows that it misses. False when boosting must stop. */
static bool boost_numbers(TreeSet *committee, Cart *cart, const FeatureMatrix *samples,
                          double *weights, double rate, Rng *random)
{
    const size_t n_rows = samples->n_rows;
    g_autofree double *draws = draw_by_weight(weights, n_rows, random);
    g_autoptr(Tree) tree = cart_grow(cart, samples->y, draws);
    const guint32 *leaves = cart_leaves(cart, tree, draws);
    g_autofree double *losses = g_new(double, n_rows);
    double worst = 0, mean = 0;
    for (size_t i = 0; i < n_rows; i++) {
        losses[i] = fabs(*tree_leaf(tree, leaves[i]) - samples->y[i]);
        worst = MAX(worst, losses[i]);
        mean += weights[i] * losses[i];
    }
    const bool perfect = mean <= 0, useless = !perfect && mean >= worst / 2;
    if (useless && committee->trees->len > 0)
        return false;
    const double say = perfect || useless ? 1 : rate * log((worst - mean) / mean);
    committee->numbers[committee->trees->len] = say;
    g_ptr_array_add(committee->trees, g_steal_pointer(&tree));
    if (perfect || useless)
        return false;
    for (size_t i = 0; i < n_rows; i++)
        weights[i] *= exp(say * (losses[i] / worst - 1));
    return true;
}

/* The same for classes. The tree's leaves become steps in the log-probabilities. */
static void boost_classes(TreeSet *committee, Cart *cart, const FeatureMatrix *samples,
                          double *weights, double rate)
{
    const size_t n_classes = samples->n_classes;
    Tree *tree = cart_grow(cart, samples->y, weights);
    for (size_t leaf = 0; leaf < tree_count_leaves(tree); leaf++) {
        double *steps = tree_leaf(tree, leaf), mean = 0;
        for (size_t k = 0; k < n_classes; k++) {
            steps[k] = rate * log(MAX(steps[k], least_share));
            mean += steps[k] / (double)n_classes;
        }
        for (size_t k = 0; k < n_classes; k++)
            steps[k] -= mean;
    }
    const guint32 *leaves = cart_leaves(cart, tree, weights);
    for (size_t i = 0; i < samples->n_rows; i++)
        weights[i] *= exp(-tree_leaf(tree, leaves[i])[(size_t)samples->y[i]]);
    g_ptr_array_add(committee->trees, tree);
}

static void *adaboost_train(const Learner *learner, const FeatureMatrix *samples, Rng *random,
                            G_GNUC_UNUSED GError **error)
{
    const size_t n_trees = learner_count(learner, TREES, samples);
    const double rate = learner_value(learner, RATE, samples);
    const CartRules rules = {learner_count(learner, DEPTH, samples), 1, 1, false};
    g_autoptr(Cart) cart = cart_new(samples, samples->n_classes, rules, random);
    g_autofree double *weights = g_new(double, samples->n_rows);
    for (size_t i = 0; i < samples->n_rows; i++)
        weights[i] = 1;

    TreeSet *committee = tree_set_new(n_trees); /* the say of each tree in the median */
    for (size_t t = 0; t < n_trees; t++) {
        normalise(weights, samples->n_rows);
        if (features_have_classes(samples))
            boost_classes(committee, cart, samples, weights, rate);
        else if (!boost_numbers(committee, cart, samples, weights, rate, random))
            break;
    }
    return committee;
}

/* The least answer that has half of the committee's say at or below it. */
static double weighted_median(const TreeSet *committee, const double *features)
{
    const size_t count = committee->trees->len;
    g_autofree double *answers = g_new(double, count);
    double half = 0;
    for (size_t t = 0; t < count; t++) {
        answers[t] = *tree_predict(committee->trees->pdata[t], features);
        half += committee->numbers[t] / 2;
    }
    g_autofree guint32 *order = sort_places(answers, count);
    size_t t = 0;
    while (t + 1 < count && (half -= committee->numbers[order[t]]) > 0)
        t++;
    return answers[order[t]];
}

static void adaboost_predict(const void *learnt, const FeatureMatrix *samples, double *predictions)
{
    if (features_have_classes(samples)) {
        tree_set_sum(learnt, samples, predictions);
        scores_to_predictions(samples, predictions, samples->n_rows);
    } else {
        for (size_t i = 0; i < samples->n_rows; i++)
            predictions[i] = weighted_median(learnt, features_row(samples, i));
    }
}

const Method method_adaboost = {
    .name = "adaboost",
    .settings = {[TREES] = {"trees", {50, 50}, {1, 1e4}, {20, 200}, true},
                 [RATE] = {"rate", {1, 0.2}, {1e-6, 2}, {0.05, 2}, false},
                 [DEPTH] = {"depth", {3, 2}, {1, 1000}, {1, 10}, true}},
    .train = adaboost_train,
    .predict = adaboost_predict,
    .free = tree_set_free,
};
