sources += files(
  'derived_functions.c',
  'distribution.c',
  'function.c',
  'javascript_writer.c',
  'jumps.c',
  'lookup.c',
  'newton.c',
  'roots.c',
  'scale_mapping.c',
  'sort.c',
  'survival_statistics.c',
)
