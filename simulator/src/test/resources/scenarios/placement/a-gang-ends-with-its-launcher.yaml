nodes: [{name: a, resources: {cpu: 2}}]
jobs:
  - {name: mpi, runs_for: 1h, gang: true, count: 2, launcher: true, tasks: {0: {runs: [{runs_for: 1m}]}}}
  - {name: next, runs_for: 1s, after: [mpi]}
  - {name: held, runs_for: 1s, hold: true}
until: 2h
expect:
  waiting: {90m: {held: held}}
  starts: {next: 1m}
  state: {mpi: succeeded}
