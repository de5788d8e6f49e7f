//! The free-form `profile` of a port, and what it means.

use std::collections::BTreeMap;

use serde::de::MapAccess;
use serde::de::value::MapAccessDeserializer;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::wire::{Dialect, Inexact, Shape, TypeInfo, Wire, keep, schema_and_validate, to_json};

const SWITCHDEV: &str = "switchdev";

/// Neutron's `binding:profile`, as a map of strings.
///
/// People have squeezed a list and a boolean into those strings in many ways, and have written real
/// ones too. The accessors read them all.
///
/// ```
/// use machine_api::types::infrastructure::v1alpha6::openstack::PortProfile;
///
/// let profile = PortProfile::from_iter([("capabilities", "['switchdev']"), ("trusted", "false")]);
/// assert!(profile.ovs_hw_offload() && !profile.trusted_vf());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PortProfile(BTreeMap<String, Value>);

/// A part of a [`PortProfile`] that is neither of the two that have a meaning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IgnoredSetting<'a> {
    /// The key that it stands under.
    pub key: &'a str,
    /// The one capability that is meant, or `None` for the key's whole value.
    pub capability: Option<&'a str>,
}

impl PortProfile {
    /// The key of the list that may hold `switchdev`.
    pub const CAPABILITIES: &str = "capabilities";
    /// The key of the flag for a trusted virtual function.
    pub const TRUSTED: &str = "trusted";

    /// Whether `capabilities` lists `switchdev`.
    pub fn ovs_hw_offload(&self) -> bool {
        self.capabilities().unwrap_or_default().contains(&SWITCHDEV)
    }

    /// Whether `trusted` is true.
    pub fn trusted_vf(&self) -> bool {
        self.trusted() == Some(true)
    }

    /// Adds `switchdev` to `capabilities` or removes it, and leaves the others there.
    #[must_use]
    pub fn with_ovs_hw_offload(mut self, on: bool) -> Self {
        if self.ovs_hw_offload() != on {
            let mut listed = self.capabilities().unwrap_or_default();
            listed.retain(|capability| *capability != SWITCHDEV);
            listed.extend(on.then_some(SWITCHDEV));
            let text = (!listed.is_empty()).then(|| Value::from(listed).to_string());
            self.set(Self::CAPABILITIES, text);
        }
        self
    }

    /// Sets `trusted`, or removes it.
    #[must_use]
    pub fn with_trusted_vf(mut self, on: bool) -> Self {
        if self.trusted_vf() != on {
            self.set(Self::TRUSTED, on.then(|| true.to_string()));
        }
        self
    }

    /// What else the profile has: other keys, other capabilities, and values that cannot be read.
    pub fn ignored(&self) -> Vec<IgnoredSetting<'_>> {
        let mut ignored = Vec::new();
        for key in self.0.iter().filter(|(_, value)| !value.is_null()).map(|(key, _)| key.as_str())
        {
            match key {
                Self::CAPABILITIES if let Some(listed) = self.capabilities() => {
                    let others = listed.into_iter().filter(|capability| *capability != SWITCHDEV);
                    ignored.extend(others.map(|one| IgnoredSetting { key, capability: Some(one) }));
                }
                Self::TRUSTED if self.trusted().is_some() => {}
                _ => ignored.push(IgnoredSetting { key, capability: None }),
            }
        }
        ignored
    }

    /// The entries as they were written.
    pub fn as_map(&self) -> &BTreeMap<String, Value> {
        &self.0
    }

    fn capabilities(&self) -> Option<Vec<&str>> {
        match self.0.get(Self::CAPABILITIES)? {
            Value::String(text) => Some(items_of(text)),
            Value::Array(items) => items.iter().map(Value::as_str).collect(),
            _ => None,
        }
    }

    fn trusted(&self) -> Option<bool> {
        match self.0.get(Self::TRUSTED)? {
            Value::String(text) => text.trim().to_ascii_lowercase().parse().ok(),
            other => other.as_bool(),
        }
    }

    fn set(&mut self, key: &str, text: Option<String>) {
        match text {
            Some(text) => self.0.insert(key.to_owned(), text.into()),
            None => self.0.remove(key),
        };
    }
}

