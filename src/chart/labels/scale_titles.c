#include "chart/labels/scale_titles.h"

#include "base/translated_phrases.h"
#include "chart/labels/end_notes.h"
#include "chart/labels/side_headings.h"
#include "page/markup.h"
#include "page/model_words.h"

#include <string.h>

#define HEADING_GAP_MM 2.2
/* A title that could come no nearer than this stays in line with the others. */
#define LEAST_SLIDE_MM 4.0
#define FLANK_MM 3.0
/* Any other scale must be this many times as far from a title as its own. */
#define CLEARLY_FURTHER 1.6

static const Point up = {0, -1}, down = {0, 1}, left = {-1, 0}, right = {1, 0};

double titles_size_pt(const Chart *chart)
{
    return box_width(chart->frame) < NARROW_SHEET_MM ? chart->request.theme->label_pt
                                                     : chart->request.theme->text_pt;
}

char *title_markup(const Variable *variable)
{
    const int exponent = variable_is_discrete(variable) ? 0 : ticks_exponent(variable->range);
    if (exponent == 0 && !variable->aside_unit)
        return markup_title(variable);
    Variable bare = *variable;
    bare.unit = NULL;
    g_autofree char *title = markup_title(&bare),
                    *unit = heading_unit_markup(variable->unit, exponent);
    /* Each side of a double scale has its unit as a heading of its own. */
    return g_strjoin(" ", title, variable->aside_unit ? NULL : unit, NULL);
}

/* The phrase that says which side of a shared line is a variable's, or NULL. */
static const char *side_key(const Chart *chart, const Variable *variable)
{
    const int side = chart_side_of(chart, variable);
    if (side)
        return side < 0 ? "scale.left_side" : "scale.right_side";
    const Scale *scale = NULL;
    for (size_t i = 0; i < 2 && chart->bound_behind; i++)
        if (variable == &chart->request.model->results[i].variable)
            scale = chart_find(chart, ROLE_RESULT, i);
    if (!scale)
        return NULL;
    if (scale_is_row(scale))
        return scale->outward.y < 0 ? "scale.upper_side" : "scale.lower_side";
    return scale->outward.x < 0 ? "scale.left_side" : "scale.right_side";
}

Block *title_block(const Chart *chart, const Variable *variable, double wrap_mm, Align align)
{
    g_autofree char *title = title_markup(variable);
    g_autoptr(GString) markup = g_string_new(title);
    /* Over a scale, the symbol and the unit have a line of their own. */
    g_autofree char *plain = variable_label(variable);
    g_autofree char *label = g_markup_escape_text(plain ? plain : "", -1);
    const size_t length = strlen(label);
    if (align == ALIGN_CENTRE && !variable->aside_unit && length > 0 &&
        g_str_has_prefix(title, label) && g_str_has_prefix(title + length, ", "))
        g_string_insert_c(g_string_erase(markup, (gssize)length, 2), (gssize)length, '\n');
    /* "Eccentricity x" must not leave its x on a line of its own. */
    const char *space = strrchr(label, ' ');
    if (space && strlen(space) <= 3 && g_str_has_prefix(title, label))
        g_string_insert(g_string_erase(markup, space - label, 1), space - label, "\u00a0");
    for (size_t i = 0; i < chart->request.model->n_results; i++)
        if (variable == &chart->request.model->results[i].variable)
            g_string_append(g_string_prepend(markup, "<b>"), "</b>");
    const char *side = side_key(chart, variable);
    if (side) {
        g_autofree char *sided = phrase_markup(side, "title", markup->str, NULL);
        g_string_assign(markup, sided);
    }
    return chart_text(
        chart, markup->str,
        (TextStyle){.size_pt = titles_size_pt(chart), .wrap_mm = wrap_mm, .align = align});
}

/* To within a quarter of a millimetre. */
static Point nearest_on_scale(const Scale *scale, Box box)
{
    Point nearest = {G_MAXFLOAT, G_MAXFLOAT};
    double least_mm = INFINITY;
    for (size_t i = 1; i < scale->path->len; i++) {
        const Point a = scale_path_point(scale, i - 1), b = scale_path_point(scale, i);
        const int steps = 1 + (int)(2 * point_distance(a, b));
        for (int step = 0; step <= steps; step++) {
            const Point at = point_between(a, b, (double)step / steps);
            const double mm = box_distance(box, at);
            nearest = mm < least_mm ? at : nearest;
            least_mm = MIN(least_mm, mm);
        }
    }
    return nearest;
}

