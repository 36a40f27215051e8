//! Adds the loop budget, and the way by which an invocation reports a value to the program.
//!
//! All loops of an invocation draw on one budget. Once it is spent every loop ends, and the
//! invocation reports a marker and the loop to blame in place of its result.

use super::lexer::{closing, split};
use super::outline::{Global, Outline};
use super::{Edits, Stage, Unit, corners, strips};
use crate::verdict::limits::LOOP_BUDGET;
use crate::verdict::{Finding, Kind};

/// A `sampler2D` that a [`Report`] may read with `texelFetch`. It holds the draw's `control` texels.
pub const CONTROL_SAMPLER: &str = "sg_control";
/// The output that transform feedback captures from a tapped vertex or geometry stage.
pub const TAP_VARYING: &str = "sg_tap";
/// No colour is ever this number, and a float holds it exactly.
pub const MARKER: f32 = -16_777_213.0;
/// llvmpipe has a limit of its own, shared with neighbours, after which each loop runs once. A last
/// loop of this many passes notices that, even if the compiler moves one pass out of it.
const LAPS: u32 = 4;

/// What an invocation hands back in place of its usual result. A fragment stage writes it to its
/// first target. A vertex or geometry stage draws nothing, and is tapped for one value an invocation.
#[derive(Clone, Debug)]
pub struct Report {
    /// GLSL statements, on one line, that run before the student's `main`. They may be empty.
    pub before: String,
    /// A `bool` expression: whether the student's `main` runs at all.
    pub runs: String,
    /// Statements that run after it.
    pub after: String,
    /// A `vec4` expression. In a fragment stage, `sg_own_color` is the colour that it wrote.
    pub value: String,
    pub loop_budget: u32,
}

impl Default for Report {
    fn default() -> Report {
        Report {
            before: String::new(),
            runs: "true".to_owned(),
            after: String::new(),
            value: "vec4(0.0)".to_owned(),
            loop_budget: LOOP_BUDGET,
        }
    }
}

pub struct Guarded {
    pub unit: Unit,
    /// The finding to give if each loop is blamed, by the loop's number.
    pub loops: Vec<Finding>,
}

/// The number of the loop that a pixel or a tapped value blames, if its budget ran out.
pub fn exhausted_loop(value: &[f32; 4]) -> Option<usize> {
    (value[0] == MARKER).then_some(value[1] as usize)
}

/// Declares [`CONTROL_SAMPLER`]. A stage that reports has it already.
pub fn control_declaration(unit: &Unit) -> String {
    let layout = if unit.is_vulkan() {
        "layout(set = 7, binding = 0) "
    } else {
        ""
    };
    format!("{layout}uniform sampler2D {CONTROL_SAMPLER}; ")
}

