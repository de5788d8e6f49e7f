//! Compares `GoDuration` with Go's own parser, which an API server calls for CEL's `duration()`.

use machine_api_kube::Kind;
use machine_api_types::FeatureSet;
use machine_api_types::scalar::GoDuration;
use serde_json::json;

use crate::{TestCrd, crd_json};

const NUMBERS: [&str; 16] = [
    "",
    ".",
    "0",
    "-0",
    "-1",
    "+7.",
    "+-1",
    ".25",
    "1.2.3",
    "1e3",
    "0.3333333333333333333333",
    "1.000000000999",
    "0000000000000000000000005",
    "2562047.7880152155",
    "9223372036854775807",
    "9223372036854775808",
];
const ENDINGS: [&str; 12] =
    ["", "ns", "\u{b5}s", "\u{3bc}s", "ms", "s", "h", "d", " m", "m0", "m-1s", "h1.5m2us"];

#[tokio::test]
#[ignore = "needs testing/labs/kube-lab"]
async fn a_duration_is_read_to_the_nanosecond_as_go_reads_it() {
    // An empty `nanos` asks only whether Go reads a duration of zero or more.
    let rule = "self.nanos == '' ? duration(self.text) >= duration('0s') \
                : duration(self.text) == duration(self.nanos)";
    let text = json!({"type": "string", "maxLength": 64});
    let mut crd = crd_json(Kind::CLUSTER_AUTOSCALER, FeatureSet::Default);
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"] = json!({
        "type": "object",
        "properties": {"text": text, "nanos": text},
        "x-kubernetes-validations": [{"rule": rule}],
    });
    let copy = TestCrd::install(crd, "v1").await;

    for number in NUMBERS {
        for ending in ENDINGS {
            let text = format!("{number}{ending}");
            let ours = GoDuration::from(text.as_str()).to_duration();
            let nanos = ours.map(|ours| format!("{}ns", ours.as_nanos())).unwrap_or_default();
            let object = json!({"metadata": {"name": "a"}, "spec": {"text": text, "nanos": nanos}});
            let verdict = copy.create(&object, true).await;
            assert_eq!(verdict.is_ok(), ours.is_some(), "{text:?} is {ours:?}: {verdict:?}");
        }
    }
}
