//! `watch` rechecks on each save, and moves on when an exercise passes.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::channel;
use std::time::Duration;

use crate::support::{Sandbox, edited, repository_text};

struct Watching(Child);

impl Drop for Watching {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// Gives a way to wait for the next line that holds a text.
fn lines_of(watching: &mut Watching) -> impl Fn(&str) + use<> {
    let output = BufReader::new(watching.0.stdout.take().unwrap());
    let (sender, lines) = channel();
    std::thread::spawn(move || {
        output
            .lines()
            .try_for_each(|line| sender.send(line.unwrap()))
    });
    move |text: &str| {
        let mut lines = std::iter::from_fn(|| lines.recv_timeout(Duration::from_secs(120)).ok());
        assert!(lines.any(|line| line.contains(text)), "no `{text}`");
    }
}

#[test]
fn it_follows_the_saves_to_the_end_of_the_course() {
    let sandbox = Sandbox::new();
    sandbox.run("watch").exits(2).says("shadergym init");
    let pack = "pack light-falloff silhouette --out pack";
    sandbox.run(pack).exits(0);
    sandbox.run("init work --course pack").exits(0);

    let mut command = sandbox.command("watch");
    command.current_dir(sandbox.path("work"));
    let command = command.stdout(Stdio::piped()).stderr(Stdio::null());
    let mut watching = Watching(command.spawn().unwrap());
    let prints = lines_of(&mut watching);

    prints("light-falloff: fail (0/10");
    let file = "work/light-falloff/light.frag";
    let solution = repository_text("exercises/light-falloff/solution/light.frag");
    sandbox.write(file, edited(&solution, "= normalize(normal);", "= normal"));
    prints("light-falloff: compile-error");
    std::fs::remove_file(sandbox.path(file)).unwrap();
    prints("cannot read");
    sandbox.write("work/draft", &solution);
    std::fs::rename(sandbox.path("work/draft"), sandbox.path(file)).unwrap();
    prints("light-falloff: pass");

    prints("silhouette: fail");
    for entry in std::fs::read_dir("exercises/silhouette/solution").unwrap() {
        let entry = entry.unwrap();
        let folder = sandbox.path("work/silhouette");
        std::fs::copy(entry.path(), folder.join(entry.file_name())).unwrap();
    }
    prints("Every exercise passes.");
    assert!(watching.0.wait().unwrap().success());
}

#[test]
#[cfg(target_os = "linux")]
fn in_a_terminal_it_takes_keys_and_waits_after_a_pass() {
    use std::io::Write;

    let sandbox = Sandbox::new();
    sandbox.run("init .").exits(0);
    let solution = repository_text("exercises/light-falloff/solution/light.frag");
    sandbox.write(
        "light-falloff/light.frag",
        edited(&solution, "length(toLight)", "length(toEye)"),
    );
    // util-linux's `script` gives it a terminal.
    let mut command = std::process::Command::new("script");
    command
        .args(["-qefc", "\"$SHADERGYM\" watch light-falloff", "/dev/null"])
        .env("SHADERGYM", crate::support::binary());
    let mut watching = Watching(
        command
            .current_dir(sandbox.path(""))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    let (mut keys, prints) = (watching.0.stdin.take().unwrap(), lines_of(&mut watching));

    prints("H gives a hint");
    for hint in ["The falloff: ", "Hint 1 of 3"] {
        keys.write_all(b"h").unwrap();
        prints(hint);
    }
    for round in ["", "// again"] {
        sandbox.write("light-falloff/light.frag", format!("{solution}{round}"));
        prints("Enter goes on");
    }
    keys.write_all(b"\n").unwrap();
    prints("silhouette: fail");
    keys.write_all(b"q").unwrap();
    assert!(watching.0.wait().unwrap().success());
}
