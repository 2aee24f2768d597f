#include "learn/compare/comparison_report.h"

#include "page/markup.h"
#include "plot/standard_figures.h"

enum { ACROSS = 3 };

static Figure *ranking_figure(const Comparison *comparison)
{
    const size_t count = comparison->entries->len;
    g_autofree const char **names = g_new(const char *, count);
    g_autofree double *scores = g_new(double, count);
    g_autofree double *spreads = g_new(double, count);
    size_t n_ranked = 0;
    for (; n_ranked < count; n_ranked++) {
        const Entry *entry = comparison->entries->pdata[n_ranked];
        if (!entry->rank)
            break;
        names[n_ranked] = entry->name;
        scores[n_ranked] = entry->metrics.of[comparison->metric];
        spreads[n_ranked] = entry->spread.of[comparison->metric];
    }
    const bool folded = comparison->splits->count > 1;
    const char *unit = dataset_has_classes(comparison->data)
                           ? NULL
                           : dataset_stated_outcome(comparison->data).unit;
    g_autofree char *label =
        g_strconcat(metric_label(comparison->metric), unit ? " (" : NULL, unit, ")", NULL);
    return n_ranked > 1 ? figure_bars(folded ? "Scores, with one SD over the folds" : "Scores",
                                      label, names, scores, folded ? spreads : NULL, n_ranked)
                        : NULL;
}

static Figure *actual_predicted_figure(const Entry *entry)
{
    const Dataset *data = entry->test->data;
    const Rows rows = answers_rows(entry->test);
    g_autofree double *actual = g_new(double, rows.count);
    for (size_t i = 0; i < rows.count; i++)
        actual[i] = data->y[rows_at(rows, i)];
    Variable outcome = dataset_stated_outcome(data);
    if (outcome.symbol)
        outcome.label = NULL; /* for want of room */
    g_autofree char *markup = markup_title(&outcome);
    return figure_actual_predicted(entry->name, markup, actual, answers_predicted(entry->test),
                                   rows.count);
}

/* One class against the rest. Its arrays go into `memory`. */
static Forecast forecast_of(const Answers *answers, size_t class_index, Series series,
                            GPtrArray *memory)
{
    const Dataset *data = answers->data;
    const Rows rows = answers_rows(answers);
    double *probability = g_new(double, 2 * rows.count + 1), *happened = probability + rows.count;
    g_ptr_array_add(memory, probability);
    for (size_t i = 0; i < rows.count; i++) {
        probability[i] = answers_predicted(answers)[i * data->n_classes + class_index];
        happened[i] = data->y[rows_at(rows, i)] == (double)class_index;
    }
    return (Forecast){series, probability, happened, rows.count, NULL};
}

static Figure *roc_figure(const Entry *entry, size_t class_index)
{
    const Dataset *data = entry->test->data;
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    const size_t n_folds = entry->n_folds > 1 ? entry->n_folds : 0;
    g_autofree Forecast *forecasts = g_new(Forecast, n_folds + 1);
    for (size_t t = 0; t < n_folds; t++)
        forecasts[t] =
            forecast_of(entry->folds[t].test, class_index, (Series){.light = true}, memory);
    forecasts[n_folds] =
        forecast_of(entry->test, class_index, (Series){.name = "All rows"}, memory);
    g_autofree char *title = g_strconcat(entry->name, data->n_classes > 2 ? ": " : NULL,
                                         data->classes[class_index], NULL);
    return figure_roc(title, forecasts, n_folds + 1);
}

/* With several classes, a figure for each class of each model would fill many pages. */
static void add_roc_figures(const Comparison *comparison, Document *document)
{
    const size_t n_classes = comparison->data->n_classes;
    document_heading(document, comparison->splits->count > 1
                                   ? "ROC curves, with a thin line for each fold"
                                   : "ROC curves");
    for (size_t e = 0; e < comparison->entries->len; e++) {
        const Entry *entry = comparison->entries->pdata[e];
        if (n_classes == 2)
            document_figure(document, roc_figure(entry, 1), ACROSS);
        else if (e == 0 || entry == comparison->chart)
            for (size_t k = 0; k < n_classes; k++)
                document_figure(document, roc_figure(entry, k), n_classes == 4 ? 2 : ACROSS);
    }
}

/* The tuners of one learner, which are neighbours in comparison->tuned. */
static Figure *convergence_figure(const Entry *const *entries, size_t count, bool best)
{
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    g_autofree Progress *curves = g_new(Progress, count);
    for (size_t e = 0; e < count; e++) {
        const Tuning tuning = entries[e]->tuning;
        g_ptr_array_add(memory, entry_curve(entries[e], best));
        curves[e] = (Progress){{tuning.tuner->name, e, false}, memory->pdata[e], tuning.budget};
    }
    g_autofree char *title = g_strdup_printf("%s: %s", entries[0]->learner_name,
                                             best ? "best so far" : "mean of the latest trials");
    const char *score =
        dataset_has_classes(entries[0]->test->data) ? "Inner Brier score" : "Inner RMSE";
    return figure_convergence(title, score, curves, count);
}

static void add_convergence_figures(const GPtrArray *tuned, Document *document)
{
    const Entry *const *entries = (const Entry *const *)tuned->pdata;
    for (size_t first = 0, end = 0; first < tuned->len; first = end) {
        while (end < tuned->len &&
               g_str_equal(entries[end]->learner_name, entries[first]->learner_name))
            end++;
        if (first == 0)
            document_heading(document, "Convergence of the tuners");
        document_figure(document, convergence_figure(entries + first, end - first, true), 2);
        document_figure(document, convergence_figure(entries + first, end - first, false), 2);
    }
}

void comparison_add_figures(const Comparison *comparison, Document *document)
{
    Figure *ranking = ranking_figure(comparison);
    if (ranking)
        document_figure(document, ranking, 1);
    add_convergence_figures(comparison->tuned, document);
    if (dataset_has_classes(comparison->data)) {
        add_roc_figures(comparison, document);
        return;
    }
    document_heading(document, "Actual against predicted, on the test rows");
    for (size_t e = 0; e < comparison->entries->len; e++)
        document_figure(document, actual_predicted_figure(comparison->entries->pdata[e]), ACROSS);
}
