//! Which imports from std a method call may depend on. We cannot index std, so this is a table.

use crate::syntax::lists;

/// Traits with few methods: their import goes when none of these is used.
const METHODS: [(&str, &str); 22] = [
    ("Any", "type_id"),
    ("Binary Debug Display LowerExp LowerHex Octal Pointer UpperExp UpperHex", "fmt"),
    ("Borrow", "borrow"),
    ("BorrowMut", "borrow_mut"),
    ("BufRead", "consume fill_buf has_data_left lines read_line read_until skip_until split"),
    ("BuildHasher", "build_hasher hash_one"),
    ("Deref", "deref"),
    ("DerefMut", "deref_mut"),
    ("Error", "cause description provide source"),
    ("FromIterator", "from_iter"),
    ("FromStr", "from_str"),
    ("Hash", "hash hash_slice"),
    ("Index", "index"),
    ("IndexMut", "index_mut"),
    ("IsTerminal", "is_terminal"),
    ("Product", "product"),
    ("RangeBounds", "contains end_bound is_empty start_bound"),
    ("Sum", "sum"),
    ("Termination", "report"),
    ("TryFrom", "try_from"),
    ("TryInto", "try_into"),
    ("FusedIterator RefUnwindSafe UnwindSafe", ""),
];

/// Traits whose methods are known by how their names start.
const PREFIXES: [(&str, &str); 4] = [
    ("Hasher", "finish write"),
    ("Read", "by_ref bytes chain is_read read take"),
    ("Seek", "rewind seek stream_"),
    ("Write", "by_ref flush is_write write"),
];

/// `AddAssign` has `add_assign`, and so on.
const OPERATORS: &str = "Add BitAnd BitOr BitXor Div Mul Neg Not Rem Shl Shr Sub";

/// The rest. Any method may be theirs.
const OTHERS: &str = "AsFd AsHandle AsRawFd AsRawHandle AsRawSocket AsSocket AsMut AsRef Clone \
    Default DoubleEndedIterator Drop Eq ExactSizeIterator Extend From FromRawFd FromRawHandle \
    FromRawSocket Future GlobalAlloc Into IntoFuture IntoIterator IntoRawFd IntoRawHandle \
    IntoRawSocket Iterator Ord PartialEq PartialOrd SliceIndex ToOwned ToSocketAddrs ToString Wake";

/// The modules that a glob may take traits from.
const MODULES: &str = "alloc any ascii borrow convert error fd ffi fmt fs future hash io iter net \
    ops prelude process rust_2021 rust_2024 str task thread v1";

fn with_known_methods() -> impl Iterator<Item = &'static str> {
    let rows = METHODS.iter().chain(&PREFIXES).map(|row| row.0);
    rows.chain([OPERATORS]).flat_map(|names| names.split(' '))
}

pub fn is_trait(item: &str) -> bool {
    let plain = item.trim_end_matches("Assign");
    with_known_methods().any(|name| name == plain) || may_provide(item, "")
}

/// The traits with `method` that a glob from this module may bring; `_` is any other.
pub fn behind_glob(module: &str, method: &str) -> Vec<&'static str> {
    let known = with_known_methods().filter(|name| may_provide(name, method));
    if lists(MODULES, module) { known.chain(["_"]).collect() } else { Vec::new() }
}

/// Whether an import of `item` from std may be what makes `method` callable.
pub fn may_provide(item: &str, method: &str) -> bool {
    let row = |table: &[(&str, &'static str)]| {
        table.iter().find(|row| lists(row.0, item)).map(|row| row.1)
    };
    if let Some(methods) = row(&METHODS) {
        lists(methods, method)
    } else if let Some(prefixes) = row(&PREFIXES) {
        prefixes.split(' ').any(|prefix| method.starts_with(prefix))
    } else if lists(OPERATORS, item.trim_end_matches("Assign")) {
        method.replace('_', "").eq_ignore_ascii_case(item)
    } else {
        item.ends_with("Ext") || lists(OTHERS, item)
    }
}
