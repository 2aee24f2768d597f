#include "layout/curved/curve_error.h"

#include "layout/curved/curved_tuning.h"

enum { SEGMENTS = 64 };

typedef struct {
    const Curves *curves;
    Range drawn;
    Point path[SEGMENTS + 1];
    double distances[SEGMENTS + 1]; /* along the path */
} ResultPath;

static void result_path_init(ResultPath *result, const Curves *curves, Range drawn)
{
    *result = (ResultPath){.curves = curves, .drawn = drawn};
    for (size_t i = 0; i <= SEGMENTS; i++) {
        result->path[i] = curves_at(curves, CURVED_RESULT, range_at(drawn, (double)i / SEGMENTS));
        if (i > 0)
            result->distances[i] =
                result->distances[i - 1] + point_distance(result->path[i - 1], result->path[i]);
    }
}

/* How far inside the scale the line makes a crossing that it should not: any if `expected`, the
 * index of a segment, is NaN. */
static double stray_crossing(const ResultPath *result, Point from, Point along, double expected)
{
    const double length = result->distances[SEGMENTS];
    double worst = 0, before = point_cross(along, point_minus(result->path[0], from));
    unsigned crossings = 0;
    for (size_t i = 0; i < SEGMENTS; i++) {
        const double after = point_cross(along, point_minus(result->path[i + 1], from));
        if ((before < 0) != (after < 0)) {
            const Range segment = {result->distances[i], result->distances[i + 1]};
            const double at = range_at(segment, before / (before - after));
            worst = fmax(worst, isnan(expected) ? fmin(at, length - at)
                                                : fabs(at - result->distances[(size_t)expected]));
            crossings++;
        }
        before = after;
    }
    /* One crossing, near the mark, is the reading itself. */
    const bool proper = crossings == 1 && !isnan(expected) && worst < tuning.own_crossing * length;
    return proper ? 0 : worst;
}

/* One case, read. */
typedef struct {
    double miss, leverage, gains[CURVED_INPUTS];
} SampleError;

static double sine_between(Point along, const Curves *curves, size_t scale, double t)
{
    return fabs(point_cross(along, point_towards((Point){0, 0}, curves_tangent(curves, scale, t))));
}

static SampleError sample_error(const ResultPath *result, const RelationSample *sample)
{
    const Curves *curves = result->curves;
    const Point from = curves_at(curves, 0, sample->t[0]), to = curves_at(curves, 1, sample->t[1]);
    const Point along = point_towards(from, to);
    if (sample->kind != SAMPLE_READ)
        return (SampleError){
            .miss = sample->kind == SAMPLE_BEYOND ? stray_crossing(result, from, along, NAN) : 0};
    /* A result beyond the drawn scale is sought at its end, and so shows as a miss. */
    const double t = CLAMP(sample->t[CURVED_RESULT], result->drawn.min, result->drawn.max);
    const Point mark = point_minus(curves_at(curves, CURVED_RESULT, t), from);
    const double sine = sine_between(along, curves, CURVED_RESULT, t);
    const double f = point_dot(along, mark) / point_distance(from, to);
    const double segment = SEGMENTS * (t - result->drawn.min) / range_span(result->drawn);
    SampleError own = {
        .miss = fmax(fmin(fabs(point_cross(along, mark)) / sine, result->distances[SEGMENTS]),
                     stray_crossing(result, from, along, CLAMP(segment, 0, SEGMENTS))),
        .leverage = fmin(sqrt(1 + f * f + (1 - f) * (1 - f)) / sine, tuning.most_leverage),
    };
    for (size_t input = 0; input < CURVED_INPUTS; input++)
        if (!curves->discrete[input])
            own.gains[input] = fmin(fabs(input ? f : 1 - f) / sine *
                                        sine_between(along, curves, input, sample->t[input]),
                                    tuning.most_leverage);
    return own;
}

CurveError curve_error(const Curves *curves, Range drawn, const GArray *samples, double *misses)
{
    ResultPath result;
    result_path_init(&result, curves, drawn);
    CurveError error = {.length = result.distances[SEGMENTS]};
    double n_read = 0;
    for (size_t i = 0; i < samples->len; i++) {
        const RelationSample *sample = &g_array_index(samples, RelationSample, i);
        const SampleError own = sample_error(&result, sample);
        error.miss = fmax(error.miss, own.miss);
        error.leverage += own.leverage * own.leverage;
        for (size_t input = 0; input < CURVED_INPUTS; input++)
            error.gains[input] = fmax(error.gains[input], own.gains[input]);
        n_read += sample->kind == SAMPLE_READ;
        if (misses)
            misses[i] = own.miss;
    }
    error.leverage = sqrt(error.leverage / n_read);
    return error;
}
