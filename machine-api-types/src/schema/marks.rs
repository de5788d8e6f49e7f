//! Writes a field's or a struct's marks into its schema.

use schemars::Schema;
use serde_json::{Value, json};

use super::{Reader, Writer, push, set};
use crate::wire::Mark;

impl Writer<'_> {
    pub(super) fn apply_marks(self, schema: &mut Schema, marks: &[Mark]) {
        for mark in marks {
            if self.is_for_this_reader(mark) {
                self.apply_mark(schema, mark);
            }
        }
    }

    fn is_for_this_reader(self, mark: &Mark) -> bool {
        match mark {
            Mark::Rule(..) | Mark::HasEach(..) | Mark::Nullable => self.reader == Reader::OurCrd,
            Mark::DefaultText(_) | Mark::DefaultJson(_) => self.reader != Reader::UsersCrd,
            Mark::KeyedBy(_) | Mark::Atomic | Mark::Format(_) => !self.is_for_editor(),
            Mark::With(gate, _) => self.gates.is_enabled(*gate),
            Mark::AlsoSpelt(_)
            | Mark::DefaultedByWebhook
            | Mark::Each(_)
            | Mark::Longest(_)
            | Mark::Matches(_)
            | Mark::NotEmpty
            | Mark::OneField
            | Mark::Set => true,
        }
    }

    fn apply_mark(self, schema: &mut Schema, mark: &Mark) {
        match *mark {
            Mark::Each(marks) => {
                if let Some(Ok(items)) = schema.get_mut("items").map(<&mut Schema>::try_from) {
                    self.apply_marks(items, marks);
                }
            }
            Mark::With(_, marks) => self.apply_marks(schema, marks),
            Mark::AlsoSpelt(_) | Mark::DefaultedByWebhook => {}
            Mark::DefaultText(text) => set(schema, "default", text),
            Mark::DefaultJson(value) => set(schema, "default", value()),
            Mark::Matches(pattern) => set(schema, "pattern", pattern.regex),
            Mark::Longest(length) => set(schema, "maxLength", length),
            Mark::NotEmpty => set(schema, "minProperties", 1),
            Mark::OneField => {
                set(schema, "minProperties", 1);
                set(schema, "maxProperties", 1);
            }
            Mark::Set if self.is_for_editor() => set(schema, "uniqueItems", true),
            Mark::Set => set(schema, "x-kubernetes-list-type", "set"),
            Mark::KeyedBy(key) => {
                set(schema, "x-kubernetes-list-type", "map");
                set(schema, "x-kubernetes-list-map-keys", [key]);
            }
            Mark::Atomic => set(schema, "x-kubernetes-map-type", "atomic"),
            Mark::Nullable => set(schema, "nullable", true),
            Mark::Format(format) => set(schema, "format", format),
            Mark::Rule(rule, message) => add_rule(schema, rule, message),
            Mark::HasEach(key, values) => {
                for value in values {
                    let rule = format!("self.exists(item, item.{key} == '{value}')");
                    add_rule(schema, &rule, &format!("must have an item whose {key} is {value}"));
                }
            }
        }
    }
}

fn add_rule(schema: &mut Schema, rule: &str, message: &str) {
    let rule: Value = json!({"rule": rule, "message": message});
    push(schema, "x-kubernetes-validations", rule);
}
