#include "model/second_scales_and_marks.h"

#include "base/units.h"
#include "model/lets.h"
#include "numeric/roots.h"

#include <math.h>

static Function *by_unit(const Variable *variable, Notes *notes, GError **error)
{
    const char *own = variable->unit ? variable->unit : "1";
    Conversion conversion;
    g_autoptr(GError) failure = NULL;
    if (conversion_find(&conversion, own, variable->aside_unit, variable->name,
                        variable_subject(variable), &failure) &&
        conversion.match != UNITS_UNKNOWN) {
        if (conversion.reading)
            notes_add(notes, "the second scale takes '%s' %s", variable->name, conversion.reading);
        return function_affine(NULL, conversion.factor, conversion.offset);
    }
    return FAIL_NULL(error, ERROR_INPUT,
                     "'%s' cannot be converted from %s to %s: %s; or give the <aside> a "
                     "factor, or a formula as in <aside unit=\"%s\">2*%s</aside>",
                     variable->name, variable->unit ? own : "a plain number", variable->aside_unit,
                     failure ? failure->message : "a unit is unknown; check its spelling",
                     variable->aside_unit, variable->name);
}

static Function *by_formula(const Variable *variable, const SpecText *formula, const Spec *spec,
                            GError **error)
{
    g_autoptr(Expr) typed = spec_parse_expr(spec, formula, error);
    g_autoptr(GPtrArray) lets = typed ? lets_parse(spec, error) : NULL;
    g_autoptr(Expr) whole = lets ? lets_expand(lets, typed, error) : NULL;
    const ExprSlot slot = {.name = variable->name};
    const ExprScope scope = {&slot, 1, .noun = "variable of this scale", .loose = true};
    return whole ? expr_function(whole, &scope, error) : NULL;
}

/* Each place on the line must have one value, and each value one place. */
static bool check_monotone(const Variable *variable, GError **error)
{
    const Range range = variable_hold_range(variable, variable->range);
    g_autofree char *within = variable_range_text(variable);
    double at;
    size_t work = 0;
    const Flaw flaw = function_find_flaw(variable->aside, range, FLAW_ANY, &at, &work);
    g_autoptr(GArray) turns = flaw ? NULL : function_turns(variable->aside, range);
    if (flaw || turns->len > 0)
        return FAIL(error, ERROR_INPUT,
                    "the second scale %s at %s = %s, within the range of %s; give '%s' a min and a "
                    "max that leave that value out",
                    flaw ? flaw_text(flaw) : "turns back", variable->name,
                    number_plain(flaw ? at : g_array_index(turns, double, 0), 4).text, within,
                    variable->name);
    enum { PIECES = 200 };
    for (int i = 0; i < PIECES; i++) {
        at = function_probe(range, (double)i / PIECES);
        if (function_of(variable->aside, at) ==
            function_of(variable->aside, function_probe(range, (i + 1.0) / PIECES)))
            return FAIL(error, ERROR_INPUT,
                        "the second scale stands still at %s = %s; give it a formula that rises or "
                        "falls all the way from %s",
                        variable->name, number_plain(at, 4).text, within);
    }
    return true;
}

static bool settle_aside(Variable *variable, const SpecVariable *given, const Spec *spec,
                         Notes *notes, GError **error)
{
    const double factor = given->aside_factor, offset = given->aside_offset;
    const SpecText *formula = &given->aside_formula;
    if (!isnan(factor) || !isnan(offset))
        variable->aside =
            function_affine(NULL, isnan(factor) ? 1 : factor, isnan(offset) ? 0 : offset);
    else if (!formula->text)
        variable->aside = by_unit(variable, notes, error);
    else if (!(variable->aside = by_formula(variable, formula, spec, error)))
        return false;
    if (variable->aside && (!formula->text || check_monotone(variable, error)))
        return true;
    g_prefix_error(error, "%s: ", formula->place);
    return false;
}

static void check_marks(const Variable *variable, Notes *notes)
{
    for (size_t i = 0; i < variable->n_marks; i++) {
        const Level *mark = &variable->marks[i];
        g_autofree char *range = variable_range_text(variable);
        if (!variable_admits(variable, mark->value))
            notes_warn(notes, "the mark '%s', at %s, is left out, since '%s' runs from %s",
                       mark->name, number_exact(mark->value).text, variable->name, range);
    }
}

bool model_settle_asides(Model *model, const Spec *spec, Notes *notes, GError **error)
{
    for (size_t i = 0; i < model->n_inputs + model->n_results; i++) {
        Variable *variable = (Variable *)model_variable(model, i);
        if (variable_is_discrete(variable) && (variable->aside_unit || variable->n_marks))
            return FAIL(error, ERROR_INPUT, "%s: '%s' has levels; remove its <aside> or <mark>",
                        spec->path, variable->name);
        check_marks(variable, notes);
        if (!variable->aside_unit)
            continue;
        /* A fitted result may be named after its event, or its time. */
        const SpecVariable *given = spec_variable(spec, variable->name);
        if (!settle_aside(variable, given ? given : spec->result, spec, notes, error))
            return false;
    }
    return true;
}
