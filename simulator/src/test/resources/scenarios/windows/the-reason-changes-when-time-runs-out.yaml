# The two that wait ask for the same, and differ only in their limits.
nodes: [{name: n, resources: {cpu: 1}}]
jobs:
  - {name: hog, time_limit: 90m, runs_for: 90m}
  - {name: hour, at: 1m, time_limit: 1h, runs_for: 1h}
  - {name: brief, at: 2m, time_limit: 10m, runs_for: 10m}
changes: [{at: 0s, window: {nodes: [n], from: 2h, for: 1h}}]
expect:
  waiting: {1h: {hour: resources, brief: resources}, 61m: {hour: window, brief: resources}}
  starts: {brief: 90m, hour: 3h}
