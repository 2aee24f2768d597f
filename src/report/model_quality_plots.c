#include "report/model_quality_plots.h"

#include "base/names.h"
#include "fit/data/outcome.h"
#include "model/points.h"
#include "model/sum_ranges.h"
#include "numeric/sort.h"
#include "page/markup.h"
#include "page/model_words.h"
#include "plot/standard_figures.h"
#include "report/companion_tables.h"
#include "report/survival_calibration.h"

static const char *const NAMES[N_PLOTS] = {
    "actual-predicted", "residuals", "calibration", "roc",
    "decision",         "confusion", "effects",     "ratios"};

static const struct {
    const char *title, *caption;
} WORDS[N_PLOTS] = {
    {"Actual against predicted", "A perfect model would put every row on the diagonal."},
    {"Residuals",
     "Residuals should scatter evenly about zero: a bend suggests a curved term, and a "
     "fan a transformed outcome."},
    {"Calibration", "Calibration groups the rows by predicted probability; the bars are 95% "
                    "intervals, and should cross the diagonal."},
    {"ROC curve", "The ROC curve rises above the diagonal as far as the model tells the classes "
                  "apart."},
    {"Decision curve", "The model is of use at thresholds where its net benefit passes both zero "
                       "and the pale line of acting on every case."},
    {"Confusion matrix", "The confusion matrix counts each row under the class that it was given, "
                         "with its share of its actual class."},
    {"Effect of each input", "An input's effect is the span of its points over its range."},
    {"Test over predicted", "Test over predicted should lie level along every input: a trend is an "
                            "effect that the equation misses."},
};

bool evidence_parse(const char *name, PlotKind *kind, GError **error)
{
    size_t index = 0;
    if (!names_find(NAMES, N_PLOTS, name, &index)) {
        g_autofree char *advice = names_suggest(NAMES, N_PLOTS, name);
        return FAIL(error, ERROR_USAGE, "there is no plot called '%s': %s", name, advice);
    }
    *kind = (PlotKind)index;
    return true;
}

static bool suits(PlotKind kind, const GPtrArray *models, const Study *study)
{
    if (kind == PLOT_EFFECTS)
        return model_is_additive(models->pdata[0]);
    if (kind == PLOT_RATIOS)
        return study && study->data->equation;
    if (study && study->data->status)
        return kind == PLOT_CALIBRATION;
    return study && dataset_has_classes(study->data) == (kind > PLOT_RESIDUALS);
}

bool evidence_check(PlotKind kind, const GPtrArray *models, const Study *study, GError **error)
{
    if (suits(kind, models, study))
        return true;
    const char *others[N_PLOTS];
    size_t count = 0;
    for (PlotKind other = 0; other < N_PLOTS; other++)
        if (suits(other, models, study))
            others[count++] = NAMES[other];
    g_autofree char *list = names_join(others, count);
    return FAIL(error, ERROR_INPUT, "%s has no '%s' plot: it has %s",
                !study                             ? "this equation"
                : study->data->status              ? "a censored outcome"
                : dataset_has_classes(study->data) ? "a model of classes"
                                                   : "a regression",
                NAMES[kind], count ? list : "none, so leave out --plot");
}

static const CalibrationCurve *corrected_curve(PlotKind kind, const Study *study)
{
    return kind == PLOT_CALIBRATION && study->validation ? study->validation->curve : NULL;
}

const char *evidence_title(PlotKind kind)
{
    return WORDS[kind].title;
}

const char *evidence_caption(PlotKind kind, const Study *study)
{
    if (corrected_curve(kind, study))
        return "The bias-corrected calibration curve is the share of events to expect in new rows, "
               "and should follow the diagonal.";
    return WORDS[kind].caption;
}

typedef struct {
    const Dataset *data;
    Rows rows;
    const double *predicted;
    bool held_out;
} Scored;

