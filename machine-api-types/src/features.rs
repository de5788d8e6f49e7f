//! Lists OpenShift's feature gates, which switch fields on and off, and the presets of them.

use std::collections::BTreeSet;

use crate::name_enum::name_enum;

name_enum! {
    /// A switch for fields that not every cluster has.
    FeatureGate, "feature gate" {
        /// The `authoritativeAPI` and `synchronized…` fields, which hand a machine over to Cluster
        /// API.
        MachineApiMigration = "MachineAPIMigration",
        /// Dedicated hosts on AWS. Upstream accepts `placement.host` with the gate on or off, and
        /// so do we.
        AwsDedicatedHosts = "AWSDedicatedHosts",
        /// An Infrastructure's `ipFamily` on AWS.
        AwsDualStackInstall = "AWSDualStackInstall",
        /// An Infrastructure's `vipManagement` on bare metal.
        BgpBasedVipManagement = "BGPBasedVIPManagement",
        /// Two-node clusters: the `DualReplica` topology, fencing and PacemakerCluster.
        DualReplica = "DualReplica",
        /// IBM Cloud's `serviceEndpoints` in an Infrastructure's spec. The misspelling is
        /// upstream's.
        DynamicServiceEndpointIbmCloud = "DyanmicServiceEndpointIBMCloud",
        /// An Infrastructure's `spec.controlPlaneTopology`.
        MutableTopology = "MutableTopology",
        /// An Infrastructure's `dnsRecordsType`.
        OnPremDnsRecords = "OnPremDNSRecords",
        /// An Infrastructure's `ipFamily` on Azure.
        AzureDualStackInstall = "AzureDualStackInstall",
        /// An Infrastructure's `universeDomain` on Google Cloud.
        GcpSovereignCloudInstall = "GCPSovereignCloudInstall",
        /// Several subnets in one failure domain on Nutanix.
        NutanixMultiSubnets = "NutanixMultiSubnets",
        /// Zones that are groups of hosts on vSphere: a failure domain's `regionAffinity` and
        /// `zoneAffinity`, and a machine's `workspace.vmGroup`.
        VSphereHostVmGroupZonal = "VSphereHostVMGroupZonal",
        /// Several networks in one failure domain on vSphere.
        VSphereMultiNetworks = "VSphereMultiNetworks",
        /// Adding and removing vCenters after the installation.
        VSphereMultiVCenterDay2 = "VSphereMultiVCenterDay2",
    }
}

name_enum! {
    /// A preset of feature gates, as `openshift/api` had them in August 2026.
    FeatureSet, "feature set" {
        /// What a supported cluster has.
        Default = "Default",
        /// What OKD has.
        Okd = "OKD",
        /// Adds the technology previews.
        TechPreviewNoUpgrade = "TechPreviewNoUpgrade",
        /// Adds the technology and developer previews.
        DevPreviewNoUpgrade = "DevPreviewNoUpgrade",
        /// Its CRDs have every gated field.
        CustomNoUpgrade = "CustomNoUpgrade",
    }
}

/// The gates that are on in a cluster. The default is [`FeatureSet::Default`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FeatureGates(BTreeSet<FeatureGate>);

impl FeatureGates {
    /// Turns one gate on or off.
    #[must_use]
    pub fn with(mut self, gate: FeatureGate, enabled: bool) -> Self {
        if enabled {
            self.0.insert(gate);
        } else {
            self.0.remove(&gate);
        }
        self
    }

    /// Returns whether `gate` is on.
    pub fn is_enabled(&self, gate: FeatureGate) -> bool {
        self.0.contains(&gate)
    }
}

impl From<FeatureSet> for FeatureGates {
    fn from(set: FeatureSet) -> Self {
        let has_tech_previews = !matches!(set, FeatureSet::Default | FeatureSet::Okd);
        let has_dev_previews = has_tech_previews && set != FeatureSet::TechPreviewNoUpgrade;
        let is_enabled = |gate: &FeatureGate| match gate {
            FeatureGate::AwsDualStackInstall
            | FeatureGate::DualReplica
            | FeatureGate::VSphereHostVmGroupZonal
            | FeatureGate::VSphereMultiNetworks => true,
            FeatureGate::MachineApiMigration
            | FeatureGate::AwsDedicatedHosts
            | FeatureGate::DynamicServiceEndpointIbmCloud
            | FeatureGate::OnPremDnsRecords
            | FeatureGate::AzureDualStackInstall
            | FeatureGate::GcpSovereignCloudInstall
            | FeatureGate::NutanixMultiSubnets
            | FeatureGate::VSphereMultiVCenterDay2 => has_tech_previews,
            FeatureGate::BgpBasedVipManagement | FeatureGate::MutableTopology => has_dev_previews,
        };
        Self(FeatureGate::ALL.iter().copied().filter(is_enabled).collect())
    }
}

impl Default for FeatureGates {
    fn default() -> Self {
        FeatureSet::Default.into()
    }
}

/// Parses an item of `featureGates`, such as `Example=true`, into the gate's name and its value.
///
/// It accepts each of Go's spellings of a boolean.
pub fn gate_setting(setting: &str) -> Option<(&str, bool)> {
    match setting.split_once('=')? {
        (name, "1" | "t" | "T" | "true" | "True" | "TRUE") => Some((name, true)),
        (name, "0" | "f" | "F" | "false" | "False" | "FALSE") => Some((name, false)),
        _ => None,
    }
}
