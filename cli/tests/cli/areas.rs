//! Areas, `--tiles`, `--display` and `--ignore`.

use framescore_testkit::{Picture, models};

use crate::support::*;

/// `broken.png` is the sample with its lower 60% green, as a decoder leaves it.
fn desk() -> Desk {
    let (desk, sharp) = (Desk::new(), sample("sharp.png"));
    let lost = |x, y| if y < sharp.height * 2 / 5 { sharp.at(x, y) } else { [0, 135, 0] };
    desk.save("shots/broken.png", &Picture::from_fn(sharp.width, sharp.height, lost));
    desk.save("shots/sharp.png", &sharp);
    desk
}

#[test]
fn every_format_says_how_much_is_broken_and_on_request_where() {
    let desk = desk();
    assert!(
        desk.rows("score shots").iter().all(|row| row["areas"].is_object() && row.get("tiles").is_none())
    );
    let row = desk.rows("score shots/broken.png --tiles").remove(0);
    assert_near(number(&row["areas"]["broken"]), 0.6, 0.2);
    let (columns, tiles) = (number(&row["tiles"]["columns"]) as usize, numbers(&row["tiles"]["broken"]));
    assert_eq!(tiles.len(), columns * number(&row["tiles"]["rows"]) as usize);
    assert!(tiles[columns / 2] < 0.3 && tiles[tiles.len() - columns / 2] > 0.6, "{tiles:?}");
    assert_eq!(desk.rows("score shots/broken.png --tiles --live")[0]["tiles"], row["tiles"]);

    let csv = desk.run("score shots/broken.png --tiles --format csv").exits(0).out;
    let (header, cells) = csv.trim().split_once('\n').unwrap();
    let added = "soft,glare,broken,tiles_columns,tiles_rows,tiles_soft,tiles_glare,tiles_broken";
    assert!(header.ends_with(&format!(",values,shape,{added}")), "{header}");
    let listed = cells.rsplit(',').next().unwrap().split(' ').map(|share| share.parse::<f64>().unwrap());
    assert_eq!(listed.collect::<Vec<_>>(), tiles);
    let best = desk.run("best shots -n 1 -o best --format csv").exits(0).out;
    assert!(best.lines().next().unwrap().ends_with(",shape,file,soft,glare,broken"), "{best}");

    let table = desk.run("score shots/broken.png --tiles").exits(0).out;
    let lines: Vec<Vec<_>> = table.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!((lines[1][2], &lines[2]), ("broken", &vec!["soft", "glare", "broken"]), "{table}");
    assert_eq!(lines[3..].concat().len(), 3 * tiles.len(), "{table}");
}

#[test]
fn a_display_and_an_ignored_part_reach_every_command() {
    let desk = desk();
    let quality = |call: &str| number(&desk.rows(call)[0]["quality"]);
    for (input, flag, gain) in
        [("sharp", "--display 1920x1080", -1.0), ("broken", "--ignore 0,0.39,1,0.61", 1.0)]
    {
        let call = format!("shots/{input}.png {flag}");
        let expected = quality(&format!("score {call}"));
        assert!(gain * (expected - quality(&format!("score shots/{input}.png"))) > 0.1, "{flag}");
        assert_near(
            number(&desk.run(&format!("summary {call}")).exits(0).rows()[0]["quality"]["mean"]),
            expected,
            1e-3,
        );
        assert_eq!(quality(&format!("best {call} -n 1 -o best")), expected);
        desk.run(&format!("report {call} -o r.html")).exits(0);
        assert!(String::from_utf8(desk.read("r.html")).unwrap().contains(&format!("<b>{expected:.2}</b>")));
    }
}

#[test]
fn the_report_draws_tiles_where_a_picture_is_broken() {
    let desk = desk();
    desk.run("report shots -o r.html").exits(0);
    let page = String::from_utf8(desk.read("r.html")).unwrap();
    let worst = page.split("<figure").find(|figure| figure.contains("data-fault=\"broken\"")).unwrap();
    let tops = worst.split("<rect class=\"broken\"").skip(1).map(|tile| tile.split('"').nth(3).unwrap());
    let tops: Vec<f64> = tops.map(|top| top.parse().unwrap()).collect();
    let (below, above): (Vec<f64>, Vec<f64>) = tops.iter().partition(|&&top| top > 0.25 * 288.0);
    assert!(below.len() >= 28 && above.len() <= 3, "{tops:?}");
    assert!(!page.split("<figure").last().unwrap().contains("class=\"tiles\""), "the best has none");
}

#[test]
fn an_own_model_refuses_what_cannot_apply_to_it() {
    let desk = desk();
    desk.write("mean.onnx", models::mean(8));
    let run = |call: &str| desk.run(&format!("{call} shots/sharp.png --model mean.onnx --mean 0 --std 1"));
    for call in [
        "score --tiles",
        "summary --display 640x480",
        "score --ignore 0,0,1,0.1",
        "best --ignore 0,0,1,0.1 -o best",
    ] {
        run(call).exits(2).says(&[call.split(' ').nth(1).unwrap(), "belongs to the default model"]);
    }
    run("summary --ignore 0,0,1,0.1").exits(0).says(&["ignore", "only to motion"]);
    desk.run("score shots --ignore 0,0,1,1").exits(2).says(&["--ignore", "leave nothing"]);
}
