//! What the interface remembers from frame to frame.

use egui::{Rect, Vec2};

use super::{canvas, code, lesson};
use crate::verdict::limits::IMAGE_SIDE;
use crate::workspace::Hint;

pub struct Panels {
    pub course: Drawer,
    pub side: Drawer,
    pub tab: Tab,
    pub help: bool,
    /// The share of a split that shows the student's picture.
    pub split: f32,
    /// Where the picture goes, in points.
    pub canvas: Rect,
    pub page: Page,
    pub(super) scale: f32,
    pub(super) search: String,
    pub(super) wants_search: bool,
    pub(super) textures: canvas::Textures,
}

/// What starts afresh with each exercise.
#[derive(Default)]
pub struct Page {
    /// Outside a workspace, nothing else remembers.
    pub hints: Vec<Hint>,
    pub code: code::Choice,
    pub(super) lesson: Option<lesson::Lesson>,
    /// The inspected pixel, from 0 to 1 across and down, while it does not follow the pointer.
    pub pin: Option<Vec2>,
    /// What is being typed, as against what has been entered.
    pub(super) expression: String,
    pub(super) model_path: String,
    /// The course has scrolled to this exercise.
    pub(super) is_listed: bool,
}

/// A panel that is open where there is room, until the user says otherwise.
#[derive(Default)]
pub struct Drawer {
    pub is_open: bool,
    chosen: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Tab {
    Lesson,
    Code,
    Hints,
    Values,
    Probe,
}

impl Panels {
    /// With `bare`, the picture starts with the whole window.
    pub fn new(bare: bool) -> Panels {
        let drawer = || Drawer {
            is_open: false,
            chosen: bare.then_some(false),
        };
        Panels {
            course: drawer(),
            side: drawer(),
            tab: if bare { Tab::Code } else { Tab::Lesson },
            help: false,
            split: 0.5,
            canvas: Rect::ZERO,
            page: Page::default(),
            scale: 1.0,
            search: String::new(),
            wants_search: false,
            textures: canvas::Textures::default(),
        }
    }

    /// In pixels. None before the first frame, and while the panels leave no room.
    pub fn canvas_size(&self) -> Option<[u32; 2]> {
        let size = (self.canvas.size() * self.scale).round();
        (size.min_elem() >= 1.0).then(|| [size.x, size.y].map(|side| (side as u32).min(IMAGE_SIDE)))
    }

    pub fn shows(&self, tab: Tab) -> bool {
        self.side.is_open && self.tab == tab
    }

    pub fn turn_page(&mut self) {
        self.page = Page::default();
        if self.tab == Tab::Hints {
            self.tab = Tab::Lesson;
        }
    }

    pub fn bring_up(&mut self, tab: Tab) {
        self.tab = tab;
        self.side.open();
    }

    pub fn begin_search(&mut self) {
        self.wants_search = true;
        self.course.open();
    }
}

impl Drawer {
    pub fn toggle(&mut self) {
        self.is_open ^= true;
        self.chosen = Some(self.is_open);
    }

    fn open(&mut self) {
        if !self.is_open {
            self.toggle();
        }
    }

    pub(super) fn settle(&mut self, has_room: bool) -> bool {
        self.is_open = self.chosen.unwrap_or(has_room);
        self.is_open
    }
}
