//! Reduces glslang's debug information to lines, and the places where locals are declared.
//!
//! Plain SPIR-V lists all of a function's variables at its top, and has no line for a declaration.

use std::collections::HashMap;

use rspirv::spirv::Op;

use super::Id;
use super::binary::{HEADER_WORDS, instructions};

/// The instructions of NonSemantic.Shader.DebugInfo.100 that are of use.
const GLOBAL_VARIABLE: u32 = 18;
const DECLARE: u32 = 28;
const LINE: u32 = 103;

/// Gives the module with `OpLine`, and with `OpLifetimeStart` where a local is declared, and also
/// the line of each variable.
pub(super) fn simplify(words: &[u32]) -> (Vec<u32>, HashMap<Id, u32>) {
    let mut kept = words[..HEADER_WORDS].to_vec();
    let (mut constants, mut declared_at) = (HashMap::new(), HashMap::new());
    let (mut debug_set, mut line) = (0, 0);
    let head = |op: Op, length: u32| length << 16 | op as u32;
    for each in instructions(words) {
        let number = |place: usize| constants.get(&each[place]).copied().unwrap_or(0);
        match Op::from_u32(each[0] & 0xffff) {
            Some(Op::ExtInstImport) if each[2].to_le_bytes() == *b"NonS" && debug_set == 0 => {
                debug_set = each[1]
            }
            Some(Op::ExtInst | Op::ExtInstWithForwardRefsKHR) if each[3] == debug_set => {
                match each[4] {
                    GLOBAL_VARIABLE => _ = declared_at.insert(each[12], number(8)),
                    DECLARE => {
                        declared_at.insert(each[6], line);
                        kept.extend([head(Op::LifetimeStart, 3), each[6], 0]);
                    }
                    LINE => {
                        line = number(6);
                        kept.extend([head(Op::Line, 4), 0, line, 0]);
                    }
                    _ => {}
                }
            }
            Some(
                Op::String
                | Op::Source
                | Op::SourceContinued
                | Op::SourceExtension
                | Op::ModuleProcessed
                | Op::Line,
            ) => {}
            Some(Op::Constant) => {
                constants.insert(each[2], each[3]);
                kept.extend(each);
            }
            _ => kept.extend(each),
        }
    }
    (kept, declared_at)
}
