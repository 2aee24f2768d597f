/* Only the start of each line is placed. Its characters then flow, as an editor needs them to. */
#include "render/svg_text.h"

#include "base/arrays.h"
#include "render/fonts.h"

#include <hb-ot.h>
#include <hb-subset.h>

typedef struct {
    PangoFont *font; /* the first of its sizes; the typesetter owns it */
    char *family;
    bool bold, italic;
    hb_set_t *characters;
} UsedFace;

struct SvgFonts {
    GArray *faces; /* UsedFace */
};

static void face_clear(void *data)
{
    g_free(((UsedFace *)data)->family);
    hb_set_destroy(((UsedFace *)data)->characters);
}

SvgFonts *svg_fonts_new(void)
{
    SvgFonts *fonts = g_new(SvgFonts, 1);
    fonts->faces = ARRAY_OWNING(UsedFace, face_clear);
    return fonts;
}

void svg_fonts_free(SvgFonts *fonts)
{
    g_array_unref(fonts->faces);
    g_free(fonts);
}

/* The name that installs it, without the characters that would end a string in CSS or XML. */
static char *family_of(PangoFont *font)
{
    char name[128] = "";
    unsigned size = sizeof name;
    hb_ot_name_get_utf8(hb_font_get_face(pango_font_get_hb_font(font)), HB_OT_NAME_ID_FONT_FAMILY,
                        HB_LANGUAGE_INVALID, &size, name);
    return g_strdelimit(g_strdup(name), "'\"\\<>&\n", ' ');
}

static const UsedFace *face_of(const SvgFonts *fonts, PangoFont *font,
                               const PangoFontDescription *description)
{
    g_autofree char *family = family_of(font);
    const bool bold = pango_font_description_get_weight(description) >= PANGO_WEIGHT_SEMIBOLD,
               italic = pango_font_description_get_style(description) != PANGO_STYLE_NORMAL;
    for (guint i = 0; i < fonts->faces->len; i++) {
        const UsedFace *face = &g_array_index(fonts->faces, UsedFace, i);
        if (g_str_equal(face->family, family) && face->bold == bold && face->italic == italic)
            return face;
    }
    const UsedFace face = {font, g_steal_pointer(&family), bold, italic, hb_set_create()};
    g_array_append_val(fonts->faces, face);
    return &g_array_index(fonts->faces, UsedFace, fonts->faces->len - 1);
}

Numeral svg_number(double value)
{
    return number_plain(number_round_places(value, 3), 9);
}

typedef struct {
    GString *out;
    const SvgFonts *fonts;
    const char *text;
    double em_mm;
    double rise_mm; /* of the last run */
} LineWriter;

/* `x_mm` is NaN for a run that follows on. */
static void write_run(LineWriter *writer, const PangoGlyphItem *run, double x_mm)
{
    const PangoItem *item = run->item;
    g_autoptr(PangoFontDescription) description =
        pango_font_describe_with_absolute_size(item->analysis.font);
    const UsedFace *face = face_of(writer->fonts, item->analysis.font, description);
    const double unit_mm = writer->em_mm / SHAPING_EM,
                 rise_mm = pango_units_to_double(run->y_offset) * unit_mm;
    const int size = pango_font_description_get_size(description);
    g_autoptr(GString) attributes = g_string_new(NULL);
    if (!isnan(x_mm))
        g_string_append_printf(attributes, " x=\"%s\"", svg_number(x_mm).text);
    if (rise_mm != writer->rise_mm)
        g_string_append_printf(attributes, " dy=\"%s\"",
                               svg_number(writer->rise_mm - rise_mm).text);
    if (size != SHAPING_EM * PANGO_SCALE)
        g_string_append_printf(attributes, " font-size=\"%s\"",
                               svg_number(pango_units_to_double(size) * unit_mm).text);
    if (!g_str_equal(face->family, BUNDLED_FAMILY))
        g_string_append_printf(attributes, " font-family=\"'%s', sans-serif\"", face->family);
    g_string_append(attributes, face->bold ? " font-weight=\"bold\"" : "");
    g_string_append(attributes, face->italic ? " font-style=\"italic\"" : "");
    writer->rise_mm = rise_mm;

    const char *start = writer->text + item->offset;
    for (const char *c = start; c < start + item->length; c = g_utf8_next_char(c))
        hb_set_add(face->characters, g_utf8_get_char(c));
    g_autofree char *text = g_markup_escape_text(start, item->length);
    if (attributes->len > 0)
        g_string_append_printf(writer->out, "<tspan%s>%s</tspan>", attributes->str, text);
    else
        g_string_append(writer->out, text);
}

static bool runs_backward(const PangoLayoutLine *line)
{
    for (const GSList *run = line->runs; run; run = run->next)
        if (((const PangoGlyphItem *)run->data)->item->analysis.level > 0)
            return true;
    return false;
}

/* Runs come in the order in which they are seen, so where some run from right to left, each is
 * placed, lest they be reordered again. */
