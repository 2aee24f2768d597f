sources += files(
  'curve_error.c',
  'curve_fit.c',
  'curve_objective.c',
  'curve_search.c',
  'curved.c',
  'curves.c',
  'holds.c',
  'initial_guess.c',
  'levenberg_marquardt.c',
  'relation_samples.c',
  'shape_penalties.c',
)
