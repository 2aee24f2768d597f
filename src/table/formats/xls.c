/* The workbooks of Excel 5 to 2003. libgsf takes the stream of records out of the file; those for
 * the whole workbook come first, and then each sheet's ([MS-XLS], section 2.4). */
#include "table/formats/table_file.h"

#include "base/error.h"
#include "table/formats/biff.h"

#include <gsf/gsf-infile-msole.h>
#include <gsf/gsf-infile.h>
#include <gsf/gsf-input-memory.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GsfInput, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GsfInfile, g_object_unref)

typedef enum {
    RECORD_FORMULA = 0x0006,
    RECORD_EOF = 0x000A,
    RECORD_DATE_1904 = 0x0022,
    RECORD_FILE_PASS = 0x002F,
    RECORD_CODE_PAGE = 0x0042,
    RECORD_BOUND_SHEET = 0x0085,
    RECORD_MUL_RK = 0x00BD,
    RECORD_RICH_LABEL = 0x00D6,
    RECORD_XF = 0x00E0,
    RECORD_MERGE_CELLS = 0x00E5,
    RECORD_SST = 0x00FC,
    RECORD_LABEL_SST = 0x00FD,
    RECORD_RECALC_ID = 0x01C1,
    RECORD_NUMBER = 0x0203,
    RECORD_LABEL = 0x0204,
    RECORD_BOOL_ERR = 0x0205,
    RECORD_STRING = 0x0207,
    RECORD_ROW = 0x0208,
    RECORD_RK = 0x027E,
    RECORD_FORMAT = 0x041E,
    RECORD_BOF = 0x0809,
} RecordType;

/* What a formula gave, if not a number. */
typedef enum { RESULT_STRING, RESULT_BOOLEAN, RESULT_ERROR, RESULT_BLANK } ResultType;

enum { BIFF8 = 0x0600, WESTERN_CODE_PAGE = 1252, ROW_HIDDEN = 0x20, RK_CELL_BYTES = 6 };

typedef struct {
    GBytes *stream;
    GArray *starts; /* guint32: of each sheet's records */
    int code_page;
} Records;

static void records_free(void *data)
{
    Records *records = data;
    g_bytes_unref(records->stream);
    g_array_unref(records->starts);
    g_free(records);
}

static double double_of_bits(guint64 bits)
{
    return (Cell){.bits = bits}.value;
}

/* 30 bits of an integer or of the top of a double, and maybe a hundred times too large. */
static double read_rk(Biff *biff)
{
    const guint32 rk = (guint32)biff_read(biff, 4), bits = rk & ~3U;
    const double number = rk & 2 ? (gint32)bits / 4.0 : double_of_bits((guint64)bits << 32);
    return rk & 1 ? number / 100 : number;
}

static void read_text(Biff *biff, Filler *filler, Address at)
{
    g_autofree char *text = biff_read_string(biff, 2);
    filler_put_text(filler, at, text);
}

static void put_truth_or_error(Filler *filler, Address at, bool is_error, bool truth)
{
    filler_put_text(filler, at, is_error ? "#N/A" : truth ? "1" : "0");
}

static void read_formula(Biff *biff, Filler *filler, Address at, size_t style)
{
    const guint64 bits = biff_read(biff, 8);
    const bool number = bits >> 48 != 0xFFFF;
    const ResultType type = bits & 0xFF;
    filler_note_formula(filler, at, number ? bits == 0 : type == RESULT_BLANK);
    if (number) {
        filler_put_number(filler, at, double_of_bits(bits), style);
    } else if (type == RESULT_BOOLEAN || type == RESULT_ERROR) {
        put_truth_or_error(filler, at, type == RESULT_ERROR, bits >> 16 & 0xFF);
    } else if (type == RESULT_STRING) {
        /* The text has a record of its own, which may follow that of a shared formula. */
        Biff ahead = *biff;
        while (biff_next(&ahead) && ahead.type != RECORD_STRING && ahead.type != RECORD_FORMULA &&
               ahead.type != RECORD_EOF)
            continue;
        if (ahead.type == RECORD_STRING)
            read_text(&ahead, filler, at);
        else
            filler_put_unstored(filler, at);
        biff->overrun |= ahead.overrun;
    }
}

