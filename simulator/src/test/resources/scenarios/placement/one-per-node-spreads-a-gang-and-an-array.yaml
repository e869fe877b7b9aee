nodes: [{name: a, resources: {cpu: 8}}, {name: b, resources: {cpu: 8}}]
jobs:
  - {name: pair, runs_for: 1m, gang: true, count: 2, one_per_node: true}
  - {name: uneven, runs_for: 1m, gang: true, one_per_node: true, groups: {x: {resources: {cpu: 2}}, y: {count: 2}}}
  - {name: array, runs_for: 1m, count: 3, one_per_node: true}
  - {name: next, runs_for: 1s, after: [array]}
until: 5m
expect:
  waiting: {5s: {uneven: no_matching_node, array: constraints}}
  starts: {pair: 0s, array: 0s, next: 2m}
