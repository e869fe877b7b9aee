# By the time that the hog has gone, wide would run into the window.
nodes: [{name: n, resources: {cpu: 4}}]
jobs:
  - {name: hog, resources: {cpu: 2}, time_limit: 1h, runs_for: 1h}
  - {name: wide, at: 1m, resources: {cpu: 4}, time_limit: 90m, runs_for: 90m}
  - {name: filler, at: 2m, resources: {cpu: 2}, time_limit: 100m, runs_for: 100m}
changes: [{at: 0s, window: {nodes: [n], from: 2h, for: 1h}}]
expect:
  starts: {filler: 2m, wide: 3h}
