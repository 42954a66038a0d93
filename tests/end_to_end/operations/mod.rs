//! The server as its operator sees it: start-up, limits, monitoring, backups, and behaviour under faults.

mod backup;
mod durability;
mod faults;
mod limits;
mod misbehaving_clients;
mod monitoring;
mod reserve;
mod shares;
mod startup;
mod tls;
