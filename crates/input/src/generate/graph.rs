//! Draws trees and graphs: a skeleton, spare edges, and then labels for the vertices.

use std::collections::HashSet;

use grid_core::Size;

use super::{Draw, Stop, Writer, row_of};
use crate::check::graph_fault;
use crate::choices::Extent;
use crate::expr::Interval;
use crate::shape::{Pattern, Skeleton};
use crate::syntax::{Graph, GraphRules};

/// Between vertices that are numbered along the skeleton, each after its parent.
type Link = [u32; 2];

impl Writer<'_> {
    pub(super) fn graph(&mut self, graph: &Graph) -> Draw<()> {
        let Graph { vertices, weights, rules, .. } = graph;
        let count = self.length(&graph.edges)?;
        let labels = Interval::new(self.value(&vertices.low)?, self.value(&vertices.high)?);
        let is_too_few = rules.is_connected && (count as i128) < labels.len() - 1;
        let is_too_wide = labels.intersection(Interval::I64) != labels;
        if is_too_few || is_too_wide || count as i128 > rules.capacity(labels.len()) {
            return Err(Stop::Stuck(self.place));
        }
        self.reserve(count * (4 + weights.len()))?;
        let size = Size { rows: count, cols: 2 };
        let range = if count == 0 { Interval::point(0) } else { labels };
        let mut edges = match self.replayed(size, Interval::I64) {
            Some(ends) => self.relabel(&ends, labels, *rules)?,
            None => self.propose_edges(count, labels, *rules),
        };
        if rules.is_parent_list {
            edges.sort_unstable_by_key(|&[_, child]| child);
        }
        let mut extents = vec![Extent::Rows(self.record(size, edges.as_flattened(), range))];
        let mut columns = Vec::new();
        for weight in weights {
            let (column, position) = self.elements(weight, row_of(count), &[])?;
            extents.push(Extent::Cols(position));
            columns.push(column);
        }
        extents.into_iter().for_each(|extent| self.link(&graph.edges, extent));
        if !graph.edges.slots().iter().any(|it| vertices.high.slots().contains(it)) {
            // Cutting a vertex takes no row away, but it can go with a cut of the edges.
            self.link(&vertices.high, Extent::Nothing);
        }

        if rules.is_parent_list {
            self.output.open_line();
            edges.iter().for_each(|&[parent, _]| self.output.number(parent, 0));
            return Ok(());
        }
        self.output.end_line();
        for (index, edge) in edges.iter().enumerate() {
            edge.iter().for_each(|&end| self.output.number(end, 0));
            for (weight, column) in weights.iter().zip(&columns) {
                self.output.number(column[index], weight.decimals);
            }
            self.output.end_line();
        }
        Ok(())
    }

    /// Takes edges that the shrinker has edited. If a vertex is gone, the later ones move down.
    fn relabel(&self, ends: &[i64], labels: Interval, rules: GraphRules) -> Draw<Vec<[i64; 2]>> {
        let mut used = ends.to_vec();
        used.sort_unstable();
        used.dedup();
        let fits = used.iter().all(|&label| labels.contains(label.into()));
        let label = |end: i64| match fits {
            true => end,
            false => {
                labels.nearest(labels.low + used.partition_point(|&it| it < end) as i128) as i64
            }
        };
        let edges: Vec<_> = ends.chunks(2).map(|edge| [label(edge[0]), label(edge[1])]).collect();
        let rules = GraphRules { is_directed: rules.is_directed || rules.is_parent_list, ..rules };
        match graph_fault(rules, labels.low as i64, labels.len(), &edges) {
            Some(_) => Err(Stop::Stuck(self.place)),
            None => Ok(edges),
        }
    }

    fn propose_edges(
        &mut self,
        count: usize,
        labels: Interval,
        rules: GraphRules,
    ) -> Vec<[i64; 2]> {
        if count == 0 {
            return Vec::new();
        }
        // No more vertices than this can have an edge.
        let vertices = labels.len().min(2 * count as i128) as u32;
        let mut links = self.skeleton(count, vertices, rules);
        self.add_spare_links(&mut links, count, vertices, rules);

        let is_in_order = self.shape.is_in_order;
        let mut names = self.propose_list(Pattern::Ascending, labels, vertices as usize);
        if !is_in_order {
            let has_root = rules.is_parent_list || rules.is_directed && rules.is_connected;
            if !(rules.is_directed && rules.is_sorted) {
                self.rng.shuffle(&mut names[usize::from(has_root)..]);
            }
            self.rng.shuffle(&mut links);
        }
        let is_directed = rules.is_directed || rules.is_parent_list;
        let edge = |link: Link| {
            let [from, to] = link.map(|vertex| names[vertex as usize]);
            let is_swapped = if rules.is_sorted {
                from > to
            } else {
                !is_directed && !is_in_order && self.rng.bool()
            };
            if is_swapped { [to, from] } else { [from, to] }
        };
        links.into_iter().map(edge).collect()
    }

    fn skeleton(&mut self, count: usize, vertices: u32, rules: GraphRules) -> Vec<Link> {
        let skeleton = self.shape.skeleton;
        if skeleton == Skeleton::Random && !rules.is_connected && !rules.is_forest() {
            return Vec::new();
        }
        let parent = |vertex: u32| match skeleton {
            Skeleton::Random => self.rng.u32(..vertex),
            Skeleton::Path => vertex - 1,
            Skeleton::Star => 0,
            Skeleton::Caterpillar => (vertex - 1) / 2 * 2,
            Skeleton::Binary => (vertex - 1) / 2,
        };
        let mut links: Vec<_> = (1..vertices).map(parent).zip(1..).map(Link::from).collect();
        if skeleton == Skeleton::Random && count < links.len() {
            self.rng.shuffle(&mut links);
        }
        links.truncate(count);
        links
    }

    fn add_spare_links(
        &mut self,
        links: &mut Vec<Link>,
        count: usize,
        vertices: u32,
        rules: GraphRules,
    ) {
        if links.len() == count {
            return;
        }
        let is_two_way = rules.is_directed && !rules.is_acyclic;
        let mut taken: HashSet<Link> = links.iter().copied().filter(|_| !rules.is_multi).collect();
        // Random pairs would mostly be taken, so all are listed, the nearest first.
        if !rules.is_multi && 2 * count as i128 > rules.capacity(vertices.into()) {
            let pairs = (1..vertices).flat_map(|gap| (gap..vertices).map(move |to| [to - gap, to]));
            let ways =
                |[a, b]: Link| [[a, b], [b, a]].into_iter().take(1 + usize::from(is_two_way));
            let mut free: Vec<_> = pairs.flat_map(ways).filter(|it| !taken.contains(it)).collect();
            if !self.shape.has_near_edges {
                self.rng.shuffle(&mut free);
            }
            links.extend(&free[..count - links.len()]);
            return;
        }
        let reach =
            if self.shape.has_near_edges { 2 * count as u32 / vertices + 2 } else { vertices };
        while links.len() < count {
            let from = self.rng.u32(..vertices);
            let to = self.rng.u32(from.saturating_sub(reach)..vertices.min(from + reach + 1));
            let link = if is_two_way { [from, to] } else { [from.min(to), from.max(to)] };
            let is_legal = match rules.is_multi {
                true => from != to || !rules.is_acyclic,
                false => from != to && taken.insert(link),
            };
            links.extend(is_legal.then_some(link));
        }
    }
}
