#include "render/paint.h"

#include "render/fonts.h"
#include "render/image_read.h"

bool paint_check(cairo_status_t status, GError **error)
{
    if (status != CAIRO_STATUS_SUCCESS)
        return FAIL(error, ERROR_INPUT, "cannot draw the page: %s", cairo_status_to_string(status));
    return true;
}

int paint_dashes(Pen pen, double lengths_mm[MOST_DASHES])
{
    static const struct {
        int count;
        double lengths[MOST_DASHES];
    } patterns[DASH_COUNT] = {
        [DASH_LONG] = {2, {9, 3.5}},
        [DASH_DOTTED] = {2, {1.2, 2.2}},
        [DASH_DASH_DOT] = {4, {9, 2.5, 1.2, 2.5}},
        [DASH_SHORT] = {2, {4, 2.5}},
        [DASH_DASH_DOT_DOT] = {6, {9, 2.5, 1.2, 2.5, 1.2, 2.5}},
    };
    /* Patterns grow with the line, but those of a hairline must still be told apart. */
    const double unit_mm = fmax(pen.width_mm, 0.25);
    for (size_t i = 0; i < MOST_DASHES; i++)
        lengths_mm[i] = unit_mm * patterns[pen.dash].lengths[i];
    return patterns[pen.dash].count;
}

static void use_pen(cairo_t *cr, Pen pen)
{
    double lengths_mm[MOST_DASHES];
    const int count = paint_dashes(pen, lengths_mm);
    cairo_set_dash(cr, lengths_mm, count, 0);
    cairo_set_line_width(cr, pen.width_mm);
}

static void trace(cairo_t *cr, const Point *points, size_t count, Point offset)
{
    cairo_new_sub_path(cr);
    for (size_t i = 0; i < count; i++)
        cairo_line_to(cr, offset.x + points[i].x, offset.y + points[i].y);
}

static bool refuse_character(gunichar c, const char *text, GError **error)
{
    char character[8] = "";
    g_unichar_to_utf8(c, character);
    if (!g_unichar_isdefined(c) || g_unichar_type(c) == G_UNICODE_PRIVATE_USE)
        return FAIL(error, ERROR_INPUT,
                    "no font has the character U+%04X in '%s', which is private or unassigned: "
                    "remove it, or install its font (fonts-noto-core and fonts-noto-cjk have most "
                    "scripts)",
                    c, text);
    return FAIL(error, ERROR_INPUT,
                "no font has the character '%s' (U+%04X) in '%s': install one that does, such as "
                "the package %s",
                character, c, text, fonts_package_for(c));
}

const Shaped *paint_shape(Typesetter *typesetter, const Block *block, const Piece *piece,
                          GError **error)
{
    const Shaped *shaped = typesetter_shape(typesetter, piece->markup, piece->style);
    if (shaped->missing)
        refuse_character(shaped->missing, block->plain, error);
    return shaped->missing ? NULL : shaped;
}

static bool paint_block(cairo_t *cr, Typesetter *typesetter, const Block *block, Point origin,
                        GError **error)
{
    for (guint i = 0; i < block->pieces->len; i++) {
        const Piece *piece = &g_array_index(block->pieces, Piece, i);
        const Point at = point_moved(origin, piece->origin, 1);
        if (piece->image) {
            image_paint(piece->image, cr, at, piece->width_mm);
            continue;
        }
        if (piece->markup) {
            const Shaped *shaped = paint_shape(typesetter, block, piece, error);
            if (!shaped)
                return false;
            shaped_paint(shaped, cr, at);
            continue;
        }
        trace(cr, (const Point *)piece->path->data, piece->path->len, at);
        use_pen(cr, (Pen){.width_mm = piece->stroke_mm});
        (piece->stroke_mm > 0 ? cairo_stroke : cairo_fill)(cr);
    }
    return true;
}

bool paint_share_a_stroke(const PageItem *a, const PageItem *b)
{
    return a->kind == ITEM_LINE && b->kind == ITEM_LINE && a->group == b->group &&
           pen_equals(a->pen, b->pen);
}

bool paint_layer(cairo_t *cr, Typesetter *typesetter, const Page *page, PageLayer layer,
                 GError **error)
{
    cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
    for (guint i = 0; i < page->items->len; i++) {
        const PageItem *item = &g_array_index(page->items, PageItem, i);
        const Point *points = &g_array_index(page->points, Point, item->first);
        if (page_layer(page, item) != layer)
            continue;
        if (item->kind == ITEM_LINE || item->kind == ITEM_POLYGON)
            trace(cr, points, item->count, (Point){0, 0});
        if (item->kind == ITEM_DOT || item->kind == ITEM_CIRCLE)
            cairo_arc(cr, points->x, points->y, item->radius_mm, 0, 2 * G_PI);
        if (i + 1 < page->items->len && paint_share_a_stroke(item, item + 1))
            continue;
        const Colour colour = item->pen.colour;
        cairo_set_source_rgb(cr, colour.red, colour.green, colour.blue);
        if (item->kind == ITEM_LINE || item->kind == ITEM_CIRCLE) {
            use_pen(cr, item->pen);
            cairo_stroke(cr);
        } else if (item->kind != ITEM_BLOCK) {
            cairo_fill(cr);
        } else if (!paint_block(cr, typesetter, item->block, *points, error)) {
            return false;
        }
    }
    return paint_check(cairo_status(cr), error);
}
