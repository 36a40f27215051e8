//! What the graded views feed to the student's pass, in memory: meshes, values and textures.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;

use super::texture::Texture;
use crate::course::{Exercise, Files, Setup, TextureFormat};
use crate::render::{
    DrawPlan, ImageDescriptor, MeshDescriptor, Renderer, TextureSource, Value, load_mesh, plan,
    texels,
};
use crate::scene::{Image, Model, Part};
use crate::shader::Submission;

/// The meshes and images of one exercise, each loaded when it is first needed.
#[derive(Default)]
pub struct Resources {
    models: RefCell<HashMap<MeshDescriptor, Rc<Model>>>,
    images: RefCell<HashMap<ImageDescriptor, Rc<Texture>>>,
}

pub struct Scene {
    pub size: [u32; 2],
    pub depth_test: bool,
    /// Those of all views in turn.
    pub items: Vec<Item>,
    files: Files,
    resources: Rc<Resources>,
}

/// One part of one object in one view.
pub struct Item {
    pub view: usize,
    pub draw: Rc<DrawPlan>,
    model: Rc<Model>,
    part: usize,
    material: Option<Rc<Texture>>,
    /// Those of the earlier passes of its view.
    targets: Rc<Vec<Vec<Rc<Texture>>>>,
}

impl Item {
    pub fn part(&self) -> &Part {
        &self.model.parts[self.part]
    }
}

impl Scene {
    /// The driver draws the passes before the student's.
    pub fn new(
        renderer: &mut Renderer,
        exercise: &Exercise,
        work: &Submission,
        setups: &[Setup],
        resources: Rc<Resources>,
    ) -> Result<Scene> {
        let (size, pass) = ([exercise.size; 2], exercise.student_pass_index());
        let mut scene = Scene {
            size,
            depth_test: false,
            items: Vec::new(),
            files: exercise.files.clone(),
            resources,
        };
        let mut materials = HashMap::new();
        for (view, (setup, earlier)) in setups
            .iter()
            .zip(renderer.earlier_targets(exercise, work, setups)?)
            .enumerate()
        {
            let target = |pixels: crate::gl::Pixels| {
                Rc::new(Texture {
                    size,
                    texels: pixels.values,
                    is_target: true,
                })
            };
            let targets = Rc::new(
                earlier
                    .into_iter()
                    .map(|pass| pass.into_iter().map(target).collect())
                    .collect(),
            );
            let planned = plan(exercise, setup, size).passes.swap_remove(pass);
            scene.depth_test = planned.depth_test;
            for draw in planned.draws.into_iter().map(Rc::new) {
                let model = scene.model(&draw.mesh)?;
                for (part, each) in model.parts.iter().enumerate() {
                    let material = each.texture.as_ref().map(|image| {
                        let load = || texture_of(image, draw.mesh.v_from_top, draw.mesh.format);
                        materials
                            .entry(std::sync::Arc::as_ptr(image))
                            .or_insert_with(load)
                            .clone()
                    });
                    scene.items.push(Item {
                        view,
                        draw: draw.clone(),
                        model: model.clone(),
                        part,
                        material,
                        targets: Rc::clone(&targets),
                    });
                }
            }
        }
        Ok(scene)
    }

    /// None if the exercise has no such texture.
    pub(super) fn texture(&self, item: &Item, name: &str) -> Result<Option<Rc<Texture>>> {
        let Some(Value::Texture(source)) = item.draw.values.get(name) else {
            return Ok(None);
        };
        Ok(Some(match source {
            &TextureSource::Target { pass, index } => item.targets[pass][index].clone(),
            TextureSource::Material => item
                .material
                .clone()
                .unwrap_or_else(|| Rc::new(Texture::plain([1.0; 4]))),
            TextureSource::Image(image) => {
                let mut images = self.resources.images.borrow_mut();
                if !images.contains_key(image) {
                    images.insert(
                        image.clone(),
                        texture_of(
                            &self.files.image(&image.path)?,
                            image.v_from_top,
                            image.format,
                        ),
                    );
                }
                images[image].clone()
            }
        }))
    }

    fn model(&self, mesh: &MeshDescriptor) -> Result<Rc<Model>> {
        let mut models = self.resources.models.borrow_mut();
        if !models.contains_key(mesh) {
            models.insert(mesh.clone(), Rc::new(load_mesh(&self.files, mesh)?));
        }
        Ok(models[mesh].clone())
    }
}

fn texture_of(image: &Image, v_from_top: bool, format: TextureFormat) -> Rc<Texture> {
    let floats = texels(image, v_from_top, format).into_rgba32f();
    Rc::new(Texture {
        size: floats.dimensions().into(),
        texels: floats.as_chunks().0.to_vec(),
        is_target: false,
    })
}
