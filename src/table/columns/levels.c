/* From cells to levels: which spellings are one level, and in what order the levels come. */
#include "table/columns/column_builder.h"

#include "base/number.h"
#include "numeric/sort.h"
#include "table/cells/cell_words.h"
#include "table/cells/size_limits.h"

#include <math.h>
#include <string.h>
#include <unicode/ucol.h>

enum { N_RECENT = 1021, LEAST_WORD = 3 };

/* One way of writing a level. */
typedef struct {
    char *text;
    char *cased, *key; /* its level, if letter case counts and if not */
    char *order;       /* NULL for a number */
    double number;
    size_t count, index;
} LevelSpelling;

static void spelling_free(void *data)
{
    LevelSpelling *spelling = data;
    g_free(spelling->text);
    g_free(spelling->cased);
    g_free(spelling->key);
    g_free(spelling->order);
    g_free(spelling);
}

/* A full stop after a word makes no new level. */
static char *level_key(const char *text, bool cased)
{
    double number = 0;
    if (number_parse(text, &number))
        return g_strdup(number_exact(number).text);
    char *key = cased ? words_plain(text) : words_key(text);
    const size_t length = strlen(key);
    if (length > 2 && key[length - 1] == '.' && g_ascii_isalpha(key[length - 2]))
        key[length - 1] = '\0';
    return key;
}

/* A string that strcmp puts in the collator's order. */
static char *order_key(const UCollator *collator, const char *text)
{
    g_autofree UChar *wide = g_utf8_to_utf16(text, -1, NULL, NULL, NULL);
    const int32_t size = ucol_getSortKey(collator, wide, -1, NULL, 0);
    char *key = g_malloc0((size_t)size + 1);
    ucol_getSortKey(collator, wide, -1, (uint8_t *)key, size);
    return key;
}

/* Spellings that differ only in case come together, the commonest first. */
static int compare_keys(const void *pa, const void *pb)
{
    const LevelSpelling *a = *(LevelSpelling *const *)pa, *b = *(LevelSpelling *const *)pb;
    const int order = strcmp(a->key, b->key);
    return order ? order : (a->count < b->count) - (a->count > b->count);
}

static int compare_levels(const void *pa, const void *pb)
{
    const LevelSpelling *a = *(LevelSpelling *const *)pa, *b = *(LevelSpelling *const *)pb;
    if (!a->order && !b->order && a->number != b->number)
        return sort_order(a->number, b->number);
    const int order = g_strcmp0(a->order, b->order);
    return order ? order : strcmp(a->cased, b->cased);
}

/* Beside text, 01 and 1.10 are names of their own, and not 1 and 1.1. */
static LevelSpelling *find_spelling(GPtrArray *spellings, GHashTable *by_text, const Sheet *sheet,
                                    Cell cell, NumberStyle padding)
{
    const bool numeric = cell_is_numeric(cell);
    g_autofree char *numeral = numeric ? cell_spell_padded(cell_number(cell), padding) : NULL;
    const char *text = numeric ? numeral : sheet_text(sheet, cell);
    LevelSpelling *spelling = g_hash_table_lookup(by_text, text);
    if (spelling)
        return spelling;
    spelling = g_new0(LevelSpelling, 1);
    spelling->text = g_strdup(text);
    spelling->cased = numeric ? g_strdup(text) : level_key(text, true);
    spelling->key = numeric ? g_strdup(text) : level_key(text, false);
    spelling->number = numeric ? cell_number(cell) : NAN;
    spelling->index = spellings->len;
    g_ptr_array_add(spellings, spelling);
    g_hash_table_insert(by_text, spelling->text, spelling);
    return spelling;
}

/* What letter case means among spellings that differ in nothing else. */
static LevelCase weigh_case(LevelSpelling *const *spellings, size_t count, bool genotypes)
{
    const char *key = spellings[0]->key;
    if (genotypes && g_regex_match_simple("^(([a-z])[/|]?\\2 ?)+$", key, 0, 0))
        return CASE_KEEP;
    /* Two spellings that are both odd, as mPa and MPa are, were hardly typed so by chance. */
    const char *odd = NULL;
    for (size_t i = 0; i < count; i++) {
        const char *text = spellings[i]->cased;
        if (!g_regex_match_simple("\\p{Ll}\\p{Lu}|\\p{Lu}{2}\\p{Ll}", text, 0, 0))
            continue;
        if (odd && !g_str_equal(odd, text))
            return CASE_DOUBTFUL;
        odd = text;
    }
    const bool word = g_utf8_strlen(key, -1) >= LEAST_WORD ||
                      g_regex_match_simple("\\d|^(no|ok|ja|s[ií]|[ynmft])$", key, 0, 0);
    return word ? CASE_IGNORE : CASE_DOUBTFUL;
}

/* Whether some level is a pair of unlike alleles, such as Aa. */
static bool has_heterozygote(const GPtrArray *spellings)
{
    for (size_t i = 0; i < spellings->len; i++)
        for (const char *at = ((const LevelSpelling *)spellings->pdata[i])->text; *at; at++) {
            const char next = at[1 + (at[1] == '/' || at[1] == '|')];
            if (*at != next && g_ascii_tolower(*at) == g_ascii_tolower(next))
                return true;
        }
    return false;
}

