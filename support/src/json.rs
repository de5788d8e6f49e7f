//! Measures JSON before it is parsed.
//!
//! A parsed value can take a hundred times its bytes, so a limit on bytes alone does not bound memory.

/// About as many as the keys and values inside `json`, and no fewer.
pub fn count_json_values(json: &[u8]) -> usize {
    most_json_values_at(0, json)
}

/// The same, for the largest list or mapping that stands inside `depth` others.
pub fn most_json_values_at(depth: usize, json: &[u8]) -> usize {
    let (mut most, mut count, mut open) = (0, 0, 0_usize);
    let (mut is_in_string, mut bytes) = (false, json.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' if is_in_string => drop(bytes.next()),
            _ if is_in_string => {}
            b'}' | b']' => open = open.saturating_sub(1),
            b'{' | b'[' | b',' | b':' => {
                open += usize::from(matches!(byte, b'{' | b'['));
                count = if open > depth { count + 1 } else { 0 };
                most = most.max(count);
            }
            _ => {}
        }
    }
    most
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_inside_a_string_does_not_count() {
        assert_eq!(count_json_values(br#"{"a": [1, 2], "b": "\"{[,:\\"}"#), 6);
    }

    #[test]
    fn siblings_are_counted_apart() {
        assert_eq!(most_json_values_at(1, b"[[1, 2], [[1, 2], 3], 4, 5, 6]"), 4);
    }
}
