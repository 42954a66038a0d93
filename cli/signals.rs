//! Signal handling: which signals start a graceful shutdown, and which are ignored.

use anyhow::{Context, Result};

/// Installs the handlers immediately, and returns a future that completes on the first SIGINT (Ctrl-C) or SIGTERM. With
/// `on_sighup`, SIGHUP completes it too.
#[cfg(unix)]
pub(crate) fn shutdown(on_sighup: bool) -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let listen = |kind| signal(kind).context("cannot listen for signals");
    let (mut interrupt, mut terminate) = (listen(SignalKind::interrupt())?, listen(SignalKind::terminate())?);
    let mut hangup = listen(if on_sighup { SignalKind::hangup() } else { SignalKind::terminate() })?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
            _ = hangup.recv() => {}
        }
    })
}

/// Installs the handler immediately, and returns a future that completes on the first Ctrl-C.
#[cfg(windows)]
pub(crate) fn shutdown(_on_sighup: bool) -> Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c().context("cannot listen for Ctrl-C")?;
    Ok(async move { _ = interrupt.recv().await })
}

/// Keeps SIGHUP from killing the process. Tools that renew certificates or rotate logs send it, and neither needs a
/// restart. Tokio leaves its handler installed after the listener is dropped.
pub(crate) fn ignore_sighup() -> Result<()> {
    #[cfg(unix)]
    drop(tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup())?);
    Ok(())
}

/// Keeps SIGXFSZ from killing the process. A write past the file size limit then returns an error, as it does on a full
/// disk.
pub(crate) fn ignore_sigxfsz() -> Result<()> {
    #[cfg(unix)]
    drop(tokio::signal::unix::signal(tokio::signal::unix::SignalKind::from_raw(
        rustix::process::Signal::XFSZ.as_raw(),
    ))?);
    Ok(())
}
