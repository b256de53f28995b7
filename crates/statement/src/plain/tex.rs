//! TeX between dollar signs, as CSES gives it.

use regex_lite::Captures;

const COMMANDS: [(&str, &str); 24] = [
    ("le", "≤"),
    ("leq", "≤"),
    ("leqslant", "≤"),
    ("lt", "<"),
    ("ge", "≥"),
    ("geq", "≥"),
    ("gt", ">"),
    ("ne", "≠"),
    ("neq", "≠"),
    ("cdot", "*"),
    ("times", "*"),
    ("dots", "…"),
    ("ldots", "…"),
    ("cdots", "…"),
    ("vdots", "⋮"),
    ("sum", "∑"),
    ("in", "∈"),
    ("pm", "±"),
    ("lfloor", "⌊"),
    ("rfloor", "⌋"),
    ("left", ""),
    ("right", ""),
    ("lvert", "|"),
    ("rvert", "|"),
];

pub fn is_used_in(text: &str) -> bool {
    regex!(r"\$[^$\n]*\\(le|lt)[^$\n]*\$").is_match(text)
}

pub fn plain(text: &str) -> String {
    regex!(r"\$+([^$]+)\$+").replace_all(text, |it: &Captures| formula(&it[1])).into_owned()
}

fn formula(tex: &str) -> String {
    let text = regex!(r"\\(?:text\w*|math\w+|operatorname)\{([^{}]*)\}").replace_all(tex, "$1");
    let text = regex!(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}").replace_all(&text, "($1)/($2)");
    let text = regex!(r"([_^])(\w)").replace_all(&text, "$1{$2}");
    let text = regex!(r"\\([A-Za-z]+|.)").replace_all(&text, |it: &Captures| {
        let sign = COMMANDS.iter().find(|(name, _)| *name == &it[1]).map(|it| it.1);
        sign.unwrap_or(it[1].trim_matches([',', ';', '!'])).to_owned()
    });
    // Spaces mean nothing in TeX, but `$l r$` is still meant as two names.
    let has_signs = text.contains(|c: char| "≤<≥>=≠+-*/,".contains(c));
    let parts: Vec<_> = text.split_whitespace().collect();
    format!("${}$", parts.join(if has_signs { "" } else { "$ $" }))
}
