# `saver` has 40 minutes left when it starts again at 26m.
config: {preemption: {rules: [priority], after: 0s}}
nodes: [{name: n, resources: {cpu: 1}}]
jobs:
  - {name: saver, runs_for: 1h, checkpoint_every: 10m}
  - {name: next, runs_for: 1s, after: [saver]}
  - {name: urgent, at: 25m, priority: 1, runs_for: 1m}
expect:
  starts: {next: 66m}
  lost: {cpu: 300}
