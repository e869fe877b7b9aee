config: {preemption: {rules: [fair_share], after: 0s}}
nodes: [{name: n, resources: {cpu: 4}}]
jobs:
  - {name: pushy, user: greedy, priority: 1000, count: 4, runs_for: 1h}
  - {name: modest, at: 1m, user: modest, count: 2, runs_for: 1h}
expect:
  starts: {modest: 1m}
  displaced: 2
