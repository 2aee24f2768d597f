#include "spec/elements.h"

#include "base/arrays.h"
#include "base/names.h"
#include "spec/lookup_read.h"
#include "spec/schema.h"
#include "spec/sheet_per_value.h"

#include <math.h>
#include <string.h>

/* Adds an element's fields to a list, with none of them given. */
static void *add_blank(GPtrArray *list, const Attribute *attributes, size_t size)
{
    void *owner = g_malloc0(size);
    attributes_reset(attributes, owner);
    g_ptr_array_add(list, owner);
    return owner;
}

static ElementTarget open_text(SpecText *text)
{
    return (ElementTarget){text, text, .place = &text->place};
}

static ElementTarget add_text(GPtrArray *texts)
{
    return open_text(add_blank(texts, mark_attributes, sizeof(SpecText)));
}

static ElementTarget open_nomogram(void *spec)
{
    return (ElementTarget){.owner = spec, .place = &((Spec *)spec)->look.place};
}

static ElementTarget open_parent(void *parent)
{
    return (ElementTarget){.owner = parent};
}

static ElementTarget open_equation(void *spec)
{
    SpecText *last = &((Spec *)spec)->equation;
    if (last->text)
        g_ptr_array_add(((Spec *)spec)->earlier_equations, g_memdup2(last, sizeof *last));
    *last = (SpecText){0};
    return open_text(last);
}

static ElementTarget open_model(void *spec)
{
    SpecText *formula = &((Spec *)spec)->model.formula;
    return (ElementTarget){spec, formula, &formula->place, .may_be_empty = true};
}

static ElementTarget open_let(void *spec)
{
    return add_text(((Spec *)spec)->lets);
}

static ElementTarget open_lookup(void *spec)
{
    SpecLookup *lookup = add_blank(((Spec *)spec)->lookups, lookup_attributes, sizeof *lookup);
    return (ElementTarget){.owner = lookup, .place = &lookup->place, .lines = &lookup->lines};
}

static ElementTarget open_image(void *spec)
{
    SpecImage *image = add_blank(((Spec *)spec)->images, image_attributes, sizeof *image);
    return (ElementTarget){.owner = image, .place = &image->place};
}

static ElementTarget open_parameter(void *spec)
{
    SpecParameter *parameter =
        add_blank(((Spec *)spec)->model.parameters, parameter_attributes, sizeof *parameter);
    return (ElementTarget){.owner = parameter, .place = &parameter->place};
}

static ElementTarget open_require(void *spec)
{
    return add_text(((Spec *)spec)->requirements);
}

static ElementTarget open_case(void *spec)
{
    return add_text(((Spec *)spec)->cases);
}

static ElementTarget open_note(void *spec)
{
    return add_text(((Spec *)spec)->notes);
}

static ElementTarget open_caution(void *spec)
{
    const ElementTarget target = open_note(spec);
    target.text->is_caution = true;
    return target;
}

static ElementTarget open_mark(void *variable)
{
    return add_text(((SpecVariable *)variable)->marks);
}

static ElementTarget open_aside(void *variable)
{
    SpecText *formula = &((SpecVariable *)variable)->aside_formula;
    return (ElementTarget){variable, formula, &formula->place, .may_be_empty = true};
}

static ElementTarget open_result(void *spec)
{
    if (((Spec *)spec)->result)
        g_ptr_array_add(((Spec *)spec)->earlier_results, ((Spec *)spec)->result);
    SpecVariable *result = ((Spec *)spec)->result = spec_variable_new();
    return (ElementTarget){.owner = result, .place = &result->place};
}

static ElementTarget open_input(void *spec)
{
    SpecVariable *input = spec_variable_new();
    g_ptr_array_add(((Spec *)spec)->inputs, input);
    return (ElementTarget){.owner = input, .place = &input->place};
}

static ElementTarget open_level(void *variable)
{
    return (ElementTarget){.owner = spec_add_level(variable, NULL)};
}

static ElementTarget open_band(void *variable)
{
    GPtrArray *bands = ((SpecVariable *)variable)->bands;
    return (ElementTarget){.owner = add_blank(bands, band_attributes, sizeof(SpecBand))};
}

static bool check_range(const char *name, double min, double max, GError **error)
{
    if (min >= max)
        return FAIL(error, ERROR_INPUT, "'%s' has min=\"%s\" and max=\"%s\"; min must be below max",
                    name, number_exact(min).text, number_exact(max).text);
    if (isinf(max - min))
        return FAIL(error, ERROR_INPUT, "'%s' has too wide a range; narrow it", name);
    return true;
}

static bool is_fraction(double value)
{
    return fabs(value - round(value)) > 0;
}

static bool close_variable(void *spec G_GNUC_UNUSED, void *owner, GError **error)
{
    const SpecVariable *variable = owner;
    if (variable->levels->len && (!isnan(variable->min) || !isnan(variable->max)))
        return FAIL(error, ERROR_INPUT, "'%s' has both levels and a range; remove min and max",
                    variable->name);
    if (variable->levels->len &&
        (variable->ticks || variable->aside_unit || variable->bands->len || variable->marks->len))
        return FAIL(error, ERROR_INPUT,
                    "'%s' has levels, so it takes no ticks, <aside>, <mark> or <band>; remove them",
                    variable->name);
    bool fraction = is_fraction(variable->min) || is_fraction(variable->max);
    for (size_t i = 0; variable->ticks && i < variable->ticks->len; i++)
        fraction |= is_fraction(g_array_index(variable->ticks, double, i));
    if (variable->integer == INTEGER_YES && (fraction || variable->levels->len))
        return FAIL(
            error, ERROR_INPUT,
            "'%s' has integer=\"yes\", so its min, max and ticks must be whole numbers, and "
            "it takes no levels",
            variable->name);
    if (fraction)
        ((SpecVariable *)owner)->integer = INTEGER_NO;
    return check_range(variable->name, variable->min, variable->max, error) &&
           (!variable->each || each_settle(owner, error));
}

