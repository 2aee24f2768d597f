/* Each equation first becomes a Model of its own, from a Spec that holds only what it uses. An
 * earlier result is written out in it, as a <let> is. One that only a search can find is an input
 * instead, which the reader brings from its own chart. */
#include "model/equation/equation_set.h"

#include "base/arrays.h"
#include "model/equation/equation.h"
#include "model/equation/multi_result_model.h"
#include "model/equation/rearrange.h"
#include "model/equation/result_requirements.h"
#include "model/lets.h"
#include "model/sample_cases.h"
#include "model/second_scales_and_marks.h"

#include <math.h>

typedef struct {
    const Spec *spec;
    Spec *made;          /* owns the lets, inputs and requirements that stand for results */
    GPtrArray *declared; /* SpecVariable: every <result> */
    GPtrArray *lets;     /* Expr: the author's */
    GPtrArray *typed;    /* Expr: every equation */
    GHashTable
        *meanings;    /* from the name of a let, or of a result that is written out, to its Expr */
    GHashTable *used; /* the names that any equation reaches */
    GHashTable *applied; /* the SpecText of each requirement that some part has */
    GPtrArray *parts;
    bool stepwise; /* for now, no result is written out */
} EquationSet;

static void equation_set_clear(EquationSet *set)
{
    spec_free(set->made);
    g_ptr_array_unref(set->declared);
    g_clear_pointer(&set->lets, g_ptr_array_unref);
    g_ptr_array_unref(set->typed);
    g_hash_table_unref(set->meanings);
    g_hash_table_unref(set->used);
    g_hash_table_unref(set->applied);
    g_ptr_array_unref(set->parts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EquationSet, equation_set_clear)

static GHashTable *name_set_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static bool is_earlier_result(const EquationSet *set, const char *name)
{
    for (size_t i = 0; i < set->parts->len; i++)
        if (g_str_equal(((const Model *)set->parts->pdata[i])->results->variable.name, name))
            return true;
    return false;
}

/* Adds the names in `expr`, and those in whatever they stand for. */
static void reach(const EquationSet *set, const Expr *expr, GHashTable *names)
{
    g_autoptr(GPtrArray) direct = expr_names(expr);
    for (size_t i = 0; i < direct->len; i++) {
        const char *name = ((const Expr *)direct->pdata[i])->name;
        const Expr *meaning = g_hash_table_lookup(set->meanings, name);
        if (g_hash_table_add(names, g_strdup(name)) && meaning &&
            !(set->stepwise && is_earlier_result(set, name)))
            reach(set, meaning, names);
    }
}

static bool is_let(const EquationSet *set, const char *name)
{
    return g_hash_table_contains(set->meanings, name) && !is_earlier_result(set, name);
}

static bool is_known(const EquationSet *set, const char *name)
{
    return is_let(set, name) || is_earlier_result(set, name) ||
           FIND_NAMED(set->spec->inputs, SpecVariable, name);
}

/* The new name that stands alone on a side, or else the first <result> that the equation reaches.
 */
static const char *result_of(const EquationSet *set, const Expr *typed, GHashTable *names,
                             GError **error)
{
    const char *result = NULL;
    for (size_t i = 0; i < 2 && !result && typed->kind == EXPR_EQUATION; i++)
        if (typed->args[i]->kind == EXPR_NAME && !is_known(set, typed->args[i]->name))
            result = typed->args[i]->name;
    for (size_t i = 0; i < set->declared->len; i++) {
        const char *name = ((const SpecVariable *)set->declared->pdata[i])->name;
        if (!g_hash_table_contains(names, name) || is_known(set, name) || !g_strcmp0(name, result))
            continue;
        if (result)
            return EXPR_FAIL_NULL(error, typed,
                                  "this equation has two new results, '%s' and '%s'; each gives "
                                  "one, so put it after the equation that gives the other",
                                  result, name);
        result = name;
    }
    return result ? result
                  : EXPR_FAIL_NULL(error, typed,
                                   "this equation gives no new result; write one alone on a side, "
                                   "name it with <result name=\"...\"/>, or remove the equation");
}

/* Whether a requirement speaks only of what an equation reaches. If so, its lets join `names`. */
static bool applies(const EquationSet *set, const SpecText *requirement, GHashTable *names)
{
    g_autoptr(Expr) condition = spec_parse_expr(set->spec, requirement, NULL);
    g_autoptr(GHashTable) needed = name_set_new();
    if (!condition)
        return false;
    reach(set, condition, needed);
    guint count;
    g_autofree const char **list = (const char **)g_hash_table_get_keys_as_array(needed, &count);
    for (size_t i = 0; i < count; i++)
        if (!g_hash_table_contains(names, list[i]) && !is_let(set, list[i]) &&
            !expr_name_is_pi(list[i]))
            return false;
    for (size_t i = 0; i < count; i++)
        g_hash_table_add(names, g_strdup(list[i]));
    return true;
}

static GPtrArray *both(const GPtrArray *first, const GPtrArray *second)
{
    GPtrArray *all = g_ptr_array_new();
    g_ptr_array_extend(all, (GPtrArray *)first, NULL, NULL);
    g_ptr_array_extend(all, (GPtrArray *)second, NULL, NULL);
    return all;
}

static GPtrArray *requirements_for(const EquationSet *set, GHashTable *names)
{
    GPtrArray *list = both(set->spec->requirements, set->made->requirements);
    for (guint i = list->len; i-- > 0;)
        if (applies(set, list->pdata[i], names))
            g_hash_table_add(set->applied, list->pdata[i]);
        else
            g_ptr_array_remove_index(list, i);
    return list;
}

/* Whether the result is a count, as that of ceil or of whole inputs is. */
static bool gives_whole_numbers(const Model *model)
{
    enum { SAMPLES = 200 };
    g_autofree double *values = g_new(double, model->n_inputs + 1);
    Range seen = RANGE_EMPTY;
    for (size_t i = 0; i < SAMPLES; i++) {
        sample_case(model, i, values);
        const double result = model_result(model, 0, values);
        if (fabs(result - round(result)) > 1e-12 * MIN(fabs(result), 1e3))
            return false;
        seen = isnan(result) ? seen : range_including(seen, result);
    }
    return seen.min < seen.max;
}

static Model *settled_model(const Spec *spec, Notes *notes, GError **error)
{
    g_autoptr(Model) model = model_from_equation(spec, notes, error);
    if (!model || !model_settle_asides(model, spec, notes, error))
        return NULL;
    model->results[0].variable.integer = gives_whole_numbers(model);
    return g_steal_pointer(&model);
}

static Model *part_new(const EquationSet *set, const SpecText *equation, SpecVariable *result,
                       GHashTable *names, Notes *notes, GError **error)
{
    g_autoptr(GPtrArray) requirements = requirements_for(set, names);
    g_autoptr(GPtrArray) lets = both(set->made->lets, set->spec->lets);
    if (set->stepwise)
        g_ptr_array_remove_range(lets, 0, set->made->lets->len);
    g_autoptr(GPtrArray) inputs = both(set->spec->inputs, set->made->inputs);
    for (guint i = lets->len; i-- > 0;)
        if (!g_hash_table_contains(names, ((const SpecText *)lets->pdata[i])->name))
            g_ptr_array_remove_index(lets, i);
    for (guint i = inputs->len; i-- > 0;) {
        const char *name = ((const SpecVariable *)inputs->pdata[i])->name;
        if (!g_hash_table_contains(names, name) ||
            (!set->stepwise && g_hash_table_contains(set->meanings, name)))
            g_ptr_array_remove_index(inputs, i);
    }
    if (inputs->len == 0)
        return FAIL_NULL(error, ERROR_INPUT,
                         "%s: '%s' depends on no <input>; write a constant as a <let>",
                         equation->place, result->name);
    Spec own = *set->spec;
    own.equation = *equation;
    own.result = result;
    own.lets = lets;
    own.inputs = inputs;
    own.requirements = requirements;
    return settled_model(&own, notes, error);
}

/* Takes `text`. */
static void add_text(GPtrArray *texts, const char *name, char *text, const char *place)
{
    SpecText *added = g_new0(SpecText, 1);
    added->name = g_strdup(name);
    added->text = text;
    added->place = g_strdup(place);
    g_ptr_array_add(texts, added);
}

/* A result beyond its own range leads to no other. */
static void require_range(const EquationSet *set, const Model *part, const char *place)
{
    const Result *result = part->results;
    const Range required = result_requirements_limits(part);
    for (int upper = 0; upper < 2; upper++) {
        const Range range = variable_hold_range(&result->variable, result->variable.range);
        if (variable_holds_end(&result->variable, upper) ||
            (upper ? !result->passes_max || result->undefined_above || required.max <= range.max
                   : !result->passes_min || result->undefined_below || required.min >= range.min))
            continue;
        g_autoptr(Expr) condition = expr_binary(upper ? EXPR_LESS_EQUAL : EXPR_GREATER_EQUAL,
                                                expr_name(result->variable.name),
                                                expr_number(upper ? range.max : range.min));
        add_text(set->made->requirements, NULL, expr_text(condition), place);
    }
}

/* The result in the equation's own words, or NULL. */
static Expr *solved_for(const EquationSet *set, const Model *part, const Expr *typed)
{
    const char *name = part->results->variable.name;
    g_autoptr(Expr) value = part->formula ? rearrange_for(typed, name, true) : NULL;
    if (!value && part->formula)
        value = rearrange_for(typed, name, false);
    g_autoptr(GHashTable) names = name_set_new();
    if (value)
        reach(set, value, names);
    return g_hash_table_contains(names, name) ? NULL : g_steal_pointer(&value);
}

static SpecVariable *variable_named(GPtrArray *owner, const char *name, const char *place)
{
    SpecVariable *variable = spec_variable_new();
    variable->name = g_strdup(name);
    variable->place = g_strdup(place);
    g_ptr_array_add(owner, variable);
    return variable;
}

static bool is_used_after(const EquationSet *set, size_t index, const char *name)
{
    g_autoptr(GHashTable) names = name_set_new();
    for (size_t i = index + 1; i < set->typed->len; i++)
        reach(set, set->typed->pdata[i], names);
    return g_hash_table_contains(names, name);
}

static const SpecText *equation_at(const Spec *spec, size_t index)
{
    return index < spec->earlier_equations->len ? spec->earlier_equations->pdata[index]
                                                : &spec->equation;
}

/* An equation in fixed units cannot be written out in one that converts them, nor the reverse. */
static bool agree_on_units(const Spec *spec)
{
    for (size_t i = 0; i < spec->earlier_equations->len; i++)
        if (equation_at(spec, i)->converts != spec->equation.converts)
            return false;
    return true;
}

/* Written out, a result may reach further, by way of earlier ones that are beyond their ranges. */
static Range allowed_range(const Model *part)
{
    const Variable *own = &part->results->variable;
    const Variable *stepwise = part->stepwise ? &part->stepwise->results->variable : own;
    return range_shared(variable_hold_range(own, own->range),
                        variable_hold_range(stepwise, stepwise->range));
}

/* Makes the result of a part known to the equations after it. */
static void hand_on(EquationSet *set, size_t index, const char *place)
{
    const Model *part = set->parts->pdata[index];
    const Variable *result = &part->results->variable;
    if (!is_used_after(set, index, result->name))
        return;
    Expr *value =
        agree_on_units(set->spec) ? solved_for(set, part, set->typed->pdata[index]) : NULL;
    if (value) {
        g_hash_table_insert(set->meanings, result->name, value);
        add_text(set->made->lets, result->name, expr_text(value), place);
        if (set->spec->equation.converts)
            ((SpecText *)set->made->lets->pdata[set->made->lets->len - 1])->unit =
                g_strdup(result->unit);
        require_range(set, part, place);
    }
    SpecVariable *input = variable_named(set->made->inputs, result->name, place);
    input->label = g_strdup(result->label);
    input->unit = g_strdup(result->unit);
    input->symbol = g_strdup(result->symbol);
    const Range range = allowed_range(part);
    input->min = range.min;
    input->max = range.max;
}

/* In case no chart can show the part with the earlier results written out. */
static void add_stepwise(EquationSet *set, Model *part, size_t index, SpecVariable *result)
{
    g_autoptr(GHashTable) names = name_set_new();
    set->stepwise = true;
    reach(set, set->typed->pdata[index], names);
    for (size_t i = 0; i < set->made->lets->len && !part->stepwise; i++)
        if (g_hash_table_contains(names, ((const SpecText *)set->made->lets->pdata[i])->name))
            part->stepwise =
                part_new(set, equation_at(set->spec, index), result, names, NULL, NULL);
    set->stepwise = false;
    for (size_t i = 0; part->stepwise && i < part->n_requirements; i++)
        part_print_requirement(part->stepwise, part->requirements[i].condition);
}

static bool add_part(EquationSet *set, size_t index, Notes *notes, GError **error)
{
    const SpecText *equation = equation_at(set->spec, index);
    const Expr *typed = set->typed->pdata[index];
    g_autoptr(GHashTable) names = name_set_new();
    reach(set, typed, names);
    reach(set, typed, set->used);
    const char *name = result_of(set, typed, names, error);
    if (!name)
        return false;
    SpecVariable *result = FIND_NAMED(set->declared, SpecVariable, name);
    if (!result)
        result = variable_named(set->made->earlier_results, name, equation->place);
    Model *part = part_new(set, equation, result, names, notes, error);
    if (!part)
        return false;
    add_stepwise(set, part, index, result);
    if (!model_is_additive(part) && !variable_is_held(&part->results->variable))
        part->results->variable.range = allowed_range(part);
    g_ptr_array_add(set->parts, part);
    hand_on(set, index, equation->place);
    return true;
}

static bool check_declared(const EquationSet *set, GError **error)
{
    for (size_t i = 0; i < set->declared->len; i++) {
        const SpecVariable *result = set->declared->pdata[i];
        if (!is_earlier_result(set, result->name))
            return FAIL(error, ERROR_INPUT,
                        "%s: no equation gives the result '%s'; add one, or remove the <result>",
                        result->place, result->name);
    }
    for (size_t i = 0; i < set->spec->inputs->len; i++) {
        const SpecVariable *input = set->spec->inputs->pdata[i];
        if (!g_hash_table_contains(set->used, input->name))
            return FAIL(error, ERROR_INPUT,
                        "%s: the input '%s' is in no equation; use it, or remove the <input>",
                        input->place, input->name);
    }
    return true;
}

static bool read_all(EquationSet *set, GError **error)
{
    const Spec *spec = set->spec;
    if (spec->earlier_equations->len >= MOST_EQUATIONS)
        return FAIL(error, ERROR_INPUT,
                    "%s: a chart may have %d <equation>s; make those that need no scale <let>s",
                    spec->equation.place, MOST_EQUATIONS);
    if (spec->requirements->len > 0 && !agree_on_units(spec))
        return FAIL(error, ERROR_INPUT,
                    "%s: only some equations have units=\"convert\", which leaves the units of a "
                    "<require> in doubt; give it to all or to none",
                    spec->equation.place);
    g_ptr_array_extend(set->declared, spec->earlier_results, NULL, NULL);
    if (spec->result)
        g_ptr_array_add(set->declared, spec->result);
    set->lets = lets_parse(spec, error);
    for (size_t i = 0; set->lets && i < set->lets->len; i++) {
        const Expr *let = set->lets->pdata[i];
        g_hash_table_insert(set->meanings, let->args[0]->name, expr_ref(let->args[1]));
    }
    for (size_t i = 0; set->lets && i <= spec->earlier_equations->len; i++) {
        Expr *typed = spec_parse_expr(spec, equation_at(spec, i), error);
        if (!typed)
            return false;
        g_ptr_array_add(set->typed, typed);
    }
    return set->lets != NULL;
}

static bool add_requirements(const EquationSet *set, Model *model, GError **error)
{
    g_autoptr(GPtrArray) all = both(set->spec->requirements, set->made->requirements);
    for (size_t i = 0; i < all->len; i++) {
        g_autoptr(Expr) typed = spec_parse_expr(set->spec, all->pdata[i], error);
        if (!typed ||
            !joined_model_require(model, set->spec, typed, set->lets,
                                  g_hash_table_contains(set->applied, all->pdata[i]), error))
            return false;
    }
    return true;
}

Model *model_from_equations(const Spec *spec, Notes *notes, GError **error)
{
    if (spec->earlier_equations->len == 0)
        return settled_model(spec, notes, error);
    g_auto(EquationSet) set = {.spec = spec,
                               .made = spec_new(spec->path),
                               .declared = g_ptr_array_new(),
                               .typed = expr_array_new(),
                               .meanings = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
                                                                 (GDestroyNotify)expr_unref),
                               .used = name_set_new(),
                               .applied = g_hash_table_new(NULL, NULL),
                               .parts = g_ptr_array_new_with_free_func((GDestroyNotify)model_free)};
    if (!read_all(&set, error))
        return NULL;
    for (size_t i = 0; i < set.typed->len; i++)
        if (!add_part(&set, i, notes, error))
            return NULL;
    if (!check_declared(&set, error))
        return NULL;
    g_autoptr(Model) model = joined_model_new(set.parts, spec);
    g_autoptr(GPtrArray) printed = both(set.typed, set.lets);
    for (size_t i = 0; i < printed->len; i++)
        g_ptr_array_add(model->equations, expr_ref(printed->pdata[i]));
    return add_requirements(&set, model, error) ? g_steal_pointer(&model) : NULL;
}
