#include "model/cases/case_text.h"

#include "base/names.h"
#include "base/number.h"
#include "base/units.h"

#include <math.h>
#include <string.h>

#define SEPARATORS ",;\n"

/* A name may hold this many `=`, and a level this many separators. */
enum { MOST_INNER_MARKS = 16 };

static char *trimmed(const char *start, const char *end)
{
    return g_strstrip(g_strndup(start, (size_t)(end - start)));
}

static char *unquoted(const char *text)
{
    const size_t length = strlen(text);
    const bool quoted = length > 1 && strchr("`'\"", *text) && text[length - 1] == *text;
    return quoted ? g_strndup(text + 1, length - 2) : g_strdup(text);
}

/* Reads the longest name that ends at an `=`, and moves past that. */
static bool read_name(const char *const *names, size_t count, const char **at, size_t *index,
                      GError **error)
{
    const char *start = *at, *end = strchr(start, '=');
    for (int i = 0; end && i < MOST_INNER_MARKS; i++, end = strchr(end + 1, '=')) {
        g_autofree char *name = trimmed(start, end);
        g_autofree char *bare = unquoted(name);
        size_t found;
        if (names_find(names, count, name, &found) || names_find(names, count, bare, &found))
            *index = found, *at = end + 1;
    }
    if (*at != start)
        return true;
    end = start + strcspn(start, SEPARATORS "=");
    g_autofree char *name = trimmed(start, end);
    if (*end != '=')
        return FAIL(error, ERROR_INPUT, "'%s' is not of the form name=value; %s", name,
                    g_ascii_isdigit(*name) ? "write numbers with no comma, as 1.5 or 1500"
                                           : "write a case as 'b=406, r=2'");
    g_autofree char *advice = names_suggest(names, count, name);
    return FAIL(error, ERROR_INPUT, "there is no input '%s'; %s", name, advice);
}

static double leeway_of(const char *numeral)
{
    const char *point = strchr(numeral, '.'), *exponent = strpbrk(numeral, "eE");
    const double decimals = point ? (double)strspn(point + 1, "0123456789") : 0;
    return 0.5 * pow(10, (exponent ? g_ascii_strtod(exponent + 1, NULL) : 0) - decimals);
}

/* Reads "20" or "20 ft", in the variable's unit. Leaves `value` NaN if the text is neither. */
static bool read_quantity(const Variable *variable, const char *text, double *value, double *leeway,
                          char **typed, Notes *notes, GError **error)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("^([-+−]?[0-9.]+(?:[eE][-+−]?[0-9]+)?)\\s*([^=]*)$", text, 0, 0);
    double number;
    if (g_strv_length(parts) < 3 || !number_parse(parts[1], &number))
        return true;
    /* "1 100 mm" and "20 - 100 mm" are not counts of 100 mm. */
    if (*parts[2] && g_strcmp0(parts[2], variable->unit) != 0 &&
        !(variable->unit &&
          g_regex_match_simple("^([^-−–0-9]|1/\\pL|10[\\^⁻²³⁴-⁹])", parts[2], 0, 0)))
        return true;
    Conversion conversion;
    if (!conversion_find(&conversion, parts[2], variable->unit, variable->name,
                         variable_subject(variable), error)) {
        g_prefix_error(error, "'%s' is given as %s, but the chart takes it in %s: ", variable->name,
                       text, variable->unit);
        return false;
    }
    if (conversion.match == UNITS_UNKNOWN)
        return true;
    *value = conversion_apply(conversion, number);
    *leeway = conversion.factor * leeway_of(parts[1]);
    if (conversion.match == UNITS_CONVERTED && typed)
        *typed = g_strconcat(parts[1], " ", parts[2], NULL);
    if (conversion.match == UNITS_CONVERTED)
        notes_add(notes, "%s = %s is converted to %s %s%s%s", variable->name, text,
                  number_plain(*value, 6).text, variable->unit, conversion.reading ? ", " : "",
                  conversion.reading ? conversion.reading : "");
    return true;
}

