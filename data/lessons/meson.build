foreach name : [
  '1-log-steps',
  '2-any-corner',
  '3-scatter-and-gather',
  '4-order-of-operations',
  '5-allreduce',
  '6-ring-allreduce',
  '7-rabenseifner',
  '8-scan',
  '9-alltoall',
  '10-congestion',
  '11-deadlock',
  '12-a-real-run',
]
  configure_file(
    input: name + '.lesson',
    output: name + '.lesson',
    copy: true,
    install_dir: get_option('datadir') / 'mpiviz/lessons',
  )
endforeach
