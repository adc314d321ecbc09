import Foundation
import FrameScore
import XCTest

final class OptionsTests: XCTestCase {
    func testAModelInMemoryTakesItsSettingsFromCode() throws {
        let model = try Model.data(Data(contentsOf: fixture("unpacked-channel-means.onnx")))
        assertThrows(FrameScoreError.settings, containing: "mean") { try FrameScorer(Options(model: model)) }

        let scorer = try FrameScorer(Options(model: model, settings: .imageNet(index: 0)))
        let white = try scorer.score(.flat(255))
        assertNear(white.values, [2.2489, 2.4286, 2.64], within: 1e-4)
        XCTAssertEqual(white.quality, white.values.first)
        XCTAssertEqual(scorer.info.warnings, [])

        let swapped = ModelSettings(mean: [0.229, 0.224, 0.225], std: [0.485, 0.456, 0.406])
        XCTAssertEqual(try FrameScorer(Options(model: model, settings: swapped)).info.warnings.count, 1)
    }

    #if os(Linux)
    func testEitherEngineGivesTheScoreAndTheStatisticsSayWhichRan() throws {
        var options = Options()
        let usual = try FrameScorer(options)
        options.engine = .builtin
        let builtin = try FrameScorer(options)
        let blur = try [usual, builtin].map { try XCTUnwrap($0.score(.flat(90)).defects).blur }
        XCTAssertEqual(blur[0], blur[1], accuracy: 1e-3)
        XCTAssertEqual([usual.stats.engine, builtin.stats.engine], [.onnxRuntime, .builtin])
    }
    #endif

    func testEverySettingReachesTheCore() throws {
        var crop = ModelSettings(mean: [0.1, 0.2, 0.3], std: [1, 2, 0.5], post: .softmax, index: 2)
        (crop.inputSize, crop.layout, crop.channels) = (Size(width: 16, height: 16), .nchw, .bgr)
        (crop.fit, crop.cropFraction, crop.resize, crop.output, crop.classAxis) = (
            .crop, 0.5, .bilinear, "y", 1
        )
        var letterbox = crop
        (letterbox.fit, letterbox.cropFraction, letterbox.pad) = (.letterbox, nil, 114)
        for settings in [crop, letterbox] {
            let scorer = try FrameScorer(.model("unpacked-channel-means") { $0.settings = settings })
            XCTAssertEqual(scorer.info.settings, settings)
        }
    }

    func testTheCoreKnowsTheNameOfEveryChoice() throws {
        func settings(_ adjust: (inout ModelSettings) -> Void) throws -> Options {
            try .model("mean") { adjust(&$0.settings) }
        }
        let posts: [ModelSettings.Post] = [.raw, .softmax, .sigmoid, .minMax, .argmax, .expectation]
        var cases = try posts.map { post in try settings { $0.post = post } }
        cases += try [
            settings { ($0.layout, $0.channels, $0.fit, $0.resize) = (.nhwc, .gray, .stretch, .bicubic) },
            settings { ($0.channels, $0.resize) = (.rgb, .antialias) },
            .model("mean") {
                ($0.accelerator, $0.timebase, $0.admission) = (.xnnpack, .capture, .keepLatest)
            },
        ]
        for options in cases {
            // Some do not suit this model, but that is found only after the names are read.
            do { _ = try FrameScorer(options) } catch FrameScoreError.settings {}
        }
        XCTAssertEqual(
            "\(Interval.Kind.black) \(PixelFormat.p010) \(ColorSpace.Transfer.pq)", "black p010 pq")
    }

    func testBadOptionsAreErrorsThatNameTheCause() throws {
        let cases: [(String, (inout Options) -> Void)] = [
            ("threads", { $0.threads = 0 }),
            ("threads", { $0.threads = .max }),
            ("max_fps", { $0.maxFPS = .nan }),
            ("memory_budget", { $0.memoryBudget = -1 }),
            ("result capacity", { $0.resultCapacity = -1 }),
            ("best_frames", { $0.bestFrames = 1001 }),
            ("thumbnails", { $0.thumbnails = Size(width: 8, height: 0) }),
            ("`display` belongs to the default model", { $0.display = Size(width: 1920, height: 1080) }),
            ("`tiles` belongs to the default model", { $0.tiles = true }),
            ("only the default model", { $0.engine = .builtin }),
            ("still interval", { $0.thresholds.minStill = .infinity }),
            ("hold", { $0.shutter = Shutter(hold: -1) }),
            ("max_blur", { $0.shutter = Shutter(maxBlur: 2) }),
            ("max_motion", { $0.shutter = Shutter(maxMotion: 2) }),
        ]
        for (cause, change) in cases {
            assertThrows(FrameScoreError.invalidArgument, containing: cause) {
                try FrameStream(.model("mean", change))
            }
        }
    }

    func testAModelThatCannotBeReadSaysWhy() throws {
        let remote = try XCTUnwrap(URL(string: "models:depth.onnx"))
        assertThrows(FrameScoreError.model, containing: "not a file URL") {
            try FrameScorer(Options(model: .file(remote)))
        }
        assertThrows(FrameScoreError.model, containing: "absent.onnx") { try FrameScorer(.model("absent")) }
        assertThrows(FrameScoreError.model, containing: "empty") {
            try FrameScorer(Options(model: .data(Data())))
        }
        assertThrows(FrameScoreError.model, containing: "resources") { try Model.resource("absent.onnx") }
    }

    func testAModelIsFoundInABundle() throws {
        let bundle = try XCTUnwrap(Bundle(url: fixture("mean.onnx").deletingLastPathComponent()))
        let scorer = try FrameScorer(Options(model: .resource("two-class.onnx", in: bundle)))
        XCTAssertEqual(scorer.info.shape, [1, 2])
    }

    func testTheBudgetIsHeldToTheByte() throws {
        let needed = try FrameStream(.model("depth")).info.memory.total
        XCTAssertNoThrow(try FrameStream(.model("depth") { $0.memoryBudget = needed }))
        XCTAssertThrowsError(try FrameStream(.model("depth") { $0.memoryBudget = needed - 1 })) {
            XCTAssertEqual($0 as? FrameScoreError, .memoryBudget(needed: needed, budget: needed - 1))
        }
    }

    func testTheDefaultModelFitsTheExtensionBudgetWithThumbnails() throws {
        var options = Options.broadcastExtension
        options.thumbnails = Size(width: 240, height: 240)
        let info = try FrameStream(options).info
        XCTAssertLessThan(info.memory.total, try XCTUnwrap(options.memoryBudget))
        XCTAssertNotNil(info.version)
    }

    #if os(Linux)
    func testAnAbsentAcceleratorFallsBackVisibly() throws {
        let provider = try FrameScorer(.model("mean") { $0.accelerator = .coreML }).provider
        XCTAssertEqual([provider.requested, provider.active], [.coreML, .cpu])
        XCTAssertNotNil(provider.fallback)
    }
    #endif
}
