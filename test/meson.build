units = [
  'base/test_units',
  'chart/test_ticks',
  'fit/test_numbers',
  'formula/test_expr',
  'layout/test_curved',
  'learn/test_learners',
  'learn/test_tuners',
  'model/test_model',
  'page/test_formula',
  'page/test_tabular',
  'page/test_look',
  'page/test_markup',
  'plot/test_curves',
  'plot/test_documents',
  'render/test_render',
  'spec/test_schema',
  'table/test_cell',
  'table/test_summaries',
]
foreach unit : units
  executable(unit.underscorify(), unit + '.c', dependencies: [core, blas])
endforeach

# Without libFuzzer, each target is a program that replays the inputs given to it.
foreach name : ['expression', 'formula', 'chart', 'table', 'workbook']
  executable('fuzz_' + name, 'fuzz' / name + '.c', 'fuzz/support.c',
    get_option('fuzz') ? [] : 'fuzz/replay.c',
    link_args: get_option('fuzz') ? ['-fsanitize=fuzzer'] : [], dependencies: [core, blas])
endforeach

subdir('extensions')
