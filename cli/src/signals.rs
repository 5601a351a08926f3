//! SIGINT and SIGTERM: catching them for an orderly stop, and letting them end the process after it.

use crate::CancelHandle;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

/// The number of the last signal that was caught, or 0.
static CAUGHT: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// A handle that any of `signals` cancels. If the system refuses the handler, the signal ends the
/// process directly, which is no reason not to run.
pub fn cancel_on(signals: &[c_int]) -> CancelHandle {
    let caught = Arc::<AtomicBool>::default();
    for &signal in signals {
        let _ = record(signal).and_then(|()| flag::register(signal, caught.clone()).map(drop));
    }
    caught.into()
}

fn record(signal: c_int) -> std::io::Result<()> {
    flag::register_usize(signal, CAUGHT.clone(), signal as usize).map(drop)
}

/// The last signal that was caught.
pub fn caught() -> Option<c_int> {
    Some(CAUGHT.load(SeqCst) as c_int).filter(|&signal| signal != 0)
}

/// Lets the next signal end the process at once, for when there is nothing left to stop in order.
pub fn stop_catching() {
    for signal in [SIGINT, SIGTERM] {
        let always = Arc::new(AtomicBool::new(true));
        let _ = match can_die() {
            true => flag::register_conditional_default(signal, always),
            false => flag::register_conditional_shutdown(signal, 128 + signal, always),
        };
    }
}

/// Ends the process as if `signal` had not been caught.
pub fn die_of(signal: c_int) -> ! {
    if can_die() {
        let _ = low_level::emulate_default_handler(signal);
    }
    std::process::exit(128 + signal)
}

/// The first process of a container ignores its own signals, and Windows has none.
fn can_die() -> bool {
    cfg!(unix) && std::process::id() != 1
}

/// Starts to catch Ctrl-C. The future completes at the first.
#[cfg(all(windows, any(feature = "cluster", feature = "serve")))]
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}

/// Starts to catch SIGINT and SIGTERM. The future completes at the first.
#[cfg(all(unix, any(feature = "cluster", feature = "serve")))]
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let (mut interrupt, mut terminate) = (listen(SIGINT)?, listen(SIGTERM)?);
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(all(unix, any(feature = "cluster", feature = "serve")))]
fn listen(signal: c_int) -> std::io::Result<tokio::signal::unix::Signal> {
    record(signal)?;
    tokio::signal::unix::signal(signal.into())
}
