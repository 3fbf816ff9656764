class_sources = files(
  'assignment.c',
  'criteria.c',
  'gradebook.c',
  'grading.c',
  'result.c',
  'sandbox.c',
  'submissions.c',
)
guard_sources = files('guard-linux.c')
