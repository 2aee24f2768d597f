sources += files(
  'arrays.c',
  'error.c',
  'installed_files.c',
  'names.c',
  'notes.c',
  'number.c',
  'parallel_work.c',
  'translated_phrases.c',
  'unit_spelling.c',
  'units.c',
)

# English is compiled in, so that a sheet can always be worded.
english = import('fs').read('../../languages/en.ini').replace('\\', '\\\\').replace('\n', '\\n')
configure_file(output: 'english.h',
  configuration: {'ENGLISH': '"' + english.replace('"', '\\"') + '"'})
