/* Each case counts towards the stretch of the result's scale where it lands, and the worst figures
 * are those of a stretch's worst case in that stretch's worst gap between ticks. */
#include "chart/reading/worst_readings.h"

#include "chart/reading/other_results_accuracy.h"
#include "chart/reading/worst_case_candidates.h"
#include "numeric/arithmetic.h"

/* A mark that falls off a pivot by less is still on the line. */
#define PENCIL_MM 0.1
#define COINCIDENT_MM 0.01
#define PARALLEL_SINE 0.15

static Graduation result_tick(const ReadingRecord *record, size_t index)
{
    return scale_tick(record->result, index)->mark;
}

static double gap_mm(const ReadingRecord *record, size_t gap)
{
    return point_distance(result_tick(record, gap).at, result_tick(record, gap + 1).at);
}

/* The result's units for each mm. Ticks that coincide have none between them to be misread. */
static double gap_slope(const ReadingRecord *record, size_t gap)
{
    const double mm = gap_mm(record, gap);
    return mm > COINCIDENT_MM
               ? (result_tick(record, gap + 1).value - result_tick(record, gap).value) / mm
               : 0;
}

ReadingRecord reading_record_new(const Chart *chart)
{
    const Scale *result = scale_unrounded(chart_find(chart, ROLE_RESULT, 0));
    const ReadingRecord record = {.chart = chart,
                                  .result = result,
                                  .trace = trace_new(chart),
                                  .stretch_of = g_new(size_t, result->ticks->len),
                                  .reach = RANGE_EMPTY};
    const double length_mm = scale_length_mm(result);
    double mm = 0;
    for (size_t gap = 0; gap + 1 < result->ticks->len; mm += gap_mm(&record, gap++))
        record.stretch_of[gap] = (size_t)fmin(STRETCHES * mm / length_mm, STRETCHES - 1);
    return record;
}

void reading_record_clear(ReadingRecord *record)
{
    trace_clear(&record->trace);
    g_free(record->stretch_of);
}

/* For a case that should give no result: how far from the end its line meets the result's scale. */
static double stray_mm(const ReadingRecord *record, double beyond)
{
    const Trace *trace = &record->trace;
    if (record->result->curves) {
        /* Only between two neighbouring curves would it be read. */
        const CurveMeeting met = trace->among;
        const Range range = record->result->range;
        const bool is_read = isinf(beyond) && met.twist < PARALLEL_SINE &&
                             met.gap_mm < met.modulus * range_span(range) / 2;
        return is_read ? met.modulus * MIN(met.value - range.min, range.max - met.value) : 0;
    }
    if (trace->off_pivot_mm > 0 || !(trace->last.beyond_mm <= 0))
        return 0;
    const double low = point_distance(trace->last.at, result_tick(record, 0).at);
    const double high =
        point_distance(trace->last.at, result_tick(record, record->result->ticks->len - 1).at);
    return isnan(beyond) ? MIN(low, high) : beyond > 0 ? high : low;
}

/* Whether each input lies on its scale, which may leave out values that give no result. */
static bool can_be_entered(const Chart *chart, const double *values)
{
    for (size_t i = 0; i < chart->scales->len; i++) {
        const Scale *scale = chart_scale(chart, i);
        if (scale->role == ROLE_INPUT && !range_holds(scale->range, values[scale->index]))
            return false;
    }
    return true;
}

/* Whether a case that gives a floor or a cap lands where the chart says to use that: on the held
 * stretch or, where that is cut short, past its end. */
static bool lands_held(const ReadingRecord *record, double truth)
{
    const Trace *trace = &record->trace;
    const Result *result = record->chart->request.model->results;
    const Variable *variable = &result->variable;
    const bool at_max = variable->has_cap && truth == variable->cap;
    if (!at_max && !(variable->has_floor && truth == variable->floor))
        return false;
    const bool cut = at_max ? result->passes_max : result->passes_min;
    if (trace->off_pivot_mm > PENCIL_MM)
        return cut;
    const Point start = scale_place(record->result, truth);
    const Point end = scale_place(record->result, range_at(record->result->range, at_max));
    return trace->last.again_mm == 0 && (cut || trace->last.beyond_mm <= MOST_MISS_MM) &&
           point_dot(point_minus(trace->last.at, start), point_minus(end, start)) > 0;
}

