/* Walks an Expr, and hands its arithmetic to brackets_and_signs.h. Functions and conditions are set
 * here. */
#include "page/maths/typeset_formula.h"

#include "base/translated_phrases.h"
#include "page/markup.h"
#include "page/maths/brackets_and_signs.h"

#include <string.h>

enum { MOST_DIGITS = 12 }; /* of a number that was not typed */

static Phrase set(MathsSetting setting, const Expr *expr);

static MathsRow *words(MathsSetting setting, const char *plain)
{
    g_autofree char *markup = g_markup_escape_text(plain, -1);
    return setting_text(setting, markup);
}

/* A condition among numbers counts 1 or 0, which Iverson's square brackets say. */
static Phrase set_value(MathsSetting setting, const Expr *expr)
{
    const Phrase part = set(setting, expr);
    return part.binds <= PRECEDENCE_COMPARISON ? phrase_bracketed(setting, BRACKET_SQUARE, part.row)
                                               : part;
}

/* `expr` without the minus that it starts with, or NULL if it has none: 2x for −2x. */
static Expr *without_minus(const Expr *expr)
{
    if (expr->kind == EXPR_NEGATE)
        return expr_ref(expr->args[0]);
    if (expr->kind == EXPR_NUMBER)
        return expr->number < 0 ? expr_number(-expr->number) : NULL;
    if (expr->kind != EXPR_MULTIPLY && expr->kind != EXPR_DIVIDE)
        return NULL;
    Expr *first = without_minus(expr->args[0]);
    return first ? expr_binary(expr->kind, first, expr_ref(expr->args[1])) : NULL;
}

static const Variable *find_variable(const Model *model, const char *name)
{
    if (!model)
        return NULL;
    const size_t index = model_find_variable(model, name);
    return index == SIZE_MAX ? find_variable(model->whole, name) : model_variable(model, index);
}

static Phrase set_name(MathsSetting setting, const Expr *expr)
{
    if (setting.model && expr == setting.model->class_name) {
        g_autofree char *word = phrase_text("result.class_name", NULL);
        return phrase_name(setting, &(Variable){.name = word});
    }
    const Variable unlisted = {.name = expr->name};
    const Variable *known = find_variable(setting.model, expr->name);
    for (size_t i = 0; setting.model && i < setting.model->n_results; i++)
        if (known == &setting.model->results[i].variable &&
            setting.model->results[i].kind == RESULT_BOUND) {
            g_autofree char *name = markup_result_name(setting.model, i);
            return phrase_atom(setting_text(setting, name), END_WORD);
        }
    return phrase_name(setting, known ? known : &unlisted);
}

static Phrase set_sum(MathsSetting setting, const Expr *expr)
{
    g_autoptr(Expr) positive = without_minus(expr->args[1]);
    const bool minus = (expr->kind == EXPR_SUBTRACT) != (positive != NULL);
    return phrase_sum(setting, set_value(setting, expr->args[0]), minus,
                      set_value(setting, positive ? positive : expr->args[1]));
}

static Phrase set_quotient(MathsSetting setting, const Expr *expr)
{
    MathsSetting inner = setting;
    inner.in_fraction = true;
    return phrase_quotient(setting, set_value(inner, expr->args[0]),
                           set_value(inner, expr->args[1]));
}

static bool is_zero(const Expr *expr)
{
    return expr->kind == EXPR_NUMBER && expr->number == 0;
}

/* The x − k of a spline's piece max(x − k, 0), or NULL. */
static const Expr *positive_part_of(const Expr *expr)
{
    if (expr_extremum(expr) <= 0 || expr->n_args != 2 ||
        is_zero(expr->args[0]) == is_zero(expr->args[1]))
        return NULL;
    return expr->args[is_zero(expr->args[0]) ? 1 : 0];
}

