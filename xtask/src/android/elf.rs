//! What a library must be for Android to load it and for Kotlin to call it.
//!
//! Devices with 16 KB pages refuse a library whose segments are aligned to less. JNA binds all functions at
//! once, so each must be exported.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use super::link::{Linker, STUB_MARK};
use super::{Abi, MIN_API};

const PAGE: u64 = 16_384;
const SYSTEM_LIBRARIES: [&str; 5] = ["libc.so", "libm.so", "libdl.so", "liblog.so", "libandroid.so"];
const SYSTEM_SYMBOLS: &str = include_str!("system-symbols.txt");
const BINDINGS: &str = "target/bindings/kotlin/dev/framescore/internal/ffi";

pub fn check(sh: &Shell, linker: &Linker, abi: &Abi, library: &Path) -> Result<()> {
    let readelf = linker.readelf();
    let text = cmd!(sh, "{readelf} -W -h -l -d --dyn-syms {library}").env("LC_ALL", "C").read()?;
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split_whitespace().collect()).collect();
    let starting = |word| rows.iter().filter(move |row| row.first() == Some(&word));

    ensure!(starting("Machine:").any(|row| row[1..].join(" ") == abi.machine), "is not for {}", abi.machine);

    let alignment = |row: &Vec<&str>| u64::from_str_radix(row.last()?.strip_prefix("0x")?, 16).ok();
    let least = starting("LOAD").map(alignment).min().flatten().unwrap_or(0);
    ensure!(least >= PAGE, "has a segment aligned to {least} bytes, so it fails on devices with 16 KB pages");

    let stubs = matches!(linker, Linker::Stubs);
    let needed = rows.iter().filter(|row| row.contains(&"(NEEDED)")).filter_map(|row| row.last());
    let needed: Vec<_> = needed.map(|name| name.trim_matches(['[', ']'])).collect();
    let linked = if stubs {
        needed == [STUB_MARK]
    } else {
        needed.contains(&"libc.so") && needed.iter().all(|name| SYSTEM_LIBRARIES.contains(name))
    };
    ensure!(linked, "depends on {needed:?}");

    // Number, value, size, type, binding, visibility, section, name.
    let symbols = rows.iter().filter(|row| row.len() >= 8 && row[4] == "GLOBAL");
    let (imports, exports): (Vec<_>, Vec<_>) = symbols.partition(|row| row[6] == "UND");
    // The NDK's linker has checked these against the real list.
    if stubs {
        let lines = SYSTEM_SYMBOLS.lines().filter(|line| !line.starts_with('#'));
        let known: Vec<_> = lines.flat_map(str::split_whitespace).collect();
        let unknown: Vec<_> = imports.iter().map(|row| row[7]).filter(|name| !known.contains(name)).collect();
        ensure!(
            unknown.is_empty(),
            "imports {unknown:?}; if API {MIN_API} has them, add them to system-symbols.txt"
        );
    }

    // JNA binds every function when the class loads, so one that is missing stops them all.
    let (found, missing): (Vec<_>, Vec<_>) =
        bound_functions(sh)?.into_iter().partition(|name| exports.iter().any(|row| row[7] == name));
    ensure!(!found.is_empty() && missing.is_empty(), "does not export {missing:?}");

    let bytes = library.metadata()?.len();
    let most = abi.most_bytes.unwrap_or(u64::MAX);
    ensure!(bytes <= most, "has {bytes} bytes, over its budget of {most}");
    let size = abi.most_bytes.map_or(String::new(), |most| format!(", {bytes} of {most} bytes"));
    println!("{}: 16 KB pages, {} functions exported{size}", abi.name, found.len());
    Ok(())
}

/// A crash report names a library by its build ID, and needs the functions' names from the file with the same one.
pub fn check_symbols(sh: &Shell, linker: &Linker, stripped: &Path, whole: &Path) -> Result<()> {
    let readelf = linker.readelf();
    let read = |file: &Path| cmd!(sh, "{readelf} -W --notes --syms {file}").env("LC_ALL", "C").read();
    let (stripped, whole) = (read(stripped)?, read(whole)?);
    let id = |text: &str| text.split_once("Build ID: ")?.1.split_whitespace().next().map(String::from);
    ensure!(
        id(&whole).is_some() && id(&whole) == id(&stripped),
        "does not share a build ID with its symbols"
    );
    ensure!(!stripped.contains("'.symtab'"), "is not stripped");
    ensure!(whole.contains("10framescore3run"), "has no names for the core's functions in its symbols");
    Ok(())
}

/// The functions that Kotlin binds by name.
pub fn bound_functions(sh: &Shell) -> Result<Vec<String>> {
    let sources =
        sh.read_dir(BINDINGS)?.iter().map(|file| sh.read_file(file)).collect::<Result<String, _>>()?;
    let names = sources.split("external fun ").skip(1).filter_map(|rest| rest.split('(').next());
    Ok(names.map(String::from).collect())
}
