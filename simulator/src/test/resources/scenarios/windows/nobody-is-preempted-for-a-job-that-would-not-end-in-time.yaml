# Late would end in time if it started at once, but not after its victim's grace.
config: {preemption: {after: 1s}, queues: {default: , owner: {guarantee: {cpu: 4}}}}
nodes: [{name: n, resources: {cpu: 4}}]
jobs:
  - {name: guest, resources: {cpu: 4}, time_limit: 2h, runs_for: 2h, stops_after: 30s}
  - {name: long, queue: owner, at: 1m, resources: {cpu: 4}, time_limit: 3h, runs_for: 1m}
  - {name: late, queue: owner, at: 59m50s, resources: {cpu: 4}, time_limit: 1h, runs_for: 1m}
changes: [{at: 0s, window: {nodes: [n], from: 2h, for: 1h}}]
expect:
  displaced: 0
  starts: {long: 3h, late: 3h1m}
