#include "learn/compare/comparison_report.h"

#include "fit/test_to_predicted.h"
#include "learn/compare/verdict.h"
#include "page/escape.h"
#include "report/fit_summary.h"

#include <math.h>

enum { DECIMALS = 3, DIGITS = 4 };

/* Of numbers, of two classes and of more. Each list ends with N_METRICS. */
static const Metric ranked_by[][6] = {
    {METRIC_RMSE, METRIC_MAE, METRIC_R2, METRIC_RELATIVE_ERROR, N_METRICS},
    {METRIC_ACCURACY, METRIC_AUC, METRIC_BRIER, METRIC_SENSITIVITY, METRIC_SPECIFICITY, N_METRICS},
    {METRIC_ACCURACY, METRIC_AUC, METRIC_BRIER, METRIC_MACRO_F1, N_METRICS},
};

/* Errors in the outcome's own units all get the places that suit the best model's. */
static void add_score(Tabular *tabular, const Comparison *comparison, Metric metric, double score)
{
    const Entry *best = comparison->entries->pdata[0];
    const bool in_units = metric == METRIC_RMSE || metric == METRIC_MAE;
    const int decimals =
        in_units ? DIGITS - 1 - number_exponent(best->metrics.of[METRIC_RMSE]) : DECIMALS;
    if (decimals > 8 || fabs(score) >= 1e9)
        tabular_number(tabular, score, DIGITS);
    else
        tabular_fixed(tabular, score, MAX(decimals, 0));
}

static void add_note(Tabular *tabular, char *text)
{
    tabular_note(tabular, text);
    g_free(text);
}

Tabular *comparison_ranking(const Comparison *comparison)
{
    const Dataset *data = comparison->data;
    const Metric *metrics = ranked_by[dataset_has_classes(data) + (data->n_classes > 2)];
    const bool folded = comparison->splits->count > 1;
    const Expr *left = data->formula->outcome;
    g_autofree char *outcome = dataset_has_classes(data) && expr_is_call(left, "I")
                                   ? expr_text(left->args[0])
                                   : g_strdup(data->outcome.variable.name);
    g_autofree char *title =
        g_strdup_printf("Predicting %s, by %s", outcome, comparison->splits->title);
    Tabular *tabular = tabular_new(title);
    tabular_columns(tabular, "Rank", "Model", NULL);
    for (size_t m = 0; metrics[m] != N_METRICS; m++) {
        tabular_column(tabular, metric_label(metrics[m]));
        if (m == 0 && folded)
            tabular_column(tabular, "SD");
    }
    for (size_t e = 0; e < comparison->entries->len; e++) {
        const Entry *entry = comparison->entries->pdata[e];
        tabular_fixed(tabular, entry->rank ? (double)entry->rank : NAN, 0);
        tabular_text(tabular, entry->name);
        for (size_t m = 0; metrics[m] != N_METRICS; m++) {
            add_score(tabular, comparison, metrics[m], entry->metrics.of[metrics[m]]);
            if (m == 0 && folded)
                add_score(tabular, comparison, metrics[m], entry->spread.of[metrics[m]]);
        }
        if (!entry->rank)
            add_note(tabular, g_strdup_printf("%s answers only %u of the rows, so it has no rank.",
                                              entry->name, entry->test->rows->len));
    }
    add_note(tabular,
             g_strdup_printf("Scores are of %zu test rows%s.", comparison->n_test_rows,
                             folded ? ", pooled. SD is the spread of the first score over the folds"
                                    : ""));
    if (data->n_classes == 2)
        add_note(tabular, g_strdup_printf("The event is %s.", data->classes[1]));
    return tabular;
}

static Tabular *baselines_tabular(const Comparison *comparison)
{
    const Metric metric = comparison->metric;
    g_autofree char *within = g_strdup_printf("%s within it", metric_label(metric));
    Tabular *tabular = tabular_new("Baselines and their ranges");
    tabular_columns(tabular, "Baseline", "Rows outside its range", within, NULL);
    if (comparison->chart)
        tabular_column(tabular, "Chart, on the same rows");
    for (size_t e = 0; e < comparison->entries->len; e++) {
        const Entry *entry = comparison->entries->pdata[e];
        if (!entry->is_baseline)
            continue;
        const WithinRange range = comparison_within_range(comparison, entry);
        tabular_text(tabular, entry->name);
        tabular_count(tabular, range.n_outside);
        add_score(tabular, comparison, metric, range.own.of[metric]);
        if (comparison->chart)
            add_score(tabular, comparison, metric, range.chart.of[metric]);
    }
    tabular_note(tabular,
                 "The ranking scores a baseline beyond its range too, wherever it has a value.");
    return tabular;
}

/* Of the baselines and the chart, where they and the tests are positive. */
static void add_ratios(Document *document, const Comparison *comparison)
{
    Tabular *tabular = NULL;
    for (size_t e = 0; e < comparison->entries->len; e++) {
        const Entry *entry = comparison->entries->pdata[e];
        if (entry->is_baseline || entry == comparison->chart)
            summary_add_ratios(&tabular, entry->name,
                               ratios_of(comparison->data, answers_rows(entry->test),
                                         answers_predicted(entry->test)));
    }
    if (tabular)
        document_tabular(document, tabular);
}

