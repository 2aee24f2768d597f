#include "base/translated_phrases.h"

#include "base/english.h"
#include "base/installed_files.h"
#include "base/names.h"

#include <glib/gstdio.h>
#include <string.h>

enum { MOST_CATALOGUE_BYTES = 1 << 20 };

static GHashTable *translation; /* NULL for English */

static GHashTable *read_templates(const char *text, GError **error)
{
    g_autoptr(GHashTable) table = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GKeyFile) file = g_key_file_new();
    if (!g_key_file_load_from_data(file, text, strlen(text), G_KEY_FILE_NONE, error))
        return NULL;
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (char **group = groups; *group; group++) {
        g_auto(GStrv) names = g_key_file_get_keys(file, *group, NULL, NULL);
        for (char **name = names; *name; name++) {
            g_autofree char *value = g_key_file_get_string(file, *group, *name, error);
            if (!value || (error && *error))
                return NULL;
            GString *template = g_string_new(g_strchomp(value));
            g_string_replace(template, "~", "\u00a0", 0);
            g_hash_table_insert(table, g_strconcat(*group, ".", *name, NULL),
                                g_string_free(template, FALSE));
        }
    }
    return g_steal_pointer(&table);
}

static void *read_english(void *text)
{
    return read_templates(text, NULL);
}

static GHashTable *english(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, read_english, ENGLISH);
}

/* The translation, if it has the key; else English. */
static GHashTable *templates_with(const char *key)
{
    return translation && g_hash_table_contains(translation, key) ? translation : english();
}

/* The first place of `template` that `other` lacks, or NULL. */
static char *place_lacking(const char *template, const char *other)
{
    for (const char *at = strchr(template, '{'); at; at = strchr(at + 1, '{')) {
        g_autofree char *place = g_strndup(at, strcspn(at, "}") + 1);
        if (!strstr(other, place))
            return g_steal_pointer(&place);
    }
    return NULL;
}

/* A lost place would lose a number from the sheet. A form for one count may leave some out. */
static bool check_template(const char *path, const char *key, const char *template, Notes *notes,
                           GError **error)
{
    const char *last = strrchr(key, '.');
    const bool counted = g_ascii_isdigit(last[1]);
    g_autofree char *general = counted ? g_strndup(key, (gsize)(last - key)) : g_strdup(key);
    const char *original = g_hash_table_lookup(english(), general);
    if (!original) {
        notes_warn(notes, "%s: the key '%s' is not in en.ini, so it is never used", path, key);
        return true;
    }
    g_autofree char *extra = place_lacking(template, original);
    g_autofree char *lost = counted ? NULL : place_lacking(original, template);
    if (extra || lost)
        return FAIL(error, ERROR_INPUT, "%s: '%s' %s %s; give it the places of the English, '%s'",
                    path, key, extra ? "has the unknown place" : "lacks the place",
                    extra ? extra : lost, original);
    return !g_str_equal(key, "language.decimal") || g_str_equal(template, "point") ||
           g_str_equal(template, "comma") ||
           FAIL(error, ERROR_INPUT, "%s: decimal is '%s'; write point or comma", path, template);
}

bool phrases_load(const char *path, Notes *notes, GError **error)
{
    g_clear_pointer(&translation, g_hash_table_unref);
    if (!path)
        return true;
    GStatBuf status;
    g_autofree char *text = NULL;
    gsize size = 0;
    if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size > MOST_CATALOGUE_BYTES || !g_file_get_contents(path, &text, &size, NULL))
        return FAIL(error, ERROR_INPUT,
                    "cannot read the language '%s'; give the path of a file of under 1 MiB", path);
    if (!g_utf8_validate_len(text, size, NULL))
        return FAIL(error, ERROR_INPUT, "%s is not in UTF-8; save it so", path);
    g_autoptr(GError) fault = NULL;
    g_autoptr(GHashTable) table =
        read_templates(text + (g_str_has_prefix(text, "\ufeff") ? strlen("\ufeff") : 0), &fault);
    if (!table)
        return FAIL(error, ERROR_INPUT, "%s: %s; write it as en.ini is written", path,
                    fault->message);
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, table);
    for (void *key, *template; g_hash_table_iter_next(&entries, &key, &template);)
        if (!check_template(path, key, template, notes, error))
            return false;
    translation = g_steal_pointer(&table);
    return true;
}

