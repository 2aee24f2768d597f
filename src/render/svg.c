/* SVG, written directly, since cairo knows nothing of groups. Its unit is the millimetre. */
#include "base/number.h"
#include "page/markup.h"
#include "render/fonts.h"
#include "render/formats.h"
#include "render/image_read.h"
#include "render/paint.h"
#include "render/provenance.h"
#include "render/render.h"
#include "render/svg_text.h"

#define TEXT_ATTRIBUTES \
    "font-family=\"'" BUNDLED_FAMILY "', sans-serif\" text-rendering=\"geometricPrecision\""

typedef struct {
    GString *body, *defs;
    Typesetter *typesetter;
    GHashTable *defined; /* from a glyph or an image to its number in `defs`, from 1 */
    cairo_t *tracer;
    SvgFonts *fonts; /* NULL if text is to be outlines */
    GHashTable *ids; /* how often each has been used */
    bool brief;      /* for a web page, where size matters */
} SvgWriter;

static void write_colour(GString *out, const char *attribute, Colour colour)
{
    g_string_append_printf(out, " %s=\"rgb(%.0f,%.0f,%.0f)\"", attribute, 255 * colour.red,
                           255 * colour.green, 255 * colour.blue);
}

/* Ends an element. A pen with no width fills it. */
static void write_pen(GString *out, Pen pen)
{
    write_colour(out, pen.width_mm > 0 ? "stroke" : "fill", pen.colour);
    if (pen.width_mm > 0)
        g_string_append_printf(out, " fill=\"none\" stroke-width=\"%s\"",
                               svg_number(pen.width_mm).text);
    double dashes_mm[MOST_DASHES];
    const int count = paint_dashes(pen, dashes_mm);
    for (int i = 0; i < count; i++)
        g_string_append_printf(out, "%s%s%s", i ? " " : " stroke-dasharray=\"",
                               svg_number(dashes_mm[i]).text, i + 1 == count ? "\"" : "");
    g_string_append(out, "/>\n");
}

static void write_points(GString *out, const Point *points, size_t count, Point offset)
{
    for (size_t i = 0; i < count; i++) {
        number_append(g_string_append_c(out, i ? 'L' : 'M'),
                      round(1000 * (offset.x + points[i].x)) / 1000);
        number_append(g_string_append_c(out, ' '), round(1000 * (offset.y + points[i].y)) / 1000);
    }
}

/* To 0.01 mm, and each point from the last. */
static void write_points_briefly(GString *out, const Point *points, size_t count)
{
    Point last = {0, 0};
    for (size_t i = 0; i < count; i++) {
        const Point at = {round(100 * points[i].x), round(100 * points[i].y)};
        number_append(g_string_append_c(out, "Ml "[MIN(i, 2)]), (at.x - last.x) / 100);
        number_append(g_string_append(out, at.y < last.y ? "" : " "), (at.y - last.y) / 100);
        last = at;
    }
}

/* Defines the glyph's outline, at the size at which it was shaped, when it is first used. */
static guint glyph_id(const SvgWriter *writer, PangoFont *font, PangoGlyph glyph)
{
    g_autofree char *key = g_strdup_printf("%p %u", (void *)font, glyph);
    guint id = GPOINTER_TO_UINT(g_hash_table_lookup(writer->defined, key));
    if (id > 0)
        return id;
    id = g_hash_table_size(writer->defined) + 1;
    g_hash_table_insert(writer->defined, g_steal_pointer(&key), GUINT_TO_POINTER(id));
    cairo_new_path(writer->tracer);
    cairo_set_scaled_font(writer->tracer, pango_cairo_font_get_scaled_font(PANGO_CAIRO_FONT(font)));
    cairo_glyph_path(writer->tracer, &(cairo_glyph_t){.index = glyph}, 1);
    cairo_path_t *path = cairo_copy_path(writer->tracer);
    g_string_append_printf(writer->defs, "<path id=\"glyph%u\" d=\"", id);
    for (int i = 0; i < path->num_data; i += path->data[i].header.length) {
        const cairo_path_data_t *part = &path->data[i];
        g_string_append_c(writer->defs, "MLCZ"[part->header.type]);
        for (int j = 1; j < part->header.length; j++)
            g_string_append_printf(writer->defs, "%s%s %s", j > 1 ? " " : "",
                                   svg_number(part[j].point.x).text,
                                   svg_number(part[j].point.y).text);
    }
    g_string_append(writer->defs, "\"/>\n");
    cairo_path_destroy(path);
    return id;
}

