//! What the bundler is told of the judge that a bundle is for.

use std::collections::BTreeMap;

use crate::Edition;

/// The default knows nothing, and so assumes nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Judge {
    pub name: String,
    pub editions: Vec<Edition>,
    /// Each as `--cfg` takes it.
    pub cfgs: Option<Vec<String>>,
    /// A value of `target_os`.
    pub platform: Option<String>,
    pub max_characters: Option<usize>,
    /// By their names on crates.io.
    pub crates: BTreeMap<String, ProvidedCrate>,
}

#[derive(Clone, Debug)]
pub struct ProvidedCrate {
    /// As many of its numbers as are known.
    pub version: String,
    /// Besides its default ones.
    pub features: Vec<String>,
}

impl Judge {
    /// `own` if the judge has it, or else the nearest; of two, the newer, as that move is exact.
    pub(crate) fn edition_for(&self, own: Edition) -> Edition {
        let distance = |&other: &Edition| ((other as u16).abs_diff(own as u16), other < own);
        self.editions.iter().copied().min_by_key(distance).unwrap_or(own)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::Edition::*;

    #[rstest]
    #[case(&[E2021, E2024], E2021, E2021)]
    #[case(&[E2021, E2024], E2015, E2021)]
    #[case(&[E2015, E2018], E2024, E2018)]
    #[case(&[E2018, E2024], E2021, E2024)]
    #[case(&[], E2018, E2018)]
    fn the_nearest_edition_is_taken(
        #[case] editions: &[Edition],
        #[case] own: Edition,
        #[case] taken: Edition,
    ) {
        let judge = Judge { editions: editions.to_vec(), ..Judge::default() };
        assert_eq!(judge.edition_for(own), taken);
    }
}
