#include "layout/curved/initial_guess.h"

#include "layout/curved/curved_tuning.h"
#include "numeric/homogeneous.h"

typedef enum { GUESS_FITTED, GUESS_PLAIN, GUESS_USUAL } GuessGraduation;

typedef struct {
    const Parametrisation *params;
    const GArray *samples;
    GuessGraduation graduation;
    double level_heights[CURVED_INPUTS][CURVED_MOST_LEVELS];
} InitialGuess;

/* On a straight scale, each level stands at the mean of its results. */
static void find_level_heights(InitialGuess *guess, const Curves *curves, size_t input)
{
    double counts[CURVED_MOST_LEVELS] = {0}, *heights = guess->level_heights[input];
    for (size_t i = 0; i < guess->samples->len; i++) {
        const RelationSample *sample = &g_array_index(guess->samples, RelationSample, i);
        const size_t level = (size_t)sample->t[input];
        if (sample->kind == SAMPLE_READ)
            heights[level] += (sample->t[CURVED_RESULT] - heights[level]) / ++counts[level];
    }
    /* Levels with the same mean must still stand apart. */
    for (size_t level = 0; level < curves->count[input]; level++)
        heights[level] += 1e-3 * (double)level;
}

/* The height of a value on a straight scale, from about 0 to 1. */
static double height_of(const InitialGuess *guess, size_t scale, double t)
{
    const ScaleParameter *parameter = &guess->params->parameters[scale];
    if (guess->params->relation->discrete[scale])
        return guess->level_heights[scale][(size_t)t];
    if (guess->graduation == GUESS_FITTED)
        return t;
    const ScaleParameter other =
        (guess->graduation == GUESS_PLAIN ? parameter_plain : parameter_usual)(parameter->range);
    return parameter_of(&other, parameter_value(parameter, CLAMP(t, 0, 1)));
}

/* The angle of the long axis of a scatter with these second moments. */
static double long_axis(double xx, double xy, double yy)
{
    return atan2(2 * xy, xx - yy) / 2;
}

/* The cases near `t` on the third scale have heights a and b, on the straight scales at x = 0 and
 * x = 1, with αa + βb = γ or nearly. All such lines pass through (β, γ, α + β). */
static Triple meeting_point(const InitialGuess *guess, const Point *heights, size_t third, double t)
{
    double m[4][4] = {0};
    for (size_t i = 0; i < guess->samples->len; i++) {
        const RelationSample *sample = &g_array_index(guess->samples, RelationSample, i);
        if (sample->kind != SAMPLE_READ)
            continue;
        const double away = sample->t[third] - t, spread = 1 + away * away * tuning.guess_falloff;
        const double weight = 1 / (spread * spread * spread * spread);
        const double terms[] = {1, away, heights[i].x, heights[i].y};
        for (size_t j = 0; j < 4; j++)
            for (size_t k = j; k < 4; k++)
                m[j][k] += weight * terms[j] * terms[k];
    }
    /* Regress the heights on the distance from `t`, and keep what is left. */
    m[1][1] += 1e-7 * m[0][0];
    for (size_t pivot = 0; pivot < 2; pivot++)
        for (size_t j = pivot + 1; j < 4; j++)
            for (size_t k = j; k < 4; k++)
                m[j][k] -= m[pivot][j] * m[pivot][k] / m[pivot][pivot];
    const double angle = long_axis(m[2][2], m[2][3], m[3][3]);
    const double alpha = -sin(angle), beta = cos(angle);
    const double drift = (alpha * m[1][2] + beta * m[1][3]) / m[1][1];
    const double gamma = (alpha * m[0][2] + beta * m[0][3] - drift * m[0][1]) / m[0][0];
    return (Triple){beta, gamma, alpha + beta};
}

static void guess_two_straight(const InitialGuess *guess, const Curves *curves, size_t third,
                               Triple *points)
{
    const size_t straight[] = {(third + 1) % CURVED_SCALES, (third + 2) % CURVED_SCALES};
    g_autofree Point *heights = g_new0(Point, guess->samples->len);
    for (size_t i = 0; i < guess->samples->len; i++) {
        const RelationSample *sample = &g_array_index(guess->samples, RelationSample, i);
        if (sample->kind == SAMPLE_READ)
            heights[i] = (Point){height_of(guess, straight[0], sample->t[straight[0]]),
                                 height_of(guess, straight[1], sample->t[straight[1]])};
    }
    for (size_t scale = 0; scale < CURVED_SCALES; scale++)
        for (size_t i = 0; i < curves->count[scale]; i++) {
            const double t = curves_station(curves, scale, i);
            Triple *p = &points[curves->first[scale] + i];
            *p = scale == third ? meeting_point(guess, heights, third, t)
                                : (Triple){scale == straight[1], height_of(guess, scale, t), 1};
            /* A point's sign is free. Keep (α, β) near the last, so that the curve is unbroken. */
            if (i > 0 && scale == third && p->x * p[-1].x + (p->w - p->x) * (p[-1].w - p[-1].x) < 0)
                *p = (Triple){-p->x, -p->y, -p->w};
        }
    for (Triple *p = points; p < points + curves->total; p++)
        *p = (Triple){2 * p->x - p->w, 2 * p->y - p->w, p->w};
}

