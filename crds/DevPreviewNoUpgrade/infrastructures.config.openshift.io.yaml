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
              controlPlaneTopology:
                description: |-
                  The topology to move to. The one possible move is from `SingleReplica` to `HighlyAvailable`.
                  - HighlyAvailable: There are enough nodes to survive the loss of one.
                  - SingleReplica: One node.
                enum:
                - HighlyAvailable
                - SingleReplica
                type: string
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
                  azure:
                    description: The settings on Azure.
                    properties: {}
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
                  gcp:
                    description: The settings on Google Cloud.
                    properties: {}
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
                  nutanix:
                    description: The settings on Nutanix.
                    properties:
                      failureDomains:
                        description: The places over which machines can be spread. A machine names one of them.
                        items:
                          properties:
                            cluster:
                              description: The Prism Element in which the machines are created.
                              properties:
                                name:
                                  description: "The resource's name, for the type `Name`."
                                  type: string
                                type:
                                  description: |-
                                    Which of the other two fields is set.
                                    - UUID: By its UUID.
                                    - Name: By its name.
                                  enum:
                                  - UUID
                                  - Name
                                  type: string
                                uuid:
                                  description: "The resource's UUID, for the type `UUID`."
                                  type: string
                              required:
                              - type
                              type: object
                              x-kubernetes-validations:
                              - message: "uuid must be set if the type is UUID, and only then"
                                rule: "has(self.uuid) == (self.type == 'UUID')"
                              - message: "name must be set if the type is Name, and only then"
                                rule: "has(self.name) == (self.type == 'Name')"
                            name:
                              description: The name by which machines refer to this failure domain.
                              maxLength: 64
                              minLength: 1
                              pattern: "[a-z0-9]"
                              type: string
                            subnets:
                              description: "The subnets of the machines. More than one needs the `NutanixMultiSubnets` feature gate."
                              items:
                                properties:
                                  name:
                                    description: "The resource's name, for the type `Name`."
                                    type: string
                                  type:
                                    description: |-
                                      Which of the other two fields is set.
                                      - UUID: By its UUID.
                                      - Name: By its name.
                                    enum:
                                    - UUID
                                    - Name
                                    type: string
                                  uuid:
                                    description: "The resource's UUID, for the type `UUID`."
                                    type: string
                                required:
                                - type
                                type: object
                                x-kubernetes-validations:
                                - message: "uuid must be set if the type is UUID, and only then"
                                  rule: "has(self.uuid) == (self.type == 'UUID')"
                                - message: "name must be set if the type is Name, and only then"
                                  rule: "has(self.name) == (self.type == 'Name')"
                              maxItems: 32
                              minItems: 1
                              type: array
                              x-kubernetes-validations:
                              - message: must not name a subnet twice
                                rule: "self.all(one, self.exists_one(other, other == one))"
                          required:
                          - name
                          - cluster
                          - subnets
                          type: object
                        maxItems: 32
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      prismCentral:
                        description: "Where Prism Central, which manages the Prism Elements, is reached."
                        properties:
                          address:
                            description: The DNS name or IP address.
                            maxLength: 256
                            type: string
                          port:
                            description: The TCP port.
                            format: int32
                            maximum: 65535.0
                            minimum: 1.0
                            type: integer
                        required:
                        - address
                        - port
                        type: object
                      prismElements:
                        description: "The Prism Elements, or Nutanix clusters, that run the machines."
                        items:
                          properties:
                            endpoint:
                              description: Where it is reached.
                              properties:
                                address:
                                  description: The DNS name or IP address.
                                  maxLength: 256
                                  type: string
                                port:
                                  description: The TCP port.
                                  format: int32
                                  maximum: 65535.0
                                  minimum: 1.0
                                  type: integer
                              required:
                              - address
                              - port
                              type: object
                            name:
                              description: "The Prism Element's name."
                              maxLength: 256
                              type: string
                          required:
                          - name
                          - endpoint
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                    required:
                    - prismCentral
                    - prismElements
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
                  powervs:
                    description: The settings on IBM Power Virtual Server.
                    properties:
                      serviceEndpoints:
                        description: "Endpoints to use instead of IBM's own."
                        items:
                          properties:
                            name:
                              description: |-
                                The service. An older cluster may have stored a name in lower case, such as `iam`.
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
                                - Power: Power Virtual Server.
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
                              - Power
                              - ResourceController
                              - ResourceManager
                              - VPC
                              type: string
                            url:
                              description: "The service's address, which begins with `https://`."
                              format: uri
                              pattern: "^https://"
                              type: string
                          required:
                          - name
                          - url
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                    type: object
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
                  vsphere:
                    description: The settings on vSphere.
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
                      failureDomains:
                        description: The places over which machines can be spread.
                        items:
                          properties:
                            name:
                              description: The name by which a ControlPlaneMachineSet refers to this failure domain.
                              maxLength: 256
                              minLength: 1
                              type: string
                            region:
                              description: "The region, which is a vCenter tag of the category `openshift-region`."
                              maxLength: 80
                              minLength: 1
                              type: string
                            regionAffinity:
                              description: "What the region stands for; a datacenter when unset."
                              properties:
                                type:
                                  description: |-
                                    The kind of object that has the region's tag.
                                    - ComputeCluster: A compute cluster, whose zones are groups of hosts.
                                    - Datacenter: A datacenter, whose zones are compute clusters.
                                  enum:
                                  - ComputeCluster
                                  - Datacenter
                                  type: string
                              required:
                              - type
                              type: object
                            server:
                              anyOf:
                              - format: ipv4
                              - format: ipv6
                              - format: hostname
                              description: The DNS name or IP address of the vCenter.
                              maxLength: 255
                              minLength: 1
                              type: string
                            topology:
                              description: Where in the vCenter the machines are created.
                              properties:
                                computeCluster:
                                  description: "The compute cluster's path, such as `/dc1/host/cluster1`."
                                  maxLength: 2048
                                  pattern: "^/.*/host/"
                                  type: string
                                datacenter:
                                  description: "The datacenter's name."
                                  maxLength: 80
                                  type: string
                                datastore:
                                  description: "The datastore's path, such as `/dc1/datastore/store1`."
                                  maxLength: 2048
                                  pattern: "^/.*/datastore/"
                                  type: string
                                folder:
                                  description: "The path of the machines' folder; one with the cluster's ID as its name when unset."
                                  maxLength: 2048
                                  pattern: "^/.*/vm/"
                                  type: string
                                networks:
                                  description: "The port groups of a machine, one for each network adapter. More than one needs the `VSphereMultiNetworks` feature gate."
                                  items:
                                    type: string
                                  maxItems: 10
                                  minItems: 1
                                  type: array
                                resourcePool:
                                  description: "The resource pool's path; the compute cluster's own `Resources` when unset."
                                  maxLength: 2048
                                  pattern: "^/.*/host/.*/Resources"
                                  type: string
                                template:
                                  description: "The path of the template that machines are cloned from; the installer's when unset."
                                  maxLength: 2048
                                  minLength: 1
                                  pattern: "^/.*/vm/"
                                  type: string
                              required:
                              - datacenter
                              - computeCluster
                              - networks
                              - datastore
                              type: object
                            zone:
                              description: "The zone, which is a vCenter tag of the category `openshift-zone`."
                              maxLength: 80
                              minLength: 1
                              type: string
                            zoneAffinity:
                              description: "What the zone stands for; a compute cluster when unset."
                              properties:
                                hostGroup:
                                  description: "The hosts of the zone, for the type `HostGroup`."
                                  properties:
                                    hostGroup:
                                      description: The group of hosts.
                                      maxLength: 80
                                      minLength: 1
                                      type: string
                                    vmGroup:
                                      description: "The group of virtual machines that the zone's machines join."
                                      maxLength: 80
                                      minLength: 1
                                      type: string
                                    vmHostRule:
                                      description: The affinity rule that keeps the one group on the other.
                                      maxLength: 80
                                      minLength: 1
                                      type: string
                                  required:
                                  - vmGroup
                                  - hostGroup
                                  - vmHostRule
                                  type: object
                                type:
                                  description: |-
                                    The kind of object that has the zone's tag.
                                    - HostGroup: A group of hosts.
                                    - ComputeCluster: A compute cluster.
                                  enum:
                                  - HostGroup
                                  - ComputeCluster
                                  type: string
                              required:
                              - type
                              type: object
                              x-kubernetes-validations:
                              - message: "hostGroup must be set if the type is HostGroup, and only then"
                                rule: "has(self.hostGroup) == (self.type == 'HostGroup')"
                          required:
                          - name
                          - region
                          - zone
                          - server
                          - topology
                          type: object
                          x-kubernetes-validations:
                          - message: a zoneAffinity of the type HostGroup needs a regionAffinity of the type ComputeCluster
                            rule: "!has(self.zoneAffinity) || self.zoneAffinity.type != 'HostGroup' || (has(self.regionAffinity) && self.regionAffinity.type == 'ComputeCluster')"
                          - message: a zoneAffinity of the type ComputeCluster needs a regionAffinity of the type Datacenter
                            rule: "!has(self.zoneAffinity) || self.zoneAffinity.type != 'ComputeCluster' || (has(self.regionAffinity) && self.regionAffinity.type == 'Datacenter')"
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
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
                      nodeNetworking:
                        description: "Which of a machine's addresses become those of its node; the first one found when unset."
                        properties:
                          external:
                            description: "Selects the node's external address."
                            properties:
                              excludeNetworkSubnetCidr:
                                description: The CIDR ranges whose addresses are passed over.
                                items:
                                  format: cidr
                                  type: string
                                type: array
                              network:
                                description: "The network on which the address is looked for; any network when unset."
                                type: string
                              networkSubnetCidr:
                                description: "The CIDR ranges in which the address is looked for; any range when unset."
                                items:
                                  format: cidr
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                            type: object
                          internal:
                            description: "Selects the node's internal address."
                            properties:
                              excludeNetworkSubnetCidr:
                                description: The CIDR ranges whose addresses are passed over.
                                items:
                                  format: cidr
                                  type: string
                                type: array
                              network:
                                description: "The network on which the address is looked for; any network when unset."
                                type: string
                              networkSubnetCidr:
                                description: "The CIDR ranges in which the address is looked for; any range when unset."
                                items:
                                  format: cidr
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                            type: object
                        type: object
                      vcenters:
                        description: "The vCenters that the cluster uses; those in the cloud provider's configuration when unset."
                        items:
                          properties:
                            datacenters:
                              description: The datacenters in which the cluster has machines.
                              items:
                                type: string
                              minItems: 1
                              type: array
                              x-kubernetes-list-type: set
                            port:
                              description: "The TCP port; 443 when unset."
                              format: int32
                              maximum: 32767.0
                              minimum: 1.0
                              type: integer
                            server:
                              anyOf:
                              - format: ipv4
                              - format: ipv6
                              - format: hostname
                              description: "The vCenter's DNS name or IP address."
                              maxLength: 255
                              type: string
                          required:
                          - server
                          - datacenters
                          type: object
                        maxItems: 3
                        minItems: 1
                        type: array
                        x-kubernetes-validations:
                        - message: must not name a server twice
                          rule: "self.all(one, self.exists_one(other, other.server == one.server))"
                        - message: one update cannot both add and remove a vCenter
                          rule: "size(self) < size(oldSelf) ? self.all(after, oldSelf.exists(before, before.server == after.server)) : oldSelf.all(before, self.exists(after, before.server == after.server))"
                    type: object
                    x-kubernetes-validations:
                    - message: the server of each failure domain must be in vcenters
                      rule: "!has(self.failureDomains) || self.failureDomains.all(domain, has(self.vcenters) && self.vcenters.exists(vcenter, vcenter.server == domain.server))"
                    - message: apiServerInternalIPs cannot be removed once it is set
                      rule: "has(self.apiServerInternalIPs) || !has(oldSelf.apiServerInternalIPs)"
                    - message: ingressIPs cannot be removed once it is set
                      rule: "has(self.ingressIPs) || !has(oldSelf.ingressIPs)"
                type: object
                x-kubernetes-preserve-unknown-fields: true
                x-kubernetes-validations:
                - message: vsphere.vcenters cannot be removed once it is set
                  rule: "self.?vsphere.vcenters.hasValue() || !oldSelf.?vsphere.vcenters.hasValue()"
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
                  azure:
                    description: The status on Azure.
                    properties:
                      armEndpoint:
                        description: "The address of the Resource Manager, in a cloud that has no well-known one, such as Azure Stack Hub."
                        type: string
                      cloudLoadBalancerConfig:
                        default:
                          dnsType: PlatformDefault
                        description: "Who answers DNS queries for the load balancers; the platform when unset."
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
                      cloudName:
                        description: |-
                          The cloud that the cluster is in; `AzurePublicCloud` when unset.
                          - AzurePublicCloud: The worldwide cloud.
                          - AzureUSGovernmentCloud: The cloud of the US government.
                          - AzureChinaCloud: The cloud in China.
                          - AzureGermanCloud: The cloud in Germany.
                          - AzureStackCloud: Azure Stack Hub, which runs on the user's premises.
                          - AzureUSSecCloud: The cloud of the US government for secret data.
                        enum:
                        - AzurePublicCloud
                        - AzureUSGovernmentCloud
                        - AzureChinaCloud
                        - AzureGermanCloud
                        - AzureStackCloud
                        - AzureUSSecCloud
                        - ""
                        type: string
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
                      networkResourceGroupName:
                        description: "The resource group of the virtual network and its subnets; `resourceGroupName` when unset."
                        type: string
                      resourceGroupName:
                        description: "The resource group in which the cluster's resources are created."
                        type: string
                      resourceTags:
                        description: Tags for every resource of the cluster. They cannot change after the installation.
                        items:
                          properties:
                            key:
                              description: "The tag's name."
                              maxLength: 128
                              minLength: 1
                              pattern: "^[A-Za-z]([A-Za-z0-9_.-]*[A-Za-z0-9_])?$"
                              type: string
                            value:
                              description: "The tag's value."
                              maxLength: 256
                              minLength: 1
                              pattern: "^[A-Za-z0-9_+-@]+$"
                              type: string
                          required:
                          - key
                          - value
                          type: object
                        maxItems: 10
                        type: array
                        x-kubernetes-validations:
                        - message: cannot change after the installation
                          rule: "oldSelf.all(item, item in self) && self.all(item, item in oldSelf)"
                    type: object
                    x-kubernetes-validations:
                    - message: resourceTags cannot be added or removed after the installation
                      rule: has(self.resourceTags) == has(oldSelf.resourceTags)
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
                      vipManagement:
                        description: |-
                          How the virtual addresses are announced. It cannot change.
                          - Keepalived: By VRRP, on the local network.
                          - BGP: By BGP, to routers.
                        enum:
                        - Keepalived
                        - BGP
                        type: string
                        x-kubernetes-validations:
                        - message: cannot change once it is set
                          rule: self == oldSelf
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
                  gcp:
                    description: The status on Google Cloud.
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
                      projectID:
                        description: "The project in which the cluster's resources are created."
                        type: string
                      region:
                        description: "The region in which the cluster's resources are created."
                        type: string
                      resourceLabels:
                        description: Labels for every resource of the cluster. They cannot change after the installation.
                        items:
                          properties:
                            key:
                              description: "The label's name, which cannot begin with `openshift-io` or `kubernetes-io`."
                              maxLength: 63
                              minLength: 1
                              pattern: "^[a-z][a-z0-9_-]*$"
                              type: string
                              x-kubernetes-validations:
                              - message: must not begin with kubernetes-io or openshift-io
                                rule: "!(self.startsWith('kubernetes-io') || self.startsWith('openshift-io'))"
                            value:
                              description: "The label's value."
                              maxLength: 63
                              minLength: 1
                              pattern: "^[a-z0-9_-]+$"
                              type: string
                          required:
                          - key
                          - value
                          type: object
                        maxItems: 32
                        type: array
                        x-kubernetes-list-map-keys:
                        - key
                        x-kubernetes-list-type: map
                        x-kubernetes-validations:
                        - message: cannot change after the installation
                          rule: "oldSelf.all(item, item in self) && self.all(item, item in oldSelf)"
                      resourceTags:
                        description: Resource Manager tags for every resource of the cluster. They cannot change after the installation.
                        items:
                          properties:
                            key:
                              description: "The tag's short name."
                              maxLength: 63
                              minLength: 1
                              pattern: "^[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$"
                              type: string
                            parentID:
                              description: "The number of the organisation, or the ID of the project, that defines the tag."
                              maxLength: 32
                              minLength: 1
                              pattern: "^([1-9][0-9]*|[a-z][a-z0-9-]{4,28}[a-z0-9])$"
                              type: string
                            value:
                              description: "The short name of the tag's value."
                              maxLength: 63
                              minLength: 1
                              pattern: "^[A-Za-z0-9]([A-Za-z0-9\\s_.@%=+:,*#&()\\[\\]{}-]*[A-Za-z0-9])?$"
                              type: string
                          required:
                          - parentID
                          - key
                          - value
                          type: object
                        maxItems: 50
                        type: array
                        x-kubernetes-list-map-keys:
                        - key
                        x-kubernetes-list-type: map
                        x-kubernetes-validations:
                        - message: cannot change after the installation
                          rule: "oldSelf.all(item, item in self) && self.all(item, item in oldSelf)"
                      universeDomain:
                        description: "The domain under which a sovereign cloud has its APIs; `googleapis.com` when unset."
                        maxLength: 253
                        minLength: 1
                        pattern: "^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$"
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: resourceLabels cannot be added or removed after the installation
                      rule: has(self.resourceLabels) == has(oldSelf.resourceLabels)
                    - message: resourceTags cannot be added or removed after the installation
                      rule: has(self.resourceTags) == has(oldSelf.resourceTags)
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
                  nutanix:
                    description: The status on Nutanix.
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
                        x-kubernetes-list-type: set
                        x-kubernetes-validations:
                        - message: must have at most one IPv4 and one IPv6 address
                          rule: "size(self) != 2 || self == oldSelf || !isIP(self[0]) || !isIP(self[1]) || ip(self[0]).family() != ip(self[1]).family()"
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
                        x-kubernetes-list-type: set
                        x-kubernetes-validations:
                        - message: must have at most one IPv4 and one IPv6 address
                          rule: "size(self) != 2 || self == oldSelf || !isIP(self[0]) || !isIP(self[1]) || ip(self[0]).family() != ip(self[1]).family()"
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
                    type: object
                    x-kubernetes-validations:
                    - message: dnsRecordsType can be External only with a loadBalancer of the type UserManaged
                      rule: "self.?dnsRecordsType.orValue('') != 'External' || self.?loadBalancer.type.orValue('') == 'UserManaged'"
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
                  ovirt:
                    description: The status on oVirt.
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
                        x-kubernetes-list-type: set
                        x-kubernetes-validations:
                        - message: must have at most one IPv4 and one IPv6 address
                          rule: "size(self) != 2 || self == oldSelf || !isIP(self[0]) || !isIP(self[1]) || ip(self[0]).family() != ip(self[1]).family()"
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
                        x-kubernetes-list-type: set
                        x-kubernetes-validations:
                        - message: must have at most one IPv4 and one IPv6 address
                          rule: "size(self) != 2 || self == oldSelf || !isIP(self[0]) || !isIP(self[1]) || ip(self[0]).family() != ip(self[1]).family()"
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
                      nodeDNSIP:
                        description: No longer used.
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: dnsRecordsType can be External only with a loadBalancer of the type UserManaged
                      rule: "self.?dnsRecordsType.orValue('') != 'External' || self.?loadBalancer.type.orValue('') == 'UserManaged'"
                  powervs:
                    description: The status on IBM Power Virtual Server.
                    properties:
                      cisInstanceCRN:
                        description: "The Internet Services instance that has the cluster's public DNS zone."
                        type: string
                      dnsInstanceCRN:
                        description: "The DNS Services instance that has the cluster's private DNS zone."
                        type: string
                      region:
                        description: "The region in which the cluster's resources are created."
                        type: string
                      resourceGroup:
                        description: "The resource group of the cluster's resources. Once set, it cannot change or be removed."
                        maxLength: 40
                        pattern: "^[A-Za-z0-9_ -]+$"
                        type: string
                        x-kubernetes-validations:
                        - message: cannot change once it is set
                          rule: "oldSelf in [self, '']"
                      serviceEndpoints:
                        description: "The endpoints in use instead of IBM's own."
                        items:
                          properties:
                            name:
                              description: |-
                                The service. An older cluster may have stored a name in lower case, such as `iam`.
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
                                - Power: Power Virtual Server.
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
                              - Power
                              - ResourceController
                              - ResourceManager
                              - VPC
                              type: string
                            url:
                              description: "The service's address, which begins with `https://`."
                              format: uri
                              pattern: "^https://"
                              type: string
                          required:
                          - name
                          - url
                          type: object
                        type: array
                        x-kubernetes-list-map-keys:
                        - name
                        x-kubernetes-list-type: map
                      zone:
                        description: "The zone in which the cluster's resources are created."
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: resourceGroup cannot be removed once it is set
                      rule: "has(self.resourceGroup) || !has(oldSelf.resourceGroup)"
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
                  vsphere:
                    description: The status on vSphere.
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
                          rule: "size(self) != 2 || self == oldSelf || !isIP(self[0]) || !isIP(self[1]) || ip(self[0]).family() != ip(self[1]).family()"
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
                          rule: "size(self) != 2 || self == oldSelf || !isIP(self[0]) || !isIP(self[1]) || ip(self[0]).family() != ip(self[1]).family()"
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
                type: object
                x-kubernetes-preserve-unknown-fields: true
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: "spec.controlPlaneTopology must be the topology in the status, or HighlyAvailable where that is SingleReplica"
          rule: "!has(self.spec.controlPlaneTopology) || self.spec.controlPlaneTopology == oldSelf.spec.?controlPlaneTopology.orValue('') || self.spec.controlPlaneTopology == self.?status.controlPlaneTopology.orValue('') || (self.spec.controlPlaneTopology == 'HighlyAvailable' && self.?status.controlPlaneTopology.orValue('') == 'SingleReplica')"
    served: true
    storage: true
    subresources:
      status: {}
