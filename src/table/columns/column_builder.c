#include "table/columns/column_builder.h"

#include "base/number.h"
#include "base/units.h"
#include "table/cells/cell_words.h"
#include "table/cells/size_limits.h"

#include <math.h>
#include <string.h>

enum { N_KINDS = CELL_NUMBER + 1, FEW_LEVELS = 12, SAMPLED_CELLS = 2000 };

typedef struct {
    Field *field;
    const FieldSource *source;
    const Sheet *sheet;
    Cell *cells;
    size_t n_rows;
    size_t counts[N_KINDS];
    const Codes *missing, *real;
} FieldBuilder;

char *field_complain(const FieldSource *source, size_t row, Cell cell, const char *format, ...)
{
    const Sheet *sheet = source->outline->sheet;
    g_autofree char *place =
        sheet_place(sheet, g_array_index(source->rows, guint32, row), source->heading->column,
                    source->heading->keys[MATCH_HEADER]);
    va_list args;
    va_start(args, format);
    g_autofree char *rest = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *text = sheet_spell(sheet, cell);
    g_autofree char *quoted = words_quote(text);
    return g_strdup_printf("%s: %s %s", place, *text ? quoted : "this cell", rest);
}

/* A workbook holds 0.25 where it shows 25%. Under a heading in %, what it shows is meant. */
static void settle_percentages(FieldBuilder *builder)
{
    const Heading *heading = builder->source->heading;
    const GArray *rows = builder->source->rows;
    const NumberStyle *styles = builder->sheet->columns[heading->column].styles;
    if (!styles || builder->sheet->format == FORMAT_TEXT)
        return;
    const bool as_shown =
        heading->unit && g_regex_match_simple("(?i)%|per ?cent|\\bpct\\b", heading->unit, 0, 0);
    bool any = false;
    for (size_t i = 0; i < rows->len; i++) {
        const guint32 row = g_array_index(rows, guint32, i);
        const double shown = 100 * cell_number(builder->cells[row]);
        if (styles[row] != STYLE_PERCENT)
            continue;
        any = true;
        if (as_shown && isfinite(2 * shown))
            builder->cells[row] = cell_of_number(number_round(shown, 15));
    }
    builder->field->is_ratio |= any && !heading->unit;
    if (any)
        builder->field->note = g_strdup_printf(
            "%s: in column '%s', a cell shown as 25%% is read as %s", builder->sheet->title,
            heading->keys[MATCH_HEADER], as_shown ? "25" : "0.25");
}

/* Moves the cells of the source's rows to the front, and counts their kinds. */
static void gather(FieldBuilder *builder)
{
    const guint32 *rows = (const guint32 *)builder->source->rows->data;
    Cell *cells = builder->cells;
    size_t n_numbers = 0;
    for (size_t i = 0; i < builder->n_rows; i++) {
        cells[i] = cells[rows[i]];
        if (cell_kind(cells[i]) == CELL_NUMBER)
            n_numbers++;
        else
            builder->counts[cell_kind(cells[i])]++;
    }
    builder->counts[CELL_NUMBER] = n_numbers;
}

static void replace(FieldBuilder *builder, size_t row, Cell cell)
{
    builder->counts[cell_kind(builder->cells[row])]--;
    builder->counts[cell_kind(cell)]++;
    builder->cells[row] = cell;
}

static size_t first_of_kind(const FieldBuilder *builder, CellKind kind)
{
    size_t row = 0;
    while (cell_kind(builder->cells[row]) != kind)
        row++;
    return row;
}

static const char *text_at(const FieldBuilder *builder, size_t row)
{
    const Cell cell = builder->cells[row];
    return cell_kind(cell) == CELL_TEXT ? sheet_text(builder->sheet, cell) : NULL;
}

static char *find_unreadable(const FieldBuilder *builder)
{
    if (builder->counts[CELL_UNSTORED] == 0)
        return NULL;
    return field_complain(builder->source, first_of_kind(builder, CELL_UNSTORED), (Cell){0},
                          "has a formula whose value was never stored; open the workbook in a "
                          "spreadsheet and save it again");
}

/* A workbook's format may show a unit that is not the header's, or not that of the cells above. */
static char *find_other_unit(const FieldBuilder *builder)
{
    const Heading *heading = builder->source->heading;
    const NumberStyle *styles = builder->sheet->columns[heading->column].styles;
    const char *unit = heading->unit;
    bool seen[STYLE_UNIT] = {false};
    for (size_t row = 0; styles && builder->sheet->units->len > 0 && row < builder->n_rows; row++) {
        const int index = styles[g_array_index(builder->source->rows, guint32, row)] - STYLE_UNIT;
        if (index < 0 || index == STYLE_PERCENT - STYLE_UNIT || seen[index])
            continue;
        seen[index] = true;
        const char *shown = builder->sheet->units->pdata[index];
        unit = unit ? unit : shown;
        Conversion conversion = {0};
        if (conversion_find(&conversion, shown, unit, heading->keys[MATCH_NAME], NULL, NULL) &&
            conversion.match == UNITS_CONVERTED)
            return field_complain(builder->source, row, builder->cells[row],
                                  "is formatted in %s, but its column is in %s; give the whole "
                                  "column one unit, in its numbers and its formats",
                                  shown, unit);
    }
    return NULL;
}

