//! Parses a plain formula, and prints it in the language of descriptions.

use std::fmt;

const MAX_TOKENS: usize = 150;
const RELATIONS: &str = "≤<≥>=≠∈";

/// `a_{i+1}` has the name `a` and the index `i+1`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    pub index: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    Number(i128),
    Variable(Variable),
    Binary(char, Box<[Expr; 2]>),
    Call(Function, Vec<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Min,
    Max,
    /// Or a word's length.
    Absolute,
    Sum,
    Tuple,
    Set,
}

/// `1≤a,b≤n` has four.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comparison {
    pub left: Expr,
    /// One of `≤<=≠∈`.
    pub relation: char,
    pub right: Expr,
}

/// Turns a name as it is written into what it means: `nm` may be a product.
pub type Resolve<'a> = &'a dyn Fn(Variable) -> Expr;

impl Variable {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), index: String::new() }
    }

    /// Whether it stands for every element alike, or has no index.
    pub fn is_general(&self) -> bool {
        matches!(&self.index[..], "" | "i" | "j" | "k" | "i,j" | "ij" | "i,k" | "j,k" | "i,j,k")
    }
}

impl Expr {
    pub fn binary(operator: char, a: Self, b: Self) -> Self {
        let whole = Self::Binary(operator, Box::new([a.clone(), b.clone()]));
        // `2*10^5` is one number to a reader, while `10^9+7` and `2^60` are not.
        let is_one_number = match operator {
            '^' => a == Self::Number(10),
            '+' | '-' => a == Self::Number(0) || whole.value().is_some_and(|it| it.abs() < 100),
            _ => matches!((a, b), (Self::Number(_), Self::Number(_))),
        };
        match whole.value() {
            Some(value) if is_one_number => Self::Number(value),
            _ => whole,
        }
    }

    pub fn plus(self, amount: i128) -> Self {
        match self {
            _ if amount == 0 => self,
            Self::Binary(sign @ ('+' | '-'), ref parts)
                if let Self::Number(own @ -9..=9) = parts[1] =>
            {
                parts[0].clone().plus(amount + if sign == '+' { own } else { -own })
            }
            _ if amount < 0 => Self::binary('-', self, Self::Number(-amount)),
            _ => Self::binary('+', self, Self::Number(amount)),
        }
    }

    pub fn value(&self) -> Option<i128> {
        self.value_with(&|_| None)
    }

    pub fn value_with(&self, known: &dyn Fn(&Variable) -> Option<i128>) -> Option<i128> {
        let values = |parts: &[Self]| {
            parts.iter().map(|it| it.value_with(known)).collect::<Option<Vec<_>>>()
        };
        match self {
            Self::Number(value) => Some(*value),
            Self::Variable(variable) => known(variable),
            Self::Binary(operator, parts) => match (operator, &values(&parts[..])?[..]) {
                ('+', &[a, b]) => a.checked_add(b),
                ('-', &[a, b]) => a.checked_sub(b),
                ('*', &[a, b]) => a.checked_mul(b),
                ('/', &[a, b]) => a.checked_div(b),
                ('^', &[a, b]) => a.checked_pow(b.try_into().ok()?),
                _ => None,
            },
            Self::Call(Function::Min, parts) => values(parts)?.into_iter().min(),
            Self::Call(Function::Max, parts) => values(parts)?.into_iter().max(),
            Self::Call(..) => None,
        }
    }

    pub fn variable(&self) -> Option<&Variable> {
        if let Self::Variable(variable) = self { Some(variable) } else { None }
    }

    pub fn variables(&self) -> Vec<&Variable> {
        match self {
            Self::Number(_) => Vec::new(),
            Self::Variable(variable) => vec![variable],
            Self::Binary(_, parts) => parts.iter().flat_map(Self::variables).collect(),
            Self::Call(_, parts) => parts.iter().flat_map(Self::variables).collect(),
        }
    }

    /// With each variable replaced. `None` if one cannot be, or if no description has a function.
    pub fn replaced(&self, replace: &dyn Fn(&Variable) -> Option<Self>) -> Option<Self> {
        let all = |parts: &[Self]| {
            parts.iter().map(|it| it.replaced(replace)).collect::<Option<Vec<_>>>()
        };
        Some(match self {
            Self::Number(_) => self.clone(),
            Self::Variable(variable) => replace(variable)?,
            Self::Binary(operator, parts) => {
                Self::Binary(*operator, Box::new(all(&parts[..])?.try_into().ok()?))
            }
            Self::Call(function @ (Function::Min | Function::Max), parts) => {
                Self::Call(*function, all(parts)?)
            }
            Self::Call(Function::Absolute, parts) => {
                let value = all(parts)?.pop()?;
                Self::Call(
                    Function::Max,
                    vec![value.clone(), Self::binary('-', Self::Number(0), value)],
                )
            }
            Self::Call(..) => return None,
        })
    }