static CaseReading read_result(ReadingRecord *record, const double *values, double truth)
{
    const Trace *trace = &record->trace;
    const Mark mark = trace->marks[record->result->number];
    size_t gap;
    const Point ticked = scale_locate(record->result, truth, &gap),
                place = scale_place(record->result, truth);
    const double lost_mm = trace->off_pivot_mm > PENCIL_MM ? trace->off_pivot_mm : 0;
    double miss_mm = worse(point_distance(mark.at, place), MAX(trace->last.again_mm, lost_mm));
    miss_mm = worse(miss_mm, further_miss_mm(record->chart, trace, values));
    miss_mm = isnan(mark.variance) ? INFINITY : miss_mm;
    if (lands_held(record, truth) && further_miss_mm(record->chart, trace, values) <= PENCIL_MM) {
        record->reach = range_including(record->reach, truth);
        return (CaseReading){{0, 0, 0, 0, truth, -truth}, 0};
    }
    const size_t stretch = record->stretch_of[gap];
    record->stretches[stretch].miss_mm = MAX(record->stretches[stretch].miss_mm, miss_mm);
    record->stretches[stretch].variance = MAX(record->stretches[stretch].variance, mark.variance);
    record->reach = range_including(record->reach, truth);

    const Point up = point_minus(result_tick(record, gap + 1).at, result_tick(record, gap).at);
    const double over_mm = point_dot(point_minus(mark.at, place), up) < 0 ? -miss_mm : miss_mm;
    const double error =
        sqrt(mark.variance + square(point_distance(mark.at, ticked))) * gap_slope(record, gap);
    return (CaseReading){{over_mm, -over_mm, error, error / fabs(truth), truth, -truth}, error};
}

/* The result is read among its curves, so the figures are those of the cases themselves. */
static CaseReading read_among_curves(ReadingRecord *record, const double *values, double truth)
{
    const CurveMeeting met = record->trace.among;
    const double off_mm = (met.value - truth) * met.modulus,
                 miss_mm =
                     worse(fabs(off_mm), further_miss_mm(record->chart, &record->trace, values));
    const double variance = record->trace.marks[record->result->number].variance;
    const double error = isfinite(miss_mm) ? sqrt(variance + square(miss_mm)) / met.modulus : NAN;
    Accuracy *worst = &record->among_curves;
    worst->miss_mm = MAX(worst->miss_mm, miss_mm);
    worst->worst_at = error > worst->worst_error ? truth : worst->worst_at;
    worst->worst_error = fmax(worst->worst_error, error);
    worst->worst_share = fmax(worst->worst_share, error / fabs(truth));
    const double over_mm = off_mm < 0 ? -miss_mm : miss_mm;
    return (CaseReading){{over_mm, -over_mm, error, error / fabs(truth), -INFINITY, -INFINITY},
                         error};
}

/* Beside a jump the caption has both sides read, so the case is judged by the truer of them. */
static void follow_truly(ReadingRecord *record, const double *values, double truth)
{
    Trace *trace = &record->trace;
    reader_follow(record->chart, values, trace);
    const guint64 near = trace->near_jumps;
    if (!near)
        return;
    record->nears_jump = true;
    const Scale *result = record->result;
    const double aim = CLAMP(truth, result->range.min, result->range.max);
    guint64 best = 0;
    double least = INFINITY;
    for (guint64 sides = near, left = 1; left; left = sides, sides = (sides - 1) & near) {
        trace->past_jumps = sides;
        reader_follow(record->chart, values, trace);
        const double off = result->curves ? fabs(trace->among.value - aim)
                                          : point_distance(trace->marks[result->number].at,
                                                           scale_place(result, aim));
        best = off < least ? sides : best;
        least = fmin(least, off);
    }
    trace->past_jumps = best;
    reader_follow(record->chart, values, trace);
}

