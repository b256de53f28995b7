//! Parses what prints something: numbers, lists, words, grids and graphs.

use super::lexer::{Kind, Token};
use super::{Parser, Result, Type, end_line};
use crate::error::Place;
use crate::expr::{Expr, Operator, Slot};
use crate::syntax::{
    Bounds, Graph, GraphRules, Grid, Item, Number, Order, Repeat, Step, Table, Word,
};

impl<'a> Parser<'a> {
    pub(super) fn named_item(&mut self, steps: &mut Vec<Step>) -> Result<()> {
        let name = self.name();
        self.indexing.alphabet = None;
        let Token { kind, text, place } = self.peek();
        let item = match (text, self.peek_second()) {
            ("[", _) => self.list(name)?,
            ("word", "(") => Item::Word(self.word(name)?),
            ("grid", "(") => Item::Grid(self.grid(name)?),
            ("tree" | "parents" | "graph", "(") => Item::Graph(self.graph(name)?),
            _ if kind == Kind::Quoted => {
                let tokens = self.quoted()?.split_whitespace();
                steps.extend(tokens.map(|token| Step { place, item: Item::Text(token.into()) }));
                self.declare(name, Type::Opaque);
                return Ok(());
            }
            _ => Item::Number(self.number(name)?),
        };
        if let Item::Number(Number { slot, order, .. })
        | Item::Word(Word { length: Number { slot, .. }, order, .. }) = item
            && !order.is_free()
        {
            let Some(ordered) = &mut self.ordered else {
                let word = if order.is_distinct { "distinct" } else { "sorted" };
                return Err(self.error(place, format!("`{word}` needs a list or a repeat")));
            };
            ordered.push(slot);
        }
        steps.push(Step { place, item });
        Ok(())
    }

    pub(super) fn number(&mut self, name: Option<&str>) -> Result<Number> {
        let place = self.peek().place;
        let (bounds, decimals) = self.bounds()?;
        let (is_prime_before, order) = (self.eat("prime"), self.order(Order::default()));
        let is_prime = is_prime_before || self.eat("prime");
        if is_prime && decimals > 0 {
            return Err(self.error(place, "`prime` takes a range of integers"));
        }
        let slot = self.declare(name, Type::Number { decimals });
        Ok(Number { slot, bounds, decimals, is_prime, order })
    }

    /// A range, or one value. With it come its decimals.
    fn bounds(&mut self) -> Result<(Bounds, u32)> {
        let place = self.peek().place;
        let low = self.arithmetic()?;
        let is_exclusive = self.eat("..");
        let high = if is_exclusive || self.eat("..=") { self.arithmetic()? } else { low.clone() };
        let decimals = low.decimals.max(high.decimals);
        let [low, mut high] = [low, high].map(|end| end.with_decimals(decimals));
        if is_exclusive {
            high = Expr::binary(Operator::Subtract, high, Expr::Constant(1));
        }
        let is_too_wide =
            |end: &Expr| matches!(end, Expr::Constant(end) if i64::try_from(*end).is_err());
        let written = self.text[place.0..self.peek().place.0.max(place.0)].trim_end();
        if is_too_wide(&low) || is_too_wide(&high) {
            let cause = format!("`{written}` passes 64 signed bits; longer numbers are words");
            return Err(self.error(place, cause));
        }
        if matches!((&low, &high), (Expr::Constant(low), Expr::Constant(high)) if low > high) {
            return Err(self.error(place, format!("the range `{written}` is empty")));
        }
        Ok((Bounds { low, high }, decimals))
    }

    fn integer_bounds(&mut self) -> Result<Bounds> {
        let first = self.peek();
        match self.bounds()? {
            (bounds, 0) => Ok(bounds),
            _ => Err(self.not_integer(first, "integers")),
        }
    }

    fn order(&mut self, mut order: Order) -> Order {
        loop {
            match self.peek().text {
                "distinct" => order.is_distinct = true,
                "sorted" => order.is_sorted = true,
                _ => return order,
            }
            self.advance();
        }
    }

