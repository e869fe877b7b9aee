# A guest borrows an idle machine, and gives it back to the queue that is guaranteed it.
#
#   ./candor run --local --config examples/preemption-config.yaml --resources cpu=2 \
#     examples/preemption.yaml
#
# The guest traps SIGTERM and exits 0, yet its attempt is recorded as preempted, not succeeded.
# It gets a receipt, and runs again though it has no retries.

jobs:
  # Gives the guest a head start. It asks for no cpu, so the guest can take both cores.
  - name: timer
    queue: guests
    resources: {cpu: 0, memory: 64Mi}
    command: [sleep, 1]

  - name: guest
    queue: guests
    resources: {cpu: 2}
    command: |
      if [ "$CANDOR_ATTEMPT" -gt 1 ]; then
        echo "back again; finishing"
        exit 0
      fi
      trap 'echo "got SIGTERM; exiting with 0"; exit 0' TERM
      echo "borrowing both cores"
      sleep 60 &
      wait

  - name: owner
    queue: owners
    after: [timer]
    resources: {cpu: 2}
    command: echo "running on the guaranteed cores"; sleep 0.5
