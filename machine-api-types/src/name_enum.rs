//! Defines the enums whose names a user picks from in a flag or a setting, such as `Platform`.

use machine_api_support::text::quote;

/// Defines an enum of names that parse, in any case, and print as OpenShift spells them.
///
/// Unlike a `wire_enum!` it has no `Unknown` variant, so an unknown name is an error. `$what` is
/// the noun for that error's message, such as "feature gate".
macro_rules! name_enum {
    (
        $(#[doc = $type_doc:literal])*
        $name:ident, $what:literal {
            $($(#[doc = $doc:literal])* $variant:ident = $text:literal,)+
        }
    ) => {
        $(#[doc = $type_doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum $name { $($(#[doc = $doc])* $variant,)+ }

        impl $name {
            /// Every value that this release knows.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// Returns the name as OpenShift spells it.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $text,)+ }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::UnknownName;

            fn from_str(name: &str) -> Result<Self, Self::Err> {
                for known in Self::ALL {
                    if known.as_str().eq_ignore_ascii_case(name) {
                        return Ok(*known);
                    }
                }
                Err($crate::UnknownName::new($what, name, &[$($text),+]))
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                out.serialize_str(self.as_str())
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                String::deserialize(input)?.parse().map_err(serde::de::Error::custom)
            }
        }

        // No wire struct has such a field. This only gives the enum its schema.
        impl $crate::wire::Wire for $name {
            const SHAPE: $crate::wire::Shape =
                $crate::wire::Shape::Enum { values: &[$($text),+], closed: true, gated: &[] };
            const TYPE_INFO: &'static $crate::wire::TypeInfo = &$crate::wire::TypeInfo {
                doc: concat!($($type_doc),*),
                value_docs: &[$(concat!($($doc),*)),+],
                ..$crate::wire::TypeInfo::EMPTY
            };

            fn read(
                _: &mut Option<Self>,
                input: $crate::wire::Input<'_>,
                _: $crate::wire::Dialect,
            ) -> $crate::wire::RawInput {
                input.keep()
            }
        }

        $crate::wire::schema_and_validate!($name);
    };
}
pub(crate) use name_enum;

/// The error for a name that is not one of a fixed set. Its message lists the set.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown {what} {}; use one of {}", quote(.name), .known.join(", "))]
pub struct UnknownName {
    what: &'static str,
    name: String,
    known: &'static [&'static str],
}

impl UnknownName {
    pub(crate) fn new(what: &'static str, name: &str, known: &'static [&'static str]) -> Self {
        Self { what, name: name.to_owned(), known }
    }
}
