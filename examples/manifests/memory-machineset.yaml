# A set for examples/memory_controller.rs. Its provider spec is of no real platform, and names no
# Secret.
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: demo
spec:
  replicas: 0
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-machineset: demo
  template:
    metadata:
      labels:
        machine.openshift.io/cluster-api-cluster: memory
        machine.openshift.io/cluster-api-machineset: demo
    spec:
      metadata:
        labels:
          example.com/pool: demo
      taints:
      - key: example.com/pool
        value: demo
        effect: NoSchedule
      providerSpec:
        value:
          apiVersion: example.com/v1
          kind: MemoryConfig
