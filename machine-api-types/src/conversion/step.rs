//! The conversion between two neighbouring versions.

use k8s_openapi::Resource;

use super::trace::At;
use crate::Object;

/// Implemented by a version for the one that follows it. The table of kinds asks for one between
/// each two versions in a row, so a version without its conversion fails to compile.
pub(crate) trait ConvertsTo<Newer>: Sized {
    /// Whether both functions hand on all that they get, unknown fields too. Nothing then goes
    /// into the annotation.
    const KEEPS_EVERYTHING: bool = false;

    /// Converts to the newer version. The chain carries the metadata across.
    fn up(self, at: &At<'_>) -> Newer;

    /// Converts from the newer version.
    fn down(newer: Newer, at: &At<'_>) -> Self;
}

/// Converts an [`Object`], or returns `None` if it is not of the version that it expects.
pub(super) type Convert = fn(Object, &At<'_>) -> Option<Object>;

/// A [`ConvertsTo`] without its types, so that it can stand in a table.
pub(crate) struct Step {
    pub(super) older: &'static str,
    pub(super) newer: &'static str,
    pub(super) keeps_everything: bool,
    pub(super) up: Convert,
    pub(super) down: Convert,
}

impl Step {
    pub(crate) const fn between<Older, Newer>() -> Self
    where
        Older: ConvertsTo<Newer> + Resource + TryFrom<Object> + Into<Object>,
        Newer: Resource + TryFrom<Object> + Into<Object>,
    {
        Self {
            older: Older::API_VERSION,
            newer: Newer::API_VERSION,
            keeps_everything: Older::KEEPS_EVERYTHING,
            up: |object, at| Some(Older::try_from(object).ok()?.up(at).into()),
            down: |object, at| Some(Older::down(Newer::try_from(object).ok()?, at).into()),
        }
    }
}

/// Lists a [`Step`] between each two neighbours. The brackets hold the steps that are done.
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
