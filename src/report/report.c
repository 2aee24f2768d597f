#include "report/report.h"

#include "base/translated_phrases.h"
#include "chart/text/caption_tables_and_images.h"
#include "chart/text/fit_sentences.h"
#include "model/bound_results.h"
#include "page/markup.h"
#include "report/companion_tables.h"
#include "report/example.h"
#include "report/fit_summary.h"
#include "report/model_quality_plots.h"

enum { RANGE_DIGITS = 12, MOST_LEVELS_NAMED = 8 };

static char *title_of(const Report *report)
{
    const Model *model = report->models->pdata[0];
    const Variable *outcome =
        report->study ? &report->study->data->outcome.variable : &model->results[0].variable;
    if (report->spec->look.title)
        return g_strdup(report->spec->look.title);
    return g_strconcat("Nomogram of ", outcome->label ? outcome->label : outcome->name, NULL);
}

static void write_origin(Document *document, const Report *report)
{
    const Spec *spec = report->spec;
    const char *const fields[][2] = {{"Project", spec->look.project},
                                     {"Reference", spec->look.reference},
                                     {"Revision", spec->look.revision},
                                     {"Date", spec->look.date}};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (fields[i][1])
            document_paragraph(document, "%s: %s", fields[i][0], fields[i][1]);
    if (report->study) {
        g_autofree char *file = g_filename_display_basename(spec->data.file);
        const bool typed = spec->equation.text;
        g_autofree char *formula =
            g_strstrip(g_strdup(typed ? spec->equation.text : spec->model.formula.text));
        document_paragraph(document,
                           typed ? "The equation %s is held against %s."
                                 : "The model %s is fitted to %s.",
                           g_strdelimit(formula, "\r\n\t", ' '),
                           g_str_equal(file, "-") ? "a table read from standard input" : file);
    }
    g_autoptr(GPtrArray) evidence = fit_sentences(report->models->pdata[0], report->mark);
    for (size_t i = 0; i < evidence->len; i++)
        document_paragraph(document, "%s", (const char *)evidence->pdata[i]);
    for (size_t i = 0; i < spec->notes->len; i++) {
        g_autofree char *markup = markup_note(spec->notes->pdata[i]);
        document_markup(document, markup);
    }
}

/* What the author was warned of, a reviewer should know too. */
static void write_warnings(Document *document, const Notes *notes)
{
    for (size_t i = 0; notes && i < notes->lines->len; i++) {
        const char *line = notes->lines->pdata[i];
        if (g_str_has_prefix(line, "warning: "))
            document_paragraph(document, "W%s.", line + 1);
    }
}

static void write_lookup(Document *document, const Lookup *lookup, DecimalMark mark)
{
    g_autofree char *sentence = lookup_sentence(lookup);
    document_markup(document, sentence);
    const bool two_way = lookup->n_ways == 2;
    Tabular *tabular = tabular_new(NULL);
    tabular_column(tabular, two_way ? "Row" : "Argument");
    for (size_t j = 0; j < lookup->args[1]->len; j++)
        tabular_column(tabular,
                       two_way ? number_typeset(lookup_arg(lookup, 1, j), RANGE_DIGITS, mark).text
                               : lookup->name);
    for (size_t i = 0; i < lookup->args[0]->len; i++) {
        tabular_number(tabular, lookup_arg(lookup, 0, i), RANGE_DIGITS);
        for (size_t j = 0; j < lookup->args[1]->len; j++)
            tabular_number(tabular, lookup_entry(lookup, i, j), RANGE_DIGITS);
    }
    document_tabular(document, tabular);
}

static void write_equations(Document *document, const Report *report)
{
    for (size_t part = 0; part < report->models->len; part++) {
        const Model *model = report->models->pdata[part];
        g_autofree char *heading =
            g_strconcat("Equation of nomogram ", companion_letter(part), NULL);
        document_heading(document, report->models->len > 1       ? heading
                                   : report->spec->look.converts ? "Equation, in consistent units"
                                                                 : "Equation");
        for (size_t i = 0; i < model->equations->len; i++)
            document_formula(document, model->equations->pdata[i], model);
        companion_level_values(document, model, report->mark);
        g_autoptr(GPtrArray) lookups = model_lookups(model);
        for (size_t i = 0; i < lookups->len; i++)
            write_lookup(document, lookups->pdata[i], report->mark);
    }
}

