//! How long a client may take, on a clock that jumps ahead.

use super::*;
use crate::serve::job_table::Backend;
use crate::serve::memory_plan::MemoryPlan;
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream};

/// Gives what `client` makes of a connection to a new server.
async fn talk<T>(client: impl AsyncFnOnce(DuplexStream) -> T) -> T {
    let plan = MemoryPlan::of(1 << 30, 1, None, None);
    let (server, _) = crate::serve::assemble(
        Backend::Local,
        Default::default(),
        Default::default(),
        1,
        plan,
        "t".into(),
    );
    let ((near, far), connection) = (tokio::io::duplex(1 << 14), server.connections.add());
    tokio::join!(server.converse(far, &connection), client(near)).1
}

fn head(length: usize) -> String {
    let login = BASE64_STANDARD.encode(":t");
    format!(
        "POST /RPC2 HTTP/1.1\r\nAuthorization: Basic {login}\r\nContent-Length: {length}\r\n\r\n"
    )
}

/// Sends each part after its seconds of silence, and gives the statuses of the answers.
async fn statuses(parts: &[(u64, &str)]) -> Vec<String> {
    talk(async |mut client| {
        for (seconds, part) in parts {
            sleep(Duration::from_secs(*seconds)).await;
            _ = client.write_all(part.as_bytes()).await;
        }
        let mut answers = String::new();
        client.read_to_string(&mut answers).await.unwrap();
        answers.split("HTTP/1.1 ").skip(1).map(|answer| answer[..3].into()).collect()
    })
    .await
}

#[tokio::test(start_paused = true)]
async fn a_connection_is_closed_after_thirty_idle_seconds() {
    const REQUEST: &str = "GET / HTTP/1.1\r\n\r\n";
    assert_eq!(statuses(&[(29, REQUEST), (29, REQUEST), (31, REQUEST)]).await, ["401", "401"]);
    assert!(statuses(&[(31, REQUEST)]).await.is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_body_has_two_minutes_to_arrive() {
    let part = " ".repeat(1 << 20);
    for (parts, status) in [(7, "200"), (9, "408")] {
        let head = head(parts * part.len());
        let request = [vec![(0, &*head)], vec![(16, &*part); parts]].concat();
        assert_eq!(statuses(&request).await, [status]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_request_that_trickles_is_closed() {
    for (start, part, end) in [(&*head(40), " ", ""), ("GET / HTTP/1.1\r\n", "a: b\r\n", "\r\n")] {
        let request = [vec![(0, start)], vec![(1, part); 40], vec![(0, end)]].concat();
        assert!(statuses(&request).await.is_empty(), "{start}");
    }
}

#[tokio::test(start_paused = true)]
async fn an_answer_is_cut_off_only_if_it_is_read_too_slowly() {
    let call = "<methodCall><methodName>xvm.run</methodName><params><param><value><![CDATA[\
        <XMLVM><START/><SHOW from='m0-m199999'/><QUIT/></XMLVM>]]></value></param></params></methodCall>";
    for (seconds, bytes, is_whole) in [(1, 9000, true), (1, 1000, false), (31, 1 << 20, false)] {
        let answer = talk(async |mut client| {
            client.write_all((head(call.len()) + call).as_bytes()).await.unwrap();
            let mut answer = Vec::new();
            while (&mut client).take(bytes).read_to_end(&mut answer).await.unwrap() > 0 {
                sleep(Duration::from_secs(seconds)).await;
            }
            answer
        });
        assert_eq!(answer.await.ends_with(b"</methodResponse>\n"), is_whole, "{bytes}");
    }
}
