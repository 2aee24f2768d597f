#include "layout/grid/plan/panel_tree.h"

#include "layout/grid/plan/grid_tuning.h"
#include "layout/grid/plan/rewrites.h"
#include "numeric/javascript_writer.h"

#include <string.h>

typedef struct {
    Expr *expr;
    GPtrArray *trees;
} SolvedPart;

typedef struct {
    const FormCases *cases;
    const Model *model;
    GPtrArray *nodes;
    GArray *solved; /* SolvedPart */
    size_t work;    /* in nodes of the expressions that have been split */
    /* For each input that stands in for an earlier result: the tree that gives it. */
    const GridNode *proxied[MOST_VARIABLES];
} TreeSearch;

double grid_node_value(const GridNode *node, const double *values)
{
    if (node->kind == GRID_AXIS)
        return node->measure ? function_of(node->measure, values[node->input])
                             : values[node->input];
    return grid_node_at(
        node, grid_node_value(node->from[0], values),
        node->from[1] ? grid_node_value(node->from[1], values) : values[node->input], NAN);
}

void grid_node_at_script(const void *data, Script *script)
{
    const GridNode *node = data;
    script_write(script, "{const v=Array(%u).fill(0);v[%u]=x[0];v[%u]=x[1];return %f(v)}",
                 (size_t)PANEL_ARGS, node->args[0], node->args[1], node->function);
}

void grid_node_script(const void *data, Script *script)
{
    const GridNode *node = data;
    if (node->kind == GRID_AXIS && node->measure)
        script_write(script, "%f([x[%u]])", node->measure, node->input);
    else if (node->kind == GRID_AXIS)
        script_write(script, "x[%u]", node->input);
    else
        script_write(
            script, node->from[1] ? "f[%u]([f[%u](x),f[%u](x)])" : "f[%u]([f[%u](x),x[%u]])",
            script_add(script, grid_node_at_script, node),
            script_add(script, grid_node_script, node->from[0]),
            node->from[1] ? script_add(script, grid_node_script, node->from[1]) : node->input);
}

static void node_free(void *node)
{
    function_unref(((GridNode *)node)->function);
    function_unref(((GridNode *)node)->measure);
    expr_unref(((GridNode *)node)->part);
    g_free(node);
}

static GridNode *node_new(TreeSearch *search, GridNode node)
{
    const AxisChoice axis = search->model->inputs[node.input].pins.axis;
    node.breaks_pin |= node.kind == GRID_AXIS
                           ? axis == AXIS_CURVES
                           : node.kind == GRID_CURVES && axis && axis != AXIS_CURVES;
    GridNode *own = g_memdup2(&node, sizeof node);
    g_ptr_array_add(search->nodes, own);
    return own;
}

static const GridNode *axis_new(TreeSearch *search, size_t input)
{
    return search->proxied[input] ? search->proxied[input]
                                  : node_new(search, (GridNode){.kind = GRID_AXIS, .input = input});
}

/* `second` is NULL for a panel with curves of `input`, or with one curve if that is SPLIT_NO_INPUT.
 */
static GridNode *panel_new(TreeSearch *search, Function *function, const GridNode *first,
                           const GridNode *second, size_t input)
{
    const bool alone = !second && input == SPLIT_NO_INPUT;
    GridNode node = {.kind = second  ? GRID_JOIN
                             : alone ? GRID_ONE_CURVE
                                     : GRID_CURVES,
                     .input = alone ? 0 : input,
                     .from = {first, second},
                     .function = function_ref(function),
                     .args = {0, alone ? PANEL_ARGS - 1 : input},
                     .n_panels = 1};
    for (size_t i = 0; i < 2 && node.from[i]; i++) {
        const GridNode *from = node.from[i];
        node.args[i] = from->result               ? from->proxy
                       : grid_node_is_input(from) ? from->input
                                                  : search->model->n_inputs + 1 + i;
        node.n_panels += from->n_panels;
        node.n_kinked += from->n_kinked;
        node.breaks_pin |= from->breaks_pin;
    }
    return node_new(search, node);
}

/* Where a part stands in the whole. */
typedef enum { PART_INNER, PART_FURTHER, PART_RESULT, PART_RELATION } PartRole;

/* Guide curves graduate the quantity that they give, so only those of a min or max can match
 * another. */
