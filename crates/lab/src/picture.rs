//! Draws a board and a route over it as SVG.

use std::collections::BTreeMap;
use std::fmt::{self, Write};

use grid_core::{Grid, Pos};

const INK: &str = "#1f2937";
const MARGIN: f64 = 40.0;
/// Cells are never smaller than this, and below `LABELLED_CELL` have no room for text.
const SMALLEST_CELL: f64 = 6.0;
const LABELLED_CELL: f64 = 22.0;
const LARGEST_CELL: f64 = 52.0;
const BOARD_WIDTH: f64 = 1200.0;
/// On small cells, only every tenth or hundredth move is numbered, so that there are at most these.
const MAX_SPARSE_BADGES: usize = 60;

/// The ground of one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tile {
    Plain,
    Wall,
    /// Coloured, from faintly at 0 to fully at 1.
    Lit(f64),
}

/// How a move is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stroke {
    /// A straight blue line.
    Step,
    /// An orange arc.
    Leap,
}

/// A board, drawn at whatever cell size keeps it readable.
pub struct Picture {
    /// Lines above the board: what it shows, and what the colours mean.
    pub caption: Vec<String>,
    pub tiles: Grid<Tile>,
    /// A short text for each cell, left out when the cells are too small for it.
    pub labels: Option<Grid<String>>,
    /// Moves from the top-left cell, each to a position. They are numbered from 1.
    pub route: Vec<(Stroke, Pos)>,
}

impl Picture {
    /// The whole SVG document.
    pub fn to_svg(&self) -> String {
        let size = self.tiles.size();
        let cell = (BOARD_WIDTH / size.rows.max(size.cols) as f64).floor();
        let top = 44.0 + 22.0 * self.caption.len() as f64;
        let cell = cell.clamp(SMALLEST_CELL, LARGEST_CELL);
        let mut canvas = Canvas { picture: self, cell, top, svg: String::new() };
        canvas.draw().expect("a string takes any text");
        canvas.svg
    }
}

struct Canvas<'a> {
    picture: &'a Picture,
    /// A cell's side, and the height above the board, in pixels.
    cell: f64,
    top: f64,
    svg: String,
}

