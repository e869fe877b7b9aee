# The highest that a class may be, short of the system's own, for which GKE asks a quota.
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata:
  name: candor-server
value: 1000000000
description: For Candor's server, without which the pods that it schedules do not start.
---
# One server, with its store on a volume. It listens on the pod's loopback, for kubectl port-forward.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: candor
  namespace: candor
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: candor
  template:
    metadata:
      labels:
        app.kubernetes.io/name: candor
    spec:
      serviceAccountName: candor
      priorityClassName: candor-server
      # They would set CANDOR_ variables for a service named candor.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 7420
        fsGroup: 7420
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: server
          # Build it from deploy/Dockerfile, and push it where the nodes can pull it.
          image: candor
          args: [server, --in-cluster, --task-namespace, candor-tasks]
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/candor}
            - {name: scratch, mountPath: /tmp}
      volumes:
        - {name: scratch, emptyDir: {}}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
