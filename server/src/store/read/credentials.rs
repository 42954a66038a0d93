//! Queries for a player's password and devices.

use oxo_protocol::{Name, PlayerId};

use super::TokenHash;
use crate::store::error::StoreResult;
use crate::store::sql::param::params;
use crate::store::sql::{Reader, Row};

/// The public id of a device, which is the start of its token's hash.
pub(crate) type DeviceId = [u8; 8];

/// A row of the table `passwords`. A player who has no row has the default.
#[derive(Default)]
pub(crate) struct PasswordRecord {
    /// A PHC string, which names the algorithm, its cost and the salt.
    pub hash: Option<String>,
    pub recovery_code: Option<TokenHash>,
}

pub(crate) struct DeviceRecord {
    pub id: DeviceId,
    pub name: Option<Name>,
    pub seen_ms: Option<i64>,
}

const DEVICES: &str = "SELECT substr(hash, 1, 8), device, seen_ms FROM tokens WHERE expires_ms IS NULL";

impl Reader<'_> {
    pub(crate) fn password(self, player: PlayerId) -> StoreResult<PasswordRecord> {
        let read = |row: &Row<'_>| Ok(PasswordRecord { hash: row.get(0)?, recovery_code: row.get(1)? });
        let sql = "SELECT hash, recovery_code FROM passwords WHERE player = ?";
        Ok(self.one(sql, params![player.0], read)?.unwrap_or_default())
    }

    /// Up to `limit` of the player's devices, the most recently seen first.
    pub(crate) fn devices(self, player: PlayerId, limit: u32) -> StoreResult<Vec<DeviceRecord>> {
        let sql = format!("{DEVICES} AND player = ? ORDER BY seen_ms DESC NULLS LAST, hash LIMIT ?");
        self.all(&sql, params![player.0, limit], device)
    }

    pub(crate) fn device_with_token(self, token: &TokenHash) -> StoreResult<Option<DeviceRecord>> {
        self.one(&format!("{DEVICES} AND hash = ?"), params![token], device)
    }
}

fn device(row: &Row<'_>) -> StoreResult<DeviceRecord> {
    let name = row.get::<Option<String>>(1)?.as_deref().map(Name::fitted);
    Ok(DeviceRecord { id: row.get(0)?, name, seen_ms: row.get(2)? })
}
