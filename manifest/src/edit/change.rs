//! Says what an edit does with one object.

use crate::Document;

/// Says what [`Section::apply`](super::Section::apply) writes in the place of one object.
#[derive(Debug)]
#[non_exhaustive]
pub enum Change<T> {
    /// The object's text stays as it is.
    Keep,
    /// The object is replaced with this one.
    Replace(T),
    /// The object is replaced with these two. Each comment goes with its field.
    ///
    /// They become two items of a `List`, or two YAML documents. An object in braces, as in JSON,
    /// that is not in a `List` becomes one.
    Split(T, T),
    /// The object is replaced with one that also has the fields of another document, and so takes
    /// over their comments and quoting. Give that document [`Remove`](Self::Remove).
    Merge(T, Box<Document>),
    /// The object is removed, with the comments among its fields.
    Remove,
}
