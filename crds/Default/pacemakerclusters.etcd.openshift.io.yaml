apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pacemakerclusters.etcd.openshift.io
spec:
  group: etcd.openshift.io
  names:
    kind: PacemakerCluster
    listKind: PacemakerClusterList
    plural: pacemakerclusters
    singular: pacemakercluster
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: '.status.conditions[?(@.type=="Healthy")].status'
      name: Healthy
      type: string
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: "Holds what Pacemaker reports of a two-node cluster. A cluster has one, named `cluster`."
        properties:
          apiVersion:
            description: "`etcd.openshift.io/v1alpha1`."
            type: string
          kind:
            description: "`PacemakerCluster`."
            type: string
          metadata:
            type: object
          status:
            description: The last report.
            properties:
              conditions:
                description: "The cluster's conditions, which include at least `Healthy`, `InService` and `NodeCountAsExpected`."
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
                maxItems: 8
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
                x-kubernetes-validations:
                - message: must have an item whose type is Healthy
                  rule: "self.exists(item, item.type == 'Healthy')"
                - message: must have an item whose type is InService
                  rule: "self.exists(item, item.type == 'InService')"
                - message: must have an item whose type is NodeCountAsExpected
                  rule: "self.exists(item, item.type == 'NodeCountAsExpected')"
              lastUpdated:
                description: When the report was made. It cannot be set to an earlier time.
                format: date-time
                type: string
                x-kubernetes-validations:
                - message: cannot go back
                  rule: "self >= oldSelf"
              nodes:
                description: "The nodes, of which a healthy cluster has two."
                items:
                  properties:
                    addresses:
                      description: The addresses at which the other node reaches this one.
                      items:
                        properties:
                          address:
                            description: "A routable IP address, in its shortest form and in lower case."
                            maxLength: 39
                            type: string
                            x-kubernetes-validations:
                            - message: "must be a routable IP address, in its shortest form"
                              rule: "isIP(self) && ip(self).isGlobalUnicast() && ip.isCanonical(self)"
                          type:
                            description: |-
                              What kind of address this is.
                              - InternalIP: An IP address for use within the cluster's network.
                            enum:
                            - InternalIP
                            type: string
                        required:
                        - type
                        - address
                        type: object
                      maxItems: 8
                      minItems: 1
                      type: array
                    conditions:
                      description: "The node's conditions, which include at least `Healthy`, `Online`, `InService`, `Active`, `Ready`, `Clean`, `Member`, `FencingAvailable` and `FencingHealthy`."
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
                      maxItems: 16
                      type: array
                      x-kubernetes-list-map-keys:
                      - type
                      x-kubernetes-list-type: map
                      x-kubernetes-validations:
                      - message: must have an item whose type is Healthy
                        rule: "self.exists(item, item.type == 'Healthy')"
                      - message: must have an item whose type is Online
                        rule: "self.exists(item, item.type == 'Online')"
                      - message: must have an item whose type is InService
                        rule: "self.exists(item, item.type == 'InService')"
                      - message: must have an item whose type is Active
                        rule: "self.exists(item, item.type == 'Active')"
                      - message: must have an item whose type is Ready
                        rule: "self.exists(item, item.type == 'Ready')"
                      - message: must have an item whose type is Clean
                        rule: "self.exists(item, item.type == 'Clean')"
                      - message: must have an item whose type is Member
                        rule: "self.exists(item, item.type == 'Member')"
                      - message: must have an item whose type is FencingAvailable
                        rule: "self.exists(item, item.type == 'FencingAvailable')"
                      - message: must have an item whose type is FencingHealthy
                        rule: "self.exists(item, item.type == 'FencingHealthy')"
                    fencingAgents:
                      description: The fencing devices that can power the node off.
                      items:
                        properties:
                          conditions:
                            description: "The device's conditions, which have the same types as those of a service."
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
                            maxItems: 16
                            type: array
                            x-kubernetes-list-map-keys:
                            - type
                            x-kubernetes-list-type: map
                            x-kubernetes-validations:
                            - message: must have an item whose type is Healthy
                              rule: "self.exists(item, item.type == 'Healthy')"
                            - message: must have an item whose type is InService
                              rule: "self.exists(item, item.type == 'InService')"
                            - message: must have an item whose type is Managed
                              rule: "self.exists(item, item.type == 'Managed')"
                            - message: must have an item whose type is Enabled
                              rule: "self.exists(item, item.type == 'Enabled')"
                            - message: must have an item whose type is Operational
                              rule: "self.exists(item, item.type == 'Operational')"
                            - message: must have an item whose type is Active
                              rule: "self.exists(item, item.type == 'Active')"
                            - message: must have an item whose type is Started
                              rule: "self.exists(item, item.type == 'Started')"
                            - message: must have an item whose type is Schedulable
                              rule: "self.exists(item, item.type == 'Schedulable')"
                          method:
                            description: |-
                              How the device reaches the BMC.
                              - Redfish: By Redfish.
                              - IPMI: By IPMI.
                            enum:
                            - Redfish
                            - IPMI
                            type: string
                          name:
                            description: "The device's name, of letters, digits, `.`, `_` and `-`."
                            maxLength: 300
                            minLength: 1
                            pattern: "^[A-Za-z0-9._-]+$"
                            type: string
                        required:
                        - name
                        - method
                        - conditions
                        type: object
                      maxItems: 8
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    nodeName:
                      description: The name of the Kubernetes Node.
                      maxLength: 253
                      type: string
                      x-kubernetes-validations:
                      - message: must be the name of a Node
                        rule: "!format.dns1123Subdomain().validate(self).hasValue()"
                    resources:
                      description: "The services that Pacemaker runs on the node: `Kubelet` and `Etcd`."
                      items:
                        properties:
                          conditions:
                            description: "The service's conditions, which include at least `Healthy`, `InService`, `Managed`, `Enabled`, `Operational`, `Active`, `Started` and `Schedulable`."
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
                            maxItems: 16
                            type: array
                            x-kubernetes-list-map-keys:
                            - type
                            x-kubernetes-list-type: map
                            x-kubernetes-validations:
                            - message: must have an item whose type is Healthy
                              rule: "self.exists(item, item.type == 'Healthy')"
                            - message: must have an item whose type is InService
                              rule: "self.exists(item, item.type == 'InService')"
                            - message: must have an item whose type is Managed
                              rule: "self.exists(item, item.type == 'Managed')"
                            - message: must have an item whose type is Enabled
                              rule: "self.exists(item, item.type == 'Enabled')"
                            - message: must have an item whose type is Operational
                              rule: "self.exists(item, item.type == 'Operational')"
                            - message: must have an item whose type is Active
                              rule: "self.exists(item, item.type == 'Active')"
                            - message: must have an item whose type is Started
                              rule: "self.exists(item, item.type == 'Started')"
                            - message: must have an item whose type is Schedulable
                              rule: "self.exists(item, item.type == 'Schedulable')"
                          name:
                            description: |-
                              The service.
                              - Kubelet: The kubelet.
                              - Etcd: The etcd member.
                            enum:
                            - Kubelet
                            - Etcd
                            type: string
                        required:
                        - name
                        - conditions
                        type: object
                      maxItems: 8
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                      x-kubernetes-validations:
                      - message: must have an item whose name is Kubelet
                        rule: "self.exists(item, item.name == 'Kubelet')"
                      - message: must have an item whose name is Etcd
                        rule: "self.exists(item, item.name == 'Etcd')"
                  required:
                  - nodeName
                  - addresses
                  - conditions
                  - resources
                  - fencingAgents
                  type: object
                maxItems: 5
                type: array
                x-kubernetes-list-map-keys:
                - nodeName
                x-kubernetes-list-type: map
            required:
            - conditions
            - lastUpdated
            - nodes
            type: object
        type: object
        x-kubernetes-validations:
        - message: must be named cluster
          rule: "self.metadata.name == 'cluster'"
        - message: status cannot be removed once it is set
          rule: "has(self.status) || !has(oldSelf.status)"
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: '.status.conditions[?(@.type=="Healthy")].status'
      name: Healthy
      type: string
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: "Holds what Pacemaker reports of a two-node cluster. A cluster has one, named `cluster`."
        properties:
          apiVersion:
            description: "`etcd.openshift.io/v1`."
            type: string
          kind:
            description: "`PacemakerCluster`."
            type: string
          metadata:
            type: object
          status:
            description: The last report.
            properties:
              conditions:
                description: "The cluster's conditions, which include at least `Healthy`, `InService` and `NodeCountAsExpected`."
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
                maxItems: 8
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
                x-kubernetes-validations:
                - message: must have an item whose type is Healthy
                  rule: "self.exists(item, item.type == 'Healthy')"
                - message: must have an item whose type is InService
                  rule: "self.exists(item, item.type == 'InService')"
                - message: must have an item whose type is NodeCountAsExpected
                  rule: "self.exists(item, item.type == 'NodeCountAsExpected')"
              lastUpdated:
                description: When the report was made. It cannot be set to an earlier time.
                format: date-time
                type: string
                x-kubernetes-validations:
                - message: cannot go back
                  rule: "self >= oldSelf"
              nodes:
                description: "The nodes, of which a healthy cluster has two."
                items:
                  properties:
                    addresses:
                      description: The addresses at which the other node reaches this one.
                      items:
                        properties:
                          address:
                            description: "A routable IP address, in its shortest form and in lower case."
                            maxLength: 39
                            type: string
                            x-kubernetes-validations:
                            - message: "must be a routable IP address, in its shortest form"
                              rule: "isIP(self) && ip(self).isGlobalUnicast() && ip.isCanonical(self)"
                          type:
                            description: |-
                              What kind of address this is.
                              - InternalIP: An IP address for use within the cluster's network.
                            enum:
                            - InternalIP
                            type: string
                        required:
                        - type
                        - address
                        type: object
                      maxItems: 8
                      minItems: 1
                      type: array
                    conditions:
                      description: "The node's conditions, which include at least `Healthy`, `Online`, `InService`, `Active`, `Ready`, `Clean`, `Member`, `FencingAvailable` and `FencingHealthy`."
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
                      maxItems: 16
                      type: array
                      x-kubernetes-list-map-keys:
                      - type
                      x-kubernetes-list-type: map
                      x-kubernetes-validations:
                      - message: must have an item whose type is Healthy
                        rule: "self.exists(item, item.type == 'Healthy')"
                      - message: must have an item whose type is Online
                        rule: "self.exists(item, item.type == 'Online')"
                      - message: must have an item whose type is InService
                        rule: "self.exists(item, item.type == 'InService')"
                      - message: must have an item whose type is Active
                        rule: "self.exists(item, item.type == 'Active')"
                      - message: must have an item whose type is Ready
                        rule: "self.exists(item, item.type == 'Ready')"
                      - message: must have an item whose type is Clean
                        rule: "self.exists(item, item.type == 'Clean')"
                      - message: must have an item whose type is Member
                        rule: "self.exists(item, item.type == 'Member')"
                      - message: must have an item whose type is FencingAvailable
                        rule: "self.exists(item, item.type == 'FencingAvailable')"
                      - message: must have an item whose type is FencingHealthy
                        rule: "self.exists(item, item.type == 'FencingHealthy')"
                    fencingAgents:
                      description: The fencing devices that can power the node off.
                      items:
                        properties:
                          conditions:
                            description: "The device's conditions, which have the same types as those of a service."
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
                            maxItems: 16
                            type: array
                            x-kubernetes-list-map-keys:
                            - type
                            x-kubernetes-list-type: map
                            x-kubernetes-validations:
                            - message: must have an item whose type is Healthy
                              rule: "self.exists(item, item.type == 'Healthy')"
                            - message: must have an item whose type is InService
                              rule: "self.exists(item, item.type == 'InService')"
                            - message: must have an item whose type is Managed
                              rule: "self.exists(item, item.type == 'Managed')"
                            - message: must have an item whose type is Enabled
                              rule: "self.exists(item, item.type == 'Enabled')"
                            - message: must have an item whose type is Operational
                              rule: "self.exists(item, item.type == 'Operational')"
                            - message: must have an item whose type is Active
                              rule: "self.exists(item, item.type == 'Active')"
                            - message: must have an item whose type is Started
                              rule: "self.exists(item, item.type == 'Started')"
                            - message: must have an item whose type is Schedulable
                              rule: "self.exists(item, item.type == 'Schedulable')"
                          method:
                            description: |-
                              How the device reaches the BMC.
                              - Redfish: By Redfish.
                              - IPMI: By IPMI.
                            enum:
                            - Redfish
                            - IPMI
                            type: string
                          name:
                            description: "The device's name, of letters, digits, `.`, `_` and `-`."
                            maxLength: 300
                            minLength: 1
                            pattern: "^[A-Za-z0-9._-]+$"
                            type: string
                        required:
                        - name
                        - method
                        - conditions
                        type: object
                      maxItems: 8
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    nodeName:
                      description: The name of the Kubernetes Node.
                      maxLength: 253
                      type: string
                      x-kubernetes-validations:
                      - message: must be the name of a Node
                        rule: "!format.dns1123Subdomain().validate(self).hasValue()"
                    resources:
                      description: "The services that Pacemaker runs on the node: `Kubelet` and `Etcd`."
                      items:
                        properties:
                          conditions:
                            description: "The service's conditions, which include at least `Healthy`, `InService`, `Managed`, `Enabled`, `Operational`, `Active`, `Started` and `Schedulable`."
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
                            maxItems: 16
                            type: array
                            x-kubernetes-list-map-keys:
                            - type
                            x-kubernetes-list-type: map
                            x-kubernetes-validations:
                            - message: must have an item whose type is Healthy
                              rule: "self.exists(item, item.type == 'Healthy')"
                            - message: must have an item whose type is InService
                              rule: "self.exists(item, item.type == 'InService')"
                            - message: must have an item whose type is Managed
                              rule: "self.exists(item, item.type == 'Managed')"
                            - message: must have an item whose type is Enabled
                              rule: "self.exists(item, item.type == 'Enabled')"
                            - message: must have an item whose type is Operational
                              rule: "self.exists(item, item.type == 'Operational')"
                            - message: must have an item whose type is Active
                              rule: "self.exists(item, item.type == 'Active')"
                            - message: must have an item whose type is Started
                              rule: "self.exists(item, item.type == 'Started')"
                            - message: must have an item whose type is Schedulable
                              rule: "self.exists(item, item.type == 'Schedulable')"
                          name:
                            description: |-
                              The service.
                              - Kubelet: The kubelet.
                              - Etcd: The etcd member.
                            enum:
                            - Kubelet
                            - Etcd
                            type: string
                        required:
                        - name
                        - conditions
                        type: object
                      maxItems: 8
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                      x-kubernetes-validations:
                      - message: must have an item whose name is Kubelet
                        rule: "self.exists(item, item.name == 'Kubelet')"
                      - message: must have an item whose name is Etcd
                        rule: "self.exists(item, item.name == 'Etcd')"
                  required:
                  - nodeName
                  - addresses
                  - conditions
                  - resources
                  - fencingAgents
                  type: object
                maxItems: 5
                type: array
                x-kubernetes-list-map-keys:
                - nodeName
                x-kubernetes-list-type: map
            required:
            - conditions
            - lastUpdated
            - nodes
            type: object
        type: object
        x-kubernetes-validations:
        - message: must be named cluster
          rule: "self.metadata.name == 'cluster'"
        - message: status cannot be removed once it is set
          rule: "has(self.status) || !has(oldSelf.status)"
    served: true
    storage: true
    subresources:
      status: {}
