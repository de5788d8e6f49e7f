//! Turns the paths on the command line into open files.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::console::{Console, ExitStatus};

const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

/// Holds an open file, or standard input.
pub(crate) struct Input {
    pub(crate) name: String,
    pub(crate) content: Box<dyn Read>,
}

/// Says why a path gives no documents. Each variant holds the message to print.
pub(crate) enum PathError {
    /// The path cannot be opened or read, which fails the run.
    Unreadable(String),
    /// The path is in a folder that was searched, and is not a plain file or folder.
    Skipped(String),
}

impl PathError {
    pub(crate) fn report(self, console: &mut Console) {
        match self {
            Self::Unreadable(message) => console.error(ExitStatus::Usage, message),
            Self::Skipped(message) => console.warning(message),
        }
    }
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path == "-"
}

/// Opens each file in turn, and each manifest in a folder.
pub(crate) fn open_all(paths: &[PathBuf]) -> impl Iterator<Item = Result<Input, PathError>> {
    let searched: Vec<_> = paths
        .iter()
        .filter(|path| is_folder(path))
        .filter_map(|folder| folder.canonicalize().ok())
        .collect();
    let files = paths.iter().flat_map(move |path| {
        if is_folder(path) { search(path, &searched) } else { vec![Ok(path.clone())] }
    });
    files.map(|file| open(&file?))
}

fn is_folder(path: &Path) -> bool {
    !is_stdin(path) && path.is_dir()
}

/// Lists the manifests in a folder and its subfolders, in the order of their names.
///
/// Links to folders are not followed, so that `delete` reaches no further than it seems to.
/// `searched` has the real paths of all folders on the command line.
fn search(folder: &Path, searched: &[PathBuf]) -> Vec<Result<PathBuf, PathError>> {
    let entries = WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !is_hidden(entry.file_name()));
    let mut found = Vec::new();
    for entry in entries {
        match entry {
            Ok(entry) => found.extend(manifest_path(&entry, searched).transpose()),
            Err(error) => {
                let message = format!("cannot read all of {}: {error}", folder.display());
                found.push(Err(PathError::Unreadable(message)));
            }
        }
    }
    found
}

/// Returns the entry's path if it is a manifest to read.
fn manifest_path(entry: &DirEntry, searched: &[PathBuf]) -> Result<Option<PathBuf>, PathError> {
    let path = entry.path();
    if path.is_dir() {
        if entry.path_is_symlink() && !is_target_searched(path, searched) {
            return Err(skipped(path, "a link to a folder"));
        }
        return Ok(None);
    }
    if !has_manifest_extension(path) {
        return Ok(None);
    }
    // Opening a FIFO would wait for a writer. A broken link fails when it is opened.
    if path.exists() && !path.is_file() {
        return Err(skipped(path, "not a regular file"));
    }
    Ok(Some(path.to_owned()))
}

fn skipped(path: &Path, what_it_is: &str) -> PathError {
    PathError::Skipped(format!(
        "{} is left out, since it is {what_it_is}; name it on the command line to read it",
        path.display()
    ))
}

/// Returns whether the link's target is searched anyway, as part of one of the `searched` folders.
fn is_target_searched(link: &Path, searched: &[PathBuf]) -> bool {
    let Ok(target) = link.canonicalize() else { return false };
    searched.iter().any(|folder| match target.strip_prefix(folder) {
        Ok(relative) => !relative.iter().any(is_hidden),
        Err(_) => false,
    })
}

fn is_hidden(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

fn has_manifest_extension(path: &Path) -> bool {
    let Some(extension) = path.extension() else { return false };
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

fn open(path: &Path) -> Result<Input, PathError> {
    let name = path.display().to_string();
    if is_stdin(path) {
        return Ok(Input { name, content: Box::new(io::stdin().lock()) });
    }
    match File::open(path) {
        Ok(file) => Ok(Input { name, content: Box::new(file) }),
        Err(error) => Err(PathError::Unreadable(format!("cannot read {name}: {error}"))),
    }
}
