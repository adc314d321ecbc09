//! `-h` and `--help`.

use crate::support::*;

fn lists(call: &str, first_word: &str) -> bool {
    let help = Desk::new().run(call).exits(0).out;
    help.lines().any(|line| line.split_whitespace().next() == Some(first_word))
}

#[test]
fn an_own_models_flags_are_only_in_the_long_help_except_for_pack() {
    for command in ["score", "best", "capture", "report", "summary", "inspect", "bench"] {
        let (short, long) = (format!("{command} -h"), format!("{command} --help"));
        assert!(["--model", "--mean", "--maps"].iter().all(|flag| !lists(&short, flag)), "{command}");
        assert!(lists(&short, "--threads") && lists(&long, "--mean"), "{command}");
    }
    assert!(lists("pack -h", "--mean") && lists("score --help", "--maps"));
}

#[test]
fn soak_is_not_listed_but_has_its_help() {
    assert!(lists("--help", "bench") && !lists("--help", "soak") && lists("soak --help", "--frames"));
}
