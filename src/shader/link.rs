//! Joins each stage's inputs to the outputs before them, so that no driver's own rules decide.
//!
//! Two varyings meet by location if both have one, else by name. They then get one name and lose
//! their locations, which is the only form in which every driver links a pair alike.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::apart::{VARYING_TYPES, apart};
use super::lower::lower;
use super::outline::{Global, Outline};
use super::{Edits, Stage, Unit, plain};
use crate::verdict::{Finding, Kind, nearest};

/// The stages of one program, as a driver takes them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Glsl {
    pub stages: BTreeMap<Stage, String>,
    /// The same vertex and fragment stage, if a driver may link each on its own.
    pub apart: Option<[String; 2]>,
}

impl<const N: usize> From<[(Stage, String); N]> for Glsl {
    fn from(stages: [(Stage, String); N]) -> Glsl {
        Glsl {
            stages: stages.into(),
            apart: None,
        }
    }
}

/// Finds inputs that a stage reads and the one before does not write: drivers quietly read 0.
pub fn check_varyings(units: &[Unit]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for pair in units.windows(2) {
        let ((earlier, _), (later, text_start)) = (pair[0].whole(), pair[1].whole());
        let (producer, consumer) = (Outline::of(&earlier), Outline::of(&later));
        for input in varyings(&consumer, "in").filter(|input| consumer.uses(input)) {
            let (name, stage) = (input.name, pair[0].stage.name());
            let (message, help) = match source(&producer, input) {
                Some(output) if fits(output, input) => continue,
                Some(output) => {
                    let (ours, theirs) = (input.ty, output.ty);
                    (
                        format!(
                            "`{name}` is a {ours} here, but the {stage} stage writes a {theirs}"
                        ),
                        None,
                    )
                }
                None => {
                    let written: Vec<_> = varyings(&producer, "out").map(|o| o.name).collect();
                    let help = match (input.location, nearest(name, written.iter().copied())) {
                        (Some(location), _) => format!("it has no output at location {location}"),
                        (_, Some(other)) => format!("did you mean `{other}`?"),
                        _ if written.is_empty() => {
                            format!("declare and set it there as `out {} {name};`", input.ty)
                        }
                        _ => format!("it writes `{}`", written.join("`, `")),
                    };
                    (
                        format!("`{name}` is read here, but the {stage} stage does not write it"),
                        Some(help),
                    )
                }
            };
            let offset = consumer.tokens[input.at].start.saturating_sub(text_start);
            let mut finding = pair[1].finding(Kind::Interface, offset, message);
            finding.help = help.as_deref().map(plain);
            findings.push(finding);
        }
    }
    findings
}

/// `units` come in pipeline order. `shares_vertex` asks for [`Glsl::apart`] too.
pub fn link(units: &[Unit], shares_vertex: bool) -> Result<Glsl, Vec<Finding>> {
    let lowered = units.iter().map(lower).collect::<Result<Vec<_>, _>>()?;
    let (written, texts): (Vec<_>, Vec<_>) = units
        .iter()
        .zip(&lowered)
        .map(|(unit, low)| (unit.whole().0, low.whole().0))
        .unzip();
    let outlines: Vec<_> = texts.iter().map(|text| Outline::of(text)).collect();
    let mut stages: Vec<_> = outlines.iter().map(Rewrite::new).collect();

    // SPIR-V gives every varying a location, and only those that the student wrote count.
    let written: Vec<_> = written.iter().map(|text| Outline::of(text)).collect();
    for later in 1..units.len() {
        let (producer, consumer) = (&outlines[later - 1], &outlines[later]);
        for (number, input) in varyings(consumer, "in").enumerate() {
            let as_written = written[later].with("in").find(|g| g.name == input.name);
            let by_place = as_written.is_none_or(|input| input.location.is_some())
                && written[later - 1]
                    .with("out")
                    .any(|output| output.location.is_some());
            let sought = Global {
                location: input.location.filter(|_| by_place),
                ..input.clone()
            };
            let name = format!("sg_link{later}_{number}");
            match source(producer, &sought).filter(|output| fits(output, input)) {
                Some(output) => {
                    let interpolation = interpolation(input);
                    stages[later - 1].declare(
                        output,
                        &name,
                        &format!("{interpolation} out {}", output.ty),
                    );
                    stages[later].receive(input, &name, output.ty);
                }
                None => stages[later].receive(input, &name, input.ty),
            }
        }
    }
    let mut joined = Vec::new();
    for ((unit, text), mut stage) in lowered.into_iter().zip(&texts).zip(stages) {
        if unit.stage == Stage::Fragment {
            stage.place_outputs();
        }
        let text = stage.finish().apply(text);
        joined.push(Unit {
            text,
            prelude: String::new(),
            ..unit
        });
    }
    let source = |unit: &Unit| (unit.stage, unit.source(unit.version));
    Ok(Glsl {
        stages: joined.iter().map(source).collect(),
        apart: match &joined[..] {
            [vertex, fragment] if shares_vertex => apart(vertex, fragment),
            _ => None,
        },
    })
}

