#include "learn/compare/comparison.h"

#include "base/arrays.h"
#include "fit/families/family_choice.h"
#include "learn/baseline/baseline.h"
#include "learn/learner_names.h"
#include "numeric/sort.h"

enum { USUAL_FOLDS = 10 };

static bool check_options(const Spec *spec, const ComparisonOptions *options, GError **error)
{
    if (!spec->data.file)
        return FAIL(error, ERROR_INPUT,
                    "%s has an equation and no table to score it on; compare a table of tests with "
                    "--model, and add --baseline %s",
                    spec->path, spec->path);
    if (!options->tuners && (options->budget || options->inner_folds))
        return FAIL(error, ERROR_USAGE, "--budget and --inner-folds are for tuning; add --tune");
    if (options->budget > MOST_BUDGET)
        return FAIL(error, ERROR_USAGE, "a budget of %zu trials is too large; give at most %d",
                    options->budget, MOST_BUDGET);
    if (options->inner_folds == 1)
        return FAIL(error, ERROR_USAGE, "one inner fold leaves no rows to fit; ask for 2 or more");
    return true;
}

static bool read_data(Comparison *comparison, const Spec *spec, const ComparisonOptions *options,
                      const Work *work, Notes *notes, GError **error)
{
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    for (size_t i = 0; options->baselines && i < options->baselines->len; i++) {
        Baseline *baseline = baseline_read(options->baselines->pdata[i], spec, work, notes, error);
        if (!baseline)
            return false;
        g_ptr_array_add(comparison->baselines, baseline);
        baseline_list_columns(baseline, columns);
    }
    g_ptr_array_add(columns, NULL);
    const Dataset *data = comparison->data =
        family_read_dataset(spec, (const char *const *)columns->pdata, work, notes, error);
    if (!data)
        return false;
    if (data->status || data->weights)
        return FAIL(
            error, ERROR_INPUT,
            "%s: compare has no learners for a %s model%s; validate it with 'nomo fit --folds 10'",
            spec->model.formula.place, data->family->name, data->status ? "" : " with weights");
    if (data->n_features == 0)
        return FAIL(error, ERROR_INPUT, "%s: the model has no inputs to learn from; add some",
                    spec->model.formula.place);
    if (!features_check_size(data, error))
        return false;
    comparison->metric = dataset_has_classes(data) ? METRIC_ACCURACY : METRIC_RMSE;
    if (splits_scheme(&spec->model) == SCHEME_BOOTSTRAP) {
        notes_add(notes, "learners are compared by cross-validation, not by the bootstrap");
        comparison->splits = splits_new_folds(data, dataset_rows(data), USUAL_FOLDS, work->seed);
    } else {
        comparison->splits = splits_new(data, work->seed, error);
    }
    return comparison->splits != NULL;
}

static bool add_entry(Comparison *comparison, Entry *entry, GError **error)
{
    const bool taken = FIND_NAMED(comparison->entries, Entry, entry->name) != NULL;
    g_ptr_array_add(comparison->entries, entry);
    return !taken || FAIL(error, ERROR_USAGE, "'%s' is named twice; give each model its own name",
                          entry->name);
}

/* An entry for each tuner, or one alone if there is nothing to tune. */
static bool add_learner(Comparison *comparison, const char *name, const Learner *learner,
                        const ComparisonOptions *options, const GPtrArray *tuners, GError **error)
{
    const bool tunable = learner_is_tunable(learner);
    for (size_t t = 0; t < (tunable ? tuners->len : 1); t++) {
        const Tuner *tuner = tunable ? tuners->pdata[t] : NULL;
        Entry *entry = entry_new(name, learner_copy(learner));
        if (learner->method == &method_chart)
            comparison->chart = entry;
        if (tuner)
            g_ptr_array_add(comparison->tuned, entry);
        if (tuner && tuners->len > 1) {
            g_free(entry->name);
            entry->name = g_strdup_printf("%s (%s)", name, tuner->name);
        }
        entry->tuning = (Tuning){tuner, options->budget ? options->budget : USUAL_BUDGET,
                                 options->inner_folds ? options->inner_folds : USUAL_INNER_FOLDS};
        if (!add_entry(comparison, entry, error))
            return false;
    }
    return true;
}

