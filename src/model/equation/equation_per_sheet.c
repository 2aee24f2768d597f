#include "model/equation/equation_per_sheet.h"

#include "model/equation/equation_set.h"
#include "spec/sheet_per_value.h"

#include <math.h>

static void variant_free(void *data)
{
    Variant *variant = data;
    g_clear_pointer(&variant->model, model_free);
    g_ptr_array_unref(variant->spec.inputs);
    g_ptr_array_unref(variant->spec.lets);
    spec_free(variant->made);
    g_array_unref(variant->held);
    g_free(variant->name);
    g_free(variant->title);
    g_free(variant);
}

static bool compares_with_word(const Expr *expr, const char *name)
{
    for (size_t i = 0; i < expr->n_args; i++)
        if (compares_with_word(expr->args[i], name) ||
            (expr->n_args == 2 && expr->args[i]->kind == EXPR_STRING && expr_uses(expr, name)))
            return true;
    return false;
}

/* A level stands for its value, unless the equations go by its name. */
static char *text_of(const Model *whole, HeldInput held)
{
    const Variable *input = &whole->inputs[held.input];
    const Level *level = variable_is_discrete(input) ? &input->levels[(size_t)held.value] : NULL;
    bool by_name = level && isnan(level->value);
    for (size_t i = 0; level && i < whole->equations->len; i++)
        by_name |= compares_with_word(whole->equations->pdata[i], input->name);
    g_autoptr(Expr) value =
        by_name ? expr_string(level->name) : expr_number(level ? level->value : held.value);
    return expr_text(value);
}

static void hold(Variant *variant, const Model *whole, const SpecVariable *given, const char *word)
{
    HeldInput held = {model_find_variable(whole, given->name), 0};
    size_t level;
    if (variable_find_level(&whole->inputs[held.input], word, &level))
        held.value = (double)level;
    else
        number_parse(word, &held.value);
    g_array_prepend_val(variant->held, held);
    SpecText *let = g_new(SpecText, 1);
    *let = (SpecText){.name = g_strdup(given->name),
                      .text = text_of(whole, held),
                      .unit = variant->spec.look.converts ? g_strdup(given->unit) : NULL,
                      .place = g_strdup(given->place)};
    g_ptr_array_add(variant->made->lets, let);
    g_ptr_array_add(variant->spec.lets, let);
    g_autofree char *later = variant->name;
    variant->name =
        g_strdup_printf("%s = %s%s%s", given->name, word, later ? ", " : "", later ? later : "");
}

static Variant *variant_new(const Spec *spec, const Model *whole, size_t number)
{
    Variant *variant = g_new(Variant, 1);
    *variant = (Variant){*spec, spec_new(spec->path),
                         .held = g_array_new(FALSE, FALSE, sizeof(HeldInput))};
    variant->spec.inputs = g_ptr_array_new();
    variant->spec.lets = g_ptr_array_new();
    g_ptr_array_extend(variant->spec.lets, spec->lets, NULL, NULL);
    for (size_t i = spec->inputs->len; i-- > 0;) {
        SpecVariable *given = spec->inputs->pdata[i];
        if (!given->each) {
            g_ptr_array_insert(variant->spec.inputs, 0, given);
            continue;
        }
        g_autoptr(GPtrArray) values = each_values(given);
        hold(variant, whole, given, values->pdata[number % values->len]);
        number /= values->len;
    }
    return variant;
}

GPtrArray *variants_new(const Spec *spec, const Model *whole, GError **error)
{
    size_t count = 0, n_left = 0;
    for (size_t i = 0; i < spec->inputs->len; i++) {
        const SpecVariable *given = spec->inputs->pdata[i];
        g_autoptr(GPtrArray) values = given->each ? each_values(given) : NULL;
        n_left += !values;
        count = values ? MAX(count, 1) * values->len : count;
        if (count > MOST_SHEETS_OF_A_SET)
            return FAIL_NULL(error, ERROR_INPUT,
                             "%s: each asks for more than %d sheets; list fewer values",
                             given->place, MOST_SHEETS_OF_A_SET);
    }
    if (count > 0 && n_left == 0)
        return FAIL_NULL(error, ERROR_INPUT,
                         "%s: every input has each, which leaves a sheet nothing to show; give one "
                         "a min and a max instead",
                         spec->path);
    g_autoptr(GPtrArray) variants = g_ptr_array_new_with_free_func(variant_free);
    for (size_t i = 0; i < count; i++) {
        Variant *variant = variant_new(spec, whole, i);
        g_ptr_array_add(variants, variant);
        if (!(variant->model = model_from_equations(&variant->spec, NULL, error))) {
            g_prefix_error(error, "on the sheet for %s: ", variant->name);
            return NULL;
        }
        variant->model->whole = whole;
    }
    return g_steal_pointer(&variants);
}

bool variant_holds(const Variant *variant, const Case *worked)
{
    for (size_t i = 0; i < variant->held->len; i++) {
        const HeldInput held = g_array_index(variant->held, HeldInput, i);
        if (!(fabs(worked->values[held.input] - held.value) <= 1e-9 * fabs(held.value)))
            return false;
    }
    return true;
}
