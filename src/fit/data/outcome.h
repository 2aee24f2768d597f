/* What a Dataset's outcome is: a number through a link, or classes. */
#pragma once

#include "fit/data/dataset.h"

bool outcome_is_transformed(const Dataset *data);
bool outcome_has_two_values(const Dataset *data);

/* Each sets the kind, the link, any classes, `y` and `response`, from `outcome`. */
bool outcome_read_number(Dataset *data, GError **error);
/* These take over a link_of_chance. An event is the second of just two classes. */
bool outcome_read_classes(Dataset *data, Link link, GError **error);
bool outcome_read_event(Dataset *data, Link link, GError **error);
/* The link takes the logarithm of the outcome as it is written, if that is asked for. */
bool outcome_read_censored(Dataset *data, bool logarithm, GError **error);

/* "FR>=120" */
char *threshold_name(const Dataset *data, size_t class_index);

/* The classes as a table or a figure names them: "strength < 40" and "strength ≥ 40" for those of
 * a condition, in place of false and true. */
GStrv outcome_class_labels(const Dataset *data);

/* x <= 3 for x > 3, which prints more plainly than its negation. */
Expr *condition_opposite(const Expr *condition);
