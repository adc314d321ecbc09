import Foundation
import FrameScore

/// Growth in bytes, over 100,000 full-size frames submitted as fast as they can be.
func soakAtFullRate() async throws -> [Double] {
    // A prime count, so that scoring every nth frame does not keep meeting the same picture.
    let screens = Screens(.bgra, count: 7)
    let stream = try await FrameStream.open()
    let scores = stream.scores()
    let listener = Task { await scores.reduce(0) { count, _ in count + 1 } }
    let (growth, inferences) = try await DispatchQueue(label: "capture").run {
        func submit(_ count: Int) throws {
            for index in 0..<count {
                try stream.submit(screens[index])
            }
        }
        try submit(2000)
        let (before, warmUp) = (try ProcessStatus.baseline(), stream.stats.inferences)
        try submit(100_000)
        return try (ProcessStatus().resident - before.resident, stream.stats.inferences - warmUp)
    }
    await stream.finish()
    let heard = await listener.value
    precondition(inferences >= 1000 && heard >= 1000, "too few frames were scored to show anything")
    return [growth]
}

/// The same with a tiny model, where each of the 100,000 frames is inferred and reaches the listener.
func soakScoringEveryFrame(model: Model) async throws -> [Double] {
    let screens = Screens(.bgra, width: 64, height: 64)
    let stream = try await FrameStream.open(Options(model: model))
    var scores = stream.scores().makeAsyncIterator()
    func score(_ count: Int) async throws {
        for index in 0..<count {
            try stream.submit(screens[index])
            _ = await scores.next()
        }
    }
    try await score(2000)
    let before = try ProcessStatus.baseline()
    try await score(100_000)
    let (after, inferences) = (try ProcessStatus(), stream.stats.inferences - 2000)
    precondition(inferences == 100_000, "the model did not run for every frame")
    return [after.resident - before.resident]
}

/// Growth in bytes from the 5th to the 105th cycle of load, score and release, for a scorer and a stream.
func openAndRelease() throws -> [Double] {
    let screens = Screens(.bgra, count: 1)
    func cycle(_ count: Int) throws {
        for _ in 0..<count {
            let score = try FrameScorer().score(screens[0])
            precondition(score.quality != nil && !score.isUnchanged)
            let stream = try FrameStream()
            try stream.submit(screens[0])
            while stream.stats.inferences == 0 { usleep(500) }
        }
    }
    try cycle(5)
    let before = try ProcessStatus.baseline()
    try cycle(100)
    let after = try ProcessStatus()
    return withExtendedLifetime(screens) { [after.resident - before.resident] }
}

/// Growth in bytes and in threads, over 5,000 cancelled listeners and as many abandoned ones.
func cancelAndAbandonListeners() async throws -> [Double] {
    let stream = try await FrameStream.open()
    func churn(_ count: Int) async throws -> ProcessStatus {
        for _ in 0..<count {
            let scores = stream.scores()
            let listener = Task { for await _ in scores {} }
            await Task.yield()
            listener.cancel()
            await listener.value
            _ = stream.moments()
            // Lets each listener's wait end, as it would between an app's screens.
            try await Task.sleep(for: .microseconds(200))
        }
        try await Task.sleep(for: .milliseconds(200))
        return try ProcessStatus.baseline()
    }
    let (before, after) = try await (churn(500), churn(5000))
    try stream.submit(Screens(.bgra, count: 1)[0])
    await stream.finish()
    let score = await stream.scores().first { _ in true }
    precondition(score != nil, "the stream no longer gives scores")
    return [after.resident - before.resident, after.threads - before.threads]
}

/// The peak in bytes above the level before opening, while a tap takes four seconds of an iPhone's screen.
/// Then how much of that is still held as anonymous memory. The rest is mapped code, which iOS does not count.
func extensionPeak(on engine: Engine) async throws -> [Double] {
    let screens = Screens(.nv12, width: 1290, height: 2796, count: 7)
    try await Task.sleep(for: .milliseconds(1))
    let before = try ProcessStatus.baseline()
    var options = Options.broadcastExtension
    options.engine = engine
    let tap = try RecorderTap(options)
    let scores = tap.stream.scores()
    let listener = Task { for await _ in scores {} }
    tap.start()
    for index in 0..<240 {
        try tap.append(screens[index])
        try await Task.sleep(for: .seconds(1) / 60)
    }
    let running = try ProcessStatus()
    await tap.stop()
    await listener.value
    let (peak, inferences) = (try ProcessStatus().peak, tap.stream.stats.inferences)
    precondition(inferences >= 10, "too few frames were scored to show anything")
    return withExtendedLifetime(screens) { [peak - before.resident, running.anonymous - before.anonymous] }
}

extension DispatchQueue {
    fileprivate func run<T: Sendable>(_ work: @escaping @Sendable () throws -> T) async throws -> T {
        try await withCheckedThrowingContinuation { continuation in
            self.async { continuation.resume(with: Result { try work() }) }
        }
    }
}
