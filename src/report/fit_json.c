#include "report/fit_json.h"

#include "fit/term_tests.h"
#include "fit/test_to_predicted.h"

#include <math.h>

/* json_real() gives NULL for a NaN, and the key is then left out. */
static void set_number(json_t *object, const char *key, double value)
{
    json_object_set_new(object, key, json_real(value));
}

static void set_count(json_t *object, const char *key, size_t count)
{
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

json_t *metrics_json(const Metrics *metrics)
{
    json_t *object = json_object();
    for (Metric metric = 0; metric < N_METRICS; metric++)
        set_number(object, metric_key(metric), metrics->of[metric]);
    return object;
}

json_t *ratios_json(TestRatios ratios)
{
    return json_pack("{s:f,s:f,s:f,s:f}", "mean", ratios.mean, "cov", ratios.cov, "b", ratios.b,
                     "v_delta", ratios.v_delta);
}

static json_t *curve_json(const CalibrationCurve *curve)
{
    json_t *points = json_array();
    for (size_t k = 0; k < CALIBRATION_POINTS; k++)
        json_array_append_new(points, json_pack("{s:f,s:f,s:f}", "predicted", curve->predicted[k],
                                                "apparent", curve->apparent[k], "corrected",
                                                curve->corrected[k]));
    return points;
}

static json_t *terms_json(const Fit *fit)
{
    json_t *list = json_array();
    for (size_t part = 0; part < fit_parts(fit); part++) {
        g_autoptr(GArray) tests = fit_term_tests(fit, part);
        for (size_t i = 0; i < tests->len; i++) {
            const TermTest *test = &g_array_index(tests, TermTest, i);
            json_t *entry = json_pack("{s:s,s:s*}", "term", test->term, "nomogram",
                                      fit->data->family->parts[part].letter);
            set_count(entry, "df", test->df);
            set_number(entry, "statistic", test->statistic);
            set_number(entry, "p", test->p);
            json_array_append_new(list, entry);
        }
    }
    if (json_array_size(list) == 0)
        g_clear_pointer(&list, json_decref);
    return list;
}

static json_t *confusion_json(const Dataset *data, Rows rows, const double *predicted)
{
    g_autofree Confusion *confusion = confusion_new(data, rows, predicted);
    json_t *classes = json_array();
    for (size_t actual = 0; actual < data->n_classes; actual++) {
        const ClassScore score = confusion_class(confusion, actual);
        json_t *entry = json_pack("{s:s}", "class", data->classes[actual]), *counts = json_array();
        set_count(entry, "count", (size_t)llround(score.count));
        set_number(entry, "precision", score.precision);
        set_number(entry, "recall", score.recall);
        set_number(entry, "f1", score.f1);
        for (size_t c = 0; c < data->n_classes; c++)
            json_array_append_new(
                counts, json_integer(llround(confusion->counts[actual * data->n_classes + c])));
        json_object_set_new(entry, "predicted", counts);
        json_array_append_new(classes, entry);
    }
    return classes;
}

static json_t *coefficients_json(const Fit *fit)
{
    json_t *list = json_array();
    for (size_t part = 0; part < fit_parts(fit); part++) {
        g_autoptr(GArray) coefficients = fit_coefficients(fit, part);
        for (size_t i = 0; i < coefficients->len; i++) {
            const Coefficient *coefficient = &g_array_index(coefficients, Coefficient, i);
            json_t *entry = json_pack("{s:s}", "term", coefficient->term);
            if (fit_parts(fit) > 1)
                json_object_set_new(entry, "nomogram",
                                    json_string(fit->data->family->parts[part].letter));
            set_number(entry, "estimate", coefficient->estimate);
            set_number(entry, "se", coefficient->se);
            set_number(entry, "series_se", coefficient->series_se);
            set_number(entry, "low", coefficient->low);
            set_number(entry, "high", coefficient->high);
            set_number(entry, "statistic", coefficient->statistic);
            set_number(entry, "p", coefficient->p);
            if (coefficient->has_ratio) {
                set_number(entry, "ratio", exp(coefficient->estimate));
                set_number(entry, "ratio_low", exp(coefficient->low));
                set_number(entry, "ratio_high", exp(coefficient->high));
            }
            json_array_append_new(list, entry);
        }
    }
    return list;
}

static json_t *equations_json(const Study *study)
{
    json_t *list = json_array();
    for (size_t part = 0; part < study->models->len; part++) {
        const GPtrArray *equations = ((const Model *)study->models->pdata[part])->equations;
        for (size_t i = 0; i < equations->len; i++) {
            g_autofree char *text = expr_text(equations->pdata[i]);
            json_array_append_new(list, json_string(text));
        }
    }
    return list;
}

static json_t *series_json(const RowGroups *series)
{
    json_t *object = json_pack("{s:s*}", "column", series->column);
    set_count(object, "count", series->count);
    json_t *inputs = series->inputs ? json_array() : NULL;
    for (char **name = series->inputs; name && *name; name++)
        json_array_append_new(inputs, json_string(*name));
    json_object_set_new(object, "inputs", inputs);
    return object;
}

static json_t *validation_json(const Dataset *data, const Validation *validation)
{
    json_t *object = metrics_json(&validation->metrics), *intervals = json_object();
    json_object_set_new(object, "method", json_string(validation->title));
    set_count(object, "splits", validation->n_splits);
    set_count(object, "skipped", validation->n_skipped);
    if (validation->n_series > 0)
        set_count(object, "series", validation->n_series);
    for (Metric metric = 0; metric < N_METRICS; metric++)
        json_object_set_new(
            intervals, metric_key(metric),
            json_pack("[f,f]", validation->low.of[metric], validation->high.of[metric]));
    json_object_set_new(object, "intervals", intervals);
    if (validation->curve)
        json_object_set_new(object, "calibration_curve", curve_json(validation->curve));
    if (!validation->predicted)
        return object;
    json_object_set_new(object, "calibration",
                        ratios_json(ratios_of(data, validation->rows, validation->predicted)));
    set_count(object, "rows", validation->rows.count);
    if (dataset_has_classes(data))
        json_object_set_new(
            object, "confusion",
            confusion_json(validation->data, validation->rows, validation->predicted));
    return object;
}

json_t *study_json(const Study *study)
{
    const Dataset *data = study->data;
    json_t *object = json_pack("{s:s}", "family", data->family->name);
    set_count(object, "rows_used", data->n_rows);
    set_count(object, "rows_dropped", data->n_dropped);
    if (data->series.of_row)
        json_object_set_new(object, "series", series_json(&data->series));
    const Evidence *evidence = &((const Model *)study->models->pdata[0])->evidence;
    if (evidence->n_tests > 0)
        set_count(object, "tests", evidence->n_tests);
    if (data->n_classes == 2)
        json_object_set_new(object, "event", json_string(data->classes[1]));
    if (data->n_classes == 2 || data->status)
        set_count(object, "events", evidence->n_events);
    json_object_set_new(object, "equations", equations_json(study));
    json_object_set_new(object, "coefficients", coefficients_json(study->fit));
    json_object_set_new(object, "terms", terms_json(study->fit));
    if (fit_parts(study->fit) == 1) {
        const Regression *regression = study->fit->parts[0];
        set_number(object, data->status ? "scale" : "residual_sd", regression->sigma);
        set_number(object, "residual_df", regression->df);
        set_number(object, "log_likelihood", regression->log_likelihood);
    }
    json_object_set_new(object, "metrics", metrics_json(&study->metrics));
    json_object_set_new(object, "calibration",
                        ratios_json(ratios_of(data, dataset_rows(data), study->predicted)));
    if (dataset_has_classes(data))
        json_object_set_new(object, "confusion",
                            confusion_json(data, dataset_rows(data), study->predicted));
    if (study->validation)
        json_object_set_new(object, "validation", validation_json(data, study->validation));
    return object;
}
