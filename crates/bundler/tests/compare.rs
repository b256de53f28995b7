//! The comparison: what it must catch, and what it must let pass.
//!
//! Each wrong bundle is a right one with one piece of text replaced. Each allowed difference has
//! a program that needs it, and a wrong bundle that lies just beyond it.

mod common;

use std::path::PathBuf;

use common::Case;
use gridjump_bundler::Edition::{E2018, E2021, E2024};
use gridjump_bundler::{Bundle, Comparison, Edition, bundle, compare};
use gridjump_judge::Site;
use rstest::rstest;

const NOISY: &str = "pub struct Noisy(pub u8);
impl Drop for Noisy { fn drop(&mut self) { println!(\"{}\", self.0) } }
impl Noisy { pub fn get(&self) -> Option<u8> { Some(self.0) } }";

/// A binary that calls `kit::run`, bundled for one edition while `kit` is of another.
struct Trial {
    case: Case,
    bundle: Bundle,
}

impl Trial {
    fn across(from: Edition, to: Edition, library: &str) -> Self {
        let case = Case::new(&format!(
            "//- app/Cargo.toml\nedition = \"{to}\"\n[dependencies]\nkit.path = \"../kit\"
//- app/src/main.rs\nfn main() {{ kit::run(std::env::args().count()) }}
//- kit/Cargo.toml\nedition = \"{from}\"\n//- kit/src/lib.rs\n{library}\n{NOISY}\n"
        ));
        let bundle = bundle(&case.options()).unwrap();
        Self { case, bundle }
    }

    fn of(library: &str) -> Self {
        Self::across(E2021, E2021, library)
    }

    /// The bundle as it would be if the bundler had left the library unmigrated.
    fn untouched(from: Edition, to: Edition, library: &str) -> Self {
        let mut trial = Self::across(from, to, "pub fn run(_: usize) {}");
        trial.case.write("kit/src/lib.rs", format!("{library}\n{NOISY}\n"));
        trial.bundle.source = format!(
            "fn main() {{ kit::run(std::env::args().count()) }}\npub mod kit {{ {library} {NOISY} }}"
        );
        trial
    }

    fn compare(&self) -> Comparison {
        compare(&self.bundle, &[vec![]])
    }

    #[track_caller]
    fn agrees(&self) -> &Self {
        assert_eq!(self.compare(), Comparison::Same, "{}", self.bundle.source);
        self
    }

    #[track_caller]
    fn difference(&self) -> String {
        match self.compare() {
            Comparison::Differs(text) => text,
            other => panic!("{other:?}\n{}", self.bundle.source),
        }
    }

    #[track_caller]
    fn difference_with(&mut self, right: &str, wrong: &str) -> String {
        let source = self.bundle.source.clone();
        assert!(source.contains(right), "{source}");
        self.bundle.source = source.replacen(right, wrong, 1);
        let difference = self.difference();
        self.bundle.source = source;
        difference
    }
}

#[test]
fn a_difference_names_its_function_line_and_cause() {
    let mut trial = Trial::of(
        "pub fn run(n: usize) {
    let (first, second) = (Noisy(1), Noisy(2));
    drop(first);
    println!(\"{} {}\", scale(n), n.max(second.0.into()));
    println!(\"done\");
}
fn scale(n: usize) -> usize {
    n * 1009
}",
    );
    trial.agrees();
    let differences = [
        trial.difference_with("1009", "1013"),
        trial.difference_with("n.max(", "n.min("),
        trial.difference_with("drop(first);", ""),
        trial.difference_with("done", "undone"),
    ];
    // On Windows a path has backslashes.
    let lines = differences.map(|text| text[text.find("lib.rs").unwrap()..].to_owned());
    insta::assert_snapshot!(lines.join("\n"), @r#"
    lib.rs:8: `kit::scale` differs in the bundle: it has 1013 in place of 1009; a cfg, `line!` or `stringify!` may give another value there
    lib.rs:4: `kit::run` differs in the bundle: it uses `<usize as core::cmp::Ord>::min` in place of `<usize as core::cmp::Ord>::max`; a name or a macro may mean something else there
    lib.rs:2: `kit::run` differs in the bundle: a value is dropped at another point
    lib.rs:5: `kit::run` differs in the bundle: it has "undone\n" in place of "done\n"; a cfg, `line!` or `stringify!` may give another value there
    "#);
}

#[rstest]
#[case::operands("pub fn run(n: usize) { let m = n / 2; dbg!(n - m); }", "n - m", "m - n")]
#[case::branches(
    "pub fn run(n: usize) { if n > 1 { run(0) } }",
    "{ run(0) }",
    "{} else { run(0) }"
)]
#[case::order_of_drops(
    "pub fn run(_: usize) { let (_a, _b); _a = Noisy(1); _b = Noisy(2); }",
    "(_a, _b)",
    "(_b, _a)"
)]
#[case::drop_only_on_a_panic(
    "pub fn run(_: usize) { let _a = Noisy(1); std::process::exit(n()) } fn n() -> i32 { panic!() }",
    "Noisy(1);",
    "std::mem::ManuallyDrop::new(Noisy(1));"
)]
#[case::table(
    "static T: [u8; 3] = [4, 5, 6]; pub fn run(n: usize) { dbg!(T[n]); }",
    "5, 6",
    "5, 7"
)]
#[case::one_static_for_two(
    "static mut A: u8 = 0; static mut B: u8 = 0; pub fn run(_: usize) { unsafe { A = 1; B += 1 } }",
    "B += 1",
    "A += 1"
)]
#[case::method_in_a_vtable(
    "trait T { fn f(&self) -> u8 { 1 } } impl T for u8 { fn f(&self) -> u8 { 2 } }
     pub fn run(_: usize) { dbg!((&0u8 as &dyn T).f()); }",
    "fn f(&self) -> u8 { 2 }",
    ""
)]
#[case::repeated_value("pub fn run(n: usize) { dbg!([(n, 1u8); 40][n]); }", "40", "41")]
#[case::allocator(
    "#[global_allocator] static A: std::alloc::System = std::alloc::System; pub fn run(_: usize) {}",
    "#[global_allocator]",
    ""
)]
#[case::constructor(
    "#[used] #[link_section = \".init_array\"] static I: extern \"C\" fn() = early;
     extern \"C\" fn early() { dbg!(17); } pub fn run(_: usize) {}",
    "17",
    "18"
)]
#[case::unmangled_function(
    "#[no_mangle] pub extern \"C\" fn hook() -> u8 { 17 } pub fn run(_: usize) {}",
    "17",
    "18"
)]
fn a_wrong_bundle_differs(#[case] library: &str, #[case] right: &str, #[case] wrong: &str) {
    let mut trial = Trial::of(library);
    trial.agrees();
    trial.difference_with(right, wrong);
}

