//! What can only be seen from outside a process: how it finds the runtime, idles and exits.

#![cfg(target_os = "linux")]

use std::path::{Path, PathBuf};
use std::process::Command;

use framescore::{Engine, Options, Stream};
use framescore_testkit::{Picture, models, until_asleep};

/// Runs [`child`] in a new process, and returns what it printed.
fn run_child(act: &str, environment: &[(&str, &Path)]) -> String {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", "child", "--nocapture"]).env("ACT", act);
    if !environment.is_empty() {
        command.env_remove("ORT_DYLIB_PATH").envs(environment.iter().copied());
    }
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn real_runtime() -> PathBuf {
    std::env::var_os("ORT_DYLIB_PATH")
        .map(Into::into)
        .or_else(framescore::internal::cached_runtime_path)
        .unwrap()
}

/// Acts out what a test below asks for. Run on its own, it checks that an idle stream never wakes.
#[test]
fn child() {
    match std::env::var("ACT").as_deref() {
        Ok(act @ ("open" | "own")) => {
            let options =
                if act == "own" { models::options(models::mean(4), |_| {}) } else { Options::default() };
            let opened = Stream::open(&options.engine(Engine::OnnxRuntime));
            println!("{}", opened.map_or_else(|e| e.to_string(), |_| "opened".into()));
        }
        Ok(order @ ("ort first" | "ort second")) => {
            let environment = if order == "ort first" {
                let environment =
                    ort::init_from(real_runtime()).unwrap().with_telemetry(false).build().unwrap();
                println!("{}", Stream::open(&Options::default().engine(Engine::OnnxRuntime)).unwrap_err());
                framescore::use_ort_environment(&environment);
                environment
            } else {
                framescore::ort_environment().unwrap()
            };
            let stream = Stream::open(&Options::default()).unwrap();
            let own = ort::session::Session::builder(&environment)
                .unwrap()
                .commit_from_memory(&models::mean(4))
                .unwrap();
            stream.submit(&Picture::noise(8, 8, 1).frame()).unwrap();
            let (quality, runtime) = (stream.next().unwrap().unwrap().quality, &stream.info().model.runtime);
            println!("own input {}, scored {}, on {runtime}", own.inputs()[0].name(), quality.is_some());
        }
        Ok("exit") => {
            let streams = [Options::default(), models::options(models::slow(4, 1e10), |_| {})];
            let streams = streams.map(|options| Stream::open(&options).unwrap());
            for picture in (0..20).map(|seed| Picture::noise(64, 64, seed)) {
                streams.iter().for_each(|stream| _ = stream.submit(&picture.frame()).unwrap());
                std::thread::yield_now();
            }
            println!("leaving {} in flight", streams[1].stats().in_flight.min(1));
            std::process::exit(0);
        }
        _ => {
            let stream = Stream::open(&Options::default().max_fps(30.0).threads(2)).unwrap();
            stream.submit(&Picture::flat(8, 8, [0; 3]).frame()).unwrap();
            // The black interval's start is the last thing that the thread has to do.
            let reader = stream.reader();
            while !matches!(reader.next_event(), Some(framescore::Event::Moment(_))) {}
            assert_eq!(until_asleep("framescore"), 1);
        }
    }
}

#[test]
fn exiting_in_mid_inference_without_close_does_not_abort() {
    (0..5).for_each(|_| assert!(run_child("exit", &[]).contains("leaving 1 in flight")));
}

#[test]
fn a_program_can_use_ort_itself_whichever_starts_first() {
    let said = ["ort first", "ort second"].map(|order| run_child(order, &[]));
    assert!(said.iter().all(|said| said.contains("own input x, scored true, on 1.")), "{said:?}");
    assert!(said[0].contains("use_ort_environment"), "{said:?}");
}

#[test]
fn a_missing_runtime_is_an_error_that_says_where_it_looked() {
    let empty = tempfile::tempdir().unwrap();
    let said = run_child("open", &[("XDG_CACHE_HOME", empty.path())]);
    for place in ["beside the executable", empty.path().to_str().unwrap(), "the system", "ORT_DYLIB_PATH"] {
        assert!(said.contains(place), "{said}");
    }
    let said = run_child("own", &[("XDG_CACHE_HOME", empty.path())]);
    assert!(said.contains("an own model needs ONNX Runtime"), "{said}");
    let said = run_child("open", &[("ORT_DYLIB_PATH", &empty.path().join("gone.so"))]);
    assert!(said.contains("gone.so does not exist"), "{said}");
}

#[test]
fn an_apps_own_runtime_is_used_if_new_enough_and_refused_if_not() {
    let folder = tempfile::tempdir().unwrap();
    let (source, library) = (folder.path().join("old.c"), folder.path().join("libonnxruntime.so"));
    let old = r#"static const char *version(void) { return "1.17.1"; }
        static void *base[] = {0, version};
        void *OrtGetApiBase(void) { return base; }"#;
    std::fs::write(&source, old).unwrap();
    assert!(
        Command::new("cc")
            .args(["-shared", "-fPIC", "-o"])
            .args([&library, &source])
            .status()
            .unwrap()
            .success()
    );
    let as_the_apps = [("XDG_CACHE_HOME", folder.path()), ("LD_LIBRARY_PATH", folder.path())];
    let said = run_child("open", &as_the_apps);
    assert!(said.contains("is version 1.17.1 but at least 1.24 is needed"), "{said}");

    std::fs::copy(real_runtime(), library).unwrap();
    assert!(run_child("open", &as_the_apps).contains("opened"));
}
