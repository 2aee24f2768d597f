/* Gives a scale its ticks, branch by branch, and the path that is drawn through them. */
#include "chart/flat_stretches.h"
#include "chart/rounded_result_scale.h"
#include "numeric/sort.h"

/* A curve is drawn as chords that stray no further from it. */
#define PATH_TOLERANCE_MM 0.003
/* A pitch that changes by this factor at one value makes a corner. */
#define CORNER_CHANGE 3.0

/* A shorter piece between jumps has one place, and a shorter held stretch no tick at its end. */
#define LEAST_STRETCH_MM 0.08

static const double tick_lengths_mm[] = {
    [TICK_MAJOR] = MAJOR_TICK_MM, [TICK_MEDIUM] = 1.45, [TICK_MINOR] = 0.9};

/* The unit vector to one side of the curve, looking towards higher values. */
static Point normal_at(const Scale *scale, Range branch, double value)
{
    const double step = 1e-5 * range_span(branch);
    const Point along =
        point_towards(scale_place(scale, CLAMP(value - step, branch.min, branch.max)),
                      scale_place(scale, CLAMP(value + step, branch.min, branch.max)));
    return (Point){along.y, -along.x};
}

static void add_tick(Scale *scale, Graduation mark, Point outward)
{
    const Tick tick = {.mark = mark,
                       .outward = outward,
                       .end = point_moved(mark.at, outward, tick_lengths_mm[mark.rank])};
    g_array_append_val(scale->ticks, tick);
}

/* The side of a curved branch that its ticks take, as the sign of its normal. */
static double side_of(const Scale *scale, Range branch, const GArray *marks, Point outward)
{
    double side = 0;
    for (size_t i = 1; i < marks->len; i++) {
        const Point along = point_minus(g_array_index(marks, Graduation, i).at,
                                        g_array_index(marks, Graduation, i - 1).at);
        side += point_dot((Point){along.y, -along.x}, outward);
    }
    if (side == 0)
        side = point_dot(normal_at(scale, branch, range_at(branch, 0.5)), outward);
    return side < 0 ? -1 : 1;
}

/* The first value within a stretch at which the pitch of the scale changes abruptly, as at the foot
 * of a narrow peak; or else its end. The ticks on either side cannot be counted across it. */
static double next_corner(const Scale *scale, Range stretch)
{
    const GArray *breaks = scale->variable ? scale->variable->breaks : NULL;
    for (size_t i = 0; breaks && i < breaks->len; i++) {
        const double at = scale_round_in_place(scale, g_array_index(breaks, double, i));
        const double step = 1e-3 * MIN(at - stretch.min, stretch.max - at);
        if (step <= 0 || (scale->least_step > 0 && at != round(at)))
            continue;
        const Point place = scale_place(scale, at);
        const double change = point_distance(place, scale_place(scale, at + step)) /
                              point_distance(place, scale_place(scale, at - step));
        if (MAX(change, 1 / change) > CORNER_CHANGE &&
            MIN(point_distance(place, scale_place(scale, stretch.min)),
                point_distance(place, scale_place(scale, stretch.max))) > 2 * LEAST_TICK_PITCH_MM)
            return at;
    }
    return stretch.max;
}

