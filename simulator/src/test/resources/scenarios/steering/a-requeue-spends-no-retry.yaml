nodes: [{name: n, resources: {cpu: 2}}]
jobs:
  - {name: train, count: 2, runs_for: 1h}
changes:
  - {at: 10m, requeue: train}
  - {at: 20m, requeue: train, tasks: 1}
expect:
  attempts: {train: {requeued: 3, succeeded: 2}}
  state: {train: succeeded}