static bool has_text(const FieldBuilder *builder, bool (*test)(const char *))
{
    for (size_t row = 0, seen = 0; row < builder->n_rows && seen < SAMPLED_CELLS; row++)
        if (text_at(builder, row) && ++seen && test(text_at(builder, row)))
            return true;
    return false;
}

static bool is_region(const char *text)
{
    return g_strv_contains((const char *[]){"EU", "SA", "EMEA", "APAC", "ZA", NULL}, text);
}

static bool is_grade(const char *text)
{
    return words_are_plus(text) || g_ascii_strcasecmp(text, "pos") == 0 ||
           g_ascii_strcasecmp(text, "positive") == 0 || g_ascii_strcasecmp(text, "trace") == 0;
}

/* Among levels, a mark for a missing value may be one more: a minus beside a plus is, and so is
 * sodium. NA among regions may be, as may a dash or a null that fills much of the column. */
static char *clear_missing_texts(FieldBuilder *builder)
{
    if (builder->counts[CELL_ABSENT] == 0 && builder->missing->texts->len == 0)
        return NULL;
    const bool wordy = builder->counts[CELL_TEXT] > builder->counts[CELL_NUMBER];
    const bool signs = wordy && has_text(builder, is_grade);
    const bool regions = wordy && has_text(builder, is_region);
    size_t n_doubtful = 0, first = 0;
    Cell mark = {0};
    for (size_t row = 0; row < builder->n_rows; row++) {
        const Cell cell = builder->cells[row];
        if (cell_kind(cell) != CELL_TEXT && cell_kind(cell) != CELL_ABSENT)
            continue;
        const char *text = sheet_text(builder->sheet, cell);
        const bool level = cell_kind(cell) == CELL_TEXT || codes_have_text(builder->real, text) ||
                           (signs && words_are_dash(text)) || (wordy && g_str_equal(text, "Na"));
        const bool declared = codes_have_text(builder->missing, text);
        if (wordy && !level && !declared &&
            (regions ? g_str_equal(text, "NA")
                     : words_are_dash(text) || g_str_equal(text, "null")) &&
            n_doubtful++ == 0) {
            first = row;
            mark = cell;
        }
        replace(builder, row,
                level && !declared ? cell_make(CELL_TEXT, cell_payload(cell)) : (Cell){0});
    }
    if (n_doubtful == 0 || builder->source->any_value ||
        (!regions && (n_doubtful < 3 || 4 * n_doubtful < builder->n_rows)))
        return NULL;
    const char *text = sheet_text(builder->sheet, mark);
    const char *name = builder->source->heading->keys[MATCH_NAME];
    /* A list of codes cannot name a column that has its separators in the name. */
    g_autofree char *item =
        strpbrk(name, ",;'") ? g_strdup(text) : g_strdup_printf("%s=%s", name, text);
    return field_complain(builder->source, first, mark,
                          "is in %zu row%s, and may be a level or a missing value; say which with "
                          "--real='%s' or --missing='%s'",
                          n_doubtful, n_doubtful == 1 ? "" : "s", item, item);
}

/* The number in "30 MPa", or an empty cell. */
static Cell number_before(const char *text, const char *unit, unsigned *marks)
{
    if (!g_str_has_suffix(text, unit))
        return (Cell){0};
    size_t length = strlen(text) - strlen(unit);
    words_trim(&text, &length);
    return cell_parse(text, length, marks);
}

/* The well-known unit that every cell of a column of text ends with. 10% may mean 0.1, though. */
static char *shared_unit(const FieldBuilder *builder)
{
    if (builder->counts[CELL_TEXT] + builder->counts[CELL_EMPTY] < builder->n_rows)
        return NULL;
    const char *first = text_at(builder, first_of_kind(builder, CELL_TEXT));
    const char *suffix = first + strspn(first, "0123456789+-.,");
    g_autofree char *unit = words_tidy(suffix);
    /* 6" bar and 6 (bar) are names, though the bar is a unit. */
    const bool starts_unit = g_unichar_isalpha(g_utf8_get_char(unit)) ||
                             g_regex_match_simple("^([/°º℃‰$€£]|1/)", unit, 0, 0);
    if (!starts_unit || !words_are_quantity(first) || !words_are_unit(unit) || strchr(unit, '%'))
        return NULL;
    unsigned marks = 0;
    for (size_t row = 0; row < builder->n_rows; row++)
        if (text_at(builder, row) && !number_before(text_at(builder, row), unit, &marks).bits)
            return NULL;
    builder->field->suffix = g_strdup(suffix);
    builder->field->note =
        g_strdup_printf("%s: column '%s' is read as numbers, in %s", builder->sheet->title,
                        builder->source->heading->keys[MATCH_HEADER], unit);
    return g_steal_pointer(&unit);
}

