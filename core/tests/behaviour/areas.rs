//! Areas and tiles, the display and ignored parts. `conformance/` checks their sizes on real pictures.

use framescore::{Areas, Error, Frame, Options, PixelFormat, Region, Rotation, Score, Scorer, Stream};
use framescore_testkit::{Picture, RawFrame, models};

use crate::{assert_close, assert_refused};

const LOWER_RIGHT: Region = Region { x: 0.5, y: 0.5, width: 0.5, height: 0.5 };

fn score(options: Options, frame: &Frame) -> Score {
    Scorer::open(&options.tiles(true)).unwrap().score(frame).unwrap()
}

/// A screen whose lower right quarter is that of `other`.
fn screen_with(other: &Picture) -> Picture {
    let screen = Picture::screen(560, 420, 1);
    Picture::from_fn(560, 420, |x, y| if x >= 280 && y >= 210 { other.at(x, y) } else { screen.at(x, y) })
}

fn partly_soft() -> Picture {
    screen_with(&Picture::screen(560, 420, 1).blurred(3))
}

/// The mean `soft` of the tiles whose centres lie in a region.
fn softness(score: &Score, within: Region) -> f32 {
    let inside = |tile: &Region| {
        (within.x..within.x + within.width).contains(&(tile.x + tile.width / 2.0))
            && (within.y..within.y + within.height).contains(&(tile.y + tile.height / 2.0))
    };
    let tiles = score.tiles.as_ref().unwrap().iter().filter(|(tile, _)| inside(tile));
    tiles.clone().map(|(_, areas)| areas.soft).sum::<f32>() / tiles.count() as f32
}

#[test]
fn tiles_say_where_the_upright_picture_is_soft_and_areas_are_their_mean() {
    let picture = partly_soft();
    let upright = score(Options::default(), &picture.frame());
    let (soft, sharp) =
        (softness(&upright, LOWER_RIGHT), softness(&upright, Region { x: 0.0, ..LOWER_RIGHT }));
    assert!(soft > sharp + 0.25, "{soft} and {sharp}");
    let tiles = upright.tiles.as_ref().unwrap();
    for (name, share) in upright.areas.unwrap().iter() {
        assert_close(&[tiles.shares(name).sum::<f32>() / tiles.iter().len() as f32], &[share], 1e-4);
    }

    let stored = picture.mirrored().turned(3);
    let turned =
        score(Options::default(), &stored.frame().with_rotation(Rotation::Clockwise90).with_mirror(true));
    assert_eq!((turned.tiles, turned.areas), (upright.tiles, upright.areas));
}

#[test]
fn tiles_count_black_bars_and_a_region_but_areas_do_not() {
    let picture = partly_soft();
    let boxed =
        Picture::from_fn(
            560,
            980,
            |x, y| if (280..700).contains(&y) { picture.at(x, y - 280) } else { [0; 3] },
        );
    let middle = Region { x: 0.0, y: 2.0 / 7.0, width: 1.0, height: 3.0 / 7.0 };
    let alone = score(Options::default(), &picture.frame()).areas.unwrap().soft;
    for frame in [boxed.frame(), boxed.frame().with_region(middle).unwrap()] {
        let score = score(Options::default(), &frame);
        assert_close(&[score.areas.unwrap().soft], &[alone], 0.08);
        assert_close(&[softness(&score, middle)], &[alone], 0.08);
        assert_close(&[softness(&score, Region { y: 5.0 / 7.0, height: 2.0 / 7.0, ..middle })], &[0.0], 1e-5);
    }
}

#[test]
fn tiles_come_only_on_request_from_a_scorer_or_a_stream_and_also_for_a_repeated_frame() {
    let picture = Picture::screen(320, 240, 2);
    for tiles in [false, true] {
        let options = Options::default().tiles(tiles);
        let (mut scorer, stream) = (Scorer::open(&options).unwrap(), Stream::open(&options).unwrap());
        let [first, again] = [(); 2].map(|()| scorer.score(&picture.frame()).unwrap());
        stream.submit(&picture.frame()).unwrap();
        assert!(first.areas.is_some() && first.tiles.is_some() == tiles && again.flags.unchanged);
        for other in [again, stream.next().unwrap().unwrap()] {
            assert_eq!((other.areas, &other.tiles), (first.areas, &first.tiles));
        }
    }
}

#[test]
fn nothing_in_an_ignored_part_changes_the_score() {
    let (soft, noisy) = (partly_soft(), screen_with(&Picture::noise(560, 420, 3)));
    let ignoring = Options::default().ignore(LOWER_RIGHT);
    for (options, format) in
        [(ignoring.clone(), PixelFormat::Nv12), (ignoring.display(300, 300), PixelFormat::Rgba)]
    {
        let [first, second] =
            [&soft, &noisy].map(|picture| score(options.clone(), &RawFrame::new(picture, format).frame()));
        assert_eq!(
            (first.quality, first.defects, &first.tiles),
            (second.quality, second.defects, &second.tiles)
        );
        assert_eq!(first.tiles.unwrap().get(6, 6), Some(Areas::default()));
    }
    let [seen, ignored] = [Options::default(), Options::default().ignore(LOWER_RIGHT)]
        .map(|options| score(options, &soft.frame()).areas.unwrap().soft);
    assert!(ignored < seen - 0.05, "{ignored} and {seen}");
}

#[test]
fn a_frame_with_nothing_but_an_ignored_part_is_blank() {
    let noise = Picture::noise(320, 240, 4);
    let picture =
        Picture::from_fn(320, 240, |x, y| if x >= 160 && y >= 120 { noise.at(x, y) } else { [230; 3] });
    let ignoring = || Options::default().ignore(LOWER_RIGHT);
    assert!(!score(Options::default(), &picture.frame()).flags.blank);
    for frame in [picture.frame(), picture.frame().with_region(LOWER_RIGHT).unwrap()] {
        let score = score(ignoring(), &frame);
        assert_eq!((score.flags.blank, score.quality), (true, Some(0.0)));
    }
}

#[test]
fn a_small_frame_pays_for_being_enlarged_to_a_display() {
    let picture = Picture::screen(426, 240, 5);
    let [own, fitting, large] =
        [Options::default(), Options::default().display(426, 900), Options::default().display(1920, 1080)]
            .map(|options| score(options, &picture.frame()).quality.unwrap());
    assert!(own == fitting && large < own - 0.15, "{own}, {fitting} and {large}");
}

#[test]
fn what_cannot_apply_is_refused_with_its_name() {
    let own = || models::options(models::mean(8), |_| {});
    let halves = [0.0, 0.5].map(|y| Region { x: 0.0, y, width: 1.0, height: 0.5 });
    for (options, words) in [
        (own().display(1920, 1080), ["`display`", "default model"]),
        (own().tiles(true), ["`tiles`", "default model"]),
        (Options::default().display(1920, 0), ["`display` cannot be 1920x0", "16384"]),
        (halves.into_iter().fold(Options::default(), Options::ignore), ["`ignore`", "leave nothing"]),
    ] {
        let error = assert_refused(&options, &words);
        assert!(matches!(error, Error::InvalidArgument(_)));
        assert!(
            matches!(error.options(), [option] if words[0].starts_with(&format!("`{option}`"))),
            "{error:?}"
        );
    }
    let mut scorer = Scorer::open(&own().ignore(LOWER_RIGHT)).unwrap();
    assert!(scorer.info().warnings.iter().any(|warning| warning.contains("`ignore`")));
    assert_eq!(scorer.score(&Picture::noise(8, 8, 6).frame()).unwrap().areas, None);
}