static Tabular *classes_tabular(const Comparison *comparison)
{
    const Dataset *data = comparison->data;
    Tabular *tabular = tabular_new("Each class, on training and test rows");
    tabular_columns(tabular, "Model", "Class", "Train precision", "Train recall", "Train F1",
                    "Test precision", "Test recall", "Test F1", NULL);
    for (size_t e = 0; e < comparison->entries->len; e++) {
        const Entry *entry = comparison->entries->pdata[e];
        for (size_t k = 0; k < data->n_classes; k++) {
            tabular_text(tabular, entry->name);
            tabular_text(tabular, data->classes[k]);
            for (size_t side = 0; side < 2; side++) {
                const ClassScore score = answers_score_class(side ? entry->test : entry->train, k);
                tabular_fixed(tabular, score.precision, DECIMALS);
                tabular_fixed(tabular, score.recall, DECIMALS);
                tabular_fixed(tabular, score.f1, DECIMALS);
            }
        }
    }
    if (data->n_rows > MOST_TRAINING_ROWS)
        add_note(tabular, g_strdup_printf("Training scores are of at most %d rows in each fold.",
                                          MOST_TRAINING_ROWS));
    return tabular;
}

static Tabular *tuners_tabular(const Comparison *comparison)
{
    const Metric inner = dataset_has_classes(comparison->data) ? METRIC_BRIER : METRIC_RMSE;
    const Tuning tuning = ((const Entry *)comparison->tuned->pdata[0])->tuning;
    g_autofree char *title = g_strdup_printf("Tuning, with %zu trials on %zu inner folds",
                                             tuning.budget, tuning.n_folds);
    Tabular *tabular = tabular_new(title);
    tabular_columns(tabular, "Learner", "Tuner", "First trial", "Halfway", "Last trial",
                    "Test rows", NULL);
    add_note(tabular,
             g_strdup_printf("The least inner %s so far, as a mean over the outer folds; then "
                             "the score on their test rows.",
                             metric_label(inner)));
    for (size_t e = 0; e < comparison->tuned->len; e++) {
        const Entry *entry = comparison->tuned->pdata[e];
        g_autofree double *best = entry_curve(entry, true);
        tabular_text(tabular, entry->learner_name);
        tabular_text(tabular, entry->tuning.tuner->name);
        for (size_t half = 0; half <= 2; half++)
            add_score(tabular, comparison, inner, best[(tuning.budget - 1) * half / 2]);
        add_score(tabular, comparison, inner, entry->metrics.of[inner]);
        if (entry->folds[0].tuned)
            add_note(tabular,
                     g_strdup_printf("In the first fold, %s chose %s.", entry->tuning.tuner->name,
                                     entry->folds[0].tuned->settings));
    }
    return tabular;
}

void comparison_add_tables(const Comparison *comparison, Document *document)
{
    document_tabular(document, comparison_ranking(comparison));
    g_autofree char *verdict = comparison_verdict(comparison);
    document_paragraph(document, "%s", verdict);
    if (comparison->baselines->len > 0) {
        document_tabular(document, baselines_tabular(comparison));
        add_ratios(document, comparison);
    }
    if (comparison->tuned->len > 0)
        document_tabular(document, tuners_tabular(comparison));
    if (dataset_has_classes(comparison->data))
        document_tabular(document, classes_tabular(comparison));
}

static void append_outcome(GString *csv, const Dataset *data, double value)
{
    g_string_append_c(csv, ',');
    if (isnan(value))
        return;
    if (dataset_has_classes(data))
        escape_text(csv, data->classes[(size_t)value], TEXT_CSV);
    else
        g_string_append(csv, number_plain(value, 12).text);
}

/* For each row of the Dataset: the number or the class that was predicted, or NaN. */
static double *calls_by_row(const Answers *answers)
{
    const Dataset *data = answers->data;
    double *calls = g_new(double, all_rows(data).count);
    for (size_t row = 0; row < all_rows(data).count; row++)
        calls[row] = NAN;
    const Rows rows = answers_rows(answers);
    for (size_t i = 0; i < rows.count; i++) {
        const double *predicted = answers_predicted(answers) + i * dataset_width(data);
        calls[rows_at(rows, i)] = dataset_has_classes(data)
                                      ? (double)likeliest_class(predicted, data->n_classes)
                                      : *predicted;
    }
    return calls;
}

/* Not by way of a Tabular, which is too heavy for a million rows. */
char *comparison_predictions(const Comparison *comparison)
{
    const Dataset *data = comparison->data;
    GString *csv = g_string_new("row,fold,");
    escape_text(csv, data->outcome.variable.name, TEXT_CSV);
    g_autoptr(GPtrArray) calls = g_ptr_array_new_with_free_func(g_free);
    for (size_t e = 0; e < comparison->entries->len; e++) {
        const Entry *entry = comparison->entries->pdata[e];
        g_string_append_c(csv, ',');
        escape_text(csv, entry->name, TEXT_CSV);
        g_ptr_array_add(calls, calls_by_row(entry->test));
    }
    g_string_append_c(csv, '\n');
    for (size_t fold = 0; fold < comparison->splits->count; fold++) {
        g_auto(Split) split = splits_get(comparison->splits, fold);
        for (size_t i = 0, place; i < split.test.count; i++) {
            const size_t row = rows_at(split.test, i);
            const Table *table = dataset_origin(data, row, &place);
            g_string_append_printf(csv, "%zu,%zu", table_row_number(table, place), fold + 1);
            append_outcome(csv, data, data->y[row]);
            for (size_t e = 0; e < calls->len; e++)
                append_outcome(csv, data, ((const double *)calls->pdata[e])[row]);
            g_string_append_c(csv, '\n');
        }
    }
    return g_string_free(csv, FALSE);
}
