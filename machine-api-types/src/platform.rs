//! Lists the platforms and architectures that a cluster can run on, by OpenShift's names.

use crate::name_enum::name_enum;

name_enum! {
    /// The processor architecture of a cluster's control plane. Some defaults depend on it.
    Architecture, "architecture" {
        /// 64-bit x86.
        Amd64 = "amd64",
        /// 64-bit Arm.
        Arm64 = "arm64",
        /// IBM Power.
        Ppc64le = "ppc64le",
        /// IBM Z.
        S390x = "s390x",
    }
}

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
