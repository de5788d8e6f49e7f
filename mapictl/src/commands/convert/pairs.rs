//! Finds the two halves of each Cluster API pair among all inputs, and joins them.
//!
//! Either half can come first, and in any file, so the inputs are read once before they are written.

use std::collections::{HashMap, HashSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use machine_api::conversion::Converted;
use machine_api::manifest::Document;
use machine_api::manifest::edit::Editor;
use machine_api::migration::{MigrateError, PairKey, to_machine_api};
use machine_api::types::Object;
use machine_api::validation::Context;
use serde_json::Value;

use super::CLUSTER_API;
use crate::files::{Input, PathError, is_stdin};
use crate::sources::{Source, Sources};

/// Says what becomes of a document that is a half of a pair.
pub(super) enum Outcome {
    /// It is a Machine or MachineSet, and is joined with the object of this other document.
    Joined(Box<Converted<Object>>, Box<Document>),
    /// It is an infrastructure machine or template, and lives on in what it was joined with.
    Absorbed,
    /// It stays as it is, for this reason.
    Left(String),
    /// It is a Machine or MachineSet of another provider, which no conversion is meant to change.
    OtherPlatform(String),
}

/// Holds what the first reading of the inputs has found.
#[derive(Default)]
pub(super) struct Pairs {
    /// For the place of each half, its object and its outcome.
    outcomes: HashMap<Place, (Object, Outcome)>,
    /// The inputs that cannot be opened again, such as standard input, by their positions.
    replays: HashMap<usize, Input>,
}

/// Names a document by the position of its file among the inputs, and its own in that file.
type Place = (usize, usize);

/// Holds one half of a pair.
struct Half {
    place: Place,
    folder: PathBuf,
    object: Object,
}

/// Says how near its Machine or MachineSet an infrastructure object is.
#[derive(PartialEq, Eq, Hash)]
enum Scope {
    File(usize),
    Folder(PathBuf),
    Anywhere,
}

/// Holds the kind, the namespace and the name that a reference leads to.
type Target = (String, Option<String>, String);

/// Collects the halves in the inputs.
#[derive(Default)]
struct Found {
    owners: Vec<Half>,
    infrastructure: Vec<(Half, PairKey, Document)>,
    /// What the other Cluster API objects, such as MachineDeployments, refer to.
    still_needed: HashSet<Target>,
}

impl Pairs {
    /// Reads `sources`. What cannot be read is passed over here, and reported when it is written.
    pub(super) fn find(sources: &Sources, context: &Context) -> Self {
        let mut found = Found::default();
        let mut replays = HashMap::new();
        for (file, source) in sources.iter().enumerate() {
            let Ok(source) = source else { continue };
            if source.is_template || source.patch.is_some() {
                continue;
            }
            let Ok(mut input) = source.listed.open() else { continue };
            let path = &source.listed.path;
            if !is_stdin(path) && path.is_file() {
                found.read(&mut input.content, file, path);
                continue;
            }
            let mut recorder = Recorder { input: input.content, bytes: Vec::new() };
            found.read(&mut recorder, file, path);
            input.content = Box::new(io::Cursor::new(recorder.bytes).chain(recorder.input));
            replays.insert(file, input);
        }
        Self { outcomes: found.join(context), replays }
    }

    /// Opens the input at this position, from its start.
    pub(super) fn open(&mut self, file: usize, source: &Source) -> Result<Input, PathError> {
        match self.replays.remove(&file) {
            Some(input) => Ok(input),
            None => source.listed.open(),
        }
    }

    /// Returns what becomes of `document`, if it is a half of a pair.
    pub(super) fn take(&mut self, file: usize, document: &Document) -> Option<Outcome> {
        let (object, outcome) = self.outcomes.remove(&(file, document.index()))?;
        if document.object().ok().flatten() != Some(object) {
            return Some(Outcome::Left("its file was changed meanwhile".to_owned()));
        }
        Some(outcome)
    }
}

impl Found {
    fn read(&mut self, input: &mut dyn Read, file: usize, path: &Path) {
        let folder = path.parent().unwrap_or(path);
        for section in Editor::new(input).named(path.display().to_string()).flatten() {
            for document in section.documents().iter().flatten() {
                self.add(document, (file, document.index()), folder);
            }
        }
    }

    fn add(&mut self, document: &Document, place: Place, folder: &Path) {
        if !document.api_version().is_some_and(|version| version.contains("cluster.x-k8s.io/")) {
            return;
        }
        let Ok(Some(object)) = document.object() else {
            return add_targets(&document.to_json(), document.namespace(), &mut self.still_needed);
        };
        let half = Half { place, folder: folder.to_owned(), object };
        if half.object.api_version() == CLUSTER_API {
            self.owners.push(half);
        } else if let Some(key) = PairKey::of_infrastructure(&half.object) {
            self.infrastructure.push((half, key, document.clone()));
        }
    }

    fn join(mut self, context: &Context) -> HashMap<Place, (Object, Outcome)> {
        let mut candidates: HashMap<_, Vec<usize>> = HashMap::new();
        for (position, (half, key, _)) in self.infrastructure.iter().enumerate() {
            for scope in half.scopes() {
                candidates.entry((key.clone(), scope)).or_default().push(position);
            }
        }

        let mut outcomes = HashMap::new();
        let mut joined = HashSet::new();
        let mut unresolved = HashSet::new();
        for owner in self.owners {
            let key = PairKey::of_owner(&owner.object);
            let mut scopes = owner.scopes().into_iter();
            let nearest = scopes.find_map(|scope| candidates.get(&(key.clone()?, scope)));
            let outcome = match (nearest.map_or(&[][..], Vec::as_slice), &key) {
                ([_, _, ..], Some(key)) => Outcome::Left(format!(
                    "the input has more than one {key}; convert one cluster at a time"
                )),
                (positions, _) => {
                    let half = positions.first().map(|&position| &self.infrastructure[position]);
                    let object = half.map(|(half, ..)| &half.object);
                    match (to_machine_api(owner.object.clone(), object, context), half) {
                        (Ok(converted), Some((half, _, document))) => {
                            joined.insert(half.place);
                            Outcome::Joined(Box::new(converted), Box::new(document.clone()))
                        }
                        (Ok(_), None) => continue,
                        (Err(error @ MigrateError::OtherPlatform { .. }), _) => {
                            Outcome::OtherPlatform(error.to_string())
                        }
                        (Err(error), _) => Outcome::Left(error.to_string()),
                    }
                }
            };
            if let Outcome::Left(_) = outcome {
                unresolved.extend(key);
            }
            outcomes.insert(owner.place, (owner.object, outcome));
        }

        for (half, key, _) in self.infrastructure.drain(..) {
            let namespace = key.namespace().map(str::to_owned);
            let target = (key.kind().to_owned(), namespace, key.name().to_owned());
            let is_joined = joined.contains(&half.place);
            let outcome = if unresolved.contains(&key)
                || (is_joined && self.still_needed.contains(&target))
            {
                Outcome::Left("an object that is not converted refers to it".to_owned())
            } else if is_joined {
                Outcome::Absorbed
            } else {
                continue;
            };
            outcomes.insert(half.place, (half.object, outcome));
        }
        outcomes
    }
}

impl Half {
    /// Returns where this half is, from the narrowest scope to the widest.
    fn scopes(&self) -> [Scope; 3] {
        [Scope::File(self.place.0), Scope::Folder(self.folder.clone()), Scope::Anywhere]
    }
}

/// Adds what each reference in `value` leads to. `namespace` is that of its object.
fn add_targets(value: &Value, namespace: Option<&str>, targets: &mut HashSet<Target>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| add_targets(item, namespace, targets)),
        Value::Object(fields) => {
            if let (Some(kind), Some(name)) = (value["kind"].as_str(), value["name"].as_str()) {
                let namespace = value["namespace"].as_str().or(namespace).map(str::to_owned);
                targets.insert((kind.to_owned(), namespace, name.to_owned()));
            }
            fields.values().for_each(|field| add_targets(field, namespace, targets));
        }
        _ => {}
    }
}

/// Keeps a copy of all that is read through it.
struct Recorder {
    input: Box<dyn Read>,
    bytes: Vec<u8>,
}

impl Read for Recorder {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.bytes.extend_from_slice(&buffer[..count]);
        Ok(count)
    }
}
