//! Names the schema markers that are long, or that several fields share.
//!
//! The derive brings these into scope inside `#[wire(schema = …)]`.

use crate::FeatureGate;
use crate::check::patterns::NEUTRON_TAG;
use crate::wire::SchemaMarker::{self, AnyFormat, Each, Longest, Rule, Set, With};

/// The field cannot change once it is set.
pub(crate) const IMMUTABLE_ONCE_SET: SchemaMarker =
    Rule("self == oldSelf", "cannot change once it is set");

/// Each item of the list is an IP address.
pub(crate) const IP_ADDRESSES: SchemaMarker =
    Each(&[Longest(39), Rule("isIP(self)", "must be an IP address")]);

/// A list of two IP addresses has one of IPv4 and one of IPv6.
pub(crate) const ONE_OF_EACH_FAMILY: SchemaMarker = Rule(
    "size(self) < 2 || !isIP(self[0]) || !isIP(self[1]) \
     || ip(self[0]).family() != ip(self[1]).family()",
    "must have at most one IPv4 and one IPv6 address",
);

/// A list of two IP addresses has one of IPv4 and one of IPv6, once an update changes it.
pub(crate) const ONE_OF_EACH_FAMILY_ON_CHANGE: SchemaMarker = Rule(
    "size(self) != 2 || self == oldSelf || !isIP(self[0]) || !isIP(self[1]) \
     || ip(self[0]).family() != ip(self[1]).family()",
    "must have at most one IPv4 and one IPv6 address",
);

/// The string is an IP address or a host's name.
pub(crate) const HOST: SchemaMarker = AnyFormat(&["ipv4", "ipv6", "hostname"]);

/// An update may put the list's items in another order, and change nothing else.
pub(crate) const SAME_ITEMS: SchemaMarker = Rule(
    "oldSelf.all(item, item in self) && self.all(item, item in oldSelf)",
    "cannot change after the installation",
);

/// An update neither adds nor removes the struct's `resourceTags`.
pub(crate) const SAME_PRESENCE_OF_TAGS: SchemaMarker = Rule(
    "has(self.resourceTags) == has(oldSelf.resourceTags)",
    "resourceTags cannot be added or removed after the installation",
);

/// Each item of the list is a CIDR, and no two are equal.
pub(crate) const NETWORKS: [SchemaMarker; 2] = [
    Each(&[Longest(43), Rule("isCIDR(self)", "must be a network such as 192.0.2.0/24")]),
    Rule(
        "self.all(one, self.filter(other, other == one).size() == 1)",
        "must not name a network twice",
    ),
];

/// External DNS records need a load balancer that the user manages.
pub(crate) const EXTERNAL_RECORDS_NEED_A_BALANCER: SchemaMarker = With(
    FeatureGate::OnPremDnsRecords,
    &[Rule(
        "self.?dnsRecordsType.orValue('') != 'External' \
         || self.?loadBalancer.type.orValue('') == 'UserManaged'",
        "dnsRecordsType can be External only with a loadBalancer of the type UserManaged",
    )],
);

/// Each item of the list is a Neutron tag, and no two are equal.
pub(crate) const NEUTRON_TAGS: [SchemaMarker; 2] = [Set, Each(&[NEUTRON_TAG])];

/// The status of a Machine or a MachineSet records its migration to or from Cluster API in order.
pub(crate) const MIGRATION_STATUS_RULES: SchemaMarker = With(
    FeatureGate::MachineApiMigration,
    &[
        Rule(
            "has(self.authoritativeAPI) || !has(oldSelf.authoritativeAPI)",
            "authoritativeAPI cannot be removed once it is set",
        ),
        Rule(
            "self.?synchronizedGeneration.orValue(-1) \
             >= oldSelf.?synchronizedGeneration.orValue(-1) \
             || (oldSelf.?authoritativeAPI.orValue('') == 'Migrating' \
             && self.?authoritativeAPI.orValue('') != 'Migrating')",
            "synchronizedGeneration can only go down as authoritativeAPI leaves Migrating",
        ),
    ],
);

/// `status.authoritativeAPI` changes only to or from `Migrating`.
pub(crate) const BY_WAY_OF_MIGRATING: SchemaMarker = Rule(
    "self == oldSelf || 'Migrating' in [self, oldSelf]",
    "cannot go from one API to the other; set Migrating first",
);

/// A cluster has one PacemakerCluster, which is named `cluster` and never loses its status.
pub(crate) const ONE_PACEMAKER_REPORT: [SchemaMarker; 2] = [
    Rule("self.metadata.name == 'cluster'", "must be named cluster"),
    Rule("has(self.status) || !has(oldSelf.status)", "status cannot be removed once it is set"),
];
