/* From a source to the sheets that are drawn of it. */
#pragma once

#include "cli/load_models.h"

/* The Charts of the source, with their cases drawn: one for each model, or for each value of an
 * input with each="...". With --cases, one for each row instead. The source must outlive them.
 * `cases` has an array of Case for each model, or is NULL for those of the call. */
GPtrArray *source_charts(Source *source, Call *call, const GPtrArray *cases, GString *explanation,
                         GError **error);
