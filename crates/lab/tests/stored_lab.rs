//! A lab as users have stored it. It must compile and pass as it is.

use grid_core::{Grid, Input, Size};
use gridjump_lab::*;

fn parse(input: &mut Input) -> grid_core::Result<u8> {
    input.number("N", ..)
}

fn explain(number: &u8) -> Explanation {
    let tiles = Grid::filled(Size { rows: 1, cols: 1 }, Tile::Lit(0.5));
    let picture = Some(Picture { caption: Vec::new(), tiles, labels: None, route: Vec::new() });
    Explanation { answer: number.to_string(), reason: counted(1, "cell"), picture }
}

fn digit<T: Integer + ToString>(dice: &mut Dice, [low, high]: [T; 2]) -> String {
    let size = Size { rows: dice.size(1..=dice.scaled_side(2)), cols: dice.scale() };
    let _ = (lines(&dice.grid(size, 0..=1)), line(dice.numbers(2, 0..=1)));
    let _ = (dice.pick(&[1, 2]), dice.below(2), dice.chance(0.5));
    dice.require(true);
    dice.number(low..=high).to_string()
}

#[test]
fn a_lab_with_every_part() {
    let lab = Lab::new(|input| input.to_owned())
        .generator("digit", |dice| digit(dice, [0, 9]))
        .shape("planned", |_| {
            Choices::default().number(1).grid(&Grid::filled(Size { rows: 1, cols: 1 }, 0))
        })
        .workload("nine", |_| "9".to_owned())
        .max_scale(2)
        .parser(parse)
        .explain(parse, explain);
    assert_eq!(lab.inputs(4).count(), 4);
    lab.assert_accepts(|input| input.to_owned());
    assert!(explain(&1).picture.unwrap().to_svg().starts_with("<svg"));

    let _ = (Explanation::too_large(1, "N = 1"), columns, testdata, Lab::main);
    let _ = |lab: Lab| lab.assert_catches(|_| String::new(), |_| true);
    let _ = || assert_passes_testdata("solver");
    let _ = |tile, stroke| match (tile, stroke) {
        (Tile::Plain | Tile::Wall | Tile::Lit(_), Stroke::Step | Stroke::Leap) => {}
    };
}
