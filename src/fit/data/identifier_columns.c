#include "fit/data/identifier_columns.h"

#include "fit/data/predictor_screening.h"
#include "table/cells/cell_words.h"

#include <math.h>

enum { MOST_INPUT_LEVELS = 50, LEAST_ROWS_EACH = 10 };
/* Among fewer rows, a measurement in whole numbers may fill its range by chance. */
enum { LEAST_SHUFFLED = 30 };

const char REASON_IDENTIFIER[] = "names or numbers of rows or series";

/* In lower case. "PatientID" and "patient_id2" both have patient and id. */
static char **words_of(const char *name)
{
    g_autoptr(GRegex) hump = g_regex_new("(\\p{Ll})(\\p{Lu})", 0, 0, NULL);
    g_autofree char *spaced = g_regex_replace(hump, name, -1, 0, "\\1 \\2", 0, NULL);
    g_auto(GStrv) parts = g_regex_split_simple("[^\\p{L}#]+", spaced, 0, 0);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **part = parts; *part; part++) {
        g_autofree char *word = g_utf8_strdown(*part, -1);
        if (*word)
            g_strv_builder_add(words, word);
    }
    return g_strv_builder_end(words);
}

size_t heading_count_listed(const char *name, const char *list, size_t *n_words)
{
    g_auto(GStrv) words = words_of(name);
    g_auto(GStrv) listed = g_strsplit(list, " ", -1);
    size_t count = 0;
    for (*n_words = 0; words[*n_words]; ++*n_words)
        count += g_strv_contains((const char *const *)listed, words[*n_words]) != 0;
    return count;
}

/* With a unit, a heading is of a quantity whatever it says: ID (mm). */
static size_t count_listed(const DotCandidate *candidate, const char *list, size_t *n_words)
{
    const size_t count = heading_count_listed(candidate->name, list, n_words);
    return candidate->column && candidate->column->unit ? 0 : count;
}

static bool heading_has(const DotCandidate *candidate, const char *list)
{
    size_t n_words;
    return count_listed(candidate, list, &n_words) > 0;
}

/* What a table's rows or series are, in the languages of the sheets. */
static const char THINGS[] =
    "row record entry obs observation case patient pt subject subj participant person study "
    "hospital animal specimen lab barcode accession spec sample test trial run experiment exp expt "
    "series batch lot mix probe borehole station site centre center inst school plot block tree "
    "cage litter worker operator machine device unnamed versuch prüfkörper probekörper serie essai "
    "éprouvette échantillon série ensayo probeta muestra 试件 试样 试件编号";
/* These may also head a count or a size. */
static const char NUMBERS[] =
    "# no nr nº lfd num number nummer numéro número index idx serial seq "
    "code name label ref key item pos account tel 编号 序号 beam column slab wall core";

/* The most whole values that a column can have and be no identifier, for all its heading says:
 * two under "Zip" or "Specimen no.", many under "Number", and any under "Sample size". */
static size_t most_values_under(const DotCandidate *candidate)
{
    if (heading_has(candidate,
                    "id identifier uid uuid pid patid ptid patientid subjid usubjid subjectid "
                    "sampleid specimenid rowid seqn mrn zip zipcode postcode postal plz fips phone "
                    "telephone ssn isbn sku"))
        return candidate->column && column_is_text(candidate->column) ? FEW_LEVELS : 2;
    size_t n_words;
    const size_t n_things = count_listed(candidate, THINGS, &n_words);
    const size_t n_numbers = count_listed(candidate, NUMBERS, &n_words);
    if (n_things + n_numbers == 0 || n_things + n_numbers < n_words)
        return G_MAXSIZE;
    /* A few named batches are a factor, but their numbers are no quantity. */
    return n_things > 0 && candidate->column && !column_is_text(candidate->column) ? 2 : FEW_LEVELS;
}

/* Whether it has more than `count` different values, of which those first seen are whole. */
static bool has_more_whole_values(const Column *column, size_t count)
{
    double seen[FEW_LEVELS + 1];
    size_t n_seen = 0;
    for (size_t row = 0; row < column->n_rows && n_seen <= count; row++) {
        const double value = column->values[row];
        size_t i = 0;
        while (i < n_seen && seen[i] != value)
            i++;
        if (i < n_seen || isnan(value))
            continue;
        if (value != floor(value))
            return false;
        seen[n_seen++] = value;
    }
    return n_seen > count;
}

static bool mostly(const Column *column, bool (*is)(const char *text))
{
    const size_t count = MIN(column->n_levels, 200);
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        found += is(column->levels[i * column->n_levels / count]);
    return 2 * found > count;
}

