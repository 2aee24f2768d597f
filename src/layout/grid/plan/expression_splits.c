/* A part is sought in two ways. Copies of one branch, as a <let> gives, are found in the tree as it
 * was typed. Sums and products are also regrouped, so that the order of typing does not matter. */
#include "layout/grid/plan/expression_splits.h"

#include "base/arrays.h"
#include "formula/builtins.h"
#include "layout/common/sums_and_products.h"
#include "layout/grid/plan/grid_tuning.h"

/* No typed name can hold a control character. */
static const char *const stand_ins[] = {"\003", "\004"};

const char *split_stand_in(size_t which)
{
    return stand_ins[which];
}

Variables split_inputs(const Model *model, const Expr *expr)
{
    return algebra_variables(model, expr) & ((1U << model->n_inputs) - 1);
}

Function *split_bind(const Model *model, const Expr *outer)
{
    g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
    ExprSlot slots[MOST_VARIABLES + 2] = {0};
    for (size_t i = 0; i <= model->n_inputs; i++)
        slots[i] = variable_slot(model_variable(model, i), memory);
    for (size_t i = 0; i < 2; i++)
        slots[model->n_inputs + 1 + i].name = stand_ins[i];
    return expr_function(
        outer,
        &(ExprScope){.slots = slots, .n_slots = model->n_inputs + 3, .continues_tables = true},
        NULL);
}

Expr *split_replaced(const Expr *expr, const Expr *part, size_t which)
{
    return expr_renamed(expr, part, stand_ins[which]);
}

static void split_clear(void *data)
{
    ExprSplit *split = data;
    expr_unref(split->outer);
    expr_unref(split->parts[0]);
    expr_unref(split->parts[1]);
}

GArray *split_list_new(void)
{
    return ARRAY_OWNING(ExprSplit, split_clear);
}

/* The deepest branch whose copies hold every use of `inputs`. It belongs to `expr`. */
static const Expr *branch_holding(const Model *model, const Expr *expr, Variables inputs)
{
    const Expr *best = expr;
    for (const Expr *branch = expr, *next = expr; next; branch = next ? next : branch) {
        next = NULL;
        for (size_t i = 0; i < branch->n_args && !next; i++)
            if ((split_inputs(model, branch->args[i]) & inputs) == inputs)
                next = branch->args[i];
        g_autoptr(Expr) rest = next ? split_replaced(expr, next, 0) : NULL;
        if (rest && !(split_inputs(model, rest) & inputs))
            best = next;
    }
    return best;
}

/* Operands that can be taken in any order: of a sum, of a product, or of min() or max(). */
typedef struct {
    GPtrArray *items;
    ExprKind kind;        /* that joins them; EXPR_CALL for the last two */
    const char *function; /* then its name */
    double constant;      /* that is left over from a sum or a product */
} OperandList;

static void operand_list_clear(OperandList *list)
{
    g_ptr_array_unref(list->items);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OperandList, operand_list_clear)

static void add_arguments(GPtrArray *items, const Expr *call)
{
    for (size_t i = 0; i < call->n_args; i++)
        if (expr_is_call(call->args[i], call->name))
            add_arguments(items, call->args[i]);
        else
            g_ptr_array_add(items, expr_ref(call->args[i]));
}

/* It is empty if `expr` has no such operands. */
static OperandList operand_list_new(const FormCases *cases, const Expr *expr)
{
    OperandList list = {expr_array_new(), EXPR_CALL, expr->name, NAN};
    if (expr_extremum(expr))
        add_arguments(list.items, expr);
    /* A logarithm is read as a product first, which keeps its argument whole. */
    const bool may_add = expr->kind != EXPR_CALL;
    for (Join join = may_add ? JOIN_SUM : JOIN_PRODUCT; join <= JOIN_PRODUCT && !list.items->len;
         join++) {
        g_autoptr(GArray) operands = algebra_split(cases, expr, join, &list.constant);
        list.kind = join == JOIN_SUM ? EXPR_ADD : EXPR_MULTIPLY;
        for (size_t i = 0; i < operands->len && operands->len > 1; i++)
            g_ptr_array_add(list.items, algebra_weighted(operand_at(operands, i)->base,
                                                         operand_at(operands, i)->weight, join));
    }
    return list;
}

