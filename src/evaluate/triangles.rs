//! Assembles what a geometry stage emits into triangles.

use super::Machine;

/// For each corner, its place among the machine's emitted vertices.
pub type Triangle = [usize; 3];

impl Machine {
    /// Those of one lane's strips, from the first `max_vertices` of each invocation.
    pub fn triangles(&self, lane: usize, max_vertices: u32) -> Vec<Triangle> {
        let (mut triangles, mut strip, mut left) = (Vec::new(), Vec::new(), max_vertices);
        for (at, (mask, values)) in self.emitted.iter().enumerate() {
            if *mask == 0 {
                (strip, left) = (Vec::new(), max_vertices);
            } else if mask >> lane & 1 == 0 {
                continue;
            } else if values.is_empty() {
                strip.clear();
            } else if left > 0 {
                left -= 1;
                strip.push(at);
                if let [.., a, b, c] = strip[..] {
                    triangles.push(if strip.len() % 2 == 1 {
                        [a, b, c]
                    } else {
                        [b, a, c]
                    });
                }
            }
        }
        triangles
    }
}
