//! The HTTP side: who may call, how much they may send, and how many at once.

use super::desk::Desk;
use super::methods;
use base64::prelude::{BASE64_STANDARD, Engine};
use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{ALLOW, AUTHORIZATION, CONTENT_ENCODING, CONTENT_TYPE, WWW_AUTHENTICATE};
use hyper::server::conn::http1;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use subtle::ConstantTimeEq;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;
use xvm_runtime::describe_bytes;

const MAX_CONNECTIONS: usize = 256;
/// A connection that sends no request for this long is closed.
const IDLE_TIME: Duration = Duration::from_secs(30);
const BODY_TIME: Duration = Duration::from_secs(120);

pub struct Server {
    pub desk: Arc<Desk>,
    pub token: String,
    pub max_request: u64,
}

type Refusal = (StatusCode, String);

/// Hyper drops a request's future when its client goes away.
struct SetOnDrop(Arc<AtomicBool>);

impl Server {
    pub async fn accept_all(self, listener: TcpListener) {
        let (server, places) = (Arc::new(self), Arc::new(Semaphore::new(MAX_CONNECTIONS)));
        while let Ok(place) = places.clone().acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                // The process is out of descriptors, or the client has gone already.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            _ = stream.set_nodelay(true);
            let server = server.clone();
            tokio::spawn(async move {
                server.converse(stream).await;
                drop(place);
            });
        }
    }

    async fn converse(&self, stream: impl AsyncRead + AsyncWrite + Unpin) {
        let service = hyper::service::service_fn(|request| self.respond(request));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(IDLE_TIME);
        _ = http.serve_connection(TokioIo::new(stream), service).await;
    }

    async fn respond(
        &self,
        request: Request<Incoming>,
    ) -> hyper::http::Result<Response<Full<Bytes>>> {
        let (status, text) = match self.call(request).await {
            Ok(xml) => {
                return Response::builder().header(CONTENT_TYPE, "text/xml").body(xml.into());
            }
            Err(refusal) => refusal,
        };
        let response = Response::builder().status(status).header(CONTENT_TYPE, "text/plain");
        let response = match status {
            StatusCode::UNAUTHORIZED => response.header(WWW_AUTHENTICATE, "Basic realm=\"xvm\""),
            StatusCode::METHOD_NOT_ALLOWED => response.header(ALLOW, "POST"),
            _ => response,
        };
        response.body((text + "\n").into())
    }

    async fn call(&self, request: Request<Incoming>) -> Result<String, Refusal> {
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
        let body = self.read(request.into_body()).await?;

        let (desk, has_left) = (self.desk.clone(), SetOnDrop(Arc::default()));
        let flag = has_left.0.clone();
        let answered =
            tokio::task::spawn_blocking(move || methods::answer(&desk, body, flag)).await;
        answered.map_err(|_| (StatusCode::INTERNAL_SERVER_ERROR, "xvm met a bug of its own".into()))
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

    async fn read(&self, mut body: Incoming) -> Result<Bytes, Refusal> {
        let read = async {
            if body.size_hint().lower() <= self.max_request
                && let Ok(whole) =
                    Limited::new(&mut body, self.max_request as usize).collect().await
            {
                return Ok(whole.to_bytes());
            }
            // A client that is still sending would see a broken pipe in place of the answer.
            tokio::spawn(tokio::time::timeout(IDLE_TIME, async move {
                while let Some(Ok(_)) = body.frame().await {}
            }));
            let limit = describe_bytes(self.max_request);
            Err((
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("a request holds at most {limit}; --max-request sets that"),
            ))
        };
        let late = (StatusCode::REQUEST_TIMEOUT, "the request took too long to arrive".into());
        tokio::time::timeout(BODY_TIME, read).await.unwrap_or(Err(late))
    }
}

impl Drop for SetOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::serve::desk::Backend;
    use tokio::io::{AsyncReadExt, AsyncWriteExt};

    /// Sends each part after its seconds of silence, and gives the statuses of the answers.
    async fn statuses(parts: &[(u64, &str)]) -> Vec<String> {
        let desk = Desk::new(Backend::Local, Default::default(), 1).into();
        let server = Server { desk, token: "t".into(), max_request: 100 };
        let ((mut client, stream), mut answers) = (tokio::io::duplex(1 << 16), String::new());
        let talk = async {
            for (seconds, part) in parts {
                tokio::time::sleep(Duration::from_secs(*seconds)).await;
                _ = client.write_all(part.as_bytes()).await;
            }
            client.read_to_string(&mut answers).await.unwrap();
        };
        tokio::join!(server.converse(stream), talk);
        answers.split("HTTP/1.1 ").skip(1).map(|answer| answer[..3].into()).collect()
    }

    #[tokio::test(start_paused = true)]
    async fn a_connection_is_closed_after_thirty_idle_seconds() {
        const REQUEST: &str = "GET / HTTP/1.1\r\n\r\n";
        assert_eq!(statuses(&[(29, REQUEST), (29, REQUEST), (31, REQUEST)]).await, ["401", "401"]);
        assert!(statuses(&[(31, REQUEST)]).await.is_empty());
    }

    #[tokio::test(start_paused = true)]
    async fn a_body_has_two_minutes_to_arrive() {
        let login = BASE64_STANDARD.encode(":t");
        let head = format!(
            "POST /RPC2 HTTP/1.1\r\nAuthorization: Basic {login}\r\nContent-Length: 2\r\n\r\n"
        );
        for (seconds, status) in [(59, "200"), (61, "408")] {
            assert_eq!(statuses(&[(0, &head), (60, "<"), (seconds, ">")]).await, [status]);
        }
    }
}
