#include "report/fit_summary.h"

#include "fit/data/outcome.h"
#include "fit/term_tests.h"
#include "fit/test_to_predicted.h"

#include <math.h>

enum { ESTIMATE_DIGITS = 6, ERROR_DIGITS = 4, SHARE_DECIMALS = 3 };

static void add_table(Document *document, Tabular *tabular, const char *caption)
{
    document_tabular(document, tabular);
    document_caption(document, caption);
}

/* Unlike tabular_number, it keeps trailing zeros, and all the digits before the point. */
static void add_digits(Tabular *tabular, double value, int digits)
{
    if (fabs(value) >= 1e-4 && fabs(value) < 1e9)
        tabular_fixed(tabular, value,
                      MAX(digits - 1 - number_exponent(number_round(value, digits)), 0));
    else
        tabular_number(tabular, value, digits);
}

static void note_series(Tabular *tabular, const char *what, const RowGroups *series)
{
    g_autofree char *shared =
        series->inputs ? g_strjoinv(", ", series->inputs) : g_strdup(series->column);
    g_autofree char *note =
        g_strdup_printf("%s allow for %zu series: rows that share their %s. With "
                        "--series no, rows count as independent.",
                        what, series->count, shared);
    tabular_note(tabular, note);
}

static Tabular *coefficient_tabular(const Study *study, size_t part)
{
    const Dataset *data = study->data;
    const FamilyPart *about = &data->family->parts[part];
    const Regression *regression = study->fit->parts[part];
    g_autoptr(GArray) coefficients = fit_coefficients(study->fit, part);
    const bool tested = !isnan(g_array_index(coefficients, Coefficient, 0).se);
    Tabular *tabular = tabular_new(about->title);
    tabular_columns(tabular, data->equation ? "Parameter" : "Term", "Estimate", NULL);
    const bool by_series = !isnan(g_array_index(coefficients, Coefficient, 0).series_se);
    if (tested)
        tabular_columns(tabular, "Std. error", by_series ? "By series" : NULL, NULL);
    if (tested)
        tabular_columns(tabular, "95% from", "to",
                        isinf(regression_test_df(regression)) ? "z" : "t", "p", NULL);
    for (size_t i = 0; i < coefficients->len; i++) {
        const Coefficient *coefficient = &g_array_index(coefficients, Coefficient, i);
        tabular_text(tabular, coefficient->term);
        add_digits(tabular, coefficient->estimate, ESTIMATE_DIGITS);
        if (!tested)
            continue;
        add_digits(tabular, coefficient->se, ERROR_DIGITS);
        if (by_series)
            add_digits(tabular, coefficient->series_se, ERROR_DIGITS);
        add_digits(tabular, coefficient->low, ERROR_DIGITS);
        add_digits(tabular, coefficient->high, ERROR_DIGITS);
        if (fabs(coefficient->statistic) < 1e6)
            tabular_fixed(tabular, coefficient->statistic, 2);
        else
            tabular_number(tabular, coefficient->statistic, 3);
        tabular_p_value(tabular, coefficient->p);
    }
    const DecimalMark mark = dataset_mark(data);
    g_autofree char *note =
        about->note ? g_strdup(about->note)
        : data->status
            ? g_strdup_printf("Scale %s.",
                              number_typeset(regression->sigma, ESTIMATE_DIGITS, mark).text)
            : g_strdup_printf("Residual standard deviation %s%s, on %s degrees of freedom.",
                              number_typeset(regression->sigma, ERROR_DIGITS, mark).text,
                              data->equation ? " in the logarithm" : "",
                              number_typeset_fixed(regression->df, 0, mark).text);
    if (about->note || !isnan(regression->sigma))
        tabular_note(tabular, note);
    if (regression->n_series > 0)
        note_series(tabular, by_series ? "The intervals and tests" : "Standard errors",
                    &data->series);
    if (data->n_classes == 2) {
        g_autofree char *event = data->condition ? expr_text(data->condition)
                                                 : g_strconcat(data->outcome.variable.name,
                                                               data->options->cuts ? " " : " = ",
                                                               data->classes[1], NULL);
        g_autofree char *sentence = g_strconcat("The event is ", event, ".", NULL);
        tabular_note(tabular, sentence);
    }
    if (!tested)
        tabular_note(tabular, "Penalised estimates have no standard errors or p values.");
    else if (data->options->shape == SHAPE_AUTO)
        tabular_note(tabular,
                     "The terms were chosen on these same rows, so their errors and p values "
                     "flatter them.");
    return tabular;
}

