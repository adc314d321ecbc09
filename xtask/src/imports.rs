//! Checks that no modules import each other in a circle. Neighbours are compared, each with all that is inside it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, ensure};
use petgraph::algo::has_path_connecting;
use petgraph::graphmap::DiGraphMap;
use syn::visit::{self, Visit};
use xshell::Shell;

use crate::sources;

const CRATES: [&str; 7] =
    ["core", "cli", "output", "xtask", "bindings/ffi", "bindings/gstreamer", "bindings/web"];

type Module = Vec<String>;

/// The paths that one file names, and those that its `use` lines give a name to.
#[derive(Default)]
struct Names {
    paths: Vec<Module>,
    imported: BTreeMap<String, Module>,
}

impl Names {
    fn add_tree(&mut self, tree: &syn::UseTree, mut path: Module) {
        match tree {
            syn::UseTree::Path(step) => {
                self.add_tree(&step.tree, [path, vec![step.ident.to_string()]].concat())
            }
            syn::UseTree::Group(group) => {
                group.items.iter().for_each(|item| self.add_tree(item, path.clone()))
            }
            syn::UseTree::Name(syn::UseName { ident })
            | syn::UseTree::Rename(syn::UseRename { ident, .. }) => {
                path.push(ident.to_string());
                self.imported.insert(ident.to_string(), path.clone());
                self.paths.push(path);
            }
            syn::UseTree::Glob(_) => self.paths.push(path),
        }
    }
}

impl Visit<'_> for Names {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_tree(&item.tree, Vec::new());
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    /// The only inline modules are tests, which may import anything.
    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}
}

/// The module that defines what `path` names, as seen from `from`.
fn resolve(files: &BTreeMap<Module, Names>, from: &Module, path: &[String]) -> Module {
    let mut at = from.clone();
    for (index, name) in path.iter().enumerate() {
        let child = [at.clone(), vec![name.clone()]].concat();
        match name.as_str() {
            "crate" => at.clear(),
            "super" => drop(at.pop()),
            _ if files.contains_key(&child) => at = child,
            _ if index == 0 => break,
            _ => return files[&at].imported.get(name).map_or(at.clone(), |path| resolve(files, &at, path)),
        }
    }
    at
}

/// The imports that lie on a circle.
fn circles(files: &BTreeMap<Module, Names>) -> Vec<String> {
    let mut edges = BTreeSet::new();
    for (from, names) in files {
        for to in names.paths.iter().map(|path| resolve(files, from, path)) {
            if let Some(depth) = from.iter().zip(&to).position(|(a, b)| a != b) {
                edges.insert((from[..=depth].join("::"), to[..=depth].join("::")));
            }
        }
    }
    let graph = DiGraphMap::<&str, ()>::from_edges(edges.iter().map(|(from, to)| (&from[..], &to[..])));
    let returns = |(from, to): &&(String, String)| has_path_connecting(&graph, &to[..], &from[..], None);
    edges.iter().filter(returns).map(|(from, to)| format!("{from} → {to}")).collect()
}

fn read(file: &Path, text: &str) -> Result<(Module, Names)> {
    let mut module: Module =
        file.with_extension("").iter().map(|part| part.to_string_lossy().into()).collect();
    module.pop_if(|last| ["mod", "lib", "main"].contains(&last.as_str()));
    let mut names = Names::default();
    names.visit_file(&syn::parse_file(text)?);
    Ok((module, names))
}

pub fn check(sh: &Shell) -> Result<()> {
    let mut found = String::new();
    for package in CRATES {
        let folder = format!("{package}/src");
        let listed = sources::files(sh, &[&format!("{folder}/*.rs")])?;
        let files = listed.iter().filter(|file| !file.contains("/tests"));
        let files = files.map(|file| read(Path::new(file).strip_prefix(&folder)?, &sh.read_file(file)?));
        circles(&files.collect::<Result<_>>()?)
            .iter()
            .for_each(|edge| found += &format!("\n  {package}: {edge}"));
    }
    ensure!(
        found.is_empty(),
        "these imports run in a circle; move what they share into a module of its own:{found}"
    );
    Ok(())
}

#[test]
fn a_circle_is_found_through_a_name_that_the_root_passes_on() {
    let with = |stats: &str| {
        let root = "pub use stream::{BackOff, Stream}; pub use stats::Stats;";
        let files = [
            ("lib.rs", root),
            ("stream/mod.rs", ""),
            ("stream/admission.rs", "use crate::Stats;"),
            ("stats.rs", stats),
        ];
        circles(&files.iter().map(|(file, text)| read(Path::new(file), text).unwrap()).collect())
    };
    assert_eq!(with("fn rate() -> crate::BackOff {}"), ["stats → stream", "stream → stats"]);
    assert!(with("use std::time::Duration;").is_empty());
}