/* A stretch of one font on one baseline, which starts at `pen` and moves it on. */
static void write_run(const SvgWriter *writer, const PangoGlyphItem *run, Point *pen)
{
    for (int i = 0; i < run->glyphs->num_glyphs; i++) {
        const PangoGlyphInfo *glyph = &run->glyphs->glyphs[i];
        const PangoGlyphGeometry place = glyph->geometry;
        if (glyph->glyph != PANGO_GLYPH_EMPTY)
            g_string_append_printf(
                writer->body, "<use xlink:href=\"#glyph%u\" x=\"%s\" y=\"%s\"/>",
                glyph_id(writer, run->item->analysis.font, glyph->glyph),
                svg_number(pen->x + pango_units_to_double(place.x_offset)).text,
                svg_number(pen->y + pango_units_to_double(place.y_offset - run->y_offset)).text);
        pen->x += pango_units_to_double(place.width);
    }
}

static void write_outlines(const SvgWriter *writer, const Shaped *shaped, Point origin,
                           Colour colour)
{
    const double scale = shaped->style.size_pt * MM_PER_PT / SHAPING_EM;
    const bool upward = shaped->style.upward;
    g_string_append_printf(writer->body, "<g transform=\"translate(%s %s)%s scale(%s)\"",
                           svg_number(origin.x).text,
                           svg_number(origin.y + (upward ? shaped->metrics.height_mm : 0)).text,
                           upward ? " rotate(-90)" : "", number_plain(scale, 8).text);
    write_colour(writer->body, "fill", colour);
    g_string_append_c(writer->body, '>');
    const GSList *lines = pango_layout_get_lines_readonly(shaped->layout);
    for (const Point *start = shaped->starts; lines; lines = lines->next, start++) {
        Point pen = {start->x / scale, start->y / scale};
        for (const GSList *run = ((const PangoLayoutLine *)lines->data)->runs; run; run = run->next)
            write_run(writer, run->data, &pen);
    }
    g_string_append(writer->body, "</g>\n");
}

/* The file holds each image once, however many sheets show it. */
static void write_image(const SvgWriter *writer, const Piece *piece, Point at)
{
    g_autofree char *key =
        g_strdup_printf("image %p %g", (const void *)piece->image, piece->width_mm);
    guint id = GPOINTER_TO_UINT(g_hash_table_lookup(writer->defined, key));
    if (id == 0) {
        id = g_hash_table_size(writer->defined) + 1;
        g_hash_table_insert(writer->defined, g_steal_pointer(&key), GUINT_TO_POINTER(id));
        g_string_append_printf(writer->defs, "<g id=\"image%u\">", id);
        image_write_svg(piece->image, writer->defs, piece->width_mm);
        g_string_append(writer->defs, "</g>\n");
    }
    g_string_append_printf(writer->body, "<use xlink:href=\"#image%u\" x=\"%s\" y=\"%s\"/>\n", id,
                           svg_number(at.x).text, svg_number(at.y).text);
}

static bool write_block(const SvgWriter *writer, const PageItem *item, Point origin, GError **error)
{
    for (guint i = 0; i < item->block->pieces->len; i++) {
        const Piece *piece = &g_array_index(item->block->pieces, Piece, i);
        const Point at = point_moved(origin, piece->origin, 1);
        if (piece->image) {
            write_image(writer, piece, at);
            continue;
        }
        if (piece->markup) {
            const Shaped *shaped = paint_shape(writer->typesetter, item->block, piece, error);
            if (!shaped)
                return false;
            g_autoptr(GString) fill = g_string_new(NULL);
            write_colour(fill, "fill", item->pen.colour);
            if (writer->fonts)
                svg_text_write(writer->body, writer->fonts, shaped, at, fill->str);
            else
                write_outlines(writer, shaped, at, item->pen.colour);
            continue;
        }
        g_string_append(writer->body, "<path d=\"");
        write_points(writer->body, (const Point *)piece->path->data, piece->path->len, at);
        g_string_append_c(writer->body, '"');
        write_pen(writer->body, (Pen){piece->stroke_mm, item->pen.colour, DASH_SOLID});
    }
    return true;
}

static bool write_items(const SvgWriter *writer, const Page *page, size_t group, GError **error)
{
    GString *out = writer->body;
    bool in_path = false;
    for (guint i = 0; i < page->items->len; i++) {
        const PageItem *item = &g_array_index(page->items, PageItem, i);
        const Point *points = &g_array_index(page->points, Point, item->first);
        if (item->group != group)
            continue;
        if (item->kind == ITEM_BLOCK) {
            if (!write_block(writer, item, *points, error))
                return false;
            continue;
        }
        if (item->kind == ITEM_DOT || item->kind == ITEM_CIRCLE) {
            g_string_append_printf(out, "<circle cx=\"%s\" cy=\"%s\" r=\"%s",
                                   svg_number(points->x).text, svg_number(points->y).text,
                                   svg_number(item->radius_mm).text);
        } else {
            g_string_append(out, in_path ? "" : "<path d=\"");
            if (writer->brief)
                write_points_briefly(out, points, item->count);
            else
                write_points(out, points, item->count, (Point){0, 0});
        }
        in_path = i + 1 < page->items->len && paint_share_a_stroke(item, item + 1);
        if (!in_path)
            write_pen(g_string_append_c(out, '"'), item->pen);
    }
    return true;
}

