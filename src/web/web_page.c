#include "web/web_page.h"

#include "base/installed_files.h"
#include "base/names.h"
#include "base/translated_phrases.h"
#include "page/markup.h"
#include "render/provenance.h"
#include "render/render.h"

#include <float.h>

/* The script knows each by what follows the dot. */
static const char *const PHRASES[] = {
    "web.chart",       "web.input_fields", "web.result_fields", "web.find",
    "web.nothing",     "web.given",        "web.target",        "web.case_name",
    "web.keep",        "web.count",        "web.print",         "web.hint",
    "web.teach",       "web.back",         "web.next",          "web.done",
    "web.zoom_in",     "web.zoom_out",     "web.cases",         "web.case",
    "web.note",        "web.show",         "web.remove",        "web.clear",
    "web.download",    "web.paste",        "web.add",           "web.added",
    "web.shown",       "web.confidence",   "web.prediction",    "web.band",
    "web.class_title", "web.range",        "web.step",          "web.clause",
    "web.pivot",       "web.points",       "web.total",         "web.down",
    "web.no_value",    "web.no_number",    "web.no_level",      "web.no_input",
    "web.outside",     "web.fraction",     "web.requires",      "web.states",
    "web.no_sheet",    "web.no_result",    "web.below",         "web.above",
    "web.about",       "web.undefined",    "web.unreached",     "web.remote",
    "web.stretch",     "web.both",         "web.no_such_level", "web.no_such_value",
    "web.only",        "web.rounded_up",   "web.columns",       "web.no_column",
    "web.twice",       "web.other_unit",   "web.ragged",        "case.found",
    "case.score",      "case.inputs",      "case.results",      "case.in_band",
    "case.likeliest",  "key.one_line",     "key.back_to_back",  "join.sentences",
    "join.titles",
};

static void append_escaped(GString *html, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void append_escaped(GString *html, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_markup_vprintf_escaped(format, args);
    va_end(args);
    g_string_append(html, text);
}

static bool append_file(GString *text, const char *name, GError **error)
{
    g_autofree char *folder = resource_folder("web"), *path = g_build_filename(folder, name, NULL);
    g_autofree char *contents = NULL;
    if (!g_file_get_contents(path, &contents, NULL, NULL))
        return FAIL(error, ERROR_INPUT, "cannot read %s; install nomo again", path);
    g_string_append(text, contents);
    return true;
}

/* Takes `value`. With no `<` in it, nothing in it can end the script. */
static void append_json(GString *script, json_t *value, int digits)
{
    char *text = json_dumps(value, JSON_COMPACT | (size_t)JSON_REAL_PRECISION(digits));
    g_autoptr(GString) safe = g_string_new(text);
    g_string_replace(safe, "<", "\\u003c", 0);
    g_string_append_printf(script, "%s,\n", safe->str);
    free(text);
    json_decref(value);
}

static json_t *json_look(const Theme *theme)
{
    json_t *words = json_object(), *colours = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(PHRASES); i++)
        json_object_set_new(words, strchr(PHRASES[i], '.') + 1,
                            json_string(phrase_word(PHRASES[i])));
    g_assert(json_object_size(words) == G_N_ELEMENTS(PHRASES));
    for (const Colour *colour = theme->series; colour < theme->series + theme->n_series; colour++)
        json_array_append_new(colours, json_sprintf("rgb(%.0f,%.0f,%.0f)", 255 * colour->red,
                                                    255 * colour->green, 255 * colour->blue));
    return json_pack("{so so ss sf}", "words", words, "colours", colours, "decimal",
                     theme->decimal == DECIMAL_COMMA ? "," : ".", "textMm",
                     theme->text_pt * MM_PER_PT);
}

