/* each="400 500 600": the values or levels of an input that get a sheet each. */
#pragma once

#include "base/error.h"
#include "spec/spec.h"

enum { MOST_SHEETS_OF_A_SET = 100 };

/* Checks the list. An input that has no range and no levels takes its values as levels. */
bool each_settle(SpecVariable *input, GError **error);

/* Strings, which the array frees: numbers, or the names of levels. The list has been settled. */
GPtrArray *each_values(const SpecVariable *input);