static bool close_equation(void *spec, void *equation, GError **error G_GNUC_UNUSED)
{
    ((Spec *)spec)->look.converts |= ((const SpecText *)equation)->converts;
    return true;
}

static bool close_level(void *variable, void *owner, GError **error)
{
    const GPtrArray *levels = ((SpecVariable *)variable)->levels;
    const SpecLevel *level = owner;
    g_autofree char *name = name_fold(level->name);
    for (size_t i = 0; i + 1 < levels->len; i++) {
        g_autofree char *other = name_fold(((const SpecLevel *)levels->pdata[i])->name);
        if (strcmp(name, other) == 0)
            return FAIL(error, ERROR_INPUT, "the level '%s' is listed twice; keep one",
                        level->name);
    }
    return true;
}

static bool close_band(void *variable, void *owner, GError **error)
{
    const GPtrArray *bands = ((SpecVariable *)variable)->bands;
    const SpecBand *band = owner;
    if (isnan(band->min) && isnan(band->max))
        return FAIL(error, ERROR_INPUT, "the band '%s' needs a min, a max or both", band->name);
    if (!check_range(band->name, band->min, band->max, error))
        return false;
    for (size_t i = 0; i + 1 < bands->len; i++) {
        const SpecBand *other = bands->pdata[i];
        if (!(band->max <= other->min) && !(other->max <= band->min))
            return FAIL(error, ERROR_INPUT,
                        "the bands '%s' and '%s' overlap; end one where the other starts",
                        other->name, band->name);
    }
    return true;
}

static bool close_aside(void *parent G_GNUC_UNUSED, void *owner, GError **error)
{
    SpecVariable *variable = owner;
    const bool labelled = variable->aside_label && *variable->aside_label;
    const bool scaled = !isnan(variable->aside_factor) || !isnan(variable->aside_offset);
    if (!variable->aside_unit && !(labelled && (variable->aside_formula.text || scaled)))
        return FAIL(error, ERROR_INPUT,
                    "<aside> needs a unit, or else a label and a formula, as in <aside "
                    "label=\"Reciprocal\">1/%s</aside>",
                    variable->name);
    if (!variable->aside_unit)
        variable->aside_unit = g_strdup("");
    if (variable->aside_factor == 0)
        return FAIL(error, ERROR_INPUT,
                    "<aside> needs a factor other than 0, as in unit=\"in\" factor=\"0.03937\"");
    if (variable->aside_formula.text && scaled)
        return FAIL(error, ERROR_INPUT,
                    "<aside> has both a formula and a factor or offset; keep one");
    return true;
}

static bool close_lookup(void *spec, void *owner, GError **error)
{
    SpecLookup *lookup = owner;
    const GPtrArray *lookups = ((const Spec *)spec)->lookups;
    if (expr_name_is_function(lookup->name) ||
        FIND_NAMED(lookups, SpecLookup, lookup->name) != lookup)
        return FAIL(error, ERROR_INPUT, "there is already a function '%s'; rename the lookup",
                    lookup->name);
    if (!lookup->lines == !lookup->source.file)
        return FAIL(error, ERROR_INPUT,
                    "the lookup '%s' needs either lines of numbers or a file, and has %s",
                    lookup->name, lookup->lines ? "both" : "neither");
    return !lookup->lines || lookup_read(lookup, error);
}

static const Element variable_children[] = {
    {"level", level_attributes, open_level, .repeats = true, .close = close_level},
    {"band", band_attributes, open_band, .repeats = true, .close = close_band},
    {"aside", aside_attributes, open_aside, .close = close_aside},
    {"mark", mark_attributes, open_mark, .repeats = true},
    {0},
};

static const Element nomogram_children[] = {
    {"equation", equation_attributes, .open = open_equation, .close = close_equation,
     .repeats = true},
    {"data", data_attributes, .open = open_parent},
    {"model", model_attributes, .open = open_model},
    {"result", result_attributes, open_result, true, variable_children, close_variable},
    {"input", input_attributes, open_input, true, variable_children, close_variable},
    {"let", let_attributes, open_let, .repeats = true},
    {"parameter", parameter_attributes, open_parameter, .repeats = true},
    {"require", no_attributes, open_require, .repeats = true},
    {"case", case_attributes, open_case, .repeats = true},
    {"note", no_attributes, open_note, .repeats = true},
    {"caution", no_attributes, open_caution, .repeats = true},
    {"lookup", lookup_attributes, open_lookup, .repeats = true, .close = close_lookup},
    {"image", image_attributes, open_image, .repeats = true},
    {0},
};

const Element root_element = {"nomogram", nomogram_attributes, open_nomogram,
                              .children = nomogram_children};
