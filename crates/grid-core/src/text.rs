//! Text as people really save it, and places in it.

/// The most that a program reads as one text.
pub const MAX_BYTES: usize = 64 << 20;

/// Decodes UTF-8, UTF-16 with a byte-order mark, or else Latin-1. Every space in the result is
/// ASCII. It lacks the NUL or Ctrl-Z with which some programs end a file.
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
    let is_end_mark = |c: char| c == '\0' || c == '\x1A';
    let content = text.trim_end_matches(|c: char| c.is_whitespace() || is_end_mark(c)).len();
    if let Some(spaces) = text[content..].find(is_end_mark) {
        text.truncate(content + spaces);
    }
    text
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.chunks(2).map(|pair| unit([pair[0], *pair.get(1).unwrap_or(&0)]));
    char::decode_utf16(units).map(|c| c.unwrap_or('\u{FFFD}')).collect()
}

#[inline]
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// How many bytes come before the first space. It looks at eight at a time.
#[inline]
pub fn token_len(text: &[u8]) -> usize {
    const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);
    let mut len = 0;
    while let Some(&[a, b, c, d, e, f, g, h]) = text.get(len..len + 8) {
        let word = u64::from_le_bytes([a, b, c, d, e, f, g, h]);
        // The subtraction turns on the top bit of the first byte that is below '!'.
        let low_bytes = word.wrapping_sub(EACH_BYTE * b'!' as u64) & !word & (EACH_BYTE * 0x80);
        if low_bytes != 0 {
            len += low_bytes.trailing_zeros() as usize / 8;
            break;
        }
        len += 8;
    }
    // What is left is the last few bytes, or a control character that is no space.
    while len < text.len() && !is_space(text[len]) {
        len += 1;
    }
    len
}

/// A message about what follows `before`, with its line and column. A line ends in LF, CRLF or
/// CR, and the bytes that continue a UTF-8 character take no column.
pub fn placed(before: &[u8], first_line: usize, message: &str) -> String {
    let (mut line, mut column, mut previous) = (first_line, 1, 0);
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
        None => format!("{token:?}"),
    }
}
