//! The decisions of a two-node cluster.

#![cfg(test)]

use machine_api_types::config::v1::TopologyMode;
use machine_api_types::meta::v1::Time;
use machine_api_types::operator::v1::{Etcd, HandOver, ManagedEtcdKind};
use machine_api_types::two_node::PeerState::*;
use machine_api_types::two_node::Start::*;
use machine_api_types::two_node::{EtcdData, Membership, check_upgrade, decide_start};
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};
use testkit::two_node::pacemaker_cluster;

fn data() -> impl Strategy<Value = EtcdData> {
    let revision = prop_oneof![0..3_u64, Just(u64::MAX), any::<u64>()];
    (proptest::option::of("[ab]"), proptest::option::of(revision)).prop_map(|parts| {
        let mut data = EtcdData::default();
        (data.cluster_id, data.revision) = parts;
        data
    })
}

fn data_with_membership() -> impl Strategy<Value = EtcdData> {
    let memberships = select(vec![Membership::Unknown, Membership::Voter, Membership::Standalone]);
    (data(), memberships).prop_map(|(data, membership)| data.with_membership(membership))
}

proptest! {
    #![proptest_config(testkit::strategies::seeded(5000))]

    #[test]
    fn nodes_that_start_together_make_matching_decisions(one in data(), other in data()) {
        let decisions =
            [decide_start(&one, &other, Starting), decide_start(&other, &one, Starting)];
        let matching = [
            [ForceNewCluster, DiscardAndRejoin],
            [DiscardAndRejoin, ForceNewCluster],
            [Normally; 2],
            [WaitForPeer; 2],
            [WaitForPerson; 2],
        ];
        prop_assert!(matching.contains(&decisions), "{decisions:?}");
    }

    #[test]
    fn a_node_discards_its_data_just_when_its_starting_peer_forces_a_cluster(
        one in data_with_membership(),
        other in data_with_membership(),
    ) {
        let ours = decide_start(&one, &other, Starting);
        let theirs = decide_start(&other, &one, Starting);
        prop_assert_eq!(ours == DiscardAndRejoin, theirs == ForceNewCluster);
    }

    #[test]
    fn two_nodes_that_do_not_see_each_others_membership_never_both_force(
        one in data_with_membership(),
        other in data(),
    ) {
        let seen_by_peer = one.clone().with_membership(Membership::Unknown);
        let ours = decide_start(&one, &other, Starting);
        let theirs = decide_start(&other, &seen_by_peer, Starting);
        prop_assert_ne!([ours, theirs], [ForceNewCluster; 2]);
    }

    #[test]
    fn newer_data_is_never_discarded_or_overruled(
        one in data_with_membership(),
        other in data_with_membership(),
        state in select(vec![Unreachable, Stopped, Starting, Learner, Running]),
    ) {
        if one.revision.zip(other.revision).is_some_and(|(one, other)| one > other) {
            prop_assert_ne!(decide_start(&one, &other, state), DiscardAndRejoin);
            prop_assert_ne!(decide_start(&other, &one, state), ForceNewCluster);
        }
    }
}

#[test]
fn each_state_of_the_peer_has_its_decisions() {
    // For a peer that is behind, level, level in another cluster, ahead, and unknown.
    let cases = [
        (Unreachable, [WaitForPeer; 5]),
        (Stopped, [ForceNewCluster, ForceNewCluster, ForceNewCluster, WaitForPeer, WaitForPeer]),
        (Starting, [ForceNewCluster, Normally, WaitForPerson, DiscardAndRejoin, WaitForPeer]),
        (Learner, [Normally; 5]),
        (
            Running,
            [WaitForPerson, DiscardAndRejoin, DiscardAndRejoin, DiscardAndRejoin, DiscardAndRejoin],
        ),
    ];
    let peers = [
        EtcdData::new("a", 4),
        EtcdData::new("a", 5),
        EtcdData::new("b", 5),
        EtcdData::new("a", 6),
        EtcdData::default(),
    ];
    for (state, expected) in cases {
        assert_eq!(
            peers.each_ref().map(|peer| decide_start(&EtcdData::new("a", 5), peer, state)),
            expected,
            "{state:?}"
        );
    }
}

#[test]
fn a_voter_that_only_restarts_keeps_its_data() {
    let voter = EtcdData::new("a", 5).with_membership(Membership::Voter);
    let peer = EtcdData::new("a", 6);
    for state in [Unreachable, Stopped, Starting, Learner, Running] {
        assert_eq!(decide_start(&voter, &peer, state), Normally, "{state:?}");
    }
    assert_eq!(decide_start(&EtcdData::new("a", 4), &voter, Running), Normally);
    assert_eq!(decide_start(&EtcdData::new("b", 4), &voter, Running), WaitForPerson);

    let went_on_alone = peer.with_membership(Membership::Standalone);
    assert_eq!(decide_start(&voter, &went_on_alone, Running), DiscardAndRejoin);
}

