#include "model/sample_cases.h"

#include "numeric/bisection.h"
#include "numeric/rng.h"

#include <math.h>
#include <string.h>

enum {
    SAMPLES = 192,
    FEWEST_SAMPLES = 16,
    LINE_PROBES = 16,
    HALVINGS = 24,
    MOST_SWEEPS = 24,
    LISTED_CORNER_BITS = 6,
    MOST_WORK = 5000000, /* of one climb */
};

static double scattered(size_t index, size_t input)
{
    return hashed_fraction(index * 1024 + input);
}

/* How far along its range the `rank`th of `count` moving inputs is, in a sample. */
static double sample_fraction(size_t index, size_t rank, size_t count)
{
    const double t = scattered(index, rank);
    const size_t corner = index / 3;
    if (index == 0)
        return 0.4 + 0.2 * t;
    if (index % 3 == 1 && count > LISTED_CORNER_BITS)
        return corner < 2 ? (double)corner : round(t);
    if (index % 3 == 1 && corner >> count == 0)
        return (double)(corner >> rank & 1);
    return index % 3 == 2 ? CLAMP(2 * t - 0.5, 0, 1) : t;
}

/* The value at the fraction `t` along an input, spaced as by function_probe; or a level's index. */
static double value_along(const Variable *input, double t)
{
    const double count = (double)input->n_levels;
    return count > 0 ? MIN(floor(t * count), count - 1)
                     : variable_nearest(input, function_probe(input->range, t));
}

void sample_case(const Model *model, size_t index, double *values)
{
    for (size_t i = 0; i < model->n_inputs; i++)
        values[i] = value_along(&model->inputs[i], sample_fraction(index, i, model->n_inputs));
}

bool sample_or_boundary_case(const Model *model, size_t index, size_t n_samples,
                             size_t n_boundary_cases, double *values)
{
    const size_t n = model->n_inputs, all = model->boundary_cases->len / n,
                 count = MIN(all, n_boundary_cases);
    if (index < n_samples) {
        sample_case(model, index, values);
        return true;
    }
    index -= n_samples;
    if (index >= count)
        return false;
    /* The first boundary cases matter most. The rest come in regular runs, with which a fixed
     * stride could fall into step. */
    const size_t whole = count / 2;
    size_t chosen = index;
    if (index >= whole) {
        const size_t first = (index - whole) * (all - whole) / (count - whole);
        const size_t next = (index + 1 - whole) * (all - whole) / (count - whole);
        chosen = whole + first + (size_t)(scattered(index, 0) * (double)(next - first));
    }
    memcpy(values, &g_array_index(model->boundary_cases, double, chosen *n), n * sizeof *values);
    return true;
}

void sample_inner_case(const Model *model, size_t index, double *values)
{
    for (size_t i = 0; i < model->n_inputs; i++) {
        const Variable *input = &model->inputs[i];
        const double t = scattered(index, i);
        values[i] = value_along(input, variable_is_discrete(input) ? t : 0.05 + 0.9 * t);
    }
}

/* A search for the top of sign × function. */
typedef struct {
    const Model *model;
    const Function *function;
    double sign, height;
    double *values, *fractions;
    size_t tries_left;
    bool hurried; /* it tries only the ends of each range */
} Climb;

/* Moves one input, if that leads higher. */
static bool climb_try(Climb *climb, size_t input, double t)
{
    if (t < 0 || t > 1 || climb->tries_left == 0)
        return false;
    climb->tries_left--;
    const double before = climb->values[input];
    climb->values[input] = value_along(&climb->model->inputs[input], t);
    const double height = climb->sign * function_at(climb->function, climb->values);
    if (!(height > climb->height)) {
        climb->values[input] = before;
        return false;
    }
    climb->height = height;
    climb->fractions[input] = t;
    return true;
}

static void climb_along(Climb *climb, size_t input)
{
    const size_t n_levels = climb->model->inputs[input].n_levels;
    for (size_t i = 0; i < n_levels; i++)
        climb_try(climb, input, ((double)i + 0.5) / (double)n_levels);
    if (n_levels > 0)
        return;
    for (size_t i = 0; i <= LINE_PROBES; i += climb->hurried ? LINE_PROBES : 1)
        climb_try(climb, input, (double)i / LINE_PROBES);
    for (int i = 1; i <= HALVINGS && !climb->hurried; i++) {
        const double step = ldexp(1.0 / LINE_PROBES, -i), t = climb->fractions[input];
        if (!climb_try(climb, input, t + step))
            climb_try(climb, input, t - step);
    }
}

