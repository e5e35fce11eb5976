//! `endlore serve`: its routes and its guards, over real sockets on loopback.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::Path,
    process::{Child, Stdio},
};

use endlore::{
    commands::{Settings, Workbench},
    server::Access,
};
use serde_json::{Value, json};

use crate::{Desk, each};

const CAPABLANCA: &str = "7k/8/8/8/8/8/8/R6K w";
const TOKEN: &str = "0123456789abcdef";

/// A server of our own, which stops when this is dropped.
struct Server {
    child: Child,
    url: String,
    host: String,
}

struct Answer {
    status: u16,
    head: String,
    body: String,
}

impl Server {
    fn start(desk: &Desk, options: &str) -> Server {
        let mut child = desk.command(&format!("serve --port 0 {options}")).stdout(Stdio::piped()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let host = url.split('/').nth(2).unwrap().to_owned();
        Server { child, url, host }
    }

    /// Sends the start of a request. HTTP/1.0 has the answer come plain, and end with the connection.
    fn open(&self, line: &str, headers: &[&str], length: usize) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let own_host = format!("Host: {}", self.host);
        let host = Some(own_host.as_str()).filter(|_| !headers.iter().any(|header| header.starts_with("Host:")));
        let headers: String = headers.iter().copied().chain(host).flat_map(|header| [header, "\r\n"]).collect();
        write!(stream, "{line} HTTP/1.0\r\n{headers}Content-Length: {length}\r\n\r\n").unwrap();
        stream
    }

    fn send(&self, line: &str, headers: &[&str], body: &str) -> Answer {
        let mut stream = self.open(line, headers, body.len());
        stream.write_all(body.as_bytes()).unwrap();
        Answer::read(stream)
    }

    fn post(&self, command: &str, request: Value) -> Answer {
        self.send(&format!("POST /api/{command}"), &[], &request.to_string())
    }

    fn ask(&self, command: &str, request: Value) -> Value {
        let answer = self.post(command, request);
        assert_eq!(answer.status, 200, "{}", answer.body);
        answer.json()
    }

    /// Starts a request for events, and reads them up to a line that holds some text.
    fn follow(&self, command: &str, request: Value, until: &str) -> TcpStream {
        let body = request.to_string();
        let mut stream = self.open(&format!("POST /api/{command}"), &["Accept: text/event-stream"], body.len());
        stream.write_all(body.as_bytes()).unwrap();
        assert!(BufReader::new(&stream).lines().any(|line| line.unwrap().contains(until)), "no `{until}`");
        stream
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

impl Answer {
    fn read(mut stream: TcpStream) -> Answer {
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Answer { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() }
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap()
    }

    fn error(&self) -> String {
        self.json()["error"].as_str().unwrap().into()
    }
}

#[test]
fn a_request_gets_what_json_prints() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    assert!(server.url.starts_with("http://127.0.0.1:"));
    let games = "[FEN \"7k/8/8/8/8/8/8/R6K w\"]\n\n1. Ra7 Kg8 *\n\n[Event \"Bad\"]\n\n1. e5 *\n";
    desk.write("games.pgn", games);
    for (command, request, line) in [
        ("probe", json!({"position": CAPABLANCA, "metric": "dtm"}), format!("'{CAPABLANCA}' --metric dtm")),
        ("why", json!({"position": CAPABLANCA, "move": "Ra7"}), format!("'{CAPABLANCA}' Ra7")),
        ("chart", json!({"position": CAPABLANCA, "vary": "R"}), format!("'{CAPABLANCA}' --vary R")),
        ("stats", json!({"ending": "KXvK", "board": "5x4", "man": ["X=WF"]}), "KXvK --board 5x4 --man X=WF".into()),
        ("prove", json!({"strategy": "search-3", "ending": "KRvK"}), "search-3 --ending KRvK".into()),
        ("annotate", json!({"text": games}), "games.pgn".into()),
    ] {
        let answer = server.post(command, request);
        assert_eq!((answer.status, answer.body), (200, desk.run(&format!("{command} {line} --json")).out));
    }
}

#[test]
fn a_bad_request_gets_the_command_lines_message_and_the_server_goes_on() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    for (status, command, request, line) in [
        (400, "probe", json!({"position": "8/8 w"}), "'8/8 w'"),
        (400, "stats", json!({"ending": "KRvK", "metric": "far"}), "KRvK --metric far"),
        (400, "test", json!({"ending": "KRvK", "concept": "edge(k) == rom(k)"}), "KRvK 'edge(k) == rom(k)'"),
        (409, "stats", json!({"ending": "KQvKR", "no_solve": true}), "KQvKR --no-solve"),
        (422, "solve", json!({"ending": "KQRvKQR", "board": "40"}), "KQRvKQR --board 40"),
    ] {
        let answer = server.post(command, request);
        let printed = desk.run(&format!("{command} {line} --quiet")).err;
        assert_eq!((answer.status, format!("error: {}\n", answer.error())), (status, printed));
    }
    let place = &server
        .post("prove", json!({"strategy": {"name": "s", "text": "ending KRvK\nhorizon 2 goal rom(k)"}}))
        .json()["place"];
    assert_eq!([&place["line"], &place["column"]], [2, 16]);

