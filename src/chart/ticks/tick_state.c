#include "chart/ticks/tick_state.h"

#define TICK_PITCH_MM 0.9
#define TOLERANCE_MM 0.02
/* On an even scale, ten ticks fit between labels. An uneven one needs its labels closer. */
#define EVEN_LABEL_PITCH_MM 9.0
#define UNEVEN_LABEL_PITCH_MM 5.0
/* The size of a label in ems: a digit's width, and a line with some air. */
#define DIGIT_EM 0.58
#define LINE_EM 1.35

TickEngine engine_start(const TickRequest *request)
{
    TickEngine engine = {*request, false, g_array_new(FALSE, FALSE, sizeof(Graduation))};
    TickRequest *own = &engine.request;
    Range lengths = RANGE_EMPTY;
    double total_mm = 0;
    for (int i = 0; i < 8; i++) {
        const double mm =
            point_distance(engine_place(&engine, range_at(own->range, i / 8.0)),
                           engine_place(&engine, range_at(own->range, (i + 1) / 8.0)));
        lengths = range_including(lengths, mm);
        total_mm += mm;
    }
    const double chord_mm = point_distance(engine_place(&engine, own->range.min),
                                           engine_place(&engine, own->range.max));
    engine.even = range_span(lengths) < 1e-4 && total_mm - chord_mm < 1e-6;
    if (own->label_pitch_mm == 0)
        own->label_pitch_mm =
            MIN(lengths.max > 2 * lengths.min ? UNEVEN_LABEL_PITCH_MM : EVEN_LABEL_PITCH_MM,
                total_mm / 6);
    if (own->tick_pitch_mm == 0)
        own->tick_pitch_mm = TICK_PITCH_MM;
    if (own->tolerance_mm == 0)
        own->tolerance_mm = TOLERANCE_MM;
    engine_add(&engine, own->range.min, TICK_MAJOR);
    return engine;
}

Point engine_place(const TickEngine *engine, double value)
{
    return (Point){function_of(engine->request.x, value), function_of(engine->request.y, value)};
}

Range engine_visible(const TickEngine *engine, Range stretch)
{
    const Range range = engine->request.range;
    return (Range){MAX(stretch.min, range.min), MIN(stretch.max, range.max)};
}

bool engine_shows(const TickEngine *engine, Range stretch)
{
    return range_span(engine_visible(engine, stretch)) > 1e-9 * range_span(stretch);
}

double engine_length_mm(const TickEngine *engine, Range stretch)
{
    if (!engine_shows(engine, stretch))
        return INFINITY;
    const Range seen = engine_visible(engine, stretch);
    return point_distance(engine_place(engine, seen.min), engine_place(engine, seen.max)) *
           range_span(stretch) / range_span(seen);
}

double engine_telling_length_mm(const TickEngine *engine, Range part, Range whole)
{
    const double seen = range_span(engine_visible(engine, part));
    const bool sliver =
        seen < 0.9 * range_span(part) && seen < 0.5 * range_span(engine_visible(engine, whole));
    return sliver && !engine->even ? INFINITY : engine_length_mm(engine, part);
}

double engine_error_mm(const TickEngine *engine, Range stretch)
{
    if (range_span(stretch) <= engine->request.least_step)
        return 0; /* no value lies between */
    if (engine->even || !engine_shows(engine, stretch))
        return 0;
    const Range seen = engine_visible(engine, stretch);
    const Point a = engine_place(engine, seen.min), b = engine_place(engine, seen.max);
    double worst = 0;
    for (int quarter = 1; quarter < 4; quarter++) {
        const double t = quarter / 4.0;
        worst = MAX(
            worst, point_distance(engine_place(engine, range_at(seen, t)), point_between(a, b, t)));
    }
    return worst;
}

static double label_width_mm(const TickEngine *engine, double value, double step)
{
    const int shift = engine->request.exponent;
    const int decimals = number_decimals(step) + shift;
    const int whole = MAX(number_exponent(value) - shift + 1, 1);
    const double signs = (value < 0 ? 1.3 : 0) + (decimals > 0 || whole > 4 ? 0.5 : 0);
    /* Very large and very small numbers take a power of ten instead. */
    const double digits = MIN(whole + MAX(decimals, 0), number_exponent(value / step) + 6);
    return (digits + signs) * DIGIT_EM * engine->request.label_pt * MM_PER_PT;
}

double engine_label_room_mm(const TickEngine *engine, Range stretch, double step)
{
    /* An even scale goes by its widest label, so that its step is the same throughout. */
    const Range seen = engine_visible(engine, stretch),
                ends = engine->even ? engine->request.range : seen;
    const double em = engine->request.label_pt * MM_PER_PT;
    const double width =
        MAX(label_width_mm(engine, ends.min, step), label_width_mm(engine, ends.max, step)) +
        0.85 * em;
    const Point along =
        point_towards(engine_place(engine, seen.min), engine_place(engine, seen.max));
    return fmax(fmin(width / fabs(along.x), LINE_EM * em / fabs(along.y)),
                engine->request.label_pitch_mm);
}

void engine_add(const TickEngine *engine, double value, TickRank rank)
{
    const Graduation tick = {.value = value, .at = engine_place(engine, value), .rank = rank};
    g_array_append_val(engine->ticks, tick);
}

void engine_add_inside(const TickEngine *engine, double value, TickRank rank)
{
    if (engine->request.range.min < value && value < engine->request.range.max)
        engine_add(engine, value, rank);
}
