//! Turns the paths on the command line into open files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::console::{Console, Status};

const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

/// A file, or standard input.
pub(crate) struct Input {
    pub(crate) name: String,
    pub(crate) content: Box<dyn Read>,
}

/// Why a path gives no documents, as a message.
pub(crate) enum NotRead {
    Failed(String),
    /// It is in a folder that was searched, and is not a plain file or folder.
    LeftOut(String),
}

impl NotRead {
    pub(crate) fn report(self, console: &mut Console) {
        match self {
            Self::Failed(message) => console.error(Status::Unusable, message),
            Self::LeftOut(message) => console.warning(message),
        }
    }
}

pub(crate) fn is_stdin(path: &Path) -> bool {
    path == "-"
}

/// Opens each file in turn, and each manifest in a folder.
pub(crate) fn open_all(paths: &[PathBuf]) -> impl Iterator<Item = Result<Input, NotRead>> {
    let folders = paths.iter().filter(|path| is_folder(path));
    let searched: Vec<_> = folders.filter_map(|path| path.canonicalize().ok()).collect();
    let files = paths.iter().flat_map(move |path| {
        if is_folder(path) { search(path, &searched) } else { vec![Ok(path.clone())] }
    });
    files.map(|file| open(&file?))
}

fn is_folder(path: &Path) -> bool {
    !is_stdin(path) && path.is_dir()
}

/// Links to folders are not followed, so that `delete` reaches no further than it seems to.
/// `searched` has the real paths of all folders on the command line.
fn search(folder: &Path, searched: &[PathBuf]) -> Vec<Result<PathBuf, NotRead>> {
    let entries =
        WalkDir::new(folder).min_depth(1).sort_by(|a, b| a.file_name().cmp(b.file_name()));
    let mut found = Vec::new();
    for entry in entries.into_iter().filter_entry(|entry| !is_hidden(entry.file_name())) {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let message = format!("cannot read all of {}: {error}", folder.display());
                found.push(Err(NotRead::Failed(message)));
                continue;
            }
        };
        let path = entry.path();
        let left_out = |what| {
            let advice = "name it on the command line to read it";
            NotRead::LeftOut(format!(
                "{} is left out, since it is {what}; {advice}",
                path.display()
            ))
        };
        if path.is_dir() {
            if entry.path_is_symlink() && !leads_into(path, searched) {
                found.push(Err(left_out("a link to a folder")));
            }
        } else if has_manifest_extension(path) {
            // Opening a FIFO would wait for a writer. A broken link fails when it is opened.
            if path.exists() && !path.is_file() {
                found.push(Err(left_out("not a regular file")));
            } else {
                found.push(Ok(path.to_owned()));
            }
        }
    }
    found
}

/// Whether the link's target is searched anyway.
fn leads_into(link: &Path, searched: &[PathBuf]) -> bool {
    let Ok(target) = link.canonicalize() else { return false };
    let mut inside = searched.iter().filter_map(|folder| target.strip_prefix(folder).ok());
    inside.any(|rest| !rest.iter().any(is_hidden))
}

fn is_hidden(name: &std::ffi::OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b".")
}

fn has_manifest_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

fn open(path: &Path) -> Result<Input, NotRead> {
    let name = path.display().to_string();
    if is_stdin(path) {
        return Ok(Input { name, content: Box::new(io::stdin().lock()) });
    }
    match File::open(path) {
        Ok(file) => Ok(Input { name, content: Box::new(file) }),
        Err(error) => Err(NotRead::Failed(format!("cannot read {name}: {error}"))),
    }
}
