//! The review queue, worked from the keyboard in Chromium.

use serde_json::json;

use super::browser::evaluate;
use super::*;

/// `save()` gives the name and the text of the download.
const REVIEWER: &str = "
    location.hash = '#review';
    dispatchEvent(new Event('hashchange'));
    const press = (...keys) => keys.forEach(key => document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true })));
    const type = text => { document.activeElement.value = text; document.activeElement.dispatchEvent(new Event('input')); };
    const shown = id => texts('#review-' + id)[0];
    const save = () => {
        const saved = [];
        window.Blob = class extends Blob { constructor(parts, options) { super(parts, options); saved[1] = parts.join(''); } };
        HTMLAnchorElement.prototype.click = function () { saved[0] = this.download; };
        press('s');
        return saved;
    };";

fn review(sandbox: &Sandbox, script: &str) -> Value {
    evaluate(
        sandbox,
        "marks/index.html",
        &format!("{REVIEWER}\n{script}"),
    )
}

#[test]
fn decisions_outlive_a_reload_and_are_saved_after_what_the_file_had() {
    const COMMENT: &str = "Which \"distance\"?\n</script> \\ \u{7f} 王";
    let wrong = fades_to_eye();
    let sandbox = class(&[
        ("a/light.frag", wrong.as_str()),
        (
            "b/light.frag",
            &format!("// </script><img id=injected>\n{wrong}"),
        ),
        ("broken/light.frag", BROKEN),
        ("right/light.frag", LIGHT),
        ("unsure/light.frag", &unsure()),
    ]);
    let before = "# Ours.\nformat = 1\n[[override]]\nstudent = 'broken'\npoints = 1 # </script>";
    sandbox.write("marks/overrides.toml", before);
    assert_eq!(grade(&sandbox, "class").of("unsure")["review"], true);

    let script = format!(
        "const order = [0, 1, 2].map(() => {{ const seen = shown('title').split(':')[0] + ', ' + shown('why'); press('j'); return seen; }});
        press('a', 'n');
        const boxes = ['pictures', 'steps', 'source'].map(id => document.getElementById('review-' + id).getBoundingClientRect());
        const seen = {{ order, first: texts('.listing li')[0], marked: texts('.listing .marked')[0], injected: all('#injected').length,
            pictures: all('#review img').length, sideBySide: boxes.every((box, at) => !at || box.top === boxes[0].top && box.left > boxes[at - 1].right) }};
        press('o', 'm'); type('9'); press('Escape', 'o', 'm'); type('11'); press('Enter');
        seen.refused = shown('title');
        type('7,5'); press('Escape', 'c'); type({});
        return seen;",
        Value::from(COMMENT).to_string().replace('<', "\\u003c")
    );
    let expected = json!({
        "order": ["unsure, light-falloff · unsure", "2 students, light-falloff · a known mistake", "broken, light-falloff · does not compile"],
        "first": "// </script><img id=injected>",
        "marked": wrong.lines().find(|line| line.contains("float fade")).unwrap().trim(),
        "injected": 0,
        "pictures": 3,
        "sideBySide": true,
        "refused": "2 students: 8.2 / 10",
    });
    assert_eq!(review(&sandbox, &script), expected);

    let script = "
        const fields = all('#review-mark, #review-comment').map(field => field.value);
        press('j', 'm'); type('5'); press('Enter', 'u');
        press('m'); type('2'); press('Enter');
        return [fields, shown('left'), ...save()];";
    let seen = review(&sandbox, script);
    assert_eq!(
        seen,
        json!([
            ["7.5", COMMENT],
            "0 of 3 to review",
            "overrides.toml",
            seen[3]
        ])
    );
    assert!(text(&seen[3]).starts_with(before), "{seen}");
    sandbox.write("marks/overrides.toml", text(&seen[3]));
    let results = grade(&sandbox, "class");
    assert_eq!(results.points()[..4], [7.5, 9.0, 2.0, 10.0]);
    assert_eq!(results.of("a")["comments"], json!([COMMENT]));
    let accepted = results.of("unsure");
    assert_eq!(
        [&accepted["review"], &accepted["points"]],
        [&json!(false), &accepted["graded_points"]]
    );
    assert_eq!(
        review(&sandbox, "return [shown('left'), save()[1]];"),
        json!(["0 of 3 to review", seen[3]])
    );

    // Changed work comes back first, and accepting it settles the earlier entry.
    sandbox.write("class/b/light.frag", LIGHT);
    grade(&sandbox, "class");
    let seen = review(
        &sandbox,
        "const why = shown('why'); press('a'); return [why, save()[1]];",
    );
    assert_eq!(seen[0], "light-falloff · changed since you set its mark");
    sandbox.write("marks/overrides.toml", text(&seen[1]));
    let results = grade(&sandbox, "class");
    assert_eq!(
        [&results.of("b")["points"], &results.of("b")["outdated"]],
        [&json!(10.0), &json!(false)]
    );
}

#[test]
fn two_thousand_students_can_be_reviewed() {
    let (sandbox, wrong) = (Sandbox::new(), fades_to_eye());
    for student in 0..2000 {
        let source = [BROKEN, LIGHT, LIGHT, LIGHT, &wrong][student % 5];
        sandbox.write(&format!("class/sample-{student:04}/light.frag"), source);
    }
    grade(&sandbox, "class");
    let script = "
        const seen = [all('#marks tbody tr').length, shown('left'), shown('title')];
        press('m'); type('8'); press('Enter');
        for (let count = 0; count < 400; count++) { press('1'); type('1'); press('Enter'); }
        return [seen, shown('left'), save()[1]];";
    let seen = review(&sandbox, script);
    assert_eq!(
        seen[0],
        json!([2000, "401 of 401 to review", "400 students: 8.2 / 10"])
    );
    assert_eq!(seen[1], "0 of 401 to review");
    sandbox.write("marks/overrides.toml", text(&seen[2]));
    assert_eq!(
        grade(&sandbox, "class").points(),
        [1.0, 10.0, 10.0, 10.0, 8.0].repeat(400)
    );
}
