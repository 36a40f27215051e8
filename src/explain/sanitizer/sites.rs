//! Wraps each place where undefined behaviour can be born in a test of its operands.
//!
//! An invocation reports the lowest-numbered site that it trips above a floor, which the draw sets.

use super::unwritten::Shadows;

use crate::shader::syntax::{Expr, ExprId, ExprKind, INPUT_VERTICES, Storage, Timing, Tree, Type};
use crate::shader::{CONTROL_SAMPLER, CheckedStage, Edits, Report, Stage};

/// A report's first number is this plus the site's number. No background is so bright.
const FIRST_CODE: usize = 1000;
const NO_SITE: usize = 1 << 20;

pub struct Sanitized {
    /// Its control texel starts with the number of the first site to report.
    pub reporting: Instrumented,
    /// For a fragment stage: it discards each fragment that trips no site. It keeps no operands, so
    /// a GPU's driver compiles it in a fraction of the time.
    pub screening: Instrumented,
    pub sites: Vec<Site>,
}

pub struct Instrumented {
    pub checked: crate::shader::StageText,
    pub report: Report,
}

pub struct Site {
    /// In bytes of the original stage's text.
    pub at: usize,
    /// `$a`, `$b` and `$c` stand for the operands.
    pub message: String,
    pub help: &'static str,
}

/// The site and the operands that a pixel or a tapped value reports, if any.
pub(super) fn fault(value: &[f32; 4]) -> Option<(usize, [f32; 3])> {
    let &[code, a, b, c] = value;
    let is_site = (FIRST_CODE as f32..NO_SITE as f32).contains(&code);
    is_site.then(|| (code as usize - FIRST_CODE, [a, b, c]))
}

/// `next` is the stage that reads this one's outputs.
pub fn sanitized(tree: &Tree, next: Option<&CheckedStage>) -> Sanitized {
    let shadows = Shadows::of(tree, next);
    let mut sites = Sites {
        tree,
        list: Vec::new(),
        helpers: String::new(),
    };
    let mut edits = Edits::default();
    let before = sites.inputs();
    shadows.reset_at_declarations(&mut edits);
    tree.rewrite(&mut edits, &mut |id| sites.text(id, &shadows));
    let after = shadows.check_outputs(&mut sites);
    let text = edits.apply(&tree.checked.text);
    let instrumented = |record: &str, last: &str, value: String| {
        let (shadows, helpers) = (shadows.declarations(), &sites.helpers);
        let declarations = format!("int sg_emitted = 0; {record} {shadows} {helpers}");
        Instrumented {
            checked: tree.checked.edited(text.clone(), &declarations),
            report: Report {
                before: before.clone(),
                after: format!("{after} {last}"),
                value: Some(value),
                ..Report::default()
            },
        }
    };
    let first_fault = format!(
        "int sg_floor = int(texelFetch({CONTROL_SAMPLER}, ivec2(0), 0).x); \
         int sg_found = {NO_SITE}; vec3 sg_operands = vec3(0.0); \
         void sg_fault(bool bad, int site, vec3 operands) {{ \
           bool first = bad && site >= sg_floor && site < sg_found; \
           sg_operands = first ? operands : sg_operands; sg_found = first ? site : sg_found; }}"
    );
    let any_fault = "bool sg_tripped = false; \
         void sg_fault(bool bad, int site, vec3 operands) { sg_tripped = sg_tripped || bad; }";
    let found = format!("vec4(float({FIRST_CODE} + sg_found), sg_operands)");
    Sanitized {
        reporting: instrumented(&first_fault, "", found),
        screening: instrumented(any_fault, "if (!sg_tripped) discard;", "vec4(0.0)".into()),
        sites: sites.list,
    }
}

pub(super) struct Sites<'s, 'a> {
    pub tree: &'s Tree<'a>,
    list: Vec<Site>,
    pub helpers: String,
}