static Phrase set_base(MathsSetting setting, const Expr *expr)
{
    const Expr *piece = positive_part_of(expr);
    if (piece) {
        Phrase part = phrase_bracketed(setting, BRACKET_ROUND, set_value(setting, piece).row);
        part.row =
            row_lower(setting.style, part.row, setting_text(setting_for_script(setting), "+"));
        return part;
    }
    return set_value(setting, expr);
}

static MathsRow *listed(MathsSetting setting, MathsRow *list, MathsRow *next)
{
    if (!list)
        return next;
    list = setting_abut(setting, list,
                        setting_text(setting, setting.decimal == DECIMAL_COMMA ? ";" : ","));
    return row_join(setting.style, list, MEDIUM_SPACE, BREAK_RELATION, next);
}

static bool is_conditional(const Expr *expr)
{
    return (expr_is_call(expr, "if") || expr_is_call(expr, "ifelse")) && expr->n_args == 3;
}

static double widest_mm(const GPtrArray *rows)
{
    double width_mm = 0;
    for (guint i = 0; i < rows->len; i++)
        width_mm = fmax(width_mm, row_width_mm(rows->pdata[i]));
    return width_mm;
}

/* A chain of conditionals is one list of cases: behind a brace or, failing room, along the line. */
static Phrase set_cases(MathsSetting setting, const Expr *expr)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_autoptr(GPtrArray) conditions = g_ptr_array_new();
    for (; is_conditional(expr); expr = expr->args[2]) {
        g_ptr_array_add(values, set_value(setting, expr->args[1]).row);
        g_ptr_array_add(conditions,
                        row_join(setting.style, setting_text(setting, phrase_word("equation.if")),
                                 THICK_SPACE, BREAK_LAST_RESORT, set(setting, expr->args[0]).row));
    }
    g_ptr_array_add(values, set_value(setting, expr).row);
    g_ptr_array_add(conditions, setting_text(setting, phrase_word("equation.otherwise")));
    MathsRow **value = (MathsRow **)values->pdata, **condition = (MathsRow **)conditions->pdata;

    if (setting_can_build(setting, widest_mm(values) + widest_mm(conditions) +
                                       2 * maths_em_mm(setting.style))) {
        g_autoptr(GString) plain = g_string_new(NULL);
        for (guint i = 0; i < values->len; i++)
            g_string_append_printf(plain, "%s%s %s", i ? "; " : "", value[i]->plain->str,
                                   condition[i]->plain->str);
        MathsRow *row = row_cases(setting.style, value, condition, values->len);
        g_string_assign(row->plain, plain->str);
        return phrase_of(row, PRECEDENCE_SUM, END_BRACKET, END_CASES);
    }
    MathsRow *list = NULL;
    for (guint i = 0; i < values->len; i++)
        list = listed(setting, list,
                      row_join(setting.style, value[i], THICK_SPACE, BREAK_SUM, condition[i]));
    return phrase_bracketed(setting, BRACKET_ROUND, list);
}

static MathsRow *function_name(MathsSetting setting, const Expr *call)
{
    static const char *const printed[][2] = {{"P", "P"}, /* upright, unlike a load */
                                             {"log10", "log<sub>10</sub>"},
                                             {"log2", "log<sub>2</sub>"},
                                             {"pnorm", "Φ"},
                                             {"qnorm", "Φ<sup>−1</sup>"},
                                             {"dnorm", "φ"},
                                             {"pt", "F<sub>t</sub>"},
                                             {"qt", "F<sub>t</sub><sup>−1</sup>"},
                                             {"pmin", "min"},
                                             {"pmax", "max"},
                                             {"asin", "arcsin"},
                                             {"acos", "arccos"},
                                             {"atan", "arctan"}};
    if (expr_is_call(call, "log") && call->n_args == 1)
        return setting_text(setting, "ln");
    for (size_t i = 0; i < G_N_ELEMENTS(printed); i++)
        if (expr_is_call(call, printed[i][0]))
            return setting_text(setting, printed[i][1]);
    /* A lookup is named as a variable is, and so is a function of one letter, such as f1. */
    if (call->lookup ||
        (g_ascii_isalpha(*call->name) && !call->name[1 + strspn(call->name + 1, "0123456789")])) {
        g_autofree char *markup = markup_name(&(Variable){.name = call->name});
        return setting_text(setting, markup);
    }
    return words(setting, call->name);
}

