#include "table/formats/table_file.h"

#include "base/error.h"
#include "base/names.h"
#include "table/cells/size_limits.h"
#include "table/formats/delimited.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_BLOCK_BYTES = 1 << 16, PIECE_BYTES = 1 << 22 };

typedef struct {
    int file;
    char *bytes;
    atomic_bool failed;
} PieceReading;

static void read_piece(void *data, size_t index)
{
    PieceReading *reading = data;
    const size_t start = index * PIECE_BYTES;
    if (pread(reading->file, reading->bytes + start, PIECE_BYTES, (off_t)start) != PIECE_BYTES)
        reading->failed = true;
}

/* Reads the start of a long file side by side, and gives how far the stream has thus come. */
static size_t read_pieces(FILE *stream, char *bytes, size_t count, const Work *work)
{
    PieceReading reading = {.file = fileno(stream), .failed = ftell(stream) != 0};
    reading.bytes = bytes;
    work_run(work, NULL, reading.failed ? 0 : count, read_piece, &reading);
    const size_t size = count * PIECE_BYTES;
    return reading.failed || fseek(stream, (long)size, SEEK_SET) != 0 ? 0 : size;
}

static GBytes *read_stream(FILE *stream, const char *title, const Work *work, GError **error)
{
    const size_t most = (size_t)MOST_FILE_MB * BYTES_PER_MB;
    struct stat status = {0};
    fstat(fileno(stream), &status);
    g_autofree char *bytes = NULL;
    size_t size = 0, room = MAX((size_t)status.st_size + 1, FIRST_BLOCK_BYTES);
    for (; room <= most + 1 && size <= most; room = MIN(2 * room, most + 1)) {
        bytes = g_realloc(bytes, room);
        if (size == 0)
            size = read_pieces(stream, bytes, room / PIECE_BYTES, work);
        size += fread(bytes + size, 1, room - size, stream);
        if (ferror(stream))
            return FAIL_NULL(error, ERROR_INPUT, "cannot read %s: %s", title, g_strerror(errno));
        if (size < room)
            return g_bytes_new_take(g_steal_pointer(&bytes), size);
    }
    return FAIL_NULL(error, ERROR_INPUT,
                     "%s is too large: the limit is %d MB; save only the part that is needed",
                     title, MOST_FILE_MB);
}

static GBytes *read_file(const char *path, const char *title, const Work *work, GError **error)
{
    if (g_str_equal(path, "-"))
        return read_stream(stdin, title, work, error);
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return FAIL_NULL(error, ERROR_INPUT, "cannot read %s: %s; check the table's path", title,
                         g_strerror(errno));
    GBytes *bytes = read_stream(stream, title, work, error);
    fclose(stream);
    return bytes;
}

bool book_fail(const Book *book, const char *cause, GError **error)
{
    return FAIL(error, ERROR_INPUT,
                "%s is damaged or is no workbook (%s); open it in a spreadsheet and save it as "
                "XLSX or CSV",
                book->title, cause);
}

bool book_refuse_format(const Book *book, const char *format, GError **error)
{
    return FAIL(error, ERROR_INPUT, "%s is %s, which nomo does not read; save it as CSV or XLSX",
                book->title, format);
}

static bool open_format(Book *book, GError **error)
{
    /* Programs often export web pages under the name of a workbook. */
    static const char *const foreign[][2] = {
        {"(\\xEF\\xBB\\xBF)?\\s*<(!doctype|html|head|meta|style|table)\\b", "a web page"},
        {"(\\xEF\\xBB\\xBF)?\\s*<\\?xml", "XML"},
        {"%PDF-", "a PDF"},
        {"\\x1F\\x8B", "compressed"},
        {"PK.{28}mimetypeapplication/vnd.oasis", "an OpenDocument file"},
        {"\\x09[\\x00\\x02\\x04\\x08][\\x04\\x06\\x08\\x10]\\x00",
         "a bare sheet of an early Excel"},
    };
    size_t size = 0;
    const char *bytes = g_bytes_get_data(book->bytes, &size);
    for (size_t i = 0; size > 0 && i < G_N_ELEMENTS(foreign); i++) {
        g_autoptr(GRegex) start = g_regex_new(
            foreign[i][0], G_REGEX_RAW | G_REGEX_ANCHORED | G_REGEX_CASELESS | G_REGEX_DOTALL, 0,
            NULL);
        if (g_regex_match_full(start, bytes, (gssize)MIN(size, FIRST_BLOCK_BYTES), 0, 0, NULL,
                               NULL))
            return book_refuse_format(book, foreign[i][1], error);
    }
    if (size >= 4 && memcmp(bytes, "PK\3\4", 4) == 0)
        return xlsx_open(book, error);
    if (size >= 4 && memcmp(bytes, "\xD0\xCF\x11\xE0", 4) == 0)
        return xls_open(book, error);
    return true;
}

