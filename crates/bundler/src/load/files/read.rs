//! Reads a file that the program names, with a cause fit to show if that fails.

use std::path::Path;

use crate::source::shown;

const MAX_FILE_BYTES: u64 = 16 << 20;

pub fn read_bytes(path: &Path) -> Result<Vec<u8>, String> {
    let fail = |cause: String| format!("cannot read {}: {cause}", shown(path).display());
    match std::fs::metadata(path) {
        Ok(about) if !about.is_file() => Err(fail("it is not a file".into())),
        Ok(about) if about.len() > MAX_FILE_BYTES => Err(fail("it is over 16 MB".into())),
        _ => std::fs::read(path).map_err(|error| fail(error.to_string())),
    }
}

pub fn read_text(path: &Path) -> Result<String, String> {
    String::from_utf8(read_bytes(path)?).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
        format!("{}:{line}: the file is not UTF-8", shown(path).display())
    })
}