static bool can_match(const GridNode *node)
{
    return node->kind != GRID_JOIN || (node->is_extremum && expr_extremum(node->part));
}

static void add_join(TreeSearch *search, GPtrArray *trees, Function *function, const GridNode *a,
                     const GridNode *b, PartRole role, const ExprSplit *split)
{
    GridNode *node = panel_new(search, function, a, b, 0);
    node->result_arg = role == PART_RELATION ? search->model->n_inputs : 0;
    node->is_extremum = split->is_extremum && can_match(a) && can_match(b);
    node->has_corners = split_has_condition(split->outer);
    node->kinked = !node->is_extremum && split_has_joint_condition(split->outer);
    node->n_kinked += node->kinked;
    g_ptr_array_add(trees, node);
}

/* The last input may have curves or, where the panel's own quantity has the curves, an axis.
 * Those follow a kink that runs aslant, which the eye cannot between an input's curves. */
static void add_with_input(TreeSearch *search, GPtrArray *trees, Function *function,
                           const GridNode *first, const ExprSplit *split, PartRole role)
{
    const size_t input = split->input;
    const bool kinked = split_has_joint_condition(split->outer);
    if (role != PART_RELATION && !search->proxied[input]) {
        GridNode *node = panel_new(search, function, first, NULL, input);
        node->kinked = kinked && !variable_is_discrete(&search->model->inputs[input]);
        node->n_kinked += node->kinked;
        g_ptr_array_add(trees, node);
    }
    /* There is nothing between two levels for a contour to pass through. */
    const Variable *inputs = search->model->inputs;
    if (variable_is_discrete(&inputs[input]) ||
        (first->kind == GRID_AXIS && variable_is_discrete(&inputs[first->input])))
        return;
    if ((role >= PART_RESULT || kinked || inputs[input].pins.axis ||
         (search->proxied[input] && first->kind != GRID_AXIS)) &&
        (first->kind != GRID_AXIS || first->input < input))
        add_join(search, trees, function, first, axis_new(search, input), role, split);
}

/* A panel with kinks counts twice, so that it is weighed against one more that would spare it. */
static size_t size_of(const GridNode *tree)
{
    return tree->n_panels > MOST_PANELS || tree->breaks_pin ? G_MAXINT
                                                            : tree->n_panels + tree->n_kinked;
}

static gint by_size(const void *a, const void *b)
{
    return (gint)size_of(*(const GridNode *const *)a) - (gint)size_of(*(const GridNode *const *)b);
}

/* Keeps those within `spare` of the smallest: up to `most`, evenly from first to last. */
static void keep_smallest(GPtrArray *trees, size_t spare, size_t most)
{
    g_ptr_array_sort(trees, by_size);
    const GridNode *const *all = (const GridNode *const *)trees->pdata;
    size_t count = 0;
    while (count < trees->len && size_of(all[count]) < G_MAXINT &&
           size_of(all[count]) <= size_of(all[0]) + spare)
        count++;
    const size_t kept = MIN(count, most);
    for (size_t i = 0; i < kept; i++)
        trees->pdata[i] = trees->pdata[i * count / kept];
    g_ptr_array_set_size(trees, (gint)kept);
}

static const GPtrArray *trees_of_part(TreeSearch *search, const Expr *expr, size_t depth);

static void add_split(TreeSearch *search, GPtrArray *trees, const ExprSplit *split, PartRole role,
                      size_t depth)
{
    g_autoptr(Function) function = split_bind(search->model, split->outer);
    if (!function)
        return;
    const GPtrArray *firsts = trees_of_part(search, split->parts[0], depth + 1);
    const GPtrArray *seconds =
        split->parts[1] ? trees_of_part(search, split->parts[1], depth + 1) : NULL;
    for (size_t i = 0; i < firsts->len; i++) {
        if (!seconds && split->input == SPLIT_NO_INPUT)
            g_ptr_array_add(trees,
                            panel_new(search, function, firsts->pdata[i], NULL, SPLIT_NO_INPUT));
        else if (!seconds)
            add_with_input(search, trees, function, firsts->pdata[i], split, role);
        for (size_t j = 0; seconds && j < seconds->len; j++)
            add_join(search, trees, function, firsts->pdata[i], seconds->pdata[j], role, split);
    }
}

