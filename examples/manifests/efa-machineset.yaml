# Two workers for MPI or model training, each with an Elastic Fabric Adapter.
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: forge-5m8dz-efa-us-east-2a
  namespace: openshift-machine-api
  labels:
    machine.openshift.io/cluster-api-cluster: forge-5m8dz
spec:
  replicas: 2
  selector:
    matchLabels: &members
      machine.openshift.io/cluster-api-cluster: forge-5m8dz
      machine.openshift.io/cluster-api-machineset: forge-5m8dz-efa-us-east-2a
  template:
    metadata:
      labels:
        <<: *members
        machine.openshift.io/cluster-api-machine-role: worker
        machine.openshift.io/cluster-api-machine-type: worker
    spec:
      providerSpec:
        value:
          apiVersion: machine.openshift.io/v1beta1
          kind: AWSMachineProviderConfig
          instanceType: c5n.18xlarge
          networkInterfaceType: EFA
          ami:
            id: ami-07c1e5a9d3b2f4860
          placement:
            region: us-east-2
            availabilityZone: us-east-2a
          subnet:
            filters:
              - name: tag:Name
                values: [forge-5m8dz-subnet-private-us-east-2a]
          securityGroups:
            - filters:
                - name: tag:Name
                  values: [forge-5m8dz-node]
            # LoadBalancer Services need exactly one group with the cluster's tag, and this is it.
            - filters:
                - name: tag:Name
                  values: [forge-5m8dz-lb]
            # EFA needs a group that allows all traffic to and from itself.
            - filters:
                - name: tag:Name
                  values: [forge-5m8dz-efa]
          blockDevices:
            - ebs:
                volumeType: gp3
                volumeSize: 200
                encrypted: true
          metadataServiceOptions:
            authentication: Required
          iamInstanceProfile:
            id: forge-5m8dz-worker-profile
          userDataSecret:
            name: worker-user-data
          credentialsSecret:
            name: aws-cloud-credentials
