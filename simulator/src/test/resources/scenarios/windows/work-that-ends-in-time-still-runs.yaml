nodes: [{name: n, resources: {cpu: 4}}]
jobs:
  - {name: long, at: 1m, time_limit: 22h, runs_for: 1h}
  - {name: unlimited, at: 1m, runs_for: 1h}
  - {name: short, at: 2m, time_limit: 1m, runs_for: 1m}
  - {name: just, at: 20h, time_limit: 1h, runs_for: 1h}
changes: [{at: 0s, window: {nodes: [n], from: 21h, for: 4h}}]
expect:
  waiting: {10m: {long: window, unlimited: window}}
  starts: {short: 2m, just: 20h, long: 25h, unlimited: 25h}
  attempts: {just: {succeeded: 1}}
