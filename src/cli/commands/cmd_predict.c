#include "cli/document_output.h"
#include "cli/load_models.h"
#include "cli/output.h"
#include "report/answer_listing.h"

/* Standard output gets each batch as it is done, and a file all of them at once. */
static bool write_listing(const Call *call, Listing *listing, Output output, GError **error)
{
    listing_start(listing, output.format == FORMAT_JSON);
    GString *text = listing->text;
    while (listing_continue(listing, &call->work)) {
        if (!output.path && !output_bytes(call, NULL, text->str, text->len, error))
            return false;
        g_string_truncate(text, output.path ? text->len : 0);
    }
    return output_bytes(call, output.path, text->str, text->len, error);
}

static bool write_listings(const Call *call, Listing *listing, GError **error)
{
    if ((call->json || (listing->table && call->n_outputs == 0)) &&
        !write_listing(call, listing, (Output){NULL, call->json ? FORMAT_JSON : FORMAT_CSV}, error))
        return false;
    for (const Output *output = call->outputs; output < call->outputs + call->n_outputs; output++)
        if ((listing->table || output->format != FORMAT_TEXT) &&
            !write_listing(call, listing, *output, error))
            return false;
    return listing_check(listing, call->notes, error);
}

static bool write_worked(Call *call, const Source *source, const Answerer *answerer,
                         const GPtrArray *cases, GError **error)
{
    if (call->n_outputs == 0 ? call->json : !output_wanted(call, FORMAT_TEXT))
        return true;
    g_autoptr(Document) document = document_new(NULL);
    for (size_t i = 0; i < cases->len; i++)
        answer_write(answerer, cases->pdata[i], publish_decimal_mark(call), document);
    g_autoptr(GPtrArray) cautions = source_cautions(source, call);
    for (size_t i = 0; i < cautions->len; i++)
        document_paragraph(document, "%s", (const char *)cautions->pdata[i]);
    return publish_document(call, document, FORMAT_TEXT, error);
}

static bool run(Call *call, GError **error)
{
    g_autoptr(Source) source = source_load(call, error);
    if (!source)
        return false;
    Model *model = source->models->pdata[0];
    model->results[0].variable.range = model_number_range(model, 0);
    const bool tabled = call_has(call, "cases");
    g_autoptr(GPtrArray) cases = tabled && !call_has(call, "case") && !call_has(call, "row")
                                     ? g_ptr_array_new()
                                     : source_cases(source, call, model, error);
    g_autoptr(CaseTable) table = cases && tabled ? source_case_table(source, call, error) : NULL;
    if (!cases || (tabled && !table))
        return false;
    if (!table && cases->len == 0)
        return FAIL(error, ERROR_USAGE,
                    "there is no case to work out; give --case 'name=value, ...', "
                    "--cases TABLE or --row N");
    if (table || call->json || output_wanted(call, FORMAT_CSV | FORMAT_JSON))
        source_note_cautions(source, call);
    g_autoptr(Answerer) answerer = answerer_new(source->models, source->study);
    g_auto(Listing) listing = {.answerer = answerer, .cases = cases, .table = table};
    return write_listings(call, &listing, error) &&
           (table || write_worked(call, source, answerer, cases, error));
}

static const Option options[] = {
    {"cases", OPTION_INPUT, "TABLE", "work out each row of a table, as CSV", false},
    {"cases-sheet", OPTION_TEXT, "SHEET", "the sheet of that table, by name or number", false},
    {0},
};

const Command command_predict = {
    .name = "predict",
    .summary = "Work out exact results, or the input that gives a result",
    .example = "nomo predict rc-column-fire\n"
               "nomo predict manning --case 'n=0.013, R=0.25, V=1.5'\n"
               "nomo predict samples/concrete.csv --model 'strength ~ cement + log(age)' --row 12",
    .operand = OPERAND_SOURCE,
    .formats = FORMAT_TEXT | FORMAT_CSV | FORMAT_JSON,
    .takes_cases = true,
    .options = options,
    .run = run,
};
