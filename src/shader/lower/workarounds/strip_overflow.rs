//! Keeps a geometry stage that ends its strips too early from corrupting the driver's memory.
//!
//! Mesa's software renderer makes room for as many strips as one strip of `max_vertices` has
//! primitives, and writes past the end when more, shorter ones arrive. By then too few vertices are
//! left for another primitive, so dropping them changes no picture.

use crate::shader::lower::entry::Additions;
use crate::shader::spirv::Geometry;

/// What the driver is told, which has room for one primitive at least.
pub fn declared_vertices(geometry: Geometry) -> u32 {
    geometry.max_vertices.max(geometry.output_vertices)
}

/// Also drops the vertices past `max_vertices`. Without a `geometry`, it drops them all.
pub fn guard_emission(glsl: &str, geometry: Option<Geometry>, added: &mut Additions) -> String {
    added.head += "void sg_emit(int);\nvoid sg_end(int);\n";
    added.tail += &match geometry {
        None => "void sg_emit(int stream) {}\nvoid sg_end(int stream) {}\n".to_owned(),
        Some(geometry) => {
            let vertices = geometry.max_vertices;
            let strips = declared_vertices(geometry) + 1 - geometry.output_vertices;
            // Only the first stream is drawn.
            format!(
                "int sg_vertices = 0, sg_strips = 0, sg_open = 0;
                void sg_emit(int stream) {{
                    if (stream == 0 && sg_vertices < {vertices} && sg_strips < {strips}) {{
                        ++sg_vertices; sg_open = 1; EmitVertex();
                    }}
                }}
                void sg_end(int stream) {{
                    if (stream == 0) {{ sg_strips += sg_open; sg_open = 0; EndPrimitive(); }}
                }}\n"
            )
        }
    };
    (glsl
        .replace("EmitVertex()", "sg_emit(0)")
        .replace("EmitStreamVertex(", "sg_emit("))
    .replace("EndPrimitive()", "sg_end(0)")
    .replace("EndStreamPrimitive(", "sg_end(")
}
