//! The three audiences of a schema, which each need it written a little differently.

/// The program that will read a schema.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    /// An API server reads it in one of our CRDs.
    OurCrd,
    /// An API server reads it in somebody else's CRD. Our type may be in a list there, where CEL
    /// rules cost too much and cannot see `oldSelf`. So the schema has no rules, and no defaults.
    UsersCrd,
    /// An editor reads it. That sees a file as it was written: nothing has been pruned, and no
    /// `null` has been dropped.
    Editor {
        /// Whether a key that is not a field is an error.
        refuses_unknown_fields: bool,
    },
}

impl Reader {
    pub(super) fn is_editor(self) -> bool {
        matches!(self, Self::Editor { .. })
    }
}
