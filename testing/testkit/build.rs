//! Lists the wire types in `public-api.txt`, so that a test of all of them cannot miss one.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

const LISTING: &str = "../../machine-api/public-api.txt";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={LISTING}");
    let mut calls = String::new();
    let mut current = None;
    let listing = fs::read_to_string(LISTING)?;
    for line in listing.lines() {
        if !line.starts_with(' ') {
            current = type_without_parameters(line);
        } else if let Some(path) = current
            && line.starts_with("    implements ")
            && line.contains("Deserialize<'de>")
            // Only k8s-openapi's own types, which we re-export, have this trait.
            && !line.contains("DeepMerge")
        {
            calls += &format!("$function::<machine_api_types::{path}>(),\n");
        }
    }
    let definition = format!(
        "/// Makes an array of what a generic function returns for each public type of the wire.
        #[macro_export]
        macro_rules! for_each_wire_type {{ ($function:ident) => {{ [{calls}] }}; }}"
    );
    fs::write(Path::new(&env::var("OUT_DIR")?).join("wire_types.rs"), definition)?;
    Ok(())
}

/// Returns the path within `types` of the item on this line. A generic type is left out, since
/// each of its uses is a field of another type.
fn type_without_parameters(line: &str) -> Option<&str> {
    let (path, declaration) = line.strip_prefix("machine_api::types::")?.split_once(": ")?;
    if declaration.contains('<') { None } else { Some(path) }
}
