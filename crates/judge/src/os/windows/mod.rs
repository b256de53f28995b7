//! Windows, where a job object holds a program's descendants.

mod job;
mod shell;

use std::process::Command;
use std::{io, mem, process};

pub use job::Job;
use job::JobObject;
pub use shell::{locate, quote, shell, shell_could_not_start};
use windows_sys::Win32::System::Threading::GetCurrentProcess;

/// Has a helper process asked to end when this one does, where the system can.
pub fn tether(command: &mut Command) -> &mut Command {
    // It shares our console, so Ctrl-C reaches it too.
    command
}

/// Nothing needs holding back: if we are ended, the system closes our jobs, which ends them.
pub struct Turn(());

impl Turn {
    pub fn take() -> Self {
        Self(())
    }

    pub fn is_interrupted(&self) -> bool {
        false
    }
}

/// This process, and all that it starts from now on.
pub struct Family(mem::ManuallyDrop<JobObject>);

impl Family {
    pub fn found() -> io::Result<Self> {
        // Closing the object would end this process too.
        let object = mem::ManuallyDrop::new(JobObject::new()?);
        // SAFETY: takes no arguments.
        object.add(unsafe { GetCurrentProcess() })?;
        Ok(Self(object))
    }

    /// Ends them all.
    pub fn end(self) {
        self.0.terminate();
        process::exit(1);
    }
}

/// An executable's header sets its stack, which is 1 MB unless the linker is told otherwise.
pub fn stack_link_flag(bytes: u64) -> Option<String> {
    let option = if cfg!(target_env = "msvc") { "/STACK:" } else { "-Wl,--stack," };
    Some(format!("{option}{bytes}"))
}

/// A program's stdout or stderr.
pub trait Pipe: io::Read + Send + 'static {
    /// Whether it is known that all of it can be read without waiting.
    fn has_no_writer(&self) -> bool {
        false
    }
}

impl Pipe for process::ChildStdout {}
impl Pipe for process::ChildStderr {}
