//! The input that a user hands to `explain` and `add-case`.

use std::io::{self, IsTerminal, Read};

use anyhow::{Context, Result, ensure};

use crate::console::note;

const MAX_MEGABYTES: u64 = 64;

pub fn read() -> Result<Vec<u8>> {
    if io::stdin().is_terminal() {
        note!("Type or paste the input, then end it with Ctrl-D (Ctrl-Z on Windows).");
    }
    let (mut bytes, limit) = (Vec::new(), MAX_MEGABYTES << 20);
    io::stdin().take(limit + 1).read_to_end(&mut bytes).context("cannot read the input")?;
    ensure!(bytes.len() as u64 <= limit, "the input is larger than {MAX_MEGABYTES} MB");
    Ok(bytes)
}
