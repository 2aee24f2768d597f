sources += files(
  'pins.c',
  'title_bands.c',
)
