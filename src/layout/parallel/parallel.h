/* The parallel-scale alignment chart of a sum of terms, laid out for the least reading error. */
#pragma once

#include "chart/construction_interface.h"

/* Fails if a straight scale turns back so often that two branches need the same side. */
bool parallel_check_branches(Scale *scale, GError **error);
