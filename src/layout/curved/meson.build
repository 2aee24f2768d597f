sources += files(
  'curve_constraints.c',
  'curve_error.c',
  'curve_fit.c',
  'curve_objective.c',
  'curve_search.c',
  'curve_splines.c',
  'curved.c',
  'initial_guess.c',
  'levenberg_marquardt.c',
  'relation_samples.c',
  'shape_penalties.c',
)