static bool is_measurement(const char *text)
{
    double number;
    return number_parse(text, &number) || words_are_quantity(text) ||
           g_regex_match_simple("^[-+\\d.,' %]+$", text, 0, 0);
}

static const char *text_as_label(const DotCandidate *candidate, const Table *table, size_t n_filled)
{
    const Column *column = candidate->column;
    if (mostly(column, words_are_date))
        return "dates or times";
    if (heading_has(candidate, "note notes remark remarks comment comments author authors doi url"))
        return "remarks or sources";
    /* Numbers with slips among them are to be mended, not dropped. */
    if (candidate->fault && !table_is_identifier(table, candidate->index) &&
        mostly(column, is_measurement))
        return NULL;
    const size_t count = column->n_levels;
    return (count > 3 && 4 * count > 3 * n_filled) || count > MOST_INPUT_LEVELS ||
                   (count > FEW_LEVELS && LEAST_ROWS_EACH * count > n_filled)
               ? "text with too many different values"
               : NULL;
}

const char *candidate_as_label(const DotCandidate *candidate, const Table *table)
{
    const Column *column = candidate->column;
    if (heading_has(candidate, "date datetime timestamp dob"))
        return "dates or times";
    if (g_ascii_strcasecmp(candidate->name, "fold") == 0 && column &&
        has_more_whole_values(column, 1))
        return "folds, for --fold-column";
    const size_t most = most_values_under(candidate);
    if (!column)
        return most < G_MAXSIZE || table_is_identifier(table, candidate->index) ? REASON_IDENTIFIER
                                                                                : NULL;
    const size_t n_filled = column->n_rows - column->n_missing;
    if (most < G_MAXSIZE && has_more_whole_values(column, MIN(most, n_filled / 2)))
        return REASON_IDENTIFIER;
    return column_is_text(column) ? text_as_label(candidate, table, n_filled) : NULL;
}

/* Whole numbers that count up, in runs or with gaps; that are long, and differ only in their last
 * digits; or that nearly fill their range, each once. */
static bool counts_up(const Column *column)
{
    Range range = RANGE_EMPTY;
    bool in_runs = true;
    size_t n_next = 0;
    for (size_t row = 0; row < column->n_rows; row++) {
        const double value = column->values[row];
        if (isnan(value))
            continue;
        if (value != floor(value))
            return false;
        in_runs &= range.min > range.max || (value >= range.min && value <= range.max + 1);
        n_next += row > 0 && fabs(value - column->values[row - 1]) == 1 &&
                  (value > range.max || value < range.min);
        range = range_including(range, value);
    }
    if (range_span(range) >= FEW_LEVELS &&
        (in_runs || 2 * n_next > column->n_rows || range.min > MAX(1e5, 10 * range_span(range))))
        return true;
    if (column->n_missing > 0 || column->n_rows < LEAST_SHUFFLED ||
        range_span(range) > 1.25 * (double)column->n_rows)
        return false;
    g_autofree bool *seen = g_new0(bool, (size_t)range_span(range) + 1);
    for (size_t row = 0; row < column->n_rows; row++) {
        bool *own = &seen[(size_t)(column->values[row] - range.min)];
        if (*own)
            return false;
        *own = true;
    }
    return true;
}

bool candidate_is_serial(const DotCandidate *candidate, const Table *table)
{
    const Column *column = candidate->column;
    return !column_is_text(column) && !column->unit &&
           !heading_has(candidate,
                        "age year years month months week weeks day days hour hours time "
                        "dose temp temperature cycle cycles") &&
           (table_is_identifier(table, candidate->index) || counts_up(column) ||
            /* These may also be a ratio of signal to noise, or a Reynolds no. */
            (g_regex_match_simple("^s[/.]?n\\.?$|([ _.-]no|nr|n°|nummer|code|#)\\.?$",
                                  candidate->name, G_REGEX_CASELESS, 0) &&
             has_more_whole_values(column, FEW_LEVELS)));
}

bool column_identifies_rows(const Table *table, size_t index)
{
    const DotCandidate candidate = {.index = index,
                                    .name = table_name(table, index),
                                    .column = table_column_at(table, index, NULL)};
    const char *reason = candidate_as_label(&candidate, table);
    if (reason == REASON_IDENTIFIER || !candidate.column)
        return reason == REASON_IDENTIFIER;
    return column_is_text(candidate.column) ? table_is_identifier(table, index)
                                            : !reason && candidate_is_serial(&candidate, table);
}