static void strip_units(FieldBuilder *builder)
{
    Column *column = &builder->field->column;
    if (!column->unit && !(column->unit = shared_unit(builder)))
        return;
    unsigned marks = 0;
    for (size_t row = 0; row < builder->n_rows; row++) {
        const char *text = text_at(builder, row);
        const Cell number = text ? number_before(text, column->unit, &marks) : (Cell){0};
        if (number.bits)
            replace(builder, row, number);
    }
    builder->sheet->columns[builder->source->heading->column].marks |= marks;
}

static void clear_missing_numbers(FieldBuilder *builder)
{
    for (size_t row = 0; builder->missing->numbers->len > 0 && row < builder->n_rows; row++)
        if (cell_is_numeric(builder->cells[row]) &&
            codes_have_number(builder->missing, cell_number(builder->cells[row])))
            builder->cells[row] = (Cell){0};
}

static void build_numbers(FieldBuilder *builder)
{
    Column *column = &builder->field->column;
    Cell *cells = builder->cells;
    size_t n_missing = 0;
    for (size_t row = 0; row < builder->n_rows; row++) {
        n_missing += cells[row].bits == 0;
        cells[row].value = cells[row].bits ? cell_number(cells[row]) : NAN;
    }
    column->n_missing = n_missing;
    SuspectedCode suspect;
    if (!builder->source->any_value &&
        codes_find_suspect(column->values, builder->n_rows, builder->real, &suspect)) {
        const Numeral code = number_exact(suspect.value);
        builder->field->doubt = field_complain(
            builder->source, suspect.first, cell_of_number(suspect.value),
            "looks like a code for a missing value: it is in %zu row%s, far from the rest (%s to "
            "%s); declare it with --missing=%s, or with --real=%s if it is a true value",
            suspect.count, suspect.count == 1 ? "" : "s", number_plain(suspect.rest_min, 6).text,
            number_plain(suspect.rest_max, 6).text, code.text, code.text);
    }
}

/* What the first cells of a column with text in it are like. */
typedef struct {
    size_t n_numbers, n_quantities, n_dates, n_percentages,
        n_texts; /* the last includes those three */
    size_t n_different_numbers, n_different_texts;
} Mixture;

static Mixture sample_mixture(const FieldBuilder *builder)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    Mixture mixture = {0};
    for (size_t row = 0; row < builder->n_rows; row++) {
        const char *text = text_at(builder, row);
        if (cell_is_numeric(builder->cells[row]) && mixture.n_numbers++ < SAMPLED_CELLS)
            g_hash_table_add(numbers, &builder->cells[row]);
        if (!text || mixture.n_texts == SAMPLED_CELLS)
            continue;
        g_hash_table_add(texts, (char *)text);
        mixture.n_quantities += words_are_quantity(text);
        unsigned marks = 0;
        mixture.n_percentages += number_before(text, "%", &marks).bits != 0;
        mixture.n_dates += mixture.n_dates == mixture.n_texts && words_are_date(text);
        mixture.n_texts++;
    }
    mixture.n_different_numbers = g_hash_table_size(numbers);
    mixture.n_different_texts = g_hash_table_size(texts);
    return mixture;
}

/* Why a column with text in it should not simply be categories, or NULL. */
static char *find_doubt(const FieldBuilder *builder, bool *numeric)
{
    const Mixture mixture = sample_mixture(builder);
    const bool quantities = 2 * mixture.n_quantities > mixture.n_texts;
    *numeric =
        mixture.n_numbers > 0 && (mixture.n_numbers >= builder->counts[CELL_TEXT] || quantities ||
                                  mixture.n_different_numbers >= MAX(mixture.n_different_texts, 2));
    const size_t row = first_of_kind(builder, CELL_TEXT);
    const Cell cell = builder->cells[row];
    const char *const or_factor = "or use factor() if the column holds categories";
    if (mixture.n_percentages == mixture.n_texts) {
        *numeric = true;
        return field_complain(builder->source, row, cell,
                              "may stand for that number or a hundredth of it; end the column's "
                              "header with (%%) to read it as written, or remove the signs");
    }
    if (mixture.n_dates == mixture.n_texts)
        return field_complain(builder->source, row, cell,
                              "is a date or a time, not a number; give it as a number, %s",
                              or_factor);
    const char *text = text_at(builder, row);
    if (*numeric && (*text == '>' || g_str_has_prefix(text, "≥")))
        return field_complain(
            builder->source, row, cell,
            "is a limit, not a number; for tests that were stopped, give the number alone, add a "
            "column of 1 for a failure and 0 for those, and write Surv(time, status); %s",
            or_factor);
    if (*numeric || (quantities && mixture.n_different_texts > FEW_LEVELS))
        return field_complain(
            builder->source, row, cell,
            "is not a number; correct it, declare it with --missing, %s%s", or_factor,
            row == 0 ? "; if its row is not data, give --units-row or --first-row" : "");
    return NULL;
}

