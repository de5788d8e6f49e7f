//! Checks the root volume and the other volumes, and hands each to EC2's rules.

use machine_api_support::text::non_empty;
use machine_api_types::infrastructure::v1beta2::aws::{AwsMachineSpec, Volume};
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::unknown_value;
use machine_api_types::machine::v1beta1::aws::VolumeType;

use crate::codes::{NO_EFFECT, REQUIRED, UNKNOWN_VALUE, error};
use crate::ec2::volume::FieldNames;
use crate::lists::{check_unique, indexed};
use crate::{Reason, Report, ec2};

const FIELD_NAMES: FieldNames =
    FieldNames { volume_type: "type", size: "size", throughput: "throughput" };

const VOLUME_TYPES: &[&str] = &["gp2", "gp3", "io1", "io2", "st1", "sc1", "standard"];

/// The least size that the CRD allows. A smaller one has a finding already.
const MIN_SIZE_GIB: i64 = 8;

pub(super) fn check(spec: &AwsMachineSpec, at: &Cursor<'_>, report: &mut Report) {
    if let Some(root) = &spec.root_volume {
        let at = &at.field("rootVolume");
        if non_empty(&root.device_name).is_some() {
            let message = "has no effect, since the image names the root device; remove it";
            report.push(NO_EFFECT.at(&at.field("deviceName"), message));
        }
        check_volume(root, true, at, report);
    }

    let at_list = &at.field("nonRootVolumes");
    let volumes = &spec.non_root_volumes;
    check_unique(volumes, "deviceName", |volume| non_empty(&volume.device_name), at_list, report);
    for (index, volume) in indexed(volumes) {
        let at = &at_list.index(index);
        if non_empty(&volume.device_name).is_none() {
            report
                .push(REQUIRED.at(&at.field("deviceName"), "is required; use one like /dev/xvdb"));
        }
        check_volume(volume, false, at, report);
    }
}

fn check_volume(volume: &Volume, is_root: bool, at: &Cursor<'_>, report: &mut Report) {
    // The CRD takes any string, and EC2 does not.
    let volume_type = non_empty(&volume.type_).map(VolumeType::from);
    if let Some(VolumeType::Unknown(name)) = &volume_type {
        let message = unknown_value(name.as_str(), VOLUME_TYPES);
        report.push(UNKNOWN_VALUE.at(&at.field("type"), message));
    } else if volume.throughput.is_some() && volume_type != Some(VolumeType::Gp3) {
        let message = "is only for gp3 volumes; remove it, or set `type: gp3`";
        let rule = error(Reason::Invalid, "throughput-without-gp3");
        report.push(rule.at(&at.field("throughput"), message));
    }
    let for_ec2 = ec2::volume::Volume {
        is_root,
        volume_type: volume_type.as_ref(),
        size_gib: volume.size.filter(|size| *size >= MIN_SIZE_GIB),
        iops: volume.iops,
        throughput_mib: volume.throughput,
    };
    ec2::volume::check(&for_ec2, &FIELD_NAMES, at, report);
    if volume.encrypted == Some(false) && non_empty(&volume.encryption_key).is_some() {
        let message =
            "has no effect, since a volume with an encryptionKey is encrypted; remove one";
        report.push(NO_EFFECT.at(&at.field("encrypted"), message));
    }
}
