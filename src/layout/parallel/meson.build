sources += files(
  'intermediate_results.c',
  'parallel.c',
  'plan.c',
  'plan_inputs.c',
  'plan_search.c',
  'plan_starts.c',
)
