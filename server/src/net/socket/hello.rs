//! `hello`, which signs a socket in: with a token, a transfer code, a password or a recovery code, or as a new guest.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use oxo_protocol::{ErrorCode, Hello, Name, PlayerId, Refusal, Reply, Token, Welcome};
use oxo_rules::VariantSet;

use super::session::{Handlers, SocketSession};
use crate::common::format::Format;
use crate::domain::password;
use crate::domain::room::{PlayerKind, Rejection};
use crate::net::admission::{Exceeded, Limit};
use crate::outbound::SocketHandle;
use crate::players::{AttachError, Player, device_of, hash_recovery_code};
use crate::query::find_player;
use crate::store::{DeviceRecord, PasswordRecord, Reader};

/// A socket that has been added to a player's, and is taken off again unless [`Attached::keep`] is called. A socket is
/// attached before a secret is used up, so that the secret still works after a refusal.
struct Attached<'a> {
    player: Option<Arc<Player>>,
    socket: &'a Arc<SocketHandle>,
}

/// The outcome of signing in.
struct SignedIn {
    player: Arc<Player>,
    token: Token,
    /// The stored device, unless the token is new.
    device: Option<DeviceRecord>,
    recovery_code: Option<Token>,
}

impl Attached<'_> {
    fn keep(mut self, token: Token) -> SignedIn {
        self.socket.set_device(device_of(&token));
        SignedIn {
            player: self.player.take().expect("it is taken only here"),
            token,
            device: None,
            recovery_code: None,
        }
    }
}

impl Drop for Attached<'_> {
    fn drop(&mut self) {
        self.player.iter().for_each(|player| player.detach(self.socket));
    }
}

impl SocketSession {
    pub(super) async fn hello(&mut self, hello: &Hello) -> Result<Reply, Refusal> {
        let Handlers { players, store, .. } = &*self.handlers;
        self.socket.set_variants(hello.variants);
        let SignedIn { player, token, device, recovery_code } = match hello {
            Hello { login: Some(login), password: Some(password), recovery_code: Some(code), .. } => {
                self.by_recovery_code(login, code, password.clone()).await?
            }
            Hello { login: Some(login), password: Some(password), .. } => {
                self.by_password(login, password.clone()).await?
            }
            Hello { code: Some(code), .. } => self.by_transfer_code(code).await?,
            Hello { token: Some(token), .. } => self.by_token(token).await?,
            Hello { name: Some(name), login: None, .. } => self.as_new_guest(name, hello).await?,
            _ => {
                let message = "`hello` needs a `name`, a `token`, or a `login` with a `password`.";
                return Err(Refusal::new(ErrorCode::BadMessage, message));
            }
        };
        let mut welcome = Welcome::new(player.handle(), token, players.main_levels());
        (welcome.variants, welcome.all_levels) = (VariantSet::all(), players.all_levels());
        welcome.recovery_code = recovery_code;
        self.player = Some(Arc::clone(&player));
        self.socket.has_said_hello.store(true, Relaxed);
        player.record_variants(store, hello.variants).await;
        if player.kind() != PlayerKind::Computer {
            let name = hello.device.as_deref().filter(|it| !it.trim().is_empty()).map(Name::fitted);
            player.record_device(store, &welcome.token, device, name).await;
        }
        Ok(Reply::Welcome(welcome))
    }

    async fn as_new_guest(&self, name: &str, hello: &Hello) -> Result<SignedIn, Refusal> {
        let Handlers { players, store, .. } = &*self.handlers;
        self.admission.require_access(hello.access.as_ref().map(Token::reveal), self.address)?;
        let name = name.parse().map_err(Rejection::BadName)?;
        self.admission.spend(Limit::AddressIdentities, self.address)?;
        let (player, token) = players.add_guest(store, name, hello.bot.unwrap_or_default(), hello.variants).await?;
        Ok(self.attach(&player)?.keep(token))
    }

    async fn by_token(&self, token: &Token) -> Result<SignedIn, Refusal> {
        let Handlers { players, store, .. } = &*self.handlers;
        let found = players.authenticate(store, token, self.admission.limits().time(Limit::GuestExpiry)).await?;
        let (player, device) = found.ok_or_else(|| self.wrong_secret("This server does not know that token."))?;
        Ok(SignedIn { device, ..self.attach(&player)?.keep(token.clone()) })
    }

