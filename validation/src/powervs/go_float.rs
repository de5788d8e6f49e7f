//! Reads a number as Go's `strconv.ParseFloat` does.

/// Returns the finite number that `text` stands for.
///
/// Beyond what Rust reads, Go reads `_` between digits, and hexadecimal numbers such as `0x1p1`.
pub(super) fn parse(text: &str) -> Option<f64> {
    let number = match text.parse() {
        Ok(number) => number,
        Err(_) => parse_go_literal(text)?,
    };
    number.is_finite().then_some(number)
}

fn parse_go_literal(text: &str) -> Option<f64> {
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text).to_ascii_lowercase();
    let Some(hex) = unsigned.strip_prefix("0x") else {
        return without_underscores(text, 10)?.parse().ok();
    };
    // The prefix counts as a digit, in that `_` may follow it.
    let hex = without_underscores(hex.strip_prefix('_').unwrap_or(hex), 16)?;
    let (mantissa, exponent) = hex.split_once('p')?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut number = 0.0;
    for digit in whole.chars().chain(fraction.chars()) {
        number = number * 16.0 + f64::from(digit.to_digit(16)?);
    }
    let exponent = f64::from(exponent.parse::<i32>().ok()?) - 4.0 * fraction.len() as f64;
    Some(sign * number * exponent.exp2())
}

/// Removes each `_` from `text`, if all of them stand between two digits.
fn without_underscores(text: &str, radix: u32) -> Option<String> {
    let is_digit = |c: char| c.is_digit(radix);
    for (index, _) in text.match_indices('_') {
        if !text[..index].ends_with(is_digit) || !text[index + 1..].starts_with(is_digit) {
            return None;
        }
    }
    Some(text.replace('_', ""))
}
