//! Writes rows that start with two vertices as a tree or a graph, which has shapes of its own.

use super::Edges;
use super::bounds::Side;
use super::lines::Writer;
use crate::facts::{Claim, GraphRule, Property};
use crate::formula::{Comparison, Expr};
use crate::layout::FieldId;

impl Writer<'_> {
    /// A list with a vertex for each but the first, in a statement about a tree.
    pub fn parents(&self, id: FieldId, length: &Expr) -> Option<String> {
        let claims = [Claim::Of(id, Property::Parent), Claim::Graph(GraphRule::Tree)];
        let (last, high) = (length.clone().plus(1), self.bound(id, Side::High));
        let is_in_order =
            high.as_ref().is_some_and(|it| it.variables().iter().any(|it| it.name == "i"));
        let is_one_short = last.variable().is_some() && claims.iter().any(|it| self.has(it));
        let is_any_vertex = high.is_none_or(|high| high == last) && is_one_short;
        if is_in_order || is_any_vertex {
            claims.iter().for_each(|claim| _ = self.take(claim));
        }
        is_any_vertex.then(|| {
            format!("parents({}..={last})", self.bound(id, Side::Low).unwrap_or(Expr::Number(1)))
        })
    }

    pub fn graph(&mut self, count: &Expr, ids: &[FieldId]) -> Option<String> {
        let &[u, v, ref weights @ ..] = ids else { return None };
        let is_number = |&id: &FieldId| {
            self.layout.fields[id].length.is_none() && !self.layout.fields[id].is_text
        };
        let is_of_graph = self.statement.mentions(regex!(
            r"(?i)\b(graph|tree|edge|road|flight|connection|bridge|cable)|グラフ|木|辺|道"
        ));
        if self.options.edges == Edges::Plain || !ids.iter().all(is_number) {
            return None;
        }
        // Between the two ends, a graph knows only `<` and `≠`.
        let (mut relations, mut is_sorted) = (Vec::new(), false);
        for (at, fact) in self.facts() {
            match &fact.claim {
                Claim::Compare(Comparison { left, relation, right }) => {
                    let own = |side: &Expr| {
                        side.variables().iter().find_map(|it| {
                            self.fields_of(it, Some(fact)).into_iter().find(|id| ids.contains(id))
                        })
                    };
                    match (own(left), relation, own(right)) {
                        (Some(a), '≠' | '<', Some(b))
                            if [a, b] == [u, v]
                                && left.variable().and(right.variable()).is_some() =>
                        {
                            is_sorted |= *relation == '<';
                            relations.push(at);
                        }
                        (Some(_), _, Some(_)) | (Some(_), '≠', _) => return None,
                        _ => {}
                    }
                }
                Claim::Of(id, property)
                    if [u, v].contains(id) && *property != Property::Text && !fact.is_hint =>
                {
                    return None;
                }
                _ => {}
            }
        }
        let (first, last) = (self.bound(u, Side::Low)?, self.bound(v, Side::High)?);
        let is_same_range =
            self.bound(v, Side::Low)? == first && self.bound(u, Side::High)? == last;
        let is_tree = *count == last.clone().plus(-first.value()?);
        let has_weights_apart = !weights.is_empty() && self.has(&Claim::DistinctRows(vec![u, v]));
        let is_of_queries = self.has_graph
            || count.to_string().eq_ignore_ascii_case("q")
            || !is_of_graph && !has_weights_apart;
        if !is_sorted && !is_same_range
            || last.value().is_some() && count.value().is_none()
            || is_of_queries && !is_tree
        {
            return None;
        }

        let has = |rule| self.has(&Claim::Graph(rule));
        let is_simple = has(GraphRule::Simple)
            || !relations.is_empty()
            || self.has(&Claim::DistinctRows(vec![u, v]));
        let is_directed = match self.options.edges {
            Edges::Simple => {
                has(GraphRule::Directed)
                    && !self.facts().any(|it| {
                        !it.1.is_hint && it.1.claim == Claim::Graph(GraphRule::Undirected)
                    })
            }
            _ if is_tree || has(GraphRule::Undirected) && has(GraphRule::Simple) => return None,
            Edges::Multi if is_simple => return None,
            _ => has(GraphRule::Directed) || !has(GraphRule::Connected) && !has(GraphRule::Acyclic),
        };
        relations.into_iter().for_each(|at| self.mark_used(at));
        self.take(&Claim::DistinctRows(vec![u, v]));
        self.take(&Claim::DistinctRows(ids.to_vec()));
        let take = |rule| self.take(&Claim::Graph(rule));
        let (is_connected, is_acyclic) = (take(GraphRule::Connected), take(GraphRule::Acyclic));
        for rule in [GraphRule::Simple, GraphRule::Directed, GraphRule::Undirected] {
            take(rule);
        }
        let words = [
            (!is_tree && is_connected, " connected"),
            (!is_tree && is_directed, " directed"),
            (!is_tree && is_acyclic, " acyclic"),
            (self.options.edges == Edges::Multi, " multi"),
            (is_sorted, " sorted"),
        ];
        let words: String = words.iter().filter(|it| it.0).map(|it| it.1).collect();
        if is_tree {
            take(GraphRule::Tree);
        }
        let head = if is_tree {
            format!("tree({first}..={last}")
        } else {
            format!("graph({first}..={last}, {count}")
        };
        self.has_graph = true;
        let outer = self.visible.len();
        let weights: String = weights.iter().map(|&id| format!(", {}", self.field(id))).collect();
        self.visible.truncate(outer);
        Some(format!("{head}{weights}){words}"))
    }
}
