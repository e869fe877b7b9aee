config: {preemption: {after: 1m}, queues: {default: , owner: {guarantee: {cpu: 4}}}}
nodes: [{name: a, resources: {cpu: 4}}, {name: b, resources: {cpu: 4}}]
jobs:
  - {name: guest, only_nodes: [a], resources: {cpu: 4}, runs_for: 2h}
  - {name: own, queue: owner, at: 10m, resources: {cpu: 4}, runs_for: 1h}
changes: [{at: 0s, window: {nodes: [b], for: 1d}}]
expect:
  waiting: {630s: {own: window}}
  starts: {own: 11m}
  displaced: 1
