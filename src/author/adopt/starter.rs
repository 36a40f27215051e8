//! Empties a solution's fragment stage, and keeps what it declares.

use crate::shader::outline::Outline;
use crate::shader::{CheckedStage, SourceFile, text, unmangle};

const PLACEHOLDER: &str = "vec4(0.9, 0.2, 0.8, 1.0)";

/// Comments go too, since they may tell the answer.
pub(super) fn hollowed(file: &SourceFile, checked: &CheckedStage) -> String {
    let mut code = text::code(&file.text());
    let without_directives = |line: &str| {
        if text::directive(line).is_some() {
            " ".repeat(line.len())
        } else {
            line.to_owned()
        }
    };
    let plain = code
        .split('\n')
        .map(without_directives)
        .collect::<Vec<_>>()
        .join("\n");
    let outline = Outline::of(&plain);
    let entry = outline
        .function("main")
        .map_or("mainImage", |main| main.name);
    for function in outline.functions.iter().rev() {
        let body = outline.span(&function.body);
        if function.name != entry {
            let start = (0..function.at)
                .rfind(|at| matches!(outline.text(*at), ";" | "}"))
                .map_or(0, |at| at + 1);
            code.replace_range(outline.tokens[start].start..body.end, "");
            continue;
        }
        let declared = checked
            .interface
            .color_outputs()
            .first()
            .map(|(_, output)| (unmangle(&output.name), output.ty.to_string()));
        let (name, ty) = match declared.filter(|_| entry == "main") {
            Some((name, _)) if name == "gl_FragData" => (name + "[0]", "vec4".to_owned()),
            Some(output) => output,
            None => (
                (function.at..)
                    .map(|at| outline.text(at))
                    .skip_while(|word| !matches!(*word, "vec4" | ""))
                    .nth(1)
                    .unwrap_or_default()
                    .to_owned(),
                "vec4".to_owned(),
            ),
        };
        let color = match ty.as_str() {
            "vec4" => PLACEHOLDER.to_owned(),
            other => format!("{other}({PLACEHOLDER})"),
        };
        code.replace_range(
            body,
            &format!("{{\n    // TODO: work out the colour.\n    {name} = {color};\n}}"),
        );
    }
    let mut lines: Vec<_> = code.trim().lines().map(str::trim_end).collect();
    lines.dedup_by(|line, before| line.is_empty() && before.is_empty());
    lines.join("\n") + "\n"
}