static Phrase applied(MathsSetting setting, MathsRow *name, MathsRow *arguments)
{
    MathsRow *row =
        setting_abut(setting, name, phrase_bracketed(setting, BRACKET_ROUND, arguments).row);
    return phrase_of(row, PRECEDENCE_ATOM, END_FUNCTION, END_BRACKET);
}

static Phrase set_call(MathsSetting setting, const Expr *expr)
{
    if (is_conditional(expr))
        return set_cases(setting, expr);
    if (expr->n_args == 1 && expr_is_call(expr, "I"))
        return set(setting, expr->args[0]);
    if (expr->n_args == 1 && expr_is_call(expr, "sqrt"))
        return phrase_root(setting, set_value(setting, expr->args[0]));
    if (expr->n_args == 1 && expr_is_call(expr, "abs"))
        return phrase_bracketed(setting, BRACKET_BAR, set_value(setting, expr->args[0]).row);
    if (expr->n_args == 1 && expr_is_call(expr, "log1p"))
        return applied(setting, setting_text(setting, "ln"),
                       setting_infix(setting, setting_text(setting, "1"), "+", MEDIUM_SPACE,
                                     BREAK_SUM, set_value(setting, expr->args[0]).row));
    if (expr->n_args == 2 && expr_is_call(expr, "log")) {
        MathsRow *base = set_value(setting_for_script(setting), expr->args[1]).row;
        return applied(setting, row_lower(setting.style, setting_text(setting, "log"), base),
                       set_value(setting, expr->args[0]).row);
    }
    MathsRow *arguments = NULL;
    for (size_t i = 0; i < expr->n_args; i++)
        arguments = listed(setting, arguments, set(setting, expr->args[i]).row);
    return applied(setting, function_name(setting, expr),
                   arguments ? arguments : setting_text(setting, ""));
}

/* A level is shown by its label, as on the scale. */
static const char *level_label(const Model *model, const Expr *name, const Expr *level)
{
    const Variable *variable = name->kind == EXPR_NAME ? find_variable(model, name->name) : NULL;
    for (size_t i = 0; variable && i < variable->n_levels; i++)
        if (strcmp(variable->levels[i].name, level->name) == 0)
            return variable->levels[i].label;
    return level->name;
}

static MathsRow *set_side(MathsSetting setting, const Expr *relation, size_t side)
{
    const Expr *expr = relation->args[side];
    if (expr->kind == EXPR_STRING)
        return words(setting, level_label(setting.model, relation->args[1 - side], expr));
    return set_value(setting, expr).row;
}

static MathsRow *relate(MathsSetting setting, MathsRow *left, const Expr *relation)
{
    static const char *const signs[] = {
        [EXPR_LESS] = "&lt;",       [EXPR_LESS_EQUAL] = "≤", [EXPR_GREATER] = "&gt;",
        [EXPR_GREATER_EQUAL] = "≥", [EXPR_EQUAL] = "=",      [EXPR_NOT_EQUAL] = "≠",
        [EXPR_EQUATION] = "=",      [EXPR_TILDE] = "~",      [EXPR_COLON] = ":"};
    return setting_infix(setting, left, signs[relation->kind], THICK_SPACE, BREAK_RELATION,
                         set_side(setting, relation, 1));
}

/* The definition of a <let> may have a unit. */
static MathsRow *with_unit(MathsSetting setting, MathsRow *row, const Expr *relation)
{
    g_autofree char *unit = relation->name ? markup_unit(relation->name) : NULL;
    return unit ? row_join(setting.style, row, MEDIUM_SPACE, BREAK_LAST_RESORT,
                           setting_text(setting, unit))
                : row;
}

