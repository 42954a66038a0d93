//! Translates statements and values from SQLite's dialect, in which the store is written, to PostgreSQL's.

use std::error::Error;

use postgres::types::{FromSql, IsNull, ToSql, Type, to_sql_checked};
use rusqlite::types::ValueRef;
use tokio_util::bytes::BytesMut;

/// Removes `INDEXED BY` hints, and turns `?` and `?n` into `$n`. Returns the new SQL and, for each `$n`, the index of
/// the caller's parameter that it stands for.
///
/// Placeholders are renumbered because PostgreSQL rejects a parameter that the statement does not use.
pub(super) fn translate(sql: &str) -> (String, Vec<usize>) {
    let mut parts = sql.split(" INDEXED BY ");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    plain.extend(parts.map(|part| part.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_')));

    let mut is_in_literal = false;
    let mut parts = plain.split(move |character| {
        is_in_literal ^= character == '\'';
        character == '?' && !is_in_literal
    });
    let (mut text, mut used) = (parts.next().unwrap_or_default().to_owned(), Vec::new());
    for part in parts {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
        let value = part[..part.len() - rest.len()].parse::<usize>().map_or(used.len(), |number| number - 1);
        if !used.contains(&value) {
            used.push(value);
        }
        text += &format!("${}{rest}", used.iter().take_while(|&&other| other != value).count() + 1);
    }
    (text, used)
}

/// A value of one of SQLite's five storage classes, which converts to and from the matching PostgreSQL type.
#[derive(Debug)]
pub(in crate::store) struct SqlValue<'a>(pub ValueRef<'a>);

type Converted<T> = Result<T, Box<dyn Error + Send + Sync>>;

impl ToSql for SqlValue<'_> {
    fn to_sql(&self, kind: &Type, out: &mut BytesMut) -> Converted<IsNull> {
        match self.0 {
            ValueRef::Null => Ok(IsNull::Yes),
            ValueRef::Integer(number) if *kind == Type::BOOL => (number != 0).to_sql(kind, out),
            ValueRef::Integer(number) if *kind == Type::INT4 => i32::try_from(number)?.to_sql(kind, out),
            ValueRef::Integer(number) => number.to_sql_checked(kind, out),
            ValueRef::Real(number) => number.to_sql_checked(kind, out),
            ValueRef::Text(bytes) if *kind == Type::TEXT => bytes.to_sql(kind, out),
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => bytes.to_sql_checked(kind, out),
        }
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    to_sql_checked!();
}

impl<'a> FromSql<'a> for SqlValue<'a> {
    fn from_sql(kind: &Type, raw: &'a [u8]) -> Converted<Self> {
        Ok(Self(match *kind {
            Type::BOOL => ValueRef::Integer(bool::from_sql(kind, raw)?.into()),
            Type::INT4 => ValueRef::Integer(i32::from_sql(kind, raw)?.into()),
            Type::INT8 => ValueRef::Integer(i64::from_sql(kind, raw)?),
            Type::FLOAT8 => ValueRef::Real(f64::from_sql(kind, raw)?),
            Type::TEXT => ValueRef::Text(raw),
            Type::BYTEA => ValueRef::Blob(raw),
            _ => return Err(format!("no column should be of type {kind}").into()),
        }))
    }

    fn from_sql_null(_: &Type) -> Converted<Self> {
        Ok(Self(ValueRef::Null))
    }

    fn accepts(_: &Type) -> bool {
        true
    }
}

#[cfg(test)]
#[test]
fn values_are_numbered_in_the_order_of_their_first_use() {
    assert_eq!(translate("a = ? AND b = ?"), ("a = $1 AND b = $2".into(), vec![0, 1]));
    assert_eq!(translate("a = 'it''s ?' AND b = ?"), ("a = 'it''s ?' AND b = $1".into(), vec![0]));
    assert_eq!(translate("t INDEXED BY t_by_x WHERE ?11 < ?2 + ?11"), ("t WHERE $1 < $2 + $1".into(), vec![10, 1]));
}
