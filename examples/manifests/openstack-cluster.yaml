# A control plane on separate hosts, and an SR-IOV worker. The names are those of testing/labs/openstack-lab.
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: OpenStackServerGroup
metadata:
  name: control-plane
  labels:
    cluster.x-k8s.io/cluster-name: demo
spec:
  policy: anti-affinity
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: OpenStackMachine
metadata:
  name: control-0
  labels:
    cluster.x-k8s.io/cluster-name: demo
spec:
  flavor: {filter: {name: m1.small}}
  image: {filter: {name: rhcos}}
  serverGroupRef: {name: control-plane}
  rootVolume: {sizeGiB: 25}
  ports:
  - network: {filter: {name: machines}}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: OpenStackMachine
metadata:
  name: radio-0
  labels:
    cluster.x-k8s.io/cluster-name: demo
spec:
  flavor: {filter: {name: m1.small}}
  image: {filter: {name: rhcos}}
  securityGroups:
  - filter: {name: machines}
  tags: [radio]
  ports:
  - network: {filter: {name: machines}}
    trunk: true
  - network: {filter: {name: machines}}
    nameSuffix: radio
    vnicType: direct
    enablePortSecurity: false
    profile: {ovsHWOffload: true}
