# The families: the value of `family` that asks for each, and the file that defines family_VALUE.
families = [
  ['linear', 'linear_regression.c'],
  ['logistic', 'logistic_regression.c'],
  ['ordinal', 'logistic_regression.c'],
  ['pairs', 'four_class_logistic.c'],
  ['cox', 'cox_regression.c'],
  ['lognormal', 'life_regression.c'],
  ['weibull', 'life_regression.c'],
  ['normal', 'life_regression.c'],
]

names = ['family_choice.c', 'typed_equation.c']
entries = []
words = []
foreach family : families
  names += family[1] in names ? [] : family[1]
  entries += 'X(family_@0@, "@0@")'.format(family[0])
  words += family[0]
endforeach
sources += files(names)
choices.set('FAMILIES(X)', ' '.join(entries))
choices.set_quoted('FAMILY_WORDS', '|'.join(words))