/// The bundle differs from the start in a way that is allowed, and `wrong` goes too far.
#[rstest]
#[case::assertion(
    "pub fn run(n: usize) { assert!(n > crate::N) } const N: usize = 3;",
    "n >",
    "n <"
)]
#[case::message_of_an_assertion("pub fn run(n: usize) { assert!(n > 3, \"few\") }", "few", "low")]
#[case::dbg(
    "pub fn run(n: usize) { dbg!(); dbg!(n + crate::N); } const N: usize = 3;",
    "n +",
    "n *"
)]
#[case::like_dbg("pub fn run(n: usize) { eprintln!(\"[a.rs:1:2] n = {n}\") }", "1:2", "1:3")]
#[case::type_name_in_a_panic(
    "pub fn run(n: usize) { panic!(\"{} {n}\", std::any::type_name::<Noisy>()) }",
    "{} {n}",
    "{n} {}"
)]
#[case::type_ids(
    "pub struct A; pub struct B;
     pub fn run(_: usize) { let any: &dyn std::any::Any = &A; dbg!(any.is::<A>(), any.is::<B>()); }",
    "is::<B>",
    "is::<A>"
)]
fn an_allowance_goes_no_further(#[case] library: &str, #[case] right: &str, #[case] wrong: &str) {
    let mut trial = Trial::of(library);
    trial.agrees();
    trial.difference_with(right, wrong);
}

