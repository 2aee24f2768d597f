/* CSV, TSV and their kin. */
#pragma once

#include "base/parallel_work.h"
#include "table/formats/sheet.h"
#include "table/formats/table_options.h"

Sheet *delimited_read(const char *title, const char *bytes, size_t size,
                      const TableOptions *options, const Work *work, GError **error);
