//! What comes back from an own model.

use framescore::{Error, Layout, Post, Score, Scorer, Settings, Stream};
use framescore_testkit::onnx::{Attribute, Graph, Type};
use framescore_testkit::{Picture, models};

use crate::assert_close;

/// Scores with a model that always gives `values` in `shape`.
fn answer(shape: &[i64], values: &[f32], adjust: impl FnOnce(&mut Settings)) -> Score {
    let graph =
        Graph::default().input("x", Type::F32, &[1, -1, -1, -1]).constant("c", Type::F32, shape, values);
    let model = graph.node("Identity", &["c"], "y", &[]).output("y", Type::F32).model();
    let options = models::options(model, |settings| {
        (settings.layout, settings.input_size) = (Some(Layout::Nchw), Some((2, 2)));
        adjust(settings);
    });
    Scorer::open(&options).unwrap().score(&Picture::flat(1, 1, [0; 3]).frame()).unwrap()
}

fn after(post: Post, shape: &[i64], values: &[f32]) -> Score {
    answer(shape, values, |settings| settings.post = Some(post))
}

#[test]
fn each_step_follows_its_formula() {
    let logits = [0.0, 3_f32.ln()];
    for (post, values, expected) in [
        (Post::None, &[-7.0, 900.0], &[-7.0, 900.0][..]),
        (Post::Softmax, &logits, &[0.25, 0.75]),
        (Post::Softmax, &[1e30, -1e30], &[1.0, 0.0]),
        (Post::Sigmoid, &logits, &[0.5, 0.75]),
        (Post::Sigmoid, &[1e30, -1e30], &[1.0, 0.0]),
        (Post::MinMax, &[f32::MAX, f32::MIN], &[1.0, 0.0]),
        (Post::MinMax, &[4.0, 4.0], &[0.0, 0.0]),
        (Post::Argmax, &logits, &[1.0]),
        (Post::Argmax, &[2.0, 2.0], &[0.0]),
        (Post::Expectation, &logits, &[0.75]),
        (Post::Expectation, &[0.1, 0.9], &[0.9]),
    ] {
        assert_close(&after(post, &[1, 2], values).values, expected, 1e-6);
    }
}

#[test]
fn classes_are_found_per_pixel_in_either_layout() {
    let planes = [5.0, 0.0, 1.0, /* class 1 */ 0.0, 0.0, 9.0];
    let classes = after(Post::Argmax, &[1, 2, 1, 3], &planes);
    assert_eq!((&classes.values[..], &classes.shape[..]), (&[0.0, 0.0, 1.0][..], &[1, 1, 3][..]));
    assert_close(
        &after(Post::Softmax, &[1, 2, 1, 3], &planes).values,
        &[0.9933, 0.5, 0.0003, 0.0067, 0.5, 0.9997],
        1e-4,
    );
    for (layout, axis) in [(Layout::Nhwc, None), (Layout::Nchw, Some(3))] {
        let last = answer(&[1, 1, 3, 2], &planes, |s| {
            (s.post, s.layout, s.class_axis) = (Some(Post::Argmax), Some(layout), axis)
        });
        assert_eq!(last.values, [0.0, 0.0, 1.0]);
    }
}

#[test]
fn quality_is_the_indexed_or_only_value_and_is_never_overridden() {
    assert_eq!(answer(&[1, 2], &[-4.0, 17.0], |settings| settings.index = Some(1)).quality, Some(17.0));
    assert_eq!(answer(&[1, 2], &[-4.0, 17.0], |_| {}).quality, None);
    let only = answer(&[], &[-4.0], |_| {});
    assert_eq!(
        (only.quality, only.defects, only.flags.blank, &only.shape[..]),
        (Some(-4.0), None, false, &[1][..])
    );
}

#[test]
fn one_of_several_outputs_is_read_whatever_its_type() {
    let types = [
        ("long", Type::I64),
        ("int", Type::I32),
        ("byte", Type::U8),
        ("signed", Type::I8),
        ("half", Type::F16),
        ("truth", Type::Bool),
    ];
    let graph = types.iter().fold(models::with_mean(2), |graph, &(name, ty)| {
        graph.node("Cast", &["mean"], name, &[("to", Attribute::Int(ty as i64))]).output(name, ty)
    });
    for (name, ty) in types {
        let options = models::options(graph.clone().model(), |s| {
            (s.output, s.std) = (Some(name.into()), Some([0.125; 3]))
        });
        let score = Scorer::open(&options).unwrap().score(&Picture::flat(2, 2, [255; 3]).frame()).unwrap();
        assert_eq!(score.values, [if ty == Type::Bool { 1.0 } else { 8.0 }], "{name}");
    }
}

#[test]
fn dense_values_are_read_into_a_buffer_that_the_caller_reuses() {
    let (options, picture) =
        (models::options(models::dense(20, [3, 4, 2]), |_| {}), Picture::noise(30, 30, 1));
    let mut scorer = Scorer::open(&options).unwrap();
    let expected = scorer.score(&picture.frame()).unwrap().values;
    let mut buffer = vec![0.0; scorer.info().values_len()];
    assert!(scorer.score_into(&picture.frame(), &mut buffer).unwrap().values.is_empty());
    assert_eq!((buffer.len(), &buffer), (800, &expected));
    assert!(matches!(scorer.score_into(&picture.frame(), &mut buffer[1..]), Err(Error::InvalidArgument(_))));

    let stream = Stream::open(&options).unwrap();
    stream.submit(&picture.frame()).unwrap();
    stream.finish();
    buffer.fill(0.0);
    assert!(stream.next_into(&mut buffer[1..]).is_err());
    assert_eq!(*stream.next_into(&mut buffer).unwrap().unwrap().unwrap().shape, [1, 2, 20, 20]);
    assert_eq!(buffer, expected);
}