/* Whether a title could be taken for that of `other`. A second unit, or a second result, is on the
 * same line. */
static bool is_rival(const Scale *scale, const Scale *other)
{
    return other != scale && !other->beside && other != scale->beside &&
           !(scale->role == ROLE_RESULT && other->role == ROLE_RESULT);
}

/* Whether a title is clearly nearer to its own scale than to any other that is not behind that. */
static bool stands_with(const Chart *chart, const Scale *scale, Box ink)
{
    const Point own = nearest_on_scale(scale, ink), way = point_towards(box_centre(ink), own);
    const double own_mm = box_distance(ink, own);
    for (size_t i = 0; i < chart->scales->len; i++) {
        if (!is_rival(scale, chart_scale(chart, i)))
            continue;
        const Point other = nearest_on_scale(chart_scale(chart, i), ink);
        const bool behind = point_dot(way, point_minus(other, own)) >
                            MAX(FLANK_MM, 0.8 * point_distance(other, own));
        if (!behind && box_distance(ink, other) < CLEARLY_FURTHER * own_mm + 0.5)
            return false;
    }
    return true;
}

static bool is_upright(const Scale *scale)
{
    const Point first = scale_end(scale, false).at, last = scale_end(scale, true).at;
    return scale->straight && fabs(first.x - last.x) <= 0.02 * fabs(first.y - last.y);
}

/* Whether a title over an upright scale is more nearly centred on another that has a title. */
static bool is_astray(const Chart *chart, const Scale *scale, Box ink, bool above)
{
    const double centre = box_centre(ink).x,
                 own_mm = fabs(scale_upper_end(scale, above).at.x - centre);
    for (size_t i = 0; i < chart->scales->len; i++) {
        const Scale *other = chart_scale(chart, i);
        if (other->variable && is_rival(scale, other) &&
            fabs(scale_upper_end(other, above).at.x - centre) < CLEARLY_FURTHER * own_mm)
            return true;
    }
    return false;
}

/* Brings a title from its place in the margin as near to its upright scale as it can come, and
 * leads the eye over the rest of the way. Fails where that would not tell whose it is. */
static bool slide_title(Chart *chart, const Scale *scale)
{
    const Box kept = box_moved(scale->title->metrics.ink, scale->title_origin);
    const bool above = box_centre(kept).y < box_centre(chart->area).y;
    const ScaleEnd end = scale_upper_end(scale, above);
    const double towards = above ? 1 : -1, edge = above ? kept.bottom : kept.top;
    /* The titles of two variables on one line flank it. */
    const bool flanks = chart_side_of(chart, scale->variable) && kept.left - FLANK_MM < end.at.x &&
                        end.at.x < kept.right + FLANK_MM;
    const bool over_scale = flanks || (kept.left < end.at.x && end.at.x < kept.right &&
                                       !is_astray(chart, scale, kept, above));
    Box aired = box_grown(kept, 1);
    aired.left = MAX(aired.left, chart->frame.left);
    aired.right = MIN(aired.right, chart->frame.right);
    double slid = 0;
    for (int step = (int)(2 * (towards * (end.at.y - edge) - HEADING_GAP_MM));
         over_scale && step > 2 * LEAST_SLIDE_MM && slid == 0; step--)
        if (occupancy_is_free(chart->occupancy, box_moved(aired, (Point){0, towards * step / 2})))
            slid = towards * step / 2;
    if (!is_upright(scale) && !stands_with(chart, scale, box_moved(kept, (Point){0, slid})))
        return false;
    if (!occupancy_try(chart->occupancy, scale->title, point_moved(scale->title_origin, down, slid),
                       chart->request.theme->ink))
        return false;
    Point from = {end.at.x, edge + slid + towards * 0.8};
    if (!over_scale) {
        const Point corner = {end.at.x, from.y + towards * 1.5};
        chart_add_guide(chart, (Point){box_centre(kept).x, from.y}, corner);
        from = corner;
    }
    if (!over_scale || towards * (end.at.y - from.y) > HEADING_GAP_MM + LEAST_SLIDE_MM)
        chart_add_guide(chart, from, end.at);
    return true;
}

typedef struct {
    const Chart *chart;
    const Scale *scale;
} Owner;

static bool suits_owner(const void *data, Box ink)
{
    const Owner *owner = data;
    return stands_with(owner->chart, owner->scale, ink);
}

