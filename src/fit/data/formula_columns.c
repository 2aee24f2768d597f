/* Which columns a formula means. */
#include "fit/data/dataset_read_private.h"

#include "base/names.h"
#include "fit/data/dot_columns.h"

/* A column keeps its unit in its name only if the formula wrote it so. */
static const char *proper_name(const Table *table, size_t index, const char *typed)
{
    const char *name = table_name(table, index);
    const Column *column = table_column_at(table, index, NULL);
    size_t found;
    return !column || names_find(&name, 1, typed, &found) ? name : column->header;
}

/* `names` has the spelling of each column that the formula has used so far. */
static Expr *respell(const Expr *expr, const Table *table, const char **names, GError **error)
{
    size_t index;
    if (expr->kind == EXPR_NAME) {
        if (expr_name_is_pi(expr->name) && !table_find(table, expr->name, &index, NULL))
            return expr_ref(expr);
        if (!table_find(table, expr->name, &index, error))
            return NULL;
        if (!names[index])
            names[index] = proper_name(table, index, expr->name);
        return g_str_equal(names[index], expr->name) ? expr_ref(expr) : expr_name(names[index]);
    }
    if (expr->n_args == 0)
        return expr_ref(expr);
    g_autoptr(GPtrArray) args = expr_array_new();
    for (size_t i = 0; i < expr->n_args; i++) {
        Expr *arg = respell(expr->args[i], table, names, error);
        if (!arg)
            return NULL;
        g_ptr_array_add(args, arg);
    }
    g_ptr_array_set_free_func(args, NULL);
    return expr_with_args(expr, (Expr **)args->pdata);
}

static bool is_column(const Table *table, const char *name, size_t index)
{
    size_t found;
    return name && table_find(table, name, &found, NULL) && found == index;
}

static bool is_weight(const Table *table, const Spec *spec, size_t index)
{
    g_autoptr(Expr) weights =
        spec->model.weights ? weights_parse(table, spec->model.weights, NULL) : NULL;
    return weights && weights->kind == EXPR_NAME && is_column(table, weights->name, index);
}

/* Whether a text of the chart file has the name as a word, followed by `after`. */
static bool any_mentions(const GPtrArray *texts, const char *name, const char *after)
{
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strdup_printf("(?<!\\w)%s(?!\\w)%s", escaped, after);
    for (size_t i = 0; i < texts->len; i++)
        if (g_regex_match_simple(pattern, ((const SpecText *)texts->pdata[i])->text, 0, 0))
            return true;
    return false;
}

/* What is said of a column outside the formula. */
static Use use_in_spec(const Table *table, size_t index, const Spec *spec)
{
    const char *name = table_name(table, index);
    if (is_column(table, spec->model.fold_column, index) || is_weight(table, spec, index) ||
        is_column(table, spec->model.group_column, index))
        return USE_NONE;
    return spec_input(spec, name) || any_mentions(spec->cases, name, "`?\\s*=") ||
                   any_mentions(spec->requirements, name, "")
               ? USE_PLAIN
               : USE_UNNAMED;
}

static Use use_in_formula(const Formula *formula, const char *name)
{
    if (expr_uses(formula->outcome, name))
        return formula->outcome->kind == EXPR_NAME ? USE_OUTCOME : USE_IN_OUTCOME;
    if (formula->status && expr_uses(formula->status, name))
        return USE_NONE;
    g_autoptr(GPtrArray) factors = formula_used_factors(formula);
    Use use = USE_NONE;
    for (size_t f = 0; f < factors->len && use != USE_PLAIN; f++) {
        const Expr *factor = factors->pdata[f];
        if (expr_uses(factor, name))
            use = factor->kind == EXPR_NAME ? USE_PLAIN : USE_FUNCTION;
    }
    return use;
}

/* Only the expanded formula tells which of the columns that it names are in its terms. */
static bool find_uses(const Expr *respelt, const char *const *names, size_t width, Use *uses,
                      bool *intercept, GError **error)
{
    /* Two stand-ins for the other columns, since a power needs as many. */
    g_autoptr(GPtrArray) dot = g_ptr_array_new_null_terminated(2, NULL, TRUE);
    g_ptr_array_add(dot, " one");
    g_ptr_array_add(dot, " another");
    for (size_t i = 0; i < width; i++)
        if (names[i])
            g_ptr_array_add(dot, (char *)names[i]);
    g_autoptr(Formula) formula = formula_expand(respelt, (const char *const *)dot->pdata, error);
    if (!formula)
        return false;
    *intercept = formula->intercept;
    for (size_t i = 0; i < width; i++)
        if (names[i])
            uses[i] = use_in_formula(formula, names[i]);
    return true;
}

Formula *formula_for_table(const Expr *parsed, const Table *table, const Spec *spec, Penalty remedy,
                           Notes *notes, GError **error)
{
    g_autofree const char **names = g_new0(const char *, table_width(table));
    g_autoptr(Expr) respelt = respell(parsed, table, names, error);
    if (!respelt)
        return NULL;
    const size_t width = formula_has_dot(parsed) ? table_width(table) : 0;
    g_autofree Use *uses = g_new(Use, width);
    for (size_t i = 0; i < width; i++)
        uses[i] = use_in_spec(table, i, spec);
    DotRequest request = {.model = &spec->model, .remedy = remedy};
    if (width > 0 && !(find_uses(respelt, names, width, uses, &request.intercept, error) &&
                       dot_choose(table, request, uses, notes, error)))
        return NULL;
    g_autoptr(GPtrArray) dot = g_ptr_array_new();
    for (size_t i = 0; i < width; i++)
        if (names[i] ? !expr_uses(respelt->args[0], names[i]) : uses[i] != USE_NONE)
            g_ptr_array_add(dot, (char *)(names[i] ? names[i] : table_name(table, i)));
    g_ptr_array_add(dot, NULL);
    return formula_expand(respelt, (const char *const *)dot->pdata, error);
}
