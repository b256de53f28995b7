//! The clipboard, through the system's own tool. Failing that, the terminal can take a copy.

use std::fs::File;
use std::io::{self, IsTerminal, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Result, bail};

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::console::note;

/// A tool that waits for a display which is gone must not hold up the command.
const TIMEOUT: Duration = Duration::from_secs(5);

const POWERSHELL: &str = "[Console]::InputEncoding = [Text.Encoding]::UTF8; \
    Set-Clipboard -Value ([Console]::In.ReadToEnd())";

const POWERSHELL_PASTE: &str =
    "[Console]::OutputEncoding = [Text.Encoding]::UTF8; Get-Clipboard -Raw";

/// GNU screen prints the rest of a control string that is longer than its buffer.
const SCREEN_CHUNK: usize = 76;
/// In the target directory: the name of the problem whose bundle was copied last.
const RECEIPT: &str = "clipboard";

/// What was done, in words for the user. If nothing was, it says why.
pub fn copy_bundle(source: &str, label: &str, target_dir: &Path) -> Option<&'static str> {
    let done = copy(source)
        .inspect_err(|cause| note!("warning: cannot copy to the clipboard: {cause}"))
        .ok()?;
    let _ = fs::write(target_dir.join(RECEIPT), label);
    Some(done)
}

/// After this, no bundle is taken to be on the clipboard.
pub fn forget(target_dir: &Path) {
    let _ = fs::remove_file(target_dir.join(RECEIPT));
}

/// The user pastes without looking, so a round that has copied nothing must say so.
pub fn earlier_contents(target_dir: &Path) -> String {
    match fs::read_to_string(target_dir.join(RECEIPT)) {
        Ok(label) => format!("the clipboard still holds an earlier bundle of {label}"),
        Err(_) => "the clipboard holds no bundle from this watch".to_owned(),
    }
}

/// What it holds, in a file that has no name.
pub fn paste() -> Result<File> {
    let mut tools: Vec<&[&str]> = Vec::new();
    if cfg!(windows) || is_wsl() {
        tools.push(&["powershell.exe", "-NoProfile", "-Command", POWERSHELL_PASTE]);
    }
    if cfg!(target_os = "macos") {
        tools.push(&["pbpaste"]);
    }
    if is_set("WAYLAND_DISPLAY") {
        tools.push(&["wl-paste", "--no-newline"]);
    }
    if cfg!(unix) {
        tools.extend([
            &["xclip", "-selection", "clipboard", "-o"][..],
            &["xsel", "--clipboard", "--output"],
        ]);
    }
    for tool in &tools {
        let mut pasted = tempfile::tempfile()?;
        if run(tool, Stdio::null(), pasted.try_clone()?.into()).unwrap_or(false) {
            pasted.rewind()?;
            return Ok(pasted);
        }
    }
    let names: Vec<_> = tools.iter().map(|tool| tool[0]).collect();
    bail!(
        "cannot read the clipboard, as none of these worked: {}; paste the statement into `describe --from -`",
        names.join(", ")
    )
}

/// Returns what was done, in words for the user.
fn copy(text: &str) -> Result<&'static str> {
    match tools(text).iter().find(|tool| feed(tool, text).unwrap_or(false)) {
        Some(["tmux", ..]) => {
            return Ok("sent through tmux to the terminal, which copies it if it allows OSC 52");
        }
        Some(_) => return Ok("copied to the clipboard"),
        None => {}
    }
    let is_screen = env::var("TERM").is_ok_and(|term| term.starts_with("screen"));
    let request = osc_52(text, !is_set("TMUX") && (is_set("STY") || is_screen));
    if io::stderr().is_terminal() {
        io::stderr().write_all(&request)?;
    } else if io::stdout().is_terminal() {
        io::stdout().write_all(&request).and_then(|()| io::stdout().flush())?;
    } else {
        let names: Vec<_> = tools(text).iter().map(|tool| tool[0]).collect();
        bail!("there is no terminal, and none of these worked: {}", names.join(", "));
    }
    Ok("sent to the terminal, which copies it if it allows OSC 52")
}

