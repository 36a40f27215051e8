//! `watch`: checks the work at each save, gives hints, and moves on when an exercise passes.

use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Context, Result};
use console::{Key, Term};

use super::check::check_work;
use super::{Session, Status};
use crate::course::Exercise;
use crate::verdict::{Verdict, printable};
use crate::worker::Worker;
use crate::workspace::{Hint, Watcher, Workspace};

enum Event {
    /// The exercise's name, and why its files cannot be read if they cannot.
    Saved(String, Option<String>),
    Key(Key),
}

struct Watch<'a> {
    session: &'a Session,
    workspace: &'a Workspace,
    worker: Worker,
    sender: Sender<Event>,
    events: Receiver<Event>,
    /// A script has no keys, and is not waited for.
    has_keys: bool,
    /// A thread is reading a key. It leaves the terminal as it was only once it has one.
    awaits_key: bool,
}

pub(super) fn run(session: &Session, name: Option<String>) -> Result<Status> {
    let workspace = session.needed_workspace()?;
    let first = match name {
        Some(name) => session.course.exercise(&name)?,
        None => session.where_work_stopped()?,
    };
    let mut names = session.course.names();
    let start = names.iter().position(|name| *name == first.name);
    names.rotate_left(start.context("the playground is not graded")?);

    let (sender, events) = channel();
    let has_keys = std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
    let mut watch = Watch {
        session,
        workspace,
        worker: session.worker(),
        sender,
        events,
        has_keys,
        awaits_key: false,
    };
    for name in &names {
        if (*name == first.name || !workspace.progress()?.of(name).passed)
            && !watch.follow(&session.course.exercise(name)?)?
        {
            return Ok(Status::Done);
        }
    }
    say!("Every exercise passes.");
    Ok(Status::Done)
}

impl Watch<'_> {
    /// Whether to go on to the next exercise.
    fn follow(&mut self, exercise: &Arc<Exercise>) -> Result<bool> {
        let (name, sender) = (exercise.name.clone(), self.sender.clone());
        let report =
            move |saved: Result<_, _>| _ = sender.send(Event::Saved(name.clone(), saved.err()));
        let _watcher = Watcher::start(
            exercise.clone(),
            self.workspace.paths(exercise),
            Vec::new(),
            report,
        );
        let (mut verdict, mut hints, mut is_first) = (None::<Verdict>, Vec::new(), true);
        loop {
            let passed = verdict.as_ref().is_some_and(Verdict::passed);
            if passed && !self.has_keys {
                return Ok(true);
            }
            match self.next_event()? {
                Event::Saved(name, trouble) if name == exercise.name => {
                    // The first check stays under the verdict that led to it.
                    if !std::mem::take(&mut is_first) && std::io::stdout().is_terminal() {
                        _ = Term::stdout().clear_screen();
                    }
                    say!("== {name}: {} ==", printable(&exercise.title));
                    let checked = trouble.map_or_else(
                        || {
                            check_work(self.session, &mut self.worker, exercise)
                                .map_err(|error| format!("{error:#}"))
                        },
                        Err,
                    );
                    verdict = checked.inspect_err(|why| say!("{}", printable(why))).ok();
                    self.prompt(exercise, verdict.as_ref().is_some_and(Verdict::passed));
                }
                Event::Key(Key::Char('h' | 'H')) => {
                    self.hint(exercise, verdict.as_ref(), &mut hints)
                }
                Event::Key(Key::Enter | Key::Char('n' | 'N' | ' ')) if passed => return Ok(true),
                Event::Key(Key::Char('q' | 'Q')) => return Ok(false),
                _ => {}
            }
        }
    }

    fn next_event(&mut self) -> Result<Event> {
        if self.has_keys && !std::mem::replace(&mut self.awaits_key, true) {
            let sender = self.sender.clone();
            std::thread::spawn(move || {
                sender.send(Event::Key(
                    Term::stdout().read_key().unwrap_or(Key::Char('q')),
                ))
            });
        }
        let event = self.events.recv()?;
        self.awaits_key &= !matches!(event, Event::Key(_));
        Ok(event)
    }

    fn prompt(&self, exercise: &Exercise, passed: bool) {
        let name = &exercise.name;
        let files: Vec<_> = exercise
            .student_files()
            .iter()
            .map(|file| format!("{name}/{}", file.name))
            .collect();
        let waiting = format!(
            "Waiting for you to save {}.\nThe lesson is {name}/README.md",
            files.join(" and ")
        );
        match (passed, self.has_keys) {
            (true, true) => eprintln!(
                "Enter goes on to the next exercise, and Q quits. Until then, each save is checked."
            ),
            (true, false) => say!(""),
            (false, true) => eprintln!("{waiting}, H gives a hint, and Q quits."),
            (false, false) => {
                eprintln!("{waiting}, `shadergym hint {name}` gives a hint, and Ctrl+C ends this.")
            }
        }
    }

    fn hint(&self, exercise: &Exercise, verdict: Option<&Verdict>, given: &mut Vec<Hint>) {
        let Some(hint) = Hint::next(exercise, verdict, given) else {
            return say!("There are no more hints.");
        };
        say!(
            "\n{}: {}",
            printable(&hint.heading(exercise)),
            printable(hint.text(exercise))
        );
        if let Err(error) = self.workspace.record_hint(exercise, &hint) {
            eprintln!("warning: {error:#}");
        }
        given.push(hint);
    }
}