/* Looks at the points from the `index`th of a spiral of directions over a hemisphere.
 * Fails if a scale would pass through infinity. */
static bool project(Curves *curves, const Triple *points, size_t index)
{
    const double up = 1 - (double)index / (double)tuning.projections, out = sqrt(1 - up * up);
    const double turn = (double)index * G_PI * (3 - sqrt(5)), c = cos(turn), s = sin(turn);
    const Triple view = {out * c, out * s, up}, x = {up * c, up * s, -out}, y = {-s, c, 0};
    for (size_t scale = 0; scale < CURVED_SCALES; scale++) {
        double last = 0;
        for (size_t i = curves->first[scale]; i < curves->first[scale] + curves->count[scale];
             i++) {
            const Triple p = points[i];
            const double depth = triple_dot(view, p);
            if (fabs(depth) < tuning.least_depth || (depth * last < 0 && !curves->discrete[scale]))
                return false;
            curves->controls[i] = (Point){triple_dot(x, p) / depth, triple_dot(y, p) / depth};
            last = depth;
        }
    }
    return true;
}

typedef struct {
    double xx, xy, yy;
} SecondMoments;

static void moments_add(SecondMoments *scatter, const Point *points, size_t count)
{
    Point mean = {0, 0};
    for (size_t i = 0; i < count; i++)
        mean = point_moved(mean, points[i], 1 / (double)count);
    for (size_t i = 0; i < count; i++) {
        const Point p = point_minus(points[i], mean);
        scatter->xx += p.x * p.x, scatter->xy += p.x * p.y, scatter->yy += p.y * p.y;
    }
}

/* Makes the scatter of all the points round, turns the scales' own scatter upright, and fills the
 * frame. */
static void stand_upright(Curves *curves)
{
    SecondMoments all = {0}, within = {0};
    moments_add(&all, curves->controls, curves->total);
    const double shear = all.xy / all.xx, stretch = sqrt(all.xx / (all.yy - shear * all.xy));
    for (size_t i = 0; i < curves->total; i++)
        curves->controls[i].y = stretch * (curves->controls[i].y - shear * curves->controls[i].x);
    for (size_t scale = 0; scale < CURVED_SCALES; scale++)
        moments_add(&within, &curves->controls[curves->first[scale]], curves->count[scale]);
    const double angle = long_axis(within.xx, within.xy, within.yy);
    const Point upright = {cos(angle), sin(angle)};
    Box bounds = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < curves->total; i++) {
        Point *p = &curves->controls[i];
        *p = (Point){point_cross(upright, *p), point_dot(upright, *p)};
        bounds = box_union(bounds, box_around(*p, *p));
    }
    curves_stretch(curves, bounds, CURVED_FRAME);
}

bool initial_guess(Curves *curves, const Parametrisation *params, const GArray *samples,
                   CurveObjective *objective, size_t variant)
{
    InitialGuess guess = {params, samples, (GuessGraduation)(variant / CURVED_SCALES), {{0}}};
    for (size_t input = 0; input < CURVED_INPUTS; input++)
        if (curves->discrete[input])
            find_level_heights(&guess, curves, input);
    Triple points[MOST_CONTROLS] = {0};
    guess_two_straight(&guess, curves, variant % CURVED_SCALES, points);
    /* Only a pin tells a chart from its mirror images. */
    const CurvePins *pins = &curves->holds.pins;
    const size_t flips = curve_pins_placed(pins) || curve_pins_directed(pins) ? 4 : 1;
    double least = INFINITY;
    Curves trial = *curves;
    for (size_t index = 0; index < tuning.projections; index++) {
        if (!project(&trial, points, index))
            continue;
        stand_upright(&trial);
        for (size_t flip = 0; flip < flips; flip++) {
            const double cost = curve_objective_shape_cost(objective, &trial);
            if (cost < least)
                least = cost, *curves = trial;
            const Box box = CURVED_FRAME;
            curves_stretch(&trial, box,
                           flip % 2 ? (Box){box.left, box.bottom, box.right, box.top}
                                    : (Box){box.right, box.top, box.left, box.bottom});
        }
    }
    return isfinite(least);
}
