//! Signals, for the commands that are asynchronous.

/// Starts to catch Ctrl-C. The future completes at the first.
pub fn interrupt_signal() -> std::io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut interrupt = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::interrupt())?;
    #[cfg(windows)]
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}

/// Starts to catch SIGINT and SIGTERM. The future completes at the first.
#[cfg(unix)]
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let interrupt = interrupt_signal()?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            () = interrupt => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
pub use interrupt_signal as stop_signal;
