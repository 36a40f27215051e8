//! Makes every loop pay for each pass from one budget. Once that is spent, every loop ends.

use rspirv::dr::{Block, Function, Instruction, Operand};
use rspirv::spirv::{Op, StorageClass};

use crate::shader::spirv::{Id, Module, id_at, instruction, literal_at};
use crate::shader::{CheckedStage, lexer};
use crate::verdict::limits::LOOP_BUDGET;
use crate::verdict::{Finding, Kind};

/// The globals that count the passes so far, and hold the number of the loop to blame.
pub(super) const USED: &str = "sg_used";
pub(super) const BLAMED: &str = "sg_blamed";

/// Gives the finding for each loop, by its number.
pub(super) fn add(module: &mut Module, stage: &CheckedStage) -> Vec<Finding> {
    let mut loops = Vec::new();
    if !module.has_loops() {
        return loops;
    }
    let mut functions = std::mem::take(&mut module.raw.functions);
    let mut meter = Meter::new(module);
    for function in &mut functions {
        let headers: Vec<_> = function
            .blocks
            .iter()
            .filter(|b| loop_merge(b).is_some())
            .filter_map(Block::label_id)
            .collect();
        for header in headers {
            let place = meter.add_to(function, header, loops.len() as u32);
            loops.push(finding(stage, place));
        }
    }
    module.raw.functions = functions;
    loops
}

/// Where the compiler puts a loop.
struct Place {
    line: u32,
    /// For a `do` loop, `line` is that of its `while`, and this is where its body starts.
    body_line: Option<u32>,
}

fn finding(stage: &CheckedStage, Place { line, body_line }: Place) -> Finding {
    let keyword = stage.offset_near(line, |word| matches!(word, "for" | "while"));
    let opening = body_line.and_then(|line| {
        let end: usize = stage
            .text
            .split_inclusive('\n')
            .take(line as usize)
            .map(str::len)
            .sum();
        lexer::tokens(&stage.text[..end.min(keyword)])
            .into_iter()
            .rfind(|token| token.text == "do")
    });
    let message = format!("this loop does not end within the budget of {LOOP_BUDGET} passes");
    stage
        .finding(
            Kind::EndlessLoop,
            opening.map_or(keyword, |token| token.start),
            message,
        )
        .with_help(
            "check that its condition can become false, and that its counter moves toward it",
        )
}

fn loop_merge(block: &Block) -> Option<&Instruction> {
    block
        .instructions
        .iter()
        .find(|each| each.class.opcode == Op::LoopMerge)
}

fn lines(block: &Block) -> impl DoubleEndedIterator<Item = u32> {
    let lines = block
        .instructions
        .iter()
        .filter(|each| each.class.opcode == Op::Line);
    lines.map(|line| literal_at(line, 1))
}

/// Writes the instructions that count.
struct Meter<'m> {
    module: &'m mut Module,
    int: Id,
    bool: Id,
    used: Id,
    blamed: Id,
    /// What the blamed loop has spent.
    worst: Id,
    code: Vec<Instruction>,
}