static GPtrArray *read_learners(const Comparison *comparison, char **names,
                                const ComparisonOptions *options, GError **error)
{
    g_autoptr(Learner) chart = learner_new(&method_chart, &comparison->refit);
    g_autoptr(GPtrArray) learners = g_ptr_array_new_with_free_func((GDestroyNotify)learner_free);
    for (char **name = names; *name; name++) {
        Learner *learner = learner_parse(*name, chart, error);
        if (!learner)
            return NULL;
        g_ptr_array_add(learners, learner);
    }
    for (size_t i = 0; options->settings && i < options->settings->len; i++)
        if (!learners_set(learners, options->settings->pdata[i], error))
            return NULL;
    return g_steal_pointer(&learners);
}

/* Fits the chart's model if a learner needs it. Unless it was asked for by name, a chart that
 * cannot be fitted is only left out. */
static bool fit_chart(Comparison *comparison, const GPtrArray *learners,
                      const ComparisonOptions *options, const Work *work, Notes *notes,
                      GError **error)
{
    bool needed = false;
    for (size_t i = 0; i < learners->len; i++)
        needed = needed || learner_uses(learners->pdata[i], &method_chart);
    if (!needed)
        return true;
    g_autoptr(GError) fault = NULL;
    const Dataset *data = comparison->data;
    comparison->refit.fit = fit_new(data, dataset_rows(data), work, notes, &fault);
    if (fault && options->learners) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return false;
    }
    if (fault)
        notes_warn(notes, "the chart is left out: %s", fault->message);
    return true;
}

static bool add_learners(Comparison *comparison, const ComparisonOptions *options, const Work *work,
                         Notes *notes, GError **error)
{
    g_autoptr(GPtrArray) tuners = tuners_parse(options->tuners ? options->tuners : "none", error);
    g_auto(GStrv) names = options->learners ? list_split(options->learners, ",")
                          : options->tuners ? list_split("chart, linear, gbm", ",")
                                            : learners_usual(comparison->data, notes);
    g_autoptr(GPtrArray) learners =
        tuners ? read_learners(comparison, names, options, error) : NULL;
    if (!learners || !fit_chart(comparison, learners, options, work, notes, error))
        return false;
    bool any_tunable = false;
    for (size_t i = 0; i < learners->len; i++) {
        const Learner *learner = learners->pdata[i];
        if (learner->method == &method_chart && !comparison->refit.fit)
            continue;
        const char *name = learner->members->len ? names[i] : learner->method->name;
        if (!add_learner(comparison, name, learner, options, tuners, error))
            return false;
        any_tunable = any_tunable || learner_is_tunable(learner);
    }
    if (options->tuners && !any_tunable)
        return FAIL(error, ERROR_USAGE,
                    "these learners have no setting left to tune; add one such as gbm");
    return true;
}

Comparison *comparison_new(const Spec *spec, const ComparisonOptions *options, const Work *work,
                           Notes *notes, GError **error)
{
    g_autoptr(Comparison) comparison = g_new0(Comparison, 1);
    comparison->entries = g_ptr_array_new_with_free_func((GDestroyNotify)entry_free);
    comparison->tuned = g_ptr_array_new();
    comparison->baselines = g_ptr_array_new_with_free_func((GDestroyNotify)baseline_free);
    if (!check_options(spec, options, error) ||
        !read_data(comparison, spec, options, work, notes, error) ||
        !add_learners(comparison, options, work, notes, error))
        return NULL;
    for (size_t b = 0; b < comparison->baselines->len; b++) {
        Entry *entry =
            baseline_enter(comparison->baselines->pdata[b], comparison->data, notes, error);
        if (!entry || !add_entry(comparison, entry, error))
            return NULL;
    }
    return g_steal_pointer(&comparison);
}

typedef struct {
    const Comparison *comparison;
    guint32 seed;
    unsigned jobs_each; /* more than one when the runs are fewer than processors */
} FoldRuns;

