//! Decides who may connect.

use std::net::{IpAddr, SocketAddr};

use constant_time_eq::constant_time_eq;
use shader_build::Diagnostic;
use shader_reload::__serve::{Handshake, StatusCode, Uri};

use crate::arguments::Serving;
use crate::{Failure, wrong_call};

const TOKEN_VARIABLE: &str = "SHADER_RELOAD_TOKEN";

pub struct Admission {
    token: Option<String>,
    origins: Vec<String>,
}

impl Admission {
    pub fn new(serving: &Serving, address: SocketAddr) -> Result<Self, Failure> {
        let token = serving.token.clone().or_else(|| std::env::var(TOKEN_VARIABLE).ok());
        let token = token.filter(|token| !token.is_empty());
        if token.is_none() && !address.ip().is_loopback() {
            let error = Diagnostic::error(format!(
                "other machines can reach {address}, so it needs a token"
            ))
            .with_help(format!("give a long random one in `--token` or {TOKEN_VARIABLE}"));
            return Err(Failure::WrongCall(error.into()));
        }
        // It stands in a URL as it is.
        if token
            .iter()
            .flat_map(|it| it.chars())
            .any(|it| !it.is_ascii_alphanumeric() && !"-._~".contains(it))
        {
            return Err(wrong_call("a token may hold only ASCII letters, digits, and `-._~`"));
        }
        let origin = |text: &String| {
            let uri =
                text.parse::<Uri>().ok().filter(|it| it.scheme().is_some() && it.path() == "/");
            uri.map(|_| text.trim_end_matches('/').to_ascii_lowercase()).ok_or_else(|| {
                wrong_call(format!("`{text}` is no origin, which is like http://192.168.1.5:8000"))
            })
        };
        Ok(Self {
            token,
            origins: serving.allow_origin.iter().map(origin).collect::<Result<_, _>>()?,
        })
    }

    /// Browsers say which page is asking, and no page can change that. Other programs say nothing.
    pub fn refusal(&self, handshake: &Handshake) -> Option<(StatusCode, String)> {
        let origins = handshake.headers().get_all("Origin").iter();
        let mut origins = origins.map(|it| String::from_utf8_lossy(it.as_bytes()));
        if let Some(origin) = origins.find(|it| !self.allows(it)) {
            let reason = format!("pages from {origin:?} are served only with `--allow-origin`");
            return Some((StatusCode::FORBIDDEN, reason));
        }
        let mut query = handshake.uri().query().unwrap_or_default().split('&');
        let shown = query.find_map(|pair| pair.strip_prefix("token=")).unwrap_or_default();
        let is_wrong = !constant_time_eq(self.token.as_ref()?.as_bytes(), shown.as_bytes());
        let reason = if shown.is_empty() {
            "the address must end in `?token=` and the server's token"
        } else {
            "the token is wrong"
        };
        is_wrong.then(|| (StatusCode::UNAUTHORIZED, reason.into()))
    }

    fn allows(&self, origin: &str) -> bool {
        let is_loopback = |host: &str| {
            host == "localhost"
                || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
        };
        self.origins.iter().any(|allowed| allowed == origin)
            || origin.parse::<Uri>().is_ok_and(|uri| uri.host().is_some_and(is_loopback))
    }
}
