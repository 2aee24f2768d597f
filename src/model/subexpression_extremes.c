/* A climb from samples finds the top of anything broad. Interval arithmetic then shows whether some
 * box of cases could hold a higher value, and the most promising box is halved until one does. */
#include "model/subexpression_extremes.h"

#include "model/sample_cases.h"
#include "numeric/sort.h"

#include <math.h>
#include <string.h>

enum {
    MOST_CASES = 128,
    HALVINGS = 160,    /* for each input of a part */
    FINEST = 34,       /* halvings of one input */
    BOUNDING_COST = 8, /* in values */
    MOST_WORK = 30000000,
};

/* Of a part's span: a box that promises less than this more is not opened. */
#define LEAST_GAIN 0.02

typedef struct {
    double promise; /* sign × the part is at most this */
    size_t depth;
    Range sides[];
} Subbox;

/* A search for the top of sign × a part. */
typedef struct {
    const Model *model;
    const Program *program;
    const bool *used;
    double sign, height, least_gain;
    double *best, *values;
    GSequence *cells; /* the most promising first, and of those the smallest */
} BranchAndBound;

static int compare_cells(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    const Subbox *first = a, *second = b;
    const int order = sort_order(second->promise, first->promise);
    return order ? order : sort_order((double)second->depth, (double)first->depth);
}

static double middle_of(const Variable *input, Range side)
{
    return variable_is_discrete(input) ? floor(range_at(side, 0.5)) : function_probe(side, 0.5);
}

/* Takes over the cell. */
static void try_cell(BranchAndBound *search, Subbox *cell)
{
    const Model *model = search->model;
    const Range bounds = program_bounds(search->program, cell->sides);
    cell->promise = search->sign > 0 ? bounds.max : -bounds.min;
    if (!(cell->promise > search->height + search->least_gain)) {
        g_free(cell);
        return;
    }
    for (size_t i = 0; i < model->n_inputs; i++)
        search->values[i] = middle_of(&model->inputs[i], cell->sides[i]);
    const double height = search->sign * program_run(search->program, search->values);
    if (height > search->height) {
        search->height = height;
        memcpy(search->best, search->values, model->n_inputs * sizeof(double));
    }
    g_sequence_insert_sorted(search->cells, cell, compare_cells, NULL);
}

/* The inputs take turns. */
static void halve(BranchAndBound *search, const Subbox *cell)
{
    const size_t n = search->model->n_inputs;
    for (size_t depth = cell->depth; depth < MIN(cell->depth + n, FINEST * n); depth++) {
        const size_t i = depth % n;
        if (!search->used[i] || cell->sides[i].min == cell->sides[i].max)
            continue;
        const Variable *input = &search->model->inputs[i];
        const double middle = middle_of(input, cell->sides[i]);
        for (int upper = 0; upper < 2; upper++) {
            Subbox *half = g_memdup2(cell, sizeof *cell + n * sizeof(Range));
            half->depth = depth + 1;
            if (upper)
                half->sides[i].min = middle + variable_is_discrete(input);
            else
                half->sides[i].max = middle;
            try_cell(search, half);
        }
        return;
    }
}

/* Returns how many halvings it took. */
static size_t pursue(BranchAndBound search, size_t most_halvings)
{
    const size_t n = search.model->n_inputs;
    g_autoptr(GSequence) cells = search.cells = g_sequence_new(g_free);
    g_autofree double *values = g_new(double, n);
    search.values = values;
    Subbox *whole = g_malloc0(sizeof *whole + n * sizeof(Range));
    for (size_t i = 0; i < n; i++)
        whole->sides[i] = search.model->inputs[i].range;
    try_cell(&search, whole);
    size_t count = 0;
    for (; count < most_halvings && !g_sequence_is_empty(cells); count++) {
        GSequenceIter *first = g_sequence_get_begin_iter(cells);
        const Subbox *cell = g_sequence_get(first);
        if (cell->promise <= search.height + search.least_gain)
            break;
        halve(&search, cell);
        g_sequence_remove(first);
    }
    return count;
}

typedef struct {
    const Model *model;
    GArray *cases;
    GPtrArray *searched; /* Expr */
    size_t work;
} PartExtremes;

static bool is_spent(const PartExtremes *survey)
{
    return survey->work > MOST_WORK || survey->cases->len >= MOST_CASES * survey->model->n_inputs;
}

