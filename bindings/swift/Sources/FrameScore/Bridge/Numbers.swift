import Foundation

// Swift traps on a number that does not fit, so each of the app's goes through one of these.

typealias Refusal = (String) -> FrameScoreError

func natural(_ value: Int, _ what: String, or refuse: Refusal = FrameScoreError.invalidArgument) throws
    -> Int32
{
    guard value >= 0, let narrow = Int32(exactly: value) else {
        throw refuse("\(what) cannot be \(value); it is negative or too large")
    }
    return narrow
}

func nanoseconds(
    _ seconds: TimeInterval, _ what: String, or refuse: Refusal = FrameScoreError.invalidArgument
) throws -> Int64 {
    guard seconds >= 0, let whole = Int64(exactly: (seconds * 1e9).rounded()) else {
        throw refuse("\(what) cannot be \(seconds); give seconds, from 0 to 9 billion")
    }
    return whole
}

func seconds(_ nanoseconds: Int64) -> TimeInterval {
    Double(nanoseconds) / 1e9
}
