sources += files(
  'builtins.c',
  'expr.c',
  'expr_bind.c',
  'expr_breaks.c',
  'expr_intervals.c',
  'expr_javascript.c',
  'expr_parse.c',
  'expr_precedence_and_text.c',
  'expr_run.c',
  'internal_formulas.c',
  'terms.c',
)
