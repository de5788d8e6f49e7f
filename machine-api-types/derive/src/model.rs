//! Parses a struct and its `#[wire(…)]` attributes. The derive's own doc says what those mean.

use syn::meta::ParseNestedMeta;
use syn::{
    Attribute, Data, DeriveInput, Error, Expr, ExprLit, GenericArgument, Ident, Lit, LitStr, Meta,
    PathArguments, Result, Type, Visibility,
};

/// A struct that derives `Wire`.
pub(crate) struct WireStruct {
    pub(crate) ident: Ident,
    /// The type parameters, each of which stands for another wire struct.
    pub(crate) type_parameters: Vec<Ident>,
    pub(crate) root: bool,
    pub(crate) lenient: bool,
    pub(crate) partial: bool,
    pub(crate) doc: String,
    /// The value of `schema = …`.
    pub(crate) markers: Option<Expr>,
    pub(crate) fields: Vec<WireField>,
}

/// One field of such a struct, other than `rest`.
pub(crate) struct WireField {
    pub(crate) ident: Ident,
    /// Whether the field is `pub`, and so gets a setter.
    pub(crate) is_public: bool,
    pub(crate) wire_name: String,
    /// Whether the field's type is an `Option`, as all are but a root kind's `metadata`.
    pub(crate) is_optional: bool,
    /// The field's type without its `Option`.
    pub(crate) value_type: Type,
    pub(crate) required: bool,
    pub(crate) ignored: bool,
    pub(crate) range: Option<Expr>,
    pub(crate) length: Option<Expr>,
    pub(crate) one_of: Option<Expr>,
    pub(crate) gate: Option<Ident>,
    pub(crate) doc: String,
    /// The value of `schema = …`.
    pub(crate) markers: Option<Expr>,
}

impl WireStruct {
    pub(crate) fn parse(input: DeriveInput) -> Result<Self> {
        let Data::Struct(data) = input.data else {
            return Err(Error::new_spanned(input.ident, "only a struct can derive Wire"));
        };
        let mut fields = Vec::new();
        for field in data.fields {
            let is_rest = field.ident.as_ref().is_some_and(|ident| ident == "rest");
            if !is_rest {
                fields.push(WireField::parse(field)?);
            }
        }
        let type_parameters =
            input.generics.type_params().map(|param| param.ident.clone()).collect();
        let mut parsed = Self {
            ident: input.ident,
            type_parameters,
            root: false,
            lenient: false,
            partial: false,
            doc: doc_comment(&input.attrs),
            markers: None,
            fields,
        };
        for_each_option(&input.attrs, |name, option| {
            match name {
                "root" => parsed.root = true,
                "lenient" => parsed.lenient = true,
                "partial" => parsed.partial = true,
                "schema" => parsed.markers = Some(option.value()?.parse()?),
                _ => return Err(option.error("expected root, lenient, partial or schema")),
            }
            Ok(())
        })?;
        Ok(parsed)
    }
}

impl WireField {
    fn parse(input: syn::Field) -> Result<Self> {
        let Some(ident) = input.ident else {
            return Err(Error::new_spanned(input.ty, "a wire field needs a name"));
        };
        let mut field = Self {
            wire_name: camel_case(&ident.to_string()),
            ident,
            is_public: matches!(input.vis, Visibility::Public(_)),
            is_optional: last_type_argument("Option", &input.ty).is_some(),
            value_type: last_type_argument("Option", &input.ty).unwrap_or(&input.ty).clone(),
            required: false,
            ignored: false,
            range: None,
            length: None,
            one_of: None,
            gate: None,
            doc: doc_comment(&input.attrs),
            markers: None,
        };
        for_each_option(&input.attrs, |name, option| {
            match name {
                "name" => field.wire_name = option.value()?.parse::<LitStr>()?.value(),
                "required" => field.required = true,
                "ignored" => field.ignored = true,
                "range" => field.range = Some(option.value()?.parse()?),
                "length" => field.length = Some(option.value()?.parse()?),
                "one_of" => field.one_of = Some(option.value()?.parse()?),
                "schema" => field.markers = Some(option.value()?.parse()?),
                "gate" => field.gate = Some(option.value()?.parse()?),
                _ => {
                    return Err(option.error(
                        "expected name, required, ignored, range, length, one_of, gate or schema",
                    ));
                }
            }
            Ok(())
        })?;
        Ok(field)
    }
}

/// Calls `read` with the name of each option in every `#[wire(…)]` among `attributes`.
fn for_each_option(
    attributes: &[Attribute],
    mut read: impl FnMut(&str, &ParseNestedMeta) -> Result<()>,
) -> Result<()> {
    for attribute in attributes {
        if attribute.path().is_ident("wire") {
            attribute.parse_nested_meta(|option| {
                let name = option.path.require_ident()?.to_string();
                read(&name, &option)
            })?;
        }
    }
    Ok(())
}

/// Returns the doc comment among `attributes`, joined into one line.
///
/// It skips `#[doc = include_str!(…)]`, so an example in such a file stays out of the schemas.
fn doc_comment(attributes: &[Attribute]) -> String {
    let mut lines = Vec::new();
    for attribute in attributes {
        if let Meta::NameValue(pair) = &attribute.meta
            && pair.path.is_ident("doc")
            && let Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) = &pair.value
        {
            let line = line.value().trim().to_owned();
            // The text becomes a description in a schema, where Rust examples have no place.
            if line == "# Examples" {
                break;
            }
            lines.push(line);
        }
    }
    lines.retain(|line| !line.is_empty());
    lines.join(" ")
}

/// Returns the last type argument of `ty`, if `ty` is a `container<…>`.
///
/// For the container `BTreeMap` and the type `BTreeMap<String, Value>`, that is `Value`.
pub(crate) fn last_type_argument<'a>(container: &str, ty: &'a Type) -> Option<&'a Type> {
    let Type::Path(path) = ty else { return None };
    let segment = path.path.segments.last()?;
    if segment.ident != container {
        return None;
    }
    let PathArguments::AngleBracketed(generics) = &segment.arguments else { return None };
    match generics.args.last()? {
        GenericArgument::Type(argument) => Some(argument),
        _ => None,
    }
}

/// Returns a field's name in camel case: `device_index` is `deviceIndex`, and `type_` is `type`.
fn camel_case(snake_case: &str) -> String {
    let mut camel_case = String::new();
    let mut starts_word = false;
    for letter in snake_case.chars() {
        if letter == '_' {
            starts_word = true;
        } else if starts_word {
            camel_case.push(letter.to_ascii_uppercase());
            starts_word = false;
        } else {
            camel_case.push(letter);
        }
    }
    camel_case
}
