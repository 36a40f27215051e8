//! The picture: painting it, its split, and what the mouse does on it.

use std::sync::Arc;

use egui::emath::GuiRounding;
use egui::{
    Color32, ColorImage, CursorIcon, PointerButton, Rect, Response, Sense, Stroke, TextureHandle,
    TextureId, TextureOptions, Ui, pos2, vec2,
};

use super::{Tab, overlays, theme};

use crate::viewer::camera_motion;
use crate::viewer::render_thread::Mode;
use crate::viewer::workbench::Workbench;

const GRIP_WIDTH: f32 = 20.0;
/// A click this near to the pin lets it go.
const PIN_REACH: f32 = 10.0;

/// The picture's two sides, each uploaded only when it changes.
#[derive(Default)]
pub struct Textures([Option<(Arc<ColorImage>, TextureHandle)>; 2]);

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    let canvas = ui.max_rect().round_to_pixels(ui.pixels_per_point());
    bench.panels.canvas = canvas;
    let response = ui.allocate_rect(canvas, Sense::CLICK | Sense::DRAG);
    let picture = bench.open.picture.clone();
    let mut frame = canvas;
    if let Some(picture) = &picture {
        let [width, height] = picture.request.spec.size;
        let size = vec2(width as f32, height as f32);
        frame = Rect::from_center_size(canvas.center(), size * (canvas.size() / size).min_elem());
        let probed = bench.probed_picture().cloned();
        let is_split = picture.request.mode == Mode::Split && probed.is_none();
        let right = picture.reference.as_ref().filter(|_| is_split);
        let cut = if right.is_some() {
            bench.panels.split
        } else {
            1.0
        };
        let sides = [
            (probed.as_ref().or(picture.front()), 0.0..=cut),
            (right.map(|r| &r.image), cut..=1.0),
        ];
        for (side, (image, across)) in sides.into_iter().enumerate() {
            if let Some(image) = image {
                let texture = bench.panels.textures.upload(ui, side, image);
                let part = Rect::from_x_y_ranges(across, 0.0..=1.0);
                let corners = [part.min, part.max].map(|at| frame.lerp_inside(at.to_vec2()));
                let place = Rect::from_min_max(corners[0], corners[1]);
                ui.painter().image(texture, place, part, Color32::WHITE);
            }
        }
        if right.is_some() {
            divider(ui, frame, &mut bench.panels.split);
        }
    }
    if bench.open.is_playground() {
        let at = response.interact_pointer_pos().or(response.hover_pos());
        let at = at.map(|at| (at - frame.left_bottom()) / frame.size() * vec2(1.0, -1.0));
        bench.open.input.point(
            at,
            response.is_pointer_button_down_on() || response.clicked(),
        );
    } else {
        steer(ui, &response, bench);
    }

    let within = |at: egui::Pos2| frame.contains(at).then(|| (at - frame.min) / frame.size());
    let pin = &mut bench.panels.page.pin;
    if let Some(at) = response
        .interact_pointer_pos()
        .filter(|_| response.clicked())
    {
        let on_pin = pin.is_some_and(|pin| frame.lerp_inside(pin).distance(at) < PIN_REACH);
        *pin = within(at).filter(|_| !on_pin);
    }
    if let Some(pin) = *pin {
        for (width, color) in [(3.5, Color32::BLACK), (1.5, Color32::WHITE)] {
            (ui.painter()).circle_stroke(frame.lerp_inside(pin), 6.0, Stroke::new(width, color));
        }
    }
    let hovered = response.hover_pos().filter(|_| !response.dragged());
    let inspected = pin.or(hovered.and_then(within));
    // A project's own clicks are its mouse.
    if response.clicked() && pin.is_some() && !bench.open.is_playground() {
        bench.panels.page.code.goes_to_fault = true;
        if bench.panels.shows(Tab::Lesson) || bench.panels.shows(Tab::Hints) {
            bench.panels.bring_up(Tab::Code);
            ui.ctx().request_repaint();
        }
    }
    overlays::show(ui, bench, inspected);
}

fn divider(ui: &mut Ui, frame: Rect, split: &mut f32) {
    let x = frame.left() + *split * frame.width();
    let grip = Rect::from_center_size(pos2(x, frame.center().y), vec2(GRIP_WIDTH, frame.height()));
    let response = ui.interact(grip, ui.scope_id().with("divider"), Sense::DRAG);
    let response = response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
    if let Some(at) = response
        .interact_pointer_pos()
        .filter(|_| response.dragged())
    {
        *split = ((at.x - frame.left()) / frame.width()).clamp(0.02, 0.98);
    }
    let painter = ui.painter();
    painter.vline(x, frame.y_range(), Stroke::new(1.5, theme::BRIGHT));
    painter.circle_filled(grip.center(), 10.0, theme::BRIGHT);
    for side in [-1.0, 1.0] {
        let arrow = [vec2(2.5, -3.5), vec2(6.0, 0.0), vec2(2.5, 3.5)];
        let arrow = arrow.map(|step| grip.center() + step * vec2(side, 1.0));
        painter.line(arrow.into(), Stroke::new(1.5, theme::BACKDROP));
    }
}

fn steer(ui: &Ui, response: &Response, bench: &mut Workbench) {
    let setup = &mut bench.open.view_settings.setup;
    let drag = response.drag_delta();
    if drag != egui::Vec2::ZERO && response.dragged_by(PointerButton::Primary) {
        camera_motion::orbit(&mut setup.camera, drag);
    } else if drag != egui::Vec2::ZERO {
        camera_motion::pan(&mut setup.camera, drag / response.rect.height());
    }
    let scrolled = ui.input(|input| input.smooth_scroll_delta().y);
    if scrolled != 0.0 && response.contains_pointer() {
        camera_motion::zoom(&mut setup.camera, scrolled);
    }
}

impl Textures {
    fn upload(&mut self, ui: &Ui, side: usize, image: &Arc<ColorImage>) -> TextureId {
        let slot = &mut self.0[side];
        slot.take_if(|(shown, _)| !Arc::ptr_eq(shown, image));
        let load = || (ui.ctx()).load_texture("picture", image.clone(), TextureOptions::LINEAR);
        slot.get_or_insert_with(|| (image.clone(), load())).1.id()
    }
}
