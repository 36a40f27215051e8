//! What an exercise puts at each binding number, for Vulkan GLSL and SPIR-V.

use serde::Deserialize;

#[derive(Clone, Debug)]
pub struct Binding {
    /// One sampler, or the members of a block in order.
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Member {
    pub ty: String,
    /// An entry of the exercise's uniforms.
    pub name: String,
}

impl Binding {
    pub fn is_block(&self) -> bool {
        self.members.iter().any(|member| member.layout().is_some())
    }

    /// The member that std140 puts at a byte of the block, and which of its numbers is there.
    pub fn at(&self, byte: u32) -> Option<(&Member, u32)> {
        let mut offset = 0_u32;
        for (member, (alignment, size)) in
            self.members.iter().filter_map(|m| Some((m, m.layout()?)))
        {
            offset = offset.next_multiple_of(alignment);
            if (offset..offset + size).contains(&byte) {
                return Some((member, (byte - offset) / 4));
            }
            offset += size;
        }
        None
    }
}

impl Member {
    /// The std140 alignment and size in bytes. A sampler has none.
    fn layout(&self) -> Option<(u32, u32)> {
        match self.ty.as_str() {
            "float" | "int" => Some((4, 4)),
            "vec2" => Some((8, 8)),
            "vec3" => Some((16, 12)),
            "vec4" => Some((16, 16)),
            "mat4" => Some((16, 64)),
            _ => None,
        }
    }
}

impl TryFrom<String> for Member {
    type Error = String;

    fn try_from(text: String) -> Result<Member, String> {
        let (ty, name) = text.split_once(' ').unwrap_or_default();
        let member = Member {
            ty: ty.to_owned(),
            name: name.trim().to_owned(),
        };
        if member.layout().is_none()
            && !["sampler2D", "sampler2DShadow", "samplerCube"].contains(&ty)
        {
            return Err(format!(
                "`{text}` is not float, int, vec2, vec3, vec4, mat4, sampler2D, sampler2DShadow or samplerCube and a name"
            ));
        }
        Ok(member)
    }
}
