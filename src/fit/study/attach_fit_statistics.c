/* What a Model is told of the fit behind it. */
#include "fit/study/study.h"

#include "fit/data/frequency_weights.h"
#include "fit/model/tested_region.h"
#include "fit/test_to_predicted.h"

#include <math.h>

static void add_validation(Evidence *evidence, const Validation *validation, const Dataset *data)
{
    const FitOptions *given = data->options;
    const bool grouped = given->group_column && !given->fold_column;
    const char *const keys[] = {
        [SCHEME_FOLDS] = grouped ? "validation.folds_by_group" : "validation.folds",
        [SCHEME_HOLDOUT] = "validation.holdout",
        [SCHEME_TEST_TABLE] = "validation.test_table",
        [SCHEME_BOOTSTRAP] = "validation.bootstrap",
    };
    const Scheme scheme = validation->scheme;
    evidence->scheme = keys[scheme];
    evidence->scheme_size =
        scheme == SCHEME_HOLDOUT || scheme == SCHEME_TEST_TABLE
            ? (size_t)round(validation->listed ? rows_weight(validation->data, validation->rows)
                                               : (double)validation->rows.count)
            : validation->n_splits;
    evidence->group = g_strdup(given->group_column);
    evidence->whole_series = validation->n_series > 0 && !(grouped && scheme == SCHEME_FOLDS);
    evidence->n_skipped = validation->n_skipped;
    evidence->coverage = validation->metrics.of[METRIC_COVERAGE];
}

static bool has_rare_bound(const Dataset *data)
{
    const GArray *shares = data->options->bounds;
    const double n_tests =
        dataset_has_counts(data) ? rows_weight(data, dataset_rows(data)) : (double)data->n_rows;
    for (size_t k = 0; shares && k < shares->len; k++) {
        const double share = g_array_index(shares, double, k);
        if (MIN(share, 1 - share) * n_tests < 1)
            return true;
    }
    return false;
}

/* A Cox model stops there by itself. */
static double longest_if_passed(const Model *model, const Study *study)
{
    const Dataset *data = study->data;
    if (!data->status || study->fit->parts[0]->hazard)
        return NAN;
    const double longest = data->outcome.variable.range.max;
    bool passed = model->results[0].variable.range.max >
                  range_at(data->outcome.variable.range, 1.05); /* past any rounding */
    for (size_t k = 0; k < data->n_times; k++)
        passed |= data->times[k] > longest;
    return passed ? longest : NAN;
}

void model_add_evidence(Model *model, const Study *study)
{
    const Dataset *data = study->data;
    const FitOptions *given = data->options;
    const double *of = study->validation ? study->validation->metrics.of : study->metrics.of;
    model->evidence = (Evidence){
        .family = data->family->name,
        .curves_chosen = given->shape != SHAPE_GIVEN,
        .firth = given->penalty == PENALTY_FIRTH,
        .ridge = given->penalty == PENALTY_RIDGE ? fit_lambda(given) : NAN,
        .n_rows = data->n_rows,
        .n_tests = dataset_has_counts(data) ? (size_t)rows_weight(data, dataset_rows(data)) : 0,
        .n_series = data->series.count,
        .n_dropped = data->n_dropped - data->n_weightless,
        .weights = dataset_has_counts(data) ? NULL : g_strdup(given->weights),
        .of_means = dataset_has_whole_weights(data),
        .rare_bound = has_rare_bound(data),
        .longest = longest_if_passed(model, study),
        .censored = data->status != NULL,
        .where = g_strdup(data->spec->data.where),
        .units_converted = table_is_converted(data->table),
        .typed = data->equation != NULL,
        .n_parameters = data->options->parameters->len,
        .tied_to = tied_inputs_new(model),
        .n_events = dataset_events(data),
        .n_classes = data->n_classes,
        .r2 = of[METRIC_R2],
        .rmse = of[METRIC_RMSE],
        .auc = of[METRIC_AUC],
        .concordance = of[METRIC_CONCORDANCE],
        .accuracy = of[METRIC_ACCURACY],
        .pair_accuracy = {of[METRIC_ACCURACY_A], of[METRIC_ACCURACY_B]},
        .ordinal_accuracy = of[METRIC_ORDINAL_ACCURACY],
        .coverage = NAN,
    };
    if (data->equation)
        model->evidence.ratios = ratios_of(data, dataset_rows(data), study->predicted);
    if (study->validation)
        add_validation(&model->evidence, study->validation, data);
}
