/* The steps of dataset_read, which no one else needs. */
#pragma once

#include "fit/data/dataset.h"

/* The parsed formula, expanded over the table's columns and with one spelling for each. */
Formula *formula_for_table(const Expr *parsed, const Table *table, const Spec *spec, Penalty remedy,
                           Notes *notes, GError **error);

/* Puts a column of each table into the unit that the chart states, or else into the first's. */
bool dataset_convert(Dataset *data, const char *name, Notes *notes, GError **error);

/* One variable, in the table and in the second table if there is one. */
typedef struct {
    const char *name;
    const SpecVariable *spec; /* may be NULL */
    bool as_levels;           /* whatever its cells hold */
    const Column *columns[2];
    Column *made[2]; /* those of `columns` that are its own */
} VariableReading;

/* Finds `columns`. */
bool reading_open(VariableReading *reading, const Dataset *data, GError **error);
void reading_clear(VariableReading *reading);

/* The numbers in the Dataset's rows. */
const double *reading_values(const VariableReading *reading, Dataset *data);

/* Takes the Dataset's rows. Levels that have none are left out. */
bool reading_to_feature(const VariableReading *reading, Dataset *data, Feature *feature,
                        Notes *notes, GError **error);

/* Makes a feature that holds only 0 and 1 discrete, unless its author gave it another range. */
void feature_detect_flag(Feature *feature, const Dataset *data, const SpecVariable *spec);

/* The `weights` option: the name of a column as it is, or else an expression. */
Expr *weights_parse(const Table *table, const char *text, GError **error);

/* Each makes the columns of `reading` from an expression. A weight of 0 counts as missing. */
bool reading_open_weights(VariableReading *reading, Dataset *data, GError **error);
bool reading_open_status(VariableReading *reading, const Dataset *data, GError **error);

/* Once the features are read. */
bool dataset_add_offset(Dataset *data, GError **error);
