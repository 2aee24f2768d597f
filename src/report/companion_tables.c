/* The companion tables as people read them. */
#include "report/companion_tables.h"

#include "base/translated_phrases.h"
#include "chart/text/case_values.h"
#include "page/markup.h"
#include "page/maths/typeset_formula.h"
#include "page/model_words.h"
#include "report/companion_table_numbers.h"
#include "report/value_tables.h"

/* Beyond these, a result is shorter with a power of ten. */
enum { MOST_DECIMALS = 6, MOST_ZEROS = 5 };

void companion_value_cell(Tabular *tabular, const Variable *variable, double value)
{
    if (variable_is_discrete(variable))
        tabular_text(tabular, variable->levels[(size_t)value].label);
    else
        tabular_number(tabular, value, COMPANION_DIGITS);
}

static char *value_in_words(const Variable *variable, double value, DecimalMark mark)
{
    if (variable_is_discrete(variable))
        return g_markup_escape_text(variable->levels[(size_t)value].label, -1);
    return markup_quantity(number_typeset(value, COMPANION_DIGITS, mark).text, variable);
}

static char *column_header(const Model *model, const TermTable *table, size_t column,
                           DecimalMark mark)
{
    if (table->n_axes == 1)
        return phrase_markup("scale.points", NULL);
    g_autoptr(GString) conditions = g_string_new(NULL);
    for (size_t axis = 1; axis < table->n_axes; axis++) {
        const Variable *partner = &model->inputs[table->inputs[axis]];
        g_autofree char *name = markup_name(partner);
        const double at = term_table_value(table, axis, 0, column);
        const Jump *jump = term_table_jump(table, axis, at);
        g_autofree char *value = value_in_words(partner, jump ? jump->limit : at, mark);
        const char *sign = !jump ? "=" : at > jump->limit ? "&gt;" : "&lt;";
        phrase_join(conditions, "tables.conditions",
                    g_strconcat(name, "\u00a0", sign, "\u00a0", value, NULL));
    }
    return phrase_markup("tables.points_if", "conditions", conditions->str, NULL);
}

static Tabular *term_tabular(const Companion *companion, const TermTable *table, DecimalMark mark)
{
    const Variable *input = &companion->model->inputs[table->inputs[0]];
    Tabular *tabular = tabular_new(NULL);
    g_autofree char *title = markup_title(input);
    tabular_column_markup(tabular, title);
    for (size_t column = 0; column < table->n_columns; column++) {
        g_autofree char *header = column_header(companion->model, table, column, mark);
        tabular_column_markup(tabular, header);
    }
    for (size_t row = 0; row < table->n_rows; row++) {
        const double value = term_table_value(table, 0, row, 0);
        const Jump *jump = term_table_jump(table, 0, value);
        g_autofree char *past =
            jump ? g_strconcat(value > jump->limit ? ">" : "<",
                               number_typeset(jump->limit, COMPANION_DIGITS, mark).text, NULL)
                 : NULL;
        if (past)
            tabular_text(tabular, past);
        else
            companion_value_cell(tabular, input, value);
        for (size_t column = 0; column < table->n_columns; column++)
            tabular_fixed(tabular, table->points[column * table->n_rows + row],
                          companion->decimals);
    }
    return tabular;
}

static Tabular *result_tabular(const char *heading, const Result *result, const ResultTable *table)
{
    Tabular *tabular = tabular_new(heading);
    g_autofree char *title = markup_title(&result->variable);
    if (table->in_steps)
        tabular_columns(tabular, phrase_word("tables.total_from"), phrase_word("tables.total_to"),
                        NULL);
    else
        tabular_column(tabular, phrase_word("scale.total"));
    tabular_column_markup(tabular, title);
    for (size_t i = 0; i < table->rows->len; i++) {
        const ResultRow *row = &g_array_index(table->rows, ResultRow, i);
        if (table->in_steps)
            tabular_fixed(tabular, row->total, table->decimals);
        else
            tabular_number(tabular, row->total, COMPANION_DIGITS);
        if (table->in_steps && i % 2 == 0)
            continue;
        if (row->decimals > MOST_DECIMALS || row->decimals < -MOST_ZEROS)
            tabular_number(tabular, row->value, COMPANION_DIGITS);
        else
            tabular_fixed(tabular, row->value, row->decimals);
    }
    return tabular;
}

