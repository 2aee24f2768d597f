/* Breaks are found along one input at a time. To reach a small region in several inputs, the lines
 * start from where each part of the equation is least and greatest, and each goes on from a stretch
 * between the breaks of the last. */
#include "model/boundary_cases.h"

#include "model/sample_cases.h"
#include "model/subexpression_extremes.h"
#include "numeric/rng.h"
#include "numeric/sort.h"

#include <math.h>
#include <string.h>

enum {
    MOST_CASES = 3000,
    FEWEST_CASES = 100, /* to which they are thinned where a value is dear */
    SAMPLED_STARTS = 5,
    WALKS = 24,          /* for each input that has breaks, after the first */
    MOST_WORK = 8000000, /* after which no line is begun but the first along each input */
    UTMOST_WORK = 8 * MOST_WORK,
};

typedef struct {
    Model *model;
    Rng *random;
    GArray *found; /* cases */
    size_t work;
    bool incomplete;
    bool in_requirement; /* whose breaks are not those of any scale */
} BoundarySearch;

static void add_case(BoundarySearch *search, double *values, size_t input, double value)
{
    const Model *model = search->model;
    if (!range_holds(model->inputs[input].range, value))
        return;
    values[input] = variable_nearest(&model->inputs[input], value);
    g_array_append_vals(search->found, values, (guint)model->n_inputs);
    search->work += 4 * model->n_inputs;
}

/* Adds the cases of one line, and moves `values` to one of its breaks or between two. Returns
 * whether it has any, but for its ends. */
static bool follow_line(BoundarySearch *search, const Function *function, double *values,
                        size_t input)
{
    const Variable *variable = &search->model->inputs[input];
    const Range range = variable->range;
    g_auto(Breaks) breaks = function_breaks(function, &(FunctionLine){values, input, range, NULL});
    search->work += breaks.work;
    search->incomplete |= breaks.incomplete || search->work > UTMOST_WORK;
    const Breakpoint *list = (const Breakpoint *)breaks.list->data;
    const size_t count = breaks.list->len;
    double next = values[input];
    size_t inner = 0;
    for (size_t i = 0; i < count; i++) {
        const double at = list[i].at;
        const double sides[] = {i > 0 ? list[i - 1].at : range.min,
                                i + 1 < count ? list[i + 1].at : range.max};
        add_case(search, values, input, at);
        for (size_t s = 0; s < 2; s++) {
            const double gap = sides[s] - at;
            for (int k = 1; k <= (list[i].abrupt ? 1 : 3) && gap != 0; k++)
                add_case(search, values, input, at + gap * (list[i].abrupt ? 1e-6 : pow(30, -k)));
            if (gap > 0 || (gap < 0 && i == 0))
                add_case(search, values, input, at + gap / 2);
        }
        if (at == range.min || at == range.max)
            continue;
        if (list[i].alone && !search->in_requirement)
            g_array_append_val(variable->breaks, at);
        const size_t choice = rng_below(search->random, list[i].abrupt ? 2 : 3);
        if (rng_below(search->random, ++inner) == 0)
            next = choice == 2 ? at : (at + sides[choice]) / 2;
    }
    values[input] = variable_nearest(variable, next);
    return inner > 0;
}

/* `term` is NULL if the function may read any input. */
static void explore(BoundarySearch *search, const Function *function, const Term *term,
                    const GArray *starts)
{
    const Model *model = search->model;
    const size_t n = model->n_inputs, n_given = starts->len / n;
    const size_t n_starts = n_given + (term && term->n_partners == 0 ? 1 : SAMPLED_STARTS);
    g_autofree double *values = g_new(double, n + 1);
    values[n] = NAN;
    g_autofree bool *broken = g_new0(bool, n);
    size_t n_broken = 0;
    for (size_t start = 0; start < n_starts && (start == 0 || search->work < MOST_WORK / 2);
         start++)
        for (size_t i = 0; i < n && !search->incomplete; i++) {
            if (variable_is_discrete(&model->inputs[i]) || (term && !term_reads(term, i)))
                continue;
            if (start > 0 && start <= n_given)
                memcpy(values, &g_array_index(starts, double, (start - 1) * n), n * sizeof *values);
            else
                sample_case(model, start > 0 ? start - n_given : 0, values);
            if (follow_line(search, function, values, i) && !broken[i])
                broken[i] = true, n_broken++;
        }
    const size_t n_walks = n_broken == 0 || n_starts == 1 ? 0 : WALKS * n_broken;
    for (size_t walk = 0; walk < n_walks && search->work < MOST_WORK; walk++) {
        sample_case(model, SAMPLED_STARTS + walk, values);
        for (size_t i = 0; i < n && !search->incomplete; i++)
            if (broken[(i + walk) % n])
                follow_line(search, function, values, (i + walk) % n);
    }
}

/* The first lines cross every break once, so it is the later cases that are thinned. */
static void keep_cases(const BoundarySearch *search, size_t most)
{
    const size_t n = search->model->n_inputs, count = n > 0 ? search->found->len / n : 0;
    for (size_t i = 0, kept = 0; i < count; i++)
        if (i < most / 2 ||
            rng_fraction(search->random) * (double)(count - i) < (double)(most - kept)) {
            g_array_append_vals(search->model->boundary_cases,
                                &g_array_index(search->found, double, i *n), (guint)n);
            kept++;
        }
}

bool boundary_cases_find(Model *model, const Function *function)
{
    const size_t n = model->n_inputs;
    g_array_set_size(model->boundary_cases, 0);
    for (Variable *input = model->inputs; input < model->inputs + n; input++) {
        g_clear_pointer(&input->breaks, g_array_unref);
        input->breaks = g_array_new(FALSE, FALSE, sizeof(double));
    }
    const Expr *typed = model->formula ? model->formula : model->relation;
    g_autoptr(GArray) starts =
        typed ? extremes_of_parts(model, typed) : g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(Rng) random = rng_from_seed(1);
    g_autoptr(GArray) found = g_array_copy(starts);
    BoundarySearch search = {.model = model, .random = random, .found = found};
    if (function)
        explore(&search, function, NULL, starts);
    for (size_t i = 0; i < model->n_terms && !function; i++)
        explore(&search, model->terms[i].score, &model->terms[i], starts);
    const bool complete = !search.incomplete;
    search.in_requirement = true;
    for (size_t i = 0; i < model->n_requirements; i++)
        explore(&search, model->requirements[i].holds, NULL, starts);

    keep_cases(&search, CLAMP(MOST_WORK / function_cost(function), FEWEST_CASES, MOST_CASES));
    for (size_t i = 0; i < n; i++)
        sort_unique(model->inputs[i].breaks);
    return complete;
}
