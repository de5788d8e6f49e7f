//! The free-form `profile` of a port, and what it means.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::wire::{
    Dialect, Input, RawInput, Shape, TypeInfo, Wire, keep_raw, schema_and_validate, to_json,
};

const SWITCHDEV: &str = "switchdev";

/// Holds Neutron's `binding:profile`, as a map of strings.
///
/// Two keys have a meaning: `capabilities` holds a list, and `trusted` a boolean. Manifests encode
/// these in strings in many ways, and some use a real list or boolean. The accessors read all of
/// those forms.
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

/// Names a setting in a [`PortProfile`] that has no effect: anything but the `switchdev` capability
/// and `trusted`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IgnoredSetting<'a> {
    /// The setting's key in the profile.
    pub key: &'a str,
    /// The capability that is ignored, or `None` if the key's whole value is.
    pub capability: Option<&'a str>,
}

impl PortProfile {
    /// The key of the list that may hold `switchdev`.
    pub const CAPABILITIES: &str = "capabilities";
    /// The key of the flag for a trusted virtual function.
    pub const TRUSTED: &str = "trusted";

    /// Returns whether `capabilities` lists `switchdev`.
    pub fn ovs_hw_offload(&self) -> bool {
        self.capabilities().unwrap_or_default().contains(&SWITCHDEV)
    }

    /// Returns whether `trusted` is true.
    pub fn trusted_vf(&self) -> bool {
        self.trusted() == Some(true)
    }

    /// Adds `switchdev` to `capabilities` or removes it, and leaves the others there.
    #[must_use]
    pub fn with_ovs_hw_offload(mut self, on: bool) -> Self {
        if self.ovs_hw_offload() == on {
            return self;
        }
        let mut capabilities = self.capabilities().unwrap_or_default();
        if on {
            capabilities.push(SWITCHDEV);
        } else {
            capabilities.retain(|capability| *capability != SWITCHDEV);
        }
        if capabilities.is_empty() {
            self.0.remove(Self::CAPABILITIES);
        } else {
            let list_as_text = Value::from(capabilities).to_string();
            self.0.insert(Self::CAPABILITIES.to_owned(), list_as_text.into());
        }
        self
    }

    /// Sets `trusted`, or removes it.
    #[must_use]
    pub fn with_trusted_vf(mut self, on: bool) -> Self {
        if self.trusted_vf() == on {
            return self;
        }
        if on {
            self.0.insert(Self::TRUSTED.to_owned(), "true".into());
        } else {
            self.0.remove(Self::TRUSTED);
        }
        self
    }

    /// Returns the settings that have no effect: other keys, other capabilities, and values that
    /// cannot be read.
    pub fn ignored(&self) -> Vec<IgnoredSetting<'_>> {
        let mut ignored = Vec::new();
        for (key, value) in &self.0 {
            if value.is_null() {
                continue;
            }
            match key.as_str() {
                Self::CAPABILITIES if let Some(listed) = self.capabilities() => {
                    for capability in listed {
                        if capability != SWITCHDEV {
                            ignored.push(IgnoredSetting { key, capability: Some(capability) });
                        }
                    }
                }
                Self::TRUSTED if self.trusted().is_some() => {}
                _ => ignored.push(IgnoredSetting { key, capability: None }),
            }
        }
        ignored
    }

    /// Returns the entries as they were written.
    pub fn as_map(&self) -> &BTreeMap<String, Value> {
        &self.0
    }

    /// Returns the listed capabilities, or `None` if the key is absent or cannot be read.
    fn capabilities(&self) -> Option<Vec<&str>> {
        match self.0.get(Self::CAPABILITIES)? {
            Value::String(text) => Some(parse_list(text)),
            Value::Array(items) => items.iter().map(Value::as_str).collect(),
            _ => None,
        }
    }

    /// Returns the value of `trusted`, or `None` if the key is absent or cannot be read.
    fn trusted(&self) -> Option<bool> {
        match self.0.get(Self::TRUSTED)? {
            Value::String(text) => text.trim().to_ascii_lowercase().parse().ok(),
            other => other.as_bool(),
        }
    }
}

/// Parses a list that was written into a string.
///
/// The brackets are optional, and each item may have single quotes, double quotes or none.
fn parse_list(list: &str) -> Vec<&str> {
    let mut open_quote = None;
    let is_separator = |c: char| {
        match open_quote {
            None if matches!(c, '"' | '\'') => open_quote = Some(c),
            Some(quote) if c == quote => open_quote = None,
            _ => {}
        }
        c == ',' && open_quote.is_none()
    };
    let items = strip_enclosing(list, '[', ']').unwrap_or(list).split(is_separator);
    items.map(unquote).filter(|item| !item.is_empty()).collect()
}

/// Removes the white space around an item, and its quotes if it has any.
fn unquote(item: &str) -> &str {
    strip_enclosing(item, '"', '"').or(strip_enclosing(item, '\'', '\'')).unwrap_or(item.trim())
}

/// Returns the text between `open` and `close`, if those enclose all of `text`.
fn strip_enclosing(text: &str, open: char, close: char) -> Option<&str> {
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
        ..TypeInfo::EMPTY
    };

    fn read(slot: &mut Option<Self>, input: Input<'_>, _: Dialect) -> RawInput {
        let Input::Map(map) = input else { return input.keep() };
        let profile = slot.insert(Self(map.read_json_object().into_iter().collect()));
        // Nothing is lost either way; validation looks for wrong types in what the parent kept.
        if profile.0.values().all(Value::is_string) { None } else { keep_raw(to_json(profile)) }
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
