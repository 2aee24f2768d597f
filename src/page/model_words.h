/* The words for what a Model holds as facts. Each is new plain text, in the sheet's language. */
#pragma once

#include "model/model.h"

/* The author's label, or the name of the estimand; NULL if there is neither. */
char *variable_label(const Variable *variable);

/* "class 3 (120 to 180 min)", of an ESTIMAND_CLASS. */
char *estimand_class_name(const Estimand *estimand);

/* The author's title, and which one of a pair the model is; NULL if there is neither. */
char *model_title(const Model *model);
