//! Where a request goes, and through which proxy.

use std::net::IpAddr;

use anyhow::{Context, Result};
use ureq::http::Uri;
use ureq::{Proxy, ProxyProtocol};

/// `path` under `base`, which may already end in all or part of it. A query, as gateways use, is kept.
pub fn url(base: &str, path: &str) -> Result<Uri> {
    let (base, query) = base.split_at(base.find('?').unwrap_or(base.len()));
    let base = base.trim_end_matches('/');
    let mut part_ends = path
        .match_indices('/')
        .map(|(at, _)| at)
        .chain([path.len()]);
    let shared = part_ends.rfind(|end| {
        base.ends_with(&path[..*end]) && !base.ends_with(&format!("/{}", &path[..*end]))
    });
    let url = format!("{base}{}{query}", &path[shared.unwrap_or(0)..])
        .parse::<Uri>()
        .ok();
    // The text is not shown, as it may hold a password.
    url.filter(|url| {
        matches!(url.scheme_str(), Some("http" | "https"))
            && url.host().is_some_and(|host| !host.is_empty())
    })
    .context(
        "the base URL is not an http:// or https:// address; set git config `pith.baseUrl` to one",
    )
}

/// Without a password or a query.
pub fn shown(url: &Uri) -> String {
    let port = url
        .port_u16()
        .map(|port| format!(":{port}"))
        .unwrap_or_default();
    format!(
        "{}://{}{port}{}",
        url.scheme_str().unwrap_or_default(),
        url.host().unwrap_or_default(),
        url.path()
    )
}

/// As curl chooses it. ureq's own choice ignores the URL's scheme, and would send this machine's traffic away.
pub fn proxy(url: &Uri, variable: impl Fn(&str) -> Option<String>) -> Result<Option<Proxy>> {
    let either_case = |name: &str| variable(name).or_else(|| variable(&name.to_ascii_uppercase()));
    let name = format!("{}_proxy", url.scheme_str().unwrap_or_default());
    let Some(address) = either_case(&name)
        .or_else(|| either_case("all_proxy"))
        .filter(|_| !is_local(url))
    else {
        return Ok(None);
    };
    let exceptions = either_case("no_proxy").unwrap_or_default();
    if exceptions
        .split([',', ' '])
        .any(|entry| covers(entry, url.host().unwrap_or_default()))
    {
        return Ok(None);
    }
    let is_supported =
        |proxy: &Proxy| matches!(proxy.protocol(), ProxyProtocol::Http | ProxyProtocol::Https);
    let proxy = Proxy::new(&address).ok().filter(is_supported);
    proxy
        .map(Some)
        .with_context(|| format!("the proxy is not an HTTP one; set {name} or no_proxy"))
}

/// Whether an entry of `no_proxy` names a host or a domain above it.
fn covers(entry: &str, host: &str) -> bool {
    let (domain, host) = (
        entry.trim_start_matches(['*', '.']).to_ascii_lowercase(),
        host.to_ascii_lowercase(),
    );
    entry == "*"
        || (!domain.is_empty() && (host == domain || host.ends_with(&format!(".{domain}"))))
}

fn is_local(url: &Uri) -> bool {
    let host = url.host().unwrap_or_default().trim_matches(['[', ']', '.']);
    let is_here =
        |address: IpAddr| address.to_canonical().is_loopback() || address.is_unspecified();
    covers("localhost", host) || host.parse().is_ok_and(is_here)
}

#[cfg(test)]
mod tests {
    use super::super::wire::WIRES;
    use super::*;

    #[test]
    fn the_vendors_urls() {
        assert_eq!(
            WIRES.map(|wire| url(wire.vendor_url, wire.path).unwrap().to_string()),
            [
                "https://api.anthropic.com/v1/messages",
                "https://api.openai.com/v1/responses",
                "https://api.openai.com/v1/chat/completions"
            ]
        );
    }

    #[test]
    fn a_base_may_hold_part_of_the_path() {
        for base in [
            "http://v1",
            "http://v1/",
            "http://v1/v1",
            "http://v1/v1/messages/",
        ] {
            assert_eq!(
                url(base, "/v1/messages").unwrap(),
                "http://v1/v1/messages",
                "{base}"
            );
        }
        let gateway = url("https://me:word@localhost:1/a/?key=1", "/responses").unwrap();
        assert_eq!(gateway.path_and_query().unwrap(), "/a/responses?key=1");
        assert_eq!(shown(&gateway), "https://localhost:1/a/responses");
        for base in [
            "localhost:11434",
            "ftp://localhost",
            "http://a b",
            "http://:1",
        ] {
            assert!(url(base, "/responses").is_err(), "{base}");
        }
    }

    #[test]
    fn the_proxy_follows_the_scheme_and_spares_this_machine() {
        let variables = [
            ("HTTPS_PROXY", "secure:1"),
            ("all_proxy", "http://any:1"),
            ("NO_PROXY", "a.test, .b.test"),
        ];
        let chosen = |address: &str| {
            let variable = |name: &str| {
                variables
                    .iter()
                    .find(|pair| pair.0 == name)
                    .map(|pair| pair.1.to_owned())
            };
            proxy(&address.parse().unwrap(), variable)
                .unwrap()
                .map(|proxy| proxy.host().to_owned())
        };
        assert_eq!(chosen("https://data.test").as_deref(), Some("secure"));
        assert_eq!(chosen("http://data.test").as_deref(), Some("any"));
        for host in [
            "a.test",
            "x.A.test",
            "b.test",
            "LocalHost:1",
            "127.0.0.2",
            "[::1]:1",
            "0.0.0.0",
        ] {
            assert_eq!(chosen(&format!("https://{host}")), None, "{host}");
        }
    }

    #[test]
    fn a_proxy_that_cannot_be_used_is_not_bypassed() {
        let variable =
            |name: &str| (name == "ALL_PROXY").then(|| "socks5://localhost:1".to_owned());
        assert!(proxy(&"https://data.test".parse().unwrap(), variable).is_err());
    }
}
