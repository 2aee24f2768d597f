/* What stands on the back of a variable's scale: a second scale, and named values. */
#pragma once

#include "base/notes.h"
#include "model/model.h"
#include "spec/spec.h"

/* Gives each variable with an <aside> its function, and warns of a <mark> beyond its scale. The
 * ranges must be settled. */
bool model_settle_asides(Model *model, const Spec *spec, Notes *notes, GError **error);
