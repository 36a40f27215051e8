//! Walks a glTF file's node tree to find which meshes are drawn, and where.

use anyhow::{Context, Result, bail, ensure};
use glam::{DMat4, DQuat, DVec3, Mat4, Vec3, Vec4};
use gltf::json::{Index, Mesh, Node, Root, Skin};

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::get;

/// One drawing of a mesh.
pub(super) struct Instance {
    pub mesh: Index<Mesh>,
    pub world_from_mesh: DMat4,
}

/// The instances of the file's scene, depth first. A file without nodes is a list of meshes.
pub(super) fn instances(
    root: &Root,
    translations: &[Option<DVec3>],
    buffers: &Buffers,
    warnings: &mut Vec<String>,
) -> Result<Vec<Instance>> {
    if root.nodes.is_empty() {
        let instance = |mesh| Instance {
            mesh: Index::new(mesh),
            world_from_mesh: DMat4::IDENTITY,
        };
        return Ok((0..root.meshes.len() as u32).map(instance).collect());
    }
    let parents = parents(root)?;
    let tops = (0..parents.len()).filter(|&node| parents[node].is_none());
    let tops: Vec<_> = tops.map(|node| Index::new(node as u32)).collect();
    let everything = descend(root, &tops)?;
    if everything.len() < root.nodes.len() {
        bail!("its nodes form a cycle");
    }
    let mut world_from_node = vec![DMat4::IDENTITY; parents.len()];
    for &node in &everything {
        let above = parents[node].map_or(DMat4::IDENTITY, |parent| world_from_node[parent]);
        let mut own = parent_from_node(&root.nodes[node]);
        if let Some(Some(exact)) = translations.get(node) {
            own.w_axis = exact.extend(1.0);
        }
        world_from_node[node] = above * own;
    }

    let mut instances = Vec::new();
    for index in descend(root, scene(root, warnings)?.unwrap_or(&tops))? {
        let node = &root.nodes[index];
        let Some(mesh) = node.mesh else { continue };
        let world_from_mesh = match node.skin {
            Some(skin) => bind_pose(buffers, skin, &world_from_node)?,
            None => world_from_node[index],
        };
        instances.push(Instance {
            mesh,
            world_from_mesh,
        });
    }
    let is_instancing = |name: &String| name == "EXT_mesh_gpu_instancing";
    if root.extensions_used.iter().any(is_instancing) {
        warnings.push("copies made by EXT_mesh_gpu_instancing are left out".to_owned());
    }
    Ok(instances)
}

/// The top nodes of the default scene, or else of the first scene that has any.
fn scene<'a>(root: &'a Root, warnings: &mut Vec<String>) -> Result<Option<&'a [Index<Node>]>> {
    let default = root.scene.map(|index| get(root, index, "scene"));
    let is_filled = |scene: &&gltf::json::Scene| !scene.nodes.is_empty();
    let filled = root.scenes.iter().filter(is_filled).count();
    if filled > 1 {
        warnings.push(format!("only one of its {filled} scenes is drawn"));
    }
    let mut scenes = default.transpose()?.into_iter().chain(&root.scenes);
    Ok(scenes.find(is_filled).map(|scene| scene.nodes.as_slice()))
}

/// The standard allows one parent. With two, each level of the tree could double the model.
fn parents(root: &Root) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; root.nodes.len()];
    for (parent, node) in root.nodes.iter().enumerate() {
        for &child in node.children.iter().flatten() {
            get(root, child, "node")?;
            ensure!(
                parents[child.value()].replace(parent).is_none(),
                "node {child} is a child twice, so its nodes form a cycle or are not a tree"
            );
        }
    }
    Ok(parents)
}

/// `tops` and all below them, each once, parents first. No recursion: chains can be long.
fn descend(root: &Root, tops: &[Index<Node>]) -> Result<Vec<usize>> {
    let mut order = Vec::new();
    let mut seen = vec![false; root.nodes.len()];
    let mut pending: Vec<_> = tops.iter().rev().collect();
    while let Some(&index) = pending.pop() {
        let node = get(root, index, "node")?;
        if !std::mem::replace(&mut seen[index.value()], true) {
            order.push(index.value());
            pending.extend(node.children.iter().flatten().rev());
        }
    }
    Ok(order)
}

fn parent_from_node(node: &Node) -> DMat4 {
    if let Some(columns) = &node.matrix {
        return Mat4::from_cols_array(columns).as_dmat4();
    }
    let rotation = node.rotation.map_or(Vec4::W, |rotation| rotation.0.into());
    let rotation = rotation.as_dvec4().try_normalize();
    DMat4::from_scale_rotation_translation(
        node.scale.map_or(Vec3::ONE, Vec3::from).as_dvec3(),
        rotation.map_or(DQuat::IDENTITY, DQuat::from_vec4),
        node.translation.map_or(Vec3::ZERO, Vec3::from).as_dvec3(),
    )
}

/// A skinned mesh follows its joints and not its node. Carried whole by the first joint, it keeps
/// its bind pose and still gets the skeleton's units and up axis.
fn bind_pose(buffers: &Buffers, skin: Index<Skin>, world_from_node: &[DMat4]) -> Result<DMat4> {
    let skin = get(buffers.root, skin, "skin")?;
    let joint = skin.joints.first();
    let world_from_joint = *joint
        .and_then(|joint| world_from_node.get(joint.value()))
        .context("a skin has no joint")?;
    let Some(matrices) = skin.inverse_bind_matrices else {
        return Ok(world_from_joint);
    };
    let matrices = Accessor::new(buffers, matrices)?;
    ensure!(
        matrices.count > 0 && matrices.width == 16,
        "a skin has no inverse bind matrix"
    );
    Ok(world_from_joint * DMat4::from_cols_array(&matrices.get(0)))
}