/// Blocks are left to the driver, which joins them by the block's name.
fn varyings<'o, 'a>(
    outline: &'o Outline<'a>,
    way: &'static str,
) -> impl Iterator<Item = &'o Global<'a>> {
    outline
        .with(way)
        .filter(|g| !g.is_block() && !g.name.starts_with("gl_"))
}

fn source<'o, 'a>(producer: &'o Outline<'a>, input: &Global) -> Option<&'o Global<'a>> {
    varyings(producer, "out").find(|output| match (output.location, input.location) {
        (Some(theirs), Some(ours)) => theirs == ours,
        _ => output.name == input.name,
    })
}

/// Vulkan lets an input take the first components of a longer output.
fn fits(output: &Global, input: &Global) -> bool {
    let located = output.location.is_some() && input.location.is_some() && input.array.is_empty();
    let size = |ty: &str| VARYING_TYPES.iter().position(|name| *name == ty);
    output.ty == input.ty || located && size(input.ty).is_some() && size(output.ty) > size(input.ty)
}

fn interpolation(global: &Global) -> String {
    let kept = ["flat", "noperspective", "centroid"]
        .into_iter()
        .filter(|word| global.has(word));
    kept.collect::<Vec<_>>().join(" ")
}

/// New declarations for the inputs and outputs of one stage.
struct Rewrite<'o, 'a> {
    outline: &'o Outline<'a>,
    edits: Edits,
    /// By the place of the declared name.
    declarations: BTreeMap<usize, String>,
}

impl<'o, 'a> Rewrite<'o, 'a> {
    fn new(outline: &'o Outline<'a>) -> Self {
        Rewrite {
            outline,
            edits: Edits::default(),
            declarations: BTreeMap::new(),
        }
    }

    fn declare(&mut self, global: &Global, name: &str, head: &str) {
        self.declarations
            .insert(global.at, format!("{head} {name}{};", global.array));
        for at in self.outline.mentions(global.name) {
            self.edits.replace(self.outline.tokens[at].span(), name);
        }
    }

    fn receive(&mut self, input: &Global, name: &str, sent: &str) {
        let head = format!("{} in {sent}", interpolation(input));
        if sent == input.ty {
            return self.declare(input, name, &head);
        }
        let Global { ty, name: own, .. } = input;
        self.declarations.insert(
            input.at,
            format!("{head} {name}; {ty} {own} = {ty}({name});"),
        );
    }

    /// Gives each colour output a location, in the order of declaration.
    fn place_outputs(&mut self) {
        let outline = self.outline;
        let taken: Vec<_> = outline
            .with("out")
            .filter_map(|output| output.location)
            .collect();
        let mut free = (0..).filter(|location| !taken.contains(location));
        for output in outline
            .color_output()
            .into_iter()
            .chain(varyings(outline, "out"))
        {
            if output.location.is_none() && !self.declarations.contains_key(&output.at) {
                let Global {
                    ty, name, array, ..
                } = output;
                let location = free.next().unwrap_or_default();
                let declaration = format!("layout(location = {location}) out {ty} {name}{array};");
                self.declarations.insert(output.at, declaration);
            }
        }
    }

    fn finish(mut self) -> Edits {
        for statement in self
            .outline
            .globals
            .chunk_by(|a, b| a.statement == b.statement)
        {
            if statement
                .iter()
                .any(|global| self.declarations.contains_key(&global.at))
            {
                let declaration = |global: &Global| {
                    self.declarations
                        .get(&global.at)
                        .cloned()
                        .unwrap_or_else(|| {
                            let Global {
                                ty, name, array, ..
                            } = global;
                            format!("{} {ty} {name}{array};", global.qualifiers.join(" "))
                        })
                };
                let text: String = statement.iter().map(declaration).collect();
                self.edits
                    .replace(self.outline.span(&statement[0].statement), text);
            }
        }
        self.edits
    }
}
