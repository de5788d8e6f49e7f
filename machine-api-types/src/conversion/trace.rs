//! What the steps of one conversion note: warnings, and where each field came from.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use serde::Serialize;
use serde_json::Value;

use super::{Warning, WarningKind};
use crate::wire::to_json;
use crate::{Cursor, FieldPath, PathStep};

/// For the struct at a path of the source: which path inside its counterpart came from which path
/// inside it. A field that is not listed kept its name.
type Moves = HashMap<FieldPath, HashMap<Vec<PathStep>, FieldPath>>;

/// Leads from a field of a converted object back to the field that the user wrote.
#[derive(Clone, Debug, Default)]
pub struct Origins(Vec<Moves>);

impl Origins {
    /// Where `field` came from.
    pub fn of(&self, field: &FieldPath) -> FieldPath {
        self.0.iter().rev().fold(field.clone(), |field, moves| undo(moves, field.steps()))
    }
}

fn undo(moves: &Moves, mut rest: &[PathStep]) -> FieldPath {
    let mut origin = FieldPath::default();
    while !rest.is_empty() {
        let longest = moves.get(&origin).and_then(|inside| {
            (0..=rest.len())
                .rev()
                .find_map(|length| Some((length, inside.get(&rest[..length])?.steps())))
        });
        let (length, from) = longest.unwrap_or((1, &rest[..1]));
        origin = origin.steps().iter().chain(from).cloned().collect();
        rest = &rest[length..];
    }
    origin
}

/// The notes of one conversion. A silent one takes none, and costs next to nothing.
pub(super) struct Trace(Option<RefCell<Notes>>);

#[derive(Default)]
struct Notes {
    source: &'static str,
    target: &'static str,
    earlier_steps: Origins,
    this_step: Moves,
    warnings: Vec<Warning>,
}

impl Trace {
    /// `target` is what messages call the version that the conversion ends in.
    pub(super) fn new(target: &'static str) -> Self {
        Self(Some(RefCell::new(Notes { target, ..Notes::default() })))
    }

    /// Notes the version that the conversion starts in.
    pub(super) fn with_source(self, source: &'static str) -> Self {
        self.note(|notes| notes.source = source);
        self
    }

    pub(super) fn silent() -> Self {
        Self(None)
    }

    pub(super) fn root(&self) -> At<'_> {
        At { cursor: Cursor::ROOT, trace: self }
    }

    /// From here on, paths are those of what the last step gave.
    pub(super) fn end_step(&self) {
        self.note(|notes| notes.earlier_steps.0.push(std::mem::take(&mut notes.this_step)));
    }

    pub(super) fn into_origins(self) -> Origins {
        self.end_step();
        self.0.map(|notes| notes.into_inner().earlier_steps).unwrap_or_default()
    }

    /// Without repeats, and without those on the parts of something that was dropped whole.
    pub(super) fn into_warnings(self) -> Vec<Warning> {
        let all = self.0.map(|notes| notes.into_inner().warnings).unwrap_or_default();
        let is_dropped = |warning: &&Warning| warning.kind == WarningKind::Dropped;
        let dropped: HashSet<_> = all.iter().filter(is_dropped).map(|w| w.field.steps()).collect();
        let mut seen = HashSet::new();
        let is_news = |warning: &&Warning| {
            let steps = warning.field.steps();
            !(1..steps.len()).any(|length| dropped.contains(&steps[..length]))
                && seen.insert((warning.field.clone(), warning.message.clone()))
        };
        all.iter().filter(is_news).cloned().collect()
    }

    fn note(&self, write: impl FnOnce(&mut Notes)) {
        if let Some(notes) = &self.0 {
            write(&mut notes.borrow_mut());
        }
    }
}

/// A place in the source of a step.
pub struct At<'a> {
    cursor: Cursor<'a>,
    trace: &'a Trace,
}

