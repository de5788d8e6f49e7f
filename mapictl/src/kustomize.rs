//! Reads each `kustomization.yaml`, to learn which files are patches and what they patch.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use machine_api::manifest::edit::Editor;
use machine_api::manifest::{Document, Reader};
use machine_api::types::{Object, Platform};
use machine_api::validation::stated_platform;
use serde_json::Value;

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// The most files and folders that are read for one kustomization.
const MAX_RESOURCES: usize = 500;

/// Holds a folder that has a kustomization.
pub(crate) struct Overlay {
    folder: PathBuf,
    platform: OnceLock<Option<Platform>>,
}

impl Overlay {
    /// Returns the platform of the machines among its resources, if all are on the same one.
    ///
    /// A patch rarely repeats the `kind` of a provider spec, and cannot be checked without it.
    pub(crate) fn platform(&self) -> Option<Platform> {
        *self.platform.get_or_init(|| platform_of_resources(&self.folder))
    }
}

/// Describes a file that a kustomization lists as a patch.
#[derive(Clone)]
pub(crate) struct Patch {
    pub(crate) overlay: Arc<Overlay>,
    /// Whether its `target` names one of our kinds. A JSON patch says nothing of that itself.
    pub(crate) targets_our_kind: bool,
}

/// Holds the kustomizations and their patches, by their real paths.
#[derive(Default)]
pub(crate) struct Kustomizations {
    overlays: HashMap<PathBuf, Arc<Overlay>>,
    patches: HashMap<PathBuf, Patch>,
    /// The folders that were looked in, as they were written.
    visited: HashSet<PathBuf>,
}

impl Kustomizations {
    /// Reads the kustomizations in the folder of `file` and those above it, within its repository.
    pub(crate) fn read_above(&mut self, file: &Path) {
        let Some(written) = file.parent() else { return };
        if !self.visited.insert(written.to_owned()) {
            return;
        }
        let Ok(real) = written.canonicalize() else { return };
        for folder in real.ancestors() {
            if folder != written && !self.visited.insert(folder.to_owned()) {
                return;
            }
            self.read(folder);
            if folder.join(".git").exists() {
                return;
            }
        }
    }

    fn read(&mut self, folder: &Path) {
        let Some(kustomization) = read_kustomization(folder) else { return };
        let overlay = Arc::new(Overlay { folder: folder.to_owned(), platform: OnceLock::new() });
        for item in items(&kustomization, &["patches", "patchesStrategicMerge", "patchesJson6902"])
        {
            let Some(path) = item.as_str().or(item["path"].as_str()) else { continue };
            let Ok(path) = folder.join(path).canonicalize() else { continue };
            let target = item["target"]["kind"].as_str();
            let targets_our_kind = Object::TYPES.iter().any(|(_, kind)| Some(*kind) == target);
            self.patches.insert(path, Patch { overlay: overlay.clone(), targets_our_kind });
        }
        self.overlays.insert(folder.to_owned(), overlay);
    }

    /// Returns how `file` is listed as a patch, if it is.
    pub(crate) fn patch(&self, file: &Path) -> Option<Patch> {
        if self.patches.is_empty() {
            return None;
        }
        self.patches.get(&file.canonicalize().ok()?).cloned()
    }

    /// Returns the overlay of which `file` is the kustomization, if it is one.
    pub(crate) fn overlay(&self, file: &Path) -> Option<Arc<Overlay>> {
        if !is_kustomization(file) {
            return None;
        }
        self.overlays.get(&file.parent()?.canonicalize().ok()?).cloned()
    }
}

pub(crate) fn is_kustomization(file: &Path) -> bool {
    FILE_NAMES.iter().any(|name| file.ends_with(name))
}

/// Returns whether the name of `file` says that it is a patch.
///
/// A script or `kubectl patch` may apply one that no kustomization lists.
pub(crate) fn is_named_as_patch(file: &Path) -> bool {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let mut words = stem.split(['-', '_', '.']);
    words.any(|word| matches!(word, "patch" | "patches" | "kustomization"))
}

/// Returns the kustomization of a folder. One that cannot be read is for kustomize to report.
pub(crate) fn read_kustomization(folder: &Path) -> Option<Value> {
    let mut documents = FILE_NAMES.iter().flat_map(|name| documents_in(&folder.join(name)));
    documents.next()?.try_to_json().ok()
}

pub(crate) fn documents_in(path: &Path) -> impl Iterator<Item = Document> + use<> {
    open_regular_file(path).into_iter().flat_map(Reader::new).flatten()
}

/// Returns whether the file at `path` is a JSON patch that has `text` in it.
pub(crate) fn json_patch_mentions(path: &Path, text: &str) -> bool {
    for section in open_regular_file(path).into_iter().flat_map(Editor::new).flatten() {
        // A JSON patch is a list, and so is not read as an object.
        if section.documents().iter().all(Result::is_err) && section.text().contains(text) {
            return true;
        }
    }
    false
}

fn open_regular_file(path: &Path) -> Option<File> {
    // Opening a FIFO would wait for a writer.
    if path.is_file() { File::open(path).ok() } else { None }
}

/// Returns the items of the lists under `keys`.
pub(crate) fn items<'a>(
    kustomization: &'a Value,
    keys: &'a [&str],
) -> impl Iterator<Item = &'a Value> {
    keys.iter().filter_map(|key| kustomization[key].as_array()).flatten()
}

/// Returns `folder`, and the files and folders that its kustomization brings in, unless they are
/// too many.
pub(crate) fn resources_of(folder: &Path) -> Option<HashSet<PathBuf>> {
    let mut visited = HashSet::new();
    let mut paths = vec![folder.to_owned()];
    while let Some(path) = paths.pop() {
        // A resource that is not here, such as a URL, is never fetched.
        let Ok(path) = path.canonicalize() else { continue };
        if !visited.insert(path.clone()) {
            continue;
        }
        if visited.len() > MAX_RESOURCES {
            return None;
        }
        if let Some(kustomization) = read_kustomization(&path) {
            let resources = items(&kustomization, &["resources", "bases", "components"]);
            paths.extend(resources.filter_map(Value::as_str).map(|name| path.join(name)));
        }
    }
    Some(visited)
}

fn platform_of_resources(folder: &Path) -> Option<Platform> {
    let mut platform = None;
    for path in resources_of(folder)? {
        for document in documents_in(&path) {
            if let Ok(Some(object)) = document.object()
                && let Some(stated) = stated_platform(&object)
                && *platform.get_or_insert(stated) != stated
            {
                return None;
            }
        }
    }
    platform
}
