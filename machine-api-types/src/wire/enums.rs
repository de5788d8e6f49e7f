//! Defines string enums that keep a value which this release does not know.

use std::fmt;

use super::input::{Input, RawInput};
use super::table::Dialect;
use super::traits::Wire;

/// A value that this release does not know for an enum. It is written back unchanged.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnknownValue(pub(crate) String);

impl UnknownValue {
    /// Returns the value as it was written.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for UnknownValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Reads `input` as a string does, and gives `store` the text, if there is one.
pub(crate) fn read_enum(
    input: Input<'_>,
    dialect: Dialect,
    store: &mut dyn FnMut(&str),
) -> RawInput {
    if let Input::Text(text) = &input {
        // A known value needs no copy of its text.
        store(text);
        return None;
    }
    let mut text = None;
    let raw = String::read(&mut text, input, dialect);
    if let Some(text) = text {
        store(&text);
    }
    raw
}

/// Defines a string enum that is a wire type, with an extra variant `Unknown` for any other value.
///
/// ```text
/// wire_enum! {
///     /// How the control plane is laid out.
///     closed enum Topology {
///         /// Three nodes or more.
///         HighlyAvailable = "HighlyAvailable",
///         /// Two nodes.
///         DualReplica = "DualReplica" if DualReplica,
///     }
/// }
/// ```
///
/// Validation refuses an unknown value of a `closed` enum. An `open` enum is a free string
/// upstream, of which we name the usual values. A value with `if` exists only when that
/// `FeatureGate` is on. To give the enum a default, add `#[derive(Default)]` and `#[default]`.
///
/// The methods with `#[inline]` are compiled only by a program that calls them.
macro_rules! wire_enum {
    (@is_closed closed) => { true };
    (@is_closed open) => { false };
    (
        $(#[doc = $type_doc:literal])*
        $(#[derive($derive:ident)])?
        $openness:ident enum $name:ident {
            $(
                $(#[$attribute:ident $(= $doc:literal)?])*
                $variant:ident = $text:literal $(if $gate:ident)?,
            )+
        }
    ) => {
        $(#[doc = $type_doc])*
        $(#[derive($derive)])?
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $(
                $(#[$attribute $(= $doc)?])*
                #[doc = concat!("\n\nWritten `", $text, "`.")]
                $variant,
            )+
            /// Any other value.
            Unknown($crate::UnknownValue),
        }

        impl $name {
            /// Every value that this release knows, in the order in which they sort.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// Returns the value as it is written on the wire.
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $text,)+
                    Self::Unknown(value) => value.as_str(),
                }
            }

            /// Returns whether this release knows the value.
            pub fn is_known(&self) -> bool {
                !matches!(self, Self::Unknown(_))
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                match text {
                    $($text => Self::$variant,)+
                    _ => Self::Unknown($crate::UnknownValue(text.to_owned())),
                }
            }
        }

        impl From<String> for $name {
            #[inline]
            fn from(text: String) -> Self {
                Self::from(text.as_str())
            }
        }

        /// Refuses a value that validation would refuse. `From<&str>` takes any value.
        impl std::str::FromStr for $name {
            type Err = $crate::UnknownName;

            #[inline]
            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let value = Self::from(text);
                let is_closed = $crate::wire::wire_enum!(@is_closed $openness);
                if is_closed && !value.is_known() {
                    return Err($crate::UnknownName::new(stringify!($name), text, &[$($text),+]));
                }
                Ok(value)
            }
        }

        impl AsRef<str> for $name {
            #[inline]
            fn as_ref(&self) -> &str {
                self.as_str()
            }
        }

        impl std::fmt::Display for $name {
            #[inline]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                out.serialize_str(self.as_str())
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                $crate::wire::deserialize(input)
            }
        }

        $crate::wire::schema_and_validate!($name);

        impl $crate::wire::Wire for $name {
            const SHAPE: $crate::wire::Shape = $crate::wire::Shape::Enum {
                values: &[$($text),+],
                closed: $crate::wire::wire_enum!(@is_closed $openness),
                gated: &[$($(($text, $crate::FeatureGate::$gate),)?)+],
            };
            const TYPE_INFO: &'static $crate::wire::TypeInfo = &$crate::wire::TypeInfo {
                doc: concat!($($type_doc),*),
                value_docs: &[$(concat!($($($doc,)?)*)),+],
                ..$crate::wire::TypeInfo::EMPTY
            };

            #[inline]
            fn read(
                slot: &mut Option<Self>,
                input: $crate::wire::Input<'_>,
                dialect: $crate::wire::Dialect,
            ) -> $crate::wire::RawInput {
                $crate::wire::read_enum(input, dialect, &mut |text| *slot = Some(Self::from(text)))
            }

            #[inline]
            fn contents(&self) -> $crate::wire::Contents<'_> {
                $crate::wire::Contents::Text(self.as_str())
            }

            #[inline]
            fn view(&self) -> $crate::wire::View<'_> {
                $crate::wire::View::Text(self.as_str())
            }
        }
    };
}
pub(crate) use wire_enum;
