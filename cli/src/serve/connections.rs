//! The open connections, how far behind each client is, and which ones are closed for that.

use std::io;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll};
use std::time::Duration;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::sync::Notify;
use tokio::time::Instant;
use xvm_machine::lock;

/// Every client must keep up this rate.
const SLOWEST: MinimumRate =
    MinimumRate { bytes_per_second: 8 << 10, slack: Duration::from_secs(30) };
/// A client must keep up this rate while others wait for what it holds.
const IN_DEMAND: MinimumRate =
    MinimumRate { bytes_per_second: 256 << 10, slack: Duration::from_secs(2) };
/// A connection has this long to send a request before another may take its slot.
const GRACE: Duration = Duration::from_millis(250);

/// The least that a client must send or read.
struct MinimumRate {
    bytes_per_second: u32,
    /// How far a client may fall behind.
    slack: Duration,
}

/// What a connection is doing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// It holds nothing but its slot and its buffers.
    Idle,
    /// Its request waits for this many bytes of memory.
    Queued(u64),
    /// It holds memory for a request that is arriving.
    Receiving,
    /// It waits for the server.
    Working,
    /// It holds an answer that is being read.
    Sending,
}

#[derive(Default)]
pub struct Connections {
    open: Mutex<Vec<Arc<Connection>>>,
}

/// One open connection.
pub struct Connection {
    transfer: Mutex<Transfer>,
    closing: Notify,
}

/// How far behind a client is.
struct Transfer {
    phase: Phase,
    /// When a client at each minimum rate would have got as far. Neither is ever in the future, so a
    /// fast start does not excuse a stall later.
    slowest: Instant,
    in_demand: Instant,
}

impl Connections {
    pub fn count(&self) -> usize {
        lock(&self.open).len()
    }

    pub fn add(&self) -> Arc<Connection> {
        let transfer = Transfer::new(Phase::Idle).into();
        let connection = Arc::new(Connection { transfer, closing: Notify::new() });
        lock(&self.open).push(connection.clone());
        connection
    }

    pub fn remove(&self, connection: &Arc<Connection>) {
        lock(&self.open).retain(|other| !Arc::ptr_eq(other, connection));
    }

    /// Closes the one that is furthest behind, if any is behind, and says whether it did.
    pub fn make_place(&self) -> bool {
        let open = lock(&self.open);
        let candidates = open.iter().filter_map(|connection| {
            let transfer = lock(&connection.transfer);
            let lag = transfer.in_demand.elapsed();
            let (is_at_fault, slack) = match transfer.phase {
                Phase::Working => return None,
                Phase::Idle => (true, GRACE),
                Phase::Receiving | Phase::Sending => (true, IN_DEMAND.slack),
                Phase::Queued(_) => (false, IN_DEMAND.slack),
            };
            (lag > slack).then_some(((is_at_fault, lag), connection))
        });
        let last = candidates.max_by_key(|&(rank, _)| rank);
        last.map(|(_, connection)| connection.closing.notify_one()).is_some()
    }

    /// Closes those that are behind in `phase`, because others wait for their memory.
    pub fn close_slow(&self, phase: Phase) {
        for connection in &*lock(&self.open) {
            let transfer = lock(&connection.transfer);
            if transfer.phase == phase && transfer.in_demand.elapsed() > IN_DEMAND.slack {
                connection.closing.notify_one();
            }
        }
    }

    pub fn is_any_queued_for_less(&self, bytes: u64) -> bool {
        let phase = |connection: &Arc<Connection>| lock(&connection.transfer).phase;
        lock(&self.open).iter().any(|other| matches!(phase(other), Phase::Queued(n) if n < bytes))
    }
}

impl Connection {
    pub fn enter(&self, phase: Phase) {
        *lock(&self.transfer) = Transfer::new(phase);
    }

    /// Completes when the connection is to be closed.
    pub async fn doomed(&self) {
        let due = || match &*lock(&self.transfer) {
            Transfer { phase: Phase::Working | Phase::Queued(_), .. } => Instant::now(),
            transfer => transfer.slowest,
        } + SLOWEST.slack;
        let is_too_slow = async {
            while due() > Instant::now() {
                tokio::time::sleep_until(due()).await;
            }
        };
        tokio::select! {
            () = is_too_slow => {}
            () = self.closing.notified() => {}
        }
    }

    fn moved(&self, bytes: usize) {
        let (mut transfer, now) = (lock(&self.transfer), Instant::now());
        let time = |rate: MinimumRate| Duration::from_secs(bytes as u64) / rate.bytes_per_second;
        transfer.slowest = now.min(transfer.slowest + time(SLOWEST));
        transfer.in_demand = now.min(transfer.in_demand + time(IN_DEMAND));
    }
}

impl Transfer {
    fn new(phase: Phase) -> Transfer {
        let now = Instant::now();
        Transfer { phase, slowest: now, in_demand: now }
    }
}

/// A stream that tells its connection of every byte that passes.
pub struct Metered<'a, S>(pub S, pub &'a Connection);

impl<S: AsyncRead + Unpin> AsyncRead for Metered<'_, S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        let before = buffer.filled().len();
        let read = Pin::new(&mut self.0).poll_read(context, buffer);
        read.map_ok(|()| self.1.moved(buffer.filled().len() - before))
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Metered<'_, S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.0).poll_write(context, bytes).map_ok(|written| {
            self.1.moved(written);
            written
        })
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0).poll_shutdown(context)
    }
}
