#include "fit/metrics.h"
#include "learn/learners/cart.h"
#include "learn/learners/learner_list.h"

#include <math.h>

/* Features have `n_values` values each, from 0 to 1, and the outcome is noise. */
static FeatureMatrix *noise_new(size_t n_rows, size_t n_features, size_t n_classes, gint32 n_values,
                                GRand *random)
{
    FeatureMatrix *samples = features_new(n_rows, n_features, n_classes);
    for (size_t i = 0; i < n_rows * n_features; i++)
        samples->x[i] = g_rand_int_range(random, 0, n_values) / (double)n_values;
    for (size_t i = 0; i < n_rows; i++)
        samples->y[i] =
            n_classes ? g_rand_int_range(random, 0, (gint32)n_classes) : g_rand_double(random);
    return samples;
}

static double *weights_new(size_t count, gint32 least, gint32 most, GRand *random)
{
    double *weights = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        weights[i] = g_rand_int_range(random, least, most + 1);
    return weights;
}

/* The weighted squared error about the mean of each side, from its definition. */
static double error_of_cut(const FeatureMatrix *samples, const double *weights, size_t feature,
                           double cut)
{
    double error = 0;
    for (size_t k = 0; k < features_width(samples); k++) {
        double sums[2] = {0}, totals[2] = {0};
        for (size_t i = 0; i < samples->n_rows; i++) {
            const bool side = features_row(samples, i)[feature] > cut;
            sums[side] += weights[i] * features_target(samples, i, k);
            totals[side] += weights[i];
        }
        for (size_t i = 0; i < samples->n_rows; i++) {
            const bool side = features_row(samples, i)[feature] > cut;
            if (weights[i] > 0)
                error +=
                    weights[i] * pow(features_target(samples, i, k) - sums[side] / totals[side], 2);
        }
    }
    return error;
}

static double error_of_tree(const FeatureMatrix *samples, const double *weights, const Tree *tree)
{
    double error = 0;
    for (size_t i = 0; i < samples->n_rows; i++)
        for (size_t k = 0; k < features_width(samples); k++) {
            const double answer = tree_predict(tree, features_row(samples, i))[k];
            error += weights[i] * pow(features_target(samples, i, k) - answer, 2);
        }
    return error;
}

static void a_stump_takes_the_best_of_all_cuts(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t round = 0; round < 30; round++) {
        const size_t n_classes = (size_t[]){0, 2, 4}[round % 3];
        g_autoptr(FeatureMatrix) samples = noise_new(90, 3, n_classes, 200, random);
        g_autofree double *weights = weights_new(90, 0, 3, random);
        double least = INFINITY;
        for (size_t cell = 0; cell < samples->n_rows * 3; cell++)
            least = fmin(least, error_of_cut(samples, weights, cell % 3, samples->x[cell]));
        g_autoptr(Cart) cart = cart_new(samples, n_classes, (CartRules){1, 1, 1, false}, random);
        g_autoptr(Tree) tree = cart_grow(cart, samples->y, weights);
        g_assert_cmpfloat_with_epsilon(error_of_tree(samples, weights, tree), least, 1e-9);
    }
}

static void a_full_tree_repeats_its_training_rows(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t round = 0; round < 6; round++) {
        const size_t n_classes = (size_t[]){0, 2, 5}[round % 3];
        g_autoptr(FeatureMatrix) samples = noise_new(1000, 4, n_classes, 100000, random);
        g_autofree double *weights = weights_new(1000, 1, 2, random);
        const CartRules rules = {1000, 1, 0.25, round % 2};
        g_autoptr(Cart) cart = cart_new(samples, n_classes, rules, random);
        g_autoptr(Tree) tree = cart_grow(cart, samples->y, weights);
        g_assert_cmpfloat(error_of_tree(samples, weights, tree), <, 1e-20);
    }
}

