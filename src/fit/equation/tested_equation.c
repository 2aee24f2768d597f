#include "fit/equation/tested_equation.h"

#include "fit/data/equation_columns.h"
#include "model/equation/equation.h"
#include "model/model_apply_spec.h"

#include <math.h>

enum { PRINTED_DIGITS = 5, ROOT_STEPS = 100 };
static const double ROOT_STEP = 1.1;

/* The author's Spec, with every input declared. It borrows from that and from `added`. */
typedef struct {
    Spec spec;
    Spec *added;
} FilledSpec;

static void filled_clear(FilledSpec *filled)
{
    g_clear_pointer(&filled->spec.inputs, g_ptr_array_unref);
    g_clear_pointer(&filled->spec.lets, g_ptr_array_unref);
    g_free(filled->spec.result);
    g_clear_pointer(&filled->added, spec_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FilledSpec, filled_clear)

static SpecVariable *add_blank(const FilledSpec *filled, const char *name)
{
    SpecVariable *blank = spec_variable_new();
    blank->name = g_strdup(name);
    blank->place = g_strdup(filled->spec.equation.place);
    g_ptr_array_add(filled->added->inputs, blank);
    return blank;
}

/* A shallow copy of `given`, which may be NULL, with the column's unit and levels if it has none.
 */
static SpecVariable *fill_variable(const FilledSpec *filled, const SpecVariable *given,
                                   const char *name, const Variable *column)
{
    const SpecVariable *blank = add_blank(filled, name);
    SpecVariable *copy = g_memdup2(given ? given : blank, sizeof *copy);
    copy->unit = copy->unit ? copy->unit : column->unit;
    if (copy->levels->len > 0 || !isnan(copy->min) || !isnan(copy->max))
        return copy;
    copy->levels = blank->levels;
    for (size_t i = 0; i < column->n_levels; i++)
        spec_add_level(copy, column->levels[i].name);
    return copy;
}

static bool fill_spec(FilledSpec *filled, const Dataset *data, bool rounded, GError **error)
{
    const Spec *spec = data->spec;
    *filled = (FilledSpec){*spec, spec_new(spec->path)};
    filled->spec.inputs = g_ptr_array_new_with_free_func(g_free);
    filled->spec.lets = g_ptr_array_new();
    g_ptr_array_extend(filled->spec.lets, spec->lets, NULL, NULL);
    g_autoptr(Expr) formula = equation_formula(spec, NULL);
    filled->spec.result =
        fill_variable(filled, spec->result, formula->args[0]->name, &data->outcome.variable);
    g_autoptr(GPtrArray) names = expr_names(formula->args[1]);
    if (names->len != data->n_features)
        return FAIL(error, ERROR_INPUT,
                    "%s: two of the equation's names, which differ only in case, mean one column "
                    "of %s; give each its own column, or rename one",
                    spec->equation.place, table_title(data->table));
    for (size_t i = 0; i < names->len; i++) {
        const Variable *column = &data->features[i].variable;
        SpecVariable *input =
            fill_variable(filled, i < spec->inputs->len ? spec->inputs->pdata[i] : NULL,
                          ((const Expr *)names->pdata[i])->name, column);
        g_ptr_array_add(filled->spec.inputs, input);
        if (input->levels->len > 0)
            continue;
        if (range_span(column->range) == 0 && (isnan(input->min) || isnan(input->max)))
            return FAIL(error, ERROR_INPUT,
                        "%s: '%s' is %s in every test, so it has no range; give its <input> a min "
                        "and a max, or make it a <let>",
                        input->place, input->name, number_exact(column->range.min).text);
        const Range seen = rounded ? range_round_outward(column->range) : column->range;
        input->min = isnan(input->min) ? seen.min : input->min;
        input->max = isnan(input->max) ? seen.max : input->max;
    }
    return true;
}

typedef struct {
    Function *residual;
    size_t count; /* of its arguments, of which the result is the last */
} RootSearch;

/* The root nearest to the test's own result. */
static double root_body(const void *data, const double *args)
{
    const RootSearch *search = data;
    g_autoptr(Function) miss =
        function_slice(search->residual, args, search->count, search->count - 1);
    double reach = 1;
    for (int step = 0; step < ROOT_STEPS; step++) {
        const double inner = reach, y = args[search->count - 1];
        reach *= ROOT_STEP;
        double root = function_solve(miss, 0, (Range){y * inner, y * reach});
        if (isnan(root))
            root = function_solve(miss, 0, (Range){y / reach, y / inner});
        if (!isnan(root))
            return root;
    }
    return NAN;
}

Function *tested_equation_function(const Dataset *data, GError **error)
{
    g_auto(FilledSpec) filled = {0};
    if (!fill_spec(&filled, data, false, error))
        return NULL;
    for (size_t i = 0; i < data->options->parameters->len; i++) {
        const SpecParameter *parameter = data->options->parameters->pdata[i];
        SpecVariable *input = add_blank(&filled, parameter->name);
        input->min = spec_parameter_start(parameter);
        input->max = input->min + 1 + fabs(input->min);
        g_ptr_array_add(filled.spec.inputs, g_memdup2(input, sizeof *input));
    }
    g_autoptr(Model) model = model_of_relation(&filled.spec, error);
    if (!model)
        return NULL;
    if (model->solution)
        return function_ref(model->solution);
    const RootSearch search = {model->residual, model->n_inputs + 1};
    return function_holding(function_new(root_body, COPY_OF(search), g_free), model->residual);
}

static Model *model_at(const Dataset *data, const double *parameters, bool rounded, Notes *notes,
                       GError **error)
{
    g_auto(FilledSpec) filled = {0};
    if (!fill_spec(&filled, data, rounded, error))
        return NULL;
    for (size_t i = 0; i < data->options->parameters->len; i++) {
        const SpecParameter *parameter = data->options->parameters->pdata[i];
        SpecText *let = g_new0(SpecText, 1);
        let->name = g_strdup(parameter->name);
        let->text = g_strdup(number_exact(parameters[i]).text);
        let->place = g_strdup(parameter->place);
        g_ptr_array_add(filled.added->lets, let);
        g_ptr_array_add(filled.spec.lets, let);
    }
    return model_from_equation(&filled.spec, notes, error);
}

Model *tested_equation_model(const Dataset *data, const double *parameters, Notes *notes,
                             GError **error)
{
    /* Rounding a range outward may take it out of a function's domain. */
    Model *model = model_at(data, parameters, true, notes, NULL);
    if (!model && !(model = model_at(data, parameters, false, notes, error)))
        return NULL;
    for (size_t e = 1; e < model->equations->len; e++)
        for (size_t i = 0; i < data->options->parameters->len; i++) {
            const char *name = ((const SpecParameter *)data->options->parameters->pdata[i])->name;
            Expr *let = model->equations->pdata[e];
            if (g_strcmp0(let->args[0]->name, name) != 0)
                continue;
            model->equations->pdata[e] =
                expr_binary(EXPR_EQUATION, expr_name(name),
                            expr_number(number_round(parameters[i], PRINTED_DIGITS)));
            expr_unref(let);
        }
    return model;
}
