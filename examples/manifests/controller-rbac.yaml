# What examples/controller.rs needs: the first role, and one more for each part that is turned on.
#
# Bind the first with a RoleBinding for one namespace, or with a ClusterRoleBinding for all. An
# Infrastructure is in no namespace, so only the latter lets it be read.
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
---
# MachineSetReconciler (--sets). Bind it as the first, and bind machine-api-rs-read-nodes too.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: machine-api-rs-sets
rules:
- apiGroups: [machine.openshift.io]
  resources: [machinesets]
  verbs: [get, list, watch, patch]
- apiGroups: [machine.openshift.io]
  resources: [machinesets/status]
  verbs: [patch]
- apiGroups: [machine.openshift.io]
  resources: [machinesets/finalizers]
  verbs: [update]
- apiGroups: [machine.openshift.io]
  resources: [machines]
  verbs: [list, watch, create, patch, delete]
- apiGroups: [""]
  resources: [secrets]
  verbs: [get]
- apiGroups: [events.k8s.io]
  resources: [events]
  verbs: [create]
---
# For counting ready replicas. It needs a ClusterRoleBinding.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: machine-api-rs-read-nodes
rules:
- apiGroups: [""]
  resources: [nodes]
  verbs: [list, watch]
---
# NodeLinker (--link-nodes), beside the first role. It needs a ClusterRoleBinding.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: machine-api-rs-link-nodes
rules:
- apiGroups: [""]
  resources: [nodes]
  verbs: [get, list, watch, patch]
---
# Reconciler::with_drain (--drain). It needs a ClusterRoleBinding.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: machine-api-rs-drain
rules:
- apiGroups: [""]
  resources: [nodes]
  verbs: [get, list, watch, patch, delete]
- apiGroups: [""]
  resources: [pods]
  verbs: [list]
- apiGroups: [""]
  resources: [pods/eviction]
  verbs: [create]
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [list]
---
# Reconciler::with_secret_watch (--watch-secrets). Bind it as the first.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: machine-api-rs-watch-secrets
rules:
- apiGroups: [""]
  resources: [secrets]
  verbs: [list, watch]
