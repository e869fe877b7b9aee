nodes: [{name: n, resources: {cpu: 8}}]
jobs:
  - {name: sweep, count: 12, runs_for: 1m, max_parallel: 2}
changes:
  - {at: 10s, update: sweep, set: {max_parallel: 4}}
  - {at: 20s, update: sweep, set: {max_parallel: 1}}
expect:
  running: {11s: {sweep: 4}, 21s: {sweep: 4}, 61s: {sweep: 2}, 71s: {sweep: 1}}
  attempts: {sweep: {succeeded: 12}}
