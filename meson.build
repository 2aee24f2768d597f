project('nomo', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'buildtype=debugoptimized', 'warning_level=2', 'b_staticpic=false'])

cc = meson.get_compiler('c')
# Fused multiply-adds would make a layout depend on the processor.
add_project_arguments('-D_DEFAULT_SOURCE', '-ffp-contract=off', '-fno-math-errno', language: 'c')
# GLib and Pango keep what they deprecate. Naming the oldest release that we support keeps later
# ones from warning of calls that it has no other way to make.
add_project_arguments('-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DPANGO_VERSION_MIN_REQUIRED=PANGO_VERSION_1_50', language: 'c')

# It is slow to load, so it is not linked: the learner opens it on first use.
xgboost = cc.find_library('xgboost', has_headers: 'xgboost/c_api.h', required: get_option('xgboost'))
libraries = [
  dependency('glib-2.0', version: '>=2.74', include_type: 'system'),
  dependency('pangocairo', version: '>=1.50', include_type: 'system'),
  dependency('pangoft2', include_type: 'system'),
  dependency('harfbuzz-subset', include_type: 'system'),
  dependency('fontconfig', include_type: 'system'),
  dependency('libxml-2.0', include_type: 'system'),
  dependency('libpng', include_type: 'system'),
  dependency('zlib'),
  dependency('libarchive'),
  dependency('icu-i18n'),
  dependency('icu-uc'),
  dependency('libgsf-1', include_type: 'system'),
  dependency('jansson'),
  dependency('cminpack', include_type: 'system'),
  cc.find_library('csv', has_headers: 'csv.h'),
  cc.find_library('svm', has_headers: cc.has_header('svm.h') ? 'svm.h' : 'libsvm/svm.h'),
  cc.find_library('udunits2', has_headers: 'udunits2.h'),
  cc.find_library('m'),
  cc.find_library('dl', required: false),
]

# Not every system has a pkg-config file for it.
lapacke = dependency('lapacke', include_type: 'system', required: false)
if not lapacke.found()
  lapacke = cc.find_library('lapacke', has_headers: 'lapacke.h')
endif
blas = [lapacke, dependency('openblas', include_type: 'system')]
blas_headers = [blas[0].partial_dependency(compile_args: true), blas[1].partial_dependency(compile_args: true)]
# As a shared library, OpenBLAS loads the Fortran run-time and starts its threads before main, which
# takes a good part of the time that a small chart does. So the program has its own copy if it can.
own_blas = [
  cc.find_library('lapacke', static: true, required: get_option('static-blas')),
  cc.find_library('openblas', static: true, required: get_option('static-blas')),
]
has_own_blas = own_blas[0].found() and own_blas[1].found() and cc.has_function('LAPACKE_dgesv',
  dependencies: own_blas + [cc.find_library('m'), dependency('threads')])
# See cli/out_of_memory.c.
if has_own_blas and cc.has_link_argument('-Wl,--wrap=mmap')
  own_blas += declare_dependency(compile_args: '-DWRAPS_MMAP', link_args: '-Wl,--wrap=mmap')
endif

subdir('src')
nomo = executable('nomo', command_files, c_args: strict, install: true,
  dependencies: [core, blas_headers, has_own_blas ? own_blas : blas])
subdir('packaging')
subdir('test')