static void leaves_keep_their_least_size_and_their_rows(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(FeatureMatrix) samples = noise_new(600, 3, 0, 1000, random);
    g_autofree double *weights = weights_new(600, 0, 1, random);
    g_autoptr(Cart) cart = cart_new(samples, 0, (CartRules){1000, 7, 1, false}, random);
    g_autoptr(Tree) tree = cart_grow(cart, samples->y, weights);
    const guint32 *leaves = cart_leaves(cart, tree, weights);
    double sizes[600] = {0};
    for (size_t i = 0; i < 600; i++) {
        g_assert_true(tree_leaf(tree, leaves[i]) == tree_predict(tree, features_row(samples, i)));
        sizes[leaves[i]] += weights[i];
    }
    for (size_t leaf = 0; leaf < tree_count_leaves(tree); leaf++)
        g_assert_cmpfloat(sizes[leaf], >=, 7);
}

/* `first_setting` is NaN for the default. */
static double *predict(const Method *method, double first_setting, const FeatureMatrix *train,
                       const FeatureMatrix *test)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autoptr(Learner) learner = learner_new(method, NULL);
    learner->values[0] = first_setting;
    double *predictions = learner_try(learner, train, test, random, NULL);
    g_assert_nonnull(predictions);
    return predictions;
}

static void linear_recovers_a_plane_from_collinear_features(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(FeatureMatrix) samples = noise_new(300, 3, 0, 1000, random);
    for (size_t i = 0; i < 300; i++) {
        double *x = features_row(samples, i);
        x[2] = 1e6 + x[0] - x[1];
        samples->y[i] = 3 + 2 * x[0] - 5 * x[1];
    }
    g_autofree double *predictions = predict(&method_linear, NAN, samples, samples);
    for (size_t i = 0; i < 300; i++)
        g_assert_cmpfloat_with_epsilon(predictions[i], samples->y[i], 1e-6);
}

/* With one feature of two values the model is saturated, so it must give the observed shares. */
static void logistic_gives_the_shares_of_a_table_of_counts(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    for (size_t n_classes = 2; n_classes <= 4; n_classes++) {
        g_autoptr(FeatureMatrix) samples = noise_new(80, 1, n_classes, 2, random);
        double counts[2][4] = {0}, totals[2] = {0};
        for (size_t i = 0; i < 80; i++) {
            counts[samples->x[i] > 0][(size_t)samples->y[i]]++;
            totals[samples->x[i] > 0]++;
        }
        g_autofree double *predictions = predict(&method_linear, 0, samples, samples);
        for (size_t i = 0; i < 80 * n_classes; i++) {
            const bool side = samples->x[i / n_classes] > 0;
            g_assert_cmpfloat_with_epsilon(predictions[i],
                                           counts[side][i % n_classes] / totals[side], 1e-5);
        }
    }
}

static void knn_averages_the_nearest_rows(void)
{
    g_autoptr(FeatureMatrix) train = features_new(150, 1, 0);
    g_autoptr(FeatureMatrix) test = features_new(2, 1, 0);
    for (size_t i = 0; i < 150; i++)
        train->y[i] = pow(train->x[i] = (double)i, 2);
    test->x[0] = 63.9;
    test->x[1] = 1000;
    g_autofree double *predictions = predict(&method_knn, 3, train, test);
    g_assert_cmpfloat_with_epsilon(predictions[0], (63 * 63 + 64 * 64 + 65 * 65) / 3.0, 1e-6);
    g_assert_cmpfloat_with_epsilon(predictions[1], (147 * 147 + 148 * 148 + 149 * 149) / 3.0, 1e-6);
}

static const Method *const flexible[] = {&method_knn,         &method_tree,     &method_forest,
                                         &method_extra_trees, &method_adaboost, &method_gbm,
                                         &method_xgboost,     &method_svm,      &method_mlp};

static bool is_absent(const Method *method)
{
    const bool absent = method == &method_xgboost && !xgboost_is_present();
    if (absent)
        g_test_skip("libxgboost is absent");
    return absent;
}

