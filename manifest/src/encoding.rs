//! Reads UTF-16 input, such as Windows PowerShell writes, as UTF-8.

use std::io::{self, Chain, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// The size of the decoder's buffer. It is an array, so that UTF-8 input allocates nothing for it.
const BUFFER_BYTES: usize = 1024;

/// Yields the input as UTF-8. Input that is not UTF-16 passes through unchanged.
pub(crate) type Utf8Reader<R> = DecodeReaderBytes<Chain<Cursor<Vec<u8>>, R>, [u8; BUFFER_BYTES]>;

/// The encoding of an input.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Encoding {
    Utf8,
    Utf16 { is_big_endian: bool, has_bom: bool },
}

/// Reads the first two bytes of `input`, and returns its encoding and a reader of all of it.
pub(crate) fn open<R: Read>(mut input: R) -> io::Result<(Encoding, Utf8Reader<R>)> {
    let mut start = Vec::new();
    input.by_ref().take(2).read_to_end(&mut start)?;
    // Without a byte order mark, UTF-16 shows in the zero half of its first character.
    let utf16 = match start[..] {
        [0xFF, 0xFE] | [1..0x80, 0] => Some(UTF_16LE),
        [0xFE, 0xFF] | [0, 1..0x80] => Some(UTF_16BE),
        _ => None,
    };
    let has_bom = matches!(start[..], [0xFE | 0xFF, _]);
    let reader = DecodeReaderBytesBuilder::new()
        .encoding(utf16)
        .bom_sniffing(false)
        .build_with_buffer(Cursor::new(start).chain(input), [0; BUFFER_BYTES])?;
    let encoding = match utf16 {
        Some(utf16) => Encoding::Utf16 { is_big_endian: utf16 == UTF_16BE, has_bom },
        None => Encoding::Utf8,
    };
    Ok((encoding, reader))
}

/// Reports that a document's bytes are not valid in the encoding of its input.
pub(crate) struct InvalidText {
    /// The document's text up to the first invalid byte, as UTF-8.
    pub(crate) valid_prefix: Vec<u8>,
}

/// Turns the bytes that a [`Utf8Reader`] gave for one document into a string.
pub(crate) fn to_text(bytes: Vec<u8>, encoding: Encoding) -> Result<String, InvalidText> {
    let text = String::from_utf8(bytes).map_err(|error| {
        let valid_prefix = error.as_bytes()[..error.utf8_error().valid_up_to()].to_vec();
        InvalidText { valid_prefix }
    })?;
    // The decoder does not fail on broken UTF-16, but writes U+FFFD in its place.
    if encoding != Encoding::Utf8
        && let Some(offset) = text.find(char::REPLACEMENT_CHARACTER)
    {
        return Err(InvalidText { valid_prefix: text.as_bytes()[..offset].to_vec() });
    }
    Ok(text)
}
