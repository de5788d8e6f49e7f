//! String types that keep a password out of `Debug` output and out of messages.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};

use super::address::{AddressError, BmcAddress};
use crate::wire::{self, Dialect, Input, RawInput, Shape, View, Wire};

/// Defines a string type that is serialized as it is, and that validation never quotes.
///
/// Each such type implements `Debug` by hand.
macro_rules! redacted_string {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Default, PartialEq, Eq, Serialize)]
        #[serde(transparent)]
        pub struct $name(String);

        impl $name {
            /// Returns the text as it was written. Keep it out of logs.
            pub fn expose(&self) -> &str {
                &self.0
            }
        }

        impl From<String> for $name {
            fn from(text: String) -> Self {
                Self(text)
            }
        }

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.to_owned())
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                // serde's own error for a wrong type would show the value.
                wire::deserialize(input)
            }
        }

        wire::schema_and_validate!($name);

        impl Wire for $name {
            const SHAPE: Shape = Shape::Secret;

            fn view(&self) -> View<'_> {
                if self.0.is_empty() { View::Text("") } else { View::Opaque }
            }

            fn read(slot: &mut Option<Self>, input: Input<'_>, dialect: Dialect) -> RawInput {
                let mut text = None;
                let raw = String::read(&mut text, input, dialect);
                *slot = text.map(Self);
                raw
            }
        }
    };
}

redacted_string! {
    /// Holds a password or a similar secret. It is serialized, but `Debug` does not show it.
    SecretText
}

impl fmt::Debug for SecretText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("<hidden>")
    }
}

redacted_string! {
    /// Holds a BMC's address as it was written, which may have a password in it. `Debug` shows only
    /// what [`parse`](Self::parse) makes of it.
    AddressText
}

impl AddressText {
    /// Parses the text as a Redfish address.
    ///
    /// # Errors
    ///
    /// Fails if the text is not a Redfish address.
    pub fn parse(&self) -> Result<BmcAddress, AddressError> {
        self.0.parse()
    }
}

impl fmt::Debug for AddressText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.parse() {
            Ok(address) => write!(f, "{address}"),
            Err(_) => f.write_str("<hidden>"),
        }
    }
}
