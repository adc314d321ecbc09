import Foundation
import FrameScore

/// Writes the frames that Swift and Rust both submit, and returns how many there are.
func writeFrames(to file: URL) throws -> [Double] {
    let pictures = Screens(.rgba).pictures
    try pictures.reduce(into: Data()) { $0.append(contentsOf: $1) }.write(to: file)
    return [Double(pictures.count)]
}

/// The median `submit` in microseconds, by the method of `core/examples/submit.rs`. Then the same for a paused
/// stream, which reads no pixels and so leaves only the cost of the call.
func timeSubmit(framesIn file: URL) async throws -> [Double] {
    let (data, length) = (try Data(contentsOf: file), 1080 * 2400 * 4)
    let stream = try await FrameStream.open()
    func submit(_ index: Int) throws -> Double {
        let start = index * length % data.count
        let pixels = data[start..<start + length]
        let time = try ContinuousClock().measure {
            try stream.submit(Frame(pixels, format: .rgba, width: 1080, height: 2400))
        }
        return time / .microseconds(1)
    }
    var scores = stream.scores().makeAsyncIterator()
    var times: [Double] = []
    for index in 0..<1000 {
        try times.append(submit(index))
        _ = await scores.next()
    }
    precondition(stream.stats.inferences == times.count, "the model did not run for every frame")
    stream.pause()
    return try [times, (0..<1000).map(submit)].map { $0.sorted()[$0.count / 2] }
}
