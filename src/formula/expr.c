/* The tree: building it, and looking into it. */
#include "formula/expr.h"

#include <math.h>
#include <string.h>

Expr *expr_new(ExprKind kind, const char *name, Expr *const *args, size_t n_args)
{
    Expr *expr = g_atomic_rc_box_alloc0(sizeof *expr + n_args * sizeof(Expr *));
    expr->kind = kind;
    expr->name = g_strdup(name);
    expr->n_nodes = 1;
    expr->n_args = n_args;
    for (size_t i = 0; i < n_args; i++) {
        expr->args[i] = args[i];
        expr->n_nodes += args[i]->n_nodes;
    }
    return expr;
}

Expr *expr_number(double number)
{
    Expr *expr = expr_new(EXPR_NUMBER, NULL, NULL, 0);
    expr->number = number;
    return expr;
}

Expr *expr_name(const char *name)
{
    return expr_new(EXPR_NAME, name, NULL, 0);
}

Expr *expr_string(const char *text)
{
    return expr_new(EXPR_STRING, text, NULL, 0);
}

Expr *expr_unary(ExprKind kind, Expr *arg)
{
    return expr_new(kind, NULL, &arg, 1);
}

Expr *expr_binary(ExprKind kind, Expr *left, Expr *right)
{
    return expr_new(kind, NULL, (Expr *[]){left, right}, 2);
}

Expr *expr_plus(Expr *sum, Expr *term)
{
    return sum ? expr_binary(EXPR_ADD, sum, term) : term;
}

Expr *expr_add_multiple(Expr *sum, double weight, Expr *factor)
{
    Expr *size = expr_number(fabs(weight));
    return expr_binary(weight < 0 ? EXPR_SUBTRACT : EXPR_ADD, sum,
                       factor ? expr_binary(EXPR_MULTIPLY, size, factor) : size);
}

Expr *expr_call(const char *name, Expr *arg)
{
    return expr_new(EXPR_CALL, name, &arg, 1);
}

Expr *expr_ref(const Expr *expr)
{
    return expr ? g_atomic_rc_box_acquire((Expr *)expr) : NULL;
}

static void expr_clear(void *data)
{
    Expr *expr = data;
    for (size_t i = 0; i < expr->n_args; i++)
        expr_unref(expr->args[i]);
    g_free(expr->name);
    lookup_unref(expr->lookup);
    g_clear_pointer(&expr->source, g_ref_string_release);
    g_clear_pointer(&expr->place, g_ref_string_release);
}

void expr_unref(Expr *expr)
{
    if (expr)
        g_atomic_rc_box_release_full(expr, expr_clear);
}

GPtrArray *expr_array_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)expr_unref);
}

Expr *expr_with_args(const Expr *expr, Expr *const *args)
{
    Expr *changed = expr_new(expr->kind, expr->name, args, expr->n_args);
    changed->number = expr->number;
    changed->lookup = lookup_ref(expr->lookup);
    if (expr->source) {
        changed->source = g_ref_string_acquire(expr->source);
        changed->place = g_ref_string_acquire(expr->place);
        changed->offset = expr->offset;
    }
    return changed;
}

static bool is_name(const Expr *expr, const char *name)
{
    return expr->kind == EXPR_NAME && strcmp(expr->name, name) == 0;
}

Expr *expr_substitute(const Expr *expr, const char *name, const Expr *value)
{
    if (expr->n_args == 0)
        return expr_ref(is_name(expr, name) ? value : expr);
    g_autofree Expr **args = g_new(Expr *, expr->n_args);
    for (size_t i = 0; i < expr->n_args; i++)
        args[i] = expr_substitute(expr->args[i], name, value);
    return expr_with_args(expr, args);
}

Expr *expr_renamed(const Expr *expr, const Expr *part, const char *name)
{
    if (expr_equal(expr, part))
        return expr_name(name);
    g_autofree Expr **args = g_new(Expr *, expr->n_args);
    for (size_t i = 0; i < expr->n_args; i++)
        args[i] = expr_renamed(expr->args[i], part, name);
    return expr_with_args(expr, args);
}

Expr *expr_with_lookups(const Expr *expr, const GPtrArray *lookups)
{
    g_autofree Expr **args = g_new(Expr *, expr->n_args);
    for (size_t i = 0; i < expr->n_args; i++)
        args[i] = expr_with_lookups(expr->args[i], lookups);
    Expr *changed = expr_with_args(expr, args);
    for (size_t i = 0; i < lookups->len && !changed->lookup; i++)
        if (expr_is_call(expr, ((const Lookup *)lookups->pdata[i])->name))
            changed->lookup = lookup_ref(lookups->pdata[i]);
    return changed;
}

void expr_gather_lookups(const Expr *expr, GPtrArray *lookups)
{
    if (expr->lookup && !g_ptr_array_find(lookups, expr->lookup, NULL))
        g_ptr_array_add(lookups, expr->lookup);
    for (size_t i = 0; i < expr->n_args; i++)
        expr_gather_lookups(expr->args[i], lookups);
}

static void gather_names(const Expr *expr, GHashTable *seen, GPtrArray *names)
{
    if (expr->kind == EXPR_NAME && g_hash_table_add(seen, expr->name))
        g_ptr_array_add(names, (Expr *)expr);
    for (size_t i = 0; i < expr->n_args; i++)
        gather_names(expr->args[i], seen, names);
}

GPtrArray *expr_names(const Expr *expr)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    GPtrArray *names = g_ptr_array_new();
    gather_names(expr, seen, names);
    return names;
}

bool expr_uses(const Expr *expr, const char *name)
{
    for (size_t i = 0; i < expr->n_args; i++)
        if (expr_uses(expr->args[i], name))
            return true;
    return is_name(expr, name);
}

bool expr_equal(const Expr *a, const Expr *b)
{
    if (a->kind != b->kind || a->n_args != b->n_args || a->n_nodes != b->n_nodes)
        return false;
    if (a->kind == EXPR_NUMBER)
        return a->number == b->number;
    for (size_t i = 0; i < a->n_args; i++)
        if (!expr_equal(a->args[i], b->args[i]))
            return false;
    return g_strcmp0(a->name, b->name) == 0;
}

bool expr_is_call(const Expr *expr, const char *name)
{
    return expr->kind == EXPR_CALL && strcmp(expr->name, name) == 0;
}

bool expr_calls_one_of(const Expr *expr, const char *const *names)
{
    return expr->kind == EXPR_CALL && g_strv_contains(names, expr->name);
}

bool expr_is_choice(const Expr *expr)
{
    return EXPR_CALLS(expr, "if", "ifelse", EXPR_LIMIT);
}

int expr_extremum(const Expr *expr)
{
    return EXPR_CALLS(expr, "max", "pmax") - EXPR_CALLS(expr, "min", "pmin");
}

const Expr *expr_condition_in(const Expr *expr)
{
    while (expr->n_args == 1 && EXPR_CALLS(expr, "I", "factor"))
        expr = expr->args[0];
    return expr_is_condition(expr) ? expr : NULL;
}

bool expr_name_is_pi(const char *name)
{
    return strcmp(name, "pi") == 0 || strcmp(name, "π") == 0;
}
