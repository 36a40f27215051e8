//! The uniforms of a view that has no objects.

use super::manifest::numbers;
use super::scene::Scene;

/// The numbers of a value, a colour or a direction, as the manifest writes them.
pub fn setting(scene: &Scene, name: &str) -> Vec<f64> {
    let declared = &scene.exercise.uniforms[name];
    let mut kinds = ["value", "color", "direction"].into_iter();
    let own = kinds.find_map(|kind| declared.get(kind));
    numbers(scene.view.set.get(name).or(own).unwrap_or(declared))
}