    async fn by_transfer_code(&self, code: &Token) -> Result<SignedIn, Refusal> {
        let Handlers { players, store, .. } = &*self.handlers;
        let spent = || self.wrong_secret("That code has been used, or is too old. Make a new one.");
        let player = players.owner_of_code(store, code).await?.ok_or_else(spent)?;
        let attached = self.attach(&player)?;
        Ok(attached.keep(player.redeem_code(store, code).await.map_err(|error| error.conflict_means(spent))?))
    }

    /// A name that nobody has is limited, hashed and answered just as a wrong password is.
    async fn by_password(&self, login: &str, password: Token) -> Result<SignedIn, Refusal> {
        let Handlers { players, store, .. } = &*self.handlers;
        let wrong = || Refusal::new(ErrorCode::BadLogin, "The name or the password is wrong.");
        let (id, PasswordRecord { hash, .. }) = self.find_login(login).await?;
        let (name, stored) = (id.ok_or_else(|| login.trim().to_lowercase()), hash.clone());
        let is_right = move || password::matches(&password, stored.as_deref());
        let (true, Some(id), Some(hash)) = (self.admission.check_guess(name, self.address, is_right).await?, id, hash)
        else {
            return Err(wrong());
        };
        self.admission.spend(Limit::AddressChanges, self.address)?;
        let player = players.load(store, id).await?;
        let attached = self.attach(&player)?;
        let token = player.sign_in(store, hash).await.map_err(|error| error.conflict_means(wrong))?;
        self.socket.note_password_given();
        Ok(attached.keep(token))
    }

    /// A recovery code is too long to guess. So like a token, a right one works however many wrong ones came before it.
    async fn by_recovery_code(&self, login: &str, code: &Token, password: Token) -> Result<SignedIn, Refusal> {
        let Handlers { players, store, .. } = &*self.handlers;
        let wrong = || {
            let refusal =
                Refusal::new(ErrorCode::BadLogin, "The name or the recovery code is wrong, or the code is used.");
            self.admission.count_wrong_secret(self.address, refusal)
        };
        let (id, stored) = self.find_login(login).await?;
        let id = id.filter(|_| stored.recovery_code == Some(hash_recovery_code(code))).ok_or_else(wrong)?;
        self.admission.spend(Limit::AddressChanges, self.address)?;
        let player = players.load(store, id).await?;
        let name = player.handle().name;
        let hash = self.admission.run_hash(self.address, move || password::hash_new(&password, &name)).await??;
        let attached = self.attach(&player)?;
        let recovered = player.recover(store, code, hash, &self.socket).await;
        let (token, next_code) = recovered.map_err(|error| error.conflict_means(wrong))?;
        self.socket.note_password_given();
        Ok(SignedIn { recovery_code: Some(next_code), ..attached.keep(token) })
    }

    /// The player whom `login` names, if any, and their password.
    async fn find_login(&self, login: &str) -> Result<(Option<PlayerId>, PasswordRecord), Refusal> {
        self.handlers.store.format().require(Format::V2)?;
        let login = login.to_owned();
        let read = move |db: Reader<'_>| match find_player(db, &login) {
            Ok(found) => Ok((Some(found.who.player), db.password(found.who.player)?)),
            Err(refusal) if refusal.code == ErrorCode::NoSuchPlayer => Ok(Default::default()),
            Err(refusal) => Err(refusal),
        };
        self.handlers.store.read_for_lists(read).await
    }

    fn attach(&self, player: &Arc<Player>) -> Result<Attached<'_>, Refusal> {
        match player.attach(&self.socket, self.admission.limits().count(Limit::PlayerSockets)) {
            Ok(()) => Ok(Attached { player: Some(Arc::clone(player)), socket: &self.socket }),
            Err(AttachError::Banned) => {
                Err(Refusal::new(ErrorCode::Banned, "The operator has banned you from this server."))
            }
            Err(AttachError::TooManySockets) => Err(Exceeded { limit: Limit::PlayerSockets, wait: None }.into()),
        }
    }

    fn wrong_secret(&self, message: &str) -> Refusal {
        self.admission.count_wrong_secret(self.address, Refusal::new(ErrorCode::BadToken, message))
    }
}
