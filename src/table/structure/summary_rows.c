/* Rows that are about the data, not part of it, by the rule in docs/methods/reading-tables.md:
 * numbers that are a statistic of other rows make a summary if the row is also marked as one, and
 * a question if not. */
#include "base/arrays.h"
#include "table/structure/detect_totals.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

enum { FEW_ROWS = 3, END_ROWS = 30, LONGEST_RUN = 1000, SAMPLED_ROWS = 200, N_REMEMBERED = 1024 };
/* Series are looked for in tables of so many rows, and in so many of their first columns. */
enum { MOST_GROUPED = 5000, GROUPING_COLUMNS = 8, LONGEST_STRETCH = 200 };
enum { MOST_SUMMED = 100000 };
/* The telling digits that a row's numbers need: under a label, unlike the data, or neither. */
enum { DIGITS_IF_LABELLED = 1, DIGITS_IF_UNLIKE = 3, DIGITS_ALONE = 5 };

typedef enum { ROW_DATA, ROW_DOUBTFUL, ROW_SUMMARY } RowVerdict;

typedef struct {
    guint8 verdict;   /* RowVerdict */
    guint8 statistic; /* the Statistic that its label names */
    bool clear : 1;   /* that label is seldom a name */
    bool level : 1;   /* that label is one of its column's levels */
    bool unlike : 1;  /* its label is unlike the others, or it has none */
    bool apart : 1;   /* by blank cells or a blank row */
    bool agrees : 1;  /* with as many digits as a label needs */
} Row;

typedef struct {
    guint64 bits; /* of the cell */
    Statistic statistic;
    bool clear;
} KnownLabel;

typedef struct {
    bool named;    /* most of its cells have text */
    bool numbered; /* most of its texts have a digit */
    bool levels;   /* its texts recur */
} ColumnStyle;

static const char *text_at(const Outline *outline, size_t index, size_t column)
{
    return sheet_text_at(outline->sheet, outline_row(outline, index), column);
}

static bool has_digit(const char *text)
{
    return strpbrk(text, "0123456789") != NULL;
}

static ColumnStyle find_style(const Outline *outline, size_t column)
{
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    size_t count = 0, n_texts = 0, n_numbered = 0;
    for (size_t i = 0; i < outline->rows->len; i += 1 + outline->rows->len / SAMPLED_ROWS) {
        const char *text = text_at(outline, i, column);
        count++;
        n_texts += text != NULL;
        n_numbered += text && has_digit(text);
        if (text)
            g_hash_table_add(texts, (char *)text);
    }
    const bool named = 2 * n_texts > count;
    return (ColumnStyle){named, 2 * n_numbered > n_texts,
                         named && 3 * (size_t)g_hash_table_size(texts) <= 2 * n_texts};
}

/* A row's label is its first text, or its second if that names a statistic. Gives the label if it
 * may be a level. */
static const char *read_label(const Outline *outline, const ColumnStyle *styles, size_t index,
                              KnownLabel *known, Row *row)
{
    const char *level = NULL;
    for (size_t column = 0, n_texts = 0; column < outline->sheet->width; column++) {
        if (outline->counts[column].n_texts == 0)
            continue;
        const Cell cell = sheet_cell(outline->sheet, outline_row(outline, index), column);
        const ColumnStyle style = styles[column];
        row->apart |= style.named && cell_kind(cell) == CELL_EMPTY;
        row->unlike |= row->apart && n_texts == 0;
        if (cell_kind(cell) != CELL_TEXT || n_texts++ > 1 || row->statistic)
            continue;
        const char *text = sheet_text(outline->sheet, cell);
        KnownLabel *label = &known[cell.bits % N_REMEMBERED];
        if (label->bits != cell.bits)
            label->statistic = words_statistic(text, &label->clear);
        label->bits = cell.bits;
        row->statistic = (guint8)label->statistic;
        /* Further right, a text is a remark or describes a specimen. */
        const bool leads = n_texts == 1 && column <= outline_column(outline, 0) + 1;
        row->clear = label->clear && leads;
        row->unlike |= leads && (!style.named || (style.numbered && !has_digit(text)));
        level = row->statistic && style.levels ? text : NULL;
    }
    return level;
}