#[rstest]
#[case::location("println!(\"{}\", std::panic::Location::caller().line())", "`Location`")]
#[case::type_name("println!(\"{}\", std::any::type_name::<Noisy>())", "`type_name`")]
fn a_program_that_prints_its_own_places_differs(#[case] statement: &str, #[case] cause: &str) {
    let difference = Trial::of(&format!("pub fn run(_: usize) {{ {statement} }}")).difference();
    assert!(difference.contains(cause), "{difference}");
}

#[rstest]
fn a_fixed_message_may_take_another_way_to_its_panic(#[values("", "#![no_std]")] head: &str) {
    let library = format!(
        "{head} extern crate std as other; use other::println; #[track_caller] pub fn run(n: usize) {{
            assert!(n > 0, \"none\");
            match n {{ 1 => panic!(), 2 => panic!(\"two\"), 3 => unreachable!(\"three\"),
                       4 => panic!(\"{{}}\", n), 5 => unreachable!(\"{{}}\", n), _ => unreachable!() }}
        }}"
    );
    let mut trial = Trial::across(E2018, E2021, &library);
    trial.agrees();
    trial.difference_with("\"two\"", "\"too\"");
    trial.difference_with("\"three\"", "\"tree\"");
}

#[test]
fn a_message_that_becomes_a_format_string_differs() {
    Trial::untouched(E2018, E2021, "pub fn run(n: usize) { panic!(\"{n}\") }").difference();
}

#[rstest]
#[case::array("[n, 2]", E2018, E2021)]
#[case::boxed_slice("Box::<[_]>::from([n, 2])", E2021, E2024)]
fn into_iter_may_become_iter(#[case] value: &str, #[case] from: Edition, #[case] to: Edition) {
    let library = format!(
        "pub fn run(n: usize) {{ let (a, b) = ({value}, {value}); for m in a.into_iter() {{ dbg!(m); }} }}"
    );
    let mut trial = Trial::across(from, to, &library);
    trial.agrees();
    trial.difference_with("in a.", "in b.");
    Trial::untouched(from, to, &library).difference();
}

#[test]
fn a_payload_may_go_through_panic_any() {
    let mut trial = Trial::across(E2018, E2021, "pub fn run(n: usize) { panic!(n + 17) }");
    trial.agrees();
    trial.difference_with("17", "18");
}

#[rstest]
fn a_closure_may_capture_fields_in_place_of_variables(
    #[values((E2018, E2021), (E2021, E2018))] editions: (Edition, Edition),
) {
    let (from, to) = editions;
    let harmless = "pub fn run(n: usize) {
        let (pair, other, noisy) = ((n, vec![n]), (n, n), Noisy(1));
        let owner = move || { let whole = &noisy; usize::from(whole.0) + other.0 };
        dbg!((0..n).map(|i| i + pair.0 + pair.1.len()).sum::<usize>(), owner());
        dbg!((move || pair.0 + 7)());
    }";
    let mut trial = Trial::untouched(from, to, harmless);
    trial.agrees();
    trial.difference_with("+ 7", "+ 8");

    for (pair, closure) in [
        ("(Noisy(1), Noisy(2))", "move || pair.0.0"),
        ("(Noisy(1), Noisy(2))", "|| drop(pair.0)"),
        ("(Empty, Empty)", "|| drop(pair.0)"),
    ] {
        let library = format!(
            "pub fn run(_: usize) {{ let pair = {pair}; ({closure})(); println!() }}
            struct Empty; impl Drop for Empty {{ fn drop(&mut self) {{ dbg!() }} }}"
        );
        Trial::untouched(from, to, &library).difference();
    }
}

#[rstest]
fn memory_may_be_freed_at_another_point(
    #[values((E2021, E2024), (E2024, E2021))] editions: (Edition, Edition),
) {
    let library = "use std::collections::{BTreeMap, HashSet};
    pub fn run(n: usize) {
        let shared = { std::rc::Rc::new(vec![n].len()) };
        let mut _noisy = Noisy(1);
        _noisy = Noisy(keep(shared));
        if let Ok(()) = std::io::Write::flush(&mut std::io::stdout()) {} else { dbg!(); }
        if let Some(m) = vec![n].first() { dbg!(m); } else { dbg!(tail(n)); }
    }
    fn keep(n: std::rc::Rc<usize>) -> u8 { *n as u8 }
    fn tail(n: usize) -> usize {
        let (text, map, _noisy) = (n.to_string(), BTreeMap::from([(n, vec![n])]), Noisy(2));
        text.chars().collect::<HashSet<_>>().len() + Box::new(map.clone()).len()
    }";
    Trial::untouched(editions.0, editions.1, library).agrees();
}

#[rstest]
#[case::destructor("if let None = Noisy(1).get() {} else { println!() }")]
#[case::in_a_vec("if let None = vec![Noisy(1)].first() {} else { println!() }")]
#[case::behind_a_vtable(
    "if let None = Some(&(Box::new(Noisy(1)) as Box<dyn Send>)) {} else { println!() }"
)]
#[case::guard(
    "let cell = std::cell::RefCell::new(0); if let 1 = *cell.borrow() {} else { cell.take(); };"
)]
#[case::count(
    "let rc = std::rc::Rc::new(0); if let 1 = *rc.clone() {} else { dbg!(std::rc::Rc::strong_count(&rc)); };"
)]
#[case::behind_an_error(
    "#[derive(Debug)] struct Loud;
     impl Drop for Loud { fn drop(&mut self) { dbg!() } }
     impl std::fmt::Display for Loud { fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result { Ok(()) } }
     impl std::error::Error for Loud {}
     if let Some(_) = std::io::Error::other(Loud).raw_os_error() {} else { println!() }"
)]
#[case::own_allocator(
    "#[global_allocator] static A: std::alloc::System = std::alloc::System;
     if let None = vec![1].first() {} else { println!() }"
)]
#[case::raw_pointer("dbg!(unsafe { *{ vec![1].as_ptr() } });")]
fn no_other_drop_may_move(#[case] body: &str) {
    Trial::untouched(E2021, E2024, &format!("pub fn run(_: usize) {{ {body} }}")).difference();
}