CaseReading reading_record_add(ReadingRecord *record, const double *values, double truth)
{
    CaseReading reading = {.error = NAN};
    for (Goal goal = 0; goal < GOALS; goal++)
        reading.heights[goal] = -INFINITY;
    if (model_broken_requirement(record->chart->request.model, values))
        return reading;
    follow_truly(record, values, truth);
    if (isfinite(truth))
        return (record->result->curves ? read_among_curves : read_result)(record, values, truth);
    const double miss_mm = can_be_entered(record->chart, values) ? stray_mm(record, truth) : 0;
    record->stray_mm = MAX(record->stray_mm, miss_mm);
    if (miss_mm > 0)
        reading.heights[GOAL_OVER] = miss_mm;
    return reading;
}

/* A stretch where no case has landed is taken to be as bad as the nearest where one has. */
static size_t nearest_visited(const ReadingRecord *record, size_t stretch)
{
    for (size_t apart = 0; apart < STRETCHES; apart++) {
        if (stretch >= apart && record->stretches[stretch - apart].variance > 0)
            return stretch - apart;
        if (stretch + apart < STRETCHES && record->stretches[stretch + apart].variance > 0)
            return stretch + apart;
    }
    return stretch;
}

void reading_record_sum_up(const ReadingRecord *record, Accuracy *accuracy)
{
    const Result *result = &record->chart->request.model->results[0];
    const Range reach = {result->passes_min ? -INFINITY : record->reach.min,
                         result->passes_max ? INFINITY : record->reach.max};
    const Accuracy *among = &record->among_curves;
    accuracy->worst_error = among->worst_error;
    accuracy->worst_share = among->worst_share;
    accuracy->worst_at = among->worst_at;
    accuracy->nears_jump = record->nears_jump;
    double scales_mm = MAX(record->stray_mm, among->miss_mm);
    for (size_t gap = 0; gap + 1 < record->result->ticks->len; gap++) {
        const Range values = {result_tick(record, gap).value, result_tick(record, gap + 1).value};
        if (values.max < reach.min || values.min > reach.max)
            continue;
        const size_t stretch = nearest_visited(record, record->stretch_of[gap]);
        const double miss_mm =
            record->stretches[stretch].miss_mm + probes_gap_slack_mm(record->result, gap, NULL);
        /* Where the result jumps, the least slip costs the whole jump. */
        const double error = gap_mm(record, gap) <= COINCIDENT_MM
                                 ? range_span(values)
                                 : sqrt(record->stretches[stretch].variance + square(miss_mm)) *
                                       gap_slope(record, gap);
        const double least = range_holds(values, 0) ? 0 : MIN(fabs(values.min), fabs(values.max));
        scales_mm = MAX(scales_mm, record->stretches[stretch].miss_mm);
        accuracy->miss_mm = MAX(accuracy->miss_mm, miss_mm);
        accuracy->worst_share = fmax(accuracy->worst_share, error / least);
        accuracy->worst_at =
            error > accuracy->worst_error ? range_at(values, 0.5) : accuracy->worst_at;
        accuracy->worst_error = MAX(accuracy->worst_error, error);
    }
    accuracy->miss_mm = MAX(accuracy->miss_mm, scales_mm);
    /* Further results are read on the same lines as the first. */
    for (size_t i = 1; i < record->chart->request.model->n_results; i++) {
        const Scale *other = scale_unrounded(chart_find(record->chart, ROLE_RESULT, i));
        for (size_t gap = 0; gap + 1 < other->ticks->len; gap++)
            accuracy->miss_mm =
                MAX(accuracy->miss_mm, scales_mm + probes_gap_slack_mm(other, gap, NULL));
    }
}