char *phrases_find_language(const char *name, GError **error)
{
    g_autofree char *folder = resource_folder("languages");
    g_autoptr(GPtrArray) names = resource_names(folder, ".ini");
    const char *const *known = (const char *const *)names->pdata;
    size_t index;
    if (names_find(known, names->len, name, &index))
        return g_strconcat(folder, G_DIR_SEPARATOR_S, known[index], ".ini", NULL);
    g_autofree char *list = names_join(known, names->len);
    return FAIL_NULL(error, ERROR_INPUT,
                     "the language '%s' is not among %s; to add it, translate a copy of %s/en.ini "
                     "and give that file's path",
                     name, list, folder);
}

bool phrase_exists(const char *key)
{
    return g_hash_table_contains(english(), key);
}

const char *phrase_word(const char *key)
{
    const char *template = g_hash_table_lookup(templates_with(key), key);
    if (!template)
        g_error("languages/en.ini has no '%s'", key);
    return template;
}

const char *phrase_for_count(const char *key, size_t count)
{
    g_autofree char *counted = g_strdup_printf("%s.%zu", key, count);
    void *found;
    return g_hash_table_lookup_extended(templates_with(key), counted, &found, NULL) ? found : key;
}

static char *fill(const char *template, va_list places)
{
    enum { MOST_PLACES = 8 };
    const char *names[MOST_PLACES], *values[MOST_PLACES];
    size_t count = 0;
    // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): each caller has called va_start
    while (count < MOST_PLACES && (names[count] = va_arg(places, const char *)))
        values[count++] = va_arg(places, const char *);
    GString *text = g_string_new(NULL);
    for (const char *at = template; *at; at++) {
        const char *end = *at == '{' ? strchr(at, '}') : NULL;
        g_autofree char *name = end ? g_strndup(at + 1, (gsize)(end - at - 1)) : NULL;
        size_t i = 0;
        while (name && i < count && !g_str_equal(name, names[i]))
            i++;
        if (name && i < count) {
            g_string_append(text, values[i]);
            at = end;
        } else {
            g_string_append_c(text, *at);
        }
    }
    return g_string_free(text, FALSE);
}

char *phrase_text(const char *key, ...)
{
    va_list places;
    va_start(places, key);
    char *text = fill(phrase_word(key), places);
    va_end(places);
    return text;
}

char *phrase_markup(const char *key, ...)
{
    g_autofree char *template = g_markup_escape_text(phrase_word(key), -1);
    va_list places;
    va_start(places, key);
    char *markup = fill(template, places);
    va_end(places);
    return markup;
}

void phrase_join(GString *text, const char *key, char *next)
{
    g_autofree char *joined =
        text->len ? phrase_text(key, "first", text->str, "next", next, NULL) : NULL;
    g_string_assign(text, joined ? joined : next);
    g_free(next);
}

void phrase_say(GString *paragraph, const char *key, ...)
{
    g_autofree char *template = g_markup_escape_text(phrase_word(key), -1);
    va_list places;
    va_start(places, key);
    phrase_join(paragraph, "join.sentences", fill(template, places));
    va_end(places);
}

const char *phrase_between_numbers(DecimalMark mark)
{
    return mark == DECIMAL_COMMA ? "join.items_with_commas" : "join.items";
}

char *phrase_list(const GPtrArray *items)
{
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < items->len; i++)
        phrase_join(list, i + 1 == items->len ? "join.last_item" : "join.items",
                    g_strdup(items->pdata[i]));
    return g_string_free(list, FALSE);
}
