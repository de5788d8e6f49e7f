# One valid object for each provider spec that stays `Other`, and for each kind beside the machines.
# A document without `metadata` is a provider spec.
apiVersion: machine.openshift.io/v1beta1
kind: AzureMachineProviderSpec
vnet: mill
subnet: workers
zone: "1"
image: {publisher: redhat, offer: rhcos, sku: worker, version: "4"}
osDisk: {osType: Linux, diskSizeGB: 128, managedDisk: {storageAccountType: Premium_LRS}}
dataDisks: [{nameSuffix: data, diskSizeGB: 8, lun: 1, deletionPolicy: Delete}]
spotVMOptions: {maxPrice: 0.5}
securityProfile:
  settings: {securityType: TrustedLaunch, trustedLaunch: {uefiSettings: {secureBoot: Enabled}}}
diagnostics: {boot: {storageAccountType: AzureManaged}}
capacityReservationGroupID: /subscriptions/1/resourceGroups/a/providers/b/capacityReservationGroups/c
sshPublicKey: c3NoLXJzYQ==
tags: {team: mill}
---
apiVersion: baremetal.cluster.k8s.io/v1alpha1
kind: BareMetalMachineProviderSpec
image: {url: "http://192.0.2.1/rhcos", checksum: "http://192.0.2.1/rhcos.md5sum"}
hostSelector: {matchLabels: {rack: a}, matchExpressions: [{key: disks, operator: gt, values: ["2"]}]}
userData: {name: worker-user-data}
---
apiVersion: machine.openshift.io/v1beta1
kind: GCPMachineProviderSpec
region: europe-west1
zone: europe-west1-b
machineType: n1-standard-8
onHostMaintenance: Terminate
gpus: [{type: nvidia-tesla-t4, count: 1}]
disks: [{boot: true, image: rhcos, sizeGb: 128, labels: {team: mill}}]
gcpMetadata: [{key: a, value: b}]
networkInterfaces: [{network: mill, subnetwork: workers}]
serviceAccounts: [{email: worker@mill.example, scopes: [all]}]
---
apiVersion: machine.openshift.io/v1
kind: NutanixMachineProviderConfig
cluster: {type: name, name: east}
image: {type: name, name: rhcos}
subnets: [{type: name, name: nodes}]
vcpuSockets: 4
vcpusPerSocket: 1
memorySize: 16384Mi
systemDiskSize: 128849018880
dataDisks: [{diskSize: 2.5Gi}]
categories: [{key: team, value: mill}]
---
apiVersion: machine.openshift.io/v1
kind: PowerVSMachineProviderConfig
serviceInstance: {type: Name, name: mill}
image: {type: ID, id: rhcos}
network: {type: RegEx, regex: "^DHCP[0-9a-z]{32}$"}
keyPairName: mill
processors: "0.5"
loadBalancers: [{name: api, type: Application}]
---
apiVersion: machine.openshift.io/v1beta1
kind: VSphereMachineProviderSpec
template: rhcos
numCPUs: 4
memoryMiB: 16384
diskGiB: 120
network: {devices: [{networkName: nodes, ipAddrs: [192.0.2.10/24], gateway: 192.0.2.1}]}
workspace: {server: vcenter.example.com, datacenter: dc, folder: /dc/vm/mill}
dataDisks: [{name: data, sizeGiB: 10}]
---
apiVersion: machine.openshift.io/v1
kind: ControlPlaneMachineSet
metadata: {name: cluster}
spec:
  replicas: 3
  selector: {matchLabels: {machine.openshift.io/cluster-api-cluster: mill}}
  template:
    machineType: machines_v1beta1_machine_openshift_io
    machines_v1beta1_machine_openshift_io:
      metadata:
        labels:
          machine.openshift.io/cluster-api-cluster: mill
          machine.openshift.io/cluster-api-machine-role: master
          machine.openshift.io/cluster-api-machine-type: master
      failureDomains: {platform: Azure, azure: [{zone: "1", subnet: a}, {zone: "2", subnet: b}]}
      spec:
        providerSpec:
          value:
            kind: AzureMachineProviderSpec
            vnet: mill
            internalLoadBalancer: api
            osDisk: {diskSizeGB: 128}
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineHealthCheck
metadata: {name: workers}
spec:
  selector: {matchLabels: {pool: a}}
  unhealthyConditions: [{type: Ready, status: Unknown, timeout: 5m}]
  maxUnhealthy: 40%
  nodeStartupTimeout: 10m
---
apiVersion: autoscaling.openshift.io/v1beta1
kind: MachineAutoscaler
metadata: {name: workers}
spec:
  minReplicas: 1
  maxReplicas: 4
  scaleTargetRef: {apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, name: workers}
---
apiVersion: autoscaling.openshift.io/v1
kind: ClusterAutoscaler
metadata: {name: default}
spec:
  resourceLimits: {maxNodesTotal: 24, cores: {min: 8, max: 128}, gpus: [{type: t4, min: 0, max: 4}]}
  scaleDown: {enabled: true, unneededTime: 5m, utilizationThreshold: "0.4"}
---
apiVersion: config.openshift.io/v1
kind: Infrastructure
metadata: {name: cluster}
spec:
  platformSpec:
    type: VSphere
    vsphere:
      vcenters: [{server: vcenter.example.com, datacenters: [dc]}]
      failureDomains:
      - name: east
        region: eu
        zone: a
        server: vcenter.example.com
        topology:
          {datacenter: dc, computeCluster: /dc/host/a, datastore: /dc/datastore/a, networks: [nodes]}
