# nomo with three more families and a construction, as if each had its line in a meson.build of src/.
# The files that read the lists are compiled again, and take the place of the library's.
more = configuration_data()
more.merge_from(choices)
more.set('FAMILIES(X)',
  choices.get('FAMILIES(X)') + ' X(family_poisson, "poisson") X(family_probit, "probit")'
  + ' X(family_loglogistic, "loglogistic")')
more.set_quoted('FAMILY_WORDS', choices.get_unquoted('FAMILY_WORDS') + '|poisson|probit|loglogistic')
more.set('CONSTRUCTIONS(X)', choices.get('CONSTRUCTIONS(X)') + ' X(fan_construction, "fan")')
more.set_quoted('KIND_WORDS', choices.get_unquoted('KIND_WORDS') + '|fan')
configure_file(output: 'choices.h', configuration: more)

executable('nomo', 'fan.c', 'loglogistic_regression.c', 'poisson_regression.c', 'probit_regression.c',
  '../../src/fit/families/family_choice.c', '../../src/layout/layout.c', '../../src/spec/schema.c',
  objects: nomo.extract_all_objects(recursive: false), c_args: strict,
  dependencies: [core, blas_headers, has_own_blas ? own_blas : blas])
