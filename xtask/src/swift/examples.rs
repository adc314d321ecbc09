//! The Swift examples in the README and the docs, as source files.

use anyhow::{Result, ensure};
use xshell::Shell;

const PORTABLE_MODULES: [&str; 2] = ["Foundation", "FrameScore"];

pub struct Example {
    pub name: String,
    pub source: String,
    /// Whether it imports one of Apple's frameworks.
    pub needs_apple: bool,
}

/// Each example becomes the body of a function, so that it may hold statements and reuse names.
/// Lines for a package manifest are not examples.
pub fn all(sh: &Shell) -> Result<Vec<Example>> {
    let mut pages = sh.read_dir("docs")?;
    pages.push("README.md".into());
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md") && sh.path_exists(page));
    let mut examples = Vec::new();
    for page in pages {
        let text = sh.read_file(&page)?;
        for (start, fence) in text.match_indices("```swift\n") {
            let code = text[start + fence.len()..].split("```").next().unwrap_or_default();
            if code.contains(".package(") {
                continue;
            }
            let (imports, body): (Vec<_>, Vec<_>) =
                code.lines().partition(|line| line.starts_with("import "));
            let name = format!("example{}", examples.len());
            let origin = format!("{}, line {}", page.display(), text[..start].lines().count() + 1);
            examples.push(Example {
                needs_apple: imports.iter().any(|line| !PORTABLE_MODULES.contains(&&line["import ".len()..])),
                source: format!(
                    "// From {origin}\nimport Foundation\nimport FrameScore\n{}\nfunc {name}() async throws {{\n{}\n}}\n",
                    imports.join("\n"),
                    body.join("\n")
                ),
                name,
            });
        }
    }
    ensure!(!examples.is_empty(), "the docs have no ```swift examples");
    Ok(examples)
}
