# The constructions: the folder that defines FOLDER_construction, and the value of `kind` that asks
# for it. Of two that suit a model equally, the earlier is tried first.
constructions = [
  ['back_to_back', 'alignment'],
  ['parallel', 'alignment'],
  ['curved', 'alignment'],
  ['staged', 'alignment'],
  ['grid', 'grid'],
  ['points', 'points'],
]

sources += files(
  'attempt.c',
  'layout.c',
  'matching_sheets.c',
  'page_choice.c',
  'paint_sheet.c',
  'sheet_per_value_advice.c',
)
subdir('common')

entries = []
kinds = []
foreach construction : constructions
  subdir(construction[0])
  entries += 'X(@0@_construction, "@1@")'.format(construction[0], construction[1])
  kinds += construction[1] in kinds ? [] : construction[1]
endforeach
choices.set('CONSTRUCTIONS(X)', ' '.join(entries))
choices.set_quoted('KIND_WORDS', '|'.join(kinds))
