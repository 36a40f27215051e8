//! What the graded views feed to one pass, in memory: meshes, values and textures.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use anyhow::Result;

use crate::course::{Exercise, Files, Setup};
use crate::render::{
    DrawPlan, ImageDescriptor, MeshDescriptor, Renderer, TextureSource, Value, load_mesh,
    load_texture, material_texture, plan,
};
use crate::scene::{Model, Part, TextureData};
use crate::shader::Submission;

/// The meshes and images of one exercise, each loaded when it is first needed.
#[derive(Default)]
pub struct Resources {
    models: RefCell<HashMap<MeshDescriptor, Rc<Model>>>,
    images: RefCell<HashMap<ImageDescriptor, Rc<TextureData>>>,
}

pub struct Scene {
    /// The number of the pass.
    pub pass: usize,
    /// That of the frame, whatever the size of the pass's own targets.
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
    material: Option<Rc<TextureData>>,
    /// Those of the earlier passes of its view.
    targets: Rc<Vec<Vec<Rc<TextureData>>>>,
}

impl Item {
    pub fn part(&self) -> &Part {
        &self.model.parts[self.part]
    }
}

impl Scene {
    /// The driver draws the passes before the one of this number.
    pub fn new(
        renderer: &mut Renderer,
        exercise: &Exercise,
        work: &Submission,
        pass: usize,
        setups: &[Setup],
        size: [u32; 2],
        resources: Rc<Resources>,
    ) -> Result<Scene> {
        let mut scene = Scene {
            pass,
            size,
            depth_test: false,
            items: Vec::new(),
            files: exercise.files.clone(),
            resources,
        };
        let mut materials = HashMap::new();
        for (view, (setup, earlier)) in setups
            .iter()
            .zip(renderer.earlier_targets(exercise, work, pass, setups, size)?)
            .enumerate()
        {
            let targets = Rc::new(
                earlier
                    .into_iter()
                    .map(|pass| pass.into_iter().map(Rc::new).collect())
                    .collect(),
            );
            let planned = plan(exercise, setup, size).passes.swap_remove(pass);
            scene.depth_test = planned.depth_test;
            for draw in planned.draws.into_iter().map(Rc::new) {
                let model = scene.model(&draw.mesh)?;
                for (part, each) in model.parts.iter().enumerate() {
                    let material = each.texture.as_ref().map(|image| {
                        let load = || Rc::new(material_texture(image, &draw.mesh));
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
    pub(super) fn texture(&self, item: &Item, name: &str) -> Result<Option<Rc<TextureData>>> {
        let Some(Value::Texture(source)) = item.draw.values.get(name) else {
            return Ok(None);
        };
        Ok(Some(match source {
            &TextureSource::Target { pass, color } => {
                item.targets[pass][color.unwrap_or(item.targets[pass].len() - 1)].clone()
            }
            TextureSource::Material => item
                .material
                .clone()
                .unwrap_or_else(|| Rc::new(TextureData::plain([255; 4]))),
            TextureSource::Image(image) => {
                let mut images = self.resources.images.borrow_mut();
                if !images.contains_key(image) {
                    images.insert(image.clone(), Rc::new(load_texture(&self.files, image)?));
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
