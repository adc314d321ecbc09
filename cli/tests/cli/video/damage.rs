//! A video is damaged if pictures that a player would show were lost or harmed, and only then.

use super::tools::*;
use crate::support::*;

const PACKET: usize = 188;
const MOVING: &str = "-f lavfi -i testsrc2=s=160x120:r=25:d=3";
/// With a key frame each second.
const CODECS: [(&str, &str); 3] = [
    ("h264", "-c:v libx264 -x264-params keyint=25:scenecut=0"),
    ("hevc", "-c:v libx265 -x265-params keyint=25:scenecut=0:open-gop=0:log-level=none"),
    ("mpeg2", "-c:v mpeg2video -g 25"),
];

/// From the file and from a pipe.
fn runs(desk: &Desk, name: &str) -> [Run; 2] {
    desk.write("mean.onnx", framescore_testkit::models::mean(8));
    let call = |input| format!("summary {input} --model mean.onnx --mean 0 --std 1");
    [desk.run(&call(name)), desk.pipe(&call("-"), desk.read(name))]
}

#[track_caller]
fn assert_whole(desk: &Desk, name: &str, frames: u64) {
    for run in runs(desk, name) {
        assert_eq!((run.code, &*run.err), (Some(0), ""), "{name}");
        assert_eq!(run.rows()[0]["frames"], frames, "{name}");
    }
}

#[track_caller]
fn assert_damaged(desk: &Desk, name: &str) {
    for run in runs(desk, name) {
        assert_eq!(run.code, Some(1), "{name}");
        assert_eq!(run.says(&["damaged or truncated"]).rows()[0]["passed"], false, "{name}");
    }
}

