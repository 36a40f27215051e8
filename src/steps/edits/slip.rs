//! The kinds of slip that an edit undoes, and how a student is told of each without the fix.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slip {
    Constant,
    Sign,
    Operator,
    Condition,
    Assignment,
    Component,
    Order,
    Variable,
    Function,
    Length,
    Range,
    Matrix,
    Brackets,
    LoopBounds,
    Missing,
    Extra,
    Flow,
    Emission,
}

impl Slip {
    /// Completes "the slip looks like ...".
    pub fn description(self) -> &'static str {
        match self {
            Slip::Constant => "a number with the wrong value",
            Slip::Sign => "a wrong sign",
            Slip::Operator => "a wrong operator",
            Slip::Condition => "a condition that tests the wrong thing",
            Slip::Assignment => "the wrong kind of assignment",
            Slip::Component => "the wrong component or element",
            Slip::Order => "operands or arguments in the wrong order",
            Slip::Variable => "one value used in place of another",
            Slip::Function => "one function used in place of another",
            Slip::Length => "a vector of the wrong length",
            Slip::Range => "a value that leaves the range it should keep to",
            Slip::Matrix => "a matrix in the wrong form",
            Slip::Brackets => "operations grouped the wrong way",
            Slip::LoopBounds => "a loop that starts, steps or stops in the wrong place",
            Slip::Missing => "a factor, a term or a step left out",
            Slip::Extra => "a factor, a term or a step too many",
            Slip::Flow => "control going the wrong way, at this line or just after it",
            Slip::Emission => {
                "a fault in how vertices leave the stage, at this line or just after it"
            }
        }
    }
}