/// A vertex or fragment stage without loops or a report comes back as it is.
pub fn guard(unit: &Unit, report: Option<&Report>) -> Guarded {
    let steady = corners::by_constants(unit);
    let unit = steady.as_ref().unwrap_or(unit);
    let roomy = report.is_none().then(|| strips::with_room(unit)).flatten();
    let unit = roomy.as_ref().unwrap_or(unit);
    let (whole, text_start) = unit.whole();
    let outline = Outline::of(&whole);
    let mut edits = Edits::default();
    let blame = |at: usize| {
        let offset = outline.tokens[at].start.saturating_sub(text_start);
        let message = format!("this loop does not end within the budget of {LOOP_BUDGET} passes");
        let help =
            "check that its condition can become false, and that its counter moves toward it";
        unit.finding(Kind::EndlessLoop, offset, message)
            .with_help(help)
    };
    let loops: Vec<_> = meter_loops(&outline, &mut edits)
        .into_iter()
        .map(blame)
        .collect();
    if loops.is_empty() && report.is_none() {
        return Guarded {
            unit: unit.clone(),
            loops,
        };
    }

    let plain = Report {
        value: "sg_own_color".to_owned(),
        ..Report::default()
    };
    let budget = report.unwrap_or(&plain).loop_budget;
    let mut head = meter(budget, loops.len());
    if report.is_some() {
        head += &control_declaration(unit);
    }
    let tail = match (unit.stage, report) {
        (Stage::Fragment, _) => {
            let color = take_color(&outline, budget, &mut edits);
            let deliver = |value: &str| format!("sg_report = {value};");
            let main = new_main(report.unwrap_or(&plain), &color, &deliver, loops.len());
            format!("layout(location = 0) out vec4 sg_report; {main}")
        }
        (stage, Some(report)) => {
            let emit = if stage == Stage::Geometry {
                take_emission(&outline, &mut edits)
            } else {
                ""
            };
            let layout = if unit.is_vulkan() {
                "layout(location = 24) "
            } else {
                ""
            };
            let deliver = |value: &str| format!("{TAP_VARYING} = {value}; {emit}");
            head += "void sg_nothing() {} ";
            format!(
                "{layout}out vec4 {TAP_VARYING}; {}",
                new_main(report, "", &deliver, loops.len())
            )
        }
        (_, None) => String::new(),
    };
    if !tail.is_empty() {
        for at in outline.mentions("main") {
            edits.replace(outline.tokens[at].span(), "sg_main");
        }
    }
    let edited = edits.apply(&whole);
    let (prelude, text) = edited.split_once('\n').unwrap_or(("", &edited));
    let unit = Unit {
        prelude: head + prelude,
        text: format!("{text}\n{tail}"),
        ..unit.clone()
    };
    Guarded { unit, loops }
}

/// Makes every loop pay for each pass, and gives the place of each.
fn meter_loops(outline: &Outline, edits: &mut Edits) -> Vec<usize> {
    let tokens = &outline.tokens;
    let mut loops = Vec::new();
    // The `do` loops whose `while` is still to come, each with the place where its body ends.
    let mut open: Vec<(usize, usize)> = Vec::new();
    for at in 0..tokens.len() {
        let keyword = outline.text(at);
        if !matches!(keyword, "for" | "while" | "do") {
            continue;
        }
        let number = match open.pop_if(|(_, body_end)| *body_end == at) {
            Some((number, _)) => number,
            None => {
                // The empty branch keeps a later `else` with the `if` that it belongs to.
                let enter = format!("if (sg_enter(sg_start{0}, {0})) {{}} else ", loops.len());
                edits.insert(tokens[at].start, enter);
                loops.push(at);
                loops.len() - 1
            }
        };
        if keyword == "do" {
            open.push((number, statement_end(outline, at + 1)));
            continue;
        }
        let clauses = split(tokens, at + 2..closing(tokens, at + 1), ";");
        let Some(mut condition) = clauses.get(usize::from(keyword == "for")).cloned() else {
            continue;
        };
        if outline.text(condition.start) == "bool" && outline.text(condition.start + 2) == "=" {
            condition.start += 3;
        }
        let pay = format!(" sg_pass(sg_start{number}, {number})");
        if condition.is_empty() {
            edits.insert(tokens[condition.start - 1].end(), pay);
        } else {
            edits.insert(tokens[condition.start].start, pay + " && (");
            edits.insert(tokens[condition.end - 1].end(), ")");
        }
    }
    loops
}

/// The place after the statement that starts at `at`.
fn statement_end(outline: &Outline, at: usize) -> usize {
    let after_brackets = |open: usize| closing(&outline.tokens, open) + 1;
    match outline.text(at) {
        "{" => after_brackets(at),
        "for" | "while" | "switch" => statement_end(outline, after_brackets(at + 1)),
        "do" => after_brackets(statement_end(outline, at + 1) + 1) + 1,
        "if" => match statement_end(outline, after_brackets(at + 1)) {
            end if outline.text(end) == "else" => statement_end(outline, end + 1),
            end => end,
        },
        _ => {
            (at..outline.tokens.len())
                .find(|&end| outline.text(end) == ";")
                .unwrap_or(at)
                + 1
        }
    }
}