    let nested = format!("{{\"position\": {}", "[".repeat(100_000));
    for body in ["{", "[]", "{\"position\": 3}", &nested] {
        assert_eq!(server.send("POST /api/probe", &[], body).status, 400);
    }
    assert_eq!(Answer::read(server.open("POST /api/annotate", &[], (4 << 20) + 1)).status, 413);
    assert_eq!(server.send("GET /api/probe", &[], "").status, 405);
    assert_eq!(server.send("POST /api/nothing", &[], "").status, 404);
    assert_eq!(server.ask("probe", json!({"position": CAPABLANCA}))["depth"], 9);
}

#[test]
fn no_request_names_a_file_or_a_program() {
    let desk = Desk::new();
    desk.write("own.lore", "ending KRvK\noracle dtc");
    desk.write("krk-induced", "a file that hides the shipped strategy from the command line");
    let server = Server::start(&desk, "");
    for command in ["export", "query", "learn", "mine", "induce", "survey"] {
        assert_eq!(server.send(&format!("POST /api/{command}"), &[], "").status, 403, "{command}");
    }
    for (command, request) in [
        ("tables", json!({"action": {"remove": {"all": true}}})),
        ("probe", json!({"file": "own.lore"})),
        ("probe", json!({"position": CAPABLANCA, "syzygy": "."})),
        ("probe", json!({"position": CAPABLANCA, "tables": "elsewhere"})),
        ("chart", json!({"position": CAPABLANCA, "output": "chart.svg"})),
        ("find", json!({"ending": "KRvK", "concepts": ["own.lore"]})),
        ("find", json!({"ending": "KRvK", "strategies": ["own.lore"]})),
        ("annotate", json!({"file": "own.lore"})),
        ("study", json!({"source": "own.lore"})),
        ("prove", json!({"strategy": "own.lore"})),
        ("check", json!({"rules": "own.lore"})),
        ("advise", json!({"strategy": "uci:touch started", "position": CAPABLANCA})),
        ("compare", json!({"ending": "KRvK", "strategies": ["shortest", "uci:touch started"]})),
    ] {
        let answer = server.post(command, request.clone());
        let is_by_the_list = ["has no option", "is not a shipped"].iter().any(|words| answer.error().contains(words));
        assert!(answer.status == 400 && is_by_the_list, "{command} {request}: {}", answer.body);
    }
    let [there, absent] = ["own.lore", "not.lore"].map(|name| server.post("probe", json!({"position": name})).error());
    assert_eq!(there.replace("own", "not"), absent);
    assert_eq!(server.send("GET /../own.lore", &[], "").status, 404);
    assert_eq!(desk.list(""), ["krk-induced", "own.lore"]);
    assert_eq!(server.ask("prove", json!({"strategy": "krk-induced"}))["proved"], 175_168);

    // The job refuses too, in case the list is ever wrong.
    let job = Workbench::new(desk.path("tables")).job(Settings::default()).unwrap().without_files();
    for request in [json!({"strategy": "uci:touch started"}), json!({"strategy": "shortest", "file": "own.lore"})] {
        let refused = job.call("advise", request.as_object().unwrap().clone(), &mut |_| Ok(())).unwrap_err();
        assert!(refused.to_string().contains("can name no file"));
    }
}

