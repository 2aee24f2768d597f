#include "chart/rounded_result_scale.h"

#include "numeric/bisection.h"

/* A label that would stand further from its stretch's end has a tick of no length to belong to. */
#define MOST_SHIFT_MM 4.0
/* A longer stretch at an end of the scale is labelled in its middle too. */
#define LONG_STRETCH_MM 30.0

static double stretch_mm(const Scale *scale, Range stretch)
{
    return point_distance(scale_place(scale, stretch.min), scale_place(scale, stretch.max));
}

/* A value as its label has it. */
static double shown(double value)
{
    return number_round(value, number_round(value, 7) == number_round(value, 13) ? 7 : 4);
}

static double label_room_mm(const Scale *scale, const Theme *theme, double value)
{
    const double em = theme->label_pt * MM_PER_PT;
    const Numeral numeral =
        number_typeset(number_decimal(shown(value), -scale->exponent), 12, DECIMAL_POINT);
    return scale_is_row(scale) ? (0.55 * (double)g_utf8_strlen(numeral.text, -1) + 0.8) * em
                               : 1.15 * em;
}

/* The stretches from one end of the scale inward, in that order, for as long as they can be told
 * apart. Uneven steps cannot be counted, so of two together one must have room for its label. */
static GArray *stretches_from(const Scale *scale, const Theme *theme, bool from_max)
{
    const Variable *result = scale->variable;
    GArray *stretches = g_array_new(FALSE, FALSE, sizeof(ResultStep));
    double before_mm = INFINITY;
    for (double value = variable_hold(result, range_at(scale->range, from_max)); !isnan(value);) {
        const ResultStep step = variable_step(result, scale->range, value);
        const double mm = stretch_mm(scale, step.range);
        const bool crowded =
            result->rounding.size == 0 && mm + before_mm < 2 * label_room_mm(scale, theme, value);
        value = from_max ? step.before : step.after;
        if (stretches->len > 0 && !isnan(value) && (mm < LEAST_TICK_PITCH_MM || crowded))
            return stretches->len > 2 ? stretches : g_array_set_size(stretches, 0);
        before_mm = stretches->len > 0 ? mm : INFINITY;
        g_array_append_val(stretches, step);
    }
    return stretches;
}

/* Its number, counted in steps from zero. A floor or a cap may lie between two. */
static double count_of(const Scale *scale, const ResultStep *step)
{
    const Rounding rounding = scale->variable->rounding;
    const double count = (step->value - remainder(rounding.offset, rounding.size)) / rounding.size;
    return isnan(step->after) ? ceil(count - 1e-6) : floor(count + 1e-6);
}

/* Even steps that are too short for a label each have one at every 2nd, 5th or 10th. */
static bool has_label(const Scale *scale, const Theme *theme, const ResultStep *step)
{
    const double needed = label_room_mm(scale, theme, step->value) / stretch_mm(scale, step->range);
    const double every = needed <= 1    ? 1
                         : needed <= 2  ? 2
                         : needed <= 5  ? 5
                         : needed <= 10 ? 10
                                        : 20;
    return scale->variable->rounding.size == 0 || isnan(step->before) || isnan(step->after) ||
           fmod(count_of(scale, step), every) == 0;
}

/* It faces as the nearest of the smooth ticks does. */
static Tick tick_at(const Scale *scale, const ResultStep *step, double unrounded)
{
    size_t below;
    scale_locate(scale->unrounded, unrounded, &below);
    const Point at = scale_place(scale, unrounded),
                outward = scale_tick(scale->unrounded, below)->outward;
    const double value = number_round(step->value, 14);
    return (Tick){.mark = {value, at, TICK_MINOR,
                           .decimals = MAX(number_decimals(shown(value)), -scale->exponent)},
                  .outward = outward,
                  .end = point_moved(at, outward, MAJOR_TICK_MM),
                  .on_step = true};
}

/* What a reading is judged by must turn each corner of the smooth value. */
static void add_corner(Scale *smooth, double value)
{
    size_t below;
    scale_locate(smooth, value, &below);
    Tick corner = *scale_tick(smooth, below);
    if (!(corner.mark.value < value && value < scale_tick(smooth, below + 1)->mark.value))
        return;
    corner.mark.value = value;
    corner.mark.at = scale_place(smooth, value);
    corner.on_step = true;
    g_array_insert_val(smooth->ticks, (guint)below + 1, corner);
}

/* Draws out a stretch at an end of the scale, if its ticks would all but touch. */
static void lengthen(Scale *scale, Tick *outer, Point inner)
{
    const Point at = outer->mark.at;
    const double lack_mm = LEAST_TICK_PITCH_MM - point_distance(at, inner);
    if (lack_mm <= 0 || lack_mm == LEAST_TICK_PITCH_MM)
        return;
    outer->mark.at = point_moved(at, point_towards(inner, at), lack_mm);
    outer->end = point_moved(outer->end, point_towards(inner, at), lack_mm);
    for (size_t i = 0; i < scale->path->len; i += scale->path->len - 1)
        if (point_distance(scale_path_point(scale, i), at) < 1e-6)
            g_array_index(scale->path, Point, i) = outer->mark.at;
}

