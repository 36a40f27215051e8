//! The language server: findings, values and what an exercise supplies, in the student's own editor.
//!
//! It compiles and draws nothing itself. Workers do, and a result counts only if it is about the
//! text that is wanted when it arrives.

mod diagnostics;
mod inlay_hints;
mod places;
mod schedule;
mod subject;
mod supplied;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use crossbeam_channel::{select, tick, unbounded};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::{
    DidChangeTextDocumentParams, DidOpenTextDocumentParams, TextDocumentIdentifier,
    TextDocumentPositionParams, Uri,
};
use serde::Deserialize;
use serde_json::{Value, from_value, json};

use schedule::{Done, Schedule};
use subject::{Courses, Subject};

/// Saves of other programs, and the window's pin, are noticed this soon.
const POLL: Duration = Duration::from_millis(400);

/// A file that is open in the editor.
struct Buffer {
    uri: Uri,
    text: String,
    version: i32,
}

type Buffers = BTreeMap<PathBuf, Buffer>;

struct Server {
    connection: Connection,
    courses: Courses,
    buffers: Buffers,
    /// The one that was last typed in comes first.
    subjects: Vec<Subject>,
    schedule: Schedule,
    /// Requests for inlay hints whose values are not there yet.
    waiting: Vec<(RequestId, PathBuf)>,
    /// What the editor has of each file.
    published: BTreeMap<PathBuf, Value>,
    can_refresh: bool,
    requests_sent: i32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AboutDocument {
    text_document: TextDocumentIdentifier,
}

/// Whether the editor has asked it to shut down. `course` replaces that of any workspace.
pub fn serve(course: Option<PathBuf>) -> Result<bool> {
    let (connection, threads) = Connection::stdio();
    let client = connection.initialize(json!({
        "textDocumentSync": {"openClose": true, "change": 1, "save": true},
        "hoverProvider": true,
        "completionProvider": {},
        "inlayHintProvider": true,
    }))?;
    let ((sender, results), poll) = (unbounded::<Done>(), tick(POLL));
    let mut server = Server {
        can_refresh: client["capabilities"]["workspace"]["inlayHint"]["refreshSupport"] == true,
        connection,
        courses: Courses::new(course),
        buffers: Buffers::new(),
        subjects: Vec::new(),
        schedule: Schedule::new(sender),
        waiting: Vec::new(),
        published: BTreeMap::new(),
        requests_sent: 0,
    };
    loop {
        select! {
            recv(server.connection.receiver) -> message => match message {
                Ok(Message::Request(request)) if server.connection.handle_shutdown(&request)? => break,
                Ok(Message::Request(request)) => server.answer(request),
                Ok(Message::Notification(note)) => server.hear(note).unwrap_or_else(|error| server.warn(&error)),
                Ok(Message::Response(_)) => {}
                Err(_) => return Ok(false),
            },
            recv(results) -> done => if server.schedule.take_in(done?, &mut server.subjects) { server.refresh_hints() },
            recv(poll) -> _ => server.read_files(),
        }
        server.schedule.start_what_is_due(&server.subjects);
        server.publish();
        server.answer_waiting();
    }
    drop(server);
    threads.join()?;
    Ok(true)
}

impl Server {
    fn hear(&mut self, Notification { method, params }: Notification) -> Result<()> {
        match method.as_str() {
            "textDocument/didOpen" => {
                let document = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                let Some(path) = places::path_of(&document.uri) else {
                    return Ok(());
                };
                self.buffers.insert(
                    path.clone(),
                    Buffer {
                        uri: document.uri,
                        text: document.text,
                        version: document.version,
                    },
                );
                self.attend_to(&path)?;
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams {
                    text_document,
                    mut content_changes,
                } = from_value(params)?;
                let path = places::path_of(&text_document.uri).unwrap_or_default();
                if let Some((buffer, change)) =
                    self.buffers.get_mut(&path).zip(content_changes.pop())
                {
                    (buffer.text, buffer.version) = (change.text, text_document.version);
                    // A fault of the workspace was told when the file was opened.
                    _ = self.attend_to(&path);
                }
            }
            "textDocument/didClose" => {
                self.buffers.remove(&path_in(params)?);
                self.subjects
                    .retain(|subject| self.buffers.keys().any(|path| subject.holds(path)));
            }
            "$/cancelRequest" => {
                let id: RequestId = from_value(params["id"].clone())?;
                for (id, _) in self
                    .waiting
                    .extract_if(.., |(other, _)| *other == id)
                    .collect::<Vec<_>>()
                {
                    self.send(Response::new_err(
                        id,
                        ErrorCode::RequestCanceled as i32,
                        "cancelled".to_owned(),
                    ));
                }
            }
            _ => {}
        }
        self.read_files();
        Ok(())
    }

