/* The parts of a caption that are not running text. */
#pragma once

#include "model/model.h"
#include "page/theme.h"
#include "spec/spec_fields.h"

/* The Lookups that a model's equations and requirements read. The array borrows them. */
GPtrArray *model_lookups(const Model *model);

/* As markup: how it is read between its entries, and which file it is from. */
char *lookup_sentence(const Lookup *lookup);

/* Its entries as a ruled table, or NULL if that would be larger than `most_mm`. */
Block *lookup_block(const Theme *theme, const Model *model, const Lookup *lookup, Point most_mm);

/* The title block, or NULL if it has no fields. */
Block *project_block(const Theme *theme, const SpecLook *look, double width_mm);

/* Images side by side, made smaller if they are wider than `most_mm`. */
Block *images_block(const GPtrArray *images, double most_mm);
