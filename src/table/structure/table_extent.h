/* Where in a sheet the table is: its header, its units and its rows of data. */
#pragma once

#include "base/notes.h"
#include "base/parallel_work.h"
#include "table/cells/column_name.h"
#include "table/formats/sheet.h"
#include "table/formats/table_options.h"

#define NO_ROW G_MAXSIZE

typedef enum {
    SKIP_NONE,
    SKIP_TITLE,
    SKIP_UNITS,
    SKIP_HEADING,
    SKIP_SUMMARY,
    SKIP_NOTE,
    SKIP_ASKED,
    SKIP_DOUBTFUL, /* the user is asked about it */
    N_SKIPS
} Skip;

typedef struct {
    size_t n_numbers, n_texts;
} CellCounts;

typedef struct {
    const Sheet *sheet;
    size_t header, units; /* `units` may be NO_ROW */
    GPtrArray *headings;  /* of the columns that have one */
    GArray *rows;         /* guint32: the rows of data */
    CellCounts *counts;   /* of each column of the sheet, below the header */
    size_t spacing;       /* between neighbouring rows: 2 in a double-spaced file */
    guint8 *skips;        /* a Skip for each row of the sheet, and one more */
    size_t n_skipped[N_SKIPS];
    bool *kept;      /* for each row of the sheet: the user says that it is data */
    bool has_marked; /* some of `rows` are to be removed */
} Outline;

/* Finds the header and the units. `wanted` holds the Headings that the header should have. */
Outline *outline_new(const Sheet *sheet, const TableOptions *options, const GPtrArray *wanted,
                     const Work *work, GError **error);
void outline_free(Outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)

/* Leaves out the rows that are not data, says so in one note, and refuses ragged rows. */
bool outline_select_rows(Outline *outline, const TableOptions *options, Notes *notes,
                         GError **error);

/* The rest is for the files that table_extent.c hands its steps to. */

static inline size_t outline_row(const Outline *outline, size_t index)
{
    return g_array_index(outline->rows, guint32, index);
}

static inline size_t outline_column(const Outline *outline, size_t heading)
{
    return ((const Heading *)outline->headings->pdata[heading])->column;
}

/* NULL unless the cell is a CELL_TEXT. */
static inline const char *sheet_text_at(const Sheet *sheet, size_t row, size_t column)
{
    const Cell cell = sheet_cell(sheet, row, column);
    return cell_kind(cell) == CELL_TEXT ? sheet_text(sheet, cell) : NULL;
}

static inline bool outline_is_numeric(const Outline *outline, size_t column)
{
    const CellCounts counts = outline->counts[column];
    return counts.n_numbers > 0 && 2 * counts.n_numbers >= counts.n_texts;
}

/* Whether a blank row parts the row of data at `index` from the one before. */
bool outline_follows_gap(const Outline *outline, size_t index);

/* The rows that are skipped for one reason, in at most `most` runs: "1-2, 7 and 3 more". */
char *outline_list_skipped(const Outline *outline, Skip reason, const char *comma, size_t most);

/* The first text of a row, in quotes, or NULL. */
char *outline_quote_label(const Sheet *sheet, size_t row);

CellCounts outline_count_cells(const Sheet *sheet, size_t row);

/* Marks a row of data, which outline_remove_skipped then removes. */
void outline_skip(Outline *outline, size_t index, Skip reason);
void outline_remove_skipped(Outline *outline);

/* header.c */
size_t header_find(const Sheet *sheet, const GPtrArray *wanted, size_t spacing);
GPtrArray *header_read(const Sheet *sheet, size_t row, size_t units, size_t spacing);
void header_skip_units(Outline *outline);
void header_skip_repeats(Outline *outline);

/* summary_rows.c */
bool summary_rows_skip(Outline *outline, const TableOptions *options, GError **error);

/* footnotes.c: those that follow a blank row, or read as notes. */
void footnotes_skip(Outline *outline);

/* ragged_lines.c */
bool ragged_hides_row(const Outline *outline, size_t row);
bool ragged_check(const Outline *outline, GError **error);
