/* From one part of a Fit to its Model: the order of the steps, and the inputs. */
#include "fit/model/fitted_model.h"

#include "fit/model/tested_region.h"
#include "model/boundary_cases.h"
#include "model/model_apply_spec.h"
#include "model/symbol_brackets.h"

#include <math.h>

/* An author's range may pass the data's by this share of their span before it is remarked on.
 */
static const double FAR_BEYOND = 0.25;

enum { MOST_COUNTED = 25 };

static Variable variable_of(const Variable *feature)
{
    Variable variable = {.name = g_strdup(feature->name),
                         .label = g_strdup(feature->label),
                         .unit = g_strdup(feature->unit),
                         .levels = g_new(Level, feature->n_levels),
                         .n_levels = feature->n_levels,
                         .numeric_levels = feature->numeric_levels};
    for (size_t i = 0; i < feature->n_levels; i++) {
        const Level *level = &feature->levels[i];
        variable.levels[i] = (Level){g_strdup(level->name), g_strdup(level->label), level->value};
    }
    return variable;
}

static char *as_operand(const char *symbol)
{
    return g_strdup_printf(symbol_form(symbol) == SYMBOL_SIMPLE ? "%s" : "(%s)", symbol);
}

/* A ratio or product of two inputs is shown by their own labels and symbols: Water ÷ Cement, W/C.
 */
static void name_derived(Variable *derived, const Expr *definition, const Model *model)
{
    const bool ratio = definition->kind == EXPR_DIVIDE;
    const Variable *parts[2] = {NULL, NULL};
    for (size_t side = 0; side < 2 && (ratio || definition->kind == EXPR_MULTIPLY); side++)
        for (const Variable *input = model->inputs; input < derived; input++)
            if (definition->args[side]->kind == EXPR_NAME &&
                g_str_equal(definition->args[side]->name, input->name))
                parts[side] = input;
    if (!parts[0] || !parts[1])
        return;
    if (parts[0]->label || parts[1]->label)
        derived->label =
            g_strjoin(ratio ? " ÷ " : " × ", parts[0]->label ? parts[0]->label : parts[0]->name,
                      parts[1]->label ? parts[1]->label : parts[1]->name, NULL);
    if (!parts[0]->symbol || !parts[1]->symbol)
        return;
    g_autofree char *first = as_operand(parts[0]->symbol), *second = as_operand(parts[1]->symbol);
    derived->symbol = g_strjoin(ratio ? "/" : " × ", first, second, NULL);
}

static void check_reach(const Variable *input, Range seen, Notes *notes)
{
    const double slack = FAR_BEYOND * range_span(seen);
    if (input->range.min < seen.min - slack || input->range.max > seen.max + slack)
        notes_warn(notes,
                   "the range of '%s', %s to %s, goes far beyond its rows, %s to %s; the chart is "
                   "untested there",
                   input->name, number_plain(input->range.min, 6).text,
                   number_plain(input->range.max, 6).text, number_plain(seen.min, 6).text,
                   number_plain(seen.max, 6).text);
}

/* Whether an input is a count or a grade: a few whole numbers, met again and again, in no unit. */
static bool is_count(const Variable *input, Range seen, const double *values, size_t n_rows)
{
    const double n_values = range_span(seen) + 1;
    if (input->unit || variable_is_discrete(input) || n_values > MOST_COUNTED ||
        (double)n_rows < 2 * n_values)
        return false;
    for (size_t row = 0; row < n_rows; row++)
        if (values[row] != floor(values[row]))
            return false;
    return true;
}

static bool add_inputs(Model *model, const Design *design, Notes *notes, GError **error)
{
    const Spec *spec = design->data->spec;
    const ExprScope scope = design_scope(design);
    model->n_inputs = design->n_inputs;
    model->inputs = g_new(Variable, design->n_inputs);
    for (size_t i = 0; i < design->n_inputs; i++)
        model->inputs[i] = variable_of(&design->inputs[i].feature.variable);
    if (!model_check_spec(model, design->data->outcome.variable.name, spec, error))
        return false;
    for (size_t i = 0; i < design->n_inputs; i++) {
        Variable *input = &model->inputs[i];
        const SpecVariable *given = spec_input(spec, input->name);
        const Range seen = design->inputs[i].feature.variable.range;
        if (design->inputs[i].definition)
            name_derived(input, design->inputs[i].definition, model);
        variable_apply_spec(input, given);
        input->integer = input->integer_inferred =
            !design->inputs[i].definition && (!given || given->integer == INTEGER_UNSAID) &&
            is_count(input, seen, design->inputs[i].feature.values, design->data->n_rows);
        if (!variable_set_range(input, given, seen, error))
            return false;
        check_reach(input, seen, notes);
        if (design->inputs[i].definition &&
            !(input->derivation = expr_function(design->inputs[i].definition, &scope, error)))
            return false;
    }
    return true;
}

/* Rounding a range outward may take it out of a function's domain, as with log(x - 1). */
static bool check_terms(Model *model, const Design *design, GError **error)
{
    const Spec *spec = design->data->spec;
    if (model_check_terms(model, spec, NULL))
        return true;
    for (size_t i = 0; i < model->n_inputs; i++) {
        const SpecVariable *given = spec_input(spec, model->inputs[i].name);
        const Range seen = design->inputs[i].feature.variable.range;
        if (!given || isnan(given->min))
            model->inputs[i].range.min = seen.min;
        if (!given || isnan(given->max))
            model->inputs[i].range.max = seen.max;
    }
    return model_check_terms(model, spec, error);
}

/* Leaves out those that an author's narrower range has put off the chart. */
void model_add_rows(Model *model, Design *design)
{
    model->remoteness = remoteness_new(design);
    g_auto(OwnRows) rows = rows_sample(design->data);
    model->rows = g_new(double, rows.count * model->n_inputs);
    for (size_t r = 0; r < rows.count; r++) {
        double *values = model->rows + model->n_rows * model->n_inputs;
        bool inside = true;
        for (size_t i = 0; i < model->n_inputs; i++) {
            values[i] = design->inputs[i].feature.values[rows.index[r]];
            inside &= range_holds(model->inputs[i].range, values[i]);
        }
        model->n_rows += inside;
    }
    model->columns = g_new(const double *, model->n_inputs);
    for (size_t i = 0; i < model->n_inputs; i++)
        model->columns[i] = design->inputs[i].feature.values;
    model->column_length = design->data->n_rows;
}

Model *model_of_fit(const Fit *fit, size_t part, const double *predicted, Notes *notes,
                    GError **error)
{
    const Regression *regression = fit->parts[part];
    const Design *design = regression->design;
    const Spec *spec = fit->data->spec;
    g_autoptr(Model) model = model_new();
    model->title = g_strdup(spec->look.title);
    if (!add_inputs(model, design, notes, error) ||
        !model_add_fitted_terms(model, regression, error) || !check_terms(model, design, error) ||
        !model_add_requirements(model, spec, NULL, error) ||
        !fit->data->family->add_results(model, fit, part, predicted, error))
        return NULL;
    if (!boundary_cases_find(model, NULL))
        return FAIL_NULL(error, ERROR_INPUT,
                         "%s: a term has too many corners or waves within its input's range for a "
                         "scale to follow; change it",
                         spec->model.formula.place);
    model->suits_points =
        model_has_probability(model) || model_has_partners(model) || model->n_results > 2;
    model_add_rows(model, regression->design);
    return g_steal_pointer(&model);
}
