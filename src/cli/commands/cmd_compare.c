#include "cli/commands/cmd_compare.h"

#include "cli/document_output.h"
#include "cli/output.h"
#include "learn/baseline/baseline.h"
#include "learn/compare/comparison_report.h"

static bool protect_inputs(Call *call, const Comparison *comparison, GError **error)
{
    for (size_t b = 0; b < comparison->baselines->len; b++) {
        const Spec *spec = ((const Baseline *)comparison->baselines->pdata[b])->spec;
        if (spec &&
            (!call_reads(call, spec->path, error) || !call_reads_files_of(call, spec, error)))
            return false;
    }
    return true;
}

static GPtrArray *gather(const Call *call, const char *option)
{
    GPtrArray *texts = g_ptr_array_new();
    for (const char *text; (text = call_nth(call, option, texts->len));)
        g_ptr_array_add(texts, (char *)text);
    return texts;
}

static Comparison *compare(Call *call, GError **error)
{
    g_autoptr(GPtrArray) settings = gather(call, "set");
    g_autoptr(GPtrArray) baselines = gather(call, "baseline");
    const ComparisonOptions options = {
        .learners = call_text(call, "learners"),
        .tuners = call_text(call, "tune"),
        .settings = settings,
        .baselines = baselines,
        .budget = call_count(call, "budget", 0),
        .inner_folds = call_count(call, "inner-folds", 0),
    };
    g_autoptr(Comparison) comparison =
        comparison_new(call->spec, &options, &call->work, call->notes, error);
    if (!comparison || !protect_inputs(call, comparison, error))
        return NULL;
    call_print_notes(call);
    return comparison_run(comparison, &call->work, call->notes, error)
               ? g_steal_pointer(&comparison)
               : NULL;
}

Document *compare_document(Call *call, GError **error)
{
    g_autoptr(Comparison) comparison = compare(call, error);
    if (!comparison)
        return NULL;
    Document *document = document_new(NULL);
    comparison_add_tables(comparison, document);
    comparison_add_figures(comparison, document);
    return document;
}

/* A CSV file has the ranking alone, so that it is one table. */
static bool write_data(const Call *call, const Comparison *comparison, GError **error)
{
    for (const Output *output = call->outputs; output < call->outputs + call->n_outputs; output++)
        if (output->format == FORMAT_CSV &&
            !output_csv(call, output->path, comparison_ranking(comparison), error))
            return false;
    g_autofree char *path = call_output_path(call, "predictions");
    g_autofree char *predictions = path ? comparison_predictions(comparison) : NULL;
    if (path && !output_text(call, path, predictions, error))
        return false;
    return output_json_as_asked(call, comparison_json(comparison), error);
}

static bool run(Call *call, GError **error)
{
    g_autoptr(Comparison) comparison = compare(call, error);
    if (!comparison || !write_data(call, comparison, error))
        return false;
    if (call->json && call->n_outputs == 0)
        return true;
    g_autoptr(Document) document = document_new(call->spec->look.title);
    comparison_add_tables(comparison, document);
    if (!publish_document(call, document, FORMATS_WRITTEN & ~FORMAT_CSV, error))
        return false;
    if (!output_wanted(call, FORMATS_DRAWN))
        return true;
    comparison_add_figures(comparison, document);
    return publish_document(call, document, FORMATS_DRAWN, error);
}

static const Option options[] = {
    COMPARE_OPTIONS,
    {"predictions", OPTION_OUTPUT, "FILE", "write each test row's predictions as CSV", false},
    {0},
};

const Command command_compare = {
    .name = "compare",
    .summary = "Score the chart's model against other learners and design formulas",
    .example =
        "nomo compare samples/simulated-columns-linear.xml -o comparison.pdf\n"
        "nomo compare samples/concrete-linear.xml --learners chart,tree --tune gwo --budget 10",
    .operand = OPERAND_SOURCE,
    .formats = FORMATS_WRITTEN | FORMATS_DRAWN | FORMAT_JSON,
    .options = options,
    .run = run,
};
