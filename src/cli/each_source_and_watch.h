/* Running a command on each of its sources: once, or whenever they are saved. */
#pragma once

#include "cli/arguments.h"

/* Prints any errors, and gives the exit status. With --watch, it returns only for a fault that no
 * edit can mend. */
int batch_run(const Arguments *arguments);
