//! Opens a file at a line in the user's own editor.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::thread::JoinHandle;

use anyhow::{Context, Result, anyhow, ensure};

use super::events::{Event, EventSender};

/// These take over the terminal that the window was started from, so only one can run.
const IN_TERMINAL: [&str; 9] = [
    "vi", "vim", "nvim", "nano", "pico", "micro", "hx", "helix", "kak",
];

/// It opens a file with whatever program the user has for its kind.
const OPENER: &str = if cfg!(windows) {
    "rundll32 url.dll,FileProtocolHandler"
} else if cfg!(target_os = "macos") {
    "open -t"
} else {
    "xdg-open"
};

#[derive(Default)]
pub struct Editor {
    /// Ends when the editor last started does.
    running: Option<JoinHandle<()>>,
}

impl Editor {
    pub fn open(&mut self, sender: &EventSender, file: &Path, line: u32) -> Result<()> {
        let named = ["VISUAL", "EDITOR"].map(|name| std::env::var(name).unwrap_or_default());
        let named = named.into_iter().find(|value| !value.trim().is_empty());
        let named = named.unwrap_or(OPENER.to_owned());
        // A path may hold spaces and backslashes without being quoted.
        let words = (Path::new(&named).is_file().then(|| vec![named.clone()]))
            .or_else(|| shlex::split(&named.replace(std::path::MAIN_SEPARATOR, "/")))
            .unwrap_or_default();
        let (program, options) =
            (words.split_first()).with_context(|| format!("`{named}` is not a command"))?;
        let name = Path::new(program).file_stem().unwrap_or_default();
        let name = name.to_string_lossy().to_lowercase();
        let busy = self.running.as_ref().is_some_and(|it| !it.is_finished());
        ensure!(
            !(busy && IN_TERMINAL.contains(&&*name)),
            "{name} is already open in the terminal; go to line {line} there"
        );
        // On Windows a launcher may be a script, such as `code.cmd`, which `Command` does not look for.
        let mut child = Command::new(which::which(program).unwrap_or(program.into()))
            .args(options)
            .args(place(&name, &std::path::absolute(file)?, line))
            .spawn()
            .with_context(|| {
                format!(
                    "cannot start `{program}`; edit the file here, or set EDITOR to your own editor"
                )
            })?;
        let sender = sender.clone();
        self.running = Some(std::thread::spawn(move || {
            if let Some(status) = child.wait().ok().filter(|status| !status.success()) {
                sender.send(Event::Trouble(anyhow!("{name} ended with {status}; C shows the file here, and EDITOR names another editor")));
            }
        }));
        Ok(())
    }
}

/// The arguments that take the editor `name` to a line.
fn place(name: &str, file: &Path, line: u32) -> Vec<OsString> {
    let mut joined = file.as_os_str().to_owned();
    joined.push(format!(":{line}"));
    match name {
        "code" | "code-insiders" | "codium" | "cursor" => vec!["--goto".into(), joined],
        "subl" | "sublime_text" | "zed" | "hx" | "helix" => vec![joined],
        "kate" | "kwrite" | "idea" | "clion" | "mate" => {
            vec!["--line".into(), line.to_string().into(), file.into()]
        }
        "notepad++" => vec![format!("-n{line}").into(), file.into()],
        "notepad" | "rundll32" | "open" | "xdg-open" => vec![file.into()],
        _ => vec![format!("+{line}").into(), file.into()],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_editor_gets_the_line_in_its_own_way() {
        let place = |name| place(name, Path::new("/my work/a.frag"), 7);
        assert_eq!(place("vim"), ["+7", "/my work/a.frag"]);
        assert_eq!(place("code"), ["--goto", "/my work/a.frag:7"]);
        assert_eq!(place("kate"), ["--line", "7", "/my work/a.frag"]);
    }
}
