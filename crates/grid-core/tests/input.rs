use grid_core::prelude::*;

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
        error("1\r\n2\r3\n\n é 4", |input| input.numbers(4, "a cell", 0..=9)),
        error("1 2", |input| input.grid(huge, "a cell", 0..=9)),
        error("...\n..\n...", |input| input.char_grid(Size { rows: 3, cols: 3 })),
        error("...", |input| input.char_grid(Size { rows: 2, cols: 3 })),
        error("1 2 inf", |input| input.number("N", 0..=9)),
        error("1\u{A0}2", |input| input.number("N", 0..=9)),
    ];
    insta::assert_snapshot!(errors.join("\n"));
}

#[test]
fn numbers_that_are_left_over_draw_one_warning() {
    let text = "1 2 -3 99999999999999999999999999999999999999999";
    assert_eq!(
        warnings(text, Input::read::<u8>),
        [r#"line 1, column 3: ignoring what is left over, from "2""#]
    );
}

#[test]
fn words_may_be_left_over_where_the_input_has_words() {
    assert_eq!(warnings("go stop", |input| input.word("a command")).len(), 1);
}

#[test]
fn the_type_says_what_to_read() -> Result<()> {
    let mut input = Input::new("2 1\n-7 1.5 x word ab ab 3\n8\n9");
    let size = input.read()?;
    assert_eq!(
        input.read(),
        Ok((-7, 1.5, 'x', "word".to_string(), vec!['a', 'b'], b"ab".to_vec()))
    );
    assert_eq!(input.read(), Ok(Index1(2)));
    assert_eq!(input.table::<u8>(size)?.into_rows(), [[8], [9]]);
    Ok(())
}

/// Far from the text's end, `read` takes eight digits at a time.
#[test]
fn integers_are_read_as_std_parses_them() {
    fn agrees<T: FromInput + std::str::FromStr + PartialEq + std::fmt::Debug>(token: &str) {
        let mut input = Input::new(format!("0\r\n{token}\n{:40}5", ""));
        let read = input.read::<(u8, T, u8)>().ok().map(|(_, value, after)| (value, after));
        assert_eq!(read, token.parse().ok().map(|value| (value, 5)), "{token:?}");
    }
    let mut rng = fastrand::Rng::with_seed(1);
    let ends = [i64::MIN.into(), i64::MAX.into(), u64::MAX.into(), 255, -128, 0_i128];
    let near_ends = ends.into_iter().flat_map(|end| (end - 1..=end + 1).map(|it| it.to_string()));
    let random = (0..20_000).map(|index| {
        let character = |_| {
            if rng.u8(..40) == 0 {
                rng.choice(['-', '+', ':', '/', '.', 'é']).unwrap()
            } else {
                rng.digit(10)
            }
        };
        (0..1 + index % 26).map(character).collect::<String>()
    });
    for token in near_ends.chain(random).flat_map(|it| [format!("-{it}"), it]) {
        agrees::<u8>(&token);
        agrees::<i8>(&token);
        agrees::<u64>(&token);
        agrees::<i64>(&token);
        agrees::<i128>(&token);
    }
}

#[test]
fn errors_of_the_short_forms_name_the_place_and_the_type() {
    let errors = [
        error("1\n 300", |input| input.list::<u8>(2)),
        error("1 0", |input| input.read::<(Index1, Index1)>()),
        error("ab", |input| input.read::<char>()),
        error("1,5", |input| input.read::<f64>()),
        error("1", |input| input.list::<String>(usize::MAX)),
    ];
    insta::assert_snapshot!(errors.join("\n"), @r#"
    line 2, column 2: expected an integer (u8), found "300"
    line 1, column 3: expected an index from 1, found "0"
    line 1, column 1: expected one character, found "ab"
    line 1, column 1: expected a number, found "1,5"
    line 1, column 2: expected a word, found the end of the input
    "#);
}
