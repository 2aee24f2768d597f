#include "model/cases/input_solver.h"

#include "model/sample_cases.h"
#include "numeric/rng.h"
#include "numeric/roots.h"
#include "numeric/sort.h"

#include <math.h>

enum { MANY_PROBES = 513, SURVEYED_CASES = 64, SURVEYED_CELLS = 128 };

/* Of the input's range: the shortest stretch that counts as level. */
#define LEVEL_SHARE 1e-6

typedef struct {
    const InputSolver *solver;
    const Model *model;
    const Variable *input, *result;
    double *values;
    double wanted, leeway;
    double wanted_sum; /* of an additive model, less all that the input does not move */
} InputSearch;

static bool is_moved(const InputSolver *solver, const Term *term)
{
    const Model *model = solver->model;
    return term_reads(term, solver->input) || model->inputs[model->n_inputs - 1].derivation;
}

static double sum_of_terms(const InputSolver *solver, const double *values, bool moved)
{
    double sum = 0;
    for (size_t i = 0; i < solver->model->n_terms; i++)
        if (is_moved(solver, &solver->model->terms[i]) == moved)
            sum += function_at(solver->model->terms[i].score, values);
    return sum;
}

static InputSearch search_for(const InputSolver *solver, double *values, double wanted,
                              double leeway)
{
    const Model *model = solver->model;
    const Function *to_sum = model->results[solver->result].to_sum;
    values[model->n_inputs] = wanted;
    return (InputSearch){solver,
                         model,
                         &model->inputs[solver->input],
                         &model->results[solver->result].variable,
                         values,
                         wanted,
                         leeway,
                         to_sum ? function_of(to_sum, wanted) - model->constant -
                                      sum_of_terms(solver, values, false)
                                : NAN};
}

static const double *case_with(const InputSearch *search, double value)
{
    search->values[search->solver->input] = value;
    model_derive(search->model, search->values);
    return search->values;
}

static double result_with(const InputSearch *search, double value)
{
    return model_result(search->model, search->solver->result, case_with(search, value));
}

static bool gives(const InputSearch *search, double value, double result)
{
    return fabs(result_with(search, value) - result) <= 1e-9 * fabs(result);
}

static bool gives_as_stated(const InputSearch *search, double value)
{
    return fabs(result_with(search, value) - search->wanted) <= search->leeway;
}

/* Zero where the input gives the wanted result. Unlike the result, it goes on beyond its range. */
static double miss_body(const void *data, const double *value)
{
    const InputSearch *search = data;
    const Model *model = search->model;
    const double *values = case_with(search, *value);
    const Function *own = model->results[search->solver->result].solution;
    if (own)
        return function_at(own, values) - search->wanted;
    return model_is_additive(model)
               ? sum_of_terms(search->solver, values, true) - search->wanted_sum
               : function_at(model->residual, values);
}

static void miss_breaks(const void *data, const FunctionLine *line, Breaks *breaks)
{
    const InputSearch *search = data;
    const Model *model = search->model;
    const FunctionLine along = {search->values, search->solver->input, line->domain, NULL};
    function_add_breaks(model->solution, &along, breaks);
    for (size_t i = 0; i < model->n_terms && !model->solution; i++)
        function_add_breaks(model->terms[i].score, &along, breaks);
}

static Function *miss_new(const InputSearch *search)
{
    return function_new_broken(miss_body, miss_breaks, 1, (void *)search, NULL);
}

