//! Lists the fields of an object, so that each can be named by a number.

use serde_json::Value;

use crate::node::{Data, Node};

/// Names a field by its position in an [`Outline`]. A field comes before all that is inside it.
pub(super) type FieldId = usize;

/// The object itself.
pub(super) const ROOT: FieldId = 0;

/// Holds an entry of a mapping, or an item of a list.
pub(super) struct Field<'a> {
    pub(super) parent: FieldId,
    /// The entry's key. An item has none.
    pub(super) key: Option<&'a str>,
    pub(super) value: &'a Value,
    pub(super) children: Vec<FieldId>,
    /// The first field that is not inside this one.
    pub(super) end: FieldId,
}

/// Says where a field is in a text.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    /// The offset of the field's key, or of an item's value.
    pub(super) offset: usize,
    /// The key as it is written.
    pub(super) key: &'a str,
    pub(super) node: &'a Node,
    /// Whether the field is written elsewhere, as one that an alias or a merge key brings is.
    pub(super) is_copy: bool,
}

/// Holds all the fields of an object.
pub(super) struct Outline<'a> {
    pub(super) fields: Vec<Field<'a>>,
}

impl<'a> Outline<'a> {
    pub(super) fn new(object: &'a Value) -> Self {
        let mut outline = Self { fields: Vec::new() };
        outline.add(ROOT, None, object);
        outline
    }

    fn add(&mut self, parent: FieldId, key: Option<&'a str>, value: &'a Value) -> FieldId {
        let id = self.fields.len();
        self.fields.push(Field { parent, key, value, children: Vec::new(), end: id });
        self.fields[id].children = match value {
            Value::Array(items) => items.iter().map(|item| self.add(id, None, item)).collect(),
            Value::Object(entries) => {
                entries.iter().map(|(key, value)| self.add(id, Some(key), value)).collect()
            }
            _ => Vec::new(),
        };
        self.fields[id].end = self.fields.len();
        id
    }

    /// Returns whether `inner` is `outer`, or is inside it.
    pub(super) fn contains(&self, outer: FieldId, inner: FieldId) -> bool {
        (outer..self[outer].end).contains(&inner)
    }

    /// Returns the field and then each one around it, without the root.
    pub(super) fn ancestors(&self, id: FieldId) -> impl Iterator<Item = FieldId> {
        std::iter::successors(Some(id), |&id| Some(self[id].parent)).take_while(|&id| id != ROOT)
    }

    /// Returns the field's key, or for an item that of its list.
    pub(super) fn nearest_key(&self, id: FieldId) -> &'a str {
        self.ancestors(id).find_map(|id| self[id].key).unwrap_or_default()
    }

    /// Returns the place of each field in `text`, which was parsed as `root`. It returns `None` if
    /// `root` lacks a field.
    pub(super) fn places<'n>(&self, text: &'n str, root: &'n Node) -> Option<Vec<Place<'n>>> {
        let start = Place { offset: root.span.start as usize, key: "", node: root, is_copy: false };
        let mut places = vec![start; self.fields.len()];
        for (id, field) in self.fields.iter().enumerate() {
            let parent = places[id];
            for (index, &child) in field.children.iter().enumerate() {
                let (span, node) = match (self[child].key, &parent.node.data) {
                    (None, Data::List(items)) => items.get(index).map(|item| (item.span, item))?,
                    (key, _) => parent.node.entry(key?).map(|it| (it.key_span, &it.value))?,
                };
                let offset = span.start as usize;
                let key = text.get(offset..span.end as usize).unwrap_or_default();
                // An item of a `MachineList` may get its type from the list.
                let is_implied = self[child].key.is_some() && node.span.start == span.start;
                let is_copy = parent.is_copy || offset < parent.offset || is_implied;
                places[child] = Place { offset, key, node, is_copy };
            }
        }
        Some(places)
    }
}

impl<'a> std::ops::Index<FieldId> for Outline<'a> {
    type Output = Field<'a>;

    fn index(&self, id: FieldId) -> &Field<'a> {
        &self.fields[id]
    }
}
