/* Finds places for the values and the step numbers of isopleths. */
#include "chart/output/isopleth.h"

#include "base/translated_phrases.h"
#include "chart/labels/scale_titles.h"
#include "chart/text/case_values.h"
#include "page/markup.h"

/* A value is sought first within this reach of its mark. */
#define BESIDE_MM 3.0
/* One that is further than this gets a leader. */
#define TOUCHING_MM 1.7
#define WORD_GAP_MM 1.2
#define FRAME_MM 0.4
#define GROUND_MM 0.3
/* With more cases than this, only the first has its steps numbered. */
enum { MOST_NUMBERED = 3 };

static double note_pt(const Chart *chart)
{
    return MAX(chart->request.theme->label_pt - 0.5, LEAST_TEXT_PT);
}

double isopleth_ring_mm(const Chart *chart)
{
    return (chart_count_lines(chart) > 9 ? 0.92 : 0.72) * note_pt(chart) * MM_PER_PT;
}

typedef struct {
    Chart *chart;
    Occupancy *lines; /* the isopleths, which texts keep off if they can */
    Isopleth *isopleth;
    Colour colour;
} Writer;

/* To a value that stands apart from its mark, unless its own scale leads the short way there. */
static void add_leader(const Writer *writer, Point mark, Point outward, Box ink)
{
    Point to = box_nearest(ink, mark);
    if (point_distance(mark, to) < TOUCHING_MM ||
        (point_distance(mark, to) < BESIDE_MM &&
         fabs(point_dot(point_minus(to, mark), outward)) < 0.01))
        return;
    /* A level line before a number would read as a minus. */
    if (to.y == mark.y && to.x > mark.x)
        to.y = ink.bottom + 0.3;
    g_array_append_val(writer->isopleth->leaders, ((Guide){mark, to}));
}

/* A mark that is to have its value written beside it. */
typedef struct {
    const Writer *writer;
    Point mark, outward;
    bool one_side; /* the back of its line is graduated in something else */
    bool named;    /* its text says whose it is, so it may stand beyond a bare pivot */
    bool labelled; /* a label in the same ink says as much, so it is not repeated on that side */
    double air_mm; /* wanted round its ink */
    bool passes_label; /* a level leader may, as a last resort: it reads like a dash between the two
                        */
} ValueOwner;

static ValueOwner owner_at(const Writer *writer, const Scale *scale, Point mark, double value)
{
    ValueOwner owner = {writer, mark, {-G_SQRT2 / 2, G_SQRT2 / 2}, .one_side = scale->back != NULL};
    if (scale->curves)
        return owner;
    size_t below = 0;
    scale_locate(scale, value, &below);
    const Tick *tick = scale_tick(scale, below);
    owner.outward = scale_has_levels(scale) ? scale_tick(scale, (size_t)value)->outward
                                            : tick[tick->at_turn].outward;
    return owner;
}

/* Whether the way from a mark to its value would cross a line other than the mark's own. */
static bool crosses_a_scale(const ValueOwner *owner, Point to)
{
    const Chart *chart = owner->writer->chart;
    const Point mark = owner->mark;
    for (size_t i = 0; i < chart->scales->len; i++) {
        const Scale *scale = chart_scale(chart, i);
        if (scale->path->len < 2 || scale->beside || (owner->named && !scale->graduated))
            continue;
        const Meeting met = scale_meet(scale, mark, to);
        if (met.beyond_mm == 0 && point_distance(met.at, mark) > DOT_MM &&
            point_dot(point_minus(met.at, mark), point_minus(met.at, to)) < 0)
            return true;
    }
    return false;
}

/* It keeps to its own side of a double scale and to this side of any other line. It either touches
 * no other dot or is nearer to its own. */
static bool suits_value(const void *data, Box ink)
{
    const ValueOwner *owner = data;
    const Chart *chart = owner->writer->chart;
    const Point near = box_nearest(ink, owner->mark);
    const double outward_mm = point_dot(point_minus(box_centre(ink), owner->mark), owner->outward);
    if ((owner->one_side && outward_mm < DOT_MM) || (owner->labelled && outward_mm > 0) ||
        crosses_a_scale(owner, near) ||
        (!(owner->passes_label && near.y == owner->mark.y) &&
         !occupancy_lets_through(chart->occupancy, owner->mark, near)))
        return false;
    const double least_mm =
        MIN(box_distance(ink, owner->mark) - 0.01, owner->named ? 3 * TOUCHING_MM : TOUCHING_MM);
    for (size_t i = 0; i < chart->isopleths->len; i++)
        for (size_t scale = 0; scale < chart->scales->len; scale++) {
            const Point other = ((const Isopleth *)chart->isopleths->pdata[i])->marks[scale];
            if (!isnan(other.x) && box_distance(ink, other) < least_mm)
                return false;
        }
    /* Hard by a label, it would read as one number with it. */
    const double level = box_centre(ink).y;
    if (!occupancy_lets_through(chart->occupancy, (Point){ink.left - WORD_GAP_MM, level},
                                (Point){ink.right + WORD_GAP_MM, level}))
        return false;
    return owner->air_mm == 0 ||
           occupancy_is_free(chart->occupancy, box_grown(ink, owner->air_mm + 0.1));
}