    fn precedence(&self) -> u8 {
        match self {
            Self::Binary('+' | '-', _) | Self::Number(..0) => 1,
            Self::Binary('^', _) => 3,
            Self::Binary(..) => 2,
            _ => 4,
        }
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let bracketed = |part: &Self, least| {
            if part.precedence() < least { format!("({part})") } else { part.to_string() }
        };
        match self {
            Self::Number(value) if *value != 0 && value % 10_000 == 0 => write!(f, "{value:e}"),
            Self::Number(value) => write!(f, "{value}"),
            Self::Variable(Variable { name, index }) => write!(f, "{name}{index}"),
            Self::Binary('-', parts) if parts[0] == Self::Number(0) => {
                write!(f, "-{}", bracketed(&parts[1], 3))
            }
            Self::Binary('^', parts) => {
                write!(f, "{}^{}", bracketed(&parts[0], 4), bracketed(&parts[1], 4))
            }
            Self::Binary(operator, parts) => {
                let own = self.precedence();
                write!(
                    f,
                    "{} {operator} {}",
                    bracketed(&parts[0], own),
                    bracketed(&parts[1], own + 1)
                )
            }
            Self::Call(function, parts) => {
                let parts: Vec<_> = parts.iter().map(Self::to_string).collect();
                write!(f, "{}({})", format!("{function:?}").to_lowercase(), parts.join(", "))
            }
        }
    }
}

pub fn has_relation(formula: &str) -> bool {
    formula.contains(|c| RELATIONS.contains(c))
}

/// One value, such as `2*10^{5}` or `n-1`.
pub fn expression(formula: &str, resolve: Resolve) -> Option<Expr> {
    let mut parser = Parser::new(formula, resolve)?;
    let total = parser.total()?;
    if parser.tokens.is_empty() { Some(total) } else { None }
}

/// Chains such as `1≤a,b≤n,0<k`, as comparisons of neighbours.
pub fn comparisons(formula: &str, resolve: Resolve) -> Option<Vec<Comparison>> {
    let mut parser = Parser::new(formula, resolve)?;
    let (mut all, mut lefts) = (Vec::new(), parser.list()?);
    while let Some(sign) = parser.tokens.pop() {
        let relation = sign.chars().next().filter(|&it| RELATIONS.contains(it))?;
        let mut rights = parser.list()?;
        // Only variables share their bounds. Anything else before a comma ends its chain.
        let is_shared =
            |it: &Expr| matches!(it, Expr::Variable(_) | Expr::Call(Function::Absolute, _));
        let end = rights.iter().position(|it| !is_shared(it)).map(|at| at.max(1));
        let next_chain = end
            .filter(|&end| end < rights.len() && !parser.tokens.is_empty())
            .map(|end| rights.split_off(end));
        for (left, right) in lefts
            .iter()
            .flat_map(|left| rights.iter().map(move |right| (left.clone(), right.clone())))
        {
            all.push(match relation {
                '≥' => Comparison { left: right, relation: '≤', right: left },
                '>' => Comparison { left: right, relation: '<', right: left },
                _ => Comparison { left, relation, right },
            });
        }
        lefts = next_chain.unwrap_or(rights);
    }
    Some(all)
}

struct Parser<'a> {
    /// The next one is last.
    tokens: Vec<&'a str>,
    resolve: Resolve<'a>,
    is_in_bars: bool,
}

impl<'a> Parser<'a> {
    fn new(formula: &'a str, resolve: Resolve<'a>) -> Option<Self> {
        let token = regex!(
            r"\d+(\.\d+)?|min|max|[A-Za-z]+(_\{[^}]*\}|_\w)?|∑(_\{[^}]*\})?(\^\{[^}]*\})?|\S"
        );
        let mut tokens: Vec<_> = token.find_iter(formula).map(|it| it.as_str()).collect();
        tokens.reverse();
        (tokens.len() <= MAX_TOKENS).then_some(Self { tokens, resolve, is_in_bars: false })
    }

    fn eat(&mut self, options: &str) -> Option<char> {
        let sign = self.tokens.last()?.chars().next().filter(|&it| options.contains(it))?;
        self.tokens.pop().map(|_| sign)
    }

