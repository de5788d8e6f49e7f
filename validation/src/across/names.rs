//! Finds two objects that have the same kind, namespace and name.

use std::collections::HashMap;

use super::ObjectDigest;
use crate::codes::warning;
use crate::paths::NAME;
use crate::{Finding, Reason};

/// The most names that are remembered, which take 9 MB.
const MAX_NAMES: usize = 400_000;
/// The most warnings for one name. More would tell nothing new.
const MAX_REPEATS: u32 = 10;

/// Remembers the names of the objects in one file.
///
/// Use one for each file, since the overlays of a repository repeat names on purpose.
///
/// ```
/// use machine_api::prelude::*;
/// use machine_api::validation::{ObjectDigest, UniqueNames};
///
/// let set: MachineSet = manifest::from_str("metadata: {name: workers}")?;
/// let digest = ObjectDigest::of(&set.into());
///
/// let mut names = UniqueNames::default();
/// assert!(names.add(&digest, 4).is_none());
/// assert_eq!(names.add(&digest, 40).unwrap().code(), "duplicate-object");
/// # Ok::<(), manifest::ReadError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct UniqueNames {
    seen: HashMap<u64, Seen>,
}

#[derive(Clone, Copy, Debug)]
struct Seen {
    first_line: u32,
    repeats: u32,
}

impl UniqueNames {
    /// Records an object whose name is on `line`, and warns if an earlier one has that name.
    ///
    /// It warns at most 10 times for one name, and remembers the first 400,000 names.
    pub fn add(&mut self, object: &ObjectDigest, line: usize) -> Option<Finding> {
        let identity = object.identity?;
        let Some(seen) = self.seen.get_mut(&identity) else {
            if self.seen.len() < MAX_NAMES {
                let first_line = u32::try_from(line).ok()?;
                self.seen.insert(identity, Seen { first_line, repeats: 0 });
            }
            return None;
        };
        if seen.repeats == MAX_REPEATS {
            return None;
        }
        seen.repeats += 1;
        let message = format!(
            "is also the name on line {}, so this object would overwrite that one; rename or \
             remove one of the two",
            seen.first_line
        );
        Some(warning(Reason::Duplicate, "duplicate-object").at(&NAME, message))
    }
}
