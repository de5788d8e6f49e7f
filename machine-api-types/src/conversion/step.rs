//! Defines a step: the conversion, in both directions, between two neighbouring versions.

use k8s_openapi::Resource;

use super::trace::Location;
use crate::Object;

/// Converts between a version of a kind and the version that follows it.
///
/// The table of kinds requires an implementation for each two neighbouring versions, so a version
/// without its conversion fails to compile. Neither function converts the metadata: `chain` copies
/// that.
pub(crate) trait ConvertsTo<Newer>: Sized {
    /// Whether both functions pass on everything that they get, including unknown fields. Such a
    /// step needs no annotation.
    const IS_LOSSLESS: bool = false;

    /// Converts to the newer version.
    fn up(self, at: &Location<'_>) -> Newer;

    /// Converts from the newer version.
    fn down(newer: Newer, at: &Location<'_>) -> Self;
}

/// Converts an [`Object`], or returns `None` if the object is not of the expected version.
pub(super) type ConvertFn = fn(Object, &Location<'_>) -> Option<Object>;

/// Holds a [`ConvertsTo`] with its types erased, so that steps can be listed in a table.
pub(crate) struct Step {
    /// The `apiVersion` of the older version.
    pub(super) older: &'static str,
    /// The `apiVersion` of the newer version.
    pub(super) newer: &'static str,
    pub(super) is_lossless: bool,
    pub(super) up: ConvertFn,
    pub(super) down: ConvertFn,
}

impl Step {
    /// Returns the step between the types `Older` and `Newer`.
    pub(crate) const fn between<Older, Newer>() -> Self
    where
        Older: ConvertsTo<Newer> + Resource + TryFrom<Object> + Into<Object>,
        Newer: Resource + TryFrom<Object> + Into<Object>,
    {
        Self {
            older: Older::API_VERSION,
            newer: Newer::API_VERSION,
            is_lossless: Older::IS_LOSSLESS,
            up: |object, at| Some(Older::try_from(object).ok()?.up(at).into()),
            down: |object, at| Some(Older::down(Newer::try_from(object).ok()?, at).into()),
        }
    }
}

/// Expands a list of types, oldest first, into a slice with a [`Step`] between each two neighbours.
///
/// Call it as `steps_between!([] A, B, C)`. The brackets collect the steps as the macro recurses.
macro_rules! steps_between {
    ([$($done:expr),*] $last:ty) => { &[$($done),*] };
    ([$($done:expr),*] $older:ty, $newer:ty $(, $later:ty)*) => {
        $crate::conversion::steps_between!(
            [$($done,)* $crate::conversion::Step::between::<$older, $newer>()]
            $newer $(, $later)*
        )
    };
}
pub(crate) use steps_between;
