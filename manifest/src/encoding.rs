//! Turns UTF-16 input, as Windows PowerShell writes it, into UTF-8.

use std::io::{self, Cursor, Read};

/// Stands in for a broken UTF-16 unit. It is never valid in UTF-8, so the document that holds it
/// is refused, with its line.
const INVALID: u8 = 0xFF;

const BLOCK_BYTES: u64 = 8192;

/// Reads any supported encoding as UTF-8, with its byte order mark still in place.
pub(crate) struct Utf8Reader<R> {
    input: R,
    encoding: Option<Encoding>,
    /// Input that ends within a character.
    undecoded: Vec<u8>,
    decoded: Cursor<Vec<u8>>,
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16(fn([u8; 2]) -> u16),
}

impl<R: Read> Utf8Reader<R> {
    pub(crate) fn new(input: R) -> Self {
        Self { input, encoding: None, undecoded: Vec::new(), decoded: Cursor::default() }
    }

    fn detect(&mut self) -> io::Result<Encoding> {
        self.input.by_ref().take(2).read_to_end(&mut self.undecoded)?;
        // Without a byte order mark, UTF-16 shows in the zero half of its first character.
        Ok(match self.undecoded[..] {
            [0xFF, 0xFE] | [1..0x80, 0] => Encoding::Utf16(u16::from_le_bytes),
            [0xFE, 0xFF] | [0, 1..0x80] => Encoding::Utf16(u16::from_be_bytes),
            _ => {
                self.decoded = Cursor::new(std::mem::take(&mut self.undecoded));
                Encoding::Utf8
            }
        })
    }

    fn decode_block(&mut self, unit: fn([u8; 2]) -> u16) -> io::Result<()> {
        let read = self.input.by_ref().take(BLOCK_BYTES).read_to_end(&mut self.undecoded)?;
        let at_end = (read as u64) < BLOCK_BYTES;
        let (mut pairs, _) = self.undecoded.as_chunks();
        if let Some((last, before)) = pairs.split_last()
            && !at_end
            && (0xD800..0xDC00).contains(&unit(*last))
        {
            pairs = before;
        }
        let mut decoded = Vec::new();
        for character in char::decode_utf16(pairs.iter().copied().map(unit)) {
            match character {
                Ok(character) => decoded.extend(character.encode_utf8(&mut [0; 4]).bytes()),
                Err(_) => decoded.push(INVALID),
            }
        }
        let used = 2 * pairs.len();
        self.undecoded.drain(..used);
        if at_end && self.undecoded.pop().is_some() {
            decoded.push(INVALID);
        }
        self.decoded = Cursor::new(decoded);
        Ok(())
    }
}

impl<R: Read> Read for Utf8Reader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let encoding = match self.encoding {
            Some(encoding) => encoding,
            None => self.detect()?,
        };
        self.encoding = Some(encoding);
        match (self.decoded.read(buffer)?, encoding) {
            (0, Encoding::Utf8) => self.input.read(buffer),
            (0, Encoding::Utf16(unit)) if !buffer.is_empty() => {
                self.decode_block(unit)?;
                self.decoded.read(buffer)
            }
            (read, _) => Ok(read),
        }
    }
}
