//! What to write in place of the names and directives of other shader tools.

const NAMES: [(&str, &str); 14] = [
    (
        "RENDERSIZE v2Resolution uResolution u_viewport iViewport",
        "`iResolution.xy`",
    ),
    ("TIME fGlobalTime uTime iPlaybackTime", "`iTime`"),
    ("TIMEDELTA fFrameTime", "`iTimeDelta`"),
    ("FRAMEINDEX", "`iFrame`"),
    ("uMouse", "`iMouse`"),
    (
        "isf_FragNormCoord vv_FragNormCoord SCREEN_UV UV surfacePosition",
        "`gl_FragCoord.xy / iResolution.xy`",
    ),
    ("FRAGCOORD", "`gl_FragCoord`"),
    (
        "IMG_NORM_PIXEL IMG_THIS_PIXEL IMG_PIXEL tex2D",
        "`texture(iChannel0, uv)`",
    ),
    (
        "backbuffer u_backbuffer u_buffer0 u_buffer1 u_doubleBuffer0 texPreviousFrame prevFrame",
        "`#iChannel0 \"self\"` at the top of a lone shader, and read its last frame from `iChannel0`",
    ),
    (
        "isKeyDown isKeyPressed isKeyToggled",
        "`#iChannel0 \"keyboard\"` at the top, and `texelFetch(iChannel0, ivec2(code, 0), 0).x`",
    ),
    (
        "float2 float3 float4 half2 half3 half4 fixed4",
        "`vec2`, `vec3` or `vec4`",
    ),
    ("lerp", "`mix`"),
    ("frac", "`fract`"),
    ("saturate", "`clamp(x, 0.0, 1.0)`"),
];

/// Help for a name that nothing declares or supplies here, if another tool does.
pub fn instead_of(name: &str) -> Option<String> {
    let found = NAMES
        .iter()
        .find(|(names, _)| names.split(' ').any(|other| other == name));
    found.map(|(_, ours)| format!("that name is another tool's; write {ours}"))
}

/// The error for a directive that only another tool has.
pub(super) fn refusal(directive: &str) -> Option<String> {
    let ours = match directive {
        "iUniform" => "a constant, such as `const float speed = 1.0;`",
        "iKeyboard" => {
            "`#iChannel0 \"keyboard\"`, and read a key with `texelFetch(iChannel0, ivec2(code, 0), 0).x`"
        }
        _ => return None,
    };
    Some(format!(
        "`#{directive}` is another tool's directive; write {ours}"
    ))
}
