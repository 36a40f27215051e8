//! What the graded views feed to one pass, in memory: meshes, values and textures.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;

use crate::course::{Draw, Exercise, Files, Setup};
use crate::render::{
    DrawPlan, ImageDescriptor, MeshDescriptor, Renderer, TargetsRead, TextureSource, Value,
    load_mesh, load_texture, material_texture, plan,
};
use crate::scene::{Image, Model, Part, TextureData};
use crate::shader::Submission;

/// The meshes and images of one exercise, each loaded when it is first needed.
#[derive(Default)]
pub struct Resources {
    models: RefCell<HashMap<MeshDescriptor, Rc<Model>>>,
    images: RefCell<HashMap<ImageDescriptor, Rc<TextureData>>>,
    /// By the images of those models.
    materials: RefCell<HashMap<*const Image, Rc<TextureData>>>,
}

pub struct Scene {
    /// The number of the pass.
    pub pass: usize,
    /// That of the frame, and that of the pass's own targets.
    pub size: [u32; 2],
    pub own_size: [u32; 2],
    pub depth_test: bool,
    /// How many passes run the same files. They share out the frame, in turn by pairs of rows.
    pub uses: u32,
    /// Those of all views in turn.
    pub items: Vec<Item>,
    files: Files,
    resources: Rc<Resources>,
}

/// One part of one instance of an object, in one view.
pub struct Item {
    pub view: usize,
    /// Which of the scene's uses.
    pub used: u32,
    pub instance: u32,
    pub draw: Rc<DrawPlan>,
    model: Rc<Model>,
    part: usize,
    material: Option<Rc<TextureData>>,
    pub(super) targets: Rc<TargetsRead>,
}

impl Item {
    pub fn part(&self) -> &Part {
        &self.model.parts[self.part]
    }
}

impl Scene {
    /// `passes` run the same files. The driver draws what they read, with the shaders of `work`.
    pub fn new(
        renderer: &mut Renderer,
        exercise: &Exercise,
        work: &Submission,
        passes: &[usize],
        setups: &[Setup],
        size: [u32; 2],
        resources: Rc<Resources>,
    ) -> Result<Scene> {
        let mut scene = Scene {
            pass: passes[0],
            size,
            own_size: exercise.passes[passes[0]].size(size),
            depth_test: exercise.passes[passes[0]].draw == Draw::Objects,
            uses: passes.len() as u32,
            items: Vec::new(),
            files: exercise.files.clone(),
            resources,
        };
        let read = renderer.targets_read(exercise, work, passes, setups, size)?;
        for (view, (setup, read)) in setups.iter().zip(read).enumerate() {
            let mut planned = plan(exercise, setup, size).passes;
            for ((used, pass), targets) in (0..).zip(passes).zip(read.into_iter().map(Rc::new)) {
                for draw in std::mem::take(&mut planned[*pass].draws)
                    .into_iter()
                    .map(Rc::new)
                {
                    let model = scene.model(&draw.mesh)?;
                    for (part, each) in model.parts.iter().enumerate() {
                        let material = scene.material(each, &draw.mesh);
                        scene.items.extend((0..draw.instances).map(|instance| Item {
                            view,
                            used,
                            instance,
                            draw: draw.clone(),
                            model: model.clone(),
                            part,
                            material: material.clone(),
                            targets: targets.clone(),
                        }));
                    }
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
            TextureSource::Target(wanted) => {
                let mut read = item.targets.textures.iter();
                return Ok(read
                    .find(|(each, _)| each == wanted)
                    .map(|(_, texture)| texture.clone()));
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

    fn material(&self, part: &Part, mesh: &MeshDescriptor) -> Option<Rc<TextureData>> {
        let (image, mut materials) = (
            part.texture.as_ref()?,
            self.resources.materials.borrow_mut(),
        );
        let load = || Rc::new(material_texture(image, part.sampler, mesh));
        Some(
            materials
                .entry(Arc::as_ptr(image))
                .or_insert_with(load)
                .clone(),
        )
    }

    fn model(&self, mesh: &MeshDescriptor) -> Result<Rc<Model>> {
        let mut models = self.resources.models.borrow_mut();
        if !models.contains_key(mesh) {
            models.insert(mesh.clone(), Rc::new(load_mesh(&self.files, mesh)?));
        }
        Ok(models[mesh].clone())
    }
}
