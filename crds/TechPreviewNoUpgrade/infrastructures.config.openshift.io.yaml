apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: infrastructures.config.openshift.io
spec:
  group: config.openshift.io
  names:
    kind: Infrastructure
    listKind: InfrastructureList
    plural: infrastructures
    singular: infrastructure
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".status.platformStatus.type"
      name: Platform
      type: string
    - jsonPath: ".status.controlPlaneTopology"
      name: Topology
      type: string
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: "Describes the platform that a cluster runs on, and the cluster's topology. A cluster has one, named `cluster`."
        properties:
          apiVersion:
            description: "`config.openshift.io/v1`."
            type: string
          kind:
            description: "`Infrastructure`."
            type: string
          metadata:
            type: object
          spec:
            description: The settings that an administrator may change.
            properties:
              cloudConfig:
                description: "The cloud provider's configuration file, in the `openshift-config` namespace."
                properties:
                  key:
                    description: "The file's key in it."
                    type: string
                  name:
                    description: "The ConfigMap's name."
                    type: string
                type: object
              platformSpec:
                description: The settings of the platform.
                properties:
                  aws:
                    description: The settings on AWS.
                    properties:
                      serviceEndpoints:
                        description: "Endpoints to use instead of AWS's own."
                        items:
                          properties:
                            name:
                              description: "The service, such as `ec2`."
                              pattern: "^[a-z0-9-]+$"
                              type: string
                            url:
                              description: "The service's address, which begins with `https://`."
                              pattern: "^https://"
                              type: string
                          type: object
                        type: array
                    type: object
                  baremetal:
                    description: The settings on bare metal.
                    properties:
                      apiServerInternalIPs:
                        description: "The virtual IP addresses of the API, one for each IP version. Once set, it cannot be removed."
                        items:
                          maxLength: 39
                          type: string
                          x-kubernetes-validations:
                          - message: must be an IP address
                            rule: isIP(self)
                        maxItems: 2
                        type: array
                        x-kubernetes-validations:
                        - message: must have at most one IPv4 and one IPv6 address
                          rule: "size(self) < 2 || !isIP(self[0]) || !isIP(self[1]) || ip(self[0]).family() != ip(self[1]).family()"
                      ingressIPs:
                        description: "The virtual IP addresses of ingress, one for each IP version. Once set, it cannot be removed."
                        items:
                          maxLength: 39
                          type: string
                          x-kubernetes-validations:
                          - message: must be an IP address
                            rule: isIP(self)
                        maxItems: 2
                        type: array
                        x-kubernetes-validations:
                        - message: must have at most one IPv4 and one IPv6 address
                          rule: "size(self) < 2 || !isIP(self[0]) || !isIP(self[1]) || ip(self[0]).family() != ip(self[1]).family()"
                      machineNetworks:
                        description: "The nodes' networks, as CIDR ranges."
                        items:
                          maxLength: 43
                          type: string
                          x-kubernetes-validations:
                          - message: must be a network such as 192.0.2.0/24
                            rule: isCIDR(self)
                        maxItems: 32
                        type: array
                        x-kubernetes-validations:
                        - message: must not name a network twice
                          rule: "self.all(one, self.filter(other, other == one).size() == 1)"
                    type: object
                    x-kubernetes-validations:
                    - message: apiServerInternalIPs cannot be removed once it is set
                      rule: "has(self.apiServerInternalIPs) || !has(oldSelf.apiServerInternalIPs)"
                    - message: ingressIPs cannot be removed once it is set
                      rule: "has(self.ingressIPs) || !has(oldSelf.ingressIPs)"
                  external:
                    description: The settings on an external platform.
                    properties:
                      platformName:
                        default: Unknown
                        description: "The platform's name, which is used only in reports; `Unknown` when unset. Once it is set to another name, it cannot change."
                        type: string
                        x-kubernetes-validations:
                        - message: cannot change once it is set
                          rule: "oldSelf in [self, 'Unknown']"
                    type: object
                  ibmcloud:
                    description: The settings on IBM Cloud.
                    properties:
                      serviceEndpoints:
                        description: "Endpoints to use instead of IBM's own. Each is HTTPS, and its path is a version such as `/v1` or `/api/v1`."
                        items:
                          properties:
                            name:
                              description: |-
                                The service.
                                - CIS: Internet Services.
                                - COS: Object Storage.
                                - COSConfig: The configuration of Object Storage.
                                - DNSServices: Private DNS.
                                - GlobalCatalog: The Global Catalog.
                                - GlobalSearch: The search for resources.
                                - GlobalTagging: The tagging service.
                                - HyperProtect: Hyper Protect's keys.
                                - IAM: Identity and access.
                                - KeyProtect: Key Protect's keys.
                                - ResourceController: The Resource Controller, which manages service instances.
                                - ResourceManager: The Resource Manager, which manages resource groups.
                                - VPC: Virtual Private Cloud.
                              enum:
                              - CIS
                              - COS
                              - COSConfig
                              - DNSServices
                              - GlobalCatalog
                              - GlobalSearch
                              - GlobalTagging
                              - HyperProtect
                              - IAM
                              - KeyProtect
                              - ResourceController
                              - ResourceManager
                              - VPC
                              type: string
                            url:
                              description: "The service's address."
                              maxLength: 300
                              type: string
                              x-kubernetes-validations:
                              - message: must be a URL
                                rule: isURL(self)
                          required:
                          - name
                          - url
                          type: object
                          x-kubernetes-validations:
                          - message: "url must be in HTTPS, with a path such as /v1 or /api/v1"
                            rule: "self.url.matches('^(?i:https)://[^/?#]+(/api)?/v[0-9]+/?([?#].*)?$')"
                        maxItems: 13
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                    type: object
                  openstack:
                    description: The settings on OpenStack.
                    properties:
                      apiServerInternalIPs:
                        description: "The virtual IP addresses of the API, one for each IP version. Once set, it cannot be removed."
                        items:
                          maxLength: 39
                          type: string
                          x-kubernetes-validations:
                          - message: must be an IP address
                            rule: isIP(self)
                        maxItems: 2
                        type: array
                        x-kubernetes-validations:
                        - message: must have at most one IPv4 and one IPv6 address
                          rule: "size(self) < 2 || !isIP(self[0]) || !isIP(self[1]) || ip(self[0]).family() != ip(self[1]).family()"
                      ingressIPs:
                        description: "The virtual IP addresses of ingress, one for each IP version. Once set, it cannot be removed."
                        items:
                          maxLength: 39
                          type: string
                          x-kubernetes-validations:
                          - message: must be an IP address
                            rule: isIP(self)
                        maxItems: 2
                        type: array
                        x-kubernetes-validations:
                        - message: must have at most one IPv4 and one IPv6 address
                          rule: "size(self) < 2 || !isIP(self[0]) || !isIP(self[1]) || ip(self[0]).family() != ip(self[1]).family()"
                      machineNetworks:
                        description: "The nodes' networks, as CIDR ranges."
                        items:
                          maxLength: 43
                          type: string
                          x-kubernetes-validations:
                          - message: must be a network such as 192.0.2.0/24
                            rule: isCIDR(self)
                        maxItems: 32
                        type: array
                        x-kubernetes-validations:
                        - message: must not name a network twice
                          rule: "self.all(one, self.filter(other, other == one).size() == 1)"
                    type: object
                    x-kubernetes-validations:
                    - message: apiServerInternalIPs cannot be removed once it is set
                      rule: "has(self.apiServerInternalIPs) || !has(oldSelf.apiServerInternalIPs)"
                    - message: ingressIPs cannot be removed once it is set
                      rule: "has(self.ingressIPs) || !has(oldSelf.ingressIPs)"
                  type:
                    description: |-
                      The platform, which says which field holds the settings.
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
                type: object
                x-kubernetes-preserve-unknown-fields: true
            type: object
          status:
            description: The values that the installer chose. Operators read these.
            properties:
              apiServerInternalURI:
                description: "Where the cluster's nodes reach its API."
                type: string
              apiServerURL:
                description: Where clients outside the cluster reach its API.
                type: string
              controlPlaneTopology:
                default: HighlyAvailable
                description: |-
                  The topology of the control plane; `HighlyAvailable` when unset. Once there is a status, it cannot change to or from `DualReplica`.
                  - HighlyAvailable: There are enough nodes to survive the loss of one.
                  - HighlyAvailableArbiter: Two or more control-plane nodes, and a small one that only adds a vote to etcd.
                  - SingleReplica: One node.
                  - DualReplica: Two control-plane nodes, of which the survivor powers the other off before it goes on alone.
                  - External: The control plane runs outside the cluster.
                enum:
                - HighlyAvailable
                - HighlyAvailableArbiter
                - SingleReplica
                - DualReplica
                - External
                type: string
              cpuPartitioning:
                default: None
                description: |-
                  Whether nodes keep some CPUs for the cluster's own workloads; `None` when unset.
                  - None: No node.
                  - AllNodes: Every node.
                enum:
                - None
                - AllNodes
                type: string
              etcdDiscoveryDomain:
                description: No longer used.
                type: string
              infrastructureName:
                description: "The cluster's ID, with which the names of its cloud resources begin."
                type: string
              infrastructureTopology:
                default: HighlyAvailable
                description: |-
                  Whether services outside the control plane run on several nodes; `HighlyAvailable` when unset.
                  - HighlyAvailable: There are enough nodes to survive the loss of one.
                  - SingleReplica: One node.
                enum:
                - HighlyAvailable
                - SingleReplica
                type: string
              platform:
                description: |-
                  An older field for `platformStatus.type`.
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
              platformStatus:
                description: "The platform, and its status."
                properties:
                  aws:
                    description: The status on AWS.
                    properties:
                      cloudLoadBalancerConfig:
                        default:
                          dnsType: PlatformDefault
                        description: "Who answers DNS queries for the load balancers; the platform when unset."
                        nullable: true
                        properties:
                          clusterHosted:
                            description: "The addresses with which the cluster answers DNS queries. Requires the `dnsType` `ClusterHosted`."
                            properties:
                              apiIntLoadBalancerIPs:
                                description: "The addresses of the internal API's load balancer."
                                items:
                                  maxLength: 39
                                  type: string
                                  x-kubernetes-validations:
                                  - message: must be an IP address
                                    rule: isIP(self)
                                maxItems: 16
                                type: array
                                x-kubernetes-list-type: set
                              apiLoadBalancerIPs:
                                description: "The addresses of the public API's load balancer."
                                items:
                                  maxLength: 39
                                  type: string
                                  x-kubernetes-validations:
                                  - message: must be an IP address
                                    rule: isIP(self)
                                maxItems: 16
                                type: array
                                x-kubernetes-list-type: set
                              ingressLoadBalancerIPs:
                                description: The addresses of the ingress load balancer.
                                items:
                                  maxLength: 39
                                  type: string
                                  x-kubernetes-validations:
                                  - message: must be an IP address
                                    rule: isIP(self)
                                maxItems: 16
                                type: array
                                x-kubernetes-list-type: set
                            type: object
                          dnsType:
                            default: PlatformDefault
                            description: |-
                              Who resolves the load balancers' names; `PlatformDefault` when unset. It cannot change.
                              - ClusterHosted: The cluster itself.
                              - PlatformDefault: The cloud's DNS service.
                            enum:
                            - ClusterHosted
                            - PlatformDefault
                            type: string
                            x-kubernetes-validations:
                            - message: cannot change once it is set
                              rule: self == oldSelf
                        type: object
                        x-kubernetes-validations:
                        - message: clusterHosted needs the dnsType ClusterHosted
                          rule: "!has(self.clusterHosted) || self.?dnsType.orValue('ClusterHosted') == 'ClusterHosted'"
                      ipFamily:
                        default: IPv4
                        description: |-
                          The IP versions of the cluster's network; `IPv4` when unset. It cannot change.
                          - IPv4: IPv4 alone.
                          - DualStackIPv6Primary: IPv4 and IPv6, with IPv6 first.
                          - DualStackIPv4Primary: IPv4 and IPv6, with IPv4 first.
                        enum:
                        - IPv4
                        - DualStackIPv6Primary
                        - DualStackIPv4Primary
                        type: string
                        x-kubernetes-validations:
                        - message: cannot change once it is set
                          rule: self == oldSelf
                      region:
                        description: "The region in which the cluster's resources are created."
                        type: string
                      resourceTags:
                        description: Tags for every resource of the cluster.
                        items:
                          properties:
                            key:
                              description: "The tag's name."
                              maxLength: 128
                              minLength: 1
                              pattern: "^[A-Za-z0-9_ +-@]+$"
                              type: string
                            value:
                              description: "The tag's value."
                              maxLength: 256
                              minLength: 1
                              pattern: "^[A-Za-z0-9_ +-@]+$"
                              type: string
                          required:
                          - key
                          - value
                          type: object
                        maxItems: 25
                        type: array
                      serviceEndpoints:
                        description: "The endpoints in use instead of AWS's own."
                        items:
                          properties:
                            name:
                              description: "The service, such as `ec2`."
                              pattern: "^[a-z0-9-]+$"
                              type: string
                            url:
                              description: "The service's address, which begins with `https://`."
                              pattern: "^https://"
                              type: string
                          type: object
                        type: array
                    type: object
                  baremetal:
                    description: The status on bare metal.
                    properties:
                      apiServerInternalIP:
                        description: "An older field for the first entry of `apiServerInternalIPs`."
                        type: string
                      apiServerInternalIPs:
                        description: "The virtual IP addresses of the API, one for each IP version."
                        items:
                          type: string
                        maxItems: 2
                        type: array
                        x-kubernetes-validations:
                        - message: must have at most one IPv4 and one IPv6 address
                          rule: "size(self) < 2 || !isIP(self[0]) || !isIP(self[1]) || ip(self[0]).family() != ip(self[1]).family()"
                      dnsRecordsType:
                        description: |-
                          Who manages the DNS records of the API and ingress. `External` needs a `UserManaged` load balancer.
                          - Internal: The cluster.
                          - External: The user.
                        enum:
                        - Internal
                        - External
                        type: string
                      ingressIP:
                        description: "An older field for the first entry of `ingressIPs`."
                        type: string
                      ingressIPs:
                        description: "The virtual IP addresses of ingress, one for each IP version."
                        items:
                          type: string
                        maxItems: 2
                        type: array
                        x-kubernetes-validations:
                        - message: must have at most one IPv4 and one IPv6 address
                          rule: "size(self) < 2 || !isIP(self[0]) || !isIP(self[1]) || ip(self[0]).family() != ip(self[1]).family()"
                      loadBalancer:
                        default:
                          type: OpenShiftManagedDefault
                        description: "Who runs the load balancers; the cluster when unset."
                        properties:
                          type:
                            default: OpenShiftManagedDefault
                            description: |-
                              Who runs the load balancers; `OpenShiftManagedDefault` when unset. It cannot change.
                              - OpenShiftManagedDefault: The cluster, on its own nodes.
                              - UserManaged: The user.
                            enum:
                            - OpenShiftManagedDefault
                            - UserManaged
                            type: string
                            x-kubernetes-validations:
                            - message: cannot change once it is set
                              rule: self == oldSelf
                        type: object
                      machineNetworks:
                        description: "The nodes' networks, as CIDR ranges."
                        items:
                          maxLength: 43
                          type: string
                          x-kubernetes-validations:
                          - message: must be a network such as 192.0.2.0/24
                            rule: isCIDR(self)
                        maxItems: 32
                        type: array
                        x-kubernetes-validations:
                        - message: must not name a network twice
                          rule: "self.all(one, self.filter(other, other == one).size() == 1)"
                      nodeDNSIP:
                        description: The address of the DNS server that the nodes use.
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: dnsRecordsType can be External only with a loadBalancer of the type UserManaged
                      rule: "self.?dnsRecordsType.orValue('') != 'External' || self.?loadBalancer.type.orValue('') == 'UserManaged'"
                  external:
                    description: The status on an external platform.
                    properties:
                      cloudControllerManager:
                        description: "Whether nodes wait for a cloud controller manager. It cannot be added, removed or changed."
                        properties:
                          state:
                            description: |-
                              Whether the platform has a cloud controller manager; it has none when unset.
                              - External: New nodes stay tainted until the cloud controller manager has initialised them.
                              - None: New nodes do not wait for a cloud controller manager.
                            enum:
                            - External
                            - None
                            - ""
                            type: string
                        type: object
                        x-kubernetes-validations:
                        - message: state cannot change after the installation
                          rule: "has(oldSelf.state) ? has(self.state) && self.state == oldSelf.state : self.?state.orValue('') != 'External'"
                    type: object
                    x-kubernetes-validations:
                    - message: cloudControllerManager cannot be added or removed after the installation
                      rule: has(self.cloudControllerManager) == has(oldSelf.cloudControllerManager)
                  ibmcloud:
                    description: The status on IBM Cloud.
                    properties:
                      cisInstanceCRN:
                        description: "The Internet Services instance that has the cluster's public DNS zone."
                        type: string
                      dnsInstanceCRN:
                        description: "The DNS Services instance that has the cluster's private DNS zone."
                        type: string
                      location:
                        description: The region.
                        type: string
                      providerType:
                        description: |-
                          The kind of infrastructure.
                          - Classic: Classic infrastructure.
                          - VPC: A Virtual Private Cloud.
                          - UPI: Infrastructure that the user made.
                        type: string
                      resourceGroupName:
                        description: "The resource group in which the cluster's resources are created."
                        type: string
                      serviceEndpoints:
                        description: "The endpoints in use instead of IBM's own."
                        items:
                          properties:
                            name:
                              description: |-
                                The service.
                                - CIS: Internet Services.
                                - COS: Object Storage.
                                - COSConfig: The configuration of Object Storage.
                                - DNSServices: Private DNS.
                                - GlobalCatalog: The Global Catalog.
                                - GlobalSearch: The search for resources.
                                - GlobalTagging: The tagging service.
                                - HyperProtect: Hyper Protect's keys.
                                - IAM: Identity and access.
                                - KeyProtect: Key Protect's keys.
                                - ResourceController: The Resource Controller, which manages service instances.
                                - ResourceManager: The Resource Manager, which manages resource groups.
                                - VPC: Virtual Private Cloud.
                              enum:
                              - CIS
                              - COS
                              - COSConfig
                              - DNSServices
                              - GlobalCatalog
                              - GlobalSearch
                              - GlobalTagging
                              - HyperProtect
                              - IAM
                              - KeyProtect
                              - ResourceController
                              - ResourceManager
                              - VPC
                              type: string
                            url:
                              description: "The service's address."
                              maxLength: 300
                              type: string
                              x-kubernetes-validations:
                              - message: must be a URL
                                rule: isURL(self)
                          required:
                          - name
                          - url
                          type: object
                        maxItems: 13
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                    type: object
                  openstack:
                    description: The status on OpenStack.
                    properties:
                      apiServerInternalIP:
                        description: "An older field for the first entry of `apiServerInternalIPs`."
                        type: string
                      apiServerInternalIPs:
                        description: "The virtual IP addresses of the API, one for each IP version."
                        items:
                          type: string
                        maxItems: 2
                        type: array
                        x-kubernetes-validations:
                        - message: must have at most one IPv4 and one IPv6 address
                          rule: "size(self) < 2 || !isIP(self[0]) || !isIP(self[1]) || ip(self[0]).family() != ip(self[1]).family()"
                      cloudName:
                        description: "The entry of `clouds.yaml` that the cluster uses."
                        type: string
                      dnsRecordsType:
                        description: |-
                          Who manages the DNS records of the API and ingress. `External` needs a `UserManaged` load balancer.
                          - Internal: The cluster.
                          - External: The user.
                        enum:
                        - Internal
                        - External
                        type: string
                      ingressIP:
                        description: "An older field for the first entry of `ingressIPs`."
                        type: string
                      ingressIPs:
                        description: "The virtual IP addresses of ingress, one for each IP version."
                        items:
                          type: string
                        maxItems: 2
                        type: array
                        x-kubernetes-validations:
                        - message: must have at most one IPv4 and one IPv6 address
                          rule: "size(self) < 2 || !isIP(self[0]) || !isIP(self[1]) || ip(self[0]).family() != ip(self[1]).family()"
                      loadBalancer:
                        default:
                          type: OpenShiftManagedDefault
                        description: "Who runs the load balancers; the cluster when unset."
                        properties:
                          type:
                            default: OpenShiftManagedDefault
                            description: |-
                              Who runs the load balancers; `OpenShiftManagedDefault` when unset. It cannot change.
                              - OpenShiftManagedDefault: The cluster, on its own nodes.
                              - UserManaged: The user.
                            enum:
                            - OpenShiftManagedDefault
                            - UserManaged
                            type: string
                            x-kubernetes-validations:
                            - message: cannot change once it is set
                              rule: self == oldSelf
                        type: object
                      machineNetworks:
                        description: "The nodes' networks, as CIDR ranges."
                        items:
                          maxLength: 43
                          type: string
                          x-kubernetes-validations:
                          - message: must be a network such as 192.0.2.0/24
                            rule: isCIDR(self)
                        maxItems: 32
                        type: array
                        x-kubernetes-validations:
                        - message: must not name a network twice
                          rule: "self.all(one, self.filter(other, other == one).size() == 1)"
                      nodeDNSIP:
                        description: The address of the DNS server that the nodes use.
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: dnsRecordsType can be External only with a loadBalancer of the type UserManaged
                      rule: "self.?dnsRecordsType.orValue('') != 'External' || self.?loadBalancer.type.orValue('') == 'UserManaged'"
                  type:
                    description: |-
                      The platform, which says which field holds the status. `None` has no such field.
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
                type: object
                x-kubernetes-preserve-unknown-fields: true
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
