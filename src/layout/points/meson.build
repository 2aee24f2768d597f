sources += files(
  'folded_row.c',
  'interaction_rows.c',
  'points_chart.c',
)
