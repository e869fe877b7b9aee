# Where the server runs.
apiVersion: v1
kind: Namespace
metadata:
  name: candor
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
# Where tasks run that are submitted with an image. The server may make pods nowhere else.
apiVersion: v1
kind: Namespace
metadata:
  name: candor-tasks
  labels:
    pod-security.kubernetes.io/enforce: baseline
