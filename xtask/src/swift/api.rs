//! The record of the Swift API, with its Apple layer, so that no change to it passes unseen.

use anyhow::Result;
use xshell::{Shell, cmd};

use super::prepare::{SCRATCH, keep_current};

const RECORD: &str = "bindings/swift/api.txt";
/// Words that tell a reader nothing.
const CLUTTER: &str = "FrameScore. Swift. _Concurrency. FoundationEssentials. Foundation. AppleFrameworks.";
const ATTRIBUTES: [&str; 3] = ["@_hasInitialValue", "@_hasStorage", "@inlinable"];
/// Lines that start so are the header, private storage, or what any `Hashable` or raw value brings.
const LEFT_OUT: &str = "//,#,import ,deinit,internal ,private ,final internal ,final private ,@_implements,\
                        public func hash(,public var hashValue,public typealias ";

/// `module` is the compiler's arguments for `FrameScore`: its sources, and where its imports are.
pub fn check(sh: &Shell, module: &[String]) -> Result<()> {
    let (interface, fresh) = (format!("{SCRATCH}/FrameScore.swiftinterface"), format!("{SCRATCH}/api.txt"));
    // It warns that an interface is meant for library evolution, which Linux's Foundation does not allow.
    cmd!(sh, "swiftc -frontend -typecheck -swift-version 6 -suppress-warnings -module-name FrameScore")
        .args(["-experimental-skip-non-inlinable-function-bodies", "-emit-module-interface-path", &interface])
        .args(module)
        .quiet()
        .run()?;
    sh.write_file(&fresh, readable(&sh.read_file(interface)?))?;
    keep_current(sh, RECORD, &fresh)
}

fn readable(interface: &str) -> String {
    let text = CLUTTER.split(' ').fold(interface.to_owned(), |text, word| text.replace(word, ""));
    let text = ATTRIBUTES.iter().fold(text, |text, word| text.replace(&format!("{word} "), ""));
    let text = ["  ", "    "]
        .iter()
        .fold(text, |text, indent| text.replace(&format!("{{\n{indent}  get\n{indent}}}"), "{ get }"));
    let is_shown = |line: &&str| !LEFT_OUT.split(',').any(|start| line.trim_start().starts_with(start));
    text.lines().filter(is_shown).flat_map(|line| [line, "\n"]).collect()
}
