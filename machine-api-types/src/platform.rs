//! Lists the platforms that a cluster can run on, by the names that OpenShift gives them.

use crate::name_enum::name_enum;

name_enum! {
    /// The infrastructure that a cluster runs on. It decides how a provider spec is read.
    Platform, "platform" {
        /// Amazon Web Services.
        Aws = "AWS",
        /// Microsoft Azure.
        Azure = "Azure",
        /// Servers managed through their BMCs.
        BareMetal = "BareMetal",
        /// Google Cloud.
        Gcp = "GCP",
        /// IBM Cloud VPC.
        IbmCloud = "IBMCloud",
        /// KubeVirt.
        KubeVirt = "KubeVirt",
        /// Nutanix.
        Nutanix = "Nutanix",
        /// OpenStack.
        OpenStack = "OpenStack",
        /// IBM Power Virtual Server.
        PowerVs = "PowerVS",
        /// VMware vSphere.
        VSphere = "VSphere",
        /// Infrastructure whose integration the user brings.
        External = "External",
        /// No integration with the infrastructure.
        None = "None",
    }
}
