//! Installing the Rust packages as a stranger would, outside the checkout.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PROGRAM: &str = r#"
use framescore::{Frame, Options, PixelFormat, Scorer};

fn main() -> framescore::Result<()> {
    let pixels: Vec<u8> = (0..640 * 480).map(|i| (i % 251) as u8).collect();
    let score = Scorer::open(&Options::default())?.score(&Frame::packed(PixelFormat::Gray, 640, 480, &pixels)?)?;
    println!("{}", score.quality.unwrap_or(f32::NAN));
    Ok(())
}
"#;

/// Writes the crates that would be published into `target/package`, and returns their names.
pub fn package(sh: &Shell) -> Result<[String; 3]> {
    let crates = ["framescore", "framescore-output", "framescore-cli"];
    cmd!(sh, "cargo package --allow-dirty --no-verify")
        .args(crates.map(|name| format!("--package={name}")))
        .run()?;
    Ok(crates.map(|name| format!("{name}-{VERSION}")))
}

pub fn check(sh: &Shell) -> Result<()> {
    let (root, scratch) = (sh.current_dir(), sh.create_temp_dir()?);
    let [core, output, cli] = package(sh)?;
    sh.copy_file("samples/sharp.png", scratch.path())?;
    let _outside = sh.push_dir(scratch.path());
    // Only so that dependencies that are already compiled need not be again.
    let _built = sh.push_env("CARGO_TARGET_DIR", root.join("target"));
    let scores = |root: &str| -> Result<()> {
        let tool = Path::new(root).join("bin/framescore");
        let row = cmd!(sh, "./{tool} score --format jsonl sharp.png").read()?;
        ensure!(row.contains(r#""quality":0."#), "the binary {root} printed {row}");
        Ok(())
    };

    let url = format!("file://{}", root.display());
    cmd!(sh, "cargo install --locked --git {url} --root from-git framescore-cli").run()?;
    scores("from-git")?;

    for name in [&core, &output, &cli] {
        cmd!(sh, "tar --extract --touch --file {root}/target/package/{name}.crate").run()?;
    }
    // They are in no registry yet, so their packages stand in.
    let patches =
        format!("[patch.crates-io]\nframescore.path = '{core}'\nframescore-output.path = '{output}'");
    sh.write_file(".cargo/config.toml", patches)?;
    cmd!(sh, "cargo install --locked --path {cli} --root from-package").run()?;
    scores("from-package")?;

    let manifest =
        format!("[package]\nname = 'user'\nedition = '2024'\n[dependencies]\nframescore = '{VERSION}'");
    sh.write_file("user/Cargo.toml", manifest)?;
    sh.write_file("user/src/main.rs", PROGRAM)?;
    sh.copy_file(root.join("Cargo.lock"), "user")?;
    let quality: f32 = cmd!(sh, "cargo run --release --manifest-path user/Cargo.toml").read()?.parse()?;
    ensure!((0.0..=1.0).contains(&quality), "a program that depends on the crate printed {quality}");
    Ok(())
}
