#include "model/equation/implicit.h"

#include "base/number.h"
#include "model/sample_cases.h"
#include "model/sum/find_sum.h"
#include "numeric/bisection.h"
#include "numeric/javascript_writer.h"
#include "numeric/roots.h"

#include <math.h>
#include <string.h>

enum {
    PROBES = 67,
    SURVEYED_CASES = 192,
    WIDE_PROBES = 481,
    WIDELY_SURVEYED_CASES = 48,
    MOST_WIDENINGS = 2,
    SWEPT_CASES = 14,
    SWEPT_INPUTS = 4,
    FINE_PROBES = 1025,
    GAP_HALVINGS = 48,
    MOST_WORK = 16000000, /* of each check */
    SOLVING_STEPS = 12,   /* as a rule */
};

/* What a sample of cases shows of the residual. */
typedef struct {
    Range roots;
    bool rises, falls; /* through a root */
    bool leaps;        /* as in Roots */
    size_t gaps;       /* the most in one case */
} RootSummary;

static bool refuse_several(const Model *model, const double *values, const Roots *roots,
                           const char *place, GError **error)
{
    const char *name = model->results[0].variable.name;
    g_autofree char *where = model_describe(model, values, NULL);
    return FAIL(error, ERROR_INPUT,
                "%s: the equation has several roots: at %s, both %s = %s and %s = %s satisfy it; "
                "give the <result> a narrower min and max, which hold only the root that you mean, "
                "or choose it with a <require> that names %s",
                place, where, name, number_plain(roots->at[0], 6).text, name,
                number_plain(roots->at[1], 6).text, name);
}

/* How much the residual rises through a root. */
static double rise_at(const Function *residual, double root, double step)
{
    return function_of(residual, root + step) - function_of(residual, root - step);
}

/* What it takes to search one case for all its roots. */
static size_t search_cost(const Model *model, const double *probes, size_t n_probes)
{
    const size_t n = model->n_inputs;
    g_autofree double *values = g_new0(double, n + 1);
    sample_case(model, 0, values);
    g_auto(Breaks) breaks = function_breaks(
        model->residual, &(FunctionLine){values, n, {probes[0], probes[n_probes - 1]}, NULL});
    const size_t n_values =
        n_probes + SOLVING_STEPS +
        (breaks.incomplete ? 0 : (size_t)PROBES_ROUND_A_BREAK * breaks.list->len);
    return breaks.work + n_values * function_cost(model->residual);
}

/* How many of the `wanted` cases the budget allows, at `cost` each. */
static size_t affordable(size_t wanted, size_t cost)
{
    return CLAMP(MOST_WORK / cost, 3, wanted);
}

static bool survey_cases(RootSummary *survey, const Model *model, size_t n_cases,
                         const double *probes, size_t n_probes, const char *place, GError **error)
{
    const size_t n = model->n_inputs;
    g_autofree double *values = g_new0(double, n + 1);
    *survey = (RootSummary){.roots = RANGE_EMPTY};
    n_cases = affordable(n_cases, search_cost(model, probes, n_probes));
    for (size_t sample = 0; sample_or_boundary_case(model, sample, n_cases, n_cases, values);
         sample++) {
        if (model_broken_requirement(model, values))
            continue;
        g_autoptr(Function) residual = function_slice(model->residual, values, n + 1, n);
        const Roots roots = function_all_roots(residual, probes, n_probes);
        if (roots.count > 1)
            return refuse_several(model, values, &roots, place, error);
        survey->leaps |= roots.leaps;
        survey->gaps = MAX(survey->gaps, roots.gaps);
        if (roots.count == 0)
            continue;
        const double root = roots.at[0], rise = rise_at(residual, root, 1e-7 * fabs(root) + 1e-30);
        survey->roots = range_including(survey->roots, root);
        survey->rises = survey->rises || rise > 0;
        survey->falls = survey->falls || rise < 0;
    }
    if (survey->roots.min <= survey->roots.max)
        return true;
    return FAIL(error, ERROR_INPUT,
                "%s: the equation has no root for '%s' in any of %zu cases across the inputs' "
                "ranges; check it, and the min and max of the <result>",
                place, model->results[0].variable.name, n_cases);
}

/* Takes the result through its range, and finds the value of `input` that gives each. Where the
 * residual then crosses zero the other way, the solution has folded back on itself. */
static bool sweep(const Model *model, Range domain, double *values, size_t input, double *slope,
                  const char *place, GError **error)
{
    const size_t n = model->n_inputs;
    const Range range = model->inputs[input].range;
    int n_searches = 0;
    for (size_t i = 1; i < PROBES - 1; i++) {
        values[n] = function_probe(domain, (double)i / (PROBES - 1));
        g_autoptr(Function) along = function_slice(model->residual, values, n + 1, input);
        if (!(function_of(along, range.min) * function_of(along, range.max) < 0))
            continue;
        values[input] = function_solve(along, 0, range);
        g_autoptr(Function) residual = function_slice(model->residual, values, n + 1, n);
        const double rise = rise_at(residual, values[n], 1e-7 * range_span(domain));
        if (!(rise * *slope <= 0) || model_broken_requirement(model, values))
            continue;
        double probes[FINE_PROBES];
        probes_across(domain, probes, FINE_PROBES);
        const Roots roots = function_all_roots(residual, probes + 1, FINE_PROBES - 2);
        if (roots.count > 1)
            return refuse_several(model, values, &roots, place, error);
        *slope = rise;
        if (++n_searches == MOST_ROOTS)
            break;
    }
    return true;
}