/* Takes both. Either may be NULL. */
static Expr *joined(const OperandList *list, Expr *a, Expr *b)
{
    if (!a || !b)
        return a ? a : b;
    return expr_new(list->kind, list->kind == EXPR_CALL ? list->function : NULL, (Expr *[]){a, b},
                    2);
}

static Expr *some_joined(const OperandList *list, guint64 chosen)
{
    Expr *all = NULL;
    for (size_t i = 0; i < list->items->len; i++)
        if (chosen >> i & 1)
            all = joined(list, all, expr_ref(list->items->pdata[i]));
    return all;
}

/* Takes `some`, and adds the operands that are not `chosen`, and the constant. */
static Expr *completed(const OperandList *list, Expr *some, guint64 chosen)
{
    return joined(list, joined(list, some, some_joined(list, ~chosen)),
                  list->kind == EXPR_CALL ? NULL : expr_number(list->constant));
}

static guint64 operands_using(const Model *model, const OperandList *list, Variables inputs)
{
    guint64 users = 0;
    for (size_t i = 0; i < list->items->len && i < 64; i++)
        users |= (guint64)((split_inputs(model, list->items->pdata[i]) & inputs) != 0) << i;
    return users;
}

/* `expr` with the first stand-in for the smallest `*part` that holds every use of `inputs`. */
static Expr *gathered(const FormCases *cases, const Expr *expr, Variables inputs, Expr **part)
{
    const Model *model = cases->model;
    const Expr *branch = branch_holding(model, expr, inputs);
    g_auto(OperandList) list = operand_list_new(cases, branch);
    const guint64 users = operands_using(model, &list, inputs);
    g_autoptr(Expr) outer = split_replaced(expr, branch, 0);
    if (list.items->len > 63 || (size_t)__builtin_popcountll(users) == list.items->len) {
        *part = expr_ref(branch);
        return g_steal_pointer(&outer);
    }
    g_autoptr(Expr) group = some_joined(&list, users);
    const bool is_one = (users & (users - 1)) == 0;
    *part = is_one ? NULL : expr_ref(group);
    g_autoptr(Expr) inner = completed(
        &list, is_one ? gathered(cases, group, inputs, part) : expr_name(stand_ins[0]), users);
    return expr_substitute(outer, stand_ins[0], inner);
}

void split_list_offer(GArray *splits, const Model *model, ExprSplit split)
{
    bool keep = true;
    for (size_t i = 0; i < 2 && split.parts[i]; i++)
        keep = keep && algebra_variables(model, split.parts[i]) >> model->n_inputs == 0 &&
               variables_count(split_inputs(model, split.parts[i])) > !split.is_extremum;
    for (size_t i = 0; i < splits->len && split.parts[1]; i++) {
        const ExprSplit *other = &g_array_index(splits, ExprSplit, i);
        keep = keep && (!other->parts[1] || (!expr_equal(other->parts[0], split.parts[0]) &&
                                             !expr_equal(other->parts[1], split.parts[0])));
    }
    if (keep)
        g_array_append_val(splits, split);
    else
        split_clear(&split);
}

GArray *split_off_inputs(const FormCases *cases, const Expr *expr)
{
    GArray *splits = split_list_new();
    const Variables inputs = split_inputs(cases->model, expr);
    /* The last input comes first, so that a tree follows the author's order where it can. */
    for (size_t input = cases->model->n_inputs; input-- > 0;) {
        if (!(inputs >> input & 1))
            continue;
        ExprSplit split = {.input = input};
        split.outer = gathered(cases, expr, inputs & ~(1U << input), &split.parts[0]);
        if (split_inputs(cases->model, split.outer))
            split_list_offer(splits, cases->model, split);
        else
            split_clear(&split);
    }
    return splits;
}

