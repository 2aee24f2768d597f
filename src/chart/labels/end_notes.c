#include "chart/labels/end_notes.h"

#include "base/translated_phrases.h"
#include "chart/labels/tick_labels.h"
#include "chart/text/case_values.h"
#include "page/markup.h"

static double note_pt(const Chart *chart)
{
    return MAX(chart->request.theme->label_pt - 1, LEAST_TEXT_PT);
}

double end_notes_depth_mm(const Chart *chart)
{
    return 1.2 * note_pt(chart) * MM_PER_PT + 0.5;
}

static bool try_at_end(const Chart *chart, Block *block, ScaleEnd end, double nearest_mm,
                       double furthest_mm)
{
    const PlaceSearch search = {end.at, &end.beyond, 1, nearest_mm, .furthest_mm = furthest_mm};
    return occupancy_try_near(chart->occupancy, block, &search, chart->request.theme->muted, NULL);
}

/* Beside the line and flush with its end, on the side without labels first. */
static bool try_alongside(const Chart *chart, const Scale *scale, Block *block, ScaleEnd end,
                          double furthest_mm)
{
    const Box ink = block->metrics.ink;
    /* A pivot has its name at the very end. */
    const double inward_mm =
        (scale->role == ROLE_PIVOT ? 0.8 : 0) +
        (fabs(end.beyond.x) * box_width(ink) + fabs(end.beyond.y) * box_height(ink)) / 2;
    Point across = {end.beyond.y, -end.beyond.x};
    /* The back of a double scale belongs to its other side. */
    const bool shared = scale->back && scale->back->variable;
    if ((point_dot(across, scale->outward) > 0) != shared)
        across = (Point){-across.x, -across.y};
    const Point sides[] = {across, {-across.x, -across.y}};
    const PlaceSearch search = {point_moved(end.at, end.beyond, -inward_mm), sides, shared ? 1 : 2,
                                0.6, .furthest_mm = furthest_mm};
    return occupancy_try_near(chart->occupancy, block, &search, chart->request.theme->muted, NULL);
}

/* "R > 240" */
static char *cut_markup(const Chart *chart, const Scale *scale, bool at_max)
{
    const Result *result = &chart->request.model->results[scale->variable ? scale->index : 0];
    const Variable *variable = &result->variable;
    const bool above = at_max != scale->falls;
    if (variable_holds_end(variable, above)) {
        g_autofree char *held =
            value_markup(chart->request.theme, variable, above ? variable->cap : variable->floor);
        return phrase_markup("scale.held", "value", held, NULL);
    }
    if (above ? result->undefined_above : result->undefined_below)
        return phrase_markup("scale.undefined", NULL);
    g_autofree char *name = markup_name(variable);
    g_autofree char *limit = value_markup(
        chart->request.theme, variable, variable_round(variable, range_at(variable->range, above)));
    g_autofree char *shown =
        variable->aside_unit ? markup_quantity(limit, variable) : g_strdup(limit);
    /* The name of a probability, such as FR>=120, would read oddly in an inequality. */
    const bool bare = result->kind != RESULT_VALUE;
    return g_strdup_printf("%s%s%s %s", bare ? "" : name, bare ? "" : " ", above ? "&gt;" : "&lt;",
                           shown);
}

static bool place_cut_note(const Chart *chart, const Scale *scale, bool at_max)
{
    chart_begin_scale(chart, scale);
    g_autofree char *markup = cut_markup(chart, scale, at_max);
    const ScaleEnd end = scale_end(scale, at_max);
    g_autoptr(Block) level = chart_text(chart, markup, (TextStyle){.size_pt = note_pt(chart)});
    if (fabs(end.beyond.x) > fabs(end.beyond.y))
        return try_alongside(chart, scale, level, end, 12);
    if (scale->role == ROLE_RESULT && !chart_shares_last_line(chart) &&
        (try_at_end(chart, level, end, 1.6, 2.4) || try_alongside(chart, scale, level, end, 1.4)))
        return true;
    g_autoptr(Block) upright =
        chart_text(chart, markup, (TextStyle){.size_pt = note_pt(chart), .upward = true});
    return try_alongside(chart, scale, upright, end, scale->role == ROLE_RESULT ? 20 : 2) ||
           try_at_end(chart, upright, end, 0.6, 6);
}

static bool place_pivot_name(const Chart *chart, const Scale *scale)
{
    chart_begin_scale(chart, scale);
    g_autoptr(Block) name = label_block(chart, scale->name, (TextStyle){0});
    const double gap_mm = scale->graduated ? 1.8 : 0.9;
    for (int tries = 0; tries < 4; tries++)
        if (try_at_end(chart, name, scale_upper_end(scale, tries % 2), gap_mm,
                       tries < 2 ? 2.5 : 12))
            return true;
    g_autoptr(Block) upright = label_block(chart, scale->name, (TextStyle){.upward = true});
    for (int tries = 0; tries < 2; tries++)
        if (try_alongside(chart, scale, name, scale_upper_end(scale, tries), 1.4) ||
            try_at_end(chart, upright, scale_upper_end(scale, tries), gap_mm, 6) ||
            try_alongside(chart, scale, upright, scale_upper_end(scale, tries), 1.4))
            return true;
    return false;
}

bool end_notes_place(const Chart *chart, GError **error)
{
    for (size_t i = 0; i < chart->scales->len; i++) {
        const Scale *scale = chart_scale(chart, i);
        if ((scale->cut_at_min && !place_cut_note(chart, scale, false)) ||
            (scale->cut_at_max && !place_cut_note(chart, scale, true)))
            return FAIL(error, ERROR_NO_ROOM, "there is no room at the end of '%s'", scale->name);
    }
    for (size_t i = 0; i < chart->scales->len; i++) {
        const Scale *scale = chart_scale(chart, i);
        if (scale->role == ROLE_PIVOT && !scale->titled && !place_pivot_name(chart, scale))
            return FAIL(error, ERROR_NO_ROOM, "there is no room to name %s", scale->name);
    }
    return true;
}