/* Finds each row's marks, and doubts those that their marks alone put in doubt. */
static void read_marks(const Outline *outline, Row *rows)
{
    const size_t n_rows = outline->rows->len;
    g_autofree ColumnStyle *styles = g_new(ColumnStyle, outline->sheet->width);
    for (size_t column = 0; column < outline->sheet->width; column++)
        styles[column] = find_style(outline, column);
    g_autoptr(GHashTable) levels = g_hash_table_new(g_str_hash, g_str_equal);
    KnownLabel known[N_REMEMBERED] = {{0}};
    size_t first_gap = n_rows;
    for (size_t i = 0; i < n_rows; i++) {
        const char *level = read_label(outline, styles, i, known, &rows[i]);
        Row *same = level ? g_hash_table_lookup(levels, level) : NULL;
        if (same)
            same->level = true;
        else if (level)
            g_hash_table_insert(levels, (char *)level, &rows[i]);
        rows[i].level = same || (level && !rows[i].apart && i > 0 && i + FEW_ROWS <= n_rows &&
                                 rows[i].statistic == STATISTIC_MEAN);
        if (i < first_gap && outline_follows_gap(outline, i))
            first_gap = i;
    }
    const bool has_foot = first_gap + FEW_ROWS >= MAX(n_rows, (size_t)3 * FEW_ROWS);
    for (size_t i = 0; i < n_rows; i++) {
        Row *row = &rows[i];
        const bool in_foot = has_foot && i >= first_gap;
        row->apart |= in_foot;
        row->unlike |= in_foot;
        if (row->level || !(row->statistic || in_foot))
            continue;
        if (row->statistic && (row->clear || row->unlike) &&
            outline_count_cells(outline->sheet, outline_row(outline, i)).n_numbers == 0)
            row->verdict = ROW_SUMMARY;
        else if (in_foot || row->clear || (row->apart && row->unlike))
            row->verdict = ROW_DOUBTFUL;
    }
}

/* A walk down or up the table, which compares each row with those that it has passed. */
typedef struct {
    const Outline *outline;
    Row *rows;
    size_t n_rows;
    bool upwards;
    GArray *series;     /* RowSpan */
    size_t stretch_end; /* of the rows that an earlier row was most like a statistic of */
} Walk;

/* The rows of data that a walk has passed, from some step on. They are added only when needed. */
typedef struct {
    RowGroup *group;
    size_t added;  /* steps */
    size_t column; /* if `key` is not 0, only the rows with that key in this column */
    guint64 key;
} RowSpan;

static void span_clear(RowSpan *span)
{
    g_free(span->group);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RowSpan, span_clear)

static size_t index_at(const Walk *walk, size_t step)
{
    return walk->upwards ? walk->n_rows - 1 - step : step;
}

/* What the rows of one series share: a number, or a text but for its last digits. */
static guint64 series_key(const Outline *outline, size_t index, size_t column)
{
    const char *text = text_at(outline, index, column);
    if (!text)
        return sheet_cell(outline->sheet, outline_row(outline, index), column).bits;
    size_t length = strlen(text);
    while (length > 0 && g_ascii_isdigit(text[length - 1]))
        length--;
    guint64 key = 1;
    while (length > 0)
        key = 257 * key + (guchar)text[--length];
    return key;
}

static GArray *find_series(const Outline *outline)
{
    GArray *series = ARRAY_OWNING(RowSpan, span_clear);
    const size_t n_rows = outline->rows->len;
    const size_t width = n_rows > MOST_GROUPED ? 0 : MIN(outline->sheet->width, GROUPING_COLUMNS);
    for (size_t column = 0; column < width; column++) {
        guint64 keys[END_ROWS + 1];
        size_t counts[END_ROWS + 1] = {0}, n_keys = 0;
        for (size_t i = 0; i < n_rows && n_keys <= END_ROWS; i++) {
            size_t k = 0;
            for (keys[n_keys] = series_key(outline, i, column); keys[k] != keys[n_keys];)
                k++;
            n_keys += counts[k]++ == 0;
        }
        for (size_t k = 0; n_keys <= END_ROWS && k < n_keys; k++)
            if (keys[k] && counts[k] >= FEW_ROWS && counts[k] < n_rows)
                g_array_append_val(series, ((RowSpan){row_group_new(outline), 0, column, keys[k]}));
    }
    return series;
}

static const RowGroup *span_until(const Walk *walk, RowSpan *span, size_t step)
{
    for (; span->added < step; span->added++) {
        const size_t index = index_at(walk, span->added);
        if (!walk->rows[index].verdict &&
            (!span->key || series_key(walk->outline, index, span->column) == span->key))
            row_group_add(span->group, index);
    }
    return span->group;
}

static void span_restart(RowSpan *span, size_t step)
{
    row_group_empty(span->group);
    span->added = step;
}

/* Against each series, and each stretch from the start or from the end of the last row's stretch.
 * Each power of ten in the number of trials costs a digit. */
