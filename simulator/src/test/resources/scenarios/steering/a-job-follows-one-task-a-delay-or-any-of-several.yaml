nodes: [{name: n, resources: {cpu: 16}}]
jobs:
  - {name: sweep, count: 3, max_parallel: 2, runs_for: 10m, tasks: {0: {runs: [{runs_for: 1m}]}, 1: {runs: [{runs_for: 2m, ends: failed}]}}}
  - {name: bad, runs_for: 30s, exit_code: 1}
  - {name: first, runs_for: 1s, after: [{job: sweep, task: 0}]}
  - {name: second, runs_for: 1s, after: [{job: sweep, task: 1}]}
  - {name: rescue, runs_for: 1s, after_failure: [{job: sweep, task: 1}]}
  - {name: watcher, runs_for: 1s, after_start: [{job: sweep, task: 2}]}
  - {name: later, runs_for: 1s, after_start: [{job: bad, delay: 3m}]}
  - {name: latecomer, at: 100s, runs_for: 1s, after_start: [{job: bad, delay: 3m}]}
  - {name: either, runs_for: 1s, after: [bad, first], any_dependency: true}
  - {name: sooner, runs_for: 1s, after: [first], after_start: [{job: bad, delay: 5m}], any_dependency: true}
  - {name: neither, runs_for: 1s, after: [bad, second], any_dependency: true}
expect:
  waiting: {45s: {either: dependency, neither: dependency}, 150s: {later: dependency, latecomer: dependency}}
  starts: {first: 1m, watcher: 1m, rescue: 2m, later: 3m, latecomer: 3m, either: 61s, sooner: 61s}
  state: {second: cancelled, neither: cancelled}
