//! Which shapes suit a description, and in which order to try them.

use super::{
    Branches, LIST_PATTERNS, Level, PATTERNS, Pattern, Ranges, Rounds, SKELETONS, Shape, Sizes,
    Skeleton, Terrain, WORDS,
};
use crate::expr::{Expr, Slot};
use crate::syntax::{Description, Graph, Item, Role};

/// How many random inputs follow the shapes, where an input is only a few numbers.
const RANDOM_INPUTS: usize = 300;

impl Description {
    /// The shapes to try, the likeliest to find a fault first.
    ///
    /// Most differ from the default in one part, so that the part at fault can be named.
    pub fn shapes(&self) -> Vec<Shape> {
        let families = [
            self.round_shapes(),
            self.graph_shapes(),
            self.element_shapes(),
            self.grid_shapes(),
            self.query_shapes(),
            self.single_shapes(),
            self.size_shapes(),
        ];
        let mut shapes = vec![Shape::default()];
        for rank in 0..families.iter().map(Vec::len).max().unwrap_or(0) {
            shapes.extend(families.iter().filter_map(|family| family.get(rank)));
        }
        if self.has(Role::Single) && !self.variables.iter().any(|it| it.role.is_size()) {
            let random = |draw| Shape { singles: Level::Random, draw, ..Shape::default() };
            shapes.extend((1..=RANDOM_INPUTS).map(random));
        }
        shapes
    }

    pub(super) fn has(&self, role: Role) -> bool {
        self.variables.iter().any(|variable| variable.role == role)
    }

    /// The largest that `measure` gives for any item.
    fn most(&self, measure: impl Fn(&Item) -> Option<usize>) -> Option<usize> {
        self.all_steps().into_iter().filter_map(|step| measure(&step.item)).max()
    }

    fn round_shapes(&self) -> Vec<Shape> {
        let options: &[_] = match (self.has(Role::TestCount), self.has(Role::RoundCount)) {
            (true, true) => &[Rounds::Many, Rounds::OneLong, Rounds::Few, Rounds::Some],
            (true, false) => &[Rounds::Many, Rounds::OneLong, Rounds::Some],
            (false, true) => &[Rounds::OneLong, Rounds::Few, Rounds::Some],
            (false, false) => &[],
        };
        options.iter().map(|&rounds| Shape { rounds, ..Shape::default() }).collect()
    }

    fn graph_shapes(&self) -> Vec<Shape> {
        let has_cycles = |item: &Item| match item {
            Item::Graph(graph) => Some(usize::from(!graph.rules.is_forest())),
            _ => None,
        };
        let Some(has_near_edges) = self.most(has_cycles).map(|it| it > 0) else {
            return Vec::new();
        };
        let path = Shape {
            skeleton: Skeleton::Path,
            is_in_order: true,
            has_near_edges,
            ..Shape::default()
        };
        let has = |is_wanted: fn(&Graph) -> bool| {
            let steps = self.all_steps();
            steps.iter().any(|step| matches!(&step.item, Item::Graph(graph) if is_wanted(graph)))
        };
        let mut shapes = vec![path];
        if has(|graph| !graph.weights.is_empty()) && !has(|graph| graph.rules.is_forest()) {
            shapes.push(Shape { skeleton: Skeleton::Hub, has_near_edges: false, ..path });
            shapes.push(Shape { skeleton: Skeleton::ThinGrid, ..path });
        }
        shapes.extend(SKELETONS.map(|skeleton| Shape {
            skeleton,
            has_near_edges: has_near_edges && skeleton == Skeleton::Path,
            ..Shape::default()
        }));
        let mut stars = vec![Shape { skeleton: Skeleton::Star, has_near_edges: false, ..path }];
        if has(|Graph { rules, .. }| rules.is_directed && !rules.is_connected && !rules.is_sorted) {
            stars.push(Shape { leads_in: true, ..stars[0] });
        }
        shapes.extend(&stars);
        // The centre has the first label, so the smallest values are queries that name it.
        if self.has(Role::InRound) {
            shapes.extend(stars.iter().map(|&star| Shape { columns: Pattern::Smallest, ..star }));
        }
        if has(|graph| graph.weights.is_empty()) && self.has(Role::InList) {
            shapes.extend(stars.iter().map(|&star| Shape { lists: Pattern::Smallest, ..star }));
        }
        shapes.push(Shape { skeleton: Skeleton::Caterpillar, ..path });
        if self.has(Role::InList) {
            shapes.push(Shape { lists: Pattern::Largest, ..path });
        }
        if self.has(Role::InRound) {
            shapes.extend(
                [Pattern::Largest, Pattern::Smallest].map(|columns| Shape { columns, ..path }),
            );
        }
        shapes
    }

