//! The table, CSV and completions, and users' text in them.

use crate::support::*;

#[test]
fn the_table_names_each_samples_defect() {
    let run = Run::of(Desk::new().command("score").arg(sample_path(""))).exits(0);
    let line = |name: &str| run.out.lines().find(|line| line.ends_with(name)).unwrap();
    for (name, defect) in [
        ("blurred.png", "blur"),
        ("noisy.jpg", "noise"),
        ("compressed.jpg", "compression"),
        ("dark.png", "underexposure"),
        ("bright.jpg", "overexposure"),
        ("sharp.png", "-"),
    ] {
        assert_eq!(line(name).split_whitespace().nth(2), Some(defect), "{}", run.out);
    }
    assert_eq!(run.err, "", "progress is for terminals only");
}

#[test]
fn csv_has_the_numbers_of_jsonl_and_no_name_becomes_a_formula() {
    let (desk, names) = (Desk::new(), ["=1+1.png", "@SUM(A1).png", "-2.png", "a,\"b\"\n.png"]);
    names.iter().for_each(|name| desk.save(name, &gradient()));
    let json = Run::of(desk.command("score --format jsonl --").args(names)).exits(0).rows();
    let text = Run::of(desk.command("score --format csv --").args(names)).exits(0).out;
    let rows: Vec<std::collections::HashMap<String, String>> =
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect();
    assert_eq!(rows.len(), names.len());
    for ((row, json), name) in rows.iter().zip(&json).zip(names) {
        assert_eq!(json["source"], name);
        assert!(!row["source"].starts_with(['=', '+', '-', '@']), "{row:?}");
        assert_eq!(desk.path(&row["source"]), desk.path(name));
        assert_near(row["quality"].parse().unwrap(), number(&json["quality"]), 1e-9);
        assert_near(row["noise"].parse().unwrap(), number(&json["defects"]["noise"]), 1e-9);
        assert_eq!([&row["frame"], &row["time_s"], &row["change"]], ["0", "", ""]);
    }
}

#[test]
fn a_name_cannot_command_the_terminal() {
    let desk = Desk::new();
    desk.save("shots/\x1b[2Jgood\n.png", &gradient());
    desk.write("shots/\x1b]0;bad\x07.png", "");
    let run = desk.run("score shots").exits(1).says(&["bad", "empty"]);
    assert_eq!(run.out.lines().count(), 2);
    assert!(!(run.out + &run.err).contains(['\x1b', '\x07']));
}

#[test]
fn bash_completes_a_flags_choices() {
    let desk = Desk::new();
    desk.write("script", desk.run("completions bash").exits(0).out);
    let ask = "source $0; COMP_WORDS=(framescore score --post s); COMP_CWORD=3; \
               _framescore framescore s --post; echo ${COMPREPLY[@]}";
    let run = Run::of(std::process::Command::new("bash").args(["-c", ask]).arg(desk.path("script")));
    assert_eq!(run.out, "softmax sigmoid\n");
}
