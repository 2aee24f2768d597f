/* From a description to its Models, by way of the equation or the fit. */
#pragma once

#include "cli/command.h"
#include "fit/study/study.h"
#include "model/cases/case_table.h"

typedef struct {
    Study *study;                 /* NULL for an equation */
    GPtrArray *models;            /* Model: one, or two for family="pairs" */
    GPtrArray *variants, *images; /* what its charts need; NULL until they are drawn */
} Source;

Source *source_load(Call *call, GError **error);
void source_free(Source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Source, source_free)

/* The worked Cases for `model`, one of the source's: those of --case and --row, else the chart
 * file's; none with --blank. A result beyond its range is left for the caller to judge. */
GPtrArray *source_cases(const Source *source, const Call *call, const Model *model, GError **error);

/* The same, but each result must be on its scale. */
GPtrArray *source_drawn_cases(const Source *source, const Call *call, const Model *model,
                              GError **error);

/* The table that --cases names. */
CaseTable *source_case_table(const Source *source, Call *call, GError **error);

/* What the sheet says of its own limits, as paragraphs: its conditions of validity, the accuracy of
 * its fit, and its notes. */
GPtrArray *source_cautions(const Source *source, const Call *call);

/* The same as notes, beside results in CSV or JSON, which have no place for them. */
void source_note_cautions(const Source *source, const Call *call);
