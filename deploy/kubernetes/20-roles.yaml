# All that the server may do. Its tests run under exactly these roles.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: candor
  namespace: candor
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: candor
rules:
  # What decides where a pod may go.
  - apiGroups: [""]
    resources: [nodes, pods, namespaces, persistentvolumes, persistentvolumeclaims]
    verbs: [list, watch]
  - apiGroups: [storage.k8s.io]
    resources: [csinodes, storageclasses]
    verbs: [list, watch]
  - apiGroups: [resource.k8s.io]
    resources: [deviceclasses, resourceslices, resourceclaims]
    verbs: [list, watch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [list, watch]
  - apiGroups: [scheduling.x-k8s.io]
    resources: [podgroups]
    verbs: [list, watch]
  # Placing and stopping. It cannot delete a pod, so it cannot get around a disruption budget.
  - apiGroups: [""]
    resources: [pods/binding, pods/eviction]
    verbs: [create]
  # Volumes and devices for a pod that has been given its node.
  - apiGroups: [""]
    resources: [persistentvolumes, persistentvolumeclaims]
    verbs: [patch]
  - apiGroups: [resource.k8s.io]
    resources: [resourceclaims, resourceclaims/status]
    verbs: [patch]
  # Reasons and receipts.
  - apiGroups: [""]
    resources: [pods/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: candor
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: candor}
subjects:
  - {kind: ServiceAccount, name: candor, namespace: candor}
---
# Only for tasks that are submitted with an image. Leave it out if nobody submits any.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: candor
  namespace: candor-tasks
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, patch]
  # The names of a gang's members.
  - apiGroups: [""]
    resources: [services]
    verbs: [create]
  # Why a pod does not start.
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
  # Steps and signals.
  - apiGroups: [""]
    resources: [pods/exec, pods/portforward]
    verbs: [get, create]
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: candor
  namespace: candor-tasks
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: candor}
subjects:
  - {kind: ServiceAccount, name: candor, namespace: candor}
