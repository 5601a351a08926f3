//! The HTTP side: who may call, how much they may send, and how many at once.

use super::answer::{Answer, CHUNK_BYTES};
use super::connections::{Connection, Connections, Metered, Phase};
use super::methods::{Methods, SMALL_REQUEST_BYTES};
use super::pool::{Lease, Pool};
use base64::prelude::{BASE64_STANDARD, Engine};
use http_body_util::{BodyExt, Channel, Either, Full};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{
    ALLOW, AUTHORIZATION, CONNECTION, CONTENT_ENCODING, CONTENT_LENGTH, CONTENT_TYPE,
    WWW_AUTHENTICATE,
};
use hyper::server::conn::http1;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use subtle::ConstantTimeEq;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpSocket};
use tokio::time::{sleep, timeout};
use xvm_jobs::describe_bytes;

/// How long a request may wait for memory, and how long its body may then take to arrive.
const BODY_TIME: Duration = Duration::from_secs(120);
/// How often to look whether a connection slot or memory has come free.
const RETRY: Duration = Duration::from_millis(20);
/// The kernel would let this grow to megabytes for each client that does not read.
const SEND_BUFFER_BYTES: u32 = 128 << 10;

/// Accepts connections, checks the token, and passes each request to the methods.
pub struct Server {
    pub methods: Methods,
    pub token: String,
    pub max_request: u64,
    pub bodies: Pool,
    pub max_connections: usize,
    pub connections: Arc<Connections>,
}

type Refusal = (StatusCode, String);
type ResponseBody = Either<Full<Bytes>, Channel<Bytes>>;

pub fn listen(address: SocketAddr) -> std::io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(cfg!(unix))?;
    socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
    socket.bind(address)?;
    socket.listen(1024)
}

