//! The pages and the XML, as a browser reads them.

use serde_json::json;

use super::browser::evaluate;
use super::*;
use crate::support::{line_of, repository_text};

#[test]
fn the_teachers_page_sorts_filters_and_groups() {
    let (sandbox, results) = graded_samples();
    let script = "
        const column = n => texts(`#marks tbody tr:not([hidden]) td:nth-child(${n})`);
        const sorted = () => { all('#marks th button')[1].click(); return column(2).map(Number); };
        const [up, down] = [sorted(), sorted()];
        const filter = document.getElementById('filter');
        filter.value = 'Distance-to';
        filter.dispatchEvent(new Event('input'));
        return { up, down, filtered: column(1).sort(),
            bands: texts('.band b').map(Number), mistake: texts('.mistake b').slice(0, 2),
            groups: all('.group').map(group => [...group.querySelectorAll('p a')].map(a => a.textContent)),
            entry: texts('.group pre')[0],
            widths: all('img').map(image => image.naturalWidth),
            links: all('#marks a').map(link => link.getAttribute('href')) };";
    let page = evaluate(&sandbox, "marks/index.html", script);

    let numbers = |list: &Value| serde_json::from_value::<Vec<f64>>(list.clone()).unwrap();
    let mut points = results.points();
    points.sort_by(f64::total_cmp);
    assert_eq!(numbers(&page["up"]), points);
    assert!(numbers(&page["down"]).iter().eq(points.iter().rev()));
    let in_band = |band| {
        points
            .iter()
            .filter(|points| **points as usize == band)
            .count()
    };
    assert_eq!(page["bands"], (0..=10).map(in_band).collect::<Value>());
    let fading = json!(["sample-03", "sample-04", "sample-05"]);
    assert_eq!(page["filtered"], fading);
    assert_eq!(page["groups"], json!([fading, ["sample-06", "sample-07"]]));
    assert_eq!(page["mistake"], json!(["distance-to-eye", "3"]));
    assert_eq!(page["widths"], json!(vec![320; 6]));
    for link in page["links"].as_array().unwrap() {
        assert!(sandbox.path("marks").join(text(link)).is_file(), "{link}");
    }
    let entry: toml::Table = text(&page["entry"]).parse().unwrap();
    assert_eq!(
        entry["override"][0]["group"].as_str(),
        results.of("sample-03")["group"].as_str()
    );
}

#[test]
fn a_students_page_stands_alone_and_shows_only_their_work() {
    let own = format!("{}// only mine\n", fades_to_eye());
    let sandbox = class(&[
        ("first/light.frag", own.as_str()),
        (
            "second/light.frag",
            &format!("{}// not yours\n", fades_to_eye()),
        ),
        ("third/light.frag", BROKEN),
    ]);
    let results = grade(&sandbox, "class");
    let html = sandbox.read(&results.page("first"));
    let solution = repository_text("exercises/light-falloff/solution/light.frag");
    let secrets = solution
        .lines()
        .map(str::trim)
        .filter(|l| l.len() > 20 && !own.contains(l));
    for secret in secrets.chain(["second", "third", "not yours"]) {
        let words = html.split('"').filter(|part| !part.starts_with("data:"));
        assert!(!words.collect::<String>().contains(secret), "{secret}");
    }

    sandbox.write("mail/page.html", html);
    let script = "
        const [wipe] = all('.wipe');
        const slider = wipe.querySelector('input');
        const clip = value => {
            slider.value = value;
            slider.dispatchEvent(new Event('input', { bubbles: true }));
            return getComputedStyle(wipe.querySelector('.yours')).clipPath;
        };
        const box = wipe.getBoundingClientRect();
        return { clips: [clip(20), clip(90)], total: texts('.total'), parts: texts('.part > :last-child'),
            grabs: document.elementFromPoint(box.x + 9, box.y + 9) === slider,
            widths: all('img').map(image => image.naturalWidth),
            distinct: new Set(all('.view:first-child img').map(image => image.src)).size,
            source: all('.source tr:not(.note) td').map(cell => cell.textContent + '\\n').join('') };";
    let expected = json!({
        "clips": ["inset(0px 80% 0px 0px)", "inset(0px 10% 0px 0px)"],
        "total": ["8.2 of 10 points"],
        "parts": ["1.9 / 2.5", "1.9 / 2.5", "1.9 / 2.5", "2.5 / 2.5"],
        "grabs": true,
        "widths": vec![320; 9],
        "distinct": 3,
        "source": own,
    });
    assert_eq!(evaluate(&sandbox, "mail/page.html", script), expected);

    let script = "all('.findings a')[0].click(); return texts(':target th, :target + .note td');";
    let marked = evaluate(&sandbox, &results.page("third"), script);
    assert_eq!(marked[0], line_of(BROKEN, "main").to_string());
    let message = &results.of("third")["findings"][0]["message"];
    assert!(
        text(&marked[1]).starts_with(&text(message).replace('`', "")),
        "{marked}"
    );
}

#[test]
fn names_source_and_comments_stay_text_in_html_and_xml() {
    const MARKUP: &str = "\"'><img id=injected src=x>&amp;]]>";
    let sandbox = Sandbox::new();
    let source = format!("#error </td></script>{MARKUP}\u{1}\n// {{{{ 1 + 1 }}}}");
    let path = format!("{MARKUP}\u{2}/{MARKUP}light.frag");
    sandbox.write(
        "class.zip",
        zipped(&[(&path, &source), (&format!("{MARKUP}.pdf"), &source)]),
    );
    let student = toml::Value::from(format!("{MARKUP}\u{2}"));
    let comment = toml::Value::from(MARKUP);
    let overrides = format!("format = 1\n[[override]]\nstudent = {student}\ncomment = {comment}");
    sandbox.write("marks/overrides.toml", overrides);
    grade(&sandbox, "class.zip --exercise light-falloff");

    let xml = Value::from(sandbox.read("marks/junit.xml"));
    let script = format!(
        "const xml = new DOMParser().parseFromString({xml}, 'text/xml');
        return [all('#injected').length, texts('#marks a')[0], all('#marks a')[0].getAttribute('href'),
            xml.querySelectorAll('parsererror, img').length, xml.querySelector('testcase').getAttribute('name')];"
    );
    let seen = evaluate(&sandbox, "marks/index.html", &script);
    let name = format!("{MARKUP}\u{fffd}");
    assert_eq!(seen, json!([0, name, seen[2], 0, name]));
    let script =
        "return [all('#injected').length, texts('h1')[0], all('.comment')[0].lastChild.data,
        texts('.source tr:last-child td')[0]];";
    let seen = evaluate(&sandbox, &format!("marks/{}", text(&seen[2])), script);
    assert_eq!(seen, json!([0, name, MARKUP, "// {{ 1 + 1 }}"]));
}

#[test]
fn an_unsure_mark_is_flagged_and_its_picture_described() {
    let sandbox = class(&[
        ("known/light.frag", fades_to_eye().as_str()),
        ("tinted/light.frag", &unsure()),
    ]);
    let results = grade(&sandbox, "class");
    assert_eq!(
        ["known", "tinted"].map(|student| results.of(student)["review"] == true),
        [false, true]
    );
    assert_eq!(findings(results.of("tinted"), "unsure").len(), 1);
    let seen = "only the green channel is wrong: it is too dark";
    assert!(sandbox.read("marks/junit.xml").contains(seen));
    let shown = evaluate(
        &sandbox,
        &results.page("tinted"),
        "return texts('.findings li');",
    );
    assert!(shown.to_string().contains(seen), "{shown}");
}
