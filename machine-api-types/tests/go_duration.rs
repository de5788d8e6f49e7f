//! Tests how a Go duration is read, written and compared.

#![cfg(test)]

use std::time::Duration;

use machine_api_types::scalar::GoDuration;
use proptest::prelude::*;
use testkit::strategies::seeded;

fn read(text: &str) -> Option<Duration> {
    GoDuration::from(text).to_duration()
}

#[test]
fn terms_are_added_and_anything_else_is_no_duration() {
    assert_eq!(read("1h30m.5s"), Some(Duration::from_millis(5_400_500)));
    assert_eq!(read("+3\u{b5}s4ns"), Some(Duration::from_nanos(3_004)));
    assert_eq!(read("-0"), Some(Duration::ZERO));
    for text in ["", "+", "5", "00", "s", ".s", "1d", "1 s", "1s0", "1S", "-1s", "2562048h"] {
        assert_eq!(read(text), None, "{text}");
    }
}

#[test]
fn it_compares_by_value_and_keeps_its_spelling() {
    assert_eq!(GoDuration::from("-1.5m"), GoDuration::from("-90s"));
    assert_ne!(GoDuration::from("soon"), GoDuration::from("later"));
    assert_ne!(GoDuration::from("soon"), GoDuration::from("0"));
    let decoded: GoDuration = serde_json::from_str("\"0090s\"").unwrap();
    assert_eq!(serde_json::to_string(&decoded).unwrap(), "\"0090s\"");
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_duration_survives_being_written(nanos in 0..=i64::MAX, shift in 0..64) {
        let duration = Duration::from_nanos(i64::unsigned_abs(nanos >> shift));
        prop_assert_eq!(GoDuration::from(duration).to_duration(), Some(duration));
    }

    #[test]
    fn a_repeated_text_is_twice_as_long(text in "([0-9]{1,22}\\.?[0-9]{0,22}[µnum]?[smh.é]){1,3}") {
        if let Some(twice) = read(&text.repeat(2)) {
            prop_assert_eq!(read(&text), Some(twice / 2));
        }
    }
}
