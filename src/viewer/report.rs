//! Describes a frame as JSON, so that tests and benchmarks can read the screen and aim at it.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use egui::Rect;
use egui::epaint::{ClippedShape, Shape};
use serde_json::{Value, json};

use super::open_exercise::Status;
use super::render_thread::{DrawRequest, Finish};
use super::workbench::Workbench;
use crate::files;

/// Every text in sight, with its box in pixels.
pub fn texts(shapes: &[ClippedShape], scale: f32) -> Vec<Value> {
    let mut pending: Vec<_> = shapes
        .iter()
        .rev()
        .map(|s| (s.clip_rect, &s.shape))
        .collect();
    let mut found = Vec::new();
    while let Some((clip, shape)) = pending.pop() {
        match shape {
            Shape::Vec(inner) => pending.extend(inner.iter().rev().map(|shape| (clip, shape))),
            Shape::Text(text) if text.visual_bounding_rect().intersects(clip) => {
                let seen = text.visual_bounding_rect().intersect(clip);
                found.push(json!({"text": text.galley.text(), "box": pixels(seen, scale)}));
            }
            _ => {}
        }
    }
    found
}

pub fn write(path: &Path, bench: &Workbench, egui: &egui::Context, texts: &[Value]) -> Result<()> {
    let open = &bench.open;
    let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
    let picture = open.picture.as_ref().map(|picture| {
        json!({
            "size": picture.front().map(|image| image.resolution()),
            "draft": picture.finish == Finish::Draft,
            "current": open.is_current() && bench.requested.as_ref().is_some_and(|request| DrawRequest { timed: picture.request.timed.clone(), ..request.clone() } == picture.request),
            "moving": picture.request.moving,
            "took_ms": milliseconds(picture.took),
            "setup": picture.request.spec.setup,
        })
    });
    let pointer = egui.input(|input| input.pointer.clone());
    let report = json!({
        "frame": egui.cumulative_frame_nr(),
        "exercise": open.exercise.name,
        "revision": open.latest.number,
        "done": open.status == Status::Done,
        "trial_ms": open.good.as_ref().map(|good| milliseconds(good.took)),
        "canvas": pixels(bench.panels.canvas, egui.pixels_per_point()),
        "picture": picture,
        "debugged": open.debugging.answer.as_ref().filter(|_| !open.debugging.is_waiting()).map(|answer| json!({"pixel": answer.asked.pixel, "has_values": open.debugging.values().is_some_and(|(values, _)| !values.runs.is_empty())})),
        "pointer": pointer.latest_pos().map(|at| pixels(Rect::from_pos(at), egui.pixels_per_point())),
        "pressed": pointer.any_down(),
        "gl_objects": open.timing.and_then(|timing| timing.live_objects),
        "interface_textures": egui.tex_manager().read().num_allocated(),
        "texts": texts,
    });
    files::replace(path, report.to_string().as_bytes())
}

/// Left, top, right and bottom.
fn pixels(rect: Rect, scale: f32) -> [i32; 4] {
    [rect.min.x, rect.min.y, rect.max.x, rect.max.y].map(|edge| (edge * scale).round() as i32)
}
