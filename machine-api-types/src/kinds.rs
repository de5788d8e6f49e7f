//! The table of kinds. `Object`, `Kind`, validation, conversion, CRDs, webhooks and plans all come
//! from these rows.

use crate::infrastructure::{v1alpha6, v1alpha7, v1beta1, v1beta2};
use crate::kind::Column;
use crate::kinds_macro::kinds;
use crate::{autoscaling, cluster, config, etcd, install, machine, operator};

/// The column that names the Cluster API cluster of an object.
const CLUSTER: Column =
    Column::text("Cluster", r".metadata.labels['cluster\.x-k8s\.io/cluster-name']");

// A row lists a kind's versions from the oldest, each with its variant of `Object`. `stored` is the
// version that an API server stores. `KindInfo` explains the other entries, which are its fields.
kinds! {
    /// OpenShift's Machine.
    MACHINE {
        versions: [Machine(machine::v1beta1::Machine)],
        stored: machine::v1beta1::Machine,
        needs_conversion_webhook: false,
        status_is_checked: false,
        is_scalable: false,
        short_names: &[],
        columns: &[
            Column::text("Phase", ".status.phase"),
            Column::text("Type", r".metadata.labels['machine\.openshift\.io/instance-type']"),
            Column::text("Region", r".metadata.labels['machine\.openshift\.io/region']"),
            Column::text("Zone", r".metadata.labels['machine\.openshift\.io/zone']"),
            Column::wide("Node", ".status.nodeRef.name"),
            Column::wide("ProviderID", ".spec.providerID"),
            Column::wide(
                "State",
                r".metadata.annotations['machine\.openshift\.io/instance-state']",
            ),
        ],
    }

    /// OpenShift's MachineSet.
    MACHINE_SET {
        versions: [MachineSet(machine::v1beta1::MachineSet)],
        stored: machine::v1beta1::MachineSet,
        needs_conversion_webhook: false,
        status_is_checked: false,
        is_scalable: true,
        short_names: &[],
        columns: &[
            Column::new("Desired", "integer", ".spec.replicas"),
            Column::new("Current", "integer", ".status.replicas"),
            Column::new("Ready", "integer", ".status.readyReplicas"),
            Column::new("Available", "integer", ".status.availableReplicas"),
        ],
    }

    /// Cluster API's OpenStackMachine.
    OPENSTACK_MACHINE {
        versions: [
            OpenStackMachineV1Alpha6(v1alpha6::OpenStackMachine),
            OpenStackMachineV1Alpha7(v1alpha7::OpenStackMachine),
            OpenStackMachineV1Beta1(v1beta1::OpenStackMachine),
            OpenStackMachineV1Beta2(v1beta2::OpenStackMachine),
        ],
        stored: v1beta2::OpenStackMachine,
        needs_conversion_webhook: true,
        status_is_checked: false,
        is_scalable: false,
        short_names: &["osm"],
        columns: &[
            CLUSTER,
            Column::text("InstanceState", ".status.instanceState"),
            Column::text("ProviderID", ".spec.providerID"),
            Column::text("Machine", r#".metadata.ownerReferences[?(@.kind=="Machine")].name"#),
        ],
    }

    /// Cluster API's OpenStackMachineTemplate.
    OPENSTACK_MACHINE_TEMPLATE {
        versions: [
            OpenStackMachineTemplateV1Alpha6(v1alpha6::OpenStackMachineTemplate),
            OpenStackMachineTemplateV1Alpha7(v1alpha7::OpenStackMachineTemplate),
            OpenStackMachineTemplateV1Beta1(v1beta1::OpenStackMachineTemplate),
            OpenStackMachineTemplateV1Beta2(v1beta2::OpenStackMachineTemplate),
        ],
        stored: v1beta2::OpenStackMachineTemplate,
        needs_conversion_webhook: true,
        status_is_checked: false,
        is_scalable: false,
        short_names: &["osmt"],
        columns: &[],
    }

    /// Our OpenStackServerGroup.
    OPENSTACK_SERVER_GROUP {
        versions: [
            OpenStackServerGroupV1Beta1(v1beta1::OpenStackServerGroup),
            OpenStackServerGroupV1Beta2(v1beta2::OpenStackServerGroup),
        ],
        stored: v1beta2::OpenStackServerGroup,
        needs_conversion_webhook: false,
        status_is_checked: false,
        is_scalable: false,
        short_names: &[],
        columns: &[
            CLUSTER,
            Column::text("Policy", ".spec.policy"),
            Column::new("Ready", "boolean", ".status.ready"),
            Column::wide("ID", ".status.id"),
        ],
    }

    /// OpenShift's Infrastructure.
    INFRASTRUCTURE {
        versions: [Infrastructure(config::v1::Infrastructure)],
        stored: config::v1::Infrastructure,
        needs_conversion_webhook: false,
        status_is_checked: true,
        is_scalable: false,
        short_names: &[],
        columns: &[
            Column::text("Platform", ".status.platformStatus.type"),
            Column::text("Topology", ".status.controlPlaneTopology"),
        ],
    }

    /// The etcd operator's Etcd.
    ETCD {
        versions: [Etcd(operator::v1::Etcd)],
        stored: operator::v1::Etcd,
        needs_conversion_webhook: false,
        status_is_checked: false,
        is_scalable: false,
        short_names: &[],
        columns: &[],
    }

    /// The etcd operator's PacemakerCluster.
    PACEMAKER_CLUSTER {
        versions: [
            PacemakerClusterV1Alpha1(etcd::v1alpha1::PacemakerCluster),
            PacemakerClusterV1(etcd::v1::PacemakerCluster),
        ],
        stored: etcd::v1::PacemakerCluster,
        needs_conversion_webhook: false,
        status_is_checked: true,
        is_scalable: false,
        short_names: &[],
        columns: &[Column::text("Healthy", r#".status.conditions[?(@.type=="Healthy")].status"#)],
    }

    /// OpenShift's ControlPlaneMachineSet.
    CONTROL_PLANE_MACHINE_SET {
        versions: [ControlPlaneMachineSet(machine::v1::ControlPlaneMachineSet)],
        stored: machine::v1::ControlPlaneMachineSet,
        needs_conversion_webhook: false,
        status_is_checked: false,
        is_scalable: true,
        short_names: &[],
        columns: &[
            Column::new("Desired", "integer", ".spec.replicas"),
            Column::new("Current", "integer", ".status.replicas"),
            Column::new("Ready", "integer", ".status.readyReplicas"),
            Column::new("Updated", "integer", ".status.updatedReplicas"),
            Column::new("Unavailable", "integer", ".status.unavailableReplicas"),
            Column::text("State", ".spec.state"),
        ],
    }

    /// OpenShift's MachineHealthCheck.
    MACHINE_HEALTH_CHECK {
        versions: [MachineHealthCheck(machine::v1beta1::MachineHealthCheck)],
        stored: machine::v1beta1::MachineHealthCheck,
        needs_conversion_webhook: false,
        status_is_checked: false,
        is_scalable: false,
        short_names: &["mhc", "mhcs"],
        columns: &[
            Column::text("MaxUnhealthy", ".spec.maxUnhealthy"),
            Column::new("ExpectedMachines", "integer", ".status.expectedMachines"),
            Column::new("CurrentHealthy", "integer", ".status.currentHealthy"),
        ],
    }

    /// OpenShift's MachineAutoscaler.
    MACHINE_AUTOSCALER {
        versions: [MachineAutoscaler(autoscaling::v1beta1::MachineAutoscaler)],
        stored: autoscaling::v1beta1::MachineAutoscaler,
        needs_conversion_webhook: false,
        status_is_checked: false,
        is_scalable: false,
        short_names: &["ma"],
        columns: &[
            Column::text("Ref Kind", ".spec.scaleTargetRef.kind"),
            Column::text("Ref Name", ".spec.scaleTargetRef.name"),
            Column::new("Min", "integer", ".spec.minReplicas"),
            Column::new("Max", "integer", ".spec.maxReplicas"),
        ],
    }

    /// OpenShift's ClusterAutoscaler.
    CLUSTER_AUTOSCALER {
        versions: [ClusterAutoscaler(autoscaling::v1::ClusterAutoscaler)],
        stored: autoscaling::v1::ClusterAutoscaler,
        needs_conversion_webhook: false,
        status_is_checked: false,
        is_scalable: false,
        short_names: &["ca"],
        columns: &[],
    }

    // These have a variant of `Object` and no `Kind`, since a `Kind` has a CRD of ours. No API
    // server serves an install-config. The others are served under Cluster API's own CRDs, which
    // have versions that we lack.
    [
        InstallConfig(install::InstallConfig),
        ClusterApiMachineV1Beta2(cluster::v1beta2::Machine),
        ClusterApiMachineSetV1Beta2(cluster::v1beta2::MachineSet),
        AwsMachineV1Beta2(v1beta2::AwsMachine),
        AwsMachineTemplateV1Beta2(v1beta2::AwsMachineTemplate),
    ]
}
