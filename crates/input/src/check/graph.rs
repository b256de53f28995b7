//! Reads a graph, and checks its rules.

use std::collections::{HashMap, HashSet};

use grid_core::Size;

use super::{Read, Reader};
use crate::syntax::{Graph, GraphRules, Number, Order};

type Edge = [i64; 2];

impl Reader<'_> {
    pub(super) fn graph(&mut self, graph: &Graph) -> Read<()> {
        let [first, last] = [&graph.vertices.low, &graph.vertices.high].map(|end| self.value(end));
        let vertex = Number {
            slot: graph.slot,
            bounds: graph.vertices.clone(),
            decimals: 0,
            is_prime: false,
            order: Order::default(),
        };
        let mut edges = Vec::new();
        let mut weights = vec![Vec::new(); graph.weights.len()];
        for index in 0..self.length(&graph.edges) {
            let from = self.number(&vertex)?;
            let child = (first as i64).wrapping_add(index as i64 + 1);
            edges.push([
                from,
                if graph.rules.is_parent_list { child } else { self.number(&vertex)? },
            ]);
            for (weight, column) in graph.weights.iter().zip(&mut weights) {
                column.push(self.number(weight)?);
            }
        }
        self.record(Size { rows: edges.len(), cols: 2 }, edges.as_flattened());
        for (weight, column) in graph.weights.iter().zip(&weights) {
            self.record(Size { rows: 1, cols: column.len() }, column);
            self.require_order(weight.order, column);
        }
        let vertices = last.saturating_sub(first).saturating_add(1);
        let fault = fault(graph.rules, first as i64, vertices, &edges);
        self.require(fault.is_none(), || format!("the graph {}", fault.unwrap_or_default()));
        Ok(())
    }
}

/// The first rule that these edges break. `first` is the first vertex.
pub(crate) fn fault(
    rules: GraphRules,
    first: i64,
    vertices: i128,
    edges: &[Edge],
) -> Option<&'static str> {
    let mut seen = HashSet::new();
    let key = |&[u, v]: &Edge| if rules.is_directed { [u, v] } else { [u.min(v), u.max(v)] };
    let mut neighbours: HashMap<i64, Vec<i64>> = HashMap::new();
    for &[u, v] in edges {
        neighbours.entry(u).or_default().push(v);
        neighbours.entry(v).or_default().extend((!rules.is_directed).then_some(u));
    }
    if !rules.is_multi && edges.iter().any(|[u, v]| u == v) {
        Some("has a loop")
    } else if !rules.is_multi && !edges.iter().all(|edge| seen.insert(key(edge))) {
        Some("has an edge twice")
    } else if rules.is_sorted && edges.iter().any(|[u, v]| u > v) {
        Some("has an edge whose larger end comes first")
    } else if rules.is_acyclic && has_cycle(&neighbours, rules.is_directed) {
        Some("has a cycle")
    } else if rules.is_connected && (reached(&neighbours, first) as i128) < vertices {
        Some("is not connected")
    } else {
        None
    }
}

/// Takes away vertices that no edge enters, or leaves, until only cycles are left.
fn has_cycle(neighbours: &HashMap<i64, Vec<i64>>, is_directed: bool) -> bool {
    let removable = usize::from(!is_directed);
    let mut degrees: HashMap<i64, usize> = neighbours.keys().map(|&vertex| (vertex, 0)).collect();
    neighbours.values().flatten().for_each(|&vertex| *degrees.entry(vertex).or_default() += 1);
    let mut stack: Vec<_> = neighbours.keys().filter(|&it| degrees[it] <= removable).collect();
    while let Some(vertex) = stack.pop() {
        for next in &neighbours[vertex] {
            let degree = degrees.entry(*next).or_default();
            *degree -= 1;
            stack.extend((*degree == removable).then_some(next));
        }
    }
    degrees.values().any(|&degree| degree > removable)
}

fn reached(neighbours: &HashMap<i64, Vec<i64>>, start: i64) -> usize {
    let (mut reached, mut stack) = (HashSet::from([start]), vec![start]);
    while let Some(vertex) = stack.pop() {
        stack.extend(
            neighbours.get(&vertex).into_iter().flatten().filter(|&&it| reached.insert(it)),
        );
    }
    reached.len()
}
