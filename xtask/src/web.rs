//! The package for browsers and Node, and its sample page.

use std::fs::File;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::{bindings, notices, release, rust, tools};

const TARGET: &str = "wasm32-unknown-unknown";
const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn needs(sh: &Shell) -> Result<()> {
    tools::program(sh, "npm", "install Node 20.19 or later")?;
    tools::rust_target(sh, TARGET)
}

pub fn needs_browsers(sh: &Shell) -> Result<()> {
    needs(sh)?;
    rust::needs_real_data(sh)?;
    tools::program(sh, "chromium", "install it (`apt install chromium`)")?;
    tools::program(sh, "firefox-esr", "install it (`apt install firefox-esr`)")?;
    tools::isolated(sh).map(drop)
}

/// Compiles the package into `bindings/web/dist`. Until the result is dropped, no other command rebuilds it.
fn compile(sh: &Shell) -> Result<File> {
    let turn = File::create(sh.create_dir("target")?.join("web.lock"))?;
    turn.lock()?;
    cmd!(sh, "npm ci --ignore-scripts --prefer-offline").run()?;
    cmd!(sh, "cargo build --profile mobile --package framescore-web --target {TARGET}").run()?;
    sh.remove_path("bindings/web/dist")?;
    let module = format!("target/{TARGET}/mobile/framescore_web.wasm");
    cmd!(sh, "cargo run --profile tool --package wasm-glue -- {module} bindings/web/dist/worker").run()?;
    cmd!(sh, "npm run build --workspace framescore").run()?;
    Ok(turn)
}

fn pack(sh: &Shell) -> Result<()> {
    sh.write_file("bindings/web/dist/THIRD-PARTY-NOTICES.md", notices::of(sh, &["bindings/web"])?)?;
    for file in ["LICENSE-MIT", "LICENSE-APACHE"] {
        sh.copy_file(file, "bindings/web/dist")?;
    }
    let folder = sh.create_dir("dist")?;
    let name = cmd!(sh, "npm pack --silent --workspace framescore --pack-destination {folder}").read()?;
    ensure!(
        name == format!("framescore-{VERSION}.tgz"),
        "set bindings/web/package.json's version to {VERSION}"
    );
    println!("wrote dist/{name}");
    Ok(())
}

fn build_sample(sh: &Shell) -> Result<()> {
    Ok(cmd!(sh, "npm run build --workspace web-sample").run()?)
}

pub fn build(sh: &Shell, sample: bool, serve: bool) -> Result<()> {
    needs(sh)?;
    let turn = compile(sh)?;
    pack(sh)?;
    if sample || serve {
        build_sample(sh)?;
    }
    drop(turn);
    if serve {
        cmd!(sh, "npm run serve --workspace web-sample").run()?;
    }
    Ok(())
}

pub fn test(sh: &Shell) -> Result<()> {
    let _turn = compile(sh)?;
    pack(sh)?;
    build_sample(sh)?;
    bindings::vectors(sh)?;
    let node = ["node", "--test", "--test-concurrency=1", "--test-reporter=spec"];
    let files = crate::sources::files(sh, &["bindings/web/test/*.test.js", "web-sample/test/*.test.js"])?;
    Ok(tools::isolated(sh)?.args(node).args(files).run()?)
}

/// The package's own types are checked as it is compiled.
pub fn lint(sh: &Shell) -> Result<()> {
    cmd!(
        sh,
        "cargo clippy --profile tool --no-deps --package framescore-web --target {TARGET} -- -D warnings"
    )
    .run()?;
    let _turn = compile(sh)?;
    cmd!(sh, "npm run lint").run()?;
    Ok(cmd!(sh, "npm run check --workspace web-sample").run()?)
}

pub fn bench(sh: &Shell) -> Result<()> {
    needs_browsers(sh)?;
    let _turn = compile(sh)?;
    pack(sh)?;
    release::cargo(sh, "build").arg("--bin=framescore").run()?;
    Ok(tools::isolated(sh)?.args(["node", "bindings/web/test/bench.js"]).run()?)
}
