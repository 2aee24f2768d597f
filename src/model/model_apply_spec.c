#include "model/model_apply_spec.h"

#include "base/names.h"
#include "model/dimensions.h"
#include "model/lets.h"
#include "model/sample_cases.h"
#include "numeric/roots.h"

#include <math.h>

/* A term with partners is checked along each of its inputs, through this many cases. */
enum { CHECKED_LINES = 13, MOST_WORK = 20000000 };

bool model_check_spec(const Model *model, const char *outcome, const Spec *spec, GError **error)
{
    g_autofree const char **names = g_new(const char *, model->n_inputs);
    for (size_t i = 0; i < model->n_inputs; i++)
        names[i] = model->inputs[i].name;
    size_t index;
    for (size_t i = 0; i < spec->inputs->len; i++) {
        const SpecVariable *input = spec->inputs->pdata[i];
        if (names_find(names, model->n_inputs, input->name, &index))
            continue;
        g_autofree char *advice = names_suggest(names, model->n_inputs, input->name);
        return FAIL(error, ERROR_INPUT, "%s: the model has no input '%s'; %s", input->place,
                    input->name, advice);
    }
    const SpecVariable *result = spec->result;
    if (result && result->name && !names_find(&outcome, 1, result->name, &index))
        return FAIL(error, ERROR_INPUT, "%s: the model's result is not '%s'; write name=\"%s\"",
                    result->place, result->name, outcome);
    return true;
}

static void replace_text(char **text, const char *given)
{
    if (!given)
        return;
    g_free(*text);
    *text = *given ? g_strdup(given) : NULL;
}

static void apply_bands(Variable *variable, const GPtrArray *bands)
{
    variable->bands = g_renew(Band, variable->bands, variable->n_bands + bands->len);
    for (size_t i = 0; i < bands->len; i++) {
        const SpecBand *band = bands->pdata[i];
        const Range range = {isnan(band->min) ? -INFINITY : band->min,
                             isnan(band->max) ? INFINITY : band->max};
        variable->bands[variable->n_bands++] = (Band){g_strdup(band->name), range};
    }
}

static void apply_marks(Variable *variable, const GPtrArray *marks)
{
    variable->marks = g_renew(Level, variable->marks, variable->n_marks + marks->len);
    for (size_t i = 0; i < marks->len; i++) {
        const SpecText *mark = marks->pdata[i];
        variable->marks[variable->n_marks++] =
            (Level){g_strdup(mark->text), g_strdup(mark->text), mark->value};
    }
}

void variable_apply_spec(Variable *variable, const SpecVariable *spec)
{
    if (!spec)
        return;
    replace_text(&variable->label, spec->label);
    replace_text(&variable->unit, spec->unit);
    replace_text(&variable->symbol, spec->symbol);
    variable->pins = (Pins){!isnan(spec->width_share),
                            spec->width_share,
                            spec->direction,
                            spec->labels,
                            spec->axis,
                            spec->spacing};
    if (spec->ticks) {
        g_clear_pointer(&variable->ticks, g_array_unref);
        variable->ticks = g_array_copy(spec->ticks);
    }
    replace_text(&variable->aside_unit, spec->aside_unit);
    replace_text(&variable->aside_label, spec->aside_label);
    if (variable->aside_label && !variable->aside_unit)
        variable->aside_unit = g_strdup("");
    apply_marks(variable, spec->marks);
    apply_bands(variable, spec->bands);
    for (size_t i = 0; i < spec->levels->len; i++) {
        const SpecLevel *level = spec->levels->pdata[i];
        size_t index;
        if (level->label && *level->label && variable_find_level(variable, level->name, &index))
            replace_text(&variable->levels[index].label, level->label);
    }
}

static bool check_along(const Model *model, const Term *term, size_t index, const Spec *spec,
                        GError **error)
{
    const Variable *input = &model->inputs[index];
    if (variable_is_discrete(input))
        return true;
    g_autofree double *values = g_new(double, model->n_inputs);
    const size_t n_lines = term->n_partners ? CHECKED_LINES : 1;
    size_t work = 0;
    for (size_t line = 0; work < MOST_WORK / model->n_inputs &&
                          sample_or_boundary_case(model, line, n_lines, n_lines - 1, values);
         line++) {
        g_autoptr(Function) curve = function_slice(term->score, values, model->n_inputs, index);
        double at;
        const Flaw flaw =
            function_find_flaw(curve, input->range, FLAW_POLE | FLAW_UNDEFINED, &at, &work);
        if (flaw == FLAW_NONE)
            continue;
        const SpecVariable *given = spec_input(spec, input->name);
        const char *place = spec->equation.text ? spec->equation.place : spec->model.formula.place;
        g_autofree char *range = variable_range_text(input);
        return FAIL(error, ERROR_INPUT,
                    "%s: the model %s at %s = %s, within that input's range of %s; give the "
                    "<input> a min and a max that leave that value out, or change the term",
                    given ? given->place : place, flaw_text(flaw), input->name,
                    number_plain(at, 6).text, range);
    }
    return true;
}

bool model_check_terms(const Model *model, const Spec *spec, GError **error)
{
    for (const Term *term = model->terms; term < model->terms + model->n_terms; term++)
        for (size_t i = 0; i <= term->n_partners; i++)
            if (!check_along(model, term, i == 0 ? term->input : term->partners[i - 1], spec,
                             error))
                return false;
    return true;
}

static bool add_requirement(Model *model, const Spec *spec, const SpecText *text,
                            const GPtrArray *lets, GArray *on_result, GError **error)
{
    g_autoptr(Expr) condition = spec_parse_expr(spec, text, error);
    g_autoptr(Expr) whole =
        condition ? dimensions_expand_condition(spec, lets, condition, error) : NULL;
    const bool with_result =
        whole && on_result && expr_uses(whole, model->results[0].variable.name);
    g_autoptr(Program) holds = whole ? model_program(model, whole, with_result, error) : NULL;
    if (!holds)
        return false;
    if (!expr_is_condition(whole))
        return EXPR_FAIL(error, condition,
                         "a <require> must be a condition; write one such as B &lt;= D");
    Function *test = program_function(g_steal_pointer(&holds));
    if (with_result)
        g_array_append_vals(on_result, &(Requirement){expr_ref(condition), expr_ref(whole), test},
                            1);
    else
        model_add_requirement(model, condition, whole, test);
    return true;
}

bool model_add_requirements(Model *model, const Spec *spec, GArray *on_result, GError **error)
{

    g_autoptr(GPtrArray) lets = lets_parse(spec, error);
    for (size_t i = 0; lets && i < spec->requirements->len; i++)
        if (!add_requirement(model, spec, spec->requirements->pdata[i], lets, on_result, error))
            return false;
    return lets != NULL;
}