    fn list(&mut self) -> Option<Vec<Expr>> {
        let mut items = vec![self.total()?];
        while self.eat(",;").is_some() {
            items.push(self.total()?);
        }
        Some(items)
    }

    fn total(&mut self) -> Option<Expr> {
        if self.eat("±").is_some() {
            let value = self.product()?;
            return Some(Expr::Call(
                Function::Set,
                vec![Expr::binary('-', Expr::Number(0), value.clone()), value],
            ));
        }
        let mut total =
            if self.tokens.last() == Some(&"-") { Expr::Number(0) } else { self.product()? };
        while let Some(sign) = self.eat("+-") {
            total = Expr::binary(sign, total, self.product()?);
        }
        Some(total)
    }

    fn product(&mut self) -> Option<Expr> {
        let mut product = self.power()?;
        loop {
            let is_factor = |it: &&str| {
                it.starts_with(|c: char| c.is_ascii_alphabetic() || c == '(')
                    || *it == "|" && !self.is_in_bars
            };
            let is_implied = self.tokens.last().is_some_and(is_factor);
            let sign = match self.eat("*/") {
                Some(sign) => sign,
                None if is_implied => '*',
                None => return Some(product),
            };
            product = Expr::binary(sign, product, self.power()?);
        }
    }

    fn power(&mut self) -> Option<Expr> {
        let base = self.atom()?;
        if self.eat("^").is_none() {
            return Some(base);
        }
        let exponent =
            if self.eat("{").is_some() { self.closed("}")?.pop()? } else { self.atom()? };
        Some(Expr::binary('^', base, exponent))
    }

    fn closed(&mut self, end: &str) -> Option<Vec<Expr>> {
        let items = self.list()?;
        self.eat(end).map(|_| items)
    }

    fn atom(&mut self) -> Option<Expr> {
        Some(match self.tokens.pop()? {
            "(" | "⌊" => match self.closed(")⌋")? {
                mut items if items.len() == 1 => items.pop()?,
                items => Expr::Call(Function::Tuple, items),
            },
            "{" => Expr::Call(Function::Set, self.closed("}")?),
            "|" => {
                self.is_in_bars = true;
                let inner = self.closed("|");
                self.is_in_bars = false;
                match inner? {
                    length if length.len() == 1 && length[0].variable().is_some() => {
                        (self.resolve)(Variable {
                            name: format!("|{}|", length[0].variable()?.name),
                            ..length[0].variable()?.clone()
                        })
                    }
                    inner => Expr::Call(Function::Absolute, inner),
                }
            }
            name @ ("min" | "max") => {
                self.eat("({")?;
                Expr::Call(
                    if name == "min" { Function::Min } else { Function::Max },
                    self.closed(")}")?,
                )
            }
            token if token.starts_with('∑') => Expr::Call(Function::Sum, vec![self.product()?]),
            token if token.starts_with(|c: char| c.is_ascii_alphabetic()) => {
                let (name, index) = token.split_once('_').unwrap_or((token, ""));
                (self.resolve)(Variable {
                    name: name.to_owned(),
                    index: index.trim_matches(['{', '}']).to_owned(),
                })
            }
            // Such as the 2.5 of `2.5*10^5`.
            token if let Some((whole, fraction)) = token.split_once('.') => {
                self.eat("*")?;
                let (digits, factor) =
                    (format!("{whole}{fraction}").parse().ok()?, self.power()?.value()?);
                Expr::Number(
                    factor.checked_mul(digits)? / 10_i128.checked_pow(fraction.len() as u32)?,
                )
            }
            token => Expr::Number(token.parse().ok()?),
        })
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case("1≤a,b≤2*10^{5}", "1 ≤ a; 1 ≤ b; a ≤ 2e5; b ≤ 2e5")]
    #[case("1≤k≤n,0≤x<2^{60}", "1 ≤ k; k ≤ n; 0 ≤ x; x < 2^60")]
    #[case("m≥(n(n-1))/(2)", "n * (n - 1) / 2 ≤ m")]
    #[case("-10^{9}≤x≤min(2.5*10^{5},10^{9}+7)", "-1e9 ≤ x; x ≤ min(2.5e5, 1e9 + 7)")]
    fn a_chain_compares_neighbours(#[case] formula: &str, #[case] expected: &str) {
        let all = comparisons(formula, &Expr::Variable).unwrap();
        let shown: Vec<_> =
            all.iter().map(|it| format!("{} {} {}", it.left, it.relation, it.right)).collect();
        assert_eq!(shown.join("; "), expected);
    }
}