/// Where each frame of a transport stream begins, as ffmpeg muxes it.
fn frame_starts(stream: &[u8]) -> Vec<usize> {
    (0..stream.len()).step_by(PACKET).filter(|&at| stream[at + 1..at + 3] == [0x41, 0]).collect()
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_cut_at_an_open_gop_is_whole() {
    let desk = Desk::new();
    let coding = "open-gop=1:keyint=25:scenecut=0:b-adapt=0:bframes=4:repeat-headers=1";
    ffmpeg(&desk, &format!("{MOVING} -x264-params {coding} all.mp4"));
    // An MP4 hides what lies between the key frame and the cut.
    for (name, frames) in [("cut.mkv", 50), ("cut.ts", 50), ("cut.mp4", 45)] {
        ffmpeg(&desk, &format!("-ss 1.2 -i all.mp4 -c copy {name}"));
        assert_whole(&desk, name, frames);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn faults_in_the_sound_or_beside_the_pictures_are_no_damage() {
    let desk = Desk::new();
    ffmpeg(&desk, &format!("{MOVING} -f lavfi -i sine=d=3 -c:a mp3 good.mkv"));
    for name in ["a.mkv", "a.mp4", "a.ts"] {
        ffmpeg(&desk, &format!("-i good.mkv -c copy -bsf:a noise=amount=3 {name}"));
        assert_whole(&desk, name, 75);
    }
    ffmpeg(&desk, "-i good.mkv -frames:v 1 -an one.jpg");
    let short_segment = [b"\xFF\xD8\xFF\xE1\0\x04ab", &desk.read("one.jpg")[2..]].concat();
    desk.write("camera.mjpeg", short_segment.repeat(5));
    ffmpeg(&desk, "-i camera.mjpeg -c copy camera.avi");
    assert_whole(&desk, "camera.avi", 5);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_stream_that_was_joined_between_key_frames_starts_at_the_next() {
    let desk = Desk::new();
    for (codec, coding) in CODECS {
        ffmpeg(&desk, &format!("{MOVING} {coding} all.ts"));
        let (all, name) = (desk.read("all.ts"), format!("{codec}.ts"));
        for within in [0, 100] {
            desk.write(&name, &all[frame_starts(&all)[10] + within..]);
            assert_whole(&desk, &name, 50);
        }
    }
    ffmpeg(&desk, &format!("{MOVING} -c:v libvpx -g 25 -keyint_min 25 -auto-alt-ref 0 all.webm"));
    ffmpeg(&desk, "-i all.webm -ss 0.3 -c copy -copyinkf call.webm");
    assert_whole(&desk, "call.webm", 50);
}

#[test]
#[ignore = "needs ffmpeg"]
fn segments_that_were_joined_are_whole_and_lost_packets_are_damage() {
    let desk = Desk::new();
    for (codec, coding) in CODECS {
        let parts = "-f segment -segment_time 1.3 -break_non_keyframes 1 part%d.ts";
        ffmpeg(&desk, &format!("{MOVING} {coding} all.ts"));
        ffmpeg(&desk, &format!("-i all.ts -c copy {parts}"));
        let name = format!("{codec}.ts");
        desk.write(&name, ["part0.ts", "part1.ts", "part2.ts"].map(|part| desk.read(part)).concat());
        assert_whole(&desk, &name, 75);

        let all = desk.read("all.ts");
        let key_frame = frame_starts(&all)[25];
        desk.write(&name, [&all[..key_frame + 3 * PACKET], &all[key_frame + 5 * PACKET..]].concat());
        assert_damaged(&desk, &name);
        // Whole frames, up to the tables before a key frame.
        desk.write(
            &name,
            [&all[..frame_starts(&all)[30]], &all[frame_starts(&all)[50] - 2 * PACKET..]].concat(),
        );
        assert_damaged(&desk, &name);
        desk.write(&name, &all[..key_frame + 50]);
        assert_damaged(&desk, &name);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_stream_that_stops_within_its_sound_is_damaged_and_stray_bytes_after_it_are_not() {
    let desk = Desk::new();
    for (name, prefix, sound) in [("all.ts", 0, [0x41, 1]), ("all.m2ts", 4, [0x71, 0])] {
        ffmpeg(&desk, &format!("{MOVING} -f lavfi -i sine=d=3 -c:v libx264 -c:a ac3 {name}"));
        let all = desk.read(name);
        let mut packets = (prefix..all.len()).step_by(prefix + PACKET);
        let middle = packets.find(|&at| at > all.len() / 2 && all[at + 1..at + 3] == sound).unwrap();
        desk.write(name, &all[..middle + 50]);
        assert_damaged(&desk, name);
        desk.write(name, [&all[..], b"TAG and a title"].concat());
        assert_whole(&desk, name, 75);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_harmed_frame_is_damage_wherever_it_is_and_whatever_the_file_is_called() {
    let desk = Desk::new();
    ffmpeg(&desk, &format!("{MOVING} {} all.mkv", CODECS[0].1));
    for (frame, name) in [(0, "first.mkv"), (30, "ICC-SEI.mkv")] {
        ffmpeg(&desk, &format!("-i all.mkv -c copy -bsf:v noise=amount='20*eq(n,{frame})' {name}"));
        assert_damaged(&desk, name);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_mp4_that_stops_between_frames_is_damaged_and_a_file_that_lost_only_sound_is_whole() {
    let desk = Desk::new();
    for layout in ["faststart", "frag_keyframe+empty_moov"] {
        ffmpeg(&desk, &format!("{MOVING} -bf 0 -movflags {layout} all.mp4"));
        let all = desk.read("all.mp4");
        // Each unit of H.264 begins with its length.
        let first = all.windows(4).position(|kind| kind == b"mdat").unwrap() + 4;
        let after = |at: usize| at + 4 + u32::from_be_bytes(all[at..at + 4].try_into().unwrap()) as usize;
        desk.write("cut.mp4", &all[..(0..30).fold(first, |at, _| after(at))]);
        assert_damaged(&desk, "cut.mp4");
    }
    ffmpeg(&desk, &format!("{MOVING} -f lavfi -i sine=d=20 -movflags faststart all.mp4"));
    let all = desk.read("all.mp4");
    desk.write("cut.mp4", &all[..all.len() - 5000]);
    assert_eq!(desk.run("summary cut.mp4").exits(0).rows()[0]["frames"], 75);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_y4m_that_is_cut_short_is_reported() {
    let desk = Desk::new();
    for format in ["yuv420p", "yuv422p", "yuv411p", "yuv444p10le", "yuva444p", "gray", "gray16le"] {
        let name = format!("{format}.y4m");
        ffmpeg(
            &desk,
            &format!("-f lavfi -i testsrc=s=62x47 -frames:v 3 -pix_fmt {format} -strict -1 {name}"),
        );
        assert_whole(&desk, &name, 3);
        let whole = desk.read(&name);
        desk.write(&name, &whole[..whole.len() - 1]);
        assert_damaged(&desk, &name);
    }
}