static void add_stretch(Scale *scale, const Theme *theme, const ResultStep *step, bool heavy)
{
    enum { CHORDS = 8 };
    Tick ticks[] = {tick_at(scale, step, step->range.min), tick_at(scale, step, step->range.max)};
    const Point along = point_towards(ticks[0].mark.at, ticks[1].mark.at);
    const double half_mm = stretch_mm(scale, step->range) / 2;
    GArray *path = g_array_new(FALSE, FALSE, sizeof(Point));
    double middle = step->range.min;
    for (Bisection half = bisection_between(middle, step->range.max, 20); bisection_next(&half);)
        bisection_keep(&half,
                       stretch_mm(scale, (Range){step->range.min, middle = half.middle}) < half_mm);
    for (int i = 0; i <= CHORDS && heavy; i += scale->straight ? CHORDS : 1) {
        const Point at = scale_place(scale, range_at(step->range, (double)i / CHORDS));
        g_array_append_val(path, at);
    }
    g_ptr_array_add(scale->held, path);

    /* The label of the first or the last belongs to the end of the scale. */
    const bool at_end = isnan(step->before) || isnan(step->after), is_last = isnan(step->after);
    add_corner(scale->unrounded, step->range.max);
    if (at_end) {
        lengthen(scale, &ticks[is_last], ticks[!is_last].mark.at);
        ticks[is_last].held =
            variable_holds_end(scale->variable, is_last) && half_mm > MOST_SHIFT_MM;
    }
    const TickRank rank = has_label(scale, theme, step) ? TICK_MAJOR : TICK_MINOR;
    for (size_t i = 0; i < 2 && rank == TICK_MINOR; i++)
        ticks[i].end = point_between(ticks[i].mark.at, ticks[i].end, 0.55);
    if (at_end || half_mm <= MOST_SHIFT_MM) {
        ticks[is_last].mark.rank = rank;
        if (half_mm > 0)
            ticks[is_last].shift =
                point_moved((Point){0, 0}, along, MIN(half_mm, MOST_SHIFT_MM) * (is_last ? -1 : 1));
    }
    g_array_append_val(scale->ticks, ticks[0]);
    if (half_mm > (at_end ? LONG_STRETCH_MM / 2 : MOST_SHIFT_MM)) {
        Tick centre = tick_at(scale, step, middle);
        centre.mark.rank = rank;
        centre.shift = point_minus(centre.end, centre.mark.at);
        centre.end = centre.mark.at;
        g_array_append_val(scale->ticks, centre);
    }
    g_array_append_val(scale->ticks, ticks[1]);
}

/* Those that stand clear of the stretches on either side. An end has the value that it gives. */
static void add_smooth_ticks(Scale *scale, Range fine)
{
    const GArray *smooth = scale->unrounded->ticks;
    for (size_t i = 0; i < smooth->len; i++) {
        Tick tick = g_array_index(smooth, Tick, i);
        const double value = tick.mark.value;
        const bool at_end = i == 0 || i + 1 == smooth->len;
        bool clear = range_holds(fine, value) && !tick.on_step;
        for (int side = 0; side < 2; side++)
            clear &= range_at(fine, side) == range_at(scale->range, side) ||
                     stretch_mm(scale, (Range){value, range_at(fine, side)}) > LEAST_TICK_PITCH_MM;
        if (at_end && scale->variable->rounding.size > 0 && smooth->len > 2)
            tick.mark.value = variable_hold(scale->variable, value);
        if (clear)
            g_array_append_val(scale->ticks, tick);
    }
}

void result_steps_graduate(Scale *scale, const Theme *theme)
{
    g_autoptr(GArray) low = stretches_from(scale, theme, false);
    const bool all = low->len > 0 && isnan(g_array_index(low, ResultStep, low->len - 1).after);
    g_autoptr(GArray) high =
        all ? g_array_new(FALSE, FALSE, sizeof(ResultStep)) : stretches_from(scale, theme, true);
    scale->unrounded = g_memdup2(scale, sizeof *scale);
    scale->unrounded->ticks = g_array_copy(scale->ticks);
    g_array_set_size(scale->ticks, 0);
    Range fine = scale->range;
    if (low->len > 0)
        fine.min = g_array_index(low, ResultStep, low->len - 1).range.max;
    if (high->len > 0)
        fine.max = g_array_index(high, ResultStep, high->len - 1).range.min;
    /* The stretch of a floor or a cap is now one among the others. */
    for (guint i = scale->held->len; i-- > 0;) {
        const bool at_max = i > 0 || !scale_tick(scale->unrounded, 0)->held;
        if (all || (at_max ? high : low)->len > 0)
            g_ptr_array_remove_index(scale->held, i);
    }
    for (size_t i = 0; i <= low->len + high->len; i++) {
        const ResultStep *step = i < low->len ? &g_array_index(low, ResultStep, i)
                                 : i > low->len
                                     ? &g_array_index(high, ResultStep, low->len + high->len - i)
                                     : NULL;
        if (step)
            add_stretch(scale, theme, step,
                        fmod(scale->variable->rounding.size > 0 ? count_of(scale, step) : (double)i,
                             2) == 0);
        else if (!all)
            add_smooth_ticks(scale, fine);
    }
}
