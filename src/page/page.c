#include "page/page.h"

#include <string.h>

static void item_clear(void *item)
{
    block_unref(((PageItem *)item)->block);
}

static void group_clear(void *group)
{
    g_free(((PageGroup *)group)->name);
}

Page *page_new(double width_mm, double height_mm)
{
    Page *page = g_new(Page, 1);
    *page = (Page){
        .width_mm = width_mm,
        .height_mm = height_mm,
        .items = g_array_new(FALSE, FALSE, sizeof(PageItem)),
        .points = g_array_new(FALSE, FALSE, sizeof(Point)),
        .texts = g_array_new(FALSE, FALSE, sizeof(PageText)),
        .groups = g_array_new(FALSE, FALSE, sizeof(PageGroup)),
    };
    g_array_set_clear_func(page->items, item_clear);
    g_array_set_clear_func(page->groups, group_clear);
    return page;
}

void page_free(Page *page)
{
    if (!page)
        return;
    g_array_unref(page->items);
    g_array_unref(page->points);
    g_array_unref(page->texts);
    g_array_unref(page->groups);
    g_free(page);
}

size_t page_group(Page *page, PageGroupKind kind, const char *name)
{
    for (guint i = 0; i < page->groups->len; i++) {
        const PageGroup *group = &g_array_index(page->groups, PageGroup, i);
        if (group->kind == kind && g_str_equal(group->name, name))
            return i + 1;
    }
    const PageGroup group = {kind, g_strdup(name)};
    return g_array_append_val(page->groups, group)->len;
}

PageLayer page_layer(const Page *page, const PageItem *item)
{
    return item->group && g_array_index(page->groups, PageGroup, item->group - 1).kind > GROUP_SCALE
               ? LAYER_TOP
               : LAYER_BASE;
}

/* The next item of the base, from `index`, which moves past it; or NULL. */
static const PageItem *next_in_base(const Page *page, guint *index)
{
    while (*index < page->items->len) {
        const PageItem *item = &g_array_index(page->items, PageItem, (*index)++);
        if (page_layer(page, item) == LAYER_BASE)
            return item;
    }
    return NULL;
}

bool page_shares_base(const Page *page, const Page *other)
{
    for (guint i = 0, j = 0;
         page->width_mm == other->width_mm && page->height_mm == other->height_mm;) {
        const PageItem *a = next_in_base(page, &i), *b = next_in_base(other, &j);
        if (!a || !b)
            return a == b;
        if (a->kind != b->kind || a->block != b->block || a->count != b->count ||
            a->radius_mm != b->radius_mm || !pen_equals(a->pen, b->pen) ||
            memcmp(&g_array_index(page->points, Point, a->first),
                   &g_array_index(other->points, Point, b->first), a->count * sizeof(Point)) != 0)
            break;
    }
    return false;
}

static void add_item(Page *page, PageItem item, const Point *points, size_t count)
{
    item.first = page->points->len;
    item.count = count;
    item.group = page->group;
    g_array_append_vals(page->points, points, (guint)count);
    g_array_append_val(page->items, item);
}

void page_line(Page *page, Point from, Point to, Pen pen)
{
    page_polyline(page, (Point[]){from, to}, 2, pen);
}

void page_polyline(Page *page, const Point *points, size_t count, Pen pen)
{
    if (count >= 2)
        add_item(page, (PageItem){.kind = ITEM_LINE, .pen = pen}, points, count);
}

void page_polygon(Page *page, const Point *points, size_t count, Colour fill)
{
    if (count >= 3)
        add_item(page, (PageItem){.kind = ITEM_POLYGON, .pen.colour = fill}, points, count);
}

void page_box(Page *page, Box box, Colour fill)
{
    const Point corners[] = {
        {box.left, box.top}, {box.right, box.top}, {box.right, box.bottom}, {box.left, box.bottom}};
    page_polygon(page, corners, G_N_ELEMENTS(corners), fill);
}

void page_dot(Page *page, Point centre, double radius_mm, Colour fill)
{
    add_item(page, (PageItem){.kind = ITEM_DOT, .pen.colour = fill, .radius_mm = radius_mm},
             &centre, 1);
}

void page_circle(Page *page, Point centre, double radius_mm, Pen pen)
{
    add_item(page, (PageItem){.kind = ITEM_CIRCLE, .pen = pen, .radius_mm = radius_mm}, &centre, 1);
}

void page_block(Page *page, const Block *block, Point origin, Colour colour)
{
    if (box_width(block->metrics.ink) <= 0)
        return;
    /* Counting a reference changes nothing that a holder can see. */
    Block *held = block_ref((Block *)block);
    add_item(page, (PageItem){.kind = ITEM_BLOCK, .pen.colour = colour, .block = held}, &origin, 1);
    const PageText text = {held->plain, box_moved(held->metrics.ink, origin)};
    g_array_append_val(page->texts, text);
}

void page_paste(Page *page, const Page *other, Point offset)
{
    const size_t own = page->group;
    for (guint i = 0; i < other->items->len; i++) {
        const PageItem item = g_array_index(other->items, PageItem, i);
        const Point *points = &g_array_index(other->points, Point, item.first);
        const PageGroup *group =
            item.group ? &g_array_index(other->groups, PageGroup, item.group - 1) : NULL;
        page->group = group ? page_group(page, group->kind, group->name) : own;
        if (item.block) {
            page_block(page, item.block, point_moved(*points, offset, 1), item.pen.colour);
            continue;
        }
        add_item(page, item, points, item.count);
        Point *copies = &g_array_index(page->points, Point, page->points->len - item.count);
        for (size_t j = 0; j < item.count; j++)
            copies[j] = point_moved(copies[j], offset, 1);
    }
    page->group = own;
}
