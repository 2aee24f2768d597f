sources += files(
  'chain.c',
  'parallel.c',
  'plan.c',
  'plan_search.c',
  'plan_starts.c',
  'stops.c',
)
