#include "base/translated_phrases.h"
#include "chart/chart.h"
#include "cli/charts.h"
#include "cli/commands/cmd_compare.h"
#include "cli/document_output.h"
#include "cli/output.h"
#include "report/example.h"
#include "report/model_quality_plots.h"
#include "report/report.h"

enum { USUAL_FOLDS = 10, COLUMN_MM = 84, NARROWEST_MM = 60, WIDEST_MM = 1000 };

/* A report is always validated, unless that alone is what these rows cannot bear. */
static Source *load_validated(Call *call, GError **error)
{
    Spec *spec = call->spec;
    if ((spec->equation.text && spec->model.parameters->len == 0) ||
        splits_scheme(&spec->model) != SCHEME_NONE)
        return source_load(call, error);
    spec->model.folds = USUAL_FOLDS;
    const guint n_notes = call->notes->lines->len;
    g_autoptr(GError) failure = NULL;
    Source *source = source_load(call, &failure);
    if (source)
        return source;
    if (failure->code != ERROR_FIT || g_str_equal(spec->data.file, "-")) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    spec->model.folds = 0;
    g_ptr_array_set_size(call->notes->lines, (gint)n_notes);
    source = source_load(call, error);
    if (source)
        notes_warn(call->notes, "the report is not validated: %s", failure->message);
    return source;
}

static bool write_plot(Call *call, GError **error)
{
    PlotKind kind;
    const double width_mm = call_number(call, "width", COLUMN_MM);
    if (width_mm < NARROWEST_MM || width_mm > WIDEST_MM)
        return FAIL(error, ERROR_USAGE, "--width %s cannot be used: give %d to %d mm",
                    call_text(call, "width"), NARROWEST_MM, WIDEST_MM);
    if (!evidence_parse(call_text(call, "plot"), &kind, error))
        return false;
    g_autoptr(Source) source =
        kind == PLOT_EFFECTS ? source_load(call, error) : load_validated(call, error);
    if (!source || !evidence_check(kind, source->models, source->study, error))
        return false;
    const bool titled = !(call->spec->look.omit & PART_TITLE);
    return publish_figure(call, evidence_figure(kind, source->models, source->study, titled),
                          width_mm, error);
}

/* For each model, the cases that were given or, failing those, a typical one. */
static GPtrArray *worked_cases(const Call *call, const Source *source, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t part = 0; part < source->models->len; part++) {
        const Model *model = source->models->pdata[part];
        GPtrArray *cases = source_cases(source, call, model, error);
        if (!cases)
            return NULL;
        g_ptr_array_add(all, cases);
        g_autofree double *typical =
            cases->len == 0 && !call_has(call, "blank") ? example_typical(source->models) : NULL;
        Case *worked = typical ? case_new(model, typical, call->spec->path, NULL) : NULL;
        if (worked) {
            worked->name = g_strdup(phrase_word("case.typical"));
            g_ptr_array_add(cases, worked);
        }
        for (size_t i = 0; i < cases->len; i++)
            if (!case_check_result(cases->pdata[i], model, call->spec->path, error))
                return NULL;
    }
    return g_steal_pointer(&all);
}

static bool add_comparison(Call *call, Document *document, GError **error)
{
    if (!call_has(call, "compare"))
        return true;
    Document *comparison = compare_document(call, error);
    if (!comparison)
        return false;
    document_page_break(document);
    document_heading(document, "Comparison with other models");
    document_append(document, comparison);
    return true;
}

static bool write_report(Call *call, Source *source, const GPtrArray *cases, GError **error)
{
    const Theme *theme = call_theme(call, error);
    if (!theme)
        return false;
    g_autoptr(GPtrArray) charts = source_charts(source, call, cases, NULL, error);
    if (!charts)
        return false;
    g_autoptr(GPtrArray) pages = g_ptr_array_new();
    for (size_t i = 0; i < charts->len; i++)
        g_ptr_array_add(pages, ((const Chart *)charts->pdata[i])->page);
    const Report report = {call->spec, source->study, source->models, cases, pages, theme->decimal};
    g_autoptr(Document) document = report_document(&report, call->notes, error);
    return document && add_comparison(call, document, error) &&
           publish_illustrated(call, document, error) &&
           publish_document(call, document, FORMATS_DRAWN, error);
}

static bool check_options(const Call *call, GError **error)
{
    static const Option comparing[] = {COMPARE_OPTIONS};
    /* The usual name, SOURCE.pdf, is taken: it is the chart's. */
    if (call->n_outputs == 0)
        return FAIL(error, ERROR_USAGE, "say where the report should go, as in -o report.pdf");
    if (call_has(call, "plot") && output_wanted(call, FORMAT_MARKDOWN))
        return FAIL(error, ERROR_USAGE,
                    "--plot draws one figure, so end its name with .pdf, .svg or .png");
    if (call_has(call, "plot") && call_has(call, "compare"))
        return FAIL(error, ERROR_USAGE, "--plot draws one figure, so leave out --compare");
    if (call_has(call, "compare") && g_strcmp0(call->spec->data.file, "-") == 0)
        return FAIL(
            error, ERROR_USAGE,
            "--compare reads the table twice, so give it as a file and not on standard input");
    if (call_has(call, "width") && !call_has(call, "plot"))
        return FAIL(error, ERROR_USAGE, "--width is that of one figure, so it needs --plot");
    for (size_t i = 0; i < G_N_ELEMENTS(comparing); i++)
        if (call_has(call, comparing[i].name) && !call_has(call, "compare"))
            return FAIL(error, ERROR_USAGE, "--%s needs --compare", comparing[i].name);
    return true;
}

static bool run(Call *call, GError **error)
{
    if (!check_options(call, error))
        return false;
    if (call_has(call, "plot"))
        return write_plot(call, error);
    g_autoptr(Source) source = load_validated(call, error);
    g_autoptr(GPtrArray) cases = source ? worked_cases(call, source, error) : NULL;
    return cases && write_report(call, source, cases, error);
}

static const Option options[] = {
    {"plot", OPTION_TEXT, "NAME",
     "draw one plot alone: actual-predicted, residuals, calibration, roc, decision, confusion, "
     "effects or ratios",
     false},
    {"width", OPTION_NUMBER, "MM", "the width of that plot (84)", false},
    {"compare", OPTION_FLAG, NULL, "also compare the model with other learners", false},
    COMPARE_OPTIONS,
    {0},
};

const Command command_report = {
    .name = "report",
    .summary = "Put the chart, its tables and its evidence in one document",
    .example = "nomo report samples/concrete.csv --model 'strength ~ cement + water + log(age)' -o "
               "report.pdf\n"
               "nomo report samples/concrete.csv --model 'strength ~ cement + water + log(age)' "
               "--plot residuals -o residuals.svg",
    .operand = OPERAND_SOURCE,
    .formats = FORMATS_DRAWN | FORMAT_MARKDOWN,
    .takes_cases = true,
    .options = options,
    .run = run,
};