static Scored scored_of(const Study *study)
{
    const Validation *validation = study->validation;
    if (validation && validation->predicted)
        return (Scored){validation->data, validation->rows, validation->predicted, true};
    return (Scored){study->data, dataset_rows(study->data), study->predicted, false};
}

static Figure *regression_figure(PlotKind kind, const char *title, Scored scored,
                                 const Model *model)
{
    g_autofree double *actual = g_new(double, scored.rows.count);
    for (size_t i = 0; i < scored.rows.count; i++)
        actual[i] = scored.data->y[rows_at(scored.rows, i)];
    g_autofree char *outcome = markup_title(&model->results[0].variable);
    return (kind == PLOT_RESIDUALS ? figure_residuals : figure_actual_predicted)(
        title, outcome, actual, scored.predicted, scored.rows.count);
}

/* Levels are numbered from 1, and listed in the title of their axis. */
static char *axis_markup(const Variable *input)
{
    g_autofree char *title = markup_title(input);
    GString *markup = g_string_new(title);
    for (size_t i = 0; i < input->n_levels; i++) {
        g_autofree char *label = g_markup_escape_text(input->levels[i].label, -1);
        g_string_append_printf(markup, "%s %zu\u00a0=\u00a0%s", i ? "," : ":", i + 1, label);
    }
    return g_string_free(markup, FALSE);
}

static Figure *ratios_figure(const char *title, Scored scored, const Model *model)
{
    const size_t count = scored.rows.count;
    g_autofree double *ratios = g_new(double, count), *values = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        ratios[i] = scored.data->y[rows_at(scored.rows, i)] / scored.predicted[i];
    GPtrArray *figures = g_ptr_array_new();
    for (size_t j = 0; j < model->n_inputs; j++) {
        const bool discrete = variable_is_discrete(&model->inputs[j]);
        rows_gather(scored.rows, 0, count, model->columns[j], discrete ? -1 : 0, values);
        g_autofree char *markup = axis_markup(&model->inputs[j]);
        g_ptr_array_add(figures, figure_ratios(markup, values, ratios, count, discrete));
    }
    g_autofree char *result = markup_title(&model->results[0].variable);
    g_autofree char *markup = g_strconcat("Predicted: ", result, NULL);
    g_ptr_array_add(figures, figure_ratios(markup, scored.predicted, ratios, count, false));
    return figure_panels(title, figures);
}

/* The event is a class above `lower`. The pairs method knows only that class and the next but one,
 * so the other rows are NaN. `storage` takes the arrays. */
static Forecast forecast_above(Scored scored, size_t lower, bool pairs, GPtrArray *storage)
{
    const size_t width = scored.data->n_classes;
    double *probability = g_new0(double, scored.rows.count),
           *happened = g_new(double, scored.rows.count);
    for (size_t i = 0; i < scored.rows.count; i++) {
        const double *shares = scored.predicted + i * width;
        const size_t actual = (size_t)scored.data->y[rows_at(scored.rows, i)];
        for (size_t above = lower + 1; above < width; above++)
            probability[i] += shares[above];
        if (pairs)
            probability[i] = shares[lower + 2] / (shares[lower] + shares[lower + 2]);
        happened[i] = pairs && actual % 2 != lower ? NAN : actual > lower ? 1.0 : 0.0;
    }
    g_ptr_array_add(storage, probability);
    g_ptr_array_add(storage, happened);
    return (Forecast){{.style = lower},
                      probability,
                      happened,
                      scored.rows.count,
                      column_of_rows(scored.data->weights, scored.rows, storage)};
}

