use grid_core::{Input, Pos, Result, Size};
use rstest::rstest;

fn error<T>(text: &str, parse: impl FnOnce(&mut Input) -> Result<T>) -> String {
    Input::new(text).read_all(parse).err().expect("the input is bad").to_string()
}

fn warnings<T>(text: &str, parse: impl FnOnce(&mut Input) -> Result<T>) -> Vec<String> {
    Input::new(text).read_all(parse).unwrap().1
}

#[test]
fn reads_every_kind_of_number() {
    let mut input = Input::new("-9223372036854775808 18446744073709551615 +7 007 -2.5");
    assert_eq!(input.number("a", ..), Ok(i64::MIN));
    assert_eq!(input.number("b", ..), Ok(u64::MAX));
    assert_eq!(input.numbers(2, "c", 7..8), Ok(vec![7, 7]));
    assert_eq!(input.number("d", -3.0..=0.0), Ok(-2.5));
}

#[test]
fn reads_test_cases_with_rows_of_characters() {
    let mut input = Input::new("2\r\n1 3\r\nS.벽\r\n2 1\r\n#\r\nS\r\n");
    let count = input.number("T", 1..).unwrap();
    let starts = input.repeat(count, |input| {
        let size = Size { rows: input.number("H", 1..)?, cols: input.number("W", 1..)? };
        Ok(input.char_grid(size)?.find('S'))
    });
    assert_eq!(starts, Ok(vec![Some(Pos::new(0, 0)), Some(Pos::new(1, 0))]));
}

/// `numbers` skips parsing for runs of single digits; `number` never does.
#[test]
fn many_numbers_read_as_they_do_one_by_one() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..3000 {
        let (low, high) = (rng.i8(-1..=1), [1, 8, 9, 100][rng.usize(..4)]);
        let mut text = String::new();
        for _ in 0..100 {
            match rng.usize(..400) {
                odd @ ..8 => text += ["10", "9", "0", "-1", "01", ":", "/", "1!"][odd],
                _ => text += &rng.i8(low.max(0)..=high.min(9)).to_string(),
            }
            text += ["\n", "  ", "\t", " \r\n"].get(rng.usize(..100)).unwrap_or(&" ");
        }
        let count = rng.usize(..=101);
        let (mut fast, mut slow) = (Input::new(&*text), Input::new(&*text));
        let values = fast.numbers(count, "x", low..=high);
        assert_eq!(values, slow.repeat(count, |input| input.number("x", low..=high)), "{text}");
        assert_eq!(fast.error("the same place"), slow.error("the same place"));
        accepted += u32::from(values.is_ok());
    }
    assert!((500..2500).contains(&accepted), "{accepted} were accepted");
}

#[test]
fn errors_name_the_place_and_the_cause() {
    let huge = Size { rows: usize::MAX, cols: usize::MAX };
    let errors = [
        error("", |input| input.word("a name")),
        error("x", |input| input.number::<i64>("N", ..)),
        error("0", |input| input.number("N", 1_u32..)),
        error("5", |input| input.number("N", 0..5)),
        error("6", |input| input.number("N", ..=5)),
        error("256", |input| input.number::<u8>("N", ..)),
        error("1\r\n2\r3\n\n\u{A0}é 4", |input| input.numbers(4, "a cell", 0..=9)),
        error("1 2", |input| input.grid(huge, "a cell", 0..=9)),
        error("...\n..\n...", |input| input.char_grid(Size { rows: 3, cols: 3 })),
        error("...", |input| input.char_grid(Size { rows: 2, cols: 3 })),
        error("1 2 inf", |input| input.number("N", 0..=9)),
        error("1\u{1A} 2", |input| input.number("N", 0..=9)),
    ];
    insta::assert_snapshot!(errors.join("\n"));
}

#[rstest]
#[case::as_declared("2 3\n1 1 1\n1 1 1", 0)]
#[case::on_one_line("2 3 1 1 1 1 1 1", 0)]
#[case::on_a_line_of_its_own("2 3\n1 1 1 1 1 1", 0)]
#[case::ragged("2 3\n1 1\n1 1 1\n1", 0)]
#[case::square("2 2\n1 1\n1 1", 0)]
#[case::one_column_on_the_first_line("3 1 1 1 1", 0)]
#[case::swapped("2 3\n1 1\n1 1\n1 1", 1)]
#[case::swapped_with_blank_lines("2 3 \r\n\r\n1 1 \r\n\r\n1 1\r\n1 1\r\n", 1)]
#[case::numbers_left_over("1 1\n1 2 -3 99999999999999999999999999999999999999999", 1)]
fn a_grid_is_warned_about(#[case] text: &str, #[case] count: usize) {
    let parse = |input: &mut Input| {
        let size = Size { rows: input.number("H", 1..)?, cols: input.number("W", 1..)? };
        input.grid(size, "a cell", 0..=1)
    };
    assert_eq!(warnings(text, parse).len(), count);
}

#[test]
fn words_may_be_left_over_where_the_input_has_words() {
    assert_eq!(warnings("go stop", |input| input.word("a command")).len(), 1);
}
