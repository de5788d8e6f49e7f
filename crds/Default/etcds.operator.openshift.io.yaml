apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: etcds.operator.openshift.io
spec:
  group: operator.openshift.io
  names:
    kind: Etcd
    listKind: EtcdList
    plural: etcds
    singular: etcd
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: "Holds the etcd operator's settings and state. A cluster has one, named `cluster`."
        properties:
          apiVersion:
            description: "`operator.openshift.io/v1`."
            type: string
          kind:
            description: "`Etcd`."
            type: string
          metadata:
            type: object
          spec:
            description: "The operator's settings."
            properties:
              managedEtcdKind:
                description: |-
                  Who should run etcd; `Cluster` when unset. `External` takes effect only with the `DualReplica` topology. Upstream does not have this field.
                  - Cluster: The etcd operator.
                  - External: Something outside the cluster's API, such as Pacemaker.
                enum:
                - Cluster
                - External
                type: string
            type: object
            x-kubernetes-preserve-unknown-fields: true
          status:
            description: "The operator's state."
            properties:
              conditions:
                description: "The operator's conditions."
                items:
                  properties:
                    lastTransitionTime:
                      description: "When `status` last changed."
                      format: date-time
                      type: string
                    message:
                      description: "A human-readable message about the condition's status."
                      type: string
                    reason:
                      description: "The reason for the condition's status, as one machine-readable word."
                      type: string
                    status:
                      description: |-
                        Whether the condition holds.
                        - True: The condition holds.
                        - False: The condition does not hold.
                        - Unknown: The controller cannot tell.
                      type: string
                    type:
                      description: The type of the condition.
                      type: string
                  required:
                  - type
                  - status
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
            type: object
            x-kubernetes-preserve-unknown-fields: true
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
