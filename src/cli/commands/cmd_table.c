#include "chart/text/fit_sentences.h"
#include "cli/document_output.h"
#include "cli/load_models.h"
#include "cli/output.h"
#include "page/markup.h"
#include "report/companion_tables.h"

static TableForm form_of(const Call *call)
{
    const char *form = call_text(call, "form");
    return !g_strcmp0(form, "points")    ? TABLES_OF_POINTS
           : !g_strcmp0(form, "results") ? TABLES_OF_RESULTS
                                         : TABLES_USUAL;
}

/* The tables may be pinned up without their chart, so they open with what it says of itself. */
static bool write_document(Call *call, const Source *source, const Tables *tables, unsigned formats,
                           GError **error)
{
    const Model *first = source->models->pdata[0];
    const SpecLook *look = &call->spec->look;
    const char *title = look->title ? look->title : source->models->len == 1 ? first->title : NULL;
    g_autoptr(Document) document = document_new(look->omit & PART_TITLE ? NULL : title);
    g_autoptr(GPtrArray) fit = fit_sentences(first, publish_decimal_mark(call));
    for (size_t i = 0; i < fit->len && !(look->omit & PART_FIT); i++)
        document_paragraph(document, "%s", (const char *)fit->pdata[i]);
    for (size_t i = 0; i < call->spec->notes->len; i++) {
        g_autofree char *markup = markup_note(call->spec->notes->pdata[i]);
        if (spec_shows_note(look, call->spec->notes->pdata[i]))
            document_markup(document, markup);
    }
    tables_write(tables, document, publish_decimal_mark(call));
    return publish_like_chart(call, document, formats, error);
}

static bool run(Call *call, GError **error)
{
    if (call_has(call, "form") && form_of(call) == TABLES_USUAL)
        return FAIL(error, ERROR_USAGE, "--form '%s' is unknown; give points or results",
                    call_text(call, "form"));
    g_autoptr(Source) source = source_load(call, error);
    g_autoptr(Tables) tables =
        source ? tables_new(source->models, form_of(call), call->notes, error) : NULL;
    const bool json = call->json || output_wanted(call, FORMAT_JSON);
    if (!tables || (json && !output_json_as_asked(call, tables_json(tables), error)))
        return false;
    for (const Output *output = call->outputs; output < call->outputs + call->n_outputs; output++)
        if (output->format == FORMAT_CSV &&
            !output_csv(call, output->path, tables_list(tables), error))
            return false;
    const unsigned to_read = FORMAT_TEXT | FORMAT_MARKDOWN | FORMAT_LATEX | FORMATS_DRAWN;
    const bool wanted = call->n_outputs == 0 ? !call->json : output_wanted(call, to_read);
    if (!wanted || call->json)
        source_note_cautions(source, call);
    return !wanted || write_document(call, source, tables, to_read, error);
}

static const Option options[] = {
    {"form", OPTION_TEXT, "points|results", "points to add up, or an equation's results themselves",
     false},
    {0},
};

const Command command_table = {
    .name = "table",
    .summary = "Tabulate the points for each input, or the results themselves",
    .example = "nomo table rc-column-fire\n"
               "nomo table rc-column-fire -o tables.pdf -o tables.csv",
    .operand = OPERAND_SOURCE,
    .formats = FORMATS_WRITTEN | FORMATS_DRAWN | FORMAT_JSON,
    .options = options,
    .run = run,
};
