//! Names the place of a field within an object.
//!
//! A `FieldPath` owns its steps, and goes into findings and errors. A `Cursor` borrows them, and is
//! what code carries while it walks an object.

use std::fmt;

use machine_api_support::text::printable;
use serde::{Serialize, Serializer};

/// The place of a field, in wire names: `spec.providerSpec.value.blockDevices[0].ebs.iops`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FieldPath(Vec<PathStep>);

/// One step of a [`FieldPath`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum PathStep {
    /// A struct's field, shown as `.name`.
    Field(String),
    /// A map's key, shown as `[key]`.
    Key(String),
    /// A list's item, shown as `[0]`.
    Index(usize),
}

impl FieldPath {
    /// Returns the steps from the object's root. There are none for the object itself.
    pub fn steps(&self) -> &[PathStep] {
        &self.0
    }

    /// Returns whether this is `ancestor`, or lies inside it.
    pub fn starts_with(&self, ancestor: &Self) -> bool {
        self.0.starts_with(&ancestor.0)
    }
}

impl From<&str> for PathStep {
    fn from(name: &str) -> Self {
        Self::Field(name.to_owned())
    }
}

impl<S: Into<PathStep>> FromIterator<S> for FieldPath {
    fn from_iter<I: IntoIterator<Item = S>>(steps: I) -> Self {
        Self(steps.into_iter().map(Into::into).collect())
    }
}

impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            let dot = if position == 0 { "" } else { "." };
            match step {
                PathStep::Field(name) => write!(f, "{dot}{}", printable(name))?,
                PathStep::Key(key) => write!(f, "[{}]", printable(key))?,
                PathStep::Index(index) => write!(f, "[{index}]")?,
            }
        }
        Ok(())
    }
}

impl Serialize for FieldPath {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(self)
    }
}

/// The path of the value that a walk has reached, as a linked list on the stack.
///
/// Going one level down allocates nothing. A [`FieldPath`] is built only when there is something to
/// report.
#[derive(Clone, Copy)]
pub struct Cursor<'a>(Option<Link<'a>>);

/// The last step of a path, and the path that leads up to it.
#[derive(Clone, Copy)]
struct Link<'a> {
    parent: &'a Cursor<'a>,
    step: Step<'a>,
}

/// A [`PathStep`] that borrows its name.
#[derive(Clone, Copy)]
enum Step<'a> {
    Field(&'a str),
    Key(&'a str),
    Index(usize),
}

impl<'a> Cursor<'a> {
    /// The path of the object itself.
    pub const ROOT: Cursor<'static> = Cursor(None);

    /// Returns whether this is [`Self::ROOT`].
    pub(crate) const fn is_root(&self) -> bool {
        self.0.is_none()
    }

    /// Returns the path of a field of the struct at this path.
    pub const fn field(&'a self, name: &'a str) -> Self {
        Self(Some(Link { parent: self, step: Step::Field(name) }))
    }

    /// Returns the path of an entry of the map at this path.
    pub const fn key(&'a self, key: &'a str) -> Self {
        Self(Some(Link { parent: self, step: Step::Key(key) }))
    }

    /// Returns the path of an item of the list at this path.
    pub const fn index(&'a self, index: usize) -> Self {
        Self(Some(Link { parent: self, step: Step::Index(index) }))
    }

    /// Returns an owned copy of the path.
    pub fn to_path(&self) -> FieldPath {
        let Some(Link { parent, step }) = self.0 else { return FieldPath::default() };
        let mut path = parent.to_path();
        path.0.push(match step {
            Step::Field(name) => PathStep::Field(name.to_owned()),
            Step::Key(key) => PathStep::Key(key.to_owned()),
            Step::Index(index) => PathStep::Index(index),
        });
        path
    }
}
