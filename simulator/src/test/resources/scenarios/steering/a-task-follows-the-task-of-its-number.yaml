nodes: [{name: n, resources: {cpu: 16}}]
jobs:
  - name: first
    indexes: 2-6:2
    runs_for: 1m
    tasks: {4: {runs: [{runs_for: 10s}]}, 6: {runs: [{runs_for: 30s, ends: failed}]}}
  - {name: second, indexes: 2-6:2, runs_for: 5m, after_each: [first]}
expect:
  waiting: {5s: {second: dependency}}
  running: {11s: {second: 1}, 31s: {second: 1}, 61s: {second: 2}}
  attempts: {second: {succeeded: 2}}
  state: {first: failed, second: cancelled}
