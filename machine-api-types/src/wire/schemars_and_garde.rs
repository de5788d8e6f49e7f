//! Implements the traits of schemars and garde for a wire type, so that a user can put it in a
//! struct that derives them.

/// Implements `JsonSchema` and `garde::Validate` from a type's field table.
///
/// Call it as `schema_and_validate!(Name)`. For a generic type, whose parameters stand for wire
/// structs, list those first: `schema_and_validate!([Spec] Name)`.
///
/// The methods have `#[inline]` so that only a program which calls them compiles them.
macro_rules! schema_and_validate {
    ([$($parameter:ident),*] $name:ident) => {
        /// Gives the schema for a CRD of your own. It has the docs, bounds, patterns and enums,
        /// and keeps the unknown fields of a provider spec. It has no defaults and no CEL rules.
        impl<$($parameter: $crate::wire::Struct),*> schemars::JsonSchema
            for $name<$($parameter),*>
        {
            #[inline]
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            #[inline]
            fn schema_id() -> std::borrow::Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            // A CRD cannot hold a `$ref`.
            #[inline]
            fn inline_schema() -> bool {
                true
            }

            #[inline]
            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                use $crate::wire::Wire;
                $crate::schema::schema_for_users_crd(&Self::SHAPE, Self::TYPE_INFO)
            }
        }

        /// Reports what is declared on each field: required, type, bounds, pattern and enum values.
        /// For the rules across fields too, wrap the value in `validation::AllRules`.
        impl<$($parameter: $crate::wire::Struct),*> garde::Validate for $name<$($parameter),*> {
            type Context = ();

            #[inline]
            fn validate_into(
                &self,
                (): &(),
                parent: &mut dyn FnMut() -> garde::Path,
                report: &mut garde::Report,
            ) {
                $crate::check::validate_fields(self, parent, report);
            }
        }
    };
    ($name:ident) => {
        $crate::wire::schema_and_validate!([] $name);
    };
}
pub(crate) use schema_and_validate;
