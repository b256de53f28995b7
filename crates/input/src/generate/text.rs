//! Draws words and grids. A character is held as its index in the alphabet.

use grid_core::{Pos, Size};

use super::blocks::Value;
use super::indexed::Sequence;
use super::{Draw, Stop, Writer, row_of};
use crate::choices::Extent;
use crate::expr::{Expr, Interval};
use crate::shape::{Pattern, Terrain};
use crate::syntax::{Grid, Order, Step, Word};

const OPEN: i64 = 0;

impl Writer<'_> {
    pub(super) fn word(&mut self, word: &Word, rest: &[Step]) -> Draw<()> {
        let (slot, range) = (word.length.slot, indexes(word.alphabet.len()));
        self.environment.forget_elements(slot, range);
        let length = self.draw(&word.length, rest)?;
        let size = row_of(self.length(&Expr::Constant(length.into()))?);
        self.reserve(size.cols)?;
        let mut letters =
            self.replayed(size, range).unwrap_or_else(|| self.propose_word(word, size.cols));
        self.fit_counts((slot, Interval::point(length)), &mut letters, range, rest)?;
        let sequence = Sequence { slot, size, range, order: Order::default() };
        self.fit_indexed(sequence, Interval::point(length), &mut letters, rest)?;

        let text = spell(&letters, &word.alphabet);
        if !word.order.is_free() {
            let history = &self.histories[slot];
            let is_twice = word.order.is_distinct && history.words.contains(&text);
            if is_twice || word.order.is_sorted && history.last_word > text {
                return Err(Stop::Stuck(self.place));
            }
            self.pending.push((slot, Value::Word(text.clone())));
        }
        self.output.token(&text);
        self.keep_elements(slot, size, &letters);
        let position = self.record(size, &letters, range);
        let count =
            if word.length.is_fixed() { &word.length.bounds.high } else { &Expr::Variable(slot) };
        self.link(count, Extent::Cols(position));
        self.assign(slot, length.into())
    }

    fn propose_word(&mut self, word: &Word, length: usize) -> Vec<i64> {
        let Word { alphabet, order, .. } = word;
        let all = indexes(alphabet.len());
        let range = match self.shape.words {
            Pattern::Alternating => all.around_zero(2),
            _ => self.narrowed(word.length.slot, all, 1),
        };
        let mut letters = self.propose_list(self.shape.words, range, length);
        if order.is_free() || self.retries > 0 && !order.is_sorted {
            return letters;
        }
        // The first letters spell the round's place among the rounds, so words differ and ascend.
        let mut ascending: Vec<_> = (0..alphabet.len()).collect();
        ascending.sort_by_key(|&index| alphabet[index]);
        let (mut place, mut spelled) = (self.round.index, 1);
        for letter in &mut letters {
            if spelled >= self.round.count {
                break;
            }
            place *= alphabet.len();
            *letter = ascending[place / self.round.count] as i64;
            (place, spelled) = (place % self.round.count, spelled * alphabet.len());
        }
        letters
    }

    pub(super) fn grid(&mut self, grid: &Grid, rest: &[Step]) -> Draw<()> {
        let size = Size { rows: self.length(&grid.rows)?, cols: self.length(&grid.cols)? };
        self.reserve(size.rows.saturating_mul(size.cols))?;
        if size.area() < grid.marks.len() {
            return Err(Stop::Stuck(self.place));
        }
        let range = indexes(grid.alphabet.len());
        let marks = self.marks(grid.marks.len(), size);
        let mut cells =
            self.replayed(size, range).unwrap_or_else(|| self.propose_cells(size, range));
        (grid.alphabet.len() as i64..).zip(&marks).for_each(|(mark, &at)| cells[at] = mark);
        let with_marks = indexes(grid.alphabet.len() + marks.len());
        self.environment.forget_elements(grid.slot, with_marks);
        self.fit_counts((grid.slot, Interval::point(0)), &mut cells, range, rest)?;
        let sequence = Sequence { slot: grid.slot, size, range, order: Order::default() };
        self.fit_indexed(sequence, Interval::point(0), &mut cells, rest)?;
        self.keep_elements(grid.slot, size, &cells);

        let characters = [grid.alphabet.as_slice(), &grid.marks].concat();
        self.output.end_line();
        for row in 0..size.rows {
            self.output.token(&spell(&cells[row * size.cols..][..size.cols], &characters));
            self.output.end_line();
        }
        marks.iter().for_each(|&at| cells[at] = OPEN);
        let position = self.record(size, &cells, range);
        self.link(&grid.rows, Extent::Rows(position));
        self.link(&grid.cols, Extent::Cols(position));
        self.assign(grid.slot, 0)
    }

    /// The cells of the marks, as indexes.
    fn marks(&mut self, count: usize, size: Size) -> Vec<usize> {
        let mut cells = Vec::new();
        for mark in 0..count {
            let range = indexes(size.rows.max(size.cols));
            let Pos { row, col } = match self.replayed(row_of(2), range) {
                Some(it) => Pos { row: it[0] as usize, col: it[1] as usize },
                None => self.propose_mark(mark, size),
            };
            let mut cell = row.min(size.rows - 1) * size.cols + col.min(size.cols - 1);
            while cells.contains(&cell) {
                cell = (cell + 1) % size.area();
            }
            self.record(
                row_of(2),
                &[cell / size.cols, cell % size.cols].map(|it| it as i64),
                range,
            );
            cells.push(cell);
        }
        cells
    }

    fn propose_mark(&mut self, mark: usize, Size { rows, cols }: Size) -> Pos {
        let last_corridor = (rows - 1) / 2;
        match (self.shape.terrain, mark) {
            (Terrain::Random, _) | (_, 2..) => {
                Pos { row: self.rng.usize(..rows), col: self.rng.usize(..cols) }
            }
            (_, 0) => Pos { row: 0, col: 0 },
            (Terrain::Corridor, _) => {
                Pos { row: 2 * last_corridor, col: [cols - 1, 0][last_corridor % 2] }
            }
            _ => Pos { row: rows - 1, col: cols - 1 },
        }
    }

    fn propose_cells(&mut self, size: Size, range: Interval) -> Vec<i64> {
        let (wall, last) = (range.nearest(1) as i64, range.high as i64);
        let cell = |Pos { row, col }| match self.shape.terrain {
            Terrain::Random => self.rng.i64(0..=last),
            Terrain::Only(index) => last.min(index as i64),
            Terrain::FewWalls if self.rng.u8(..6) == 0 => self.rng.i64(wall..=last),
            Terrain::Corridor if row % 2 == 1 && col != [size.cols - 1, 0][row / 2 % 2] => wall,
            Terrain::FewWalls | Terrain::Corridor => OPEN,
        };
        size.positions().map(cell).collect()
    }
}

pub(super) fn indexes(count: usize) -> Interval {
    Interval::new(0, count as i128 - 1)
}

fn spell(letters: &[i64], alphabet: &[u8]) -> Vec<u8> {
    letters.iter().map(|&letter| alphabet[letter as usize]).collect()
}
