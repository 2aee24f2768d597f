#include "cli/document_output.h"
#include "cli/output.h"
#include "learn/describe/description.h"

static const Option options[] = {
    {"column", OPTION_TEXT, "NAME", "describe only the columns so named", true},
    {0},
};

static bool write_document(Call *call, const Description *description, unsigned formats,
                           GError **error)
{
    g_autoptr(Document) document = description_document(description, formats == FORMATS_DRAWN);
    return publish_document(call, document, formats, error);
}

static bool run(Call *call, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (const char *name; (name = call_nth(call, "column", names->len));)
        g_ptr_array_add(names, (char *)name);
    const TableRequest request = {.names = (const char *const *)names->pdata,
                                  .all = names->len == 0};
    g_autoptr(Table) table =
        table_read(&call->spec->data, request, &call->work, call->notes, error);
    if (!table)
        return false;
    g_autoptr(Description) description =
        description_new(table, request.all ? NULL : request.names, &call->work, call->notes, error);
    if (!description || !output_json_as_asked(call, description_json(description), error))
        return false;
    const bool written = call->n_outputs == 0 ? !call->json : output_wanted(call, FORMATS_WRITTEN);
    return (!written || write_document(call, description, FORMATS_WRITTEN, error)) &&
           (!output_wanted(call, FORMATS_DRAWN) ||
            write_document(call, description, FORMATS_DRAWN, error));
}

const Command command_describe = {
    .name = "describe",
    .summary = "Give the statistics of a table's columns, and their correlations",
    .example = "nomo describe samples/concrete.csv\n"
               "nomo describe samples/concrete.csv -o concrete.pdf",
    .operand = OPERAND_TABLE,
    .formats = FORMATS_WRITTEN | FORMATS_DRAWN | FORMAT_JSON,
    .options = options,
    .run = run,
};
