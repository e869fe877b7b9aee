# Without the window, small would move to b at 11m to make room for wide.
config: {preemption: {rules: [defragmentation], after: 1m}}
nodes: [{name: a, resources: {cpu: 4}}, {name: b, resources: {cpu: 2}}]
jobs:
  - {name: brief, only_nodes: [b], resources: {cpu: 2}, time_limit: 5m, runs_for: 5m}
  - {name: small, at: 1m, resources: {cpu: 2}, time_limit: 2h, runs_for: 2h}
  - {name: wide, at: 10m, resources: {cpu: 4}, time_limit: 10m, runs_for: 10m}
changes: [{at: 2m, window: {nodes: [b], from: 1h, for: 1d}}]
expect:
  displaced: 0
  starts: {wide: 121m}