impl<'a> At<'a> {
    pub(super) fn field(&'a self, name: &'a str) -> Self {
        Self { cursor: self.cursor.field(name), trace: self.trace }
    }

    pub(super) fn key(&'a self, key: &'a str) -> Self {
        Self { cursor: self.cursor.key(key), trace: self.trace }
    }

    pub(super) fn index(&'a self, index: usize) -> Self {
        Self { cursor: self.cursor.index(index), trace: self.trace }
    }

    pub(super) fn elsewhere(&self, cursor: Cursor<'a>) -> Self {
        Self { cursor, trace: self.trace }
    }

    pub(super) fn end_step(&self) {
        self.trace.end_step();
    }

    /// Whether the conversion starts or ends in a beta, and does not merely pass through them.
    pub(super) fn starts_or_ends_in_beta(&self) -> bool {
        let Some(notes) = &self.trace.0 else { return false };
        let notes = notes.borrow();
        notes.source.contains("beta") || notes.target.contains("beta")
    }

    /// Converts the field `name`, if it is set.
    pub(super) fn map<A, B>(
        &self,
        name: &str,
        field: Option<A>,
        convert: impl FnOnce(A, &At<'_>) -> B,
    ) -> Option<B> {
        field.map(|value| convert(value, &self.field(name)))
    }

    /// Converts each item of the list `name`.
    pub(super) fn each<A, B>(
        &self,
        name: &str,
        list: Option<Vec<A>>,
        mut convert: impl FnMut(A, &At<'_>) -> B,
    ) -> Option<Vec<B>> {
        self.map(name, list, |list, at| {
            list.into_iter()
                .enumerate()
                .map(|(index, item)| convert(item, &at.index(index)))
                .collect()
        })
    }

    /// Notes that within the struct here, the target's `to` is the source's `from`.
    pub(super) fn moved(&self, to: &Cursor<'_>, from: &Cursor<'_>) {
        self.note_move(|| (to.to_path(), from.to_path()));
    }

    /// Like [`moved`](Self::moved), for pairs of dotted names.
    pub(super) fn renamed(&self, pairs: &[(&str, &str)]) {
        let path = |dotted: &str| dotted.split_terminator('.').collect();
        for (to, from) in pairs {
            self.note_move(|| (path(to), path(from)));
        }
    }

    /// Notes that the target has here what the source has inside, at this dotted path.
    pub(super) fn inlined(&self, inside: &str) {
        self.renamed(&[("", inside)]);
    }

    /// Reports that the field `name` is left out, unless it said nothing. `why` ends a sentence.
    pub(super) fn drop_field(&self, name: &str, value: Option<impl Serialize>, why: &str) {
        if self.trace.0.is_some() && value.is_some_and(|value| !is_blank(&to_json(&value))) {
            self.field(name).dropped(why);
        }
    }

    /// Reports that what stands here is left out. `why` ends a sentence.
    pub(super) fn dropped(&self, why: impl Display) {
        self.warn(WarningKind::Dropped, |target| format!("has no effect in {target}: {why}"));
    }

    /// Reports a warning, whose message is made from the target's name.
    pub(super) fn warn(&self, kind: WarningKind, message: impl FnOnce(&str) -> String) {
        self.trace.note(|notes| {
            let field = notes.earlier_steps.of(&self.cursor.to_path());
            notes.warnings.push(Warning { kind, field, message: message(notes.target) });
        });
    }

    fn note_move(&self, paths: impl FnOnce() -> (FieldPath, FieldPath)) {
        self.trace.note(|notes| {
            let (to, from) = paths();
            notes
                .this_step
                .entry(self.cursor.to_path())
                .or_default()
                .insert(to.steps().to_vec(), from);
        });
    }
}

/// Whether Go would read this as unset.
fn is_blank(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.is_empty(),
        Value::Object(fields) => fields.values().all(is_blank),
        _ => value.is_null() || value == "" || value == 0,
    }
}
