//! Puts text on the clipboard: through the system's own tool, or else through the terminal.

use std::io::{self, IsTerminal, Seek, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Result, bail};

/// A tool that waits for a display which is gone must not hold up the command.
const PATIENCE: Duration = Duration::from_secs(5);

const POWERSHELL: &str = "[Console]::InputEncoding = [Text.Encoding]::UTF8; \
    Set-Clipboard -Value ([Console]::In.ReadToEnd())";

/// Returns what was done, in words for the user.
pub fn copy(text: &str) -> Result<&'static str> {
    if tools(text).iter().any(|tool| feed(tool, text).unwrap_or(false)) {
        return Ok("copied to the clipboard");
    }
    let request = format!("\x1b]52;c;{}\x07", base64(text.as_bytes()));
    if io::stderr().is_terminal() {
        io::stderr().write_all(request.as_bytes())?;
    } else if io::stdout().is_terminal() {
        io::stdout().write_all(request.as_bytes()).and_then(|()| io::stdout().flush())?;
    } else {
        let names: Vec<_> = tools(text).iter().map(|tool| tool[0]).collect();
        bail!("there is no terminal, and none of these worked: {}", names.join(", "));
    }
    Ok("sent to the terminal, which copies it if it allows OSC 52")
}

/// Commands that copy their standard input, the likeliest first.
fn tools(text: &str) -> Vec<&'static [&'static str]> {
    let is_set = |name: &str| env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_wsl = || {
        let kernel = std::fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
        is_set("WSL_DISTRO_NAME") || kernel.to_lowercase().contains("microsoft")
    };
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
    let mut command = Command::new(tool[0]);
    command.envs((tool[0] == "pbcopy").then_some(("LC_ALL", "en_US.UTF-8")));
    // Some leave a child behind that serves the text, and it would keep our pipes open.
    command.args(&tool[1..]).stdin(input).stdout(Stdio::null()).stderr(Stdio::null());
    let (mut child, started) = (command.spawn()?, Instant::now());
    while started.elapsed() < PATIENCE {
        if let Some(status) = child.try_wait()? {
            return Ok(status.success());
        }
        thread::sleep(Duration::from_millis(5));
    }
    child.kill().and_then(|()| child.wait()).map(|_| false)
}

fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut text = String::new();
    for chunk in bytes.chunks(3) {
        let bits = (0..3).fold(0, |bits, at| bits << 8 | usize::from(*chunk.get(at).unwrap_or(&0)));
        let digit = |at: usize| char::from(DIGITS[bits >> (18 - 6 * at) & 63]);
        text.extend((0..4).map(|at| if at <= chunk.len() { digit(at) } else { '=' }));
    }
    text
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("", "")]
    #[case("f", "Zg==")]
    #[case("fn", "Zm4=")]
    #[case("fn é?", "Zm4gw6k/")]
    fn base64_pads_and_takes_any_byte(#[case] text: &str, #[case] encoded: &str) {
        assert_eq!(super::base64(text.as_bytes()), encoded);
    }
}