/* Writes beside a mark, on a side without labels if there is room. */
static bool write_value(ValueOwner owner, const char *markup, bool answer)
{
    const Writer *writer = owner.writer;
    const Chart *chart = writer->chart;
    g_autofree char *bold = markup_bold(g_strdup(markup));
    g_autoptr(Block) block =
        chart_text(chart, answer ? bold : markup,
                   (TextStyle){.size_pt = answer ? titles_size_pt(chart) : note_pt(chart)});
    static const double turns[] = {0,     G_PI_2, -G_PI_2, 0.3,  -0.3, 0.75,
                                   -0.75, 1.15,   -1.15,   G_PI, 2.4,  -2.4};
    const Point mark = owner.mark, ahead = point_scaled(owner.outward, owner.one_side ? 1 : -1);
    Point directions[G_N_ELEMENTS(turns)];
    for (size_t i = 0; i < G_N_ELEMENTS(turns); i++)
        directions[i] = point_turned(ahead, turns[i]);
    const double far_mm = answer ? chart->style->answer_mm : owner.one_side ? 11 : 8;
    const size_t all = G_N_ELEMENTS(turns);
    const double level_mm = far_mm > 8 ? far_mm : 5,
                 last_mm = answer || chart->style->adds_points ? 12 : 6;
    const PlaceSearch searches[] = {
        {mark, directions, all, 1.1, BESIDE_MM, writer->lines, suits_value, &owner},
        {mark, directions, all, 1.1, answer ? 0 : 2, NULL, suits_value, &owner},
        /* Level with its mark, it cannot be taken for another value of the scale. */
        {mark, directions, 1, BESIDE_MM, level_mm, writer->lines, suits_value, &owner},
        {mark, directions, all, BESIDE_MM, far_mm, writer->lines, suits_value, &owner},
        {mark, directions, all, 1.1, last_mm, NULL, suits_value, &owner}};
    const bool framed = chart->request.look->monochrome && !strchr(markup, '=');
    const double frame_mm = framed ? FRAME_MM : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(searches); i++) {
        PlaceSearch search = searches[i];
        owner.air_mm = answer && search.shun && !chart->style->adds_points ? FRAME_MM : frame_mm;
        owner.passes_label = i + 1 == G_N_ELEMENTS(searches);
        search.nearest_mm += owner.air_mm;
        search.furthest_mm += owner.air_mm;
        Box ink;
        if (!occupancy_try_near(chart->occupancy, block, &search, writer->colour, &ink))
            continue;
        const ValueBox ground = {box_grown(ink, MAX(frame_mm, GROUND_MM)), frame_mm > 0};
        g_array_append_val(writer->isopleth->values, ground);
        if (ground.framed)
            occupancy_add_box(chart->occupancy, ink = ground.box);
        add_leader(writer, mark, owner.outward, ink);
        return true;
    }
    return false;
}

static void write_answer(const Writer *writer, size_t index)
{
    const Chart *chart = writer->chart;
    const Model *model = chart->request.model;
    const Case *worked = writer->isopleth->worked;
    const Scale *scale = chart_find(chart, ROLE_RESULT, index);
    const Point mark = writer->isopleth->marks[scale->number];
    const double value = worked->results[index];
    if (isnan(mark.x) || !isfinite(value))
        return;
    const ValueOwner owner = owner_at(writer, scale, mark, value);
    g_autofree char *statement = result_markup(chart->request.theme, model, index, value);
    g_autofree char *number =
        result_value_markup(chart->request.theme, &model->results[index], value);
    /* With its name, it may cross to the other side of a double scale, or of a pivot. Between close
     * lines, there may be room for the number alone. */
    ValueOwner across = owner;
    across.one_side = false;
    across.named = true;
    if (!write_value(owner, statement, !worked->solved) &&
        !write_value(across, statement, !worked->solved))
        write_value(owner, number, !worked->solved);
}