#[rstest]
#[case::function("fn f() -> u8 { let _a = Noisy(1); Noisy(2).0 }")]
#[case::would_not_compile("fn f() -> u8 { let c = std::cell::RefCell::new(1); *c.borrow() }")]
#[case::inner_block("fn f() -> u8 { ({ Noisy(1).0 }) + Noisy(2).get().unwrap() }")]
#[case::scrutinee(
    "fn f() -> u8 { let _a = Noisy(1); match Noisy(2).get() { Some(n) => n, _ => 0 } }"
)]
#[case::closure("fn f() -> u8 { (|| { let _a = Noisy(1); Noisy(2).0 })() }")]
#[case::in_a_macro(
    "macro_rules! m { () => {{ let _a = Noisy(1); Noisy(2).0 }} } fn f() -> u8 { m!() }"
)]
#[case::std_macro("fn f() -> Vec<u8> { let _a = Noisy(1); vec![Noisy(2).0] }")]
#[case::expected_type(
    "fn f() -> Box<dyn Send> { let _a = Noisy(1); match Noisy(2).0 { 0 => Box::new(0), _ => Box::new(()) } }"
)]
#[case::base_of_a_struct(
    "struct S(Noisy, Noisy); fn s() -> S { S(Noisy(1), Noisy(2)) }
     fn f() -> S { let (_a, b) = (Noisy(3), Noisy(4)); S { 0: b, ..s() } }"
)]
#[case::extended("fn f() -> u8 { let kept = { let _a = Noisy(1); &Noisy(2) }; kept.0 }")]
fn a_last_expression_keeps_its_drops_on_the_way_down(#[case] function: &str) {
    Trial::across(E2024, E2021, &format!("pub fn run(_: usize) {{ f(); }} {function}")).agrees();
}

