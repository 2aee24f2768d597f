/* A Page: a list of strokes, fills and measured text, painted in order. Each may belong to a named
 * group. A format that keeps groups together paints first what has none, then each kind in turn. */
#pragma once

#include "page/text.h"

typedef struct {
    double red, green, blue;
} Colour;

#define COLOUR_WHITE ((Colour){1, 1, 1})

typedef enum {
    DASH_SOLID,
    DASH_LONG,
    DASH_DOTTED,
    DASH_DASH_DOT,
    DASH_SHORT,
    DASH_DASH_DOT_DOT,
    DASH_COUNT
} Dash;

typedef struct {
    double width_mm;
    Colour colour;
    Dash dash;
} Pen;

static inline bool pen_equals(Pen a, Pen b)
{
    return a.width_mm == b.width_mm && a.dash == b.dash && a.colour.red == b.colour.red &&
           a.colour.green == b.colour.green && a.colour.blue == b.colour.blue;
}

typedef enum {
    GROUP_AID,   /* "guides", "frames" or "classes" */
    GROUP_SCALE, /* its line, ticks, labels, bands and title */
    GROUP_CASE,  /* a worked case, named by its number from 1 */
    GROUP_PART,  /* "title" or "caption" */
} PageGroupKind;

typedef struct {
    PageGroupKind kind;
    char *name;
} PageGroup;

typedef enum { ITEM_LINE, ITEM_POLYGON, ITEM_DOT, ITEM_CIRCLE, ITEM_BLOCK } ItemKind;

typedef struct {
    ItemKind kind;
    Pen pen;             /* a fill or a block has only its colour */
    size_t first, count; /* of the page's points: the path, the centre or the origin */
    double radius_mm;
    Block *block;
    size_t group; /* its number from 1, or 0 for none */
} PageItem;

typedef struct {
    char *plain;
    Box ink;
} PageText;

typedef struct {
    double width_mm, height_mm;
    GArray *items;  /* PageItem */
    GArray *points; /* Point */
    GArray *texts;  /* PageText: one for each block that has ink */
    GArray *groups; /* PageGroup */
    size_t group;   /* that new items join */
} Page;

Page *page_new(double width_mm, double height_mm);
void page_free(Page *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)

/* What the sheets of a schedule have in common is their base: all but the cases and the parts. */
typedef enum { LAYER_BASE, LAYER_TOP } PageLayer;

PageLayer page_layer(const Page *page, const PageItem *item);

/* Whether two pages have the same size and base. Their texts must be the very same Blocks. */
bool page_shares_base(const Page *page, const Page *other);

/* The number of a group, which is added if it is new. */
size_t page_group(Page *page, PageGroupKind kind, const char *name);

void page_line(Page *page, Point from, Point to, Pen pen);
void page_polyline(Page *page, const Point *points, size_t count, Pen pen);
void page_polygon(Page *page, const Point *points, size_t count, Colour fill);
void page_box(Page *page, Box box, Colour fill);
void page_dot(Page *page, Point centre, double radius_mm, Colour fill);
void page_circle(Page *page, Point centre, double radius_mm, Pen pen);

/* `origin` is where the top left of the block's own box goes. */
void page_block(Page *page, const Block *block, Point origin, Colour colour);

/* Paints all of `other` on the page, with its top left at `offset`. */
void page_paste(Page *page, const Page *other, Point offset);