    fn list(&mut self, name: Option<&str>) -> Result<Item> {
        let place = self.advance().place;
        let has_rows = self.peek().text == "[";
        // So far it only stands for its earlier elements, which may bound the next.
        let is_new = name.is_some_and(|name| self.look_up(name).is_none());
        let so_far = Type::List { decimals: 0, dimensions: 1, length: None };
        let slot = self.declare(if is_new && !has_rows { name } else { None }, so_far);
        let mut repeat = self.rounds(|parser| {
            let mut body = Vec::new();
            parser.named_item(&mut body).map(|()| body)
        })?;
        self.expect(";")?;
        repeat.count = self.integer()?;
        repeat.is_list = true;
        self.expect("]")?;
        let order = self.order(Order::default());
        self.variables[slot].name = name.map(Into::into);

        // Among other words on its line, an empty one could not be seen.
        if let [Step { item: Item::Word(Word { length, .. }), .. }] = &mut repeat.body[..]
            && !length.is_fixed()
        {
            length.bounds.low =
                Expr::binary(Operator::Max, length.bounds.low.clone(), Expr::Constant(1));
        }
        if let Some(table) = as_table(&repeat, order)
            && !self.variables[slot].is_indexed
        {
            let length = Expr::binary(
                Operator::Multiply,
                table.rows.clone().unwrap_or(Expr::Constant(1)),
                table.cols.clone(),
            );
            let (decimals, dimensions) = (table.element.decimals, 1 + usize::from(has_rows));
            self.declarations[slot].kind =
                Type::List { decimals, dimensions, length: Some(length) };
            return Ok(Item::Table(Table { element: Number { slot, ..table.element }, ..table }));
        }
        if !order.is_free() {
            repeat.ordered = vec![self.order_elements(&mut repeat.body, order, place)?];
        }
        if has_rows {
            end_line(&mut repeat.body, place);
        }
        match &repeat.body[..] {
            [Step { item: Item::Number(Number { decimals: 0, .. }), .. }] => {
                repeat.list = Some(slot)
            }
            _ if self.variables[slot].is_indexed => {
                return Err(self.error(place, "only a list of integers can use its own elements"));
            }
            _ => self.declarations[slot].kind = Type::Opaque,
        }
        Ok(Item::Repeat(repeat))
    }

    fn order_elements(&self, body: &mut [Step], added: Order, place: Place) -> Result<Slot> {
        match body.first_mut().map(|step| &mut step.item) {
            Some(
                Item::Number(Number { slot, order, .. })
                | Item::Word(Word { length: Number { slot, .. }, order, .. }),
            ) => {
                *order = both(*order, added);
                Ok(*slot)
            }
            _ => Err(self.error(place, "these elements cannot be `distinct` or `sorted`")),
        }
    }

    fn word(&mut self, name: Option<&str>) -> Result<Word> {
        self.position += 2;
        let alphabet = self.characters()?;
        self.expect(",")?;
        let bounds = self.integer_bounds()?;
        self.expect(")")?;
        let slot = self.declare(name, Type::Word { alphabet: alphabet.clone() });
        let low = Expr::binary(Operator::Max, bounds.low.clone(), Expr::Constant(0));
        let bounds = if bounds.low == bounds.high { bounds } else { Bounds { low, ..bounds } };
        let length = Number { slot, bounds, decimals: 0, is_prime: false, order: Order::default() };
        Ok(Word { alphabet, length, order: self.order(Order::default()) })
    }

    fn grid(&mut self, name: Option<&str>) -> Result<Grid> {
        self.position += 2;
        let first = self.peek();
        let mut alphabet = self.characters()?;
        let rows = self.expect(",").and_then(|()| self.integer())?;
        let cols = self.expect(",").and_then(|()| self.integer())?;
        let marks = if self.eat(",") { self.characters()? } else { Vec::new() };
        self.expect(")")?;
        alphabet.retain(|character| !marks.contains(character));
        if alphabet.is_empty() {
            return Err(self.error(first.place, format!("{} has only marks", first.text)));
        }
        let characters = [alphabet.as_slice(), &marks].concat();
        let area = Expr::binary(Operator::Multiply, rows.clone(), cols.clone());
        let slot = self.declare(name, Type::Grid { characters, area });
        Ok(Grid { slot, alphabet, marks, rows, cols })
    }

