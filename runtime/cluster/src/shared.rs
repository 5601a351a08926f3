//! Messages that never change, such as pages, and the cache that a site hub keeps of them.

use crate::Connection;
use async_nats::{Client, Error, HeaderMap, Message};
use bytes::Bytes;
use futures_util::StreamExt;
use quick_cache::Weighter;
use quick_cache::sync::Cache;

/// The header of a cache's reply that has no message, with the reason.
const FAILURE: &str = "Xvm-Failure";
const ABSENT: &str = "absent";
const PARALLEL_FETCHES: usize = 4096;
const TYPICAL_BYTES: u64 = 8 << 10;

impl Connection {
    /// The payload of the message on a subject whose content never changes. The stream must allow
    /// direct gets. At a site the message crosses the uplink once, however many nodes ask.
    pub async fn fetch_shared(&self, stream: &str, subject: &str) -> Result<Option<Bytes>, Error> {
        let Some(cache) = &self.cache else {
            return Ok(self.read_directly(stream, subject).await?.map(|message| message.payload));
        };
        let request = format!("{}{stream}.{subject}", prefix(cache));
        let reply = self.client.request(request, Bytes::new()).await?;
        match reply.headers.as_ref().and_then(|headers| headers.get(FAILURE)).map(|it| it.as_str())
        {
            None => Ok(Some(reply.payload)),
            Some(ABSENT) => Ok(None),
            Some(failure) => Err(format!("the site hub failed to fetch: {failure}").into()),
        }
    }
}

/// Starts to listen as the cache called `name`. The future answers from up to `capacity` bytes of
/// memory, and otherwise from `upstream`.
pub(crate) async fn serve_cache(
    upstream: Connection,
    name: &str,
    capacity: u64,
) -> Result<impl Future<Output = ()> + use<>, Error> {
    let prefix = prefix(name);
    let requests = upstream.client.subscribe(format!("{prefix}>")).await?;
    let cache = Cache::with_weighter((capacity / TYPICAL_BYTES) as usize, capacity, ByBytes);
    Ok(async move {
        let answer = async |request: Message| {
            let wanted = &request.subject[prefix.len()..];
            let (stream, subject) = wanted.split_once('.').unwrap_or_default();
            let fetch =
                async { upstream.fetch_shared(stream, subject).await?.ok_or(Error::from(ABSENT)) };
            // Those who ask while it is on its way wait for the same fetch.
            let found = cache.get_or_insert_async(wanted, fetch).await;
            reply(&upstream.client, &request, found).await;
        };
        requests.for_each_concurrent(PARALLEL_FETCHES, answer).await;
    })
}

async fn reply(client: &Client, request: &Message, found: Result<Bytes, Error>) {
    let Some(inbox) = request.reply.clone() else { return };
    // A node that gets no reply asks again.
    _ = match found {
        Ok(payload) => client.publish(inbox, payload).await,
        Err(error) => {
            let mut headers = HeaderMap::new();
            headers.insert(FAILURE, error.to_string().escape_debug().to_string());
            client.publish_with_headers(inbox, headers, Bytes::new()).await
        }
    };
}

fn prefix(cache: &str) -> String {
    format!("xvm.cache.{cache}.")
}

#[derive(Clone)]
struct ByBytes;

impl Weighter<String, Bytes> for ByBytes {
    fn weight(&self, subject: &String, payload: &Bytes) -> u64 {
        (subject.len() + payload.len()) as u64
    }
}
