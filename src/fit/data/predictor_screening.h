/* A column that `.` may take, and the tests that it must pass. Only this folder needs them. */
#pragma once

#include "fit/data/dataset.h"

/* More levels than this may be the names of specimens or series. */
enum { FEW_LEVELS = 12 };

typedef struct {
    size_t index;
    const char *name;
    const Column *column; /* NULL if its cells cannot be read at all */
    Column *made;         /* `column`, if its cells can be read only as levels */
    char *fault;          /* why it cannot be fitted as it stands, or NULL */
    bool named;           /* by the author */
    bool in_terms;        /* as it stands, so that others may repeat it */
    bool separates;       /* its fault is one that a penalty mends */
    bool serial;          /* its values might only count the rows or the series */
    size_t n_gaps;        /* among the rows that the outcome and the named columns leave */
    char *reason;         /* why it is left out, or NULL */
} DotCandidate;

/* As the file has it, so that ln(M) is not called ln. */
static inline const char *candidate_heading(const DotCandidate *candidate)
{
    return candidate->column ? candidate->column->header : candidate->name;
}

/* identifier_columns.c: why the column only names, numbers, dates or remarks on the rows, or NULL.
 */
const char *candidate_as_label(const DotCandidate *candidate, const Table *table);

/* Whether its values count up, as both the rows' numbers and the days of a trial do. */
bool candidate_is_serial(const DotCandidate *candidate, const Table *table);

extern const char REASON_IDENTIFIER[];

typedef enum { COPY_NOT, COPY_POSSIBLE, COPY_SURE } Resemblance;

/* outcome_copies.c: whether the column is the outcome on another scale, or classes cut from it. A
 * possible copy may as well be an input that outweighs the others. */
Resemblance column_resemblance(const Column *column, const Column *outcome, Rows rows);

/* Whether its heading has the other's name, as "ln(M)", "logM" and "M_kipft" have M. */
bool column_mentions(const Column *column, const Column *other);

/* Whether its name is a quotient of the outcome, as "V/(b d)" and "test/pred" are. */
bool column_is_ratio_of(const Column *column, const Column *outcome);

/* Whether the outcome is classes that are cut from the column. */
bool column_gives_outcome(const Column *column, const Column *outcome, Rows rows);

/* Whether the outcome has two values, and some level of the column has only one of them, or its
 * numbers for the two do not overlap. Both have values in `rows`. */
bool column_separates(const Column *column, const Column *outcome, Rows rows);

/* dependent_columns.c: whether the candidates, which have values in `rows`, say clearly more of the
 * outcome than chance would. */
bool candidates_explain(const GPtrArray *candidates, const Column *outcome, Rows rows);

/* Gives a reason to each unnamed candidate that repeats those before it, and
 * to each serial one that says little of the outcome. All have values in `rows`. Tells whether any
 * did. `constant` says whether the model has a constant term. */
bool candidates_mark_dependent(const GPtrArray *candidates, const Column *outcome, Rows rows,
                               bool constant);
