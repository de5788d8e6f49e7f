//! Lists the platforms whose provider spec has a struct, and yet stays `ProviderSpecValue::Other`.
//!
//! Released programs match those specs as `Other`, so they can never get a variant. Users read them
//! through `PlatformConfig`. Validation and the schemas reach them through the table in this file.

use super::provider_spec::ProviderSpecValue;
use super::typed_platform::TypedPlatform;
use crate::upcast::Upcast;
use crate::wire::{Inspector, Wire, fields_of, read_json_struct};
use crate::{Cursor, Platform};

/// Defines `OtherSpec`, from a row for each platform: its name in `Platform`, and its struct.
macro_rules! other_specs {
    ($($platform:ident($spec:ty),)+) => {
        /// A copy of a [`ProviderSpecValue::Other`], decoded as its platform's struct.
        #[derive(Clone, PartialEq)]
        pub enum OtherSpec {
            $(#[doc = concat!("A `", stringify!($spec), "`.")] $platform(Box<$spec>),)+
        }

        impl OtherSpec {
            pub(super) const PLATFORMS: &[TypedPlatform] = &[$(TypedPlatform::of::<$spec>()),+];

            /// Decodes `value` as a cluster on `cluster_platform` does or, if that is not known, by
            /// its `kind`. It returns `None` unless that gives one of the platforms in this file.
            pub fn decode(
                value: &ProviderSpecValue,
                cluster_platform: Option<Platform>,
            ) -> Option<Self> {
                let ProviderSpecValue::Other(fields) = value else { return None };
                match platform_to_read_as(value, cluster_platform)? {
                    $(Platform::$platform => Some(Self::$platform(read_json_struct(fields))),)+
                    _ => None,
                }
            }

            /// Returns the spec as JSON again, with whatever was edited.
            pub fn encode(&self) -> ProviderSpecValue {
                match self { $(Self::$platform(spec) => ProviderSpecValue::Other(fields_of(spec)),)+ }
            }

            /// Returns the spec as the trait object `D`. A platform without that trait fails to
            /// compile.
            pub fn as_dyn<D: ?Sized $(+ Upcast<$spec>)+>(&self) -> &D {
                match self { $(Self::$platform(spec) => D::upcast(&**spec),)+ }
            }

            /// Returns the spec as the trait object `D`, for editing.
            pub fn as_dyn_mut<D: ?Sized $(+ Upcast<$spec>)+>(&mut self) -> &mut D {
                match self { $(Self::$platform(spec) => D::upcast_mut(&mut **spec),)+ }
            }

            pub(crate) fn inspect(&self, at: &Cursor<'_>, inspector: &mut dyn Inspector) {
                match self { $(Self::$platform(spec) => spec.inspect(at, inspector),)+ }
            }
        }

        $(
            /// Fills in `apiVersion` and `kind` where they are unset. The result is
            /// [`Other`](ProviderSpecValue::Other).
            impl From<$spec> for ProviderSpecValue {
                fn from(mut spec: $spec) -> Self {
                    use super::PlatformConfig;
                    let (api_version, kind) =
                        (<$spec as PlatformConfig>::API_VERSION, <$spec as PlatformConfig>::KIND);
                    spec.api_version.get_or_insert_with(|| api_version.to_owned());
                    spec.kind.get_or_insert_with(|| kind.to_owned());
                    Self::Other(fields_of(&spec))
                }
            }

            impl From<$spec> for super::ProviderSpec {
                fn from(spec: $spec) -> Self {
                    Self::default().with_value(spec)
                }
            }
        )+
    };
}

other_specs! {
    Azure(super::azure::AzureMachineProviderSpec),
    BareMetal(super::baremetal::BareMetalMachineProviderSpec),
    Gcp(super::gcp::GcpMachineProviderSpec),
    Nutanix(crate::machine::v1::nutanix::NutanixMachineProviderConfig),
    PowerVs(crate::machine::v1::powervs::PowerVsMachineProviderConfig),
    VSphere(super::vsphere::VSphereMachineProviderSpec),
}

/// Returns the platform whose struct and rules `value` is checked with, if we have them.
pub fn platform_of_rules(
    value: &ProviderSpecValue,
    cluster_platform: Option<Platform>,
) -> Option<Platform> {
    if cluster_platform.is_none() && value.platform().is_some() {
        return value.platform();
    }
    let platform = platform_to_read_as(value, cluster_platform)?;
    TypedPlatform::all().map(|typed| typed.platform).find(|typed| *typed == platform)
}

/// Returns the platform whose rules apply to `value`.
fn platform_to_read_as(
    value: &ProviderSpecValue,
    cluster_platform: Option<Platform>,
) -> Option<Platform> {
    match cluster_platform {
        None => stated_platform(value),
        // No webhook reads a spec on bare metal, so one of another kind may be for a controller of
        // the user's own.
        Some(Platform::BareMetal) if value.kind().is_some_and(|kind| !kind.is_empty()) => {
            stated_platform(value).filter(|stated| *stated == Platform::BareMetal)
        }
        Some(platform) => Some(platform),
    }
}

/// Returns the platform that the `kind` of `value`, or else its API group, points to.
fn stated_platform(value: &ProviderSpecValue) -> Option<Platform> {
    let kind = value.kind();
    if let Some(typed) = OtherSpec::PLATFORMS.iter().find(|typed| Some(typed.kind) == kind) {
        return Some(typed.platform);
    }
    let group = value.api_group()?;
    let typed = OtherSpec::PLATFORMS.iter().find(|typed| typed.legacy_group == Some(group))?;
    Some(typed.platform)
}
