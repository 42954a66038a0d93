//! Checks today's code against what has been published: earlier releases, the JSON schema and the documentation.

mod docs;
mod formats;
mod releases;
mod schema;