/// Asks the terminal to copy `text`. GNU screen passes on only what is wrapped for it.
fn osc_52(text: &str, is_in_screen: bool) -> Vec<u8> {
    let request = format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text)).into_bytes();
    let wrap = |chunk: &[u8]| [b"\x1bP", chunk, b"\x1b\\"].concat();
    if is_in_screen { request.chunks(SCREEN_CHUNK).flat_map(wrap).collect() } else { request }
}

fn is_set(variable: &str) -> bool {
    env::var_os(variable).is_some_and(|value| !value.is_empty())
}

fn is_wsl() -> bool {
    let kernel = fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
    is_set("WSL_DISTRO_NAME") || kernel.to_lowercase().contains("microsoft")
}

/// Commands that copy their standard input, the likeliest first.
fn tools(text: &str) -> Vec<&'static [&'static str]> {
    let mut tools: Vec<&[&str]> = Vec::new();
    // Over SSH, this machine's clipboard is not the one that the user pastes from.
    if !is_set("SSH_CONNECTION") {
        if cfg!(windows) || is_wsl() {
            tools.extend([
                &["clip.exe"][..],
                &["powershell.exe", "-NoProfile", "-Command", POWERSHELL],
            ]);
            // clip.exe is quicker, but leaves a byte-order mark before any other text.
            if !text.is_ascii() {
                tools.reverse();
            }
        }
        tools.extend(cfg!(target_os = "macos").then_some(&["pbcopy"][..]));
    }
    if cfg!(unix) {
        let mut desktop: [&[&str]; 3] = [
            &["xclip", "-selection", "clipboard"],
            &["xsel", "--clipboard", "--input"],
            &["wl-copy"],
        ];
        desktop.rotate_right(usize::from(is_set("WAYLAND_DISPLAY")));
        tools.extend(desktop);
        tools.extend(is_set("TMUX").then_some(&["tmux", "load-buffer", "-w", "-"][..]));
    }
    tools
}

/// Whether the tool took the text.
fn feed(tool: &[&str], text: &str) -> io::Result<bool> {
    let mut input = tempfile::tempfile()?;
    if tool[0] == "clip.exe" && !text.is_ascii() {
        let units = "\u{feff}".encode_utf16().chain(text.encode_utf16());
        input.write_all(&units.flat_map(u16::to_le_bytes).collect::<Vec<_>>())?;
    } else {
        input.write_all(text.as_bytes())?;
    }
    input.rewind()?;
    run(tool, input.into(), Stdio::null())
}

/// Whether it has succeeded in time.
fn run(tool: &[&str], stdin: Stdio, stdout: Stdio) -> io::Result<bool> {
    let mut command = Command::new(tool[0]);
    if tool[0].starts_with("pb") {
        command.env("LC_ALL", "en_US.UTF-8");
    }
    // Some leave a child behind that serves the text, and it would keep our pipes open.
    command.args(&tool[1..]).stdin(stdin).stdout(stdout).stderr(Stdio::null());
    // That child must also outlive a round of `watch`, which ends with its whole process group.
    gridjump_judge::detach(&mut command);
    let (mut child, started) = (command.spawn()?, Instant::now());
    while started.elapsed() < TIMEOUT {
        if let Some(status) = child.try_wait()? {
            return Ok(status.success());
        }
        thread::sleep(Duration::from_millis(5));
    }
    child.kill().and_then(|()| child.wait()).map(|_| false)
}

#[cfg(test)]
mod tests {
    #[test]
    fn screen_gets_the_same_request_in_short_pieces() {
        let text = "fn main() {}\n".repeat(100);
        let wrapped = String::from_utf8(super::osc_52(&text, true)).unwrap();
        let pieces = wrapped.split_terminator("\x1b\\").map(|it| it.strip_prefix("\x1bP").unwrap());
        assert!(pieces.clone().all(|piece| piece.len() < 256));
        assert_eq!(pieces.collect::<String>().as_bytes(), super::osc_52(&text, false));
    }
}
