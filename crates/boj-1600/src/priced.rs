//! Lagrangian relaxation. If the cheapest route from a cell costs C, in moves plus a price for
//! each leap, then any route from there with at most k leaps has at least C - k * price moves.

use crate::board::Board;
use crate::exact;
use crate::table::{Price, Route, Table};

pub fn fewest_moves(board: &Board) -> Option<u32> {
    let (table, known) = find_price(board)?;
    let bound = lower_bound(board, &table);
    if bound == known {
        return Some(known);
    }
    // The answer is usually near the bound, and a search with little slack meets few states.
    let near = search_within(board, &table, bound + (known - bound) / 16);
    near.or_else(|| search_within(board, &table, known - 2)).or(Some(known))
}

/// The table whose price gives the highest bound, and the length of a legal route.
pub fn find_price(board: &Board) -> Option<(Table, u32)> {
    // The latest cheapest routes with too many leaps, and with few enough.
    let (mut greedy, mut legal) = (None, None);
    let allowed = u32::from(board.max_leaps);
    let mut table = Table::new(board, Price::USUAL, None)?;
    loop {
        let (route, bound) = (table.whole, lower_bound(board, &table));
        if route.leaps <= allowed {
            let is_best = legal.replace(route) == Some(route);
            let try_spending = route.moves > bound && (is_best || greedy.is_none());
            let known = if try_spending { spend_spare_leaps(board, &table)? } else { route.moves };
            if is_best || known == bound {
                return Some((table, known));
            }
        } else if table.price == Price::PROHIBITIVE {
            return None; // even the fewest leaps are too many
        } else {
            greedy = Some(route);
        }
        let price = match (greedy, legal) {
            (None, _) => Price::FREE,
            (_, None) if table.price == Price::USUAL && route.leaps / 2 < allowed => Price::HIGH,
            (_, None) => Price::PROHIBITIVE,
            // At this price the two cost the same. Either a route between them is cheaper and
            // replaces one, or no price gives a higher bound.
            (Some(greedy), Some(legal)) => {
                Price { moves: legal.moves - greedy.moves, leaps: greedy.leaps - legal.leaps }
            }
        };
        table = Table::new(board, price, Some(table))?;
    }
}

pub fn lower_bound(board: &Board, table: &Table) -> u32 {
    let allowance = table.price.of(Route { moves: 0, leaps: board.max_leaps.into() });
    let cost = table.price.of(table.whole).saturating_sub(allowance);
    let per_move = table.price.leaps as u64;
    let bound = ((cost + per_move - 1) / per_move) as u32;
    // Every move changes the colour of a chessboard, so all routes' lengths have one parity.
    bound + (bound + table.whole.moves) % 2
}

/// The answer if it is at most `limit`, from only those states whose bound allows that.
pub fn search_within(board: &Board, table: &Table, limit: u32) -> Option<u32> {
    exact::fewest_moves(board, |cell, moves, left| {
        let budget = Route { moves: limit.saturating_sub(moves), leaps: left.into() };
        moves <= limit && table.price.of(table.cheapest(cell)) <= table.price.of(budget)
    })
}

/// The length of a legal route as cheap as the table's own, which must be legal. Among equally
/// cheap routes more leaps mean fewer moves, so the first arrival at a cell has spent the most.
fn spend_spare_leaps(board: &Board, table: &Table) -> Option<u32> {
    let mut is_new = board.open.clone();
    exact::fewest_moves(board, |cell, moves, left| {
        let rest = table.cheapest(cell);
        let leaps = u32::from(board.max_leaps - left) + rest.leaps;
        table.price.of(Route { moves: moves + rest.moves, leaps }) == table.price.of(table.whole)
            && rest.leaps <= left.into()
            && std::mem::take(&mut is_new[cell])
    })
}