#[test]
fn a_foreign_host_or_origin_is_refused() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--name club.example");
    let own_origin = format!("Origin: http://{}", server.host);
    for (status, header) in [
        (200, own_origin.as_str()),
        (200, "Host: localhost:9000"),
        (200, "Host: [::1]:9000"),
        (200, "Host: club.example"),
        (403, "Host: other.example"),
        (403, "Host: localhost.other.example"),
        (403, "Host: 192.0.2.1"),
        (403, "Host: "),
        (403, "Origin: http://other.example"),
        (403, "Origin: http://127.0.0.1:1"),
        (403, "Origin: null"),
    ] {
        let statuses = ["GET /", "POST /api/tables"].map(|line| server.send(line, &[header], "").status);
        assert_eq!(statuses, [status; 2], "{header}");
    }
}

#[test]
fn beyond_loopback_there_is_a_token_and_every_request_needs_it() {
    let token = |address: &str| Access::new(address.parse().unwrap(), None, vec![]).unwrap().token().map(String::from);
    assert_eq!([token("127.0.0.1"), token("::1")], [None, None]);
    assert_ne!(token("0.0.0.0").unwrap(), token("0.0.0.0").unwrap());

    let desk = Desk::new();
    assert_eq!(desk.run("serve --port 0 --token short").code, Some(2));
    let server = Server::start(&desk, &format!("--token {TOKEN}"));
    assert!(server.url.ends_with(&format!("/?token={TOKEN}")));
    let welcome = server.send(&format!("GET /?token={TOKEN}"), &[], "");
    assert!(welcome.status == 303 && welcome.head.contains(&format!("endlore_token={TOKEN}; Path=/; HttpOnly")));
    for (status, header) in [
        (401, "Accept: */*".to_owned()),
        (401, format!("Authorization: Bearer {TOKEN}0")),
        (401, "Cookie: endlore_token=".to_owned()),
        (200, format!("Authorization: Bearer {TOKEN}")),
        (200, format!("Cookie: other=1; endlore_token={TOKEN}")),
    ] {
        let statuses = ["GET /", "POST /api/tables"].map(|line| server.send(line, &[&header], "").status);
        assert_eq!(statuses, [status; 2], "{header}");
    }
}

#[test]
fn the_servers_settings_are_defaults_and_no_solve_binds() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--board 6x5 --no-solve");
    assert_eq!(
        [&server.ask("shelf", json!({}))["files"], &server.ask("shelf", json!({"board": "9"}))["files"]],
        [6, 9]
    );
    let refused = server.post("solve", json!({"ending": "KRvK", "no_solve": false}));
    assert_eq!((refused.status, &refused.json()["missing"]["table"]), (409, &json!("KRvK 6x5")));
    assert_eq!(server.ask("cost", json!({"ending": "KRvK"}))["tables"], 2);
}

#[test]
fn a_long_solve_holds_up_no_look_up_and_stops_when_its_request_closes() {
    let desk = Desk::new();
    let server = Server::start(&desk, "--threads 1");
    let long = json!({"ending": "KQvKR", "board": "14x14"});
    let next = json!({"ending": "KNvK", "board": "30x30"});
    let solving = server.follow("solve", long.clone(), "solving KQvKR 14x14");
    assert_eq!(server.ask("probe", json!({"position": CAPABLANCA}))["depth"], 9);
    let mut waiting = server.follow("solve", next, "waiting: other work");
    drop(solving);
    let mut rest = String::new();
    waiting.read_to_string(&mut rest).unwrap();
    assert!(rest.contains("event: response") && rest.ends_with("event: end\ndata: null\n\n"), "{rest}");
    assert_eq!(server.ask("cost", long)["tables"], 1);
}

#[test]
fn too_many_open_requests_are_refused_at_once() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    // Each holds a place while its body is awaited. The server says when it has begun to wait.
    let hold = |_| {
        let mut stream = TcpStream::connect(&server.host).unwrap();
        let head = "POST /api/tables HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nExpect: 100-continue";
        write!(stream, "{head}\r\nContent-Length: 2\r\n\r\n").unwrap();
        stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
        stream
    };
    let held: Vec<TcpStream> = (0..128).map(hold).collect();
    assert_eq!(server.send("POST /api/tables", &[], "").status, 429);
    for mut stream in held {
        stream.write_all(b"{}").unwrap();
        assert_eq!(Answer::read(stream).status, 200);
    }
    assert_eq!(server.send("POST /api/tables", &[], "").status, 200);
}