    fn graph(&mut self, name: Option<&str>) -> Result<Graph> {
        let form = self.advance().text;
        self.advance();
        let first = self.peek();
        let vertices = self.integer_bounds()?;
        if vertices.low == vertices.high && !matches!(vertices.low, Expr::Constant(_)) {
            let cause = format!("expected the vertices, such as `1..=n`, at `{}`", first.text);
            return Err(self.error(first.place, cause));
        }
        let is_tree = form != "graph";
        let edges = if is_tree {
            Expr::binary(Operator::Subtract, vertices.high.clone(), vertices.low.clone())
        } else {
            self.expect(",").and_then(|()| self.integer())?
        };
        let mut weights = Vec::new();
        while form != "parents" && self.eat(",") {
            let name = self.name();
            weights.push(self.number(None)?);
            self.declare(name, Type::Opaque);
        }
        self.expect(")")?;
        let slot = self.declare(name, Type::Opaque);
        Ok(Graph { slot, vertices, edges, weights, rules: self.graph_rules(form)? })
    }

    fn graph_rules(&mut self, form: &str) -> Result<GraphRules> {
        let is_tree = form != "graph";
        let mut rules = GraphRules {
            is_connected: is_tree,
            is_acyclic: is_tree,
            is_parent_list: form == "parents",
            ..GraphRules::default()
        };
        loop {
            let Token { text, place, .. } = self.peek();
            match text {
                _ if rules.is_parent_list => return Ok(rules),
                "connected" => rules.is_connected = true,
                "directed" => rules.is_directed = true,
                "acyclic" => rules.is_acyclic = true,
                "multi" => rules.is_multi = true,
                "sorted" => rules.is_sorted = true,
                _ => return Ok(rules),
            }
            // Edges that all lead upwards close no cycle.
            rules.is_acyclic |= rules.is_sorted && rules.is_directed;
            if is_tree && rules.is_multi {
                return Err(self.error(place, "a tree cannot be `multi`"));
            }
            self.advance();
        }
    }

    pub(super) fn quoted(&mut self) -> Result<&'a str> {
        match self.peek() {
            Token { kind: Kind::Quoted, text, .. } => {
                self.advance();
                Ok(&text[1..text.len() - 1])
            }
            _ => Err(self.unexpected("characters in quotes")),
        }
    }

    /// A `-` between two letters or digits is a range. Any other stands for itself.
    fn characters(&mut self) -> Result<Vec<u8>> {
        let token = self.peek();
        let mut rest = self.quoted()?.as_bytes();
        if rest.is_empty() || !rest.iter().all(u8::is_ascii_graphic) {
            let cause = format!("{} must be ASCII characters, without a space", token.text);
            return Err(self.error(token.place, cause));
        }
        let is_span = |it: &[u8]| matches!(*it, [first, b'.', b'.', last] | [first, b'.', b'.', b'=', last] if is_range(first, last));
        let is_class = matches!(rest, [b'[', inner @ .., b']'] | [b'[', inner @ .., b']', b'+' | b'*']
            if inner.iter().any(u8::is_ascii_alphanumeric));
        if is_class || rest.windows(4).chain(rest.windows(5)).any(is_span) {
            let cause = format!(
                "each character of {} would stand for itself; a range is \"a-z\"",
                token.text
            );
            return Err(self.error(token.place, cause));
        }
        let mut characters = Vec::new();
        while let Some(&first) = rest.first() {
            let (last, length) = match *rest {
                [_, b'-', last, ..] if is_range(first, last) => (last, 3),
                _ => (first, 1),
            };
            let new: Vec<_> = (first..=last).filter(|it| !characters.contains(it)).collect();
            characters.extend(new);
            rest = &rest[length..];
        }
        Ok(characters)
    }
}

fn is_range(first: u8, last: u8) -> bool {
    first < last && first.is_ascii_alphanumeric() && last.is_ascii_alphanumeric()
}

fn both(a: Order, b: Order) -> Order {
    Order { is_distinct: a.is_distinct || b.is_distinct, is_sorted: a.is_sorted || b.is_sorted }
}

/// The list as a table, which is drawn at once, if no element depends on its place.
fn as_table(list: &Repeat, order: Order) -> Option<Table> {
    let mut table = match list.body.as_slice() {
        [Step { item: Item::Number(element), .. }] => {
            Table { element: element.clone(), rows: None, cols: list.count.clone() }
        }
        [Step { item: Item::Table(row @ Table { rows: None, .. }), .. }]
            if row.element.order.is_free() =>
        {
            Table { rows: Some(list.count.clone()), ..row.clone() }
        }
        _ => return None,
    };
    let Number { bounds, order: own_order, .. } = &mut table.element;
    *own_order = both(*own_order, order);
    let parts = [&bounds.low, &bounds.high, &table.cols];
    let is_plain = !parts.iter().any(|part| part.slots().contains(&list.slots.start));
    is_plain.then_some(table)
}