void input_solver_survey(InputSolver *solver)
{
    const Model *model = solver->model;
    const Variable *input = &model->inputs[solver->input];
    g_autofree double *values = g_new(double, model->n_inputs + 1);
    probes_across(input->range, solver->probes, FEW_PROBES);
    guint most = variable_is_discrete(input) ? 2 : 0;
    for (size_t i = 0;
         most < 2 && sample_or_boundary_case(model, i, SURVEYED_CASES, SURVEYED_CASES, values);
         i++) {
        const double wanted =
            function_probe(model->results[solver->result].variable.range, hashed_fraction(i));
        const InputSearch search = search_for(solver, values, wanted, 0);
        g_autoptr(Function) miss = miss_new(&search);
        g_autoptr(GArray) probes = function_probes(miss, input->range, SURVEYED_CELLS);
        /* A turn may lie close to an end. */
        g_array_append_vals(probes, solver->probes, FEW_PROBES);
        sort_unique(probes);
        g_autoptr(GArray) turns = function_turns_among(miss, probes);
        /* Where the input has no effect, the turns are those of rounding. */
        if (turns->len > most && !gives(&search, g_array_index(turns, double, 0),
                                        result_with(&search, input->range.min)))
            most = turns->len;
    }
    solver->turns = most == 0 ? TURNS_NEVER : most == 1 ? TURNS_ONCE : TURNS_UNKNOWN;
}

/* Adds the results at the probes to `reach`, and any probe that gives the wanted one to `roots`:
 * rounding may have put the answer just past an end. Fails if some probe gives no result. */
static bool find_reach(const InputSearch *search, const double *probes, size_t count, Range *reach,
                       Roots *roots)
{
    bool whole = true;
    for (size_t i = 0; i < count && roots->count == 0; i++) {
        double result = result_with(search, probes[i]);
        if (isnan(result)) {
            /* A link may end with the result's range, and still tell which end was passed. */
            const double beyond =
                model_result_in_range(search->model, search->solver->result, search->values);
            result = isinf(beyond) ? range_at(search->result->range, beyond > 0) : NAN;
        } else if (fabs(result - search->wanted) <= 1e-9 * fabs(search->wanted)) {
            roots->at[roots->count++] = probes[i];
        }
        whole = whole && !isnan(result);
        *reach = isnan(result) ? *reach : range_including(*reach, result);
    }
    return whole;
}

/* Fails where a few probes leave a doubt of what can be reached. */
static bool find_quickly(const InputSearch *search, const Function *miss, Range *reach,
                         Roots *roots)
{
    const double ends[] = {search->input->range.min, search->input->range.max};
    const bool monotone = search->solver->turns == TURNS_NEVER;
    *roots = monotone ? function_roots(miss, ends, 2)
                      : function_roots(miss, search->solver->probes, FEW_PROBES);
    return roots->count > 0 || (monotone && find_reach(search, ends, 2, reach, roots));
}

/* The values that give the wanted result. If there are none, `reach` gains the results there are.
 */
static Roots find_values(const InputSearch *search, Range *reach)
{
    Roots roots = {0};
    for (size_t i = 0; i < search->input->n_levels && roots.count < MOST_ROOTS; i++)
        if (gives_as_stated(search, (double)i))
            roots.at[roots.count++] = (double)i;
    g_autoptr(Function) miss = miss_new(search);
    if (variable_is_discrete(search->input) ||
        (search->solver->turns != TURNS_UNKNOWN && find_quickly(search, miss, reach, &roots)))
        return roots;
    double probes[MANY_PROBES];
    probes_across(search->input->range, probes, MANY_PROBES);
    roots = function_all_roots(miss, probes, MANY_PROBES);
    find_reach(search, probes, MANY_PROBES, reach, &roots);
    return roots;
}

/* Rounding may have put a second answer just past an end. */
static void add_end(const InputSearch *search, double end, Roots *roots)
{
    if (roots->count != 1 || !gives(search, end, search->wanted) ||
        gives(search, (end + roots->at[0]) / 2, search->wanted))
        return;
    *roots = (Roots){.count = 2, .at = {fmin(end, roots->at[0]), fmax(end, roots->at[0])}};
}

/* A count is rounded up, unless the whole number below gives the result as it was stated. */
static void make_whole(const InputSearch *search, Roots *roots)
{
    Roots whole = {0};
    for (size_t i = 0; i < roots->count; i++) {
        const double below = floor(roots->at[i]);
        const double value = gives_as_stated(search, below) ? below : ceil(roots->at[i]);
        if (whole.count == 0 || value != whole.at[whole.count - 1])
            whole.at[whole.count++] = value;
    }
    *roots = whole;
}

