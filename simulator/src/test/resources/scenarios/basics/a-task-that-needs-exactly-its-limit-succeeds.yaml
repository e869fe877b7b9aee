# A task that ignores SIGTERM keeps its room for the grace period, and is still timed_out.
nodes: [{name: n, resources: {cpu: 1}}]
jobs:
  - {name: exact, runs_for: 1m, time_limit: 1m}
  - {name: stubborn, runs_for: 70s, time_limit: 1m, stops_after: 1h, grace: 5s}
  - {name: last, runs_for: 1s}
expect:
  attempts: {exact: {succeeded: 1}, stubborn: {timed_out: 1}}
  starts: {last: 125s}
