//! Measures JSON before it is parsed.
//!
//! A parsed value can take a hundred times as much memory as its text, so a limit on bytes alone
//! does not bound memory. These functions count punctuation, and do not check the syntax.

/// Returns an estimate of the number of keys and values inside `json`. It is never too low.
pub fn count_json_values(json: &[u8]) -> usize {
    most_json_values_at(0, json)
}

/// Returns an estimate of the number of keys and values in the largest list or mapping that is
/// nested inside `depth` others. It is never too low.
pub fn most_json_values_at(depth: usize, json: &[u8]) -> usize {
    let mut largest_count = 0;
    let mut count = 0;
    let mut open_brackets = 0_usize;
    let mut is_in_string = false;

    let mut bytes = json.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' if is_in_string => {
                // Skip the escaped byte, which may be a quote.
                bytes.next();
            }
            _ if is_in_string => {}
            b'}' | b']' => open_brackets = open_brackets.saturating_sub(1),
            // One of these comes before each key and each value.
            b'{' | b'[' | b',' | b':' => {
                if matches!(byte, b'{' | b'[') {
                    open_brackets += 1;
                }
                count = if open_brackets > depth { count + 1 } else { 0 };
                largest_count = largest_count.max(count);
            }
            _ => {}
        }
    }
    largest_count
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
