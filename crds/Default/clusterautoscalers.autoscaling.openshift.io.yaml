apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusterautoscalers.autoscaling.openshift.io
spec:
  group: autoscaling.openshift.io
  names:
    kind: ClusterAutoscaler
    listKind: ClusterAutoscalerList
    plural: clusterautoscalers
    shortNames:
    - ca
    singular: clusterautoscaler
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: "Runs the cluster autoscaler, which adds nodes for pending pods and removes idle ones. A cluster has at most one, which is named `default`."
        properties:
          apiVersion:
            description: "`autoscaling.openshift.io/v1`."
            type: string
          kind:
            description: "`ClusterAutoscaler`."
            type: string
          metadata:
            type: object
          spec:
            description: "The autoscaler's settings."
            properties:
              balanceSimilarNodeGroups:
                description: "Whether to keep sets with the same instance type and labels at similar sizes; false when unset."
                type: boolean
              balancingIgnoredLabels:
                description: "The keys of further labels in which similar sets may differ; none when unset."
                items:
                  type: string
                type: array
              enforceNodeGroupMinSize:
                default: Disabled
                description: |-
                  Whether to grow a set that is below its `minReplicas`, even if no pod is pending; `Disabled` when unset.
                  - Enabled: The feature is on.
                  - Disabled: The feature is off.
                enum:
                - Enabled
                - Disabled
                type: string
              expanders:
                description: "How to choose the set that grows. Each expander breaks the ties of the one before it. When unset, the choice is random."
                items:
                  enum:
                  - LeastWaste
                  - Priority
                  - Random
                  type: string
                maxItems: 3
                type: array
                x-kubernetes-list-type: set
              ignoreDaemonsetsUtilization:
                description: "Whether to leave the pods of DaemonSets out of a node's utilization; false when unset."
                type: boolean
              logVerbosity:
                description: "How much the autoscaler logs, where 4 suits debugging; the operator's setting when unset."
                format: int32
                minimum: 0.0
                type: integer
              maxNodeProvisionTime:
                description: "How long to wait for a new node, such as `15m`; the autoscaler's own default when unset."
                pattern: "^([0-9]+(\\.[0-9]+)?(ns|us|µs|ms|s|m|h))+$"
                type: string
              maxPodGracePeriod:
                description: "How many seconds pods get to stop before their node is removed; the autoscaler's own default when unset."
                format: int32
                type: integer
              podPriorityThreshold:
                description: "A pod with a priority below this gets no new node, and keeps none from being removed. When unset, the autoscaler's own default applies."
                format: int32
                type: integer
              resourceLimits:
                description: "Bounds on the size of the whole cluster; the autoscaler's own when unset."
                properties:
                  cores:
                    description: "The bounds on CPU cores; the autoscaler's own when unset."
                    properties:
                      max:
                        description: The autoscaler adds no node that would take the cluster above this.
                        format: int32
                        type: integer
                      min:
                        description: The autoscaler removes no node that would take the cluster below this.
                        format: int32
                        minimum: 0.0
                        type: integer
                    required:
                    - min
                    - max
                    type: object
                  gpus:
                    description: "The bounds on each type of GPU; none when unset."
                    items:
                      properties:
                        max:
                          description: The autoscaler adds no node that would take the cluster above this.
                          format: int32
                          minimum: 1.0
                          type: integer
                        min:
                          description: The autoscaler removes no node that would take the cluster below this.
                          format: int32
                          minimum: 0.0
                          type: integer
                        type:
                          description: "The value of the label `cluster-api/accelerator` on the nodes that have this GPU."
                          minLength: 1
                          type: string
                      required:
                      - type
                      - min
                      - max
                      type: object
                    type: array
                  maxNodesTotal:
                    description: "The most nodes; no limit when unset."
                    format: int32
                    minimum: 0.0
                    type: integer
                  memory:
                    description: "The bounds on memory, in GiB; the autoscaler's own when unset."
                    properties:
                      max:
                        description: The autoscaler adds no node that would take the cluster above this.
                        format: int32
                        type: integer
                      min:
                        description: The autoscaler removes no node that would take the cluster below this.
                        format: int32
                        minimum: 0.0
                        type: integer
                    required:
                    - min
                    - max
                    type: object
                type: object
              scaleDown:
                description: "Whether and when to remove nodes; the autoscaler's own defaults when unset."
                properties:
                  cordonNodeBeforeTerminating:
                    description: |-
                      Whether to cordon a node before removing it; the autoscaler's own default when unset.
                      - Enabled: The feature is on.
                      - Disabled: The feature is off.
                    enum:
                    - Enabled
                    - Disabled
                    type: string
                  delayAfterAdd:
                    description: "How long to remove nothing after a node is added; the autoscaler's own default when unset."
                    pattern: "([0-9]*(\\.[0-9]*)?[a-z]+)+"
                    type: string
                  delayAfterDelete:
                    description: "How long to wait after removing a node; the autoscaler's own default when unset."
                    pattern: "([0-9]*(\\.[0-9]*)?[a-z]+)+"
                    type: string
                  delayAfterFailure:
                    description: "How long to wait after a removal fails; the autoscaler's own default when unset."
                    pattern: "([0-9]*(\\.[0-9]*)?[a-z]+)+"
                    type: string
                  enabled:
                    description: "Whether to remove nodes at all. If it is false, the other fields are not used."
                    type: boolean
                  unneededTime:
                    description: "How long a node must be idle before it is removed; the autoscaler's own default when unset."
                    pattern: "([0-9]*(\\.[0-9]*)?[a-z]+)+"
                    type: string
                  utilizationThreshold:
                    description: 'A node is idle while its pods request less than this share of it. It is a string, above 0 and below 1; `"0.5"` when unset.'
                    pattern: "(0.[0-9]+)"
                    type: string
                required:
                - enabled
                type: object
              scaleUp:
                description: "When to add nodes; as soon as a pod is pending when unset."
                properties:
                  newPodScaleUpDelay:
                    description: "How old a pending pod must be before a node is added for it; `0s` when unset."
                    pattern: "([0-9]*(\\.[0-9]*)?[a-z]+)+"
                    type: string
                type: object
              skipNodesWithLocalStorage:
                description: "Whether to keep each node that has a pod with local storage; true when unset."
                type: boolean
              startupTaints:
                description: "The keys of the taints that a node has only while it starts; none when unset."
                items:
                  type: string
                type: array
                x-kubernetes-list-type: set
            type: object
          status:
            description: The state that the operator last observed.
            properties: {}
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
