/* Typed lines and files both become a Sheet. Its rows without a number are headings or notes, and
 * such columns are labels. The shape of what is left says which kind of table it is. */
#include "spec/lookup_read.h"

#include "base/error.h"
#include "table/formats/table_file.h"

#include <math.h>
#include <string.h>

enum { MOST_ENTRIES = 100000, MOST_QUOTED = 12 };

typedef struct {
    const SpecLookup *given;
    const Sheet *sheet;
    GArray *rows, *columns; /* size_t: those that hold the table */
    GError **error;
} LookupReader;

static size_t nth(const GArray *indices, size_t i)
{
    return g_array_index(indices, size_t, i);
}

static Sheet *sheet_of_lines(const SpecLookup *given, GError **error)
{
    g_autoptr(Sheet) sheet = sheet_new(given->name, FORMAT_TEXT, false);
    const size_t pool = sheet_add_pool(sheet);
    g_auto(GStrv) lines = g_strsplit(given->lines, "\n", -1);
    g_autoptr(GRegex) gap = g_regex_new("(,?[\\h\\r;|])+|,$", 0, 0, NULL);
    for (size_t row = 0; lines[row]; row++) {
        g_auto(GStrv) words = g_regex_split(gap, lines[row], 0);
        for (size_t i = 0, column = 0; words[i]; i += 2) { /* between them comes the group */
            unsigned marks = 0;
            const Cell cell = sheet_read_text(sheet, pool, words[i], strlen(words[i]), &marks);
            if (*words[i])
                sheet_set(sheet, row, column++, cell, marks);
            if (!words[i + 1])
                break;
        }
    }
    return sheet_finish(sheet, error) ? g_steal_pointer(&sheet) : NULL;
}

static Sheet *sheet_of_file(const SpecLookup *given, GError **error)
{
    const Work work = work_alone(0);
    g_autoptr(Book) book = book_open(&given->source, &work, error);
    size_t index = 0;
    const char *name = given->source.sheet;
    if (!book || (name && !book_find_sheet(book, name, &index, error)))
        return NULL;
    if (name || book->format == FORMAT_TEXT)
        return book_read_sheet(book, index, &work, error);
    g_autoptr(Sheet) found = NULL;
    for (size_t i = 0; i < book->names->len; i++) {
        if (g_array_index(book->kinds, SheetKind, i) != SHEET_VISIBLE)
            continue;
        g_autoptr(Sheet) sheet = book_read_sheet(book, i, &work, error);
        if (!sheet)
            return NULL;
        if (sheet->width < 2)
            continue;
        if (found)
            return FAIL_NULL(error, ERROR_INPUT,
                             "%s has tables on both '%s' and '%s'; pick one with sheet=\"...\"",
                             book->title, (char *)book->names->pdata[index],
                             (char *)book->names->pdata[i]);
        found = g_steal_pointer(&sheet);
        index = i;
    }
    return found
               ? g_steal_pointer(&found)
               : FAIL_NULL(error, ERROR_INPUT, "%s has no visible sheet with a table", book->title);
}

G_GNUC_PRINTF(3, 4)
static bool refuse_row(const LookupReader *reader, size_t row, const char *format, ...)
{
    const Sheet *sheet = reader->sheet;
    va_list args;
    va_start(args, format);
    g_autofree char *fault = g_strdup_vprintf(format, args);
    va_end(args);
    g_autoptr(GString) quoted = g_string_new(NULL);
    for (size_t column = 0, count = 0; column < sheet->width && count <= MOST_QUOTED; column++) {
        const Cell cell = sheet_cell(sheet, row, column);
        g_autofree char *text = cell.bits ? sheet_spell(sheet, cell) : NULL;
        if (text)
            g_string_append_printf(quoted, " %s", count++ < MOST_QUOTED ? text : "...");
    }
    g_autofree char *place = reader->given->lines
                                 ? g_strdup_printf("in the lookup '%s'", reader->given->name)
                                 : sheet_place(sheet, row, 0, NULL);
    return FAIL(reader->error, ERROR_INPUT, "%s, the row '%s' %s", place, g_strchug(quoted->str),
                fault);
}

