/* Learners, their settings and tuners, by the names that people type. Faults are ERROR_USAGE. */
#pragma once

#include "base/notes.h"
#include "learn/learners/learner.h"

/* "gbm", "bagging:knn", "voting:gbm+svm" or "stacking:gbm+svm/linear". The learner `chart`, there
 * or as a member, is a copy of the one given. */
Learner *learner_parse(const char *text, const Learner *chart, GError **error);

/* Reads "gbm.trees=300, depth=4" into each use of that method by these Learners and their members.
 */
bool learners_set(const GPtrArray *learners, const char *text, GError **error);

/* The names of the learners that take only seconds on a table of this size. */
char **learners_usual(const Dataset *data, Notes *notes);

/* The Tuners of "gwo,random". The name `none` gives NULL. */
GPtrArray *tuners_parse(const char *text, GError **error);

/* The parts of a list, without outer spaces; at least one. */
char **list_split(const char *text, const char *separator);