/* Reads the longest level that ends at a separator. */
static bool read_level(const Variable *variable, const char **at, double *value, Notes *notes,
                       GError **error)
{
    const char *start = *at, *end = start;
    for (int i = 0; i < MOST_INNER_MARKS; i++, end++) {
        end += strcspn(end, SEPARATORS);
        g_autofree char *text = trimmed(start, end);
        g_autofree char *bare = unquoted(text);
        size_t level;
        if (variable_find_level(variable, text, &level) ||
            variable_find_level(variable, bare, &level))
            *value = (double)level, *at = end;
        if (!*end)
            break;
    }
    if (!isnan(*value))
        return true;
    g_autofree char *text = trimmed(start, start + strcspn(start, SEPARATORS));
    double number = NAN, leeway;
    size_t level;
    if (!read_quantity(variable, text, &number, &leeway, NULL, notes, error))
        return false;
    if (!isfinite(number) || !variable_find_level(variable, number_exact(number).text, &level))
        return variable_refuse_level(variable, text, error);
    *value = (double)level, *at += strcspn(start, SEPARATORS);
    return true;
}

static bool read_number(const Variable *variable, const char **at, double *value, double *leeway,
                        char **typed, Notes *notes, GError **error)
{
    const char *start = *at;
    *at += strcspn(start, SEPARATORS);
    g_autofree char *text = trimmed(start, *at);
    if (variable_find_mark(variable, text, value))
        return true;
    if (!read_quantity(variable, text, value, leeway, typed, notes, error))
        return false;
    if (!isnan(*value))
        return true;
    if (variable->n_marks > 0 && !strchr(text, '='))
        return variable_refuse_mark(variable, text, error);
    g_autofree char *range = variable_range_text(variable);
    return FAIL(error, ERROR_INPUT, "'%s' is given as '%s', which is not a number%s; %s%s",
                variable->name, text, variable->unit ? " in a known unit" : "",
                strchr(text, '=') ? "put commas between the inputs" : "give one from ",
                strchr(text, '=') ? "" : range);
}

static bool read_item(Statement *statement, const Model *model, const char *const *names,
                      const char **at, Notes *notes, GError **error)
{
    size_t index = 0;
    if (!read_name(names, model->n_inputs + model->n_results, at, &index, error))
        return false;
    const Variable *variable = model_variable(model, index);
    double *value = &statement->values[index];
    if (!isnan(*value))
        return FAIL(error, ERROR_INPUT, "'%s' is given twice; remove one", variable->name);
    if (variable->derivation)
        return FAIL(error, ERROR_INPUT, "'%s' follows from the other inputs; leave it out",
                    variable->name);
    return variable_is_discrete(variable)
               ? read_level(variable, at, value, notes, error)
               : read_number(variable, at, value, &statement->leeways[index],
                             (char **)&statement->typed->pdata[index], notes, error);
}

Statement *statement_parse(const Model *model, const char *text, Notes *notes, GError **error)
{
    const size_t count = model->n_inputs + model->n_results;
    g_autoptr(Statement) statement = g_new(Statement, 1);
    statement->values = g_new(double, count);
    statement->leeways = g_new0(double, count);
    statement->typed = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(statement->typed, (gint)count);
    g_autofree const char **names = g_new(const char *, count);
    for (size_t i = 0; i < count; i++) {
        statement->values[i] = NAN;
        names[i] = model_variable(model, i)->name;
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *at = valid; *(at += strspn(at, SEPARATORS " \t\r"));)
        if (!read_item(statement, model, names, &at, notes, error))
            return NULL;
    return g_steal_pointer(&statement);
}

void statement_free(Statement *statement)
{
    if (!statement)
        return;
    g_free(statement->values);
    g_free(statement->leeways);
    g_ptr_array_unref(statement->typed);
    g_free(statement);
}
