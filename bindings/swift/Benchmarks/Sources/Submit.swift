import Foundation
import FrameScore

/// The median `submit` in microseconds from Swift, and then from Rust in the `peer`, bench/src/bin/submit.rs.
/// They take turns frame by frame, on the same pictures, so that a slow spell of the machine falls on both.
func timeSubmit(beside peer: URL) async throws -> [Double] {
    let (screens, stream) = (Screens(.rgba), try await FrameStream.open())
    let (rust, turns, replies) = (Process(), Pipe(), Pipe())
    (rust.executableURL, rust.standardInput, rust.standardOutput) = (peer, turns, replies)
    try rust.run()
    try screens.pictures.forEach(turns.fileHandleForWriting.write(contentsOf:))
    var (scores, own, peers) = (stream.scores().makeAsyncIterator(), [Double](), [Double]())
    for index in 0..<2200 {
        try turns.fileHandleForWriting.write(contentsOf: [0])
        let reply = String(decoding: replies.fileHandleForReading.availableData.dropLast(), as: UTF8.self)
        guard let nanoseconds = Double(reply) else { fatalError("the Rust peer has stopped") }
        peers.append(nanoseconds / 1000)
        own.append(try microseconds { try stream.submit(screens[index]) })
        _ = await scores.next()
    }
    try turns.fileHandleForWriting.close()
    precondition(stream.stats.inferences == own.count, "the model did not run for every frame")
    return [own, peers].map { median($0.dropFirst(200)) }
}

/// The median `submit` to a paused stream in microseconds. It reads no pixels, which leaves the cost of the call.
func timeCall() async throws -> [Double] {
    let (screens, stream) = (Screens(.rgba), try await FrameStream.open())
    stream.pause()
    let times = try (0..<1000).map { index in try microseconds { try stream.submit(screens[index]) } }
    return [median(times)]
}

/// By the system's clock itself, as Rust times it.
private func microseconds(_ work: () throws -> Void) rethrows -> Double {
    var (start, end) = (timespec(), timespec())
    clock_gettime(CLOCK_MONOTONIC, &start)
    try work()
    clock_gettime(CLOCK_MONOTONIC, &end)
    return Double(end.tv_sec - start.tv_sec) * 1e6 + Double(end.tv_nsec - start.tv_nsec) / 1e3
}

private func median(_ times: some Collection<Double>) -> Double {
    times.sorted()[times.count / 2]
}
