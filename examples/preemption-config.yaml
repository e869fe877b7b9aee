# The configuration for preemption.yaml.

preemption:
  rules: [guarantee]
  after: 1s  # The default of 30s suits a real cluster better than a demonstration.

queues:
  owners:
    guarantee: {cpu: 2}
  guests: {}
