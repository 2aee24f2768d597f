sources += files(
  'attribute.c',
  'elements.c',
  'lookup_read.c',
  'schema.c',
  'sheet_per_value.c',
  'spec.c',
  'spec_check.c',
  'spec_read.c',
  'spec_write.c',
  'xml.c',
)
