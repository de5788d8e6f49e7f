//! Checks the names and sizes of the data disks.

use machine_api_support::text::{non_empty, quote};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::is_placeholder;
use machine_api_types::machine::v1beta1::vsphere::DataDisk;

use crate::codes::{DUPLICATE_WARNING, OUT_OF_RANGE, Rule, error, warning};
use crate::lists::{Duplicate, duplicates, indexed};
use crate::{Reason, Report};

const DISK_NAME: Rule = error(Reason::Invalid, "disk-name");
const NEGATIVE_SIZE: Rule = warning(Reason::Invalid, "out-of-range");

const MAX_SIZE_GIB: i32 = 16_384;

pub(super) fn check(disks: &Option<Vec<DataDisk>>, at: &Cursor<'_>, report: &mut Report) {
    for (index, disk) in indexed(disks) {
        let at = at.index(index);
        if let Some(name) = non_empty(&disk.name) {
            check_name(name, &at.field("name"), report);
        }
        if let Some(size) = disk.size_gib {
            check_size(size, &at.field("sizeGiB"), report);
        }
    }
    // The controller only logs a disk's name, so both disks are created.
    for Duplicate { index, first, key } in duplicates(disks, |disk| non_empty(&disk.name)) {
        let message = format!("{} is also the name of item {first}; change one", quote(key));
        report.push(DUPLICATE_WARNING.at(&at.index(index).field("name"), message));
    }
}

fn check_name(name: &str, at: &Cursor<'_>, report: &mut Report) {
    let has_other_characters =
        !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'));
    let is_malformed =
        has_other_characters || name.starts_with(['-', '_']) || name.ends_with(['-', '_']);
    if is_malformed && !is_placeholder(name) {
        let message = format!(
            "{} is refused by OpenShift's webhook; use letters and digits, with `-` or `_` between",
            quote(name)
        );
        report.push(DISK_NAME.at(at, message));
    }
}

fn check_size(size: i32, at: &Cursor<'_>, report: &mut Report) {
    if size > MAX_SIZE_GIB {
        let message =
            format!("must be at most {MAX_SIZE_GIB}, the limit of OpenShift's webhook, not {size}");
        report.push(OUT_OF_RANGE.at(at, message));
    } else if size == 0 {
        report.push(OUT_OF_RANGE.at(at, format!("must be from 1 to {MAX_SIZE_GIB}, not 0")));
    } else if size < 0 {
        // The webhook admits this, and the controller passes it on to vCenter.
        let message = format!("is {size}, which is no size; use one from 1 to {MAX_SIZE_GIB}");
        report.push(NEGATIVE_SIZE.at(at, message));
    }
}
