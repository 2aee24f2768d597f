sources += files(
  'builtins.c',
  'expr.c',
  'expr_bind.c',
  'expr_breaks.c',
  'expr_intervals.c',
  'expr_parse.c',
  'expr_run.c',
  'expr_script.c',
  'expr_syntax.c',
  'internal_formulas.c',
  'terms.c',
)
