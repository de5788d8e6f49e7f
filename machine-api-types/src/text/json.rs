//! Measures JSON before it is parsed.

/// At least as many as the keys and values in `json`, less one. A parsed value can take a hundred
/// times its bytes, so a limit on bytes alone does not bound memory.
pub fn count_json_values(json: &[u8]) -> usize {
    let (mut count, mut is_in_string, mut bytes) = (0, false, json.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' if is_in_string => drop(bytes.next()),
            b'{' | b'[' | b',' | b':' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_inside_a_string_does_not_count() {
        assert_eq!(count_json_values(br#"{"a": [1, 2], "b": "\"{[,:\\"}"#), 6);
    }
}
