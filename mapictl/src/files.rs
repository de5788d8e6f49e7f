//! Turns the paths on the command line into open files.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use glob::{MatchOptions, Pattern, PatternError};
use walkdir::{DirEntry, WalkDir};

use crate::console::{Console, ExitStatus};

const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];
const TEMPLATE_EXTENSIONS: [&str; 7] =
    ["j2", "jinja", "jinja2", "tpl", "tmpl", "gotmpl", "template"];

/// Holds an open file, or standard input.
pub(crate) struct Input {
    pub(crate) name: String,
    pub(crate) content: Box<dyn Read>,
    /// The path of a file that was found in a folder, rather than named on the command line.
    pub(crate) found_at: Option<PathBuf>,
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
    Search::default().list(paths, &mut || {}).into_iter().map(|file| file?.open())
}

fn is_folder(path: &Path) -> bool {
    !is_stdin(path) && path.is_dir()
}

/// Holds the path of a file to read.
pub(crate) struct Listed {
    pub(crate) path: PathBuf,
    /// Whether it was found in a folder, rather than named on the command line.
    pub(crate) is_found: bool,
}

impl Listed {
    pub(crate) fn open(&self) -> Result<Input, PathError> {
        let name = self.path.display().to_string();
        if is_stdin(&self.path) {
            return Ok(Input { name, content: Box::new(io::stdin().lock()), found_at: None });
        }
        let found_at = if self.is_found { Some(self.path.clone()) } else { None };
        match File::open(&self.path) {
            Ok(file) => Ok(Input { name, content: Box::new(file), found_at }),
            Err(error) => Err(PathError::Unreadable(format!("cannot read {name}: {error}"))),
        }
    }
}

/// Holds a glob of `--exclude`.
#[derive(Clone)]
pub(crate) struct Exclusion {
    pattern: Pattern,
    /// Whether it is matched against a whole path, and not against a name at any depth.
    is_path: bool,
}

impl FromStr for Exclusion {
    type Err = PatternError;

    fn from_str(glob: &str) -> Result<Self, PatternError> {
        let glob = glob.trim_end_matches('/');
        let pattern = Pattern::new(glob.trim_start_matches("./").trim_start_matches('/'))?;
        Ok(Self { pattern, is_path: glob.contains('/') })
    }
}

impl Exclusion {
    /// Returns whether this matches `path`, as it is shown or as it is below the searched `folder`.
    fn matches(&self, path: &Path, folder: &Path) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let matches = |path: &Path| self.pattern.matches_with(&path.to_string_lossy(), options);
        if !self.is_path {
            return path.file_name().is_some_and(|name| matches(name.as_ref()));
        }
        let starts = [folder, ".".as_ref(), "/".as_ref(), "".as_ref()];
        starts.iter().any(|start| path.strip_prefix(start).is_ok_and(matches))
    }
}

/// Says what to look for in a folder.
#[derive(Default)]
pub(crate) struct Search<'a> {
    pub(crate) exclusions: &'a [Exclusion],
    /// Whether files such as `set.yaml.j2` are listed too.
    pub(crate) finds_templates: bool,
}

impl Search<'_> {
    /// Lists each file, and the manifests in each folder. It calls `on_entry` as it searches.
    pub(crate) fn list(
        &self,
        paths: &[PathBuf],
        on_entry: &mut dyn FnMut(),
    ) -> Vec<Result<Listed, PathError>> {
        let searched: Vec<_> = paths
            .iter()
            .filter(|path| is_folder(path))
            .filter_map(|folder| folder.canonicalize().ok())
            .collect();
        let mut files = Vec::new();
        for path in paths {
            if is_folder(path) {
                files.extend(self.list_folder(path, &searched, on_entry));
            } else {
                files.push(Ok(Listed { path: path.clone(), is_found: false }));
            }
        }
        files
    }

    /// Lists the manifests in a folder and its subfolders, in the order of their names.
    ///
    /// Links to folders are not followed, so that `delete` reaches no further than it seems to.
    /// `searched` has the real paths of all folders on the command line.
    fn list_folder(
        &self,
        folder: &Path,
        searched: &[PathBuf],
        on_entry: &mut dyn FnMut(),
    ) -> Vec<Result<Listed, PathError>> {
        let is_excluded = |path: &Path| self.exclusions.iter().any(|it| it.matches(path, folder));
        let entries = WalkDir::new(folder)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| !is_hidden(entry.file_name()) && !is_excluded(entry.path()));
        let mut found = Vec::new();
        for entry in entries {
            on_entry();
            match entry {
                Ok(entry) => found.extend(self.manifest(&entry, searched).transpose()),
                Err(error) => {
                    let message = format!("cannot read all of {}: {error}", folder.display());
                    found.push(Err(PathError::Unreadable(message)));
                }
            }
        }
        found
    }

    /// Returns the entry if it is a file to read.
    fn manifest(
        &self,
        entry: &DirEntry,
        searched: &[PathBuf],
    ) -> Result<Option<Listed>, PathError> {
        let path = entry.path();
        if path.is_dir() {
            if entry.path_is_symlink() && !is_target_searched(path, searched) {
                return Err(skipped(path, "a link to a folder"));
            }
            return Ok(None);
        }
        let is_template = self.finds_templates && has_template_extension(path) && path.is_file();
        if !has_extension(path, &EXTENSIONS) && !is_template {
            return Ok(None);
        }
        // Opening a FIFO would wait for a writer. A broken link fails when it is opened.
        if path.exists() && !path.is_file() {
            return Err(skipped(path, "not a regular file"));
        }
        Ok(Some(Listed { path: path.to_owned(), is_found: true }))
    }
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

pub(crate) fn has_template_extension(path: &Path) -> bool {
    has_extension(path, &TEMPLATE_EXTENSIONS)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let Some(extension) = path.extension() else { return false };
    extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
}
