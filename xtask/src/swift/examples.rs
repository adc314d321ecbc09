//! The Swift examples in the README and the docs, and the recipes that apps copy, as source files.

use anyhow::{Result, ensure};
use xshell::Shell;

use crate::sources::files;

/// Stand-ins with bodies, which are compiled with the examples.
pub const RUNNING_STAND_INS: &str = "bindings/swift/StandIns/*.swift";
/// The frameworks that they stand for. An example that imports one is a recipe, which the consumer runs.
const STOOD_FOR: [&str; 2] = ["import Vision", "import WebRTC"];
const PORTABLE: [&str; 2] = ["import Foundation", "import FrameScore"];

pub struct Example {
    pub file: String,
    pub source: String,
    /// The source for Linux, unless it needs one of Apple's frameworks.
    pub portable: Option<String>,
}

/// Each example but a recipe becomes the body of a function, so that it may hold statements and reuse names.
pub fn all(sh: &Shell) -> Result<Vec<Example>> {
    let mut pages = sh.read_dir("docs")?;
    pages.push("README.md".into());
    pages.retain(|page| page.extension().is_some_and(|extension| extension == "md") && sh.path_exists(page));
    let mut examples = Vec::new();
    for page in pages {
        let text = sh.read_file(&page)?;
        for (start, fence) in text.match_indices("```swift\n") {
            let code = text[start + fence.len()..].split("```").next().unwrap_or_default();
            let origin = format!("{}, line {}", page.display(), text[..start].lines().count() + 1);
            examples.push(example(&format!("example{}", examples.len()), &origin, code));
        }
    }
    ensure!(!examples.is_empty(), "the docs have no ```swift examples");
    for file in files(sh, &["bindings/swift/Recipes/*.swift"])? {
        examples.push(example(&format!("example{}", examples.len()), &file, &sh.read_file(&file)?));
    }
    Ok(examples)
}

fn example(name: &str, origin: &str, code: &str) -> Example {
    let (head, body): (Vec<_>, Vec<_>) = code.lines().partition(|line| line.starts_with("import "));
    let mut body = body.join("\n");
    if !head.iter().any(|line| STOOD_FOR.contains(line)) {
        body = format!("func {name}() async throws {{\n{body}\n}}");
    }
    let source =
        |head: &[&str]| format!("// From {origin}\n{}\n{}\n{body}\n", PORTABLE.join("\n"), head.join("\n"));
    let is_portable = head.iter().all(|line| PORTABLE.contains(line) || STOOD_FOR.contains(line));
    Example {
        file: format!("{name}.swift"),
        source: source(&head),
        portable: is_portable.then(|| source(&[])),
    }
}
