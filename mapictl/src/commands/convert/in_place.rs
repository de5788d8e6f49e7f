//! Replaces files with their converted text, each in one step and only once all are converted.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Read};
use std::path::PathBuf;

use machine_api::manifest::edit::Edited;
use tempfile::{NamedTempFile, TempPath};

use crate::console::{Console, ExitStatus};

/// Collects the new text of one file.
pub(super) struct Draft {
    original: Original,
    /// The number of bytes before the first change.
    unchanged_bytes: u64,
    /// The new text. It is created at the first change, so that most files are only read.
    temporary: Option<BufWriter<NamedTempFile>>,
}

/// Describes a file as it was when it was read.
struct Original {
    name: String,
    /// The path without links, so that a link stays one and its target is replaced.
    path: PathBuf,
    metadata: Metadata,
}

/// Holds the finished text of a file. Dropping it deletes that text.
pub(super) struct Replacement {
    original: Original,
    temporary: TempPath,
}

impl Draft {
    pub(super) fn new(name: &str) -> io::Result<Self> {
        // Such a name is not the file's own, and might be that of another file.
        if name.contains(char::REPLACEMENT_CHARACTER) {
            return Err(io::Error::other("its name is not UTF-8; rename it"));
        }
        let path = fs::canonicalize(name)?;
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file; leave out --in-place"));
        }
        let original = Original { name: name.to_owned(), path, metadata };
        Ok(Self { original, unchanged_bytes: 0, temporary: None })
    }

    /// Adds the text of the file's next section.
    pub(super) fn push(&mut self, section: &Edited) -> io::Result<()> {
        if self.temporary.is_none() && section.is_changed() {
            self.temporary = Some(self.copy_unchanged_start()?);
        }
        if let Some(temporary) = &mut self.temporary {
            return section.write_to(temporary);
        }
        let mut bytes = Vec::new();
        section.write_to(&mut bytes)?;
        self.unchanged_bytes += bytes.len() as u64;
        Ok(())
    }

    fn copy_unchanged_start(&self) -> io::Result<BufWriter<NamedTempFile>> {
        let Original { path, metadata, .. } = &self.original;
        // A rename would get past this, since it needs only the folder to be writable.
        if metadata.permissions().readonly() {
            return Err(io::Error::other("it is read-only; make it writable"));
        }
        // A rename is atomic only within one file system. A search passes over a hidden file.
        let folder = path.parent().unwrap_or(path);
        let mut temporary = tempfile::Builder::new().prefix(".mapictl-").tempfile_in(folder)?;
        io::copy(&mut File::open(path)?.take(self.unchanged_bytes), &mut temporary)?;
        Ok(BufWriter::new(temporary))
    }

    /// Returns the file's new text, or `None` if it has no change.
    pub(super) fn finish(self) -> io::Result<Option<Replacement>> {
        let Self { original, temporary: Some(temporary), .. } = self else { return Ok(None) };
        let (file, temporary) = temporary.into_inner()?.into_parts();
        #[cfg(unix)]
        keep_owner(&file, &original.metadata);
        file.set_permissions(original.metadata.permissions())?;
        file.sync_all()?;
        Ok(Some(Replacement { original, temporary }))
    }
}

/// Gives `file` the group and the owner of the original, as far as this user may.
#[cfg(unix)]
fn keep_owner(file: &File, original: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};

    let _ = fchown(file, None, Some(original.gid()));
    let _ = fchown(file, Some(original.uid()), None);
}

impl Original {
    fn is_unchanged(&self) -> bool {
        let stamp = |metadata: &Metadata| (metadata.len(), metadata.modified().ok());
        self.path.metadata().is_ok_and(|now| stamp(&now) == stamp(&self.metadata))
    }
}

/// Puts each replacement in the place of its file, unless the run has failed.
pub(super) fn commit(replacements: Vec<Replacement>, console: &mut Console) {
    for Replacement { original, .. } in &replacements {
        if !original.is_unchanged() {
            let message = format!("{} was changed meanwhile; run the command again", original.name);
            console.error(ExitStatus::Usage, message);
        }
    }
    if console.has_failed() {
        console.note("no file was changed");
        return;
    }
    for Replacement { original: Original { name, path, .. }, temporary } in replacements {
        match temporary.persist(path) {
            Ok(()) => console.note(format!("changed {name}")),
            Err(failure) => {
                console.error(ExitStatus::Usage, format!("cannot write {name}: {}", failure.error));
            }
        }
    }
}
