//! Parses and checks documents on all cores, and returns the results in the order of the input.
//!
//! One thread splits the input into documents, a batch at a time. It begins a batch only when the
//! one before is done, which bounds the memory. The main thread does not wait for a batch to fill:
//! it gives rayon whatever has arrived, so that results appear while a slow input is still open.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::{io, iter, panic, thread};

use machine_api::manifest::{Document, Outline, ReadError};
use rayon::prelude::*;

use super::allow::Allowed;
use super::progress::Progress;
use crate::console::Console;
use crate::diagnostic::MAX_FINDINGS;
use crate::files::PathError;
use crate::found::{Text, texts_of};
use crate::input::io_failure;
use crate::sources::{Source, Sources};

/// The size of a batch, for each core. A document that reaches it is the last of its batch, so no
/// two huge documents are held at once.
const BATCH_BYTES_PER_CORE: usize = 256 << 10;
/// The least that a document counts as, so that a flood of empty or broken ones is bounded too.
const MIN_DOCUMENT_BYTES: usize = 256;
/// The most findings that are kept for all the items of one `List`, which are held together.
const MAX_LIST_FINDINGS: usize = 200_000;

/// Holds one object to check.
pub(super) struct Task<'a> {
    pub(super) source: &'a Arc<Source>,
    pub(super) document: Result<Document, ReadError>,
    /// The outline of its text, if its file was found in a folder.
    pub(super) outline: Option<Outline>,
    pub(super) allowed: &'a Allowed,
    /// The most findings that its result may hold.
    pub(super) max_findings: usize,
}

/// Says what comes next in the input. `T` is a document's text, and later the result of its check.
enum Event<T> {
    StartOfFile,
    PathError(PathError),
    Document(T),
}

/// Holds the text of one document, and its file.
struct Piece {
    source: Arc<Source>,
    text: Text,
}

/// Yields the events of one batch as they are read.
type Batch = Receiver<Event<Piece>>;

/// Calls `check` with each object in parallel, and then `visit` with each result in order, with
/// the object's index in its file. A path that cannot be read is reported.
pub(super) fn check_each<T: Send>(
    sources: Sources,
    allowed: &Allowed,
    mut progress: Progress,
    console: &mut Console,
    check: impl Fn(Task<'_>) -> T + Sync,
    mut visit: impl FnMut(usize, T, &mut Console) -> io::Result<()>,
) -> io::Result<()> {
    // This channel has no buffer, so the reader waits until the next batch is asked for.
    let (sender, batches) = mpsc::sync_channel(0);
    let file_count = sources.len();
    // The thread is not scoped, so that an error here need not wait for standard input to end.
    let reader = thread::Builder::new().spawn(move || read_batches(sources, &sender))?;

    let mut index = 0;
    let mut files_begun = 0;
    for batch in batches {
        while let Ok(first) = batch.recv() {
            let arrived: Vec<_> = iter::once(first).chain(batch.try_iter()).collect();
            let checked: Vec<_> =
                arrived.into_par_iter().map(|event| check_event(event, allowed, &check)).collect();
            for event in checked.into_iter().flatten() {
                match event {
                    Event::StartOfFile => {
                        index = 0;
                        files_begun += 1;
                    }
                    Event::PathError(error) => error.report(console),
                    Event::Document(result) => {
                        visit(index, result, console)?;
                        index += 1;
                    }
                }
            }
            progress.flush(console)?;
            progress.tick(console, || format!("checking file {files_begun} of {file_count}"));
        }
    }
    // A panic of the reader must not pass for the end of the input.
    reader.join().map_err(|payload| panic::resume_unwind(payload))
}

/// Sends the input in batches, until it ends or the receiver has gone.
fn read_batches(sources: Sources, batches: &SyncSender<Batch>) {
    let max_bytes = rayon::current_num_threads() * BATCH_BYTES_PER_CORE;
    let mut events = sources.into_iter().flat_map(events_of_file);
    loop {
        let (sender, batch) = mpsc::channel();
        if batches.send(batch).is_err() {
            return;
        }
        let mut bytes = 0;
        while bytes < max_bytes {
            let Some(event) = events.next() else { return };
            bytes += match &event {
                Event::Document(piece) => piece.text.unparsed.size().max(MIN_DOCUMENT_BYTES),
                _ => MIN_DOCUMENT_BYTES,
            };
            if sender.send(event).is_err() {
                return;
            }
        }
    }
}

fn events_of_file(
    source: Result<Arc<Source>, PathError>,
) -> Box<dyn Iterator<Item = Event<Piece>>> {
    let (input, source) = match source.and_then(|source| Ok((source.listed.open()?, source))) {
        Ok(opened) => opened,
        Err(error) => return Box::new(iter::once(Event::PathError(error))),
    };
    let documents =
        texts_of(input).map(move |text| Event::Document(Piece { source: source.clone(), text }));
    Box::new(iter::once(Event::StartOfFile).chain(documents))
}

/// Parses a document and checks each object in it. Any other event passes through.
fn check_event<T>(
    event: Event<Piece>,
    allowed: &Allowed,
    check: impl Fn(Task<'_>) -> T,
) -> Vec<Event<T>> {
    let Piece { source, text: Text { unparsed, outline } } = match event {
        Event::StartOfFile => return vec![Event::StartOfFile],
        Event::PathError(error) => return vec![Event::PathError(error)],
        Event::Document(piece) => piece,
    };
    // A file such as `motd.j2` is read only to see whether it holds one of our kinds.
    if source.is_template && outline.is_none_or(|outline| outline.kind.is_none()) {
        return Vec::new();
    }
    let allowed = &allowed.with_comments_of(&unparsed);
    let documents = unparsed.parse();
    let max_findings = (MAX_LIST_FINDINGS / documents.len().max(1)).clamp(1, MAX_FINDINGS);
    let mut results = Vec::with_capacity(documents.len());
    for document in documents {
        if let Some(error) = io_failure(&source.name, &document) {
            results.push(Event::PathError(error));
            continue;
        }
        let task = Task { source: &source, document, outline, allowed, max_findings };
        results.push(Event::Document(check(task)));
    }
    results
}