static void write_answers(const Writer *writer)
{
    const Chart *chart = writer->chart;
    const Isopleth *isopleth = writer->isopleth;
    for (size_t i = 0; i < chart->request.model->n_results; i++)
        write_answer(writer, i);
    if (isopleth->scores) {
        const Scale *total = chart_find(chart, ROLE_TOTAL, 0);
        write_value(owner_at(writer, total, isopleth->marks[total->number], isopleth->total),
                    number_typeset_fixed(isopleth->total, 1, chart->request.theme->decimal).text,
                    false);
    }
}

static bool is_found(const Case *worked, const Scale *input)
{
    return worked->solved && worked->solved_input == input->index;
}

static char *input_markup(const Writer *writer, const Scale *scale)
{
    const Chart *chart = writer->chart;
    const Case *worked = writer->isopleth->worked;
    g_autofree char *value =
        input_value_markup(chart->request.theme, chart->request.model, worked, scale->index);
    if (is_found(worked, scale))
        return statement_markup(scale->variable, value);
    if (scale->variable->aside_unit)
        return markup_quantity(value, scale->variable);
    /* A level has its label already. */
    return scale_has_levels(scale) ? NULL : g_steal_pointer(&value);
}

static bool has_label_at(const Scale *scale, double value)
{
    for (size_t i = 0; i < scale->ticks->len; i++)
        if (scale_tick(scale, i)->label && scale_tick(scale, i)->mark.value == value)
            return true;
    return false;
}

static void write_input(const Writer *writer, const Scale *scale)
{
    const ChartRequest *request = &writer->chart->request;
    const Case *worked = writer->isopleth->worked;
    const double value = worked->values[scale->index];
    const bool found = is_found(worked, scale);
    g_autofree char *markup = input_markup(writer, scale);
    ValueOwner owner = owner_at(writer, scale, writer->isopleth->marks[scale->number], value);
    owner.labelled = request->look->monochrome && !found && has_label_at(scale, value);
    if (!markup || write_value(owner, markup, found) || owner.labelled ||
        !scale->variable->aside_unit)
        return;
    g_autofree char *bare =
        input_value_markup(request->theme, request->model, worked, scale->index);
    if (write_value(owner, bare, found))
        return;
    /* On the other side, it is in that side's unit. */
    g_autofree char *second = second_unit_markup(request->theme, scale->variable, value);
    owner.outward = point_scaled(owner.outward, -1);
    write_value(owner, second, found);
}

/* "28 → 64.7 pts", or the points alone. It keeps to its own row's lane, or else it would be taken
 * for a neighbour's. */
static void write_score(const Writer *writer, const TermScore *score)
{
    const Chart *chart = writer->chart;
    const Scale *row = score->row;
    const Case *worked = writer->isopleth->worked;
    const ValueOwner owner = owner_at(writer, row, score->at, worked->values[row->index]);
    const double reach_mm = BESIDE_MM + 0.4 * note_pt(chart) * MM_PER_PT;
    const Box all = box_grown(chart->frame, 0.35);
    occupancy_set_bounds(chart->occupancy,
                         (Box){all.left, MAX(MIN(row->lane.min, score->at.y - reach_mm), all.top),
                               all.right,
                               MIN(MAX(row->lane.max, score->at.y + reach_mm), all.bottom)});
    g_autofree char *given = input_markup(writer, row);
    g_autofree char *points = phrase_markup(
        "case.score", "points",
        number_typeset_fixed(score->points, 1, chart->request.theme->decimal).text, NULL);
    g_autofree char *both = given ? g_strconcat(given, "\u00a0→\u00a0", points, NULL) : NULL;
    if (!(both && write_value(owner, both, is_found(worked, row))) &&
        !write_value(owner, points, false))
        writer->chart->points_left_out = true;
    occupancy_set_bounds(chart->occupancy, all);
}

static void write_inputs(const Writer *writer)
{
    const Chart *chart = writer->chart;
    const Isopleth *isopleth = writer->isopleth;
    for (size_t i = 0; i < chart->scales->len && !isopleth->scores; i++)
        if (chart_scale(chart, i)->role == ROLE_INPUT)
            write_input(writer, chart_scale(chart, i));
    for (size_t i = 0; i < chart->request.model->n_terms && isopleth->scores; i++)
        write_score(writer, &isopleth->scores[i]);
}