static Figure *forecast_figure(PlotKind kind, const char *title, Scored scored,
                               const GPtrArray *models)
{
    g_autoptr(GPtrArray) storage = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) forecasts = g_array_new(FALSE, FALSE, sizeof(Forecast));
    for (size_t part = 0; part < models->len; part++) {
        const Model *model = models->pdata[part];
        /* The second result of a pair is only what its first leaves. */
        for (size_t i = 0; i < (model->pair[0] ? 1 : model->n_results); i++) {
            const Variable *result = &model->results[i].variable;
            Forecast forecast =
                forecast_above(scored, forecasts->len, model->pair[0] != NULL, storage);
            char *label = variable_label(result);
            g_ptr_array_add(storage, label);
            forecast.series.name = label ? label : result->name;
            g_array_append_val(forecasts, forecast);
        }
    }
    return (kind == PLOT_CALIBRATION ? figure_calibration
            : kind == PLOT_ROC
                ? figure_roc
                : figure_decision)(title, (const void *)forecasts->data, forecasts->len);
}

typedef struct {
    char *name;
    double points;
} TermSpan;

static int by_falling_points(const void *a, const void *b)
{
    return sort_order(((const TermSpan *)b)->points, ((const TermSpan *)a)->points);
}

static char *term_name(const Model *model, const Term *term, const char *letter)
{
    GString *name = g_string_new(NULL);
    for (size_t i = 0; i <= term->n_partners; i++) {
        const Variable *input = &model->inputs[i ? term->partners[i - 1] : term->input];
        g_autofree char *markup = markup_title(input);
        g_autofree char *title = markup_plain(markup);
        g_string_append_printf(name, "%s%s", i ? " with " : "", title);
    }
    if (letter)
        g_string_append_printf(name, " (%s)", letter);
    return g_string_free(name, FALSE);
}

static Figure *effects_figure(const char *title, const GPtrArray *models)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t part = 0; part < models->len; part++) {
        const Model *model = models->pdata[part];
        g_autoptr(Points) points = points_new(model);
        g_autofree TermSpan *effects = g_new(TermSpan, model->n_terms);
        for (size_t i = 0; i < model->n_terms; i++)
            effects[i] = (TermSpan){
                term_name(model, &model->terms[i], models->len > 1 ? companion_letter(part) : NULL),
                points->per_sum * range_span(model_term_range(model, &model->terms[i]))};
        qsort(effects, model->n_terms, sizeof *effects, by_falling_points);
        for (size_t i = 0; i < model->n_terms; i++) {
            g_ptr_array_add(names, effects[i].name);
            g_array_append_val(spans, effects[i].points);
        }
    }
    return figure_bars(title, "Points", (const char *const *)names->pdata,
                       (const void *)spans->data, NULL, names->len);
}

Figure *evidence_figure(PlotKind kind, const GPtrArray *models, const Study *study, bool titled)
{
    if (kind == PLOT_EFFECTS)
        return effects_figure(titled ? WORDS[kind].title : NULL, models);
    const CalibrationCurve *curve = corrected_curve(kind, study);
    if (curve)
        return figure_corrected_calibration(titled ? "Calibration, by the bootstrap" : NULL,
                                            curve->predicted, curve->apparent, curve->corrected,
                                            CALIBRATION_POINTS);
    const Scored scored = scored_of(study);
    g_autofree char *title =
        titled
            ? g_strconcat(WORDS[kind].title, scored.held_out ? ", held out" : ", in-sample", NULL)
            : NULL;
    if (kind == PLOT_RATIOS)
        return ratios_figure(title, scored, models->pdata[0]);
    if (scored.data->status)
        return lasting_calibration_figure(title, scored.data, scored.rows, scored.predicted);
    if (kind == PLOT_CONFUSION) {
        g_autofree Confusion *confusion = confusion_new(scored.data, scored.rows, scored.predicted);
        size_t counts[MOST_CLASSES * MOST_CLASSES];
        for (size_t i = 0; i < confusion->n_classes * confusion->n_classes; i++)
            counts[i] = (size_t)llround(confusion->counts[i]);
        g_auto(GStrv) labels = outcome_class_labels(scored.data);
        return figure_confusion(title, (const char *const *)labels, counts, confusion->n_classes);
    }
    if (!dataset_has_classes(scored.data))
        return regression_figure(kind, title, scored, models->pdata[0]);
    return forecast_figure(kind, title, scored, models);
}
