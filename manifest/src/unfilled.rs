//! Finds the fields whose values are known only once a template is rendered.

use machine_api_types::internal::Cursor;
use machine_api_types::{FieldPath, PathStep};

use crate::document::Document;
use crate::node::{Data, Node};

/// The most memory for the paths of one object's unfilled fields.
const MAX_PATH_BYTES: usize = 256 << 10;

impl Document {
    /// Returns the fields whose key or value has a `{{ }}` or `{% %}`, as Helm and Jinja fill in.
    ///
    /// If there are thousands, it returns the one empty path, which stands for the whole object.
    pub fn templated_fields(&self) -> Vec<FieldPath> {
        fields_with(&self.root, has_action)
    }

    /// Returns the fields whose key or value has a `${NAME}`, a `$NAME` or kustomize's `$(NAME)`.
    ///
    /// If there are thousands, it returns the one empty path, which stands for the whole object.
    pub fn fields_with_variables(&self) -> Vec<FieldPath> {
        fields_with(&self.root, has_variable)
    }
}

pub(crate) fn has_action(text: &str) -> bool {
    text.contains("{{") || text.contains("{%")
}

fn has_variable(text: &str) -> bool {
    let begins_name = |c: char| c == '{' || c == '(' || c.is_ascii_alphabetic();
    text.split('$').skip(1).any(|after| after.starts_with(begins_name))
}

/// Returns the fields whose key or string is one for which `is_unfilled` returns true.
pub(crate) fn fields_with(root: &Node, is_unfilled: impl Fn(&str) -> bool) -> Vec<FieldPath> {
    let mut fields = Vec::new();
    let mut bytes = 0;
    root.walk(None, &Cursor::ROOT, &mut |node, entry, at| {
        let is_in_value = matches!(&node.data, Data::String(text) if is_unfilled(text));
        let is_in_key = entry.is_some_and(|entry| is_unfilled(&entry.key));
        if (is_in_value || is_in_key) && bytes <= MAX_PATH_BYTES {
            let path = at.to_path();
            bytes += path.steps().iter().map(size_of_step).sum::<usize>();
            fields.push(path);
        }
    });
    if bytes > MAX_PATH_BYTES {
        return vec![FieldPath::default()];
    }
    fields
}

fn size_of_step(step: &PathStep) -> usize {
    match step {
        PathStep::Field(name) | PathStep::Key(name) => size_of::<PathStep>() + name.len(),
        PathStep::Index(_) => size_of::<PathStep>(),
    }
}
