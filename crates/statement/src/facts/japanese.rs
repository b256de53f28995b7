//! Puts AtCoder's Japanese into the English that the phrases know, word by word.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::wording;

/// In order. `F` is a formula.
const WORDS: [(&str, &str); 36] = [
    (
        r"\$1\$ ?(?:つ|個|回)以上(?:存在|含ま|あ|与えら)\S*|少なくとも ?\$1\$ ?(?:つ|個|回)(?:存在|含ま|あ|与えら)\S*",
        "at least one",
    ),
    (r"(?:それぞれ)?ちょうど ?\$1\$ ?(?:つ|個|回|度)(?:ずつ)?\S*", "exactly once"),
    (r"(F) ?以上 ?(F) ?以下", "between $1 and $2"),
    (r"(F) ?以下", "at most $1"),
    (r"(F) ?以上", "at least $1"),
    (r"(F) ?の倍数", "multiple of $1"),
    (r"(F) ?(?:種類目|番目の(?:形式|種類)|つ目の形式)|(?:タイプ|種類|クエリ) ?(F)", "type $1$2"),
    (r"^(.*)の(?:総和|合計|和)は", "sum of $1 is"),
    (r"長さ[がは]?", "length"),
    ("英小文字", "lowercase letters"),
    ("英大文字", "uppercase letters"),
    ("数字", "digits"),
    ("文字列", "string"),
    ("文字", "characters"),
    ("正の?整数", "positive integer"),
    ("偶数", "even"),
    ("奇数", "odd"),
    ("素数", "prime"),
    ("整数|数値|数列|要素|値|数", "values"),
    ("(?:互いに)?相?異な[るり]", "distinct"),
    (r"(?:F ?[のを])?(?:順列|並[べび]替え\S*)", "permutation"),
    ("木", "a tree"),
    ("単純", "simple"),
    ("連結", "connected"),
    ("無向", "undirected"),
    ("有向", "directed"),
    ("グラフ", "graph"),
    ("クエリ", "query"),
    ("(?:ことが)?保証され(?:る|ます|ている)", "guaranteed"),
    ("与えられ[るた]|入力(?:される)?|テストケース", "given"),
    ("全て|すべて|それぞれ|各|いずれも", "all"),
    ("において|における|について|に対して?|では|の中には|ならば|のとき", "for"),
    ("および|及び|かつ|、", "and"),
    ("または|もしくは|あるいは", "or"),
    (
        "のいずれか|のみ|からな[るり]|であ[るり]|です|をなす|を満たす|なお|ここで|。|[のでなとか]",
        "",
    ),
    ("[はが]", "is"),
];

pub fn in_english(text: &str) -> String {
    static RULES: LazyLock<Vec<(Regex, String)>> = LazyLock::new(|| {
        let rule = |(words, english): &(&str, &str)| (wording(words), format!(" {english} "));
        WORDS.iter().map(rule).collect()
    });
    if !regex!("[ぁ-ん]").is_match(text) {
        return text.to_owned();
    }
    let text = RULES.iter().fold(text.to_owned(), |text, (words, english)| {
        words.replace_all(&text, english).into_owned()
    });
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
