//! Reads the objects of `--old`, and finds the old version of an object.

use std::collections::HashMap;
use std::path::PathBuf;

use machine_api::types::Object;

use crate::console::Console;
use crate::files::Search;
use crate::found::{Text, Unreadable, texts_of};
use crate::input::{io_failure, report_read_error};
use crate::sources;

/// Holds the objects of `--old`.
pub(super) struct OldObjects(HashMap<ObjectKey, Object>);

/// Identifies an object, so that it can be matched with its old version.
#[derive(PartialEq, Eq, Hash)]
struct ObjectKey {
    /// The API group, since both OpenShift and Cluster API have a Machine.
    group: Option<&'static str>,
    kind: &'static str,
    namespace: Option<String>,
    name: Option<String>,
}

impl ObjectKey {
    fn of(object: &Object) -> Self {
        let metadata = object.metadata();
        Self {
            group: object.api_version().split('/').next(),
            kind: object.kind(),
            namespace: metadata.namespace.clone(),
            name: metadata.name.clone(),
        }
    }
}

impl OldObjects {
    /// Reads the whole objects in `paths`. A folder's patches and templates are not such.
    pub(super) fn read(paths: &[PathBuf], search: &Search<'_>, console: &mut Console) -> Self {
        let mut objects = Self(HashMap::new());
        for source in sources::list(paths, search, &mut || {}) {
            let opened = match source {
                Ok(source) if source.patch.is_some() || source.is_template => continue,
                Ok(source) => source.listed.open(),
                Err(error) => Err(error),
            };
            match opened {
                Ok(input) => {
                    let name = input.name.clone();
                    for text in texts_of(input) {
                        objects.add(&name, text, console);
                    }
                }
                Err(error) => error.report(console),
            }
        }
        objects
    }

    fn add(&mut self, file: &str, text: Text, console: &mut Console) {
        for document in text.unparsed.parse() {
            if let Some(error) = io_failure(file, &document) {
                error.report(console);
                continue;
            }
            match document.and_then(|document| document.object()) {
                Ok(Some(object)) => {
                    self.0.insert(ObjectKey::of(&object), object);
                }
                Err(error) if Unreadable::of(text.outline) == Unreadable::Broken => {
                    report_read_error(&error, console);
                }
                Ok(None) | Err(_) => {}
            }
        }
    }

    pub(super) fn get(&self, object: &Object) -> Option<&Object> {
        // Building a key allocates, and most runs have no `--old`.
        if self.0.is_empty() { None } else { self.0.get(&ObjectKey::of(object)) }
    }
}