static void add_stretches(Document *document, const char *header, const GArray *stretches,
                          int decimals)
{
    if (stretches->len == 0)
        return;
    Tabular *tabular = tabular_new(NULL);
    tabular_columns(tabular, header, phrase_word("tables.total_from"),
                    phrase_word("tables.total_to"), NULL);
    for (size_t i = 0; i < stretches->len; i++) {
        const NamedTotals *stretch = &g_array_index(stretches, NamedTotals, i);
        tabular_text(tabular, stretch->name);
        tabular_fixed(tabular, stretch->totals.min, decimals);
        tabular_fixed(tabular, stretch->totals.max, decimals);
    }
    document_tabular(document, tabular);
}

static bool has_numeric_partner(const Model *model)
{
    for (size_t i = 0; i < model->n_terms; i++)
        for (size_t j = 0; j < model->terms[i].n_partners; j++)
            if (!variable_is_discrete(&model->inputs[model->terms[i].partners[j]]))
                return true;
    return false;
}

static void add_key(Document *document, const Companion *companion, DecimalMark mark)
{
    const Model *model = companion->model;
    const Variable *result = &model->results[0].variable;
    const double error = companion->results[0].error;
    const int decimals = 1 - number_exponent(error);
    const bool in_steps = companion->results[0].in_steps;
    g_autofree char *within = value_in_words(
        in_steps ? &(Variable){0} : result,
        number_decimal(ceil(number_decimal(error, decimals) - 1e-9), -decimals), mark);
    bool cut = false;
    for (size_t i = 0; i < model->n_results; i++)
        cut = cut || companion->results[i].cut_below || companion->results[i].cut_above;
    g_autoptr(GString) key = g_string_new(NULL);
    phrase_say(key, "tables.key", NULL);
    phrase_say(key, has_numeric_partner(model) ? "tables.between_columns" : "tables.between_rows",
               NULL);
    phrase_say(key, in_steps ? "tables.near_boundary" : "tables.agreement", "error", within, NULL);
    for (size_t i = 0; i < model->n_results; i++) {
        g_autofree char *name = markup_result_name(model, i);
        if (model->results[i].variable.rounding.function && !companion->results[i].in_steps)
            rounding_say(key, &model->results[i].variable, name, mark);
    }
    if (cut)
        phrase_say(key, "tables.beyond_ends", NULL);
    document_markup(document, key->str);
}

void companion_level_values(Document *document, const Model *model, DecimalMark mark)
{
    for (size_t i = 0; i < model->n_inputs; i++) {
        g_autofree char *values = formula_level_values(model, i, mark);
        if (values)
            document_markup(document, values);
    }
}

/* A derived input is worked out by the reader, who needs its definition. A bound's gives its
 * margin. */
static void add_definitions(Document *document, const Model *model)
{
    for (size_t i = 0; i < model->equations->len; i++) {
        const Expr *equation = model->equations->pdata[i];
        for (size_t j = 1; j < model->n_results; j++)
            if (model->results[j].kind == RESULT_BOUND &&
                expr_uses(equation, model->results[j].variable.name))
                document_formula(document, equation, model);
        for (size_t j = 0; j < model->n_inputs; j++)
            if (model->inputs[j].derivation && equation->kind == EXPR_EQUATION &&
                equation->args[0]->kind == EXPR_NAME &&
                g_str_equal(equation->args[0]->name, model->inputs[j].name))
                document_formula(document, equation, model);
    }
}

void companion_requirements(Document *document, const Model *model)
{
    if (model->n_requirements > 0)
        document_paragraph(document, "%s", phrase_word("tables.requirements"));
    for (size_t i = 0; i < model->n_requirements; i++)
        document_formula(document, model->requirements[i].condition, model);
}

static void add_tables(Document *document, const Companion *companion, bool several,
                       DecimalMark mark)
{
    const Model *model = companion->model;
    /* The title of one of a pair says which classes it parts. */
    g_autofree char *own =
        phrase_text("tables.inputs_of", "name", model->results->variable.name, NULL);
    g_autofree char *title = model_title(model);
    document_heading(document, model->pair[0] ? title
                               : several      ? own
                                              : phrase_word("tables.inputs"));
    add_key(document, companion, mark);
    add_definitions(document, model);
    companion_level_values(document, model, mark);
    companion_requirements(document, model);
    for (size_t i = 0; i < model->n_terms; i++)
        document_tabular(document, term_tabular(companion, &companion->terms[i], mark));

    /* A lone table of results stands beside the others, so that all may fit one page. */
    const char *heading = phrase_word("tables.results");
    const bool lone = model->n_results == 1;
    if (!lone)
        document_heading(document, heading);
    for (size_t n = 0; n < model->n_results; n++) {
        const size_t i = model_nth_result(model, n);
        document_tabular(document, result_tabular(lone ? heading : NULL, &model->results[i],
                                                  &companion->results[i]));
    }
    add_stretches(document, phrase_word("tables.likeliest"), companion->classes,
                  companion->decimals);
    add_stretches(document, phrase_word("tables.band"), companion->bands, companion->decimals);
}

