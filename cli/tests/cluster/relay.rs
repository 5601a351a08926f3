//! A link between two processes on loopback, which can be slow.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

/// Passes connections on to a port, and counts the bytes that come back from it.
pub struct Relay {
    pub port: u16,
    pub bytes_down: Arc<AtomicUsize>,
}

impl Relay {
    pub fn to(server: u16, bytes_a_second: f64) -> Relay {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (port, bytes_down) = (listener.local_addr().unwrap().port(), Arc::default());
        let relay = Relay { port, bytes_down: Arc::clone(&bytes_down) };
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let Ok(server) = TcpStream::connect(("127.0.0.1", server)) else { continue };
                pass_on(&client, &server, bytes_a_second, Arc::default());
                pass_on(&server, &client, bytes_a_second, bytes_down.clone());
            }
        });
        relay
    }
}

fn pass_on(from: &TcpStream, to: &TcpStream, bytes_a_second: f64, count: Arc<AtomicUsize>) {
    let [mut from, mut to] = [from, to].map(|stream| stream.try_clone().unwrap());
    to.set_nodelay(true).unwrap();
    thread::spawn(move || {
        let mut buffer = [0; 1 << 16];
        while let Ok(length @ 1..) = from.read(&mut buffer)
            && to.write_all(&buffer[..length]).is_ok()
        {
            count.fetch_add(length, Relaxed);
            thread::sleep(Duration::from_secs_f64(length as f64 / bytes_a_second));
        }
        to.shutdown(Shutdown::Both)
    });
}
