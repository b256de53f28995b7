//! Says a shape in words.

use super::{Branches, Level, Pattern, Ranges, Rounds, Shape, Sizes, Skeleton, Terrain};
use crate::syntax::{Description, Item, Role, Table};

impl Description {
    /// What follows "on" in a report, such as "a sorted permutation".
    pub fn in_words(&self, shape: &Shape) -> String {
        let name = |slot: usize| self.variables[slot].name.as_deref().unwrap_or("a length");
        let parts = [
            match shape.rounds {
                Rounds::Usual => None,
                Rounds::Many => Some("as many tests as allowed".into()),
                Rounds::Some => Some("a sum spread over some rounds".into()),
                Rounds::Few => Some("a sum spent in few rounds".into()),
                Rounds::OneLong => Some("one long round among many".into()),
            },
            graph(shape),
            self.lists(shape.lists),
            values(shape.columns).map(|values| format!("{values} from round to round")),
            strings(shape.words).map(Into::into),
            self.terrain(shape.terrain),
            match shape.ranges {
                Ranges::Random => None,
                Ranges::Whole => Some("whole ranges".into()),
                Ranges::SinglePlace => Some("ranges of one place".into()),
            },
            branches(shape.branches),
            singles(shape.singles).map(Into::into),
            match shape.sizes {
                Sizes::Largest => None,
                Sizes::Balanced => Some("equal sizes".into()),
                Sizes::Half(slot) => Some(format!("{} at half its limit", name(slot))),
                Sizes::Smallest(slot) => Some(format!("{} at its smallest", name(slot))),
            },
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        let is_random = |role: Role| role.is_size() || role == Role::InList;
        match parts.is_empty() {
            false => parts.join(" and "),
            true if self.variables.iter().any(|it| is_random(it.role)) => "random values".into(),
            true => "the largest numbers".into(),
        }
    }

    fn lists(&self, pattern: Pattern) -> Option<String> {
        let has_permutation = self.all_steps().iter().any(|step| {
            matches!(&step.item, Item::Table(Table { element, cols, .. })
                if element.order.is_distinct && element.bounds.high.slots() == cols.slots())
        });
        match pattern {
            Pattern::Ascending | Pattern::Largest | Pattern::Smallest if has_permutation => {
                Some("a sorted permutation".into())
            }
            Pattern::Descending if has_permutation => Some("a reversed permutation".into()),
            // The report shows the single numbers next, and they are not meant.
            _ if self.has(Role::Single) => Some(format!("{} in the list", values(pattern)?)),
            _ => values(pattern).map(Into::into),
        }
    }

    fn terrain(&self, terrain: Terrain) -> Option<String> {
        match terrain {
            Terrain::Random => None,
            Terrain::FewWalls => Some("a grid with few walls".into()),
            Terrain::Corridor => Some("one winding corridor".into()),
            Terrain::Only(index) => self.all_steps().iter().find_map(|step| {
                let Item::Grid(grid) = &step.item else { return None };
                Some(format!("a grid full of `{}`", char::from(*grid.alphabet.get(index)?)))
            }),
        }
    }
}

fn values(pattern: Pattern) -> Option<&'static str> {
    Some(match pattern {
        Pattern::Random => return None,
        Pattern::Largest => "the largest values",
        Pattern::Smallest => "the smallest values",
        Pattern::Ascending => "ascending values",
        Pattern::Descending => "descending values",
        Pattern::Alternating => "two values in turn",
        Pattern::FewValues => "few distinct values",
        Pattern::Prime => "the largest prime throughout",
        Pattern::LastDiffers => "one value but for the last",
        Pattern::Mountain => "values that rise and then fall",
        Pattern::Outlier => "one large value among small ones",
        Pattern::Period => "values with a short period",
        Pattern::Skewed => "values of which one is the most common",
        Pattern::NearPowers => "values beside squares and other powers",
    })
}

fn strings(pattern: Pattern) -> Option<&'static str> {
    Some(match pattern {
        Pattern::Smallest => "a string of the first character",
        Pattern::Largest => "a string of the last character",
        Pattern::LastDiffers => "a string of one character but for the last",
        Pattern::Alternating => "a string of two characters in turn",
        Pattern::FewValues => "a string of few characters",
        Pattern::Ascending => "a sorted string",
        Pattern::Period => "a string with a short period",
        _ => return None,
    })
}

fn singles(level: Level) -> Option<&'static str> {
    Some(match level {
        Level::Largest => return None,
        Level::Smallest => "the smallest numbers",
        Level::BothEnds { .. } => "numbers at opposite ends of their ranges",
        Level::Middle => "numbers in the middle of their ranges",
        Level::Prime => "the largest primes",
        Level::ManyDivisors => "numbers with many divisors",
        Level::Random => "random numbers",
    })
}

fn graph(shape: &Shape) -> Option<String> {
    let skeleton = match shape.skeleton {
        Skeleton::Random => return None,
        Skeleton::Path => "path",
        Skeleton::Hub => return Some("a hub that ever cheaper paths reach".into()),
        Skeleton::ThinGrid => return Some("a long thin grid with random weights".into()),
        Skeleton::Star if shape.leads_in => return Some("a star whose edges lead in".into()),
        Skeleton::Star => "star",
        Skeleton::Caterpillar => "caterpillar",
        Skeleton::Binary => "binary tree",
    };
    let edges = if shape.has_near_edges { " with short spare edges" } else { "" };
    Some(match shape.is_in_order {
        true => format!("a {skeleton} in order{edges}"),
        false => format!("a shuffled {skeleton}{edges}"),
    })
}

fn branches(branches: Branches) -> Option<String> {
    match branches {
        Branches::Mixed => None,
        Branches::Only(index) => Some(format!("branch {} of `either` alone", index + 1)),
        Branches::OneAfterAnother { is_reversed } => {
            Some(format!("all of the {} branch first", if is_reversed { "last" } else { "first" }))
        }
    }
}
