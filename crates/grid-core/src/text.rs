//! Text as people really save it, and places in it.

/// Decodes UTF-8, UTF-16 with a byte-order mark, or else Latin-1. Every space in the result is
/// ASCII, and it ends with its last token, without the Ctrl-Z that ends a DOS file.
pub fn decode(bytes: Vec<u8>) -> String {
    let mut text = match bytes[..] {
        [0xFF, 0xFE, ..] => utf16(&bytes, u16::from_le_bytes),
        [0xFE, 0xFF, ..] => utf16(&bytes, u16::from_be_bytes),
        _ => String::from_utf8(bytes)
            .unwrap_or_else(|latin1| latin1.into_bytes().into_iter().map(char::from).collect()),
    };
    if !text.is_ascii() {
        let is_odd_space = |c: char| c.is_whitespace() && !c.is_ascii();
        text = text.trim_start_matches('\u{FEFF}').replace(is_odd_space, " ");
    }
    text.truncate(text.trim_end_matches(|c: char| c.is_whitespace() || c == '\x1A').len());
    text
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.chunks(2).map(|pair| unit([pair[0], *pair.get(1).unwrap_or(&0)]));
    char::decode_utf16(units).map(|c| c.unwrap_or('\u{FFFD}')).collect()
}

/// A message about what follows `before`, with its line and column. A line ends in LF, CRLF or
/// CR, and the bytes that continue a UTF-8 character take no column.
pub fn placed(before: &[u8], message: &str) -> String {
    let (mut line, mut column, mut previous) = (1, 1, 0);
    for &byte in before {
        match byte {
            b'\n' if previous == b'\r' => {}
            b'\n' | b'\r' => (line, column) = (line + 1, 1),
            0x80..=0xBF => {}
            _ => column += 1,
        }
        previous = byte;
    }
    format!("line {line}, column {column}: {message}")
}

/// A token as a message shows it: quoted, escaped and cut short.
pub fn quote(token: &str) -> String {
    match token.char_indices().nth(24) {
        Some((cut, _)) => format!("{:?}...", &token[..cut]),
        None if token.is_empty() => "the end of the input".to_string(),
        None => format!("{token:?}"),
    }
}
