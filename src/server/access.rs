//! Who may ask.
//!
//! Any page that the user visits can make his browser send requests to loopback. Such a request has that page's
//! `Origin`; or, if the page's own name has been pointed at loopback, that name as its `Host`. Both are refused.

use std::{
    net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::Arc,
};

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use subtle::ConstantTimeEq;

use super::{Shared, refusal::Refusal};
use crate::{Error, Result, solver::excerpt};

const COOKIE: &str = "endlore_token";
const SHORTEST_TOKEN: usize = 16;

/// The page may run no script but its own files, ask no other server, and stand in no other page's frame.
const SAFETY_HEADERS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; object-src 'none'; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-cache"),
];

/// The names that a server answers to, and the token that it asks for.
///
/// ```
/// use endlore::server::Access;
///
/// assert!(Access::new("127.0.0.1".parse()?, None, vec![])?.token().is_none());
/// assert!(Access::new("0.0.0.0".parse()?, None, vec![])?.token().is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Access {
    is_loopback: bool,
    names: Vec<String>,
    token: Option<String>,
}

impl Access {
    /// For a server that listens on an address, and answers to some `names` besides `localhost` and its numbers. Beyond
    /// loopback it asks for a token, which is a random one unless it is given.
    pub fn new(address: IpAddr, token: Option<String>, names: Vec<String>) -> Result<Access> {
        let is_usable = |token: &str| {
            token.len() >= SHORTEST_TOKEN && token.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
        };
        let token = match token {
            Some(token) if !is_usable(&token) => {
                return Err(Error::Input(format!("a token is {SHORTEST_TOKEN} or more letters, digits, - and _")));
            }
            None if !address.is_loopback() => Some(random_token()?),
            token => token,
        };
        Ok(Access { is_loopback: address.is_loopback(), names, token })
    }

    /// What every request must bring, if anything.
    pub fn token(&self) -> Option<&str> {
        self.token.as_deref()
    }

    pub(super) fn url(&self, mut address: SocketAddr) -> String {
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
        }
        let query = self.token().map_or(String::new(), |token| format!("/?token={token}"));
        format!("http://{address}{query}")
    }

    /// The port is not compared, since a tunnel may change it.
    fn answers_to(&self, host: &str) -> bool {
        let Ok(authority) = host.parse::<Authority>() else { return false };
        let name = authority.host();
        match name.trim_matches(['[', ']']).parse::<IpAddr>() {
            _ if host.contains('@') => false,
            _ if self.names.iter().any(|own| own.eq_ignore_ascii_case(name)) => true,
            Ok(address) => address.is_loopback() || !self.is_loopback,
            Err(_) => name.eq_ignore_ascii_case("localhost"),
        }
    }

    fn check_source(&self, headers: &HeaderMap) -> std::result::Result<(), Refusal> {
        let host = text(headers, header::HOST).unwrap_or_default();
        if !self.answers_to(host) {
            let message = format!("this server does not answer to `{}`; --name adds a name", excerpt(host));
            return Err(Refusal::new(StatusCode::FORBIDDEN, message));
        }
        let is_own = |origin: &HeaderValue| {
            ["http://", "https://"].iter().any(|scheme| origin.as_bytes() == format!("{scheme}{host}").as_bytes())
        };
        if headers.get_all(header::ORIGIN).iter().all(is_own) {
            return Ok(());
        }
        Err(Refusal::new(StatusCode::FORBIDDEN, "this server does not answer other sites' pages"))
    }

    fn is_token(&self, offered: &str) -> bool {
        self.token().is_some_and(|token| token.as_bytes().ct_eq(offered.as_bytes()).into())
    }

    fn check_token(&self, headers: &HeaderMap) -> std::result::Result<(), Refusal> {
        let bearer = text(headers, header::AUTHORIZATION).and_then(|value| value.strip_prefix("Bearer "));
        let cookies = text(headers, header::COOKIE).unwrap_or_default().split(';');
        let cookies = cookies.filter_map(|cookie| cookie.trim().strip_prefix(COOKIE)?.strip_prefix('='));
        if self.token.is_none() || cookies.chain(bearer).any(|offered| self.is_token(offered)) {
            return Ok(());
        }
        let message =
            "this server asks for its token: open the address that it printed, or send `Authorization: Bearer TOKEN`";
        Err(Refusal::new(StatusCode::UNAUTHORIZED, message))
    }

    /// If a request is the printed address, moves its token out of the address bar and into a cookie.
    fn welcome(&self, request: &Request) -> Option<Response> {
        let offered = request.uri().query()?.strip_prefix("token=")?;
        if request.method() != Method::GET || !self.is_token(offered) {
            return None;
        }
        let cookie = format!("{COOKIE}={offered}; Path=/; HttpOnly; SameSite=Lax");
        Some((StatusCode::SEE_OTHER, [(header::SET_COOKIE, cookie), (header::LOCATION, "/".into())]).into_response())
    }
}

fn text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

fn random_token() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|cause| Error::Input(format!("cannot make a token: {cause}; give --token")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

/// Stands before every route.
pub(super) async fn guard(State(shared): State<Arc<Shared>>, request: Request, next: Next) -> Response {
    let access = &shared.access;
    let mut response = if let Err(refusal) = access.check_source(request.headers()) {
        refusal.into_response()
    } else if let Some(welcome) = access.welcome(&request) {
        welcome
    } else if let Err(refusal) = access.check_token(request.headers()) {
        ([(header::WWW_AUTHENTICATE, "Bearer")], refusal).into_response()
    } else {
        next.run(request).await
    };
    for (name, value) in SAFETY_HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