#[test]
fn a_lone_survivor_needs_no_revision_of_its_peer() {
    let survivor = EtcdData::new("a", 5).with_membership(Membership::Standalone);
    let cases = [
        (Unreachable, WaitForPeer),
        (Stopped, ForceNewCluster),
        (Starting, ForceNewCluster),
        (Learner, Normally),
        (Running, WaitForPerson),
    ];
    for (state, expected) in cases {
        assert_eq!(decide_start(&survivor, &EtcdData::default(), state), expected, "{state:?}");
    }
    assert_eq!(decide_start(&EtcdData::new("a", 5), &survivor, Stopped), WaitForPeer);
    assert_eq!(decide_start(&survivor, &survivor, Stopped), WaitForPerson);
}

#[test]
fn a_lone_survivor_that_is_behind_its_peer_waits_for_a_person() {
    let survivor = EtcdData::new("a", 10).with_membership(Membership::Standalone);
    for state in [Stopped, Starting] {
        assert_eq!(decide_start(&survivor, &EtcdData::new("a", 20), state), WaitForPerson);
        assert_eq!(decide_start(&survivor, &EtcdData::new("a", 10), state), ForceNewCluster);
    }
}

#[test]
fn an_upgrade_needs_a_fresh_report_of_two_healthy_nodes() {
    let one_node = json!([pacemaker_cluster()["status"]["nodes"][0]]);
    let cases = [
        ("/status/lastUpdated", json!("2026-01-31T11:56:00Z"), ""),
        ("/status/lastUpdated", json!("2026-01-31T11:55:59Z"), "no report"),
        ("/status/lastUpdated", json!("2026-01-31T13:00:00Z"), "no report"),
        ("/status", Value::Null, "no report"),
        ("/status/nodes", one_node, "reports 1"),
        ("/status/nodes/1/conditions/8/status", json!("Unknown"), "`node-1` is not FencingHealthy"),
        ("/status/conditions/1/status", json!("False"), "cluster is not InService"),
    ];
    for (place, value, blocker) in cases {
        let mut cluster = pacemaker_cluster();
        *cluster.pointer_mut(place).unwrap() = value;
        let now = Time("2026-01-31T12:01:00Z".parse().unwrap());
        match check_upgrade(&serde_json::from_value(cluster).unwrap(), &now) {
            Ok(()) => assert!(blocker.is_empty(), "{place}: nothing blocks the upgrade"),
            Err(error) => {
                let message = error.to_string();
                assert!(!blocker.is_empty() && message.contains(blocker), "{place}: {message}");
            }
        }
    }
}

#[test]
fn etcd_is_external_only_on_two_nodes_and_handed_over_by_its_conditions() {
    let etcd = |ready: &str, completed: &str| -> Etcd {
        let conditions = json!([
            {"type": Etcd::READY_FOR_TRANSITION, "status": ready},
            {"type": Etcd::COMPLETED_TRANSITION, "status": completed},
        ]);
        serde_json::from_value(
            json!({"spec": {"managedEtcdKind": "External"}, "status": {"conditions": conditions}}),
        )
        .unwrap()
    };
    let all = [etcd("False", "Unknown"), etcd("True", "False"), etcd("True", "True")];
    assert_eq!(
        all.each_ref().map(Etcd::hand_over),
        [HandOver::NotReady, HandOver::Ready, HandOver::Completed]
    );
    assert_eq!(all[0].managed_etcd_kind(&TopologyMode::DualReplica), ManagedEtcdKind::External);
    assert_eq!(all[0].managed_etcd_kind(&TopologyMode::HighlyAvailable), ManagedEtcdKind::Cluster);
    assert_eq!(
        Etcd::default().managed_etcd_kind(&TopologyMode::DualReplica),
        ManagedEtcdKind::Cluster
    );
}

#[test]
fn each_topology_answers_as_the_manual_says() {
    let word = |answer| if answer { "yes" } else { "no" };
    let manual = include_str!("../../docs/two-node.md").replace(" or more", "");
    for name in
        ["HighlyAvailable", "HighlyAvailableArbiter", "DualReplica", "SingleReplica", "External"]
    {
        let topology = TopologyMode::from(name);
        let (nodes, manager) = topology.control_plane_nodes().zip(topology.etcd_manager()).unwrap();
        let [fencing, machine_set] =
            [topology.needs_fencing(), topology.uses_control_plane_machine_set()].map(word);
        let row = format!("| `{name}` | {nodes} | {fencing} | `{manager:?}` | {machine_set} |");
        assert!(manual.contains(&row), "{row}");
    }
}
