/* The inside of a Tabular, for the code that writes it as text or sets it on pages. */
#pragma once

#include "base/number.h"

typedef struct Tabular Tabular;

typedef enum { CELL_TEXT, CELL_SIGNIFICANT, CELL_FIXED, CELL_P_VALUE } TabularCellKind;

typedef struct {
    TabularCellKind kind;
    char *plain, *markup; /* of text */
    double value;
    int digits; /* significant digits, or decimal places */
} TabularCell;

struct Tabular {
    char *title; /* markup */
    size_t n_columns;
    GArray *cells;    /* TabularCell: the headers, then row after row */
    GPtrArray *notes; /* char * */
};

/* Counts the row of headers, which is row 0. */
size_t tabular_n_rows(const Tabular *tabular);

/* An unfinished row ends with empty cells. */
const TabularCell *tabular_cell(const Tabular *tabular, size_t row, size_t column);

/* Whether the column holds any number, and so is ranged to the right. */
bool tabular_is_numeric(const Tabular *tabular, size_t column);

/* A number as ASCII, and for print. */
Numeral cell_plain(const TabularCell *cell, DecimalMark mark);
Numeral cell_typeset(const TabularCell *cell, DecimalMark mark);
