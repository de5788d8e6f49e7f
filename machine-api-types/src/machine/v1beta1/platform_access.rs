//! Reads, edits and builds a provider spec or status as the type of any platform.
//!
//! These methods all go through JSON, so they work alike for our types and for a user's own.

use machine_api_support::text::printable;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{
    Machine, MachineSet, MachineSpec, PlatformConfig, PlatformConfigError as Error,
    ProviderSpecValue, ProviderStatus,
};
use crate::Cursor;
use crate::replay_edit::{AmbiguousEdit, replay_on_mapping};
use crate::wire::fields_of;

const SPEC_FIELD: &str = "providerSpec.value";
const STATUS_FIELD: &str = "status.providerStatus";

impl ProviderSpecValue {
    /// Makes a spec from the type of any platform. It fills in `apiVersion` and `kind` where the
    /// type leaves them unset.
    ///
    /// # Errors
    ///
    /// Fails when `P` does not encode as a JSON object.
    pub fn from_config<P: PlatformConfig>(config: &P) -> Result<Self, Error> {
        let mut fields = encode::<P>(config)?;
        for (key, value) in [("apiVersion", P::API_VERSION), ("kind", P::KIND)] {
            if fields.get(key).is_none_or(Value::is_null) {
                fields.insert(key.to_owned(), value.into());
            }
        }
        let mut spec = Self::Other(fields);
        spec.read_as_stated_platform();
        Ok(spec)
    }

    /// Returns whether this is a spec of the platform `P`.
    pub fn is<P: PlatformConfig>(&self) -> bool {
        if let Some(typed) = self.typed_platform() {
            return typed.kind == P::KIND;
        }
        let is_in_legacy_group = P::LEGACY_GROUP.is_some() && self.api_group() == P::LEGACY_GROUP;
        self.kind() == Some(P::KIND) || is_in_legacy_group
    }

    /// Returns a copy of the spec as the type of the platform `P`.
    ///
    /// # Errors
    ///
    /// Fails when the spec is another platform's, or `P` refuses its data.
    pub fn to_config<P: PlatformConfig>(&self) -> Result<P, Error> {
        if !self.is::<P>() {
            let found = self.kind().map(str::to_owned);
            return Err(Error::OtherKind { expected: P::KIND, found });
        }
        decode::<P, P>(&fields_of(self), SPEC_FIELD)
    }

    /// Edits the spec as the type of the platform `P`. Only what `edit` changes is written, so the
    /// fields that `P` lacks stay as they are.
    ///
    /// # Errors
    ///
    /// Fails as [`to_config`](Self::to_config) and [`from_config`](Self::from_config) do, or with
    /// [`AmbiguousEdit`](Error::AmbiguousEdit). The spec is then unchanged.
    pub fn edit_config<P: PlatformConfig>(
        &mut self,
        edit: impl FnOnce(&mut P),
    ) -> Result<(), Error> {
        let mut config = self.to_config::<P>()?;
        let before = encode::<P>(&config)?;
        edit(&mut config);
        let after = encode::<P>(&config)?;

        let mut fields = fields_of(self);
        let provider_spec = Cursor::ROOT.field("providerSpec");
        replay_on_mapping(&mut fields, &before, &after, &provider_spec.field("value"))
            .map_err(|AmbiguousEdit(field)| Error::AmbiguousEdit { kind: P::KIND, field })?;

        // The spec keeps its variant, even if the edit changed its `kind`.
        let platform = self.platform();
        *self = Self::Other(fields);
        if let Some(platform) = platform {
            self.read_as(platform);
        }
        Ok(())
    }
}

