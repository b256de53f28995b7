//! The wordings that are understood.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::GraphRule::{self, *};
use super::wording;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    /// It restricts no input.
    Nothing,
    /// The same, but in a guarantee "can be sorted" does.
    Permission,
    /// It looks like one of the later phrases, but is not.
    Unread,
    /// The first group says of what, and the second is the bound.
    Sum(char),
    /// The bound of the sum before it holds for this formula too.
    SameSum,
    Between,
    AtMost,
    AtLeast,
    Length,
    Positive,
    /// The remainder on division by 2, or by the formula.
    Remainder(i128),
    Text,
    CharacterRange,
    OneOf,
    EitherNumber,
    Parent,
    Distinct,
    NonIncreasing,
    Ascending,
    Increasing,
    SameLength,
    Permutation,
    Prime,
    NoLeadingZero,
    Once,
    AtLeastOne,
    Graph(GraphRule),
}

/// In order, and in any case. `F` is a formula.
const PHRASES: &[(&str, Meaning)] = &[
    (r".*\b(can|could) be (shown|proved|proven)\b.*", Meaning::Nothing),
    (r"\(?\$?\|\w\|\$? (is|denotes|represents) the length[^)]*\)?", Meaning::Nothing),
    (
        r"(sum\b.*)?\b(may|can|might) (be|have|contain|coincide|repeat|exceed)\b[^.]*",
        Meaning::Permission,
    ),
    (
        r"not necessarily \w+( or \w+)?|(is|are) (acceptable|allowed|possible that)\b.*",
        Meaning::Nothing,
    ),
    (r"(with (the |its |a )?root|rooted)( at| in)?( the)?( vertex| node)? \$1\$", Meaning::Nothing),
    (
        r".*\b(not (bounded|limited|constrained|restricted)|no (\w+ )?(constraint|limit|bound|guarantee|restriction)|not guaranteed)\w*.*",
        Meaning::Nothing,
    ),
    (r"(numbered|indexed|labell?ed|sorted by)\b[^.;]*", Meaning::Nothing),
    (r"number of (\w+ ){0,2}(distinct|different|even|odd|connected)", Meaning::Nothing),
    (
        r"connect(ed|s|ing)? (by|to|with|directly)\b|\b(exactly )?in (this|that|the given) order",
        Meaning::Nothing,
    ),
    (
        r"(F )?digits? (long )?in (the|its) |(numbers|integers)[^.]* leading zeroe?s",
        Meaning::Nothing,
    ),
    (
        r"\b(lengths?|sums?|not all)\b[^,]*\b(are|is) (all |pairwise )?(distinct|different)",
        Meaning::Unread,
    ),
    (
        r"\bcontains (all|each|both)\b|\bfirst (F|two|three|four|five|ten|twenty) [\w ]*letters",
        Meaning::Unread,
    ),
    (
        r#"(?:Latin |English )?(?:letters|digits|characters)(?: from)? ["'`$]*([a01])["'`$]* (?:to|through) ["'`$]*(\w)\b["'`$]*"#,
        Meaning::CharacterRange,
    ),
    (
        r"\b(?:sums?|total)\b(.*?)(?:(?:(?:does|do|will|would|must)(?: not|n't)|won't|never|cannot) exceeds?|(?:is|are|be) (?:at most|up to|bounded by|(?:not?|never) (?:more|greater|larger) than|(?:less|smaller) than or equal to))(?: the value)? (F)",
        Meaning::Sum('≤'),
    ),
    (
        r"(?:the same (?:is guaranteed|is true|holds|goes|applies) (?:for|to)|so does)(?: the sum of)? (F)",
        Meaning::SameSum,
    ),
    (r"\bneither the (?:sum|total)\b(.*?) exceeds? (F)", Meaning::Sum('≤')),
    (r"\b(?:sum|total)\b(.*?) is (?:strictly )?(?:less|smaller) than (F)", Meaning::Sum('<')),
    (r"\bsum\b(.*?) (?:is equal to|equals|is exactly|is) (F)", Meaning::Sum('=')),
    (
        r"(?:is |forms? |are )?(?:an? )?permutations?(?: of(?: the)?(?: integers| numbers| length| size)?(?: from)? F(?: (?:to|through) F)?)?",
        Meaning::Permutation,
    ),
    (
        r"(between|connects?|connecting|joins) two (different|distinct) \w+|from an? \w+ to another \w+",
        Meaning::Graph(Simple),
    ),
    (
        r"(each|every) (\w+ )?(integer|number|value) (from|between) F (to|and) F (appears|occurs) exactly once",
        Meaning::Permutation,
    ),
    (
        r"no (edge|road) (connects|joins) an? \w+ (to|with) itself|no two (edges|roads) (connect|join) the same pair( of \w+)?|(each|any|every) pair of \w+ is (connected|joined) by at most one \w+",
        Meaning::Graph(Simple),
    ),
    (
        r"(any|every|each) \w+ (is reachable|can be reached) from (any|every|each) other( \w+)?",
        Meaning::Graph(Connected),
    ),
    (
        r"\b(no (pair|edge|road) (is \w+|appears|occurs) (twice|more than once)|each (pair|edge|road) (is \w+|appears|occurs) at most once)",
        Meaning::Graph(Simple),
    ),
    (
        r"\b(no \w+ (is \w+|appears|occurs) (twice|more than once)|each \w+ (is \w+|appears|occurs) at most once)",
        Meaning::Distinct,
    ),
    (r"(have|of|with) (the same|equal) lengths?", Meaning::SameLength),
    (r"\b(parents?|boss|supervisor)\b", Meaning::Parent),
    (r"(?:between|from) (F) (?:and|to|through) (F)", Meaning::Between),
    (r"at least (F) and at most (F)", Meaning::Between),
    (r"\bexactly (once|one)\b|\bunique occurrence", Meaning::Once),
    (r"at least (one|once|\$1\$)", Meaning::AtLeastOne),
    (
        r"at most one (\w+ )?(edge|road|flight|connection) (between|connect\w*)[\w ]*",
        Meaning::Graph(Simple),
    ),
    (
        r"(?:at most|not exceeding|(?:does|do) not exceed|not? (?:more|greater|longer) than|up to) (F)",
        Meaning::AtMost,
    ),
    (r"(?:at least|not? less than) (F)", Meaning::AtLeast),
    (r"length(?: of| is| exactly)* (F)", Meaning::Length),
    (r"\bnon-?(empty|negative)\b|\bpositive (integer|number)", Meaning::Positive),
    (
        r"\b(?:is|are) (?:an |always )?even\b|\beven (?:positive )?(?:integer|number)\b",
        Meaning::Remainder(0),
    ),
    (
        r"\b(?:is|are) (?:an |always )?odd\b|\bodd (?:positive )?(?:integer|number)\b",
        Meaning::Remainder(1),
    ),
    (r"(?:multiples? of|divisible by) (F)", Meaning::Remainder(0)),
    (r"\b(is|are) (an? )?prime( numbers?)?\b|\bprime (number|integer)", Meaning::Prime),
    (
        r"(without|no|(does|do)( not|n't) (contain|have)( any)?) leading zeroe?s?",
        Meaning::NoLeadingZero,
    ),
    (r"(?:sorted )?(?:in |in an? )?non-?increasing(?: order)?", Meaning::NonIncreasing),
    (r"(?:in |in an? )?(?:non-?decreasing)(?: order)?", Meaning::Ascending),
    (r"(?:in |in an? )?(?:strictly )?(?:increasing|ascending)(?: order)?", Meaning::Increasing),
    (r"\bsorted\b", Meaning::Ascending),
    (
        r"\b(there (are|is) )?(no|without|(does|do)( not|n't) (contain|have)|neither)( any)?(,? (or |and |nor |no )*(self-? ?loops?|loops?|(multiple|multi-?|parallel|duplicate|repeated) ?(edges|roads)))+",
        Meaning::Graph(Simple),
    ),
    (r"\bsimple\b", Meaning::Graph(Simple)),
    (
        r"(possible to|can|there is a (route|path|way))\b[\w ]* (any|every|each) (two|other|pair)[\w ]*",
        Meaning::Graph(Connected),
    ),
    (r"\bconnected\b", Meaning::Graph(Connected)),
    (
        r"\bacyclic\b|\bDAG\b|(no|not (contain|have)( any)?) (directed )?cycles",
        Meaning::Graph(Acyclic),
    ),
    (r"\bundirected\b|\bbidirectional\b", Meaning::Graph(Undirected)),
    (r"\bdirected\b|\bone-way\b", Meaning::Graph(Directed)),
    (r"\btrees?\b", Meaning::Graph(Tree)),
    (r"\b(distinct|different|unique)\b( from (each other|one another))?", Meaning::Distinct),
    (r"\bno two\b[^.]*?\b(are (the same|equal|identical)|coincide)", Meaning::Distinct),
    (r"\b(do|does) not repeat|\bno duplicates", Meaning::Distinct),
    (
        r"\bis (?:either |one of )?([a-z]{2,}(?:, [a-z]{2,})*,? (?:or|and) [a-z]{2,})\.?$",
        Meaning::OneOf,
    ),
    (r"\$\w_\{i\}=(-?\d+)\$ or \$\w_\{i\}=(-?\d+)\$\)", Meaning::EitherNumber),
    (r"\bstrings?\b", Meaning::Text),
];

