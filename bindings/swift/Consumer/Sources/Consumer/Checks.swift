import Foundation
import FrameScore

/// The lite product is the library alone, and the full one is the same with the runtime's framework loaded.
func checkProducts(runtime: String, framework: String) throws {
    func load(_ library: String) -> Bool { dlopen(library, RTLD_NOW | RTLD_GLOBAL) != nil }
    var engines = [try FrameScorer().stats.engine]
    // An app's own copy of ONNX Runtime is none of ours.
    for library in [runtime, framework] {
        precondition(load(library), "cannot load \(library)")
        engines.append(try FrameScorer().stats.engine)
    }
    precondition(engines == [.builtin, .builtin, .onnxRuntime], "the engines were \(engines)")
}

/// A dark room, with something sharp and well lit at the sensor's top left.
private func room(at time: TimeInterval) -> Frame {
    let (width, height) = (320, 240)
    var grain: UInt32 = 1
    let pixels = (0..<width * height).map { index -> UInt8 in
        let (x, y) = (index % width, index / width)
        grain = grain &* 1_664_525 &+ 1_013_904_223
        return x < 144 && y < 120 ? (x / 5 + y / 7 + x * y / 400) % 3 == 0 ? 70 : 170 : UInt8(8 + grain >> 31)
    }
    return Frame(pixels, format: .gray, width: width, height: height, timestamp: time)
}

/// Shows the room to the recipes for Vision, which finds nothing, then the dark, then what is lit.
func checkVisionRecipes() async throws {
    // Upright, the sensor's top left is the top right, where Vision's y is high.
    let lit = CGRect(x: 0.55, y: 0.6, width: 0.4, height: 0.35)
    let dark = CGRect(x: 0.55, y: 0.05, width: 0.4, height: 0.35)
    let speck = CGRect(x: 0.1, y: 0.1, width: 0.1, height: 0.1)
    for isFace in [false, true] {
        let feed = try isFace ? faceFeed() : pageFeed()
        try feed.stream.setMaxFPS(nil)
        var scores = feed.stream.scores().makeAsyncIterator()
        var time = 0.0
        /// The last score after a second and a half, in which Vision misses every third frame.
        func score(with box: CGRect?) async throws -> Score? {
            var found = box.map { [VNDetectedObjectObservation(boundingBox: $0, confidence: 1)] } ?? []
            // A page of no confidence is to be passed over, and so is a smaller face.
            if !isFace || box != nil {
                found.insert(.init(boundingBox: speck, confidence: isFace ? 1 : 0), at: 0)
            }
            var last: Score?
            for index in 0..<15 {
                VNImageRequestHandler.find = { request, orientation in
                    precondition(
                        orientation == .right && isFace == (request is VNDetectFaceRectanglesRequest))
                    return index % 3 == 2 ? [] : found
                }
                time += 0.1
                try feed.submit(CMSampleBuffer(frame: room(at: time)), orientation: .right)
                last = await scores.next()
            }
            return last
        }
        let hints = try await [score(with: dark)?.hint, score(with: nil)?.hint]
        precondition(hints == [.tooDark, .noSubject] && feed.stream.captured == nil, "it said \(hints)")
        let last = try await score(with: lit)
        precondition(feed.stream.captured != nil, "it did not fire, and said \(last?.hint as Any)")
    }
}

/// Shows the room to the sample's auto-capture.
func checkAutoCapture() async throws {
    let face = CGRect(x: 0.05, y: 0.05, width: 0.35, height: 0.4)
    let capture = try await AutoCapture(.face)
    try capture.stream.setMaxFPS(nil)
    var scores = capture.stream.scores().makeAsyncIterator()
    var time = 0.0
    /// What the user is told after a second and a half.
    func cue(with faces: [CGRect]) async throws -> String? {
        var last: Score?
        for _ in 0..<15 {
            var frame = room(at: time)
            (frame.rotation, time) = (.clockwise90, time + 0.1)
            capture.see(faces: faces)
            try capture.submit(frame, level: .clockwise90)
            last = await scores.next()
        }
        return last.map { capture.cue(for: $0).text }
    }
    let inTheDark = CGRect(x: 0.6, y: 0.6, width: 0.3, height: 0.3)
    var told = [try await cue(with: [inTheDark]), try await cue(with: [])]
    precondition(capture.photo == nil, "it took a picture of no face")
    told.append(try await cue(with: [inTheDark, face]))
    precondition(told == ["Find more light", "Show a face", "Taken"], "it said \(told)")
    precondition(capture.photo.map { $0.height > $0.width } == true, "there is no upright picture")
}

func checkBenchmark() async throws {
    actor Table {
        var rows: [String] = []
        func add(_ row: String) { rows.append(row) }
    }
    let table = Table()
    try await Benchmark(size: Size(width: 320, height: 480), runs: 3) { 0 }.run { await table.add($0) }
    let rows = await table.rows
    print(([Benchmark.header] + rows).joined(separator: "\n"))
    let figures = rows.map { $0.split(separator: "|").count { Double($0.dropFirst().dropLast()) != nil } }
    // Linux's runtime has neither accelerator.
    precondition(figures == [6, 6, 0, 0, 6, 6, 0, 0] && rows[3].contains("not in use"), "the table is wrong")
}

/// An app's own types win over ours of the same name, and ours are still there under the module's.
func checkClashingNames() async throws {
    struct Options {}
    struct Score {}
    struct Frame {}

    let scorer = try await FrameScorer.open(.init(model: .embedded))
    let frame = FrameScore.Frame([UInt8](repeating: 0, count: 64 * 64), format: .gray, width: 64, height: 64)
    let score: FrameScore.Score = try await scorer.score(frame)
    precondition(score.isBlank, "a black frame was not blank")
}
