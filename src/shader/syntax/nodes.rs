//! What a syntax tree is made of. Nodes name each other by their places in the tree's lists.

use std::ops::Range;

use super::types::Type;

pub type ExprId = usize;
pub type StatementId = usize;
pub type VariableId = usize;

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// The operator, the name, the member or the number, as written.
    pub word: String,
    /// In the order of the text. Each comes before this expression in the tree's list.
    pub operands: Vec<ExprId>,
    /// In bytes of the stage's text.
    pub span: Range<usize>,
    pub ty: Type,
    /// A scalar's value, where the text alone decides it.
    pub value: Option<f64>,
    pub parent: Option<ExprId>,
    pub access: Access,
    pub timing: Timing,
    /// The type that an initializer, a `return` or an assignment converts the value to.
    pub destination: Option<Type>,
    pub(super) height: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExprKind {
    Literal,
    Variable(VariableId),
    /// A name that the tree knows nothing of.
    Name,
    /// Round brackets.
    Group,
    /// Curly brackets, in an initializer.
    List,
    Unary,
    /// `++` or `--`, before or after.
    Increment,
    Binary,
    Assign,
    Ternary,
    Comma,
    Builtin,
    Constructor,
    /// A call of the shader's own function.
    Call(usize),
    Member,
    Swizzle,
    Index,
    /// `.length()`.
    Length,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    Read,
    Write,
    /// Read, then written.
    Modify,
}

/// When an expression has to be worked out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Timing {
    Runtime,
    /// At compile time, but only because its variable is marked `const`.
    MarkedConst,
    /// At compile time: an array's length, a `case`, a uniform's default, or what those depend on.
    Constant,
}

#[derive(Clone, Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Range<usize>,
    pub parent: Option<StatementId>,
    /// A block's statements, the branches of an `if`, or a loop's start and then its body.
    pub children: Vec<StatementId>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum StatementKind {
    Block,
    Declaration,
    /// Also an empty statement.
    Expression,
    If,
    Loop,
    Switch,
    Label,
    /// `return`, `break`, `continue` or `discard`.
    Jump,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub storage: Storage,
    /// Where the name is declared, unless GLSL or the front end declares it.
    pub at: Option<usize>,
    /// The bytes in which the name means this variable, unless another hides it.
    pub scope: Range<usize>,
    pub initializer: Option<ExprId>,
    /// The `const` of its declaration, which other variables may share.
    pub keyword: Option<Range<usize>>,
    pub(super) value: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    Local,
    Global,
    Parameter(Access),
    Uniform,
    Input,
    Output,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    pub returns: Type,
    pub parameters: Vec<(Type, Access)>,
    /// Where its header starts. A function that the front end declares has no place.
    pub at: Option<usize>,
    /// A prototype has none.
    pub body: Option<StatementId>,
}

/// Everything that has a name.
#[derive(Default)]
pub struct Symbols {
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    /// Each with its members.
    pub structs: Vec<(String, Vec<(String, Type)>)>,
}

impl Symbols {
    /// The variable that `name` means at a byte of the text.
    pub fn variable(&self, name: &str, at: usize) -> Option<VariableId> {
        self.variables
            .iter()
            .rposition(|v| v.name == name && v.scope.contains(&at))
    }
}

impl Expr {
    /// How tightly it binds: a comma least, a name or a call most.
    pub fn precedence(&self) -> u8 {
        match self.kind {
            ExprKind::Comma => 0,
            ExprKind::Assign => 1,
            ExprKind::Ternary => 2,
            ExprKind::Binary => binary_precedence(&self.word).unwrap_or(3),
            ExprKind::Unary | ExprKind::Increment => UNARY,
            _ => UNARY + 1,
        }
    }

    /// Whether it names a part of its first operand.
    pub fn is_part(&self) -> bool {
        matches!(
            self.kind,
            ExprKind::Member | ExprKind::Swizzle | ExprKind::Index
        )
    }
}

/// The precedence of a sign.
const UNARY: u8 = 14;

pub(super) fn binary_precedence(operator: &str) -> Option<u8> {
    const LEVELS: [&str; 11] = [
        "||",
        "^^",
        "&&",
        "|",
        "^",
        "&",
        "== !=",
        "< > <= >=",
        "<< >>",
        "+ -",
        "* / %",
    ];
    let level = LEVELS
        .iter()
        .position(|level| level.split(' ').any(|known| known == operator))?;
    Some(level as u8 + 3)
}
