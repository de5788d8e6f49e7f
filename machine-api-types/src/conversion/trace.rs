//! Records what the steps of one conversion report: warnings, and where each field came from.
//!
//! A step sees only its own source, which may be an intermediate version. Each step therefore
//! records the fields that it moves, so that a warning can name the field as the user wrote it.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use serde::Serialize;
use serde_json::Value;

use super::cluster_api::CLUSTER_API;
use super::warning::{Warning, WarningKind};
use crate::wire::to_json;
use crate::{Cursor, FieldPath, PathStep};

/// Maps a field of a converted object back to the field that the user wrote.
#[derive(Clone, Debug, Default)]
pub struct Origins {
    /// The fields that each step moved, in the order in which the steps ran.
    steps: Vec<MovedFields>,
}

impl Origins {
    /// Returns the path that `field` had before the first step.
    pub fn of(&self, field: &FieldPath) -> FieldPath {
        let mut path = field.clone();
        for moved in self.steps.iter().rev() {
            path = moved.source_path(path.steps());
        }
        path
    }
}

/// Holds the fields that one step moved or renamed. A field that is not listed kept its name.
#[derive(Clone, Debug, Default)]
struct MovedFields {
    /// For the path of each struct in the source, a map from a field's path in the target to its
    /// path in the source. Both of those are relative to the struct.
    by_struct: HashMap<FieldPath, HashMap<Vec<PathStep>, FieldPath>>,
}

impl MovedFields {
    /// Translates a path in the step's target into the matching path in its source.
    fn source_path(&self, target_path: &[PathStep]) -> FieldPath {
        let mut source_path = FieldPath::default();
        let mut remaining = target_path;
        while !remaining.is_empty() {
            let not_moved = (1, &remaining[..1]);
            let (length, in_source) =
                self.longest_moved_prefix(&source_path, remaining).unwrap_or(not_moved);
            source_path = source_path.steps().iter().chain(in_source).cloned().collect();
            remaining = &remaining[length..];
        }
        source_path
    }

    /// Finds the longest prefix of `path` that was moved within the struct at `parent`.
    ///
    /// Returns the length of that prefix, and the path that it has in the source.
    fn longest_moved_prefix(
        &self,
        parent: &FieldPath,
        path: &[PathStep],
    ) -> Option<(usize, &[PathStep])> {
        let moved = self.by_struct.get(parent)?;
        for length in (0..=path.len()).rev() {
            if let Some(in_source) = moved.get(&path[..length]) {
                return Some((length, in_source.steps()));
            }
        }
        None
    }
}

/// Collects the warnings and the moved fields of one conversion.
pub(super) struct Trace {
    /// The data so far, or `None` if the trace is disabled.
    data: Option<RefCell<TraceData>>,
}

#[derive(Default)]
struct TraceData {
    /// The name that messages use for the version in which the conversion starts.
    source_version: &'static str,
    /// The name that messages use for the version in which it ends.
    target_version: &'static str,
    finished_steps: Origins,
    current_step: MovedFields,
    warnings: Vec<Warning>,
}

impl Trace {
    /// Starts a trace of a conversion between two versions, given by their names in messages.
    pub(super) fn new(source_version: &'static str, target_version: &'static str) -> Self {
        let data = TraceData { source_version, target_version, ..TraceData::default() };
        Self { data: Some(RefCell::new(data)) }
    }

    /// Returns a trace that records nothing, and costs next to nothing.
    pub(super) fn disabled() -> Self {
        Self { data: None }
    }

    /// Returns the location of the whole object.
    pub(super) fn root(&self) -> Location<'_> {
        Location { cursor: Cursor::ROOT, trace: self }
    }

    /// Ends the current step. From here on, paths refer to the object that this step returned.
    pub(super) fn end_step(&self) {
        self.update(|data| {
            let moved = std::mem::take(&mut data.current_step);
            data.finished_steps.steps.push(moved);
        });
    }

    /// Ends the current step, and returns where each field came from.
    pub(super) fn into_origins(self) -> Origins {
        self.end_step();
        match self.data {
            Some(data) => data.into_inner().finished_steps,
            None => Origins::default(),
        }
    }

    /// Returns the warnings, each once.
    ///
    /// A warning about a field is left out if something that contains the field was dropped whole.
    pub(super) fn into_warnings(self) -> Vec<Warning> {
        let Some(data) = self.data else { return Vec::new() };
        let all = data.into_inner().warnings;
        let dropped: HashSet<&[PathStep]> = all
            .iter()
            .filter(|warning| warning.kind == WarningKind::Dropped)
            .map(|warning| warning.field.steps())
            .collect();

        let mut seen = HashSet::new();
        let mut warnings = Vec::new();
        for warning in &all {
            let path = warning.field.steps();
            let is_inside_dropped = (1..path.len()).any(|length| dropped.contains(&path[..length]));
            if !is_inside_dropped && seen.insert((&warning.field, &warning.message)) {
                warnings.push(warning.clone());
            }
        }
        warnings
    }

    /// Runs `change` on the data, unless the trace is disabled.
    fn update(&self, change: impl FnOnce(&mut TraceData)) {
        if let Some(data) = &self.data {
            change(&mut data.borrow_mut());
        }
    }
}

