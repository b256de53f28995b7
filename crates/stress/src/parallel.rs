//! Spreads work over the cores, with a result that does not depend on how many there are.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc;
use std::thread;

/// Each run may take as much memory as the problem allows.
const MAX_THREADS: usize = 8;

pub fn thread_count() -> usize {
    thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS)
}

/// The results for `items`, in order, up to and with the first that `is_last`.
/// `on_progress` hears how many are done.
pub fn map_until<I: Sync, T: Send>(
    items: &[I],
    work: impl Fn(&I) -> T + Sync,
    is_last: impl Fn(&T) -> bool + Sync,
    mut on_progress: impl FnMut(usize),
) -> Vec<T> {
    let (next, end) = (AtomicUsize::new(0), AtomicUsize::new(items.len()));
    let (sender, received) = mpsc::channel();
    let mut results = BTreeMap::new();
    thread::scope(|scope| {
        for _ in 0..thread_count().min(items.len()) {
            let (sender, next, end, work, is_last) = (sender.clone(), &next, &end, &work, &is_last);
            scope.spawn(move || {
                while let index = next.fetch_add(1, SeqCst)
                    && index < end.load(SeqCst)
                {
                    let result = work(&items[index]);
                    if is_last(&result) {
                        end.fetch_min(index + 1, SeqCst);
                    }
                    let _ = sender.send((index, result));
                }
            });
        }
        drop(sender);
        for (index, result) in received {
            results.insert(index, result);
            on_progress(results.len());
        }
    });
    results.into_values().take(end.into_inner()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_earlier_item_that_ends_later_still_comes_first() {
        let work = |&item: &u64| {
            thread::sleep(std::time::Duration::from_millis(if item == 2 { 30 } else { 0 }));
            item
        };
        assert_eq!(map_until(&[0, 1, 2, 3, 4], work, |&item| item >= 2, drop), [0, 1, 2]);
    }
}
