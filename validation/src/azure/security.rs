//! Checks that a VM's security type, its settings and the encryption of its OS disk agree.

use machine_api_support::text::non_empty;
use machine_api_types::internal::Cursor;
use machine_api_types::internal::check::{is_placeholder, unknown_value};
use machine_api_types::machine::v1beta1::azure::{
    AzureMachineProviderSpec as Spec, FeatureState, LaunchSettings, SecurityEncryptionType,
    SecurityProfile, SecuritySettings, SecurityType,
};

use super::cloud::is_stack_hub;
use super::disk_types::check_known;
use crate::codes::{CONFLICT, NO_EFFECT, REQUIRED, UNKNOWN_VALUE_WARNING};
use crate::{Context, Report};

const SECURE_BOOT: &str = "secureBoot";
const TPM: &str = "virtualizedTrustedPlatformModule";

pub(super) fn check(spec: &Spec, cluster: &Context, at_spec: &Cursor<'_>, report: &mut Report) {
    let at_profile = &at_spec.field("securityProfile");
    let at_settings = &at_profile.field("settings");
    let at_disk = at_spec.field("osDisk");
    let at_managed_disk = at_disk.field("managedDisk");
    let at_disk_profile = at_managed_disk.field("securityProfile");
    let at_encryption = &at_disk_profile.field("securityEncryptionType");

    let encryption = encryption_type(spec);
    let profile = spec.security_profile.as_ref();
    let Some((profile, settings)) = profile.and_then(|it| Some((it, it.settings.as_ref()?))) else {
        if encryption.is_some() {
            refuse_encryption(&at_settings.field("securityType"), report);
        }
        return;
    };
    match settings.security_type {
        Some(SecurityType::ConfidentialVm) => {
            check_confidential_encryption(encryption, at_encryption, report);
            check_confidential_vm(profile, settings, encryption, at_profile, report);
        }
        Some(SecurityType::TrustedLaunch) => {
            if encryption.is_some() && !is_stack_hub(cluster) {
                let message = "is only for a confidential VM, and securityType is TrustedLaunch; \
                               remove it, or change that type";
                report.push(CONFLICT.at(at_encryption, message));
            }
            check_trusted_launch(settings, at_settings, report);
        }
        _ => check_untyped(settings, encryption.is_some(), at_settings, report),
    }
}

fn encryption_type(spec: &Spec) -> Option<&SecurityEncryptionType> {
    let profile = spec.os_disk.as_ref()?.managed_disk.as_ref()?.security_profile.as_ref()?;
    profile.security_encryption_type.as_ref().filter(|it| !it.as_str().is_empty())
}

/// Refuses the `securityType` at `at`, of a VM that is not confidential and has an encryption type.
fn refuse_encryption(at: &Cursor<'_>, report: &mut Report) {
    let message = "must be ConfidentialVM, since the OS disk has a securityEncryptionType; set \
                   it, or remove that";
    report.push(CONFLICT.at(at, message));
}

fn check_confidential_encryption(
    encryption: Option<&SecurityEncryptionType>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let Some(encryption) = encryption else {
        let message = "is required of a confidential VM; set it to VMGuestStateOnly or \
                       DiskWithVMGuestState";
        report.push(REQUIRED.at(at, message));
        return;
    };
    check_known(Some(encryption), SecurityEncryptionType::ALL, UNKNOWN_VALUE_WARNING, at, report);
}

/// Checks the `securityProfile`, which is at `at`, of a confidential VM.
fn check_confidential_vm(
    profile: &SecurityProfile,
    settings: &SecuritySettings,
    encryption: Option<&SecurityEncryptionType>,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let encrypts_disk = encryption == Some(&SecurityEncryptionType::DiskWithVmGuestState);
    if encrypts_disk && profile.encryption_at_host == Some(true) {
        let message = "cannot be true with the OS disk's DiskWithVMGuestState; remove it";
        report.push(CONFLICT.at(&at.field("encryptionAtHost"), message));
    }

    let at_settings = at.field("settings");
    let at_launch = &at_settings.field("confidentialVM");
    if settings.confidential_vm.is_none() {
        let message = format!("is required by securityType; enable uefiSettings.{TPM} in it");
        report.push(REQUIRED.at(at_launch, message));
        return;
    }
    let firmware = Firmware::of(&settings.confidential_vm);
    let at_uefi = at_launch.field("uefiSettings");
    if !firmware.has_tpm {
        report.push(CONFLICT.at(&at_uefi.field(TPM), "must be Enabled for a confidential VM"));
    }
    if encrypts_disk && !firmware.has_secure_boot {
        let message = "must be Enabled with the OS disk's DiskWithVMGuestState";
        report.push(CONFLICT.at(&at_uefi.field(SECURE_BOOT), message));
    }
    check_spelling(&settings.confidential_vm, at_launch, report);
    warn_if_ignored(&settings.trusted_launch, &at_settings.field("trustedLaunch"), report);
}

