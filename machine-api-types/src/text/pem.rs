//! PEM files as people save them.

const BEGIN: &str = "-----BEGIN ";
const DASHES: &str = "-----";
const LINE_BYTES: usize = 64;

/// The blocks of a PEM file in the form that every parser takes, whatever its encoding, indentation
/// and line ends. `None` when it has no block, or one that is cut short or is not base64.
pub fn tidy_pem(file: &[u8]) -> Option<String> {
    // PEM is ASCII, so this undoes UTF-16 and any byte order mark.
    let ascii = file.iter().filter(|byte| byte.is_ascii() && **byte != 0);
    let text: String = ascii.map(|byte| char::from(*byte)).collect();
    let lines = text.split(['\r', '\n']);
    let text: String = lines.filter(|line| !line.trim_start().starts_with('#')).collect();
    let blocks: Option<String> = text.split(BEGIN).skip(1).map(tidy_block).collect();
    blocks.filter(|blocks| !blocks.is_empty())
}

fn tidy_block(after_begin: &str) -> Option<String> {
    let (label, rest) = after_begin.split_once(DASHES)?;
    let end = format!("-----END {label}{DASHES}");
    let base64: String = rest.split_once(&end)?.0.split_ascii_whitespace().collect();
    let is_digit = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/');
    let is_whole = !base64.is_empty() && base64.len().is_multiple_of(4);
    if !is_whole || !base64.trim_end_matches('=').bytes().all(is_digit) {
        return None;
    }
    let lines: Vec<_> = base64.as_bytes().chunks(LINE_BYTES).map(String::from_utf8_lossy).collect();
    Some(format!("{BEGIN}{label}{DASHES}\n{}\n{end}\n", lines.join("\n")))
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
        let marked = format!("\u{feff}{}", clean());
        let saved = [
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.into_bytes(),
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
