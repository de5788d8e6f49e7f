# A worker in an existing VPC. The names are those of testing/labs/ibmcloud-lab.
apiVersion: machine.openshift.io/v1beta1
kind: Machine
metadata:
  name: mill-x7k2p-worker-0
  namespace: openshift-machine-api
  labels:
    machine.openshift.io/cluster-api-cluster: mill-x7k2p
spec:
  providerSpec:
    value:
      apiVersion: ibmcloudproviderconfig.openshift.io/v1beta1
      kind: IBMCloudMachineProviderSpec
      region: eu-de
      zone: eu-de-1
      profile: bx2-4x16
      image: rhcos
      resourceGroup: team
      networkResourceGroup: network
      vpc: shared
      primaryNetworkInterface:
        subnet: workers-1
        securityGroups: [nodes]
      bootVolume:
        sizeGiB: 120
      userDataSecret:
        name: worker-user-data
      credentialsSecret:
        name: ibmcloud-credentials