static GArray *graduations_of(const Scale *scale, Range branch, const Theme *theme)
{
    TickRequest request = {.x = scale->x,
                           .y = scale->y,
                           .label_pt = theme->label_pt,
                           .exponent = scale->exponent,
                           .tolerance_mm = scale->tolerance_mm,
                           .least_step = scale->least_step};
    const GArray *by_hand = scale->variable ? scale->variable->ticks : NULL;
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(Graduation));
    g_autoptr(GArray) ends = flat_stretches_split(scale, branch);
    for (size_t i = 0; i < ends->len; i += 2) {
        const double *end = &g_array_index(ends, double, i);
        request.range = (Range){end[0], end[i + 1 < ends->len]};
        if (range_span(request.range) <= 0) {
            const Graduation only = {.value = *end,
                                     .at = scale_place(scale, *end),
                                     .decimals = graduation_decimals(*end, range_span(branch))};
            g_array_append_val(marks, only);
            continue;
        }
        const Range moving = request.range;
        for (guint skip = 0; skip == 0 || request.range.max < moving.max; skip = 1) {
            const double from = skip ? request.range.max : moving.min;
            request.range = (Range){from, next_corner(scale, (Range){from, moving.max})};
            g_autoptr(GArray) part =
                by_hand ? ticks_from_values(&request, by_hand) : ticks_graduate(&request);
            g_array_append_vals(marks, &g_array_index(part, Graduation, skip), part->len - skip);
        }
    }
    return marks;
}

/* The marks of the values that one piece has in a branch. They are counted from the limit itself,
 * also where that belongs to the other side of the jump. */
static GArray *graduations_of_piece(const Scale *scale, Range values, Range closed,
                                    const Theme *theme)
{
    if (scale->jumps->len == 0)
        return graduations_of(scale, values, theme);
    Scale piece = *scale;
    const bool tiny = point_distance(scale_place(scale, values.min),
                                     scale_place(scale, values.max)) < LEAST_STRETCH_MM;
    const Range moving = tiny ? (Range){range_at(values, 0.5), range_at(values, 0.5)} : values;
    g_autoptr(Function) x = function_within(scale->x, moving);
    g_autoptr(Function) y = function_within(scale->y, moving);
    piece.x = x, piece.y = y;
    if (!tiny)
        return graduations_of(&piece, closed, theme);
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(Graduation));
    for (int end = 0; end <= (closed.min < closed.max); end++) {
        const double value = range_at(closed, end);
        const Graduation mark = {
            .value = value,
            .at = scale_place(&piece, value),
            .decimals = graduation_decimals(
                value, closed.min < closed.max ? range_span(closed) : range_span(scale->range))};
        g_array_append_val(marks, mark);
    }
    return marks;
}

/* The values that have ticks of their own: all but those held to a floor or a cap. */
static Range live_values(const Scale *scale)
{
    const Range range = scale->range;
    const Variable *variable = scale->variable;
    if (!variable)
        return range;
    const Range live = {variable_clamp(variable, range.min), variable_clamp(variable, range.max)};
    return variable->rounding.function && !(live.min < live.max) ? range : live;
}

static void mark_limit(Tick *tick, const Jump *jump, bool before)
{
    tick->at_jump = true;
    tick->before_gap = before;
    tick->mark.decimals = MIN(tick->mark.decimals, number_decimals(jump->limit));
    tick->mark.value = before ? jump->below : jump->above;
    tick->past_limit = sort_order(tick->mark.value, jump->limit);
}

