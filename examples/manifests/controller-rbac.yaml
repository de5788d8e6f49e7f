# What examples/controller.rs needs. Bind it with a RoleBinding for one namespace, or with a
# ClusterRoleBinding for all. An Infrastructure is in no namespace, so only the latter lets it be read.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: machine-api-rs-controller
rules:
- apiGroups: [machine.openshift.io, infrastructure.cluster.x-k8s.io]
  resources: [machines, openstackmachines, openstackservergroups]
  verbs: [list, watch, patch]
- apiGroups: [machine.openshift.io, infrastructure.cluster.x-k8s.io]
  resources: [machines/status, openstackmachines/status, openstackservergroups/status]
  verbs: [patch]
- apiGroups: [cluster.x-k8s.io]
  resources: [clusters, machines]
  verbs: [get]
- apiGroups: [config.openshift.io]
  resources: [infrastructures]
  verbs: [get]
- apiGroups: [""]
  resources: [secrets]
  verbs: [get]
- apiGroups: [events.k8s.io]
  resources: [events]
  verbs: [create]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [get, create, patch]