/* Several roots may be had from so thin a band of cases that no sample falls in it. */
static bool check_folds(const Model *model, Range domain, double slope, const char *place,
                        GError **error)
{
    g_autofree double *values = g_new(double, model->n_inputs + 1);
    for (size_t input = 0, swept = 0; input < model->n_inputs && swept < SWEPT_INPUTS; input++) {
        if (variable_is_discrete(&model->inputs[input]))
            continue;
        swept++;
        for (size_t sample = 0;
             sample < affordable(SWEPT_CASES, (size_t)SWEPT_INPUTS * PROBES * 4 *
                                                  function_cost(model->residual));
             sample++) {
            sample_case(model, sample, values);
            if (!sweep(model, domain, values, input, &slope, place, error))
                return false;
        }
    }
    return true;
}

/* A root may lie on an end of the range, as x = 0 does for x² + px + q where q = 0. One that lies
 * there for every case is trivial, and is passed over. */
static bool check_end(const Model *model, const double *probes, double end, const char *place,
                      GError **error)
{
    const size_t n = model->n_inputs;
    g_autofree double *values = g_new(double, n + 1);
    values[n] = end;
    for (size_t sample = 0; sample < SURVEYED_CASES; sample++) {
        sample_case(model, sample, values);
        if (function_at(model->residual, values) != 0 || model_broken_requirement(model, values))
            continue;
        if (sample == 0)
            break;
        g_autoptr(Function) residual = function_slice(model->residual, values, n + 1, n);
        const Roots others = function_roots(residual, probes + 2, PROBES - 4);
        if (others.count > 0)
            return refuse_several(model, values, &(Roots){.at = {end, others.at[0]}}, place, error);
    }
    return true;
}

static bool bound_domain(const Model *model, Range *domain, const char *place, GError **error)
{
    double probes[WIDE_PROBES];
    probes_across(*domain, probes, WIDE_PROBES);
    RootSummary survey;
    if (!survey_cases(&survey, model, WIDELY_SURVEYED_CASES, probes, WIDE_PROBES, place, error))
        return false;
    const Range roots = survey.roots;
    const double margin = 3 * range_span(roots) + 1e-3 * MAX(fabs(roots.min), fabs(roots.max));
    if (isinf(domain->min))
        domain->min =
            roots.min > 0 ? roots.min - MIN(margin, 0.99 * roots.min) : roots.min - margin;
    if (isinf(domain->max))
        domain->max = roots.max + margin;
    return true;
}

typedef struct {
    Function *residual;
    size_t n_inputs;
    double probes[PROBES];
    double slope;  /* the residual's sign just above a root, or 0 if that varies */
    bool rough;    /* it has poles or gaps, so the signs at two ends prove nothing */
    bool one_gap;  /* but no more than that */
    bool thorough; /* a rough residual is cheap enough to probe round its breaks in every case */
    size_t cost;
    int serial; /* no other Solver has it */
} Solver;

/* The root between a place where the residual has a value and one where it has none, as when a
 * requirement has chosen the upper of two. NaN if halving the way meets no change of sign. */
static double root_before_gap(const Function *residual, double inside, double outside)
{
    const double first = function_of(residual, inside);
    for (Bisection edge = bisection_between(inside, outside, GAP_HALVINGS);
         bisection_next(&edge);) {
        const double value = function_of(residual, edge.middle);
        if (value * first <= 0)
            return function_solve(residual, 0, range_between(edge.inside, edge.middle));
        bisection_keep(&edge, !isnan(value));
    }
    return NAN;
}

/* The root between an end of the range and the probe just inside it, or NaN. The end itself may
 * miss by a hair, where a limit stands in for 0/0. */
static double root_at_end(const Function *residual, const double *end, int inward, double at_inside)
{
    const double at_end = function_of(residual, *end);
    if (!(fabs(at_end) <= 10 * fabs(at_inside - at_end)))
        return NAN;
    const double root = function_solve(residual, 0, range_between(*end, end[inward]));
    if (fabs(function_of(residual, root)) <= 1e-3 * fabs(at_inside))
        return root;
    return fabs(at_end) < 1e-6 * fabs(function_of(residual, end[inward + inward])) ? *end : NAN;
}