/* Whether the mark of 1.234 or 1,234 is surely a decimal one. */
static bool is_decimal(const LookupReader *reader, unsigned mark, size_t column)
{
    const Sheet *sheet = reader->sheet;
    unsigned proved = 0;
    for (size_t i = 0; i < reader->columns->len; i++)
        proved |= sheet->columns[nth(reader->columns, i)].marks;
    if (proved || mark == MARK_COMMA || sheet->delimiter == ';')
        return proved == mark;
    for (size_t i = 0; i < reader->rows->len && sheet->delimiter && sheet->delimiter != ','; i++) {
        const Cell cell = sheet_cell(sheet, nth(reader->rows, i), column);
        if (cell_kind(cell) == CELL_NUMBER && fabs(cell_number(cell)) >= 100 && i > 0)
            return false;
    }
    return true;
}

/* With `may_lack`, a dash or, in a file, an empty cell is a gap in the table. */
static bool add_number(const LookupReader *reader, size_t row, size_t column, bool may_lack,
                       GArray *numbers)
{
    const Cell cell = sheet_cell(reader->sheet, row, column);
    const CellKind kind = cell_kind(cell);
    double value = cell_is_numeric(cell) ? cell_number(cell) : NAN;
    const bool gap = kind == CELL_ABSENT || (kind == CELL_EMPTY && !reader->given->lines);
    if (isnan(value) && !(may_lack && gap)) {
        g_autofree char *text = sheet_spell(reader->sheet, cell);
        return kind == CELL_EMPTY
                   ? refuse_row(reader, row, "has fewer numbers than others; check it")
                   : refuse_row(reader, row, "has '%s' in place of a number; correct it", text);
    }
    if (kind == CELL_DOUBTFUL_POINT || kind == CELL_DOUBTFUL_COMMA) {
        const char *own = kind == CELL_DOUBTFUL_POINT ? "point" : "comma";
        const char *decimal = reader->given->source.decimal;
        if (!decimal && !is_decimal(reader, *own == 'p' ? MARK_POINT : MARK_COMMA, column))
            return refuse_row(reader, row,
                              "has a number that may be %s or %s; give the <lookup> "
                              "decimal=\"point\" or decimal=\"comma\"",
                              number_exact(value).text, number_exact(cell_digits(cell)).text);
        value = decimal && !g_str_equal(decimal, own) ? cell_digits(cell) : value;
    }
    g_array_append_val(numbers, value);
    return true;
}

/* Adds an argument, which must go on the way that the others went. */
static bool add_arg(const LookupReader *reader, size_t row, size_t column, GArray *args)
{
    if (!add_number(reader, row, column, false, args))
        return false;
    const double *x = (const double *)args->data;
    const size_t i = args->len - 1;
    return i == 0 || (x[i] - x[i - 1]) * (x[1] - x[0]) > 0 ||
           refuse_row(reader, row,
                      "has the argument %s after %s; list the arguments in order, each once",
                      number_exact(x[i]).text, number_exact(x[i - 1]).text);
}

static size_t first_number(const Sheet *sheet, size_t row)
{
    size_t column = 0;
    while (column < sheet->width && !cell_is_numeric(sheet_cell(sheet, row, column)))
        column++;
    return column;
}

/* The rows from the first with a number to the last, and the columns of all but the first row. */
static void find_table(const LookupReader *reader)
{
    const Sheet *sheet = reader->sheet;
    const TableOptions *source = &reader->given->source;
    const size_t end = source->last_row ? MIN(source->last_row, sheet->height) : sheet->height;
    guint count = 0;
    for (size_t row = MAX(source->first_row, 1) - 1; row < end; row++) {
        bool filled = false;
        for (size_t column = 0; column < sheet->width; column++)
            filled |= sheet_cell(sheet, row, column).bits != 0;
        const bool numeric = first_number(sheet, row) < sheet->width;
        if (numeric || (filled && count > 0))
            g_array_append_val(reader->rows, row);
        count = numeric ? reader->rows->len : count;
    }
    g_array_set_size(reader->rows, count);
    for (size_t column = 0; column < sheet->width; column++)
        for (size_t i = 1; i < count; i++)
            if (cell_is_numeric(sheet_cell(sheet, nth(reader->rows, i), column))) {
                g_array_append_val(reader->columns, column);
                break;
            }
}

static void swap(GArray *numbers, size_t i, size_t j)
{
    double *x = (double *)numbers->data;
    const double kept = x[i];
    x[i] = x[j], x[j] = kept;
}

