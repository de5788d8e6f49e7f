//! Parses and checks documents on all cores, and hands the results over in the order of the input.

use std::io;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread::{self, available_parallelism};

use machine_api::manifest::{ReadError, Reader, Unparsed};

use crate::console::{Console, Status};
use crate::input::{Item, item_of, open_all};

/// How much one core gets at a time. It bounds the memory, and dwarfs the cost of a thread.
const SHARE_BYTES: usize = 256 << 10;
/// What a document counts as at least, so that a flood of empty or broken ones is bounded too.
const LEAST_BYTES: usize = 256;

/// A stretch of the input.
enum Piece {
    /// A file begins, or its path cannot be read.
    File(Result<Arc<str>, String>),
    Text(Arc<str>, Unparsed),
}

enum Output<T> {
    NewFile,
    Unreadable(String),
    Checked(T),
}

/// Calls `check` with each document and the name of its file, and then `visit` with the result and
/// the document's index in that file. A path that cannot be read is reported.
pub(crate) fn check_each<T: Send>(
    paths: &[PathBuf],
    console: &mut Console,
    check: impl Fn(&str, Result<Item, ReadError>) -> T + Sync,
    mut visit: impl FnMut(usize, T, &mut Console) -> io::Result<()>,
) -> io::Result<()> {
    let cores = available_parallelism().map_or(1, NonZero::get);
    let mut pieces = open_all(paths).flat_map(|opened| {
        let file =
            opened.as_ref().map(|(name, _)| Arc::<str>::from(name.as_str())).map_err(String::clone);
        let texts = opened.into_iter().zip(file.clone()).flat_map(|((_, input), name)| {
            Reader::new(input)
                .named(name.clone())
                .unparsed()
                .map(move |text| Piece::Text(name.clone(), text))
        });
        [Piece::File(file)].into_iter().chain(texts)
    });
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
                Output::Unreadable(message) => console.error(Status::Unusable, message),
                Output::Checked(result) => {
                    visit(index, result, console)?;
                    index += 1;
                }
            }
        }
    }
    Ok(())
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

fn outputs<T>(piece: Piece, check: impl Fn(&str, Result<Item, ReadError>) -> T) -> Vec<Output<T>> {
    match piece {
        Piece::File(file) => vec![file.map_or_else(Output::Unreadable, |_| Output::NewFile)],
        Piece::Text(name, text) => {
            let output = |document| {
                item_of(&name, document)
                    .map_or_else(Output::Unreadable, |item| Output::Checked(check(&name, item)))
            };
            text.parse().into_iter().map(output).collect()
        }
    }
}
