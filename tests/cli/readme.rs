//! The README's commands run as typed, and the manual's links lead somewhere.

use pulldown_cmark::{Event, Parser, Tag};

use crate::support::{Sandbox, repository, repository_text};

#[test]
fn the_readmes_commands_run() {
    let sandbox = Sandbox::new();
    for entry in walkdir::WalkDir::new("samples")
        .into_iter()
        .map(Result::unwrap)
    {
        if entry.file_type().is_file() {
            sandbox.write(
                entry.path().to_str().unwrap(),
                std::fs::read(entry.path()).unwrap(),
            );
        }
    }
    let readme = repository_text("README.md");
    let blocks = |language: &str| -> Vec<_> {
        (readme.split(&format!("```{language}\n")).skip(1))
            .map(|rest| rest.split("```").next().unwrap())
            .collect()
    };
    let (command, shown) = blocks("console")[0].split_once('\n').unwrap();
    let printed = sandbox.run(command.strip_prefix("$ shadergym ").unwrap());
    let printed = printed.exits(1).out;
    for line in shown.lines() {
        assert!(printed.contains(line), "`{line}` is not in:\n{printed}");
    }

    let mut commands = 0;
    let mut folder = std::path::PathBuf::new();
    for line in blocks("sh").into_iter().flat_map(str::lines) {
        let (command, comment) = line.split_once(" # ").unwrap_or((line, ""));
        let command = command.trim();
        match command.split_once(' ').unwrap_or((command, "")) {
            ("cd", path) => folder.push(path),
            ("shadergym" | "scripts/run", arguments) => {
                sandbox
                    .run_in(folder.to_str().unwrap(), arguments)
                    .exits(i32::from(comment.contains("fails")));
                commands += 1;
            }
            // These build the program or run this test, which CI and the release workflow do.
            ("scripts/test" | "scripts/wheel" | "pip", _) => {}
            _ => panic!("nothing tests `{line}`"),
        }
    }
    assert!(commands >= 6);
}

#[test]
fn the_manuals_links_resolve() {
    let pages = repository("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    for page in pages
        .filter(|path| path.is_file())
        .chain([repository("README.md")])
    {
        for event in Parser::new(&std::fs::read_to_string(&page).unwrap()) {
            if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event {
                let path = dest_url.split('#').next().unwrap();
                let exists =
                    path.is_empty() || path.contains("://") || page.with_file_name(path).exists();
                assert!(exists, "{}: {dest_url}", page.display());
            }
        }
    }
}

#[test]
fn the_command_reference_has_every_command_and_flag() {
    let (sandbox, reference) = (Sandbox::new(), repository_text("docs/commands.md"));
    let help = sandbox.run("--help").exits(0).out;
    let commands = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .lines()
        .map_while(|line| line.split_whitespace().next());
    for command in commands.filter(|command| *command != "help") {
        assert!(
            reference.contains(&format!("shadergym {command}")),
            "{command}"
        );
        let help = sandbox.run(&format!("{command} --help")).exits(0).out;
        let flags = help
            .lines()
            .filter_map(|line| line.split_whitespace().next());
        for flag in flags.filter(|word| word.starts_with("--")) {
            let name = flag.split('[').next().unwrap();
            assert!(reference.contains(name), "{command} {flag}");
        }
    }
}
