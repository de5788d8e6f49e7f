//! Parses and checks documents on all cores, and returns the results in the order of the input.
//!
//! One thread splits the input into documents, a batch at a time. It begins a batch only when the
//! one before is done, which bounds the memory. The main thread does not wait for a batch to fill:
//! it gives rayon whatever has arrived, so that results appear while a slow input is still open.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::{io, iter, panic, thread};

use machine_api::manifest::{ReadError, Reader, Unparsed};
use rayon::prelude::*;

use crate::console::Console;
use crate::diagnostic::MAX_FINDINGS;
use crate::files::{Input, PathError, open_all};
use crate::input::{Decoded, decode, io_failure};

/// The size of a batch, for each core. A document that reaches it is the last of its batch, so no
/// two huge documents are held at once.
const BATCH_BYTES_PER_CORE: usize = 256 << 10;
/// The least that a document counts as, so that a flood of empty or broken ones is bounded too.
const MIN_DOCUMENT_BYTES: usize = 256;
/// The most findings that are kept for all the items of one `List`, which are held together.
const MAX_LIST_FINDINGS: usize = 200_000;

/// Holds one object to check.
pub(super) struct Task<'a> {
    pub(super) file: &'a str,
    pub(super) decoded: Result<Decoded, ReadError>,
    /// The most findings that its result may hold.
    pub(super) max_findings: usize,
}

/// Says what comes next in the input. `T` is a document's text, and later the result of its check.
enum Event<T> {
    StartOfFile,
    PathError(PathError),
    Document(T),
}

/// Holds the text of one document, and the name of its file.
struct Text {
    file: Arc<str>,
    unparsed: Unparsed,
}

/// Yields the events of one batch as they are read.
type Batch = Receiver<Event<Text>>;

/// Calls `check` with each object in parallel, and then `visit` with each result in order, with
/// the object's index in its file. A path that cannot be read is reported.
pub(super) fn check_each<T: Send>(
    paths: &[PathBuf],
    console: &mut Console,
    check: impl Fn(Task<'_>) -> T + Sync,
    mut visit: impl FnMut(usize, T, &mut Console) -> io::Result<()>,
) -> io::Result<()> {
    // This channel has no buffer, so the reader waits until the next batch is asked for.
    let (sender, batches) = mpsc::sync_channel(0);
    let paths = paths.to_vec();
    // The thread is not scoped, so that an error here need not wait for standard input to end.
    let reader = thread::Builder::new().spawn(move || read_batches(&paths, &sender))?;

    let mut index = 0;
    for batch in batches {
        while let Ok(first) = batch.recv() {
            let arrived: Vec<_> = iter::once(first).chain(batch.try_iter()).collect();
            let checked: Vec<_> =
                arrived.into_par_iter().map(|event| check_event(event, &check)).collect();
            for event in checked.into_iter().flatten() {
                match event {
                    Event::StartOfFile => index = 0,
                    Event::PathError(error) => error.report(console),
                    Event::Document(result) => {
                        visit(index, result, console)?;
                        index += 1;
                    }
                }
            }
            console.flush()?;
        }
    }
    // A panic of the reader must not pass for the end of the input.
    reader.join().map_err(|payload| panic::resume_unwind(payload))
}

/// Sends the input in batches, until it ends or the receiver has gone.
fn read_batches(paths: &[PathBuf], batches: &SyncSender<Batch>) {
    let max_bytes = rayon::current_num_threads() * BATCH_BYTES_PER_CORE;
    let mut events = open_all(paths).flat_map(events_of_file);
    loop {
        let (sender, batch) = mpsc::channel();
        if batches.send(batch).is_err() {
            return;
        }
        let mut bytes = 0;
        while bytes < max_bytes {
            let Some(event) = events.next() else { return };
            bytes += match &event {
                Event::Document(text) => text.unparsed.size().max(MIN_DOCUMENT_BYTES),
                _ => MIN_DOCUMENT_BYTES,
            };
            if sender.send(event).is_err() {
                return;
            }
        }
    }
}

fn events_of_file(opened: Result<Input, PathError>) -> Box<dyn Iterator<Item = Event<Text>>> {
    let Input { name, content } = match opened {
        Ok(input) => input,
        Err(error) => return Box::new(iter::once(Event::PathError(error))),
    };
    let file = Arc::<str>::from(name);
    let documents = Reader::new(content)
        .named(file.clone())
        .unparsed()
        .map(move |unparsed| Event::Document(Text { file: file.clone(), unparsed }));
    Box::new(iter::once(Event::StartOfFile).chain(documents))
}

/// Parses a document and checks each object in it. Any other event passes through.
fn check_event<T>(event: Event<Text>, check: impl Fn(Task<'_>) -> T) -> Vec<Event<T>> {
    let Text { file, unparsed } = match event {
        Event::StartOfFile => return vec![Event::StartOfFile],
        Event::PathError(error) => return vec![Event::PathError(error)],
        Event::Document(text) => text,
    };
    let documents = unparsed.parse();
    let max_findings = (MAX_LIST_FINDINGS / documents.len().max(1)).clamp(1, MAX_FINDINGS);
    let mut results = Vec::with_capacity(documents.len());
    for document in documents {
        if let Some(error) = io_failure(&file, &document) {
            results.push(Event::PathError(error));
            continue;
        }
        let task = Task { file: &file, decoded: document.and_then(decode), max_findings };
        results.push(Event::Document(check(task)));
    }
    results
}
