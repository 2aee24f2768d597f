/* A file of one or more sheets. Its format is told by its content, not by its name. */
#pragma once

#include "base/parallel_work.h"
#include "table/formats/table_options.h"
#include "table/formats/workbook.h"

typedef enum { SHEET_VISIBLE, SHEET_HIDDEN, SHEET_CHART } SheetKind;

typedef struct Book Book;
struct Book {
    const TableOptions *options;
    const char *title;
    SheetFormat format;
    GBytes *bytes;
    GPtrArray *names; /* of the sheets; none in a text file */
    GArray *kinds;    /* SheetKind, for each */
    Workbook *workbook;

    /* Set by the format's reader. */
    void *reader;
    GDestroyNotify free_reader;
    bool (*fill)(const Book *book, size_t index, Filler *filler, GError **error);
};

Book *book_open(const TableOptions *options, const Work *work, GError **error);
void book_free(Book *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Book, book_free)

/* By name or, failing that, by number from 1. */
bool book_find_sheet(const Book *book, const char *name, size_t *index, GError **error);

Sheet *book_read_sheet(const Book *book, size_t index, const Work *work, GError **error);

/* For the readers. */

void book_add_sheet(Book *book, const char *name, SheetKind kind);

/* These set the error for a workbook that breaks its format, and for "a PDF" or the like. */
bool book_fail(const Book *book, const char *cause, GError **error);
bool book_refuse_format(const Book *book, const char *format, GError **error);

bool xlsx_open(Book *book, GError **error);
bool xls_open(Book *book, GError **error);