/// Points to a field in the source of a step, and reports to the trace about that field.
///
/// Every converter takes one, named `at`, that points to the value which it converts.
pub struct Location<'a> {
    cursor: Cursor<'a>,
    trace: &'a Trace,
}

impl<'a> Location<'a> {
    /// Returns the location of a field of the struct here.
    pub(super) fn field(&'a self, name: &'a str) -> Self {
        self.with_cursor(self.cursor.field(name))
    }

    /// Returns the location of an entry of the map here.
    pub(super) fn key(&'a self, key: &'a str) -> Self {
        self.with_cursor(self.cursor.key(key))
    }

    /// Returns the location of an item of the list here.
    pub(super) fn index(&'a self, index: usize) -> Self {
        self.with_cursor(self.cursor.index(index))
    }

    /// Returns the location of any other path in the same object.
    pub(super) fn with_cursor(&self, cursor: Cursor<'a>) -> Self {
        Self { cursor, trace: self.trace }
    }

    /// Ends the trace's current step. See [`Trace::end_step`].
    pub(super) fn end_step(&self) {
        self.trace.end_step();
    }

    /// Returns whether the conversion starts or ends in a beta, rather than passing through one.
    pub(super) fn starts_or_ends_in_beta(&self) -> bool {
        let Some(data) = &self.trace.data else { return false };
        let data = data.borrow();
        let is_beta = |version: &str| version.contains("beta") || version == CLUSTER_API;
        is_beta(data.source_version) || is_beta(data.target_version)
    }

    /// Converts the value of the field `name`, if it is set.
    pub(super) fn convert_field<A, B>(
        &self,
        name: &str,
        value: Option<A>,
        convert: impl FnOnce(A, &Location<'_>) -> B,
    ) -> Option<B> {
        Some(convert(value?, &self.field(name)))
    }

    /// Converts each item of the list in the field `name`, if it is set.
    pub(super) fn convert_list<A, B>(
        &self,
        name: &str,
        list: Option<Vec<A>>,
        mut convert: impl FnMut(A, &Location<'_>) -> B,
    ) -> Option<Vec<B>> {
        let list_at = self.field(name);
        let items = list?.into_iter().enumerate();
        Some(items.map(|(index, item)| convert(item, &list_at.index(index))).collect())
    }

    /// Records that the target's field `to` came from the source's field `from`.
    ///
    /// Both paths are relative to the struct here.
    pub(super) fn record_move(&self, to: &Cursor<'_>, from: &Cursor<'_>) {
        self.trace.update(|data| self.insert_move(data, to.to_path(), from.to_path()));
    }

    /// Records that the target's field `to` came from the source's field `from`.
    ///
    /// Both are dotted paths, such as `image.id`, relative to the struct here. An empty path stands
    /// for that struct itself.
    pub(super) fn record_rename(&self, to: &str, from: &str) {
        let parse = |dotted: &str| dotted.split_terminator('.').collect();
        self.trace.update(|data| self.insert_move(data, parse(to), parse(from)));
    }

    /// Drops the field `name`, with a warning if it has a value. `reason` ends the message.
    pub(super) fn drop_field(&self, name: &str, value: Option<impl Serialize>, reason: &str) {
        if self.trace.data.is_some()
            && let Some(value) = value
            && !is_unset_in_go(&to_json(&value))
        {
            self.field(name).warn_dropped(reason);
        }
    }

    /// Warns that the value here is left out of the target. `reason` ends the message.
    pub(super) fn warn_dropped(&self, reason: impl Display) {
        self.warn(WarningKind::Dropped, |target| format!("has no effect in {target}: {reason}"));
    }

    /// Reports a warning about the value here. `message` is given the name of the target version.
    pub(super) fn warn(&self, kind: WarningKind, message: impl FnOnce(&str) -> String) {
        self.trace.update(|data| {
            let field = data.finished_steps.of(&self.cursor.to_path());
            let message = message(data.target_version);
            data.warnings.push(Warning { kind, field, message, is_in_infrastructure: false });
        });
    }

    fn insert_move(&self, data: &mut TraceData, to: FieldPath, from: FieldPath) {
        let moved = data.current_step.by_struct.entry(self.cursor.to_path()).or_default();
        moved.insert(to.steps().to_vec(), from);
    }
}

/// Returns whether upstream's Go code would treat `value` as unset.
pub(super) fn is_unset_in_go(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.values().all(is_unset_in_go),
        _ => value.is_null() || value == "" || value == 0,
    }
}
