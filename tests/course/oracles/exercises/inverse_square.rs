//! An ambient term, plus `I / r² (kd <n,l> + ks <n,h>^p)`.

use glam::DVec3;

use crate::oracles::compare::Oracle;
use crate::oracles::materials::lit;
use crate::oracles::raycast::{Caster, Hit};
use crate::oracles::scene::Space::World;

pub const ORACLE: Oracle = |scene| Caster::new(scene).painter(shade);

fn shade(hit: &Hit) -> DVec3 {
    lit(hit, hit.normal(World))
}
