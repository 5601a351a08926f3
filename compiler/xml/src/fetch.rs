//! Downloads documents, for `--fetch`.

use oxiri::Iri;
use std::io::{self, Read};
use std::sync::Arc;
use std::time::{Duration, Instant};
use ureq::{Agent, ResponseExt, tls::TlsConfig};
use xvm_bytecode::MAX_DOCUMENT_BYTES;

/// The limits hold for all of a compile's downloads together, since each document may name more.
const TIME_LIMIT: Duration = Duration::from_secs(60);
const SIZE_LIMIT: usize = MAX_DOCUMENT_BYTES;

pub struct Fetcher {
    agent: Agent,
    deadline: Instant,
    bytes_left: usize,
}

impl Default for Fetcher {
    fn default() -> Self {
        Fetcher::new(TIME_LIMIT, SIZE_LIMIT)
    }
}

impl Fetcher {
    fn new(time: Duration, bytes: usize) -> Fetcher {
        #[allow(deprecated, reason = "its successor, aws-lc, is a far larger C build")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build();
        let agent = Agent::config_builder().tls_config(tls).build().into();
        Fetcher { agent, deadline: Instant::now() + time, bytes_left: bytes }
    }

    /// Downloads `url`, and changes it to where redirects led, which relative names then start from.
    pub fn get(&mut self, url: &mut Iri<String>) -> io::Result<Vec<u8>> {
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        let request = self.agent.get(url.as_str()).config().timeout_global(Some(time_left)).build();
        // A document that was asked for over TLS is never taken without it.
        let request =
            request.config().https_only(url.scheme().eq_ignore_ascii_case("https")).build();
        let response = request.call().map_err(io::Error::other)?;
        *url = Iri::parse(response.get_uri().to_string()).map_err(io::Error::other)?;

        let too_large = || {
            io::Error::other(format!("a program's downloads may total {} MiB", SIZE_LIMIT >> 20))
        };
        let body = response.into_body();
        if body.content_length().is_some_and(|length| length > self.bytes_left as u64) {
            return Err(too_large());
        }
        let mut bytes = Vec::new();
        let outcome = body.into_reader().take(self.bytes_left as u64 + 1).read_to_end(&mut bytes);
        let bytes_left = self.bytes_left.checked_sub(bytes.len());
        self.bytes_left = bytes_left.unwrap_or(0);
        outcome.and(bytes_left.ok_or_else(too_large)).map(|_| bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    fn listen() -> (TcpListener, Iri<String>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = Iri::parse(format!("http://{}/a.xml", listener.local_addr().unwrap())).unwrap();
        (listener, url)
    }

    #[test]
    fn the_size_limit_is_for_all_downloads_together() {
        let (listener, mut url) = listen();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
                stream.write_all(b"HTTP/1.0 200 OK\r\n\r\n12345").unwrap();
            }
        });
        let mut fetcher = Fetcher::new(TIME_LIMIT, 10);
        assert_eq!(fetcher.get(&mut url).unwrap(), b"12345");
        assert_eq!(fetcher.get(&mut url).unwrap(), b"12345");
        assert!(fetcher.get(&mut url).unwrap_err().to_string().contains("may total"));
    }

    #[test]
    fn a_server_that_never_answers_is_given_up() {
        let (_silent, mut url) = listen();
        let mut fetcher = Fetcher::new(Duration::from_millis(50), SIZE_LIMIT);
        for _ in 0..2 {
            assert!(fetcher.get(&mut url).unwrap_err().to_string().contains("timeout"));
        }
    }
}
