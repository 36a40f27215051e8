//! The mouse and the keyboard as a shader in the playground reads them.

use egui::Vec2;
use winit::keyboard::{KeyCode, PhysicalKey};

use crate::course::{Setting, Setup};
use crate::scene::Keys;

/// The uniforms that are measured in the frame's pixels.
pub const MOUSE_IN_PIXELS: [&str; 2] = ["iMouse", "u_mouse"];

/// Places run from 0 to 1, from the bottom left.
#[derive(Default)]
pub struct PlaygroundInput {
    pub keys: Keys,
    hovered: Option<Vec2>,
    /// Where the button was last held, and where it went down.
    drag: Option<[Vec2; 2]>,
    is_down: bool,
    /// It went down since the last frame.
    was_pressed: bool,
}

impl PlaygroundInput {
    pub fn point(&mut self, at: Option<Vec2>, is_down: bool) {
        self.hovered = at.or(self.hovered);
        if let Some(at) = at.filter(|_| is_down) {
            let origin = self
                .drag
                .filter(|_| self.is_down)
                .map_or(at, |[_, origin]| origin);
            self.drag = Some([at, origin]);
            self.was_pressed |= !self.is_down;
        }
        self.is_down = is_down;
    }

    pub fn key(&mut self, code: u8, is_down: bool) {
        if is_down {
            self.keys.press(code);
        } else {
            self.keys.down.remove(&code);
        }
    }

    /// Hands one frame its input. A press that is over by then is still down for that frame.
    /// Only what the shader `reads` is set, so that a still picture is not drawn again for nothing.
    pub fn give(&mut self, setup: &mut Setup, size: [u32; 2], reads: &dyn Fn(&str) -> bool) {
        let pixels = |at: Vec2| at * Vec2::from(size.map(|side| side as f32));
        let sign = |is_positive: bool| if is_positive { 1.0 } else { -1.0 };
        let was_pressed = std::mem::take(&mut self.was_pressed);
        let dragged = self.drag.map(|drag| drag.map(pixels)).map(|[at, origin]| {
            vec![
                at.x,
                at.y,
                origin.x * sign(self.is_down || was_pressed),
                origin.y * sign(was_pressed),
            ]
        });
        let both = |at: Vec2| vec![at.x, at.y];
        for (name, numbers) in [
            ("iMouse", dragged),
            ("u_mouse", self.hovered.map(pixels).map(both)),
            ("mouse", self.hovered.map(both)),
        ] {
            setup.set.extend(
                numbers
                    .filter(|_| reads(name))
                    .map(|numbers| (name.to_owned(), Setting::List(numbers))),
            );
        }
        setup.keys = self.keys.clone();
        setup
            .keys
            .down
            .extend(std::mem::take(&mut self.keys.pressed));
    }
}

/// The code that a browser gives the key. The function keys and Esc stay the window's.
pub fn browser_code(key: PhysicalKey) -> Option<u8> {
    use KeyCode::*;
    const RUNS: [(u8, &[KeyCode]); 8] = [
        (8, &[Backspace, Tab]),
        (13, &[Enter]),
        (16, &[ShiftLeft, ControlLeft, AltLeft]),
        (16, &[ShiftRight, ControlRight, AltRight]),
        (
            32,
            &[
                Space, PageUp, PageDown, End, Home, ArrowLeft, ArrowUp, ArrowRight, ArrowDown,
            ],
        ),
        (
            48,
            &[
                Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
            ],
        ),
        (
            65,
            &[
                KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM, KeyN,
                KeyO, KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ,
            ],
        ),
        (
            186,
            &[Semicolon, Equal, Comma, Minus, Period, Slash, Backquote],
        ),
    ];
    RUNS.iter()
        .find_map(|(first, run)| Some(first + run.iter().position(|code| key == *code)? as u8))
}
