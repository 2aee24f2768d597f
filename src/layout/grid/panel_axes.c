#include "layout/grid/panel_axes.h"

#include "numeric/javascript_writer.h"

#define STEP_GAP_MM 3.0

/* As a share of the track. */
static double gap_of(const Track *track)
{
    return STEP_GAP_MM / fabs(range_span(track->mm));
}

static double share_left(const Track *track)
{
    return 1 - (double)track->steps.count * gap_of(track);
}

/* The place of the middle of a step's gap. */
static double step_place(const Track *track, size_t step)
{
    return share_left(track) * grid_axis_place(track->axis, track->steps.at[step].limit) +
           ((double)step + 0.5) * gap_of(track);
}

double track_value(const Track *track, double place)
{
    if (track->value)
        return function_of(track->value, place);
    const AxisSteps *steps = &track->steps;
    size_t passed = 0;
    while (passed < steps->count && place > step_place(track, passed))
        passed++;
    const double value =
        grid_axis_value(track->axis, (place - (double)passed * gap_of(track)) / share_left(track));
    return CLAMP(value, passed > 0 ? steps->at[passed - 1].above : -INFINITY,
                 passed < steps->count ? steps->at[passed].below : INFINITY);
}

double track_mm(const Track *track, double value)
{
    value = track->held ? variable_hold(track->held, value) : value;
    double place = track->value ? function_solve(track->value, value, TRACK_PLACES)
                                : share_left(track) * grid_axis_place(track->axis, value);
    for (const Jump *step = track->steps.at; step < track->steps.at + track->steps.count; step++)
        place += (step->limit == step->below ? value > step->limit : value >= step->limit) *
                 gap_of(track);
    return track->mm.min + place * range_span(track->mm);
}

void track_value_script(const void *data, Script *script)
{
    const Track *track = data;
    if (track->value) {
        script_write(script, "%f(x)", track->value);
        return;
    }
    const AxisSteps *steps = &track->steps;
    for (size_t passed = 0; passed <= steps->count; passed++) {
        if (passed < steps->count)
            script_write(script, "x[0]<=%n?", step_place(track, passed));
        script_write(script, "clamp(axisValue((x[0]-%n)/%n,%n,%n,%n),%n,%n)%s",
                     (double)passed * gap_of(track), share_left(track), track->axis.range.min,
                     track->axis.range.max, track->axis.bend,
                     passed > 0 ? steps->at[passed - 1].above : -INFINITY,
                     passed < steps->count ? steps->at[passed].below : INFINITY,
                     passed < steps->count ? ":" : "");
    }
}

void track_mm_script(const void *data, Script *script)
{
    const Track *track = data;
    const Range all = {-INFINITY, INFINITY};
    const Range held = track->held ? variable_hold_range(track->held, all) : all;
    script_write(script, "{const v=clamp(x[0],%n,%n);return %n+%n*(", held.min, held.max,
                 track->mm.min, range_span(track->mm));
    if (track->value)
        script_write(script, "solve(p=>%f([p])-v,%n,%n)", track->value, TRACK_PLACES.min,
                     TRACK_PLACES.max);
    else
        script_write(script, "%n*axisPlace(v,%n,%n,%n)", share_left(track), track->axis.range.min,
                     track->axis.range.max, track->axis.bend);
    for (const Jump *step = track->steps.at; step < track->steps.at + track->steps.count; step++)
        script_write(script, "+(v%s%n)*%n", step->limit == step->below ? ">" : ">=", step->limit,
                     gap_of(track));
    script_write(script, ")}");
}

bool track_has_gap_at(const Track *track, double mm)
{
    for (size_t i = 0; i < track->steps.count; i++)
        if (fabs(mm - range_at(track->mm, step_place(track, i))) < STEP_GAP_MM / 4)
            return true;
    return false;
}
