//! The container does not change the verdict.

use serde_json::Value;

use super::tools::*;
use crate::support::*;

/// Each with how it is muxed. An MP4's index comes last unless it is asked for first.
const CONTAINERS: [(&str, &str); 5] = [
    ("mkv", ""),
    ("mp4", ""),
    ("first.mp4", "-movflags +faststart"),
    ("parts.mp4", "-movflags +frag_keyframe+delay_moov"),
    ("ts", ""),
];
/// What goes with the video.
const SOUNDS: [(&str, &str); 4] = [
    ("silent", ""),
    ("longer", "-i sound.m4a -i pictures.mkv -map 0 -map 1"),
    ("earlier", "-i sound.m4a -itsoffset 4 -i pictures.mkv -map 0 -map 1"),
    ("late", "-i sound.m4a -i pictures.mkv -map 1 -map 0 -output_ts_offset 100"),
];

/// The summaries of `pictures.mkv` in each container with each sound, from a file and from a pipe.
/// `filter` is for its packets, and `code` the exit status under `--max-still 3`.
fn summaries(desk: &Desk, containers: &[(&str, &str)], filter: &str, code: i32) -> Vec<(String, Value)> {
    desk.write("mean.onnx", framescore_testkit::models::mean(32));
    ffmpeg(desk, "-f lavfi -i sine=d=40:r=8000 sound.m4a");
    let mut summaries = Vec::new();
    for ((extension, muxing), (sound, inputs)) in
        containers.iter().flat_map(|it| SOUNDS.map(|sound| (it, sound)))
    {
        let (name, inputs) =
            (format!("{sound}.{extension}"), if inputs.is_empty() { "-i pictures.mkv" } else { inputs });
        ffmpeg(desk, &format!("{inputs} -c copy {filter} {muxing} {name}"));
        let call = |input| {
            format!("summary {input} --max-still 3 --poor-below 0 --model mean.onnx --mean 0 --std 1")
        };
        for (how, run) in
            [("file", desk.run(&call(&*name))), ("pipe", desk.pipe(&call("-"), desk.read(&name)))]
        {
            assert_eq!(run.code, Some(code), "{name} from a {how}: {}", run.err);
            let mut summary = run.rows().remove(0);
            summary["source"].take();
            summaries.push((format!("{name} from a {how}"), summary));
        }
    }
    summaries
}