static bool write_script(GString *text, const WebSource *source, GError **error)
{
    g_autoptr(Script) script = script_new();
    g_string_append(text, "\n\"use strict\";\nconst [look, model, sheets, f] = [\n");
    append_json(text, json_look(source->theme), DBL_DIG);
    append_json(text, web_model_data(source, script), DBL_DECIMAL_DIG);
    append_json(text, web_sheet_data(source, script), DBL_DIG);
    g_autofree char *functions = script_text(script);
    if (!functions)
        return FAIL(error, ERROR_INPUT,
                    "this model cannot be written as a web page; draw it as SVG or PDF");
    g_string_append_printf(text, "%s];\n", functions);
    /* Each uses only those before it. */
    static const char *const files[] = {"maths.js",    "words.js",  "cases.js",  "stepping.js",
                                        "rows.js",     "reader.js", "lesson.js", "elements.js",
                                        "drawing.js",  "state.js",  "fields.js", "dragging.js",
                                        "schedule.js", "page.js"};
    g_autoptr(GString) code = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
        if (!append_file(code, files[i], error))
            return false;
    /* Comments and indents are a third of it. No string in web/ may span lines, or hold the start
     * of a JSDoc comment. */
    g_autoptr(GRegex) needless = g_regex_new("^\\s*//.*\\n|^\\s+|/\\*\\*(?s:.*?)\\*/\\s*",
                                             G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(needless, code->str, -1, 0, "", 0, NULL);
    g_string_append(text, bare);
    return true;
}

/* A label, then a field or an output. The script fills them in. */
static void append_row(GString *html, const Variable *variable, size_t number, const char *tag)
{
    g_autofree char *title = markup_title(variable);
    g_string_append_printf(html, "<div class=\"row\"><label for=\"v%zu\">%s</label>", number,
                           title);
    append_escaped(html, "<%s id=\"v%zu\" name=\"%s\">", tag, number, variable->name);
    g_string_append_printf(html, g_str_equal(tag, "input") ? "</div>\n" : "</%s></div>\n", tag);
}

static void write_rows(GString *inputs, GString *results, const WebSource *source)
{
    const Model *model = source->models->pdata[0];
    size_t number = 0;
    for (const Variable *input = model->inputs; number < model->n_inputs; input++)
        append_row(inputs, input, number++,
                   input->derivation             ? "output"
                   : variable_is_discrete(input) ? "select"
                                                 : "input");
    for (size_t part = 0; part < source->models->len; part++, number += model->n_results) {
        model = source->models->pdata[part];
        for (size_t n = 0; n < model->n_results; n++) {
            const size_t i = model_nth_result(model, n);
            append_row(results, &model->results[i].variable, number + i, "output");
        }
    }
}

/* They stand beside the results too, since on a phone the sheet's own are too small to catch the
 * eye. */
static void write_cautions(GString *html, const GPtrArray *notes)
{
    for (size_t i = 0; i < notes->len; i++) {
        g_autofree char *markup = markup_note(notes->pdata[i]);
        if (((const SpecText *)notes->pdata[i])->is_caution)
            g_string_append_printf(html, "<p>%s</p>", markup);
    }
}

/* Each is printed on paper of its own size. A page's name would start a new sheet of paper even for
 * the first that is shown, so only those of other sizes have one. */
static void write_sheets(GString *html, GString *style, const GPtrArray *pages,
                         const GPtrArray *drawings)
{
    const Page *first = pages->pdata[0];
    for (size_t i = 0; i < pages->len; i++) {
        const Page *page = pages->pdata[i];
        const Numeral width = number_plain(page->width_mm, 8),
                      height = number_plain(page->height_mm, 8);
        const bool usual = page->width_mm == first->width_mm && page->height_mm == first->height_mm;
        g_autofree char *name = usual ? g_strdup("") : g_strdup_printf("sheet%zu", i);
        g_string_append_printf(style,
                               "@page %s { size: %smm %smm; margin: 0 }\n"
                               "#sheet%zu { --width: %s; --height: %s; page: %s }\n",
                               name, width.text, height.text, i, width.text, height.text,
                               usual ? "auto" : name);
        g_string_append_printf(html, "<div class=\"sheet\" id=\"sheet%zu\">%s</div>\n", i,
                               (const char *)drawings->pdata[i]);
    }
}

/* As a content security policy names the one script or style that it allows. */
static void append_hash(GString *text, const GString *allowed)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize size = sizeof digest;
    g_checksum_update(checksum, (const guchar *)allowed->str, (gssize)allowed->len);
    g_checksum_get_digest(checksum, digest, &size);
    g_autofree char *encoded = g_base64_encode(digest, size);
    g_string_append_printf(text, "'sha256-%s'", encoded);
}

/* The places of page.html, which has each as @name@. */
enum {
    LANGUAGE,
    TITLE,
    STYLE,
    STYLE_HASH,
    SCRIPT,
    SCRIPT_HASH,
    INPUTS,
    RESULTS,
    CAUTIONS,
    SHEETS,
    N_PLACES
};

static bool fill_places(GString *const *texts, const WebSource *source, const GPtrArray *pages,
                        const char *title, GError **error)
{
    const Model *model = source->models->pdata[0];
    const ChartRequest *request = &((const Chart *)source->charts->pdata[0])->request;
    g_autofree char *name = markup_title(&model->results[0].variable), *plain = markup_plain(name);
    /* Unless the author gave one, the title of a pair is that of its first half. */
    if (model->pair[0] && !request->look->title)
        title = source->study->data->outcome.variable.name;
    g_autofree char *line = markup_clean_line(title ? title : plain);
    append_escaped(texts[TITLE], "%s", line);
    append_escaped(texts[LANGUAGE], "%s", phrase_word("language.code"));
    write_rows(texts[INPUTS], texts[RESULTS], source);
    write_cautions(texts[CAUTIONS], request->notes);
    if (!write_script(texts[SCRIPT], source, error) ||
        !append_file(texts[STYLE], "page.css", error))
        return false;
    /* The script holds every character that the page can show, but for those typed into it. */
    g_autoptr(GPtrArray) drawings = render_inline_svg(source->theme->typesetter, pages,
                                                      texts[SCRIPT]->str, texts[STYLE], error);
    if (!drawings)
        return false;
    write_sheets(texts[SHEETS], texts[STYLE], pages, drawings);
    append_hash(texts[SCRIPT_HASH], texts[SCRIPT]);
    append_hash(texts[STYLE_HASH], texts[STYLE]);
    return true;
}

bool web_page_write(GString *html, const WebSource *source, const GPtrArray *pages,
                    const char *title, GError **error)
{
    static const char *const names[N_PLACES] = {"language", "title",       "style",  "style-hash",
                                                "script",   "script-hash", "inputs", "results",
                                                "cautions", "sheets"};
    GString *texts[N_PLACES];
    for (size_t i = 0; i < N_PLACES; i++)
        texts[i] = g_string_new(NULL);
    g_autoptr(GString) template = g_string_new(NULL);
    const bool filled = append_file(template, "page.html", error) &&
                        fill_places(texts, source, pages, title, error);
    g_auto(GStrv) pieces = g_strsplit(template->str, "@", 0);
    for (size_t i = 0; pieces[i]; i++) {
        size_t place = 0;
        g_string_append(html, i % 2 && names_find(names, N_PLACES, pieces[i], &place)
                                  ? texts[place]->str
                                  : pieces[i]);
    }
    for (size_t i = 0; i < N_PLACES; i++)
        g_string_free(texts[i], TRUE);
    g_autofree char *checksum = provenance_comment(html->str, html->len);
    g_string_append(html, checksum);
    return filled;
}
