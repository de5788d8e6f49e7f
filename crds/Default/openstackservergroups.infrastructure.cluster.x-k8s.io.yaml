apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    clusterctl.cluster.x-k8s.io: ""
    clusterctl.cluster.x-k8s.io/move: ""
  name: openstackservergroups.infrastructure.cluster.x-k8s.io
spec:
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: OpenStackServerGroup
    listKind: OpenStackServerGroupList
    plural: openstackservergroups
    singular: openstackservergroup
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".metadata.labels['cluster\\.x-k8s\\.io/cluster-name']"
      name: Cluster
      type: string
    - jsonPath: ".spec.policy"
      name: Policy
      type: string
    - jsonPath: ".status.ready"
      name: Ready
      type: boolean
    - jsonPath: ".status.id"
      name: ID
      priority: 1
      type: string
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: "Describes a group of servers that Nova keeps on the same host or on different hosts. A machine joins the group with `serverGroupRef`."
        properties:
          apiVersion:
            description: "`infrastructure.cluster.x-k8s.io/v1beta1`."
            type: string
          kind:
            description: "`OpenStackServerGroup`."
            type: string
          metadata:
            type: object
          spec:
            description: The desired state of the group.
            properties:
              identityRef:
                description: "The credentials to use; the controller's own when unset. They must be for the members' project."
                properties:
                  cloudName:
                    description: "The entry of the credentials' `clouds.yaml` to use."
                    minLength: 1
                    type: string
                  name:
                    description: The name of the Secret or the identity.
                    minLength: 1
                    type: string
                  region:
                    description: "The region to use; the region of the `clouds.yaml` entry when unset. It cannot change."
                    type: string
                  type:
                    default: Secret
                    description: |-
                      The kind of object that `name` refers to; `Secret` when unset.
                      - Secret: In a Secret in the same namespace, under the key `clouds.yaml`.
                      - ClusterIdentity: In the Secret that an OpenStackClusterIdentity refers to.
                    enum:
                    - Secret
                    - ClusterIdentity
                    type: string
                required:
                - name
                - cloudName
                type: object
                x-kubernetes-validations:
                - message: region cannot change
                  rule: "has(self.region) ? has(oldSelf.region) && self.region == oldSelf.region : !has(oldSelf.region)"
              policy:
                description: |-
                  Where members may run. When no host fits, only a soft policy still boots the server.
                  - affinity: All members run on one host.
                  - anti-affinity: Each member runs on a different host.
                  - soft-affinity: Members run on one host, as long as it has room.
                  - soft-anti-affinity: Members run on different hosts, as long as there are enough.
                enum:
                - affinity
                - anti-affinity
                - soft-affinity
                - soft-anti-affinity
                type: string
                x-kubernetes-validations:
                - message: cannot change once it is set
                  rule: self == oldSelf
              rules:
                description: Details of the policy.
                properties:
                  maxServerPerHost:
                    description: "The most members on one host; one when unset. Needs the `anti-affinity` policy."
                    format: int32
                    minimum: 1.0
                    type: integer
                type: object
            required:
            - policy
            type: object
            x-kubernetes-validations:
            - message: rules.maxServerPerHost needs the policy anti-affinity
              rule: "self.policy == 'anti-affinity' || !self.?rules.maxServerPerHost.hasValue()"
            - message: rules cannot change
              rule: "self.?rules.maxServerPerHost.orValue(0) == oldSelf.?rules.maxServerPerHost.orValue(0)"
          status:
            description: The state that the controller last observed.
            properties:
              conditions:
                description: "The group's conditions."
                items:
                  properties:
                    lastTransitionTime:
                      description: "When `status` last changed."
                      format: date-time
                      type: string
                    message:
                      description: "A human-readable message about the condition's status."
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: "The `metadata.generation` that the condition is based on."
                      format: int64
                      minimum: 0.0
                      type: integer
                    reason:
                      description: "The reason for the condition's status, as one machine-readable word."
                      maxLength: 1024
                      minLength: 1
                      pattern: "^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$"
                      type: string
                    status:
                      description: |-
                        Whether the condition holds.
                        - True: The condition holds.
                        - False: The condition does not hold.
                        - Unknown: The controller cannot tell.
                      pattern: "^(True|False|Unknown)$"
                      type: string
                    type:
                      description: "The type of the condition, such as `Ready`."
                      maxLength: 316
                      minLength: 1
                      pattern: "^([a-z0-9]([a-z0-9-]*[a-z0-9])?(\\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$"
                      type: string
                  required:
                  - type
                  - status
                  - lastTransitionTime
                  - reason
                  - message
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              id:
                description: "The group's ID in Nova."
                type: string
              ready:
                description: Whether machines can join the group.
                type: boolean
            type: object
        required:
        - spec
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: ".metadata.labels['cluster\\.x-k8s\\.io/cluster-name']"
      name: Cluster
      type: string
    - jsonPath: ".spec.policy"
      name: Policy
      type: string
    - jsonPath: ".status.ready"
      name: Ready
      type: boolean
    - jsonPath: ".status.id"
      name: ID
      priority: 1
      type: string
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: "Describes a group of servers that Nova keeps on the same host or on different hosts. A machine joins the group with `serverGroupRef`."
        properties:
          apiVersion:
            description: "`infrastructure.cluster.x-k8s.io/v1beta2`."
            type: string
          kind:
            description: "`OpenStackServerGroup`."
            type: string
          metadata:
            type: object
          spec:
            description: The desired state of the group.
            properties:
              identityRef:
                description: "The credentials to use; the controller's own when unset. They must be for the members' project."
                properties:
                  cloudName:
                    description: "The entry of the credentials' `clouds.yaml` to use."
                    minLength: 1
                    type: string
                  name:
                    description: The name of the Secret or the identity.
                    minLength: 1
                    type: string
                  region:
                    description: "The region to use; the region of the `clouds.yaml` entry when unset. It cannot change."
                    type: string
                  type:
                    default: Secret
                    description: |-
                      The kind of object that `name` refers to; `Secret` when unset.
                      - Secret: In a Secret in the same namespace, under the key `clouds.yaml`.
                      - ClusterIdentity: In the Secret that an OpenStackClusterIdentity refers to.
                    enum:
                    - Secret
                    - ClusterIdentity
                    type: string
                required:
                - name
                - cloudName
                type: object
                x-kubernetes-validations:
                - message: region cannot change
                  rule: "has(self.region) ? has(oldSelf.region) && self.region == oldSelf.region : !has(oldSelf.region)"
              policy:
                description: |-
                  Where members may run. When no host fits, only a soft policy still boots the server.
                  - affinity: All members run on one host.
                  - anti-affinity: Each member runs on a different host.
                  - soft-affinity: Members run on one host, as long as it has room.
                  - soft-anti-affinity: Members run on different hosts, as long as there are enough.
                enum:
                - affinity
                - anti-affinity
                - soft-affinity
                - soft-anti-affinity
                type: string
                x-kubernetes-validations:
                - message: cannot change once it is set
                  rule: self == oldSelf
              rules:
                description: Details of the policy.
                properties:
                  maxServerPerHost:
                    description: "The most members on one host; one when unset. Needs the `anti-affinity` policy."
                    format: int32
                    minimum: 1.0
                    type: integer
                type: object
            required:
            - policy
            type: object
            x-kubernetes-validations:
            - message: rules.maxServerPerHost needs the policy anti-affinity
              rule: "self.policy == 'anti-affinity' || !self.?rules.maxServerPerHost.hasValue()"
            - message: rules cannot change
              rule: "self.?rules.maxServerPerHost.orValue(0) == oldSelf.?rules.maxServerPerHost.orValue(0)"
          status:
            description: The state that the controller last observed.
            properties:
              conditions:
                description: "The group's conditions."
                items:
                  properties:
                    lastTransitionTime:
                      description: "When `status` last changed."
                      format: date-time
                      type: string
                    message:
                      description: "A human-readable message about the condition's status."
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: "The `metadata.generation` that the condition is based on."
                      format: int64
                      minimum: 0.0
                      type: integer
                    reason:
                      description: "The reason for the condition's status, as one machine-readable word."
                      maxLength: 1024
                      minLength: 1
                      pattern: "^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$"
                      type: string
                    status:
                      description: |-
                        Whether the condition holds.
                        - True: The condition holds.
                        - False: The condition does not hold.
                        - Unknown: The controller cannot tell.
                      pattern: "^(True|False|Unknown)$"
                      type: string
                    type:
                      description: "The type of the condition, such as `Ready`."
                      maxLength: 316
                      minLength: 1
                      pattern: "^([a-z0-9]([a-z0-9-]*[a-z0-9])?(\\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$"
                      type: string
                  required:
                  - type
                  - status
                  - lastTransitionTime
                  - reason
                  - message
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              id:
                description: "The group's ID in Nova."
                type: string
              ready:
                description: Whether machines can join the group.
                type: boolean
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
