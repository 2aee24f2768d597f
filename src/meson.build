config = configuration_data()
config.set_quoted('NOMO_VERSION', meson.project_version())
config.set_quoted('NOMO_SOURCE_DIR', meson.project_source_root())
config.set_quoted('NOMO_DATA_DIR', get_option('prefix') / get_option('datadir') / 'nomo')
config.set_quoted('NOMO_BIN_DIR', get_option('prefix') / get_option('bindir'))
config.set_quoted('NOMO_DATA_FROM_BIN', '..' / get_option('datadir') / 'nomo')
config.set10('NOMO_HAVE_XGBOOST', xgboost.found())
configure_file(output: 'config.h', configuration: config)

strict = ['-Wconversion', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla']
sources = []
# The lists of the families and the constructions, and of the words that choose among them.
choices = configuration_data()
subdir('base')
subdir('numeric')
subdir('formula')
subdir('table')
subdir('spec')
subdir('model')
subdir('fit')
subdir('page')
subdir('chart')
subdir('layout')
subdir('plot')
subdir('report')
subdir('render')
subdir('web')
subdir('learn')
subdir('cli')
configure_file(output: 'choices.h', configuration: choices)

core = declare_dependency(
  link_with: static_library('nomo', sources, c_args: strict, dependencies: libraries + blas_headers),
  include_directories: include_directories('.'),
  dependencies: libraries)
