import Foundation
internal import FrameScoreBridge

/// How to open a ``FrameScorer`` or ``FrameStream``. Values are checked then.
///
/// What is `nil` keeps its default, which is the same in every language and on the command line.
public struct Options: Sendable, Hashable {
    /// The model to run.
    public var model: Model
    /// How to feed and read an own model. Each one that is set overrides the model's metadata.
    public var settings: ModelSettings
    /// Insists on one engine. By default it is ONNX Runtime if that is there, and else the built-in engine.
    public var engine: Engine?
    /// Where to run it. If that is absent or fails, the CPU is used and `provider` says why.
    public var accelerator: Accelerator?
    /// Threads that one inference may use. They never spin.
    public var threads: Int?
    /// For Linux: the ONNX Runtime library to load. A process loads only one, so the first to load stays.
    public var runtimePath: String?
    /// Refuses to open if ``Memory/total`` would pass this many bytes.
    public var memoryBudget: Int?
    /// Streams only: what happens to a frame while another is waiting.
    public var admission: Admission?
    /// Streams only: scores at most this many frames a second.
    public var maxFPS: Double?
    /// Streams only: results kept before the oldest is overwritten.
    public var resultCapacity: Int?
    /// Streams only: the timeline that scores, intervals and best frames are reported on.
    public var timebase: Timebase?
    /// Streams only: whether frames arrive as they happen. If not, time comes from their timestamps alone.
    public var isLive: Bool?
    /// Streams only: whether the device's thermal state and Low Power Mode lower the rate.
    public var followsDeviceState = true
    /// When a stretch counts as an interval.
    public var thresholds = Thresholds()
    /// How many best frames the summary names.
    public var bestFrames: Int?
    /// Also picks the sharpest frame of each stretch of this length: see ``FrameStream/picks()`` and
    /// ``FrameScorer/takePicks()``.
    public var bestEvery: TimeInterval?
    /// Keeps a picture of each best frame, shrunk to fit in this size. Every accepted frame is then read
    /// whole, which makes `submit` several times dearer.
    public var thumbnails: Size?
    /// Arms a shutter for auto-capture.
    public var shutter: Shutter?
    /// Measures smoothness, freezes and idle time. A little of every frame is then read, also of a refused one.
    public var motion: MotionOptions?
    /// What is recorded, which decides whether a picture that stops is frozen or resting. The default finds out.
    public var content: ContentKind?
    /// Parts of the picture, such as a clock or a logo, to leave out of the default model's score, and
    /// of motion, still and black. An own model still sees them, and a warning says so.
    public var ignore: [Region] = []
    /// Scores the picture as it looks when fitted into this size, so that a small frame pays for being enlarged.
    /// Without it a frame is scored at its own size, or like its 1080p copy if it is far larger. Default model
    /// only.
    public var display: Size?
    /// Whether each score has ``Score/tiles``. Default model only.
    public var tiles: Bool?

    /// The options that most apps set. The others are properties.
    public init(
        model: Model = .embedded, settings: ModelSettings = ModelSettings(), admission: Admission? = nil,
        maxFPS: Double? = nil, shutter: Shutter? = nil, content: ContentKind? = nil
    ) {
        self.model = model
        self.settings = settings
        self.admission = admission
        self.maxFPS = maxFPS
        self.shutter = shutter
        self.content = content
    }

    /// For a broadcast extension, which the system ends at 50 MB: one CPU thread, ten frames a second, and a
    /// budget of 16 MB, so that a model or thumbnails that are too large give an error when they open.
    public static var broadcastExtension: Options {
        var options = Options(maxFPS: 10)
        (options.accelerator, options.threads) = (.cpu, 1)
        options.memoryBudget = 16_000_000
        return options
    }
}

/// What a ``FrameStream`` does with a frame while another is waiting.
public struct Admission: Choice {
    /// The new frame replaces the waiting one, so the last frame sent is always scored. For screens, which
    /// send nothing more once they are static.
    public static let keepLatest = Self(rawValue: "keep_latest")
    /// The new frame is refused before its pixels are read, so a rate cap also spares the capture thread.
    /// For cameras. With ``Options/motion``, a little of it is read all the same.
    public static let dropNew = Self(rawValue: "drop_new")

    public let rawValue: String
}

/// The timeline that a ``FrameStream`` reports on.
public struct Timebase: Choice {
    /// The frames' own timestamps.
    public static let capture = Self(rawValue: "capture")
    /// A recording's: zero at the first frame, with pauses cut out.
    public static let recording = Self(rawValue: "recording")

    public let rawValue: String
}

/// Where ONNX Runtime runs a model.
public struct Accelerator: Choice {
    /// The runtime's own kernels. Always there.
    public static let cpu = Self(rawValue: "cpu")
    /// XNNPACK's kernels for phone processors.
    public static let xnnpack = Self(rawValue: "xnnpack")
    /// Core ML. Its memory is outside ``Options/memoryBudget``, so avoid it in an extension. A model's first open
    /// compiles it into `Library/Caches/framescore`.
    public static let coreML = Self(rawValue: "coreml")

    public let rawValue: String
}

extension Options {
    func open(isStream: Bool) throws -> NativeSession {
        // A scorer can give two scores for one frame of a video, and must have room for both.
        let resultCapacity = isStream ? resultCapacity : nil
        let (source, bytes) = try model.native()
        let native = try NativeOptions(
            model: source,
            settings: settings.native(),
            accelerator: accelerator?.rawValue,
            threads: threads.map { try natural($0, "`threads`") },
            runtimePath: runtimePath,
            memoryBudget: memoryBudget.map(Int64.init),
            admission: admission?.rawValue,
            maxFps: maxFPS,
            resultCapacity: resultCapacity.map { try natural($0, "the result capacity") },
            timebase: timebase?.rawValue,
            poorQuality: thresholds.poorQuality,
            minDuration: thresholds.minDuration.map { try nanoseconds($0, "the shortest interval") },
            minStill: thresholds.minStill.map { try nanoseconds($0, "the shortest still interval") },
            bestFrames: bestFrames.map { try natural($0, "the number of best frames") },
            thumbnails: thumbnails?.native(),
            shutter: shutter?.native(),
            motion: motion?.native(),
            ignore: ignore.map { NativeRegion(x: $0.x, y: $0.y, width: $0.width, height: $0.height) },
            live: isLive,
            display: display?.native(),
            tiles: tiles,
            engine: engine?.rawValue,
            bestEvery: bestEvery.map { try nanoseconds($0, "the stretch for best frames") },
            content: content?.rawValue)
        return try bridged { try NativeSession(isStream: isStream, options: native, modelBytes: bytes) }
    }
}
