/* json_real gives NULL for a NaN, and both json_object_set_new and the `o*` of json_pack then leave
 * the key out. */
#include "learn/compare/comparison_report.h"

#include "fit/test_to_predicted.h"
#include "learn/compare/verdict.h"
#include "report/fit_json.h"

static json_t *class_json(const Answers *answers, size_t class_index)
{
    const ClassScore score = answers_score_class(answers, class_index);
    return json_pack("{so* so* so*}", "precision", json_real(score.precision), "recall",
                     json_real(score.recall), "f1", json_real(score.f1));
}

static json_t *classes_json(const Entry *entry, const Dataset *data)
{
    json_t *classes = json_array();
    for (size_t k = 0; k < data->n_classes; k++)
        json_array_append_new(classes, json_pack("{ss so so}", "name", data->classes[k], "train",
                                                 class_json(entry->train, k), "test",
                                                 class_json(entry->test, k)));
    return classes;
}

static json_t *curve_json(const Entry *entry, bool best)
{
    g_autofree double *curve = entry_curve(entry, best);
    json_t *array = json_array();
    for (size_t trial = 0; trial < entry->tuning.budget; trial++) {
        json_t *value = json_real(curve[trial]);
        json_array_append_new(array, value ? value : json_null());
    }
    return array;
}

static json_t *tuning_json(const Entry *entry)
{
    json_t *settings = json_array();
    for (size_t t = 0; t < entry->n_folds; t++) {
        const Tuned *tuned = entry->folds[t].tuned;
        json_array_append_new(settings, tuned ? json_string(tuned->settings) : json_null());
    }
    return json_pack("{ss sI so so so}", "tuner", entry->tuning.tuner->name, "budget",
                     (json_int_t)entry->tuning.budget, "settings", settings, "best",
                     curve_json(entry, true), "mean", curve_json(entry, false));
}

static json_t *entry_json(const Comparison *comparison, const Entry *entry)
{
    json_t *model = json_pack("{ss so* sI so sf}", "name", entry->name, "rank",
                              entry->rank ? json_integer((json_int_t)entry->rank) : NULL, "rows",
                              (json_int_t)entry->test->rows->len, "metrics",
                              metrics_json(&entry->metrics), "seconds", entry->seconds);
    if (entry->n_folds > 1) {
        json_t *folds = json_array();
        for (size_t t = 0; t < entry->n_folds; t++)
            json_array_append_new(folds, metrics_json(&entry->by_fold[t]));
        json_object_set_new(model, "sd", metrics_json(&entry->spread));
        json_object_set_new(model, "folds", folds);
    }
    if (dataset_has_classes(comparison->data))
        json_object_set_new(model, "classes", classes_json(entry, comparison->data));
    json_object_set_new(model, "calibration",
                        ratios_json(ratios_of(comparison->data, answers_rows(entry->test),
                                              answers_predicted(entry->test))));
    if (entry->tuning.tuner)
        json_object_set_new(model, "tuning", tuning_json(entry));
    if (entry->is_baseline) {
        const WithinRange range = comparison_within_range(comparison, entry);
        json_object_set_new(model, "rows_outside", json_integer((json_int_t)range.n_outside));
        json_object_set_new(model, "within_range", metrics_json(&range.own));
        if (comparison->chart)
            json_object_set_new(model, "chart_within_range", metrics_json(&range.chart));
    }
    return model;
}

json_t *comparison_json(const Comparison *comparison)
{
    json_t *models = json_array();
    for (size_t e = 0; e < comparison->entries->len; e++)
        json_array_append_new(models, entry_json(comparison, comparison->entries->pdata[e]));
    g_autofree char *verdict = comparison_verdict(comparison);
    const Dataset *data = comparison->data;
    return json_pack("{sI sI ss ss so}", "rows_used", (json_int_t)data->n_rows, "rows_dropped",
                     (json_int_t)data->n_dropped, "validation", comparison->splits->title,
                     "verdict", verdict, "models", models);
}
