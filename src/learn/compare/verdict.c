#include "learn/compare/verdict.h"

#include "learn/learners/mean_sd.h"
#include "numeric/distribution.h"

enum { MOST_DECIMALS = 6 };

/* Leaves marked only the rows that the entry answered. */
static void keep_answered(bool *marks, const Entry *entry)
{
    g_autofree bool *answered = answers_mark(entry->test);
    for (size_t row = 0; row < all_rows(entry->test->data).count; row++)
        marks[row] = marks[row] && answered[row];
}

WithinRange comparison_within_range(const Comparison *comparison, const Entry *baseline)
{
    const size_t n_rows = all_rows(comparison->data).count;
    g_autofree bool *inside = g_memdup2(baseline->in_range, n_rows * sizeof(bool));
    keep_answered(inside, baseline);
    WithinRange within = {comparison->n_test_rows, answers_score(baseline->test, inside),
                          comparison->chart ? answers_score(comparison->chart->test, inside)
                                            : metrics_none()};
    for (size_t row = 0; row < n_rows; row++)
        within.n_outside -= inside[row];
    return within;
}

/* Whether the folds fail to tell two entries apart, by a paired t test at 5% with the allowance of
 * Nadeau and Bengio (2003) for training rows that overlap. */
static bool within_noise(const Comparison *comparison, const Entry *a, const Entry *b)
{
    const Metric metric = comparison->metric;
    g_autofree double *gaps = g_new(double, a->n_folds);
    for (size_t t = 0; t < a->n_folds; t++)
        gaps[t] = a->by_fold[t].of[metric] - b->by_fold[t].of[metric];
    const MeanAndSd gap = spread_of(gaps, a->n_folds);
    if (!(gap.sd > 0))
        return false;
    const double se = gap.sd * sqrt(1 / gap.count + 1 / (gap.count - 1));
    return student_tails(gap.mean / se, gap.count - 1) > 0.05;
}

/* Scores are rounded before they are subtracted, so that the sentence adds up as printed. */
static double round_score(const Comparison *comparison, double score, int decimals)
{
    const double value = dataset_has_classes(comparison->data) ? 100 * score : score;
    return number_decimal(round(value * pow(10, decimals)), -decimals);
}

static Numeral print_score(const Comparison *comparison, double rounded, int decimals)
{
    const DecimalMark mark = dataset_mark(comparison->data);
    return abs(decimals) > MOST_DECIMALS ? number_typeset(rounded, 3, mark)
                                         : number_typeset_fixed(rounded, decimals, mark);
}

static int decimals_for(const Comparison *comparison, double score)
{
    return dataset_has_classes(comparison->data) ? 1 : 2 - number_exponent(score);
}

/* What follows a score: "%" or " MPa". */
static char *unit_text(const Dataset *data)
{
    const char *unit = dataset_stated_outcome(data).unit;
    return dataset_has_classes(data) ? g_strdup("%") : g_strconcat(unit ? " " : "", unit, NULL);
}

static char *name_the_best(const Comparison *comparison)
{
    const Entry *best = comparison->entries->pdata[0];
    const double score = best->metrics.of[comparison->metric];
    const int decimals = decimals_for(comparison, score);
    g_autofree char *unit = unit_text(comparison->data);
    return g_strdup_printf(
        "The %s model is %s, with an %s of %s%s.", comparison->entries->len > 1 ? "best" : "only",
        best->name, dataset_has_classes(comparison->data) ? "accuracy" : "RMSE",
        print_score(comparison, round_score(comparison, score, decimals), decimals).text, unit);
}

char *comparison_verdict(const Comparison *comparison)
{
    const GPtrArray *entries = comparison->entries;
    const Entry *chart = comparison->chart;
    if (!chart || entries->len == 1)
        return name_the_best(comparison);
    const Entry *rival = entries->pdata[entries->pdata[0] == chart];
    g_autofree bool *common = answers_mark(chart->test);
    keep_answered(common, rival);
    const double own_score = answers_score(chart->test, common).of[comparison->metric];
    const double best_score = answers_score(rival->test, common).of[comparison->metric];
    if (!isfinite(own_score + best_score))
        return g_strdup_printf("The chart and %s answer no row in common.", rival->name);

    const bool of_classes = dataset_has_classes(comparison->data),
               whole = chart->rank && rival->rank;
    const int decimals = decimals_for(comparison, own_score);
    const double own = round_score(comparison, own_score, decimals);
    const double best = round_score(comparison, best_score, decimals);
    const double gap = of_classes ? best - own : own - best;
    g_autofree char *unit = unit_text(comparison->data);
    g_autofree char *loss = gap > 0 ? g_strconcat(print_score(comparison, gap, decimals).text,
                                                  of_classes ? " points" : unit, NULL)
                                    : g_strdup("nothing");
    const bool noise = whole && gap != 0 && within_noise(comparison, chart, rival);
    return g_strdup_printf(
        "%s chart gives up %s in %s to the best other model, %s (%s%s against %s%s)%s.",
        whole ? "The" : "On the rows that both answer, the", loss, of_classes ? "accuracy" : "RMSE",
        rival->name, print_score(comparison, own, decimals).text, unit,
        print_score(comparison, best, decimals).text, unit,
        !noise    ? ""
        : gap > 0 ? ", a gap within the noise of the folds"
                  : ", though its lead is within the noise of the folds");
}
