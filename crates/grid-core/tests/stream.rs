//! A stream reads as the whole text does, however it is cut.

use std::io::{self, Cursor, Read};

use fastrand::Rng;
use grid_core::prelude::*;

/// Gives a few bytes at a time.
struct Trickle(Cursor<Vec<u8>>, Rng);

impl Read for Trickle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.1.usize(1..9));
        self.0.read(&mut buffer[..len])
    }
}

fn saved_text(rng: &mut Rng) -> Vec<u8> {
    let odd = [
        "x",
        "é",
        "벽😀",
        "-",
        "+4",
        "1.5",
        "12:",
        "\0",
        "\x1A",
        "\u{FEFF}",
        "18446744073709551616",
    ];
    let spaces = [" ", " ", " ", "\n", "\n", "\r\n", "\r", "\t", " \n\n"];
    let mut text = String::from(["", "\u{FEFF}", " ", "\n"][rng.usize(..4)]);
    let (oddness, is_digits) = (rng.usize(..4), rng.bool());
    for _ in 0..rng.usize(..60) {
        text += &match rng.usize(..20) < oddness {
            true => odd[rng.usize(..odd.len())].to_string(),
            false if is_digits => rng.u8(..10).to_string(),
            false => (rng.i64(..) >> rng.u32(..64)).to_string(),
        };
        text += spaces[rng.usize(..[3, 5, spaces.len()][oddness % 3])];
    }
    text += ["", "7", "\x1A", "\0\0\n", "\x1A \u{A0}\0"][rng.usize(..5)];
    text.replace("\u{FEFF}\u{FEFF}", "\u{FEFF}").into_bytes()
}

/// All that a program learns from a random series of calls.
fn transcript(mut input: Input, mut rng: Rng) -> Vec<String> {
    let mut seen = Vec::new();
    for _ in 0..rng.usize(..25) {
        let size = Size { rows: rng.usize(..4), cols: rng.usize(..4) };
        seen.push(match rng.u8(..14) {
            0 => format!("{:?}", input.read::<(i64, u64)>()),
            1 => format!("{:?}", input.number::<i64>("x", ..)),
            2 => format!("{:?}", input.word("w")),
            3 | 4 => format!("{:?}", input.line("l")),
            5 => format!("{:?}", input.list::<u8>(rng.usize(..20))),
            6 => format!("{:?}", input.grid::<i64>(size, "g", ..)),
            7 => format!("{:?}", input.table::<i64>(size)),
            8 => format!("{:?}", input.line_grid(size)),
            9 => format!("{:?}", input.digit_grid(size, "d", ..)),
            10 => format!("{:?}", input.char_grid(size)),
            11 => format!("{:?}", input.is_at_line_end()),
            _ => format!("{:?}", input.read::<Index1>()),
        });
        seen.push(format!("{} {}", input.is_at_end(), input.error("more")));
    }
    // An empty line and the end look alike until more has arrived.
    seen.iter().map(|it| it.replace('\\', "").replace("the end of the input", "\"\"")).collect()
}

#[test]
fn any_split_gives_the_same_values_and_errors() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..500 {
        let (bytes, calls) = (saved_text(&mut rng), rng.fork());
        let streamed = Input::from_reader(Trickle(Cursor::new(bytes.clone()), rng.fork()));
        let whole = transcript(Input::new(bytes.clone()), calls.clone());
        assert_eq!(transcript(streamed, calls), whole, "{:?}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_complete_input_waits_for_no_end() {
    struct Silence;
    impl Read for Silence {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("a terminal would wait for ever")
        }
    }
    assert_eq!(
        Input::from_reader(b"1 2\n".chain(Silence)).read_all(|it| it.list(2)),
        Ok((vec![1, 2], vec![]))
    );
    assert_eq!(Input::from_reader(b"a b\r".chain(Silence)).line("a line").unwrap(), "a b");
}

#[test]
#[ignore = "takes seconds in a debug build"]
fn an_endless_token_or_line_is_refused() {
    let endless = |byte| Input::from_reader(b"1\n2 ".chain(io::repeat(byte)));
    for byte in *b"7 " {
        let error = endless(byte).list::<u8>(3).unwrap_err().to_string();
        assert_eq!(error, "line 2, column 1: the next token or line is over 64 MB");
    }

    struct Words;
    impl Read for Words {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            buffer.fill(b'a');
            buffer[0] = b' ';
            Ok(buffer.len())
        }
    }
    let error = Input::from_reader(Words).line("a line").unwrap_err().to_string();
    assert_eq!(error, "line 1, column 1: the next token or line is over 64 MB");
}

#[test]
fn a_failure_to_read_is_not_taken_for_the_end() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("unplugged"))
        }
    }
    let mut input = Input::from_reader(b"1 2 ".chain(Broken));
    assert_eq!((input.list(2), input.is_at_end()), (Ok(vec![1, 2]), false));
    assert!(input.read::<u8>().unwrap_err().to_string().ends_with("cannot read on: unplugged"));
}
