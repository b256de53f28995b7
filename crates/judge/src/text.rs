//! Reads text as people save it, and shows bytes that a terminal would hide or obey.

use std::fmt::Write;
use std::io::Read;
use std::string::FromUtf8Error;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// The bytes without a byte-order mark or a final Ctrl-Z. Marked UTF-16 becomes UTF-8.
pub fn decode(bytes: &[u8]) -> Vec<u8> {
    let mut decoder =
        DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
    let mut text = Vec::with_capacity(bytes.len());
    decoder.read_to_end(&mut text).expect("a slice can be read");
    text.pop_if(|last| *last == 0x1a);
    text
}

/// A stored file as a judge would give it to a program: UTF-8, with LF at the ends of lines and
/// only ASCII's spaces. A file that is not UTF-8 is taken for Latin-1.
pub fn plain(bytes: &[u8]) -> Vec<u8> {
    let bytes = with_plain_line_ends(bytes);
    if bytes.is_ascii() {
        return bytes;
    }
    let as_latin1 = |error: FromUtf8Error| error.into_bytes().into_iter().map(char::from).collect();
    let text = String::from_utf8(bytes).unwrap_or_else(as_latin1);
    text.replace(|letter: char| letter.is_whitespace() && !letter.is_ascii(), " ").into()
}

/// The bytes decoded, and with LF at the ends of lines.
pub(crate) fn with_plain_line_ends(bytes: &[u8]) -> Vec<u8> {
    let decoded = decode(bytes);
    if !decoded.contains(&b'\r') {
        return decoded;
    }
    let has_only_cr = !decoded.contains(&b'\n');
    let mut pieces = decoded.split(|&byte| byte == b'\r');
    let mut text = pieces.next().unwrap_or_default().to_vec();
    for piece in pieces {
        if !piece.starts_with(b"\n") {
            text.push(if has_only_cr { b'\n' } else { b'\r' });
        }
        text.extend_from_slice(piece);
    }
    text
}

/// The bytes on one line, with escapes for what is invisible or is not UTF-8.
pub fn visible(bytes: &[u8]) -> String {
    let mut shown = String::new();
    for chunk in bytes.utf8_chunks() {
        for letter in chunk.valid().chars() {
            match letter {
                '"' | '\'' | '\\' => shown.push(letter),
                _ => shown.extend(letter.escape_debug()),
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// At most `width` bytes of `line` around byte `focus`, made visible, with `…` where it is cut.
pub(crate) fn excerpt(line: &[u8], focus: usize, width: usize) -> String {
    let letter_start = |at: usize| {
        let starts_letter = |&at: &usize| line.get(at).is_none_or(|byte| byte & 0xc0 != 0x80);
        (at.saturating_sub(3)..=at).rev().find(starts_letter).unwrap_or(at)
    };
    let start = if focus < width * 3 / 4 { 0 } else { focus - width / 2 };
    let [start, end] = [start, start + width].map(|at| letter_start(at.min(line.len())));
    let mark = |is_cut| if is_cut { "…" } else { "" };
    format!("{}{}{}", mark(start > 0), visible(&line[start..end]), mark(end < line.len()))
}

/// One line, made visible. A long one loses its middle.
pub fn abridged(line: &[u8]) -> String {
    match line.len() {
        ..=160 => visible(line),
        length => (excerpt(line, 0, 90) + &excerpt(line, length - 25, 50)).replace("……", "…"),
    }
}

#[cfg(test)]
mod tests {
    #[rstest::rstest]
    #[case::utf8("\u{FEFF}é\u{A0}1\r\n".as_bytes())]
    #[case::utf16(b"\xFF\xFE\xE9\0 \x001\0\r\0\n\0")]
    #[case::latin1(b"\xE9\xA01\r\x1A")]
    fn a_program_gets_plain_utf8(#[case] saved: &[u8]) {
        assert_eq!(super::plain(saved), "é 1\n".as_bytes());
    }
}
