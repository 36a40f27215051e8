//! What a manifest can ask of the harness, and the line that it is told when it asks wrongly.

use image::{Rgb, Rgb32FImage, RgbImage};

use crate::support::{Sandbox, line_of};

const VIEW: &str = "[[view]]\nname = 'front'\npoints = 1\neye = [0, 4, 1]\n";
const SCREEN: &str = "[[pass]]\ndraw = 'screen'\nfragment = 'starter/show.frag'\n";
/// A floor at y = 0, which a camera at y = 3 sees at a quarter of its depth range.
const FLOOR: &str = "[attributes]\nat = 'position'\n[[object]]\nname = 'floor'\ngrid = 1\nscale = 4\n\
    [camera.above]\neye = [0, 3, 0]\nwidth = 2\nnear = 2\nfar = 6\n";
const FIRST: &str = "[[pass]]\nvertex = 'plain.vert'\nfragment = 'plain.frag'\ncamera = 'above'\n";
const MATRIX: &str = "mvp = 'clip_from_model'\n";

/// A course of one exercise, whose last pass fills the screen with `color`.
fn course(manifest: &str, declarations: &str, color: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "course.toml",
        "format = 1\ntitle = 'Sample'\n[[chapter]]\ntitle = 'One'\nexercises = ['mine']\n",
    );
    sandbox.write(
        "mine/exercise.toml",
        format!("title = 'Mine'\n{manifest}\n{VIEW}"),
    );
    let shader = format!(
        "#version 330\n{declarations}\nout vec4 color;\nvoid main() {{ color = vec4({color}, 1); }}"
    );
    sandbox.write("mine/starter/show.frag", &shader);
    sandbox.write("mine/solution/show.frag", &shader);
    sandbox.write(
        "plain.vert",
        "#version 330\nuniform mat4 mvp;\nin vec4 at;\nvoid main() { gl_Position = mvp * at; }",
    );
    sandbox.write(
        "plain.frag",
        "#version 330\nout vec4 color;\nvoid main() { color = vec4(1.6, 0.2, 0.4, 1); }",
    );
    let save = |name: &str, image: RgbImage| image.save(sandbox.path(name)).unwrap();
    save(
        "two.png",
        RgbImage::from_fn(2, 1, |x, _| Rgb([200 * x as u8; 3])),
    );
    save("one.png", RgbImage::from_pixel(1, 1, Rgb([30; 3])));
    save(
        "row.png",
        RgbImage::from_fn(6, 1, |x, _| Rgb([10 + 40 * x as u8; 3])),
    );
    save(
        "panorama.png",
        RgbImage::from_fn(64, 32, |_, y| Rgb([if y < 16 { 250 } else { 20 }; 3])),
    );
    Rgb32FImage::from_pixel(1, 1, Rgb([4.0, 2.0, 1.0]))
        .save(sandbox.path("bright.hdr"))
        .unwrap();
    sandbox
}

#[track_caller]
fn assert_shows(manifest: &str, declarations: &str, color: &str, expected: [u8; 3]) {
    let sandbox = course(manifest, declarations, color);
    sandbox
        .run("shot mine --solution --course . --size 32x32")
        .exits(0);
    let shown = sandbox.image("shots/mine/front.png").get_pixel(16, 16).0;
    assert!(
        (0..3).all(|at| shown[at].abs_diff(expected[at]) <= 1),
        "{shown:?} for {manifest}"
    );
}

#[test]
fn textures_wrap_filter_and_have_levels() {
    let along =
        "texture(t, vec2(0.4, 0)).r, texture(t, vec2(1.25, 0.5)).r, texture(t, vec2(-0.25, 0.5)).r";
    let levels = "textureLod(t, vec2(0.75), 0).r, textureLod(t, vec2(0.75), 0.5).r, textureLod(t, vec2(0.75), 1).r";
    for (options, color, expected) in [
        ("'two.png'", along, [60, 0, 200]),
        (
            "'two.png', filter = 'nearest', wrap = 'clamp'",
            along,
            [0, 200, 0],
        ),
        ("'two.png', wrap = 'mirror'", along, [60, 200, 0]),
        (
            "'two.png', wrap = 'border', filter = 'nearest'",
            along,
            [0, 0, 0],
        ),
        ("'two.png', mipmaps = true", levels, [200, 150, 100]),
        ("'two.png', mipmaps = ['one.png']", levels, [200, 115, 30]),
        (
            "'bright.hdr'",
            "texture(t, vec2(0)).rgb / 5.0",
            [204, 102, 51],
        ),
    ] {
        assert_shows(
            &format!("{SCREEN}[uniforms]\nt = {{ texture = {options} }}"),
            "uniform sampler2D t;",
            color,
            expected,
        );
    }
}

#[test]
fn a_cube_comes_from_a_row_a_panorama_or_six_faces() {
    let color = "texture(t, vec3(0, 1, 0)).r, texture(t, vec3(0, -1, 0)).r, texture(t, vec3(0, -0.5, -1)).r";
    let faces = format!("{:?}", ["one.png"; 6]);
    for (images, expected) in [
        ("'row.png'", [90, 130, 210]),
        ("'panorama.png'", [250, 20, 20]),
        (&faces, [30; 3]),
    ] {
        let manifest = format!("{SCREEN}[uniforms]\nt = {{ cube = {images}, filter = 'nearest' }}");
        assert_shows(&manifest, "uniform samplerCube t;", color, expected);
    }
}

