# Beside the server, the last two fill the node.
apiVersion: batch/v1
kind: Job
metadata: {name: indexed}
spec:
  completionMode: Indexed
  completions: 3
  parallelism: 3
  template:
    spec:
      schedulerName: candor
      restartPolicy: Never
      containers:
        - {name: main, image: "busybox:1", command: [echo, $(JOB_COMPLETION_INDEX)]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      schedulerName: candor
      containers:
        - {name: main, image: "busybox:1", command: [httpd, -f], resources: {limits: {cpu: 1}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: ranks}
spec:
  completions: 2
  parallelism: 2
  podReplacementPolicy: Failed
  template:
    metadata:
      labels:
        pod-group.scheduling.sigs.k8s.io/name: ranks
        pod-group.scheduling.sigs.k8s.io/min-available: "2"
    spec:
      schedulerName: candor
      restartPolicy: Never
      # It outlasts SIGTERM until the test has read its receipt.
      terminationGracePeriodSeconds: 120
      containers:
        - name: main
          image: busybox:1
          command: [sh, -c, "until [ -e /read ]; do sleep 1; done; exit 1"]
          resources: {limits: {cpu: 2500m}}
