//! `edit`: who may ask it, and what it writes.

use std::fs;
use std::io::{self, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::live::{Live, first_piece};
use crate::support::{Project, SPELLS, assert_has};

fn set_damage(to: &str) -> Value {
    json!({"op": "edit", "edit": {"kind": "setting", "key": "vars.damage", "text": to}})
}

fn write_file(path: &str) -> Value {
    json!({"op": "edit", "force": true, "edit": {"kind": "file", "path": path, "text": "# Mine"}})
}

#[test]
fn every_request_needs_the_secret_and_our_own_host_and_origin() {
    let project = Project::new(SPELLS);
    let live = Live::edit(&project, &[]);
    assert_eq!(live.root.len(), 34);
    assert_ne!(live.root, Live::edit(&project, &[]).root);
    let (root, port, host) = (&live.root, live.port, live.host());
    let statuses = |root: &str, headers: &str| {
        [("GET", ""), ("GET", "examples"), ("POST", "ask/page")].map(|(method, path)| {
            let body = set_damage("9").to_string();
            live.request(&format!("{method} {root}{path}"), headers, &body).0
        })
    };
    for wrong in ["/".into(), format!("/{}/", "0".repeat(32)), format!("{}/", &root[..20])] {
        assert_eq!(statuses(&wrong, &host), [403; 3], "{wrong}");
    }
    for headers in [
        format!("Host: other.example:{port}"),
        format!("Host: 127.0.0.1.other.example:{port}"),
        "Host: localhost".into(),
        "Accept: */*".into(),
        format!("{host}\r\nOrigin: http://other.example"),
        format!("{host}\r\nOrigin: null"),
        format!("{host}\r\nOrigin: http://127.0.0.1:1"),
    ] {
        assert_eq!(statuses(root, &headers), [403; 3], "{headers}");
    }
    assert_eq!(project.text("cards.toml"), SPELLS);
    let ours = format!("Host: localhost:{port}\r\nOrigin: http://localhost:{port}");
    assert_eq!(statuses(root, &ours), [200; 3]);
    assert_eq!(project.text("cards.toml"), SPELLS.replace("damage = 2", "damage = 9"));
    assert_eq!(live.request(&format!("DELETE {root}"), &host, "").0, 405);
}

#[test]
fn it_reads_and_writes_only_inside_the_games_folder() {
    let project = Project::empty();
    project.write("game/cards.toml", SPELLS);
    project.write("beside/notes.toml", "# Private");
    let absolute = project.path("beside/notes.toml").display().to_string();
    let mut paths = vec!["../beside/notes.toml", "..\\beside\\notes.toml", &absolute];
    paths.extend([".git/config", ".git/hooks/a.toml"]);
    #[cfg(unix)]
    for (link, target) in [("link", "beside"), ("link.toml", "beside/notes.toml")] {
        std::os::unix::fs::symlink(project.path(target), project.path("game").join(link)).unwrap();
        paths.extend(["link/notes.toml", "link/new.toml", "link.toml"]);
    }
    // Not even where it may read.
    for flags in [&["game", "--allow-read", "beside"][..], &["game"]] {
        let live = Live::edit(&project, flags);
        for path in &paths {
            assert!(live.answer(&write_file(path))["problems"].is_array(), "{path}");
            let read = live.answer(&json!({"op": "read", "path": path}));
            assert!(flags.len() > 1 || !read.to_string().contains("Private"), "{path}");
        }
    }
    assert_eq!(project.list("beside"), ["notes.toml"]);
    assert_eq!(project.text("beside/notes.toml"), "# Private");
    assert!(!project.path("game/.git").exists());
}

#[test]
fn a_change_outside_shows_and_is_never_overwritten_unasked() {
    let project = Project::new(SPELLS);
    let live = Live::edit(&project, &[]);
    live.view();
    let stamp = live.ask(json!({"op": "settings"}))["stamp"].take();
    live.is_told_of(|| project.edit("cards.toml", "damage = 2", "damage = 5"));
    assert_has(&first_piece(&live.view())["words"].to_string(), &["Deal 5"]);
    let mut edit = set_damage("3");
    edit["stamp"] = stamp;
    assert!(live.ask(edit.clone())["conflict"].is_object());
    assert_has(&project.text("cards.toml"), &["damage = 5"]);
    edit["force"] = true.into();
    live.ask(edit);
    assert_has(&project.text("cards.toml"), &["damage = 3"]);
    live.ask(json!({"op": "undo"}));
    assert_eq!(project.text("cards.toml"), SPELLS.replace("damage = 2", "damage = 5"));
    assert_eq!(project.list(""), ["cards.toml"]);
}

#[cfg(unix)]
#[test]
fn a_saved_file_keeps_its_permissions_and_a_link_to_it_stays() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::empty();
    project.write("real.toml", SPELLS);
    fs::set_permissions(project.path("real.toml"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("real.toml", project.path("cards.toml")).unwrap();
    Live::edit(&project, &[]).ask(set_damage("3"));
    assert_has(&project.text("real.toml"), &["damage = 3"]);
    assert!(project.path("cards.toml").is_symlink());
    assert_eq!(project.path("real.toml").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn each_of_our_games_can_be_started_in_a_new_folder() {
    let project = Project::empty();
    let json =
        |live: &Live, path: &str| serde_json::from_slice::<Value>(&live.get(path).1).unwrap();
    let examples = json(&Live::edit(&project, &[]), "examples");
    assert_eq!(examples.as_array().unwrap().len(), 4);
    for example in examples.as_array().unwrap() {
        let id = example["id"].as_str().unwrap();
        let live = Live::edit(&project, &[id]);
        assert_eq!(live.view()["hasGame"], false);
        assert!(!project.path(id).exists());
        live.ask(json!({"op": "start", "files": json(&live, &format!("examples/{id}"))}));
        let source = format!("{}/games/{id}/cards.toml", env!("CARGO_MANIFEST_DIR"));
        assert_eq!(project.read(&format!("{id}/cards.toml")), fs::read(source).unwrap());
        project.ok(&["stats", id]);
    }
}

#[test]
fn a_pictures_address_works_again_after_a_restart() {
    let project = Project::new(SPELLS);
    let live = Live::edit(&project, &[]);
    let key = first_piece(&live.view())["front"][0]["key"].as_str().unwrap().to_owned();
    let picture = live.get(&format!("pictures/{key}"));
    let again = Live::edit(&project, &[]);
    again.view();
    assert_eq!((picture.0, again.get(&format!("pictures/{key}"))), (200, picture));
}

#[test]
fn connections_that_wait_hold_up_no_other_and_a_vast_request_is_refused_unread() {
    let project = Project::new(SPELLS);
    let live = Live::edit(&project, &[]);
    let connect = || TcpStream::connect(("127.0.0.1", live.port)).unwrap();
    let mut idle = Vec::from_iter((0..20).map(|_| connect()));
    assert_eq!(live.get("about").0, 200);
    let (root, host) = (&live.root, live.host());
    let mut last = idle.pop().unwrap();
    write!(last, "POST {root}ask/page HTTP/1.1\r\n{host}\r\nContent-Length: 999999999\r\n\r\n")
        .unwrap();
    assert!(io::read_to_string(last).unwrap().starts_with("HTTP/1.1 413"));
}
