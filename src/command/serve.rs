//! `warplens serve`. The launcher moves the bytes, and what is served to whom is decided here.

use clap::Args;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::flags::whole_number;
use super::host::{Host, HostCall, ResponseBody, Visit};
use super::refusal;
use crate::Result;

const ADDRESS: &str = "127.0.0.1";
const DEFAULT_PORT: u16 = 7447;
const INDEX: &str = "/index.html";
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

#[derive(Args)]
#[command(override_usage = "warplens serve [FILE] [options]", after_help = "Serves on 127.0.0.1 only.")]
pub(super) struct Serve {
    /// A profile, which the printed address then opens
    #[arg(value_name = "FILE")]
    paths: Vec<String>,
    /// Serve the Perfetto UI in DIR with the plugin added, in place of our page
    #[arg(long, value_name = "DIR")]
    perfetto: Option<String>,
    /// Default: 7447, or any free port if that is taken
    #[arg(long, value_name = "N", value_parser = whole_number::<u16>)]
    port: Option<u16>,
}

/// All that is served.
#[derive(Default)]
struct Site {
    /// A URL's prefix and its folder. The first that fits is used.
    folders: Vec<(&'static str, String)>,
    /// The name of the user's profile, and its path.
    profile: Option<(String, String)>,
    /// Stands in for the root's `index.html`.
    index: Option<String>,
}

impl Serve {
    /// Runs until the user interrupts it.
    pub async fn run(self, host: &mut Host) -> Result<u8> {
        let profile = match &self.paths[..] {
            [] => None,
            [path] if host.look(path).await?.is_some_and(|entry| entry.size.is_some()) => {
                Some((path.rsplit(['/', '\\']).next().unwrap_or(path).to_owned(), path.clone()))
            }
            [path] if host.look(path).await?.is_some() => {
                return Err(refusal(format!(
                    "{path}: serve takes one file; drop a folder on the page, or serve its report --json"
                )));
            }
            [path] => return Err(refusal(format!("{path}: there is no such file"))),
            _ => return Err(refusal("serve takes one file; drop several on the page")),
        };
        let (site, route) = match self.perfetto {
            Some(folder) => (perfetto_site(host, folder).await?, "#!/viewer"),
            None => (Site { folders: vec![("/", built_folder(host, "www").await?)], ..Site::default() }, ""),
        };
        let site = Site { profile, ..site };

        let origin = format!("http://{ADDRESS}:{}", listen(host, self.port).await?);
        let query = site.profile.as_ref().map(|(name, _)| {
            let url = format!("{origin}/profile/{}", utf8_percent_encode(name, ESCAPED));
            format!("?url={}", utf8_percent_encode(&url, ESCAPED))
        });
        host.print(format!("warplens is at {origin}/{route}{}\n", query.unwrap_or_default())).await?;
        loop {
            let visit = host.ask(HostCall::NextVisit {}).await?;
            host.ask::<()>(site.response(host, &visit).await).await?;
        }
    }
}

async fn listen(host: &Host, chosen: Option<u16>) -> Result<u16> {
    let ports = chosen.map_or(vec![DEFAULT_PORT, 0], |port| vec![port]);
    for &port in &ports {
        if let Some(port) = host.ask(HostCall::Listen { address: ADDRESS, port }).await? {
            return Ok(port);
        }
    }
    Err(refusal(format!("--port: {ADDRESS}:{} is already in use", ports[0])))
}

async fn built_folder(host: &Host, name: &'static str) -> Result<String> {
    host.ask::<Option<String>>(HostCall::BuiltFolder { name }).await?.ok_or_else(|| {
        refusal(
            "this copy of warplens was built without its web page. Build it on a machine that has Node.js",
        )
    })
}

async fn perfetto_site(host: &Host, folder: String) -> Result<Site> {
    let bytes = host.read(&format!("{folder}{INDEX}")).await.unwrap_or_default();
    let mut html = String::from_utf8_lossy(&bytes).into_owned();
    let start = start_of_head(&html)
        .ok_or_else(|| refusal(format!("--perfetto: {folder} has no index.html of a Perfetto UI")))?;
    html.insert_str(start, r#"<script src="/warplens/warplens-perfetto.js"></script>"#);
    let folders = vec![("/warplens/", built_folder(host, "script-tag").await?), ("/", folder)];
    Ok(Site { folders, profile: None, index: Some(html) })
}

/// The position after `<head>`, which may have attributes.
fn start_of_head(html: &str) -> Option<usize> {
    let lower = html.to_ascii_lowercase();
    let mut ends_of_name = lower.match_indices("<head").map(|(at, name)| at + name.len());
    let at = ends_of_name.find(|&at| lower[at..].starts_with(|c: char| c == '>' || c.is_whitespace()))?;
    Some(at + lower[at..].find('>')? + 1)
}

impl Site {
    async fn response(&self, host: &Host, visit: &Visit) -> HostCall {
        let respond = |status, content_type, body| {
            let headers = vec![
                ("content-type", content_type),
                ("cache-control", "no-cache"),
                ("x-content-type-options", "nosniff"),
            ];
            HostCall::Respond { status, headers, body }
        };
        let refuse = |status, text: &str| respond(status, "text/plain", ResponseBody::Text(text.into()));
        if !is_this_machine(&visit.host) {
            return refuse(403, "Only 127.0.0.1 and localhost are served");
        }
        let path = percent_decode_str(visit.target.split('?').next().unwrap_or_default()).decode_utf8_lossy();
        let path = path.strip_suffix('/').map_or(path.to_string(), |folder| format!("{folder}{INDEX}"));
        match self.body(host, &path).await {
            Some(body) => respond(200, content_type(&path), body),
            None => refuse(404, "Not found"),
        }
    }

    async fn body(&self, host: &Host, path: &str) -> Option<ResponseBody> {
        if let Some(index) = self.index.as_ref().filter(|_| path == INDEX) {
            return Some(ResponseBody::Text(index.clone()));
        }
        if let Some((_, file)) =
            self.profile.as_ref().filter(|(name, _)| path.strip_prefix("/profile/") == Some(name))
        {
            return Some(ResponseBody::File(file.clone()));
        }
        let (folder, rest) =
            self.folders.iter().find_map(|(prefix, folder)| Some((folder, path.strip_prefix(prefix)?)))?;
        // Neither `..` nor a link may lead out of the folder.
        let root = host.look(folder).await.ok()??.real_path;
        let file = host.look(&format!("{root}/{rest}")).await.ok()??;
        let is_inside = file.real_path.strip_prefix(&root)?.starts_with(separator_of(&root));
        (is_inside && file.size.is_some()).then_some(ResponseBody::File(file.real_path))
    }
}

/// WebAssembly does not know which system it runs on, but an absolute path shows it.
fn separator_of(absolute_path: &str) -> char {
    if absolute_path.starts_with('/') { '/' } else { '\\' }
}

/// Another site could point its own name at this address and read the profile. Any port will do, for SSH tunnels.
fn is_this_machine(host: &str) -> bool {
    let name =
        host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    [ADDRESS, "localhost", "[::1]"].iter().any(|known| name.eq_ignore_ascii_case(known))
}

fn content_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("css") => "text/css",
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("json") => "application/json",
        Some("png") => "image/png",
        Some("svg") => "image/svg+xml",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    }
}
