/* The part of model_apply_spec.h that settles the ranges of inputs and results. */
#include "model/model_apply_spec.h"
#include "numeric/roots.h"

#include <math.h>

#define MOST_ROUNDING 0.02 /* of the span */
/* Of an end's own size, towards zero, so that a logarithm of it is not stretched. */
#define MOST_SHRINKING 0.25

enum { LINK_PROBES = 64, ROUNDING_STEPS = 45 };

/* Whether a result's scale can be drawn on from `end` to `further`, and grow by at most `share`. */
static bool link_reaches(const Result *result, Range range, double end, double further,
                         double share)
{
    if (!result || !result->to_sum)
        return fabs(further - end) <= share * range_span(range);
    const double span =
        fabs(function_of(result->to_sum, range.max) - function_of(result->to_sum, range.min));
    const double sum = function_of(result->to_sum, further);
    return fabs(sum - function_of(result->to_sum, end)) <= share * span &&
           fabs(function_of(result->of_sum, sum) - further) <= 1e-9 * range_span(range);
}

/* Whether an end of `range` may be moved out to `further`. `result` may be NULL. */
static bool may_move(const Result *result, Range range, double end, double further)
{
    return fabs(further - end) <= MOST_ROUNDING * range_span(range) &&
           (end == further || (end * further > 0 && further / end >= 1 - MOST_SHRINKING)) &&
           link_reaches(result, range, end, further, 2 * MOST_ROUNDING);
}

/* `side` is -1 for the lower end and 1 for the upper. */
static double round_end(const Result *result, Range range, double side)
{
    const double end = side < 0 ? range.min : range.max;
    if (!isfinite(range_span(range)) || !(range_span(range) > 0))
        return end;
    /* An end that only rounding keeps from zero is zero. */
    if (result && link_reaches(result, range, end, 0, 1e-13))
        return 0;
    double step = number_step_below(MAX(fabs(end), G_MINDOUBLE * 1e30));
    for (int i = 0; i < ROUNDING_STEPS; i++) {
        const double count = side * end / step;
        const double rounded = number_multiple(side * ceil(count - 1e-13 * fabs(count)), step);
        if (may_move(result, range, end, rounded))
            return rounded;
        step = number_step_below(0.9 * step);
    }
    return end;
}

Range range_round_outward(Range range)
{
    const Range rounded = {round_end(NULL, range, -1), round_end(NULL, range, 1)};
    return (Range){MIN(rounded.min, range.min), MAX(rounded.max, range.max)};
}

static Range given_or(const SpecVariable *spec, Range otherwise)
{
    return (Range){spec && !isnan(spec->min) ? spec->min : otherwise.min,
                   spec && !isnan(spec->max) ? spec->max : otherwise.max};
}

bool variable_set_range(Variable *variable, const SpecVariable *spec, Range seen, GError **error)
{
    if (variable_is_discrete(variable)) {
        variable->range = (Range){0, (double)variable->n_levels - 1};
        return true;
    }
    variable->integer |= spec && spec->integer == INTEGER_YES;
    Range range = given_or(spec, seen);
    range = given_or(spec, variable->integer ? (Range){floor(range.min), ceil(range.max)}
                                             : range_round_outward(range));
    variable->range = range;
    if (range.min < range.max && isfinite(range_span(range)))
        return true;
    return FAIL(error, ERROR_INPUT,
                "%s%s'%s' would run from %s to %s; give it a min and a greater max",
                spec ? spec->place : "", spec ? ": " : "", variable->name,
                number_plain(range.min, 10).text, number_plain(range.max, 10).text);
}

/* The result where the link ends, between the sums `inside` and `outside`; or an infinity, if it
 * runs away there. */
static double result_at_edge(const Function *of_sum, double inside, double outside)
{
    const double edge = function_edge(of_sum, inside, outside), step = inside - outside;
    const double last = function_of(of_sum, edge);
    const double near = function_of(of_sum, edge + 1e-9 * step);
    const double further = function_of(of_sum, edge + 1e-6 * step);
    if (fabs(last - near) > fabs(near - further) && fabs(last - near) > 1e-6 * fabs(last))
        return copysign(INFINITY, last - near);
    return last;
}

/* The results of those sums at which the link holds. */
static Range reach_of(const Function *of_sum, Range sums)
{
    if (!of_sum)
        return sums;
    Range reach = RANGE_EMPTY;
    double before = NAN;
    for (size_t i = 0; i <= LINK_PROBES; i++) {
        const double sum = range_at(sums, (double)i / LINK_PROBES);
        const double value = function_of(of_sum, sum), last = sum - range_span(sums) / LINK_PROBES;
        if (isfinite(value))
            reach = range_including(reach, value);
        if (i > 0 && isfinite(value) != isfinite(before))
            reach = range_including(reach, isfinite(value) ? result_at_edge(of_sum, sum, last)
                                                           : result_at_edge(of_sum, last, sum));
        before = value;
    }
    return reach;
}

/* A link that has flattened out in floating point, as a probability does at 1, cannot be inverted
 * there. Draws the end in until it can. */
static double invertible_end(const Result *result, double end, double other)
{
    double moved = end;
    for (int power = -9; power < 0 && result->to_sum; power++) {
        if (isfinite(function_of(result->to_sum, moved)))
            break;
        moved =
            end + copysign(number_decimal(1, number_exponent(other - end) + power), other - end);
    }
    return moved;
}

