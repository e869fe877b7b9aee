nodes: [{name: n, resources: {cpu: 4}}]
jobs:
  - {name: busy, user: greedy, resources: {cpu: 2}, time_limit: 10m, runs_for: 10m}
  - {name: wide, at: 1s, user: modest, resources: {cpu: 4}, time_limit: 5m, runs_for: 5m}
  - {name: pushy, at: 2s, user: greedy, priority: 1000, time_limit: 1h, runs_for: 1h}
expect:
  waiting: {1m: {pushy: reserved}}
  starts: {wide: 10m, pushy: 15m}
