config: {preemption: {rules: [priority], after: 0s}, queues: {default: {max_grace: 5s}}}
nodes: [{name: n, resources: {cpu: 1}}]
jobs:
  - {name: slow, runs_for: 1h, stops_after: 1m}
  - {name: urgent, at: 10m, priority: 1, runs_for: 1m}
expect:
  starts: {urgent: 10m5s}