#[test]
fn a_closure_with_an_attribute_may_capture_otherwise_too() {
    let library =
        "pub fn run(n: usize) { let pair = (n, n); dbg!(Some(1).map(#[inline] |m| m + pair.0)); }";
    Trial::across(E2021, E2018, library).agrees();
}

#[test]
fn a_macro_keeps_the_line_of_each_call() {
    let here = r#"macro_rules! here { () => { println!("{}:{}", file!(), line!()) } }"#;
    Trial::of(&format!("{here} pub fn run(_: usize) {{\nhere!();\nhere!();\n}}")).agrees();
}

/// Its generic code comes optimised, with a type's name in place of the call for it.
#[test]
#[ignore = "needs the registry"]
fn a_provided_crate_may_name_a_type_in_a_panic() {
    let case = Case::new(
        "//- app/Cargo.toml\n[dependencies]\nproconio = \"=0.5.0\"\n//- app/src/main.rs
struct Mint(u32);
impl std::str::FromStr for Mint {
    type Err = ();
    fn from_str(text: &str) -> Result<Self, ()> { text.parse().map(Mint).or(Err(())) }
}
fn main() { proconio::input!(n: Mint); println!(\"{}\", n.0 + 17) }",
    );
    let mut options = case.options();
    let sites = serde_json::json!({ "club": { "crates": { "proconio": "0.5.0" } } });
    options.site = Site::named("club", &sites).unwrap();
    let mut trial = Trial { bundle: bundle(&options).unwrap(), case };
    assert!(!trial.bundle.source.contains("mod proconio"));
    trial.agrees();
    trial.difference_with("17", "18");
}

#[test]
fn a_library_that_is_not_linked_brings_no_allocator() {
    let mut trial = Trial::of(
        "#[global_allocator] static A: std::alloc::System = std::alloc::System; pub fn run(_: usize) {}",
    );
    trial.case.write("app/src/main.rs", "fn main() {}");
    trial.difference_with("kit::run(std::env::args().count())", "");
}

#[test]
fn each_set_of_cfgs_is_compared() {
    let mut trial = Trial::of("pub fn run(_: usize) { #[cfg(ONLINE_JUDGE)] dbg!(17); }");
    trial.bundle.source = trial.bundle.source.replace("17", "18");
    trial.agrees();
    let both_ways = compare(&trial.bundle, &[vec![], vec!["ONLINE_JUDGE".into()]]);
    assert!(matches!(both_ways, Comparison::Differs(_)), "{both_ways:?}");
}

#[test]
fn the_cache_notices_an_edit_to_a_module_of_a_library() {
    let trial = Trial::of("pub fn run(_: usize) {}");
    trial.case.write("kit/src/lib.rs", "mod inner; pub use inner::run;");
    trial.case.write("kit/src/inner.rs", "pub fn run(_: usize) {}");
    trial.agrees();
    trial.case.write("kit/src/inner.rs", "pub fn run(n: usize) { dbg!(n); }");
    trial.difference();
}

#[test]
fn a_bundle_that_does_not_compile_is_not_confirmed() {
    let mut trial = Trial::of("pub fn run(_: usize) {}");
    trial.bundle.source.push_str("fn main() {}");
    let Comparison::Unknown(cause) = trial.compare() else { panic!() };
    assert!(cause.contains("defined multiple times"), "{cause}");
}

#[rstest]
#[ignore = "downloads crates"]
fn published_crates_are_confirmed(
    #[files("tests/crates/*.txt")]
    #[exclude("without-end")]
    path: PathBuf,
) {
    let case = Case::new(&std::fs::read_to_string(path).unwrap());
    let mut options = case.options();
    options.edition = Some(E2021);
    assert_eq!(compare(&bundle(&options).unwrap(), &[vec![]]), Comparison::Same);
}

#[rstest]
#[case::splice("let mut v = vec![1, 2, 3]; let m = { v.splice(..1, [n, n]).len() + 1 }; dbg!(m);")]
#[case::drain("let mut v = vec![1, 2, n]; let m = { v.drain(..1).len() + 1 }; dbg!(m);")]
#[case::peek_mut(
    "let mut heap = std::collections::BinaryHeap::from([n]);
     let m = { heap.peek_mut().is_some() }; dbg!(m);"
)]
fn a_drop_that_changes_a_collection_does_more_than_free(#[case] statements: &str) {
    // A local of the block is dropped before its last expression's temporary, until 2024.
    let statements = statements.replace("m = {", "m = { let _local = Noisy(1);");
    let library = format!("pub fn run(n: usize) {{ {statements} }}");
    Trial::untouched(E2021, E2024, &library).difference();
}