/* Of several answers, only those that meet the requirements count. */
static void keep_valid(const InputSearch *search, Roots *roots)
{
    Roots valid = {0};
    for (size_t i = 0; i < roots->count; i++)
        if (!model_broken_requirement(search->model, case_with(search, roots->at[i])))
            valid.at[valid.count++] = roots->at[i];
    if (valid.count > 0)
        *roots = valid;
}

/* Whether the values beside a root give the same result, on either side. */
static bool is_on_stretch(const InputSearch *search, double root)
{
    const Variable *result = search->result;
    if ((result->has_floor && search->wanted == result->floor) ||
        (result->has_cap && search->wanted == result->cap))
        return true;
    const Range range = search->input->range;
    const double step = LEVEL_SHARE * range_span(range), near[] = {root - step, root + step};
    const double misses[] = {miss_body(search, &near[0]), miss_body(search, &near[1])};
    /* A smooth crossing, as nearly all are. Rounding on a level stretch is not so even. */
    if (misses[0] != -misses[1] && fabs(misses[0] + misses[1]) < 1e-3 * fabs(misses[0]))
        return false;
    for (size_t side = 0; side < 2; side++) {
        const double far = 2 * near[side] - root;
        if (range_holds(range, far) && miss_body(search, &far) == misses[side])
            return true;
    }
    return gives(search, range.min, search->wanted) &&
           gives(search, range_at(range, 0.5), search->wanted);
}

static bool refuse(const InputSearch *search, const Roots *roots, bool stretch, Range reach,
                   GError **error)
{
    const Variable *input = search->input;
    const char *result = search->result->name;
    const Numeral wanted = number_plain(search->wanted, 10);
    if (stretch)
        return FAIL(error, ERROR_INPUT,
                    "%s does not fix %s here: a whole stretch of it gives %s; state its value",
                    result, input->name, wanted.text);
    if (roots->count > 1) {
        g_autofree char *first = variable_value_text(input, roots->at[0]);
        g_autofree char *second = variable_value_text(input, roots->at[1]);
        return FAIL(error, ERROR_INPUT,
                    "both %s = %s and %s = %s give %s = %s; state which, or narrow its range",
                    input->name, first, input->name, second, result, wanted.text);
    }
    if (variable_is_discrete(input))
        return FAIL(error, ERROR_INPUT, "no level of '%s' gives %s = %s; state the level instead",
                    input->name, result, wanted.text);
    g_autofree char *range = variable_range_text(input);
    g_autofree char *reached =
        reach.min > reach.max || range_holds(reach, search->wanted)
            ? g_strdup("")
            : g_strdup_printf(", only %s to %s", number_plain(reach.min, 5).text,
                              number_plain(reach.max, 5).text);
    return FAIL(error, ERROR_INPUT, "no %s from %s gives %s = %s%s; change the other inputs",
                input->name, range, result, wanted.text, reached);
}

bool input_solve(const InputSolver *solver, double *values, double wanted, double leeway,
                 GError **error)
{
    const InputSearch search = search_for(solver, values, wanted, leeway);
    Range reach = RANGE_EMPTY;
    Roots roots = find_values(&search, &reach);
    if (solver->turns != TURNS_NEVER && !variable_is_discrete(search.input)) {
        add_end(&search, search.input->range.min, &roots);
        add_end(&search, search.input->range.max, &roots);
    }
    const bool stretch = roots.count > 0 && !variable_is_discrete(search.input) &&
                         is_on_stretch(&search, roots.at[0]);
    if (search.input->integer)
        make_whole(&search, &roots);
    keep_valid(&search, &roots);
    if (roots.count != 1 || stretch)
        return refuse(&search, &roots, stretch, reach, error);
    values[solver->input] = roots.at[0];
    return true;
}