static double match_series(Walk *walk, size_t step, Statistic statistic)
{
    const size_t index = index_at(walk, step), starts[] = {0, walk->stretch_end};
    double best = 0, most = DIGITS_IF_UNLIKE;
    for (size_t i = 0; i < walk->series->len; i++) {
        const RowGroup *group = span_until(walk, &g_array_index(walk->series, RowSpan, i), step);
        best =
            fmax(best, row_group_match(group, index, statistic, true) - log10(walk->series->len));
    }
    g_auto(RowSpan) stretch = {.group = row_group_new(walk->outline)};
    for (size_t i = 0; i < 1 + (size_t)(starts[1] > 0) && step <= LONGEST_STRETCH; i++) {
        span_restart(&stretch, starts[i]);
        for (size_t end = starts[i] + 1; end < step; end++) {
            const double digits =
                row_group_match(span_until(walk, &stretch, end), index, statistic, true);
            if (digits > most)
                most = digits, walk->stretch_end = end;
        }
    }
    return most > DIGITS_IF_UNLIKE ? fmax(best, most - log10((double)step + 1)) : best;
}

/* Away from the table's ends, there are as many chances to agree as there are rows. */
static void judge_digits(Row *row, double digits, double chances)
{
    const bool labelled = row->statistic && row->verdict;
    const bool marked = row->statistic || row->unlike;
    row->agrees |= digits >= DIGITS_IF_LABELLED;
    digits -= labelled || digits == 0 ? 0 : log10(chances);
    if (marked && digits > (labelled ? DIGITS_IF_LABELLED : DIGITS_IF_UNLIKE))
        row->verdict = ROW_SUMMARY;
    else if (digits >= DIGITS_ALONE)
        row->verdict = ROW_DOUBTFUL;
}

/* A total that was sorted in among the rows is half of its column's. */
static void judge_sorted_total(const Walk *walk, RowSpan *all)
{
    const size_t half = row_group_find_half(span_until(walk, all, walk->n_rows));
    if (half == NO_ROW)
        return;
    span_restart(all, 0);
    span_until(walk, all, half);
    all->added++;
    judge_digits(&walk->rows[half],
                 row_group_match(span_until(walk, all, walk->n_rows), half, STATISTIC_NONE, false),
                 1);
}

static void judge_numbers(const Outline *outline, Row *rows, bool upwards)
{
    const size_t n_rows = outline->rows->len;
    g_autoptr(GArray) series = find_series(outline);
    Walk walk = {outline, rows, n_rows, upwards, series, 0};
    g_auto(RowSpan) run = {.group = row_group_new(outline)},
                    all = {.group = row_group_new(outline)};
    size_t run_start = 0, n_adjoining = 0, block_start = 0, last_agreeing = 0;

    for (size_t step = 0; step < n_rows; step++) {
        const size_t index = index_at(&walk, step);
        Row *row = &rows[index];
        if (step > 0 && n_adjoining == 0 && !row->verdict && !row->unlike &&
            outline_follows_gap(outline, index + upwards))
            span_restart(&run, run_start = step);
        /* Among very many rows only a total could matter, and the first thousand show one. */
        const bool near_end =
            n_rows - step <= END_ROWS && (n_rows <= MOST_SUMMED || row->statistic || row->unlike ||
                                          !row_group_belies(run.group, index, STATISTIC_SUM));
        const bool suspect = n_adjoining < END_ROWS && (n_adjoining > 0 || row->verdict);
        double digits = 0;
        if (suspect || near_end || (step <= run_start + LONGEST_RUN && n_adjoining == 0))
            digits = row_group_match(span_until(&walk, &run, step), index, row->statistic, false);
        if ((suspect || near_end) && run_start > 0)
            digits = fmax(digits, row_group_match(span_until(&walk, &all, step), index,
                                                  row->statistic, false));
        if (near_end && 2 * step >= n_rows && !row->level)
            digits = fmax(digits, match_series(&walk, step, row->statistic));
        judge_digits(row, digits, suspect || n_rows - step <= FEW_ROWS ? 1 : (double)n_rows);
        if (row->verdict == ROW_DOUBTFUL && row->clear && !row->apart && !row->unlike &&
            step >= 2 && row_group_belies(span_until(&walk, &all, step), index, row->statistic))
            row->verdict = ROW_DATA;
        if (digits >= DIGITS_IF_UNLIKE && !row->level) {
            block_start = step > last_agreeing + FEW_ROWS ? step : block_start;
            last_agreeing = step;
        }
        if (row->verdict || (row->level && row->agrees && row->statistic != STATISTIC_OTHER)) {
            n_adjoining++;
        } else if (n_adjoining > 0) {
            span_restart(&run, run_start = step);
            n_adjoining = 0;
        }
    }
    /* Two or more of the last rows vouch for each other, and for the rows among them. */
    const bool has_block =
        block_start > 0 && block_start < last_agreeing && last_agreeing + FEW_ROWS >= n_rows;
    for (size_t step = block_start; has_block && step < n_rows; step++)
        rows[index_at(&walk, step)].verdict =
            MAX(rows[index_at(&walk, step)].verdict, ROW_DOUBTFUL);
    if (!upwards && n_rows <= MOST_SUMMED)
        judge_sorted_total(&walk, run_start > 0 ? &all : &run);
}

