//! The slider that walks a loop's iterations, and the plot of a value over them.

use egui::{Align2, Color32, ComboBox, FontId, Rect, Sense, Slider, Stroke, Ui, pos2};

use super::Choice;
use crate::explain::{Loop, PixelValues, Series};
use crate::viewer::ui::theme;

pub const HEIGHT: f32 = 132.0;
const COMPONENTS: [Color32; 4] = [theme::BAD, theme::GOOD, theme::ACCENT, theme::MUTED];
/// For the least and the greatest value.
const LABEL_WIDTH: f32 = 62.0;
/// With more iterations than this, they get no dots.
const MOST_DOTS: usize = 64;

pub fn show(ui: &mut Ui, choice: &mut Choice, values: &PixelValues, run: usize) {
    let run = &values.runs[run];
    let own = run.loops.iter().position(|of| of.file == choice.file);
    let mut number = choice
        .of_loop
        .filter(|number| *number < run.loops.len())
        .or(own)
        .unwrap_or(0);
    let of = &run.loops[number];
    let all = run
        .lines
        .iter()
        .flat_map(|line| line.values.iter().map(move |series| (line.line, series)));
    let varying: Vec<_> = all
        .filter(|(_, series)| {
            series.len <= COMPONENTS.len() && !series.name.is_empty() && varies(series, of)
        })
        .collect();
    let chosen = varying.iter().find(|(line, series)| {
        choice
            .plotted
            .as_ref()
            .is_some_and(|(at, name)| (at, name) == (line, &series.name))
    });
    let plotted = chosen
        .or(varying.iter().find(|(_, series)| series.ty == "float"))
        .or(varying.first());

    let count = of.iterations.len();
    let mut iteration = choice.iteration.map_or(count, |at| (at + 1).min(count));
    let before = (number, iteration);
    ui.horizontal(|ui| {
        let name = |of: &Loop| {
            if of.file == choice.file {
                format!("loop at line {}", of.line)
            } else {
                format!("loop at {}:{}", of.file, of.line)
            }
        };
        ComboBox::from_id_salt("loop")
            .selected_text(name(of))
            .show_ui(ui, |ui| {
                for (each, of) in run.loops.iter().enumerate() {
                    ui.selectable_value(&mut number, each, name(of));
                }
            });
        let label = |(line, series): &(u32, &Series)| format!("{}, line {line}", series.name);
        ComboBox::from_id_salt("plotted")
            .selected_text(plotted.map_or("nothing varies".to_owned(), label))
            .show_ui(ui, |ui| {
                for each @ (line, series) in &varying {
                    if ui.selectable_label(false, label(each)).clicked() {
                        choice.plotted = Some((*line, series.name.clone()));
                    }
                }
            });
        ui.spacing_mut().slider_width = (ui.available_width() - 110.0).max(40.0);
        ui.add(Slider::new(&mut iteration, 1..=count).text(format!("of {count}")));
    });
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
    ui.painter().rect_filled(rect, 6.0, theme::BACKDROP);
    let area = rect.shrink(10.0).with_min_x(rect.left() + LABEL_WIDTH);
    if let Some(at) = response.interact_pointer_pos() {
        iteration = 1
            + (((at.x - area.left()) / area.width()).clamp(0.0, 1.0) * (count - 1) as f32).round()
                as usize;
    }
    plotted
        .iter()
        .for_each(|(_, series)| plot(ui, area, series, of, iteration - 1));
    if (number, iteration) != before || response.clicked() {
        (choice.of_loop, choice.iteration) = (
            Some(number),
            Some(iteration - 1).filter(|_| number == before.0),
        );
    }
}

fn varies(series: &Series, of: &Loop) -> bool {
    let mut all = series.over(of).into_iter().flatten();
    all.next()
        .is_some_and(|first| all.any(|other| other != first))
}

fn plot(ui: &Ui, area: Rect, series: &Series, of: &Loop, iteration: usize) {
    let (points, painter) = (series.over(of), ui.painter());
    let numbers = points
        .iter()
        .flatten()
        .copied()
        .flatten()
        .copied()
        .filter(|number| number.is_finite());
    let (low, high) = numbers.fold((f64::MAX, f64::MIN), |(low, high), number| {
        (low.min(number), high.max(number))
    });
    let x = |at: usize| area.left() + area.width() * at as f32 / (points.len() - 1).max(1) as f32;
    let y = |number: f64| {
        area.bottom()
            - area.height() * ((number - low) / (high - low).max(f64::MIN_POSITIVE)) as f32
    };
    painter.vline(
        x(iteration),
        area.y_range().expand(6.0),
        Stroke::new(1.0, theme::BRIGHT),
    );
    for end in [low, high].into_iter().filter(|_| low <= high) {
        painter.text(
            pos2(area.left() - 8.0, y(end)),
            Align2::RIGHT_CENTER,
            series.text_of(&[end]),
            FontId::monospace(10.0),
            theme::MUTED,
        );
    }
    if low < 0.0 && high > 0.0 {
        painter.hline(area.x_range(), y(0.0), Stroke::new(1.0, theme::LINE));
    }
    for (component, color) in COMPONENTS.into_iter().enumerate().take(series.len) {
        let color = if series.len == 1 { theme::VALUE } else { color };
        let known = points
            .iter()
            .enumerate()
            .filter_map(|(at, value)| Some((at, (*value)?[component])));
        let line: Vec<_> = known
            .filter(|(_, number)| number.is_finite())
            .map(|(at, number)| pos2(x(at), y(number)))
            .collect();
        line.iter()
            .filter(|_| points.len() <= MOST_DOTS)
            .for_each(|at| _ = painter.circle_filled(*at, 2.2, color));
        painter.line(line, Stroke::new(1.3, color));
    }
}
