#include "spec/spec.h"

#include "base/arrays.h"
#include "base/names.h"
#include "spec/schema.h"

#include <math.h>

static void text_clear(SpecText *text)
{
    g_free(text->name);
    g_free(text->text);
    g_free(text->unit);
    g_free(text->place);
}

static void text_free(void *text)
{
    text_clear(text);
    g_free(text);
}

SpecLevel *spec_add_level(SpecVariable *variable, const char *name)
{
    SpecLevel *level = g_new(SpecLevel, 1);
    *level = (SpecLevel){g_strdup(name), .value = NAN};
    g_ptr_array_add(variable->levels, level);
    return level;
}

static void level_free(void *level)
{
    attributes_reset(level_attributes, level);
    g_free(level);
}

static void band_free(void *band)
{
    attributes_reset(band_attributes, band);
    g_free(band);
}

static void spec_lookup_free(void *data)
{
    SpecLookup *lookup = data;
    attributes_reset(lookup_attributes, lookup);
    g_free(lookup->lines);
    lookup_unref(lookup->table);
    g_free(lookup->place);
    g_free(lookup);
}

static void spec_image_free(void *image)
{
    attributes_reset(image_attributes, image);
    g_free(((SpecImage *)image)->place);
    g_free(image);
}

static void parameter_free(void *parameter)
{
    attributes_reset(parameter_attributes, parameter);
    g_free(((SpecParameter *)parameter)->place);
    g_free(parameter);
}

double spec_parameter_start(const SpecParameter *parameter)
{
    return isnan(parameter->start) ? 1 : parameter->start;
}

static void variable_reset(SpecVariable *variable)
{
    attributes_reset(input_attributes, variable);
    attributes_reset(aside_attributes, variable);
}

SpecVariable *spec_variable_new(void)
{
    SpecVariable *variable = g_new0(SpecVariable, 1);
    variable_reset(variable);
    variable->levels = g_ptr_array_new_with_free_func(level_free);
    variable->marks = g_ptr_array_new_with_free_func(text_free);
    variable->bands = g_ptr_array_new_with_free_func(band_free);
    return variable;
}

static void variable_free(void *data)
{
    SpecVariable *variable = data;
    variable_reset(variable);
    g_ptr_array_unref(variable->levels);
    g_ptr_array_unref(variable->bands);
    g_ptr_array_unref(variable->marks);
    text_clear(&variable->aside_formula);
    g_free(variable->place);
    g_free(variable);
}

static void spec_reset(Spec *spec)
{
    attributes_reset(nomogram_attributes, spec);
    attributes_reset(data_attributes, spec);
    attributes_reset(model_attributes, spec);
}

Spec *spec_new(const char *path)
{
    Spec *spec = g_new0(Spec, 1);
    spec_reset(spec);
    spec->path = g_strdup(path);
    spec->earlier_equations = g_ptr_array_new_with_free_func(text_free);
    spec->earlier_results = g_ptr_array_new_with_free_func(variable_free);
    spec->inputs = g_ptr_array_new_with_free_func(variable_free);
    spec->lets = g_ptr_array_new_with_free_func(text_free);
    spec->lookups = g_ptr_array_new_with_free_func(spec_lookup_free);
    spec->images = g_ptr_array_new_with_free_func(spec_image_free);
    spec->model.parameters = g_ptr_array_new_with_free_func(parameter_free);
    spec->requirements = g_ptr_array_new_with_free_func(text_free);
    spec->cases = g_ptr_array_new_with_free_func(text_free);
    spec->notes = g_ptr_array_new_with_free_func(text_free);
    return spec;
}

void spec_free(Spec *spec)
{
    spec_reset(spec);
    text_clear(&spec->equation);
    text_clear(&spec->model.formula);
    g_clear_pointer(&spec->result, variable_free);
    g_ptr_array_unref(spec->earlier_equations);
    g_ptr_array_unref(spec->earlier_results);
    g_ptr_array_unref(spec->inputs);
    g_ptr_array_unref(spec->lets);
    g_ptr_array_unref(spec->lookups);
    g_ptr_array_unref(spec->images);
    g_ptr_array_unref(spec->model.parameters);
    g_ptr_array_unref(spec->requirements);
    g_ptr_array_unref(spec->cases);
    g_ptr_array_unref(spec->notes);
    g_free(spec->look.place);
    g_free(spec->path);
    g_free(spec);
}

const SpecVariable *spec_input(const Spec *spec, const char *name)
{
    g_autofree const char **names = g_new(const char *, spec->inputs->len + 1);
    for (size_t i = 0; i < spec->inputs->len; i++)
        names[i] = ((const SpecVariable *)spec->inputs->pdata[i])->name;
    size_t index = 0;
    return names_find(names, spec->inputs->len, name, &index) ? spec->inputs->pdata[index] : NULL;
}

Expr *spec_parse_expr(const Spec *spec, const SpecText *text, GError **error)
{
    g_autoptr(Expr) expr = expr_parse(text->text, text->place, error);
    g_autoptr(GPtrArray) tables = g_ptr_array_new();
    for (size_t i = 0; i < spec->lookups->len; i++) {
        const SpecLookup *lookup = spec->lookups->pdata[i];
        if (lookup->table)
            g_ptr_array_add(tables, lookup->table);
    }
    return expr && tables->len > 0 ? expr_with_lookups(expr, tables) : g_steal_pointer(&expr);
}

const SpecVariable *spec_variable(const Spec *spec, const char *name)
{
    if (spec->result && g_str_equal(spec->result->name, name))
        return spec->result;
    const SpecVariable *earlier = FIND_NAMED(spec->earlier_results, SpecVariable, name);
    return earlier ? earlier : spec_input(spec, name);
}
