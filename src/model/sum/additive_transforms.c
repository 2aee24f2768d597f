/* If T(v) is a sum, then with one input held, the slope of v along that input is proportional to
 * 1/T′(v), wherever the other inputs are. Three such slopes fix the constants of each family. */
#include "model/sum/additive_transforms.h"

#include "base/number.h"
#include "model/sample_cases.h"
#include "numeric/javascript_writer.h"
#include "numeric/sort.h"

#include <math.h>

enum { SLOPES = 15 };

double transform_apply(const Transform *transform, double value)
{
    const double shifted = value - transform->a, sign = transform->sign, b = transform->b;
    switch (transform->kind) {
    case TRANSFORM_POWER:
        return b == 0 ? log(sign * shifted) : sign * shifted < 0 ? NAN : pow(sign * shifted, b);
    case TRANSFORM_LOG_LOG:
        return log(sign * log(value));
    case TRANSFORM_EXP:
        return exp(b * shifted);
    case TRANSFORM_LOG_RATIO:
        return log(sign * shifted / (value - b));
    case TRANSFORM_ATAN:
        return atan(shifted / b);
    default:
        return value;
    }
}

double transform_undo(const Transform *transform, double sum)
{
    const double a = transform->a, b = transform->b, sign = transform->sign;
    switch (transform->kind) {
    case TRANSFORM_POWER:
        return a + sign * (b == 0 ? exp(sum) : sum < 0 ? NAN : pow(sum, 1 / b));
    case TRANSFORM_LOG_LOG:
        return exp(sign * exp(sum));
    case TRANSFORM_EXP:
        return a + log(sum) / b;
    case TRANSFORM_LOG_RATIO:
        return a + (b - a) / (1 - sign * exp(-sum));
    case TRANSFORM_ATAN:
        return a + b * tan(sum);
    default:
        return sum;
    }
}

void transform_script(const Transform *transform, bool undo, Script *script)
{
    static const char *const bodies[][2] = {
        [TRANSFORM_NONE] = {"v", "v"},
        [TRANSFORM_POWER] = {"b==0?Math.log(s*(v-a)):s*(v-a)<0?NaN:(s*(v-a))**b",
                             "a+s*(b==0?Math.exp(v):v<0?NaN:v**(1/b))"},
        [TRANSFORM_LOG_LOG] = {"Math.log(s*Math.log(v))", "Math.exp(s*Math.exp(v))"},
        [TRANSFORM_EXP] = {"Math.exp(b*(v-a))", "a+Math.log(v)/b"},
        [TRANSFORM_LOG_RATIO] = {"Math.log(s*(v-a)/(v-b))", "a+(b-a)/(1-s*Math.exp(-v))"},
        [TRANSFORM_ATAN] = {"Math.atan((v-a)/b)", "a+b*Math.tan(v)"}};
    script_write(script, "((v,a=%n,b=%n,s=%n)=>%s)", transform->a, transform->b, transform->sign,
                 bodies[transform->kind][undo]);
}

typedef struct {
    double value, slope;
} ValueAndSlope;

static ValueAndSlope slope_at(const Function *function, double *values, size_t input, double step)
{
    const double x = values[input];
    double y[5];
    for (int i = 0; i < 5; i++) {
        values[input] = x + (i - 2) * step;
        y[i] = function_at(function, values);
    }
    return (ValueAndSlope){y[2], (8 * (y[3] - y[1]) - (y[4] - y[0])) / (12 * step)};
}

/* At a low, a middling and a high value of the function. */
static bool measure(const Model *model, const Function *function, ValueAndSlope picked[3])
{
    size_t input = 0;
    while (input < model->n_inputs && variable_is_discrete(&model->inputs[input]))
        input++;
    if (input == model->n_inputs)
        return false;
    const Range range = model->inputs[input].range;
    const double held = function_probe(range, 0.57), step = function_probe(range, 0.5705) - held;
    g_autofree double *values = g_new(double, model->n_inputs);
    ValueAndSlope slopes[SLOPES];
    for (size_t i = 0; i < SLOPES; i++) {
        sample_inner_case(model, i, values);
        values[input] = held;
        slopes[i] = slope_at(function, values, input, step);
        if (!isfinite(slopes[i].slope))
            return false;
    }
    SORT_BY(ValueAndSlope, value, slopes, SLOPES);
    for (size_t i = 0; i < 3; i++)
        picked[i] = slopes[i * (SLOPES / 2)];
    return picked[0].value < picked[2].value;
}

/* The round number that a measured constant stands for, if there is one. */
static double snapped(double value, double scale)
{
    const double rounded = number_snap(value, scale, 4);
    return fabs(rounded - value) < 1e-7 * scale ? rounded : value;
}

static void add(GArray *guesses, TransformKind kind, double a, double b, double side)
{
    const Transform transform = {kind, a, b, copysign(1, side)};
    g_array_append_val(guesses, transform);
}

/* The slope is proportional to (v − a)^(1 − b). */
static void add_powers(GArray *guesses, ValueAndSlope low, ValueAndSlope high)
{
    static const double powers[] = {0, -1, 0.5, 2, 1.0 / 3, -0.5, -2};
    const double ratio = high.slope / low.slope, spread = high.value - low.value;
    add(guesses, TRANSFORM_POWER, 0, snapped(1 - log(ratio) / log(high.value / low.value), 1),
        high.value);
    for (size_t i = 0; i < G_N_ELEMENTS(powers); i++) {
        const double a = low.value - spread / (pow(ratio, 1 / (1 - powers[i])) - 1);
        add(guesses, TRANSFORM_POWER, snapped(a, MAX(spread, fabs(a))), powers[i], high.value - a);
    }
}

/* The slope is a quadratic in v, with real roots or none. */
static void add_quadratic(GArray *guesses, const ValueAndSlope at[3])
{
    const double first = (at[1].slope - at[0].slope) / (at[1].value - at[0].value);
    const double second = (at[2].slope - at[1].slope) / (at[2].value - at[1].value);
    const double curvature = (second - first) / (at[2].value - at[0].value);
    const double centre = (at[0].value + at[1].value - first / curvature) / 2;
    const double squared = pow(at[0].value - centre, 2) - at[0].slope / curvature;
    const double half = sqrt(fabs(squared));
    if (squared < 0) {
        add(guesses, TRANSFORM_ATAN, snapped(centre, half), snapped(half, half), 1);
        return;
    }
    const double a = snapped(centre - half, half), b = snapped(centre + half, half);
    add(guesses, TRANSFORM_LOG_RATIO, a, b, (at[1].value - a) / (at[1].value - b));
}

GArray *transform_guesses(const Model *model, const Function *function)
{
    g_autofree double *values = g_new(double, model->n_inputs);
    sample_case(model, 0, values);
    const double middle = function_at(function, values);
    GArray *guesses = g_array_new(FALSE, FALSE, sizeof(Transform));
    add(guesses, TRANSFORM_NONE, 0, 0, 1);
    add(guesses, TRANSFORM_POWER, 0, 0, middle);
    add(guesses, TRANSFORM_POWER, 0, -1, middle);
    add(guesses, TRANSFORM_LOG_LOG, 0, 0, middle - 1);
    ValueAndSlope at[3];
    if (!measure(model, function, at))
        return guesses;
    add_powers(guesses, at[0], at[2]);
    add_quadratic(guesses, at);
    add(guesses, TRANSFORM_EXP, at[1].value,
        -log(at[2].slope / at[0].slope) / (at[2].value - at[0].value), 1);
    return guesses;
}
