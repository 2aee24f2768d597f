#include "layout/curved/curve_fit.h"
#include "numeric/scale_mapping.h"

static const Box box = {20, 30, 180, 250};

static Point place(const CurvedScale *scale, double value)
{
    return (Point){function_of(scale->x, value), function_of(scale->y, value)};
}

typedef struct {
    const CurvedScale *result;
    Point from, to;
} Line;

static double side_body(const void *data, const double *value)
{
    const Line *line = data;
    return point_cross(point_towards(line->from, line->to),
                       point_minus(place(line->result, *value), line->from));
}

/* Lays random lines across the scales, and finds each crossing by bisection. */
static double worst_miss_mm(const CurvedFit *fit, const Relation *relation)
{
    g_auto(CurvedScale) a = curved_scale(fit, 0, box), b = curved_scale(fit, 1, box),
                        c = curved_scale(fit, CURVED_RESULT, box);
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    double worst = 0;
    for (int i = 0; i < 200; i++) {
        const double inputs[] = {function_probe(a.range, g_rand_double(random)),
                                 function_probe(b.range, g_rand_double(random))};
        Line line = {&c, place(&a, inputs[0]), place(&b, inputs[1])};
        g_autoptr(Function) side = function_new(side_body, &line, NULL);
        const double reading = function_solve(side, 0, c.range);
        const double truth = function_at(relation->result, inputs);
        if (truth >= c.range.min && truth <= c.range.max) {
            g_assert_false(isnan(reading));
            worst = fmax(worst, point_distance(place(&c, reading), place(&c, truth)));
        } else {
            g_assert_true(isnan(reading));
        }
    }
    return worst;
}

/* A chart that is known to exist: three bowed, unevenly graduated scales, in any order. */
typedef struct {
    double x[CURVED_SCALES], lean[CURVED_SCALES], bow[CURVED_SCALES], crowding[CURVED_SCALES];
    Point from, to;
} Hidden;

static Point hidden_point(const Hidden *hidden, size_t scale, double y)
{
    return (Point){hidden->x[scale] + hidden->lean[scale] * tanh(y) + hidden->bow[scale] * cos(y),
                   y};
}

static double hidden_side(const void *data, const double *y)
{
    const Hidden *hidden = data;
    return point_cross(point_minus(hidden->to, hidden->from),
                       point_minus(hidden_point(hidden, CURVED_RESULT, *y), hidden->from));
}

static double hidden_result(const void *data, const double *inputs)
{
    Hidden hidden = *(const Hidden *)data;
    Point marks[CURVED_INPUTS];
    for (size_t i = 0; i < CURVED_INPUTS; i++) {
        const double k = hidden.crowding[i];
        marks[i] = hidden_point(&hidden, i, 2 * expm1(k * inputs[i]) / expm1(k) - 1);
    }
    hidden.from = marks[0], hidden.to = marks[1];
    g_autoptr(Function) side = function_new(hidden_side, &hidden, NULL);
    return exp(0.3 * hidden.crowding[CURVED_RESULT] * function_solve(side, 0, (Range){-20, 20}));
}

static void test_a_hidden_chart_is_found(void)
{
    for (guint32 seed = 0; seed < 6; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        Hidden hidden = {0};
        for (size_t i = 0; i < CURVED_SCALES; i++) {
            hidden.x[i] = 1.5 * (double)((i + seed) % CURVED_SCALES);
            hidden.lean[i] = g_rand_double_range(random, -0.25, 0.25);
            hidden.bow[i] = g_rand_double_range(random, -0.3, 0.3);
            hidden.crowding[i] = g_rand_double_range(random, -4, 4);
        }
        g_autoptr(Function) result = function_new(hidden_result, &hidden, NULL);
        const Relation relation = {result, .ranges = {{0, 1}, {0, 1}, {1e-4, 1e4}}};
        g_autoptr(CurvedFit) fit = curved_fit(&relation, box_height(box));
        const CurvedAccuracy accuracy = curved_accuracy(fit, box);
        g_assert_cmpfloat(accuracy.miss_mm, <, 0.06);
        g_assert_cmpfloat(accuracy.slip_mm / accuracy.result_mm, <, 0.003);
        g_assert_cmpfloat(worst_miss_mm(fit, &relation), <, 0.06);
    }
}

