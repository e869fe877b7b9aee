nodes: [{name: a, resources: {cpu: 4}}, {name: b, resources: {cpu: 4}}]
jobs:
  - {name: hog, only_nodes: [a], resources: {cpu: 2}, time_limit: 1h, runs_for: 1h}
  - {name: wide, at: 1m, resources: {cpu: 4}, time_limit: 5h, runs_for: 5h}
  - {name: narrow, at: 2m, resources: {cpu: 2}, time_limit: 5h, runs_for: 5h}
changes: [{at: 0s, window: {nodes: [b], from: 2h, for: 1d}}]
expect:
  waiting: {10m: {wide: window, narrow: reserved}}
  starts: {wide: 1h, narrow: 6h}
