//! Lists the files that `validate`, `plan` and `convert` read, and says how each is to be read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files::{Input, Listed, PathError, Search, has_template_extension};
use crate::kustomize::{Kustomizations, Overlay, Patch};

/// Describes a file to read.
pub(crate) struct Source {
    pub(crate) listed: Listed,
    pub(crate) name: Arc<str>,
    /// The folder that it was found in. The files named on the command line have none.
    pub(crate) folder: Option<Arc<Path>>,
    /// Whether its extension, such as `.j2`, says that it is a template.
    pub(crate) is_template: bool,
    pub(crate) patch: Option<Patch>,
    /// The kustomization that it is, or that it is a patch of.
    pub(crate) overlay: Option<Arc<Overlay>>,
}

pub(crate) type Sources = Vec<Result<Arc<Source>, PathError>>;

/// Returns the files among `paths` and in their folders. It calls `on_entry` as it searches.
pub(crate) fn list(paths: &[PathBuf], search: &Search<'_>, on_entry: &mut dyn FnMut()) -> Sources {
    let files = search.list(paths, on_entry);
    let mut kustomizations = Kustomizations::default();
    for file in files.iter().flatten().filter(|file| file.is_found) {
        kustomizations.read_above(&file.path);
        on_entry();
    }
    files.into_iter().map(|file| Ok(Arc::new(Source::new(file?, &kustomizations)))).collect()
}

/// Opens each file that [`list`] gives, in turn.
pub(crate) fn open_each(
    paths: &[PathBuf],
    search: &Search<'_>,
) -> impl Iterator<Item = Result<(Arc<Source>, Input), PathError>> {
    list(paths, search, &mut || {}).into_iter().map(|source| {
        let source = source?;
        let input = source.listed.open()?;
        Ok((source, input))
    })
}

impl Source {
    fn new(listed: Listed, kustomizations: &Kustomizations) -> Self {
        let path = &listed.path;
        let name = path.display().to_string().into();
        if !listed.is_found {
            return Self {
                listed,
                name,
                folder: None,
                is_template: false,
                patch: None,
                overlay: None,
            };
        }
        let patch = kustomizations.patch(path);
        let overlay = match &patch {
            Some(patch) => Some(patch.overlay.clone()),
            None => kustomizations.overlay(path),
        };
        let folder = path.parent().map(Arc::from);
        Self { is_template: has_template_extension(path), listed, name, folder, patch, overlay }
    }
}