/* A run's seed depends on its fold alone, so a score does not change with the other entries. */
static void run_fold(void *data, size_t index)
{
    const FoldRuns *runs = data;
    const Splits *splits = runs->comparison->splits;
    const size_t fold = index % splits->count;
    Entry *entry = runs->comparison->entries->pdata[index / splits->count];
    g_autoptr(Rng) random = rng_new(runs->seed, fold);
    const Work work = {.seed = rng_bits(random), .jobs = runs->jobs_each};
    g_auto(Split) split = splits_get(splits, fold);
    entry->folds[fold] = entry_run(entry, splits->data, split, &work);
}

static void pool_entry(void *data, size_t index)
{
    const Comparison *comparison = data;
    entry_pool(comparison->entries->pdata[index], comparison->data);
}

static bool check_entry(const Comparison *comparison, const Entry *entry, Notes *notes,
                        GError **error)
{
    const char *cause =
        entry->is_baseline ? "it has no value for the others" : "it could not predict the others";
    for (size_t t = 0; t < entry->n_folds; t++)
        if (entry->folds[t].error)
            cause = entry->folds[t].error->message;
    const size_t count = entry->test->rows->len;
    if (count == 0)
        return FAIL(error, ERROR_INPUT, "%s answers none of the rows: %s", entry->name, cause);
    if (count < comparison->n_test_rows)
        notes_warn(notes, "%s is scored on only %zu of the %zu rows, and is not ranked: %s",
                   entry->name, count, comparison->n_test_rows, cause);
    return true;
}

/* Equal accuracies are told apart by the Brier score. */
static int better_first(const void *pa, const void *pb, void *data)
{
    const Comparison *comparison = data;
    const Entry *a = *(Entry *const *)pa, *b = *(Entry *const *)pb;
    const double *of_a = a->metrics.of, *of_b = b->metrics.of;
    const bool is_whole = a->test->rows->len == comparison->n_test_rows;
    if (is_whole != (b->test->rows->len == comparison->n_test_rows))
        return is_whole ? -1 : 1;
    if (!dataset_has_classes(comparison->data))
        return sort_order(of_a[METRIC_RMSE], of_b[METRIC_RMSE]);
    const int order = sort_order(of_b[METRIC_ACCURACY], of_a[METRIC_ACCURACY]);
    return order ? order : sort_order(of_a[METRIC_BRIER], of_b[METRIC_BRIER]);
}

bool comparison_run(Comparison *comparison, const Work *work, Notes *notes, GError **error)
{
    GPtrArray *entries = comparison->entries;
    const size_t n_folds = comparison->splits->count;
    for (size_t fold = 0; fold < n_folds; fold++) {
        g_auto(Split) split = splits_get(comparison->splits, fold);
        comparison->n_test_rows += split.test.count;
    }
    for (size_t e = 0; e < entries->len; e++) {
        Entry *entry = entries->pdata[e];
        entry->folds = g_new0(FoldRun, n_folds);
        entry->n_folds = n_folds;
    }
    const size_t n_tuned = comparison->tuned->len * n_folds;
    FoldRuns runs = {comparison, work->seed, (unsigned)MAX(work->jobs / MAX(n_tuned, 1), 1)};
    work_run(work, "Training", entries->len * n_folds, run_fold, &runs);
    work_run(work, NULL, entries->len, pool_entry, comparison);

    g_ptr_array_sort_with_data(entries, better_first, comparison);
    for (size_t e = 0; e < entries->len; e++) {
        Entry *entry = entries->pdata[e];
        if (!check_entry(comparison, entry, notes, error))
            return false;
        entry->rank = entry->test->rows->len == comparison->n_test_rows ? e + 1 : 0;
    }
    return true;
}

void comparison_free(Comparison *comparison)
{
    if (!comparison)
        return;
    g_ptr_array_unref(comparison->tuned);
    g_ptr_array_unref(comparison->entries);
    g_ptr_array_unref(comparison->baselines);
    g_clear_pointer(&comparison->refit.fit, fit_free);
    splits_free(comparison->splits);
    g_clear_pointer(&comparison->data, dataset_free);
    g_free(comparison);
}
