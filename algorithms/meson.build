algorithms_lib = static_library(
  'algorithms',
  files(
    'catalogue.c',
    'collective.c',
    'element.c',
    'names.c',
    'problem.c',
    'range.c',
    'scenario.c',
    'schedule.c',
    'schedules/allreduce-hypercube.c',
    'schedules/binomial.c',
    'schedules/broadcast-hypercube.c',
    'schedules/gather-hypercube.c',
    'schedules/reduce-hypercube.c',
    'schedules/scatter-hypercube.c',
    'values.c',
    'verify.c',
    'walk.c',
  ),
  dependencies: libc_dep,
)
algorithms_dep = declare_dependency(
  link_with: algorithms_lib,
  include_directories: '.',
  dependencies: libc_dep,
)
