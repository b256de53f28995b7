//! The shapes that make a large input hard.

mod plan;
mod words;

use fastrand::Rng;

use crate::expr::Slot;

/// One way to make a large input. The default has random values, at the largest sizes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    pub(crate) sizes: Sizes,
    /// No size passes this, where the rules allow that.
    pub(crate) size_cap: Option<u32>,
    pub(crate) rounds: Rounds,
    pub(crate) singles: Level,
    pub(crate) lists: Pattern,
    /// For a number that each round of a repeat has one of.
    pub(crate) columns: Pattern,
    pub(crate) words: Pattern,
    pub(crate) ranges: Ranges,
    pub(crate) skeleton: Skeleton,
    /// Whether a graph's vertices and edges are numbered along its skeleton.
    pub(crate) is_in_order: bool,
    pub(crate) has_near_edges: bool,
    /// Whether directed edges lead towards the skeleton's root.
    pub(crate) leads_in: bool,
    pub(crate) terrain: Terrain,
    pub(crate) branches: Branches,
    /// Tells apart the many shapes whose numbers are all random.
    pub(crate) draw: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Sizes {
    /// Where sizes share a bound, the earlier one takes it.
    #[default]
    Largest,
    /// Sizes that share a bound are alike, as in a square.
    Balanced,
    Half(Slot),
    Smallest(Slot),
}

/// How many rounds share a sum. Each is as large as its share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Rounds {
    /// Few tests, with many rounds in them.
    #[default]
    Usual,
    Many,
    Some,
    Few,
    /// As many as allowed, and the first takes all that the others can spare.
    OneLong,
}

/// Where a number lies in its range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Level {
    #[default]
    Largest,
    Smallest,
    /// Each in turn, from the given one.
    BothEnds {
        starts_large: bool,
    },
    Middle,
    Prime,
    ManyDivisors,
    Random,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Pattern {
    #[default]
    Random,
    Largest,
    Smallest,
    Ascending,
    Descending,
    Alternating,
    FewValues,
    Prime,
    LastDiffers,
    /// Up, and then down.
    Mountain,
    /// One largest value among equal small ones.
    Outlier,
    Period,
    /// One value takes half of the places, the next a quarter, and so on.
    Skewed,
    NearPowers,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Ranges {
    #[default]
    Random,
    Whole,
    SinglePlace,
}

/// The tree that a graph is built on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Skeleton {
    #[default]
    Random,
    Path,
    Star,
    Caterpillar,
    Binary,
    /// A path whose every vertex has an ever cheaper link to a hub, which has many links out.
    Hub,
    ThinGrid,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Terrain {
    #[default]
    Random,
    /// The character of this index alone.
    Only(usize),
    FewWalls,
    Corridor,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Branches {
    #[default]
    Mixed,
    Only(usize),
    OneAfterAnother {
        is_reversed: bool,
    },
}

impl Shape {
    /// Whether it is one of many random inputs, of which a caller may try as many as time allows.
    pub fn is_optional(&self) -> bool {
        self.draw > 0
    }

    /// The same shape, with no size above `cap`.
    pub fn up_to(self, cap: Option<u32>) -> Self {
        Self { size_cap: cap, ..self }
    }

    pub(crate) fn has_shaped_rounds(self) -> bool {
        (self.lists, self.columns, self.words, self.ranges, self.branches) != Default::default()
    }

    /// For another try at an input that this shape got stuck in.
    pub(crate) fn with_random_numbers(self) -> Self {
        Self { singles: Level::Random, ..self }
    }

    /// For another try at a round.
    pub(crate) fn with_random_values(self) -> Self {
        let Self { sizes, size_cap, rounds, .. } = self;
        Self { sizes, size_cap, rounds, ..Self::default().with_random_numbers() }
    }

    /// For a small input. Half of its parts are left random.
    pub(crate) fn random(rng: &mut Rng) -> Self {
        fn pick<T: Copy + Default>(rng: &mut Rng, options: &[T]) -> T {
            if rng.bool() { T::default() } else { options[rng.usize(..options.len())] }
        }
        let patterns = [&PATTERNS[..], &LIST_PATTERNS, &[Pattern::NearPowers; 2]].concat();
        Self {
            singles: Level::Random,
            lists: pick(rng, &patterns),
            columns: if rng.bool() { Pattern::Random } else { pick(rng, &patterns) },
            words: pick(rng, &[&WORDS[..], &[Pattern::Skewed, Pattern::FewValues]].concat()),
            ranges: pick(rng, &[Ranges::Random, Ranges::Whole, Ranges::SinglePlace]),
            skeleton: pick(rng, &SKELETONS),
            is_in_order: rng.u8(..4) == 0,
            terrain: pick(rng, &[Terrain::FewWalls, Terrain::FewWalls, Terrain::Corridor]),
            ..Self::default()
        }
    }
}

const PATTERNS: [Pattern; 7] = {
    use Pattern::*;
    [Largest, Ascending, Descending, Smallest, Alternating, FewValues, Prime]
};
/// These too, for a list.
const LIST_PATTERNS: [Pattern; 4] =
    [Pattern::Mountain, Pattern::Outlier, Pattern::Period, Pattern::Skewed];
const WORDS: [Pattern; 7] = {
    use Pattern::*;
    [Smallest, LastDiffers, Alternating, Largest, FewValues, Ascending, Period]
};
const SKELETONS: [Skeleton; 4] =
    [Skeleton::Path, Skeleton::Star, Skeleton::Caterpillar, Skeleton::Binary];