static bool try_title(const Chart *chart, const Scale *scale, PlaceSearch search)
{
    /* On a narrow sheet, it first tries to leave the other titles their share. */
    const Model *model = chart->request.model;
    const double share_mm = box_width(chart->frame) / (double)(model->n_inputs + model->n_results);
    const double wraps_mm[] = {CLAMP(share_mm - 2, 20, 45), 28, 18, 45};
    const Owner owner = {chart, scale};
    search.suits = suits_owner;
    search.owner = &owner;
    for (size_t i = 0; i < G_N_ELEMENTS(wraps_mm); i++) {
        g_autoptr(Block) block = title_block(chart, scale->variable, wraps_mm[i], ALIGN_CENTRE);
        if (!block->metrics.word_broken &&
            occupancy_try_near(chart->occupancy, block, &search, chart->request.theme->ink, NULL))
            return true;
    }
    return false;
}

static bool try_title_at_end(const Chart *chart, const Scale *scale, bool upper, double reach_mm)
{
    const ScaleEnd end = scale_upper_end(scale, upper);
    const double y = upper ? -G_SQRT2 / 2 : G_SQRT2 / 2;
    const Point straight = upper ? up : down;
    const Point directions[] = {
        straight, end.beyond, {-0.3, 1.35 * y}, {0.3, 1.35 * y}, {y, y}, {-y, y}, left, right};
    reach_mm += upper ? side_headings_size_mm(chart, scale->variable).y : 0;
    return try_title(chart, scale,
                     (PlaceSearch){end.at, directions, G_N_ELEMENTS(directions), HEADING_GAP_MM,
                                   .furthest_mm = reach_mm});
}

/* Each of the two then keeps its title to its own side. */
static bool shares_with_bound(const Chart *chart, const Scale *scale)
{
    return chart->bound_behind && scale->role == ROLE_RESULT;
}

/* Part of the way along, on the side without labels first. */
static bool try_title_beside(const Chart *chart, const Scale *scale, double reach_mm)
{
    static const double shares[] = {0.5, 0.35, 0.65, 0.2, 0.8};
    for (size_t i = 0; i < G_N_ELEMENTS(shares); i++) {
        const Tick *tick = scale_tick(scale, (size_t)(shares[i] * scale->ticks->len));
        const Point back = {-tick->outward.x, -tick->outward.y};
        const Point sides[] = {shares_with_bound(chart, scale) ? tick->outward : back,
                               tick->outward};
        if (try_title(chart, scale,
                      (PlaceSearch){tick->mark.at, sides, 2, 1.2, .furthest_mm = reach_mm}))
            return true;
    }
    return false;
}

/* For a scale of any shape: at one of its ends or else beside it, as near as may be. */
static bool find_title(const Chart *chart, const Scale *scale)
{
    static const double reaches_mm[] = {4.5, 9, 20};
    if (shares_with_bound(chart, scale) && try_title_beside(chart, scale, 20))
        return true;
    /* Straight above, past any note at that end, which it would seem to run into from the side. */
    const double above_mm = 6 + side_headings_size_mm(chart, scale->variable).y;
    const Point top = scale_upper_end(scale, true).at;
    if (try_title(chart, scale,
                  (PlaceSearch){top, &up, 1, HEADING_GAP_MM, .furthest_mm = above_mm}))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(reaches_mm); i++)
        if (try_title_at_end(chart, scale, true, reaches_mm[i] + 6) ||
            try_title_at_end(chart, scale, false, reaches_mm[i]) ||
            try_title_beside(chart, scale, reaches_mm[i]))
            return true;
    return false;
}

static bool place_title(Chart *chart, const Scale *scale)
{
    chart_begin_scale(chart, scale);
    if (scale->titled)
        return true;
    return (!isnan(scale->title_origin.x) && slide_title(chart, scale)) || find_title(chart, scale);
}

bool titles_place(Chart *chart, GError **error)
{
    if (!side_headings_place(chart, error) || !end_notes_place(chart, error))
        return false;
    occupancy_set_bounds(chart->occupancy, box_grown(chart->frame, 0.35));
    for (size_t i = 0; i < chart->scales->len; i++) {
        const Scale *scale = chart_scale(chart, i);
        if (scale->role != ROLE_PIVOT && scale->role != ROLE_ASIDE && !place_title(chart, scale))
            return FAIL(error, ERROR_NO_ROOM, "there is no room for the title of '%s'",
                        scale->name);
    }
    return true;
}
