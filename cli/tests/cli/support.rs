//! A scratch folder to run the binary in, and ways to look at what it did.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

use framescore_testkit::onnx::Type;
use framescore_testkit::{Picture, models};
use image::RgbImage;
use serde_json::Value;

pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    /// As PNG, whatever the name.
    pub fn save(&self, name: impl AsRef<Path>, picture: &Picture) {
        self.write(name, encode(image_of(picture), image::ImageFormat::Png));
    }

    pub fn load(&self, name: &str) -> Picture {
        load(&self.path(name))
    }

    /// Writes `echo.onnx`, whose values are the bytes of the picture that it is fed.
    pub fn echo_model(&self, like: &Picture) {
        self.write("echo.onnx", models::identity(Type::U8, &[1, like.height as i64, like.width as i64, 3]));
    }

    /// `words` are split at spaces; other arguments can be added to the command.
    pub fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_framescore"));
        command.args(words.split_whitespace()).current_dir(self.0.path());
        command
    }

    pub fn run(&self, words: &str) -> Run {
        Run::of(&mut self.command(words))
    }

    /// A line for `sh`, in which `framescore` is the binary.
    pub fn shell(&self, line: &str) -> Run {
        let binaries = Path::new(env!("CARGO_BIN_EXE_framescore")).with_file_name("");
        let line = format!("PATH=$0:$PATH; {line}");
        Run::of(Command::new("sh").args(["-c", &line]).arg(binaries).current_dir(self.0.path()))
    }

    pub fn spawn(&self, words: &str) -> Child {
        let mut command = self.command(words);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn pipe(&self, words: &str, input: Vec<u8>) -> Run {
        let mut child = self.spawn(words);
        let mut stdin = child.stdin.take().unwrap();
        std::thread::spawn(move || stdin.write_all(&input));
        child.wait_with_output().unwrap().into()
    }

    /// The JSONL rows of a command that must succeed.
    pub fn rows(&self, words: &str) -> Vec<Value> {
        self.run(&format!("{words} --format jsonl")).exits(0).rows()
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.err);
        assert!(!self.err.contains("failed internally"), "{}", self.err);
        self
    }

    /// One line of standard error has all these words.
    #[track_caller]
    pub fn says(self, words: &[&str]) -> Self {
        let found = self.err.lines().any(|line| words.iter().all(|word| line.contains(word)));
        assert!(found, "no line has {words:?} in:\n{}", self.err);
        self
    }

    pub fn rows(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// Waits for the next row of a running command.
pub fn next_row(child: &mut Child) -> Value {
    let mut line = String::new();
    BufReader::with_capacity(1, child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    serde_json::from_str(&line).unwrap()
}

pub fn image_of(picture: &Picture) -> RgbImage {
    RgbImage::from_raw(picture.width as u32, picture.height as u32, picture.rgb.clone()).unwrap()
}

pub fn encode(image: impl Into<image::DynamicImage>, format: image::ImageFormat) -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn load(path: &Path) -> Picture {
    let image = image::open(path).unwrap().into_rgb8();
    Picture { width: image.width() as usize, height: image.height() as usize, rgb: image.into_raw() }
}

pub fn sample_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../samples").join(name)
}

pub fn sample(name: &str) -> Picture {
    load(&sample_path(name))
}

/// Smooth, so that lossy formats keep it, and unlike any turn or mirror image of itself.
pub fn gradient() -> Picture {
    Picture::from_fn(64, 48, |x, y| [30 + 3 * x as u8, 220 - 4 * y as u8, 40 + (x + y) as u8])
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is not a number"))
}

pub fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(number).collect()
}

/// The start and end of each of a list of stretches is within `within` seconds of those expected.
#[track_caller]
pub fn assert_stretches(found: &Value, expected: &[(f64, f64)], within: f64) {
    let near = |(found, (start, end)): (&Value, &(f64, f64))| {
        (number(&found["start_s"]) - start).abs() <= within && (number(&found["end_s"]) - end).abs() <= within
    };
    let list = found.as_array().unwrap();
    assert!(
        list.len() == expected.len() && list.iter().zip(expected).all(near),
        "{found} is not {expected:?}"
    );
}

pub fn column<'a>(rows: &'a [Value], name: &str) -> Vec<&'a Value> {
    rows.iter().map(|row| &row[name]).collect()
}

/// The mean difference, in levels, between what `echo.onnx` saw and `expected`.
pub fn error(row: &Value, expected: &Picture) -> f64 {
    let seen = numbers(&row["values"]);
    assert_eq!(seen.len(), expected.rgb.len());
    seen.iter().zip(&expected.rgb).map(|(seen, &level)| (seen - f64::from(level)).abs()).sum::<f64>()
        / seen.len() as f64
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found} is not within {within} of {expected}");
}
