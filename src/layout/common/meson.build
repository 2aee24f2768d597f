sources += files(
  'scale_constraints.c',
  'sums_and_products.c',
  'title_bands.c',
  'trial_cases.c',
)