/* The distance from the middle of a square, which no plane follows; or rings about it. The features
 * are in wildly different units. */
static FeatureMatrix *bowl_new(size_t n_classes, GRand *random)
{
    FeatureMatrix *samples = noise_new(300, 2, n_classes, 1000, random);
    for (size_t i = 0; i < 300; i++) {
        double *x = features_row(samples, i);
        const double radius = hypot(x[0] - 0.5, x[1] - 0.5);
        samples->y[i] =
            n_classes ? (radius > 0.35) + (n_classes > 2 && radius > 0.5) : 1e-9 * radius;
        x[0] = 1e9 + 1e3 * x[0];
        x[1] *= 1e-9;
    }
    return samples;
}

static void learns_a_bowl_in_any_units(const void *method)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (size_t n_classes = 0; n_classes <= 3 && !is_absent(method);
         n_classes += n_classes ? 1 : 2) {
        g_autoptr(FeatureMatrix) train = bowl_new(n_classes, random);
        g_autoptr(FeatureMatrix) test = bowl_new(n_classes, random);
        g_autofree double *predictions = predict(method, NAN, train, test);
        double loss = 0;
        for (size_t i = 0; i < 300; i++)
            loss += n_classes ? likeliest_class(predictions + i * n_classes, n_classes) !=
                                    (size_t)test->y[i]
                              : pow((predictions[i] - test->y[i]) * 1e9, 2);
        /* The radius has a variance of 0.02, and the commonest class under 62% of the rows. */
        g_assert_cmpfloat(loss / 300, <, n_classes ? 0.25 : 0.003);
    }
}

static void gives_probabilities_when_classes_are_missing(const void *method)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    for (size_t n_rows = 1; n_rows <= 4 && !is_absent(method); n_rows++) {
        g_autoptr(FeatureMatrix) samples = noise_new(n_rows, 2, 5, 2, random);
        g_autofree double *predictions = predict(method, NAN, samples, samples);
        double sum = 0;
        for (size_t k = 0; k < 5; k++) {
            g_assert_cmpfloat(predictions[k], >=, 0);
            sum += predictions[k];
        }
        g_assert_cmpfloat_with_epsilon(sum, 1, 1e-6);
    }
}

static void a_constant_outcome_is_predicted_as_it_is(const void *method)
{
    if (is_absent(method))
        return;
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    g_autoptr(FeatureMatrix) samples = noise_new(5, 2, 0, 10, random);
    for (size_t i = 0; i < 5; i++)
        samples->y[i] = 0.1;
    g_autofree double *predictions = predict(method, NAN, samples, samples);
    g_assert_cmpfloat(predictions[0], ==, 0.1);
}

static void add_for_each_method(const char *name, GTestDataFunc test)
{
    for (size_t m = 0; m < G_N_ELEMENTS(flexible); m++) {
        g_autofree char *path = g_strdup_printf("/%s/%s", flexible[m]->name, name);
        g_test_add_data_func(path, flexible[m], test);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cart/a-stump-takes-the-best-of-all-cuts", a_stump_takes_the_best_of_all_cuts);
    g_test_add_func("/cart/a-full-tree-repeats-its-rows", a_full_tree_repeats_its_training_rows);
    g_test_add_func("/cart/leaves-keep-their-size", leaves_keep_their_least_size_and_their_rows);
    g_test_add_func("/linear/recovers-a-plane", linear_recovers_a_plane_from_collinear_features);
    g_test_add_func("/linear/gives-observed-shares",
                    logistic_gives_the_shares_of_a_table_of_counts);
    g_test_add_func("/knn/averages-the-nearest-rows", knn_averages_the_nearest_rows);
    add_for_each_method("learns-a-bowl-in-any-units", learns_a_bowl_in_any_units);
    add_for_each_method("copes-with-missing-classes", gives_probabilities_when_classes_are_missing);
    add_for_each_method("predicts-a-constant", a_constant_outcome_is_predicted_as_it_is);
    return g_test_run();
}
