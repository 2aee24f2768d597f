/* From a Spec to the rows and columns of a Dataset. */
#pragma once

#include "fit/data/dataset.h"

/* `spec` must outlive the Dataset. `others` asks for more columns of the table than the model
 * uses, such as those of a baseline, and ends with NULL. If it is NULL itself, the Dataset is
 * for the regression alone, and no column of `table` may be asked for afterwards. The outcome is
 * left for a family to read. `remedy` is as in a DotRequest. */
Dataset *dataset_read(const Spec *spec, const char *const *others, Penalty remedy, const Work *work,
                      Notes *notes, GError **error);