static void report_case(const FieldBuilder *builder, const LevelFindings *found)
{
    Field *field = builder->field;
    const char *title = builder->sheet->title, *name = builder->source->heading->keys[MATCH_HEADER];
    if (found->pairs[CASE_DOUBTFUL] && !field->unique_text && !builder->source->any_value)
        field->fault = g_strdup_printf(
            "%s: in column '%s', %s may be one level or two; say whether letter case counts with "
            "--level-case keep or --level-case ignore",
            title, name, found->pairs[CASE_DOUBTFUL]);
    else if (found->pairs[CASE_IGNORE] && !field->note)
        field->note = g_strdup_printf("%s: in column '%s', spellings such as %s are one level; "
                                      "--level-case keep tells them apart",
                                      title, name, found->pairs[CASE_IGNORE]);
}

static void build_levels(FieldBuilder *builder)
{
    Field *field = builder->field;
    bool numeric = false;
    field->doubt = find_doubt(builder, &numeric);
    g_clear_pointer(&field->column.unit, g_free);
    const char *given = builder->source->options->level_case;
    const LevelCase rule = !given                       ? CASE_DOUBTFUL
                           : g_str_equal(given, "keep") ? CASE_KEEP
                                                        : CASE_IGNORE;
    g_auto(LevelFindings) found = {0};
    if (!levels_build(&field->column, builder->source, builder->cells, rule, &found))
        field->fault = field->doubt ? g_strdup(field->doubt)
                                    : g_strdup_printf("%s: column '%s' has more than %d levels, "
                                                      "which is the limit; leave it out",
                                                      builder->sheet->title,
                                                      builder->source->heading->keys[MATCH_HEADER],
                                                      MOST_LEVELS);
    field->unique_text = found.all_differ && !numeric && builder->n_rows > 1;
    report_case(builder, &found);
}

void field_build(Field *field, const FieldSource *source, Cell *cells)
{
    const Sheet *sheet = source->outline->sheet;
    g_auto(Codes) missing =
        codes_parse(source->options->missing, source->outline->headings, source->heading);
    g_auto(Codes) real =
        codes_parse(source->options->real, source->outline->headings, source->heading);
    FieldBuilder builder = {.field = field,
                            .source = source,
                            .sheet = sheet,
                            .cells = cells ? cells : g_new0(Cell, sheet->height),
                            .n_rows = source->rows->len,
                            .missing = &missing,
                            .real = &real};
    field->column.values = &builder.cells->value;
    field->column.n_rows = builder.n_rows;
    field->column.unit = g_strdup(source->heading->unit);
    field->is_ratio = source->heading->is_ratio;
    settle_percentages(&builder);
    gather(&builder);
    if ((field->fault = find_unreadable(&builder)) || (field->fault = find_other_unit(&builder)))
        return;
    g_autofree char *doubtful_mark = clear_missing_texts(&builder);
    if (builder.counts[CELL_TEXT] > 0)
        strip_units(&builder);
    const unsigned doubtful = (builder.counts[CELL_DOUBTFUL_POINT] ? MARK_POINT : 0U) |
                              (builder.counts[CELL_DOUBTFUL_COMMA] ? MARK_COMMA : 0U);
    if (doubtful && (field->fault = decimal_mark_settle(source, builder.cells, doubtful)))
        return;
    clear_missing_numbers(&builder);
    if (builder.counts[CELL_TEXT] > 0)
        build_levels(&builder);
    else
        build_numbers(&builder);
    if (column_is_text(&field->column) && !field->fault && !field->doubt && !field->unique_text)
        field->fault = g_steal_pointer(&doubtful_mark);
}

static void column_clear(Column *column)
{
    g_free(column->header);
    g_free(column->name);
    g_free(column->unit);
    g_free(column->values);
    g_strfreev(column->levels);
}

void column_free(Column *column)
{
    column_clear(column);
    g_free(column);
}

void field_clear(Field *field)
{
    column_clear(&field->column);
    g_free(field->fault);
    g_free(field->doubt);
    g_free(field->note);
    g_free(field->suffix);
}