/* Gives each spelling the one that names its level, in `names`, and lists those. */
static GPtrArray *merge_spellings(GPtrArray *spellings, LevelCase rule, LevelSpelling **names,
                                  LevelFindings *found)
{
    g_ptr_array_sort(spellings, compare_keys);
    LevelSpelling **all = (LevelSpelling **)spellings->pdata;
    const bool genotypes = has_heterozygote(spellings);
    GPtrArray *levels = g_ptr_array_new();
    for (size_t start = 0, end = 0; start < spellings->len; start = end) {
        const LevelSpelling *other = NULL;
        for (; end < spellings->len && g_str_equal(all[end]->key, all[start]->key); end++)
            if (!other && !g_str_equal(all[end]->cased, all[start]->cased))
                other = all[end];
        const LevelCase meaning =
            other && rule == CASE_DOUBTFUL ? weigh_case(all + start, end - start, genotypes) : rule;
        if (other && rule == CASE_DOUBTFUL && !found->pairs[meaning]) {
            g_autofree char *first = words_quote(all[start]->text);
            g_autofree char *second = words_quote(other->text);
            found->pairs[meaning] = g_strdup_printf("%s and %s", first, second);
        }
        g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
        for (size_t i = start; i < end; i++) {
            char *key = meaning == CASE_IGNORE ? all[i]->key : all[i]->cased;
            if (!g_hash_table_contains(firsts, key)) {
                g_hash_table_insert(firsts, key, all[i]);
                g_ptr_array_add(levels, all[i]);
            }
            names[all[i]->index] = g_hash_table_lookup(firsts, key);
        }
    }
    return levels;
}

/* In the root order of Unicode's collation, which no locale of the machine changes. */
static void sort_levels(GPtrArray *levels)
{
    UErrorCode status = U_ZERO_ERROR;
    UCollator *collator = ucol_open("", &status);
    if (U_FAILURE(status))
        g_error("ICU cannot collate: %s", u_errorName(status));
    for (size_t i = 0; i < levels->len; i++) {
        LevelSpelling *level = levels->pdata[i];
        g_autofree char *tidy = words_tidy(level->text);
        level->order = isnan(level->number) ? order_key(collator, tidy) : NULL;
    }
    ucol_close(collator);
    g_ptr_array_sort(levels, compare_levels);
}

static void name_levels(Column *column, GPtrArray *spellings, LevelCase rule, size_t *level_of,
                        LevelFindings *found)
{
    g_autofree LevelSpelling **names = g_new0(LevelSpelling *, spellings->len);
    g_autoptr(GPtrArray) levels = merge_spellings(spellings, rule, names, found);
    sort_levels(levels);
    column->levels = g_new0(char *, levels->len + 1);
    for (; column->n_levels < levels->len; column->n_levels++) {
        const LevelSpelling *level = levels->pdata[column->n_levels];
        column->levels[column->n_levels] = words_tidy(level->text);
        level_of[level->index] = column->n_levels;
    }
    for (size_t i = 0; i < spellings->len; i++)
        level_of[i] = level_of[names[i]->index];
}

void level_findings_clear(LevelFindings *found)
{
    for (size_t i = 0; i < G_N_ELEMENTS(found->pairs); i++)
        g_free(found->pairs[i]);
}

bool levels_build(Column *column, const FieldSource *source, Cell *cells, LevelCase rule,
                  LevelFindings *found)
{
    g_autoptr(GPtrArray) spellings = g_ptr_array_new_with_free_func(spelling_free);
    g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);
    struct {
        guint64 bits;
        NumberStyle padding;
        LevelSpelling *spelling;
    } recent[N_RECENT] = {{0}};
    const Sheet *sheet = source ? source->outline->sheet : NULL;
    const NumberStyle *styles = sheet ? sheet->columns[source->heading->column].styles : NULL;
    size_t count = 0;
    for (size_t i = 0; i < column->n_rows && spellings->len <= MOST_LEVELS; i++) {
        const Cell cell = cells[i];
        cells[i].value = NAN;
        if (cell_kind(cell) == CELL_EMPTY)
            continue;
        const size_t slot = cell.bits % N_RECENT;
        const NumberStyle style = styles ? styles[g_array_index(source->rows, guint32, i)] : 0;
        const NumberStyle padding = style < STYLE_UNIT ? style : 0;
        if (!recent[slot].spelling || recent[slot].bits != cell.bits ||
            recent[slot].padding != padding) {
            recent[slot].padding = padding;
            recent[slot].bits = cell.bits;
            recent[slot].spelling = find_spelling(spellings, by_text, sheet, cell, padding);
        }
        recent[slot].spelling->count++;
        cells[i].value = (double)recent[slot].spelling->index;
        count++;
    }
    found->all_differ = count == spellings->len;
    if (spellings->len > MOST_LEVELS)
        return false;
    g_autofree size_t *level_of = g_new(size_t, spellings->len);
    name_levels(column, spellings, rule, level_of, found);
    for (size_t i = 0; i < column->n_rows; i++)
        if (!isnan(cells[i].value))
            cells[i].value = (double)level_of[(size_t)cells[i].value];
    column->n_missing = column->n_rows - count;
    return true;
}

bool column_find_level(const Column *column, const char *name, size_t *level)
{
    for (*level = 0; *level < column->n_levels; ++*level)
        if (g_str_equal(column->levels[*level], name))
            return true;
    g_autofree char *wanted = level_key(name, false);
    size_t count = 0;
    for (size_t i = 0; i < column->n_levels; i++) {
        g_autofree char *key = level_key(column->levels[i], false);
        if (g_str_equal(key, wanted) && count++ == 0)
            *level = i;
    }
    return count == 1;
}
