/* The sheets of a set, laid out alike. */
#pragma once

#include "base/notes.h"
#include "chart/chart.h"

/* A chart of the kind of `first`, on its page, with its steps and with its scales in their places,
 * as far as that can be true and cost little accuracy; NULL if the kind or the page will not do.
 * `model` and `look` are the request's own, and are changed while it works. */
Chart *layout_matching(ChartRequest request, Model *model, SpecLook *look, const Chart *first);