static void put_in_rising_order(GArray *rows, GArray *columns, GArray *values)
{
    const size_t height = rows->len, width = values->len / height;
    const double *x = (const double *)rows->data,
                 *y = columns ? (const double *)columns->data : NULL;
    for (size_t i = 0, end = x[0] > x[1] ? height / 2 : 0; i < end; i++) {
        swap(rows, i, height - 1 - i);
        for (size_t j = 0; j < width; j++)
            swap(values, i * width + j, (height - 1 - i) * width + j);
    }
    for (size_t j = 0, end = y && y[0] > y[1] ? width / 2 : 0; j < end; j++) {
        swap(columns, j, width - 1 - j);
        for (size_t i = 0; i < height; i++)
            swap(values, i * width + j, i * width + width - 1 - j);
    }
}

/* `columns` is left empty for a one-way table. */
static bool read_table(const LookupReader *reader, GArray *rows, GArray *columns, GArray *values)
{
    const Sheet *sheet = reader->sheet;
    const size_t height = reader->rows->len, width = reader->columns->len;
    const size_t top = nth(reader->rows, 0), left = nth(reader->columns, 0);
    size_t n_heads = 0;
    for (size_t column = 0; column < sheet->width; column++)
        n_heads += cell_is_numeric(sheet_cell(sheet, top, column));
    const bool two_way = width > 2 && height > 2 && n_heads + 1 == width;
    const bool across = height == 2 && width > 2;
    const bool labelled = left > 0 && sheet_cell(sheet, top, left - 1).bits;
    if (height == 2 && width == 2 && labelled)
        return refuse_row(reader, top,
                          "may hold two arguments, or one and its value; remove the "
                          "labels, and put an argument and its value on each row");
    if (!two_way && (n_heads != width || (width > 2 && !across)))
        return refuse_row(reader, top,
                          "has %zu number%s, and the rows below it have up to %zu; put an argument "
                          "and its value on each row or, for two ways, start with a row of just "
                          "the columns' arguments%s",
                          n_heads, n_heads == 1 ? "" : "s", width,
                          reader->given->lines ? ""
                                               : " (first-row and last-row can bound the table)");
    for (size_t j = 0; two_way && j + 1 < width; j++) {
        /* The heads stand over their columns, or else run on from the start of the line. */
        const size_t start = first_number(sheet, top);
        if (!add_arg(reader, top, start + nth(reader->columns, j + 1) - nth(reader->columns, 1),
                     columns))
            return false;
    }
    for (size_t j = 0; across && j < width; j++)
        if (!add_arg(reader, top, nth(reader->columns, j), rows) ||
            !add_number(reader, nth(reader->rows, 1), nth(reader->columns, j), false, values))
            return false;
    for (size_t i = two_way; i < height && !across; i++) {
        if (!add_arg(reader, nth(reader->rows, i), left, rows))
            return false;
        for (size_t j = 1; j < width; j++)
            if (!add_number(reader, nth(reader->rows, i), nth(reader->columns, j), two_way, values))
                return false;
    }
    return true;
}

bool lookup_read(SpecLookup *given, GError **error)
{
    g_autoptr(Sheet) sheet =
        given->lines ? sheet_of_lines(given, error) : sheet_of_file(given, error);
    if (!sheet)
        return false;
    g_autoptr(GArray) sheet_rows = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autoptr(GArray) sheet_columns = g_array_new(FALSE, FALSE, sizeof(size_t));
    const LookupReader reader = {given, sheet, sheet_rows, sheet_columns, error};
    find_table(&reader);
    if (sheet_rows->len < 2 || sheet_columns->len < 2)
        return FAIL(error, ERROR_INPUT,
                    "the lookup '%s' needs two rows or more, each with an argument and a value%s",
                    given->name, given->lines ? ", parted by spaces" : "");
    if ((size_t)sheet_rows->len * sheet_columns->len > MOST_ENTRIES)
        return FAIL(error, ERROR_INPUT, "the lookup '%s' has more than %d numbers; thin it out",
                    given->name, MOST_ENTRIES);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    if (!read_table(&reader, rows, columns, values))
        return false;
    GArray *heads = columns->len ? g_steal_pointer(&columns) : NULL;
    put_in_rising_order(rows, heads, values);
    g_autofree char *origin = given->lines ? NULL : g_filename_display_basename(given->source.file);
    given->table = lookup_new(given->name, origin, given->between, g_array_ref(rows), heads,
                              g_array_ref(values));
    return true;
}
