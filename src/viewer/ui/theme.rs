//! The window's colours, fonts and spacing.

use std::sync::Arc;

use egui::{
    Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Frame, Margin, RichText,
    Stroke, TextStyle, vec2,
};

pub const BACKDROP: Color32 = Color32::from_rgb(16, 18, 23);
pub const PANEL: Color32 = Color32::from_rgb(24, 27, 34);
pub const CARD: Color32 = Color32::from_rgb(33, 37, 46);
pub const LINE: Color32 = Color32::from_rgb(47, 52, 64);
pub const TEXT: Color32 = Color32::from_rgb(205, 210, 220);
pub const BRIGHT: Color32 = Color32::from_rgb(240, 243, 248);
pub const MUTED: Color32 = Color32::from_rgb(143, 152, 169);
pub const ACCENT: Color32 = Color32::from_rgb(126, 174, 250);
pub const SELECTED: Color32 = Color32::from_rgb(43, 63, 98);
pub const GOOD: Color32 = Color32::from_rgb(116, 205, 146);
pub const WARNING: Color32 = Color32::from_rgb(236, 190, 104);
pub const BAD: Color32 = Color32::from_rgb(244, 128, 128);
pub const CODE: Color32 = Color32::from_rgb(224, 200, 160);
pub const CALL: Color32 = Color32::from_rgb(196, 170, 240);
pub const COMMENT: Color32 = Color32::from_rgb(122, 132, 150);
pub const VALUE: Color32 = Color32::from_rgb(120, 214, 200);

pub const BODY_SIZE: f32 = 14.0;
pub const SMALL_SIZE: f32 = 12.0;
pub const CODE_SIZE: f32 = 12.0;

pub fn apply_theme(egui: &egui::Context) {
    egui.set_fonts(fonts());
    egui.set_theme(egui::Theme::Dark);
    // Clicks are timed by frames, and a slow frame must not turn one into a drag.
    egui.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    egui.all_styles_mut(|style| {
        style.text_styles = [
            (TextStyle::Small, FontId::proportional(SMALL_SIZE)),
            (TextStyle::Body, FontId::proportional(BODY_SIZE)),
            (TextStyle::Button, FontId::proportional(13.0)),
            (TextStyle::Heading, bold(16.0)),
            (TextStyle::Monospace, FontId::monospace(CODE_SIZE)),
        ]
        .into();
        // Every step of an animation is a whole frame, which a software renderer feels.
        style.animation_time = 0.0;
        style.scroll_animation = egui::style::ScrollAnimation::none();
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(8.0, 6.0);
        style.spacing.button_padding = vec2(9.0, 3.0);
        style.spacing.interact_size.y = 24.0;
        style.spacing.slider_rail_height = 4.0;
        style.spacing.scroll = egui::style::ScrollStyle::thin();

        let visuals = &mut style.visuals;
        visuals.text_cursor.blink = false;
        (visuals.panel_fill, visuals.window_fill) = (PANEL, CARD);
        (visuals.extreme_bg_color, visuals.faint_bg_color) = (BACKDROP, CARD);
        visuals.window_stroke = Stroke::new(1.0, LINE);
        visuals.weak_text_color = Some(MUTED);
        visuals.hyperlink_color = ACCENT;
        visuals.selection.bg_fill = SELECTED;
        visuals.selection.stroke = Stroke::new(1.0, BRIGHT);
        visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.5 };
        let widgets = &mut visuals.widgets;
        for (state, fill, text) in [
            (&mut widgets.noninteractive, PANEL, TEXT),
            (&mut widgets.inactive, Color32::from_rgb(42, 47, 59), TEXT),
            (&mut widgets.hovered, Color32::from_rgb(54, 61, 76), BRIGHT),
            (&mut widgets.active, SELECTED, BRIGHT),
            (&mut widgets.open, LINE, BRIGHT),
        ] {
            (state.bg_fill, state.weak_bg_fill) = (fill, fill);
            (state.bg_stroke, state.fg_stroke) = (Stroke::NONE, Stroke::new(1.0, text));
            (state.corner_radius, state.expansion) = (CornerRadius::same(5), 0.0);
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
    });
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub fn italic(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("italic".into()))
}

pub fn strong(text: impl Into<String>) -> RichText {
    RichText::new(text).font(bold(BODY_SIZE)).color(BRIGHT)
}

pub fn muted(text: impl Into<String>) -> RichText {
    RichText::new(text).size(SMALL_SIZE).color(MUTED)
}

pub fn panel(across: i8, down: i8) -> Frame {
    (Frame::new().fill(PANEL)).inner_margin(Margin::symmetric(across, down))
}

pub fn card() -> Frame {
    (Frame::new().fill(CARD).corner_radius(6)).inner_margin(Margin::symmetric(10, 8))
}

/// For what lies over the picture.
pub fn overlay() -> Frame {
    (card()
        .fill(BACKDROP.gamma_multiply(0.92))
        .stroke((1.0, LINE)))
    .inner_margin(Margin::symmetric(9, 5))
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::empty();
    // The colour picker has an icon.
    let icons = FontData::from_static(epaint_default_fonts::NOTO_EMOJI_REGULAR);
    fonts.font_data.insert("icons".to_owned(), Arc::new(icons));
    let code = epaint_default_fonts::HACK_REGULAR;
    for (name, family, bytes) in [
        ("regular", FontFamily::Proportional, notosans::REGULAR_TTF),
        ("bold", bold(0.0).family, notosans::BOLD_TTF),
        ("italic", italic(0.0).family, notosans::ITALIC_TTF),
        ("code", FontFamily::Monospace, code),
    ] {
        let data = Arc::new(FontData::from_static(bytes));
        fonts.font_data.insert(name.to_owned(), data);
        // The code font has the arrows and mathematical signs, and the text font more scripts.
        let fallback = if name == "code" { "regular" } else { "code" };
        (fonts.families).insert(family, [name, fallback, "icons"].map(String::from).into());
    }
    fonts
}
