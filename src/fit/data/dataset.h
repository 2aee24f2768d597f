/* The rows that a model is fitted to: those of the table that have a value for each of its
 * variables. A Dataset does not change once it is read, and threads may share it. */
#pragma once

#include "base/error.h"
#include "fit/data/link.h"
#include "formula/terms.h"
#include "model/variable.h"
#include "spec/spec.h"
#include "table/table.h"

enum { MOST_CLASSES = 20, MOST_TIMES = 8 };

/* Some rows of a Dataset. A resample names a row as often as it was drawn. */
typedef struct {
    const size_t *index; /* NULL for the first `count` rows */
    size_t count;
} Rows;

static inline size_t rows_at(Rows rows, size_t i)
{
    return rows.index ? rows.index[i] : i;
}

/* A column less `centre`, for `count` of `rows` from the one at `first`. */
void rows_gather(Rows rows, size_t first, size_t count, const double *column, double centre,
                 double *values);

/* A column that the model uses. */
typedef struct {
    Variable variable;    /* its name, unit and levels, and the range of its values */
    const double *values; /* a number, or the index of a level */
    Effect effect;        /* that the author gave an input */
    Range stated;         /* and its min and max, or NaN */
    const char *unit;     /* the author's, or else the column's; may be NULL */
} Feature;

/* Rows that belong together: those that share a value of the group column, or else as
 * row_clusters.h finds them. */
typedef struct {
    unsigned *of_row; /* from 0, for each of `n_rows`; NULL if the rows are independent */
    size_t count;
    char *column;  /* that names them, or NULL */
    char **inputs; /* or else those that a series repeats; ends with NULL */
} RowGroups;

void groups_clear(RowGroups *groups);

typedef struct Family Family;

typedef enum { OUTCOME_NUMBER, OUTCOME_CLASSES, OUTCOME_CENSORED } OutcomeKind;

typedef struct {
    const Spec *spec; /* for reading the table, and for dressing a Model; no fit looks at it */
    const FitOptions *options;
    Table *table;
    const Family *family;
    Formula *formula; /* in the names of the features */

    Feature *features;
    size_t n_features;

    /* In the column's own units, whatever the formula does to it. */
    Feature outcome;
    OutcomeKind kind;
    /* What is to be predicted: the outcome's values or, if there are classes, each row's class. */
    const double *y;
    char **classes; /* in rising order; of two, the second is the event. NULL for a regression. */
    size_t n_classes;
    bool unordered; /* more than two, in words, and no order was given: no chart can be fitted */

    /* Of a censored outcome: the author's `times` or, for calibration, one near the middle. */
    double times[MOST_TIMES];
    size_t n_times;

    const Expr *condition; /* the event, where the formula has one as its outcome; else NULL */

    /* What is fitted: `y`, or its transform. The link turns a sum into the outcome or, of classes,
     * into the chance of reaching one. */
    const double *response;
    Link link;
    /* The rest of a row's response. Each is NULL if the model has none. */
    const double *status;  /* 1 for a failure, and 0 for a test that was stopped before it */
    const double *weights; /* positive */
    const double *offset;  /* a part of the sum that is not fitted */
    bool weights_count;    /* a weight is no precision, but a number of tests */

    /* Of a typed equation that is held against the rows: see tested_equation_function. */
    Function *equation;

    size_t n_rows;
    /* Left out for a missing value or a weight of 0. They come last in `table_rows` and in each
     * Feature, as the table has them. */
    size_t n_dropped;
    size_t n_weightless; /* of those */
    size_t *table_rows;  /* the row of `table` behind each; NULL if none was left out */

    /* The complete rows of a second table, for testing only, follow the others in every array. */
    Table *test_table;
    size_t n_test_rows;

    /* Only from dataset_list_tests: the rows of each table, each as often as it has tests. */
    Rows listed, listed_test;

    RowGroups series;
    RowGroups folds; /* of the fold column, if there is one */

    GPtrArray *storage; /* whatever had to be copied from the table */
} Dataset;

void dataset_free(Dataset *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, dataset_free)

/* All the rows but those of a second table. */
static inline Rows dataset_rows(const Dataset *data)
{
    return data->listed.index ? data->listed : (Rows){NULL, data->n_rows};
}

/* The count of rows that can be predicted: those of a second table too. */
static inline size_t dataset_length(const Dataset *data)
{
    return data->n_rows + data->n_test_rows;
}

static inline bool dataset_has_classes(const Dataset *data)
{
    return data->kind == OUTCOME_CLASSES;
}

static inline double dataset_weight(const Dataset *data, size_t row)
{
    return data->weights ? data->weights[row] : 1;
}

/* The count of the rows whose status is 1. */
size_t dataset_failures(const Dataset *data);

/* The sum of the rows' weights. */
double rows_weight(const Dataset *data, Rows rows);

/* The numbers in the prediction for one row: its value, or the probability of each class. Of a
 * censored outcome: a score that rises with it, then the chance of lasting beyond each time. */
static inline size_t dataset_width(const Dataset *data)
{
    return dataset_has_classes(data) ? data->n_classes : 1 + data->n_times;
}

static inline DecimalMark dataset_mark(const Dataset *data)
{
    return data->spec->look.decimal_comma ? DECIMAL_COMMA : DECIMAL_POINT;
}

/* The outcome, with the names that the chart file gives it. It borrows its strings. */
Variable dataset_stated_outcome(const Dataset *data);

/* The table that a row came from, and the row's place in it. */
const Table *dataset_origin(const Dataset *data, size_t row, size_t *table_row);
/* The same for a message, as table_place gives it. */
char *dataset_place(const Dataset *data, size_t row, const char *column);

/* An array for every row, which the Dataset owns. */
double *dataset_new_column(Dataset *data);

/* Fails on the first row where `values`, which are those of `expr`, are not finite. */
bool dataset_check_finite(const Dataset *data, const Expr *expr, const double *values, size_t first,
                          size_t count, GError **error);

/* Rows that own their index. */
typedef Rows OwnRows;

static inline void own_rows_clear(OwnRows *rows)
{
    g_free((size_t *)rows->index);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwnRows, own_rows_clear)

/* At most so many of the rows, evenly spread but at no fixed stride, which a table in blocks might
 * keep in step with. */
OwnRows rows_thinned(Rows rows, size_t most);

/* Up to a few thousand rows, spread evenly over the table. */
OwnRows rows_sample(const Dataset *data);

/* Whether this column of the table is an input or the outcome. */
bool dataset_uses_column(const Dataset *data, size_t index);