static void read_cell(Biff *biff, Filler *filler)
{
    const RecordType type = biff->type;
    Address at = {.row = biff_read(biff, 2)};
    at.column = biff_read(biff, 2);
    const size_t style = biff_read(biff, 2);
    if (type == RECORD_NUMBER) {
        filler_put_number(filler, at, double_of_bits(biff_read(biff, 8)), style);
    } else if (type == RECORD_RK || type == RECORD_MUL_RK) {
        filler_put_number(filler, at, read_rk(biff), style);
        while (type == RECORD_MUL_RK && biff->record_end - biff->at >= RK_CELL_BYTES) {
            const size_t next_style = biff_read(biff, 2);
            at.column++;
            filler_put_number(filler, at, read_rk(biff), next_style);
        }
    } else if (type == RECORD_LABEL_SST) {
        filler_put_shared(filler, at, biff_read(biff, 4));
    } else if (type == RECORD_BOOL_ERR) {
        const bool truth = biff_read(biff, 1);
        put_truth_or_error(filler, at, biff_read(biff, 1), truth);
    } else if (type == RECORD_FORMULA) {
        read_formula(biff, filler, at, style);
    } else {
        read_text(biff, filler, at);
    }
}

static void read_row(Biff *biff, Filler *filler)
{
    const size_t row = biff_read(biff, 2);
    biff_skip(biff, 10);
    if (biff_read(biff, 1) & ROW_HIDDEN)
        filler_hide_row(filler, row);
}

static void read_merged(Biff *biff, Filler *filler)
{
    for (size_t count = biff_read(biff, 2); count > 0 && !biff->overrun; count--) {
        const size_t first_row = biff_read(biff, 2), last_row = biff_read(biff, 2);
        const size_t first_column = biff_read(biff, 2), last_column = biff_read(biff, 2);
        filler_merge(filler, (Address){first_row, first_column}, (Address){last_row, last_column});
    }
}

static void read_in_sheet(Biff *biff, Filler *filler)
{
    switch (biff->type) {
    case RECORD_NUMBER:
    case RECORD_RK:
    case RECORD_MUL_RK:
    case RECORD_LABEL_SST:
    case RECORD_LABEL:
    case RECORD_RICH_LABEL:
    case RECORD_BOOL_ERR:
    case RECORD_FORMULA:
        read_cell(biff, filler);
        break;
    case RECORD_ROW:
        read_row(biff, filler);
        break;
    case RECORD_MERGE_CELLS:
        read_merged(biff, filler);
        break;
    default:
        break;
    }
}

static bool fill(const Book *book, size_t index, Filler *filler, GError **error)
{
    const Records *records = book->reader;
    Biff biff = biff_start(records->stream, g_array_index(records->starts, guint32, index),
                           records->code_page);
    if (!biff_next(&biff) || biff.type != RECORD_BOF)
        return book_fail(book, "a sheet is not where it should be", error);
    /* A chart on the sheet has records nested in the sheet's, with copies of what it plots. */
    size_t depth = 1;
    while (depth > 0 && biff_next(&biff)) {
        depth += biff.type == RECORD_BOF;
        depth -= biff.type == RECORD_EOF;
        if (depth == 1)
            read_in_sheet(&biff, filler);
    }
    return depth == 0 || book_fail(book, "a sheet is cut short", error);
}

static void read_bound_sheet(Biff *biff, Book *book, Records *records)
{
    const guint32 start = (guint32)biff_read(biff, 4);
    const bool hidden = biff_read(biff, 1) & 3, has_cells = biff_read(biff, 1) == 0;
    g_autofree char *name = biff_read_string(biff, 1);
    g_array_append_val(records->starts, start);
    book_add_sheet(book, name, !has_cells ? SHEET_CHART : hidden ? SHEET_HIDDEN : SHEET_VISIBLE);
}

/* Some writers count the strings wrongly, which matters only to a cell that needs a lost one. */
static void read_strings(Biff biff, Workbook *workbook)
{
    biff_skip(&biff, 8);
    while (!biff.overrun) {
        g_autofree char *text = biff_read_string(&biff, 2);
        if (!biff.overrun)
            workbook_add_string(workbook, text);
    }
}

