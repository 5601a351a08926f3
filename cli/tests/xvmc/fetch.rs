//! `--fetch`, against a server on loopback.

use crate::{Folder, document};
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

/// Serves these responses by path. Gives its URL, and the paths that it is asked for.
fn serve(responses: Vec<(&'static str, String)>) -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let (log, requests) = channel();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let path = head[0].split(' ').nth(1).unwrap();
            log.send(path.to_owned()).unwrap();
            let found = responses.iter().find(|(served, _)| *served == path);
            let response = found.map_or("404 Not Found\r\n\r\n", |(_, response)| response);
            stream.write_all(format!("HTTP/1.0 {response}").as_bytes()).unwrap();
        }
    });
    (url, requests)
}

fn page(body: &str) -> String {
    format!("200 OK\r\n\r\n{}", document(body))
}

fn calling(url: &str) -> Folder {
    Folder::with(&[
        ("main.xml", &format!("<CALL file='{url}'/>")),
        ("a.xml", "<SHOW text='local'/>"),
    ])
}

#[test]
fn only_fetch_touches_the_network_and_it_gets_each_document_once() {
    let (url, requests) = serve(vec![
        ("/a.xml", "302 Found\r\nLocation: /new/a.xml\r\nContent-Length: 0\r\n\r\n".into()),
        ("/new/a.xml", page("<CALL file='b.xml'/><CALL file='../new/b.xml'/>")),
        ("/new/b.xml", page("<SHOW text='remote'/><QUIT/><CALL file='b.xml'/>")),
    ]);
    let folder = calling(&format!("{url}/a.xml"));
    folder.succeeds("xvmc main.xml");
    assert_eq!(folder.succeeds("xvm run main.xvb"), "local\n");
    assert_eq!(requests.try_iter().count(), 0);

    folder.succeeds("xvmc main.xml --fetch");
    assert_eq!(folder.succeeds("xvm run main.xvb"), "remote\nremote\n");
    assert_eq!(requests.try_iter().collect::<Vec<_>>(), ["/a.xml", "/new/a.xml", "/new/b.xml"]);
}

#[test]
fn a_downloaded_document_cannot_name_a_local_file() {
    let local = Folder::with(&[("private.xml", "")]);
    let path = local.path("private.xml").display().to_string();
    for (file, part) in [(format!("file://{path}"), "only name http(s) URLs"), (path, "404")] {
        let (url, _requests) = serve(vec![("/a.xml", page(&format!("<CALL file='{file}'/>")))]);
        calling(&format!("{url}/a.xml")).fails("xvmc main.xml --fetch", 2, part);
    }
}

#[test]
fn a_failed_download_is_an_error_at_the_url() {
    let (url, _requests) = serve(vec![
        ("/huge.xml", "200 OK\r\nContent-Length: 268435457\r\n\r\n".into()),
        ("/cut.xml", "200 OK\r\nContent-Length: 100\r\n\r\n<XMLVM>".into()),
    ]);
    for (name, part) in
        [("a.xml", "404"), ("huge.xml", "may total 256 MiB"), ("cut.xml", "main.xml:2:13")]
    {
        calling(&format!("{url}/{name}")).fails("xvmc main.xml --fetch", 2, part);
    }
}

#[test]
fn a_download_that_is_no_document_is_never_quoted() {
    let (url, _requests) = serve(vec![("/a.xml", "200 OK\r\n\r\n<hunter2>hunter2".into())]);
    let folder = calling(&format!("{url}/a.xml"));
    for command in ["xvmc", "xvmc --message-format json", "xvm run", "xvm run --json"] {
        let output = folder.execute(&format!("{command} --fetch main.xml"));
        let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(printed.contains("not an XML-VM document"), "{printed}");
        assert!(!printed.contains("hunter2"), "{printed}");
    }
}
