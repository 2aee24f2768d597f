sources += files(
  'algebra.c',
  'scale_constraints.c',
  'title_bands.c',
  'trial_cases.c',
)
