# A day on a small GPU cluster, played in a second:
#
#   ./candor simulate examples/scenario.yaml
#
# The lab is away in the morning, so a sweep borrows its GPUs. The lab takes them back at 3h.
config:
  queues:
    lab: {guarantee: {gpu: 8}}
    guests: {user_max: {gpu: 12}}
nodes:
  - {name: gpu, count: 3, resources: {cpu: 32, memory: 256Gi, gpu: 4}}
jobs:
  - name: sweep
    user: guest
    queue: guests
    count: 24
    resources: {cpu: 4, memory: 16Gi, gpu: 1}
    runs_for: 4h
    time_limit: 5h
    checkpoint_every: 50m
  - name: train
    at: 3h
    user: researcher
    queue: lab
    gang: true
    count: 2
    resources: {cpu: 16, memory: 128Gi, gpu: 4}
    runs_for: 6h
    time_limit: 8h
  - {name: evaluate, at: 3h, user: researcher, queue: lab, after: [train], resources: {gpu: 0.5}, runs_for: 20m}