/* Each way of parting the operands of `whole`, which the first stand-in replaces in `outer`. */
static void part_operands(GArray *splits, const FormCases *cases, const Expr *outer,
                          const Expr *whole)
{
    const Model *model = cases->model;
    g_auto(OperandList) list = operand_list_new(cases, whole);
    const size_t count = list.items->len;
    for (guint64 some = 1; count <= tuning.parted_operands && 2 * some < 1U << count; some++) {
        g_autoptr(Expr) inner = completed(
            &list, joined(&list, expr_name(stand_ins[0]), expr_name(stand_ins[1])), G_MAXUINT64);
        split_list_offer(splits, model,
                         (ExprSplit){expr_substitute(outer, stand_ins[0], inner),
                                     {some_joined(&list, some), some_joined(&list, ~some)},
                                     0,
                                     expr_extremum(whole)});
    }
}

/* Each branch of two inputs or more as the second part, if the rest has one branch too. */
static void part_branches(GArray *splits, const Model *model, const Expr *expr, const Expr *branch,
                          size_t *tried)
{
    if (variables_count(split_inputs(model, branch)) < 2 || ++*tried > tuning.split_branches)
        return;
    if (branch_holding(model, branch, split_inputs(model, branch)) == branch) {
        g_autoptr(Expr) rest = split_replaced(expr, branch, 1);
        const Variables left = split_inputs(model, rest);
        const Expr *other = left ? branch_holding(model, rest, left) : rest;
        if (!expr_uses(other, stand_ins[1]))
            split_list_offer(
                splits, model,
                (ExprSplit){
                    split_replaced(rest, other, 0), {expr_ref(other), expr_ref(branch)}, 0, false});
    }
    for (size_t i = 0; i < branch->n_args; i++)
        part_branches(splits, model, expr, branch->args[i], tried);
}

GArray *split_in_two(const FormCases *cases, const Expr *expr)
{
    GArray *splits = split_list_new();
    size_t tried = 0;
    part_branches(splits, cases->model, expr, expr, &tried);
    Expr *found;
    g_autoptr(Expr) outer = gathered(cases, expr, split_inputs(cases->model, expr), &found);
    g_autoptr(Expr) whole = found;
    if (!expr_extremum(whole))
        part_operands(splits, cases, outer, whole);
    return splits;
}

/* The part of an operation that says where it has a kink or a jump; NULL if it has none. */
static const Expr *condition_of(const Expr *expr)
{
    if (expr_is_choice(expr))
        return expr_is_call(expr, EXPR_LIMIT) ? NULL : expr->args[0];
    /* The corners of a table lie along its rows and its columns. */
    if (expr->lookup)
        return expr->args[expr->n_args > 1 && expr->args[1]->n_nodes > expr->args[0]->n_nodes];
    return builtin_is_abrupt(expr) ? expr : NULL;
}

/* The most names that any one condition depends on. */
static size_t most_names_in_condition(const Expr *expr)
{
    g_autoptr(GPtrArray) names = condition_of(expr) ? expr_names(condition_of(expr)) : NULL;
    size_t most = 0;
    for (size_t i = 0; names && i < names->len; i++)
        most += !expr_name_is_pi(((const Expr *)names->pdata[i])->name);
    for (size_t i = 0; i < expr->n_args; i++) {
        const size_t within = most_names_in_condition(expr->args[i]);
        most = MAX(most, within);
    }
    return most;
}

bool split_has_condition(const Expr *expr)
{
    return most_names_in_condition(expr) > 0;
}

bool split_has_joint_condition(const Expr *expr)
{
    return most_names_in_condition(expr) > 1;
}

GArray *split_at_conditions(const FormCases *cases, const Expr *expr)
{
    GArray *splits = split_list_new();
    const Expr *part = branch_holding(cases->model, expr, split_inputs(cases->model, expr));
    g_autoptr(Expr) outer = split_replaced(expr, part, 0);
    if (split_has_condition(outer))
        split_list_offer(
            splits, cases->model,
            (ExprSplit){expr_ref(outer), {expr_ref(part), NULL}, SPLIT_NO_INPUT, false});
    else if (expr_extremum(part))
        part_operands(splits, cases, outer, part);
    return splits;
}
