//! One pass over a board whose moves only go forward.

use crate::Grid;

/// Carries a value from the top-left cell along every route, and returns what arrives at the
/// bottom-right cell.
///
/// From each cell, routes hop right or down by exactly its number; 0 is a dead end. `merge` adds
/// a cell's value to that of a cell that it hops to, and `V::default()` stands for no route.
/// Time is linear in the cells. Only the rows within one hop are kept in memory.
///
/// ```
/// # use grid_core::{Grid, Size, sweep};
/// let hops = Grid::filled(Size { rows: 3, cols: 3 }, 1);
/// assert_eq!(sweep(&hops, 1, |routes, more| *routes += more), 6);
/// assert!(sweep(&hops, true, |reached, from| *reached |= from));
/// ```
pub fn sweep<V: Clone + Default>(hops: &Grid<u8>, start: V, merge: impl Fn(&mut V, &V)) -> V {
    let size = hops.size();
    let longest = hops.rows().map(|row| row.iter().fold(0, |max, &hop| hop.max(max))).max();
    let Some(longest) = longest else { return V::default() };
    let blank = vec![V::default(); size.cols];
    // The current row, then those below it that a hop can reach.
    let mut window = vec![blank.clone(); size.rows.min(usize::from(longest) + 1)];
    window[0][0] = start;
    for (row, hops) in hops.rows().enumerate() {
        if row > 0 {
            window[0].clone_from(&blank);
            window.rotate_left(1);
        }
        let (current, below) = window.split_at_mut(1);
        let mut rest = current[0].as_mut_slice();
        for (col, &hop) in hops.iter().enumerate() {
            let Some((value, right)) = rest.split_first_mut() else { break };
            // A hop of 0 wraps to an index that neither slice has.
            let skipped = usize::from(hop).wrapping_sub(1);
            if let Some(target) = right.get_mut(skipped) {
                merge(target, value);
            }
            if let Some(target_row) = below.get_mut(skipped) {
                merge(&mut target_row[col], value);
            }
            rest = right;
        }
    }
    window.swap_remove(0).swap_remove(size.cols - 1)
}
