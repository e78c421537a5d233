//! Serves the page on 127.0.0.1, and carries its requests to the host.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use cropmark_engine::{Diagnostic, tr};
use percent_encoding::percent_decode_str;
use subtle::ConstantTimeEq;

use super::bundled;
use super::connection::{self, Refusal, Request, Response};
use super::host::Host;

const USUAL_PORT: u16 = 4747;
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; connect-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";
const JSON: &str = "application/json";
const KINDS: [(&str, &str); 6] = [
    ("js", "text/javascript; charset=utf-8"),
    ("css", "text/css; charset=utf-8"),
    ("svg", "image/svg+xml"),
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("pdf", "application/pdf"),
];

pub struct Site {
    host: Arc<Host>,
    port: u16,
    /// What every path starts with: `/`, or `/SECRET/` for a page that may write.
    root: String,
}

/// A content type and a body.
type Answer = Result<(&'static str, Vec<u8>), Refusal>;

const NOT_FOUND: Refusal = (404, "Not found.\n");

impl Site {
    /// Gives the page's address.
    pub fn serve(host: Arc<Host>, port: Option<u16>) -> Result<String, Diagnostic> {
        let refusal = |error: &dyn std::fmt::Display| {
            Diagnostic::error(
                tr!("cannot serve the live page: {error}", error),
                tr!("choose another port with --port"),
            )
        };
        let listen = |port: u16| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = port
            .map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen)
            .map_err(|error| refusal(&error))?;
        let port = listener.local_addr().map_err(|error| refusal(&error))?.port();
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| refusal(&error))?;
        let root = match host.is_read_only {
            true => "/".into(),
            false => format!("/{:032x}/", u128::from_le_bytes(secret)),
        };
        let address = format!("http://127.0.0.1:{port}{root}");
        let site = Self { host, port, root };
        connection::serve(listener, move |request| site.respond(request));
        Ok(address)
    }

    fn respond(&self, mut request: Request) -> Response {
        let answer = self.admit(&request).and_then(|url| self.answer(&url, &mut request));
        let (status, (kind, body)) = answer.map_or_else(
            |(status, why)| (status, ("text/plain; charset=utf-8", why.into())),
            |found| (200, found),
        );
        // A picture's name follows from what it shows.
        let is_picture = status == 200 && request.url.contains("/pictures/");
        let headers = vec![
            ("Content-Type", kind),
            ("Cache-Control", if is_picture { "private, max-age=3600" } else { "no-store" }),
            // A browser's own PDF viewer does not work under the page's policy.
            (
                "Content-Security-Policy",
                if kind == "application/pdf" { "frame-ancestors 'none'" } else { POLICY },
            ),
            ("Cross-Origin-Resource-Policy", "same-origin"),
            ("Referrer-Policy", "same-origin"),
            ("X-Content-Type-Options", "nosniff"),
        ];
        Response { status, headers, body }
    }

    /// Gives the address below the root.
    fn admit(&self, request: &Request) -> Result<String, Refusal> {
        let is_ours = |address: &str, scheme: &str| {
            let ours = |name: &&str| {
                address.eq_ignore_ascii_case(&format!("{scheme}{name}:{}", self.port))
            };
            ["127.0.0.1", "localhost"].iter().any(ours)
        };
        // Another site that points its own name at this address would send that name.
        if !matches!(request.values("Host")[..], [host] if is_ours(host, "")) {
            return Err((403, tr!("This page answers only as 127.0.0.1 or localhost.")));
        }
        if !request.values("Origin").iter().all(|origin| is_ours(origin, "http://")) {
            return Err((403, tr!("This page answers no other site.")));
        }
        match request.url.split_at_checked(self.root.len()) {
            Some((root, rest)) if root.as_bytes().ct_eq(self.root.as_bytes()).into() => {
                Ok(rest.into())
            }
            _ => Err((403, tr!("Open the whole address that cropmark printed."))),
        }
    }

    fn answer(&self, url: &str, request: &mut Request) -> Answer {
        let path =
            percent_decode_str(url.split('?').next().unwrap_or_default()).decode_utf8_lossy();
        let parts = Vec::from_iter(path.splitn(3, '/'));
        let kind = |name: &str, other: &'static str| {
            KINDS
                .iter()
                .find(|(ending, _)| name.rsplit('.').next() == Some(ending))
                .map_or(other, |&(_, kind)| kind)
        };
        let json = |value: serde_json::Value| Ok((JSON, value.to_string().into()));
        match (request.method, &parts[..]) {
            ("POST", ["ask", page]) => Ok((JSON, self.host.ask(page, &request.text()?).into())),
            ("GET", _) => match parts[..] {
                ["about"] => json(serde_json::json!({ "isReadOnly": self.host.is_read_only })),
                ["changes", page, seen] => {
                    json(self.host.changes.wait(page, seen.parse().ok()).into())
                }
                ["pictures", key] => {
                    Ok(("image/svg+xml", self.host.picture(key).ok_or(NOT_FOUND)?.into()))
                }
                ["files", ticket, name] => {
                    let bytes = self.host.download(ticket, name).ok_or(NOT_FOUND)?;
                    Ok((kind(name, "application/octet-stream"), bytes))
                }
                ["examples"] => json(bundled::examples()),
                ["examples", id] => json(bundled::example(id)),
                _ => {
                    let bytes = bundled::page_file(&path).ok_or(NOT_FOUND)?;
                    Ok((kind(&path, "text/html; charset=utf-8"), bytes.into()))
                }
            },
            _ => Err((405, tr!("That method is not allowed."))),
        }
    }
}
