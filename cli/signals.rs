//! The signals that ask a program to stop.

use anyhow::{Context, Result};

/// Starts to listen at once. The future ends with the first Ctrl-C, SIGTERM or, if `on_hangup`, SIGHUP.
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

/// Starts to listen at once. The future ends with the first Ctrl-C.
#[cfg(windows)]
pub(crate) fn shutdown(_on_sighup: bool) -> Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c().context("cannot listen for Ctrl-C")?;
    Ok(async move { _ = interrupt.recv().await })
}

/// Tools that renew certificates or rotate logs send SIGHUP, and neither calls for a restart.
pub(crate) fn ignore_sighup() -> Result<()> {
    #[cfg(unix)]
    drop(tokio::signal::unix::signal(tokio::signal::unix::SignalKind::hangup())?);
    Ok(())
}

/// A write past the limit on a file's size then fails like one to a full disk, and does not end the process.
pub(crate) fn ignore_sigxfsz() -> Result<()> {
    #[cfg(unix)]
    drop(tokio::signal::unix::signal(tokio::signal::unix::SignalKind::from_raw(
        rustix::process::Signal::XFSZ.as_raw(),
    ))?);
    Ok(())
}
