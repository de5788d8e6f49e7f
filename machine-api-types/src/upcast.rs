//! Lets another crate call a trait of its own on whatever an `Object` or a provider spec holds.
//!
//! Those enums are non-exhaustive, so a `match` in another crate needs a `_` arm, and would
//! silently miss a new kind. That crate instead declares a trait, names it in `upcast_to!`, and
//! calls `object_as_dyn` or `spec_as_dyn`. That compiles only if each variant's type has the trait.

/// Turns a reference to a `T` into a trait object. It is implemented for the `dyn` type.
pub trait Upcast<T> {
    /// Returns `value` as the trait object.
    fn upcast(value: &T) -> &Self;
    /// Returns `value` as the trait object, for editing.
    fn upcast_mut(value: &mut T) -> &mut Self;
}

/// Implements [`Upcast`] for `dyn $trait`, from every type that has the trait.
#[doc(hidden)]
#[macro_export]
macro_rules! upcast_to {
    ($trait:ident) => {
        impl<T: $trait + 'static> $crate::internal::Upcast<T> for dyn $trait {
            fn upcast(value: &T) -> &Self {
                value
            }

            fn upcast_mut(value: &mut T) -> &mut Self {
                value
            }
        }
    };
}
