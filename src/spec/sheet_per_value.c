#include "spec/sheet_per_value.h"

#include "base/names.h"

#include <math.h>
#include <string.h>

static char *level_named(const SpecVariable *input, const char *word, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < input->levels->len; i++)
        g_ptr_array_add(names, ((const SpecLevel *)input->levels->pdata[i])->name);
    size_t index;
    double wanted, number;
    if (names_find((const char *const *)names->pdata, names->len, word, &index))
        return g_strdup(names->pdata[index]);
    for (index = 0; index < names->len && number_parse(word, &wanted); index++)
        if (number_parse(names->pdata[index], &number) && number == wanted)
            return g_strdup(names->pdata[index]);
    g_autofree char *advice = names_suggest((const char *const *)names->pdata, names->len, word);
    return FAIL_NULL(error, ERROR_INPUT, "each names '%s', which is no level of '%s'; %s", word,
                     input->name, advice);
}

static char *number_named(const SpecVariable *input, const char *word, GError **error)
{
    double value;
    if (!number_parse(word, &value))
        return FAIL_NULL(error, ERROR_INPUT,
                         "each lists '%s', which is no number; write values with spaces between "
                         "them, as in each=\"400 500 600\"",
                         word);
    if (value < input->min || value > input->max ||
        (input->integer == INTEGER_YES && value != round(value)))
        return FAIL_NULL(error, ERROR_INPUT,
                         "each lists %s, which '%s' cannot be; change the list, or the input", word,
                         input->name);
    return g_strdup(number_exact(value).text);
}

static GPtrArray *parse(const SpecVariable *input, GError **error)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    const GPtrArray *levels = input->levels;
    const bool all = g_str_equal(input->each, "all");
    for (size_t i = 0; all && i < levels->len; i++)
        g_ptr_array_add(values, g_strdup(((const SpecLevel *)levels->pdata[i])->name));
    for (int i = 0; all && input->integer == INTEGER_YES && i <= MOST_SHEETS_OF_A_SET &&
                    input->min + i <= input->max;
         i++)
        g_ptr_array_add(values, g_strdup(number_exact(input->min + i).text));
    /* A level's name may have spaces in it, and a number no comma. */
    const bool by_commas = levels->len > 0 && strchr(input->each, ',');
    g_auto(GStrv) words =
        g_regex_split_simple(by_commas ? "\\s*,\\s*" : ",?\\s+", input->each, 0, 0);
    for (size_t i = 0, listed = values->len; listed == 0 && words[i]; i++) {
        char *value = (levels->len ? level_named : number_named)(input, words[i], error);
        if (!value)
            return NULL;
        const bool twice = g_ptr_array_find_with_equal_func(values, value, g_str_equal, NULL);
        g_ptr_array_add(values, value);
        if (twice)
            return FAIL_NULL(error, ERROR_INPUT, "each lists '%s' twice; keep one", words[i]);
    }
    return g_steal_pointer(&values);
}

bool each_settle(SpecVariable *input, GError **error)
{
    g_autoptr(GPtrArray) values = parse(input, error);
    if (!values)
        return false;
    if (input->levels->len > 0 || !isnan(input->min) || !isnan(input->max))
        return true;
    if (values->len < 2)
        return FAIL(error, ERROR_INPUT,
                    "each has one value; list more, or write <let name=\"%s\">%s</let>",
                    input->name, input->each);
    for (size_t i = 0; i < values->len; i++)
        spec_add_level(input, values->pdata[i]);
    input->integer = INTEGER_UNSAID;
    return true;
}

GPtrArray *each_values(const SpecVariable *input)
{
    return parse(input, NULL);
}