#[test]
fn every_file_of_the_page_is_built_in() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let page = Path::new(env!("CARGO_MANIFEST_DIR")).join("explorer/page");
    let mut paths = vec![page.clone()];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension != "ts") {
            let name = path.strip_prefix(&page).unwrap().to_string_lossy().replace('\\', "/");
            let answer = server.send(&format!("GET /{name}"), &[], "");
            assert!(answer.body == std::fs::read_to_string(&path).unwrap(), "add {name} to src/server/page.rs");
            assert!(answer.head.contains("content-security-policy: default-src 'self'"));
        }
    }
}

#[test]
fn a_board_gets_its_moves_games_and_rounds() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let view = server.ask("view", json!({"position": "k3/4/3p/K3 b", "board": "4x4", "promotions": "QA"}));
    assert_eq!([&view["ending"], &view["stronger_first"]], ["KvKP", "KPvK"]);
    assert_eq!(each(&view["moves"], "promotion"), json!(["a", "q", null, null, null]));
    let mated = server.ask("view", json!({"position": "R5k1/8/6K1/8/8/8/8/8 b"}));
    assert_eq!([&mated["end"], &mated["check"]], ["mate", "g8"]);

    let game = server
        .ask("replay", json!({"text": format!("[FEN \"{CAPABLANCA}\"]\n\n1. Ra7 {{ slow }} (1. Rg1 Kh7) Kg8 *")}));
    assert_eq!(each(&game["moves"], "uci"), json!(["a1a7", "h8g8"]));
    assert_eq!(each(&game["moves"][0]["variations"][0], "san"), json!(["Rg1", "Kh7"]));
    assert_eq!(server.post("replay", json!({"text": "1. e4 e5 *"})).status, 400);

    for (position, pen) in [("7k/8/8/8/8/8/8/K5R1 b", "black"), ("k5r1/8/8/8/8/8/8/7K w", "white")] {
        let patterns = server.ask("patterns", json!({"position": position}));
        assert_eq!((&patterns["defender"], patterns["pen"].as_array().unwrap().len()), (&json!(pen), 7));
        assert_eq!(patterns["concepts"][0]["name"], "cut_off");
    }

    let start = server.ask("start", json!({"ending": "KRvK", "depth": 1, "seed": 7}));
    let round = server.ask("round", json!({"position": start["fen"], "side": "black"}));
    assert!(round["expected"] == "loss" && round["reply"]["san"].as_str().unwrap().ends_with('#'));
    let over =
        server.ask("round", json!({"position": start["fen"], "side": "black", "moves": [round["reply"]["uci"]]}));
    assert_eq!(over["result"], "loss");
}

#[test]
fn a_goals_zones_hold_the_men_where_its_line_ends_in_any_orientation_and_colouring() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    let text = "ending KRvK\nhorizon 4\ngoal safe(2) and diagram { k: rank ..2; R: up 1; K: up 2, right 0..1 }";
    let strategy = json!({"name": "own", "text": text});
    let mut zones = 0;
    for seed in 0..12 {
        let start = server.ask("start", json!({"ending": "KRvK", "strategy": strategy, "goal": 1, "seed": seed}));
        let given = endlore::solver::Position::from_fen(&Default::default(), start["fen"].as_str().unwrap()).unwrap();
        for position in [given.swapped(), given] {
            let goal = &server.ask("goal", json!({"strategy": strategy, "position": position.to_string()}))["goal"];
            let line = goal["line"].as_array().unwrap();
            assert!((line.len() as u64) < 2 * goal["within"].as_u64().unwrap());
            let end = line.last().unwrap()["fen"].as_str().unwrap();
            let end = endlore::solver::Position::from_fen(&Default::default(), end).unwrap();
            for zone in goal["zones"].as_array().unwrap() {
                let (_, square) = end.men().iter().find(|(man, _)| zone["man"] == man.symbol().to_string()).unwrap();
                assert!(zone["squares"].as_array().unwrap().contains(&json!(end.board().name(*square))), "{position}");
                zones += 1;
            }
        }
    }
    assert_eq!(zones, 12 * 2 * 3);
}
