//! Std's macros. We know no bodies for them, only how each reads its arguments, so a piece of
//! ordinary code that mentions the same names stands in for the expansion.

use ra_ap_parser::TopEntryPoint;

use crate::syntax::{Kind, Token, lists, split_at_commas};

const TAKES_EXPRESSIONS: &str = "addr_of addr_of_mut assert assert_eq assert_ne concat dbg \
    debug_assert debug_assert_eq debug_assert_ne eprint eprintln format format_args \
    is_x86_feature_detected panic pin print println ready todo try unimplemented unreachable vec \
    write writeln";
const REFERS_TO_NOTHING: &str = "cfg column compile_error env file include include_bytes \
    include_str line module_path option_env stringify";

pub fn refers_to_nothing(name: &str) -> bool {
    lists(REFERS_TO_NOTHING, name)
}

/// `None` for a macro that we do not know. Made-up tokens stand where `here` does.
pub fn stand_in<'a>(
    name: &str,
    arguments: &[Token<'a>],
    here: Token<'a>,
) -> Option<(Vec<Token<'a>>, TopEntryPoint)> {
    let made = |kinds: &[(Kind, &'static str)]| -> Vec<Token<'a>> {
        let token = |&(kind, text)| Token { joint: text == "=", ..here.with(kind, text) };
        kinds.iter().map(token).collect()
    };
    Some(match name {
        _ if lists(TAKES_EXPRESSIONS, name) => {
            let (open, close) = (made(&[(Kind::L_BRACK, "[")]), made(&[(Kind::R_BRACK, "]")]));
            ([&open, arguments, &close].concat(), TopEntryPoint::Expr)
        }
        "matches" => {
            let value = *split_at_commas(arguments).first()?;
            let pattern = arguments.get(value.len() + 1..)?;
            let pattern = &pattern[..pattern.len() - usize::from(pattern.last()?.text == ",")];
            let open = made(&[(Kind::MATCH_KW, "match"), (Kind::L_PAREN, "(")]);
            let middle = made(&[(Kind::R_PAREN, ")"), (Kind::L_CURLY, "{")]);
            let arm = made(&[
                (Kind::EQ, "="),
                (Kind::R_ANGLE, ">"),
                (Kind::TRUE_KW, "true"),
                (Kind::R_CURLY, "}"),
            ]);
            ([&open, value, &middle, pattern, &arm].concat(), TopEntryPoint::Expr)
        }
        "thread_local" => {
            let is_closed = arguments.last().is_none_or(|last| last.kind == Kind::SEMICOLON);
            let end = made(if is_closed { &[] } else { &[(Kind::SEMICOLON, ";")] });
            ([arguments, &end].concat(), TopEntryPoint::MacroItems)
        }
        _ => return None,
    })
}
