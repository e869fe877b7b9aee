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
---
# Gives the members of a submitted gang the names in CANDOR_PEERS.
apiVersion: v1
kind: Service
metadata:
  name: candor-tasks
  namespace: candor-tasks
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/managed-by: candor
