#include "model/cases/input_solver.h"
#include "model/equation/equation.h"
#include "model/model_apply_spec.h"
#include "model/sample_cases.h"
#include "spec/spec_read.h"

#include <math.h>
#include <string.h>

static Model *model_of(const char *equation, const char *limits, Range a, Range b)
{
    g_autofree char *text = g_strdup_printf(
        "<nomogram version='1'><equation>%s</equation><result name='y' %s/>"
        "<input name='a' min='%g' max='%g'/><input name='b' min='%g' max='%g'/>%s</nomogram>",
        equation, limits, a.min, a.max, b.min, b.max,
        strchr(equation, 'k') ? "<input name='k' min='1' max='2'/>" : "");
    g_autoptr(GError) error = NULL;
    g_autoptr(Spec) spec = spec_parse("test.xml", text, strlen(text), &error);
    g_assert_no_error(error);
    Model *model = model_from_equation(spec, NULL, &error);
    g_assert_no_error(error);
    return model;
}

static void test_rounding(void)
{
    const Range round = range_round_outward((Range){121.8, 247});
    g_assert_true(round.min == 120 && round.max == 248);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 2000; i++) {
        const double min =
            g_rand_double_range(random, -1, 1) * pow(10, g_rand_int_range(random, -6, 6));
        const Range seen = {min, min + pow(10, g_rand_double_range(random, -5, 6))};
        const Range wider = range_round_outward(seen);
        const double most = 0.02 * range_span(seen);
        g_assert_true(wider.min <= seen.min && seen.min - wider.min <= most);
        g_assert_true(wider.max >= seen.max && wider.max - seen.max <= most);
        g_assert_true(wider.min * seen.min > 0 && wider.max * seen.max > 0);
    }
}

/* With a from 1 to 5 and b from 2 to 9. */
static void test_result_ranges(void)
{
    static const struct {
        const char *equation, *limits;
        Range range;
        bool passes_min, passes_max;
    } examples[] = {
        {"y = a + b", "", {3, 14}, false, false},
        {"y = a + b", "min='-100' max='1000'", {3, 14}, false, false},
        {"y = a + b", "min='5'", {5, 14}, true, false},
        {"y = 1/(a + b - 2)", "max='0.5'", {0.08, 0.5}, false, true},
        {"y = sqrt(a + b - 5)", "min='-1'", {0, 3}, true, false},
        {"y = (a + b - 3)^2", "", {0, 121}, false, false},
        {"y = (a + b - 4)^2", "min='2' max='50'", {2, 50}, true, true},
        {"y = (a - 3)^2 + b", "", {2, 13}, false, false},
        {"y = (a - 2)*b", "max='20'", {-9, 20}, false, true},
        {"y^3 + a*y = b", "min='1' max='100'", {1, 1.92}, true, false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        g_autoptr(Model) model =
            model_of(examples[i].equation, examples[i].limits, (Range){1, 5}, (Range){2, 9});
        const Result *result = model->results;
        const Range range = result->variable.range, wanted = examples[i].range;
        if (MAX(fabs(range.min - wanted.min), fabs(range.max - wanted.max)) >
                0.02 * range_span(wanted) ||
            result->passes_min != examples[i].passes_min ||
            result->passes_max != examples[i].passes_max)
            g_test_fail_printf("%s gave %g to %g, passing %d and %d", examples[i].equation,
                               range.min, range.max, result->passes_min, result->passes_max);
    }
}

/* A chart is drawn from the terms and the link, so they must satisfy the equation as typed. */
static void test_links(void)
{
    static const char *const outers[] = {"y = %s",          "y = exp(-(%s)/50)", "1/y = %s",
                                         "y = 3*(%s)^1.8",  "log(y) = (%s)/40",  "y^3 + y = %s",
                                         "y = 9 - sqrt(%s)"};
    static const char *const inners[] = {"%g*a + %g*log(b)", "a^%g*b^%g", "%g/a + %g/b",
                                         "(a + %g)/(b + %g)", "%g*a*b + a/%g"};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t i = 0; i < G_N_ELEMENTS(outers) * G_N_ELEMENTS(inners); i++) {
        const double p = g_rand_double_range(random, 0.2, 1.5),
                     q = g_rand_double_range(random, 0.2, 1.5);
        g_autofree char *inner = g_strdup_printf(inners[i % G_N_ELEMENTS(inners)], p, q);
        g_autofree char *equation = g_strdup_printf(outers[i / G_N_ELEMENTS(inners)], inner);
        g_autoptr(Model) model = model_of(equation, "", (Range){p, 20}, (Range){1 + q, 9});
        g_test_message("%s", equation);
        g_assert_cmpuint(model->n_terms, ==, 2);
        for (size_t sample = 1000; sample < 1030; sample++) {
            double values[3];
            sample_case(model, sample, values);
            const double sum = model_sum(model, values);
            values[2] = function_of(model->results[0].of_sum, sum);
            g_assert_true(variable_admits(&model->results[0].variable, values[2]));
            g_assert_cmpfloat_with_epsilon(function_at(model->residual, values), 0,
                                           1e-9 * (1 + fabs(values[2])));
            g_assert_cmpfloat_with_epsilon(function_of(model->results[0].to_sum, values[2]), sum,
                                           1e-9);
        }
    }
}

/* No even sample falls in so narrow a window. */
static void test_requirement_boundary_cases(void)
{
    const char *text = "<nomogram version='1'><equation>y = a + b</equation>"
                       "<input name='a' min='1' max='5'/><input name='b' min='2' max='9'/>"
                       "<require>a &lt; 2 or abs(a - 3.217) &lt; 0.00001</require></nomogram>";
    g_autoptr(Spec) spec = spec_parse("test.xml", text, strlen(text), NULL);
    g_autoptr(Model) model = model_from_equation(spec, NULL, NULL);
    g_assert_nonnull(model);
    double values[2];
    bool found = false;
    for (size_t i = 0; sample_or_boundary_case(model, i, 0, ALL_BOUNDARY_CASES, values); i++)
        found = found || fabs(values[0] - 3.217) < 0.00001;
    g_assert_true(found);
}

/* A corner at the end of a range is no turn. */
static void test_solver_survey(void)
{
    g_autoptr(Model) model =
        model_of("y = max(a^(1/3)*b, 0.5*sqrt(a)*b^1.5)", "", (Range){20, 90}, (Range){1, 2});
    InputSolver solver = {model, .input = 0};
    input_solver_survey(&solver);
    g_assert_cmpint(solver.turns, ==, TURNS_NEVER);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/model/rounding", test_rounding);
    g_test_add_func("/model/result-ranges", test_result_ranges);
    g_test_add_func("/model/links", test_links);
    g_test_add_func("/model/requirement-boundary-cases", test_requirement_boundary_cases);
    g_test_add_func("/model/solver-survey", test_solver_survey);
    return g_test_run();
}