static Phrase set_logic(MathsSetting setting, const Expr *expr)
{
    const Expr *first = expr->args[0], *second = expr->args[1];
    const bool both = expr->kind == EXPR_AND;
    Phrase part = phrase_at_least(setting, set(setting, first), expr_precedence(expr));
    if (both && expr_is_inequality(first->kind) && expr_is_inequality(second->kind) &&
        expr_equal(first->args[1], second->args[0]))
        part.row = relate(setting, part.row, second);
    else
        part.row = setting_infix(
            setting, part.row, phrase_word(both ? "equation.and" : "equation.or"), THICK_SPACE,
            BREAK_CLAUSE,
            phrase_at_least(setting, set(setting, second), expr_precedence(expr)).row);
    part.binds = expr_precedence(expr);
    return part;
}

static Phrase condition(MathsRow *row, Precedence binds)
{
    return (Phrase){.row = row, .binds = binds};
}

static Phrase set(MathsSetting setting, const Expr *expr)
{
    g_autoptr(Expr) positive = without_minus(expr);
    if (positive)
        return phrase_negated(setting, set_value(setting, positive));
    switch (expr->kind) {
    case EXPR_NUMBER:
        return phrase_number(setting, expr->name ? expr->name
                                                 : number_plain(expr->number, MOST_DIGITS).text);
    case EXPR_NAME:
        return set_name(setting, expr);
    case EXPR_STRING:
        return phrase_atom(words(setting, expr->name), END_WORD);
    case EXPR_DOT:
        return phrase_atom(setting_text(setting, "."), END_WORD);
    case EXPR_CALL:
        return set_call(setting, expr);
    case EXPR_POWER:
        return phrase_power(setting, set_base(setting, expr->args[0]),
                            set_value(setting_for_script(setting), expr->args[1]));
    case EXPR_MULTIPLY:
        return phrase_product(setting, set_value(setting, expr->args[0]),
                              set_value(setting, expr->args[1]));
    case EXPR_DIVIDE:
        return set_quotient(setting, expr);
    case EXPR_ADD:
    case EXPR_SUBTRACT:
        return set_sum(setting, expr);
    case EXPR_NOT:
        return condition(
            row_join(setting.style, setting_text(setting, phrase_word("equation.not")), THICK_SPACE,
                     BREAK_LAST_RESORT,
                     phrase_at_least(setting, set(setting, expr->args[0]), PRECEDENCE_ATOM).row),
            PRECEDENCE_NOT);
    case EXPR_AND:
    case EXPR_OR:
        return set_logic(setting, expr);
    default:
        return condition(
            with_unit(setting, relate(setting, set_side(setting, expr, 0), expr), expr),
            PRECEDENCE_COMPARISON);
    }
}

/* Later lines start under what follows the equals sign, if that is near the left. */
static double indent_mm(MathsSetting setting, const Expr *expr, double most_mm)
{
    const double em = maths_em_mm(setting.style);
    if (expr->kind == EXPR_EQUATION) {
        g_autoptr(MathsRow) head =
            setting_infix(setting, set_side(setting, expr, 0), "=", THICK_SPACE, BREAK_RELATION,
                          setting_text(setting, ""));
        if (row_width_mm(head) <= most_mm)
            return row_width_mm(head);
    }
    return fmin(1.5 * em, most_mm);
}

Block *formula_block(const Theme *theme, const Expr *expr, const Model *model, double width_mm)
{
    MathsSetting setting = {.style = {theme->typesetter, theme->text_pt, width_mm},
                            .model = model,
                            .decimal = theme->decimal};
    const double indent = indent_mm(setting, expr, width_mm / 5);
    /* A cell must leave room on its line for an operator before it and a bracket after. */
    setting.style.room_mm =
        fmax(width_mm - indent - 2.5 * maths_em_mm(setting.style), width_mm / 2);
    return row_block(setting.style, set(setting, expr).row, width_mm, indent);
}