/// Gives each kind the methods for its provider spec. The kind needs `machine_spec_or_default`.
macro_rules! platform_config_methods {
    ($($kind:ident),+) => {$(
        impl $kind {
            /// Returns a copy of the provider spec as the type of the platform `P`.
            ///
            /// # Errors
            ///
            /// Fails when there is no spec, it is another platform's, or `P` refuses its data.
            pub fn platform_config<P: PlatformConfig>(&self) -> Result<P, Error> {
                let spec = self.provider_spec().ok_or(Error::Missing { expected: P::KIND })?;
                spec.to_config()
            }

            /// Edits the provider spec as the type of the platform `P`. The fields that `P` lacks
            /// stay as they are.
            ///
            /// # Errors
            ///
            /// Fails when there is no spec, or as [`ProviderSpecValue::edit_config`] does. The
            /// object is then unchanged.
            pub fn edit_platform_config<P: PlatformConfig>(
                &mut self,
                edit: impl FnOnce(&mut P),
            ) -> Result<(), Error> {
                let spec = self.provider_spec_mut().ok_or(Error::Missing { expected: P::KIND })?;
                spec.edit_config(edit)
            }

            /// Replaces the whole provider spec with `config`.
            ///
            /// # Errors
            ///
            /// Fails when `P` does not encode as a JSON object.
            pub fn set_platform_config<P: PlatformConfig>(
                &mut self,
                config: &P,
            ) -> Result<(), Error> {
                let value = ProviderSpecValue::from_config(config)?;
                let spec = self.machine_spec_or_default();
                spec.provider_spec.get_or_insert_default().value = Some(value);
                Ok(())
            }
        }
    )+};
}

platform_config_methods!(Machine, MachineSet);

impl MachineSet {
    fn machine_spec_or_default(&mut self) -> &mut MachineSpec {
        let template = self.spec.get_or_insert_default().template.get_or_insert_default();
        template.spec.get_or_insert_default()
    }
}

impl Machine {
    fn machine_spec_or_default(&mut self) -> &mut MachineSpec {
        self.spec.get_or_insert_default()
    }

    /// Returns `status.providerStatus` as the status of the platform `P`, if there is one.
    ///
    /// # Errors
    ///
    /// Fails when that type refuses the data.
    pub fn platform_status<P: PlatformConfig>(&self) -> Result<Option<P::Status>, Error> {
        let status = self.status.as_ref().and_then(|status| status.provider_status.as_ref());
        status.map(ProviderStatus::to_status::<P>).transpose()
    }

    /// Replaces `status.providerStatus` with a status of the platform `P`. Fields that this type
    /// lacks are dropped, since a status has one writer.
    ///
    /// # Errors
    ///
    /// Fails when it does not encode as a JSON object.
    pub fn set_platform_status<P: PlatformConfig>(
        &mut self,
        status: &P::Status,
    ) -> Result<(), Error> {
        let status = ProviderStatus::from_status::<P>(status)?;
        self.status.get_or_insert_default().provider_status = Some(status);
        Ok(())
    }
}

impl ProviderStatus {
    /// Makes a provider status from that of the platform `P`.
    ///
    /// # Errors
    ///
    /// Fails when it does not encode as a JSON object.
    pub fn from_status<P: PlatformConfig>(status: &P::Status) -> Result<Self, Error> {
        encode::<P>(status).map(Self::from)
    }

    /// Returns a copy as the status of the platform `P`.
    ///
    /// # Errors
    ///
    /// Fails when that type refuses the data.
    pub fn to_status<P: PlatformConfig>(&self) -> Result<P::Status, Error> {
        decode::<P, _>(self.as_json(), STATUS_FIELD)
    }
}

/// Encodes the spec or the status of the platform `P` as a JSON object.
fn encode<P: PlatformConfig>(value: &impl Serialize) -> Result<Map<String, Value>, Error> {
    let fields = serde_json::to_value(value).and_then(serde_json::from_value);
    fields.map_err(|source| Error::Encode { kind: P::KIND, source })
}

/// Decodes the spec or the status of the platform `P`. `path` says where it is, for the error.
fn decode<P: PlatformConfig, T: DeserializeOwned>(
    fields: &Map<String, Value>,
    path: &str,
) -> Result<T, Error> {
    serde_path_to_error::deserialize(fields).map_err(|error| {
        let is_at_top_level = error.path().iter().next().is_none();
        let field = if is_at_top_level {
            path.to_owned()
        } else {
            format!("{path}.{}", printable(&error.path().to_string()))
        };
        Error::Decode { kind: P::KIND, field, source: error.into_inner() }
    })
}