/// The items of a list that was written into a string: with or without its brackets, and each with
/// either kind of quotes or none.
fn items_of(list: &str) -> Vec<&str> {
    let mut open_quote = None;
    let is_separator = |c: char| {
        match open_quote {
            None if matches!(c, '"' | '\'') => open_quote = Some(c),
            Some(quote) if c == quote => open_quote = None,
            _ => {}
        }
        c == ',' && open_quote.is_none()
    };
    let items = inside(list, '[', ']').unwrap_or(list).split(is_separator);
    let unquoted =
        |item| inside(item, '"', '"').or(inside(item, '\'', '\'')).unwrap_or(item.trim());
    items.map(unquoted).filter(|item| !item.is_empty()).collect()
}

fn inside(text: &str, open: char, close: char) -> Option<&str> {
    text.trim().strip_prefix(open)?.strip_suffix(close)
}

impl<K: Into<String>, V: Into<String>> FromIterator<(K, V)> for PortProfile {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        Self(entries.into_iter().map(|(key, text)| (key.into(), text.into().into())).collect())
    }
}

schema_and_validate!(PortProfile);

impl Wire for PortProfile {
    const SHAPE: Shape = Shape::FreeFields(&Shape::Text);
    const TYPE_INFO: &'static TypeInfo = &TypeInfo {
        doc: "Neutron's `binding:profile`, as a map of strings.",
        dialect: Dialect::Lenient,
        ..TypeInfo::NOTHING
    };

    fn read_map<'de, A: MapAccess<'de>>(
        slot: &mut Option<Self>,
        map: A,
        _: Dialect,
    ) -> Result<Inexact, A::Error> {
        let profile = slot.insert(Self::deserialize(MapAccessDeserializer::new(map))?);
        // Nothing is lost either way; validation looks for wrong types in what the parent kept.
        Ok(if profile.0.values().all(Value::is_string) { None } else { keep(to_json(profile)) })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn profile(entries: Value) -> PortProfile {
        serde_json::from_value(entries).unwrap()
    }

    #[test]
    fn capabilities_are_parsed_and_not_searched() {
        let cases: [(Value, bool, &[Option<&str>]); 15] = [
            (json!("['switchdev']"), true, &[]),
            (json!("[\"switchdev\"]"), true, &[]),
            (json!("[switchdev]"), true, &[]),
            (json!(" switchdev\n"), true, &[]),
            (json!(["switchdev"]), true, &[]),
            (json!("[ 'rdma', \"switchdev\", ]"), true, &[Some("rdma")]),
            (json!("rx,switchdev"), true, &[Some("rx")]),
            (json!("not-switchdev"), false, &[Some("not-switchdev")]),
            (json!("SWITCHDEV"), false, &[Some("SWITCHDEV")]),
            (json!("['a,switchdev,b']"), false, &[Some("a,switchdev,b")]),
            (json!("[switchdev"), false, &[Some("[switchdev")]),
            (json!("[]"), false, &[]),
            (json!(null), false, &[]),
            (json!({"switchdev": true}), false, &[None]),
            (json!(["switchdev", 1]), false, &[None]),
        ];
        for (written, offload, ignored) in cases {
            let profile = profile(json!({"capabilities": written}));
            let found: Vec<_> = profile.ignored().iter().map(|one| one.capability).collect();
            assert_eq!((profile.ovs_hw_offload(), &found[..]), (offload, ignored), "{written}");
        }
    }

    #[test]
    fn only_true_is_trusted() {
        let cases = [
            (json!("true"), true, 0),
            (json!("True"), true, 0),
            (json!(true), true, 0),
            (json!("false"), false, 0),
            (json!(false), false, 0),
            (json!("untrue"), false, 1),
            (json!(1), false, 1),
        ];
        for (written, trusted, ignored) in cases {
            let profile = profile(json!({"trusted": written}));
            assert_eq!((profile.trusted_vf(), profile.ignored().len()), (trusted, ignored));
        }
    }

    #[test]
    fn setters_leave_the_rest() {
        let start = profile(json!({"capabilities": "['rdma']", "trusted": "True", "a": "b"}));
        let on = start.with_ovs_hw_offload(true).with_trusted_vf(true);
        let expected =
            json!({"capabilities": r#"["rdma","switchdev"]"#, "trusted": "True", "a": "b"});
        assert_eq!(json!(on), expected);
        let off = on.with_ovs_hw_offload(false).with_trusted_vf(false);
        assert_eq!(json!(off), json!({"capabilities": r#"["rdma"]"#, "a": "b"}));
    }
}
