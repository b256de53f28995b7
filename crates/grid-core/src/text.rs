//! Text as people really save it, and places in it.

/// Decodes UTF-8, UTF-16 with a byte-order mark, or else Latin-1. Every space in the result is
/// ASCII, and it ends with its last token, without the Ctrl-Z that ends a DOS file.
pub fn decode(bytes: Vec<u8>) -> String {
    let mut text = match bytes.as_slice() {
        [0xFF, 0xFE, ..] => decode_utf16(&bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] => decode_utf16(&bytes, u16::from_be_bytes),
        _ => match String::from_utf8(bytes) {
            Ok(text) if text.is_ascii() => text,
            Ok(text) => with_plain_spaces(text.chars()),
            Err(error) => with_plain_spaces(error.as_bytes().iter().map(|&byte| byte.into())),
        },
    };
    text.truncate(text.trim_end_matches(|c: char| c.is_whitespace() || c == '\x1A').len());
    text
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.chunks(2).map(|pair| unit([pair[0], *pair.get(1).unwrap_or(&0)]));
    with_plain_spaces(char::decode_utf16(units).map(|c| c.unwrap_or('\u{FFFD}')))
}

fn with_plain_spaces(chars: impl Iterator<Item = char>) -> String {
    let plain = |c: char| if c.is_whitespace() && !c.is_ascii() { ' ' } else { c };
    chars.skip_while(|&c| c == '\u{FEFF}').map(plain).collect()
}

/// The line and column that follow `before`. A line ends in LF, CRLF or CR.
pub fn place_after(before: &[u8]) -> String {
    let (mut line, mut column, mut previous) = (1, 1, 0);
    for &byte in before {
        match byte {
            b'\n' if previous == b'\r' => {}
            b'\n' | b'\r' => (line, column) = (line + 1, 1),
            0x80..=0xBF => {} // the rest of a UTF-8 character
            _ => column += 1,
        }
        previous = byte;
    }
    format!("line {line}, column {column}")
}

/// A token as a message shows it: quoted, escaped and cut short.
pub fn quote(token: &str) -> String {
    match token.char_indices().nth(24) {
        Some((cut, _)) => format!("{:?}...", &token[..cut]),
        None if token.is_empty() => "the end of the input".to_string(),
        None => format!("{token:?}"),
    }
}
