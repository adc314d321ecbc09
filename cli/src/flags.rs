//! The library's messages name options, as in "set `input_size`". Whoever reads them here has flags.

use std::fmt::Display;
use std::sync::OnceLock;

static KNOWN: OnceLock<Vec<String>> = OnceLock::new();

/// Takes the flags from the parser, so that a new one needs no entry here.
pub fn learn(parser: &clap::Command) {
    let flags = parser.get_subcommands().flat_map(clap::Command::get_arguments);
    _ = KNOWN.set(flags.filter_map(clap::Arg::get_long).map(String::from).collect());
}

/// A message of the library's, with each option that has a flag written as that flag.
pub fn named(message: impl Display) -> String {
    replace(&message.to_string(), KNOWN.get().map_or(&[], Vec::as_slice))
}

fn replace(message: &str, known: &[String]) -> String {
    let (mut text, mut rest) = (String::new(), message);
    while let Some((before, quoted)) = rest.split_once('`')
        && let Some((name, after)) = quoted.split_once('`')
    {
        let flag = name.replace('_', "-");
        // Tensors are quoted too, and many are called `output`: "is `output`", "`output` float32 [1, 2]".
        let is_tensor = before.ends_with(" is ")
            || after.split(' ').nth(2).is_some_and(|word| word.starts_with('['))
                && !after.starts_with(" is ");
        let is_option = known.contains(&flag) && !is_tensor && !message.contains(&format!("--{flag}"));
        text += &if is_option { format!("{before}--{flag}") } else { format!("{before}`{name}`") };
        rest = after;
    }
    text + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_become_flags_and_tensors_keep_their_names() {
        let known = ["mean", "std", "input-size", "output"].map(String::from);
        for (message, expected) in [
            ("set `mean` and `std`", "set --mean and --std"),
            ("`mean` is [1.0] and `input_size` is 9x9", "--mean is [1.0] and --input-size is 9x9"),
            ("set `input_size` (--input-size WxH)", "set `input_size` (--input-size WxH)"),
            (
                "`output` is `mean` but the model gives `output` float32 [1, 2]",
                "--output is `mean` but the model gives `output` float32 [1, 2]",
            ),
            ("run `pip install x`; an odd ` stays", "run `pip install x`; an odd ` stays"),
        ] {
            assert_eq!(replace(message, &known), expected);
        }
    }
}
