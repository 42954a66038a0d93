//! Statement parameters, in a form that both databases accept. Write a list of them with `params![…]`.

use rusqlite::types::ValueRef;
use uuid::Uuid;

pub(in crate::store) trait Param {
    fn value(&self) -> ValueRef<'_>;
}

pub(in crate::store) type Params<'a> = &'a [&'a dyn Param];

macro_rules! params {
    ($($param:expr),* $(,)?) => { &[$(&$param as &dyn $crate::store::sql::param::Param),*] as $crate::store::sql::param::Params<'_> };
}
pub(in crate::store) use params;

macro_rules! param {
    ($($kind:ty),*: |$it:ident| $value:expr) => {
        $(impl Param for $kind {
            fn value(&self) -> ValueRef<'_> {
                let $it = self;
                $value
            }
        })*
    };
}

param!(bool, u8, i32, u32: |number| ValueRef::Integer((*number).into()));
param!(i64: |number| ValueRef::Integer(*number));
// Only a page cursor that a client made up can overflow, and clamping it still points past the end.
param!(u64, usize: |number| ValueRef::Integer((*number).try_into().unwrap_or(i64::MAX)));
param!(f64: |number| ValueRef::Real(*number));
param!(str, String: |text| ValueRef::Text(text.as_bytes()));
param!([u8; 8], [u8; 32], Vec<u8>: |bytes| ValueRef::Blob(bytes));
param!(Uuid: |id| ValueRef::Blob(id.as_bytes()));

impl<T: Param> Param for Option<T> {
    fn value(&self) -> ValueRef<'_> {
        self.as_ref().map_or(ValueRef::Null, T::value)
    }
}

impl<T: Param + ?Sized> Param for &T {
    fn value(&self) -> ValueRef<'_> {
        T::value(self)
    }
}