#[test]
#[ignore = "needs ffmpeg"]
fn the_same_pictures_with_the_same_gaps_have_one_summary() {
    // When frames come, the exit status, the length, and the still stretches.
    let cases: [(&str, i32, f64, &[_]); 3] = [
        ("PTS", 0, 2.0, &[]),
        ("PTS+gte(N,30)*20/TB", 3, 22.0, &[(1.16, 21.2)]),
        ("PTS+gte(N,1)*2/TB+gte(N,48)*11/TB", 3, 15.0, &[(0.0, 2.04), (3.88, 14.92)]),
    ];
    for (times, code, length, stills) in cases {
        let desk = Desk::new();
        let source = "-f lavfi -i testsrc2=s=64x48:r=25:d=2";
        ffmpeg(
            &desk,
            &format!("{source} -vf scroll=h=0.05,setpts='{times}' -fps_mode passthrough -g 20 pictures.mkv"),
        );
        let summaries = summaries(&desk, &CONTAINERS, "", code);
        let first = &summaries[0].1;
        assert_eq!((&first["frames"], &first["duration_s"]), (&50.into(), &length.into()));
        assert_stretches(&first["intervals"], stills, 1e-6);
        summaries.iter().for_each(|(which, summary)| assert_eq!(summary, first, "{times} in {which}"));
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_recording_that_ends_on_a_held_frame_lasts_to_its_end() {
    let desk = Desk::new();
    // A key frame is last both in the file and on the screen, whatever the order of those before it.
    ffmpeg(&desk, "-f lavfi -i testsrc2=s=64x48:r=25:d=2,scroll=h=0.05 -force_key_frames 1.96 pictures.mkv");
    let held = "-bsf:v setts=pts=PTS:dts=DTS:duration='DURATION*if(eq(N,49),150,1)'";
    // A transport stream cannot say how long a frame stays.
    for (which, summary) in summaries(&desk, &CONTAINERS[..4], held, 3) {
        assert!((number(&summary["duration_s"]) - 7.96).abs() < 0.011, "{which}: {summary}");
        assert_stretches(&summary["intervals"], &[(1.96, 7.96)], 0.011);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn subtitles_and_a_second_video_do_not_lengthen_the_first() {
    let desk = Desk::new();
    desk.write("words.srt", "1\n00:00:00,000 --> 00:00:08,000\nHello\n");
    let moving = "-f lavfi -i testsrc2=s=64x48:r=25";
    ffmpeg(&desk, &format!("{moving}:d=2 -i words.srt words.mkv -c:s mov_text words.mp4"));
    ffmpeg(&desk, &format!("{moving}:d=2 {moving}:d=8 -map 0 -map 1 two.mkv -map 0 -map 1 two.mp4"));
    let rows = desk.run("summary words.mkv words.mp4 two.mkv two.mp4 --max-still 3").exits(0).rows();
    assert_eq!(column(&rows, "duration_s"), [2.0; 4]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_stretch_just_at_its_limit_passes_though_matroska_rounds_its_times() {
    let desk = Desk::new();
    let black = "drawbox=c=black:t=fill:enable='between(n,10,19)'";
    ffmpeg(&desk, &format!("-f lavfi -i testsrc2=s=64x48:r=30:d=1,{black} a.mkv a.mp4 -c:v libx264 a.ts"));
    desk.run("summary a.mkv a.mp4 a.ts --max-blank 0.3334").exits(0);
    assert_eq!(
        column(&desk.run("summary a.mkv a.mp4 a.ts --max-blank 0.33").exits(3).rows(), "passed"),
        [false; 3]
    );
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_animated_avif_is_a_video() {
    let desk = Desk::new();
    let frames = "-f lavfi -i testsrc2=s=64x48:r=2:d=1,tpad=stop_duration=5";
    let coded = "-c:v libaom-av1 -cpu-used 8";
    ffmpeg(&desk, &format!("{frames} {coded} a.avif"));
    ffmpeg(
        &desk,
        &format!(
            "{frames} -f lavfi -i color=white:s=64x48:r=2:d=6,format=gray -map 0 -map 1 {coded} alpha.avif"
        ),
    );
    for name in ["a.avif", "alpha.avif"] {
        let call = |input| format!("summary {input} --max-blank 2");
        for run in [desk.run(&call(name)), desk.pipe(&call("-"), desk.read(name))] {
            assert_eq!(run.exits(3).says(&["black for 5.00 s from 0:01.000"]).rows()[0]["frames"], 12);
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn jpegs_or_pngs_back_to_back_are_a_video() {
    let desk = Desk::new();
    for codec in ["mjpeg", "png"] {
        let frames = "-f lavfi -i testsrc2=s=320x240:r=25:d=1,tpad=stop_duration=2";
        ffmpeg(&desk, &format!("{frames} -c:v {codec} -f image2pipe frames"));
        let call = |input| format!("summary {input} --max-blank 1");
        for run in [desk.run(&call("frames")), desk.pipe(&call("-"), desk.read("frames"))] {
            assert_eq!(run.exits(3).says(&["black for 2.00 s"]).rows()[0]["frames"], 75, "{codec}");
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn matroska_as_gstreamer_begins_it_is_known_in_a_pipe() {
    let desk = Desk::new();
    ffmpeg(&desk, "-f lavfi -i testsrc2=s=64x48:r=25:d=1 -live 1 a.mkv");
    let header =
        b"\x1A\x45\xDF\xA3\x01\0\0\0\0\0\0\x14\x42\x82\x89matroska\0\x42\x87\x81\x02\x42\x85\x81\x02";
    let file = desk.read("a.mkv");
    let segment = file.windows(4).position(|id| id == b"\x18\x53\x80\x67").unwrap();
    assert_eq!(desk.pipe("summary -", [header, &file[segment..]].concat()).exits(0).rows()[0]["frames"], 25);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_piped_mp4_leaves_no_copy_behind() {
    let desk = Desk::new();
    ffmpeg(&desk, "-f lavfi -i testsrc2=s=320x240:r=25:d=2 -qp 0 a.mp4");
    let run = desk.shell("mkdir scratch; cat a.mp4 | TMPDIR=scratch framescore summary -").exits(0);
    assert_eq!(run.rows()[0]["frames"], 50);
    assert_eq!(desk.path("scratch").read_dir().unwrap().count(), 0);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_report_on_a_folder_judges_the_motion_of_its_videos() {
    let desk = Desk::new();
    desk.save("clips/a.png", &sample("sharp.png"));
    ffmpeg(&desk, "-loop 1 -i clips/a.png -frames:v 50 -qp 0 clips/b.mkv");
    desk.run("report clips --content camera -o r.html").exits(0);
    let page = String::from_utf8(desk.read("r.html")).unwrap();
    assert!(page.contains("it never moves") && !page.contains("No faults"));
}