fn check_trusted_launch(settings: &SecuritySettings, at: &Cursor<'_>, report: &mut Report) {
    let at_launch = &at.field("trustedLaunch");
    if settings.trusted_launch.is_none() {
        let message = "is required by securityType; enable uefiSettings.secureBoot in it";
        report.push(REQUIRED.at(at_launch, message));
        return;
    }
    let is_well_spelt = check_spelling(&settings.trusted_launch, at_launch, report);
    if is_well_spelt && !Firmware::of(&settings.trusted_launch).has_any_feature() {
        let message = "enables nothing, so OpenShift's provider does not ask for Trusted Launch; \
                       enable one of its uefiSettings";
        report.push(NO_EFFECT.at(at_launch, message));
    }
    warn_if_ignored(&settings.confidential_vm, &at.field("confidentialVM"), report);
}

/// Checks settings whose `securityType` is unset or unknown.
fn check_untyped(
    settings: &SecuritySettings,
    has_encryption: bool,
    at: &Cursor<'_>,
    report: &mut Report,
) {
    let at_type = &at.field("securityType");
    if has_encryption {
        refuse_encryption(at_type, report);
    } else if Firmware::of(&settings.trusted_launch).has_any_feature() {
        let message = "must be TrustedLaunch, since trustedLaunch enables a feature; set it";
        report.push(CONFLICT.at(at_type, message));
    } else if let Some(name) = non_empty(&settings.security_type) {
        if !is_placeholder(name) {
            let message = unknown_value(name, &["ConfidentialVM", "TrustedLaunch"]);
            report.push(UNKNOWN_VALUE_WARNING.at(at_type, message));
        }
    } else {
        warn_if_ignored(&settings.confidential_vm, &at.field("confidentialVM"), report);
    }
}

fn warn_if_ignored(launch: &Option<LaunchSettings>, at: &Cursor<'_>, report: &mut Report) {
    if Firmware::of(launch).has_any_feature() {
        let message = "is ignored, since securityType does not choose it; remove it, or set that";
        report.push(NO_EFFECT.at(at, message));
    }
}

/// Warns of each firmware setting with an unknown value, which the provider reads as `Disabled`.
/// It returns whether there is none.
fn check_spelling(launch: &Option<LaunchSettings>, at: &Cursor<'_>, report: &mut Report) -> bool {
    const STATES: &[&str] = &["Enabled", "Disabled"];
    let Some(uefi) = launch.as_ref().and_then(|it| it.uefi_settings.as_ref()) else { return true };
    let mut is_well_spelt = true;
    for (field, state) in
        [(SECURE_BOOT, &uefi.secure_boot), (TPM, &uefi.virtualized_trusted_platform_module)]
    {
        let Some(state) = non_empty(state).filter(|state| !STATES.contains(state)) else {
            continue;
        };
        is_well_spelt = false;
        if !is_placeholder(state) {
            let message = unknown_value(state, STATES);
            report.push(UNKNOWN_VALUE_WARNING.at(&at.field("uefiSettings").field(field), message));
        }
    }
    is_well_spelt
}

/// Says which features of a VM's firmware are on.
#[derive(Default)]
struct Firmware {
    has_secure_boot: bool,
    has_tpm: bool,
}

impl Firmware {
    fn of(launch: &Option<LaunchSettings>) -> Self {
        let Some(uefi) = launch.as_ref().and_then(|it| it.uefi_settings.as_ref()) else {
            return Self::default();
        };
        Self {
            has_secure_boot: uefi.secure_boot == Some(FeatureState::Enabled),
            has_tpm: uefi.virtualized_trusted_platform_module == Some(FeatureState::Enabled),
        }
    }

    fn has_any_feature(&self) -> bool {
        self.has_secure_boot || self.has_tpm
    }
}
