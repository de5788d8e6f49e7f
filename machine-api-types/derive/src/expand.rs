//! The code that the derive writes.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use crate::model::{Field, Record, argument_of};

pub(crate) fn record(record: &Record) -> TokenStream {
    let Record { ident, parameters, partial, doc, .. } = record;
    let marks = marks(record.schema.as_ref());
    let bounded = quote!(#(#parameters: wire::Struct),*);
    let ty = quote!(#ident<#(#parameters),*>);
    let dialect = if record.lenient { quote!(Lenient) } else { quote!(Strict) };
    let type_meta = optional(record.root.then(|| {
        quote! {(
            <Self as k8s_openapi::Resource>::API_VERSION,
            <Self as k8s_openapi::Resource>::KIND,
        )}
    }));
    let indexes: Vec<_> = (0..record.fields.len()).collect();
    let idents: Vec<_> = record.fields.iter().map(|field| &field.ident).collect();
    let names = record.fields.iter().map(|field| &field.wire_name);
    let rows = record.fields.iter().map(table_row);
    let setters = record.fields.iter().filter(|field| field.public).map(setter);

    quote! { const _: () = {
        use crate::wire::{self, Slot as _};

        impl<#bounded> wire::Struct for #ty {
            const FIELDS: &'static [wire::Field] = &[#(#rows),*];
            const DIALECT: wire::Dialect = wire::Dialect::#dialect;
            const PARTIAL: bool = #partial;
            const DOC: &'static str = #doc;
            const MARKS: &'static [wire::Mark] = #marks;
            const TYPE_META: Option<(&'static str, &'static str)> = #type_meta;

            #[inline]
            fn index_of(key: &str) -> Option<usize> {
                match key { #(#names => Some(#indexes),)* _ => None }
            }

            fn encode_field(&self, index: usize) -> Option<serde_json::Value> {
                match index { #(#indexes => self.#idents.value().map(wire::to_json),)* _ => None }
            }

            fn inspect_fields(&self, at: &crate::Cursor<'_>, inspector: &mut impl wire::Inspector) {
                #(
                    let field = &Self::FIELDS[#indexes];
                    inspector.field(field, Self::DIALECT, self.#idents.value(), &at.field(field.name));
                )*
            }

            fn read_field<'de, D: serde::Deserializer<'de>>(
                &mut self,
                index: usize,
                input: D,
            ) -> Result<wire::Inexact, D::Error> {
                match index {
                    #(#indexes => self.#idents.read(input, Self::DIALECT),)*
                    _ => Ok(None),
                }
            }

            fn write_fields<M: serde::ser::SerializeMap>(&self, out: &mut M) -> Result<(), M::Error> {
                #(wire::write_field(self, #indexes, self.#idents.value(), out)?;)*
                Ok(())
            }

            fn kept(&self) -> &wire::Rest { &self.rest }

            fn kept_mut(&mut self) -> &mut wire::Rest { &mut self.rest }
        }

        impl<#bounded> serde::Serialize for #ty {
            fn serialize<O: serde::Serializer>(&self, out: O) -> Result<O::Ok, O::Error> {
                wire::write_struct(self, out)
            }
        }

        impl<'de, #bounded> serde::Deserialize<'de> for #ty {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                wire::deserialize(input)
            }
        }

        // Every field holds JSON, which has no NaN, though some of k8s-openapi's types lack `Eq`.
        impl<#(#parameters: Eq),*> Eq for #ty {}

        wire::schema_and_validate!([#(#parameters),*] #ident);

        impl<#bounded> #ty { #(#setters)* }
    }; }
}

fn table_row(field: &Field) -> TokenStream {
    let Field { wire_name, value, required, ignored, doc, .. } = field;
    let marks = marks(field.schema.as_ref());
    let range = optional(field.range.as_ref());
    let length = optional(field.length.as_ref());
    let one_of = optional(field.one_of.as_ref().map(|values| quote!(&#values)));
    let gate = optional(field.gate.as_ref().map(|gate| quote!(crate::FeatureGate::#gate)));
    quote! {
        wire::Field {
            name: #wire_name,
            shape: <#value as wire::Wire>::SHAPE,
            required: #required,
            ignored: #ignored,
            range: #range,
            length: #length,
            one_of: #one_of,
            gate: #gate,
            doc: #doc,
            marks: #marks,
            about: <#value as wire::Wire>::TYPE_INFO,
        }
    }
}

fn marks(list: Option<&syn::Expr>) -> TokenStream {
    list.map_or_else(
        || quote!(&[]),
        |list| {
            quote!({
                #[allow(unused_imports)]
                use wire::{Mark::*, marks::*};
                &#list
            })
        },
    )
}

fn setter(field: &Field) -> TokenStream {
    let Field { ident, value, .. } = field;
    let setter = format_ident!("with_{}", ident.to_string().trim_end_matches('_'));
    let doc = format!("Sets [`{ident}`](Self#structfield.{ident}).");
    let (argument, converted) = if let Some(item) = argument_of("Vec", value) {
        (
            quote!(impl IntoIterator<Item = impl Into<#item>>),
            quote!(value.into_iter().map(Into::into).collect()),
        )
    } else if let Some(item) = argument_of("BTreeMap", value) {
        (
            quote!(impl IntoIterator<Item = (impl Into<String>, impl Into<#item>)>),
            quote!(value.into_iter().map(|(key, item)| (key.into(), item.into())).collect()),
        )
    } else {
        (quote!(impl Into<#value>), quote!(value.into()))
    };
    quote! {
        #[doc = #doc]
        #[must_use]
        pub fn #setter(mut self, value: #argument) -> Self {
            self.#ident.set(Some(#converted));
            self
        }
    }
}

fn optional(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(|| quote!(None), |value| quote!(Some(#value)))
}
