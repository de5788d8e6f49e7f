//! Says what each finding's code means.
//!
//! A test compares this table with the codes in the source, so a new code needs a row here.

/// Returns what a [`Finding`](crate::Finding)'s code means, and what to do about it, as a short
/// paragraph. It returns `None` if validation has no such code.
///
/// ```
/// use machine_api::validation::explain_code;
///
/// let explanation = explain_code("zone-outside-region").unwrap();
/// assert!(explanation.starts_with("A zone is not in the region"));
/// assert_eq!(explain_code("no-such-code"), None);
/// ```
pub fn explain_code(code: &str) -> Option<&'static str> {
    let (_, explanation) = EXPLANATIONS.iter().find(|(known, _)| *known == code)?;
    Some(explanation)
}

/// Returns every code that a [`Finding`](crate::Finding) can have, in alphabetical order.
pub fn finding_codes() -> impl Iterator<Item = &'static str> {
    EXPLANATIONS.iter().map(|(code, _)| *code)
}

/// Each code with its explanation, whose first sentence can stand alone as a summary.
const EXPLANATIONS: &[(&str, &str)] = &[
    (
        "address-syntax",
        "An IP address, an address range or a MAC address is malformed. Write an address as \
         192.0.2.5, and a range as 192.0.2.0/24. In an install-config, a range begins at its \
         first address.",
    ),
    (
        "arbiter",
        "An install-config's arbiter does not fit its control plane. An arbiter is a small third \
         member of etcd: it needs at least one replica, and at least two control-plane nodes \
         beside it.",
    ),
    (
        "azure-cloud",
        "A setting is not available in the cluster's Azure cloud, such as Azure Stack Hub. Remove \
         it, or use the alternative that the message names.",
    ),
    (
        "bmc-address",
        "A fencing entry's address is not a Redfish URL. Fencing cannot use IPMI. Write the \
         address as redfish+https://HOST/redfish/v1/Systems/ID.",
    ),
    (
        "bmc-http",
        "A fencing entry's address says `http`. Pacemaker needs HTTPS to reach the BMC, so use \
         that.",
    ),
    (
        "bmc-login",
        "A fencing entry's address has a login in it. Move that to `username` and `password`, \
         since an address is shown in logs.",
    ),
    (
        "bmc-mismatch",
        "A fencing entry disagrees with the bare-metal host of its node, or has no such host. \
         Fencing could then fail, or power off another server. Give both the same BMC, password \
         and certificate setting.",
    ),
    (
        "bmc-port",
        "A fencing entry's address has no port and does not say `https`, so Pacemaker cannot tell \
         the port. Add the port, or use the scheme `redfish+https`.",
    ),
    (
        "bmc-shell",
        "A BMC's user or password has a character that a shell acts on. The etcd operator puts \
         both into a command, so choose ones without spaces, quotes and the like.",
    ),
    (
        "bmc-system",
        "A fencing entry's address does not name one system of the BMC. End it with the system's \
         path, such as /redfish/v1/Systems/1.",
    ),
    (
        "boot-disk",
        "A GCP machine has no usable boot disk. Make the first disk, and only that, `boot: true`, \
         and give its image as a name or a full path.",
    ),
    (
        "cluster-label",
        "A machine's cluster label is empty, or is not the cluster's ID. Controllers find the \
         machine's cloud resources by it, so set it to the Infrastructure's `infrastructureName`. \
         In Cluster API, set it to `spec.clusterName`.",
    ),
    (
        "conflict",
        "A field cannot be used together with another, or with that one's value. The message \
         names both; change or remove one.",
    ),
    (
        "control-plane-label",
        "A ControlPlaneMachineSet's template lacks a label of the control plane. Its labels must \
         name the cluster, and have `master` as both the role and the type.",
    ),
    (
        "control-plane-replicas",
        "A ControlPlaneMachineSet has other than 3 or 5 replicas. A control plane of one or two \
         nodes has no such set.",
    ),
    (
        "cores-per-socket",
        "A vSphere machine's `numCoresPerSocket` does not divide its `numCPUs`. Choose numbers \
         that give whole sockets.",
    ),
    (
        "device-index",
        "An AWS machine's `deviceIndex` is not 0, which is the index of an instance's primary \
         network interface. Remove it.",
    ),
    (
        "disk-name",
        "A vSphere data disk's name is malformed. Use letters and digits, with `-` and `_` only \
         between them.",
    ),
    (
        "duplicate",
        "A value that must be unique is used twice, such as a name in a list or the address of \
         both the API and ingress. Change or remove one of the two.",
    ),
    (
        "duplicate-object",
        "Two objects in one file have the same kind, namespace and name, so the later overwrites \
         the earlier. Rename or remove one.",
    ),
    (
        "duration-syntax",
        "A duration is not one that the field takes. Write a number with a unit, such as `300s`, \
         `10m` or `1h30m`.",
    ),
    (
        "empty-block",
        "A block that must set something is empty, as in `cpuOptions: {}`. Set one of its fields, \
         or remove it.",
    ),
    (
        "empty-selector",
        "A selector has no requirement, and so matches every machine, those of the control plane \
         included. Add the labels of the machines that you mean.",
    ),
    (
        "endpoint",
        "A service endpoint's URL has a form that the platform does not take. Write it as \
         https://HOST; the message says which paths may follow.",
    ),
    (
        "feature-gate-off",
        "A field, a value or a kind needs a feature gate that is off. The cluster drops such a \
         field, and refuses such a value or kind. Remove it, or validate with the feature set \
         that your cluster has.",
    ),
    (
        "fencing-count",
        "An install-config has the wrong number of fencing entries. A control plane of two nodes \
         without an arbiter has one for each node, and any other has none.",
    ),
    (
        "fencing-pool",
        "A compute pool has `fencing`, which belongs only to the control plane. Remove it.",
    ),
    (
        "filter-name",
        "An AWS filter seems to be on a tag, and its name lacks `tag:`. Write `tag:Name` to \
         filter on the tag `Name`.",
    ),
    (
        "folder-path",
        "A vSphere workspace's `folder` is not a full path in its datacenter. Begin it with \
         `/DATACENTER/vm/`.",
    ),
    (
        "gate-syntax",
        "An entry of an install-config's `featureGates` is malformed. Write it as `Name=true` or \
         `Name=false`.",
    ),
    (
        "hand-over",
        "An update skips a step in handing a machine over between Machine API and Cluster API. \
         `status.authoritativeAPI` stays set and changes only through `Migrating`, and \
         `synchronizedGeneration` goes down only on leaving that.",
    ),
    (
        "hook-during-deletion",
        "An update adds or changes a lifecycle hook of a machine that is being deleted. From then \
         on, hooks can only be removed.",
    ),
    (
        "hook-name",
        "A lifecycle hook's name is malformed. Write it like a label's key, such as \
         `example.com/backup`.",
    ),
    (
        "host-selector",
        "A bare-metal `hostSelector` is malformed. Its keys and values have the form of labels, \
         and each operator needs the right number of values.",
    ),
    (
        "id-as-name",
        "A field that is looked up by name holds a UUID, so the lookup will probably find \
         nothing. Move the value to the field for an ID.",
    ),
    (
        "immutable",
        "An update changes a field that cannot change. Restore its value, or create a new object.",
    ),
    (
        "inherited-groups",
        "An OpenStack port has an empty list of security groups. That gives it the machine's \
         groups, and not none. For none, turn its port security off.",
    ),
    (
        "instance-type",
        "An AWS instance type does not have the usual form, such as `m6i.xlarge`, or is unlikely \
         to have the EFA that the machine asks for. Check it against EC2's list.",
    ),
    (
        "inventory-path",
        "A vSphere object is not named in the form that its field takes. Write its full inventory \
         path, which begins with the datacenter; the message shows the form.",
    ),
    (
        "ip-version",
        "An install-config's networks or virtual addresses do not agree on IPv4 and IPv6, or ask \
         for what the platform or network plugin lacks. `serviceNetwork` decides: with a range of \
         each version the cluster is dual-stack, and the machine and cluster networks need both \
         too. Begin each list with the same version.",
    ),
    (
        "key-case",
        "A key differs from its field's name in case, or is there in two spellings. Upstream \
         reads it all the same, but other tools may not. Keep one key, spelt as the message says.",
    ),
    (
        "key-without-encryption",
        "An EBS volume has a `kmsKey`, and does not ask for encryption. Set `encrypted: true`, or \
         remove the key.",
    ),
    (
        "label-syntax",
        "A label, a selector, a taint or an annotation's key does not have Kubernetes' form. A \
         value, and a key after its optional `prefix/`, has up to 63 letters, digits, `-`, `_` \
         and `.`, with a letter or digit at each end.",
    ),
    (
        "length",
        "A string has too many or too few characters, or a list too many or too few items. The \
         message gives the limit.",
    ),
    (
        "malformed-id",
        "An ID does not have the form that its cloud gives it, such as `ami-` and hex digits, a \
         UUID or a CRN. Copy the ID from the cloud. A name belongs in another field.",
    ),
    (
        "market",
        "An AWS machine's purchase options contradict each other. `spotMarketOptions` goes only \
         with Spot, Spot takes no capacity reservation, and `CapacityBlock` needs one.",
    ),
    (
        "metadata-key",
        "A key of an instance's metadata is one that the cloud refuses. The message says which \
         characters it may have.",
    ),
    (
        "metadata-quota",
        "An OpenStack server has more than 128 metadata entries, which is Nova's usual quota. \
         Remove some, unless your cloud allows more.",
    ),
    (
        "name-syntax",
        "A name is not a valid DNS name, or is one that its platform refuses. Use lower-case \
         letters, digits, `-` and `.`, with a letter or digit at each end. A base domain has no \
         scheme, port or path.",
    ),
    (
        "namespace-syntax",
        "A namespace is not a DNS label. Use up to 63 lower-case letters, digits and `-`, with a \
         letter or digit at each end.",
    ),
    (
        "network-overlap",
        "Two of an install-config's networks share addresses, or one overlaps a range that \
         OVN-Kubernetes or Docker uses. A network that is left out has its default: 10.0.0.0/16 \
         for machines, 10.128.0.0/14 for pods and 172.30.0.0/16 for Services. Move one of the \
         two.",
    ),
    (
        "never-scales",
        "The cluster will store this MachineAutoscaler, and resize nothing. Its target must be a \
         `MachineSet` of `machine.openshift.io/v1beta1`, and its namespace \
         `openshift-machine-api`.",
    ),
    (
        "no-effect",
        "A field is set, and is ignored or overruled by another. Remove it, or change the field \
         that the message names.",
    ),
    (
        "no-matching-set",
        "An autoscaler or a health check matches none of the MachineSets beside it. Correct its \
         target or its selector, or allow this code if the set is kept elsewhere.",
    ),
    (
        "node-role",
        "A `node-role.kubernetes.io/` label is on the Machine, from where it does not reach the \
         node. Move it to the machine's `spec.metadata.labels`.",
    ),
    (
        "number-syntax",
        "A number or a percentage that is written as a string is malformed, or outside its range. \
         Write one such as `\"0.5\"` or `\"40%\"`, as the message says.",
    ),
    (
        "out-of-range",
        "A number or a size is outside what the field allows, which can depend on other fields. \
         The message gives the limit.",
    ),
    (
        "partition-without-group",
        "An AWS machine has a placement partition, and no placement group. Set \
         `placementGroupName`, or remove the partition.",
    ),
    (
        "placeholder",
        "A value looks like a template's variable, such as `${NAME}` or `<name>`. Fill it in \
         before you use the file, and validate the result.",
    ),
    (
        "port-security",
        "An OpenStack port has security groups or allowed address pairs, and its port security is \
         off. Neutron takes those only with it on. Turn it on, or remove them.",
    ),
    (
        "profile-spelling",
        "An OpenStack port's `trusted` is not written `true`, which is the only spelling that \
         OpenShift's controller takes.",
    ),
    (
        "provider-kind",
        "A provider spec's `kind` or `apiVersion` is not that of its platform. Use the one that \
         the message names.",
    ),
    (
        "regex-syntax",
        "A regular expression is not valid in Go's syntax, which has neither lookaround nor \
         backreferences.",
    ),
    (
        "region",
        "A region's name is malformed, or is not the cluster's region. Use the cloud's name for \
         the region, such as `us-east-2`, and not that of a zone.",
    ),
    (
        "remediates-healthy",
        "A MachineHealthCheck takes a healthy node for an unhealthy one, and so would delete \
         working machines. Check the condition's `status`, and that `nodeStartupTimeout` is not \
         negative.",
    ),
    (
        "required",
        "A field that is needed is unset or empty. Some fields are needed only beside another, \
         which the message then names.",
    ),
    (
        "reserved-tag",
        "A tag or label has a name that the cloud or OpenShift keeps for itself, such as one that \
         begins with `aws:`. Rename it.",
    ),
    (
        "reserved-taint",
        "A Cluster API machine has a taint that Kubernetes or Cluster API keeps for itself, or a \
         worker has the control plane's. Remove it, or choose another key.",
    ),
    (
        "resource-name",
        "A name is not one that the cloud takes for this sort of resource. The message gives its \
         length and characters. A machine's name also becomes that of its instance.",
    ),
    (
        "selector-mismatch",
        "A set's selector does not match the labels of its template, so it would not own the \
         machines that it creates. Give the template every label that the selector asks for.",
    ),
    (
        "shared-address",
        "A template, or a set of several replicas, has a fixed address, which only one machine \
         can have. Remove it, or use one Machine for each address.",
    ),
    (
        "singleton-name",
        "A cluster has one object of this kind, and its operator reads only the one with a fixed \
         name. That is `default` for a ClusterAutoscaler, and `cluster` for the others.",
    ),
    (
        "spot-price",
        "An AWS machine's `maxPrice` is not a number from 0.001 up. Write US dollars an hour, or \
         remove it to pay up to the on-demand price.",
    ),
    (
        "ssh-key",
        "An Azure machine's `sshPublicKey` is not base64. Encode the whole line of the public \
         key.",
    ),
    (
        "status-syntax",
        "A value in a status, such as a condition's type or reason, does not have the form that \
         the API server asks for. Correct the program that writes it.",
    ),
    (
        "subnet-zones",
        "A pool on IBM Cloud has more zones than there are subnets for it. Name a subnet in each \
         zone, or list fewer zones.",
    ),
    (
        "tag-syntax",
        "A tag or a cloud's label has a character or a length that the cloud refuses. The message \
         says what it takes.",
    ),
    (
        "throughput-without-gp3",
        "An EBS volume has `throughputMib`, which is for the type `gp3`. Use that type, or remove \
         the throughput.",
    ),
    (
        "too-large",
        "An OpenStack spec grows too large when its settings are repeated for each port or \
         subnet. Use fewer ports, subnets, groups or tags.",
    ),
    (
        "too-many-tags",
        "A resource would have more tags than the cloud allows, counting those that the cluster \
         adds. Remove some.",
    ),
    (
        "two-node-platform",
        "An install-config has fencing or an arbiter on a platform that has neither. Use the \
         platform `none`, `baremetal` or `external`, or a control plane of three nodes.",
    ),
    (
        "two-node-workers",
        "A two-node cluster has workers, which OpenShift does not support. There are three when \
         `compute` is left out, so give the pool `worker` `replicas: 0`.",
    ),
    (
        "undersized",
        "A vSphere machine is smaller than a node should be. Give it at least 2 CPUs, 2048 MiB of \
         memory and a disk of 120 GiB.",
    ),
    (
        "unknown-failure-domain",
        "A failure domain is named that the cluster's Infrastructure does not have. Correct the \
         name, or add the domain there.",
    ),
    (
        "unknown-field",
        "A key is no field of its object, and has no effect; a few providers refuse it. It is \
         usually misspelt, indented wrongly, or from another API version. The message names the \
         likely field.",
    ),
    (
        "unknown-reference",
        "An object refers to another that is not among those checked with it. Correct the name, \
         unless that object is already in the cluster.",
    ),
    (
        "unknown-value",
        "A field has none of the values that it takes, whose case matters. The message lists \
         them.",
    ),
    (
        "unknown-vcenter",
        "A vSphere failure domain's `server` is not in the Infrastructure's `vcenters`. Correct \
         it, or add that vCenter.",
    ),
    (
        "unquoted-string",
        "A string is written so that YAML reads it as a number or a boolean, which can change it: \
         `1.10` becomes `1.1`. Put it in quotes.",
    ),
    (
        "unset",
        "A field is left out that nearly every working object has, such as a subnet or a security \
         group. Set it, unless you mean to do without.",
    ),
    (
        "url-syntax",
        "A proxy or a certificate authority for Ignition is not a URL that Cluster API takes. \
         Begin it with its scheme, such as `https://`, and escape any special character.",
    ),
    (
        "version-syntax",
        "A Cluster API machine's Kubernetes version is not a semantic version. Write all three \
         numbers, as in `v1.33.1`.",
    ),
    (
        "vip-outside-network",
        "The virtual address of the API or ingress is in none of the install-config's machine \
         networks, whose default is 10.0.0.0/16. Add the nodes' range to \
         `networking.machineNetwork`, or use an address in it. With a `loadBalancer` of the type \
         `UserManaged`, the address may be anywhere.",
    ),
    (
        "vnic-type",
        "An OpenStack port asks for hardware offload or a trusted virtual function, which its \
         `vnicType` does not have. Use a type such as `direct`.",
    ),
    (
        "volume-ratio",
        "An EBS volume has more IOPS than its size allows, or more throughput than its IOPS do. \
         Raise the one, or lower the other.",
    ),
    (
        "worker-user-data",
        "A control-plane machine boots with `worker-user-data`, which is the default, and would \
         be set up as a worker. Set its user data Secret to `master-user-data`.",
    ),
    (
        "wrong-type",
        "A value has another JSON type than its field, such as a string where a list belongs. \
         Check its indentation, its dashes and its quotes.",
    ),
    (
        "zone-outside-region",
        "A zone is not in the region beside it, since its name does not begin with the region's. \
         Change one of the two.",
    ),
    (
        "zone-syntax",
        "A zone's name is malformed. Write it as the cloud does; the message says what is wrong \
         with it.",
    ),
];
