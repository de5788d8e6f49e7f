//! Checks each document against the others, and holds its result back until that can be done.
//!
//! Most results pass straight through, so that a long stream takes little memory. Only an object
//! that names a server group or a set still to come has to wait, and those behind it wait with it.

use std::collections::{HashSet, VecDeque};
use std::mem;
use std::path::Path;
use std::sync::Arc;

use machine_api::validation::{Inventory, KnownSets, UniqueNames};

use super::outcome::Outcome;

/// How many documents later a server group or a set may come, and still count.
const MAX_WAITING: usize = 20_000;
/// The most findings and notes that the waiting results may hold.
const MAX_WAITING_FINDINGS: usize = 100_000;

/// The folder of a file that was found. The files named on the command line share `None`.
type Folder = Option<Arc<Path>>;

/// Queues results until they can be checked against the other documents.
#[derive(Default)]
pub(super) struct Queue {
    /// The server groups that were seen so far.
    inventory: Inventory,
    /// The names in the current file.
    names: UniqueNames,
    sets: KnownSets,
    folders_with_sets: HashSet<Folder>,
    /// The folders with a template or a patch, which may stand for any set.
    folders_with_hidden_sets: HashSet<Folder>,
    waiting: VecDeque<Outcome>,
    /// The number of findings and notes in `waiting`.
    waiting_findings: usize,
}

impl Queue {
    /// Adds the next result of the input.
    pub(super) fn push(&mut self, mut outcome: Outcome) {
        if outcome.index == 0 {
            self.names = UniqueNames::default();
        }
        self.inventory.extend(mem::take(&mut outcome.links.inventory));
        if outcome.links.may_hide_set {
            self.folders_with_hidden_sets.insert(outcome.source.folder.clone());
        }
        if let Some((digest, name)) = &outcome.links.digest {
            self.sets.add(digest);
            if digest.is_set() {
                self.folders_with_sets.insert(outcome.source.folder.clone());
            }
            if let Some(finding) = self.names.add(digest, name.line) {
                outcome.add_late(&finding, name.clone());
            }
        }
        // Only an autoscaler or a health check needs its digest again.
        if outcome.links.target.is_none() {
            outcome.links.digest = None;
        }
        self.waiting_findings += size_of_findings(&outcome);
        self.waiting.push_back(outcome);
    }

    /// Takes the oldest result, if all that it names has been seen or the queue is full.
    pub(super) fn pop_ready(&mut self) -> Option<Outcome> {
        let is_full =
            self.waiting.len() > MAX_WAITING || self.waiting_findings > MAX_WAITING_FINDINGS;
        if is_full || self.is_resolved(self.waiting.front()?) { self.pop() } else { None }
    }

    /// Takes the oldest result, with a warning for each thing that it names and that is missing.
    pub(super) fn pop(&mut self) -> Option<Outcome> {
        let mut outcome = self.waiting.pop_front()?;
        self.waiting_findings -= size_of_findings(&outcome);
        let links = mem::take(&mut outcome.links);
        for (reference, location) in links.references {
            if let Some(finding) = self.inventory.check(&reference) {
                outcome.add_late(&finding, location);
            }
        }
        // A set in any folder is a match, but only those in its own make a mismatch suspect.
        let folder = &outcome.source.folder;
        if let Some((digest, _)) = links.digest
            && let Some(location) = links.target
            && self.folders_with_sets.contains(folder)
            && !self.folders_with_hidden_sets.contains(folder)
            && let Some(finding) = self.sets.check(&digest)
        {
            outcome.add_late(&finding, location);
        }
        Some(outcome)
    }

    fn is_resolved(&self, outcome: &Outcome) -> bool {
        let links = &outcome.links;
        links.references.iter().all(|(reference, _)| self.inventory.has(reference))
            && links.digest.as_ref().is_none_or(|(digest, _)| self.sets.matches(digest))
    }
}

fn size_of_findings(outcome: &Outcome) -> usize {
    outcome.findings.len() + outcome.unchecked.len()
}
