nodes: [{name: n, resources: {cpu: 16}}]
jobs:
  - {name: good, runs_for: 1m, not_before: 10s}
  - {name: bad, runs_for: 2m, exit_code: 1}
  - {name: watcher, runs_for: 1s, after_start: [good]}
  - {name: tidy, runs_for: 1s, after_any: [good, bad]}
  - {name: rescue, runs_for: 1s, after_failure: [bad]}
  - {name: needless, runs_for: 1s, after_failure: [good]}
  - {name: next, runs_for: 1s, after: [bad]}
  - {name: last, runs_for: 1s, after_any: [next]}
expect:
  waiting: {5s: {good: not_yet, watcher: dependency, tidy: dependency}}
  starts: {good: 10s, watcher: 10s, tidy: 2m, rescue: 2m, last: 2m}
  state: {needless: cancelled, next: cancelled, rescue: succeeded}
