#include "cli/document_output.h"

#include "base/names.h"
#include "cli/output.h"
#include "cli/run_command.h"
#include "page/unicode_to_latex.h"

#include <string.h>

DecimalMark publish_decimal_mark(const Call *call)
{
    return call->spec->look.decimal_comma ? DECIMAL_COMMA : DECIMAL_POINT;
}

static TextFormat text_format_of(Format format)
{
    return format == FORMAT_CSV        ? TEXT_CSV
           : format == FORMAT_MARKDOWN ? TEXT_MARKDOWN
           : format == FORMAT_LATEX    ? TEXT_LATEX
                                       : TEXT_PLAIN;
}

/* Says so in the file too, for whoever compiles it. */
static char *name_engine(const Call *call, const char *path, char *latex)
{
    static const char advice[] = "compile it with lualatex or xelatex, and choose a font that has "
                                 "the script with the package fontspec";
    char character[8] = "";
    g_unichar_to_utf8(latex_find_foreign(latex), character);
    if (!*character)
        return latex;
    notes_warn(call->notes, "pdflatex cannot set the '%s' in %s; %s", character, path, advice);
    g_autofree char *body = latex;
    return g_strdup_printf("%% Not for pdflatex: %s.\n%s", advice, body);
}

static bool publish_one(Call *call, const Document *document, Output output, Paper paper,
                        GError **error)
{
    if (output.format & FORMATS_WRITTEN) {
        g_autofree char *text =
            document_text(document, text_format_of(output.format), publish_decimal_mark(call));
        if (output.format == FORMAT_LATEX)
            text = name_engine(call, output.path, text);
        return output_text(call, output.path, text, error);
    }
    const Theme *theme = call_theme(call, error);
    if (!theme)
        return false;
    if (output.format != FORMAT_PDF)
        paper.height_mm = 0;
    g_autoptr(GPtrArray) pages = document_pages(document, theme, paper);
    Call alone = *call;
    alone.outputs = &output;
    alone.n_outputs = 1;
    return output_pages(&alone, pages, document_title(document), error);
}

static bool publish_on(Call *call, const Document *document, unsigned formats, Paper paper,
                       GError **error)
{
    if (call->n_outputs == 0)
        return publish_one(call, document, (Output){NULL, FORMAT_TEXT}, paper, error);
    for (size_t i = 0; i < call->n_outputs; i++)
        if (call->outputs[i].format & formats & (FORMATS_WRITTEN | FORMATS_DRAWN) &&
            !publish_one(call, document, call->outputs[i], paper, error))
            return false;
    return true;
}

bool publish_document(Call *call, const Document *document, unsigned formats, GError **error)
{
    static const char *const AMERICAN[] = {"letter", "legal", "tabloid"};
    size_t index;
    const char *page = call->spec->look.page;
    const bool american = page && names_find(AMERICAN, G_N_ELEMENTS(AMERICAN), page, &index);
    Paper paper;
    return paper_parse(american ? "letter" : "a4", ORIENTATION_PORTRAIT, &paper, NULL, error) &&
           publish_on(call, document, formats, paper, error);
}

static bool write_illustrated(Call *call, const Document *document, const GPtrArray *pictures,
                              const char *path, GError **error)
{
    g_autofree char *stem = g_strndup(path, (size_t)(strrchr(path, '.') - path));
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < pictures->len; i++) {
        g_ptr_array_add(paths, g_strdup_printf("%s-figure-%zu.png", stem, i + 1));
        g_autofree char *name = g_path_get_basename(paths->pdata[i]);
        g_ptr_array_add(links, g_uri_escape_string(name, NULL, TRUE));
        if (!call_claim(call, paths->pdata[i], error))
            return false;
    }
    g_ptr_array_add(links, NULL);
    for (size_t i = 0; i < pictures->len; i++) {
        Call alone = *call;
        alone.outputs = &(Output){paths->pdata[i], FORMAT_PNG};
        alone.n_outputs = 1;
        if (!output_pages(&alone, &(GPtrArray){&pictures->pdata[i], 1}, NULL, error))
            return false;
    }
    g_autofree char *text =
        document_markdown(document, publish_decimal_mark(call), (const char *const *)links->pdata);
    return output_text(call, path, text, error);
}

bool publish_illustrated(Call *call, const Document *document, GError **error)
{
    if (!output_wanted(call, FORMAT_MARKDOWN))
        return true;
    const Theme *theme = call_theme(call, error);
    g_autoptr(GPtrArray) pictures = theme ? document_pictures(document, theme) : NULL;
    for (size_t i = 0; pictures && i < call->n_outputs; i++)
        if (call->outputs[i].format == FORMAT_MARKDOWN &&
            !write_illustrated(call, document, pictures, call->outputs[i].path, error))
            return false;
    return pictures != NULL;
}

bool publish_like_chart(Call *call, const Document *document, unsigned formats, GError **error)
{
    const SpecLook *look = &call->spec->look;
    Paper paper;
    return paper_parse(look->page ? look->page : "a4", look->orientation, &paper, NULL, error) &&
           publish_on(call, document, formats, paper, error);
}

bool publish_figure(Call *call, Figure *figure, double width_mm, GError **error)
{
    g_autoptr(Document) document = document_new(NULL);
    document_figure(document, figure, 1);
    return publish_on(call, document, FORMATS_DRAWN, (Paper){width_mm, 0}, error);
}