/* The inverse of value_along. */
static double fraction_of(const Variable *input, double value)
{
    Bisection t = bisection_between(0, 1, 50);
    while (value > input->range.min && value < input->range.max && bisection_next(&t))
        bisection_keep(&t, value_along(input, t.middle) < value);
    return value > input->range.min ? t.outside : 0;
}

/* The samples, then the boundary cases. Only the `moving` inputs are set. */
static bool climb_start(Climb *climb, const size_t *moving, size_t count, size_t sample)
{
    const Model *model = climb->model;
    const size_t start = sample < SAMPLES ? 0 : (sample - SAMPLES) * model->n_inputs;
    if (sample >= SAMPLES && start >= model->boundary_cases->len)
        return false;
    for (size_t i = 0; i < count; i++) {
        const size_t input = moving[i];
        climb->fractions[input] = sample < SAMPLES ? sample_fraction(sample, i, count) : NAN;
        climb->values[input] = sample < SAMPLES
                                   ? value_along(&model->inputs[input], climb->fractions[input])
                                   : g_array_index(model->boundary_cases, double, start + input);
    }
    climb->height = climb->sign * function_at(climb->function, climb->values);
    return true;
}

static double climb_from(Climb *climb, const size_t *moving, size_t count, size_t sample,
                         double *at)
{
    climb_start(climb, moving, count, sample);
    for (size_t i = 0; i < count && sample >= SAMPLES; i++)
        climb->fractions[moving[i]] =
            fraction_of(&climb->model->inputs[moving[i]], climb->values[moving[i]]);
    climb->tries_left = MAX(MOST_WORK / function_cost(climb->function), 2 * count);
    const bool dear = climb->tries_left < count * (LINE_PROBES + 2 * HALVINGS);
    for (int sweep = 0; sweep < MOST_SWEEPS && isfinite(climb->height); sweep++) {
        const double before = climb->height;
        climb->hurried = dear && sweep == 0;
        for (size_t i = 0; i < count; i++)
            climb_along(climb, moving[i]);
        if (!climb->hurried && climb->height - before <= 1e-12 * fabs(before))
            break;
    }
    if (at)
        memcpy(at, climb->values, climb->model->n_inputs * sizeof *at);
    return climb->sign * climb->height;
}

Range sample_range(const Model *model, const Function *function, const bool *moving, double *at_min,
                   double *at_max)
{
    g_autofree size_t *inputs = g_new(size_t, model->n_inputs);
    size_t count = 0;
    for (size_t i = 0; i < model->n_inputs; i++)
        if (!moving || moving[i])
            inputs[count++] = i;
    g_autofree double *values = g_new(double, model->n_inputs);
    g_autofree double *fractions = g_new(double, model->n_inputs);
    sample_case(model, 0, values);
    Climb climb = {model, function, 1, 0, values, fractions, 0, false};

    size_t lowest = SIZE_MAX, highest = SIZE_MAX;
    Range seen = RANGE_EMPTY;
    const size_t affordable = MAX(MOST_WORK / function_cost(function), FEWEST_SAMPLES);
    const size_t n_samples = MIN(affordable, SAMPLES);
    for (size_t i = 0; i < n_samples + affordable; i++) {
        const size_t sample = i < n_samples ? i : SAMPLES + i - n_samples;
        if (!climb_start(&climb, inputs, count, sample))
            break;
        if (isnan(climb.height))
            continue;
        if (lowest == SIZE_MAX || climb.height < seen.min)
            lowest = sample, seen.min = climb.height;
        if (highest == SIZE_MAX || climb.height > seen.max)
            highest = sample, seen.max = climb.height;
    }
    if (lowest == SIZE_MAX)
        return RANGE_EMPTY;
    seen.max = climb_from(&climb, inputs, count, highest, at_max);
    climb.sign = -1;
    seen.min = climb_from(&climb, inputs, count, lowest, at_min);
    return seen;
}

Range model_bounds(const Model *model, const Expr *expr)
{
    g_autoptr(Program) program = model_program(model, expr, false, NULL);
    g_autofree Range *box = g_new(Range, model->n_inputs);
    for (size_t i = 0; i < model->n_inputs; i++)
        box[i] = model->inputs[i].range;
    return program ? program_bounds(program, box) : RANGE_EMPTY;
}
