//! The links of a tree or a graph: those that its shape asks for, and then spare ones.

use std::collections::HashSet;

use super::Writer;
use crate::expr::Interval;
use crate::shape::Skeleton;
use crate::syntax::GraphRules;

/// Between vertices that are numbered along the skeleton, each after its parent.
pub(super) type Link = [u32; 2];

/// Of [`Skeleton::ThinGrid`].
const GRID_WIDTH: u32 = 8;

impl Writer<'_> {
    pub(super) fn links(&mut self, count: usize, vertices: u32, rules: GraphRules) -> Vec<Link> {
        let mut links = self.skeleton(count, vertices, rules);
        self.add_spare_links(&mut links, count, vertices, rules);
        links
    }

    /// The weights that the skeleton needs, if it needs any, for links that are still in order.
    pub(super) fn weights(&mut self, links: &[Link], range: Interval) -> Option<Vec<i64>> {
        let least = range.nearest(1);
        // The path goes one link past the hub.
        let path = links.iter().zip(0..).take_while(|&(link, at)| *link == [at, at + 1]);
        let hub = path.last().map_or(0, |(_, at)| at);
        let mut weight = |&[from, to]: &Link| match self.shape.skeleton {
            // Each step along the path saves more on the link to the hub than it costs.
            Skeleton::Hub if to == hub => {
                Some(least + (least + 1) * i128::from(hub - from.min(hub)))
            }
            Skeleton::Hub if to == from + 1 && to < hub => Some(least),
            Skeleton::Hub => Some(range.high),
            Skeleton::ThinGrid if from.abs_diff(to) == 1 => Some(least),
            Skeleton::ThinGrid => Some(self.rng.i128(least..=range.high)),
            _ => None,
        };
        links.iter().map(|link| Some(range.nearest(weight(link)?) as i64)).collect()
    }

    fn skeleton(&mut self, count: usize, vertices: u32, rules: GraphRules) -> Vec<Link> {
        let skeleton = self.shape.skeleton;
        if skeleton == Skeleton::Random && !rules.is_connected && !rules.is_forest() {
            return Vec::new();
        }
        let is_two_way = rules.is_directed && !rules.is_acyclic;
        // Where vertices may be left out, the links are kept for the skeleton's second part.
        let vertices = match skeleton {
            _ if rules.is_connected => vertices,
            Skeleton::Hub => vertices.min(2 * count as u32 / 3 + 1),
            Skeleton::ThinGrid => vertices.min(count as u32 / if is_two_way { 4 } else { 2 } + 1),
            _ => vertices,
        };
        let hub = vertices / 2;
        let parent = |vertex: u32| match skeleton {
            Skeleton::Random => self.rng.u32(..vertex),
            Skeleton::Path => vertex - 1,
            Skeleton::Star => 0,
            Skeleton::Caterpillar => (vertex - 1) / 2 * 2,
            Skeleton::Binary => (vertex - 1) / 2,
            Skeleton::Hub => hub.min(vertex - 1),
            Skeleton::ThinGrid => vertex - if vertex < GRID_WIDTH { 1 } else { GRID_WIDTH },
        };
        let mut links: Vec<_> = (1..vertices).map(parent).zip(1..).map(Link::from).collect();
        match skeleton {
            Skeleton::Random if count < links.len() => self.rng.shuffle(&mut links),
            Skeleton::Hub => links.extend((0..hub.saturating_sub(1)).map(|from| [from, hub])),
            Skeleton::ThinGrid => {
                let ends = (GRID_WIDTH..vertices).filter(|to| to % GRID_WIDTH > 0);
                links.extend(ends.map(|to| [to - 1, to]));
                if is_two_way {
                    links.extend(links.clone().into_iter().map(|[from, to]| [to, from]));
                }
            }
            _ => {}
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
        // One number is hashed much faster than two.
        let key = |[from, to]: Link| u64::from(from) << 32 | u64::from(to);
        let mut taken = HashSet::new();
        if !rules.is_multi {
            taken.reserve(count);
            taken.extend(links.iter().copied().map(key));
        }
        // Random pairs would mostly be taken, so all are listed, the nearest first.
        if !rules.is_multi && 2 * count as i128 > rules.capacity(vertices.into()) {
            let pairs = (1..vertices).flat_map(|gap| (gap..vertices).map(move |to| [to - gap, to]));
            let ways =
                |[a, b]: Link| [[a, b], [b, a]].into_iter().take(1 + usize::from(is_two_way));
            let mut free: Vec<_> =
                pairs.flat_map(ways).filter(|&it| !taken.contains(&key(it))).collect();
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
                false => from != to && taken.insert(key(link)),
            };
            if is_legal {
                links.push(link);
            }
        }
    }
}
