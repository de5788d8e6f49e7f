//! Converts between the two versions of a PacemakerCluster, which have the same fields.

use super::step::ConvertsTo;
use super::trace::Location;
use crate::etcd::{v1, v1alpha1};

impl ConvertsTo<v1::PacemakerCluster> for v1alpha1::PacemakerCluster {
    const IS_LOSSLESS: bool = true;

    fn up(self, _: &Location<'_>) -> v1::PacemakerCluster {
        self.into()
    }

    fn down(newer: v1::PacemakerCluster, _: &Location<'_>) -> Self {
        newer.into()
    }
}
