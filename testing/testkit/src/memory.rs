//! Measures the memory of this process, as Linux counts it.

/// Returns the most memory that has been resident at once, in megabytes.
pub fn peak_megabytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    let kibibytes: u64 = line.trim_end_matches("kB").trim().parse().unwrap();
    kibibytes * 1024 / 1_000_000
}