static void graduate_part(Scale *scale, size_t branch, size_t piece, const Theme *theme)
{
    const Range whole = jumps_piece(scale->jumps, live_values(scale), piece);
    const Range range = range_shared(scale_branch(scale, branch), whole);
    if (range.min > range.max)
        return;
    const Jump *jumps = &g_array_index(scale->jumps, Jump, 0);
    const Jump *first = piece > 0 && range.min == whole.min ? &jumps[piece - 1] : NULL;
    const Jump *last = piece < scale->jumps->len && range.max == whole.max ? &jumps[piece] : NULL;
    const Range closed = {first ? first->limit : range.min, last ? last->limit : range.max};
    g_autoptr(GArray) marks = graduations_of_piece(scale, range, closed, theme);
    const bool opposite = scale->stacked ? branch > 0 : branch % 2 == 1;
    const Point outward = point_moved((Point){0, 0}, scale->outward, opposite ? -1 : 1);
    const double side = scale->straight ? 0 : side_of(scale, range, marks, outward);
    const double middle_x = (scale_place(scale, range.min).x + scale_place(scale, range.max).x) / 2;
    /* The turn before this branch already has its tick. */
    for (size_t i = branch > 0 && !first; i < marks->len; i++) {
        const Graduation mark = g_array_index(marks, Graduation, i);
        const bool at_turn = i + 1 == marks->len && branch < scale->turns->len && !last;
        Point normal = outward;
        if (at_turn && scale->stacked) {
            const double before = scale_place(scale, range.min).x;
            normal = (Point){mark.at.x < before ? -1 : 1, 0};
        } else if (!scale->straight) {
            normal = point_moved((Point){0, 0}, normal_at(scale, range, mark.value), side);
        }
        /* On the nose at the end of a middle branch, the outside is the other side. */
        if (scale->stacked && branch > 0 && branch < scale->turns->len && !at_turn &&
            scale->jumps->len == 0 && normal.x * (mark.at.x - middle_x) < -1e-3)
            normal = (Point){-normal.x, -normal.y};
        add_tick(scale, mark, isfinite(normal.x) ? normal : outward);
        Tick *tick = scale_tick(scale, scale->ticks->len - 1);
        tick->at_turn = at_turn;
        if (first && i == 0)
            mark_limit(tick, first, false);
        if (last && i + 1 == marks->len)
            mark_limit(tick, last, true);
    }
}

/* Adds the points after the start of a stretch. */
static void trace(const Scale *scale, GArray *path, Range stretch, int depth)
{
    const Point a = scale_place(scale, stretch.min), b = scale_place(scale, stretch.max);
    const double middle = range_at(stretch, 0.5);
    const double bulge =
        point_cross(point_towards(a, b), point_minus(scale_place(scale, middle), a));
    if (depth < 6 && fabs(bulge) > PATH_TOLERANCE_MM) {
        trace(scale, path, (Range){stretch.min, middle}, depth + 1);
        trace(scale, path, (Range){middle, stretch.max}, depth + 1);
    } else if (point_distance(g_array_index(path, Point, path->len - 1), b) > 1e-6) {
        g_array_append_val(path, b);
    }
}

/* A new path through the ticks from `first` to `last`. It crosses a gap in a straight line. */
static GArray *trace_ticks(const Scale *scale, size_t first, size_t last)
{
    GArray *path = g_array_new(FALSE, FALSE, sizeof(Point));
    g_array_append_val(path, scale_tick(scale, first)->mark.at);
    for (const Tick *tick = scale_tick(scale, first); tick < scale_tick(scale, last); tick++)
        if (tick->before_gap)
            g_array_append_val(path, tick[1].mark.at);
        else
            trace(scale, path, (Range){tick->mark.value, tick[1].mark.value}, 0);
    return path;
}

static void trace_pieces(Scale *scale)
{
    for (size_t first = 0, i = 0; scale->jumps->len > 0 && i < scale->ticks->len; i++)
        if (scale_tick(scale, i)->before_gap || i + 1 == scale->ticks->len) {
            g_ptr_array_add(scale->pieces, trace_ticks(scale, first, i));
            first = i + 1;
        }
}

/* Adds the tick at the far end of a held stretch. For now it has its uncapped value. */
static void add_held_end(Scale *scale, bool at_max)
{
    const Tick *inner = scale_tick(scale, at_max ? scale->ticks->len - 1 : 0);
    Graduation mark = inner->mark;
    mark.value = range_at(scale->range, at_max);
    mark.at = scale_place(scale, mark.value);
    if (mark.value == range_at(live_values(scale), at_max) ||
        point_distance(mark.at, inner->mark.at) < LEAST_STRETCH_MM)
        return;
    Point outward = scale->straight ? inner->outward : normal_at(scale, scale->range, mark.value);
    if (point_dot(normal_at(scale, scale->range, inner->mark.value), inner->outward) < 0 &&
        !scale->straight)
        outward = (Point){-outward.x, -outward.y};
    const Tick tick = {.mark = mark,
                       .outward = outward,
                       .end = point_moved(mark.at, outward, MAJOR_TICK_MM),
                       .held = true};
    const guint place = at_max ? scale->ticks->len : 0;
    g_array_insert_val(scale->ticks, place, tick);
    g_ptr_array_add(scale->held, trace_ticks(scale, place - at_max, place + !at_max));
}

