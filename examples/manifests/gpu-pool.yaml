# An object of the kind that the example own_crd defines.
apiVersion: example.com/v1
kind: GpuPool
metadata:
  name: training
  namespace: openshift-machine-api
spec:
  zones: [us-east-2a, us-east-2b, us-east-2c]
  machinesPerZone: 2
  aws:
    instanceType: p4d.24xlarge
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
            values: [forge-5m8dz-node, forge-5m8dz-lb, forge-5m8dz-efa]
    iamInstanceProfile:
      id: forge-5m8dz-worker-profile