static double search_root(const Solver *solver, const double *values)
{
    const size_t n = solver->n_inputs;
    g_autofree double *args = g_new0(double, n + 1);
    for (size_t i = 0; i < n; i++)
        args[i] = values[i];
    g_autoptr(Function) residual = function_slice(solver->residual, args, n + 1, n);

    /* Just inside the ends, which may be poles. */
    const Range inner = {solver->probes[1], solver->probes[PROBES - 2]};
    const double at_min = function_of(residual, inner.min),
                 at_max = function_of(residual, inner.max);
    double root = NAN;
    if (!solver->rough && at_min * at_max <= 0) {
        root = function_solve(residual, 0, inner);
    } else if (solver->one_gap && isnan(at_min) != isnan(at_max)) {
        root = root_before_gap(residual, range_at(inner, isnan(at_min) != 0),
                               range_at(inner, isnan(at_max) != 0));
    } else if (solver->rough) {
        const Roots roots = (solver->thorough ? function_all_roots
                                              : function_roots)(residual, solver->probes, PROBES);
        if (roots.count > 1)
            return NAN;
        root = roots.count == 1 ? roots.at[0] : NAN;
    }
    if (isnan(root))
        root = root_at_end(residual, solver->probes, 1, at_min);
    if (isnan(root))
        root = root_at_end(residual, solver->probes + PROBES - 1, -1, at_max);
    if (!isnan(root))
        return root;
    if (isnan(at_min) && solver->slope * at_max < 0)
        return INFINITY;
    return solver->slope == 0 || isnan(at_min) ? NAN : copysign(INFINITY, -solver->slope * at_min);
}

/* A case is asked for its result again by each requirement that names it, so the last is kept. */
static double solve(const void *data, const double *values)
{
    static _Thread_local struct {
        int serial;
        double values[EQUATION_MOST_INPUTS], root;
    } last;
    const Solver *solver = data;
    const size_t size = solver->n_inputs * sizeof *values;
    if (last.serial != solver->serial || memcmp(last.values, values, size) != 0) {
        last.root = search_root(solver, values);
        last.serial = solver->serial;
        memcpy(last.values, values, size);
    }
    return last.root;
}

static void solver_breaks(const void *data, const FunctionLine *line, Breaks *breaks)
{
    const Solver *solver = data;
    g_autoptr(Function) root = function_new_broken(solve, NULL, solver->cost, (void *)solver, NULL);
    function_add_breaks(solver->residual,
                        &(FunctionLine){line->args, line->free, line->domain, root}, breaks);
}

static void solver_script(const void *data, Script *script)
{
    const Solver *solver = data;
    script_write(script, "soleRoot(withLast(%f,x,%u),%v,%n,%s)", solver->residual, solver->n_inputs,
                 solver->probes, (size_t)PROBES, solver->slope, solver->rough ? "true" : "false");
}

static Function *solution_within(const Model *model, Range domain, const char *place,
                                 GError **error)
{
    static gint serials;
    Solver solver = {.n_inputs = model->n_inputs, .serial = g_atomic_int_add(&serials, 1) + 1};
    probes_across(domain, solver.probes, PROBES);
    RootSummary survey;
    if (!survey_cases(&survey, model, SURVEYED_CASES, solver.probes + 1, PROBES - 2, place, error))
        return NULL;
    solver.slope = survey.rises - survey.falls;
    if (!check_folds(model, domain, solver.slope, place, error) ||
        !check_end(model, solver.probes, domain.min, place, error) ||
        !check_end(model, solver.probes, domain.max, place, error))
        return NULL;
    solver.residual = model->residual;
    solver.one_gap = !survey.leaps && survey.gaps == 1;
    solver.rough = survey.leaps || survey.gaps > 0;
    const size_t searching = search_cost(model, solver.probes, PROBES);
    solver.thorough = searching < MOST_WORK / SURVEYED_CASES;
    solver.cost =
        solver.rough && solver.thorough
            ? searching
            : (solver.rough * (size_t)PROBES + SOLVING_STEPS) * function_cost(model->residual);
    Function *solution =
        function_new_broken(solve, solver_breaks, solver.cost, COPY_OF(solver), g_free);
    return function_scripted(function_holding(solution, model->residual), solver_script);
}

Function *implicit_solution(const Model *model, Range *domain, const char *place, GError **error)
{
    const bool open_below = isinf(domain->min), open_above = isinf(domain->max);
    if ((open_below || open_above) && !bound_domain(model, domain, place, error))
        return NULL;
    for (int widenings = 0;; widenings++) {
        g_autoptr(Function) solution = solution_within(model, *domain, place, error);
        if (!solution || !(open_below || open_above) || widenings == MOST_WIDENINGS)
            return g_steal_pointer(&solution);
        /* The sample may have missed the furthest roots. */
        const Range reach = sample_range(model, solution, NULL, NULL, NULL);
        const bool below = open_below && reach.min == -INFINITY;
        const bool above = open_above && reach.max == INFINITY;
        if (!below && !above)
            return g_steal_pointer(&solution);
        *domain = (Range){range_at(*domain, below ? -2 : 0), range_at(*domain, above ? 10 : 1)};
    }
}
