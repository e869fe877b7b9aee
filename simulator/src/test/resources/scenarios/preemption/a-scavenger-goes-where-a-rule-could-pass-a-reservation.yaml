# By its priority, mid could stop low. That would then stop the scavenger.
config: {preemption: {rules: [priority]}, queues: {main: {}, spare: {scavenger: true}}}
nodes: [{name: n, resources: {cpu: 6}}]
until: 1h
jobs:
  - {name: busy, queue: main, priority: 9, resources: {cpu: 2}, runs_for: 2h, time_limit: 2h}
  - {name: low, queue: main, priority: 0, resources: {cpu: 2}, runs_for: 90m, time_limit: 90m}
  - {name: scav, queue: spare, resources: {cpu: 2}, runs_for: 9h}
  - {name: wide, at: 5m, queue: main, priority: 8, resources: {cpu: 6}, runs_for: 1h, time_limit: 1h}
  - {name: mid, at: 10m, queue: main, priority: 5, resources: {cpu: 2}, runs_for: 5h, time_limit: 5h}
expect:
  running: {20m: {low: 1, mid: 1}}
  displaced: 1