static void add_slope_ratios(Document *document, const Fit *fit, size_t part)
{
    g_autoptr(GArray) coefficients = fit_coefficients(fit, part);
    bool any = false;
    for (size_t i = 0; i < coefficients->len; i++)
        any |= g_array_index(coefficients, Coefficient, i).has_ratio;
    if (!any)
        return;
    const bool tested = fit->parts[part]->root;
    Tabular *tabular = tabular_new(fit->data->family->parts[part].title);
    tabular_columns(tabular, "Term", fit->data->family->ratio, NULL);
    if (tested)
        tabular_columns(tabular, "95% from", "to", NULL);
    for (size_t i = 0; i < coefficients->len; i++) {
        const Coefficient *coefficient = &g_array_index(coefficients, Coefficient, i);
        if (!coefficient->has_ratio)
            continue;
        tabular_text(tabular, coefficient->term);
        /* A ratio near 1 keeps two digits of its distance from it. */
        const double logs[] = {coefficient->estimate, coefficient->low, coefficient->high};
        const double size = fmax(fabs(logs[0]), coefficient->se);
        const int digits = CLAMP(2 - number_exponent(size), ERROR_DIGITS, 2 * ERROR_DIGITS);
        for (size_t k = 0; k < (tested ? G_N_ELEMENTS(logs) : 1); k++)
            add_digits(tabular, exp(logs[k]), digits);
    }
    tabular_note(tabular,
                 "Each is for one more unit of its term, or for a level against the first. "
                 "A column of a curve or an interaction means nothing alone.");
    add_table(document, tabular, "Ratios of the terms");
}

/* Unless each term has one coefficient, whose own test says the same. */
static void add_term_tests(Document *document, const Fit *fit, size_t part)
{
    const Regression *regression = fit->parts[part];
    g_autoptr(GArray) tests = fit_term_tests(fit, part);
    bool any = false;
    for (size_t i = 0; i < tests->len; i++)
        any |= g_array_index(tests, TermTest, i).df > 1;
    if (!any)
        return;
    Tabular *tabular = tabular_new(fit->data->family->parts[part].title);
    tabular_columns(tabular, "Whole term", "df", isinf(regression_test_df(regression)) ? "χ²" : "F",
                    "p", NULL);
    for (size_t i = 0; i < tests->len; i++) {
        const TermTest *test = &g_array_index(tests, TermTest, i);
        tabular_text(tabular, test->term);
        tabular_count(tabular, test->df);
        add_digits(tabular, test->statistic, ERROR_DIGITS);
        tabular_p_value(tabular, test->p);
    }
    tabular_note(tabular, "Wald's test of all the coefficients of each, and of its interactions, "
                          "with the other terms kept.");
    add_table(document, tabular, "Tests of whole terms");
}

void summary_coefficients(Document *document, const Study *study)
{
    for (size_t part = 0; part < fit_parts(study->fit) && study->fit->parts[part]->count > 0;
         part++) {
        add_table(document, coefficient_tabular(study, part), "Coefficients");
        if (study->data->options->shape == SHAPE_GIVEN)
            add_slope_ratios(document, study->fit, part);
        add_term_tests(document, study->fit, part);
    }
}

void summary_add_ratios(Tabular **tabular, const char *name, TestRatios ratios)
{
    if (isnan(ratios.mean))
        return;
    if (!*tabular) {
        *tabular = tabular_new(NULL);
        tabular_columns(*tabular, "Test over predicted", "Mean", "CoV", "b", "Vδ", NULL);
        tabular_note(*tabular, "b and Vδ are those of EN 1990, Annex D.");
    }
    tabular_text(*tabular, name);
    const double figures[] = {ratios.mean, ratios.cov, ratios.b, ratios.v_delta};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        tabular_fixed(*tabular, figures[i], SHARE_DECIMALS);
}