static double rippled_sum(const void *height, const double *inputs)
{
    return inputs[0] + inputs[1] + *(const double *)height * sin(inputs[0] * inputs[1]);
}

static void test_an_entangled_relation_is_found_wanting(void)
{
    double height = 0.5;
    g_autoptr(Function) result = function_new(rippled_sum, &height, NULL);
    const Relation relation = {result, .ranges = {{0, 3}, {0, 3}, {-1, 7}}};
    g_autoptr(CurvedFit) fit = curved_fit(&relation, box_height(box));
    g_assert_false(curved_accuracy_suffices(curved_accuracy(fit, box)));
}

static double larger_root(const void *data G_GNUC_UNUSED, const double *pq)
{
    return (sqrt(pq[0] * pq[0] - 4 * pq[1]) - pq[0]) / 2;
}

static void test_a_stretch_with_no_result_is_left_off(void)
{
    g_autoptr(Function) result = function_new(larger_root, NULL, NULL);
    const Relation relation = {result, .ranges = {{-30, 30}, {-10, -1}, {2, 3}}};
    g_autoptr(CurvedFit) fit = curved_fit(&relation, box_height(box));
    g_auto(CurvedScale) p = curved_scale(fit, 0, box);
    /* p = -x - q/x runs from -8/3 to 3. */
    g_assert_true(p.range.min > -4 && p.range.min < -8.0 / 3);
    g_assert_true(p.range.max > 3 && p.range.max < 4.5);
    g_assert_cmpfloat(worst_miss_mm(fit, &relation), <, 0.06);
}

static void test_results_all_out_of_range_give_no_fit(void)
{
    g_autoptr(Function) result = function_new(larger_root, NULL, NULL);
    const Relation relation = {result, .ranges = {{-10, 5}, {-10, -1}, {20, 30}}};
    g_assert_null(curved_fit(&relation, box_height(box)));
}

static double arch(const void *data G_GNUC_UNUSED, const double *uv)
{
    return uv[1] * uv[0] * (4 - uv[0]) + uv[1] * uv[1];
}

static void test_a_scale_doubles_back_where_the_result_does(void)
{
    g_autoptr(Function) result = function_new(arch, NULL, NULL);
    const Relation relation = {result, .ranges = {{0.5, 3.2}, {1, 3}, {0, 40}}};
    g_autoptr(CurvedFit) fit = curved_fit(&relation, box_height(box));
    g_auto(CurvedScale) u = curved_scale(fit, 0, box), v = curved_scale(fit, 1, box);
    g_assert_cmpuint(u.turns->len, ==, 1);
    g_assert_cmpfloat_with_epsilon(g_array_index(u.turns, double, 0), 2, 0.011);
    g_assert_cmpuint(v.turns->len, ==, 0);
}

static void test_a_parameter_can_become_a_logit(void)
{
    enum { COUNT = 9 };
    double values[COUNT], parameters[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        parameters[i] = (double)i / (COUNT - 1);
        values[i] = 1 / (1 + exp(5 - 12 * parameters[i]));
    }
    const Range range = {values[0], values[COUNT - 1]};
    const ScaleParameter logit =
        parameter_through(parameter_usual(range), values, parameters, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        const double parameter = parameter_of(&logit, values[i]);
        g_assert_cmpfloat_with_epsilon(parameter, parameters[i], 0.002);
        g_assert_cmpfloat_with_epsilon(parameter_value(&logit, parameter), values[i], 1e-12);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/curved/hidden", test_a_hidden_chart_is_found);
    g_test_add_func("/curved/entangled", test_an_entangled_relation_is_found_wanting);
    g_test_add_func("/curved/trim", test_a_stretch_with_no_result_is_left_off);
    g_test_add_func("/curved/no-result", test_results_all_out_of_range_give_no_fit);
    g_test_add_func("/curved/turn", test_a_scale_doubles_back_where_the_result_does);
    g_test_add_func("/curved/parameter", test_a_parameter_can_become_a_logit);
    return g_test_run();
}
