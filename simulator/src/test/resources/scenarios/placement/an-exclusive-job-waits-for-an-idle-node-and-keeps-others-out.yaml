nodes: [{name: a, resources: {cpu: 8}}, {name: b, resources: {cpu: 8}}]
jobs:
  - {name: small, runs_for: 1m, time_limit: 1m, only_nodes: [a]}
  - {name: alone, at: 1s, runs_for: 1m, time_limit: 1m, exclusive: true, avoid_nodes: [b]}
  - {name: late, at: 70s, runs_for: 1m, only_nodes: [a]}
  - {name: elsewhere, at: 70s, runs_for: 1m}
  - {name: nowhere, runs_for: 1m, avoid_nodes: [a, b]}
until: 5m
expect:
  waiting: {80s: {late: resources, nowhere: no_matching_node}}
  starts: {alone: 1m, elsewhere: 70s, late: 2m}
