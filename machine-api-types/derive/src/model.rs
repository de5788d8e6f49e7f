//! A struct and its `#[wire]` attributes, as the derive sees them.

use syn::meta::ParseNestedMeta;
use syn::{
    Attribute, Data, DeriveInput, Error, Expr, ExprLit, GenericArgument, Ident, Lit, LitStr,
    PathArguments, Result, Type, Visibility,
};

/// The decoder notes the fields that it has seen in one `u64`.
const MAX_FIELDS: usize = u64::BITS as usize;

pub(crate) struct Record {
    pub(crate) ident: Ident,
    /// Each stands for another wire struct.
    pub(crate) parameters: Vec<Ident>,
    pub(crate) root: bool,
    pub(crate) lenient: bool,
    pub(crate) partial: bool,
    pub(crate) doc: String,
    pub(crate) schema: Option<Expr>,
    pub(crate) fields: Vec<Field>,
}

pub(crate) struct Field {
    pub(crate) ident: Ident,
    pub(crate) public: bool,
    pub(crate) wire_name: String,
    /// The field's type without its `Option`.
    pub(crate) value: Type,
    pub(crate) required: bool,
    pub(crate) ignored: bool,
    pub(crate) range: Option<Expr>,
    pub(crate) length: Option<Expr>,
    pub(crate) one_of: Option<Expr>,
    pub(crate) gate: Option<Ident>,
    pub(crate) doc: String,
    pub(crate) schema: Option<Expr>,
}

impl Record {
    pub(crate) fn parse(input: DeriveInput) -> Result<Self> {
        let Data::Struct(data) = input.data else {
            return Err(Error::new_spanned(input.ident, "only a struct can derive Wire"));
        };
        let fields = data
            .fields
            .into_iter()
            .filter(|field| field.ident.as_ref().is_none_or(|ident| ident != "rest"))
            .map(Field::parse)
            .collect::<Result<Vec<_>>>()?;
        if fields.len() > MAX_FIELDS {
            let message = format!("a wire struct has at most {MAX_FIELDS} fields");
            return Err(Error::new_spanned(input.ident, message));
        }
        let parameters = input.generics.type_params().map(|param| param.ident.clone()).collect();
        let mut record = Self {
            ident: input.ident,
            parameters,
            root: false,
            lenient: false,
            partial: false,
            doc: doc_of(&input.attrs),
            schema: None,
            fields,
        };
        for_each_option(&input.attrs, |name, option| {
            match name {
                "root" => record.root = true,
                "lenient" => record.lenient = true,
                "partial" => record.partial = true,
                "schema" => record.schema = Some(option.value()?.parse()?),
                _ => return Err(option.error("expected root, lenient, partial or schema")),
            }
            Ok(())
        })?;
        Ok(record)
    }
}

impl Field {
    fn parse(input: syn::Field) -> Result<Self> {
        let Some(ident) = input.ident else {
            return Err(Error::new_spanned(input.ty, "a wire field needs a name"));
        };
        let mut field = Self {
            wire_name: camel_case(&ident.to_string()),
            ident,
            public: matches!(input.vis, Visibility::Public(_)),
            value: argument_of("Option", &input.ty).unwrap_or(&input.ty).clone(),
            required: false,
            ignored: false,
            range: None,
            length: None,
            one_of: None,
            gate: None,
            doc: doc_of(&input.attrs),
            schema: None,
        };
        for_each_option(&input.attrs, |name, option| {
            match name {
                "name" => field.wire_name = option.value()?.parse::<LitStr>()?.value(),
                "required" => field.required = true,
                "ignored" => field.ignored = true,
                "range" => field.range = Some(option.value()?.parse()?),
                "length" => field.length = Some(option.value()?.parse()?),
                "one_of" => field.one_of = Some(option.value()?.parse()?),
                "schema" => field.schema = Some(option.value()?.parse()?),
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

fn for_each_option(
    attributes: &[Attribute],
    mut read: impl FnMut(&str, &ParseNestedMeta) -> Result<()>,
) -> Result<()> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("wire")).try_for_each(|wire| {
        wire.parse_nested_meta(|option| read(&option.path.require_ident()?.to_string(), &option))
    })
}

/// The doc comment on one line.
fn doc_of(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter(|attribute| attribute.path().is_ident("doc"));
    let text = |line: &Attribute| match &line.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value().trim().to_owned()),
        _ => None,
    };
    lines.filter_map(text).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The last type argument of `ty`, when `ty` is a `container<…>`.
pub(crate) fn argument_of<'a>(container: &str, ty: &'a Type) -> Option<&'a Type> {
    let Type::Path(path) = ty else { return None };
    let segment = path.path.segments.last().filter(|segment| segment.ident == container)?;
    let PathArguments::AngleBracketed(generics) = &segment.arguments else { return None };
    match generics.args.last()? {
        GenericArgument::Type(argument) => Some(argument),
        _ => None,
    }
}

/// `device_index` is `deviceIndex`, and `type_` is `type`.
fn camel_case(snake: &str) -> String {
    let mut words = snake.split('_');
    let mut camel = words.next().unwrap_or_default().to_owned();
    for word in words {
        let mut letters = word.chars();
        camel.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        camel.extend(letters);
    }
    camel
}
