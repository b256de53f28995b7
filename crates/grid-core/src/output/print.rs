//! The values that can be printed.

use std::fmt::Display;

use super::Output;
use crate::Grid;

/// A value that an [`Output`] can print: a number, text, a grid, or a list or tuple of those,
/// whose items get a space between them. For anything else that is `Display`, use [`displayed`].
pub trait Print {
    /// Prints the value, with no line break after it.
    fn print(&self, out: &mut Output);
}

macro_rules! impl_print {
    ($($type:ty),* => |$value:ident, $out:ident| $body:expr) => {$(
        impl Print for $type {
            #[inline]
            fn print(&self, $out: &mut Output) {
                let $value = self;
                $body
            }
        }
    )*};
}

impl_print!(u8, u16, u32, u64, usize => |number, out| out.push_decimal(*number as _));
impl_print!(i8, i16, i32, i64, isize => |number, out| out.push_signed(*number as _));
impl_print!(str, String => |text, out| out.bytes.extend(text.as_bytes()));
impl_print!(char => |letter, out| match letter.is_ascii() {
    true => out.bytes.push(*letter as u8),
    false => write!(out, "{letter}"),
});
impl_print!(u128, i128, f32, f64, bool => |value, out| write!(out, "{value}"));

impl<T: Print + ?Sized> Print for &T {
    fn print(&self, out: &mut Output) {
        T::print(self, out);
    }
}

impl<T: Print> Print for [T] {
    fn print(&self, out: &mut Output) {
        out.separated(self, " ");
    }
}

impl<T: Print, const N: usize> Print for [T; N] {
    fn print(&self, out: &mut Output) {
        out.separated(self, " ");
    }
}

impl<T: Print> Print for Vec<T> {
    fn print(&self, out: &mut Output) {
        out.separated(self, " ");
    }
}

macro_rules! print_tuples {
    ($(($($part:ident $index:tt),*))*) => {$(
        impl<A: Print, $($part: Print),*> Print for (A, $($part),*) {
            fn print(&self, out: &mut Output) {
                self.0.print(out);
                $(out.bytes.push(b' '); self.$index.print(out);)*
            }
        }
    )*};
}

print_tuples!((B 1)(B 1, C 2)(B 1, C 2, D 3));

impl<T: Print + 'static> Print for Grid<T> {
    fn print(&self, out: &mut Output) {
        for (index, row) in self.rows().enumerate() {
            if index > 0 {
                out.bytes.push(b'\n');
            }
            out.separated(row, Self::cell_separator());
        }
    }
}

/// Prints anything that is `Display`: `out.words(residues.iter().map(displayed))`.
pub fn displayed(value: impl Display) -> impl Print {
    Printer(move |out: &mut Output| write!(out, "{value}"))
}

/// Prints a real number with so many decimals.
pub fn decimals(value: impl Into<f64>, count: usize) -> impl Print {
    let value = value.into();
    Printer(move |out: &mut Output| write!(out, "{value:.count$}"))
}

/// Prints the value if there is one, and else the fallback, which may be of another type.
pub fn or_else(value: Option<impl Print>, fallback: impl Print) -> impl Print {
    Printer(move |out: &mut Output| match &value {
        Some(value) => value.print(out),
        None => fallback.print(out),
    })
}

struct Printer<F>(F);

impl<F: Fn(&mut Output)> Print for Printer<F> {
    fn print(&self, out: &mut Output) {
        self.0(out);
    }
}
