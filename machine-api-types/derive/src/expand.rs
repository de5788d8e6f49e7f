//! Writes the code for a parsed struct.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};

use crate::model::{WireField, WireStruct, last_type_argument};

/// Returns everything that the derive adds for one struct.
pub(crate) fn all_impls(input: &WireStruct) -> TokenStream {
    let WireStruct { ident, type_parameters, fields, .. } = input;
    let generics = quote!(#(#type_parameters: wire::Struct),*);
    let self_type = quote!(#ident<#(#type_parameters),*>);
    let constants = struct_constants(input);
    let methods = record_methods(fields);
    let walk_steps = fields.iter().enumerate().map(|(index, field)| walk_step(index, field));
    let setters = fields.iter().filter(|field| field.is_public).map(setter);

    quote! {
        // The unnamed constant keeps the imports out of the struct's own module.
        const _: () = {
            use crate::wire;

            impl<#generics> wire::Struct for #self_type {
                #constants

                #[inline]
                fn walk_fields(&self, walk: &mut wire::FieldWalk<'_>) {
                    #(#walk_steps)*
                }
            }

            impl<#generics> wire::Record for #self_type {
                #methods
            }

            impl<#generics> serde::Serialize for #self_type {
                fn serialize<O: serde::Serializer>(&self, out: O) -> Result<O::Ok, O::Error> {
                    wire::write_struct(self, out)
                }
            }

            impl<'de, #generics> serde::Deserialize<'de> for #self_type {
                fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                    wire::deserialize(input)
                }
            }

            // `Eq` cannot be derived, since some of k8s-openapi's types lack it. It holds all the
            // same: every field is JSON, which has no NaN.
            impl<#(#type_parameters: Eq),*> Eq for #self_type {}

            wire::schema_and_validate!([#(#type_parameters),*] #ident);

            impl<#generics> #self_type {
                #(#setters)*
            }
        };
    }
}

/// Returns the constants of `wire::Struct`.
fn struct_constants(input: &WireStruct) -> TokenStream {
    let WireStruct { partial, doc, .. } = input;
    let rows = input.fields.iter().map(table_row);
    let dialect = if input.lenient { quote!(Lenient) } else { quote!(Strict) };
    let markers = marker_slice(input.markers.as_ref());
    let type_meta = if input.root {
        quote! {
            Some((
                <Self as k8s_openapi::Resource>::API_VERSION,
                <Self as k8s_openapi::Resource>::KIND,
            ))
        }
    } else {
        quote!(None)
    };

    quote! {
        const FIELDS: &'static [wire::Field] = &[#(#rows),*];
        const INFO: &'static wire::TypeInfo = &wire::TypeInfo {
            doc: #doc,
            markers: #markers,
            dialect: wire::Dialect::#dialect,
            partial: #partial,
            type_meta: #type_meta,
            ..wire::TypeInfo::EMPTY
        };
    }
}

/// Returns the code that shows one field to a `wire::FieldWalk`.
fn walk_step(index: usize, field: &WireField) -> TokenStream {
    let ident = &field.ident;
    let if_unset = if field.required { quote!(else { walk.missing(#index); }) } else { quote!() };
    if field.is_optional {
        quote! {
            if let Some(value) = &self.#ident {
                walk.set(#index, value, wire::Wire::view(value));
            } #if_unset
        }
    } else {
        quote! {
            if let Some(value) = wire::Slot::value(&self.#ident) {
                walk.set(#index, value, wire::View::Opaque);
            } #if_unset
        }
    }
}

/// Returns the methods of `wire::Record`, which reach each field by its index.
fn record_methods(fields: &[WireField]) -> TokenStream {
    let indexes: Vec<_> = (0..fields.len()).collect();
    let idents: Vec<_> = fields.iter().map(|field| &field.ident).collect();
    let wire_names = fields.iter().map(|field| &field.wire_name);
    let targets = fields.iter().map(|field| {
        if field.is_optional { quote!(wire::Wire::target) } else { quote!(wire::Target::Any) }
    });

    quote! {
        fn fields(&self) -> &'static [wire::Field] {
            <Self as wire::Struct>::FIELDS
        }

        fn type_info(&self) -> &'static wire::TypeInfo {
            <Self as wire::Struct>::INFO
        }

        fn field_value(&self, index: usize) -> Option<&dyn wire::AnyWire> {
            match index {
                #(#indexes => wire::Slot::value(&self.#idents),)*
                _ => None,
            }
        }

        fn field_named(&mut self, key: &str) -> Option<(usize, wire::Target<'_>)> {
            match key {
                #(#wire_names => Some((#indexes, #targets(&mut self.#idents))),)*
                _ => None,
            }
        }

        fn rest(&self) -> &wire::Rest {
            &self.rest
        }

        fn rest_mut(&mut self) -> &mut wire::Rest {
            &mut self.rest
        }
    }
}

/// Returns a field's row of the field table.
fn table_row(field: &WireField) -> TokenStream {
    let WireField { wire_name, value_type, required, ignored, doc, .. } = field;
    let markers = marker_slice(field.markers.as_ref());
    let range = option_expression(field.range.as_ref());
    let length = option_expression(field.length.as_ref());
    let one_of = option_expression(field.one_of.as_ref().map(|values| quote!(&#values)));
    let gate = option_expression(field.gate.as_ref().map(|gate| quote!(crate::FeatureGate::#gate)));
    quote! {
        wire::Field {
            name: #wire_name,
            shape: <#value_type as wire::Wire>::SHAPE,
            required: #required,
            ignored: #ignored,
            range: #range,
            length: #length,
            one_of: #one_of,
            gate: #gate,
            doc: #doc,
            markers: #markers,
            type_info: <#value_type as wire::Wire>::TYPE_INFO,
        }
    }
}

/// Returns the value of `schema = …` as a slice, with every marker's name in scope.
fn marker_slice(markers: Option<&syn::Expr>) -> TokenStream {
    let Some(markers) = markers else { return quote!(&[]) };
    quote!({
        #[allow(unused_imports)]
        use crate::{check::patterns::*, schema::named_markers::*, wire::SchemaMarker::*};
        &#markers
    })
}

/// Returns a field's `with_*` method. The setter of a list or a map takes any iterator.
fn setter(field: &WireField) -> TokenStream {
    let WireField { ident, value_type, .. } = field;
    let name = format_ident!("with_{}", ident.to_string().trim_end_matches('_'));
    let doc = format!("Sets [`{ident}`](Self#structfield.{ident}).");

    let argument_type;
    let converted;
    if let Some(item) = last_type_argument("Vec", value_type) {
        argument_type = quote!(impl IntoIterator<Item = impl Into<#item>>);
        converted = quote!(value.into_iter().map(Into::into).collect());
    } else if let Some(item) = last_type_argument("BTreeMap", value_type) {
        argument_type = quote!(impl IntoIterator<Item = (impl Into<String>, impl Into<#item>)>);
        converted =
            quote!(value.into_iter().map(|(key, item)| (key.into(), item.into())).collect());
    } else {
        argument_type = quote!(impl Into<#value_type>);
        converted = quote!(value.into());
    }

    let assigned = if field.is_optional { quote!(Some(#converted)) } else { converted };

    quote! {
        #[doc = #doc]
        #[must_use]
        pub fn #name(mut self, value: #argument_type) -> Self {
            self.#ident = #assigned;
            self
        }
    }
}

/// Returns the code `Some(value)` or `None`. `quote!` itself writes nothing for a `None`.
fn option_expression(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(Some(#value)),
        None => quote!(None),
    }
}