/* On its line, as near the middle as is free, and away from other lines if it can be. */
static void number_step(const Writer *writer, const Stroke *stroke, size_t number)
{
    enum { PLACES = 60 };
    const Chart *chart = writer->chart;
    g_autoptr(Block) block = chart_text(chart, number_plain((double)number, 3).text,
                                        (TextStyle){.size_pt = note_pt(chart)});
    g_autoptr(Occupancy) others = occupancy_new(chart->frame);
    for (size_t i = 0; i < chart->isopleths->len; i++) {
        const GArray *strokes = ((const Isopleth *)chart->isopleths->pdata[i])->strokes;
        for (size_t k = 0; k < strokes->len; k++) {
            const Stroke *other = &g_array_index(strokes, Stroke, k);
            if (other != stroke)
                occupancy_add_line(others, other->from, other->to);
        }
    }
    const Point along = point_towards(stroke->from, stroke->to), across = {-along.y, along.x};
    const double offsets[] = {0, 0, 1, -1, 2.5, -2.5};
    for (size_t pass = 0; pass < G_N_ELEMENTS(offsets); pass++)
        for (int i = 0; i < PLACES; i++) {
            const int from_middle = i % 2 ? -(i + 1) / 2 : i / 2;
            const double t = 0.55 + 0.9 * from_middle / PLACES;
            const Point centre = point_moved(point_between(stroke->from, stroke->to, t), across,
                                             offsets[pass] * isopleth_ring_mm(chart));
            const Box box = box_grown(box_around(centre, centre), isopleth_ring_mm(chart) + 0.15);
            if (!occupancy_is_free(chart->occupancy, box) ||
                (pass == 0 && !occupancy_is_free(others, box)))
                continue;
            occupancy_put(chart->occupancy, block,
                          point_minus(centre, box_centre(block->metrics.ink)), writer->colour);
            occupancy_add_box(chart->occupancy, box);
            g_array_append_val(writer->isopleth->rings, centre);
            return;
        }
}

static void add_to_rooms(const Chart *chart, const Isopleth *isopleth, Occupancy *lines)
{
    for (size_t i = 0; i < isopleth->strokes->len; i++)
        occupancy_add_line(lines, g_array_index(isopleth->strokes, Stroke, i).from,
                           g_array_index(isopleth->strokes, Stroke, i).to);
    for (size_t i = 0; i < chart->scales->len; i++)
        if (!isnan(isopleth->marks[i].x))
            occupancy_add_box(
                chart->occupancy,
                box_grown(box_around(isopleth->marks[i], isopleth->marks[i]), 0.7 * DOT_MM));
}

/* A number hard by the end of a row would seem to have a minus. */
static void guard_row_ends(const Chart *chart)
{
    for (size_t i = 0; i < chart->scales->len; i++) {
        const Scale *row = chart_scale(chart, i);
        if (range_span(row->lane) == 0)
            continue;
        const Point first = scale_path_point(row, 0),
                    last = scale_path_point(row, row->path->len - 1);
        const Point end = first.x > last.x ? first : last;
        occupancy_add_line(chart->occupancy, end, (Point){end.x + 1, end.y});
    }
}

static Writer writer_for(Chart *chart, Occupancy *lines, size_t index)
{
    chart_begin_case(chart, index);
    return (Writer){chart, lines, chart->isopleths->pdata[index],
                    chart_case_pen(chart, index).colour};
}

void isopleths_annotate(Chart *chart)
{
    const size_t count = chart->isopleths->len;
    g_autoptr(Occupancy) lines = occupancy_new(box_grown(chart->frame, 1));
    if (count > 0)
        guard_row_ends(chart);
    for (size_t i = 0; i < count; i++)
        add_to_rooms(chart, chart->isopleths->pdata[i], lines);
    /* The answers matter most, so they choose first. */
    for (size_t i = 0; i < count; i++) {
        const Writer writer = writer_for(chart, lines, i);
        write_answers(&writer);
    }
    for (size_t i = 0; i < count; i++) {
        const Writer writer = writer_for(chart, lines, i);
        write_inputs(&writer);
    }
    for (size_t i = 0; i < (count > MOST_NUMBERED ? 1 : count) && chart_count_lines(chart) > 1;
         i++) {
        const Writer writer = writer_for(chart, lines, i);
        for (size_t step = 0; step < chart_count_lines(chart); step++)
            number_step(&writer, &g_array_index(writer.isopleth->strokes, Stroke, step), step + 1);
    }
}
