#include "numeric/javascript_writer.h"

#include "base/number.h"

#include <math.h>

struct Script {
    GHashTable *numbers; /* from the text of each entry */
    GString *entries, *current;
    bool incomplete;
};

Script *script_new(void)
{
    Script *script = g_new0(Script, 1);
    script->numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    script->entries = g_string_new(NULL);
    return script;
}

void script_free(Script *script)
{
    g_hash_table_unref(script->numbers);
    g_string_free(script->entries, TRUE);
    g_free(script);
}

/* Takes `entry`. */
static size_t add_entry(Script *script, GString *entry)
{
    void *number;
    if (!g_hash_table_lookup_extended(script->numbers, entry->str, NULL, &number)) {
        number = GSIZE_TO_POINTER(g_hash_table_size(script->numbers));
        g_string_append_printf(script->entries, "%s,\n", entry->str);
    }
    g_hash_table_insert(script->numbers, g_string_free(entry, FALSE), number);
    return GPOINTER_TO_SIZE(number);
}

size_t script_add(Script *script, FunctionScript *write, const void *data)
{
    GString *outer = script->current, *entry = script->current = g_string_new("x=>");
    if (write)
        write(data, script);
    script->incomplete |= !write;
    script->current = outer;
    return add_entry(script, entry);
}

size_t script_add_function(Script *script, const Function *function)
{
    const void *data;
    FunctionScript *write = function_script(function, &data);
    return script_add(script, write, data);
}

static void append_number(GString *text, double number)
{
    if (isfinite(number))
        number_append(text, number);
    else
        g_string_append(text, isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
}

static size_t add_numbers(Script *script, const double *numbers, size_t count)
{
    GString *list = g_string_new("[");
    for (size_t i = 0; i < count; i++)
        append_number(g_string_append(list, i ? "," : ""), numbers[i]);
    return add_entry(script, g_string_append_c(list, ']'));
}

void script_write(Script *script, const char *format, ...)
{
    GString *text = script->current;
    va_list args;
    va_start(args, format);
    // NOLINTBEGIN(clang-analyzer-valist.Uninitialized): it misses the va_start above
    for (const char *at = format; *at; at++) {
        if (*at != '%') {
            g_string_append_c(text, *at);
        } else if (*++at == 'n') {
            /* The space parts its sign from an operator. */
            const double number = va_arg(args, double);
            append_number(g_string_append(text, signbit(number) ? " " : ""), number);
        } else if (*at == 'u') {
            g_string_append_printf(text, "%zu", va_arg(args, size_t));
        } else if (*at == 's') {
            g_string_append(text, va_arg(args, const char *));
        } else {
            const void *item = va_arg(args, const void *);
            g_string_append_printf(text, "f[%zu]",
                                   *at == 'f' ? script_add_function(script, item)
                                              : add_numbers(script, item, va_arg(args, size_t)));
        }
    }
    // NOLINTEND(clang-analyzer-valist.Uninitialized)
    va_end(args);
}

char *script_text(const Script *script)
{
    return script->incomplete ? NULL : g_strdup_printf("[\n%s]", script->entries->str);
}
