//! The files that make up an exercise's lesson.

use anyhow::Result;
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Options, Parser, Tag};

use super::Exercise;
use crate::files;

const LESSON: &str = "README.md";

impl Exercise {
    pub fn lesson(&self) -> Result<String> {
        self.files.own().text(LESSON)
    }

    /// The lesson, and the pictures of its folder that it shows or links to. Any other picture
    /// there may be an answer.
    pub fn lesson_files(&self) -> Vec<String> {
        let own = self.files.own();
        let Ok(text) = self.lesson() else {
            return Vec::new();
        };
        let mut names = addresses(&text);
        names.retain(|name| {
            let is_picture = [".png", ".jpg", ".jpeg"]
                .iter()
                .any(|end| name.to_lowercase().ends_with(end));
            is_picture
                && files::stays_inside(name)
                && !super::is_among_answers(name)
                && own.has(name)
        });
        names.push(LESSON.to_owned());
        names.sort();
        names.dedup();
        names
    }
}

fn addresses(markdown: &str) -> Vec<String> {
    let found = Parser::new_ext(markdown, Options::ENABLE_TABLES).flat_map(|event| match event {
        Event::Start(Tag::Image { dest_url, .. } | Tag::Link { dest_url, .. }) => {
            vec![dest_url.into_string()]
        }
        Event::Html(html) | Event::InlineHtml(html) if !html.trim_start().starts_with("<!--") => {
            html.split(['"', '\'']).map(str::to_owned).collect()
        }
        _ => Vec::new(),
    });
    let path = |address: String| {
        percent_decode_str(address.trim_start_matches("./"))
            .decode_utf8_lossy()
            .into_owned()
    };
    found.map(path).collect()
}
