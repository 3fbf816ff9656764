teaching_lib = static_library(
  'teaching',
  files(
    'answer.c',
    'compared-trace.c',
    'describe-cost.c',
    'describe-message.c',
    'exercise.c',
    'givens.c',
    'lesson.c',
    'lineage.c',
    'prediction.c',
    'pseudocode.c',
    'question.c',
    'shipped.c',
    'sources.c',
    'step-cost.c',
    'view-request.c',
    'views.c',
  ),
  c_args: cluster_api_args,
  dependencies: [engine_dep],
)
teaching_dep = declare_dependency(link_with: teaching_lib, dependencies: [engine_dep])
