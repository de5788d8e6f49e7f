//! `mapictl validate` on long streams and on one file, beside the YAML parser alone on the same
//! bytes. It needs Linux, `taskset` and GNU `time`, and a release build of mapictl.

use std::error::Error;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

const DOCUMENT: &str = include_str!("../examples/manifests/efa-machine.yaml");
const ROUNDS: usize = 5;

type Fallible<T> = Result<T, Box<dyn Error>>;

fn main() -> Fallible<()> {
    let mapictl = std::env::current_exe()?.with_file_name("..").join("mapictl");
    for count in [10_000, 100_000] {
        let mut text = String::new();
        for index in 0..count {
            // Each gets a name of its own, since a repeated one is a warning.
            text += "---\n";
            text += &DOCUMENT.replacen("\n  name: ", &format!("\n  name: n{index}-"), 1);
        }
        let mut file = tempfile::NamedTempFile::new()?;
        file.write_all(text.as_bytes())?;
        // In turns, so that a busy moment does not fall on one side alone.
        let (mut parser, mut one, mut all, mut peak) =
            (Duration::MAX, Duration::MAX, Duration::MAX, 0);
        for _ in 0..ROUNDS {
            parser = parser.min(parse(&text)?);
            one = one.min(validate(&["taskset", "-c", "0"], &mapictl, file.path())?.0);
            let (time, kilobytes) = validate(&[], &mapictl, file.path())?;
            (all, peak) = (all.min(time), peak.max(kilobytes));
        }
        println!(
            "{count} documents: the parser {parser:.2?}, one core {one:.2?} ({:.2}), \
             all cores {all:.2?}, a peak of {} MB",
            one.div_duration_f64(parser),
            peak * 1024 / 1_000_000
        );
    }
    let mut file = tempfile::NamedTempFile::new()?;
    file.write_all(DOCUMENT.as_bytes())?;
    let mut times = Vec::new();
    for _ in 0..101 {
        let start = Instant::now();
        Command::new(&mapictl).arg("validate").arg(file.path()).output()?;
        times.push(start.elapsed());
    }
    times.sort();
    println!("one file, from start to exit: {:.1?}", times[times.len() / 2]);
    Ok(())
}

fn parse(text: &str) -> Fallible<Duration> {
    let (start, mut parser) = (Instant::now(), granit_parser::Parser::new_from_str(text));
    while let Some(event) = parser.next_event() {
        std::hint::black_box(event.map_err(|error| error.to_string())?);
    }
    Ok(start.elapsed())
}

/// Runs `mapictl validate`, and returns its time and its peak of resident kilobytes.
fn validate(wrapper: &[&str], mapictl: &Path, file: &Path) -> Fallible<(Duration, u64)> {
    let start = Instant::now();
    let output = Command::new("time")
        .args(["-f", "%M"])
        .args(wrapper)
        .arg(mapictl)
        .arg("validate")
        .arg(file)
        .output()?;
    let (time, remarks) = (start.elapsed(), String::from_utf8(output.stderr)?);
    if !output.status.success() {
        return Err(remarks.into());
    }
    Ok((time, remarks.lines().last().ok_or("GNU time printed nothing")?.parse()?))
}
