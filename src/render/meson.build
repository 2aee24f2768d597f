sources += files(
  'fonts.c',
  'image_read.c',
  'paint.c',
  'pdf.c',
  'provenance.c',
  'raster.c',
  'render.c',
  'shaped_text.c',
  'svg.c',
  'svg_text.c',
  'typesetter.c',
)