static void add_range(Tabular *tabular, const Variable *variable, DecimalMark mark)
{
    g_autofree char *title = markup_title(variable);
    g_autoptr(GString) range = g_string_new(NULL);
    if (!variable_is_discrete(variable))
        g_string_printf(range, "%s to %s",
                        number_typeset(variable->range.min, RANGE_DIGITS, mark).text,
                        number_typeset(variable->range.max, RANGE_DIGITS, mark).text);
    else if (variable->n_levels > MOST_LEVELS_NAMED)
        g_string_printf(range, "%zu levels", variable->n_levels);
    else
        for (size_t i = 0; i < variable->n_levels; i++)
            g_string_append_printf(range, "%s%s", i ? "; " : "", variable->levels[i].label);
    tabular_markup(tabular, title);
    tabular_text(tabular, range->str);
}

static void write_validity(Document *document, const Report *report)
{
    const Model *first = report->models->pdata[0];
    document_heading(document, "Range of validity");
    Tabular *inputs = tabular_new(NULL), *results = tabular_new(NULL);
    tabular_columns(inputs, "Input", "Range", NULL);
    for (size_t i = 0; i < first->n_inputs; i++)
        add_range(inputs, &first->inputs[i], report->mark);
    tabular_columns(results, "Result", "Range", NULL);
    for (size_t part = 0; part < report->models->len; part++) {
        const Model *model = report->models->pdata[part];
        for (size_t i = 0; i < model->n_results; i++)
            add_range(results, &model->results[i].variable, report->mark);
    }
    document_tabular(document, inputs);
    document_tabular(document, results);
    companion_requirements(document, first);
}

static void write_examples(Document *document, const Report *report)
{
    const size_t count = ((const GPtrArray *)report->cases->pdata[0])->len;
    if (count > 0)
        document_heading(document, count > 1 ? "Worked examples" : "Worked example");
    g_autofree const Case **cases = g_new(const Case *, report->models->len);
    for (size_t i = 0; i < count; i++) {
        for (size_t part = 0; part < report->models->len; part++)
            cases[part] = ((const GPtrArray *)report->cases->pdata[part])->pdata[i];
        example_write(document, report->models, cases, report->study, report->mark);
        if (model_is_unlike_tests(report->models->pdata[0], cases[0]->values))
            document_paragraph(document, "%s", phrase_word("case.unlike"));
    }
}

static void write_plots(Document *document, const Report *report)
{
    g_autoptr(GString) captions = g_string_new(NULL);
    for (PlotKind kind = 0; kind < N_PLOTS; kind++)
        if (evidence_check(kind, report->models, report->study, NULL))
            g_string_append_printf(captions, "%s%s", captions->len ? " " : "",
                                   evidence_caption(kind, report->study));
    if (captions->len == 0)
        return;
    document_heading(document, report->study ? "Plots" : "Effects");
    document_paragraph(document, "%s", captions->str);
    for (PlotKind kind = 0; kind < N_PLOTS; kind++)
        if (evidence_check(kind, report->models, report->study, NULL)) {
            document_figure(document, evidence_figure(kind, report->models, report->study, true),
                            kind == PLOT_RATIOS ? 1 : 2);
            document_caption(document, evidence_title(kind));
        }
}

static void write_fit(Document *document, const Study *study)
{
    const bool fitted = study->fit->parts[0]->count > 0;
    if (fitted)
        document_heading(document, "Coefficients");
    summary_coefficients(document, study);
    document_heading(document, "Accuracy");
    if (fitted && !study->validation)
        document_paragraph(document, "The model could not be validated on these rows, so the "
                                     "figures below flatter it.");
    summary_metrics(document, study);
    summary_confusion(document, study);
}

Document *report_document(const Report *report, Notes *notes, GError **error)
{
    g_autofree char *title = title_of(report);
    g_autoptr(Document) document = document_new(title);
    write_origin(document, report);
    write_warnings(document, notes);
    write_equations(document, report);
    write_validity(document, report);
    write_examples(document, report);
    for (size_t i = 0; i < report->charts->len; i++) {
        g_autofree char *numbered =
            g_strdup_printf("%s, sheet %zu of %u", title, i + 1, report->charts->len);
        document_plate(document, report->charts->pdata[i]);
        document_caption(document, report->charts->len > 1 ? numbered : title);
    }
    if (report->study)
        write_fit(document, report->study);
    write_plots(document, report);
    g_autoptr(GError) failure = NULL;
    g_autoptr(Tables) tables = tables_new(report->models, TABLES_USUAL, notes, &failure);
    if (tables) {
        tables_write(tables, document, report->mark);
    } else if (failure->code == ERROR_NO_ROOM) {
        document_paragraph(document, "The equation has no companion tables of a printable size.");
    } else {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    return g_steal_pointer(&document);
}
