nodes: [{name: n, resources: {cpu: 2}}]
jobs:
  - {name: last, at: 1m, runs_for: 1s, after: [second]}
  - {name: second, at: 1m, runs_for: 1s, after: [first]}
  - {name: first, runs_for: 1m}
expect:
  starts: {second: 1m, last: 61s}
