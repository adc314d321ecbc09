import FrameScore

/// What the live screens show about a running stream.
struct Readout: Codable, Sendable {
    var quality: Float?
    var mainDefect: String?
    var scored = 0
    var dropped = 0
    /// The process's memory in bytes, one reading a second, oldest first.
    private(set) var memory: [Int] = []

    mutating func update(from stream: some FrameStreaming) {
        let (score, stats) = (stream.latest, stream.stats)
        quality = score?.quality
        mainDefect = score?.mainDefect?.rawValue
        scored = stats.scored
        dropped = stats.dropped
    }

    /// Keeps the last two minutes.
    mutating func addMemoryReading(_ bytes: Int) {
        memory = memory.suffix(119) + [bytes]
    }
}
