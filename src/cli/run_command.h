/* The life of a Call, for each_source_and_watch.c and output.c. Commands need only command.h. */
#pragma once

#include "cli/arguments.h"

/* Reads the description and checks the outputs. `call` needs call_clear even if this fails. */
bool call_prepare(Call *call, const Arguments *arguments, const char *operand, GError **error);

/* Fails if `path` is one of the call's inputs. */
bool call_check_spared(const Call *call, const char *path, GError **error);

/* Adds an output whose name nomo has chosen. It must spare the inputs, the other outputs and,
 * without
 * --force, any file that nomo did not make. */
bool call_claim(Call *call, const char *path, GError **error);

/* Fails if an output of `call` is an input or an output of `other`. */
bool call_check_apart(const Call *call, const Call *other, GError **error);

/* Runs a prepared call, and prints its notes. */
bool call_run(Call *call, GError **error);

void call_clear(Call *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Call, call_clear)

/* Prints the error, if there is one, and gives the exit status. `command` may be NULL. */
int call_report(const Command *command, const GError *error);
