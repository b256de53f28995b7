//! Works out what each variable is for: a size, an element, the end of a range.

use crate::expr::Expr;
use crate::syntax::{Description, Item, Number, Repeat, Role, Step};

pub(super) fn assign(description: &mut Description) {
    let mut roles = vec![Role::None; description.variables.len()];
    by_block(&description.steps, Role::Single, &mut roles);

    let mut mentioned: Vec<&Expr> = description.sums.iter().map(|sum| &sum.bound).collect();
    mentioned.extend(description.variables.iter().flat_map(|it| &it.terms).map(|it| &it.amount));
    // Backwards, since whatever bounds a size is a size too.
    for step in description.all_steps().into_iter().rev() {
        let (mut sizes, mut others) = (Vec::new(), Vec::new());
        match &step.item {
            Item::Number(number) if roles[number.slot].is_size() => sizes.extend(ends(number)),
            Item::Number(number) => others.extend(ends(number)),
            Item::Word(word) => sizes.extend(ends(&word.length)),
            Item::Table(table) => {
                sizes.extend(table.rows.iter().chain([&table.cols]));
                others.extend(ends(&table.element));
            }
            Item::Grid(grid) => sizes.extend([&grid.rows, &grid.cols]),
            Item::Graph(graph) => {
                sizes.extend([&graph.vertices.low, &graph.vertices.high, &graph.edges]);
                others.extend(graph.weights.iter().flat_map(ends));
            }
            Item::Repeat(repeat) => sizes.push(&repeat.count),
            Item::Require(condition) => others.push(condition),
            Item::Text(_) | Item::Either(_) | Item::EndOfLine => {}
        }
        let role = match &step.item {
            Item::Repeat(repeat) => role_of_count(description, repeat),
            _ => Role::Size,
        };
        for slot in sizes.iter().flat_map(|size| size.slots()) {
            if role != Role::Size || !roles[slot].is_size() {
                roles[slot] = role;
            }
        }
        mentioned.extend(sizes.into_iter().chain(others));
    }

    for slot in mentioned.into_iter().flat_map(Expr::slots).collect::<Vec<_>>() {
        description.variables[slot].is_mentioned = true;
    }
    description.variables.iter_mut().zip(roles).for_each(|(variable, role)| variable.role = role);
}

fn ends(number: &Number) -> [&Expr; 2] {
    [&number.bounds.low, &number.bounds.high]
}

fn role_of_count(description: &Description, repeat: &Repeat) -> Role {
    match description.tests() {
        _ if description.sums_shared_by(repeat).is_empty() => Role::Size,
        Some(tests) if tests.slots == repeat.slots => Role::TestCount,
        _ => Role::RoundCount,
    }
}

/// Gives each number the role that its block suggests.
fn by_block(steps: &[Step], role: Role, roles: &mut [Role]) {
    for step in steps {
        match &step.item {
            Item::Number(number) if !number.is_fixed() => {
                let start = number.bounds.low.slots().into_iter().max();
                roles[number.slot] = match start {
                    Some(start) if matches!(roles[start], Role::InRound | Role::RangeStart) => {
                        roles[start] = Role::RangeStart;
                        Role::RangeEnd
                    }
                    _ => role,
                };
            }
            Item::Word(word) if !word.length.is_fixed() => roles[word.length.slot] = Role::Size,
            Item::Table(table) => roles[table.element.slot] = Role::InList,
            Item::Graph(graph) => graph.weights.iter().for_each(|it| roles[it.slot] = Role::InList),
            Item::Repeat(repeat) => by_block(&repeat.body, role_within(repeat), roles),
            Item::Either(either) => either.branches.iter().for_each(|it| by_block(it, role, roles)),
            _ => {}
        }
    }
}

/// A round with a list of its own is a test, whose numbers are like those of a whole input.
fn role_within(repeat: &Repeat) -> Role {
    let is_large = |step: &Step| match &step.item {
        Item::Table(_) | Item::Grid(_) | Item::Graph(_) | Item::Repeat(_) => true,
        Item::Word(word) => !word.length.bounds.high.slots().is_empty(),
        _ => false,
    };
    match repeat.is_list {
        true => Role::InList,
        false if repeat.body.iter().any(is_large) => Role::Single,
        false => Role::InRound,
    }
}
