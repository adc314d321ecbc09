//! Matrices, ranges and HDR.

use super::tools::*;
use crate::support::*;

#[test]
#[ignore = "needs ffmpeg"]
fn each_matrix_range_and_depth_gives_the_picture_back() {
    let picture = gradient();
    let desk = desk_with(&picture);
    let tagged = |matrix, tag, range| {
        format!(
            "-vf scale=out_color_matrix={matrix}:out_range={range} -colorspace {tag} -color_range {range}"
        )
    };
    let outputs = [
        ("yuv420p", String::new()),
        ("yuv420p", tagged("bt709", "bt709", "tv")),
        ("yuv420p", tagged("bt601", "smpte170m", "pc")),
        ("yuv444p", tagged("bt709", "bt709", "pc")),
        ("yuv420p10le", tagged("bt2020", "bt2020nc", "tv")),
        ("yuv422p10le", tagged("bt709", "bt709", "pc")),
        ("bgr0", String::new()),
    ];
    let each = outputs
        .iter()
        .enumerate()
        .map(|(i, (format, tags))| format!(" {tags} -pix_fmt {format} -c:v ffv1 {i}.mkv"));
    ffmpeg(&desk, &format!("-i a.png {}", each.collect::<String>()));
    let rows = desk.rows("score 0.mkv 1.mkv 2.mkv 3.mkv 4.mkv 5.mkv 6.mkv --model echo.onnx");
    let errors: Vec<_> = rows.iter().map(|row| error(row, &picture)).collect();
    assert!(errors.len() == outputs.len() && errors.iter().all(|&error| error < 2.0), "{errors:?}");
    assert!(error(&desk.rows("score 1.mkv --matrix bt601 --model echo.onnx")[0], &picture) > 3.0);
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_hdr_tag_is_read_as_the_flag_would_be() {
    let desk = desk_with(&gradient());
    let ten_bits = "-pix_fmt yuv420p10le -c:v ffv1";
    let tag = format!("{ten_bits} -vf setparams=color_trc");
    let tagged = format!("{tag}=smpte2084 pq.mkv {tag}=arib-std-b67 hlg.mkv");
    ffmpeg(&desk, &format!("-i a.png {ten_bits} plain.mkv {tagged}"));
    let seen = |input: &str| desk.rows(&format!("score {input} --model echo.onnx"))[0]["values"].clone();
    for transfer in ["pq", "hlg"] {
        let tagged = seen(&format!("{transfer}.mkv"));
        assert!(tagged == seen(&format!("plain.mkv --transfer {transfer}")) && tagged != seen("plain.mkv"));
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn hdr_is_tone_mapped_when_only_the_container_tags_it() {
    let desk = desk_with(&gradient());
    let ten_bits = "-pix_fmt yuv422p10le -c:v";
    ffmpeg(&desk, &format!("-i a.png {ten_bits} prores_ks prores.mov {ten_bits} ffv1 ffv1.mkv"));
    let seen = |run: Run| run.exits(0).rows()[0]["values"].clone();
    let call = |input: &str| format!("score {input} --model echo.onnx --format jsonl");
    let cases = [
        ("prores.mov", "hlg", "arib-std-b67", "hlg.mov"),
        ("prores.mov", "pq", "smpte2084", "pq.mkv"),
        ("ffv1.mkv", "hlg", "arib-std-b67", "hlg.mkv"),
    ];
    for (plain, flag, tag, name) in cases {
        let tags = format!("-colorspace bt2020nc -color_primaries bt2020 -color_trc {tag}");
        ffmpeg(&desk, &format!("-i {plain} -c copy {tags} -movflags +write_colr+faststart {name}"));
        let expected = seen(desk.run(&call(&format!("{plain} --matrix bt2020 --transfer {flag}"))));
        assert!(expected != seen(desk.run(&call(&format!("{plain} --matrix bt2020")))), "{name}");
        assert!(seen(desk.run(&call(name))) == expected, "{name}");
        assert!(seen(desk.pipe(&call("-"), desk.read(name))) == expected, "{name}, piped");
    }
}