    fn attend_to(&mut self, path: &Path) -> Result<()> {
        let known = self.subjects.iter().position(|subject| subject.holds(path));
        let subject = match known {
            Some(at) => Some(self.subjects.remove(at)),
            None => Subject::of(path, &self.buffers[path].text, &mut self.courses)?,
        };
        self.subjects.splice(0..0, subject);
        Ok(())
    }

    fn read_files(&mut self) {
        self.subjects
            .iter_mut()
            .for_each(|subject| subject.read(&self.buffers));
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let answered = match method.as_str() {
            "textDocument/inlayHint" => match path_in(params) {
                Ok(path) => return self.waiting.push((id, path)),
                Err(error) => Err(error),
            },
            "textDocument/hover" => self.about(params, supplied::hover),
            "textDocument/completion" => self.about(params, |all, _| supplied::completions(all)),
            _ => {
                return self.send(Response::new_err(
                    id,
                    ErrorCode::MethodNotFound as i32,
                    format!("there is no `{method}`"),
                ));
            }
        };
        self.send(match answered {
            Ok(value) => Response::new_ok(id, value),
            Err(error) => {
                Response::new_err(id, ErrorCode::InvalidParams as i32, format!("{error:#}"))
            }
        });
    }

    /// `tell` gets what the exercise supplies to a file, and the word at a position of it.
    fn about(
        &self,
        params: Value,
        tell: fn(&[supplied::Supplied], Option<places::Word>) -> Value,
    ) -> Result<Value> {
        let TextDocumentPositionParams {
            text_document,
            position,
        } = from_value(params)?;
        let path = places::path_of(&text_document.uri).unwrap_or_default();
        let Some((subject, buffer)) = self.subject_of(&path).zip(self.buffers.get(&path)) else {
            return Ok(Value::Null);
        };
        Ok(tell(
            &supplied::to(&subject.exercise, &subject.name_of(&path))?,
            places::word_at(&buffer.text, position),
        ))
    }

    fn answer_waiting(&mut self) {
        for (id, path) in std::mem::take(&mut self.waiting) {
            match self.subject_of(&path).zip(self.buffers.get(&path)) {
                Some((subject, _)) if subject.awaits_values() => self.waiting.push((id, path)),
                found => {
                    let hints = found.map(|(subject, buffer)| {
                        inlay_hints::of(subject, &subject.name_of(&path), &buffer.text)
                    });
                    self.send(Response::new_ok(id, hints.unwrap_or_default()));
                }
            }
        }
    }

    /// A file's diagnostics change only once its text as it is now has been compiled.
    fn publish(&mut self) {
        let mut wanted: BTreeMap<_, _> = self
            .published
            .keys()
            .filter(|path| self.subject_of(path).is_none())
            .map(|path| (path.clone(), Vec::new()))
            .collect();
        for subject in self.subjects.iter().filter(|subject| subject.is_compiled()) {
            wanted.extend(
                self.published
                    .keys()
                    .filter(|path| subject.holds(path))
                    .map(|path| (path.clone(), Vec::new())),
            );
            wanted.extend(diagnostics::of(subject));
        }
        for (path, diagnostics) in wanted {
            let buffer = self.buffers.get(&path);
            let Some(uri) = buffer
                .map(|buffer| buffer.uri.clone())
                .or_else(|| places::uri_of(&path))
            else {
                continue;
            };
            let params = json!(lsp_types::PublishDiagnosticsParams {
                uri,
                diagnostics,
                version: buffer.map(|buffer| buffer.version)
            });
            if self.published.insert(path, params.clone()).as_ref() != Some(&params) {
                self.send(Notification::new(
                    "textDocument/publishDiagnostics".to_owned(),
                    params,
                ));
            }
        }
    }

    fn refresh_hints(&mut self) {
        self.requests_sent += 1;
        if self.can_refresh {
            self.send(Request::new(
                self.requests_sent.into(),
                "workspace/inlayHint/refresh".to_owned(),
                (),
            ));
        }
    }

    fn subject_of(&self, path: &Path) -> Option<&Subject> {
        self.subjects.iter().find(|subject| subject.holds(path))
    }

    fn warn(&self, error: &anyhow::Error) {
        self.send(Notification::new(
            "window/showMessage".to_owned(),
            json!({"type": 1, "message": format!("shadergym: {error:#}")}),
        ));
    }

    /// An editor that has gone is noticed by the loop.
    fn send(&self, message: impl Into<Message>) {
        _ = self.connection.sender.send(message.into());
    }
}

fn path_in(params: Value) -> Result<PathBuf> {
    Ok(
        places::path_of(&from_value::<AboutDocument>(params)?.text_document.uri)
            .unwrap_or_default(),
    )
}