    fn element_shapes(&self) -> Vec<Shape> {
        let usual = Shape::default();
        let has_words = self.most(|item| matches!(item, Item::Word(_)).then_some(0)).is_some();
        let mut shapes = Vec::new();
        for (rank, lists) in PATTERNS.into_iter().chain(LIST_PATTERNS).enumerate() {
            shapes.extend(self.has(Role::InList).then_some(Shape { lists, ..usual }));
            let words = WORDS.get(rank).filter(|_| has_words);
            shapes.extend(words.map(|&words| Shape { words, ..usual }));
        }
        // A window of k among n is slowest at half.
        if self.has(Role::InList) && self.has(Role::Single) {
            let singles = Level::Middle;
            shapes.extend(PATTERNS[..3].iter().map(|&lists| Shape { lists, singles, ..usual }));
        }
        // So is a pattern that is half as long as its text.
        let lengths = self.all_steps().into_iter().filter_map(|step| match &step.item {
            Item::Word(word) => word
                .length
                .bounds
                .high
                .slots()
                .pop()
                .filter(|_| word.length.is_fixed())
                .or(Some(word.length.slot)),
            _ => None,
        });
        for slot in lengths.skip(1).take(1) {
            let half = Shape { sizes: Sizes::Half(slot), ..usual };
            shapes.extend(WORDS[..2].iter().map(|&words| Shape { words, ..half }));
        }
        shapes
    }

    fn grid_shapes(&self) -> Vec<Shape> {
        let characters = |item: &Item| match item {
            Item::Grid(grid) => Some(grid.alphabet.len().min(4)),
            _ => None,
        };
        let Some(characters) = self.most(characters) else { return Vec::new() };
        let terrains = [Terrain::Only(0), Terrain::Corridor, Terrain::FewWalls].into_iter();
        let terrains = terrains.chain((1..characters).map(Terrain::Only));
        terrains.map(|terrain| Shape { terrain, ..Shape::default() }).collect()
    }

    fn query_shapes(&self) -> Vec<Shape> {
        let usual = Shape::default();
        let mut shapes = Vec::new();
        let mut hardest = usual;
        if self.has(Role::RangeEnd) {
            hardest.ranges = Ranges::Whole;
            shapes.extend([hardest, Shape { ranges: Ranges::SinglePlace, ..usual }]);
            shapes.extend(
                self.has(Role::InList).then_some(Shape { lists: Pattern::Largest, ..hardest }),
            );
        }
        let branches = self.most(|item| match item {
            Item::Either(either) => Some(either.branches.len().min(8)),
            _ => None,
        });
        if let Some(count) = branches {
            let in_turn =
                [false, true].map(|is_reversed| Branches::OneAfterAnother { is_reversed });
            let options = in_turn.into_iter().chain((0..count).map(Branches::Only));
            shapes.extend(options.map(|branches| Shape { branches, ..hardest }));
        }
        if self.has(Role::InRound) {
            let patterns = PATTERNS.into_iter().chain([Pattern::NearPowers, Pattern::Mountain]);
            shapes.extend(patterns.map(|columns| Shape { columns, ..usual }));
            let largest = Shape { lists: Pattern::Largest, columns: Pattern::Largest, ..hardest };
            shapes.extend((self.has(Role::InList) || hardest != usual).then_some(largest));
        }
        shapes
    }

    fn single_shapes(&self) -> Vec<Shape> {
        let mut levels =
            vec![Level::Middle, Level::Smallest, Level::Prime, Level::ManyDivisors, Level::Random];
        match self.variables.iter().filter(|variable| variable.role == Role::Single).count() {
            0 => levels.clear(),
            1 => {}
            _ => levels.extend([false, true].map(|starts_large| Level::BothEnds { starts_large })),
        }
        levels.into_iter().map(|singles| Shape { singles, ..Shape::default() }).collect()
    }

    fn size_shapes(&self) -> Vec<Shape> {
        let is_size = |slot: &Slot| self.variables[*slot].role == Role::Size;
        let is_drawn = |slot: &Slot| self.variables[*slot].name.as_deref() != Some("i");
        let slots: Vec<_> =
            (0..self.variables.len()).filter(is_size).filter(is_drawn).take(4).collect();
        let steps = self.all_steps();
        let rules = steps.iter().filter_map(|step| match &step.item {
            Item::Require(condition) => Some(condition),
            Item::Number(number) if is_size(&number.slot) => Some(&number.bounds.high),
            _ => None,
        });
        let terms = self.variables.iter().flat_map(|it| &it.terms).map(|term| &term.amount);
        let is_shared = |rule: &Expr| rule.slots().iter().any(is_size);
        let mut options = Vec::new();
        if slots.len() > 1 {
            if rules.chain(terms).any(is_shared) {
                options.extend([Sizes::Balanced, Sizes::Smallest(slots[0])]);
            }
            options.extend(slots.into_iter().map(Sizes::Half));
        }
        options.into_iter().map(|sizes| Shape { sizes, ..Shape::default() }).collect()
    }
}
