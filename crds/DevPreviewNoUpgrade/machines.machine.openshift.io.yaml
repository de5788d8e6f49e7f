apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: machines.machine.openshift.io
spec:
  group: machine.openshift.io
  names:
    kind: Machine
    listKind: MachineList
    plural: machines
    singular: machine
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".status.phase"
      name: Phase
      type: string
    - jsonPath: ".metadata.labels['machine\\.openshift\\.io/instance-type']"
      name: Type
      type: string
    - jsonPath: ".metadata.labels['machine\\.openshift\\.io/region']"
      name: Region
      type: string
    - jsonPath: ".metadata.labels['machine\\.openshift\\.io/zone']"
      name: Zone
      type: string
    - jsonPath: ".status.nodeRef.name"
      name: Node
      priority: 1
      type: string
    - jsonPath: ".spec.providerID"
      name: ProviderID
      priority: 1
      type: string
    - jsonPath: ".metadata.annotations['machine\\.openshift\\.io/instance-state']"
      name: State
      priority: 1
      type: string
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: "Describes one host, such as a cloud instance, that is to become a node of the cluster."
        properties:
          apiVersion:
            description: "`machine.openshift.io/v1beta1`."
            type: string
          kind:
            description: "`Machine`."
            type: string
          metadata:
            type: object
          spec:
            description: The desired state of the machine.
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
          status:
            description: The state that the controllers last observed.
            properties:
              addresses:
                description: Where the instance can be reached.
                items:
                  properties:
                    address:
                      description: The IP address or name.
                      type: string
                    type:
                      description: |-
                        What kind of address this is.
                        - Hostname: The name that the machine calls itself.
                        - InternalIP: An IP address for use within the cluster's network.
                        - ExternalIP: An IP address for use from outside.
                        - InternalDNS: A name that resolves within the cluster's network.
                        - ExternalDNS: A name that resolves from outside.
                      type: string
                  required:
                  - type
                  - address
                  type: object
                type: array
              authoritativeAPI:
                description: |-
                  Which API's controllers manage the machine now.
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
              conditions:
                description: "The machine's conditions, one for each type."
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
              lastOperation:
                description: The last thing that a controller did to the machine.
                properties:
                  description:
                    description: A human-readable description of the operation.
                    type: string
                  lastUpdated:
                    description: When the operation happened.
                    format: date-time
                    type: string
                  state:
                    description: "The result of the operation, such as `Successful`."
                    type: string
                  type:
                    description: "The type of the operation, such as `Create`."
                    type: string
                type: object
              lastUpdated:
                description: When this status last changed.
                format: date-time
                type: string
              nodeRef:
                description: "The machine's node, once it has joined."
                properties:
                  apiVersion:
                    description: "The object's `apiVersion`."
                    type: string
                  fieldPath:
                    description: "The part of the object that is meant; all of it when unset."
                    type: string
                  kind:
                    description: "The object's `kind`."
                    type: string
                  name:
                    description: "The object's name."
                    type: string
                  namespace:
                    description: "The object's namespace; unset for one that has none."
                    type: string
                  resourceVersion:
                    description: The version of the object that is meant.
                    type: string
                  uid:
                    description: "The object's UID, which tells it from an earlier one of the same name."
                    type: string
                type: object
                x-kubernetes-map-type: atomic
              phase:
                description: |-
                  The phase of the machine's lifecycle.
                  - Provisioning: The instance does not exist yet.
                  - Provisioned: The instance exists, and its node has not joined yet.
                  - Running: The node has joined.
                  - Deleting: The machine is being removed.
                  - Failed: The machine will not recover, and has to be deleted.
                type: string
              providerStatus:
                description: The part of the status that is specific to the platform.
                type: object
                x-kubernetes-preserve-unknown-fields: true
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
      status: {}
