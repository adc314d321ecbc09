//! Stutter, freezes and changes of size, through an encoder.

use serde_json::Value;

use super::tools::*;
use crate::support::*;

const CODED: &str = "-pix_fmt yuv420p -preset ultrafast -crf 23";

/// ffmpeg's words for a camera that moves over the sample for `seconds`, and then `filters`.
fn pan(desk: &Desk, fps: u32, seconds: u32, filters: &str) -> String {
    desk.save("scene.png", &sample("sharp.png"));
    let path = r"abs(mod(2*n\,256)-128):abs(mod(n\,192)-96)";
    let camera = format!("loop=-1:1,setpts=N,trim=end={seconds},crop=256:192:{path}");
    format!("-framerate {fps} -i scene.png -vf {camera}{filters}")
}

fn summary(desk: &Desk, words: &str) -> Run {
    desk.run(&format!("summary {words} --score-fps 2"))
}

fn motion(run: &Run) -> Value {
    run.rows()[0]["motion"].clone()
}

#[test]
#[ignore = "needs ffmpeg"]
fn lost_frames_lower_the_rate_alike_as_gaps_and_as_repeats() {
    let desk = Desk::new();
    let fifth = ",select=not(mod(n\\,5))";
    ffmpeg(&desk, &format!("{} -r 60 {CODED} smooth.mp4", pan(&desk, 60, 2, "")));
    ffmpeg(&desk, &format!("{} -fps_mode vfr {CODED} gaps.mkv", pan(&desk, 60, 4, fifth)));
    ffmpeg(&desk, &format!("{} -r 60 {CODED} repeats.mp4", pan(&desk, 60, 4, &format!("{fifth},fps=60"))));
    assert_near(
        number(&motion(&summary(&desk, "smooth.mp4 --min-fps 60 --max-frozen 0").exits(0))["fps"]),
        60.0,
        1.0,
    );
    for name in ["gaps.mkv", "repeats.mp4"] {
        let run = summary(&desk, &format!("{name} --min-fps 30")).exits(3);
        assert_near(number(&motion(&run)["fps"]), 12.0, 0.5);
        run.says(&[name, "--min-fps 30", "12.0 a second for 3.", "from 0:00.0"]);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn two_pictures_a_second_in_a_25_fps_file_fail_the_rate() {
    let desk = Desk::new();
    ffmpeg(&desk, &format!("{} {CODED} slow.mp4", pan(&desk, 25, 6, ",fps=2,fps=25")));
    let run = summary(&desk, "slow.mp4 --min-fps 10").exits(3).says(&["--min-fps 10"]);
    assert_near(number(&motion(&run)["fps"]), 2.0, 0.2);
}

#[test]
#[ignore = "needs ffmpeg"]
fn three_short_freezes_add_up() {
    let desk = Desk::new();
    // Of each 50 frames, the 26th stays for 20.
    let frozen = ",select=not(between(mod(n\\,50)\\,26\\,44)),fps=25";
    ffmpeg(&desk, &format!("{} {CODED} call.mp4", pan(&desk, 25, 6, frozen)));
    let run = summary(&desk, "call.mp4 --max-frozen 2").exits(3);
    assert_stretches(&motion(&run)["freezes"], &[(1.0, 1.8), (3.0, 3.8), (5.0, 5.8)], 0.08);
    assert_near(number(&motion(&run)["frozen_s"]), 2.4, 0.1);
    run.says(&["--max-frozen 2", "0:01.000 to 0:01.800", "0:05.000 to 0:05.800"]);
    summary(&desk, "call.mp4 --max-frozen 2.5").exits(0);
    summary(&desk, "call.mp4 --max-frozen 0 --min-freeze 1").exits(0);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_camera_frozen_under_a_ticking_clock_is_one_freeze_also_if_it_never_ends() {
    let desk = Desk::new();
    let tick = |second| {
        format!(",drawbox={}:8:2:9:white:fill:enable=eq(mod(floor(t)\\,3)\\,{second})", 10 + 3 * second)
    };
    let clock = format!(",drawbox=6:5:40:15:black:fill{}", (0..3).map(tick).collect::<String>());
    let camera = pan(&desk, 25, 9, &format!(",select=not(between(n\\,51\\,199)),fps=25{clock}"));
    ffmpeg(&desk, &format!("{camera} {CODED} resumes.mp4"));
    ffmpeg(&desk, &format!("{camera} {CODED} -t 7.5 stays.mp4"));
    let rows = summary(&desk, "resumes.mp4 stays.mp4").exits(0).rows();
    assert_stretches(&rows[0]["motion"]["freezes"], &[(2.0, 8.0)], 0.08);
    assert_stretches(&rows[0]["motion"]["idle"], &[], 0.0);
    assert_stretches(&rows[1]["motion"]["freezes"], &[(2.0, 7.5)], 0.1);
    assert_stretches(&rows[1]["motion"]["idle"], &[], 0.0);
    let resting = summary(&desk, "stays.mp4 --content screen --max-frozen 0").exits(0).rows().remove(0);
    assert_eq!((&rows[1]["content"], &resting["content"]), (&"camera".into(), &"screen".into()));
    assert_near(number(&resting["motion"]["idle"][0]["end_s"]), 7.5, 0.1);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_fall_in_size_is_listed_and_fails_the_height() {
    let desk = Desk::new();
    for (name, size, start) in [("large.ts", "640x360", 9), ("small.ts", "160x90", 10)] {
        ffmpeg(
            &desk,
            &format!("{} -s {size} {CODED} -output_ts_offset {start} {name}", pan(&desk, 25, 1, "")),
        );
    }
    desk.write("call.ts", [desk.read("large.ts"), desk.read("small.ts")].concat());
    let run = summary(&desk, "call.ts --min-height 360").exits(3);
    assert_eq!(column(run.rows()[0]["sizes"].as_array().unwrap(), "width"), [640, 160]);
    run.says(&["160×90 for 1.00 s from 0:01.000 to 0:02.000", "--min-height 360"]);
    summary(&desk, "call.ts --min-height 90").exits(0);
    summary(&desk, "scene.png --min-height 2000").exits(3).says(&["scene.png", "--min-height"]);
    desk.run("report call.ts -o r.html --score-fps 2").exits(0);
    assert!(String::from_utf8(desk.read("r.html")).unwrap().contains("shrinks to 160×90"));
}

#[test]
#[ignore = "needs ffmpeg"]
fn one_colour_is_blank_whatever_an_encoder_makes_of_its_grain() {
    let desk = Desk::new();
    for (colour, grain) in [("gray", 6), ("blue", 12), ("0x208040", 25)] {
        ffmpeg(
            &desk,
            &format!(
                "-y -f lavfi -i color={colour}:640x360:15:2 -vf noise=alls={grain}:allf=t -preset veryfast -crf 26 a.mkv"
            ),
        );
        summary(&desk, "a.mkv --max-blank 1.9").exits(3).says(&["blank for 2.00 s"]);
    }
}
