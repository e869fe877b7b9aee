nodes: [{name: n, count: 2, resources: {cpu: 4}}]
jobs: [{name: ring, gang: true, count: 2, resources: {cpu: 4}, runs_for: 2h}]
changes: [{at: 10m, window: {nodes: [n-1], from: 1h, for: 30m}}]
expect:
  waiting: {70m: {ring: window}}
  running: {59m: {ring: 2}, 89m: {ring: 0}, 90m: {ring: 2}}
  attempts: {ring: {drained: 1, gang_member_failed: 1, succeeded: 2}}
  state: {ring: succeeded}
