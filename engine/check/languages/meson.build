language_sources = files(
  'build-c.c',
  'build-fortran.c',
  'build-python.c',
  'build.c',
  'choose-function.c',
  'definitions.c',
  'form.c',
  'language.c',
  'signature.c',
  'statement.c',
)
