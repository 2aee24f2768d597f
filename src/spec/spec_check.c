/* Checks between the parts of a description, made once the command line has had its say. */
#include "spec/spec_read.h"

#include "spec/schema.h"

#include <math.h>

bool spec_check_validation(const Spec *spec, GError **error)
{
    const char *picked = NULL;
    for (const Attribute *attribute = model_attributes; attribute->name; attribute++) {
        g_autofree char *value = attribute_get(attribute, spec);
        if (!value || !schema_picks_validation(attribute->name))
            continue;
        if (picked)
            return FAIL(error, ERROR_INPUT, "%s and %s are two kinds of validation; keep one",
                        picked, attribute->name);
        picked = attribute->name;
    }
    if (spec->model.group_column && (spec->model.fold_column || spec->model.test_table))
        return FAIL(error, ERROR_INPUT,
                    "%s already says which rows are tested, so group-column has no use; remove one",
                    picked);
    return true;
}

static bool check_name(GHashTable *places, const char *name, const char *place, GError **error)
{
    const char *earlier = g_hash_table_lookup(places, name);
    if (earlier)
        return FAIL(error, ERROR_INPUT, "%s: '%s' is declared twice (also at %s); keep one", place,
                    name, earlier);
    g_hash_table_insert(places, (char *)name, (char *)place);
    return true;
}

static bool check_names(const Spec *spec, GError **error)
{
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    if (spec->earlier_results->len > 0 && spec->earlier_equations->len == 0)
        return FAIL(error, ERROR_INPUT,
                    "%s: there is a second <result>; keep one, or give each an <equation>",
                    spec->result->place);
    for (size_t i = 0; i < spec->earlier_results->len; i++) {
        const SpecVariable *result = spec->earlier_results->pdata[i];
        if (!check_name(places, result->name, result->place, error))
            return false;
    }
    if (spec->result && !check_name(places, spec->result->name, spec->result->place, error))
        return false;
    for (size_t i = 0; i < spec->inputs->len; i++) {
        const SpecVariable *input = spec->inputs->pdata[i];
        if (!check_name(places, input->name, input->place, error))
            return false;
    }
    for (size_t i = 0; i < spec->lets->len; i++) {
        const SpecText *let = spec->lets->pdata[i];
        if (!check_name(places, let->name, let->place, error))
            return false;
    }
    for (size_t i = 0; i < spec->model.parameters->len; i++) {
        const SpecParameter *parameter = spec->model.parameters->pdata[i];
        if (!check_name(places, parameter->name, parameter->place, error))
            return false;
        if (!spec->equation.text || !spec->data.file)
            return FAIL(
                error, ERROR_INPUT,
                "%s: a <parameter> of an <equation> is fitted to <data>, and this chart has no %s",
                parameter->place,
                spec->equation.text ? "tests; add <data file=\"tests.csv\"/>, or make it a <let>"
                                    : "equation; remove it");
    }
    return true;
}

static const char *first_given(const Attribute *list, const Spec *spec)
{
    for (const Attribute *attribute = list; attribute->name; attribute++) {
        g_autofree char *value = attribute_get(attribute, spec);
        if (value)
            return attribute->name;
    }
    return NULL;
}

static bool check_no_each(const Spec *spec, GError **error)
{
    for (size_t i = 0; i < spec->inputs->len; i++) {
        const SpecVariable *input = spec->inputs->pdata[i];
        if (input->each)
            return FAIL(
                error, ERROR_INPUT,
                "%s: each is for the inputs of an <equation>, not of a fitted model%s; remove it",
                input->place, spec->equation.text ? " or one with <data>" : "");
    }
    return true;
}

static bool check_tested_equation(const Spec *spec, GError **error)
{
    if (!check_no_each(spec, error))
        return false;
    static const char *const of_regressions[] = {"family",  "cuts",   "event", "shape",
                                                 "penalty", "lambda", "times"};
    const char *place = spec->model.formula.place;
    for (size_t i = 0; i < G_N_ELEMENTS(of_regressions); i++) {
        const Attribute *attribute = attributes_find(model_attributes, of_regressions[i]);
        g_autofree char *value = attribute ? attribute_get(attribute, spec) : NULL;
        if (value)
            return FAIL(error, ERROR_INPUT,
                        "%s: '%s' is for a regression, and this chart is an equation; leave it out",
                        place, attribute->name);
    }
    if (spec->earlier_equations->len > 0)
        return FAIL(
            error, ERROR_INPUT,
            "%s: only one equation can be held against tests; make each earlier one a <let>",
            spec->equation.place);
    if (spec_check_validation(spec, error))
        return true;
    g_prefix_error(error, "%s: ", place);
    return false;
}

static bool check_equation(const Spec *spec, GError **error)
{
    if (spec->model.formula.text)
        return FAIL(error, ERROR_INPUT,
                    "%s: a chart has either an <equation> or a formula in its <model>; keep one",
                    spec->equation.place);
    if (spec->data.file)
        return check_tested_equation(spec, error);
    const char *name = first_given(model_attributes, spec);
    if (!name)
        name = first_given(data_attributes, spec);
    if (name)
        return FAIL(error, ERROR_INPUT,
                    "%s: '%s' is for a model fitted to a table, and this chart is an equation with "
                    "no tests; leave it out, or add <data file=\"tests.csv\"/>",
                    spec->equation.place, name);
    return true;
}

static bool check_model(const Spec *spec, GError **error)
{
    const FitOptions *model = &spec->model;
    if (!spec->data.file)
        return FAIL(error, ERROR_INPUT,
                    "%s: the model has no table; add <data file=\"tests.csv\"/>",
                    model->formula.place);
    if (!check_no_each(spec, error))
        return false;
    if (!isnan(model->lambda) && model->penalty != PENALTY_RIDGE)
        return FAIL(error, ERROR_INPUT,
                    "%s: lambda is the strength of a ridge; set penalty to ridge",
                    model->formula.place);
    if (spec_check_validation(spec, error))
        return true;
    g_prefix_error(error, "%s: ", model->formula.place);
    return false;
}

bool spec_check(const Spec *spec, GError **error)
{
    if (!check_names(spec, error))
        return false;
    if (spec->equation.text)
        return check_equation(spec, error);
    if (spec->model.formula.text)
        return check_model(spec, error);
    if (spec->model.formula.place)
        return FAIL(error, ERROR_INPUT,
                    "%s: <model> is empty; write its text before </model>, or add an <equation>",
                    spec->model.formula.place);
    return FAIL(error, ERROR_INPUT, "%s: there is no %s", spec->path,
                spec->data.file ? "<model>; add one, as in <model>y ~ a + log(b)</model>"
                                : "<equation>, and no <data> with a <model>; add one or the other");
}
