/* The inside of a Table, shared by the files that read it and that answer for it. */
#pragma once

#include "formula/expr.h"
#include "table/columns/column_builder.h"

typedef struct Table Table;

struct Table {
    Sheet *sheet; /* once the table is read, only for naming places */
    Outline *outline;
    GArray *rows;    /* guint32: those of the outline's that `where` keeps */
    GArray *numbers; /* guint32: their indices there; NULL without `where` */
    Field *fields;   /* for each heading */
};

/* column_expressions.c: `columns` has one for each of expr_names, or NULL for a constant. */
double *columns_run(const Expr *expr, const GPtrArray *names, const Column *const *columns,
                    size_t n_rows, ExprScope scope, GError **error);

/* column_units.c */
bool field_convert(Field *field, const Table *table, const char *name, const char *unit,
                   const char *label, Notes *notes, GError **error);

/* sheet_choice.c: a Table that has only its sheet and its outline. `wanted` holds Headings. */
Table *table_open(const TableOptions *options, const GPtrArray *wanted, const Work *work,
                  Notes *notes, GError **error);

/* row_filter.c */
bool table_filter(Table *table, const FieldSource *source, const Expr *where, GHashTable *units,
                  GError **error);
