#include "chart/occupancy.h"

#include "base/arrays.h"
#include "numeric/sort.h"

#define TEXT_AIR_MM 0.3

typedef struct {
    Point from, to;
    Box bounds;
} Segment;

typedef struct {
    Block *block;
    Point origin;
    Colour colour;
    Box ink;
    size_t group;
} Text;

struct Occupancy {
    Box bounds;
    GArray *lines, *boxes, *texts;
    size_t group;
};

static void text_clear(void *text)
{
    block_unref(((Text *)text)->block);
}

Occupancy *occupancy_new(Box bounds)
{
    Occupancy *occupancy = g_new(Occupancy, 1);
    *occupancy =
        (Occupancy){bounds, g_array_new(FALSE, FALSE, sizeof(Segment)),
                    g_array_new(FALSE, FALSE, sizeof(Box)), ARRAY_OWNING(Text, text_clear), 0};
    return occupancy;
}

Occupancy *occupancy_copy(const Occupancy *occupancy)
{
    Occupancy *copy = occupancy_new(occupancy->bounds);
    g_array_append_vals(copy->lines, occupancy->lines->data, occupancy->lines->len);
    g_array_append_vals(copy->boxes, occupancy->boxes->data, occupancy->boxes->len);
    g_array_append_vals(copy->texts, occupancy->texts->data, occupancy->texts->len);
    for (guint i = 0; i < copy->texts->len; i++)
        block_ref(g_array_index(copy->texts, Text, i).block);
    return copy;
}

void occupancy_free(Occupancy *occupancy)
{
    g_array_unref(occupancy->lines);
    g_array_unref(occupancy->boxes);
    g_array_unref(occupancy->texts);
    g_free(occupancy);
}

void occupancy_set_group(Occupancy *occupancy, size_t group)
{
    occupancy->group = group;
}

void occupancy_set_bounds(Occupancy *occupancy, Box bounds)
{
    occupancy->bounds = bounds;
}

static Segment line_between(Point from, Point to)
{
    return (Segment){from, to, box_grown(box_around(from, to), 1e-6)};
}

void occupancy_add_line(Occupancy *occupancy, Point from, Point to)
{
    const Segment line = line_between(from, to);
    g_array_append_val(occupancy->lines, line);
}

void occupancy_add_box(Occupancy *occupancy, Box box)
{
    g_array_append_val(occupancy->boxes, box);
}

static bool passes_through(const Segment *line, Box box, Passage *passage)
{
    if (!box_overlaps(line->bounds, box))
        return false;
    *passage = box_passage(box, line->from, line->to);
    return passage->enter < passage->leave;
}

bool line_enters_box(Point from, Point to, Box box)
{
    if (MAX(from.x, to.x) < box.left || MIN(from.x, to.x) > box.right ||
        MAX(from.y, to.y) < box.top || MIN(from.y, to.y) > box.bottom)
        return false;
    const Segment line = line_between(from, to);
    Passage passage;
    return passes_through(&line, box, &passage);
}

bool occupancy_is_free(const Occupancy *occupancy, Box box)
{
    if (!box_holds(occupancy->bounds, box))
        return false;
    for (size_t i = occupancy->texts->len; i-- > 0;)
        if (box_overlaps(box, box_grown(g_array_index(occupancy->texts, Text, i).ink, TEXT_AIR_MM)))
            return false;
    for (size_t i = 0; i < occupancy->boxes->len; i++)
        if (box_overlaps(box, g_array_index(occupancy->boxes, Box, i)))
            return false;
    Passage passage;
    for (size_t i = 0; i < occupancy->lines->len; i++)
        if (passes_through(&g_array_index(occupancy->lines, Segment, i), box, &passage))
            return false;
    return true;
}

bool occupancy_lets_through(const Occupancy *occupancy, Point from, Point to)
{
    const Segment line = line_between(from, to);
    Passage passage;
    for (size_t i = 0; i < occupancy->texts->len; i++)
        if (passes_through(&line, box_grown(g_array_index(occupancy->texts, Text, i).ink, 0.1),
                           &passage))
            return false;
    return true;
}

void occupancy_put(Occupancy *occupancy, Block *block, Point origin, Colour colour)
{
    const Text text = {block_ref(block), origin, colour, box_moved(block->metrics.ink, origin),
                       occupancy->group};
    g_array_append_val(occupancy->texts, text);
}

bool occupancy_try(Occupancy *occupancy, Block *block, Point origin, Colour colour)
{
    if (!occupancy_is_free(occupancy,
                           box_grown(box_moved(block->metrics.ink, origin), TEXT_AIR_MM)))
        return false;
    occupancy_put(occupancy, block, origin, colour);
    return true;
}

