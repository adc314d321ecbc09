import Foundation
import FrameScore

// Each check stops the program if it fails. The first ones run before any ONNX Runtime is in the process.
try await checkAutoCapture()
try await checkVisionRecipes()
try await checkCallRenderer()
try await checkClashingNames()
try checkProducts(runtime: CommandLine.arguments[1], framework: CommandLine.arguments[2])
try await checkBenchmark()

let stripe = [UInt8](repeating: 0, count: 8) + [UInt8](repeating: 200, count: 8)
let stripes = Array(repeatElement(stripe, count: 40 * 360).joined())
var options = Options()
(options.motion, options.content) = (MotionOptions(), .screen)
let stream = try await FrameStream.open(options)
try stream.submit(Frame(stripes, format: .gray, width: 640, height: 360, timestamp: 0))
try stream.finish(at: 5)

// The same way that the sample's extension tells its app.
let file = URL(fileURLWithPath: "broadcast.json")
var sent = BroadcastStatus()
sent.readout.update(from: stream)
sent.update(from: stream.summary)
try sent.write(to: file)

guard let received = try BroadcastStatus.read(from: file), let quality = received.readout.quality,
    (0...1).contains(quality), received.readout.scored == 1,
    received.stretches.contains(.init(kind: "still", start: 0, end: 5)),
    received.smoothness.trimmable == [0..<5], received.verdict?.content == "screen",
    received.verdict?.faults.contains(where: { $0.contains("360") }) == true
else {
    fatalError(
        "expected one score of too small a picture, and a still, idle stretch of 5 seconds, but sent \(sent)")
}
print("The consumer scored a frame: quality \(quality)")
