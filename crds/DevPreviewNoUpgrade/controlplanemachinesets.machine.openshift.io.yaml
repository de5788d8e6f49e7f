apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: controlplanemachinesets.machine.openshift.io
spec:
  group: machine.openshift.io
  names:
    kind: ControlPlaneMachineSet
    listKind: ControlPlaneMachineSetList
    plural: controlplanemachinesets
    singular: controlplanemachineset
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
    - jsonPath: ".status.updatedReplicas"
      name: Updated
      type: integer
    - jsonPath: ".status.unavailableReplicas"
      name: Unavailable
      type: integer
    - jsonPath: ".spec.state"
      name: State
      type: string
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: "Keeps the machines of a cluster's control plane running, and replaces them when its template changes. A cluster has at most one, named `cluster`."
        properties:
          apiVersion:
            description: "`machine.openshift.io/v1`."
            type: string
          kind:
            description: "`ControlPlaneMachineSet`."
            type: string
          metadata:
            type: object
          spec:
            description: The desired state of the control plane.
            properties:
              machineNamePrefix:
                description: "The start of each machine's name, which five random characters and an index follow. When unset, it is the template's cluster label and then `-master`."
                maxLength: 245
                minLength: 1
                pattern: "^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"
                type: string
              replicas:
                default: 3
                description: "How many machines the control plane has, which is 3 or 5; 3 when unset. It cannot change."
                enum:
                - 3
                - 5
                format: int32
                type: integer
                x-kubernetes-validations:
                - message: cannot change once it is set
                  rule: self == oldSelf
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
                x-kubernetes-validations:
                - message: cannot change once it is set
                  rule: self == oldSelf
              state:
                default: Inactive
                description: |-
                  Whether the operator acts on the set; `Inactive` when unset. An active set stays active.
                  - Active: The operator creates and deletes machines.
                  - Inactive: The operator only reports the set's status.
                enum:
                - Active
                - Inactive
                type: string
                x-kubernetes-validations:
                - message: cannot change once it is Active
                  rule: "self == 'Active' || oldSelf != 'Active'"
              strategy:
                default:
                  type: RollingUpdate
                description: "How machines that differ from the template are replaced; by a rolling update when unset."
                properties:
                  type:
                    default: RollingUpdate
                    description: |-
                      When a machine is replaced; `RollingUpdate` when unset.
                      - RollingUpdate: At once, one machine at a time. The old one goes when the new one is ready.
                      - OnDelete: When somebody deletes it.
                    enum:
                    - RollingUpdate
                    - OnDelete
                    type: string
                type: object
              template:
                description: The template from which each machine is created.
                properties:
                  machineType:
                    description: |-
                      The API of the machines, which is also the name of the field that holds their template.
                      - machines_v1beta1_machine_openshift_io: The Machine of `machine.openshift.io/v1beta1`.
                    enum:
                    - machines_v1beta1_machine_openshift_io
                    type: string
                  machines_v1beta1_machine_openshift_io:
                    description: "The template of OpenShift's Machines."
                    properties:
                      failureDomains:
                        description: "The places over which the machines are spread. When unset, they all run where the provider spec says."
                        properties:
                          aws:
                            description: The failure domains on AWS.
                            items:
                              minProperties: 1
                              properties:
                                placement:
                                  description: "The machine's zone; the template's when unset."
                                  properties:
                                    availabilityZone:
                                      description: "The zone, such as `us-east-2a`; the template's when empty."
                                      type: string
                                  required:
                                  - availabilityZone
                                  type: object
                                subnet:
                                  description: "The machine's subnet; the template's when unset."
                                  properties:
                                    arn:
                                      description: "The subnet's ARN."
                                      type: string
                                    filters:
                                      description: Conditions that the subnet must all meet.
                                      items:
                                        properties:
                                          name:
                                            description: "The attribute to test, such as `tag:Name`."
                                            type: string
                                          values:
                                            description: Values of which one must match.
                                            items:
                                              type: string
                                            type: array
                                        required:
                                        - name
                                        type: object
                                      type: array
                                    id:
                                      description: "The subnet's ID."
                                      type: string
                                    type:
                                      description: |-
                                        Which of the other fields is set.
                                        - ID: By `id`.
                                        - ARN: By `arn`.
                                        - Filters: By `filters`.
                                      enum:
                                      - ID
                                      - ARN
                                      - Filters
                                      type: string
                                  required:
                                  - type
                                  type: object
                                  x-kubernetes-validations:
                                  - message: "must have id if, and only if, type is ID"
                                    rule: "(self.type == 'ID') == has(self.id)"
                                  - message: "must have arn if, and only if, type is ARN"
                                    rule: "(self.type == 'ARN') == has(self.arn)"
                                  - message: "must have filters if, and only if, type is Filters"
                                    rule: "(self.type == 'Filters') == has(self.filters)"
                              type: object
                            type: array
                          azure:
                            description: The failure domains on Azure.
                            items:
                              properties:
                                subnet:
                                  description: "The name of the machine's subnet; the template's when unset."
                                  maxLength: 80
                                  pattern: "^[a-zA-Z0-9](?:[a-zA-Z0-9._-]*[a-zA-Z0-9_])?$"
                                  type: string
                                zone:
                                  description: 'The machine''s zone, such as `"1"`; the template''s when empty.'
                                  type: string
                              required:
                              - zone
                              type: object
                            type: array
                          gcp:
                            description: The failure domains on Google Cloud.
                            items:
                              properties:
                                zone:
                                  description: "The machine's zone, such as `us-central1-a`; the template's when empty."
                                  type: string
                              required:
                              - zone
                              type: object
                            type: array
                          nutanix:
                            description: The failure domains on Nutanix.
                            items:
                              properties:
                                name:
                                  description: "The name of a failure domain in the cluster's Infrastructure."
                                  maxLength: 64
                                  minLength: 1
                                  pattern: "[a-z0-9]"
                                  type: string
                              required:
                              - name
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - name
                            x-kubernetes-list-type: map
                          openstack:
                            description: The failure domains on OpenStack.
                            items:
                              minProperties: 1
                              properties:
                                availabilityZone:
                                  description: "The server's zone in Nova; the template's when unset."
                                  maxLength: 63
                                  minLength: 1
                                  pattern: "^[^: ]*$"
                                  type: string
                                rootVolume:
                                  description: "The zone and type of the root volume; the template's when unset. It has an effect only if the template has a `rootVolume`."
                                  properties:
                                    availabilityZone:
                                      description: "The volume's zone in Cinder; the template's when unset. It is required if the failure domain sets the server's zone."
                                      maxLength: 63
                                      minLength: 1
                                      pattern: "^[^ ]+$"
                                      type: string
                                    volumeType:
                                      description: "The volume's type."
                                      maxLength: 255
                                      minLength: 1
                                      type: string
                                  required:
                                  - volumeType
                                  type: object
                              type: object
                              x-kubernetes-validations:
                              - message: must have rootVolume.availabilityZone if it has availabilityZone and rootVolume
                                rule: "has(self.availabilityZone) && has(self.rootVolume) ? has(self.rootVolume.availabilityZone) : true"
                            type: array
                          platform:
                            description: |-
                              The platform whose list is set. The empty string means that there are no failure domains.
                              - AWS: Amazon Web Services.
                              - Azure: Microsoft Azure.
                              - BareMetal: Servers managed through their BMCs.
                              - GCP: Google Cloud.
                              - Libvirt: Virtual machines under libvirt.
                              - OpenStack: OpenStack.
                              - None: No integration with the infrastructure.
                              - VSphere: VMware vSphere.
                              - oVirt: oVirt.
                              - IBMCloud: IBM Cloud.
                              - KubeVirt: KubeVirt.
                              - EquinixMetal: Equinix Metal.
                              - PowerVS: IBM Power Virtual Server.
                              - AlibabaCloud: Alibaba Cloud.
                              - Nutanix: Nutanix.
                              - External: Infrastructure whose integration the user brings.
                            enum:
                            - AWS
                            - Azure
                            - BareMetal
                            - GCP
                            - Libvirt
                            - OpenStack
                            - None
                            - VSphere
                            - oVirt
                            - IBMCloud
                            - KubeVirt
                            - EquinixMetal
                            - PowerVS
                            - AlibabaCloud
                            - Nutanix
                            - External
                            - ""
                            type: string
                          vsphere:
                            description: The failure domains on vSphere.
                            items:
                              properties:
                                name:
                                  description: "The name of a failure domain in the cluster's Infrastructure."
                                  type: string
                              required:
                              - name
                              type: object
                            type: array
                            x-kubernetes-list-map-keys:
                            - name
                            x-kubernetes-list-type: map
                        required:
                        - platform
                        type: object
                        x-kubernetes-validations:
                        - message: "must have aws if, and only if, platform is AWS"
                          rule: "(self.platform == 'AWS') == has(self.aws)"
                        - message: "must have azure if, and only if, platform is Azure"
                          rule: "(self.platform == 'Azure') == has(self.azure)"
                        - message: "must have gcp if, and only if, platform is GCP"
                          rule: "(self.platform == 'GCP') == has(self.gcp)"
                        - message: "must have vsphere if, and only if, platform is VSphere"
                          rule: "(self.platform == 'VSphere') == has(self.vsphere)"
                        - message: "must have openstack if, and only if, platform is OpenStack"
                          rule: "(self.platform == 'OpenStack') == has(self.openstack)"
                        - message: "must have nutanix if, and only if, platform is Nutanix"
                          rule: "(self.platform == 'Nutanix') == has(self.nutanix)"
                      metadata:
                        description: Labels and annotations for each machine.
                        properties:
                          annotations:
                            additionalProperties:
                              type: string
                            description: Annotations to put on each machine.
                            type: object
                          labels:
                            additionalProperties:
                              type: string
                            description: "Labels to put on each machine. They must name the cluster, and have `master` as the machine's role and as its type."
                            type: object
                            x-kubernetes-validations:
                            - message: "must have machine.openshift.io/cluster-api-machine-role: master"
                              rule: "self[?'machine.openshift.io/cluster-api-machine-role'].orValue('') == 'master'"
                            - message: "must have machine.openshift.io/cluster-api-machine-type: master"
                              rule: "self[?'machine.openshift.io/cluster-api-machine-type'].orValue('') == 'master'"
                            - message: "must have machine.openshift.io/cluster-api-cluster, with the cluster's ID"
                              rule: "'machine.openshift.io/cluster-api-cluster' in self"
                        required:
                        - labels
                        type: object
                      spec:
                        description: The spec of each machine. Its provider spec may leave out what the failure domains fill in.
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
                    required:
                    - metadata
                    - spec
                    type: object
                required:
                - machineType
                type: object
                x-kubernetes-validations:
                - message: must have the template that machineType names
                  rule: has(self.machineType) == has(self.machines_v1beta1_machine_openshift_io)
            required:
            - selector
            - template
            type: object
          status:
            description: The state that the operator last observed.
            properties:
              conditions:
                description: "The set's conditions, such as `Available`, `Degraded` and `Progressing`."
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
              observedGeneration:
                description: "The `metadata.generation` that this status is based on."
                format: int64
                type: integer
              readyReplicas:
                description: "How many machines are ready; none when unset."
                format: int32
                type: integer
              replicas:
                description: "How many machines there are; none when unset. An update adds one for a while."
                format: int32
                minimum: 0.0
                type: integer
              unavailableReplicas:
                description: "How many more machines must become ready to reach `spec.replicas`; none when unset."
                format: int32
                type: integer
              updatedReplicas:
                description: "How many machines are ready and match the template; none when unset."
                format: int32
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      scale:
        labelSelectorPath: ".status.labelSelector"
        specReplicasPath: ".spec.replicas"
        statusReplicasPath: ".status.replicas"
      status: {}