static void read_in_workbook(Biff *biff, Book *book, Records *records)
{
    Workbook *workbook = book->workbook;
    if (biff->type == RECORD_BOUND_SHEET) {
        read_bound_sheet(biff, book, records);
    } else if (biff->type == RECORD_SST) {
        read_strings(*biff, workbook);
    } else if (biff->type == RECORD_FORMAT) {
        const size_t id = biff_read(biff, 2);
        g_autofree char *code = biff_read_string(biff, biff->code_page ? 1 : 2);
        workbook_add_format(workbook, id, code);
    } else if (biff->type == RECORD_XF) {
        biff_skip(biff, 2);
        workbook_add_style(workbook, biff_read(biff, 2));
    } else if (biff->type == RECORD_DATE_1904) {
        workbook->from_1904 = biff_read(biff, 2);
    } else if (biff->type == RECORD_CODE_PAGE && biff->code_page) {
        biff->code_page = (int)biff_read(biff, 2);
    } else if (biff->type == RECORD_RECALC_ID) { /* names the program that calculated it */
        workbook->stale = false;
    }
}

static bool fail_for_password(const Book *book, GError **error)
{
    return FAIL(error, ERROR_INPUT,
                "%s is encrypted; open it in a spreadsheet, and save it with no password or "
                "protection",
                book->title);
}

static bool read_workbook(Book *book, Records *records, GError **error)
{
    Biff biff = biff_start(records->stream, 0, 0);
    if (!biff_next(&biff) || biff.type != RECORD_BOF)
        return book_fail(book, "it does not start as one", error);
    biff.code_page = biff_read(&biff, 2) == BIFF8 ? 0 : WESTERN_CODE_PAGE;
    book->workbook->stale = true;
    while (biff_next(&biff) && biff.type != RECORD_EOF && biff.type != RECORD_FILE_PASS)
        read_in_workbook(&biff, book, records);
    records->code_page = biff.code_page;
    if (biff.type == RECORD_FILE_PASS)
        return fail_for_password(book, error);
    return biff.type == RECORD_EOF || book_fail(book, "it is cut short", error);
}

static void ignore_warning(G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                           G_GNUC_UNUSED const char *message, G_GNUC_UNUSED void *data)
{
}

/* libgsf prints the faults of a file as well as returning them. */
static void *silence_libgsf(G_GNUC_UNUSED void *data)
{
    g_log_set_handler("libgsf", G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL, ignore_warning, NULL);
    g_log_set_handler("libgsf:msole", G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL, ignore_warning,
                      NULL);
    return NULL;
}

static GsfInput *find_stream(GsfInfile *file, const char *name)
{
    for (int i = 0; i < gsf_infile_num_children(file); i++) {
        const char *found = gsf_infile_name_by_index(file, i);
        if (found && g_ascii_strcasecmp(found, name) == 0)
            return gsf_infile_child_by_index(file, i);
    }
    return NULL;
}

static bool unpack(const Book *book, GBytes **stream, GError **error)
{
    static GOnce once = G_ONCE_INIT;
    g_once(&once, silence_libgsf, NULL);
    size_t size = 0;
    const guint8 *bytes = g_bytes_get_data(book->bytes, &size);
    g_autoptr(GsfInput) source = gsf_input_memory_new(bytes, (gsf_off_t)size, FALSE);
    g_autoptr(GsfInfile) file = gsf_infile_msole_new(source, NULL);
    if (!file)
        return book_fail(book, "it cannot be unpacked", error);
    g_autoptr(GsfInput) encrypted = find_stream(file, "EncryptedPackage"); /* an XLSX file */
    if (encrypted)
        return fail_for_password(book, error);
    g_autoptr(GsfInput) input = find_stream(file, "Workbook");
    if (!input && !(input = find_stream(file, "Book")))
        return book_fail(book, "it holds no sheets", error);
    const size_t length = (size_t)gsf_input_size(input);
    g_autofree guint8 *data = length <= size ? g_malloc(length) : NULL;
    if (!data || !gsf_input_read(input, length, data))
        return book_fail(book, "it is cut short", error);
    *stream = g_bytes_new_take(g_steal_pointer(&data), length);
    return true;
}

bool xls_open(Book *book, GError **error)
{
    Records *records = g_new0(Records, 1);
    records->starts = g_array_new(FALSE, FALSE, sizeof(guint32));
    book->format = FORMAT_WORKBOOK;
    book->reader = records;
    book->free_reader = records_free;
    book->fill = fill;
    return unpack(book, &records->stream, error) && read_workbook(book, records, error);
}