static void add_case(PartExtremes *survey, const double *values)
{
    const size_t n = survey->model->n_inputs;
    for (size_t i = 0; i < survey->cases->len; i += n)
        if (memcmp(&g_array_index(survey->cases, double, i), values, n * sizeof *values) == 0)
            return;
    g_array_append_vals(survey->cases, values, (guint)n);
}

static gboolean is_same(const void *a, const void *b)
{
    return expr_equal(a, b);
}

static void search_part(PartExtremes *survey, const Expr *part)
{
    const Model *model = survey->model;
    const size_t n = model->n_inputs;
    if (is_spent(survey) || g_ptr_array_find_with_equal_func(survey->searched, part, is_same, NULL))
        return;
    g_ptr_array_add(survey->searched, expr_ref(part));
    g_autofree bool *used = g_new0(bool, n);
    const size_t n_used = model_mark_inputs(model, part, used);
    survey->work += 50 * part->n_nodes;
    g_autoptr(Program) program = n_used > 1 ? model_program(model, part, false, NULL) : NULL;
    if (!program)
        return;
    g_autoptr(Function) function = model_bind(model, part, false, NULL);
    g_autofree double *ends = g_new(double, 2 * n);
    const Range seen = sample_range(model, function, used, ends, ends + n);
    if (seen.min > seen.max)
        return;
    const size_t cost = function_cost(function), halving_cost = 2 * cost * BOUNDING_COST + 4 * n;
    survey->work += (200 + 200 * n_used) * cost;
    for (size_t top = 0; top < 2; top++) {
        const BranchAndBound search = {.model = model,
                                       .program = program,
                                       .used = used,
                                       .sign = top ? 1 : -1,
                                       .height = top ? seen.max : -seen.min,
                                       .least_gain = LEAST_GAIN * range_span(seen),
                                       .best = ends + top * n};
        survey->work +=
            halving_cost * pursue(search, MIN(HALVINGS * n_used, MOST_WORK / 8 / halving_cost));
        add_case(survey, search.best);
    }
}

static Expr *under(const Expr *guard, Expr *condition)
{
    return guard ? expr_binary(EXPR_AND, expr_ref(guard), condition) : condition;
}

/* `guard` is the condition under which `expr` is chosen, or NULL. */
static void search_conditions(PartExtremes *survey, const Expr *expr, const Expr *guard)
{
    if (is_spent(survey) || expr_is_call(expr, EXPR_LIMIT))
        return;
    const bool choice = expr_is_choice(expr);
    if (!choice && !expr_is_condition(expr)) {
        for (size_t i = 0; i < expr->n_args; i++)
            search_conditions(survey, expr->args[i], guard);
        return;
    }
    const Expr *test = choice ? expr->args[0] : expr;
    g_autoptr(Expr) holds = under(guard, expr_ref(test));
    g_autoptr(Expr) fails = under(guard, expr_unary(EXPR_NOT, expr_ref(test)));
    search_part(survey, holds);
    if (guard)
        search_part(survey, fails);
    for (size_t i = 0; i < expr->n_args; i++)
        search_conditions(survey, expr->args[i],
                          !choice || i == 0 ? guard
                          : i == 1          ? holds
                                            : fails);
}

/* Whatever goes into a function, a power or a divisor, and each whole summand. */
static void search_values(PartExtremes *survey, const Expr *expr)
{
    const size_t first = expr_is_call(expr, EXPR_LIMIT) ? 2 : 0;
    for (size_t i = first; i < expr->n_args && !is_spent(survey); i++) {
        const Expr *part = expr->args[i];
        const bool bent = expr->kind == EXPR_CALL || expr->kind == EXPR_POWER ||
                          (expr->kind == EXPR_DIVIDE && i == 1);
        const bool summand = expr_precedence(expr) == PRECEDENCE_SUM && expr_is_product(part);
        if (part->n_args > 0 && (bent || summand))
            search_part(survey, part);
        search_values(survey, part);
    }
}

GArray *extremes_of_parts(const Model *model, const Expr *expr)
{
    g_autoptr(GPtrArray) searched = expr_array_new();
    PartExtremes survey = {model, g_array_new(FALSE, FALSE, sizeof(double)), searched, 0};
    search_conditions(&survey, expr, NULL);
    search_part(&survey, expr);
    search_values(&survey, expr);
    return survey.cases;
}