impl<'a> Canvas<'a> {
    fn draw(&mut self) -> fmt::Result {
        let Picture { caption, tiles, .. } = self.picture;
        let board = [tiles.size().cols, tiles.size().rows].map(|cells| cells as f64 * self.cell);
        let longest_line = caption.iter().map(|line| line.chars().count()).max().unwrap_or(0);
        let width = board[0].max(8.0 * longest_line as f64) + 2.0 * MARGIN;
        let height = self.top + board[1] + MARGIN / 2.0;
        writeln!(
            self.svg,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" text-anchor="middle" fill="{INK}">"#
        )?;
        writeln!(self.svg, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
        for (index, line) in caption.iter().enumerate() {
            let style = if index == 0 { r#"font-size="15""# } else { r#"font-size="13""# };
            let style = format!(r#"{style} text-anchor="start""#);
            self.text((MARGIN, 22.0 * (index + 1) as f64), &style, line)?;
        }
        self.tiles()?;
        self.rulers(board)?;
        self.moves()?;
        self.labels()?;
        self.move_numbers()?;
        writeln!(self.svg, "</svg>")
    }

    /// One path for each colour and one box for each run of it, which keeps a large file small.
    fn tiles(&mut self) -> fmt::Result {
        let mut paths = BTreeMap::<u32, String>::new();
        for (row, tiles) in self.picture.tiles.rows().enumerate() {
            let mut col = 0;
            for run in tiles.chunk_by(|&a, &b| colour(a) == colour(b)) {
                if let Some(fill) = colour(run[0]) {
                    write!(paths.entry(fill).or_default(), "M{col} {row}h{0}v1h-{0}z", run.len())?;
                }
                col += run.len();
            }
        }
        let place = format!("translate({MARGIN} {}) scale({})", self.top, self.cell);
        paths.iter().try_for_each(|(fill, path)| {
            writeln!(self.svg, r##"<path d="{path}" transform="{place}" fill="#{fill:06x}"/>"##)
        })
    }

    /// Grid lines, and the rows' and columns' numbers: for every cell, or for every tenth.
    fn rulers(&mut self, [width, height]: [f64; 2]) -> fmt::Result {
        let (size, top) = (self.picture.tiles.size(), self.top);
        let every = if self.is_roomy() { 1 } else { 10 };
        let style = r##"font-size="11" fill="#6b7280""##;
        let mut path = format!("M{MARGIN} {top}h{width}v{height}h-{width}z");
        for col in (every..=size.cols).step_by(every) {
            write!(path, "M{} {top}v{height}", MARGIN + col as f64 * self.cell)?;
            self.text((self.centre(Pos::new(0, col - 1)).0, top - 14.0), style, &col.to_string())?;
        }
        for row in (every..=size.rows).step_by(every) {
            write!(path, "M{MARGIN} {}h{width}", top + row as f64 * self.cell)?;
            let y = self.centre(Pos::new(row - 1, 0)).1;
            self.text((MARGIN - 20.0, y), style, &row.to_string())?;
        }
        writeln!(
            self.svg,
            r##"<path d="{path}" fill="none" stroke="#9ca3af" stroke-width="0.6"/>"##
        )
    }

    fn moves(&mut self) -> fmt::Result {
        let (mut steps, mut leaps) = (String::new(), String::new());
        let mut from = self.stop(Pos::ORIGIN);
        for &(stroke, to) in &self.picture.route {
            let ((x0, y0), (x, y)) = (from, self.stop(to));
            if stroke == Stroke::Step {
                write!(steps, "M{x0} {y0}L{x} {y}")?;
            } else {
                // Bulge to the left of the way, by less than a cell however long the leap.
                let bulge = (0.7 * self.cell / (x - x0).hypot(y - y0)).min(0.3);
                let (via_x, via_y) =
                    ((x0 + x) / 2.0 + (y - y0) * bulge, (y0 + y) / 2.0 - (x - x0) * bulge);
                write!(leaps, "M{x0} {y0}Q{via_x:.1} {via_y:.1} {x} {y}")?;
            }
            from = (x, y);
        }
        let width = (self.cell / 12.0).max(3.0);
        for (path, stroke) in [(steps, Stroke::Step), (leaps, Stroke::Leap)] {
            if !path.is_empty() {
                writeln!(
                    self.svg,
                    r#"<path d="{path}" fill="none" stroke="{}" stroke-width="{width:.1}" stroke-linecap="round"/>"#,
                    stroke.colour()
                )?;
            }
        }
        Ok(())
    }

    fn labels(&mut self) -> fmt::Result {
        let Some(labels) = self.shown_labels() else { return Ok(()) };
        for pos in labels.size().positions().filter(|&pos| !labels[pos].is_empty()) {
            let font =
                (1.45 * self.cell / labels[pos].chars().count() as f64).min(0.36 * self.cell);
            self.text(self.centre(pos), &format!(r#"font-size="{font:.1}""#), &labels[pos])?;
        }
        Ok(())
    }

    /// A badge for each move that has room for one. The last always has.
    fn move_numbers(&mut self) -> fmt::Result {
        let route = &self.picture.route;
        let is_roomy = self.is_roomy();
        let radius = (self.cell * if self.shown_labels().is_some() { 0.17 } else { 0.3 }).max(8.0);
        let is_sparse = |every: &usize| is_roomy || route.len() / every <= MAX_SPARSE_BADGES;
        let every = (0..).map(|power| 10_usize.pow(power)).find(is_sparse).unwrap_or(1);
        let mut placed: Vec<(f64, f64)> = Vec::new();
        for number in (0..=route.len()).rev().filter(|&n| n % every == 0 || n == route.len()) {
            let (fill, to) = match number.checked_sub(1) {
                Some(index) => (route[index].0.colour(), route[index].1),
                None if route.is_empty() => break,
                None => (INK, Pos::ORIGIN),
            };
            let (x, y) = self.stop(to);
            if !is_roomy && placed.iter().any(|near| (near.0 - x).hypot(near.1 - y) < 56.0) {
                continue;
            }
            placed.push((x, y));
            let text = number.to_string();
            let half = radius.max(0.4 * radius * text.len() as f64 + 2.0);
            writeln!(
                self.svg,
                r#"<rect x="{:.1}" y="{:.1}" width="{:.1}" height="{:.1}" rx="{radius:.1}" fill="{fill}" stroke="white"/>"#,
                x - half,
                y - radius,
                2.0 * half,
                2.0 * radius
            )?;
            self.text((x, y), &format!(r#"font-size="{:.1}" fill="white""#, 1.2 * radius), &text)?;
        }
        Ok(())
    }

    fn is_roomy(&self) -> bool {
        self.cell >= LABELLED_CELL
    }

    fn shown_labels(&self) -> Option<&'a Grid<String>> {
        self.picture.labels.as_ref().filter(|_| self.is_roomy())
    }

    /// Where the route touches a cell: in a corner, if a label has the middle.
    fn stop(&self, pos: Pos) -> (f64, f64) {
        let shift = self.shown_labels().map_or(0.0, |_| (0.3 * self.cell).round());
        let (x, y) = self.centre(pos);
        (x - shift, y - shift)
    }

    fn centre(&self, pos: Pos) -> (f64, f64) {
        (MARGIN + (pos.col as f64 + 0.5) * self.cell, self.top + (pos.row as f64 + 0.5) * self.cell)
    }

    fn text(&mut self, (x, y): (f64, f64), style: &str, text: &str) -> fmt::Result {
        let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let text = text.replace(char::is_control, " ");
        writeln!(self.svg, r#"<text x="{x:.1}" y="{y:.1}" dy="0.35em" {style}>{text}</text>"#)
    }
}

impl Stroke {
    fn colour(self) -> &'static str {
        match self {
            Self::Step => "#1d4ed8",
            Self::Leap => "#ea580c",
        }
    }
}

fn colour(tile: Tile) -> Option<u32> {
    const GREENS: [u32; 7] = [0xe3f6e8, 0xc9efd4, 0xade6be, 0x8edba7, 0x6ccd8f, 0x48bd77, 0x22a860];
    match tile {
        Tile::Plain => None,
        Tile::Wall => Some(0xa3acba),
        Tile::Lit(share) => Some(GREENS[(share.clamp(0.0, 1.0) * 6.0).round() as usize]),
    }
}

#[cfg(test)]
mod tests {
    use grid_core::Size;

    use super::*;

    #[test]
    fn text_stays_text() {
        let size = Size { rows: 1, cols: 1 };
        let picture = Picture {
            caption: vec!["</text><script>&\0".into()],
            tiles: Grid::filled(size, Tile::Plain),
            labels: Some(Grid::filled(size, "<b".into())),
            route: Vec::new(),
        };
        let svg = picture.to_svg();
        assert!(svg.contains(">&lt;/text&gt;&lt;script&gt;&amp; </text>"));
        assert!(svg.contains(">&lt;b</text>"));
    }
}
