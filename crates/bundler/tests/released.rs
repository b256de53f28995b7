//! A program written against version 0.1.0, which uses each of its public items.

mod common;

use std::collections::{BTreeSet, HashSet};
use std::fmt::Debug;
use std::path::PathBuf;

use common::Case;
use gridjump_bundler::{Bundle, Edition, Error, Options, bundle};

fn is_plain_data<T: Clone + Debug + Send + Sync + Unpin + std::panic::UnwindSafe + 'static>() {}

#[test]
fn options_and_bundles_keep_their_fields() {
    is_plain_data::<(Options, Bundle, Edition)>();
    let case = Case::of_main("// gone\nfn unused() {}\nfn main() {}");
    let mut options = Options::new(case.root().join("app/Cargo.toml"));
    let Options { manifest_path, bin, edition, shake, minify, max_bytes, heading, .. } =
        options.clone();
    let _: PathBuf = manifest_path;
    assert_eq!(
        (bin, edition, shake, minify, max_bytes, heading),
        (None, None, true, false, None, vec![])
    );

    options.bin = Some("app".to_owned());
    options.edition = Some(Edition::E2018);
    (options.shake, options.minify, options.max_bytes) = (false, true, Some(100_usize));
    options.heading = vec!["Title".to_owned()];
    let make: fn(&Options) -> Result<Bundle, Error> = bundle;
    let Bundle { source, edition, warnings, .. } = make(&options).unwrap();

    let expected = "// Title\nfn unused(){}fn main(){}\n".to_owned();
    assert_eq!((source, edition, warnings), (expected, Edition::E2018, Vec::<String>::new()));
}

#[test]
fn errors_keep_their_kinds() {
    let case = Case::of_main("fn main() {}");
    let mut options = case.options();
    options.max_bytes = Some(1);
    assert!(matches!(bundle(&options), Err(Error::TooLarge(_))));
    case.write("app/src/main.rs", "fn main(");
    assert!(matches!(bundle(&options), Err(Error::Refused(_))));
    assert!(matches!(bundle(&Options::new("nowhere")), Err(Error::Setup(_))));
    let boxed: Box<dyn std::error::Error + Send + Sync> = Error::Setup("why".to_owned()).into();
    assert_eq!(boxed.to_string(), "why");
}

#[test]
fn an_edition_is_its_year() {
    let all = [Edition::E2015, Edition::E2018, Edition::E2021, Edition::E2024];
    assert_eq!(all.map(|edition| edition.to_string()), ["2015", "2018", "2021", "2024"]);
    assert_eq!(all.map(|edition| edition.to_string().parse::<Edition>().unwrap()), all);
    assert!(BTreeSet::from(all).into_iter().eq(all) && HashSet::from(all).len() == 4);
    assert!(matches!("2020".parse::<Edition>(), Err(Error::Setup(_))));
}
