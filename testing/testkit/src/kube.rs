//! kubectl on `testing/labs/kube-lab`, and programs that run beside it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// The lab's kubeconfig. Any other is refused, so that no test reaches a real cluster.
pub fn kubeconfig() -> String {
    let path = crate::lab("KUBECONFIG");
    let is_lab = std::path::Path::new(&path).with_file_name(".kube-lab").exists();
    assert!(is_lab, "KUBECONFIG is not that of testing/labs/kube-lab");
    path
}

/// How kubectl ended.
#[derive(Debug)]
pub struct Ran {
    /// Whether its status was 0.
    pub is_ok: bool,
    /// Its standard output.
    pub out: String,
    /// Its standard error.
    pub err: String,
}

/// Runs kubectl with these words, and `input` on its standard input.
pub fn kubectl(words: &str, input: &str) -> Ran {
    let mut command = Command::new("kubectl");
    // Else kubectl would go on taking a short name for a CRD that an earlier test has removed.
    command.arg(format!("--cache-dir={}.cache-{}", kubeconfig(), std::process::id()));
    command.arg("--kubeconfig").arg(kubeconfig()).args(words.split(' '));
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

/// The output of a kubectl that must succeed.
pub fn must(words: &str, input: &str) -> String {
    let ran = kubectl(words, input);
    assert!(ran.is_ok, "kubectl {words}: {}", ran.err);
    ran.out
}

/// Applies CRDs, and waits until they are served.
pub fn install(crds: &str) {
    must("apply --server-side --force-conflicts -f -", crds);
    eventually("the CRDs", || kubectl("wait --for=condition=Established -f -", crds).is_ok);
}

/// A namespace that no other test uses.
pub struct Namespace(pub String);

impl Namespace {
    /// Makes one.
    pub fn create() -> Self {
        let name = format!("test-{:x}", std::time::UNIX_EPOCH.elapsed().unwrap().as_nanos());
        must(&format!("create namespace {name}"), "");
        Self(name)
    }

    /// `kubectl apply` of objects, which are moved into this namespace.
    pub fn try_apply(&self, objects: &[Value]) -> Ran {
        let moved = |object: &Value| {
            crate::fixtures::patched(object.clone(), json!({"metadata": {"namespace": self.0}}))
        };
        kubectl(
            "apply -f -",
            &objects.iter().map(|object| format!("{}\n", moved(object))).collect::<String>(),
        )
    }

    /// The same, where it must succeed.
    pub fn apply(&self, objects: &[Value]) {
        let ran = self.try_apply(objects);
        assert!(ran.is_ok, "{}", ran.err);
    }

    /// The output of a kubectl in this namespace that must succeed.
    pub fn must(&self, words: &str) -> String {
        must(&format!("-n {} {words}", self.0), "")
    }

    /// `kubectl get`, as JSON.
    pub fn get(&self, what: &str) -> Value {
        serde_json::from_str(&self.must(&format!("get {what} -o json"))).unwrap()
    }

    /// The object, once it has `expected` at `pointer`.
    pub fn until(&self, what: &str, pointer: &str, expected: impl Into<Value>) -> Value {
        let (expected, start) = (expected.into(), Instant::now());
        loop {
            let object = self.get(what);
            if object.pointer(pointer) == Some(&expected) {
                return object;
            }
            assert!(start.elapsed() < PATIENCE, "{pointer} never became {expected}: {object:#}");
            std::thread::sleep(Duration::from_millis(300));
        }
    }
}

const PATIENCE: Duration = Duration::from_secs(150);

/// Waits until `is_done`.
pub fn eventually(what: &str, mut is_done: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_done() {
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

/// A Secret with this text.
pub fn secret(name: &str, data: Value) -> Value {
    json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name}, "stringData": data})
}

/// The Secrets that [`fixtures::machine`](crate::fixtures::machine) names.
pub fn aws_secrets(user_data: &str) -> [Value; 2] {
    let keys = json!({"aws_access_key_id": "testing", "aws_secret_access_key": "testing"});
    [
        secret("aws-cloud-credentials", keys),
        secret("worker-user-data", json!({"userData": user_data})),
    ]
}

/// A program whose standard error is kept. Dropping it kills it.
pub struct Program {
    child: Child,
    log: Arc<Mutex<String>>,
}

impl Program {
    /// Starts it.
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let (lines, log) =
            (BufReader::new(child.stderr.take().unwrap()).lines(), Arc::<Mutex<String>>::default());
        let kept = log.clone();
        std::thread::spawn(move || {
            lines.map_while(Result::ok).for_each(|line| *kept.lock().unwrap() += &(line + "\n"))
        });
        Self { child, log }
    }

    /// Its standard error so far.
    pub fn log(&self) -> String {
        self.log.lock().unwrap().clone()
    }

    /// Waits for `text` in that, and returns the rest of its line.
    pub fn wait_for(&self, text: &str) -> String {
        eventually(text, || self.log().contains(text));
        self.log().split_once(text).unwrap().1.lines().next().unwrap_or_default().to_owned()
    }

    /// Sends it SIGTERM.
    pub fn terminate(&self) {
        assert!(Command::new("kill").arg(self.child.id().to_string()).status().unwrap().success());
    }

    /// Waits for its end, and says whether its status was 0.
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
