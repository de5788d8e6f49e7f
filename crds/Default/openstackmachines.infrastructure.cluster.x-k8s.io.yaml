apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  labels:
    cluster.x-k8s.io/v1beta1: v1beta1
    cluster.x-k8s.io/v1beta2: v1beta2
    clusterctl.cluster.x-k8s.io: ""
  name: openstackmachines.infrastructure.cluster.x-k8s.io
spec:
  conversion:
    strategy: Webhook
    webhook:
      clientConfig:
        service:
          name: machine-api-webhook
          namespace: machine-api
          path: /convert
      conversionReviewVersions:
      - v1
  group: infrastructure.cluster.x-k8s.io
  names:
    categories:
    - cluster-api
    kind: OpenStackMachine
    listKind: OpenStackMachineList
    plural: openstackmachines
    shortNames:
    - osm
    singular: openstackmachine
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: ".metadata.labels['cluster\\.x-k8s\\.io/cluster-name']"
      name: Cluster
      type: string
    - jsonPath: ".status.instanceState"
      name: InstanceState
      type: string
    - jsonPath: ".spec.providerID"
      name: ProviderID
      type: string
    - jsonPath: '.metadata.ownerReferences[?(@.kind=="Machine")].name'
      name: Machine
      type: string
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    name: v1alpha6
    schema:
      openAPIV3Schema:
        description: Describes the OpenStack server behind one Cluster API Machine.
        properties:
          apiVersion:
            description: "`infrastructure.cluster.x-k8s.io/v1alpha6`."
            type: string
          kind:
            description: "`OpenStackMachine`."
            type: string
          metadata:
            type: object
          spec:
            description: The desired state of the server.
            properties:
              cloudName:
                description: "The entry of the Secret's `clouds.yaml` to use."
                type: string
              configDrive:
                description: "Whether metadata and user data are also provided on a config drive; false when unset."
                type: boolean
              flavor:
                description: The name of the flavor.
                type: string
              floatingIP:
                description: A floating IP for the server. Only a bastion gets it.
                type: string
              identityRef:
                description: "The Secret with a `clouds.yaml`; the cluster's when unset."
                properties:
                  kind:
                    description: "The kind of the object: `Secret`, which is the default in a machine but not in a template."
                    type: string
                  name:
                    description: "The Secret's name."
                    type: string
                required:
                - kind
                - name
                type: object
              image:
                description: The name of the image to boot.
                type: string
              imageUUID:
                description: "The ID of the image to boot. It takes precedence over `image`."
                type: string
              instanceID:
                description: "The server's ID in Nova. The controller sets it."
                type: string
              networks:
                description: "Networks to attach, ahead of `ports`."
                items:
                  properties:
                    filter:
                      description: A filter that selects the network.
                      properties:
                        description:
                          description: "The network's description."
                          type: string
                        id:
                          description: "The network's ID. When it is set, the filter's other fields have no effect."
                          type: string
                        name:
                          description: "The network's name."
                          type: string
                        notTags:
                          description: Tags that the network must not have all of. It may have some of them.
                          type: string
                        notTagsAny:
                          description: Tags of which the network must have none.
                          type: string
                        projectId:
                          description: "The ID of the network's project."
                          type: string
                        tags:
                          description: Tags that the network must all have.
                          type: string
                        tagsAny:
                          description: Tags of which the network must have at least one.
                          type: string
                      type: object
                    fixedIP:
                      description: Has no effect.
                      type: string
                    subnets:
                      description: The subnets to take addresses from.
                      items:
                        properties:
                          filter:
                            description: A filter that selects the subnet.
                            properties:
                              cidr:
                                description: "The subnet's range of addresses, such as `192.0.2.0/24`."
                                type: string
                              description:
                                description: "The subnet's description."
                                type: string
                              gateway_ip:
                                description: "The address of the subnet's gateway."
                                type: string
                              id:
                                description: "The subnet's ID. When it is set, the filter's other fields have no effect."
                                type: string
                              ipVersion:
                                description: "The subnet's IP version: 4 or 6."
                                format: int32
                                type: integer
                              ipv6AddressMode:
                                description: "How the subnet assigns IPv6 addresses, such as `slaac`."
                                type: string
                              ipv6RaMode:
                                description: "How the subnet's router advertises IPv6 addresses."
                                type: string
                              name:
                                description: "The subnet's name."
                                type: string
                              notTags:
                                description: Tags that the subnet must not have all of. It may have some of them.
                                type: string
                              notTagsAny:
                                description: Tags of which the subnet must have none.
                                type: string
                              projectId:
                                description: "The ID of the subnet's project."
                                type: string
                              tags:
                                description: Tags that the subnet must all have.
                                type: string
                              tagsAny:
                                description: Tags of which the subnet must have at least one.
                                type: string
                            type: object
                          uuid:
                            description: "The subnet's ID. It takes precedence over `filter`."
                            type: string
                        type: object
                      type: array
                    uuid:
                      description: "The network's ID. It takes precedence over `filter`."
                      type: string
                  type: object
                type: array
              ports:
                description: "The server's network interfaces, in order; one on the cluster's network when there are none."
                items:
                  properties:
                    adminStateUp:
                      description: "Whether the port is up; true when unset."
                      type: boolean
                    allowedAddressPairs:
                      description: Additional addresses that the port may send from. They need port security.
                      items:
                        properties:
                          ipAddress:
                            description: "An IP address, or a range such as `192.0.2.0/28`."
                            type: string
                          macAddress:
                            description: "The MAC address that goes with the IP address; the port's when unset."
                            type: string
                        required:
                        - ipAddress
                        type: object
                      type: array
                    description:
                      description: "The port's description."
                      type: string
                    disablePortSecurity:
                      description: "Whether Neutron lets all traffic through. When unset, the network's setting applies."
                      type: boolean
                    fixedIPs:
                      description: "The port's addresses; Neutron picks them when there are none."
                      items:
                        properties:
                          ipAddress:
                            description: "The address; a free one when unset."
                            type: string
                          subnet:
                            description: The subnet to take the address from.
                            properties:
                              cidr:
                                description: "The subnet's range of addresses, such as `192.0.2.0/24`."
                                type: string
                              description:
                                description: "The subnet's description."
                                type: string
                              gateway_ip:
                                description: "The address of the subnet's gateway."
                                type: string
                              id:
                                description: "The subnet's ID. When it is set, the filter's other fields have no effect."
                                type: string
                              ipVersion:
                                description: "The subnet's IP version: 4 or 6."
                                format: int32
                                type: integer
                              ipv6AddressMode:
                                description: "How the subnet assigns IPv6 addresses, such as `slaac`."
                                type: string
                              ipv6RaMode:
                                description: "How the subnet's router advertises IPv6 addresses."
                                type: string
                              name:
                                description: "The subnet's name."
                                type: string
                              notTags:
                                description: Tags that the subnet must not have all of. It may have some of them.
                                type: string
                              notTagsAny:
                                description: Tags of which the subnet must have none.
                                type: string
                              projectId:
                                description: "The ID of the subnet's project."
                                type: string
                              tags:
                                description: Tags that the subnet must all have.
                                type: string
                              tagsAny:
                                description: Tags of which the subnet must have at least one.
                                type: string
                            type: object
                        required:
                        - subnet
                        type: object
                      type: array
                    hostId:
                      description: The hypervisor to bind the port to. Nova overwrites it when it places the server.
                      type: string
                    macAddress:
                      description: "The port's MAC address; Neutron picks one when unset."
                      type: string
                    nameSuffix:
                      description: "The end of the port's name, after the machine's name and `-`; the port's index when unset."
                      type: string
                    network:
                      description: "The port's network; when unset, that of its first subnet, or else the cluster's."
                      properties:
                        description:
                          description: "The network's description."
                          type: string
                        id:
                          description: "The network's ID. When it is set, the filter's other fields have no effect."
                          type: string
                        name:
                          description: "The network's name."
                          type: string
                        notTags:
                          description: Tags that the network must not have all of. It may have some of them.
                          type: string
                        notTagsAny:
                          description: Tags of which the network must have none.
                          type: string
                        projectId:
                          description: "The ID of the network's project."
                          type: string
                        tags:
                          description: Tags that the network must all have.
                          type: string
                        tagsAny:
                          description: Tags of which the network must have at least one.
                          type: string
                      type: object
                    profile:
                      additionalProperties:
                        type: string
                      description: "Neutron's `binding:profile`."
                      type: object
                    projectId:
                      description: "The project to own the port; the caller's when unset."
                      type: string
                    securityGroupFilters:
                      description: Filters that select additional security groups for the port.
                      items:
                        properties:
                          filter:
                            description: A filter that the groups must also match.
                            properties:
                              description:
                                description: "The group's description."
                                type: string
                              id:
                                description: "The group's ID. When it is set, the filter's other fields have no effect."
                                type: string
                              limit:
                                description: The size of a page of results.
                                format: int64
                                type: integer
                              marker:
                                description: The ID after which results begin.
                                type: string
                              name:
                                description: "The group's name."
                                type: string
                              notTags:
                                description: Tags that the group must not have all of. It may have some of them.
                                type: string
                              notTagsAny:
                                description: Tags of which the group must have none.
                                type: string
                              projectId:
                                description: "The ID of the group's project."
                                type: string
                              sortDir:
                                description: The direction of that sort.
                                type: string
                              sortKey:
                                description: The attribute to sort results by.
                                type: string
                              tags:
                                description: Tags that the group must all have.
                                type: string
                              tagsAny:
                                description: Tags of which the group must have at least one.
                                type: string
                              tenantId:
                                description: "An older name for `projectId`. If both are set, `projectId` takes precedence."
                                type: string
                            type: object
                          name:
                            description: "The group's name. It takes precedence over `filter.name`."
                            type: string
                          uuid:
                            description: "The group's ID. It takes precedence over `filter.id`."
                            type: string
                        type: object
                      type: array
                    securityGroups:
                      description: "The IDs of the port's security groups. A port with neither these nor filters gets the machine's groups."
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: set
                    tags:
                      description: "Tags for the port, in addition to the machine's."
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: set
                    tenantId:
                      description: "An older name for `projectId`."
                      type: string
                    trunk:
                      description: "Whether the port is the parent of a trunk. When unset, the machine's `trunk` applies."
                      type: boolean
                    valueSpecs:
                      description: "Additional attributes for the port, for Neutron's extensions."
                      items:
                        properties:
                          key:
                            description: "The attribute's name in Neutron."
                            type: string
                          name:
                            description: A unique name for this entry. It is not sent to Neutron.
                            type: string
                          value:
                            description: "The attribute's value."
                            type: string
                        required:
                        - name
                        - key
                        - value
                        type: object
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    vnicType:
                      description: |-
                        How the port is attached; `normal` when unset.
                        - normal: Through the hypervisor's virtual switch.
                        - direct: As an SR-IOV virtual function.
                        - macvtap: Through a macvtap device on a virtual function.
                        - direct-physical: As a whole physical function.
                        - baremetal: As a bare-metal node's own interface.
                        - virtio-forwarder: Through a virtio relay to a virtual function.
                        - smart-nic: Through a bare-metal node's SmartNIC.
                        - vdpa: As a vDPA device on a virtual function.
                        - accelerator-direct: As a virtual function that Cyborg manages.
                        - accelerator-direct-physical: As a physical function that Cyborg manages.
                        - remote-managed: As a virtual function whose switch runs on a DPU.
                      type: string
                  type: object
                type: array
              providerID:
                description: "The server's identity, equal to its node's `providerID`. The controller sets it."
                type: string
              rootVolume:
                description: "A volume to boot from; the flavor's own disk when unset."
                properties:
                  availabilityZone:
                    description: "The volume's zone in Cinder; when unset, the zone with the same name as the machine's."
                    type: string
                  diskSize:
                    description: "The volume's size in GiB. When that is 0 or unset, there is no volume."
                    format: int32
                    type: integer
                  volumeType:
                    description: "The volume's type; Cinder's default when unset."
                    type: string
                type: object
              securityGroups:
                description: The security groups of each port that names none of its own.
                items:
                  properties:
                    filter:
                      description: A filter that the groups must also match.
                      properties:
                        description:
                          description: "The group's description."
                          type: string
                        id:
                          description: "The group's ID. When it is set, the filter's other fields have no effect."
                          type: string
                        limit:
                          description: The size of a page of results.
                          format: int64
                          type: integer
                        marker:
                          description: The ID after which results begin.
                          type: string
                        name:
                          description: "The group's name."
                          type: string
                        notTags:
                          description: Tags that the group must not have all of. It may have some of them.
                          type: string
                        notTagsAny:
                          description: Tags of which the group must have none.
                          type: string
                        projectId:
                          description: "The ID of the group's project."
                          type: string
                        sortDir:
                          description: The direction of that sort.
                          type: string
                        sortKey:
                          description: The attribute to sort results by.
                          type: string
                        tags:
                          description: Tags that the group must all have.
                          type: string
                        tagsAny:
                          description: Tags of which the group must have at least one.
                          type: string
                        tenantId:
                          description: "An older name for `projectId`. If both are set, `projectId` takes precedence."
                          type: string
                      type: object
                    name:
                      description: "The group's name. It takes precedence over `filter.name`."
                      type: string
                    uuid:
                      description: "The group's ID. It takes precedence over `filter.id`."
                      type: string
                  type: object
                type: array
              serverGroupID:
                description: "The ID of a server group to join; none when unset."
                type: string
              serverMetadata:
                additionalProperties:
                  type: string
                description: Metadata for the server. Keys and values have up to 255 characters.
                type: object
              sshKeyName:
                description: "The Nova key pair for SSH; none when unset."
                type: string
              subnet:
                description: The ID of the subnet whose address the machine is reached at.
                type: string
              tags:
                description: "Tags for the server and its ports: at most 50, each of up to 60 characters without `/` or `,`."
                items:
                  type: string
                type: array
                x-kubernetes-list-type: set
              trunk:
                description: "Whether each port is the parent of a trunk, unless the port sets its own `trunk`; false when unset."
                type: boolean
            required:
            - flavor
            type: object
          status:
            description: The state that the controller last observed.
            properties:
              addresses:
                description: "The server's addresses."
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
              conditions:
                description: "The machine's conditions."
                items:
                  properties:
                    lastTransitionTime:
                      description: "When `status` last changed."
                      format: date-time
                      type: string
                    message:
                      description: "A human-readable message about the condition's status."
                      maxLength: 10240
                      minLength: 1
                      type: string
                    reason:
                      description: "The reason for the condition's status, as one machine-readable word."
                      maxLength: 256
                      minLength: 1
                      type: string
                    severity:
                      description: |-
                        How serious it is when the condition does not hold.
                        - Error: Something is broken.
                        - Warning: Something may need attention.
                        - Info: Nothing needs doing.
                      maxLength: 32
                      type: string
                    status:
                      description: |-
                        Whether the condition holds.
                        - True: The condition holds.
                        - False: The condition does not hold.
                        - Unknown: The controller cannot tell.
                      type: string
                    type:
                      description: "The type of the condition, such as `InstanceReady`."
                      maxLength: 256
                      minLength: 1
                      type: string
                  required:
                  - type
                  - status
                  - lastTransitionTime
                  type: object
                type: array
              failureMessage:
                description: A human-readable message about the terminal failure.
                type: string
              failureReason:
                description: "The reason for a terminal failure, as one machine-readable word."
                type: string
              instanceState:
                description: |-
                  The server's state in Nova.
                  - BUILD: The server is being scheduled or started.
                  - ACTIVE: The server runs.
                  - ERROR: The server could not be started, or has failed.
                  - STOPPED: The server was stopped.
                  - SHUTOFF: The server is powered off.
                  - SOFT_DELETED: The server is deleted, and can still be restored.
                  - DELETED: The server is gone.
                type: string
              ready:
                description: Whether the server is ready for use.
                type: boolean
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: ".metadata.labels['cluster\\.x-k8s\\.io/cluster-name']"
      name: Cluster
      type: string
    - jsonPath: ".status.instanceState"
      name: InstanceState
      type: string
    - jsonPath: ".spec.providerID"
      name: ProviderID
      type: string
    - jsonPath: '.metadata.ownerReferences[?(@.kind=="Machine")].name'
      name: Machine
      type: string
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    name: v1alpha7
    schema:
      openAPIV3Schema:
        description: Describes the OpenStack server behind one Cluster API Machine.
        properties:
          apiVersion:
            description: "`infrastructure.cluster.x-k8s.io/v1alpha7`."
            type: string
          kind:
            description: "`OpenStackMachine`."
            type: string
          metadata:
            type: object
          spec:
            description: The desired state of the server.
            properties:
              additionalBlockDevices:
                description: Additional disks. Each must have a unique name.
                items:
                  properties:
                    name:
                      description: "The disk's tag within the server, and the end of its volume's name. It cannot be `root`."
                      type: string
                    sizeGiB:
                      description: "The disk's size in GiB."
                      format: int32
                      minimum: 1.0
                      type: integer
                    storage:
                      description: Where the disk is stored.
                      properties:
                        type:
                          description: |-
                            Whether the disk is on the hypervisor or in Cinder.
                            - Local: On the hypervisor, out of the flavor's ephemeral space.
                            - Volume: In a Cinder volume.
                          enum:
                          - Local
                          - Volume
                          type: string
                        volume:
                          description: "Options for the `Volume` type."
                          properties:
                            availabilityZone:
                              description: "The volume's zone in Cinder; when unset, the zone with the same name as the machine's."
                              type: string
                            type:
                              description: "The volume's type; Cinder's default when unset."
                              type: string
                          type: object
                      required:
                      - type
                      type: object
                  required:
                  - name
                  - sizeGiB
                  - storage
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              cloudName:
                description: "The entry of the Secret's `clouds.yaml` to use."
                type: string
              configDrive:
                description: "Whether metadata and user data are also provided on a config drive; false when unset."
                type: boolean
              flavor:
                description: The name of the flavor.
                type: string
              floatingIP:
                description: A floating IP for the server. Only a bastion gets it.
                type: string
              identityRef:
                description: "The Secret with a `clouds.yaml`; the cluster's when unset."
                properties:
                  kind:
                    description: "The kind of the object: `Secret`, which is the default in a machine but not in a template."
                    type: string
                  name:
                    description: "The Secret's name."
                    type: string
                required:
                - kind
                - name
                type: object
              image:
                description: The name of the image to boot.
                type: string
              imageUUID:
                description: "The ID of the image to boot. It takes precedence over `image`."
                type: string
              instanceID:
                description: "The server's ID in Nova. The controller sets it."
                type: string
              ports:
                description: "The server's network interfaces, in order; one on the cluster's network when there are none."
                items:
                  properties:
                    adminStateUp:
                      description: "Whether the port is up; true when unset."
                      type: boolean
                    allowedAddressPairs:
                      description: Additional addresses that the port may send from. They need port security.
                      items:
                        properties:
                          ipAddress:
                            description: "An IP address, or a range such as `192.0.2.0/28`."
                            type: string
                          macAddress:
                            description: "The MAC address that goes with the IP address; the port's when unset."
                            type: string
                        required:
                        - ipAddress
                        type: object
                      type: array
                    description:
                      description: "The port's description."
                      type: string
                    disablePortSecurity:
                      description: "Whether Neutron lets all traffic through. When unset, the network's setting applies."
                      type: boolean
                    fixedIPs:
                      description: "The port's addresses; Neutron picks them when there are none."
                      items:
                        properties:
                          ipAddress:
                            description: "The address; a free one when unset."
                            type: string
                          subnet:
                            description: The subnet to take the address from.
                            properties:
                              cidr:
                                description: "The subnet's range of addresses, such as `192.0.2.0/24`."
                                type: string
                              description:
                                description: "The subnet's description."
                                type: string
                              gateway_ip:
                                description: "The address of the subnet's gateway."
                                type: string
                              id:
                                description: "The subnet's ID. When it is set, the filter's other fields have no effect."
                                type: string
                              ipVersion:
                                description: "The subnet's IP version: 4 or 6."
                                format: int32
                                type: integer
                              ipv6AddressMode:
                                description: "How the subnet assigns IPv6 addresses, such as `slaac`."
                                type: string
                              ipv6RaMode:
                                description: "How the subnet's router advertises IPv6 addresses."
                                type: string
                              name:
                                description: "The subnet's name."
                                type: string
                              notTags:
                                description: Tags that the subnet must not have all of. It may have some of them.
                                type: string
                              notTagsAny:
                                description: Tags of which the subnet must have none.
                                type: string
                              projectId:
                                description: "The ID of the subnet's project."
                                type: string
                              tags:
                                description: Tags that the subnet must all have.
                                type: string
                              tagsAny:
                                description: Tags of which the subnet must have at least one.
                                type: string
                            type: object
                        required:
                        - subnet
                        type: object
                      type: array
                    hostId:
                      description: The hypervisor to bind the port to. Nova overwrites it when it places the server.
                      type: string
                    macAddress:
                      description: "The port's MAC address; Neutron picks one when unset."
                      type: string
                    nameSuffix:
                      description: "The end of the port's name, after the machine's name and `-`; the port's index when unset."
                      type: string
                    network:
                      description: "The port's network; when unset, that of its first subnet, or else the cluster's."
                      properties:
                        description:
                          description: "The network's description."
                          type: string
                        id:
                          description: "The network's ID. When it is set, the filter's other fields have no effect."
                          type: string
                        name:
                          description: "The network's name."
                          type: string
                        notTags:
                          description: Tags that the network must not have all of. It may have some of them.
                          type: string
                        notTagsAny:
                          description: Tags of which the network must have none.
                          type: string
                        projectId:
                          description: "The ID of the network's project."
                          type: string
                        tags:
                          description: Tags that the network must all have.
                          type: string
                        tagsAny:
                          description: Tags of which the network must have at least one.
                          type: string
                      type: object
                    profile:
                      description: "SR-IOV options; none when unset."
                      properties:
                        ovsHWOffload:
                          description: "Whether Open vSwitch hands the port's traffic to the network card; false when unset. It needs a `vnicType` such as `direct`."
                          type: boolean
                        trustedVF:
                          description: "Whether the virtual function may change its MAC address and see others' traffic; false when unset. It needs a `vnicType` such as `direct`."
                          type: boolean
                      type: object
                    propagateUplinkStatus:
                      description: "Whether a virtual function's link follows that of its physical function; Neutron decides when unset."
                      type: boolean
                    securityGroupFilters:
                      description: "The port's security groups; the machine's when unset or empty. They need port security."
                      items:
                        properties:
                          description:
                            description: "The group's description."
                            type: string
                          id:
                            description: "The group's ID. When it is set, the filter's other fields have no effect."
                            type: string
                          name:
                            description: "The group's name."
                            type: string
                          notTags:
                            description: Tags that the group must not have all of. It may have some of them.
                            type: string
                          notTagsAny:
                            description: Tags of which the group must have none.
                            type: string
                          projectId:
                            description: "The ID of the group's project."
                            type: string
                          tags:
                            description: Tags that the group must all have.
                            type: string
                          tagsAny:
                            description: Tags of which the group must have at least one.
                            type: string
                        type: object
                      type: array
                    tags:
                      description: "Tags for the port, in addition to the machine's."
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: set
                    trunk:
                      description: "Whether the port is the parent of a trunk. When unset, the machine's `trunk` applies."
                      type: boolean
                    valueSpecs:
                      description: "Additional attributes for the port, for Neutron's extensions."
                      items:
                        properties:
                          key:
                            description: "The attribute's name in Neutron."
                            type: string
                          name:
                            description: A unique name for this entry. It is not sent to Neutron.
                            type: string
                          value:
                            description: "The attribute's value."
                            type: string
                        required:
                        - name
                        - key
                        - value
                        type: object
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    vnicType:
                      description: |-
                        How the port is attached; `normal` when unset.
                        - normal: Through the hypervisor's virtual switch.
                        - direct: As an SR-IOV virtual function.
                        - macvtap: Through a macvtap device on a virtual function.
                        - direct-physical: As a whole physical function.
                        - baremetal: As a bare-metal node's own interface.
                        - virtio-forwarder: Through a virtio relay to a virtual function.
                        - smart-nic: Through a bare-metal node's SmartNIC.
                        - vdpa: As a vDPA device on a virtual function.
                        - accelerator-direct: As a virtual function that Cyborg manages.
                        - accelerator-direct-physical: As a physical function that Cyborg manages.
                        - remote-managed: As a virtual function whose switch runs on a DPU.
                      type: string
                  type: object
                type: array
              providerID:
                description: "The server's identity, equal to its node's `providerID`. The controller sets it."
                type: string
              rootVolume:
                description: "A volume to boot from; the flavor's own disk when unset."
                properties:
                  availabilityZone:
                    description: "The volume's zone in Cinder; when unset, the zone with the same name as the machine's."
                    type: string
                  diskSize:
                    description: "The volume's size in GiB. When that is 0 or unset, there is no volume."
                    format: int32
                    type: integer
                  volumeType:
                    description: "The volume's type; Cinder's default when unset."
                    type: string
                type: object
              securityGroups:
                description: The security groups of each port that names none of its own.
                items:
                  properties:
                    description:
                      description: "The group's description."
                      type: string
                    id:
                      description: "The group's ID. When it is set, the filter's other fields have no effect."
                      type: string
                    name:
                      description: "The group's name."
                      type: string
                    notTags:
                      description: Tags that the group must not have all of. It may have some of them.
                      type: string
                    notTagsAny:
                      description: Tags of which the group must have none.
                      type: string
                    projectId:
                      description: "The ID of the group's project."
                      type: string
                    tags:
                      description: Tags that the group must all have.
                      type: string
                    tagsAny:
                      description: Tags of which the group must have at least one.
                      type: string
                  type: object
                type: array
              serverGroupID:
                description: "The ID of a server group to join; none when unset."
                type: string
              serverMetadata:
                additionalProperties:
                  type: string
                description: Metadata for the server. Keys and values have up to 255 characters.
                type: object
              sshKeyName:
                description: "The Nova key pair for SSH; none when unset."
                type: string
              tags:
                description: "Tags for the server and its ports: at most 50, each of up to 60 characters without `/` or `,`."
                items:
                  type: string
                type: array
                x-kubernetes-list-type: set
              trunk:
                description: "Whether each port is the parent of a trunk, unless the port sets its own `trunk`; false when unset."
                type: boolean
            required:
            - flavor
            type: object
          status:
            description: The state that the controller last observed.
            properties:
              addresses:
                description: "The server's addresses."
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
              conditions:
                description: "The machine's conditions."
                items:
                  properties:
                    lastTransitionTime:
                      description: "When `status` last changed."
                      format: date-time
                      type: string
                    message:
                      description: "A human-readable message about the condition's status."
                      maxLength: 10240
                      minLength: 1
                      type: string
                    reason:
                      description: "The reason for the condition's status, as one machine-readable word."
                      maxLength: 256
                      minLength: 1
                      type: string
                    severity:
                      description: |-
                        How serious it is when the condition does not hold.
                        - Error: Something is broken.
                        - Warning: Something may need attention.
                        - Info: Nothing needs doing.
                      maxLength: 32
                      type: string
                    status:
                      description: |-
                        Whether the condition holds.
                        - True: The condition holds.
                        - False: The condition does not hold.
                        - Unknown: The controller cannot tell.
                      type: string
                    type:
                      description: "The type of the condition, such as `InstanceReady`."
                      maxLength: 256
                      minLength: 1
                      type: string
                  required:
                  - type
                  - status
                  - lastTransitionTime
                  type: object
                type: array
              failureMessage:
                description: A human-readable message about the terminal failure.
                type: string
              failureReason:
                description: "The reason for a terminal failure, as one machine-readable word."
                type: string
              instanceState:
                description: |-
                  The server's state in Nova.
                  - BUILD: The server is being scheduled or started.
                  - ACTIVE: The server runs.
                  - ERROR: The server could not be started, or has failed.
                  - STOPPED: The server was stopped.
                  - SHUTOFF: The server is powered off.
                  - SOFT_DELETED: The server is deleted, and can still be restored.
                  - DELETED: The server is gone.
                type: string
              ready:
                description: Whether the server is ready for use.
                type: boolean
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: ".metadata.labels['cluster\\.x-k8s\\.io/cluster-name']"
      name: Cluster
      type: string
    - jsonPath: ".status.instanceState"
      name: InstanceState
      type: string
    - jsonPath: ".spec.providerID"
      name: ProviderID
      type: string
    - jsonPath: '.metadata.ownerReferences[?(@.kind=="Machine")].name'
      name: Machine
      type: string
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: Describes the OpenStack server behind one Cluster API Machine.
        properties:
          apiVersion:
            description: "`infrastructure.cluster.x-k8s.io/v1beta1`."
            type: string
          kind:
            description: "`OpenStackMachine`."
            type: string
          metadata:
            type: object
          spec:
            description: The desired state of the server.
            properties:
              additionalBlockDevices:
                description: Additional disks. Each must have a unique name.
                items:
                  properties:
                    name:
                      description: "The disk's tag within the server, and the end of its volume's name. It cannot be `root`."
                      type: string
                    sizeGiB:
                      description: "The disk's size in GiB."
                      format: int32
                      minimum: 1.0
                      type: integer
                    storage:
                      description: Where the disk is stored.
                      properties:
                        type:
                          description: |-
                            Whether the disk is on the hypervisor or in Cinder.
                            - Local: On the hypervisor, out of the flavor's ephemeral space.
                            - Volume: In a Cinder volume.
                          enum:
                          - Local
                          - Volume
                          type: string
                        volume:
                          description: "Options for the `Volume` type."
                          properties:
                            availabilityZone:
                              description: "The volume's zone in Cinder; Cinder's default when unset."
                              properties:
                                from:
                                  default: Name
                                  description: |-
                                    Where the zone's name comes from; `Name` when unset.
                                    - Name: From the `name` field.
                                    - Machine: From the machine's failure domain.
                                  enum:
                                  - Name
                                  - Machine
                                  type: string
                                name:
                                  description: "The zone's name, without spaces. It is set exactly when `from` is `Name`."
                                  minLength: 1
                                  pattern: "^[^ ]+$"
                                  type: string
                              type: object
                              x-kubernetes-validations:
                              - message: "must have a name when from is Name, and only then"
                                rule: "has(self.name) == (self.?from.orValue('Name') == 'Name')"
                            type:
                              description: "The volume's type; Cinder's default when unset."
                              type: string
                          type: object
                      required:
                      - type
                      type: object
                  required:
                  - name
                  - sizeGiB
                  - storage
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              configDrive:
                description: "Whether metadata and user data are also provided on a config drive; false when unset."
                type: boolean
              flavor:
                description: "The name of the flavor. This or `flavorID` is required."
                minLength: 1
                type: string
              flavorID:
                description: "The ID of the flavor. It takes precedence over `flavor`."
                minLength: 1
                type: string
              floatingIPPoolRef:
                description: "A pool to claim a floating IP from; none when unset."
                properties:
                  apiGroup:
                    description: "The object's API group; the core group when unset."
                    type: string
                  kind:
                    description: "The object's `kind`."
                    type: string
                  name:
                    description: "The object's name."
                    type: string
                required:
                - kind
                - name
                type: object
                x-kubernetes-map-type: atomic
              identityRef:
                description: "The credentials to use; the cluster's when unset."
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
              image:
                description: The image to boot.
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: A filter that the image must match in full. At least one of its fields must be set.
                    minProperties: 1
                    properties:
                      name:
                        description: "The image's name."
                        type: string
                      tags:
                        description: Tags that the image must all have.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  id:
                    description: "The image's ID."
                    format: uuid
                    type: string
                  imageRef:
                    description: "An `Image` of the OpenStack Resource Controller, in the machine's namespace."
                    properties:
                      name:
                        description: "The object's name."
                        type: string
                    required:
                    - name
                    type: object
                type: object
              ports:
                description: "The server's network interfaces, in order; one on the cluster's network when there are none."
                items:
                  properties:
                    adminStateUp:
                      description: "Whether the port is up; true when unset."
                      type: boolean
                    allowedAddressPairs:
                      description: Additional addresses that the port may send from. They need port security.
                      items:
                        properties:
                          ipAddress:
                            description: "An IP address, or a range such as `192.0.2.0/28`."
                            type: string
                          macAddress:
                            description: "The MAC address that goes with the IP address; the port's when unset."
                            type: string
                        required:
                        - ipAddress
                        type: object
                      type: array
                    description:
                      description: "The port's description."
                      type: string
                    disablePortSecurity:
                      description: "Whether Neutron lets all traffic through. When unset, the network's setting applies."
                      type: boolean
                    fixedIPs:
                      description: "The port's addresses; Neutron picks them when there are none."
                      items:
                        properties:
                          ipAddress:
                            description: "The address; a free one when unset."
                            type: string
                          subnet:
                            description: "The subnet to take the address from; the one that holds `ipAddress` when unset."
                            maxProperties: 1
                            minProperties: 1
                            properties:
                              filter:
                                description: A filter that the resource must match in full. At least one of its fields must be set.
                                minProperties: 1
                                properties:
                                  cidr:
                                    description: "The subnet's range of addresses, such as `192.0.2.0/24`."
                                    type: string
                                  description:
                                    description: "The subnet's description."
                                    type: string
                                  gatewayIP:
                                    description: "The address of the subnet's gateway."
                                    type: string
                                  ipVersion:
                                    description: "The subnet's IP version: 4 or 6."
                                    format: int32
                                    type: integer
                                  ipv6AddressMode:
                                    description: "How the subnet assigns IPv6 addresses, such as `slaac`."
                                    type: string
                                  ipv6RAMode:
                                    description: "How the subnet's router advertises IPv6 addresses."
                                    type: string
                                  name:
                                    description: "The subnet's name."
                                    type: string
                                  notTags:
                                    description: Tags that the subnet must not have all of. It may have some of them.
                                    items:
                                      pattern: "^[^,]+$"
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  notTagsAny:
                                    description: Tags of which the subnet must have none.
                                    items:
                                      pattern: "^[^,]+$"
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  projectID:
                                    description: "The ID of the subnet's project."
                                    type: string
                                  tags:
                                    description: Tags that the subnet must all have.
                                    items:
                                      pattern: "^[^,]+$"
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  tagsAny:
                                    description: Tags of which the subnet must have at least one.
                                    items:
                                      pattern: "^[^,]+$"
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                type: object
                              id:
                                description: "The resource's ID."
                                type: string
                            type: object
                        type: object
                      type: array
                    hostID:
                      description: The hypervisor to bind the port to. Nova overwrites it when it places the server.
                      type: string
                    macAddress:
                      description: "The port's MAC address; Neutron picks one when unset."
                      type: string
                    nameSuffix:
                      description: "The end of the port's name, after the machine's name and `-`; the port's index when unset."
                      type: string
                    network:
                      description: "The port's network; when unset, that of its first subnet, or else the cluster's."
                      maxProperties: 1
                      minProperties: 1
                      properties:
                        filter:
                          description: A filter that the resource must match in full. At least one of its fields must be set.
                          minProperties: 1
                          properties:
                            description:
                              description: "The resource's description."
                              type: string
                            name:
                              description: "The resource's name."
                              type: string
                            notTags:
                              description: Tags that the resource must not have all of. It may have some of them.
                              items:
                                pattern: "^[^,]+$"
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            notTagsAny:
                              description: Tags of which the resource must have none.
                              items:
                                pattern: "^[^,]+$"
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            projectID:
                              description: "The ID of the resource's project."
                              type: string
                            tags:
                              description: Tags that the resource must all have.
                              items:
                                pattern: "^[^,]+$"
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            tagsAny:
                              description: Tags of which the resource must have at least one.
                              items:
                                pattern: "^[^,]+$"
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                          type: object
                        id:
                          description: "The resource's ID."
                          type: string
                      type: object
                    profile:
                      description: "SR-IOV options; none when unset."
                      properties:
                        ovsHWOffload:
                          description: "Whether Open vSwitch hands the port's traffic to the network card; false when unset. It needs a `vnicType` such as `direct`."
                          type: boolean
                        trustedVF:
                          description: "Whether the virtual function may change its MAC address and see others' traffic; false when unset. It needs a `vnicType` such as `direct`."
                          type: boolean
                      type: object
                    propagateUplinkStatus:
                      description: "Whether a virtual function's link follows that of its physical function; Neutron decides when unset."
                      type: boolean
                    securityGroups:
                      description: "Security groups for the port, in addition to the machine's. They need port security."
                      items:
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A filter that the resource must match in full. At least one of its fields must be set.
                            minProperties: 1
                            properties:
                              description:
                                description: "The resource's description."
                                type: string
                              name:
                                description: "The resource's name."
                                type: string
                              notTags:
                                description: Tags that the resource must not have all of. It may have some of them.
                                items:
                                  pattern: "^[^,]+$"
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              notTagsAny:
                                description: Tags of which the resource must have none.
                                items:
                                  pattern: "^[^,]+$"
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              projectID:
                                description: "The ID of the resource's project."
                                type: string
                              tags:
                                description: Tags that the resource must all have.
                                items:
                                  pattern: "^[^,]+$"
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              tagsAny:
                                description: Tags of which the resource must have at least one.
                                items:
                                  pattern: "^[^,]+$"
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                            type: object
                          id:
                            description: "The resource's ID."
                            type: string
                        type: object
                      type: array
                    tags:
                      description: "Tags for the port, in addition to the machine's."
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: set
                    trunk:
                      description: "Whether the port is the parent of a trunk. When unset, the machine's `trunk` applies."
                      type: boolean
                    valueSpecs:
                      description: "Additional attributes for the port, for Neutron's extensions."
                      items:
                        properties:
                          key:
                            description: "The attribute's name in Neutron."
                            type: string
                          name:
                            description: A unique name for this entry. It is not sent to Neutron.
                            type: string
                          value:
                            description: "The attribute's value."
                            type: string
                        required:
                        - name
                        - key
                        - value
                        type: object
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    vnicType:
                      description: |-
                        How the port is attached; `normal` when unset.
                        - normal: Through the hypervisor's virtual switch.
                        - direct: As an SR-IOV virtual function.
                        - macvtap: Through a macvtap device on a virtual function.
                        - direct-physical: As a whole physical function.
                        - baremetal: As a bare-metal node's own interface.
                        - virtio-forwarder: Through a virtio relay to a virtual function.
                        - smart-nic: Through a bare-metal node's SmartNIC.
                        - vdpa: As a vDPA device on a virtual function.
                        - accelerator-direct: As a virtual function that Cyborg manages.
                        - accelerator-direct-physical: As a physical function that Cyborg manages.
                        - remote-managed: As a virtual function whose switch runs on a DPU.
                      type: string
                  type: object
                type: array
              providerID:
                description: "The server's identity, equal to its node's `providerID`. The controller sets it."
                type: string
              rootVolume:
                description: "A volume to boot from; the flavor's own disk when unset."
                properties:
                  availabilityZone:
                    description: "The volume's zone in Cinder; Cinder's default when unset."
                    properties:
                      from:
                        default: Name
                        description: |-
                          Where the zone's name comes from; `Name` when unset.
                          - Name: From the `name` field.
                          - Machine: From the machine's failure domain.
                        enum:
                        - Name
                        - Machine
                        type: string
                      name:
                        description: "The zone's name, without spaces. It is set exactly when `from` is `Name`."
                        minLength: 1
                        pattern: "^[^ ]+$"
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: "must have a name when from is Name, and only then"
                      rule: "has(self.name) == (self.?from.orValue('Name') == 'Name')"
                  sizeGiB:
                    description: "The volume's size in GiB."
                    format: int32
                    minimum: 1.0
                    type: integer
                  type:
                    description: "The volume's type; Cinder's default when unset."
                    type: string
                required:
                - sizeGiB
                type: object
              schedulerHintAdditionalProperties:
                description: "Hints for Nova's scheduler, each with a unique name."
                items:
                  properties:
                    name:
                      description: "The hint's name."
                      minLength: 1
                      type: string
                    value:
                      description: "The hint's value."
                      properties:
                        bool:
                          description: "The value, for the type `Bool`."
                          type: boolean
                        number:
                          description: "The value, for the type `Number`. From `v1beta2` on it has 32 bits."
                          format: int64
                          type: integer
                        string:
                          description: "The value, for the type `String`."
                          maxLength: 255
                          minLength: 1
                          type: string
                        type:
                          description: |-
                            Which field holds the value.
                            - Bool: True or false.
                            - String: Text.
                            - Number: A whole number.
                          enum:
                          - Bool
                          - String
                          - Number
                          type: string
                      required:
                      - type
                      type: object
                      x-kubernetes-validations:
                      - message: "must have the field that its type names, and no other"
                        rule: "has(self.bool) == (self.type == 'Bool') && has(self.number) == (self.type == 'Number') && has(self.string) == (self.type == 'String')"
                  required:
                  - name
                  - value
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              securityGroups:
                description: "The security groups of each port that has port security. A port's own are added to these."
                items:
                  maxProperties: 1
                  minProperties: 1
                  properties:
                    filter:
                      description: A filter that the resource must match in full. At least one of its fields must be set.
                      minProperties: 1
                      properties:
                        description:
                          description: "The resource's description."
                          type: string
                        name:
                          description: "The resource's name."
                          type: string
                        notTags:
                          description: Tags that the resource must not have all of. It may have some of them.
                          items:
                            pattern: "^[^,]+$"
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        notTagsAny:
                          description: Tags of which the resource must have none.
                          items:
                            pattern: "^[^,]+$"
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        projectID:
                          description: "The ID of the resource's project."
                          type: string
                        tags:
                          description: Tags that the resource must all have.
                          items:
                            pattern: "^[^,]+$"
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        tagsAny:
                          description: Tags of which the resource must have at least one.
                          items:
                            pattern: "^[^,]+$"
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                      type: object
                    id:
                      description: "The resource's ID."
                      type: string
                  type: object
                type: array
              serverGroup:
                description: "An existing server group to join. It takes precedence over `serverGroupRef`."
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: A filter that the resource must match in full. At least one of its fields must be set.
                    minProperties: 1
                    properties:
                      name:
                        description: "The resource's name."
                        type: string
                    type: object
                  id:
                    description: "The resource's ID."
                    type: string
                type: object
              serverGroupRef:
                description: "An OpenStackServerGroup in the machine's namespace to join."
                properties:
                  name:
                    description: "The object's name."
                    type: string
                required:
                - name
                type: object
              serverMetadata:
                description: "Metadata for the server, in which each entry has a unique key."
                items:
                  properties:
                    key:
                      description: "The entry's key, made of letters, digits, spaces, `-`, `_`, `:` and `.`."
                      maxLength: 255
                      type: string
                    value:
                      description: "The entry's value, which can be any text. From `v1beta2` on it cannot be empty."
                      maxLength: 255
                      type: string
                  required:
                  - key
                  - value
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - key
                x-kubernetes-list-type: map
              sshKeyName:
                description: "The Nova key pair for SSH; none when unset."
                type: string
              tags:
                description: "Tags for the server and its ports: at most 50, each of up to 60 characters without `/` or `,`."
                items:
                  type: string
                type: array
                x-kubernetes-list-type: set
              trunk:
                description: "Whether each port is the parent of a trunk, unless the port sets its own `trunk`; false when unset."
                type: boolean
            required:
            - image
            type: object
            x-kubernetes-validations:
            - message: needs flavor or flavorID
              rule: "has(self.flavor) || has(self.flavorID)"
          status:
            description: The state that the controller last observed.
            properties:
              addresses:
                description: "The server's addresses."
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
              conditions:
                description: "The machine's conditions."
                items:
                  properties:
                    lastTransitionTime:
                      description: "When `status` last changed."
                      format: date-time
                      type: string
                    message:
                      description: "A human-readable message about the condition's status."
                      maxLength: 10240
                      minLength: 1
                      type: string
                    reason:
                      description: "The reason for the condition's status, as one machine-readable word."
                      maxLength: 256
                      minLength: 1
                      type: string
                    severity:
                      description: |-
                        How serious it is when the condition does not hold.
                        - Error: Something is broken.
                        - Warning: Something may need attention.
                        - Info: Nothing needs doing.
                      maxLength: 32
                      type: string
                    status:
                      description: |-
                        Whether the condition holds.
                        - True: The condition holds.
                        - False: The condition does not hold.
                        - Unknown: The controller cannot tell.
                      type: string
                    type:
                      description: "The type of the condition, such as `InstanceReady`."
                      maxLength: 256
                      minLength: 1
                      type: string
                  required:
                  - type
                  - status
                  - lastTransitionTime
                  type: object
                type: array
              failureMessage:
                description: A human-readable message about the terminal failure.
                type: string
              failureReason:
                description: "The reason for a terminal failure, as one machine-readable word."
                type: string
              initialization:
                description: "The progress of the machine's initial provisioning."
                properties:
                  provisioned:
                    description: Whether the server has been ready at least once.
                    type: boolean
                type: object
              instanceID:
                description: "The server's ID in Nova."
                type: string
              instanceState:
                description: |-
                  The server's state in Nova.
                  - BUILD: The server is being scheduled or started.
                  - ACTIVE: The server runs.
                  - ERROR: The server could not be started, or has failed.
                  - STOPPED: The server was stopped.
                  - SHUTOFF: The server is powered off.
                  - SOFT_DELETED: The server is deleted, and can still be restored.
                  - DELETED: The server is gone.
                type: string
              ready:
                description: Whether the server is ready for use.
                type: boolean
              resolved:
                description: "The IDs that the spec's names and filters resolved to when the server was created."
                properties:
                  flavorID:
                    description: "The flavor's ID."
                    type: string
                  imageID:
                    description: "The image's ID."
                    type: string
                  ports:
                    description: "The ports, in order."
                    items:
                      properties:
                        adminStateUp:
                          description: "Whether the port is up; true when unset."
                          type: boolean
                        allowedAddressPairs:
                          description: Additional addresses that the port may send from. They need port security.
                          items:
                            properties:
                              ipAddress:
                                description: "An IP address, or a range such as `192.0.2.0/28`."
                                type: string
                              macAddress:
                                description: "The MAC address that goes with the IP address; the port's when unset."
                                type: string
                            required:
                            - ipAddress
                            type: object
                          type: array
                        description:
                          description: "The port's description."
                          type: string
                        disablePortSecurity:
                          description: "Whether Neutron lets all traffic through. When unset, the network's setting applies."
                          type: boolean
                        fixedIPs:
                          description: The addresses that were asked for.
                          items:
                            properties:
                              ipAddress:
                                description: "The address, if the spec names it."
                                type: string
                              subnet:
                                description: "The ID of the address's subnet."
                                type: string
                            type: object
                          type: array
                        hostID:
                          description: The hypervisor to bind the port to. Nova overwrites it when it places the server.
                          type: string
                        macAddress:
                          description: "The port's MAC address; Neutron picks one when unset."
                          type: string
                        name:
                          description: "The port's name."
                          type: string
                        networkID:
                          description: "The ID of the port's network."
                          type: string
                        profile:
                          description: "SR-IOV options; none when unset."
                          properties:
                            ovsHWOffload:
                              description: "Whether Open vSwitch hands the port's traffic to the network card; false when unset. It needs a `vnicType` such as `direct`."
                              type: boolean
                            trustedVF:
                              description: "Whether the virtual function may change its MAC address and see others' traffic; false when unset. It needs a `vnicType` such as `direct`."
                              type: boolean
                          type: object
                        propagateUplinkStatus:
                          description: "Whether a virtual function's link follows that of its physical function; Neutron decides when unset."
                          type: boolean
                        securityGroups:
                          description: "The IDs of the port's security groups."
                          items:
                            type: string
                          type: array
                        tags:
                          description: "The port's tags, including the machine's."
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        trunk:
                          description: Whether the port is the parent of a trunk.
                          type: boolean
                        valueSpecs:
                          description: "Additional attributes for the port, for Neutron's extensions."
                          items:
                            properties:
                              key:
                                description: "The attribute's name in Neutron."
                                type: string
                              name:
                                description: A unique name for this entry. It is not sent to Neutron.
                                type: string
                              value:
                                description: "The attribute's value."
                                type: string
                            required:
                            - name
                            - key
                            - value
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        vnicType:
                          description: |-
                            How the port is attached; `normal` when unset.
                            - normal: Through the hypervisor's virtual switch.
                            - direct: As an SR-IOV virtual function.
                            - macvtap: Through a macvtap device on a virtual function.
                            - direct-physical: As a whole physical function.
                            - baremetal: As a bare-metal node's own interface.
                            - virtio-forwarder: Through a virtio relay to a virtual function.
                            - smart-nic: Through a bare-metal node's SmartNIC.
                            - vdpa: As a vDPA device on a virtual function.
                            - accelerator-direct: As a virtual function that Cyborg manages.
                            - accelerator-direct-physical: As a physical function that Cyborg manages.
                            - remote-managed: As a virtual function whose switch runs on a DPU.
                          type: string
                      required:
                      - name
                      - networkID
                      - description
                      type: object
                    type: array
                  serverGroupID:
                    description: "The server group's ID."
                    type: string
                type: object
              resources:
                description: The OpenStack resources that were created for the server.
                properties:
                  ports:
                    description: "The server's ports, in order."
                    items:
                      properties:
                        id:
                          description: "The port's ID in Neutron."
                          type: string
                      required:
                      - id
                      type: object
                    type: array
                type: object
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: ".metadata.labels['cluster\\.x-k8s\\.io/cluster-name']"
      name: Cluster
      type: string
    - jsonPath: ".status.instanceState"
      name: InstanceState
      type: string
    - jsonPath: ".spec.providerID"
      name: ProviderID
      type: string
    - jsonPath: '.metadata.ownerReferences[?(@.kind=="Machine")].name'
      name: Machine
      type: string
    - jsonPath: ".metadata.creationTimestamp"
      name: Age
      type: date
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: Describes the OpenStack server behind one Cluster API Machine.
        properties:
          apiVersion:
            description: "`infrastructure.cluster.x-k8s.io/v1beta2`."
            type: string
          kind:
            description: "`OpenStackMachine`."
            type: string
          metadata:
            type: object
          spec:
            description: The desired state of the server.
            properties:
              additionalBlockDevices:
                description: Additional disks. Each must have a unique name.
                items:
                  properties:
                    name:
                      description: "The disk's tag within the server, and the end of its volume's name. It cannot be `root`."
                      type: string
                    sizeGiB:
                      description: "The disk's size in GiB."
                      format: int32
                      minimum: 1.0
                      type: integer
                    storage:
                      description: Where the disk is stored.
                      properties:
                        type:
                          description: |-
                            Whether the disk is on the hypervisor or in Cinder.
                            - Local: On the hypervisor, out of the flavor's ephemeral space.
                            - Volume: In a Cinder volume.
                          enum:
                          - Local
                          - Volume
                          type: string
                        volume:
                          description: "Options for the `Volume` type."
                          properties:
                            availabilityZone:
                              description: "The volume's zone in Cinder; Cinder's default when unset."
                              properties:
                                from:
                                  default: Name
                                  description: |-
                                    Where the zone's name comes from; `Name` when unset.
                                    - Name: From the `name` field.
                                    - Machine: From the machine's failure domain.
                                  enum:
                                  - Name
                                  - Machine
                                  type: string
                                name:
                                  description: "The zone's name, without spaces. It is set exactly when `from` is `Name`."
                                  minLength: 1
                                  pattern: "^[^ ]+$"
                                  type: string
                              type: object
                              x-kubernetes-validations:
                              - message: "must have a name when from is Name, and only then"
                                rule: "has(self.name) == (self.?from.orValue('Name') == 'Name')"
                            type:
                              description: "The volume's type; Cinder's default when unset."
                              type: string
                          type: object
                      required:
                      - type
                      type: object
                  required:
                  - name
                  - sizeGiB
                  - storage
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              configDrive:
                description: "Whether metadata and user data are also provided on a config drive; false when unset."
                type: boolean
              flavor:
                description: The flavor.
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: A filter that the resource must match in full. At least one of its fields must be set.
                    minProperties: 1
                    properties:
                      name:
                        description: "The resource's name."
                        type: string
                    type: object
                  id:
                    description: "The resource's ID."
                    type: string
                type: object
              floatingIPPoolRef:
                description: "A pool to claim a floating IP from; none when unset."
                properties:
                  apiGroup:
                    description: "The object's API group; the core group when unset."
                    type: string
                  kind:
                    description: "The object's `kind`."
                    type: string
                  name:
                    description: "The object's name."
                    type: string
                required:
                - kind
                - name
                type: object
                x-kubernetes-map-type: atomic
              identityRef:
                description: "The credentials to use; the cluster's when unset."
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
              image:
                description: The image to boot.
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: A filter that the image must match in full. At least one of its fields must be set.
                    minProperties: 1
                    properties:
                      name:
                        description: "The image's name."
                        type: string
                      tags:
                        description: Tags that the image must all have.
                        items:
                          type: string
                        type: array
                        x-kubernetes-list-type: set
                    type: object
                  id:
                    description: "The image's ID."
                    format: uuid
                    type: string
                  imageRef:
                    description: "An `Image` of the OpenStack Resource Controller, in the machine's namespace."
                    properties:
                      name:
                        description: "The object's name."
                        type: string
                    required:
                    - name
                    type: object
                type: object
              ports:
                description: "The server's network interfaces, in order; one on the cluster's network when there are none."
                items:
                  properties:
                    adminStateUp:
                      description: "Whether the port is up; true when unset."
                      type: boolean
                    allowedAddressPairs:
                      description: Additional addresses that the port may send from. They need port security.
                      items:
                        properties:
                          ipAddress:
                            description: "An IP address, or a range such as `192.0.2.0/28`."
                            type: string
                          macAddress:
                            description: "The MAC address that goes with the IP address; the port's when unset."
                            type: string
                        required:
                        - ipAddress
                        type: object
                      type: array
                    description:
                      description: "The port's description."
                      type: string
                    enablePortSecurity:
                      description: "Whether Neutron filters the port's traffic. When unset, the network's setting applies."
                      type: boolean
                    fixedIPs:
                      description: "The port's addresses; Neutron picks them when there are none."
                      items:
                        properties:
                          ipAddress:
                            description: "The address; a free one when unset."
                            type: string
                          subnet:
                            description: "The subnet to take the address from; the one that holds `ipAddress` when unset."
                            maxProperties: 1
                            minProperties: 1
                            properties:
                              filter:
                                description: A filter that the resource must match in full. At least one of its fields must be set.
                                minProperties: 1
                                properties:
                                  cidr:
                                    description: "The subnet's range of addresses, such as `192.0.2.0/24`."
                                    type: string
                                  description:
                                    description: "The subnet's description."
                                    type: string
                                  gatewayIP:
                                    description: "The address of the subnet's gateway."
                                    type: string
                                  ipVersion:
                                    description: "The subnet's IP version: 4 or 6."
                                    format: int32
                                    type: integer
                                  ipv6AddressMode:
                                    description: "How the subnet assigns IPv6 addresses, such as `slaac`."
                                    type: string
                                  ipv6RAMode:
                                    description: "How the subnet's router advertises IPv6 addresses."
                                    type: string
                                  name:
                                    description: "The subnet's name."
                                    type: string
                                  notTags:
                                    description: Tags that the subnet must not have all of. It may have some of them.
                                    items:
                                      pattern: "^[^,]+$"
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  notTagsAny:
                                    description: Tags of which the subnet must have none.
                                    items:
                                      pattern: "^[^,]+$"
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  projectID:
                                    description: "The ID of the subnet's project."
                                    type: string
                                  tags:
                                    description: Tags that the subnet must all have.
                                    items:
                                      pattern: "^[^,]+$"
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                  tagsAny:
                                    description: Tags of which the subnet must have at least one.
                                    items:
                                      pattern: "^[^,]+$"
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: set
                                type: object
                              id:
                                description: "The resource's ID."
                                type: string
                            type: object
                        type: object
                      type: array
                    hostID:
                      description: The hypervisor to bind the port to. Nova overwrites it when it places the server.
                      type: string
                    macAddress:
                      description: "The port's MAC address; Neutron picks one when unset."
                      type: string
                    nameSuffix:
                      description: "The end of the port's name, after the machine's name and `-`; the port's index when unset."
                      type: string
                    network:
                      description: "The port's network; when unset, that of its first subnet, or else the cluster's."
                      maxProperties: 1
                      minProperties: 1
                      properties:
                        filter:
                          description: A filter that the resource must match in full. At least one of its fields must be set.
                          minProperties: 1
                          properties:
                            description:
                              description: "The resource's description."
                              type: string
                            name:
                              description: "The resource's name."
                              type: string
                            notTags:
                              description: Tags that the resource must not have all of. It may have some of them.
                              items:
                                pattern: "^[^,]+$"
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            notTagsAny:
                              description: Tags of which the resource must have none.
                              items:
                                pattern: "^[^,]+$"
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            projectID:
                              description: "The ID of the resource's project."
                              type: string
                            tags:
                              description: Tags that the resource must all have.
                              items:
                                pattern: "^[^,]+$"
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                            tagsAny:
                              description: Tags of which the resource must have at least one.
                              items:
                                pattern: "^[^,]+$"
                                type: string
                              type: array
                              x-kubernetes-list-type: set
                          type: object
                        id:
                          description: "The resource's ID."
                          type: string
                      type: object
                    profile:
                      description: "SR-IOV options; none when unset."
                      properties:
                        ovsHWOffload:
                          description: "Whether Open vSwitch hands the port's traffic to the network card; false when unset. It needs a `vnicType` such as `direct`."
                          type: boolean
                        trustedVF:
                          description: "Whether the virtual function may change its MAC address and see others' traffic; false when unset. It needs a `vnicType` such as `direct`."
                          type: boolean
                      type: object
                    propagateUplinkStatus:
                      description: "Whether a virtual function's link follows that of its physical function; Neutron decides when unset."
                      type: boolean
                    securityGroups:
                      description: "Security groups for the port, in addition to the machine's. They need port security."
                      items:
                        maxProperties: 1
                        minProperties: 1
                        properties:
                          filter:
                            description: A filter that the resource must match in full. At least one of its fields must be set.
                            minProperties: 1
                            properties:
                              description:
                                description: "The resource's description."
                                type: string
                              name:
                                description: "The resource's name."
                                type: string
                              notTags:
                                description: Tags that the resource must not have all of. It may have some of them.
                                items:
                                  pattern: "^[^,]+$"
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              notTagsAny:
                                description: Tags of which the resource must have none.
                                items:
                                  pattern: "^[^,]+$"
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              projectID:
                                description: "The ID of the resource's project."
                                type: string
                              tags:
                                description: Tags that the resource must all have.
                                items:
                                  pattern: "^[^,]+$"
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                              tagsAny:
                                description: Tags of which the resource must have at least one.
                                items:
                                  pattern: "^[^,]+$"
                                  type: string
                                type: array
                                x-kubernetes-list-type: set
                            type: object
                          id:
                            description: "The resource's ID."
                            type: string
                        type: object
                      type: array
                    tags:
                      description: "Tags for the port, in addition to the machine's."
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: set
                    trunk:
                      description: "Whether the port is the parent of a trunk. When unset, the machine's `trunk` applies."
                      type: boolean
                    valueSpecs:
                      description: "Additional attributes for the port, for Neutron's extensions."
                      items:
                        properties:
                          key:
                            description: "The attribute's name in Neutron."
                            type: string
                          name:
                            description: A unique name for this entry. It is not sent to Neutron.
                            type: string
                          value:
                            description: "The attribute's value."
                            type: string
                        required:
                        - name
                        - key
                        - value
                        type: object
                      type: array
                      x-kubernetes-list-map-keys:
                      - name
                      x-kubernetes-list-type: map
                    vnicType:
                      description: |-
                        How the port is attached; `normal` when unset.
                        - normal: Through the hypervisor's virtual switch.
                        - direct: As an SR-IOV virtual function.
                        - macvtap: Through a macvtap device on a virtual function.
                        - direct-physical: As a whole physical function.
                        - baremetal: As a bare-metal node's own interface.
                        - virtio-forwarder: Through a virtio relay to a virtual function.
                        - smart-nic: Through a bare-metal node's SmartNIC.
                        - vdpa: As a vDPA device on a virtual function.
                        - accelerator-direct: As a virtual function that Cyborg manages.
                        - accelerator-direct-physical: As a physical function that Cyborg manages.
                        - remote-managed: As a virtual function whose switch runs on a DPU.
                      type: string
                  type: object
                type: array
              providerID:
                description: "The server's identity, equal to its node's `providerID`. The controller sets it."
                type: string
              rootVolume:
                description: "A volume to boot from; the flavor's own disk when unset."
                properties:
                  availabilityZone:
                    description: "The volume's zone in Cinder; Cinder's default when unset."
                    properties:
                      from:
                        default: Name
                        description: |-
                          Where the zone's name comes from; `Name` when unset.
                          - Name: From the `name` field.
                          - Machine: From the machine's failure domain.
                        enum:
                        - Name
                        - Machine
                        type: string
                      name:
                        description: "The zone's name, without spaces. It is set exactly when `from` is `Name`."
                        minLength: 1
                        pattern: "^[^ ]+$"
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: "must have a name when from is Name, and only then"
                      rule: "has(self.name) == (self.?from.orValue('Name') == 'Name')"
                  sizeGiB:
                    description: "The volume's size in GiB."
                    format: int32
                    minimum: 1.0
                    type: integer
                  type:
                    description: "The volume's type; Cinder's default when unset."
                    type: string
                required:
                - sizeGiB
                type: object
              schedulerHintAdditionalProperties:
                description: "Hints for Nova's scheduler, each with a unique name."
                items:
                  properties:
                    name:
                      description: "The hint's name."
                      minLength: 1
                      type: string
                    value:
                      description: "The hint's value."
                      properties:
                        bool:
                          description: "The value, for the type `Bool`."
                          type: boolean
                        number:
                          description: "The value, for the type `Number`. From `v1beta2` on it has 32 bits."
                          format: int64
                          type: integer
                        string:
                          description: "The value, for the type `String`."
                          maxLength: 255
                          minLength: 1
                          type: string
                        type:
                          description: |-
                            Which field holds the value.
                            - Bool: True or false.
                            - String: Text.
                            - Number: A whole number.
                          enum:
                          - Bool
                          - String
                          - Number
                          type: string
                      required:
                      - type
                      type: object
                      x-kubernetes-validations:
                      - message: "must have the field that its type names, and no other"
                        rule: "has(self.bool) == (self.type == 'Bool') && has(self.number) == (self.type == 'Number') && has(self.string) == (self.type == 'String')"
                  required:
                  - name
                  - value
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              securityGroups:
                description: "The security groups of each port that has port security. A port's own are added to these."
                items:
                  maxProperties: 1
                  minProperties: 1
                  properties:
                    filter:
                      description: A filter that the resource must match in full. At least one of its fields must be set.
                      minProperties: 1
                      properties:
                        description:
                          description: "The resource's description."
                          type: string
                        name:
                          description: "The resource's name."
                          type: string
                        notTags:
                          description: Tags that the resource must not have all of. It may have some of them.
                          items:
                            pattern: "^[^,]+$"
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        notTagsAny:
                          description: Tags of which the resource must have none.
                          items:
                            pattern: "^[^,]+$"
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        projectID:
                          description: "The ID of the resource's project."
                          type: string
                        tags:
                          description: Tags that the resource must all have.
                          items:
                            pattern: "^[^,]+$"
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        tagsAny:
                          description: Tags of which the resource must have at least one.
                          items:
                            pattern: "^[^,]+$"
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                      type: object
                    id:
                      description: "The resource's ID."
                      type: string
                  type: object
                type: array
              serverGroup:
                description: "An existing server group to join. It takes precedence over `serverGroupRef`."
                maxProperties: 1
                minProperties: 1
                properties:
                  filter:
                    description: A filter that the resource must match in full. At least one of its fields must be set.
                    minProperties: 1
                    properties:
                      name:
                        description: "The resource's name."
                        type: string
                    type: object
                  id:
                    description: "The resource's ID."
                    type: string
                type: object
              serverGroupRef:
                description: "An OpenStackServerGroup in the machine's namespace to join."
                properties:
                  name:
                    description: "The object's name."
                    type: string
                required:
                - name
                type: object
              serverMetadata:
                description: "Metadata for the server, in which each entry has a unique key."
                items:
                  properties:
                    key:
                      description: "The entry's key, made of letters, digits, spaces, `-`, `_`, `:` and `.`."
                      maxLength: 255
                      type: string
                    value:
                      description: "The entry's value, which can be any text. From `v1beta2` on it cannot be empty."
                      maxLength: 255
                      type: string
                  required:
                  - key
                  - value
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - key
                x-kubernetes-list-type: map
              sshKeyName:
                description: "The Nova key pair for SSH; none when unset."
                type: string
              tags:
                description: "Tags for the server and its ports: at most 50, each of up to 60 characters without `/` or `,`."
                items:
                  type: string
                type: array
                x-kubernetes-list-type: set
              trunk:
                description: "Whether each port is the parent of a trunk, unless the port sets its own `trunk`; false when unset."
                type: boolean
            required:
            - flavor
            - image
            type: object
          status:
            description: The state that the controller last observed.
            properties:
              addresses:
                description: "The server's addresses."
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
              conditions:
                description: "The machine's conditions."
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
              initialization:
                description: "The progress of the machine's initial provisioning."
                properties:
                  provisioned:
                    description: Whether the server has been ready at least once.
                    type: boolean
                type: object
              instanceID:
                description: "The server's ID in Nova."
                type: string
              instanceState:
                description: |-
                  The server's state in Nova.
                  - BUILD: The server is being scheduled or started.
                  - ACTIVE: The server runs.
                  - ERROR: The server could not be started, or has failed.
                  - STOPPED: The server was stopped.
                  - SHUTOFF: The server is powered off.
                  - SOFT_DELETED: The server is deleted, and can still be restored.
                  - DELETED: The server is gone.
                type: string
              resolved:
                description: "The IDs that the spec's names and filters resolved to when the server was created."
                properties:
                  flavorID:
                    description: "The flavor's ID."
                    type: string
                  imageID:
                    description: "The image's ID."
                    type: string
                  ports:
                    description: "The ports, in order."
                    items:
                      properties:
                        adminStateUp:
                          description: "Whether the port is up; true when unset."
                          type: boolean
                        allowedAddressPairs:
                          description: Additional addresses that the port may send from. They need port security.
                          items:
                            properties:
                              ipAddress:
                                description: "An IP address, or a range such as `192.0.2.0/28`."
                                type: string
                              macAddress:
                                description: "The MAC address that goes with the IP address; the port's when unset."
                                type: string
                            required:
                            - ipAddress
                            type: object
                          type: array
                        description:
                          description: "The port's description."
                          type: string
                        enablePortSecurity:
                          description: "Whether Neutron filters the port's traffic. When unset, the network's setting applies."
                          type: boolean
                        fixedIPs:
                          description: The addresses that were asked for.
                          items:
                            properties:
                              ipAddress:
                                description: "The address, if the spec names it."
                                type: string
                              subnet:
                                description: "The ID of the address's subnet."
                                type: string
                            type: object
                          type: array
                        hostID:
                          description: The hypervisor to bind the port to. Nova overwrites it when it places the server.
                          type: string
                        macAddress:
                          description: "The port's MAC address; Neutron picks one when unset."
                          type: string
                        name:
                          description: "The port's name."
                          type: string
                        networkID:
                          description: "The ID of the port's network."
                          type: string
                        profile:
                          description: "SR-IOV options; none when unset."
                          properties:
                            ovsHWOffload:
                              description: "Whether Open vSwitch hands the port's traffic to the network card; false when unset. It needs a `vnicType` such as `direct`."
                              type: boolean
                            trustedVF:
                              description: "Whether the virtual function may change its MAC address and see others' traffic; false when unset. It needs a `vnicType` such as `direct`."
                              type: boolean
                          type: object
                        propagateUplinkStatus:
                          description: "Whether a virtual function's link follows that of its physical function; Neutron decides when unset."
                          type: boolean
                        securityGroups:
                          description: "The IDs of the port's security groups."
                          items:
                            type: string
                          type: array
                        tags:
                          description: "The port's tags, including the machine's."
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: set
                        trunk:
                          description: Whether the port is the parent of a trunk.
                          type: boolean
                        valueSpecs:
                          description: "Additional attributes for the port, for Neutron's extensions."
                          items:
                            properties:
                              key:
                                description: "The attribute's name in Neutron."
                                type: string
                              name:
                                description: A unique name for this entry. It is not sent to Neutron.
                                type: string
                              value:
                                description: "The attribute's value."
                                type: string
                            required:
                            - name
                            - key
                            - value
                            type: object
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        vnicType:
                          description: |-
                            How the port is attached; `normal` when unset.
                            - normal: Through the hypervisor's virtual switch.
                            - direct: As an SR-IOV virtual function.
                            - macvtap: Through a macvtap device on a virtual function.
                            - direct-physical: As a whole physical function.
                            - baremetal: As a bare-metal node's own interface.
                            - virtio-forwarder: Through a virtio relay to a virtual function.
                            - smart-nic: Through a bare-metal node's SmartNIC.
                            - vdpa: As a vDPA device on a virtual function.
                            - accelerator-direct: As a virtual function that Cyborg manages.
                            - accelerator-direct-physical: As a physical function that Cyborg manages.
                            - remote-managed: As a virtual function whose switch runs on a DPU.
                          type: string
                      required:
                      - name
                      - networkID
                      type: object
                    type: array
                  serverGroupID:
                    description: "The server group's ID."
                    type: string
                type: object
              resources:
                description: The OpenStack resources that were created for the server.
                properties:
                  ports:
                    description: "The server's ports, in order."
                    items:
                      properties:
                        id:
                          description: "The port's ID in Neutron."
                          type: string
                      required:
                      - id
                      type: object
                    type: array
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
