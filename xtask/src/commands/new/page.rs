//! What a problem's URL gives away: its judge, and a name.

pub struct Page {
    host: String,
    /// The path's parts, in lower case.
    parts: Vec<String>,
}

/// Each site's name in the metadata, and its domains.
const SITES: [(&str, &[&str]); 8] = [
    ("atcoder", &["atcoder.jp"]),
    ("baekjoon", &["acmicpc.net", "boj.kr"]),
    ("codeforces", &["codeforces.com", "codeforces.ru", "codeforces.net"]),
    ("codingame", &["codingame.com"]),
    ("cses", &["cses.fi"]),
    ("dmoj", &["dmoj.ca"]),
    ("kattis", &["kattis.com"]),
    ("library-checker", &["yosupo.jp"]),
];

pub fn is_url(text: &str) -> bool {
    text.starts_with("https://") || text.starts_with("http://") || Page::at(text).site().is_some()
}

/// The problem's page, where the package's name gives it away.
pub fn url_of(package: &str) -> Option<String> {
    let number = package.strip_prefix("boj-").filter(|number| is_number(number))?;
    Some(format!("https://www.acmicpc.net/problem/{number}"))
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl Page {
    pub fn at(url: &str) -> Self {
        let url = url.to_lowercase();
        let rest = url.split_once("://").map_or(&*url, |(_, rest)| rest);
        let mut parts = rest.split(['?', '#']).next().unwrap_or(rest).split('/');
        let host = parts.next().and_then(|host| host.split(':').next()).unwrap_or_default().into();
        Self { host, parts: parts.filter(|part| !part.is_empty()).map(str::to_owned).collect() }
    }

    pub fn site(&self) -> Option<&'static str> {
        let is_ours =
            |domain: &&str| self.host == *domain || self.host.ends_with(&format!(".{domain}"));
        SITES.iter().find(|(_, domains)| domains.iter().any(is_ours)).map(|(site, _)| *site)
    }

    /// What contestants call the problem, at a judge whose URLs we know.
    pub fn usual_name(&self) -> Option<String> {
        let parts: Vec<_> = self.parts.iter().map(String::as_str).collect();
        let lettered = |judge: &str, contest: &str, index: &str| {
            let joint = if index.starts_with(|it: char| it.is_ascii_digit()) { "-" } else { "" };
            format!("{judge}-{contest}{joint}{index}")
        };
        Some(match (self.site()?, &parts[..]) {
            ("codeforces", [.., "contest" | "gym", contest, "problem", index])
            | ("codeforces", [.., "problem" | "gymproblem", contest, index]) => {
                lettered("cf", contest, index)
            }
            ("atcoder", [.., "tasks", task]) => task.replace('_', "-"),
            ("baekjoon", ["problem", number] | [number]) => format!("boj-{number}"),
            ("baekjoon", ["contest", "problem", contest, index]) => lettered("boj", contest, index),
            ("cses", [contest, "task", index]) if is_number(contest) => {
                lettered("cses", contest, index)
            }
            ("cses", [_, "task" | "view" | "submit", number]) => format!("cses-{number}"),
            _ => return None,
        })
    }

    /// Such as `timus-1000`: the judge's own word in its host name, and the path's last part.
    pub fn rough_name(&self) -> String {
        let judge = self.host.rsplit('.').nth(1).unwrap_or(&self.host);
        format!("{judge}-{}", self.parts.last().map_or("", String::as_str))
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("https://codeforces.com/contest/2999/problem/A", "codeforces", "cf-2999a")]
    #[case(
        "https://m1.codeforces.com/problemset/problem/2999/E2?locale=en",
        "codeforces",
        "cf-2999e2"
    )]
    #[case("https://codeforces.com/gym/104114/problem/B/", "codeforces", "cf-104114b")]
    #[case("https://codeforces.com/group/x/contest/921/problem/01", "codeforces", "cf-921-01")]
    #[case("atcoder.jp/contests/abc300/tasks/abc300_a#top", "atcoder", "abc300-a")]
    #[case("https://www.acmicpc.net/problem/2178", "baekjoon", "boj-2178")]
    #[case("http://boj.kr/2178", "baekjoon", "boj-2178")]
    #[case("https://cses.fi/problemset/task/1192/", "cses", "cses-1192")]
    fn a_known_judge_gives_a_name(#[case] url: &str, #[case] site: &str, #[case] name: &str) {
        let page = Page::at(url);
        assert_eq!((page.site(), page.usual_name().as_deref()), (Some(site), Some(name)));
    }

    #[rstest]
    fn a_look_alike_is_no_known_judge(
        #[values("https://notatcoder.jp/tasks/a", "https://example.com/cses.fi/", "")] url: &str,
    ) {
        assert_eq!(Page::at(url).site(), None);
    }

    #[test]
    fn every_site_is_one_that_the_judge_knows() {
        for (site, _) in SITES {
            gridjump_judge::Site::named(site, &serde_json::Value::Null).unwrap();
        }
    }
}