/* It takes the splits. */
static void add_splits(TreeSearch *search, GPtrArray *trees, GArray *splits, PartRole role,
                       size_t depth)
{
    for (size_t i = 0; i < splits->len; i++)
        add_split(search, trees, &g_array_index(splits, ExprSplit, i), role, depth);
    g_array_unref(splits);
}

static bool has_tree_under(const GPtrArray *trees, size_t size)
{
    for (size_t i = 0; i < trees->len; i++)
        if (size_of(trees->pdata[i]) < size)
            return true;
    return false;
}

static void add_trees(TreeSearch *search, GPtrArray *trees, const Expr *expr, PartRole role,
                      size_t depth)
{
    const Variables inputs = split_inputs(search->model, expr);
    g_autoptr(Function) function =
        variables_count(inputs) <= 2 ? split_bind(search->model, expr) : NULL;
    if (variables_count(inputs) == 1 && function) {
        const size_t input = variables_first(inputs);
        if (search->proxied[input] || role == PART_FURTHER || role == PART_RESULT) {
            g_ptr_array_add(
                trees, panel_new(search, function, axis_new(search, input), NULL, SPLIT_NO_INPUT));
            return;
        }
        Function *measure =
            function_slice(function, (const double[PANEL_ARGS]){0}, PANEL_ARGS, input);
        g_ptr_array_add(
            trees,
            node_new(search, (GridNode){.kind = GRID_AXIS, .input = input, .measure = measure}));
    }
    if (variables_count(inputs) < 2 || depth >= MOST_PANELS || search->work > tuning.split_work)
        return;
    search->work += expr->n_nodes * variables_count(inputs);
    if (role != PART_RELATION)
        add_splits(search, trees, split_at_conditions(search->cases, expr), role, depth);
    const size_t count = variables_count(inputs);
    if (count == 2) {
        const size_t pair[] = {variables_first(inputs), variables_first(inputs & (inputs - 1))};
        for (size_t i = 0; i < 2 && function; i++)
            add_with_input(search, trees, function, axis_new(search, pair[i]),
                           &(ExprSplit){.outer = (Expr *)expr, .input = pair[!i]}, role);
    } else {
        add_splits(search, trees, split_off_inputs(search->cases, expr), role, depth);
    }
    /* A single line is easier to follow than two, unless an input must be entered again. */
    if (count > 2 && !has_tree_under(trees, count)) {
        search->work += tuning.halving_work * expr->n_nodes * count;
        add_splits(search, trees, split_in_two(search->cases, expr), role, depth);
    }
    if (role != PART_RELATION && !has_tree_under(trees, count)) {
        search->work += tuning.rewriting_work * expr->n_nodes * count;
        add_splits(search, trees, rewrites_find(search->cases, expr), role, depth);
    }
}

static const GPtrArray *trees_of_part(TreeSearch *search, const Expr *expr, size_t depth)
{
    for (size_t i = 0; i < search->solved->len; i++)
        if (expr_equal(g_array_index(search->solved, SolvedPart, i).expr, expr))
            return g_array_index(search->solved, SolvedPart, i).trees;
    /* It is listed while it is still empty, so that a part which leads back to itself ends. */
    const SolvedPart part = {expr_ref(expr), g_ptr_array_new()};
    g_array_append_val(search->solved, part);
    g_autoptr(GPtrArray) trees = g_ptr_array_new();
    add_trees(search, trees, expr, PART_INNER, depth);
    keep_smallest(trees, 0, tuning.part_trees);
    for (size_t i = 0; i < trees->len; i++)
        ((GridNode *)trees->pdata[i])->part = expr_ref(expr);
    g_ptr_array_extend(part.trees, trees, NULL, NULL);
    return part.trees;
}

static void forget_parts(TreeSearch *search)
{
    for (size_t i = 0; i < search->solved->len; i++) {
        expr_unref(g_array_index(search->solved, SolvedPart, i).expr);
        g_ptr_array_unref(g_array_index(search->solved, SolvedPart, i).trees);
    }
    g_array_set_size(search->solved, 0);
}

/* Gives a further result a tree, and puts one of its inputs in its place in all the `formulas`.
 * That input must have no other use. Of the trees that there are, it takes the `choice`th. */