/// Loops leave from the inside out. An outer one takes the blame only if it spent over twice what
/// the blamed one did, so a finite loop inside an endless one is innocent, and so is the reverse.
fn meter(budget: u32, loops: usize) -> String {
    let starts: String = (0..loops)
        .map(|number| format!("int sg_start{number} = 0; "))
        .collect();
    format!(
        "int sg_used = 0; int sg_worst = 0; int sg_blamed = 0; {starts}\
         bool sg_enter(out int start, int loop) {{ \
           start = sg_used; sg_blamed = sg_worst == 0 ? loop : sg_blamed; return false; }} \
         bool sg_pass(int start, int loop) {{ \
           bool within = ++sg_used < {budget}; \
           int spent = within ? 0 : sg_used - start; \
           bool worse = spent > 2 * sg_worst; \
           sg_blamed = worse ? loop : sg_blamed; sg_worst = worse ? spent : sg_worst; \
           return within; }} "
    )
}

fn new_main(
    report: &Report,
    color: &str,
    deliver: &dyn Fn(&str) -> String,
    loops: usize,
) -> String {
    let Report {
        before,
        runs,
        after,
        value,
        loop_budget,
    } = report;
    // The bound is no constant, or the compiler would unroll the loop.
    let cut_short = match loops {
        0 => format!("int sg_laps = {LAPS};"),
        _ => format!("int sg_laps = 0; while (sg_laps < {LAPS} + (sg_used >> 30)) ++sg_laps;"),
    };
    // Chosen bit by bit: given `spent ? marker : value` and an undefined value, Mesa takes the marker.
    let choose = format!(
        "uvec4 sg_spent = uvec4(0u) - uint(sg_used >= {loop_budget} || sg_laps < {LAPS}); \
         uvec4 sg_marker = floatBitsToUint(vec4({MARKER:.1}, float(sg_blamed), 0.0, 1.0)); \
         vec4 sg_value = {value};"
    );
    let result = deliver(
        "uintBitsToFloat((sg_marker & sg_spent) | (floatBitsToUint(sg_value) & ~sg_spent))",
    );
    format!(
        "void main() {{ {before} if ({runs}) sg_main(); {color} {after} {cut_short} {choose} {result} }}"
    )
}

/// Makes the colour output a plain variable, and gives the statement that reads it as a `vec4`.
fn take_color(outline: &Outline, budget: u32, edits: &mut Edits) -> String {
    for token in outline
        .tokens
        .iter()
        .filter(|token| token.text == "discard")
    {
        edits.insert(token.start, format!("if (sg_used >= {budget}) {{}} else "));
    }
    let Some(output) = outline.color_output() else {
        return "vec4 sg_own_color = vec4(0.0);".to_owned();
    };
    let declare = |global: &Global| {
        let storage = if global.at == output.at { "" } else { "out" };
        format!("{storage} {} {}{};", global.ty, global.name, global.array)
    };
    let shared = outline
        .globals
        .iter()
        .filter(|global| global.statement == output.statement);
    edits.replace(
        outline.span(&output.statement),
        shared.map(declare).collect::<String>(),
    );
    let first = if output.array.is_empty() { "" } else { "[0]" };
    let padding = match output.ty.chars().last() {
        Some('4') => "",
        Some('3') => ", 1.0",
        Some('2') => ", 0.0, 1.0",
        _ => ", 0.0, 0.0, 1.0",
    };
    format!("vec4 sg_own_color = vec4({}{first}{padding});", output.name)
}

/// Makes a geometry stage emit one point only, and gives the statement that emits it.
fn take_emission(outline: &Outline, edits: &mut Edits) -> &'static str {
    for (at, token) in outline.tokens.iter().enumerate() {
        match token.text {
            "EmitVertex" | "EndPrimitive" => edits.replace(token.span(), "sg_nothing"),
            "triangle_strip" | "line_strip" => edits.replace(token.span(), "points"),
            "max_vertices" if outline.text(at + 1) == "=" => {
                let mut end = at + 2;
                while !matches!(outline.text(end), "," | ")" | "") {
                    end = closing(&outline.tokens, end) + 1;
                }
                edits.replace(outline.span(&(at + 1..end)), "= 1");
            }
            _ => {}
        }
    }
    "EmitVertex();"
}