Book *book_open(const TableOptions *options, const Work *work, GError **error)
{
    g_autoptr(Book) book = g_new0(Book, 1);
    book->options = options;
    book->title = g_str_equal(options->file, "-") ? "standard input" : options->file;
    book->names = g_ptr_array_new_with_free_func(g_free);
    book->kinds = g_array_new(FALSE, FALSE, sizeof(SheetKind));
    book->workbook = workbook_new();
    book->bytes = read_file(options->file, book->title, work, error);
    if (!book->bytes || !open_format(book, error))
        return NULL;
    if (book->format != FORMAT_TEXT && (book->names->len == 0 || book->names->len > MOST_SHEETS))
        return FAIL_NULL(error, ERROR_INPUT,
                         "%s has %u sheets, and a workbook needs from 1 to %d; save the table in a "
                         "new one",
                         book->title, book->names->len, MOST_SHEETS);
    return g_steal_pointer(&book);
}

void book_free(Book *book)
{
    if (book->reader)
        book->free_reader(book->reader);
    g_bytes_unref(book->bytes);
    g_ptr_array_unref(book->names);
    g_array_unref(book->kinds);
    workbook_free(book->workbook);
    g_free(book);
}

void book_add_sheet(Book *book, const char *name, SheetKind kind)
{
    g_ptr_array_add(book->names, g_utf8_make_valid(name, -1));
    g_array_append_val(book->kinds, kind);
}

bool book_find_sheet(const Book *book, const char *name, size_t *index, GError **error)
{
    const char *const *names = (const char *const *)book->names->pdata;
    if (names_find(names, book->names->len, name, index))
        return true;
    guint64 number = 0;
    if (g_ascii_string_to_unsigned(name, 10, 1, MAX(book->names->len, 1), &number, NULL)) {
        *index = (size_t)number - 1;
        return true;
    }
    if (book->format == FORMAT_TEXT)
        return FAIL(error, ERROR_INPUT, "%s is a text file, which has no sheet '%s'; drop --sheet",
                    book->title, name);
    g_autofree char *hint = names_suggest(names, book->names->len, name);
    return FAIL(error, ERROR_INPUT, "%s has %u sheet%s, and no sheet '%s'; %s", book->title,
                book->names->len, book->names->len == 1 ? "" : "s", name, hint);
}

Sheet *book_read_sheet(const Book *book, size_t index, const Work *work, GError **error)
{
    if (book->format == FORMAT_TEXT) {
        size_t size = 0;
        const char *bytes = g_bytes_get_data(book->bytes, &size);
        return delimited_read(book->title, size ? bytes : "", size, book->options, work, error);
    }
    g_autofree char *title =
        g_strdup_printf("%s, sheet '%s'", book->title, (const char *)book->names->pdata[index]);
    if (g_array_index(book->kinds, SheetKind, index) == SHEET_CHART)
        return FAIL_NULL(error, ERROR_INPUT, "%s holds a chart or a macro, and no table", title);
    g_autoptr(Sheet) sheet = sheet_new(title, book->format, book->options->cases);
    g_auto(Filler) filler = filler_start(book->workbook, sheet);
    if (!book->fill(book, index, &filler, error))
        return NULL;
    if (filler.fault) {
        book_fail(book, filler.fault, error);
        return NULL;
    }
    filler_finish(&filler);
    return sheet_finish(sheet, error) ? g_steal_pointer(&sheet) : NULL;
}