#[test]
fn arrays_and_structs_reach_the_shader() {
    let uniforms = "[uniforms]\nweights = { array = [0.1, 0.2] }\n'lamps[1].glow' = 0.4\n\
        paint = { struct = { is_wet = true, coats = { array = [[0, 0], [0.6, 0]] } } }";
    let declarations = "uniform float weights[2];\nstruct Lamp { float glow; };\nuniform Lamp lamps[2];\n\
        struct Paint { bool is_wet; vec2 coats[2]; };\nuniform Paint paint;";
    let color = "weights[1], lamps[1].glow, paint.is_wet ? paint.coats[1].x : 0.0";
    assert_shows(
        &format!("{SCREEN}{uniforms}"),
        declarations,
        color,
        [51, 102, 153],
    );
}

#[test]
fn a_target_has_its_size_and_format() {
    let color = "texture(t, vec2(0.5)).rg / 2.0, size.x / 255.0";
    for (keys, expected) in [
        ("targets = ['it']", [204, 26, 32]),
        (
            "targets = [{ name = 'it', format = 'rgba8' }]\nscale = 0.5",
            [128, 26, 16],
        ),
        (
            "targets = [{ name = 'it', format = 'rgba16f' }]\nsize = [100, 7]",
            [204, 26, 100],
        ),
        ("targets = [{ name = 'it', format = 'r32f' }]", [204, 0, 32]),
    ] {
        let manifest = format!(
            "{FIRST}{keys}\n{SCREEN}{FLOOR}[uniforms]\n{MATRIX}t = {{ target = 'it' }}\nsize = {{ size_of = 't' }}"
        );
        assert_shows(
            &manifest,
            "uniform sampler2D t;\nuniform vec2 size;",
            color,
            expected,
        );
    }
}

#[test]
fn a_depth_target_is_read_plainly_or_compared_under_its_cameras_matrix() {
    let manifest = format!(
        "{FIRST}depth = 'it'\n{SCREEN}{FLOOR}[uniforms]\n{MATRIX}plain = {{ target = 'it' }}\ncompared = {{ target = 'it' }}\n\
         light = {{ matrix = 'clip_from_world', camera = 'above' }}"
    );
    let declarations = "uniform sampler2D plain;\nuniform sampler2DShadow compared;\nuniform mat4 light;\n\
        float lit(float y) { return texture(compared, 0.5 + 0.5 * (light * vec4(0, y, 0, 1)).xyz); }";
    assert_shows(
        &manifest,
        declarations,
        "texture(plain, vec2(0.5)).r, lit(0.1), lit(-0.1)",
        [64, 255, 0],
    );
}

#[test]
fn each_misuse_is_told_with_its_file_and_line() {
    let uniform = |entry: &str| format!("{SCREEN}[uniforms]\n{entry} # here");
    let first = |keys: &str| format!("{FIRST}{keys} # here\n{SCREEN}{FLOOR}");
    for (manifest, cause) in [
        (
            uniform("t = { cube = ['one.png', 'one.png'] }"),
            "one image or six",
        ),
        (uniform("t = { cube = 'one.png' }"), "6:1 row"),
        (
            uniform("t = { texture = 'two.png', mipmaps = ['two.png'] }"),
            "level 1 needs 1x1",
        ),
        (
            uniform("t = { texture = 'two.png', wrap = 'around' }"),
            "mirror",
        ),
        (uniform("t = { texture = 'absent.hdr' }"), "absent.hdr"),
        (
            uniform("t = { cube = 'row.png', wrap = 'clamp' }"),
            "does not go with",
        ),
        (
            uniform("m = { matrix = 'clip_from_model', camera = 'sun' }"),
            "no [camera.sun]",
        ),
        (uniform("size = { size_of = 'nothing' }"), "nothing"),
        (uniform("t = { target = 'absent' }"), "absent"),
        (uniform("list = [1, 2, 3, 4, 5]"), "array = [...]"),
        (
            first("targets = [{ name = 'it', format = 'rgb9' }]"),
            "rgba16f",
        ),
        (
            first("depth = { name = 'it', format = 'rgba8' }"),
            "no `format`",
        ),
        (first("targets = ['it']\nsize = [0, 4]"), "each side"),
        (
            first("targets = ['it']\ncontrol = 'plain.vert'"),
            "needs an `evaluation`",
        ),
        (
            first("targets = ['it']\nevaluation = ['plain.vert', 'absent.tese']"),
            "absent.tese",
        ),
        (
            format!("{SCREEN}scale = 0.5 # here"),
            "only a pass with targets",
        ),
        (
            format!("{SCREEN}[camera.sun]\neye = [1, 1, 1]\nwidth = 1\nnear = 2\nfar = 1 # here"),
            "over `near`",
        ),
        (
            format!("{SCREEN}[[free]]\nname = 'k'\nconstant = 'K' # here\nrange = [0, 1]"),
            "no float or vector `K`",
        ),
    ] {
        let sandbox = course(&manifest, "", "vec3(0)");
        let line = line_of(&sandbox.read("mine/exercise.toml"), "# here");
        let run = sandbox
            .run("shot mine --solution --course .")
            .exits(2)
            .says(cause);
        assert!(
            run.err.contains(&format!("exercise.toml:{line}")),
            "line {line}: {}",
            run.err
        );
    }
}

/// A pack names built-in assets instead of copying them, so its frames would go stale if one changed.
#[test]
fn no_built_in_asset_has_changed() {
    let listed = crate::support::repository_text("tests/assets.b3sum");
    let files = walkdir::WalkDir::new("assets")
        .min_depth(2)
        .sort_by_file_name()
        .into_iter();
    for path in files.map(|entry| entry.unwrap().into_path()) {
        let line = format!(
            "{}  {}",
            blake3::hash(&std::fs::read(&path).unwrap()),
            path.display()
        );
        assert!(listed.contains(&line), "{line}");
    }
    assert!(
        listed
            .lines()
            .all(|line| crate::support::repository(&line[66..]).is_file())
    );
}
