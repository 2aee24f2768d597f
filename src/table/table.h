/* A table of tests, read from CSV, TSV, XLSX or XLS as people really save them.
 *
 *   file ──> Sheet ──> Outline ──> Columns ──> Table
 *            cells     header, units   numbers or levels,   the rows that
 *                      and data rows   and their faults     `where` keeps
 *
 * A fault in a column is kept until that column is asked for, so unused columns do no harm.
 * Only table_convert and table_release change a Table once it is read; threads may share it. */
#pragma once

#include "base/notes.h"
#include "base/parallel_work.h"
#include "formula/expr.h"
#include "table/columns/column.h"
#include "table/formats/table_options.h"

typedef struct Table Table;

typedef struct {
    /* The columns that will be asked for, ending with NULL; may be NULL. They also pick the sheet
     * and the header row. A name that the table lacks is an error only when it is asked for. */
    const char *const *names;
    bool all;       /* the other columns are wanted too, as by `y ~ .` */
    bool any_value; /* nothing is suspected of being a code for a missing value, as among cases */
    /* For tables that share one `where`: from each name in it to the unit that it is meant in. A
     * name that is not there is added, with its column's unit or NULL. May be NULL. */
    GHashTable *where_units;
    const char *series; /* a column that may name each series only on its first row; may be NULL */
    bool (*also)(const char *name); /* picks more columns to read, by name; may be NULL */
    bool keeps_cells;               /* for table_cell_text */
} TableRequest;

/* Without `request.all`, the values of other columns may be left unread. */
Table *table_read(const TableOptions *options, TableRequest request, const Work *work, Notes *notes,
                  GError **error);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* Frees the values of a column that has been copied. It cannot be asked for again. */
void table_release(Table *table, const char *name);

/* For the start of a message: "tests.csv" or "tests.xlsx, sheet 'Beams'". */
const char *table_title(const Table *table);

/* The rows of data that `where` keeps; at least one. */
size_t table_rows(const Table *table);

/* A row's number among all the rows of data, from 1, counting those that `where` left out. */
size_t table_row_number(const Table *table, size_t row);

/* The row of that number. An error says whether it is past the end or left out by `where`. */
bool table_find_row(const Table *table, size_t number, size_t *row, GError **error);

/* The columns that have a header, in the file's order. */
size_t table_width(const Table *table);

/* The `name` of the column at `index`, which table_column accepts. */
const char *table_name(const Table *table, size_t index);

/* Finds a column, whatever its faults: by its header or its name, exactly, else ignoring spaces
 * and letter case if that leaves one match. With a NULL `error`, this asks whether it is there. */
bool table_find(const Table *table, const char *name, size_t *index, GError **error);

/* The column at `index`, or an error on its first fault: stray text among numbers, an ambiguous
 * number, a repeated header, an undeclared code for a missing value, and so on. */
const Column *table_column_at(const Table *table, size_t index, GError **error);

/* table_find, then table_column_at. */
const Column *table_column(const Table *table, const char *name, GError **error);

/* As table_column, but a column of text is an error too, which quotes its first cell. */
const Column *table_numbers(const Table *table, const char *name, GError **error);

/* A new column of levels, whatever the cells hold: for factor(x), folds, groups, and inputs whose
 * levels are listed. Numbers come first, in order of value and named as by number_exact, and may
 * be mixed with text ("4", "more than 4"). */
Column *table_factor(const Table *table, const char *name, GError **error);

/* The value for each row of an expression of the columns. It may give any of `classes`, as in an
 * ExprScope. Free it with g_free. */
double *table_evaluate(const Table *table, const Expr *expr, const char *const *classes,
                       size_t n_classes, GError **error);

/* Whether table_convert has changed any column, or this one. */
bool table_is_converted(const Table *table);
bool table_column_is_converted(const Table *table, const char *name);

/* The unit of a column of numbers, or NULL. */
const char *table_unit(const Table *table, const char *name);

/* Puts a column of numbers into `unit`, with a note; does nothing if there is no such column, or if
 * either has no unit. Units of different dimensions are an error, and unknown ones that differ get
 * a warning. `label` is the quantity's, or NULL. */
bool table_convert(Table *table, const char *name, const char *unit, const char *label,
                   Notes *notes, GError **error);

/* Whether the column is text that never repeats, or the rows' numbers from 0 or 1. */
bool table_is_identifier(const Table *table, size_t index);

/* Whether the column numbers ten or more runs of rows in turn, as 1, 1, 2, 2, 2, 3. Such a column
 * is always read. */
bool table_numbers_runs(const Table *table, size_t index);

/* Whether the column has no value in any row. */
bool table_is_empty(const Table *table, size_t index);

/* For the start of a message: "tests.csv, line 12, column 'fc'" or "tests.xlsx, sheet 'Beams',
 * cell D12 (column 'fc')". With a NULL `name`, the place of the whole row. */
char *table_place(const Table *table, size_t row, const char *name);

/* A cell as it was written, whatever the faults of its column. Needs `request.keeps_cells`. */
char *table_cell_text(const Table *table, size_t row, size_t index);

/* A column's header as it was written, with any unit. */
const char *table_header(const Table *table, size_t index);