Point block_origin_beyond(const Block *block, Point point, Point direction)
{
    /* On a slant the text slides round from beside the point to above it, a corner leading. */
    const Box ink = block->metrics.ink;
    const Point reach = {CLAMP(1.6 * direction.x, -1, 1) * box_width(ink) / 2,
                         CLAMP(1.3 * direction.y, -1, 1) * box_height(ink) / 2};
    return point_minus(point_moved(point, reach, 1), box_centre(ink));
}

bool occupancy_try_near(Occupancy *occupancy, Block *block, const PlaceSearch *search,
                        Colour colour, Box *ink)
{
    const double step_mm = 0.7;
    for (int step = 0; search->nearest_mm + step * step_mm <= search->furthest_mm; step++)
        for (size_t i = 0; i < search->n_directions; i++) {
            const Point direction = search->directions[i];
            const Point near =
                point_moved(search->anchor, direction, search->nearest_mm + step * step_mm);
            const Point origin = block_origin_beyond(block, near, direction);
            const Box box = box_moved(block->metrics.ink, origin);
            if (search->shun && !occupancy_is_free(search->shun, box_grown(box, TEXT_AIR_MM)))
                continue;
            if (!occupancy_is_free(occupancy, box_grown(box, TEXT_AIR_MM)) ||
                (search->suits && !search->suits(search->owner, box)))
                continue;
            occupancy_put(occupancy, block, origin, colour);
            if (ink)
                *ink = box;
            return true;
        }
    return false;
}

/* Paints the run of points so far, if it would be seen, and starts another. */
static void end_run(Page *page, GArray *run, Pen pen)
{
    const Point *points = &g_array_index(run, Point, 0);
    if (run->len > 2 || (run->len == 2 && point_distance(points[0], points[1]) > 0.3))
        page_polyline(page, points, run->len, pen);
    g_array_set_size(run, 0);
}

void occupancy_paint_path(const Occupancy *occupancy, Page *page, const Point *points, size_t count,
                          Pen pen)
{
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(Passage));
    g_autoptr(GArray) run = g_array_new(FALSE, FALSE, sizeof(Point));
    for (const Point *from = points; from + 1 < points + count; from++) {
        const Segment line = line_between(from[0], from[1]);
        Passage gap;
        g_array_set_size(gaps, 0);
        for (size_t i = 0; i < occupancy->texts->len; i++)
            if (passes_through(&line, box_grown(g_array_index(occupancy->texts, Text, i).ink, 0.4),
                               &gap))
                g_array_append_val(gaps, gap);
        ARRAY_SORT_BY(Passage, enter, gaps);
        double reached = 0;
        for (size_t i = 0; i <= gaps->len; i++) {
            gap = i < gaps->len ? g_array_index(gaps, Passage, i) : (Passage){1, 1};
            const Point ends[] = {point_between(from[0], from[1], reached),
                                  point_between(from[0], from[1], gap.enter)};
            if (gap.enter > reached)
                g_array_append_vals(run, ends + (run->len > 0), run->len > 0 ? 1 : 2);
            if (i < gaps->len)
                end_run(page, run, pen);
            reached = MAX(reached, gap.leave);
        }
    }
    end_run(page, run, pen);
}

void occupancy_paint_line(const Occupancy *occupancy, Page *page, Point from, Point to, Pen pen)
{
    occupancy_paint_path(occupancy, page, (const Point[]){from, to}, 2, pen);
}

void occupancy_paint_texts(const Occupancy *occupancy, Page *page)
{
    for (size_t i = 0; i < occupancy->texts->len; i++) {
        const Text *text = &g_array_index(occupancy->texts, Text, i);
        page->group = text->group;
        page_block(page, text->block, text->origin, text->colour);
    }
}

/* With the sizes taken out, this is isotonic regression, solved by pooling adjacent violators. */
bool spread_apart(double *centres, const double *sizes, size_t count, double low, double high)
{
    g_autofree double *means = g_new(double, count);
    g_autofree size_t *members = g_new(size_t, count);
    size_t pools = 0;
    double taken = 0;
    for (size_t i = 0; i < count; i++) {
        means[pools] = centres[i] - taken - sizes[i] / 2;
        members[pools++] = 1;
        taken += sizes[i];
        for (; pools > 1 && means[pools - 2] > means[pools - 1]; pools--) {
            const double a = (double)members[pools - 2], b = (double)members[pools - 1];
            means[pools - 2] = (a * means[pools - 2] + b * means[pools - 1]) / (a + b);
            members[pools - 2] += members[pools - 1];
        }
    }
    if (taken > high - low)
        return false;
    double before = 0;
    for (size_t pool = 0, i = 0; pool < pools; pool++)
        for (size_t member = 0; member < members[pool]; member++, i++) {
            centres[i] = CLAMP(means[pool], low, high - taken) + before + sizes[i] / 2;
            before += sizes[i];
        }
    return true;
}
