//! The recording that Kotlin and Swift are held to as well.

use framescore_testkit::recording::{self, FPS, REST, RESTING, SIZE};
use serde_json::json;

use super::tools::*;
use crate::support::*;

#[test]
#[ignore = "needs ffmpeg"]
fn a_file_gives_the_frames_the_summary_and_the_verdict_of_the_test_vector() {
    let desk = Desk::new();
    desk.write("raw", recording::frames().flat_map(|raw| raw.bytes()).collect::<Vec<_>>());
    let ((width, height), rest) = (SIZE, REST.as_millis());
    let raw = format!("-f rawvideo -pix_fmt yuv420p -s {width}x{height} -r 25 -i raw");
    let times = format!(
        "-vf settb=1/1000,setpts=N*40+gt(N\\,{RESTING})*{rest} -fps_mode passthrough -enc_time_base 1/1000"
    );
    ffmpeg(&desk, &format!("{raw} {times} -c:v ffv1 -bsf:v setts=duration=40 a.mkv"));
    let (scores, summary) = recording::scored().unwrap();

    let rows = desk.rows(&format!("score a.mkv --matrix bt709 --score-fps {FPS}"));
    let found: Vec<_> =
        rows.iter().map(|row| (number(&row["frame"]) as u64, Some(number(&row["quality"]) as f32))).collect();
    assert_eq!(found, scores.iter().map(|score| (score.sequence, score.quality)).collect::<Vec<_>>());

    let gate = format!(
        "summary a.mkv --matrix bt709 --score-fps {FPS} --max-blank 0.5 --max-still 1 --min-height {height}"
    );
    let line = &desk.run(&gate).exits(3).rows()[0];
    let expected: serde_json::Map<_, _> =
        serde_json::from_str(&serde_json::to_string(&summary).unwrap()).unwrap();
    expected.iter().for_each(|(field, value)| assert_eq!(&line[field], value, "{field}"));
    let broken = summary.check(&recording::limits()).into_iter();
    assert_eq!(
        line["failures"],
        json!(broken.map(|it| it.to_string().replace("max_", "--max-")).collect::<Vec<_>>())
    );
}
