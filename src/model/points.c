#include "model/points.h"

#include "model/sum_ranges.h"

#include <math.h>

enum { WIDEST_POINTS = 100 };

Points *points_new(const Model *model)
{
    Points *points = g_new0(Points, 1);
    points->lowest = g_new(double, model->n_terms);
    points->zero_sum = model->constant;
    double widest = 0;
    for (size_t i = 0; i < model->n_terms; i++) {
        const Range range = model_term_range(model, &model->terms[i]);
        points->lowest[i] = range.min;
        points->zero_sum += range.min;
        widest = MAX(widest, range_span(range));
    }
    points->per_sum = widest > 0 ? WIDEST_POINTS / widest : 1;
    points->most = points_total(points, model_sum_range(model).max);
    return points;
}

void points_free(Points *points)
{
    if (!points)
        return;
    g_free(points->lowest);
    g_free(points);
}

double points_of_term(const Points *points, const Model *model, size_t term, const double *values)
{
    return (function_at(model->terms[term].score, values) - points->lowest[term]) * points->per_sum;
}

double points_for_input(const Points *points, const Model *model, size_t input,
                        const double *values)
{
    double sum = NAN;
    for (size_t term = 0; term < model->n_terms; term++)
        if (model->terms[term].input == input)
            sum = (isnan(sum) ? 0 : sum) + points_of_term(points, model, term, values);
    return sum;
}
