# An SR-IOV worker as it was written for Cluster API OpenStack 0.7.
apiVersion: infrastructure.cluster.x-k8s.io/v1alpha6
kind: OpenStackMachineTemplate
metadata:
  name: radio-workers
spec:
  template:
    spec:
      cloudName: edge
      identityRef:
        kind: Secret
        name: edge-clouds
      flavor: nfv.large
      image: node-1.33
      networks:
      - filter:
          name: machines
      ports:
      - network:
          name: radio
        nameSuffix: radio
        vnicType: direct
        disablePortSecurity: true
        profile:
          capabilities: '[''switchdev'']'
          physical_network: physnet2
