//! The patterns that strings must match. Each is declared once, for the checker and the schemas.

use std::sync::LazyLock;

use machine_api_support::text::quote;
use regex_lite::Regex;

use super::Mark;
use crate::Cursor;
use crate::check::rules::{ENDPOINT, STATUS_SYNTAX, UNKNOWN_VALUE};
use crate::check::{Finding, Reason, Rule, error, unknown_value};

/// A regular expression, and what to report of a string that does not match it.
#[derive(Debug)]
pub struct Pattern {
    pub(crate) regex: &'static str,
    is_match: fn(&str) -> bool,
    rule: Rule,
    message: fn(&str) -> String,
}

impl Pattern {
    pub(crate) fn check(&self, text: &str, at: &Cursor<'_>) -> Option<Finding> {
        if (self.is_match)(text) { None } else { Some(self.rule.at(at, (self.message)(text))) }
    }
}

/// Makes the mark for a pattern. Its regular expression is compiled when it is first used.
macro_rules! pattern {
    ($regex:expr, $rule:expr, $message:literal $(,)?) => {
        pattern!($regex, $rule, |_| $message.to_owned())
    };
    ($regex:expr, $rule:expr, $message:expr $(,)?) => {
        Mark::Matches(&Pattern {
            regex: $regex,
            is_match: |text| {
                static COMPILED: LazyLock<Regex> = LazyLock::new(|| compile($regex));
                COMPILED.is_match(text)
            },
            rule: $rule,
            message: $message,
        })
    };
}

#[expect(clippy::expect_used, reason = "a test compiles every pattern of every kind")]
fn compile(regex: &str) -> Regex {
    Regex::new(regex).expect("the patterns are constants")
}

/// A word, which may follow a DNS name and a slash.
const QUALIFIED_NAME: &str = concat!(
    r"^([a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*/)?",
    r"[A-Za-z0-9]([A-Za-z0-9_.-]*[A-Za-z0-9])?$",
);

pub(crate) const HOOK_NAME: Mark =
    pattern!(QUALIFIED_NAME, error(Reason::Invalid, "hook-name"), |name| {
        format!("{} is not a name like `Backup` or `example.com/Backup`", quote(name))
    });

pub(crate) const CONDITION_TYPE: Mark = pattern!(
    QUALIFIED_NAME,
    STATUS_SYNTAX,
    "must be one word, which may follow a prefix such as `example.com/`",
);

pub(crate) const CONDITION_STATUS: Mark =
    pattern!("^(True|False|Unknown)$", UNKNOWN_VALUE, |status| {
        unknown_value(status, &["True", "False", "Unknown"])
    });

pub(crate) const CONDITION_REASON: Mark = pattern!(
    "^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$",
    STATUS_SYNTAX,
    "must be one word that begins with a letter; put sentences in `message`",
);

pub(crate) const FENCING_AGENT_NAME: Mark = pattern!(
    "^[A-Za-z0-9._-]+$",
    STATUS_SYNTAX,
    "must have only letters, digits, `.`, `_` and `-`",
);

pub(crate) const AWS_SERVICE_NAME: Mark =
    pattern!("^[a-z0-9-]+$", ENDPOINT, "must be a service's name in lower case, such as `ec2`");

pub(crate) const HTTPS_URL: Mark = pattern!("^https://", ENDPOINT, "must begin with https://");

/// Upstream's pattern has the range from `+` to `@`, which lets in more than it seems to.
pub(crate) const AWS_TAG_TEXT: Mark = pattern!(
    "^[A-Za-z0-9_ +-@]+$",
    error(Reason::Invalid, "tag-syntax"),
    "must have only letters, digits, spaces and `_.:/=+-@`",
);

/// Cinder takes a space, and only the beta CRDs refuse one.
pub(crate) const VOLUME_ZONE: Mark = pattern!(
    "^[^ ]+$",
    error(Reason::Invalid, "zone-syntax"),
    "must not have a space; use another zone",
);

/// Neutron takes a list of tags as one string, with commas between them.
pub(crate) const NEUTRON_TAG: Mark = pattern!(
    "^[^,]+$",
    error(Reason::Invalid, "tag-syntax"),
    "must be one tag, not empty and without `,`; give each tag an item",
);

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use crate::Kind;
    use crate::install::InstallConfig;
    use crate::machine::v1beta1::provider_spec::TypedPlatform;
    use crate::schema::embedded;
    use crate::wire::{Shape, TypeInfo, Wire};

    fn compile_all_in(schema: &Value) -> usize {
        let children: Vec<&Value> = match schema {
            Value::Object(entries) => entries.values().collect(),
            Value::Array(items) => items.iter().collect(),
            _ => return 0,
        };
        let own = schema["pattern"].as_str().map(super::compile);
        own.iter().count() + children.into_iter().map(compile_all_in).sum::<usize>()
    }

    #[test]
    fn every_pattern_compiles() {
        let mut schemas = vec![embedded(&InstallConfig::SHAPE, &TypeInfo::NOTHING)];
        for version in Kind::ALL.iter().flat_map(|kind| kind.info.versions) {
            schemas.push(embedded(version.shape, version.about));
        }
        for typed in TypedPlatform::ALL {
            schemas.push(embedded(&Shape::Struct(typed.fields), &TypeInfo::NOTHING));
        }
        let count: usize = schemas.iter().map(|schema| compile_all_in(schema.as_value())).sum();
        assert!(count > 0);
    }
}
