//! String enums that keep the values that they do not know.

use std::fmt;

/// A value that this release does not know for an enum. It is written back unchanged.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnknownValue(pub(crate) String);

impl UnknownValue {
    /// The value as it was written.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for UnknownValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Defines a string enum. Validation refuses an unknown value of a `closed` one; an `open` one is
/// a free string upstream, of which we name the usual values. `if Gate` marks a gated value.
macro_rules! wire_enum {
    (@closed closed) => { true };
    (@closed open) => { false };
    (
        $(#[doc = $about:literal])*
        $(#[derive($derive:ident)])?
        $openness:ident enum $name:ident {
            $($(#[$key:ident $(= $doc:literal)?])* $variant:ident = $text:literal $(if $gate:ident)?,)+
        }
    ) => {
        $(#[doc = $about])*
        $(#[derive($derive)])?
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$key $(= $doc)?])* #[doc = concat!("\n\nWritten `", $text, "`.")] $variant,)+
            /// Any other value.
            Unknown($crate::UnknownValue),
        }

        impl $name {
            /// Every value that this release knows, in the order in which they sort.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The value as it is written on the wire.
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $text,)+
                    Self::Unknown(value) => value.as_str(),
                }
            }

            /// Whether this release knows the value.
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
            fn from(text: String) -> Self {
                Self::from(text.as_str())
            }
        }

        /// Refuses a value that validation would refuse. `From<&str>` takes any value.
        impl std::str::FromStr for $name {
            type Err = $crate::UnknownName;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let value = Self::from(text);
                if $crate::wire::wire_enum!(@closed $openness) && !value.is_known() {
                    return Err($crate::UnknownName::new(stringify!($name), text, &[$($text),+]));
                }
                Ok(value)
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                self.as_str()
            }
        }

        impl std::fmt::Display for $name {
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
                closed: $crate::wire::wire_enum!(@closed $openness),
                gated: &[$($(($text, $crate::FeatureGate::$gate),)?)+],
            };
            const TYPE_INFO: &'static $crate::wire::TypeInfo = &$crate::wire::TypeInfo {
                doc: concat!($($about),*),
                value_docs: &[$(concat!($($($doc,)?)*)),+],
                ..$crate::wire::TypeInfo::NOTHING
            };

            fn as_view(&self) -> $crate::wire::View<'_> {
                $crate::wire::View::Text(self.as_str())
            }

            fn read_text(
                slot: &mut Option<Self>,
                text: std::borrow::Cow<'_, str>,
            ) -> $crate::wire::Inexact {
                $crate::wire::exact(slot, Self::from(&*text))
            }

            fn read_scalar(
                slot: &mut Option<Self>,
                scalar: serde_json::Value,
                dialect: $crate::wire::Dialect,
            ) -> $crate::wire::Inexact {
                *slot = $crate::wire::scalar_as_text(&scalar, dialect).as_deref().map(Self::from);
                $crate::wire::keep(scalar)
            }
        }
    };
}
pub(crate) use wire_enum;
