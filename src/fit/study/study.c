#include "fit/study/study.h"

#include "base/translated_phrases.h"
#include "fit/data/censoring_warnings.h"
#include "fit/families/family_choice.h"
#include "fit/model/fitted_model.h"
#include "fit/study/fit_warnings.h"
#include "fit/study/influence.h"
#include "model/bound_results.h"

#include <math.h>

enum { MANY_ROWS = 100000 };

static bool validate(Study *study, const Work *work, Notes *notes, GError **error)
{
    const FitOptions *model = study->data->options;
    if (splits_scheme(model) == SCHEME_NONE && !model->bounds)
        return true;
    study->validation = validation_new(study->fit, work, notes, error);
    if (!study->validation)
        return false;
    const double *of = study->validation->metrics.of;
    if (!study->data->equation &&
        (of[METRIC_R2] < 0 || of[METRIC_AUC] < 0.5 || of[METRIC_CONCORDANCE] < 0.5))
        notes_warn(notes,
                   "on new %s the model does worse than one with no inputs; use fewer terms, or "
                   "more tests",
                   study->validation->n_series > 0 ? "series" : "rows");
    return true;
}

/* Before the validation, so that a mistake in the chart file is not kept waiting. */
static bool add_models(Study *study, const Work *work, Notes *notes, GError **error)
{
    const bool regression = !study->data->equation;
    if (regression)
        fit_diagnose(study->fit, study->predicted, notes);
    const Family *family = study->data->family;
    for (size_t part = 0; part < fit_parts(study->fit); part++) {
        Model *model = family->model
                           ? family->model(study->fit, notes, error)
                           : model_of_fit(study->fit, part, study->predicted, notes, error);
        if (!model)
            return false;
        g_ptr_array_add(study->models, model);
        if (study->data->options->bounds && model_count_bounds(model) == 0)
            return FAIL(error, ERROR_INPUT, "the %s family gave no bound; leave it out",
                        family->name);
        fit_add_intervals(study->fit, part, model->n_results);
    }
    if (family->join)
        family->join(study->models);
    if (regression)
        fit_name_dominant_rows(study->fit, study->models, work, notes);
    else
        equation_name_dominant_rows(study->data, study->models->pdata[0], study->predicted, notes);
    return true;
}

typedef struct {
    Study *study;
    const Work *work;
    Notes *notes;
    GError **error;
    bool modelled;
} StudyRun;

/* Each takes several passes over the rows, and neither needs the other. */
static void score_or_add_models(void *data, size_t task)
{
    StudyRun *run = data;
    Study *study = run->study;
    if (task == 0)
        run->modelled = add_models(study, run->work, run->notes, run->error);
    else
        study->metrics = fit_score(study->fit, dataset_rows(study->data), study->predicted);
}

Study *study_new(const Spec *spec, const Work *work, Notes *notes, GError **error)
{
    g_autoptr(Study) study = g_new0(Study, 1);
    study->models = g_ptr_array_new_with_free_func((GDestroyNotify)model_free);
    study->data = family_read_dataset(spec, NULL, work, notes, error);
    if (!study->data)
        return NULL;
    /* Before the fit, which a status that is backwards may spoil. */
    censoring_check(study->data, notes);
    const Rows rows = dataset_rows(study->data);
    study->fit = fit_new(study->data, rows, work, notes, error);
    if (!study->fit)
        return NULL;
    study->predicted = fit_predict(study->fit, rows, work);
    StudyRun run = {study, work, notes, error, false};
    const Work alone = work_alone(work->seed);
    work_run(rows.count < MANY_ROWS ? &alone : work, NULL, 2, score_or_add_models, &run);
    if (!run.modelled || !validate(study, work, notes, error))
        return NULL;
    for (size_t part = 0; part < study->models->len; part++)
        model_add_evidence(study->models->pdata[part], study);
    return g_steal_pointer(&study);
}

void study_free(Study *study)
{
    if (!study)
        return;
    g_ptr_array_unref(study->models);
    validation_free(study->validation);
    g_free(study->predicted);
    fit_free(study->fit);
    dataset_free(study->data);
    g_free(study);
}

static bool fail_incomplete(const Dataset *data, size_t row, size_t number, GError **error)
{
    const char *name = data->outcome.variable.name;
    for (size_t i = data->n_features; i-- > 0;)
        if (isnan(data->features[i].values[row]))
            name = data->features[i].variable.name;
    g_autofree char *place = table_place(data->table, data->table_rows[row], NULL);
    return FAIL(error, ERROR_INPUT,
                "%s: row %zu was left out because its '%s' is missing; choose another row, or give "
                "the values with --case",
                place, number, name);
}

static bool find_row(const Dataset *data, size_t number, size_t *row, GError **error)
{
    size_t wanted, table_row;
    if (!table_find_row(data->table, number, &wanted, error))
        return false;
    for (*row = 0; dataset_origin(data, *row, &table_row) != data->table || table_row != wanted;)
        ++*row;
    return *row < data->n_rows || fail_incomplete(data, *row, number, error);
}

/* With the cell itself, where the class was made from it: "<60 min (R = 52)". */
static char *observed_class(const Dataset *data, size_t row)
{
    const Variable *outcome = &data->outcome.variable;
    const double value = data->outcome.values[row];
    g_autofree char *label = data->condition
                                 ? phrase_text(data->y[row] > 0 ? "case.true" : "case.false", NULL)
                                 : class_label(data, (size_t)data->y[row], NULL);
    if (!data->condition && !data->options->cuts)
        return g_steal_pointer(&label);
    const Numeral number = number_typeset(value, 15, dataset_mark(data));
    return g_strdup_printf("%s (%s = %s)", label, outcome->name,
                           variable_is_discrete(outcome) ? outcome->levels[(size_t)value].label
                                                         : number.text);
}

Case *study_row_case(const Study *study, size_t part, size_t number, GError **error)
{
    const Dataset *data = study->data;
    size_t row;
    if (!find_row(data, number, &row, error))
        return NULL;
    g_autofree double *values = design_case(study->fit->parts[part]->design, row);
    g_autofree char *place = g_strdup_printf("%s, row %zu", table_title(data->table), number);
    Case *worked = case_new(study->models->pdata[part], values, place, error);
    if (!worked)
        return NULL;
    g_free(worked->name);
    worked->name = phrase_text("case.row", "number", number_plain((double)number, 15).text, NULL);
    if (data->status && data->status[row] == 0)
        worked->observed_class =
            phrase_text("case.stopped", "value",
                        number_typeset(data->y[row], 15, dataset_mark(data)).text, NULL);
    else if (!dataset_has_classes(data))
        worked->observed = data->y[row];
    else
        worked->observed_class = observed_class(data, row);
    return worked;
}

const char *study_class(const Study *study, const double *values)
{
    const Dataset *data = study->data;
    if (!dataset_has_classes(data))
        return NULL;
    double sums[MOST_PARTS] = {0}, probabilities[MOST_CLASSES];
    for (size_t part = 0; part < study->models->len; part++)
        sums[part] = model_sum(study->models->pdata[part], values);
    data->family->predict(study->fit, sums, probabilities);
    return data->classes[likeliest_class(probabilities, data->n_classes)];
}
