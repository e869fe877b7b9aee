# Only the gang's room is enough for it.
apiVersion: v1
kind: Pod
metadata:
  name: owner
  labels: {candor.dev/queue: owners}
spec:
  schedulerName: candor
  restartPolicy: Never
  containers:
    - {name: main, image: "busybox:1", command: [sleep, 1h], resources: {limits: {cpu: 5}}}
