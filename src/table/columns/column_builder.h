/* A column's cells, turned in place into numbers or levels, with what is wrong with them. */
#pragma once

#include "table/columns/column.h"
#include "table/columns/missing_codes.h"
#include "table/structure/table_extent.h"

typedef struct {
    Column column;
    /* Whole messages, or NULL. */
    char *fault;
    char *doubt; /* a fault too, unless the column is taken as a factor */
    char *note;
    char *suffix; /* the unit that was cut from every cell, or NULL */
    bool is_converted;
    bool is_ratio;     /* it has no unit because it is a plain ratio, such as 0.25 for 25% */
    bool unique_text;  /* no text in it repeats */
    bool numbers_runs; /* see table_numbers_runs */
} Field;

/* What a field is made from. */
typedef struct {
    const Outline *outline;
    const Heading *heading;
    const TableOptions *options;
    const GArray *rows; /* guint32, rising: the rows of the sheet to take */
    bool any_value;     /* nothing is suspected of being a code */
} FieldSource;

/* Takes over `cells`, which are the sheet's for that column, or NULL. Leaves the names unset. */
void field_build(Field *field, const FieldSource *source, Cell *cells);
void field_clear(Field *field);

/* The rest is for the files that column_builder.c hands its steps to. In each, `cells` holds one
 * cell for each of the source's rows. */

/* "place: 'cell' " and then the rest. */
char *field_complain(const FieldSource *source, size_t row, Cell cell, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* decimal_mark.c: turns doubtful cells, whose marks are `doubtful`, into numbers, or gives a fault.
 */
char *decimal_mark_settle(const FieldSource *source, Cell *cells, unsigned doubtful);

/* Whether letter case tells levels apart. As a rule, CASE_DOUBTFUL lets the spellings decide. */
typedef enum { CASE_DOUBTFUL, CASE_KEEP, CASE_IGNORE, N_CASES } LevelCase;

typedef struct {
    bool all_differ;
    char *pairs[N_CASES]; /* the first two spellings that were decided each way, quoted, or NULL */
} LevelFindings;

void level_findings_clear(LevelFindings *found);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LevelFindings, level_findings_clear)

/* levels.c: turns cells of text and numbers into the column's levels. With no text, `source` may
 * be NULL. Fails if there are too many. */
bool levels_build(Column *column, const FieldSource *source, Cell *cells, LevelCase rule,
                  LevelFindings *found);
