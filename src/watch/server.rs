//! Serves the live page on 127.0.0.1. Every answer comes from memory: no request names a file.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use cropmark_engine::tr;
use cropmark_engine::unstable::{Picture, View};
use cropmark_engine::{Diagnostic, Diagnostics, Output};
use tiny_http::{Header, Method, Request, Response, Server};

const USUAL_PORT: u16 = 4747;
/// How long a request waits for news before it is answered with none.
const LONG_POLL: Duration = Duration::from_secs(25);
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; frame-ancestors 'none'";
const PAGE: [(&str, &str, &str); 3] = [
    ("/", "text/html; charset=utf-8", include_str!("../../web/index.html")),
    ("/app.js", "text/javascript; charset=utf-8", include_str!("../../web/app.js")),
    ("/app.css", "text/css; charset=utf-8", include_str!("../../web/app.css")),
];

pub struct Site {
    port: u16,
    contents: Mutex<Contents>,
    news: Condvar,
}

#[derive(Default)]
struct Contents {
    version: u64,
    /// The last good one.
    view: Option<View>,
    problems: String,
    has_errors: bool,
    pictures: HashMap<String, Picture>,
    /// `None` while they are being written.
    pdfs: Option<HashMap<String, Vec<u8>>>,
}

/// A content type and a body.
type Answer = (&'static str, Vec<u8>);

impl Site {
    pub fn serve(port: Option<u16>) -> Result<Arc<Self>, Diagnostic> {
        let listen = |port: u16| Server::http((Ipv4Addr::LOCALHOST, port));
        let server = port
            .map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen)
            .map_err(|error| {
                Diagnostic::error(
                    tr!("cannot serve the live page: {error}", error),
                    tr!("choose another port with --port"),
                )
            })?;
        let port = server.server_addr().to_ip().map_or(0, |address| address.port());
        let site = Arc::new(Self { port, contents: Mutex::default(), news: Condvar::new() });
        let serving = site.clone();
        thread::spawn(move || {
            for request in server.incoming_requests() {
                let site = serving.clone();
                thread::spawn(move || site.respond(request));
            }
        });
        Ok(site)
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn show(&self, view: View, warnings: &Diagnostics) {
        let pictures =
            view.pictures().map(|picture| (picture.key.clone(), picture.clone())).collect();
        let mut contents = self.contents();
        let (version, problems) = (contents.version + 1, warnings.to_string());
        *contents =
            Contents { version, view: Some(view), problems, pictures, ..Contents::default() };
        self.news.notify_all();
    }

    pub fn offer(&self, pdfs: &[Output]) {
        self.contents().pdfs =
            Some(pdfs.iter().map(|pdf| (pdf.name.clone(), pdf.bytes.clone())).collect());
        self.news.notify_all();
    }

    /// Leaves the last good pictures in place.
    pub fn show_problems(&self, problems: &Diagnostics) {
        let mut contents = self.contents();
        (contents.problems, contents.has_errors) = (problems.to_string(), true);
        contents.pdfs.get_or_insert_default();
        contents.version += 1;
        self.news.notify_all();
    }

    fn respond(&self, request: Request) {
        // Another site that points its own name at this address would send that name.
        let hosts = request
            .headers()
            .iter()
            .filter(|header| header.field.equiv("Host"))
            .map(|header| header.value.as_str());
        let ours = ["127.0.0.1", "localhost"].map(|name| format!("{name}:{}", self.port));
        let is_ours = matches!(hosts.collect::<Vec<_>>()[..], [host] if ours.iter().any(|ours| ours.eq_ignore_ascii_case(host)));
        let refusal = |status: u16, text: &str| (status, ("text/plain", text.as_bytes().to_vec()));
        let (status, (kind, body)) = match request.method() {
            _ if !is_ours => refusal(403, "This page answers only as 127.0.0.1 or localhost.\n"),
            Method::Get | Method::Head => self
                .answer(request.url())
                .map_or_else(|| refusal(404, "Not found.\n"), |answer| (200, answer)),
            _ => refusal(405, "Only GET is allowed.\n"),
        };
        let headers = [
            ("Content-Type", kind),
            ("Cache-Control", "no-store"),
            // A browser's own PDF viewer does not work under the page's policy.
            (
                "Content-Security-Policy",
                if kind == "application/pdf" { "frame-ancestors 'none'" } else { POLICY },
            ),
            ("Cross-Origin-Resource-Policy", "same-origin"),
            ("X-Content-Type-Options", "nosniff"),
        ];
        let headers =
            headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok());
        // The browser may have gone away meanwhile.
        let _ = request.respond(
            headers.fold(Response::from_data(body).with_status_code(status), Response::with_header),
        );
    }

    fn wait_while(&self, is_stale: impl Fn(&Contents) -> bool) -> MutexGuard<'_, Contents> {
        self.news
            .wait_timeout_while(self.contents(), LONG_POLL, |contents| is_stale(contents))
            .unwrap_or_else(PoisonError::into_inner)
            .0
    }

    fn answer(&self, url: &str) -> Option<Answer> {
        let (path, query) = url.split_once('?').unwrap_or((url, ""));
        if path == "/state" {
            let seen: u64 =
                query.strip_prefix("seen=").and_then(|seen| seen.parse().ok()).unwrap_or(0);
            let Contents { version, view, problems, has_errors, .. } =
                &*self.wait_while(|contents| contents.version == seen);
            let state = serde_json::json!({ "version": version, "view": view, "problems": problems, "hasErrors": has_errors });
            return Some(("application/json", state.to_string().into()));
        }
        if let Some(key) = path.strip_prefix("/pictures/") {
            let picture = self.contents().pictures.get(key)?.clone();
            return Some(("image/svg+xml", picture.svg().ok()?.into()));
        }
        if let Some(name) = path.strip_prefix("/files/") {
            let contents = self.wait_while(|contents| contents.pdfs.is_none());
            return Some(("application/pdf", contents.pdfs.as_ref()?.get(name)?.clone()));
        }
        PAGE.iter().find(|(known, ..)| *known == path).map(|&(_, kind, text)| (kind, text.into()))
    }
}
