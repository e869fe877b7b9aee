# A configuration for a cluster that a lab, a production team and guests share.
#
#   ./candor config check examples/cluster.yaml
#   ./candor up --config examples/cluster.yaml

# A node that is silent for this long is down, and its tasks run again elsewhere.
node_timeout: 60s

# A job that has waited this long may take back what its queue is guaranteed.
preemption:
  rules: [guarantee]
  after: 30s

# Sets of nodes, chosen by the labels that agents give: candor agent --label kind=gpu
pools:
  gpu:
    match: {kind: gpu}
    pools:
      h100: {match: {model: h100}}

# Jobs sit in the leaves, named by path: lab.vision. Idle room is always lent.
queues:
  lab:
    weight: 2                      # twice the share of a queue of weight 1
    guarantee: {cpu: 40%}          # of the cluster; amounts work too
    max: {gpu: 32}
    queues:
      vision:
        pool: gpu
        user_max: {gpu: 8}         # for each user
        default_resources: {memory: 8Gi}
      speech:
        order: fifo                # by priority and then age, whoever submits
        quantum: {memory: 15Gi}    # requests round up to a multiple of this

  production:
    guarantee: {cpu: 25%}
    preemptible: false             # its tasks are never stopped for others
    submitters: [ops]

  default:
    max_priority: 0                # users may yield to others, and outrank nobody
    default_time_limit: 1h         # time limits let short jobs fill gaps
    max_time_limit: 1d

# For a job that names no queue, the first rule that matches; else the queue "default".
placement:
  - {users: [ops], queue: production}
  - {labels: {team: speech}, queue: lab.speech}
