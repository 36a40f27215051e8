//! Writes the functions that test an operation's operands and then carry it out.

use super::rules::RULES;
use super::sites::Sites;
use crate::shader::syntax::{Expr, ExprId, ExprKind};

impl Sites<'_, '_> {
    /// Defines a function that tests `operands` and then does what `expr` does with them.
    pub(super) fn operation(&mut self, expr: &Expr, operands: &[ExprId]) -> Option<String> {
        let named = |names: &str| names.split(' ').any(|name| name == expr.word);
        let rule = RULES
            .iter()
            .find(|rule| named(rule.names) && rule.operands == operands.len())?;
        let given: Vec<_> = operands.iter().map(|&id| &self.tree.exprs[id]).collect();
        let is_safe_divisor = rule.message.contains("division")
            && given.last()?.value.is_some_and(|value| value != 0.0);
        let size = given
            .iter()
            .map(|operand| operand.ty.size())
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .max()?;
        if is_safe_divisor || !expr.ty.is_known() {
            return None;
        }
        let site = self.add(
            expr.span.start,
            rule.message.replace("$f", &expr.word),
            rule.help,
        );
        let names = &["sg_a", "sg_b", "sg_c"][..given.len()];
        let mut body = String::new();
        let tests = if rule.test.contains("$all") { 1 } else { size };
        for component in 0..tests {
            let pick = |place: usize| match given.get(place).map(|operand| operand.ty.rows) {
                None => "0.0".to_owned(),
                Some(1) => format!("float({})", names[place]),
                Some(_) => format!("float({}[{component}])", names[place]),
            };
            let [a, b, c] = [0, 1, 2].map(pick);
            let test = rule
                .test
                .replace("$all", "sg_a")
                .replace("$a", &a)
                .replace("$b", &b)
                .replace("$c", &c);
            body += &format!("sg_fault({test}, {site}, vec3({a}, {b}, {c})); ");
        }
        let (returns, result) = match expr.form {
            ExprKind::Binary => (expr.ty, format!("sg_a {} sg_b", expr.word)),
            ExprKind::Assign => (given[0].ty, "sg_a".to_owned()),
            _ => (expr.ty, format!("{}({})", expr.word, names.join(", "))),
        };
        let declare =
            |(operand, name): (&&Expr, &&str)| Some(format!("{} {name}", operand.ty.name()?));
        let parameters = given
            .iter()
            .zip(names)
            .map(declare)
            .collect::<Option<Vec<_>>>()?
            .join(", ");
        Some(self.define(
            site,
            &returns.name()?,
            &parameters,
            &format!("{body} return {result};"),
        ))
    }

    pub(super) fn index(&mut self, expr: &Expr) -> Option<String> {
        let [indexed, index] = [0, 1].map(|place| &self.tree.exprs[expr.operands[place]]);
        // The compiler checks constant indices.
        let length = self.tree.places(expr).filter(|_| index.value.is_none())?;
        let message = format!(
            "the index $a is out of range: `{}` has places 0 to {}",
            self.tree.text(&indexed.span),
            length - 1
        );
        let site = self.add(
            expr.span.start,
            message,
            "check where the index starts and stops",
        );
        let body = format!(
            "int i = int(sg_a); sg_fault(i < 0 || i >= {length}, {site}, vec3(i)); return clamp(i, 0, {length} - 1);"
        );
        Some(self.define(site, "int", &format!("{} sg_a", index.ty.name()?), &body))
    }

    pub(super) fn fetch(&mut self, expr: &Expr) -> Option<String> {
        expr.ty.is_known().then(|| {
            let message = "the texel ($a, $b) is out of range for texelFetch".to_owned();
            let site = self.add(expr.span.start, message, "unlike texture, texelFetch has no rule for the outside");
            let body = format!(
                "sg_fault(clamp(p, ivec2(0), textureSize(s, level) - 1) != p, {site}, vec3(p, 0.0)); \
                 return texelFetch(s, p, level);"
            );
            self.define(site, "vec4", "sampler2D s, ivec2 p, int level", &body)
        })
    }

    fn define(&mut self, site: usize, returns: &str, parameters: &str, body: &str) -> String {
        self.helpers += &format!("{returns} sg_site{site}({parameters}) {{ {body} }} ");
        format!("sg_site{site}")
    }
}
