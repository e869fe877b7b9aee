nodes: [{name: n, resources: {cpu: 1}}]
jobs:
  - {name: sweep, count: 5, runs_for: 1m}
  - {name: next, runs_for: 1s, after_any: [sweep]}
changes:
  - {at: 10s, cancel: sweep, tasks: "0,2-3"}
expect:
  attempts: {sweep: {cancelled: 1, succeeded: 2}}
  state: {sweep: cancelled}
  starts: {next: 130s}
