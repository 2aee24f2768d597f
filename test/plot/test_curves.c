#include "plot/histogram_bins.h"
#include "plot/roc_and_calibration.h"

enum { ROWS = 300 };

/* The area is the chance that an event outranks a non-event, with ties counting half. */
static void test_roc_area_counts_ordered_pairs(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    double probability[ROWS], happened[ROWS], wins = 0, pairs = 0;
    for (size_t i = 0; i < ROWS; i++) {
        probability[i] = g_rand_int_range(random, 0, 12) / 11.0;
        happened[i] = g_rand_double(random) < probability[i];
    }
    for (size_t i = 0; i < ROWS; i++)
        for (size_t j = 0; j < ROWS; j++)
            if (happened[i] > happened[j]) {
                wins += probability[i] > probability[j]    ? 1
                        : probability[i] == probability[j] ? 0.5
                                                           : 0;
                pairs++;
            }
    g_auto(Ranking) ranking = ranking_new(&(Forecast){{0}, probability, happened, ROWS, NULL});
    g_autoptr(GArray) x = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) y = g_array_new(FALSE, FALSE, sizeof(double));
    g_assert_cmpfloat_with_epsilon(ranking_roc(&ranking, x, y), wins / pairs, 1e-12);
    g_assert_cmpuint(x->len, ==, 13);
}

static void test_net_benefit_weighs_false_alarms_by_the_odds(void)
{
    const double probability[] = {0.1, 0.2, 0.3, 0.6, 0.9, NAN}, happened[] = {1, 0, 1, 0, 1, 1};
    g_auto(Ranking) ranking = ranking_new(&(Forecast){{0}, probability, happened, 6, NULL});
    g_assert_cmpfloat_with_epsilon(ranking_net_benefit(&ranking, 0.2), (2 - 2 * 0.25) / 5, 1e-12);
}

/* R 4.2: prop.test(5, 20, correct = FALSE)$conf.int is 0.1118617 to 0.4687009. */
static void test_calibration_has_wilson_intervals(void)
{
    double probability[40], happened[40];
    for (size_t i = 0; i < 40; i++) {
        probability[i] = i < 20 ? 0.3 : 0.8;
        happened[i] = i < 5 || i >= 20;
    }
    g_auto(Ranking) ranking = ranking_new(&(Forecast){{0}, probability, happened, 40, NULL});
    const Calibration groups = ranking_calibration(&ranking);
    g_assert_cmpuint(groups.count, ==, 2);
    g_assert_cmpfloat_with_epsilon(groups.predicted[0], 0.3, 1e-12);
    g_assert_cmpfloat_with_epsilon(groups.observed[0], 0.25, 1e-12);
    g_assert_cmpfloat_with_epsilon(groups.low[0], 0.1118617, 1e-7);
    g_assert_cmpfloat_with_epsilon(groups.high[0], 0.4687009, 1e-7);
}

static void test_bins_have_round_edges(void)
{
    const double values[] = {0.1, 0.3, 0.3, 0.35, 0.6, NAN}, heights[] = {1, 0, 3, 0, 1};
    const HistogramBins bins = bins_count(values, G_N_ELEMENTS(values));
    g_assert_cmpfloat_with_epsilon(bins.range.min, 0.1, 1e-12);
    g_assert_cmpuint(bins.count, ==, G_N_ELEMENTS(heights));
    for (size_t i = 0; i < G_N_ELEMENTS(heights); i++)
        g_assert_cmpfloat(bins.heights[i], ==, heights[i]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/curves/roc", test_roc_area_counts_ordered_pairs);
    g_test_add_func("/curves/net-benefit", test_net_benefit_weighs_false_alarms_by_the_odds);
    g_test_add_func("/curves/calibration", test_calibration_has_wilson_intervals);
    g_test_add_func("/curves/bins", test_bins_have_round_edges);
    return g_test_run();
}
