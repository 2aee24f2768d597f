/* What the parser and the printer of expressions share. */
#pragma once

#include "formula/expr.h"

Precedence syntax_precedence(ExprKind kind);

/* The bytes of the bare name that `text` starts with, or 0. */
size_t syntax_name_length(const char *text);

/* The operator that `text` starts with, in any of its spellings. Gives its bytes, or 0. */
size_t syntax_operator(const char *text, ExprKind *kind);

/* Sets an error that quotes the line of `source` and points at `offset`. */
void syntax_error(GError **error, const char *place, const char *source, size_t offset,
                  const char *message);
