//! `score --sort`.

use framescore_testkit::{Picture, models};

use crate::support::*;

#[test]
fn each_format_has_the_same_rows_worst_first_in_spite_of_a_bad_file() {
    let desk = Desk::new();
    for (name, blur) in [("a", 1), ("b", 5), ("c", 0), ("e", 5)] {
        desk.save(format!("photos/{name}.png"), &sample("sharp.png").blurred(blur));
    }
    desk.write("photos/d.png", "");
    for (format, header) in [("table", 1), ("csv", 1), ("jsonl", 0)] {
        let run =
            |sort| desk.run(&format!("score photos --format {format} {sort}")).exits(1).says(&["d.png"]);
        let (plain, sorted) = (run("").out, run("--sort quality").out);
        let plain: Vec<_> = plain.lines().collect();
        let expected = (0..header).chain([1, 3, 0, 2].map(|row| header + row)).map(|line| plain[line]);
        assert_eq!(sorted.lines().collect::<Vec<_>>(), expected.collect::<Vec<_>>());
    }
}

#[test]
fn it_is_refused_for_a_live_source_and_for_a_model_that_names_no_quality() {
    let desk = Desk::new();
    let picture = Picture::flat(4, 4, [9; 3]);
    desk.save("a.png", &picture);
    desk.echo_model(&picture);
    desk.write("mean.onnx", models::mean(8));
    desk.run("score a.png --sort quality --live").exits(2).says(&["--sort", "--live", "leave out"]);
    desk.run("score a.png --sort quality --model echo.onnx").exits(2).says(&["--index"]);
    assert_eq!(desk.rows("score a.png --sort quality --model mean.onnx --mean 0 --std 1").len(), 1);
}
