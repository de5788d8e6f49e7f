//! Reads PEM files as people save them.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytes;
use pem::{EncodeConfig, LineEnding};

/// Returns the blocks of a PEM file in the form that every parser takes, whatever the file's
/// encoding, indentation and line ends.
///
/// It returns `None` if the file has no block, or one that is cut short or is not base64. The
/// parser's own error is dropped, because it could quote a private key.
pub fn tidy_pem(file: &[u8]) -> Option<String> {
    let mut bytes = Vec::new();
    DecodeReaderBytes::new(file).read_to_end(&mut bytes).ok()?;
    // Only the text between the blocks may be in another encoding, and nothing reads that.
    let text = String::from_utf8_lossy(&bytes);
    // People retire a certificate by commenting it out. The parser needs no line ends.
    let lines = text.split(['\r', '\n']).map(str::trim);
    let text: String = lines.filter(|line| !line.starts_with('#')).collect();

    let blocks = pem::parse_many(&text).ok()?;
    // The parser passes over a last block that has no end.
    if blocks.is_empty() || blocks.len() != text.matches("-----BEGIN ").count() {
        return None;
    }
    let config = EncodeConfig::new().set_line_ending(LineEnding::LF);
    Some(blocks.iter().map(|block| pem::encode_config(block, config)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clean() -> String {
        format!(
            "-----BEGIN CERTIFICATE-----\n{}\nQQ==\n-----END CERTIFICATE-----\n",
            "a".repeat(64)
        )
    }

    #[test]
    fn a_file_as_people_save_it_reads_like_a_clean_one() {
        let with_bom = format!("\u{feff}{}", clean());
        let saved = [
            with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            with_bom.into_bytes(),
            clean().replace('\n', "\r\n    ").into_bytes(),
            clean().replace('\n', " ").into_bytes(),
            format!("# {}\n{}", clean().replace('\n', "\n# "), clean()).into_bytes(),
            format!("# our CA\n{}", clean()).replace('\n', "\r").into_bytes(),
            format!("subject=Zoë\n{}", clean().trim_end()).into_bytes(),
        ];
        for file in saved {
            assert_eq!(tidy_pem(&file), Some(clean()));
            assert_eq!(tidy_pem(&file.repeat(2)), Some(clean().repeat(2)));
        }
    }

    #[test]
    fn one_damaged_block_spoils_the_file() {
        let damaged = [
            clean()[..40].to_owned(),
            clean().replace('\n', "\\n"),
            clean().replace("QQ==", "Q=="),
            clean().replace("END CERTIFICATE", "END PRIVATE KEY"),
        ];
        for block in damaged {
            assert_eq!(tidy_pem((block + &clean()).as_bytes()), None);
        }
        assert_eq!(tidy_pem(b"text"), None);
    }
}
