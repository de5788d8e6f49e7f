apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: machineautoscalers.autoscaling.openshift.io
spec:
  group: autoscaling.openshift.io
  names:
    kind: MachineAutoscaler
    listKind: MachineAutoscalerList
    plural: machineautoscalers
    shortNames:
    - ma
    singular: machineautoscaler
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.scaleTargetRef.kind"
      name: Ref Kind
      type: string
    - jsonPath: ".spec.scaleTargetRef.name"
      name: Ref Name
      type: string
    - jsonPath: ".spec.minReplicas"
      name: Min
      type: integer
    - jsonPath: ".spec.maxReplicas"
      name: Max
      type: integer
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: "Lets the cluster autoscaler resize one MachineSet, between two bounds."
        properties:
          apiVersion:
            description: "`autoscaling.openshift.io/v1beta1`."
            type: string
          kind:
            description: "`MachineAutoscaler`."
            type: string
          metadata:
            type: object
          spec:
            description: "The set to resize, and its bounds."
            properties:
              maxReplicas:
                description: "The most machines that the autoscaler gives the set. It cannot be below `minReplicas`."
                format: int32
                minimum: 1.0
                type: integer
              minReplicas:
                description: The fewest machines that the autoscaler leaves in the set.
                format: int32
                minimum: 0.0
                type: integer
              scaleTargetRef:
                description: The MachineSet to resize.
                properties:
                  apiVersion:
                    description: "The object's `apiVersion`, which is `machine.openshift.io/v1beta1`. When it is unset, the operator does not find the object."
                    type: string
                  kind:
                    description: "The object's `kind`, which is `MachineSet`."
                    minLength: 1
                    type: string
                  name:
                    description: "The object's name."
                    minLength: 1
                    type: string
                required:
                - kind
                - name
                type: object
            required:
            - minReplicas
            - maxReplicas
            - scaleTargetRef
            type: object
          status:
            description: The state that the operator last observed.
            properties:
              lastTargetRef:
                description: "The object that the operator last gave the bounds to; unset until it has found one."
                properties:
                  apiVersion:
                    description: "The object's `apiVersion`, which is `machine.openshift.io/v1beta1`. When it is unset, the operator does not find the object."
                    type: string
                  kind:
                    description: "The object's `kind`, which is `MachineSet`."
                    minLength: 1
                    type: string
                  name:
                    description: "The object's name."
                    minLength: 1
                    type: string
                required:
                - kind
                - name
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