const ASSERTS: &str = "let caught = std::panic::catch_unwind(|| assert!(n > crate::LIMIT));";

#[rstest]
#[case::hook("std::panic::set_hook(Box::new(|it| println!(\"{it}\")));", "")]
#[case::hook_and_payload(
    "std::panic::set_hook(Box::new(|it| println!(\"{:?}\", it.payload().downcast_ref::<&str>())));",
    ""
)]
#[case::payload("", "println!(\"{:?}\", caught.unwrap_err().downcast_ref::<&str>());")]
#[case::boxed_payload("", "println!(\"{:?}\", caught.unwrap_err().downcast::<&str>());")]
fn a_message_counts_if_the_program_reads_it(#[case] before: &str, #[case] after: &str) {
    let library = |before, after| {
        format!("const LIMIT: usize = 9; pub fn run(n: usize) {{ {before} {ASSERTS} {after} }}")
    };
    Trial::of(&library("std::panic::set_hook(Box::new(|_| {}));", "caught.unwrap();")).agrees();
    Trial::of(&library(before, after)).difference();
}

#[rstest]
#[case::compared("println!(\"{}\", ids[0] < ids[1]);")]
#[case::in_a_set(
    "println!(\"{}\", std::collections::BTreeSet::from(ids).first() == Some(&ids[0]));"
)]
#[case::printed("println!(\"{ids:?}\");")]
fn a_type_id_counts_if_the_program_reads_its_value(#[case] statement: &str) {
    let trial = Trial::of(&format!(
        "pub fn run(_: usize) {{
            let ids = [std::any::TypeId::of::<Noisy>(), std::any::TypeId::of::<u8>()]; {statement}
        }}"
    ));
    assert!(trial.difference().contains("orders or prints `TypeId`s"), "{}", trial.difference());
}

#[rstest]
#[case::of_a_value("std::mem::size_of_val(&first)")]
#[case::of_a_type("{ fn size<F>(_: &F) -> usize { std::mem::size_of::<F>() } size(&first) }")]
fn captures_count_if_the_program_reads_a_closures_size(#[case] size: &str) {
    let library = format!(
        "pub fn run(n: usize) {{
            let pair = (n, n); let first = move || pair.0; println!(\"{{}} {{}}\", first(), {size});
        }}"
    );
    Trial::untouched(E2018, E2021, &library).difference();
}
