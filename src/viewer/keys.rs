//! What each key does, and the help that says so.

use glam::Vec3;
use winit::event::KeyEvent;
use winit::keyboard::{Key, KeyCode, NamedKey, PhysicalKey};

use super::camera_motion::Motion;

pub const HELP: [(&str, &str); 22] = [
    ("Space, Page Down", "next exercise"),
    ("Backspace, Page Up", "previous exercise"),
    ("/", "search the course"),
    ("Tab", "mine, reference, split, difference"),
    ("1 to 9", "the graded views"),
    ("drag, wheel", "orbit and zoom; the right button pans"),
    ("click", "pin a pixel and see its values, or let it go"),
    ("G", "go to the pixel that shows the fault best"),
    ("C", "your code, or the lesson"),
    (
        if cfg!(target_os = "macos") {
            "Cmd S, Cmd Z"
        } else {
            "Ctrl S, Ctrl Z"
        },
        "save; undo",
    ),
    ("W A S D, R F", "move; rise and sink"),
    ("arrows, Q E", "look; roll"),
    ("P, F4", "play or pause the time"),
    ("F5", "start the time again"),
    ("H", "a hint for the step to mend, then general ones"),
    ("O", "open your editor at the first finding"),
    ("F2, F3", "show or hide the course; the lesson"),
    (
        if cfg!(target_os = "macos") {
            "Cmd + and Cmd -"
        } else {
            "Ctrl + and Ctrl -"
        },
        "larger and smaller text",
    ),
    ("drop a file", "try an OBJ, glTF or GLB model"),
    ("F12", "save a screenshot"),
    ("F1", "show or hide these keys"),
    ("Esc", "leave the code, close this list, or quit"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Next,
    Previous,
    Search,
    CycleMode,
    View(usize),
    Fly(Motion),
    Pause,
    Restart,
    Hint,
    Edit,
    ToggleCourse,
    ToggleSide,
    Screenshot,
    Help,
    Code,
    GoToFault,
    /// It closes the list of keys, or else quits.
    Escape,
    Quit,
}

impl Command {
    /// Movement and digits go by a key's place, and the rest by what is printed on it.
    pub fn of(event: &KeyEvent) -> Option<Command> {
        by_place(event.physical_key).or_else(|| by_meaning(&event.logical_key))
    }

    /// A text field has no use for these keys.
    pub fn works_while_typing(self) -> bool {
        use Command::*;
        matches!(self, Screenshot | Help | ToggleCourse | ToggleSide)
    }
}

fn by_place(key: PhysicalKey) -> Option<Command> {
    use KeyCode::*;
    let PhysicalKey::Code(code) = key else {
        return None;
    };
    let look = |left, up| Motion::Look { left, up };
    Some(Command::Fly(match code {
        KeyW => Motion::Move(Vec3::NEG_Z),
        KeyS => Motion::Move(Vec3::Z),
        KeyA => Motion::Move(Vec3::NEG_X),
        KeyD => Motion::Move(Vec3::X),
        KeyR => Motion::Move(Vec3::Y),
        KeyF => Motion::Move(Vec3::NEG_Y),
        KeyQ => Motion::Roll(1.0),
        KeyE => Motion::Roll(-1.0),
        ArrowLeft => look(1.0, 0.0),
        ArrowRight => look(-1.0, 0.0),
        ArrowUp => look(0.0, 1.0),
        ArrowDown => look(0.0, -1.0),
        _ => {
            let digits = [
                Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
            ];
            return digits.iter().position(|d| *d == code).map(Command::View);
        }
    }))
}

fn by_meaning(key: &Key) -> Option<Command> {
    Some(match key.as_ref() {
        Key::Named(NamedKey::Space | NamedKey::PageDown) => Command::Next,
        Key::Named(NamedKey::Backspace | NamedKey::PageUp) => Command::Previous,
        Key::Named(NamedKey::Tab) => Command::CycleMode,
        Key::Named(NamedKey::F1) => Command::Help,
        Key::Named(NamedKey::F2) => Command::ToggleCourse,
        Key::Named(NamedKey::F3) => Command::ToggleSide,
        Key::Named(NamedKey::F4) => Command::Pause,
        Key::Named(NamedKey::F5) => Command::Restart,
        Key::Named(NamedKey::F12) => Command::Screenshot,
        Key::Named(NamedKey::Escape) => Command::Escape,
        Key::Character("c" | "C") => Command::Code,
        Key::Character("g" | "G") => Command::GoToFault,
        Key::Character("/") => Command::Search,
        Key::Character("p" | "P") => Command::Pause,
        Key::Character("h" | "H") => Command::Hint,
        Key::Character("o" | "O") => Command::Edit,
        _ => return None,
    })
}
