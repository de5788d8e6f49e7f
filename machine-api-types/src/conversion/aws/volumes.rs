//! Converts between OpenShift's one list of block devices, and a root volume with further volumes.

use crate::conversion::WarningKind;
use crate::conversion::openstack::fields::{unless_default, unless_empty};
use crate::conversion::trace::Location;
use crate::infrastructure::v1beta2::aws as capa;
use crate::machine::v1beta1::aws::{BlockDeviceMapping, EbsVolume, ResourceReference, VolumeType};
use crate::wire::Rest;

/// The size in GiB of a volume that states none. It is that of the installer's root volumes.
const USUAL_SIZE: i64 = 120;

/// Holds the volumes of an AWSMachine.
#[derive(Default)]
pub(super) struct Volumes {
    pub(super) root: Option<capa::Volume>,
    pub(super) others: Vec<capa::Volume>,
}

/// Converts the `blockDevices` of the provider spec at `at`.
pub(super) fn from_block_devices(
    devices: Option<Vec<BlockDeviceMapping>>,
    at: &Location<'_>,
) -> Volumes {
    let devices = devices.unwrap_or_default();
    let last_root = devices.iter().rposition(BlockDeviceMapping::is_root);
    let devices_at = at.field("blockDevices");
    let mut volumes = Volumes::default();
    for (index, device) in devices.into_iter().enumerate() {
        let at = devices_at.index(index);
        if Some(index) == last_root {
            volumes.root = from_block_device(device, &at);
        } else if device.is_root() {
            at.warn_dropped("a later device is the root volume; give this one a `deviceName`");
        } else {
            volumes.others.extend(from_block_device(device, &at));
        }
    }
    volumes
}

fn from_block_device(device: BlockDeviceMapping, at: &Location<'_>) -> Option<capa::Volume> {
    const ONLY_EBS: &str = "only EBS volumes can be listed";

    let BlockDeviceMapping { device_name, ebs, no_device, virtual_name, rest: _ } = device;
    if no_device.is_some() {
        at.field("noDevice").warn_dropped(ONLY_EBS);
    } else if ebs.is_none() && unless_empty(virtual_name.as_ref()).is_none() {
        at.field("ebs").warn(WarningKind::Dropped, |target| {
            format!("is not set, so the device is left out in {target}")
        });
    }
    at.drop_field("virtualName", virtual_name, ONLY_EBS);
    let volume = at.convert_field("ebs", ebs, from_ebs)?;
    Some(capa::Volume { device_name: unless_empty(device_name), ..volume })
}

fn from_ebs(ebs: EbsVolume, at: &Location<'_>) -> capa::Volume {
    let encryption_key = ebs.kms_key_id().map(str::to_owned);
    let EbsVolume {
        delete_on_termination,
        encrypted,
        kms_key,
        mut iops,
        mut throughput_mib,
        volume_size,
        volume_type,
        rest: _,
    } = ebs;
    if delete_on_termination == Some(false) {
        at.field("deleteOnTermination").warn_dropped("a volume is deleted with its instance");
    }
    let ResourceReference { id: _, arn, filters, rest: _ } = kms_key.unwrap_or_default();
    let key_at = at.field("kmsKey");
    key_at.drop_field("filters", filters, "write `id` or `arn` instead");
    if arn != encryption_key {
        key_at.drop_field("arn", arn, "`id` takes precedence");
    }

    let volume_type = unless_empty(volume_type);
    let reason = "this type of volume has no such setting";
    if ignores_iops(volume_type.as_ref()) {
        at.drop_field("iops", iops.take(), reason);
    }
    if ignores_throughput(volume_type.as_ref()) {
        at.drop_field("throughputMib", throughput_mib.take(), reason);
    }
    let size = volume_size.filter(|size| *size > 0).unwrap_or_else(|| {
        at.field("volumeSize").warn(WarningKind::Changed, |target| {
            format!("is required in {target}, and becomes {USUAL_SIZE}; set the size that you want")
        });
        USUAL_SIZE
    });
    capa::Volume {
        device_name: None,
        size: Some(size),
        type_: volume_type.map(|name| name.as_str().into()),
        iops: iops.filter(|iops| *iops > 0),
        throughput: throughput_mib.map(i64::from),
        encrypted,
        encryption_key,
        rest: Rest::default(),
    }
}

/// Returns whether OpenShift's controller ignores `iops`. A type that we do not know may take it.
fn ignores_iops(volume_type: Option<&VolumeType>) -> bool {
    volume_type.is_none_or(|it| it.is_known() && !it.takes_iops())
}

/// Returns the same for `throughputMib`.
fn ignores_throughput(volume_type: Option<&VolumeType>) -> bool {
    volume_type.is_none_or(|it| it.is_known() && !matches!(it, VolumeType::Gp3 | VolumeType::Gp3a))
}

/// Converts the volumes of the spec at `at`. The root volume comes first.
pub(super) fn to_block_devices(
    volumes: Volumes,
    at: &Location<'_>,
) -> Option<Vec<BlockDeviceMapping>> {
    let root = at.convert_field("rootVolume", volumes.root, |mut volume, at| {
        at.drop_field("deviceName", volume.device_name.take(), "the image names its root device");
        to_block_device(volume, at)
    });
    let others = at.convert_list("nonRootVolumes", Some(volumes.others), |volume, at| {
        if unless_empty(volume.device_name.as_ref()).is_none() {
            at.warn_dropped("without a `deviceName`, it would be the root volume");
            return None;
        }
        Some(to_block_device(volume, at))
    });
    unless_default(root.into_iter().chain(others.into_iter().flatten().flatten()).collect())
}

fn to_block_device(volume: capa::Volume, at: &Location<'_>) -> BlockDeviceMapping {
    let capa::Volume {
        device_name,
        size,
        type_,
        mut iops,
        mut throughput,
        encrypted,
        encryption_key,
        rest: _,
    } = volume;
    let volume_type: Option<VolumeType> = unless_empty(type_).map(|name| name.as_str().into());
    if ignores_iops(volume_type.as_ref()) {
        at.drop_field("iops", iops.take(), "it needs the `type` gp3, io1 or io2");
    }
    if ignores_throughput(volume_type.as_ref()) {
        at.drop_field("throughput", throughput.take(), "it needs the `type` gp3");
    }
    let throughput_mib = throughput.and_then(|throughput| i32::try_from(throughput).ok());
    if throughput_mib.is_none() {
        at.drop_field("throughput", throughput, "it is out of range");
    }
    let kms_key = unless_empty(encryption_key).map(|key| {
        if key.starts_with("arn:") {
            ResourceReference::default().with_arn(key)
        } else {
            ResourceReference::by_id(key)
        }
    });
    let ebs = EbsVolume {
        delete_on_termination: None,
        // A key is enough for Cluster API. OpenShift passes both on, and EC2 needs both.
        encrypted: if kms_key.is_some() { Some(true) } else { encrypted },
        kms_key,
        iops,
        throughput_mib,
        volume_size: size,
        volume_type,
        rest: Rest::default(),
    };
    BlockDeviceMapping { device_name, ebs: Some(ebs), ..Default::default() }
}