impl Server {
    pub async fn accept_all(self, listener: TcpListener) {
        let server = Arc::new(self);
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // The process is out of descriptors, or the client has gone already.
                server.make_place().await;
                continue;
            };
            while server.connections.count() >= server.max_connections {
                server.make_place().await;
            }
            _ = stream.set_nodelay(true);
            let (server, connection) = (server.clone(), server.connections.add());
            tokio::spawn(async move {
                server.converse(stream, &connection).await;
                server.connections.remove(&connection);
            });
        }
    }

    async fn make_place(&self) {
        match self.connections.make_place() {
            true => tokio::task::yield_now().await,
            false => sleep(RETRY).await,
        }
    }

    async fn converse(
        &self,
        stream: impl AsyncRead + AsyncWrite + Unpin,
        connection: &Arc<Connection>,
    ) {
        let service = hyper::service::service_fn(|request| self.respond(request, connection));
        let mut http = http1::Builder::new();
        http.header_read_timeout(None).max_buf_size(2 * CHUNK_BYTES);
        tokio::select! {
            biased;
            () = connection.doomed() => {}
            _ = http.serve_connection(TokioIo::new(Metered(stream, connection)), service) => {}
        }
    }

    async fn respond(
        &self,
        request: Request<Incoming>,
        connection: &Arc<Connection>,
    ) -> hyper::http::Result<Response<ResponseBody>> {
        let called = self.call(request, connection).await;
        connection.enter(Phase::Idle);
        let mut response = Response::builder();
        // Or clients that keep calling could hold every slot for good.
        if self.connections.count() >= self.max_connections {
            response = response.header(CONNECTION, "close");
        }
        let (status, text) = match called {
            Ok(answer) => {
                let response = response.header(CONTENT_TYPE, "text/xml");
                return response
                    .header(CONTENT_LENGTH, answer.length)
                    .body(send(answer, connection));
            }
            Err(refusal) => refusal,
        };
        let response = response.status(status).header(CONTENT_TYPE, "text/plain");
        let response = match status {
            StatusCode::UNAUTHORIZED => response.header(WWW_AUTHENTICATE, "Basic realm=\"xvm\""),
            StatusCode::METHOD_NOT_ALLOWED => response.header(ALLOW, "POST"),
            _ => response,
        };
        response.body(Either::Left((text + "\n").into()))
    }

    async fn call(
        &self,
        request: Request<Incoming>,
        connection: &Connection,
    ) -> Result<Arc<Answer>, Refusal> {
        let require = |holds: bool, status, text: &str| {
            holds.then_some(()).ok_or_else(|| (status, text.to_owned()))
        };
        require(
            self.is_authorised(&request),
            StatusCode::UNAUTHORIZED,
            "give the token as the password",
        )?;
        require(request.uri().path() == "/RPC2", StatusCode::NOT_FOUND, "the path is /RPC2")?;
        require(
            request.method() == Method::POST,
            StatusCode::METHOD_NOT_ALLOWED,
            "a call is a POST",
        )?;
        let is_plain =
            request.headers().get(CONTENT_ENCODING).is_none_or(|coding| coding == "identity");
        require(is_plain, StatusCode::UNSUPPORTED_MEDIA_TYPE, "send the request uncompressed")?;
        let mut body = request.into_body();
        match self.read(&mut body, connection).await {
            Ok((bytes, lease)) => {
                connection.enter(Phase::Working);
                Ok(self.methods.answer(bytes, lease).await)
            }
            Err(refusal) => {
                // A client that is still sending would see a broken pipe in place of the answer.
                let discard = async move { while let Some(Ok(_)) = body.frame().await {} };
                tokio::spawn(timeout(BODY_TIME, discard));
                Err(refusal)
            }
        }
    }

    fn is_authorised(&self, request: &Request<Incoming>) -> bool {
        let is_right = || {
            let (scheme, encoded) =
                request.headers().get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
            let pair = BASE64_STANDARD
                .decode(encoded.trim())
                .ok()
                .filter(|_| scheme.eq_ignore_ascii_case("basic"))?;
            let password = pair.splitn(2, |&byte| byte == b':').nth(1)?;
            Some(password.ct_eq(self.token.as_bytes()).into())
        };
        is_right().unwrap_or(false)
    }

    async fn read(
        &self,
        body: &mut Incoming,
        connection: &Connection,
    ) -> Result<(Vec<u8>, Lease), Refusal> {
        let too_large = || {
            let limit = describe_bytes(self.max_request);
            let text = format!("a request holds at most {limit}; --max-request sets that");
            (StatusCode::PAYLOAD_TOO_LARGE, text)
        };
        let most = body.size_hint().exact().unwrap_or(self.max_request);
        if most > self.max_request {
            return Err(too_large());
        }
        let busy =
            || (StatusCode::SERVICE_UNAVAILABLE, "the server is busy; try again later".into());
        let room = timeout(BODY_TIME, self.room_for(most, connection)).await;
        let (mut lease, mut bytes) = (room.map_err(|_| busy())?, Vec::new());
        bytes.try_reserve_exact(most as usize).map_err(|_| busy())?;
        let read = async {
            while let Some(frame) = body.frame().await {
                let frame = frame.map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))?;
                let data = frame.into_data().unwrap_or_default();
                if (bytes.len() + data.len()) as u64 > most {
                    return Err(too_large());
                }
                bytes.extend_from_slice(&data);
            }
            Ok(())
        };
        let late = (StatusCode::REQUEST_TIMEOUT, "the request took too long to arrive".into());
        timeout(BODY_TIME, read).await.unwrap_or(Err(late))?;
        bytes.shrink_to_fit();
        lease.resize(bytes.len() as u64);
        Ok((bytes, lease))
    }

    /// The smallest request goes first, so that claiming a large body keeps nobody else waiting.
    async fn room_for(&self, bytes: u64, connection: &Connection) -> Lease {
        if bytes <= SMALL_REQUEST_BYTES {
            connection.enter(Phase::Idle);
            return Lease::default();
        }
        connection.enter(Phase::Queued(bytes));
        loop {
            if !self.connections.is_any_queued_for_less(bytes) {
                if let Some(lease) = self.bodies.take(bytes) {
                    connection.enter(Phase::Receiving);
                    return lease;
                }
                self.connections.close_slow(Phase::Receiving);
            }
            sleep(RETRY).await;
        }
    }
}

/// A long answer is made chunk by chunk, as fast as its client reads.
fn send(answer: Arc<Answer>, connection: &Arc<Connection>) -> ResponseBody {
    if answer.length <= CHUNK_BYTES as u64 {
        answer.is_fetched.store(true, Relaxed);
        return Either::Left(String::from_iter(answer.chunks()).into());
    }
    let ((mut sender, body), connection) = (Channel::new(1), connection.clone());
    connection.enter(Phase::Sending);
    tokio::spawn(async move {
        for chunk in answer.chunks() {
            if sender.send_data(chunk.into()).await.is_err() {
                return;
            }
        }
        answer.is_fetched.store(true, Relaxed);
        connection.enter(Phase::Idle);
    });
    Either::Right(body)
}

#[cfg(test)]
mod tests;
