//! One request and its answer, on a connection and a thread of their own.
//!
//! A pool of threads would leave a browser's burst of requests waiting behind those that wait for news.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use cropmark_engine::tr;
use cropmark_engine::unstable::STACK;

/// In bytes. Other programs on `localhost` leave their cookies in it.
const LARGEST_HEAD: usize = 64 * 1024;
/// In bytes: a picture at its limit, in base64.
const LARGEST_BODY: u64 = 140_000_000;
const PATIENCE: Duration = Duration::from_secs(30);

/// A status, and why.
pub type Refusal = (u16, &'static str);

pub struct Request<'r> {
    pub method: &'r str,
    pub url: &'r str,
    headers: &'r [httparse::Header<'r>],
    body: &'r mut dyn Read,
}

pub struct Response {
    pub status: u16,
    pub headers: Vec<(&'static str, &'static str)>,
    pub body: Vec<u8>,
}

impl<'r> Request<'r> {
    pub fn values(&self, name: &str) -> Vec<&'r str> {
        let headers = self.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
        headers.map(|header| str::from_utf8(header.value).unwrap_or_default()).collect()
    }

    pub fn text(&mut self) -> Result<String, Refusal> {
        let length = self.values("Content-Length").concat().parse::<u64>();
        let length = length.map_err(|_| (411, tr!("Say how long it is.")))?;
        if length > LARGEST_BODY {
            return Err((413, tr!("That is too large.")));
        }
        let text = io::read_to_string(self.body.take(length)).ok();
        text.filter(|text| text.len() as u64 == length).ok_or((400, tr!("That is no whole text.")))
    }
}

pub fn serve(listener: TcpListener, respond: impl Fn(Request) -> Response + Send + Sync + 'static) {
    let respond = Arc::new(respond);
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let respond = respond.clone();
            // A browser that has gone away, or that gets no thread, needs no more than to be hung up on.
            let _ =
                thread::Builder::new().stack_size(STACK).spawn(move || talk(&stream, &*respond));
        }
    });
}

fn talk(mut stream: &TcpStream, respond: &dyn Fn(Request) -> Response) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_nodelay(true)?;
    let (mut start, mut filled) = (vec![0; LARGEST_HEAD], 0);
    let Response { status, headers, body } = loop {
        match stream.read(&mut start[filled..])? {
            0 => return Ok(()),
            more => filled += more,
        }
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut head = httparse::Request::new(&mut headers);
        if let httparse::Status::Complete(length) =
            head.parse(&start[..filled]).map_err(io::Error::other)?
        {
            let (method, url) = (head.method.unwrap_or_default(), head.path.unwrap_or_default());
            let body = &mut start[length..filled].chain(stream);
            break respond(Request { method, url, headers: head.headers, body });
        }
    };
    let lines =
        String::from_iter(headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")));
    let length = body.len();
    let head = format!(
        "HTTP/1.1 {status} \r\n{lines}Content-Length: {length}\r\nConnection: close\r\n\r\n"
    );
    stream.write_all(head.as_bytes())?;
    stream.write_all(&body)?;
    // Hanging up on a body that was refused unread would lose the answer.
    stream.shutdown(Shutdown::Write)?;
    io::copy(&mut stream.take(2 * LARGEST_BODY), &mut io::sink()).map(drop)
}