static bool stand_in_for(TreeSearch *search, Expr **formulas, size_t result, size_t choice)
{
    const Model *model = search->model;
    g_autoptr(Expr) own = expr_ref(formulas[result]);
    g_autoptr(Expr) rest = split_replaced(formulas[0], own, 0);
    Variables spare = split_inputs(model, own) & ~split_inputs(model, rest);
    while (spare && variable_is_discrete(&model->inputs[variables_first(spare)]))
        spare &= spare - 1;
    g_autoptr(GPtrArray) trees = g_ptr_array_new();
    add_trees(search, trees, own, PART_FURTHER, 0);
    keep_smallest(trees, 0, tuning.part_trees);
    forget_parts(search);
    if (!spare || trees->len == 0)
        return false;
    GridNode *root = trees->pdata[choice % trees->len];
    root->result = result;
    root->proxy = variables_first(spare);
    root->part = expr_ref(own);
    search->proxied[root->proxy] = root;
    for (size_t i = 0; i < model->n_results; i++) {
        Expr *shorter = expr_renamed(formulas[i], own, model->inputs[root->proxy].name);
        expr_unref(formulas[i]);
        formulas[i] = shorter;
    }
    return true;
}

/* Trees in which each of several equations ends a panel, so that its result can have a scale. */
static void add_trees_of_results(TreeSearch *search, GPtrArray *trees, size_t choice)
{
    const Model *model = search->model;
    g_autoptr(GPtrArray) formulas = expr_array_new();
    for (size_t i = 0; i < model->n_results; i++) {
        const Result *result = &model->results[i];
        if (!result->formula || (i > 0 && variable_is_held(&result->variable)))
            return;
        g_ptr_array_add(formulas, expr_ref(result->formula));
    }
    memset(search->proxied, 0, sizeof search->proxied);
    forget_parts(search);
    for (size_t i = 0; i + 1 < model->n_results; i++)
        if (!stand_in_for(search, (Expr **)formulas->pdata, model_nth_result(model, i), choice))
            return;
    add_trees(search, trees, formulas->pdata[0], PART_RESULT, 0);
}

/* One panel of a sum: some terms, added to what reaches the panel. */
typedef struct {
    const Model *model;
    const Term *terms[2]; /* either may be NULL */
    bool is_last;
} TermSum;

static double term_sum_body(const void *data, const double *args)
{
    const TermSum *panel = data;
    const Model *model = panel->model;
    double sum = args[model->n_inputs + 1] + args[model->n_inputs + 2];
    for (size_t i = 0; i < 2 && panel->terms[i]; i++)
        sum += function_at(panel->terms[i]->score, args);
    return panel->is_last ? function_of(model->results[0].of_sum, model->constant + sum) : sum;
}

static void term_sum_script(const void *data, Script *script)
{
    const TermSum *panel = data;
    const Model *model = panel->model;
    if (panel->is_last)
        script_write(script, "%f([%n+", model->results[0].of_sum, model->constant);
    script_write(script, "x[%u]+x[%u]", model->n_inputs + 1, model->n_inputs + 2);
    for (size_t i = 0; i < 2 && panel->terms[i]; i++)
        script_write(script, "+%f(x)", panel->terms[i]->score);
    script_write(script, panel->is_last ? "])" : "");
}

static Function *term_sum_new(const Model *model, const Term *a, const Term *b, bool is_last)
{
    const TermSum panel = {model, {a, b}, is_last};
    return function_scripted(function_new(term_sum_body, g_memdup2(&panel, sizeof panel), g_free),
                             term_sum_script);
}

/* A model known only by its terms. The first interaction, or else two plain terms, starts a line
 * that takes in the plain terms; each further interaction joins it. */
static const GridNode *tree_of_terms(TreeSearch *search, bool swapped)
{
    const Model *model = search->model;
    g_autoptr(GPtrArray) terms = g_ptr_array_new();
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++) {
        if (term->n_partners > 1)
            return NULL;
        const bool starts = term->n_partners > 0 &&
                            (terms->len == 0 || ((const Term *)terms->pdata[0])->n_partners == 0);
        g_ptr_array_insert(terms, starts ? 0 : -1, (void *)term);
    }
    const GridNode *tree = NULL;
    for (size_t i = 0; i < terms->len; i++) {
        const Term *term = terms->pdata[i];
        const Term *other =
            !tree && !term->n_partners && i + 1 < terms->len ? terms->pdata[++i] : NULL;
        const bool is_last = i + 1 == terms->len, joins = tree && term->n_partners > 0;
        g_autoptr(Function) own = term_sum_new(model, term, other, is_last && !joins);
        if (!other && !term->n_partners) {
            tree = tree ? panel_new(search, own, tree, NULL, term->input) : NULL;
            continue;
        }
        const size_t pair[] = {term->input, other ? other->input : term->partners[0]};
        const GridNode *start =
            panel_new(search, own, axis_new(search, pair[swapped]), NULL, pair[!swapped]);
        g_autoptr(Function) both = term_sum_new(model, NULL, NULL, is_last);
        tree = joins ? panel_new(search, both, tree, start, 0) : start;
    }
    return tree;
}

