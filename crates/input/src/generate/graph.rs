//! Draws trees and graphs: links, and then labels for their vertices, and weights.

use grid_core::Size;

use super::skeleton::Link;
use super::{Draw, Stop, Writer, row_of};
use crate::check::graph_fault;
use crate::choices::Extent;
use crate::expr::Interval;
use crate::shape::Pattern;
use crate::syntax::{Graph, GraphRules};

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
        let mut first_weights = None;
        let mut edges = match self.replayed(size, Interval::I64) {
            Some(ends) => self.relabel(&ends, labels, *rules)?,
            None if count == 0 => Vec::new(),
            None => {
                // No more vertices than this can have an edge.
                let used = labels.len().min(2 * count as i128) as u32;
                let links = self.links(count, used, *rules);
                if let Some(weight) = weights.first() {
                    first_weights = self.weights(&links, self.range(&weight.bounds)?);
                }
                self.label(links, used, labels, *rules)
            }
        };
        if rules.is_parent_list {
            edges.sort_unstable_by_key(|&[_, child]| child);
        }
        let mut extents = vec![Extent::Rows(self.record(size, edges.as_flattened(), range))];
        let mut columns = Vec::new();
        for weight in weights {
            let (column, position) =
                self.elements(weight, row_of(count), first_weights.take(), &[])?;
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

    fn label(
        &mut self,
        mut links: Vec<Link>,
        vertices: u32,
        labels: Interval,
        rules: GraphRules,
    ) -> Vec<[i64; 2]> {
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
                let may_lead_in = rules.is_directed && !rules.is_connected;
                may_lead_in && self.shape.leads_in
                    || !is_directed && !is_in_order && self.rng.bool()
            };
            if is_swapped { [to, from] } else { [from, to] }
        };
        links.into_iter().map(edge).collect()
    }
}
