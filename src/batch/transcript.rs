//! Reading a prover's output as it comes, in bounded memory.

use super::Status;
use super::error::{At, Result};
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

/// Only so much of a line is searched for a status or kept for a message.
const LINE_BYTES: usize = 1000;
/// Only so much of a run's output is kept on disk.
const KEPT_BYTES: u64 = 1 << 30;
const MESSAGE_LINES: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Out,
    Err,
}

/// What a prover has said.
#[derive(Default)]
pub struct Transcript {
    /// The first answer, or failing that the last status.
    pub status: Option<Status>,
    /// The SZS value that `status` was read from.
    pub szs_value: String,
    /// A later answer that contradicts the first.
    pub contradiction: Option<Status>,
    /// For each stream, the start of its unfinished line.
    partial: [Vec<u8>; 2],
    last_output: Vec<u8>,
    last_errors: Vec<String>,
    kept: Option<Kept>,
}

impl Transcript {
    /// With `keep`, the output goes to `KEEP.out` and any SZS output block to `KEEP.proof`.
    pub fn new(keep: Option<&Path>) -> Result<Self> {
        Ok(Self { kept: keep.map(Kept::create).transpose()?, ..Self::default() })
    }

    pub fn read(&mut self, stream: Stream, bytes: &[u8]) -> Result<()> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if let Some(kept) = &mut self.kept {
                kept.write(stream, piece)?;
            }
            let line = &mut self.partial[stream as usize];
            line.extend(&piece[..piece.len().min(LINE_BYTES - line.len())]);
            if piece.ends_with(b"\n") {
                self.end_line(stream)?;
            }
        }
        Ok(())
    }

    pub fn finish(&mut self) -> Result<()> {
        self.end_line(Stream::Out)?;
        self.end_line(Stream::Err)?;
        self.kept.take().map_or(Ok(()), Kept::finish)
    }

    /// The last lines of standard error, or else the last of standard output.
    pub fn last_words(&self) -> String {
        match self.last_errors.is_empty() {
            true => String::from_utf8_lossy(&self.last_output).into_owned(),
            false => self.last_errors.join(" | "),
        }
    }

    fn end_line(&mut self, stream: Stream) -> Result<()> {
        let mut whole = std::mem::take(&mut self.partial[stream as usize]);
        let line = whole.trim_ascii();
        if let Some(value) = szs(line, "status")
            && let Some(status) = Status::from_szs(value)
        {
            match self.status.filter(|first| first.is_solved()) {
                Some(first) if first.contradicts(status) => self.contradiction = Some(status),
                Some(_) => {}
                None => (self.status, self.szs_value) = (Some(status), value.to_owned()),
            }
        }
        if let (Some(kept), Stream::Out) = (&mut self.kept, stream) {
            kept.mark(szs(line, "output"), &whole)?;
        }
        match stream {
            _ if line.is_empty() => {}
            Stream::Out => line.clone_into(&mut self.last_output),
            Stream::Err => {
                self.last_errors.push(String::from_utf8_lossy(line).into_owned());
                self.last_errors.drain(..self.last_errors.len().saturating_sub(MESSAGE_LINES));
            }
        }
        whole.clear();
        self.partial[stream as usize] = whole;
        Ok(())
    }
}

/// The word after `SZS KIND`. Only comment signs and the like may come first, so that a quoted
/// name in a formula or a message is not taken for a status.
fn szs<'a>(line: &'a [u8], kind: &str) -> Option<&'a str> {
    let start =
        line.iter().position(|byte| byte.is_ascii_alphabetic() || b"/'\"".contains(byte))?;
    let rest = line[start..].strip_prefix(b"SZS ")?.strip_prefix(kind.as_bytes())?;
    let word = rest.trim_ascii_start().split(|byte| !byte.is_ascii_alphabetic()).next()?;
    str::from_utf8(word).ok()
}

/// The files that keep a run's output.
struct Kept {
    output_path: PathBuf,
    output: BufWriter<File>,
    proof: Option<BufWriter<File>>,
    in_proof: bool,
    written: u64,
}

impl Kept {
    fn create(stem: &Path) -> Result<Self> {
        let output_path = stem.with_added_extension("out");
        let folder = stem.parent().unwrap_or(stem);
        fs::create_dir_all(folder).at(folder)?;
        // Unlinked first, so that nothing is written through a link and no stale proof remains.
        for path in [&output_path, &output_path.with_extension("proof")] {
            let _ = fs::remove_file(path);
        }
        let output = BufWriter::new(File::create(&output_path).at(&output_path)?);
        Ok(Self { output_path, output, proof: None, in_proof: false, written: 0 })
    }

    fn write(&mut self, stream: Stream, mut piece: &[u8]) -> Result<()> {
        if self.written > KEPT_BYTES {
            return Ok(());
        }
        self.written += piece.len() as u64;
        if self.written > KEPT_BYTES {
            piece = b"\n% The rest of the output was not kept.\n";
        }
        if let Some(proof) = self.proof.as_mut().filter(|_| self.in_proof && stream == Stream::Out)
        {
            proof.write_all(piece).at(&self.output_path)?;
        }
        self.output.write_all(piece).at(&self.output_path)
    }

    /// Takes note of a finished line that may open or close an SZS output block.
    fn mark(&mut self, word: Option<&str>, line: &[u8]) -> Result<()> {
        match word {
            Some("start") if self.proof.is_none() => {
                let path = self.output_path.with_extension("proof");
                let file = BufWriter::new(File::create(&path).at(&path)?);
                self.proof.insert(file).write_all(line).at(&path)?;
                self.in_proof = true;
            }
            Some("end") => self.in_proof = false,
            _ => {}
        }
        Ok(())
    }

    fn finish(self) -> Result<()> {
        let mut files = self.proof.into_iter().chain([self.output]);
        files.try_for_each(|mut file| file.flush()).at(&self.output_path)
    }
}