static double result_body(const void *data, const double *values)
{
    const Model *model = data;
    const double value = model_uncapped(model, values);
    if (!isinf(value) || model->formula || !model->residual)
        return value;
    /* The curves run on past the end of an implicit result's range. */
    const Range range = model->results[0].variable.range;
    const double end = value > 0 ? range.max : range.min;
    const double beyond =
        range.min > 0 && value < 0 ? end / 2 : end + copysign(range_span(range) / 4, value);
    g_autoptr(Function) residual =
        function_slice(model->residual, values, model->n_inputs + 1, model->n_inputs);
    const double root = function_solve(residual, 0, range_between(end, beyond));
    return isnan(root) ? value : root;
}

/* A web page draws no line past the result's range. */
static void result_script(const void *model, Script *script)
{
    g_autoptr(Function) result = model_uncapped_function(model);
    script_write(script, "%f(x)", result);
}

/* One panel, which needs no formula: only the result for each case. */
static void add_solved_trees(TreeSearch *search, GPtrArray *roots)
{
    const Model *model = search->model;
    g_autoptr(Function) result =
        function_scripted(function_new(result_body, (void *)model, NULL), result_script);
    for (size_t input = 0; input < model->n_inputs; input++) {
        GridNode *node = panel_new(search, result, axis_new(search, input), NULL,
                                   model->n_inputs == 1 ? SPLIT_NO_INPUT : !input);
        node->is_solved = true;
        g_ptr_array_add(roots, node);
    }
}

static void add_trees_of_one_result(TreeSearch *search, GPtrArray *roots)
{
    const Model *model = search->model;
    if (model->n_inputs > 1 && model->formula) {
        g_autoptr(Expr) live = rewrite_without_idle_branches(model, model->formula);
        const bool whole = split_inputs(model, live) == split_inputs(model, model->formula);
        add_trees(search, roots, whole ? live : model->formula, PART_RESULT, 0);
    } else if (model->n_inputs > 1 && model->relation) {
        add_trees(search, roots, model->relation, PART_RELATION, 0);
    }
    if (model->n_inputs == 1 || (model->n_inputs == 2 && model->relation && !model->formula))
        add_solved_trees(search, roots);
    /* Rearranging may have brought in a pole that the equation's own contours do not have. */
    if (model->formula && model->relation && model->n_inputs == 2 &&
        !expr_equal(model->formula, model->relation->args[0]) &&
        !expr_equal(model->formula, model->relation->args[1]))
        add_trees(search, roots, model->relation, PART_RELATION, 0);
    for (int swapped = 0; swapped < 2 && !model->formula && model->n_inputs > 1; swapped++) {
        const GridNode *tree = tree_of_terms(search, swapped);
        if (tree)
            g_ptr_array_add(roots, (void *)tree);
    }
}

PanelTrees panel_trees_find(const FormCases *cases)
{
    const Model *model = cases->model;
    const PanelTrees trees = {g_ptr_array_new(), g_ptr_array_new_with_free_func(node_free)};
    g_autoptr(GArray) solved = g_array_new(FALSE, FALSE, sizeof(SolvedPart));
    TreeSearch search = {.cases = cases, .model = model, .nodes = trees.nodes, .solved = solved};
    for (size_t choice = 0; model->n_results > 1 && choice < tuning.result_choices; choice++)
        add_trees_of_results(&search, trees.roots, choice);
    if (model->n_results == 1)
        add_trees_of_one_result(&search, trees.roots);
    keep_smallest(trees.roots, 1, tuning.trees);
    forget_parts(&search);
    return trees;
}

void panel_trees_clear(PanelTrees *trees)
{
    g_clear_pointer(&trees->roots, g_ptr_array_unref);
    g_clear_pointer(&trees->nodes, g_ptr_array_unref);
}
