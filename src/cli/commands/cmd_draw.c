#include "chart/output/geometry_file.h"
#include "cli/charts.h"
#include "cli/output.h"
#include "page/model_words.h"
#include "report/companion_tables.h"
#include "web/web_page.h"

static bool write_geometry(const Call *call, const GPtrArray *charts, GError **error)
{
    g_autofree char *path = call_output_path(call, "geometry");
    if (!path)
        return true;
    json_t *list = json_array();
    for (size_t i = 0; i < charts->len; i++)
        json_array_append_new(list, chart_geometry(charts->pdata[i], i + 1));
    return output_json(call, path, json_pack("{so}", "charts", list), error);
}

static bool write_web_pages(Call *call, const Source *source, const GPtrArray *charts,
                            const GPtrArray *pages, const char *title, GError **error)
{
    if (!output_wanted(call, FORMAT_HTML))
        return true;
    g_autoptr(GPtrArray) cases = source_drawn_cases(source, call, source->models->pdata[0], error);
    const WebSource web = {source->models, source->study, source->variants,
                           cases,          charts,        call_theme(call, NULL)};
    g_autoptr(GString) html = g_string_new(NULL);
    if (!cases || !web_page_write(html, &web, pages, title, error))
        return false;
    for (const Output *output = call->outputs; output < call->outputs + call->n_outputs; output++)
        if (output->format == FORMAT_HTML && !output_text(call, output->path, html->str, error))
            return false;
    return true;
}

static GPtrArray *table_pages(Call *call, const Source *source, const Page *chart, GError **error)
{
    if (!call_has(call, "tables"))
        return g_ptr_array_new();
    g_autoptr(Tables) tables = tables_new(source->models, TABLES_USUAL, call->notes, error);
    if (!tables)
        return NULL;
    const Model *first = source->models->pdata[0];
    const Theme *theme = call_theme(call, NULL);
    g_autoptr(Document) document = document_new(source->models->len == 1 ? first->title : NULL);
    tables_write(tables, document, theme->decimal);
    return document_pages(document, theme, (Paper){chart->width_mm, chart->height_mm});
}

static bool run(Call *call, GError **error)
{
    /* First, so that a wrong colour is refused before a long fit. */
    if (!call_theme(call, error))
        return false;
    if (call_has(call, "cases") && output_wanted(call, FORMAT_HTML))
        return FAIL(error, ERROR_USAGE,
                    "a web page holds no table of cases; leave out --cases, and paste the rows "
                    "into the page");
    g_autoptr(Source) source = source_load(call, error);
    g_autoptr(GString) explanation = call_has(call, "explain") ? g_string_new(NULL) : NULL;
    g_autoptr(GPtrArray) charts =
        source ? source_charts(source, call, NULL, explanation, error) : NULL;
    if (explanation)
        fputs(explanation->str, stdout);
    if (!charts)
        return false;
    g_autoptr(GPtrArray) pages = g_ptr_array_new();
    for (size_t i = 0; i < charts->len; i++)
        g_ptr_array_add(pages, ((const Chart *)charts->pdata[i])->page);
    g_autoptr(GPtrArray) tables = table_pages(call, source, pages->pdata[0], error);
    if (!tables)
        return false;
    g_ptr_array_extend(pages, tables, NULL, NULL);
    const Model *first = source->models->pdata[0];
    g_autofree char *own = model_title(first);
    const char *title = call->spec->look.title ? call->spec->look.title : own;
    return output_pages(call, pages, title, error) &&
           write_web_pages(call, source, charts, pages, title, error) &&
           write_geometry(call, charts, error);
}

static const Option options[] = {
    {"cases", OPTION_INPUT, "TABLE", "draw a sheet for each row of a table", false},
    {"cases-sheet", OPTION_TEXT, "SHEET", "the sheet of that table, by name or number", false},
    {"tables", OPTION_FLAG, NULL, "add the companion tables after the chart", false},
    {"explain", OPTION_FLAG, NULL, "say which constructions were tried, and why one won", false},
    {"geometry", OPTION_OUTPUT, "FILE", "also write what was drawn, in mm, as JSON", false},
    {0},
};

const Command command_draw = {
    .name = "draw",
    .summary = "Draw the chart, with worked examples",
    .example = "nomo draw rc-column-fire\n"
               "nomo draw samples/concrete.csv --model 'sqrt(strength) ~ cement + slag + water + "
               "log(age)' --row 12 -o chart.pdf",
    .operand = OPERAND_SOURCES,
    .formats = FORMATS_DRAWN | FORMAT_HTML,
    .usual_format = FORMAT_PDF,
    .takes_cases = true,
    .takes_watch = true,
    .options = options,
    .run = run,
};
