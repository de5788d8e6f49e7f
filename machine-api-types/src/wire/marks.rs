//! What a schema says beyond the field table. The checker reads the patterns. For each other mark
//! validation has a rule of its own, and a test on a real API server holds the two together.

use super::Dialect;
pub(crate) use super::patterns::*;
use crate::FeatureGate;

/// What a schema needs of a struct or an enum.
#[derive(Debug)]
pub struct TypeInfo {
    /// Its doc comment.
    pub doc: &'static str,
    /// For an enum, the doc comment of each value.
    pub value_docs: &'static [&'static str],
    /// What holds wherever the type is used.
    pub marks: &'static [Mark],
    /// Who reads it.
    pub dialect: Dialect,
    /// Whether keys that we do not type pass through.
    pub partial: bool,
    /// Whether it is the value of a provider spec, which its `kind` types.
    pub is_provider_spec: bool,
    /// The `apiVersion` and `kind` of a root kind.
    pub type_meta: Option<(&'static str, &'static str)>,
}

impl TypeInfo {
    /// For a type of which there is nothing to say.
    pub const NOTHING: Self = Self {
        doc: "",
        value_docs: &[],
        marks: &[],
        dialect: Dialect::Strict,
        partial: false,
        is_provider_spec: false,
        type_meta: None,
    };
}

/// One statement about a field or a struct.
#[derive(Debug)]
pub enum Mark {
    /// The list's items differ in this field, by which they are merged.
    KeyedBy(&'static str),
    /// The list's items differ.
    Set,
    /// The struct is replaced whole, and never merged.
    Atomic,
    /// The API server fills in this string.
    DefaultText(&'static str),
    /// The API server fills in this JSON.
    DefaultJson(fn() -> serde_json::Value),
    /// A `null` is kept, and so gets no default.
    Nullable,
    /// A webhook fills it in for some of the kinds that hold it, so the schema has no default.
    DefaultedByWebhook,
    /// The string matches this pattern.
    Matches(&'static Pattern),
    /// The string has this OpenAPI format.
    Format(&'static str),
    /// The string has at most this many characters, as its syntax implies. An API server refuses a
    /// rule whose cost it cannot bound.
    Longest(usize),
    /// The struct has exactly one field set.
    OneField,
    /// The struct has a field set.
    NotEmpty,
    /// The list has an item with each of these values in that field.
    HasEach(&'static str, &'static [&'static str]),
    /// Upstream's own manual spells the key this way too.
    AlsoSpelt(&'static str),
    /// A rule in CEL, and its message.
    Rule(&'static str, &'static str),
    /// These hold for each item of the list.
    Each(&'static [Mark]),
    /// These hold only with the gate on.
    With(FeatureGate, &'static [Mark]),
}

pub(crate) const UNCHANGING: Mark = Mark::Rule("self == oldSelf", "cannot change once it is set");

pub(crate) const IP_ADDRESSES: Mark =
    Mark::Each(&[Mark::Longest(39), Mark::Rule("isIP(self)", "must be an IP address")]);

pub(crate) const ONE_OF_EACH_FAMILY: Mark = Mark::Rule(
    "size(self) < 2 || !isIP(self[0]) || !isIP(self[1]) || ip(self[0]).family() != ip(self[1]).family()",
    "must have at most one IPv4 and one IPv6 address",
);

pub(crate) const NETWORKS: [Mark; 2] = [
    Mark::Each(&[
        Mark::Longest(43),
        Mark::Rule("isCIDR(self)", "must be a network such as 192.0.2.0/24"),
    ]),
    Mark::Rule(
        "self.all(one, self.filter(other, other == one).size() == 1)",
        "must not name a network twice",
    ),
];

pub(crate) const EXTERNAL_RECORDS_NEED_A_BALANCER: Mark = Mark::With(
    FeatureGate::OnPremDnsRecords,
    &[Mark::Rule(
        "self.?dnsRecordsType.orValue('') != 'External' || self.?loadBalancer.type.orValue('') == 'UserManaged'",
        "dnsRecordsType can be External only with a loadBalancer of the type UserManaged",
    )],
);

pub(crate) const NEUTRON_TAGS: [Mark; 2] = [Mark::Set, Mark::Each(&[NEUTRON_TAG])];

pub(crate) const HAND_OVER: Mark = Mark::With(
    FeatureGate::MachineApiMigration,
    &[
        Mark::Rule(
            "has(self.authoritativeAPI) || !has(oldSelf.authoritativeAPI)",
            "authoritativeAPI cannot be removed once it is set",
        ),
        Mark::Rule(
            "self.?synchronizedGeneration.orValue(-1) >= oldSelf.?synchronizedGeneration.orValue(-1) \
             || (oldSelf.?authoritativeAPI.orValue('') == 'Migrating' && self.?authoritativeAPI.orValue('') != 'Migrating')",
            "synchronizedGeneration can only go down as authoritativeAPI leaves Migrating",
        ),
    ],
);

pub(crate) const BY_WAY_OF_MIGRATING: Mark = Mark::Rule(
    "self == oldSelf || 'Migrating' in [self, oldSelf]",
    "cannot go from one API to the other; set Migrating first",
);

pub(crate) const ONE_PACEMAKER_REPORT: [Mark; 2] = [
    Mark::Rule("self.metadata.name == 'cluster'", "must be named cluster"),
    Mark::Rule(
        "has(self.status) || !has(oldSelf.status)",
        "status cannot be removed once it is set",
    ),
];
