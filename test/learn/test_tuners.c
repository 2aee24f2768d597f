#include "base/parallel_work.h"
#include "learn/tune/tuner.h"
#include "numeric/sort.h"

#include <math.h>

static const Tuner *const tuners[] = {&tuner_gwo, &tuner_igwo,   &tuner_pso,
                                      &tuner_ga,  &tuner_random, &tuner_bayes};

/* Each function is given on the unit cube, with its minimum away from the middle. */

static double sphere(G_GNUC_UNUSED void *data, const double *point)
{
    double sum = 0;
    for (size_t d = 0; d < 4; d++)
        sum += pow(point[d] - (0.15 + 0.22 * (double)d), 2);
    return sum;
}

static double branin(G_GNUC_UNUSED void *data, const double *point)
{
    const double x = 15 * point[0] - 5, y = 15 * point[1];
    return pow(y - 5.1 * x * x / (4 * G_PI * G_PI) + 5 * x / G_PI - 6, 2) +
           10 * (1 - 1 / (8 * G_PI)) * cos(x) + 10;
}

static double six_hump_camel(G_GNUC_UNUSED void *data, const double *point)
{
    const double x = 6 * point[0] - 3, y = 4 * point[1] - 2;
    return (4 - 2.1 * x * x + pow(x, 4) / 3) * x * x + x * y + (4 * y * y - 4) * y * y;
}

static double rosenbrock(G_GNUC_UNUSED void *data, const double *point)
{
    const double x = 4 * point[0] - 2, y = 4 * point[1] - 2;
    return 100 * pow(y - x * x, 2) + pow(1 - x, 2);
}

static TuningTrials *run(const Tuner *tuner, Loss *loss, size_t n_dimensions, size_t budget,
                         size_t seed)
{
    g_autoptr(Rng) random = rng_new(1, seed);
    TuningTrials *search = tuning_trials_new(n_dimensions, budget, loss, NULL, random);
    tuner->run(search);
    return search;
}

static double median_least(const Tuner *tuner, Loss *loss, size_t n_dimensions, size_t budget)
{
    double least[5];
    for (size_t seed = 0; seed < G_N_ELEMENTS(least); seed++) {
        g_autoptr(TuningTrials) search = run(tuner, loss, n_dimensions, budget, seed);
        least[seed] = search->losses[search->leaders[0]];
    }
    sort_doubles(least, G_N_ELEMENTS(least));
    return least[G_N_ELEMENTS(least) / 2];
}

static void finds_known_minima(const void *data)
{
    const Tuner *tuner = data;
    const size_t budget = tuner == &tuner_bayes ? 45 : 2000;
    const double slack = tuner == &tuner_random ? 20 : tuner == &tuner_bayes ? 5 : 1;
    const struct {
        Loss *loss;
        size_t n_dimensions;
        double minimum, tolerance;
    } problems[] = {{sphere, 4, 0, 0.001},
                    {branin, 2, 0.397887, 0.02},
                    {six_hump_camel, 2, -1.031629, 0.003},
                    {rosenbrock, 2, 0, 0.05}};
    for (size_t p = 0; p < G_N_ELEMENTS(problems); p++)
        g_assert_cmpfloat_with_epsilon(
            median_least(tuner, problems[p].loss, problems[p].n_dimensions, budget),
            problems[p].minimum, slack * problems[p].tolerance);
}

static void guided_tuners_beat_random_search(void)
{
    const double random = median_least(&tuner_random, sphere, 4, 60);
    for (size_t t = 0; t < G_N_ELEMENTS(tuners); t++)
        if (tuners[t] != &tuner_random)
            g_assert_cmpfloat(median_least(tuners[t], sphere, 4, 60), <, random);
}

static double counted(void *count, const double *point)
{
    ++*(size_t *)count;
    g_assert_true(point[0] >= 0 && point[0] <= 1 && point[1] >= 0 && point[1] <= 1);
    return point[0] - point[1];
}

static void spends_exactly_its_budget_within_the_cube(const void *tuner)
{
    for (size_t budget = 1; budget < 30; budget += 1 + budget / 5) {
        size_t count = 0;
        g_autoptr(Rng) random = rng_new(1, budget);
        g_autoptr(TuningTrials) search = tuning_trials_new(2, budget, counted, &count, random);
        ((const Tuner *)tuner)->run(search);
        g_assert_cmpuint(count, ==, budget);
    }
}

static double half_undefined(G_GNUC_UNUSED void *data, const double *point)
{
    return point[0] < 0.5 ? NAN : 1;
}

static double undefined(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const double *point)
{
    return NAN;
}

static void survives_flat_and_undefined_losses(const void *tuner)
{
    g_autoptr(TuningTrials) half = run(tuner, half_undefined, 2, 30, 0);
    g_assert_cmpfloat(half->losses[half->leaders[0]], ==, 1);
    g_autoptr(TuningTrials) none = run(tuner, undefined, 2, 30, 0);
    g_assert_cmpuint(none->n_trials, ==, 30);
}

static double first_coordinate(G_GNUC_UNUSED void *data, const double *point)
{
    return point[0];
}

static void curves_follow_the_trials(void)
{
    double points[] = {0.5, 0.75, 0.25, 0.5, 1}, best[5], mean[5];
    g_autoptr(TuningTrials) search = tuning_trials_new(1, 5, first_coordinate, NULL, NULL);
    for (size_t t = 0; t < 5; t++)
        tuning_trials_try(search, points + t);
    tuning_trials_progress(search, best, mean);
    const double least[] = {0.5, 0.5, 0.25, 0.25, 0.25}, of_four[] = {0.5, 0.625, 0.5, 0.5, 0.625};
    g_assert_cmpmem(best, sizeof best, least, sizeof least);
    g_assert_cmpmem(mean, sizeof mean, of_four, sizeof of_four);
}

static void add_for_each_tuner(const char *name, GTestDataFunc test)
{
    for (size_t t = 0; t < G_N_ELEMENTS(tuners); t++) {
        g_autofree char *path = g_strdup_printf("/tuners/%s/%s", tuners[t]->name, name);
        g_test_add_data_func(path, tuners[t], test);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_for_each_tuner("finds-known-minima", finds_known_minima);
    add_for_each_tuner("spends-exactly-its-budget", spends_exactly_its_budget_within_the_cube);
    add_for_each_tuner("survives-flat-and-undefined-losses", survives_flat_and_undefined_losses);
    g_test_add_func("/tuners/guided-tuners-beat-random-search", guided_tuners_beat_random_search);
    g_test_add_func("/tuners/curves-follow-the-trials", curves_follow_the_trials);
    return g_test_run();
}