/* What tables are made for: the models, or the parts of one whose results share no sum. The array
 * borrows them. It settles a `form` of TABLES_USUAL. */
static GPtrArray *subjects_of(const GPtrArray *models, TableForm *form)
{
    GPtrArray *subjects = g_ptr_array_new();
    for (size_t i = 0; i < models->len; i++) {
        const Model *model = models->pdata[i];
        if (model->parts && (*form == TABLES_OF_RESULTS || model->n_inputs == 1 ||
                             model_count_linked(model) < model->n_results))
            g_ptr_array_extend(subjects, model->parts, NULL, NULL);
        else
            g_ptr_array_add(subjects, (Model *)model);
    }
    bool are_sums = true, adds_points = false;
    for (size_t i = 0; i < subjects->len; i++) {
        const Model *subject = subjects->pdata[i];
        are_sums = are_sums && model_is_additive(subject);
        adds_points = adds_points || subject->n_inputs > 1 || !subject->relation;
    }
    if (*form == TABLES_USUAL)
        *form = are_sums && adds_points ? TABLES_OF_POINTS : TABLES_OF_RESULTS;
    /* Each input multiplies the entries, so a result is better brought from its own table. */
    for (size_t i = 0; i < subjects->len && *form == TABLES_OF_RESULTS; i++) {
        const Model *subject = subjects->pdata[i];
        if (subject->n_inputs > 2 && subject->stepwise &&
            subject->stepwise->n_inputs < subject->n_inputs)
            subjects->pdata[i] = subject->stepwise;
    }
    return subjects;
}

static bool add_subject(Tables *tables, const Model *subject, TableForm form, Notes *notes,
                        GError **error)
{
    if (form == TABLES_OF_POINTS && !model_is_additive(subject))
        return FAIL(error, ERROR_INPUT,
                    "'%s' does not follow from a sum of one term for each input, so it has "
                    "no tables of points; use --form results",
                    subject->results[0].variable.name);
    if (form == TABLES_OF_POINTS) {
        g_ptr_array_add(tables->points, companion_new(subject, notes));
        return true;
    }
    if (!subject->relation)
        return FAIL(error, ERROR_INPUT,
                    "tables of results are made for equations, and this model is a fit; "
                    "use its tables of points, or 'nomo predict --cases'");
    ValueGrid *grid = value_grid_new(subject, notes, error);
    if (grid)
        g_ptr_array_add(tables->grids, grid);
    return grid;
}

Tables *tables_new(const GPtrArray *models, TableForm form, Notes *notes, GError **error)
{
    g_autoptr(GPtrArray) subjects = subjects_of(models, &form);
    g_autoptr(Tables) tables = g_new(Tables, 1);
    *tables = (Tables){g_ptr_array_new_with_free_func((GDestroyNotify)companion_free),
                       g_ptr_array_new_with_free_func((GDestroyNotify)value_grid_free),
                       ((const Model *)models->pdata[0])->pair[0] != NULL};
    for (size_t i = 0; i < subjects->len; i++)
        if (!add_subject(tables, subjects->pdata[i], form, notes, error))
            return NULL;
    return g_steal_pointer(&tables);
}

void tables_free(Tables *tables)
{
    g_ptr_array_unref(tables->points);
    g_ptr_array_unref(tables->grids);
    g_free(tables);
}

static void add_grid(Document *document, const ValueGrid *grid, DecimalMark mark)
{
    const Model *model = grid->model;
    g_autofree char *heading =
        phrase_text("values.heading", "name", model->results->variable.name, NULL);
    g_autofree char *key = value_tables_key(grid, mark);
    document_heading(document, heading);
    document_markup(document, key);
    for (size_t k = 0; k < model->equations->len; k++)
        document_formula(document, model->equations->pdata[k], model);
    companion_level_values(document, model, mark);
    companion_requirements(document, model);
    value_tables_add(document, grid, mark);
}

void tables_write(const Tables *tables, Document *document, DecimalMark mark)
{
    if (tables->paired) {
        document_heading(document, phrase_word("tables.verdict"));
        document_paragraph(document, "%s", phrase_word("key.verdict"));
    }
    for (size_t i = 0; i < tables->points->len; i++)
        add_tables(document, tables->points->pdata[i], tables->points->len > 1, mark);
    for (size_t i = 0; i < tables->grids->len; i++)
        add_grid(document, tables->grids->pdata[i], mark);
}
