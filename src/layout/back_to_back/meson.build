sources += files(
  'back_to_back.c',
)
