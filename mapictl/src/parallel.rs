//! Parses and checks documents on all cores, and hands the results over in the order of the input.

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, available_parallelism};
use std::{io, iter};

use machine_api::manifest::{ReadError, Reader, Unparsed};

use crate::console::Console;
use crate::diagnostic::MAX_FINDINGS;
use crate::files::{Input, NotRead, open_all};
use crate::input::{Item, item_of};

/// How much one core gets at a time. It bounds the memory, and dwarfs the cost of a thread.
const SHARE_BYTES: usize = 256 << 10;
/// What a document counts as at least, so that a flood of empty or broken ones is bounded too.
const LEAST_BYTES: usize = 256;
/// The most findings that are kept for all the items of one `List`, which are held together.
const MAX_LIST_FINDINGS: usize = 200_000;

/// A stretch of the input.
enum Piece {
    NewFile,
    NotRead(NotRead),
    Text(Arc<str>, Unparsed),
}

enum Output<T> {
    NewFile,
    NotRead(NotRead),
    Checked(T),
}

/// A document to check.
pub(crate) struct Task<'a> {
    pub(crate) file: &'a str,
    pub(crate) item: Result<Item, ReadError>,
    /// How many findings its result may hold.
    pub(crate) max_findings: usize,
}

/// Calls `check` with each document, and then `visit` with the result and the document's index in
/// its file. A path that cannot be read is reported.
pub(crate) fn check_each<T: Send>(
    paths: &[PathBuf],
    console: &mut Console,
    check: impl Fn(Task<'_>) -> T + Sync,
    mut visit: impl FnMut(usize, T, &mut Console) -> io::Result<()>,
) -> io::Result<()> {
    let cores = available_parallelism().map_or(1, NonZero::get);
    let mut pieces = open_all(paths).flat_map(pieces_of);
    let work = |share: Vec<Piece>| {
        share.into_iter().flat_map(|piece| outputs(piece, &check)).collect::<Vec<_>>()
    };
    let (mut shares, mut index) = (next_shares(&mut pieces, cores), 0);
    while !shares.is_empty() {
        let done: Vec<_> = thread::scope(|scope| {
            let mut mine = std::mem::take(&mut shares).into_iter();
            let first = mine.next().unwrap_or_default();
            let others: Vec<_> = mine.map(|share| scope.spawn(|| work(share))).collect();
            let first = work(first);
            // Reading on is this thread's alone, and overlaps with what the others have left.
            shares = next_shares(&mut pieces, cores);
            let joined = others
                .into_iter()
                .map(|one| one.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            [first].into_iter().chain(joined).collect()
        });
        for output in done.into_iter().flatten() {
            match output {
                Output::NewFile => index = 0,
                Output::NotRead(why) => why.report(console),
                Output::Checked(result) => {
                    visit(index, result, console)?;
                    index += 1;
                }
            }
        }
    }
    Ok(())
}

fn pieces_of(opened: Result<Input, NotRead>) -> Box<dyn Iterator<Item = Piece>> {
    let Input { name, content } = match opened {
        Ok(input) => input,
        Err(why) => return Box::new(iter::once(Piece::NotRead(why))),
    };
    let name = Arc::<str>::from(name);
    let texts = Reader::new(content).named(name.clone()).unparsed();
    Box::new(
        iter::once(Piece::NewFile).chain(texts.map(move |text| Piece::Text(name.clone(), text))),
    )
}

/// Up to one share for each core. A large document ends the round, so that few are held at once.
fn next_shares(pieces: &mut impl Iterator<Item = Piece>, cores: usize) -> Vec<Vec<Piece>> {
    let (mut shares, mut bytes) = (Vec::<Vec<_>>::new(), 0);
    for piece in pieces {
        if bytes >= shares.len() * SHARE_BYTES {
            shares.push(Vec::new());
        }
        bytes += if let Piece::Text(_, text) = &piece {
            text.size().max(LEAST_BYTES)
        } else {
            LEAST_BYTES
        };
        if let Some(share) = shares.last_mut() {
            share.push(piece);
        }
        if bytes >= cores * SHARE_BYTES {
            break;
        }
    }
    shares
}

fn outputs<T>(piece: Piece, check: impl Fn(Task<'_>) -> T) -> Vec<Output<T>> {
    match piece {
        Piece::NewFile => vec![Output::NewFile],
        Piece::NotRead(why) => vec![Output::NotRead(why)],
        Piece::Text(file, text) => {
            let documents = text.parse();
            let max_findings = (MAX_LIST_FINDINGS / documents.len().max(1)).clamp(1, MAX_FINDINGS);
            let output = |document| match item_of(&file, document) {
                Ok(item) => Output::Checked(check(Task { file: &file, item, max_findings })),
                Err(why) => Output::NotRead(why),
            };
            documents.into_iter().map(output).collect()
        }
    }
}