static void add_ratios(Document *document, const Study *study)
{
    const Dataset *data = study->data;
    const Validation *held = study->validation;
    Tabular *tabular = NULL;
    summary_add_ratios(&tabular, "All rows", ratios_of(data, dataset_rows(data), study->predicted));
    if (held && held->predicted && (data->options->parameters->len > 0 || data->test_table))
        summary_add_ratios(&tabular, "Held out", ratios_of(data, held->rows, held->predicted));
    if (tabular)
        add_table(document, tabular, "Test over predicted");
}

static void add_metric(Tabular *tabular, Metric metric, double value)
{
    if (metric == METRIC_RMSE || metric == METRIC_MAE || metric == METRIC_SSE)
        add_digits(tabular, value, ERROR_DIGITS);
    else
        tabular_fixed(tabular, value, SHARE_DECIMALS);
}

void summary_metrics(Document *document, const Study *study)
{
    const Validation *validation = study->validation;
    if (study->data->equation)
        add_ratios(document, study);
    Tabular *tabular = tabular_new(NULL);
    tabular_columns(tabular, "Metric", "In-sample", NULL);
    if (validation)
        tabular_columns(tabular, "Validated", "95% from", "to", NULL);
    for (Metric metric = 0; metric < N_METRICS; metric++) {
        if (isnan(study->metrics.of[metric]))
            continue;
        tabular_text(tabular, metric_label(metric));
        add_metric(tabular, metric, study->metrics.of[metric]);
        if (!validation)
            continue;
        add_metric(tabular, metric, validation->metrics.of[metric]);
        add_metric(tabular, metric, validation->low.of[metric]);
        add_metric(tabular, metric, validation->high.of[metric]);
    }
    if (validation) {
        g_autoptr(GString) note = g_string_new("Validated by ");
        g_string_append(note, validation->title);
        if (validation->n_series > 0 && validation->scheme != SCHEME_FOLDS)
            g_string_append(note, " of whole series");
        if (validation->scheme == SCHEME_BOOTSTRAP)
            g_string_append(note, ", corrected for optimism");
        if (validation->n_skipped > 0)
            g_string_append_printf(note, "; %zu could not be fitted", validation->n_skipped);
        tabular_note(tabular, g_string_append_c(note, '.')->str);
    }
    add_table(document, tabular, "Accuracy");
}

void summary_confusion(Document *document, const Study *study)
{
    const Dataset *data = study->data;
    const size_t k = data->n_classes;
    if (k == 0)
        return;
    const Validation *held = study->validation;
    if (held && !held->predicted)
        held = NULL;
    g_autofree Confusion *confusion =
        held ? confusion_new(held->data, held->rows, held->predicted)
             : confusion_new(data, dataset_rows(data), study->predicted);
    Tabular *tabular =
        tabular_new(held ? "Confusion matrix, on held-out rows" : "Confusion matrix, in-sample");
    g_auto(GStrv) labels = outcome_class_labels(data);
    tabular_column(tabular, "Actual \\ predicted");
    for (size_t c = 0; c < k; c++)
        tabular_column(tabular, labels[c]);
    tabular_columns(tabular, "Precision", "Recall", "F1", NULL);
    for (size_t actual = 0; actual < k; actual++) {
        tabular_text(tabular, labels[actual]);
        for (size_t c = 0; c < k; c++)
            tabular_count(tabular, (size_t)llround(confusion->counts[actual * k + c]));
        const ClassScore score = confusion_class(confusion, actual);
        tabular_fixed(tabular, score.precision, SHARE_DECIMALS);
        tabular_fixed(tabular, score.recall, SHARE_DECIMALS);
        tabular_fixed(tabular, score.f1, SHARE_DECIMALS);
    }
    add_table(document, tabular, "Actual and predicted classes");
}
