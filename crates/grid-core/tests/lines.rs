//! Lines and rows, in files as people save them.

use grid_core::prelude::*;
use rstest::rstest;

const SIZE: Size = Size { rows: 2, cols: 3 };

#[rstest]
#[case::as_it_is(|text: &str| text.into())]
#[case::crlf(|text: &str| text.replace('\n', "\r\n").into())]
#[case::cr(|text: &str| text.replace('\n', "\r").into())]
#[case::no_final_newline(|text: &str| text.trim_end_matches('\n').into())]
#[case::blank_lines_at_the_end(|text: &str| format!("{text}\n \n").into())]
#[case::byte_order_mark(|text: &str| format!("\u{FEFF}{text}").into())]
#[case::ctrl_z(|text: &str| format!("{text}\x1A\r\n").into())]
#[case::nul(|text: &str| format!("{text}\0").into())]
#[case::nuls_without_a_newline(|text: &str| format!("{}\0\0", text.trim_end_matches('\n')).into())]
fn every_reader_takes_a_file_saved(#[case] save: fn(&str) -> Vec<u8>) {
    let text = " a title\n\n7 \n #é\n\n012\n980\n8 the rest\nlast \n";
    let parse = |input: &mut Input| {
        assert_eq!([input.line("a title")?, input.line("a gap")?], [" a title", ""]);
        assert_eq!(input.number("N", ..), Ok(7));
        assert_eq!(input.line_grid(SIZE)?.to_string(), " #é\n   ");
        assert_eq!(input.digit_grid(SIZE, "a digit", ..)?.to_string(), "0 1 2\n9 8 0");
        assert_eq!(input.number("M", ..), Ok(8));
        assert_eq!([input.line("a name")?, input.line("a name")?], ["the rest", "last "]);
        Ok(input.is_at_end())
    };
    assert_eq!(Input::new(save(text)).read_all(parse), Ok((true, vec![])));
}

#[test]
fn a_blank_last_row_is_a_row() {
    assert_eq!(Input::new("###\n   \n").line_grid(SIZE).unwrap().to_string(), "###\n   ");
}

#[test]
fn errors_name_the_place_and_the_cause() {
    let huge = Size { rows: usize::MAX, cols: usize::MAX };
    let after_a_line = |text: &str| {
        let mut input = Input::new(text);
        input.line("a name").unwrap();
        input
    };
    let errors = [
        Input::new("").line("a name").unwrap_err(),
        after_a_line("ada\n").line("a name").unwrap_err(),
        after_a_line("ada b\r\n").error("a short name"),
        after_a_line("\nada").error("a short name"),
        Input::new("# #\n# ##").line_grid(SIZE).unwrap_err(),
        Input::new("# #\n").line_grid(SIZE).unwrap_err(),
        Input::new("# #\n").line_grid(huge).unwrap_err(),
        Input::new("# #\n").char_grid(huge).unwrap_err(),
        Input::new("010\n021").digit_grid(SIZE, "a cell", 0..=1).unwrap_err(),
        Input::new("111\n110").digit_grid(SIZE, "a cell", 1..).unwrap_err(),
        Input::new("01é").digit_grid(SIZE, "a cell", ..).unwrap_err(),
        Input::new("010\n01").digit_grid(SIZE, "a cell", ..).unwrap_err(),
        Input::new("010\n").digit_grid(huge, "a cell", ..).unwrap_err(),
        Input::new(*b"\xFF\xFE1\0").number("N", 0..=9).unwrap_err(),
    ];
    insta::assert_snapshot!(errors.map(|error| error.to_string()).join("\n"));
}

#[test]
fn tokens_split_as_std_splits_them() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pieces = [" ", "\n", "\t\r", "!", "é", "벽", "12345", "abcdefgh"];
    for _ in 0..2000 {
        let text: String = (0..rng.usize(..20)).map(|_| rng.choice(pieces).unwrap()).collect();
        let mut input = Input::new(&*text);
        let words = std::iter::from_fn(|| input.word("a word").ok());
        assert!(words.eq(text.split_whitespace()), "{text:?}");
    }
}