/// These may be left over in a constraint that has been understood.
const FILLERS: &str = "a across additional additionally all also always an and any are array arrays be both \
    case cases character characters constraint constraints contain contains coordinates data described describe edge edges each \
    element elements every exist exists for form forms furthermore given graph guarantee guaranteed has have here hold holds in \
    inclusive input inputs integer integers is it it's its length lengths letters list moreover note number numbers occur occurs of on \
    over pair pairs pairwise mutually per points positions possible provided queries query respectively resulting satisfies satisfy satisfying describes define defines represent represents assumed vertex segments sequence \
    sequences set sets single test testcase testcases tests that the their these they this valid value values vertices we weighted \
    where with within you can may assume appear appears";

/// What is left of a sentence that only seems to explain may still restrict, if it has one of these.
const SIGNS_OF_A_CONDITION: &[&str] = &[
    r"never|always|must|cannot|neither|exactly|exceeds?|at least|at most|twice|non-\w+|nonzero",
    r"no two|no three|not (all|both|equal|the same)|(same|equal) (numbers?|amounts?)",
    r"(except|excluding|other than) \$?\w|without repe\w+|one of which is",
    // Kinds of number.
    r"even|odd|parity|power of|perfect square|divisible|coprime|real|decimal",
    // Order.
    r"decreasing|descending|ordered by|chronological|smallest to|largest to|progression",
    r"(adjacent|neighbou?ring|consecutive) \w+ (differ|are)|(smallest|largest) of them",
    r"(first|last) (one|element|character|letter) (is|equals) \$?\w\b|(starts|begins|ends) with \W?[b-z\d]",
    // Totals.
    r"(whose|their) (\w+ ){0,2}(sum|product|xor|divisor)|summing|^the sum of .* is",
    // Structure.
    r"palindrom\w*|balanced|regular|correct|valid|convex|reachable|(counter)?clockwise",
    r"random\w*|uniformly|generated|encoded|encrypted|(answer|solution) (always )?exists",
];

const WEAKER_SIGNS: &str = r"(?i)^(?:[^i]|i[^f])(.*n't|.*\b(not|no|same|equal|appears?|occurs?|intersect|overlap)\b)|^no\b";

pub fn phrases() -> &'static [(Regex, Meaning)] {
    static COMPILED: LazyLock<Vec<(Regex, Meaning)>> = LazyLock::new(|| {
        let compile =
            |&(phrase, meaning): &(&str, Meaning)| (wording(&format!("(?i){phrase}")), meaning);
        PHRASES.iter().map(compile).collect()
    });
    &COMPILED
}

pub fn is_filler(word: &str) -> bool {
    FILLERS.split_whitespace().any(|filler| filler.eq_ignore_ascii_case(word))
}

/// A sentence that brings in no variable is there for a reason, so it takes less to suspect it.
pub fn may_restrict(text: &str, has_variables: bool) -> bool {
    regex!(&format!(r"(?i)\b({})\b", SIGNS_OF_A_CONDITION.join("|"))).is_match(text)
        || !has_variables && regex!(WEAKER_SIGNS).is_match(text)
}
