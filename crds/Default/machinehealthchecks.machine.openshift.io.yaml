apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: machinehealthchecks.machine.openshift.io
spec:
  group: machine.openshift.io
  names:
    kind: MachineHealthCheck
    listKind: MachineHealthCheckList
    plural: machinehealthchecks
    shortNames:
    - mhc
    - mhcs
    singular: machinehealthcheck
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".spec.maxUnhealthy"
      name: MaxUnhealthy
      type: string
    - jsonPath: ".status.expectedMachines"
      name: ExpectedMachines
      type: integer
    - jsonPath: ".status.currentHealthy"
      name: CurrentHealthy
      type: integer
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: "Watches the nodes of some machines, and remediates each machine that stays unhealthy. To remediate a machine is to delete it, so that its set makes another, unless the check has a `remediationTemplate`."
        properties:
          apiVersion:
            description: "`machine.openshift.io/v1beta1`."
            type: string
          kind:
            description: "`MachineHealthCheck`."
            type: string
          metadata:
            type: object
          spec:
            description: "Which machines to watch, and when they count as unhealthy."
            properties:
              maxUnhealthy:
                anyOf:
                - type: integer
                - type: string
                default: "100%"
                description: "Remediation stops while more machines than this are unhealthy. It is a count, or a percentage that is rounded down; `100%` when unset. Zero stops all remediation."
                pattern: "^((100|[0-9]{1,2})%|[0-9]+)$"
                x-kubernetes-int-or-string: true
              nodeStartupTimeout:
                default: "10m"
                description: 'How long a machine may be without a node; `10m` when unset. `"0"` turns this check off.'
                pattern: "^0|([0-9]+(\\.[0-9]+)?(ns|us|µs|ms|s|m|h))+$"
                type: string
              remediationTemplate:
                description: "The template of a request for another controller to repair a machine. It is looked up in the check's own namespace. When unset, an unhealthy machine is deleted."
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
              selector:
                description: "Which machines to watch; every machine in the namespace when unset or empty."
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
              unhealthyConditions:
                description: "The node conditions of which any one makes a machine unhealthy. When unset, a machine is unhealthy only if it has failed or has no node."
                items:
                  properties:
                    status:
                      description: |-
                        The status of that condition which is unhealthy. When unset, no node matches.
                        - True: The condition holds.
                        - False: The condition does not hold.
                        - Unknown: The controller cannot tell.
                      minLength: 1
                      type: string
                    timeout:
                      description: "How long the condition may have that status, such as `300s`; no time at all when unset."
                      pattern: "^([0-9]+(\\.[0-9]+)?(ns|us|µs|ms|s|m|h))+$"
                      type: string
                    type:
                      description: |-
                        The type of the node's condition. When unset, no node matches.
                        - Ready: The kubelet is healthy and takes pods.
                        - MemoryPressure: The node is short of memory.
                        - DiskPressure: The node is short of disk space.
                        - PIDPressure: The node is short of process IDs.
                        - NetworkUnavailable: The node's network is not set up.
                      minLength: 1
                      type: string
                  type: object
                minItems: 1
                type: array
            type: object
          status:
            description: The state that the controller last observed.
            properties:
              conditions:
                description: "The check's conditions, one for each type, such as `RemediationAllowed`."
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
              currentHealthy:
                description: How many of those machines are healthy.
                format: int64
                minimum: 0.0
                type: integer
              expectedMachines:
                description: How many machines the selector matches.
                format: int64
                minimum: 0.0
                type: integer
              remediationsAllowed:
                description: "How many more machines can become unhealthy before `maxUnhealthy` stops remediation."
                format: int32
                minimum: 0.0
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
