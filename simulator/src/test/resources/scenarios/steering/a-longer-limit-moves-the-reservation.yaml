nodes: [{name: n, resources: {cpu: 2}}]
jobs:
  - {name: long, runs_for: 25m, time_limit: 10m}
  - {name: wide, at: 1m, runs_for: 1m, resources: {cpu: 2}}
  - {name: filler, at: 2m, runs_for: 15m, time_limit: 15m}
changes:
  - {at: 5m, update: long, set: {time_limit: 30m}}
expect:
  starts: {filler: 5m, wide: 25m}
  state: {long: succeeded}
