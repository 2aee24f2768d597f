#include "chart/reading/other_results_accuracy.h"

#include "chart/reading/typical_cases.h"
#include "numeric/arithmetic.h"

/* A result that shares the main one's sum is read on the last line, with the same slips. */
static Mark mark_on(const Chart *chart, const Trace *trace, const Scale *scale)
{
    if (!isnan(trace->marks[scale->number].at.x))
        return trace->marks[scale->number];
    const Scale *first = chart_find(chart, ROLE_RESULT, 0);
    Mark mark = first ? trace->marks[first->number] : trace->marks[scale->number];
    if (scale_is_row(scale))
        mark.at.y = scale_path_point(scale, 0).y;
    return mark;
}

double further_miss_mm(const Chart *chart, const Trace *trace, const double *values)
{
    const Model *model = chart->request.model;
    double most_mm = 0;
    for (size_t i = 1; model->parts && i < model->n_results; i++) {
        const Scale *scale = chart_find(chart, ROLE_RESULT, i);
        const double truth = model_result_uncapped(model, i, values);
        if (isfinite(truth))
            most_mm = worse(most_mm, point_distance(mark_on(chart, trace, scale).at,
                                                    scale_place(scale, truth)));
    }
    return most_mm;
}

static double squared_error(const Scale *scale, Mark mark, double truth)
{
    size_t gap;
    scale = scale_unrounded(scale);
    const Point ticked = scale_locate(scale, truth, &gap);
    const Graduation low = scale_tick(scale, gap)->mark, high = scale_tick(scale, gap + 1)->mark;
    const double gap_mm = point_distance(low.at, high.at);
    return (mark.variance + square(point_distance(mark.at, ticked))) *
           (gap_mm > 0 ? square((high.value - low.value) / gap_mm) : 0);
}

void further_measure(const Chart *chart, const GArray *typical, FurtherError errors[MOST_EQUATIONS])
{
    const Model *model = chart->request.model;
    g_auto(Trace) trace = trace_new(chart);
    for (size_t i = 1; model->parts && i < model->n_results; i++) {
        const Scale *scale = chart_find(chart, ROLE_RESULT, i);
        double squares = 0, share_squares = 0, most = 0, most_share = 0, count = 0;
        for (size_t c = 0; c < typical_cases_count(typical, model); c++) {
            const double *values = typical_case(typical, model, c);
            const double truth = model_result_uncapped(model, i, values);
            if (!isfinite(truth))
                continue;
            reader_follow(chart, values, &trace);
            const double squared = squared_error(scale, mark_on(chart, &trace, scale), truth);
            squares += squared;
            share_squares += squared / square(truth);
            most = MAX(most, squared);
            most_share = MAX(most_share, squared / square(truth));
            count++;
        }
        const bool as_share = scale->range.min > 0 && most_share / share_squares < most / squares;
        errors[i] = (FurtherError){sqrt(squares / MAX(count, 1)),
                                   as_share ? sqrt(share_squares / count) : 0};
    }
}
