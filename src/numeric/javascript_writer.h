/* Functions written out as JavaScript, so that a web page can work them out.
 *
 * A Script is a list `f` of numbered entries, each a list of numbers or a function of the array
 * `x`. They call on each other, and on the few methods in web/maths.js. It holds no words. */
#pragma once

#include "numeric/function.h"

Script *script_new(void);
void script_free(Script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Script, script_free)

/* These give the number of an entry, which is added unless an equal one is there. */
size_t script_add(Script *script, FunctionScript *write, const void *data);
size_t script_add_function(Script *script, const Function *function);

/* For a FunctionScript: goes on with its expression. In `format`, %f is a Function, %n a double, %u
 * a size_t, %s a string, and %v a list: a pointer to doubles, then their count as a size_t. */
void script_write(Script *script, const char *format, ...);

/* The list, as an expression. NULL if some Function in it has no FunctionScript. */
char *script_text(const Script *script);