static void write_runs(LineWriter writer, const PangoLayoutLine *line, double x_mm)
{
    const bool placed = runs_backward(line);
    for (const GSList *run = line->runs; run; run = run->next) {
        const PangoGlyphItem *item = run->data;
        write_run(&writer, item, placed ? x_mm : NAN);
        x_mm += pango_units_to_double(pango_glyph_string_get_width(item->glyphs)) * writer.em_mm /
                SHAPING_EM;
    }
}

void svg_text_write(GString *out, SvgFonts *fonts, const Shaped *shaped, Point origin,
                    const char *attributes)
{
    const double em_mm = shaped->style.size_pt * MM_PER_PT;
    g_string_append_printf(out, "<text xml:space=\"preserve\" font-size=\"%s\"%s",
                           svg_number(em_mm).text, attributes);
    if (shaped->style.upward) {
        g_string_append_printf(out, " transform=\"translate(%s %s) rotate(-90)\"",
                               svg_number(origin.x).text,
                               svg_number(origin.y + shaped->metrics.height_mm).text);
        origin = (Point){0, 0};
    }
    const bool several = shaped->metrics.n_lines > 1;
    const GSList *lines = pango_layout_get_lines_readonly(shaped->layout);
    g_string_append(out, several ? ">" : "");
    for (const Point *start = shaped->starts; lines; lines = lines->next, start++) {
        g_string_append_printf(out, "%s x=\"%s\" y=\"%s\">", several ? "<tspan" : "",
                               svg_number(origin.x + start->x).text,
                               svg_number(origin.y + start->y).text);
        write_runs((LineWriter){out, fonts, pango_layout_get_text(shaped->layout), em_mm, 0},
                   lines->data, origin.x + start->x);
        g_string_append(out, several ? "</tspan>" : "");
    }
    g_string_append(out, "</text>\n");
}

void svg_fonts_add(SvgFonts *fonts, const char *text)
{
    for (guint i = 0; i < fonts->faces->len; i++) {
        const UsedFace *face = &g_array_index(fonts->faces, UsedFace, i);
        const bool is_plain = !face->italic && g_str_equal(face->family, BUNDLED_FAMILY);
        for (const char *c = text; *c && is_plain; c = g_utf8_next_char(c))
            hb_set_add(face->characters, g_utf8_get_char(c));
        for (guint j = 0; j < fonts->faces->len && face->italic; j++)
            if (g_array_index(fonts->faces, UsedFace, j).italic)
                hb_set_union(face->characters, g_array_index(fonts->faces, UsedFace, j).characters);
    }
}

/* By the field fsType of its OS/2 table. */
static bool may_embed(hb_face_t *face)
{
    enum { LOW_BYTE = 9, USAGE = 0xf, RESTRICTED = 2 };
    hb_blob_t *table = hb_face_reference_table(face, HB_TAG('O', 'S', '/', '2'));
    unsigned size;
    const char *bytes = hb_blob_get_data(table, &size);
    const bool restricted = size > LOW_BYTE && (bytes[LOW_BYTE] & USAGE) == RESTRICTED;
    hb_blob_destroy(table);
    return !restricted;
}

/* In base 64, or NULL; a viewer then looks for the font by its name. */
static char *subset_of(const UsedFace *used)
{
    hb_face_t *face = hb_font_get_face(pango_font_get_hb_font(used->font));
    hb_subset_input_t *input = may_embed(face) ? hb_subset_input_create_or_fail() : NULL;
    if (!input)
        return NULL;
    hb_set_union(hb_subset_input_unicode_set(input), used->characters);
    hb_subset_input_set_flags(input, HB_SUBSET_FLAGS_NO_HINTING);
    hb_set_add(hb_subset_input_set(input, HB_SUBSET_SETS_DROP_TABLE_TAG),
               HB_TAG('M', 'A', 'T', 'H'));
    hb_face_t *subset = hb_subset_or_fail(face, input);
    hb_subset_input_destroy(input);
    if (!subset)
        return NULL;
    hb_blob_t *blob = hb_face_reference_blob(subset);
    unsigned size;
    const char *bytes = hb_blob_get_data(blob, &size);
    char *encoded = g_base64_encode((const guchar *)bytes, size);
    hb_blob_destroy(blob);
    hb_face_destroy(subset);
    return encoded;
}

void svg_fonts_write(GString *out, const SvgFonts *fonts)
{
    g_string_append(out, "text { font-variant-ligatures: none }\n");
    for (guint i = 0; i < fonts->faces->len; i++) {
        const UsedFace *face = &g_array_index(fonts->faces, UsedFace, i);
        g_autofree char *subset = subset_of(face);
        if (subset)
            g_string_append_printf(
                out,
                "@font-face { font-family: '%s'; font-weight: %s; font-style: %s; "
                "src: url(data:font/ttf;base64,%s) }\n",
                face->family, face->bold ? "bold" : "normal", face->italic ? "italic" : "normal",
                subset);
    }
}
