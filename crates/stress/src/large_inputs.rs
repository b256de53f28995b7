//! A description's largest inputs. They are made once, and kept for the last few descriptions.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::SystemTime;
use std::{env, fs};

use anyhow::Result;
use gridjump_driver::{CpuLock, digest, replace_file};
use gridjump_input::{Description, Shape};
use gridjump_judge::Data;

use crate::{large, parallel};

const MAX_DESCRIPTIONS: usize = 4;
/// For one description. The inputs past this are made anew for each run.
const MAX_BYTES: usize = 256 << 20;
/// In each description's folder. Its date is that of the last use.
const USED_FILE: &str = "used";
/// Each shape is one input, whatever the seed of the search.
pub(crate) const SHAPE_SEED: u64 = 1;

pub struct LargeInputs<'a> {
    pub(crate) description: &'a Description,
    folder: PathBuf,
    cpu: CpuLock,
}

pub struct LargeInput {
    /// Its shape in words.
    pub name: String,
    /// Such as `n = 200000, k = 1`.
    numbers: String,
    digest: String,
    shape: Shape,
    seed: u64,
    /// `None` if it is not kept.
    file: Option<PathBuf>,
}

impl<'a> LargeInputs<'a> {
    pub fn new(description: &'a Description, target_dir: &Path) -> Self {
        // Another build of the tools may make other inputs.
        let tools = env::current_exe().and_then(|path| path.metadata()?.modified()).ok();
        let folder = target_dir.join("large-inputs").join(digest((description.text(), tools)));
        Self { description, folder, cpu: CpuLock::of(target_dir) }
    }

    /// One for each shape, but for those that the rules forbid or that repeat an earlier one.
    /// `on_progress` hears how many shapes are done, and of how many.
    pub fn of_shapes(&self, mut on_progress: impl FnMut(usize, usize)) -> Result<Vec<LargeInput>> {
        replace_file(&self.folder.join(USED_FILE), b"")?;
        self.evict_others();
        let shapes = self.description.shapes().into_iter().filter(|shape| !shape.is_optional());
        let (shapes, room): (Vec<_>, _) = (shapes.enumerate().collect(), AtomicUsize::new(0));
        let find = |&(index, shape): &(usize, Shape)| self.kept_or_made(index, shape, &room);
        let made = parallel::map_until(&shapes, find, Result::is_err, |done| {
            on_progress(done, shapes.len())
        });
        let mut inputs: Vec<_> =
            made.into_iter().filter_map(Result::transpose).collect::<Result<_>>()?;
        let mut seen = HashSet::new();
        inputs.retain(|input| seen.insert(input.digest.clone()));
        Ok(inputs)
    }

    /// Where an input is only a few numbers, these are more of them at random.
    pub(crate) fn optional(&self, seed: u64) -> impl Iterator<Item = Result<LargeInput>> {
        let mut seen = HashSet::new();
        let shapes = self.description.shapes().into_iter().filter(Shape::is_optional);
        shapes.filter_map(move |shape| {
            match self.description.generate(&shape, seed).transpose()? {
                Ok(made) => {
                    let input = LargeInput::new(
                        shape,
                        seed,
                        [&digest(&made.text), &made.name, &made.numbers],
                    );
                    seen.insert(input.digest.clone()).then_some(Ok(input))
                }
                Err(error) => Some(Err(error.into())),
            }
        })
    }

    pub fn text_of(&self, input: &LargeInput) -> Result<Vec<u8>> {
        // Another command may have evicted the file.
        if let Some(Ok(text)) = input.file.as_ref().map(fs::read) {
            return Ok(text);
        }
        Ok(self
            .description
            .generate(&input.shape, input.seed)?
            .map(|it| it.text)
            .unwrap_or_default())
    }

    /// Lends the input to a run: as a file if possible, since a child's peak memory starts at ours.
    pub(crate) fn with_data<T>(
        &self,
        input: &LargeInput,
        run: impl FnOnce(Data) -> Result<T>,
    ) -> Result<T> {
        match input.file.as_ref().filter(|file| file.exists()) {
            Some(file) => run(Data::GeneratedFile(file)),
            None => run(Data::Generated { input: &self.text_of(input)?, answer: None }),
        }
    }

    /// Beside each text is a note of its digest, name and numbers. It is empty if the shape has no input.
    fn kept_or_made(
        &self,
        index: usize,
        shape: Shape,
        used_bytes: &AtomicUsize,
    ) -> Result<Option<LargeInput>> {
        let [file, note_file] =
            ["in", "note"].map(|kind| self.folder.join(format!("{index}.{kind}")));
        let mut note = String::new();
        if let Ok(kept) = fs::read_to_string(&note_file) {
            note = kept;
            used_bytes.fetch_add(file.metadata().map_or(0, |it| it.len() as usize), SeqCst);
        } else {
            let _busy = self.cpu.shared();
            if let Some(made) = self.description.generate(&shape, SHAPE_SEED)? {
                if used_bytes.fetch_add(made.text.len(), SeqCst) + made.text.len() <= MAX_BYTES {
                    replace_file(&file, &made.text)?;
                }
                note = [digest(&made.text), made.name, made.numbers].join("\n");
            }
            replace_file(&note_file, note.as_bytes())?;
        }
        let Some(note) = note.split('\n').collect::<Vec<_>>().try_into().ok() else {
            return Ok(None);
        };
        let input = LargeInput::new(shape, SHAPE_SEED, note);
        Ok(Some(LargeInput { file: file.exists().then_some(file), ..input }))
    }

    fn evict_others(&self) {
        let entries = fs::read_dir(self.folder.with_file_name("")).into_iter().flatten().flatten();
        let mut others: Vec<_> =
            entries.map(|it| it.path()).filter(|it| *it != self.folder).collect();
        let last_use = |folder: &Path| -> Option<SystemTime> {
            folder.join(USED_FILE).metadata().and_then(|it| it.modified()).ok()
        };
        others.sort_by_cached_key(|folder| Reverse(last_use(folder)));
        for folder in others.iter().skip(MAX_DESCRIPTIONS - 1) {
            let _ = fs::remove_dir_all(folder);
        }
    }
}

impl LargeInput {
    fn new(shape: Shape, seed: u64, note: [&str; 3]) -> Self {
        let [digest, name, numbers] = note.map(str::to_owned);
        Self { name, numbers, digest, shape, seed, file: None }
    }

    pub(crate) fn in_words(&self) -> String {
        large::in_words(&self.name, &self.numbers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_file(limit: usize, target_dir: &Path) -> PathBuf {
        let description = format!("n: 1..={limit}\n[1..=9; n]").parse().unwrap();
        let inputs = LargeInputs::new(&description, target_dir).of_shapes(|_, _| {}).unwrap();
        inputs[0].file.clone().unwrap()
    }

    #[test]
    fn inputs_are_made_once_and_kept_for_the_last_few_descriptions() {
        let target = tempfile::tempdir().unwrap();
        let file = first_file(5, target.path());
        fs::write(&file, "not made again").unwrap();
        assert_eq!(fs::read(first_file(5, target.path())).unwrap(), b"not made again");

        for limit in 10..20 {
            first_file(limit, target.path());
        }
        let kept = fs::read_dir(target.path().join("large-inputs")).unwrap();
        assert_eq!(kept.count(), MAX_DESCRIPTIONS);
    }
}
