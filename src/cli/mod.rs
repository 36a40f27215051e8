//! Arguments, exit codes and terminal output, with a file for each command.

/// Prints a line of data. A reader that has left, as `head` does, is no error.
macro_rules! say {
    ($($format:tt)*) => {{
        use std::io::Write;
        _ = writeln!(std::io::stdout(), $($format)*);
    }};
}

mod audit;
mod autograder;

mod check;
mod doctor;
mod grade;
mod list;
mod mutate;
mod new;
mod pack;
mod pixel;
mod playground;
mod probe;
mod report;
mod run;
mod selection;
mod session;
mod shot;
mod watch;
mod workspace;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::verdict::printable;
use crate::worker;
use selection::parse_name;
use session::Session;

/// Learn and teach GPU shading: exercises that are drawn, graded and explained.
#[derive(Parser)]
#[command(name = "shadergym", version)]
struct Arguments {
    /// Use the course in this folder in place of the built-in one
    #[arg(long, global = true, value_name = "DIR")]
    course: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// List the exercises
    List(list::Arguments),
    /// Open the window: the lesson, your picture beside the reference, and the live verdict
    Run(run::Arguments),
    /// Check your work in the terminal each time you save, and move on when it passes
    Watch {
        #[arg(value_parser = parse_name)]
        name: Option<String>,
    },
    /// Write screenshots, as DIR/NAME/VIEW.png
    Shot(shot::Arguments),
    /// Grade shaders or screenshots, and say what is wrong
    Check(check::Arguments),
    /// Show every line's values at a pixel, or one expression's as a picture
    Probe(probe::Arguments),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp {
        /// Some editors pass this. There is no other way to connect
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Make a workspace with every starter and lesson; existing files are kept
    Init { dir: PathBuf },
    /// Show an exercise's next hint
    Hint(workspace::HintArguments),
    /// Put an exercise's starter back, keeping a backup of your work
    Reset {
        #[arg(value_parser = parse_name)]
        name: String,
    },
    /// Grade a class's folder or download, and write marks and feedback pages
    Grade(grade::Arguments),
    /// Write an autograder zip for Gradescope
    Autograder(autograder::Arguments),

    /// Write a new exercise that already passes `audit`
    New(new::Arguments),
    /// Prove that exercises grade fairly
    Audit(audit::Arguments),
    /// Write a course for students, with reference frames in place of solutions
    Pack(pack::Arguments),
    /// Name the driver in use, or what to install
    Doctor,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// How a command that did its job ends.
#[derive(Clone, Copy, PartialEq)]
enum Status {
    Done,
    NotPassed,
}

impl Status {
    fn passed_if(passed: bool) -> Status {
        if passed {
            Status::Done
        } else {
            Status::NotPassed
        }
    }
}

/// Runs the command line of this process: 0 if it passed or is done, 1 if the work did not pass,
/// and 2 if the program could not do its job. Call it before starting any thread.
pub fn main() -> ExitCode {
    if std::env::args_os()
        .nth(1)
        .is_some_and(|first| first == worker::ARGUMENT)
    {
        worker::serve();
        return ExitCode::from(2);
    }
    match run(Arguments::parse()) {
        Ok(Status::Done) => ExitCode::SUCCESS,
        Ok(Status::NotPassed) => ExitCode::from(1),
        Err(error) => {
            eprintln!("error: {}", printable(&format!("{error:#}")));
            ExitCode::from(2)
        }
    }
}

fn run(Arguments { course, command }: Arguments) -> Result<Status> {
    let session = || Session::open(course.clone());
    match command {
        None if run::has_display() => run::run(session()?, run::Arguments::default()),
        None => shot::all(&session()?),
        Some(Command::Run(arguments)) => run::run(session()?, arguments),
        Some(Command::Watch { name }) => watch::run(&session()?, name),
        Some(Command::List(arguments)) => list::run(&session()?, arguments),
        Some(Command::Shot(arguments)) => shot::run(&session()?, arguments),
        Some(Command::Check(arguments)) => check::run(&session()?, arguments),
        Some(Command::Probe(arguments)) => probe::run(&session()?, arguments),
        Some(Command::Lsp { .. }) => crate::lsp::serve(course).map(Status::passed_if),
        Some(Command::Init { dir }) => workspace::init(course, &dir),
        Some(Command::Hint(arguments)) => workspace::hint(&session()?, arguments),
        Some(Command::Reset { name }) => workspace::reset(&session()?, &name),
        Some(Command::Grade(arguments)) => grade::run(&session()?, arguments),
        Some(Command::Autograder(arguments)) => autograder::run(&session()?, arguments),
        Some(Command::New(arguments)) => new::run(course, arguments),
        Some(Command::Audit(arguments)) => audit::run(&session()?, arguments),
        Some(Command::Pack(arguments)) => pack::run(&session()?, arguments),
        Some(Command::Doctor) => doctor::run(&session()?),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "shadergym", &mut script);
            say!("{}", String::from_utf8_lossy(&script));
            Ok(Status::Done)
        }
    }
}
