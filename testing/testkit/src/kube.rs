//! Runs kubectl against `testing/labs/kube-lab`, and other programs beside that lab.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::fixtures::patched;

/// The files in the corpus with upstream's CRDs of Cluster API's own kinds and its AWS kinds.
pub const CLUSTER_API_CRDS: [&str; 4] = [
    "crds/capa/awsmachines.yaml",
    "crds/capa/awsmachinetemplates.yaml",
    "platforms/crds/cluster-api/machines.yaml",
    "platforms/crds/cluster-api/machinesets.yaml",
];

/// How long any wait may take.
const TIMEOUT: Duration = Duration::from_secs(150);

/// Returns the path of the lab's kubeconfig.
///
/// It panics on any other, so that no test reaches a real cluster.
pub fn kubeconfig() -> String {
    let path = crate::lab("KUBECONFIG");
    let is_lab = std::path::Path::new(&path).with_file_name(".kube-lab").exists();
    assert!(is_lab, "KUBECONFIG is not that of testing/labs/kube-lab");
    path
}

/// Holds the result of one run of kubectl.
#[derive(Debug)]
pub struct Ran {
    /// Whether its exit status was 0.
    pub is_ok: bool,
    /// Its standard output.
    pub out: String,
    /// Its standard error.
    pub err: String,
}

/// Runs kubectl with `arguments`, which are split at spaces, and `input` on its standard input.
pub fn kubectl(arguments: &str, input: &str) -> Ran {
    let mut command = Command::new("kubectl");
    // Else kubectl would go on taking a short name for a CRD that an earlier test has removed.
    command.arg(format!("--cache-dir={}.cache-{}", kubeconfig(), std::process::id()));
    command.arg("--kubeconfig").arg(kubeconfig()).args(arguments.split(' '));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { is_ok: output.status.success(), out, err }
}

/// Runs kubectl, and returns its output. It panics if kubectl fails.
pub fn must(arguments: &str, input: &str) -> String {
    let ran = kubectl(arguments, input);
    assert!(ran.is_ok, "kubectl {arguments}: {}", ran.err);
    ran.out
}

/// Applies CRDs, and waits until they are served.
pub fn install(crds: &str) {
    must("apply --server-side --force-conflicts -f -", crds);
    eventually("the CRDs", || kubectl("wait --for=condition=Established -f -", crds).is_ok);
}

/// Holds the name of a namespace that no other test uses.
pub struct Namespace(pub String);

impl Namespace {
    /// Creates a namespace with a new name.
    pub fn create() -> Self {
        let name = format!("test-{:x}", std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos());
        must(&format!("create namespace {name}"), "");
        Self(name)
    }

    /// Runs `kubectl apply` on `objects`, after moving them into this namespace.
    pub fn try_apply(&self, objects: &[Value]) -> Ran {
        let mut input = String::new();
        for object in objects {
            let moved = patched(object.clone(), json!({"metadata": {"namespace": self.0}}));
            input += &format!("{moved}\n");
        }
        kubectl("apply -f -", &input)
    }

    /// Applies `objects` in this namespace. It panics if kubectl fails.
    pub fn apply(&self, objects: &[Value]) {
        let ran = self.try_apply(objects);
        assert!(ran.is_ok, "{}", ran.err);
    }

    /// Runs kubectl in this namespace, and returns its output. It panics if kubectl fails.
    pub fn must(&self, arguments: &str) -> String {
        must(&format!("-n {} {arguments}", self.0), "")
    }

    /// Runs `kubectl get` in this namespace, and returns its output as JSON.
    pub fn get(&self, what: &str) -> Value {
        serde_json::from_str(&self.must(&format!("get {what} -o json"))).unwrap()
    }

    /// Waits until an object has `expected` at `pointer`, and returns the object.
    pub fn until(&self, what: &str, pointer: &str, expected: impl Into<Value>) -> Value {
        let expected = expected.into();
        let start = Instant::now();
        loop {
            let object = self.get(what);
            if object.pointer(pointer) == Some(&expected) {
                return object;
            }
            assert!(start.elapsed() < TIMEOUT, "{pointer} never became {expected}: {object:#}");
            std::thread::sleep(Duration::from_millis(300));
        }
    }
}

/// Waits until `is_done` returns true. `what` names the event, for the panic on a timeout.
pub fn eventually(what: &str, mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < TIMEOUT, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// Returns a Secret with `data` as its `stringData`.
pub fn secret(name: &str, data: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "stringData": data})
}

/// Returns the Secrets that [`fixtures::machine`](crate::fixtures::machine) names.
pub fn aws_secrets(user_data: &str) -> [Value; 2] {
    let keys = json!({"aws_access_key_id": "testing", "aws_secret_access_key": "testing"});
    [
        secret("aws-cloud-credentials", keys),
        secret("worker-user-data", json!({"userData": user_data})),
    ]
}

/// Holds a running program, and collects its standard error. Dropping it kills the program.
pub struct Program {
    child: Child,
    log: Arc<Mutex<String>>,
}

impl Program {
    /// Starts the program.
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let stderr = BufReader::new(child.stderr.take().unwrap());
        let log = Arc::<Mutex<String>>::default();
        let thread_log = log.clone();
        std::thread::spawn(move || {
            for line in stderr.lines().map_while(Result::ok) {
                thread_log.lock().unwrap().push_str(&format!("{line}\n"));
            }
        });
        Self { child, log }
    }

    /// Returns its standard error so far.
    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    /// Waits for `text` in its standard error, and returns the rest of its line.
    pub fn wait_for(&self, text: &str) -> String {
        eventually(text, || self.log().contains(text));
        let log = self.log();
        let (_, after_text) = log.split_once(text).unwrap();
        after_text.lines().next().unwrap_or_default().to_owned()
    }

    /// Sends it SIGTERM.
    pub fn terminate(&self) {
        assert!(Command::new("kill").arg(self.child.id().to_string()).status().unwrap().success());
    }

    /// Waits for it to exit, and returns whether its status was 0.
    pub fn ends_well(&mut self) -> bool {
        eventually("the program's end", || self.child.try_wait().unwrap().is_some());
        self.child.wait().unwrap().success()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
        if std::thread::panicking() {
            eprintln!("{}", self.log());
        }
    }
}