/* Text has no fonts to measure, and needs only to know which brackets are tall. */
static TextMetrics measure_roughly(Typesetter *self G_GNUC_UNUSED, const char *markup G_GNUC_UNUSED,
                                   TextStyle style)
{
    const double size_mm = 0.7 * style.size_pt * MM_PER_PT;
    return (TextMetrics){size_mm, size_mm, size_mm, {0, 0, size_mm, size_mm}, .n_lines = 1};
}

char *formula_text(const Expr *expr, const Model *model, TextFormat format, DecimalMark mark)
{
    enum { SIZE_PT = 10 };
    Typesetter rough = {measure_roughly};
    const MathsSetting setting = {
        .style = {&rough, SIZE_PT, INFINITY}, .model = model, .decimal = mark};
    g_autoptr(MathsRow) row = set(setting, expr).row;
    return g_strdup(format == TEXT_LATEX ? row->tex->str : row->plain->str);
}

static const Expr *find_call(const Expr *expr, const Lookup *lookup)
{
    const Expr *call = expr->lookup == lookup ? expr : NULL;
    for (size_t i = 0; i < expr->n_args && !call; i++)
        call = find_call(expr->args[i], lookup);
    return call;
}

char *formula_lookup_argument(const Model *model, const Lookup *lookup)
{
    const Expr *call = NULL;
    for (size_t i = 0; i < model->equations->len && !call; i++)
        call = find_call(model->equations->pdata[i], lookup);
    if (!call || call->args[0]->kind != EXPR_NAME)
        return g_strdup("");
    const Variable *known = find_variable(model, call->args[0]->name);
    return markup_name(known ? known : &(Variable){.name = call->args[0]->name});
}

/* Comparing it with a level's name needs no number. */
static bool takes_as_number(const Expr *expr, const char *name)
{
    if (expr->kind == EXPR_NAME)
        return g_str_equal(expr->name, name);
    const bool comparison = expr->kind == EXPR_EQUAL || expr->kind == EXPR_NOT_EQUAL;
    if (comparison && (expr->args[0]->kind == EXPR_STRING || expr->args[1]->kind == EXPR_STRING))
        return false;
    for (size_t i = 0; i < expr->n_args; i++)
        if (takes_as_number(expr->args[i], name))
            return true;
    return false;
}

static bool needs_level_values(const Model *model, const Variable *input)
{
    bool differs = false, used = false;
    for (const Level *level = input->levels; level < input->levels + input->n_levels; level++) {
        double shown;
        if (isnan(level->value))
            return false;
        differs |= !number_parse(level->label, &shown) || shown != level->value;
    }
    for (size_t i = 0; i < model->equations->len; i++)
        used |= takes_as_number(model->equations->pdata[i], input->name);
    for (size_t i = 0; i < model->n_requirements; i++)
        used |= takes_as_number(model->requirements[i].condition, input->name);
    return differs && used;
}

char *formula_level_values(const Model *model, size_t input, DecimalMark mark)
{
    const Variable *variable = &model->inputs[input];
    if (!needs_level_values(model, variable))
        return NULL;
    g_autofree char *name = markup_name(variable);
    g_autofree char *unit = variable->unit ? markup_unit(variable->unit) : NULL;
    g_autoptr(GString) levels = g_string_new(NULL);
    for (size_t i = 0; i < variable->n_levels; i++) {
        g_autofree char *label = variable_level_text(variable, i, mark);
        g_autofree char *escaped = g_markup_escape_text(label, -1);
        g_autofree char *value =
            g_strjoin("\u00a0", number_typeset(variable->levels[i].value, MOST_DIGITS, mark).text,
                      unit, NULL);
        phrase_join(levels, phrase_between_numbers(mark),
                    phrase_markup("equation.level", "value", value, "level", escaped, NULL));
    }
    return phrase_markup("equation.levels", "name", name, "levels", levels->str, NULL);
}