/* Editors list groups by their ids, which must be plain and unique. */
static char *group_id(const SvgWriter *writer, const char *kind, const char *name)
{
    char *stem = g_strconcat(kind, "-", name, NULL);
    g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-", '_');
    const guint copy = GPOINTER_TO_UINT(g_hash_table_lookup(writer->ids, stem)) + 1;
    char *id = copy > 1 ? g_strdup_printf("%s.%u", stem, copy) : g_strdup(stem);
    g_hash_table_insert(writer->ids, stem, GUINT_TO_POINTER(copy));
    return id;
}

static bool write_page(const SvgWriter *writer, const Page *page, double top_mm, GError **error)
{
    static const char *const kinds[] = {
        [GROUP_AID] = "aid", [GROUP_SCALE] = "scale", [GROUP_CASE] = "case", [GROUP_PART] = "part"};
    g_string_append_printf(writer->body,
                           "<g transform=\"translate(0 %s)\" stroke-linejoin=\"round\">\n",
                           svg_number(top_mm).text);
    if (!write_items(writer, page, 0, error))
        return false;
    for (PageGroupKind kind = GROUP_AID; kind <= GROUP_PART; kind++)
        for (guint i = 0; i < page->groups->len; i++) {
            const PageGroup *group = &g_array_index(page->groups, PageGroup, i);
            if (group->kind != kind)
                continue;
            g_autofree char *name = markup_clean_line(group->name);
            g_autofree char *id = group_id(writer, kinds[kind], name);
            g_autofree char *tag =
                g_markup_printf_escaped("<g id=\"%s\" data-%s=\"%s\">\n", id, kinds[kind], name);
            g_string_append(writer->body, tag);
            if (!write_items(writer, page, i + 1, error))
                return false;
            g_string_append(writer->body, "</g>\n");
        }
    g_string_append(writer->body, "</g>\n");
    return true;
}

bool svg_write(GString *bytes, Typesetter *typesetter, const GPtrArray *pages,
               RenderOptions options, GError **error)
{
    g_autoptr(GString) body = g_string_new(NULL), defs = g_string_new(NULL);
    g_autoptr(GHashTable) defined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    cairo_surface_t *surface = cairo_recording_surface_create(CAIRO_CONTENT_ALPHA, NULL);
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(SvgFonts) fonts = options.outlines ? NULL : svg_fonts_new();
    const SvgWriter writer = {body,  defs, typesetter, defined, cairo_create(surface),
                              fonts, ids,  false};
    Point size_mm = {0, 0};
    bool written = true;
    for (guint i = 0; written && i < pages->len; i++) {
        const Page *page = pages->pdata[i];
        written = write_page(&writer, page, size_mm.y, error);
        size_mm = (Point){fmax(size_mm.x, page->width_mm), size_mm.y + page->height_mm};
    }
    written = written && paint_check(cairo_status(writer.tracer), error);
    if (fonts) {
        svg_fonts_write(g_string_append(defs, "<style>\n"), fonts);
        g_string_append(defs, "</style>\n");
    }
    cairo_destroy(writer.tracer);
    cairo_surface_destroy(surface);
    const Numeral width = number_plain(size_mm.x, 8), height = number_plain(size_mm.y, 8);
    g_autofree char *name = g_markup_escape_text(options.title, -1);
    g_string_append_printf(
        bytes,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" "
        "width=\"%smm\" height=\"%smm\" viewBox=\"0 0 %s %s\" version=\"1.1\" " TEXT_ATTRIBUTES
        ">\n<title>%s</title>\n"
        "<defs>\n%s</defs>\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n%s</svg>\n",
        width.text, height.text, width.text, height.text, name, defs->str, body->str);
    g_autofree char *checksum = provenance_comment(bytes->str, bytes->len);
    g_string_append(bytes, checksum);
    return written;
}

GPtrArray *render_inline_svg(Typesetter *typesetter, const GPtrArray *pages, const char *more_text,
                             GString *style, GError **error)
{
    g_autoptr(GPtrArray) drawings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) defined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(SvgFonts) fonts = svg_fonts_new();
    for (guint i = 0; i < pages->len; i++) {
        const Page *page = pages->pdata[i];
        g_autoptr(GString) body = g_string_new(NULL), defs = g_string_new(NULL);
        if (!write_page(&(SvgWriter){body, defs, typesetter, defined, NULL, fonts, ids, true}, page,
                        0, error))
            return NULL;
        g_ptr_array_add(drawings,
                        g_strdup_printf("<svg viewBox=\"0 0 %s %s\" " TEXT_ATTRIBUTES
                                        ">\n<defs>%s</defs>\n%s</svg>",
                                        svg_number(page->width_mm).text,
                                        svg_number(page->height_mm).text, defs->str, body->str));
    }
    svg_fonts_add(fonts, more_text);
    svg_fonts_write(style, fonts);
    return g_steal_pointer(&drawings);
}