static void trace_curve(Scale *scale)
{
    enum { PIVOT_PIECES = 32 };
    const Point start = scale_place(scale, scale->range.min);
    g_autoptr(GArray) ticked =
        scale->ticks->len ? trace_ticks(scale, 0, scale->ticks->len - 1) : NULL;
    g_array_append_vals(scale->path, ticked ? (const Point *)ticked->data : &start,
                        ticked ? ticked->len : 1);
    for (int i = 0; i < PIVOT_PIECES && !scale->graduated; i++)
        trace(scale, scale->path,
              (Range){function_probe(scale->range, (double)i / PIVOT_PIECES),
                      function_probe(scale->range, (i + 1.0) / PIVOT_PIECES)},
              0);
    if (scale->path->len == 1)
        g_array_append_val(scale->path, start);
}

/* Levels off a straight line are free points, joined from the top down. */
static void trace_levels(Scale *scale)
{
    for (size_t i = 0; i < scale->ticks->len; i++)
        g_array_append_val(scale->path, scale_tick(scale, i)->mark.at);
    ARRAY_SORT_BY(Point, y, scale->path);
}

/* A straight scale runs between its two outermost places, which need not be its ends. */
static void trace_line(Scale *scale)
{
    Point ends[] = {scale_place(scale, scale->range.min), scale_place(scale, scale->range.max)};
    for (size_t i = 0; i < scale->ticks->len; i++) {
        const Point at = scale_tick(scale, i)->mark.at;
        const double to_first = point_distance(at, ends[0]), to_last = point_distance(at, ends[1]);
        if (MAX(to_first, to_last) > point_distance(ends[0], ends[1]))
            ends[to_first > to_last] = at;
    }
    g_array_append_vals(scale->path, ends, 2);
}

void scale_graduate(Scale *scale, const Theme *theme)
{
    if (scale->path->len > 0 || scale->curves)
        return;
    if (scale_has_levels(scale)) {
        for (size_t i = 0; i < scale->variable->n_levels; i++)
            add_tick(scale, (Graduation){.value = (double)i, .at = scale_place(scale, (double)i)},
                     point_towards((Point){0, 0}, scale->outward));
    } else if (scale->graduated) {
        scale_drop_turns(scale, LEAST_TICK_PITCH_MM);
        for (size_t branch = 0; branch <= scale->turns->len; branch++)
            for (size_t piece = 0; piece <= scale->jumps->len; piece++)
                graduate_part(scale, branch, piece, theme);
        add_held_end(scale, false);
        add_held_end(scale, true);
        trace_pieces(scale);
    }
    if (scale->straight)
        trace_line(scale);
    else if (scale_has_levels(scale))
        trace_levels(scale);
    else
        trace_curve(scale);
    for (size_t i = 0; i < scale->ticks->len; i++)
        if (scale_tick(scale, i)->held)
            scale_tick(scale, i)->mark.value = range_at(live_values(scale), i > 0);
    if (scale->variable && scale->variable->rounding.function && scale->ticks->len > 1)
        result_steps_graduate(scale, theme);
}

Point scale_behind(const Scale *scale, double value, double depth_mm)
{
    Point outward = scale->outward;
    if (scale->ticks->len > 1) {
        size_t below = 0;
        scale_locate(scale, value, &below);
        outward = scale_tick(scale, below + scale_tick(scale, below)->at_turn)->outward;
    }
    return point_moved(scale_place(scale, value), outward, -depth_mm);
}