/* One row of a level called Mean may agree by chance, but most of them cannot. */
static void judge_levels(Row *rows, size_t n_rows)
{
    size_t counts[N_STATISTICS] = {0}, n_agreeing[N_STATISTICS] = {0};
    for (const Row *row = rows; row < rows + n_rows; row++) {
        counts[row->statistic] += row->level;
        n_agreeing[row->statistic] += row->level && row->agrees;
    }
    for (Row *row = rows; row < rows + n_rows; row++)
        if (row->level && row->statistic != STATISTIC_OTHER && !row->verdict &&
            2 * n_agreeing[row->statistic] > MAX(counts[row->statistic], 2))
            row->verdict = ROW_DOUBTFUL;
}

/* Not every statistic can be checked, so a marked row goes with the one that it adjoins. */
static void judge_neighbour(Row *row, const Row *beside, bool at_foot)
{
    if (beside->verdict <= row->verdict || row->level || !(row->verdict || at_foot))
        return;
    if (row->statistic || (row->unlike && (row->apart || row->agrees)))
        row->verdict = beside->verdict;
    else if (row->unlike)
        row->verdict = ROW_DOUBTFUL;
}

static bool ask(const Outline *outline, size_t first, Row row, const TableOptions *options,
                GError **error)
{
    g_autofree char *place = sheet_place(outline->sheet, outline_row(outline, first), 0, NULL);
    g_autofree char *label = outline_quote_label(outline->sheet, outline_row(outline, first));
    g_autofree char *list = outline_list_skipped(outline, SKIP_DOUBTFUL, ",", G_MAXSIZE);
    const bool several = outline->n_skipped[SKIP_DOUBTFUL] > 1;
    g_autofree char *skip = g_strjoin(",", list, options->skip_rows, NULL);
    g_autofree char *keep = g_strjoin(",", list, options->keep_rows, NULL);
    g_autofree char *advice =
        options->secondary
            ? g_strdup("delete it if it is a summary, or use --keep-rows all")
            : g_strdup_printf("leave %s out with --skip-rows %s, or use %s with --keep-rows %s",
                              several ? "such rows" : "it", skip, several ? "them" : "it", keep);
    return FAIL(error, ERROR_INPUT, "%s: %s%s may be a summary and not data, as %s; %s", place,
                label ? "the row " : "this row", label ? label : "",
                row.agrees      ? "its numbers match a sum, mean or other statistic of other rows"
                : row.statistic ? "its label says, though its numbers do not show it"
                                : "it stands apart from the other rows",
                advice);
}

bool summary_rows_skip(Outline *outline, const TableOptions *options, GError **error)
{
    const size_t n_rows = outline->rows->len;
    bool numeric = false;
    for (size_t heading = 0; heading < outline->headings->len; heading++)
        numeric |= outline_is_numeric(outline, outline_column(outline, heading));
    if (n_rows <= FEW_ROWS || !numeric)
        return true;
    g_autofree Row *rows = g_new0(Row, n_rows);
    read_marks(outline, rows);
    judge_numbers(outline, rows, false);
    judge_numbers(outline, rows, true);
    judge_levels(rows, n_rows);
    for (size_t i = 1; i < n_rows; i++)
        judge_neighbour(&rows[i], &rows[i - 1], n_rows - i <= END_ROWS);
    for (size_t i = n_rows - 1; i > 0; i--)
        judge_neighbour(&rows[i - 1], &rows[i], false);
    /* The data runs to the row that the user calls the last. */
    for (size_t i = n_rows; options->last_row && i-- > 0 && rows[i].verdict;)
        rows[i].verdict = ROW_DATA;

    size_t first = n_rows;
    for (size_t i = 0; i < n_rows; i++) {
        if (outline->kept[outline_row(outline, i)])
            continue;
        if (rows[i].verdict == ROW_SUMMARY) {
            outline_skip(outline, i, SKIP_SUMMARY);
        } else if (rows[i].verdict == ROW_DOUBTFUL && !options->cases) {
            first = MIN(first, i);
            outline_skip(outline, i, SKIP_DOUBTFUL);
        }
    }
    if (first < n_rows)
        return ask(outline, first, rows[first], options, error);
    outline_remove_skipped(outline);
    return true;
}
