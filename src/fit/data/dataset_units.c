/* Bringing the tables of a fit into the chart's units, before anything is taken from them. */
#include "fit/data/dataset_read_private.h"

/* The <input> or <result> that a column stands for, or NULL. */
static const SpecVariable *stated_for(const Dataset *data, const char *name)
{
    const Expr *outcome = data->formula->outcome;
    const SpecVariable *result = data->spec->result;
    if (!expr_uses(outcome, name)) {
        /* Names match loosely, but b and B may be two columns. */
        const SpecVariable *input = spec_input(data->spec, name);
        size_t stated = 0, own = 0;
        return input && table_find(data->table, input->name, &stated, NULL) &&
                       table_find(data->table, name, &own, NULL) && stated != own
                   ? NULL
                   : input;
    }
    /* Per cent is then the unit of the event's probability, and not of the column. */
    return result && expr_is_condition(outcome) && g_strcmp0(result->unit, "%") == 0 ? NULL
                                                                                     : result;
}

bool dataset_convert(Dataset *data, const char *name, Notes *notes, GError **error)
{
    const SpecVariable *spec = stated_for(data, name);
    const char *stated = spec ? spec->unit : NULL, *label = spec ? spec->label : NULL;
    g_autofree char *own = g_strdup(table_unit(data->table, name));
    if (!table_convert(data->table, name, stated, label, notes, error))
        return false;
    if (!data->test_table)
        return true;
    const char *unit = table_unit(data->table, name);
    size_t index = 0;
    if (own && g_strcmp0(own, unit) != 0 && table_find(data->test_table, name, &index, NULL) &&
        !table_unit(data->test_table, name))
        return FAIL(error, ERROR_INPUT,
                    "%s: column '%s' has no unit, and may be in the %s of %s or the chart's %s; "
                    "put its unit in its header, as in '%s (%s)'",
                    table_title(data->test_table), name, own, table_title(data->table), unit, name,
                    own);
    return table_convert(data->test_table, name, unit ? unit : stated, label, notes, error);
}
