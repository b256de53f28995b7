//! One module per command: its arguments and what it prints.

pub mod add_case;
pub mod bench;
pub mod bundle;
pub mod describe;
pub mod explain;
pub mod init;
pub mod judge;
pub mod list;
pub mod new;
pub mod stress;
pub mod submit;
pub mod watch;
