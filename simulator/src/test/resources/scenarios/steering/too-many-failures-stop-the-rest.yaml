nodes: [{name: n, resources: {cpu: 1}}]
jobs:
  - {name: sweep, count: 100, runs_for: 1s, exit_code: 1, retries: 1, retry_delay: 0s, max_failures: 3}
  - {name: next, at: 1s, runs_for: 1s, after_any: [sweep]}
expect:
  attempts: {sweep: {failed: 6}}
  state: {sweep: failed}
  starts: {next: 6s}
