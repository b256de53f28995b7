//! The cheapest routes to the goal when leaps are not limited, but have a price.

use crate::board::{Board, Cell};

/// A leap counts as a move too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Route {
    pub moves: u32,
    pub leaps: u32,
}

/// A fraction: this many leaps cost as much as this many further moves.
#[derive(Clone, Copy, PartialEq)]
pub struct Price {
    pub moves: u32,
    pub leaps: u32,
}

impl Price {
    pub const FREE: Price = Price { moves: 0, leaps: 1 };
    /// What a leap saves where there are no walls.
    pub const USUAL: Price = Price { moves: 2, leaps: 1 };
    /// A guess for when a few leaps must go.
    pub const HIGH: Price = Price { moves: 6, leaps: 1 };
    /// More than any route's length, so that the fewest leaps win.
    pub const PROHIBITIVE: Price = Price { moves: 1 << 30, leaps: 1 };

    pub fn of(self, route: Route) -> u64 {
        route.moves as u64 * self.leaps as u64 + route.leaps as u64 * self.moves as u64
    }
}

pub struct Table {
    pub price: Price,
    /// The start's cheapest route; of equals, that with the fewest leaps.
    pub whole: Route,
    /// Plain zeros cost no memory until they are written.
    routes: Vec<[u32; 2]>,
    unseen: Vec<bool>,
}

impl Table {
    /// Dijkstra's search from the goal to the start, without a heap. Cells join `order` cheapest
    /// first, so the steps out of them come in order of cost, and so do the leaps. Merging those
    /// two streams makes the first route into each cell its best. It reuses a `spent` table.
    pub fn new(board: &Board, price: Price, spent: Option<Table>) -> Option<Table> {
        let routes = spent.map_or_else(|| vec![[0; 2]; board.open.len()], |table| table.routes);
        let whole = Route { moves: 0, leaps: 0 };
        let mut table = Table { price, whole, routes, unseen: board.open.clone() };
        let mut order = Vec::with_capacity(board.open.len());
        table.enter(&[board.goal], whole, &mut order);
        let (mut stepped, mut leapt) = (0, 0);
        while table.unseen[board.start] {
            let leaper = *order.get(leapt)?;
            let by_leap = table.one_further(leaper, 1);
            while let Some(&walker) = order.get(stepped) {
                let by_step = table.one_further(walker, 0);
                if (price.of(by_step), by_step.leaps) > (price.of(by_leap), by_leap.leaps) {
                    break;
                }
                table.enter(&board.steps(walker as Cell), by_step, &mut order);
                stepped += 1;
            }
            table.enter(&board.leaps(leaper as Cell), by_leap, &mut order);
            leapt += 1;
        }
        table.whole = table.cheapest(board.start);
        Some(table)
    }

    /// An open cell that the search did not see is no cheaper than the start, which stands in.
    pub fn cheapest(&self, from: Cell) -> Route {
        let [moves, leaps] = self.routes[from];
        if self.unseen[from] { self.whole } else { Route { moves, leaps } }
    }

    fn one_further(&self, cell: u32, leap: u32) -> Route {
        let [moves, leaps] = self.routes[cell as Cell];
        Route { moves: moves + 1, leaps: leaps + leap }
    }

    #[inline(always)]
    fn enter(&mut self, cells: &[Cell], route: Route, order: &mut Vec<u32>) {
        for &cell in cells {
            if self.unseen[cell] {
                self.unseen[cell] = false;
                self.routes[cell] = [route.moves, route.leaps];
                order.push(cell as u32);
            }
        }
    }
}
