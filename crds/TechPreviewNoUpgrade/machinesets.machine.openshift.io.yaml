apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: machinesets.machine.openshift.io
spec:
  group: machine.openshift.io
  names:
    kind: MachineSet
    listKind: MachineSetList
    plural: machinesets
    singular: machineset
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.replicas"
      name: Desired
      type: integer
    - jsonPath: ".status.replicas"
      name: Current
      type: integer
    - jsonPath: ".status.readyReplicas"
      name: Ready
      type: integer
    - jsonPath: ".status.availableReplicas"
      name: Available
      type: integer
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: Keeps a given number of identical machines running.
        properties:
          apiVersion:
            description: "`machine.openshift.io/v1beta1`."
            type: string
          kind:
            description: "`MachineSet`."
            type: string
          metadata:
            type: object
          spec:
            description: The desired state of the set.
            properties:
              authoritativeAPI:
                default: MachineAPI
                description: |-
                  Which API's controllers should manage the set; `MachineAPI` when unset.
                  - MachineAPI: OpenShift's Machine API.
                  - ClusterAPI: Cluster API.
                enum:
                - MachineAPI
                - ClusterAPI
                type: string
              deletePolicy:
                description: |-
                  Which machines go first when the set shrinks; `Random` when unset.
                  - Random: Any machine.
                  - Newest: The most recently created.
                  - Oldest: The longest running.
                enum:
                - Random
                - Newest
                - Oldest
                type: string
              minReadySeconds:
                description: "How many seconds a machine's node must be ready before it counts as available; 0 when unset."
                format: int32
                type: integer
              replicas:
                default: 1
                description: "How many machines to keep; one when unset."
                format: int32
                minimum: 0.0
                type: integer
              selector:
                description: "Which machines belong to the set. It must match the template's labels, and cannot change."
                properties:
                  matchExpressions:
                    description: Additional requirements on labels.
                    items:
                      properties:
                        key:
                          description: "The label's key."
                          type: string
                        operator:
                          description: |-
                            How the label is tested.
                            - In: The label has one of the values.
                            - NotIn: The label is absent, or has none of the values.
                            - Exists: The label is there.
                            - DoesNotExist: The label is absent.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: "At least one value for `In` and `NotIn`, and none for the other operators."
                          items:
                            type: string
                          type: array
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: "Labels that must be there, with these values."
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              template:
                description: The template from which each new machine is created.
                properties:
                  metadata:
                    description: Labels and annotations for each machine.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations to put on the object.
                        type: object
                      generateName:
                        description: A prefix for a generated name.
                        type: string
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels to put on the object.
                        type: object
                      name:
                        description: A name for the object.
                        type: string
                      namespace:
                        description: A namespace for the object.
                        type: string
                      ownerReferences:
                        description: Owners for the object.
                        items:
                          properties:
                            apiVersion:
                              description: "The owner's `apiVersion`."
                              type: string
                            blockOwnerDeletion:
                              description: "Whether a foreground deletion of the owner waits for the object; false when unset."
                              type: boolean
                            controller:
                              description: "Whether this owner manages the object; false when unset."
                              type: boolean
                            kind:
                              description: "The owner's `kind`."
                              type: string
                            name:
                              description: "The owner's name."
                              type: string
                            uid:
                              description: "The owner's UID."
                              type: string
                          required:
                          - apiVersion
                          - kind
                          - name
                          - uid
                          type: object
                          x-kubernetes-map-type: atomic
                        type: array
                        x-kubernetes-list-map-keys:
                        - uid
                        x-kubernetes-list-type: map
                    type: object
                  spec:
                    description: The spec of each machine.
                    properties:
                      authoritativeAPI:
                        default: MachineAPI
                        description: |-
                          Which API's controllers should manage the machine; `MachineAPI` when unset.
                          - MachineAPI: OpenShift's Machine API.
                          - ClusterAPI: Cluster API.
                        enum:
                        - MachineAPI
                        - ClusterAPI
                        type: string
                      lifecycleHooks:
                        description: "Hooks with which other controllers make the machine's deletion wait."
                        properties:
                          preDrain:
                            description: The node is not drained while any of these is present.
                            items:
                              properties:
                                name:
                                  description: "The hook's name, which is unique within its list: a word such as `MigrateDatabase`, which may follow a prefix such as `example.com/`."
                                  maxLength: 256
                                  minLength: 3
                                  pattern: "^([a-z0-9]([a-z0-9-]*[a-z0-9])?(\\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$"
                                  type: string
                                owner:
                                  description: The controller or person that will remove the hook.
                                  maxLength: 512
                                  minLength: 3
                                  type: string
                              required:
                              - name
                              - owner
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - name
                            x-kubernetes-list-type: map
                          preTerminate:
                            description: The instance is not terminated while any of these is present.
                            items:
                              properties:
                                name:
                                  description: "The hook's name, which is unique within its list: a word such as `MigrateDatabase`, which may follow a prefix such as `example.com/`."
                                  maxLength: 256
                                  minLength: 3
                                  pattern: "^([a-z0-9]([a-z0-9-]*[a-z0-9])?(\\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$"
                                  type: string
                                owner:
                                  description: The controller or person that will remove the hook.
                                  maxLength: 512
                                  minLength: 3
                                  type: string
                              required:
                              - name
                              - owner
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - name
                            x-kubernetes-list-type: map
                        type: object
                      metadata:
                        description: "Labels and annotations for the machine's node."
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations to put on the object.
                            type: object
                          generateName:
                            description: A prefix for a generated name.
                            type: string
                          labels:
                            additionalProperties:
                              type: string
                            description: Labels to put on the object.
                            type: object
                          name:
                            description: A name for the object.
                            type: string
                          namespace:
                            description: A namespace for the object.
                            type: string
                          ownerReferences:
                            description: Owners for the object.
                            items:
                              properties:
                                apiVersion:
                                  description: "The owner's `apiVersion`."
                                  type: string
                                blockOwnerDeletion:
                                  description: "Whether a foreground deletion of the owner waits for the object; false when unset."
                                  type: boolean
                                controller:
                                  description: "Whether this owner manages the object; false when unset."
                                  type: boolean
                                kind:
                                  description: "The owner's `kind`."
                                  type: string
                                name:
                                  description: "The owner's name."
                                  type: string
                                uid:
                                  description: "The owner's UID."
                                  type: string
                              required:
                              - apiVersion
                              - kind
                              - name
                              - uid
                              type: object
                              x-kubernetes-map-type: atomic
                            type: array
                            x-kubernetes-list-map-keys:
                            - uid
                            x-kubernetes-list-type: map
                        type: object
                      providerID:
                        description: "The instance's identity, equal to its node's `providerID`. The provider sets it."
                        type: string
                      providerSpec:
                        description: The part of the spec that belongs to one platform.
                        properties:
                          value:
                            description: "The platform's own configuration."
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        type: object
                      taints:
                        description: "Taints for the machine's node. They are added to the node, and never removed from it."
                        items:
                          properties:
                            effect:
                              description: |-
                                What happens to a pod without a toleration.
                                - NoSchedule: The pod is not scheduled there.
                                - PreferNoSchedule: The pod is scheduled there only if nothing else fits.
                                - NoExecute: The pod is not scheduled there, and is evicted if it already runs there.
                              type: string
                            key:
                              description: "The taint's key, which a toleration matches."
                              type: string
                            timeAdded:
                              description: When the taint was put on the node.
                              format: date-time
                              type: string
                            value:
                              description: The value that a toleration may match too.
                              type: string
                          required:
                          - key
                          - effect
                          type: object
                        type: array
                    type: object
                type: object
            type: object
          status:
            description: "The state that the set's controller last observed."
            properties:
              authoritativeAPI:
                description: |-
                  Which API's controllers manage the set now.
                  - MachineAPI: OpenShift's Machine API.
                  - ClusterAPI: Cluster API.
                  - Migrating: Neither API, while the object moves from one to the other.
                enum:
                - MachineAPI
                - ClusterAPI
                - Migrating
                type: string
                x-kubernetes-validations:
                - message: "cannot go from one API to the other; set Migrating first"
                  rule: "self == oldSelf || 'Migrating' in [self, oldSelf]"
              availableReplicas:
                description: "How many of the set's machines have been ready for `minReadySeconds`."
                format: int32
                type: integer
              conditions:
                description: "The set's conditions, one for each type."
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
                    severity:
                      description: |-
                        How serious it is when the condition does not hold.
                        - Error: Something is broken.
                        - Warning: Something may need attention.
                        - Info: Nothing needs doing.
                      type: string
                    status:
                      description: |-
                        Whether the condition holds.
                        - True: The condition holds.
                        - False: The condition does not hold.
                        - Unknown: The controller cannot tell.
                      type: string
                    type:
                      description: "The type of the condition, such as `InstanceExists`."
                      type: string
                  required:
                  - type
                  - status
                  - lastTransitionTime
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              errorMessage:
                description: "A human-readable message about the failure in `errorReason`."
                type: string
              errorReason:
                description: |-
                  The machine-readable reason for a terminal failure, which retrying will not fix.
                  - InvalidConfiguration: The spec cannot work.
                  - UnsupportedChange: The spec changed in a way that the instance cannot follow.
                  - InsufficientResources: A quota or the cloud's capacity is used up.
                  - CreateError: Creating the instance failed for another reason.
                  - UpdateError: Updating the instance failed for another reason.
                  - DeleteError: Deleting the instance failed for another reason.
                  - JoinClusterTimeoutError: The node did not join in time.
                  - IPAddressInvalid: A claimed IP address cannot be used.
                type: string
              fullyLabeledReplicas:
                description: "How many of the set's machines have all the template's labels."
                format: int32
                type: integer
              labelSelector:
                description: "The set's selector as a string, for the scale subresource."
                maxLength: 4096
                minLength: 1
                type: string
              observedGeneration:
                description: "The `metadata.generation` that this status is based on."
                format: int64
                type: integer
              readyReplicas:
                description: "How many of the set's machines have a ready node."
                format: int32
                type: integer
              replicas:
                description: How many machines the set has.
                format: int32
                minimum: 0.0
                type: integer
              synchronizedAPI:
                description: |-
                  The API that `synchronizedGeneration` refers to.
                  - MachineAPI: OpenShift's Machine API.
                  - ClusterAPI: Cluster API.
                enum:
                - MachineAPI
                - ClusterAPI
                type: string
              synchronizedGeneration:
                description: The generation of the authoritative object that its mirror has caught up with.
                format: int64
                minimum: 0.0
                type: integer
            type: object
            x-kubernetes-validations:
            - message: authoritativeAPI cannot be removed once it is set
              rule: "has(self.authoritativeAPI) || !has(oldSelf.authoritativeAPI)"
            - message: synchronizedGeneration can only go down as authoritativeAPI leaves Migrating
              rule: "self.?synchronizedGeneration.orValue(-1) >= oldSelf.?synchronizedGeneration.orValue(-1) || (oldSelf.?authoritativeAPI.orValue('') == 'Migrating' && self.?authoritativeAPI.orValue('') != 'Migrating')"
        type: object
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: ".status.labelSelector"
        specReplicasPath: ".spec.replicas"
        statusReplicasPath: ".status.replicas"
      status: {}
