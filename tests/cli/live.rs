//! A running `cropmark watch`, and a headless Chromium to look at it with.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::Project;

/// A program that listens on the port that it announces, until this is dropped.
pub struct Listener {
    child: Child,
    pub port: u16,
}

impl Listener {
    fn start(mut command: Command, before_port: &str) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let port = lines.find_map(|line| {
            line.split_once(before_port)?.1.split(['/', '.']).next()?.parse().ok()
        });
        std::thread::spawn(move || lines.count());
        Self { child, port: port.unwrap_or(0) }
    }

    pub fn watch(project: &Project, flags: &[&str]) -> Self {
        Self::start(
            project.command(&[&["watch", "--port", "0"], flags].concat()),
            "http://127.0.0.1:",
        )
    }

    /// Sends a request exactly as given, and gives the status and the body.
    pub fn request(&self, line: &str, host: &str) -> (u16, Vec<u8>) {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        write!(stream, "{line} HTTP/1.0\r\nHost: {host}\r\n\r\n").unwrap();
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        let body = answer.windows(4).position(|window| window == b"\r\n\r\n").unwrap() + 4;
        (String::from_utf8_lossy(&answer[9..12]).parse().unwrap(), answer[body..].to_vec())
    }

    pub fn get(&self, path: &str) -> (u16, Vec<u8>) {
        self.request(&format!("GET {path}"), &format!("127.0.0.1:{}", self.port))
    }

    /// The first state that satisfies `is_ready`.
    pub fn state(&self, is_ready: impl Fn(&Value) -> bool) -> Value {
        eventually(|| {
            Some(serde_json::from_slice(&self.get("/state?seen=0").1).unwrap()).filter(&is_ready)
        })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[track_caller]
pub fn eventually<T>(attempt: impl Fn() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(result) = attempt() {
            return result;
        }
        assert!(started.elapsed() < Duration::from_secs(30), "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

pub struct Browser {
    session: String,
    _driver: Listener,
}

fn agent() -> ureq::Agent {
    ureq::Agent::config_builder().proxy(None).build().into()
}

fn post(url: &str, body: Value) -> Value {
    agent().post(url).send_json(body).unwrap().body_mut().read_json::<Value>().unwrap()["value"]
        .take()
}

impl Browser {
    pub fn open(page: &Listener) -> Self {
        let mut command = Command::new("chromedriver");
        command.arg("--port=0");
        let driver = Listener::start(command, "started successfully on port ");
        let mut args = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--window-size=1400,1000",
        ];
        args.extend([
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ]);
        // Chromium will not start as root with its sandbox.
        args.extend(
            Command::new("id")
                .arg("-u")
                .output()
                .is_ok_and(|id| id.stdout == b"0\n")
                .then_some("--no-sandbox"),
        );
        let sessions = format!("http://127.0.0.1:{}/session", driver.port);
        let session = post(
            &sessions,
            json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"args": args}}}}),
        );
        let browser = Self {
            session: format!("{sessions}/{}", session["sessionId"].as_str().unwrap()),
            _driver: driver,
        };
        post(
            &format!("{}/url", browser.session),
            json!({"url": format!("http://127.0.0.1:{}/", page.port)}),
        );
        browser
    }

    /// `all(selector)` gives the visible elements.
    pub fn evaluate(&self, expression: &str) -> Value {
        let script = format!(
            "const all = (s) => [...document.querySelectorAll(s)].filter((e) => e.checkVisibility()); return {expression}"
        );
        post(&format!("{}/execute/sync", self.session), json!({"script": script, "args": []}))
    }

    #[track_caller]
    pub fn wait_for(&self, expression: &str, expected: Value) {
        eventually(|| (self.evaluate(expression) == expected).then_some(()));
    }

    /// `action` is WebDriver's: `click`, or `value` to type `text`.
    pub fn act(&self, selector: &str, action: &str, text: &str) {
        let element = post(
            &format!("{}/element", self.session),
            json!({"using": "css selector", "value": selector}),
        );
        let id = element.as_object().unwrap().values().next().unwrap().as_str().unwrap();
        post(&format!("{}/element/{id}/{action}", self.session), json!({"text": text}));
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = agent().delete(&self.session).call();
    }
}