/* The place 10^power of the way in from `end`, to the nearest decade. */
static double inward(double end, double other, int power)
{
    return end +
           copysign(number_decimal(1, number_exponent(1.5 * (other - end)) + power), other - end);
}

/* Whether the link nears `end` ever more slowly, over many decades. One with a cap does not. */
static bool tails_off(const Result *result, double end, double other)
{
    double sums[3];
    for (int i = 0; i < 3; i++)
        sums[i] = function_of(result->to_sum, inward(end, other, -3 - 2 * i));
    return fabs(sums[2] - sums[1]) > 0.3 * fabs(sums[1] - sums[0]);
}

/* Whether results near `end` have too few digits left to tell one sum from another. */
static bool is_saturated(const Result *result, double end, double other)
{
    const Range sums = {function_of(result->to_sum, end), function_of(result->to_sum, other)};
    const double near = function_of(result->of_sum, range_at(sums, 1e-4));
    return fabs(near - end) <= 1e-10 * fabs(end) + 1e-290 && tails_off(result, end, other);
}

/* A link that saturates, as a risk does at 1, has a scale that stops a thousandth short of each end
 * towards which it tails off, unless the author chose an end that can be drawn. */
static Range short_of_saturation(const Result *result, Range core, Range given)
{
    if (!result->to_sum ||
        !(is_saturated(result, core.min, core.max) || is_saturated(result, core.max, core.min)))
        return core;
    double ends[] = {core.min, core.max};
    for (size_t i = 0; i < 2; i++) {
        const double end = ends[i], other = i ? core.min : core.max;
        if (end == (i ? given.max : given.min) ? is_saturated(result, end, other)
                                               : tails_off(result, end, other))
            ends[i] = number_snap(inward(end, other, -3), 1.5 * range_span(core), 6);
    }
    return (Range){ends[0], ends[1]};
}

static double settle_end(const Result *result, Range core, double given, double side)
{
    const double end = side < 0 ? core.min : core.max;
    return !isnan(given) && may_move(result, core, end, given) ? given
                                                               : round_end(result, core, side);
}

static void mark_passing(Result *result, Range sums)
{
    Range ends = result->variable.range;
    if (result->to_sum)
        ends =
            (Range){function_of(result->to_sum, ends.min), function_of(result->to_sum, ends.max)};
    const Range held = range_between(ends.min, ends.max);
    const double slack = 1e-9 * range_span(held);
    const bool below = sums.min<held.min - slack, above = sums.max> held.max + slack;
    result->passes_min = ends.min < ends.max ? below : above;
    result->passes_max = ends.min < ends.max ? above : below;
}

bool result_settle(Result *result, const SpecVariable *spec, Range sums, Range usual,
                   const char *place, GError **error)
{
    const char *name = result->variable.name;
    const Range reach = reach_of(result->of_sum, sums);
    if (reach.min > reach.max)
        return FAIL(error, ERROR_INPUT,
                    "%s: no inputs within their ranges give '%s' a value; check the ranges", place,
                    name);
    if (reach.min == reach.max)
        return FAIL(error, ERROR_INPUT, "%s: '%s' is %s whatever the inputs are; check the model",
                    place, name, number_plain(reach.min, 6).text);
    Range wanted = given_or(spec, usual.min < usual.max ? usual : reach);
    if (MAX(wanted.min, reach.min) >= MIN(wanted.max, reach.max))
        wanted = given_or(spec, reach);
    Range core = {MAX(wanted.min, reach.min), MIN(wanted.max, reach.max)};
    if (core.min >= core.max)
        return FAIL(error, ERROR_INPUT,
                    "%s: the inputs give '%s' from %s to %s, all outside its range; change the min "
                    "and max of the <result>",
                    spec ? spec->place : place, name, number_plain(reach.min, 4).text,
                    number_plain(reach.max, 4).text);
    if (!isfinite(range_span(core)))
        return FAIL(error, ERROR_INPUT,
                    "%s: '%s' has no limit within the inputs' ranges; give the <result> a %s",
                    place, name, isinf(core.max) ? "max" : "min");
    const Range whole = core, given = given_or(spec, (Range){NAN, NAN});
    if (result->kind != RESULT_PROBABILITY) /* whose ends the fit has chosen */
        core = short_of_saturation(result, core, given);
    core = (Range){invertible_end(result, core.min, core.max),
                   invertible_end(result, core.max, core.min)};
    result->variable.range =
        (Range){settle_end(result, core, given.min, -1), settle_end(result, core, given.max, 1)};
    mark_passing(result, sums);
    /* An implicit link ends at the author's range too, but only because it is not sought beyond. */
    const Range range = result->variable.range;
    result->unsaturated = (Range){isnan(given.min) ? MIN(whole.min, range.min) : range.min,
                                  isnan(given.max) ? MAX(whole.max, range.max) : range.max};
    result->undefined_below =
        result->passes_min && reach.min >= range.min && !(spec && spec->min >= reach.min);
    result->undefined_above =
        result->passes_max && reach.max <= range.max && !(spec && spec->max <= reach.max);
    return true;
}
