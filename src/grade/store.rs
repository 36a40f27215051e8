//! Keeps the course's frames in memory, and in a folder that workers share.

use std::fs::File;
use std::io::Cursor;
use std::path::PathBuf;
use std::rc::Rc;

use blake3::Hash;
use lru::LruCache;

use super::{Frame, encode_png};
use crate::files;

/// Past this, the frames that have gone unused the longest leave the memory.
const MEMORY_BYTES: usize = 96 << 20;

/// A store that cannot be read or written costs time, never a result.
pub(super) struct Store {
    folder: Option<PathBuf>,
    /// None for an answer that draws nothing.
    frames: LruCache<Hash, Option<Rc<Frame>>>,
    bytes: usize,
}

impl Store {
    pub fn new(folder: Option<PathBuf>) -> Store {
        Store {
            folder,
            frames: LruCache::unbounded(),
            bytes: 0,
        }
    }

    pub fn is_shared(&self) -> bool {
        self.folder.is_some()
    }

    pub fn get(&mut self, key: &Hash) -> Option<Option<Rc<Frame>>> {
        if !self.frames.contains(key) {
            let frame = decode(&std::fs::read(self.path(key)?).ok()?)?;
            self.remember(key, Some(Rc::new(frame)));
        }
        self.frames.get(key).cloned()
    }

    /// Waits while another worker draws this frame, and keeps others waiting until it is dropped.
    pub fn lock(&self, key: &Hash) -> Option<File> {
        std::fs::create_dir_all(self.folder.as_ref()?).ok()?;
        let file = File::create(self.path(key)?.with_extension("lock")).ok()?;
        file.lock().ok().map(|()| file)
    }

    pub fn put(&mut self, key: &Hash, frame: Option<Rc<Frame>>) {
        if let (Some(path), Some(frame)) = (self.path(key), &frame) {
            _ = encode(frame).and_then(|bytes| files::replace(&path, &bytes));
        }
        self.remember(key, frame);
    }

    /// In memory only.
    pub fn remember(&mut self, key: &Hash, frame: Option<Rc<Frame>>) {
        let bytes = |frame: &Option<Rc<Frame>>| frame.as_ref().map_or(0, |frame| 4 * frame.len());
        while self.bytes > MEMORY_BYTES
            && let Some((_, stale)) = self.frames.pop_lru()
        {
            self.bytes -= bytes(&stale);
        }
        self.bytes += bytes(&frame);
        self.frames.put(*key, frame);
    }

    fn path(&self, key: &Hash) -> Option<PathBuf> {
        Some(
            self.folder
                .as_ref()?
                .join(format!("{}.png", &key.to_hex()[..32])),
        )
    }
}

/// The texels' own bytes as the channels of a PNG.
fn encode(frame: &Frame) -> anyhow::Result<Vec<u8>> {
    encode_png(frame.size, bytemuck::cast_slice(&frame.texels), |encoder| {
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fastest);
        Ok(())
    })
}

fn decode(bytes: &[u8]) -> Option<Frame> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().ok()?;
    let size: [u32; 2] = reader.info().size().into();
    let mut texels = vec![0; size[0] as usize * size[1] as usize];
    reader
        .next_frame(bytemuck::cast_slice_mut(&mut texels))
        .ok()?;
    Some(Frame { size, texels })
}