impl Sites<'_, '_> {
    pub fn add(&mut self, at: usize, message: String, help: &'static str) -> usize {
        self.list.push(Site { at, message, help });
        self.list.len() - 1
    }

    /// A new site without operands, as an expression that trips it if `test` holds.
    pub fn check(&mut self, at: usize, test: &str, message: String, help: &'static str) -> String {
        format!(
            "sg_fault({test}, {}, vec3(0.0))",
            self.add(at, message, help)
        )
    }

    fn text(&mut self, id: ExprId, shadows: &Shadows) -> String {
        let (tree, expr) = (self.tree, &self.tree.exprs[id]);
        if expr.timing != Timing::Runtime {
            return tree.text(&expr.span).replace('\n', " ");
        }
        let mut operands: Vec<_> = expr
            .operands
            .iter()
            .map(|&operand| self.text(operand, shadows))
            .collect();
        let tested = match (expr.form, &*expr.word) {
            (ExprKind::Builtin, "EmitVertex") => return self.emit(expr, shadows),
            (ExprKind::Builtin, "texelFetch") => self.fetch(expr),
            (ExprKind::Builtin | ExprKind::Binary, _) => self.operation(expr, &expr.operands),
            _ => None,
        };
        let last_tested = match expr.form {
            ExprKind::Assign => self.operation(expr, &expr.operands[1..]),
            ExprKind::Index => self.index(expr),
            _ => None,
        };
        if let (Some(helper), Some(last)) = (last_tested, operands.last_mut()) {
            *last = format!("{helper}(({last}))");
        }
        let text = match tested {
            Some(helper) => format!("{helper}({})", operands.join(", ")),
            None => {
                let mut operands = operands.into_iter();
                tree.splice(id, &mut |_| operands.next().unwrap_or_default())
            }
        };
        shadows.follow(id, text, self)
    }

    fn emit(&mut self, expr: &Expr, shadows: &Shadows) -> String {
        let mut body = shadows.check_vertex(expr.span.start, self);
        if let Some((most, _)) = self.tree.layout_number("max_vertices") {
            let message =
                format!("more vertices are emitted than the {most} that max_vertices allows");
            let help =
                "max_vertices counts all the vertices of one invocation, over all its strips";
            body += &(self.check(
                expr.span.start,
                &format!("++sg_emitted > {most}"),
                message,
                help,
            ) + ";");
        }
        let name = format!("sg_emit{}", expr.span.start);
        self.helpers += &format!("void {name}() {{ {body} }} ");
        name + "()"
    }

    /// Statements that test the inputs which the stage reads.
    fn inputs(&mut self) -> String {
        let tree = self.tree;

        let mut tests = String::new();
        for input in &tree.symbols.variables {
            // One that only dead code reads need not be written, and then holds anything.
            let is_read = || {
                (tree.checked.interface.inputs.iter())
                    .any(|used| used.name == input.name && used.is_used)
            };
            let is_varying = input.storage == Storage::Input && tree.checked.stage != Stage::Vertex;
            let Some(at) = input
                .at
                .filter(|at| is_varying && tree.is_own(*at) && is_read())
            else {
                continue;
            };
            let values = match (
                tree.checked.stage,
                Type {
                    array: None,
                    ..input.ty
                }
                .is_float(),
            ) {
                (Stage::Geometry, true) => (0..INPUT_VERTICES)
                    .map(|vertex| format!("{}[{vertex}]", input.name))
                    .collect(),
                (_, true) if input.ty.is_float() => vec![input.name.clone()],
                _ => continue,
            };
            let any = if input.ty.rows > 1 { "any" } else { "" };
            let test: Vec<_> = values
                .iter()
                .map(|value| format!("{any}(isnan({value}))"))
                .collect();
            let message = format!("the input `{}` arrives as NaN", input.name);
            tests += &(self.check(
                at,
                &test.join(" || "),
                message,
                "the cause is in the stage that writes it",
            ) + ";");
        }
        tests
    }
}