impl<'m> Meter<'m> {
    fn new(module: &'m mut Module) -> Meter<'m> {
        Meter {
            int: module.int_type(),
            bool: module.define(Op::TypeBool, None, Vec::new()),
            used: counter(module, USED),
            blamed: counter(module, BLAMED),
            worst: counter(module, "sg_worst"),
            code: Vec::new(),
            module,
        }
    }

    fn add_to(&mut self, function: &mut Function, header: Id, number: u32) -> Place {
        let blocks = &mut function.blocks;
        let at = blocks
            .iter()
            .position(|block| block.label_id() == Some(header))
            .unwrap_or(0);
        let merge = loop_merge(&blocks[at]).map_or(0, |merge| id_at(merge, 0));
        let end = |block: &Block| {
            block
                .instructions
                .last()
                .cloned()
                .unwrap_or(instruction(Op::Nop, None, None, &[]))
        };
        let start = counter(self.module, &format!("sg_start{number}"));

        let enters = |block: &Block| {
            end(block).class.opcode == Op::Branch && id_at(&end(block), 0) == header
        };
        if let Some(before) = blocks[..at].iter_mut().find(|block| enters(block)) {
            self.enter(start, number);
            self.put_before_end(before);
        }
        // A `break` has a block of its own, so only the loop's test branches to its end like this.
        let is_test = |block: &Block| {
            end(block).class.opcode == Op::BranchConditional && id_at(&end(block), 2) == merge
        };
        let test = blocks.iter().position(is_test);
        let tests_last = test.is_some_and(|test| id_at(&end(&blocks[test]), 1) == header);
        let place = Place {
            line: lines(&blocks[at]).next_back().unwrap_or(0),
            body_line: blocks[at + 1..]
                .iter()
                .flat_map(lines)
                .next()
                .filter(|_| tests_last),
        };
        if let Some(test) = test.filter(|_| !tests_last) {
            let goes_on = self.pass(id_at(&end(&blocks[test]), 0), start, number);
            self.put_before_end(&mut blocks[test]).operands[0] = Operand::IdRef(goes_on);
        } else {
            let always = self
                .module
                .define(Op::ConstantTrue, Some(self.bool), Vec::new());
            let (goes_on, label) = (self.pass(always, start, number), self.module.new_id());
            let body = id_at(&end(&blocks[at]), 0);
            self.code.push(instruction(
                Op::BranchConditional,
                None,
                None,
                &[goes_on, body, merge],
            ));
            let test = Block {
                label: Some(instruction(Op::Label, None, Some(label), &[])),
                instructions: std::mem::take(&mut self.code),
            };
            self.put_before_end(&mut blocks[at]).operands[0] = Operand::IdRef(label);
            blocks.insert(at + 1, test);
        }
        place
    }

    /// Until the budget is spent, the loop last entered has the blame: llvmpipe may cut one short.
    fn enter(&mut self, start: Id, number: u32) {
        let [used, worst, blamed] = [self.used, self.worst, self.blamed].map(|v| self.load(v));
        let [zero, number] = [0, number].map(|value| self.module.int(value));
        let is_open = self.op(Op::IEqual, self.bool, &[worst, zero]);
        let blamed = self.op(Op::Select, self.int, &[is_open, number, blamed]);
        self.store(start, used);
        self.store(self.blamed, blamed);
    }

    /// Pays for a pass if `wanted`, and gives whether it is made.
    ///
    /// Loops leave from the inside out. An outer one takes the blame only if it spent over twice what
    /// the blamed one did, so a finite loop inside an endless one is innocent, and so is the reverse.
    fn pass(&mut self, wanted: Id, start: Id, number: u32) -> Id {
        let [used, worst, blamed, start] =
            [self.used, self.worst, self.blamed, start].map(|v| self.load(v));
        let [zero, one, budget, number] =
            [0, 1, LOOP_BUDGET, number].map(|value| self.module.int(value));
        let (int, bool) = (self.int, self.bool);
        let cost = self.op(Op::Select, int, &[wanted, one, zero]);
        let used = self.op(Op::IAdd, int, &[used, cost]);
        let within = self.op(Op::SLessThanEqual, bool, &[used, budget]);
        let own = self.op(Op::ISub, int, &[used, start]);
        let spent = self.op(Op::Select, int, &[within, zero, own]);
        let twice = self.op(Op::IAdd, int, &[worst, worst]);
        let is_worse = self.op(Op::SGreaterThan, bool, &[spent, twice]);
        let blamed = self.op(Op::Select, int, &[is_worse, number, blamed]);
        let worst = self.op(Op::Select, int, &[is_worse, spent, worst]);
        self.store(self.used, used);
        self.store(self.blamed, blamed);
        self.store(self.worst, worst);
        self.op(Op::LogicalAnd, bool, &[wanted, within])
    }

    fn op(&mut self, op: Op, ty: Id, operands: &[Id]) -> Id {
        let id = self.module.new_id();
        self.code
            .push(instruction(op, Some(ty), Some(id), operands));
        id
    }

    fn load(&mut self, counter: Id) -> Id {
        self.op(Op::Load, self.int, &[counter])
    }

    fn store(&mut self, counter: Id, value: Id) {
        self.code
            .push(instruction(Op::Store, None, None, &[counter, value]));
    }

    /// Moves the code written so far into a block, and gives the branch that ends the block.
    fn put_before_end<'b>(&mut self, block: &'b mut Block) -> &'b mut Instruction {
        let end = block.instructions.len() - 1;
        let added = self.code.len();
        block.instructions.splice(end..end, self.code.drain(..));
        &mut block.instructions[end + added]
    }
}

fn counter(module: &mut Module, name: &str) -> Id {
    let (int, zero, id) = (module.int_type(), module.int(0), module.new_id());
    let pointer = module.pointer_type(StorageClass::Private, int);
    let operands = vec![
        Operand::StorageClass(StorageClass::Private),
        Operand::IdRef(zero),
    ];
    (module.variables).push(Instruction::new(
        Op::Variable,
        Some(pointer),
        Some(id),
        operands,
    ));
    module.set_name(id, name);
    id
}
